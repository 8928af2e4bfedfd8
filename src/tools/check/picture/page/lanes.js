// A finding's picture: a lane for each PE, with a box for each step.

const CAPTIONS = {
  race: "The dashed red line joins the two accesses: nothing makes one finish before the other starts.",
  waits: "A red arrow leads from a PE to the one that it waits for.",
  saw: "A grey arrow leads from a write to the wait that saw it.",
};

function placed(node, row, column) {
  Object.assign(node.style, { gridRow: row + 1, gridColumn: column });
  return node;
}

// A narrow box breaks a routine's name after an underscore.
const breakable = (name) => name.split(/(?<=_)/).flatMap((part) => [part, html("wbr")]);

function stepBox(finding, step, choose) {
  const sides = sidesOf(finding, step);
  const title = html("span", {}, ...sides.map(mark), html("b", {}, ...breakable(step.routine)),
                     step.calls > 1 ? ` ×${step.calls.toLocaleString("en-US")}` : "");
  const verdicts = new Set(sides.map((side) => verdictOn(finding, side)));
  const access = finding.kind === "race" && sides.length ? "" : describeAccess(step);
  const box = html("button", { class: sides.length ? "step marked" : "step", style: `--kind: ${colour(step.kind)}` }, title,
                   html("span", {}, ...withCode(access)),
                   ...[...verdicts].map((verdict) => html("span", { class: "verdict" }, ...withCode(verdict))),
                   html("span", { class: "muted" }, placeOf(finding, step) + (step.unfinished && !sides.length ? ", still inside" : "")));
  box.onclick = () => choose(step.at);
  return box;
}

function bandBox(finding, { steps }, choose) {
  const distinct = (of) => listed([...new Set(steps.map(of))]);
  const box = html("button", { class: "step band" }, "All PEs meet in ", html("b", {}, distinct((step) => step.routine)),
                   html("small", { class: "muted" }, ` ${distinct((step) => placeOf(finding, step))}`));
  box.onclick = () => choose(steps[0].at);
  return box;
}

function linksOf(finding, lanes, cells) {
  const cellOf = (side) => cells.find(({ step }) => step && sidesOf(finding, step).includes(side));
  const links = cells.flatMap((cell) => cell.causes.map((cause) => ["saw", cause, cell]));
  if (finding.kind === "race") links.push(["race", ...finding.sides.map(cellOf)]);
  for (const side of finding.sides.filter((side) => side.waitsFor !== undefined))
    links.push(["waits", cellOf(side), cells.findLast(({ column }) => lanes[column].pe === side.waitsFor)]);
  return links.filter(([, from, to]) => from && to && from !== to);
}

function captionOf(finding, lanes, links) {
  const unknown = lanes.filter((lane) => !lane.known).map((lane) => `PE ${lane.pe}`);
  const others = run.properties.pes - lanes.length;
  return html("figcaption", {},
              ["Time runs down each lane.", ...new Set(links.map(([kind]) => CAPTIONS[kind])),
               others > 0 ? `The picture leaves out ${counted(others, "other PE")}.` : "",
               unknown.length ? `The calls of ${listed(unknown)} are not known.` : ""].join(" "),
              html("span", { class: "hint" }, " Choose a box to see its line."));
}

// `choose` is called with the frame of a box that the reader has chosen.
function drawLanes(figure, finding, choose) {
  const gap = figure.clientWidth < 500 ? 24 : 36;
  const lanes = lanesThatFit(finding, figure.clientWidth, gap);
  const { cells, bands, rows } = layOut(finding, lanes);
  const grid = html("div", { class: "lanes", style: `--gap: ${gap}px; grid-template-columns: repeat(${lanes.length}, minmax(0, 1fr))` });
  lanes.forEach(({ pe }, i) => {
    const isOwn = finding.sides.some((side) => side.pe === pe);
    grid.append(html("div", { class: "lane", style: `grid-area: 1 / ${i + 1} / ${rows + 1}` }),
                placed(html("div", { class: isOwn ? "pe" : "pe bystander" }, `PE ${pe}`), 0, i + 1));
  });
  for (const cell of cells) {
    cell.node = cell.step ? stepBox(finding, cell.step, choose) : html("div", { class: "gap" }, "⋮ more calls");
    cell.node.dataset.pe = lanes[cell.column].pe;
    placed(cell.node, cell.row, cell.column + 1);
  }
  for (const band of bands) band.node = placed(bandBox(finding, band, choose), band.row, "1 / -1");
  grid.append(...[...cells, ...bands].sort((a, b) => a.row - b.row || a.column - b.column).map(({ node }) => node));
  const links = linksOf(finding, lanes, cells);
  figure.replaceChildren(grid, captionOf(finding, lanes, links));
  drawArrows(grid, links, gap);
}
