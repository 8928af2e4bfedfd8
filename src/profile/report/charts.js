// The charts. Those with a row for each PE share their margins, so that rows line up.

const LEFT = 52;
const TOP = 40;
const FOOT = 40;
const view = { measure: "bytes", kind: "all", scale: "linear", sizes: "messages", order: "Time" };

const squareSide = () => Math.min(Chart.widthOf("traffic") - LEFT - 8, 448, 96 * rows.length);

// Calls `label` for as many rows as have room, with the distance of the row's middle.
function labelRows(pitch, room, label) {
  const every = 2 ** Math.max(0, Math.ceil(Math.log2(room / pitch)));
  rows.forEach((row, i) => i % every || label((i + 0.5) * pitch, row.first));
}

function drawRowAxis(chart, top, pitch, width, title) {
  labelRows(pitch, 16, (y, pe) => chart.text(LEFT - 8, top + y, pe, "end"));
  const middle = top + (pitch * rows.length) / 2;
  chart.text(8, middle, title).setAttribute("transform", `rotate(-90 8 ${middle})`);
  for (const i of hostBorders) chart.line(LEFT, top + i * pitch, LEFT + width, top + i * pitch, "marker");
}

const heat = (level) => `color-mix(in oklab, var(--heat-high) ${(100 * level).toFixed(1)}%, var(--heat-low))`;

function drawRamp(chart, x, y, width, paint, low, high) {
  const steps = 40;
  for (let i = 0; i < steps; i++)
    chart.box(x + (i * width) / steps, y, width / steps + 0.5, 10, paint(i / (steps - 1)));
  chart.text(x - 6, y + 5, low, "end");
  chart.text(x + width + 6, y + 5, high, "start");
}

function describeTraffic(from, to) {
  const lines = usedKinds
    .map((kind) => [kind, traffic[from][to][kind]])
    .filter(([, cell]) => cell.messages)
    .map(([kind, cell]) => `${kind}: ${format.count(cell.messages, "message")}, ${format.bytes(cell.bytes)}`);
  return [`${rowTitle(rows[from])} → ${rowTitle(rows[to])}`, ...(lines.length ? lines : ["nothing"])];
}

function drawTraffic() {
  if (!usedKinds.length) return showNothing("traffic", "No call moved data.");
  const kinds = view.kind === "all" ? usedKinds : [view.kind];
  const values = traffic.map((row) => row.map((cell) => sum(kinds, (kind) => cell[kind][view.measure])));
  const most = largest(values.flat());
  const scale = view.scale === "log" ? Math.log1p : (value) => value;
  const side = squareSide();
  const pitch = side / rows.length;
  const gap = pitch >= 12 ? 1 : 0;
  const chart = new Chart("traffic", TOP + side + FOOT, `Heat map of ${view.measure} from PE to PE`);
  values.forEach((row, from) =>
    row.forEach((value, to) => {
      const [x, y] = [LEFT + to * pitch, TOP + from * pitch];
      const level = ratio(scale(value), scale(most));
      chart.box(x, y, pitch - gap, pitch - gap, value ? heat(level) : "var(--empty)");
      if (value && pitch >= 56)
        chart.text(x + pitch / 2, y + pitch / 2, format[view.measure](value), "middle",
                   (level > 0.45 ? "inverse" : "value") + (pitch < 64 ? " tight" : ""));
      chart.probe(x, y, pitch - gap, pitch - gap, () => describeTraffic(from, to));
    }));
  drawRowAxis(chart, TOP, pitch, side, "calling PE");
  labelRows(pitch, 26, (x, pe) => chart.text(LEFT + x, TOP - 10, pe));
  chart.text(LEFT + side / 2, 8, "target PE");
  for (const i of hostBorders) chart.line(LEFT + i * pitch, TOP, LEFT + i * pitch, TOP + side, "marker");
  drawRamp(chart, LEFT + 16, TOP + side + 18, Math.min(160, side), heat, "0", format[view.measure](most));
}

const waitedIn = (row, kind) => sum(row.pes, (pe) => pe.waiting_ns_by_kind[kind]);

function describeWaiting(row) {
  if (!row.pes.length) return [`${row.name} is not in the profile`];
  const parts = Object.entries(WAITING_KINDS)
    .filter(([kind]) => waitedIn(row, kind))
    .map(([kind, label]) => `${label}: ${format.time(waitedIn(row, kind))}`);
  return [
    `${rowTitle(row)} waited ${format.percent(waitingShare(row.pes))} of the time`,
    ...parts,
    `another ${format.percent(transferShare(row.pes))} went to transfers, fences and quiets`,
  ];
}

