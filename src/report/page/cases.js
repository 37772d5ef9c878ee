// A run's cases, for every section of its page.

const solutions = run.solutions || [];
const PHASES = ["read", "solve", "write", "check"];
const { promises, expect = [] } = run.checked ?? {};
// A failure is foreseen if a package promised it, or --expect asked for it.
const FORESEEN = promises ? "promised" : "expected";

// A case reads its fields from its row, so that opening a large page copies nothing.
class Case {
  constructor(row, index) {
    this.row = row;
    this.index = index;
    this.shown = true;
  }
  get cells() { return this.rows * this.cols; }
  get failed() { return this.status !== "ok" && this.status !== "skipped"; }
  get foreseen() { return this.failed && (promises ? Boolean(this.promised) : expect.includes(this.status)); }
  get tone() { return this.foreseen ? "foreseen" : this.failed ? "bad" : this.status === "ok" ? "good" : "idle"; }
  get verdict() { return this.foreseen ? `${this.status}, as ${FORESEEN}` : this.status; }
  get searchText() {
    return printable(joined(this.name, this.verdict, this.message, solutions.length && this.path)).toLowerCase();
  }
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

// The case that speaks for several: the first of the gravest kind.
const TONE_ORDER = ["bad", "foreseen", "idle", "good"];
const gravity = (item) => TONE_ORDER.indexOf(item.tone);
const gravest = (items = []) => items.reduce((worst, item) => (gravity(item) < gravity(worst) ? item : worst), items[0]);
