// Lines between the boxes of a picture, drawn once the browser has placed those.

const ARCH_DEPTH = 16;

function boxOf(node) {
  const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = node;
  return { left, top, right: left + width, bottom: top + height, x: left + width / 2, y: top + height / 2, width };
}

// `from` is the point that the line comes from.
function head([x, y], [fromX, fromY]) {
  const angle = Math.atan2(y - fromY, x - fromX);
  const barb = (turn) => `${x - 8 * Math.cos(angle + turn)} ${y - 8 * Math.sin(angle + turn)}`;
  return `M ${barb(0.5)} L ${x} ${y} L ${barb(-0.5)}`;
}

// Each route is the four points of a curve.
function across(a, b, gap) {
  if (Math.abs(a.x - b.x) < 1) {
    const side = Math.max(a.right, b.right) + Math.min(gap, 18);
    return [[a.right, a.y], [side, a.y], [side, b.y], [b.right, b.y]];
  }
  const [start, end] = a.x < b.x ? [a.right, b.left] : [a.left, b.right];
  return [[start, a.y], [(start + end) / 2, a.y], [(start + end) / 2, b.y], [end, b.y]];
}

// Below the lanes, deeper for a longer way and for the way back, so that a cycle looks like one.
function underneath(a, b, lanesApart) {
  const inwards = (lanesApart < 0 ? -1 : 1) * (lanesApart > 0 ? 0.25 : -0.2) * a.width;
  const depth = Math.max(a.bottom, b.bottom) + ARCH_DEPTH * (1 + Math.abs(lanesApart) + (lanesApart > 0 ? 0 : 1));
  return [[a.x + inwards, a.bottom], [a.x + inwards, depth], [b.x - inwards, depth], [b.x - inwards, b.bottom + 1]];
}

function arrow(kind, [start, first, second, end]) {
  const heads = head(end, second) + (kind === "race" ? head(start, first) : "");
  return shape("g", { class: `arrow ${kind}` },
               shape("path", { class: "shaft", d: `M ${start} C ${first} ${second} ${end}` }), shape("path", { d: heads }));
}

// Each link is [kind, from, to], with cells that have their nodes.
function drawArrows(grid, links, gap) {
  const apart = ([kind, from, to]) => (kind === "waits" ? Math.abs(to.column - from.column) + 2 : 0);
  grid.style.paddingBottom = `${0.8 * ARCH_DEPTH * Math.max(0, ...links.map(apart))}px`;
  const arrows = links.map(([kind, from, to]) => {
    const [a, b] = [boxOf(from.node), boxOf(to.node)];
    return arrow(kind, kind === "waits" ? underneath(a, b, to.column - from.column) : across(a, b, gap));
  });
  grid.append(shape("svg", { "aria-hidden": true }, ...arrows));
}
