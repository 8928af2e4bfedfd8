// The head of the page, and what the numbers suggest.

const peWithShare = (pe) => `PE ${pe.pe} (${format.percent(waitingShare([pe]))})`;

function drawHead() {
  const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word}'`);
  document.title = `${summary.program.split("/").pop()}: Oriel profile`;
  byId("command").textContent = [summary.program, ...summary.arguments].map(quoted).join(" ");
  const place = hosts.length === 1 ? summary.pes[0].host : format.count(hosts.length, hostsHaveNames ? "host" : "simulated host");
  const started = summary.started.replace("T", " ").replace("Z", " UTC");
  byId("facts").textContent = `${format.count(summary.n_pes, "PE")} on ${place}, started ${started}`;
  byId("footer").textContent =
    `Oriel ${summary.oriel_version}. Beside this page, summary.json has these numbers, ` +
    `and trace.json has ${format.count(summary.trace.events, "call")} for Perfetto.`;
}

function drawTiles() {
  const profiled = spent(summary.pes, "profiled") / pesInView().length;
  const paused = profiled < 0.9 * summary.elapsed_ns;
  const init = largest(summary.pes.map((pe) => pe.init_ns ?? 0));
  const part = (name, title, detail) => [[swatch(name), title], format.percent(shareOf(summary.pes, name)), detail];
  const total = totalOf(routinesInView());
  const tiles = [
    view.region === null
      ? [["Run time"], format.time(summary.elapsed_ns),
         paused ? `${format.time(profiled)} of it profiled` : init ? `after ${format.time(init)} in shmem_init` : "from init to the end"]
      : [["Time in the region"], format.time(profiled), "a PE, on average"],
    part("computing", "Computing", "outside the library"),
    part("communicating", "Communicating", "in gets, puts, atomics, quiets"),
    part("waiting", "Waiting", `${peWithShare(leastWaiting())} to ${peWithShare(mostWaiting())}`),
    [["Data moved"], format.bytes(total.bytes), `in ${format.count(total.calls, "call")}`],
  ];
  byId("tiles").replaceChildren(...tiles.map(([title, value, detail]) =>
    html("div", { class: "tile" }, html("span", {}, ...title), html("strong", {}, value), html("span", {}, detail))));
}

function* notes() {
  if (!summary.complete)
    yield `The job ended in ${summary.ended_by}, and the profile covers ${summary.pes.length} of its ${summary.n_pes} PEs.`;
  if (summary.lines_remedy) yield summary.lines_remedy;
  if (summary.untimed_calls)
    yield `Counts are exact. The time of ${format.count(summary.untimed_calls, "short call")} by loads and stores is sampled.`;
  if (summary.pes.some((pe) => pe.oversubscribed))
    yield "The PEs outnumbered their cores, so the times include waiting for a core.";
  if (summary.routines.shmem_ptr || summary.routines.shmem_team_ptr)
    yield "The program calls shmem_ptr or shmem_team_ptr. Loads and stores through those pointers are not counted.";
  if (summary.trace.dropped)
    yield `The trace dropped ${format.count(summary.trace.dropped, "event")} beyond each PE's first ` +
      `${format.exact(summary.trace.limit_per_pe)} (ORIEL_PROFILE_EVENTS). This page counts every call.`;
}

function drawCharts() {
  drawTraffic();
  drawWaiting();
  drawTimeline();
  drawSizes();
}

function drawView() {
  drawTiles();
  drawAdvice();
  drawRegions();
  drawSites();
  drawRoutes();
  drawRoutines();
  drawCharts();
}

function drawRegionChoice() {
  const select = html("select", {}, ...["the whole run", ...regionNames].map((name) => html("option", {}, name)));
  select.onchange = () => {
    view.region = regionNames[select.selectedIndex - 1] ?? null;
    drawView();
  };
  if (regionNames.length) byId("region").replaceChildren(html("label", {}, "Show ", select));
}

drawHead();
drawRegionChoice();
byId("notes").replaceChildren(...[...notes()].map((note) => html("li", {}, note)));
choice("traffic-measure", ["bytes", "messages"], view, "measure", drawTraffic);
if (usedKinds.length > 1) choice("traffic-kind", ["all", ...usedKinds], view, "kind", drawTraffic);
choice("traffic-scale", ["linear", "log"], view, "scale", drawTraffic);
choice("sizes-measure", ["messages", "bytes"], view, "sizes", drawSizes);
legend("sizes-legend", usedKinds);
legend("waiting-legend", [...Object.keys(WAITING_KINDS), "communicating", "computing"], (kind) => WAITING_KINDS[kind] ?? kind);
legend("timeline-legend", PARTS);
drawView();
addEventListener("resize", drawCharts);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawCharts);
addEventListener("pointermove", showTip);
