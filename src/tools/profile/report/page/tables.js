// The advice and the tables.

const MAX_SITE_ROWS = 200;

const bytesOrNothing = (bytes) => (bytes ? format.bytes(bytes) : "");
const placeOf = (line) => (line.function ? `${line.place} in ${line.function}` : line.place);

function describeSite(site) {
  const { line, caller } = site;
  const region = view.region === null && regionNames.length > 3 ? `, region ${site.region}` : "";
  const source = (of) => (of?.source ? [html("code", {}, of.source)] : []);
  return html("div", { class: "line" },
              html("div", {}, swatch(site.kind), html("b", {}, site.routine), ` at ${line ? placeOf(line) : "an unknown line"}${region}`),
              ...source(line),
              ...(caller ? [html("div", { class: "muted" }, `from ${placeOf(caller)}`, ...source(caller))] : []));
}

function drawAdvice() {
  const items = summary.advice.filter((advice) => inView(summary.sites[advice.site])).map((advice) =>
    html("div", { class: "advice" },
         html("div", { class: "stake muted" }, html("strong", {}, format.percent(shareOfView(advice.at_stake_ns))),
              `${format.time(advice.at_stake_ns / pesInView().length)} a PE`),
         html("div", {},
              html("p", {}, html("b", {}, `${advice.finding[0].toUpperCase()}${advice.finding.slice(1)}. `), advice.cure),
              describeSite(summary.sites[advice.site]))));
  byId("advice").replaceChildren(...(items.length ? items : [html("p", { class: "muted" }, "None.")]));
}

const usedTargets = Object.keys(TARGETS).filter((to) =>
  summary.sites.some((site) => site.routes.some((route) => route.to === to)));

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
  const lines = sites.slice(0, MAX_SITE_ROWS).map((site) => [
    describeSite(site),
    [format.percent(shareOfView(site.time_ns)), html("small", {}, format.time(site.time_ns))],
    format.exact(site.calls),
    bytesOrNothing(site.bytes),
    ...usedTargets.map((to) => describeRoutes(site.routes, to)),
  ]);
  const more = `summary.json has ${format.count(sites.length - MAX_SITE_ROWS, "more site")}.`;
  byId("sites").replaceChildren(
    table(["Line and caller", "Time", "Calls", "Bytes", ...usedTargets.map((to) => TARGETS[to])], lines),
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
  byId("routes").replaceChildren(table(["Target", "Time", "Calls", "Mean", "Bytes"], lines));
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

function drawRoutines() {
  const routines = routinesInView();
  if (!routines.length) return showNothing("routines", "No call was recorded.");
  const mostTime = largest(routines.map((routine) => routine.time_ns));
  // Each column has the value to sort by, and what to show for it.
  const columns = {
    Routine: [(r) => r.name, (name, r) => [swatch(r.kind), name]],
    Time: [(r) => r.time_ns, (ns, r) => [format.time(ns), meter([[ratio(ns, mostTime), r.kind]])]],
    Share: [(r) => shareOfView(r.time_ns), format.percent],
    Calls: [(r) => r.calls, format.exact],
    Mean: [(r) => r.time_ns / r.calls, format.time],
    Longest: [(r) => r.longest_ns, format.time],
    Bytes: [(r) => r.bytes, bytesOrNothing],
  };
  for (const to of usedTargets)
    columns[TARGETS[to]] = [(r) => totalOf(r.routes.filter((route) => route.to === to)).time_ns, (_, r) => describeRoutes(r.routes, to)];
  const [key] = columns[view.order];
  const byName = view.order === "Routine";
  routines.sort((a, b) => (byName ? a.name.localeCompare(b.name) : key(b) - key(a)));
  const headings = Object.keys(columns).map((title) => {
    const button = html("button", {}, title);
    button.onclick = () => {
      view.order = title;
      drawRoutines();
    };
    return html("th", title === view.order ? { "aria-sort": byName ? "ascending" : "descending" } : {}, button);
  });
  const lines = routines.map((routine) => Object.values(columns).map(([of, show]) => show(of(routine), routine)));
  byId("routines").replaceChildren(table(headings, lines));
}
