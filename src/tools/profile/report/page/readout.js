// Shows the value at one cell of a chart, chosen by the mouse, a finger or the arrow keys.

const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0],
                Home: [0, -Infinity], End: [0, Infinity] };

function hideReadout() {
  byId("tip").hidden = true;
  document.querySelector(".cursor")?.remove();
}

function placeTip(lines, beside) {
  const tip = byId("tip");
  tip.textContent = lines.join("\n");
  tip.hidden = false;
  const left = Math.min(beside.left, document.documentElement.clientWidth - tip.offsetWidth - 8);
  const above = beside.top - tip.offsetHeight - 10; // where a finger does not cover it
  tip.style.left = `${scrollX + Math.max(8, left)}px`;
  tip.style.top = `${scrollY + (above >= 0 ? above : beside.bottom + 10)}px`;
}

// The area has `rowCount` by `columns` cells, and `describe(row, column)` gives the lines for one.
function addReadout(chart, { x, y, width, height }, rowCount, columns, describe) {
  const area = chart.add("rect", { x, y, width, height, class: "probe" });
  const within = (index, count) => Math.max(0, Math.min(count - 1, Math.floor(index)));
  let [row, column] = [0, 0];
  function show(toRow, toColumn) {
    [row, column] = [within(toRow, rowCount), within(toColumn, columns)];
    hideReadout();
    const cell = { width: width / columns, height: height / rowCount };
    const cursor = chart.add("rect", { x: x + column * cell.width, y: y + row * cell.height, ...cell, class: "cursor" });
    placeTip(describe(row, column), cursor.getBoundingClientRect());
  }
  area.onpointermove = area.onpointerdown = (event) => {
    const box = area.getBoundingClientRect();
    show((rowCount * (event.clientY - box.top)) / box.height, (columns * (event.clientX - box.left)) / box.width);
  };
  area.onpointerleave = (event) => event.pointerType === "mouse" && hideReadout();
  chart.svg.addEventListener("focus", () => show(row, column));
  chart.svg.addEventListener("blur", hideReadout);
  chart.svg.addEventListener("keydown", (event) => {
    if (event.key === "Escape") hideReadout();
    if (!MOVES[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(row + MOVES[event.key][0], column + MOVES[event.key][1]);
  });
}
