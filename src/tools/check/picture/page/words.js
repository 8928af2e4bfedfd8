// Puts a finding's parts into words.

// The checker quotes the program's names in backticks. One inside a file's name stays as it is.
const withCode = (text) => text.split(/(?<![^\s(])`([^`]+)`(?!\.?\w)/)
  .map((part, i) => (i % 2 ? html("code", {}, part) : part));
const sidesOf = (finding, step) => finding.sides.filter((side) => step.sides & (1 << side.index));
const mark = (side) => html("span", { class: "mark" }, side.index + 1);
const listed = (items) => new Intl.ListFormat("en").format(items.map(String));

// A heap block's origin is in the finding's text, and too long for a box.
const withoutOrigin = (memory) => memory.replace(/(`[^`]*`) \(.*\)$/, "$1");

function placeOf(finding, { at }) {
  if (!at) return "an unknown line";
  const oneFile = new Set(finding.source.map(([file]) => file)).size === 1 && finding.source[0][0] === at.file;
  return oneFile ? `line ${at.line}` : at.place.split("/").pop();
}

// Such as "to `table[3]` on PE 1".
function describeAccess(step) {
  if (!step.memory) return "";
  const name = withoutOrigin(step.memory) + (step.placesVary ? " and more" : "");
  if (step.target === undefined) return `on ${name}`;
  const where = step.targetsVary ? "several PEs" : `PE ${step.target}`;
  return `${{ put: "to", get: "from" }[step.kind] ?? "on"} ${name} ${step.kind === "atomic" ? "of" : "on"} ${where}`;
}

// What is wrong with a marked step, in a few words.
function verdictOn(finding, side) {
  switch (finding.kind) {
    case "race": return side.verb.replace(/\bit\b/, () => withoutOrigin(side.memory));
    case "deadlock": return side.waitsFor === undefined ? "waits forever" : `waits for PE ${side.waitsFor}`;
    case "mismatch": return "does not match";
    case "timeout": return `${side.role} is here`;
    default: return side.role ?? "found here";
  }
}

// The lines after a message's first: one for each side, with details below it, and then the cure.
function drawStory(finding) {
  const unmarked = [...finding.sides];
  const [story, cure] = [html("div", { class: "story" }), html("div", { class: "cure" })];
  for (const line of finding.message.split("\n").slice(1)) {
    const text = line.trim();
    const at = unmarked.findIndex((side) => text.startsWith("at ") || text.match(/^PE (\d+)[ ,:]/)?.[1] === `${side.pe}`);
    if (line.startsWith("     ")) story.append(html("p", { class: "detail" }, ...withCode(text)));
    else if (at >= 0) story.append(html("p", {}, mark(unmarked.splice(at, 1)[0]), ...withCode(text)));
    else (/^(PE \d+ waits|\d+ more PEs)/.test(text) ? story : cure).append(html("p", {}, ...withCode(text)));
  }
  if (cure.hasChildNodes()) story.append(cure);
  return story;
}
