// The head of the page, and what the numbers suggest.

const peWithShare = (pe) => `PE ${pe.pe} (${format.percent(waitingShare([pe]))})`;
const totalMoved = (measure) => sum(usedKinds, (kind) => moved(kind, measure));
const imbalance = waitingShare([mostWaiting]) - waitingShare([leastWaiting]);

function drawHead() {
  const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word}'`);
  document.title = `${summary.program.split("/").pop()}: Oriel profile`;
  byId("command").textContent = [summary.program, ...summary.arguments].map(quoted).join(" ");
  const place = hosts.length === 1 ? hosts[0] : format.count(hosts.length, "host");
  const started = summary.started.replace("T", " ").replace("Z", " UTC");
  byId("facts").textContent = `${format.count(summary.n_pes, "PE")} on ${place}, started ${started}`;
  byId("footer").textContent =
    `Oriel ${summary.oriel_version}. Beside this page, summary.json has these numbers, ` +
    `and trace.json has ${format.count(summary.trace.events, "call")} for Perfetto.`;

  const profiled = profiledNs / summary.pes.length;
  const paused = profiled < 0.9 * summary.elapsed_ns;
  const tiles = [
    ["Run time", format.time(summary.elapsed_ns), paused ? `${format.time(profiled)} of it profiled` : "from init to the end"],
    ["Waiting", format.percent(meanWaiting), "of the time, on average"],
    ["Imbalance", format.percent(imbalance), `${peWithShare(leastWaiting)} to ${peWithShare(mostWaiting)}`],
    ["Data moved", format.bytes(totalMoved("bytes")), `in ${format.count(totalMoved("messages"), "message")}`],
    ["Calls", format.messages(sum(routines, (routine) => routine.calls)), `to ${format.count(routines.length, "routine")}`],
  ];
  byId("tiles").replaceChildren(...tiles.map(([title, value, detail]) =>
    html("div", { class: "tile" }, html("span", {}, title), html("strong", {}, value), html("span", {}, detail))));
}

function* notes() {
  if (!summary.complete)
    yield `The job ended in ${summary.ended_by}, and the profile covers ${summary.pes.length} of its ${summary.n_pes} PEs.`;
  if (meanWaiting - waitingShare([leastWaiting]) > 0.15)
    yield `PE ${leastWaiting.pe} waited ${format.percent(waitingShare([leastWaiting]))} of the time, against a mean of ` +
      `${format.percent(meanWaiting)}. The others are probably waiting for it: see whether it has more work.`;

  const received = rows.map((_, to) => sum(traffic, (row) => sum(usedKinds, (kind) => row[to][kind].messages)));
  const busiest = largest([...rows.keys()], (to) => received[to]);
  const share = ratio(received[busiest], sum(received));
  if (received[busiest] >= 1000 && share > Math.min(0.6, 4 / rows.length) && rows.length > 2)
    yield `${format.percent(share)} of all messages have ${rows[busiest].name} as their target.`;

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

drawHead();
byId("notes").replaceChildren(...[...notes()].map((note) => html("li", {}, note)));
choice("traffic-measure", ["bytes", "messages"], view, "measure", drawTraffic);
if (usedKinds.length > 1) choice("traffic-kind", ["all", ...usedKinds], view, "kind", drawTraffic);
choice("traffic-scale", ["linear", "log"], view, "scale", drawTraffic);
choice("sizes-measure", ["messages", "bytes"], view, "sizes", drawSizes);
legend("sizes-legend", usedKinds);
legend("waiting-legend", [...Object.keys(WAITING_KINDS), "transfers"], (kind) => WAITING_KINDS[kind] ?? kind);
drawRoutines();
drawCharts();
addEventListener("resize", drawCharts);
addEventListener("pointermove", showTip);
