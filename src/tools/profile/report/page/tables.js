// The advice and the tables.

const MAX_SITE_ROWS = 200;

const bytesOrNothing = (bytes) => (bytes ? format.bytes(bytes) : "");
const placeOf = (line) => (line.function ? `${line.place} in ${line.function}` : line.place);

function describeSite(site) {
  const { line } = site;
  const callers = site.caller ? [site.caller, ...site.outer_callers] : [];
  const region = view.region === null && regionNames.length > 3 ? `, region ${site.region}` : "";
  const source = (of) => (of?.source ? [html("code", {}, of.source)] : []);
  return html("div", { class: "line" },
              html("div", {}, swatch(site.kind), html("b", {}, site.routine), ` at ${line ? placeOf(line) : "an unknown line"}${region}`),
              ...source(line),
              ...callers.map((caller) => html("div", { class: "muted" }, `from ${placeOf(caller)}`, ...source(caller))));
}

function drawAdvice() {
  const all = view.region === null ? summary.advice : summary.region_advice;
  const items = all.filter((advice) => inView(summary.sites[advice.site])).map((advice) =>
    html("div", { class: "advice" },
         html("div", { class: "stake muted" }, html("strong", {}, format.percent(shareOfView(advice.at_stake_ns))),
              `of the ${viewName()}`, html("div", {}, `${format.time(advice.at_stake_ns / pesInView().length)} a PE`)),
         html("div", {},
              html("p", {}, html("b", {}, `${capitalized(advice.finding)}. `), advice.cure),
              describeSite(summary.sites[advice.site]))));
  byId("advice").replaceChildren(...(items.length ? items : [html("p", { class: "muted" }, "None.")]));
}

const shareHeading = () => `Share of ${viewName()}`;
const targetsInView = () => Object.keys(TARGETS).filter((to) =>
  sitesInView().some((site) => site.routes.some((route) => route.to === to)));

// What went to one kind of target: the time, and below it the calls and bytes by each way.
function describeRoutes(routes, to) {
  const there = routes.filter((route) => route.to === to);
  if (!there.length) return "";
  const ways = Object.entries(WAYS).map(([by, name]) => [name, totalOf(there.filter((route) => route.by === by))]);
  return [
    format.time(totalOf(there).time_ns),
    ...ways.filter(([, total]) => total.calls).flatMap(([name, total]) =>
      [html("small", {}, name), html("small", {}, `${format.messages(total.calls)} calls, ${format.bytes(total.bytes)}`)]),
  ];
}

function drawSites() {
  const sites = sitesInView();
  if (!sites.length) return showNothing("sites", "No call site was recorded.");
  const targets = targetsInView();
  const lines = sites.slice(0, MAX_SITE_ROWS).map((site) => [
    describeSite(site),
    [format.percent(shareOfView(site.time_ns)), html("small", {}, format.time(site.time_ns))],
    format.exact(site.calls),
    bytesOrNothing(site.bytes),
    ...targets.map((to) => describeRoutes(site.routes, to)),
  ]);
  const more = `summary.json has ${counted(sites.length - MAX_SITE_ROWS, "more site")}.`;
  byId("sites").replaceChildren(
    table(["Line and callers", shareHeading(), "Calls", "Bytes", ...targets.map((to) => TARGETS[to])], lines),
    ...(sites.length > MAX_SITE_ROWS ? [html("p", { class: "muted" }, more)] : []));
}

function drawRoutes() {
  const routes = sitesInView().flatMap((site) => site.routes);
  if (!routes.length) return showNothing("routes", "No put, get or atomic was recorded by route.");
  const lines = Object.keys(TARGETS).flatMap((to) => Object.keys(WAYS).flatMap((by) => {
    const { calls, bytes, time_ns } = totalOf(routes.filter((route) => route.to === to && route.by === by));
    if (!calls) return [];
    return [[[TARGETS[to], html("small", {}, WAYS[by])], format.percent(shareOfView(time_ns)), format.exact(calls),
             format.time(time_ns / calls), format.bytes(bytes)]];
  }));
  byId("routes").replaceChildren(table(["Target", shareHeading(), "Calls", "Mean time", "Bytes"], lines));
}

function drawRegions() {
  if (!regionNames.length) return showNothing("regions", "This profile has no regions.");
  const lines = regionNames.map((name) => [
    html("div", { class: "name" }, name === view.region ? html("b", {}, name) : name),
    format.time(spent(summary.pes, "profiled", name) / timesIn(summary.pes, name).length),
    ...PARTS.map((part) => format.percent(shareOf(summary.pes, part, name))),
  ]);
  byId("regions").replaceChildren(table(["Region", "Time", "Computing", "Communicating", "Waiting"], lines));
}

const descending = (of) => (a, b) => of(b) - of(a);
const ROUTINE_ORDERS = {
  time: descending((routine) => routine.time_ns),
  calls: descending((routine) => routine.calls),
  mean: descending((routine) => routine.time_ns / routine.calls),
  longest: descending((routine) => routine.longest_ns),
  bytes: descending((routine) => routine.bytes),
  name: (a, b) => a.name.localeCompare(b.name),
};

function drawRoutines() {
  const routines = routinesInView().sort(ROUTINE_ORDERS[view.order]);
  if (!routines.length) return showNothing("routines", "No call was recorded.");
  const mostTime = largest(routines.map((routine) => routine.time_ns));
  const targets = targetsInView();
  const lines = routines.map(({ name, kind, time_ns, calls, longest_ns, bytes, routes }) => [
    [swatch(kind), name],
    [format.time(time_ns), meter([[ratio(time_ns, mostTime), kind]])],
    format.percent(shareOfView(time_ns)),
    format.exact(calls),
    format.time(time_ns / calls),
    format.time(longest_ns),
    bytesOrNothing(bytes),
    ...targets.map((to) => describeRoutes(routes, to)),
  ]);
  const headings = ["Routine", "Time", shareHeading(), "Calls", "Mean", "Longest", "Bytes", ...targets.map((to) => TARGETS[to])];
  byId("routines").replaceChildren(table(headings, lines));
}
