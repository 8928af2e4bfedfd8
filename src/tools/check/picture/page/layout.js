// Decides where each step of a picture goes. Time runs downwards. Barriers of all PEs lie across the
// lanes, and a wait lies below the write that ended it. Nothing else aligns two lanes.

const NARROWEST_LANE = 104;
const STEPS_OF_EARLIER_PHASE = 3;

const isMarked = (step) => step?.sides > 0;
const isBand = (step) => step.kind === "barrier" && !isMarked(step);

// The finding's own PEs come first in the data, and so are the last to be left out.
function lanesThatFit(finding, width, gap) {
  const room = Math.max(2, Math.floor((width + gap) / (NARROWEST_LANE + gap)));
  return finding.lanes.slice(0, room).sort((a, b) => a.pe - b.pe);
}

// A phase is the time between two barriers of all PEs. The picture has those with a mark, and the end
// of the one before. A step of null stands for steps that are left out.
function phasesOf(lanes) {
  const all = lanes.flatMap((lane) => lane.steps).filter(Boolean);
  const marked = all.filter(isMarked).map((step) => step.barriers);
  const first = Math.min(...(marked.length ? marked : [Math.max(0, ...all.map((step) => step.barriers))]));
  const numbers = [...new Set(all.map((step) => step.barriers))].filter((n) => n >= first - 1).sort((a, b) => a - b);
  return numbers.map((number) => {
    const passed = all.filter((step) => step.barriers === number && isBand(step));
    // A PE may not yet have left a barrier that another has passed.
    const band = passed.some((step) => !step.unfinished) ? passed : [];
    const columns = lanes.map(({ steps }) => {
      const phaseAt = (i) => (steps[i] ?? steps.slice(i).find(Boolean) ?? steps.findLast(Boolean))?.barriers;
      const own = steps.filter((step, i) => phaseAt(i) === number && !band.includes(step));
      const shown = number < first ? own.slice(-STEPS_OF_EARLIER_PHASE) : own;
      const followsMore = shown.length < own.length || (number > 0 && number === numbers[0]);
      return followsMore && shown[0] !== null ? [null, ...shown] : shown;
    });
    return { band, columns };
  });
}

// Gives { cells, bands, rows }. A cell has a step, a column and a row; row 0 is for the PEs' names.
function layOut(finding, lanes) {
  const [cells, bands] = [[], []];
  let top = 1;
  for (const { band, columns } of phasesOf(lanes)) {
    const waiting = columns.map((steps) => [...steps]);
    const next = columns.map(() => top);
    const awaits = (step) => waiting.some((steps) => steps.some((other) => other !== step && step?.saw.includes(other?.id)));
    while (waiting.some((steps) => steps.length)) {
      let column = waiting.findIndex((steps) => steps.length && !awaits(steps[0]));
      if (column < 0) column = waiting.findIndex((steps) => steps.length); // loops have merged the steps
      const step = waiting[column].shift();
      const causes = cells.filter((cell) => step?.saw.includes(cell.step?.id));
      const row = Math.max(next[column], ...causes.map((cause) => cause.row + 1));
      cells.push({ step, column, row, causes });
      next[column] = row + 1;
    }
    top = Math.max(top, ...next);
    if (band.length) bands.push({ steps: band, row: top++ });
  }
  if (finding.kind === "deadlock" || finding.kind === "mismatch") alignEnds(cells, top - 1);
  return { cells, bands, rows: top };
}

// The PEs are in these calls at the same time.
function alignEnds(cells, row) {
  for (const cell of cells)
    if (isMarked(cell.step) && cells.findLast((other) => other.column === cell.column) === cell) cell.row = row;
}
