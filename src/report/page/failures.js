// Each failure with its cause and, for a mismatch, the window of the grid around it.

const CELL = 15;
const DIGIT = 6;
const RULER_HEIGHT = 15;
const CELL_COLORS = { " ": "none", "#": "dark", B: "dark", O: "cool", 2: "cool", X: "warm", 3: "warm" };

// The wrong column is always numbered, and every fifth where that leaves room.
function columnRuler(diff, width) {
  const room = Math.ceil(((String(diff.left + width).length + 1) * DIGIT) / CELL);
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
  // A column's number is centred, so it hangs over at both ends.
  const overhang = Math.max(8, (String(diff.left + rows[0].length).length * DIGIT - CELL) / 2 + 2);
  const gutter = Math.max(String(diff.top + rows.length).length * DIGIT + 8, overhang);
  const width = gutter + rows[0].length * CELL + overhang;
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

// All cases of a solution that does not compile share one card.
const subjectOf = (item) => (item.status === "compile-error" && solutions[item.solution]?.message ? solutions[item.solution] : item);

function card({ tone, verdict, name, detail, message, diff }) {
  return element("article", { class: `card failure ${tone}` },
    element("div", { class: "heading" }, badge({ tone, verdict }), element("h3", {}, printable(name)), muted(printable(detail))),
    message && element("pre", {}, printableLines(message)), diff && drawDiff(diff));
}

function caseCard(item) {
  const { tone, verdict, name, diff } = item;
  return card({ tone, verdict, name, diff, message: subjectOf(item).message,
    detail: joined(solutions.length > 1 && item.path, item.test_group, item.problem, shape(item)) });
}

const unbuiltCard = ({ solution, message }) => card({ tone: "bad", verdict: "compile-error", name: solution, detail: "", message });

// One from each solution in turn, so that a hopeless solution does not bury the others.
function inTurns(failures) {
  return [...groupBy(failures, (item) => item.solution).values()]
    .flatMap((items) => items.map((item, turn) => ({ item, turn })))
    .sort((one, other) => one.turn - other.turn)
    .map(({ item }) => item);
}

// Those that were foreseen come last.
function failuresAmong(items) {
  const unbuilt = solutions.filter((solution, index) =>
    solution.message && (items.length === cases.length || items.some((item) => item.solution === index)));
  const withTone = (tone) => inTurns(items.filter((item) => item.tone === tone && subjectOf(item) === item));
  return [...unbuilt, ...withTone("bad"), ...withTone("foreseen")];
}

function drawFailures() {
  const total = failuresAmong(cases).length;
  if (!total) return;
  byId("failures").hidden = false;
  followFilter(() => {
    const shown = failuresAmong(shownCases);
    const foreseen = shown.filter((item) => item.foreseen).length;
    byId("failure-count").textContent = (isFiltered() ? `${whole(shown.length)} of ${whole(total)}` : whole(total)) +
      (foreseen ? `, ${whole(foreseen)} of them as ${FORESEEN}` : "");
    byId("failure-list").replaceChildren();
    showInBatches(byId("failure-list"), shown, 8, (item) => (item instanceof Case ? caseCard(item) : unbuiltCard(item)));
  });
}
