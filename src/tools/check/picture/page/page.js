// The page as a whole. picture.c writes its data.

const [run] = JSON.parse(byId("log").textContent).runs;
const results = run.results.map(({ ruleId, ruleIndex, properties }) =>
  ({ kind: ruleId, explanation: run.tool.driver.rules[ruleIndex].fullDescription.text, ...properties }));
const findings = results.filter(({ kind }) => kind !== "unchecked");

// Some messages make sense only after the name of their routine.
function titleOf({ kind, message, pe, routine }) {
  const first = message.split("\n")[0];
  return withCode(["race", "deadlock", "mismatch"].includes(kind) ? capitalized(first) : `PE ${pe}: ${routine}: ${first}`);
}

// Returns the function that draws its picture.
function addFinding(finding, index) {
  const [figure, source] = [html("figure"), drawSource(finding)];
  const views = html("div", { class: finding.lanes.length > 4 ? "views many" : "views" }, figure, source);
  byId("findings").append(html("section", { id: `finding-${index + 1}` }, html("h2", {}, ...titleOf(finding)),
                               html("p", { class: "muted" }, finding.explanation), drawStory(finding), views));
  if (findings.length > 1) byId("contents").append(html("li", {}, html("a", { href: `#finding-${index + 1}` }, ...titleOf(finding))));
  return () => finding.lanes.length && drawLanes(figure, finding, (frame) => chooseLine(source, frame));
}

function* notes() {
  for (const { kind, message } of results) if (kind === "unchecked") yield `This went unchecked: ${message}`;
  if (!findings.length && !run.properties.seesLoadsAndStores)
    yield "The program's own loads and stores went unseen. To check them too, build it with --check.";
}

drawCommand(run.properties.command);
const pes = run.properties.pes ? ` on ${counted(run.properties.pes, "PE")}` : "";
byId("facts").textContent = `${findings.length ? counted(findings.length, "finding") : "No findings"}${pes}, from Oriel ${run.tool.driver.version}`;
if (!findings.length) byId("findings").append(html("section", {}, html("h2", {}, "The checker has reported nothing.")));
byId("notes").append(...[...notes()].map((note) => html("li", {}, note)));
const pictures = findings.map(addFinding);
const drawPictures = () => pictures.forEach((draw) => draw());
drawPictures();
redrawOnChange(drawPictures);
