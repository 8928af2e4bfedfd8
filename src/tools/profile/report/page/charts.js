// The charts. Those with a row for each PE share their margins, so that rows line up.

const LEFT = 52;
const TOP = 40;
const FOOT = 40;

const squareSide = () => Math.min(Chart.widthOf("traffic") - LEFT - 24, 448, 96 * rows.length);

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

const heat = (level) => `color-mix(in srgb, var(--heat-high) ${(100 * level).toFixed(1)}%, var(--heat-low))`;

function drawRamp(chart, x, y, width, paint, low, high) {
  const steps = 40;
  for (let i = 0; i < steps; i++)
    chart.box(x + (i * width) / steps, y, width / steps + 0.5, 10, paint(i / (steps - 1)));
  chart.text(x - 6, y + 5, low, "end");
  chart.text(x + width + 6, y + 5, high, "start");
}

const describeVolume = (kind, { messages, bytes }) => `${kind}: ${counted(messages, "message")}, ${format.bytes(bytes)}`;

function describeTraffic(from, to) {
  const lines = MOVING_KINDS
    .map((kind) => [kind, trafficInView()[from][to][kind]])
    .filter(([, cell]) => cell.messages)
    .map(([kind, cell]) => describeVolume(kind, cell));
  return [`${rowTitle(rows[from])} → ${rowTitle(rows[to])}`, ...(lines.length ? lines : ["nothing"])];
}

// Beside each host's rows, where its name has room.
function labelHosts(chart, x, pitch) {
  [0, ...hostBorders].forEach((first, i) => {
    const height = ((hostBorders[i] ?? rows.length) - first) * pitch;
    const [name, y] = [hostOf(rows[first]).split(".")[0], TOP + first * pitch + height / 2];
    if (7 * name.length < height) chart.text(x, y, name).setAttribute("transform", `rotate(90 ${x} ${y})`);
  });
}

function drawTraffic() {
  if (!kindsInView().length) return showNothing("traffic", "No call moved data.");
  const kinds = view.kind === "all" ? MOVING_KINDS : [view.kind];
  const values = trafficInView().map((row) => row.map((cell) => sum(kinds, (kind) => cell[kind][view.measure])));
  const most = largest(values.flat());
  const scale = view.scale === "log" ? Math.log1p : (value) => value;
  const side = squareSide();
  const pitch = side / rows.length;
  const chart = new Chart("traffic", TOP + side + FOOT, `Heat map of ${view.measure} from PE to PE`);
  const level = (value) => ratio(scale(value), scale(most));
  chart.grid(LEFT, TOP, side, side, rows.length, rows.length, ["heat-high", "heat-low", "empty"], (from, to) => {
    const value = values[from][to];
    return value ? [level(value), 1 - level(value), 0] : [0, 0, 1];
  });
  values.forEach((row, from) => {
    const y = TOP + from * pitch;
    row.forEach((value, to) => {
      if (value && pitch >= 48)
        chart.text(LEFT + (to + 0.5) * pitch, y + pitch / 2, format[view.measure](value), "middle",
                   (level(value) > 0.45 ? "inverse" : "value") + (pitch < 64 ? " tight" : ""));
    });
  });
  if (hostBorders.length) labelHosts(chart, LEFT + side + 10, pitch);
  drawRowAxis(chart, TOP, pitch, side, "calling PE");
  labelRows(pitch, 32, (x, pe) => chart.text(LEFT + x, TOP - 10, pe));
  chart.text(LEFT + side / 2, 8, "target PE");
  for (const i of hostBorders) chart.line(LEFT + i * pitch, TOP, LEFT + i * pitch, TOP + side, "marker");
  drawRamp(chart, LEFT + 16, TOP + side + 18, Math.min(160, side), heat, "0", format[view.measure](most));
  addReadout(chart, { x: LEFT, y: TOP, width: side, height: side }, rows.length, rows.length, describeTraffic);
}

const waitedIn = (row, kind) => sum(timesIn(row.pes), (times) => times.waiting_ns_by_kind[kind]);

