// Formats, charts, tables and controls.

const sum = (items, of = (item) => item) => items.reduce((total, item) => total + of(item), 0);
const largest = (items, of = (item) => item) => items.reduce((a, b) => (of(b) > of(a) ? b : a));
const smallest = (items, of = (item) => item) => largest(items, (item) => -of(item));
const ratio = (part, whole) => (whole ? part / whole : 0);

function quantity(value, step, units) {
  let unit = 0;
  for (; value >= step && unit < units.length - 1; unit++) value /= step;
  return Number(value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2)) + units[unit];
}

const format = {
  time: (ns) => quantity(ns, 1000, [" ns", " µs", " ms", " s"]),
  bytes: (bytes) => quantity(bytes, 1024, [" B", " KiB", " MiB", " GiB", " TiB", " PiB"]),
  messages: (count) => quantity(count, 1000, ["", " k", " M", " G", " T"]),
  exact: (count) => count.toLocaleString("en-US"),
  percent: (share) => (100 * share).toFixed(share && share < 0.0995 ? 1 : 0) + "%",
};

// A drawing that takes the place of the element's contents, in units of one pixel.
class Chart {
  constructor(id, height, description) {
    this.width = Chart.widthOf(id);
    const viewBox = `0 0 ${this.width} ${height}`;
    this.svg = shape("svg", { viewBox, role: "application", tabindex: 0, "aria-label": description });
    byId(id).replaceChildren(this.svg);
  }

  static widthOf(id) {
    return Math.max(280, byId(id).clientWidth);
  }

  add(...description) {
    return this.svg.appendChild(shape(...description));
  }

  box(x, y, width, height, fill) {
    return this.add("rect", { x, y, width, height, style: `fill: ${fill}` });
  }

  line(x1, y1, x2, y2, style = "") {
    this.add("line", { x1, y1, x2, y2, class: style });
  }

  text(x, y, text, anchor = "middle", style = "") {
    return this.add("text", { x, y, "text-anchor": anchor, class: style }, text);
  }

  // A grid of cells as one picture, since a shape for each is too slow for hundreds of PEs.
  // `mix(row, column)` gives each colour's share of a cell.
  grid(x, y, width, height, columns, rowCount, colours, mix) {
    const canvas = html("canvas", { width: columns, height: rowCount });
    const pen = canvas.getContext("2d");
    const channels = colours.map((name) => {
      pen.fillStyle = getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
      return pen.fillStyle.match(/\w\w/g).map((digits) => parseInt(digits, 16));
    });
    const image = pen.createImageData(columns, rowCount);
    for (let cell = 0; cell < columns * rowCount; cell++) {
      const shares = mix(Math.floor(cell / columns), cell % columns);
      const blend = (channel) => shares.reduce((total, share, i) => total + share * channels[i][channel], 0);
      image.data.set([blend(0), blend(1), blend(2), shares.length ? 255 : 0], 4 * cell);
    }
    pen.putImageData(image, 0, 0);
    this.add("foreignObject", { x, y, width, height }, canvas);
  }
}

// Each cell names its heading, for the narrow layout.
function table(headings, lines) {
  const cell = (content, i) => html("td", { "data-heading": headings[i] }, ...[content].flat());
  return html("table", {},
              html("thead", {}, html("tr", {}, ...headings.map((heading) => html("th", {}, heading)))),
              html("tbody", {}, ...lines.map((cells) => html("tr", {}, ...cells.map(cell)))));
}

// A bar of [share, colour] parts.
const meter = (parts) =>
  html("span", { class: "meter" },
       ...parts.map(([share, name]) => html("span", { style: `width: ${100 * share}%; background: ${colour(name)}` })));

function showNothing(id, text) {
  byId(id).replaceChildren(html("p", { class: "nothing" }, text));
}

// Buttons that set `state[key]` and redraw.
function choice(id, options, state, key, redraw) {
  const buttons = options.map((option) => {
    const button = html("button", { "aria-pressed": option === state[key] }, option);
    button.onclick = () => {
      state[key] = option;
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      redraw();
    };
    return button;
  });
  byId(id).replaceChildren(html("span", { class: "choice" }, ...buttons));
}

function legend(id, kinds, label = (kind) => kind) {
  const keys = kinds.map((kind) => html("span", { class: "key" }, swatch(kind), label(kind)));
  byId(id).replaceChildren(...keys);
}

// Round values from 0 up to `limit`, about `count` of them.
function ticks(limit, count, binary = false) {
  const rough = Math.max(1, limit / count);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = binary
    ? 2 ** Math.ceil(Math.log2(rough))
    : power * [1, 2, 5, 10].find((factor) => power * factor >= rough);
  return Array.from({ length: Math.floor(limit / step) + 1 }, (_, i) => i * step);
}
