// The source beside a picture, and the calls that led to each marked line.

function drawListing(finding, file) {
  const lines = finding.source.filter(([name]) => name === file).sort((a, b) => a[1] - b[1]);
  const rows = lines.flatMap(([, number, text], i) => {
    const sides = finding.sides.filter(({ at }) => at?.file === file && at.line === number);
    const row = html("div", { class: sides.length ? "marked" : "", "data-place": `${file}:${number}` },
                     html("span", { class: "number" }, number), html("span", { class: "text" }, text),
                     html("span", {}, ...(sides.length > 3 ? [mark(sides[0]), "… ", mark(sides.at(-1))] : sides.map(mark))));
    const skips = i && lines[i - 1][1] < number - 1;
    return skips ? [html("div", {}, html("span", { class: "number" }, "⋮")), row] : [row];
  });
  return html("div", { class: "file" }, html("h3", {}, file), html("div", { class: "listing" }, ...rows));
}

// Sides that came the same way share one list.
function drawStacks(sides) {
  const pathOf = (side) => JSON.stringify(side.stack);
  return [...new Set(sides.filter((side) => side.stack.length > 1).map(pathOf))].flatMap((path) => {
    const alike = sides.filter((side) => pathOf(side) === path);
    const frames = alike[0].stack.map((frame) => html("li", {}, html("code", {}, frame.function), ` at ${frame.place}`));
    return [html("h3", {}, ...alike.map(mark), "The calls that led there"), html("ul", { class: "stack" }, ...frames)];
  });
}

function drawSource(finding) {
  const files = [...new Set(finding.source.map(([file]) => file))];
  const missing = finding.sides.some(({ at }) => at?.line)
    ? "The source files were not where the program was compiled."
    : "To see the source here, compile with -g.";
  return html("div", { class: "source" },
              ...(files.length ? files.map((file) => drawListing(finding, file)) : [html("p", { class: "muted" }, missing)]),
              ...drawStacks(finding.sides));
}

function chooseLine(source, frame) {
  for (const row of source.querySelectorAll("[data-place]"))
    if (row.classList.toggle("chosen", row.dataset.place === `${frame?.file}:${frame?.line}`))
      row.scrollIntoView({ block: "nearest" });
}