function describeWaiting(row) {
  if (!timesIn(row.pes).length) return [`${row.name} is not in this part of the profile`];
  const parts = Object.entries(WAITING_KINDS)
    .filter(([kind]) => waitedIn(row, kind))
    .map(([kind, label]) => `${label}: ${format.time(waitedIn(row, kind))}`);
  return [
    `${rowTitle(row)} waited ${format.percent(waitingShare(row.pes))} of the time`,
    ...parts,
    `communicated ${format.percent(shareOf(row.pes, "communicating"))}, computed ${format.percent(shareOf(row.pes, "computing"))}`,
  ];
}

function drawWaiting() {
  const side = squareSide();
  const pitch = side / rows.length;
  const thickness = pitch < 4 ? pitch : Math.min(pitch * 0.75, 40);
  const chart = new Chart("waiting", TOP + side + FOOT, "How each PE spent its time");
  const width = chart.width - LEFT - 44;
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    chart.line(LEFT + share * width, TOP, LEFT + share * width, TOP + side);
    chart.text(LEFT + share * width, TOP - 10, format.percent(share));
  }
  chart.text(LEFT + width / 2, 8, "share of the PE's time");
  if (pitch >= 14) chart.text(chart.width, 8, "waiting", "end", "value");
  const [callouts, extremes, meanWaiting] = [[], [leastWaiting(), mostWaiting()], waitingShare(summary.pes)];
  rows.forEach((row, i) => {
    const middle = TOP + (i + 0.5) * pitch;
    const share = waitingShare(row.pes);
    let x = LEFT;
    for (const kind of Object.keys(WAITING_KINDS)) {
      const length = width * share * ratio(waitedIn(row, kind), spent(row.pes, "waiting"));
      if (length) chart.box(x, middle - thickness / 2, length, thickness, colour(kind));
      x += length;
    }
    let end = x;
    for (const part of ["communicating", "computing"]) {
      const length = width * shareOf(row.pes, part);
      chart.box(end, middle - thickness / 2, length, thickness, colour(part));
      end += length;
    }
    if (pitch >= 14) chart.text(chart.width, middle, timesIn(row.pes).length ? format.percent(share) : "none", "end", "value");
    else if (extremes.some((pe) => row.pes.includes(pe)))
      callouts.push([x, middle, `${row.name} waits ${format.percent(share)}`]);
  });
  drawRowAxis(chart, TOP, pitch, width, "PE");
  const mean = LEFT + meanWaiting * width;
  chart.line(mean, TOP, mean, TOP + side + 10, "marker");
  chart.text(mean, TOP + side + 22, `mean waiting ${format.percent(meanWaiting)}`, meanWaiting > 0.8 ? "end" : meanWaiting < 0.1 ? "start" : "middle");
  for (const [x, y, text] of callouts) {
    const fits = x + 6 + 8 * text.length < chart.width;
    chart.text(fits ? x + 6 : x - 6, y, text, fits ? "start" : "end", "value halo");
  }
  addReadout(chart, { x: LEFT, y: TOP, width, height: side }, rows.length, 1, (i) => describeWaiting(rows[i]));
}

const TIMELINE_NAMES = { elsewhere: "outside this region" };

// A PE's run, or its time in the region, as { begin_ns, end_ns, timeline }.
const stretchesOf = (pes) =>
  view.region === null ? pes.map((pe) => ({ begin_ns: 0, end_ns: pe.elapsed_ns, timeline: pe.timeline })) : timesIn(pes);

// The share of [from, to) that went to one part. Each stretch has slices of its own length.
function shareBetween({ begin_ns, end_ns, timeline }, part, from, to) {
  const { slice_ns: length, [`${part}_ns`]: slices } = timeline;
  let time = 0;
  for (let i = Math.max(0, Math.floor((from - begin_ns) / length)); begin_ns + i * length < to && i < slices.length; i++) {
    const [begin, end] = [begin_ns + i * length, Math.min(begin_ns + (i + 1) * length, end_ns)];
    time += slices[i] * Math.max(0, ratio(Math.min(to, end) - Math.max(from, begin), end - begin));
  }
  return Math.min(1, time / (to - from));
}

