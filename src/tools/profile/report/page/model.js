// The summary, arranged for the charts.

const summary = JSON.parse(byId("summary").textContent);
const MOVING_KINDS = Object.keys(summary.sizes);
const WAITING_KINDS = {
  barrier: "barriers",
  collective: "collectives",
  condition: "waits and tests",
  lock: "locks",
};

const TARGETS = { self: "Oneself", "host-mate": "Host-mate", "other host": "Other host" };
const WAYS = { direct: "loads and stores", channel: "aggregated", window: "window" };
const PARTS = ["computing", "communicating", "waiting"];

// Profiles from Oriel 0.1.0 have no sites or regions, and time communication only by routine.
summary.sites ??= [];
summary.advice ??= [];
for (const pe of summary.pes) {
  const transfers = Object.values(pe.routines).filter((r) => ["put", "get", "atomic", "ordering"].includes(r.kind));
  pe.communicating_ns ??= Math.min(sum(transfers, (r) => r.time_ns) / pe.threads, pe.profiled_ns - pe.waiting_ns);
  pe.computing_ns ??= pe.profiled_ns - pe.waiting_ns - pe.communicating_ns;
  pe.timeline.communicating_ns ??= [];
  pe.regions ??= [];
}

// Some later ones have no outer callers, and their regions have no advice, timelines or sizes.
summary.region_advice ??= summary.advice;
for (const site of summary.sites) site.outer_callers ??= [];

// What the reader has chosen. `region` is a name, or null for the whole run.
const view = { region: null, measure: "bytes", kind: "all", scale: "linear", sizes: "messages", order: "time" };

const regionNames = [...new Set(summary.pes.flatMap((pe) => pe.regions)
  .sort((a, b) => a.begin_ns - b.begin_ns).map((region) => region.name))];

// The PEs' times in a region, for those that entered it.
const timesIn = (pes, region = view.region) =>
  region === null ? pes : pes.flatMap((pe) => pe.regions.filter(({ name }) => name === region));
const spent = (pes, part, region) => sum(timesIn(pes, region), (times) => times[`${part}_ns`]);
const shareOf = (pes, part, region) => Math.min(1, ratio(spent(pes, part, region), spent(pes, "profiled", region)));
const waitingShare = (pes) => shareOf(pes, "waiting");
const pesInView = () => summary.pes.filter((pe) => timesIn([pe]).length);
const leastWaiting = () => smallest(pesInView(), (pe) => waitingShare([pe]));
const mostWaiting = () => largest(pesInView(), (pe) => waitingShare([pe]));
const shareOfView = (ns) => ratio(ns, spent(summary.pes, "profiled"));

const viewName = () => (view.region === null ? "run" : "region");
const inView = (site) => view.region === null || site.region === view.region;
const sitesInView = () => summary.sites.filter(inView);
const totalOf = (items) =>
  Object.fromEntries(["calls", "bytes", "time_ns"].map((key) => [key, sum(items, (item) => item[key])]));

function routinesInView() {
  return Object.entries(summary.routines).flatMap(([name, counts]) => {
    const sites = sitesInView().filter((site) => site.routine === name);
    const routes = sites.flatMap((site) => site.routes);
    if (view.region === null) return [{ name, ...counts, routes }];
    if (!sites.length) return [];
    return [{ name, ...counts, ...totalOf(sites), longest_ns: largest(sites.map((site) => site.longest_ns)), routes }];
  });
}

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

// Simulated hosts share a name, and differ in their first PE.
const hostKey = (pe) => pe.first_pe_on_host ?? pe.host;
const hosts = [...new Set(summary.pes.map(hostKey))];
const hostsHaveNames = new Set(summary.pes.map((pe) => pe.host)).size === hosts.length;
const hostName = (pe) => (hostsHaveNames ? pe.host : `host ${hosts.indexOf(hostKey(pe))}`);
const hostOf = (row) => row.pes[0] && hostName(row.pes[0]);
const rowTitle = (row) => (hosts.length > 1 && hostOf(row) ? `${row.name} on ${hostOf(row)}` : row.name);

// The rows at which another host begins, unless hosts alternate so fast that lines would be noise.
const hostChanges = [...rows.keys()].filter((i) => i && hostOf(rows[i]) !== hostOf(rows[i - 1]));
const hostBorders = summary.complete && hostChanges.length <= 32 ? hostChanges : [];

// [from][to][kind] is { messages, bytes }, by row.
const trafficByRegion = new Map();
function trafficInView() {
  if (!trafficByRegion.has(view.region)) trafficByRegion.set(view.region, rows.map(trafficFrom));
  return trafficByRegion.get(view.region);
}

function trafficFrom(row) {
  const cells = rows.map(() =>
    Object.fromEntries(MOVING_KINDS.map((kind) => [kind, { messages: 0, bytes: 0 }])));
  for (const { targets, traffic } of timesIn(row.pes))
    for (const kind of MOVING_KINDS) {
      const sent = targets?.[kind] ?? traffic[kind].messages.map((count, to) => [to, count, traffic[kind].bytes[to]]);
      for (const [to, messages, bytes] of sent) {
        cells[rowOf(to)][kind].messages += messages;
        cells[rowOf(to)][kind].bytes += bytes;
      }
    }
  return cells;
}

// The histogram of one kind: { messages, bytes } by the size's upper limit.
function sizesInView(kind) {
  const totals = new Map();
  for (const { sizes } of view.region === null ? [summary] : timesIn(summary.pes))
    for (const { up_to_bytes: limit, messages, bytes } of sizes?.[kind] ?? []) {
      const before = totals.get(limit) ?? { messages: 0, bytes: 0 };
      totals.set(limit, { messages: before.messages + messages, bytes: before.bytes + bytes });
    }
  return totals;
}

const kindsInView = () => MOVING_KINDS.filter((kind) => routinesInView().some((routine) => routine.kind === kind));