function drawWaiting() {
  const side = squareSide();
  const pitch = side / rows.length;
  const thickness = pitch < 4 ? pitch : Math.min(pitch * 0.75, 40);
  const chart = new Chart("waiting", TOP + side + FOOT, "Share of each PE's time spent waiting");
  const width = chart.width - LEFT - 44;
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    chart.line(LEFT + share * width, TOP, LEFT + share * width, TOP + side);
    chart.text(LEFT + share * width, TOP - 10, format.percent(share));
  }
  chart.text(LEFT + width / 2, 8, "share of the PE's time; the gap is its own work");
  const callouts = [];
  rows.forEach((row, i) => {
    const middle = TOP + (i + 0.5) * pitch;
    const share = waitingShare(row.pes);
    let x = LEFT;
    for (const kind of Object.keys(WAITING_KINDS)) {
      const length = width * share * ratio(waitedIn(row, kind), sum(row.pes, (pe) => pe.waiting_ns));
      if (length) chart.box(x, middle - thickness / 2, length, thickness, colour(kind));
      x += length;
    }
    const moving = width * transferShare(row.pes);
    chart.box(LEFT + width - moving, middle - thickness / 2, moving, thickness, colour("transfers"));
    if (pitch >= 14) callouts.push([x, middle, row.pes.length ? format.percent(share) : "no data"]);
    else if (row.pes.includes(leastWaiting) || row.pes.includes(mostWaiting))
      callouts.push([x, middle, `${row.name}: ${format.percent(share)}`]);
    chart.probe(LEFT, TOP + i * pitch, width, pitch, () => describeWaiting(row));
  });
  drawRowAxis(chart, TOP, pitch, width, "PE");
  const mean = LEFT + meanWaiting * width;
  chart.line(mean, TOP, mean, TOP + side + 10, "marker");
  chart.text(mean, TOP + side + 22, `mean ${format.percent(meanWaiting)}`);
  for (const [x, y, text] of callouts) {
    const fits = x + 6 + 8 * text.length < chart.width;
    chart.text(fits ? x + 6 : x - 6, y, text, fits ? "start" : "end", "value halo");
  }
}

// The share of [from, to) that the PE spent waiting. Each PE has slices of its own length.
function waitingBetween(pe, from, to) {
  const { slice_ns: length, waiting_ns: slices } = pe.timeline;
  let waited = 0;
  for (let i = Math.floor(from / length); i * length < to && i < slices.length; i++) {
    const end = Math.min((i + 1) * length, pe.elapsed_ns);
    waited += slices[i] * Math.max(0, ratio(Math.min(to, end) - Math.max(from, i * length), end - i * length));
  }
  return Math.min(1, waited / (to - from));
}

function drawTimeline() {
  const columns = largest(summary.pes.map((pe) => pe.timeline.waiting_ns.length));
  const step = summary.elapsed_ns / columns;
  const pitch = Math.min(24, Math.max(2, Math.floor(320 / rows.length)));
  const [top, height] = [8, pitch * rows.length];
  const chart = new Chart("timeline", top + height + 46, "Waiting of each PE over the run");
  const width = chart.width - LEFT - 24;
  const thickness = pitch - (pitch >= 8 ? 2 : 0);
  const paint = (share) => `color-mix(in srgb, var(--wait) ${Math.round(100 * share)}%, var(--empty))`;
  rows.forEach((row, i) => {
    if (!row.pes.length) return;
    const shares = Array.from({ length: columns }, (_, c) =>
      sum(row.pes, (pe) => waitingBetween(pe, c * step, (c + 1) * step)) / row.pes.length);
    shares.forEach((share, c) =>
      chart.box(LEFT + (c * width) / columns, top + i * pitch, width / columns + 0.5, thickness, paint(share)));
    chart.probe(LEFT, top + i * pitch, width, thickness, (across) => [
      `${rowTitle(row)} at ${format.time(across * summary.elapsed_ns)}`,
      `waiting ${format.percent(shares[Math.floor(across * columns)])} of the time`,
    ]);
  });
  drawRowAxis(chart, top, pitch, width, "PE");
  for (const time of ticks(summary.elapsed_ns, width / 100)) {
    const x = LEFT + (width * time) / summary.elapsed_ns;
    chart.line(x, top + height, x, top + height + 5);
    chart.text(x, top + height + 14, time ? format.time(time) : "0");
  }
  drawRamp(chart, LEFT + 54, top + height + 32, 120, paint, "working", "waiting");
}

