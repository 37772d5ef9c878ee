// Every case, to sort and filter. Only one page of rows exists at a time.

const caseView = { sorted: cases, sortBy: null, descending: false, choices: new Map(), show: null, only: null };

function nameCell(item) {
  const note = joined(item.reused && "reused", item.updated && "expected file updated", printableLines(item.message));
  const name = element("span", {}, printable(item.name));
  return [item.failed ? failureLink(item, name) : name, note && longText(note)];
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
    solutions.length > 1 && { ...text("Solution", (item) => item.path), kind: "name" },
    { ...text("Status", (item) => (item.failed ? "0" : "1") + item.status), cell: (item) => badge(item.status) },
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

function matchesFilters() {
  if (caseView.only) return (item) => item === caseView.only;
  const search = byId("search").value.trim().toLowerCase();
  const chosen = [...caseView.choices].filter(([, select]) => select.value).map(([field, select]) => [field, select.value]);
  return (item) =>
    chosen.every(([field, value]) => item[field] === value || (value === "failed" && field === "status" && item.failed)) &&
    (!search || hasText(item, search));
}

const refreshCases = () => caseView.show(caseView.sorted.filter(matchesFilters()));

function changeFilters() {
  caseView.only = null;
  refreshCases();
}

// Figures start with the greatest, texts with the least, and a second press turns the order round.
function sortCases(column, header) {
  caseView.descending = caseView.sortBy === column ? !caseView.descending : !column.text;
  caseView.sortBy = column;
  caseView.sorted = sortedCases(column, caseView.descending);
  for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", caseView.descending ? "descending" : "ascending");
  refreshCases();
}

function addChoice(field, label, extra = []) {
  const values = [...new Set(cases.map((item) => item[field]))].filter(Boolean).sort(naturally);
  if (values.length < 2) return;
  const select = element("select", { id: `choose-${field}`, "aria-label": label, onchange: changeFilters },
    element("option", { value: "" }, `Any ${label.toLowerCase()}`),
    [...extra, ...values].map((value) => element("option", { value }, printable(value))));
  caseView.choices.set(field, select);
  byId("filters").append(select);
}

// For other sections: sets the filters, or picks one `item`, and brings the table into view.
function showCases(filters) {
  caseView.only = filters.item ?? null;
  byId("search").value = filters.item ? printable(filters.item.name) : "";
  for (const [field, select] of caseView.choices) select.value = filters[field] ?? "";
  refreshCases();
  byId("cases").scrollIntoView();
  byId("case-table").parentNode.focus({ preventScroll: true });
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
  addChoice("status", "Status", run.summary.failed ? ["failed"] : []);
  addChoice("problem", "Problem");
  if (solutions.length > 1) addChoice("path", "Solution");
  byId("search").oninput = changeFilters;
  // After Back, a browser puts the controls' values back, and tells nobody.
  addEventListener("pageshow", () => setTimeout(refreshCases));
  refreshCases();
}
