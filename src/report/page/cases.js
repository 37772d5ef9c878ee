// A run's cases, for every section of its page.

const solutions = run.solutions || [];
const PHASES = ["read", "solve", "write", "check"];

// A case reads its fields from its row, so that opening a large page copies nothing.
class Case {
  constructor(row, index) {
    this.row = row;
    this.index = index;
  }
  get cells() { return this.rows * this.cols; }
  get failed() { return toneOf(this.status) === "bad"; }
  get heldNs() { return this.elapsed_ns || this.total_ns; }
  get path() { return solutions[this.solution].solution; }
  get group() { return solutions.length > 1 ? this.path : this.problem || "other"; }
}
run.columns.forEach((column, at) =>
  Object.defineProperty(Case.prototype, column, { get() { return at < this.row.length ? this.row[at] : 0; } }));

const cases = run.rows.map((row, index) => new Case(row, index));
const timedCases = cases.filter((item) => item.timed);
const naturally = new Intl.Collator("en", { numeric: true }).compare;

// Charts tell solutions apart if there are several, and otherwise problems.
const groups = new Map([...groupBy(timedCases, (item) => item.group)]
  .sort(([one], [other]) => (one === "other") - (other === "other") || naturally(one, other))
  .map(([name, items], at) => [name, { name, items, color: `--series-${at % 4}` }]));

const hasText = (item, search) =>
  printable(`${item.name} ${item.message} ${solutions.length ? item.path : ""}`).toLowerCase().includes(search);
