// What all of Oriel's pages build on. A user's text enters a page only as text nodes.

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const colour = (kind) => `var(--${kind})`;
const swatch = (kind) => html("span", { class: "swatch", style: `background: ${colour(kind)}` });

// Puts the program's name in the title, and its command line in the heading.
function drawCommand(words) {
  const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word}'`);
  document.title = `${words[0].split("/").pop()}: ${document.title}`;
  byId("command").textContent = words.map(quoted).join(" ");
}

// For drawings that depend on the page's width or colours. A phone's height changes as it scrolls.
function redrawOnChange(draw) {
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) draw();
    width = innerWidth;
  });
  for (const query of ["(prefers-color-scheme: dark)", "print"]) matchMedia(query).addEventListener("change", draw);
}
