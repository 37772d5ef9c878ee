// Each failure with its cause and, for a mismatch, the window of the grid around it.

const CELL = 15;
const RULER_HEIGHT = 15;
const CELL_COLORS = { " ": "none", "#": "dark", B: "dark", O: "cool", 2: "cool", X: "warm", 3: "warm" };

// The wrong column is always numbered, and every fifth where that leaves room.
function columnRuler(diff, width) {
  const room = Math.ceil(String(diff.left + width).length / 2);
  const labels = [];
  for (let col = diff.left; col < diff.left + width; col++) {
    const first = col === diff.col;
    if (first || (col % 5 === 0 && Math.abs(col - diff.col) >= room))
      labels.push(shapeOf("text", { class: first ? "ruler first" : "ruler", x: (col - diff.left + 0.5) * CELL, y: -5 }, `${col}`));
  }
  return labels;
}

// One path for each colour: an element for each cell makes a page slow to open.
function cellGrounds(rows) {
  const squares = rows.flatMap((text, row) => [...text].map((character, col) =>
    ({ color: CELL_COLORS[character] ?? "empty", outline: `M${col * CELL} ${row * CELL}h${CELL - 1}v${CELL - 1}h${1 - CELL}z` })));
  return [...groupBy(squares, (square) => square.color)].map(([color, same]) =>
    shapeOf("path", { d: same.map((square) => square.outline).join(""), style: `fill: var(--cell-${color})` }));
}

function windowRow(diff, text, row) {
  const number = diff.top + row;
  const y = row * CELL;
  const characters = [...text];
  return shapeOf("g", {},
    shapeOf("text", { class: number === diff.row ? "ruler first" : "ruler", x: -5, y: y + 10.5, "text-anchor": "end" }, `${number}`),
    shapeOf("text", { x: characters.map((_, col) => col * CELL + 7).join(" "), y: y + 11 }, text.replaceAll(" ", "\xa0")));
}

function wrongCellMarks(diff, side) {
  return diff.actual.flatMap((text, row) => [...text].map((character, col) => {
    const first = diff.top + row === diff.row && diff.left + col === diff.col;
    const wrong = first || (side !== "input" && !diff.by_checker && character !== diff.expected[row][col]);
    return wrong && shapeOf("rect", {
      class: first ? "mark first" : "mark", x: col * CELL - 0.5, y: row * CELL - 0.5, width: CELL, height: CELL, rx: 2,
    });
  }));
}

function drawWindow(diff, side) {
  const rows = diff[side];
  const gutter = String(diff.top + rows.length).length * 6 + 8;
  const width = gutter + rows[0].length * CELL + 8;
  const box = [-gutter, -RULER_HEIGHT, width, RULER_HEIGHT + rows.length * CELL + 2];
  return element("figure", { style: `--widest: ${Math.max(width * 1.3, 64)}px; flex-basis: ${Math.min(width, 240)}px` },
    muted(side, "figcaption"),
    shapeOf("svg", { viewBox: box.join(" "), role: "img", "aria-label": `${side}, around row ${diff.row}, column ${diff.col}` },
      columnRuler(diff, rows[0].length), cellGrounds(rows), rows.map((text, row) => windowRow(diff, text, row)), wrongCellMarks(diff, side)));
}

function drawDiff(diff) {
  return [
    element("div", { class: "windows" }, ["input", "expected", "actual"].map((side) => drawWindow(diff, side))),
    [...diff.expected, ...diff.actual].join("").includes("?") && muted("? is an absent cell, or a character that is no cell.", "p"),
    diff.by_checker && muted("Many answers are right. The marked cell is the first that the checker rejects.", "p"),
  ];
}

function failureCard({ status, name, detail, message, diff }) {
  return element("article", { class: "card failure" },
    element("div", { class: "heading" }, badge(status), element("h3", {}, printable(name)), muted(printable(detail))),
    element("pre", {}, printableLines(message)), diff && drawDiff(diff));
}

// One from each solution in turn, so that a hopeless solution does not bury the others.
function inTurns(failures) {
  return [...groupBy(failures, (item) => item.solution).values()]
    .flatMap((items) => items.map((item, turn) => ({ item, turn })))
    .sort((one, other) => one.turn - other.turn)
    .map(({ item }) => item);
}

const unbuilt = solutions.filter((solution) => solution.message);
// All cases of a solution that does not compile share one card.
const cardOf = (item) => (item.status === "compile-error" && solutions[item.solution]?.message ? solutions[item.solution] : item);
const failures = [...unbuilt, ...inTurns(cases.filter((item) => item.failed && cardOf(item) === item))];

function listFailures(shown) {
  byId("failure-list").replaceChildren();
  byId("failure-count").textContent = shown.length < failures.length ? `${whole(shown.length)} of ${whole(failures.length)}` : whole(failures.length);
  byId("all-failures").hidden = shown.length === failures.length;
  showInBatches(byId("failure-list"), shown, 8, (item) => failureCard(item instanceof Case
    ? { status: item.status, name: item.name, message: item.message, diff: item.diff,
        detail: joined(solutions.length > 1 && item.path, item.problem, shape(item)) }
    : { status: "compile-error", name: item.solution, message: item.message, detail: "" }));
}

function filterFailures() {
  const search = byId("failure-search").value.trim().toLowerCase();
  listFailures(failures.filter((item) => (item instanceof Case ? item.status.includes(search) || hasText(item, search)
    : `compile-error ${item.solution} ${item.message}`.toLowerCase().includes(search))));
}

function failureLink(item, label) {
  return button(label, () => {
    byId("failure-search").value = "";
    listFailures([cardOf(item)]);
    byId("failures").scrollIntoView();
    fill(byId("failure-list").firstChild, { tabindex: -1 }, []).focus({ preventScroll: true });
  }, { class: "link", title: "Show this failure" });
}

function drawFailures() {
  byId("failures").hidden = !failures.length;
  byId("failure-search").oninput = filterFailures;
  byId("all-failures").onclick = () => {
    byId("failure-search").value = "";
    filterFailures();
  };
  addEventListener("pageshow", () => setTimeout(() => byId("failure-search").value && filterFailures()));
  filterFailures();
}
