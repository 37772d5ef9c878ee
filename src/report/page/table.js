// Every case, to sort. Only one page of rows exists at a time.

const caseView = { sorted: cases, sortBy: null, descending: false, show: null };

function nameCell(item) {
  const note = joined(item.reused && "reused", item.updated && "expected file updated", printableLines(item.message));
  return [caseLink(item), note && longText(note)];
}

function timeColumn(label, field) {
  return { label, key: (item) => item[field], cell: (item) => item.timed && duration(item[field]) };
}

function caseColumns() {
  const text = (label, key) => ({ label, key, text: true, cell: (item) => printable(key(item)) });
  const used = (field) => cases.some((item) => item[field]);
  const shardOf = (item) => run.parts[item.part].shard?.index ?? item.part + 1;
  return [
    { ...text("Case", (item) => item.name), cell: nameCell, kind: "name" },
    solutions.length > 1 && { ...text("Solution", (item) => item.path), cell: (item) => pathText(item.path), kind: "name" },
    { ...text("Status", (item) => `${gravity(item)} ${item.status}`), cell: badge },
    used("problem") && text("Problem", (item) => item.problem),
    used("rows") && { label: "Size", key: (item) => item.cells, cell: shape },
    timeColumn("Total", "total_ns"),
    run.repeat && timeColumn("Min", "min_ns"),
    run.repeat && timeColumn("Spread", "spread_ns"),
    solutions.length && timeColumn("CPU", "cpu_ns"),
    solutions.length && { label: "Memory", key: (item) => item.peak_memory_bytes, cell: (item) => item.timed && size(item.peak_memory_bytes) },
    ...PHASES.map((phase) => used(`${phase}_ns`) && timeColumn(phase[0].toUpperCase() + phase.slice(1), `${phase}_ns`)),
    run.parts && { label: run.parts[0].shard ? "Shard" : "Run", key: shardOf, cell: (item) => `${shardOf(item)}` },
  ].filter(Boolean).map((column) => ({ kind: column.text ? "" : "number", ...column }));
}

function sortedCases({ key, text }, descending) {
  const order = text ? (one, other) => (one === other ? 0 : naturally(one, other)) : (one, other) => one - other;
  const keys = cases.map(key);
  const sign = descending ? -1 : 1;
  return [...cases].sort((one, other) => sign * order(keys[one.index], keys[other.index]));
}

const refreshCases = () => caseView.show(caseView.sorted.filter((item) => item.shown));

// Figures start with the greatest, texts with the least, and a second press turns the order round.
function sortCases(column, header) {
  caseView.descending = caseView.sortBy === column ? !caseView.descending : !column.text;
  caseView.sortBy = column;
  caseView.sorted = sortedCases(column, caseView.descending);
  for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", caseView.descending ? "descending" : "ascending");
  refreshCases();
}

// The table's figures, for the case that is open.
function caseFigures(item) {
  const figures = caseColumns().filter(({ text, label }) => !text && label !== "Size").map(({ label, cell }) => [label, cell(item)]);
  return element("dl", {}, [...figures, ["Thread", item.timed && `${item.thread}`]].map(([label, value]) =>
    value && element("div", {}, muted(label, "dt"), element("dd", {}, value))));
}

function drawCases() {
  if (!cases.length) return;
  byId("cases").hidden = false;
  const columns = caseColumns();
  const table = byId("case-table");
  table.tHead.append(element("tr", {}, columns.map((column) => element("th", { scope: "col", class: column.text ? "" : "number" },
    button(column.label, (event) => sortCases(column, event.target.parentNode))))));
  caseView.show = makePager(byId("case-pager"), 50, caseNoun, (page) =>
    table.tBodies[0].replaceChildren(...page.map((item) =>
      element("tr", {}, columns.map((column) => element("td", { class: column.kind }, column.cell(item)))))));
  followFilter(refreshCases);
}
