// How each problem and each solution did, and the table of solutions by cases.

const headerRow = (labels) => element("thead", {}, element("tr", {}, labels));

// Those that broke a promise come first.
const solutionOrder = [...solutions.keys()].sort((one, other) => run.broken_promises[other] - run.broken_promises[one]);
const solutionRows = (cellsOf) => element("tbody", {}, solutionOrder.map((index) => element("tr", {},
  element("th", { scope: "row", class: "name" }, pathText(solutions[index].solution)), cellsOf(index))));

const casesOf = groupBy(cases, (item) => item.solution);

// A promise is broken by what a submission does not get, too, so its cases alone cannot tell.
function verdictOf(solution, index) {
  const item = gravest(casesOf.get(index));
  return [run.broken_promises[index] && badge({ tone: "bad broken", verdict: "promise broken" }),
    badge(item ?? { tone: solution.message ? "bad" : "idle", verdict: solution.status }),
    item?.failed && element("div", { class: "first-failure" }, caseLink(item), longText(printableLines(item.message)))];
}

function standingCells(index) {
  const solution = solutions[index];
  const timed = solution.slowest_case !== null;
  const slowest = casesOf.get(index)?.find((item) => item.name === solution.slowest_case);
  const slowestNs = solution.slowest_wall_ns ?? solution.slowest_cpu_ns;
  const margin = 1 - slowestNs / run.limits.time_ns;
  const number = (text, extra = "") => element("td", { class: `number ${extra}` }, text);
  return [
    element("td", { class: "verdict" }, verdictOf(solution, index)),
    element("td", { class: "number" }, `${whole(solution.ok)} / ${whole(solution.cases)}`,
      solution.skipped && muted(`${whole(solution.skipped)} skipped`, "div")),
    element("td", { class: "name" }, slowest && caseLink(slowest)),
    number(timed && duration(slowestNs) + (solution.slowest_wall_ns ? " wall" : "")),
    number(timed && run.limits.time_ns && `${Math.floor(margin * 100)}%`, margin <= 0 ? "bad toned" : ""),
    number(timed && size(solution.peak_memory_bytes))];
}

function drawStandings() {
  const { time_ns, memory_bytes, output_bytes } = run.limits;
  byId("limits").textContent =
    `Limits for each case: ${duration(time_ns)} of CPU time, ${size(memory_bytes)} of memory, ${size(output_bytes)} of output.`;
  const column = (label, kind = "") => element("th", { scope: "col", class: kind }, label);
  byId("standings").append(element("table", {},
    headerRow([column("Solution"), column("Verdict, first failure"), column(run.unverified ? "Solved" : "Passed", "number"), column("Slowest case"),
      column("Its CPU time", "number"), column("Margin to limit", "number"), column("Peak memory", "number")]),
    solutionRows(standingCells)));
}

function verdictCell(items) {
  const item = gravest(items);
  if (!item) return element("td", { class: "idle" });
  return element("td", { class: item.tone, title: joined(item.verdict, printableLines(item.message)) },
    caseLink(item, item.status === "ok" ? `ok ${duration(item.cpu_ns)}` : item.foreseen ? `(${item.status})` : item.status));
}

// The cases come a page of columns at a time.
function drawMatrix() {
  byId("matrix").hidden = false;
  if (cases.some((item) => item.foreseen)) byId("matrix-note").textContent = `A verdict in brackets is as ${FORESEEN}.`;
  makePager(byId("matrix-pager"), 25, "case", (page) => {
    const columns = page.map(([, items]) => groupBy(items, (item) => item.solution));
    byId("matrix-table").replaceChildren(element("table", {},
      headerRow([element("th", { scope: "col" }, "solution"),
        ...page.map(([name]) => element("th", { scope: "col" }, pathText(name)))]),
      solutionRows((index) => columns.map((column) => verdictCell(column.get(index))))));
  })([...groupBy(cases, (item) => item.name)]);
}

function groupCell(items) {
  const item = gravest(items);
  return element("td", {}, item && (item.failed ? caseLink(item, badge(item)) : badge(item)));
}

function drawGroups() {
  const columns = [...groupBy(cases.filter((item) => item.test_group), (item) => item.test_group)];
  if (!columns.length) return;
  byId("by-group").hidden = false;
  const verdicts = columns.map(([, items]) => groupBy(items, (item) => item.solution));
  byId("group-table").append(element("table", {},
    headerRow(["Solution", ...columns.map(([name]) => printable(name))].map((name) => element("th", { scope: "col" }, name))),
    solutionRows((index) => verdicts.map((column) => groupCell(column.get(index))))));
}

function drawSolutions() {
  if (!solutions.length) return;
  byId("solutions").hidden = false;
  drawStandings();
  drawGroups();
  if (solutions.length > 1) drawMatrix();
}

function drawProblems() {
  if (!run.problems) return;
  byId("problems").hidden = false;
  const byProblem = groupBy(cases, (item) => item.problem);
  const column = (label, index) => element("th", { scope: "col", class: index > 1 ? "number" : "" }, label);
  byId("problem-table").append(element("table", {},
    headerRow(["Problem", "Verdict", "Passed", "Time"].map(column)),
    element("tbody", {}, run.problems.map(({ name, ok, cases: count, total_ns }) => element("tr", {},
      element("th", { scope: "row", class: "name" }, printable(name || "(none)")),
      groupCell(byProblem.get(name)),
      element("td", { class: "number" }, `${whole(ok)} / ${whole(count)}`),
      element("td", { class: "number" }, duration(total_ns)))))));
}
