// The head of the page, and what the numbers suggest.

const peWithShare = (pe) => `PE ${pe.pe} (${format.percent(waitingShare([pe]))})`;

function drawHead() {
  drawCommand([summary.program, ...summary.arguments]);
  const place = hosts.length === 1 ? summary.pes[0].host : counted(hosts.length, hostsHaveNames ? "host" : "simulated host");
  const started = summary.started.replace("T", " ").replace("Z", " UTC");
  byId("facts").textContent = `${summary.predicted_for ? "A prediction for " : ""}${counted(summary.n_pes, "PE")} on ${place}, started ${started}`;
  byId("footer").textContent =
    `Oriel ${summary.oriel_version}. Beside this page, summary.json has these numbers, ` +
    `and trace.json has ${counted(summary.trace.events, "call")} for Perfetto.`;
}

function drawTiles() {
  const profiled = spent(summary.pes, "profiled") / pesInView().length;
  const paused = profiled < 0.9 * summary.elapsed_ns;
  const init = largest(summary.pes.map((pe) => pe.init_ns ?? 0));
  const part = (name, title, detail) =>
    [[swatch(name), title], [format.percent(shareOf(summary.pes, name)), html("small", {}, ` of the ${viewName()}`)], detail];
  const total = totalOf(routinesInView().filter((routine) => MOVING_KINDS.includes(routine.kind)));
  const tiles = [
    view.region === null
      ? [["Run time"], format.time(summary.elapsed_ns),
         paused ? `${format.time(profiled)} of it profiled` : init ? `after ${format.time(init)} in shmem_init` : "from init to the end"]
      : [["Time in the region"], format.time(profiled), "a PE, on average"],
    part("computing", "Computing", "outside the library"),
    part("communicating", "Communicating", "in gets, puts, atomics, quiets"),
    part("waiting", "Waiting", `least on ${peWithShare(leastWaiting())}, most on ${peWithShare(mostWaiting())}`),
    [["Data moved"], format.bytes(total.bytes), `in ${counted(total.calls, "call")}`],
  ];
  byId("tiles").replaceChildren(...tiles.map(([title, value, detail]) =>
    html("div", { class: "tile" }, html("span", {}, ...title), html("strong", {}, ...[value].flat()), html("span", {}, detail))));
}

function* notes() {
  if (summary.predicted_for)
    yield `This is a prediction for the network "${summary.predicted_for}". All times are simulated, and none was measured on that network.`;
  if (!summary.complete)
    yield `The job ended in ${summary.ended_by}, and the profile covers ${summary.pes.length} of its ${summary.n_pes} PEs.`;
  if (summary.lines_remedy) yield summary.lines_remedy;
  if (summary.untimed_calls)
    yield `Counts are exact. In the whole run, the time of ${counted(summary.untimed_calls, "short call")} by loads and stores is sampled.`;
  if (summary.pes.some((pe) => pe.oversubscribed))
    yield "The PEs outnumbered their cores, so the times include waiting for a core.";
  if (summary.routines.shmem_ptr || summary.routines.shmem_team_ptr)
    yield "The program calls shmem_ptr or shmem_team_ptr. Loads and stores through those pointers are not counted.";
  if (summary.trace.dropped)
    yield `The trace dropped ${counted(summary.trace.dropped, "event")} beyond each PE's first ` +
      `${format.exact(summary.trace.limit_per_pe)} (ORIEL_PROFILE_EVENTS). This page counts every call.`;
}

function drawCharts() {
  hideReadout();
  drawTraffic();
  drawWaiting();
  drawTimeline();
  drawSizes();
}

function drawControls() {
  const kinds = kindsInView();
  if (!kinds.includes(view.kind) || kinds.length < 2) view.kind = "all";
  if (kinds.length > 1) choice("traffic-kind", ["all", ...kinds], view, "kind", drawTraffic);
  else byId("traffic-kind").replaceChildren();
  legend("sizes-legend", kinds);
  legend("timeline-legend", view.region === null ? PARTS : [...PARTS, "elsewhere"], (part) => TIMELINE_NAMES[part] ?? part);
}

function drawView() {
  drawControls();
  drawTiles();
  drawAdvice();
  drawRegions();
  drawSites();
  drawRoutes();
  drawRoutines();
  drawCharts();
}

drawHead();
byId("notes").replaceChildren(...[...notes()].map((note) => html("li", {}, note)));
choice("traffic-measure", ["bytes", "messages"], view, "measure", drawTraffic);
choice("traffic-scale", ["linear", "log"], view, "scale", drawTraffic);
choice("sizes-measure", ["messages", "bytes"], view, "sizes", drawSizes);
choice("routine-order", Object.keys(ROUTINE_ORDERS), view, "order", drawRoutines);
byId("routine-order").prepend("Sort by");
legend("waiting-legend", [...Object.keys(WAITING_KINDS), "communicating", "computing"], (kind) => WAITING_KINDS[kind] ?? kind);
followRegionChoice(drawView);
redrawOnChange(drawCharts);