function drawSizes() {
  if (!usedKinds.length) return showNothing("sizes", "No call moved data.");
  const limits = usedKinds.flatMap((kind) => summary.sizes[kind].map((size) => size.up_to_bytes));
  const classes = [];
  for (let limit = Math.min(4, ...limits); limit <= Math.max(4096, ...limits); limit = limit * 2 || 1)
    classes.push(limit);
  const entry = (kind, limit) => summary.sizes[kind].find((size) => size.up_to_bytes === limit);
  const value = (kind, limit) => entry(kind, limit)?.[view.sizes] ?? 0;
  const total = (limit) => sum(usedKinds, (kind) => value(kind, limit));
  const most = largest(classes.map(total)) || 1;
  const [left, top, height] = [LEFT + 12, 20, 150];
  const chart = new Chart("sizes", top + height + 44, `Histogram of ${view.sizes} by message size`);
  const pitch = (chart.width - left) / classes.length;
  const thickness = Math.min(pitch * 0.8, 56);
  for (const mark of ticks(most, 4, view.sizes === "bytes")) {
    const y = top + height * (1 - mark / most);
    chart.line(left, y, chart.width, y);
    chart.text(left - 8, y, format[view.sizes](mark), "end");
  }
  classes.forEach((limit, i) => {
    const middle = left + (i + 0.5) * pitch;
    const kinds = usedKinds.filter((kind) => entry(kind, limit));
    let y = top + height;
    for (const kind of kinds) {
      const length = Math.max(1, (height * value(kind, limit)) / most);
      chart.box(middle - thickness / 2, (y -= length), thickness, length, colour(kind));
    }
    if (kinds.length && pitch >= 44) chart.text(middle, y - 9, format[view.sizes](total(limit)), "middle", "value");
    if (i % Math.ceil(50 / pitch) === 0) chart.text(middle, top + height + 14, format.bytes(limit));
    chart.probe(left + i * pitch, top, pitch, height, () => [
      limit > 2 ? `Over ${format.bytes(limit / 2)}, up to ${format.bytes(limit)}` : format.bytes(limit),
      ...kinds.map((kind) => {
        const { messages, bytes } = entry(kind, limit);
        return `${kind}: ${format.count(messages, "message")}, ${format.bytes(bytes)}`;
      }),
    ]);
  });
  chart.text((left + chart.width) / 2, top + height + 35, "message size, rounded up to a power of two");
}

function drawRoutines() {
  if (!routines.length) return showNothing("routines", "No call was recorded.");
  const mostTime = largest(routines.map((routine) => routine.time_ns));
  const meter = ({ time_ns, kind }) =>
    html("span", { class: "meter" },
         html("div", { style: `width: ${100 * ratio(time_ns, mostTime)}%; background: ${colour(kind)}` }));
  // Each column has the value to sort by, and what to show for it.
  const columns = {
    Routine: [(r) => r.name, (name, r) => [swatch(r.kind), name]],
    Time: [(r) => r.time_ns, (ns, r) => [format.time(ns), meter(r)]],
    "Share of the run": [(r) => ratio(r.time_ns, profiledNs), format.percent],
    Calls: [(r) => r.calls, format.exact],
    Mean: [(r) => r.time_ns / r.calls, format.time],
    Longest: [(r) => r.longest_ns, format.time],
    Bytes: [(r) => r.bytes, (bytes) => (bytes ? format.bytes(bytes) : "")],
  };
  const [key] = columns[view.order];
  const byName = view.order === "Routine";
  const sorted = [...routines].sort((a, b) => (byName ? a.name.localeCompare(b.name) : key(b) - key(a)));
  const headings = Object.keys(columns).map((title) => {
    const button = html("button", {}, title);
    button.onclick = () => {
      view.order = title;
      drawRoutines();
    };
    return html("th", title === view.order ? { "aria-sort": byName ? "ascending" : "descending" } : {}, button);
  });
  const line = (routine) =>
    html("tr", {}, ...Object.values(columns).map(([of, show]) => html("td", {}, ...[show(of(routine), routine)].flat())));
  byId("routines").replaceChildren(
    html("table", {}, html("thead", {}, html("tr", {}, ...headings)), html("tbody", {}, ...sorted.map(line))));
}
