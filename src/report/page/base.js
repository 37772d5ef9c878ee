// The data, and what every page needs. Users' text enters the page only as text nodes.

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);

function groupBy(items, keyOf) {
  const found = new Map();
  for (const item of items) {
    const key = keyOf(item);
    (found.get(key) ?? found.set(key, []).get(key)).push(item);
  }
  return found;
}

const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);
const greatest = (items, valueOf) => items.reduce((most, item) => Math.max(most, valueOf(item)), -Infinity);
const least = (items, valueOf) => -greatest(items, (item) => -valueOf(item));

// Spells out control characters and marks that reorder text, as the terminal output does.
function printable(text) {
  return text.replace(/[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]/g, (character) => {
    const code = character.charCodeAt(0);
    const hex = code.toString(16).padStart(code < 0x80 ? 2 : 4, "0");
    return { "\n": "\\n", "\r": "\\r", "\t": "\\t" }[character] ?? (code < 0x80 ? "\\x" : "\\u") + hex;
  });
}

const printableLines = (text) => text.trimEnd().split("\n").map(printable).join("\n");

function scaled(value, step, units) {
  let at = 0;
  for (; value >= 999.5 && at < units.length - 1; at++) value /= step;
  return value.toFixed(value >= 99.95 || value === 0 ? 0 : value >= 9.995 ? 1 : 2) + units[at];
}

const duration = (ns) => scaled(ns / 1000, 1000, [" µs", " ms", " s"]);
const size = (bytes) => scaled(bytes / 1024, 1024, [" KB", " MB", " GB"]);
const amount = (value) => scaled(value, 1000, ["", " k", " M", " G", " T"]);
const whole = new Intl.NumberFormat("en").format;
const percent = (share) => `${Math.round(share * 100)}%`;
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const moment = (text) => text.replace("T", " ").replace("Z", " UTC");
const shape = (item) => (item.cells ? `${item.rows}×${item.cols}` : "");
const joined = (...texts) => texts.filter(Boolean).join(" · ");

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

const element = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const shapeOf = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const button = (label, onclick, attributes = {}) => element("button", { type: "button", onclick, ...attributes }, label);
const badge = ({ tone, verdict }) => element("span", { class: `badge ${tone}` }, verdict);
const muted = (text, tag = "span") => element(tag, { class: "muted" }, text);
// A path wraps after a slash rather than inside a name.
const pathText = (path) => printable(path).split(/(\/)/).flatMap((part) => (part === "/" ? [part, element("wbr", {})] : part));
const keyEntry = (color, label) => element("span", {}, element("i", { style: `--tone: var(${color})` }), label);

// A long text is cut short until it is opened.
function longText(text) {
  const start = text.split("\n")[0].slice(0, 140);
  if (start === text) return muted(text, "div");
  return element("details", { class: "muted" }, element("summary", {}, element("span", {}, `${start} …`)), text);
}

// Appends the first few `items`, which keeps a page quick to open, with a button for many more.
function showInBatches(container, items, batch, render, first = 0) {
  const LATER_BATCH = 200;
  const nodes = items.slice(first, first + batch).map(render);
  container.append(...nodes);
  const left = items.length - first - batch;
  if (left > 0) {
    const more = button(left > LATER_BATCH ? `Show ${LATER_BATCH} more of ${whole(left)}` : `Show the other ${left}`, () => {
      more.remove();
      fill(showInBatches(container, items, LATER_BATCH, render, first + batch), { tabindex: -1 }, []).focus();
    }, { class: "more", "data-left": `${whole(left)} more are not printed.` });
    container.append(more);
  }
  return nodes[0];
}

// Returns a function that takes a list and shows its first page through `render`.
function makePager(container, pageSize, noun, render) {
  let items = [];
  let first = 0;
  const status = element("span", { class: "muted", role: "status" });
  const previous = button("Previous", () => first > 0 && turnBy(-pageSize));
  const next = button("Next", () => first + pageSize < items.length && turnBy(pageSize));
  function turnBy(step) {
    turnTo(first + step);
    const table = container.previousElementSibling;
    if (table.getBoundingClientRect().top < 0) table.scrollIntoView();
  }
  function turnTo(start) {
    first = start;
    const end = Math.min(first + pageSize, items.length);
    const total = counted(items.length, noun);
    previous.hidden = next.hidden = items.length <= pageSize;
    status.textContent = next.hidden ? total : `${whole(first + 1)}–${whole(end)} of ${total}`;
    previous.setAttribute("aria-disabled", first === 0);
    next.setAttribute("aria-disabled", end === items.length);
    render(items.slice(first, end));
  }
  container.append(status, previous, next);
  return (list) => {
    items = list;
    turnTo(0);
  };
}

function roundStep(span, count) {
  const power = 10 ** Math.floor(Math.log10(span / count));
  return power * [1, 2, 5, 10].find((factor) => power * factor >= span / count);
}

// "10.0 ms" as "10 ms": ticks are round numbers.
const tickLabel = (text) => text.replace(/(\.\d*?)0+\b/, "$1").replace(/\.(?!\d)/, "");
