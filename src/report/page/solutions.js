// How each solution did, and the table of solutions by cases.

const headerRow = (labels) => element("thead", {}, element("tr", {}, labels));

const firstFailures = groupBy(cases.filter((item) => item.failed), (item) => item.solution);

function firstFailure(index) {
  const item = firstFailures.get(index)?.[0];
  return item && element("div", { class: "first-failure" },
    failureLink(item, printable(item.name)), longText(printableLines(item.message)));
}

function standingRow(solution, index) {
  const timed = solution.slowest_case !== null;
  const slowestNs = solution.slowest_wall_ns ?? solution.slowest_cpu_ns;
  const margin = 1 - slowestNs / run.limits.time_ns;
  const number = (text, extra = "") => element("td", { class: `number ${extra}` }, text);
  return element("tr", {},
    element("th", { scope: "row", class: "name" }, printable(solution.solution)),
    element("td", {}, badge(solution.status), firstFailure(index)),
    number(`${whole(solution.ok)} / ${whole(solution.cases)}`),
    element("td", { class: "name" }, timed && printable(solution.slowest_case)),
    number(timed && duration(slowestNs) + (solution.slowest_wall_ns ? " wall" : "")),
    number(timed && run.limits.time_ns && `${Math.floor(margin * 100)}%`, margin <= 0 ? "bad toned" : ""),
    number(timed && size(solution.peak_memory_bytes)));
}

function drawStandings() {
  const { time_ns, memory_bytes, output_bytes } = run.limits;
  byId("limits").textContent =
    `Limits for each case: ${duration(time_ns)} of CPU time, ${size(memory_bytes)} of memory, ${size(output_bytes)} of output.`;
  const column = (label, kind = "") => element("th", { scope: "col", class: kind }, label);
  byId("standings").append(element("table", {},
    headerRow([column("Solution"), column("Verdict, first failure"), column(run.unverified ? "Solved" : "Passed", "number"), column("Slowest case"),
      column("Its CPU time", "number"), column("Margin to limit", "number"), column("Peak memory", "number")]),
    element("tbody", {}, solutions.map(standingRow))));
}

function verdictCell(items = []) {
  const item = items.find((candidate) => candidate.failed) ?? items[0];
  if (!item) return element("td", { class: "idle" });
  return element("td", { class: toneOf(item.status), title: printableLines(item.message) },
    item.failed ? failureLink(item, item.status)
      : button(item.status === "ok" ? `ok ${duration(item.cpu_ns)}` : item.status, () => showCases({ item }), { class: "link" }));
}

// The cases come a page of columns at a time.
function drawMatrix() {
  byId("matrix").hidden = false;
  makePager(byId("matrix-pager"), 25, "case", (page) => {
    const columns = page.map(([, items]) => groupBy(items, (item) => item.solution));
    byId("matrix-table").replaceChildren(element("table", {},
      headerRow([element("th", { scope: "col" }, "solution"),
        ...page.map(([name]) => element("th", { scope: "col" }, printable(name)))]),
      element("tbody", {}, solutions.map((solution, index) => element("tr", {},
        element("th", { scope: "row", class: "name" }, printable(solution.solution)),
        columns.map((column) => verdictCell(column.get(index))))))));
  })([...groupBy(cases, (item) => item.name)]);
}

function groupCell(items = []) {
  const item = items.find((each) => each.failed) ?? items.find((each) => each.status !== "ok") ?? items[0];
  return element("td", {}, item && (item.failed ? failureLink(item, badge(item.status)) : badge(item.status)));
}

function drawGroups() {
  const columns = [...groupBy(cases.filter((item) => item.test_group), (item) => item.test_group)];
  if (!columns.length) return;
  byId("by-group").hidden = false;
  const verdicts = columns.map(([, items]) => groupBy(items, (item) => item.solution));
  byId("group-table").append(element("table", {},
    headerRow(["Solution", ...columns.map(([name]) => printable(name))].map((name) => element("th", { scope: "col" }, name))),
    element("tbody", {}, solutions.map((solution, index) => element("tr", {},
      element("th", { scope: "row", class: "name" }, printable(solution.solution)),
      verdicts.map((column) => groupCell(column.get(index))))))));
}

function drawSolutions() {
  if (!solutions.length) return;
  byId("solutions").hidden = false;
  drawStandings();
  drawGroups();
  if (solutions.length > 1) drawMatrix();
}