// The shares of computing, communicating and waiting, and of the time outside the region.
function partsBetween(pes, from, to) {
  const share = (part) => sum(stretchesOf(pes), (stretch) => shareBetween(stretch, part, from, to)) / pes.length;
  const inside = view.region === null ? 1 : share("profiled");
  const waiting = Math.min(inside, share("waiting"));
  const communicating = Math.min(inside - waiting, share("communicating"));
  return [inside - waiting - communicating, communicating, waiting, 1 - inside];
}

function drawTimeline() {
  const stretches = stretchesOf(summary.pes);
  if (!stretches[0].timeline) return showNothing("timeline", "This profile has no timelines of regions.");
  const begin = smallest(stretches.map((stretch) => stretch.begin_ns));
  const length = Math.max(1, largest(stretches.map((stretch) => stretch.end_ns)) - begin);
  const longestSlice = largest(stretches.map((stretch) => stretch.timeline.slice_ns));
  const columns = Math.min(512, Math.ceil(length / longestSlice));
  const step = length / columns;
  const pitch = Math.min(24, Math.max(2, Math.floor(320 / rows.length)));
  const [top, height] = [8, pitch * rows.length];
  const chart = new Chart("timeline", top + height + 24, `What each PE did over the ${viewName()}`);
  const width = chart.width - LEFT - 28;
  const parts = [...PARTS, "elsewhere"];
  const mix = (i, column) =>
    rows[i].pes.length ? partsBetween(rows[i].pes, begin + column * step, begin + (column + 1) * step) : [];
  chart.grid(LEFT, top, width, height, columns, rows.length, parts, mix);
  for (let i = 1; pitch >= 8 && i < rows.length; i++) chart.line(LEFT, top + i * pitch, LEFT + width, top + i * pitch, "gap");
  addReadout(chart, { x: LEFT, y: top, width, height }, rows.length, columns, (i, column) => [
    `${rowTitle(rows[i])} at ${format.time(begin + column * step)}`,
    ...mix(i, column).map((share, part) => `${TIMELINE_NAMES[parts[part]] ?? parts[part]} ${format.percent(share)}`)
      .slice(0, view.region === null ? PARTS.length : parts.length),
  ]);
  drawRowAxis(chart, top, pitch, width, "PE");
  for (const time of ticks(length, width / 100)) {
    const x = LEFT + (width * time) / length;
    chart.line(x, top + height, x, top + height + 5);
    chart.text(x, top + height + 14, time ? `${begin ? "+" : ""}${format.time(time)}` : begin ? format.time(begin) : "0");
  }
}

function drawSizes() {
  const sizes = Object.fromEntries(MOVING_KINDS.map((kind) => [kind, sizesInView(kind)]));
  const limits = MOVING_KINDS.flatMap((kind) => [...sizes[kind].keys()]);
  if (!limits.length) return showNothing("sizes", kindsInView().length ? "No size was recorded." : "No call moved data.");
  const classes = [];
  for (let limit = Math.min(4, ...limits); limit <= Math.max(4096, ...limits); limit = limit * 2 || 1)
    classes.push(limit);
  const kindsAt = (limit) => MOVING_KINDS.filter((kind) => sizes[kind].has(limit));
  const value = (kind, limit) => sizes[kind].get(limit)[view.sizes];
  const total = (limit) => sum(kindsAt(limit), (kind) => value(kind, limit));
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
    const kinds = kindsAt(limit);
    let y = top + height;
    for (const kind of kinds) {
      const length = Math.max(1, (height * value(kind, limit)) / most);
      chart.box(middle - thickness / 2, (y -= length), thickness, length, colour(kind));
    }
    if (kinds.length && pitch >= 44) chart.text(middle, y - 9, format[view.sizes](total(limit)), "middle", "value");
    if (i % Math.ceil(50 / pitch) === 0) chart.text(middle, top + height + 14, format.bytes(limit));
  });
  addReadout(chart, { x: left, y: top, width: chart.width - left, height }, 1, classes.length, (_, i) => [
    classes[i] > 2 ? `Over ${format.bytes(classes[i] / 2)}, up to ${format.bytes(classes[i])}` : format.bytes(classes[i]),
    ...kindsAt(classes[i]).map((kind) => describeVolume(kind, sizes[kind].get(classes[i]))),
  ]);
  chart.text((left + chart.width) / 2, top + height + 35, "message size, rounded up to a power of two");
}
