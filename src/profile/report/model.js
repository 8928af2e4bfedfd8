// The summary, arranged for the charts.

const summary = JSON.parse(byId("summary").textContent);
const MOVING_KINDS = Object.keys(summary.sizes);
const WAITING_KINDS = {
  barrier: "barriers",
  collective: "collectives",
  condition: "waits and tests",
  lock: "locks",
};

const routines = Object.entries(summary.routines).map(([name, counts]) => ({ name, ...counts }));
const profiledNs = sum(summary.pes, (pe) => pe.profiled_ns);
const waitingShare = (pes) =>
  Math.min(1, ratio(sum(pes, (pe) => pe.waiting_ns), sum(pes, (pe) => pe.profiled_ns)));
// Transfers are timed by call, so a PE's time in them is the mean over its threads.
const TRANSFER_KINDS = ["put", "get", "atomic", "ordering"];
const transferNs = (pe) =>
  sum(Object.values(pe.routines), (r) => (TRANSFER_KINDS.includes(r.kind) ? r.time_ns : 0)) / pe.threads;
const transferShare = (pes) =>
  Math.min(1 - waitingShare(pes), ratio(sum(pes, transferNs), sum(pes, (pe) => pe.profiled_ns)));
const meanWaiting = waitingShare(summary.pes);
const leastWaiting = smallest(summary.pes, (pe) => waitingShare([pe]));
const mostWaiting = largest(summary.pes, (pe) => waitingShare([pe]));

// A row of a chart is one PE, or neighbouring PEs when there are too many to draw.
const MAX_ROWS = 128;
const pesPerRow = Math.ceil(summary.n_pes / MAX_ROWS);
const rowOf = (pe) => Math.floor(pe / pesPerRow);
const rows = Array.from({ length: rowOf(summary.n_pes - 1) + 1 }, (_, index) => {
  const first = index * pesPerRow;
  const last = Math.min(first + pesPerRow, summary.n_pes) - 1;
  return { first, name: first === last ? `PE ${first}` : `PEs ${first} to ${last}`, pes: [] };
});
for (const pe of summary.pes) rows[rowOf(pe.pe)].pes.push(pe);

const hosts = [...new Set(summary.pes.map((pe) => pe.host))];
const hostOf = (row) => row.pes[0]?.host;
const rowTitle = (row) => (hosts.length > 1 && hostOf(row) ? `${row.name} on ${hostOf(row)}` : row.name);

// The rows at which another host begins, unless hosts alternate so fast that lines would be noise.
const hostChanges = [...rows.keys()].filter((i) => i && hostOf(rows[i]) !== hostOf(rows[i - 1]));
const hostBorders = summary.complete && hostChanges.length <= 16 ? hostChanges : [];

// traffic[from][to][kind] is { messages, bytes }, by row.
const traffic = rows.map((row) => {
  const cells = rows.map(() =>
    Object.fromEntries(MOVING_KINDS.map((kind) => [kind, { messages: 0, bytes: 0 }])));
  for (const pe of row.pes)
    for (const kind of MOVING_KINDS)
      for (const measure of ["messages", "bytes"])
        pe.traffic[kind][measure].forEach((value, to) => (cells[rowOf(to)][kind][measure] += value));
  return cells;
});

const moved = (kind, measure) => sum(summary.sizes[kind], (size) => size[measure]);
const usedKinds = MOVING_KINDS.filter((kind) => moved(kind, "messages"));
