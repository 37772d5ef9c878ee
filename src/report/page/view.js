// What the reader looks at: the one filter, and the case that is open. Both are in the browser's
// history, so that Back undoes a step within the page.

const filter = { search: "", verdict: "", problem: "", path: "" };
const filterControls = new Map();
const filterListeners = [];
let shownCases = cases;

const isFiltered = () => Object.values(filter).some(Boolean);

function matchesFilter() {
  const { search, verdict, problem, path } = filter;
  const wanted = search.trim().toLowerCase();
  return (item) => (!verdict || item.verdict === verdict || (verdict === "failed" && item.tone === "bad")) &&
    (!problem || item.problem === problem) && (!path || item.path === path) &&
    (!wanted || item.searchText.includes(wanted));
}

// Runs `redraw` now, and whenever the filter changes.
function followFilter(redraw) {
  filterListeners.push(redraw);
  redraw();
}

function applyFilter(wanted) {
  for (const [field, control] of filterControls) control.value = wanted[field] ?? "";
  if (Object.keys(filter).every((field) => filter[field] === (wanted[field] ?? ""))) return;
  for (const field of Object.keys(filter)) filter[field] = wanted[field] ?? "";
  const matches = matchesFilter();
  for (const item of cases) item.shown = matches(item);
  shownCases = cases.filter((item) => item.shown);
  byId("clear-filter").hidden = !isFiltered();
  for (const redraw of filterListeners) redraw();
  repaintPlots();
}

// The section that is being read stays in view, however those above it grow or shrink.
function changeFilter(wanted) {
  const top = byId("filters").getBoundingClientRect().bottom + 60;
  const read = [...document.querySelectorAll("#filtered section:not([hidden])")]
    .filter((section) => section.getBoundingClientRect().top < top).pop();
  applyFilter(wanted);
  history.replaceState({ ...history.state, filter }, "");
  read?.scrollIntoView();
}

function showVerdict(verdict) {
  history.pushState({ filter: { verdict }, cameFromPage: true }, "");
  applyFilter({ verdict });
  const section = byId(shownCases[0].failed ? "failures" : "cases");
  section.scrollIntoView();
  fill(section, { tabindex: -1 }, []).focus({ preventScroll: true });
}

function addControl(field, control) {
  control[field === "search" ? "oninput" : "onchange"] = () => changeFilter({ ...filter, [field]: control.value });
  filterControls.set(field, control);
}

function addChoice(field, label, extra = []) {
  const values = [...new Set(cases.map((item) => item[field]))].filter(Boolean).sort(naturally);
  if (values.length < (field === "verdict" ? 1 : 2)) return;
  const select = element("select", { id: `choose-${field}`, autocomplete: "off", "aria-label": label },
    element("option", { value: "" }, `Any ${label.toLowerCase()}`),
    [...extra, ...values].map((value) => element("option", { value }, printable(value))));
  addControl(field, select);
  byId("choices").append(select);
}

const caseAddress = (item) => `#case-${item.index + 1}`;
const caseLink = (item, label = pathText(item.name)) => element("a", { href: caseAddress(item), class: "link" }, label);
const addressedCase = () => cases[location.hash.match(/^#case-(\d+)$/)?.[1] - 1];

function showAddressedCase() {
  const item = addressedCase();
  const dialog = byId("opened");
  if (!item) return dialog.close();
  byId("opened-case").replaceChildren(caseCard(item), caseFigures(item));
  if (!dialog.open) dialog.showModal();
}

// A link within the page makes an entry without a state, which keeps the filter.
function followHistory(cameFromPage) {
  if (!history.state) history.replaceState({ filter, cameFromPage }, "");
  applyFilter(history.state.filter);
  showAddressedCase();
}

function setUpView() {
  byId("filters").hidden = !cases.length;
  addControl("search", byId("search"));
  addChoice("verdict", "Status", cases.some((item) => item.tone === "bad") ? ["failed"] : []);
  addChoice("problem", "Problem");
  if (solutions.length > 1) addChoice("path", "Solution");
  byId("clear-filter").onclick = () => {
    changeFilter({});
    byId("search").focus({ preventScroll: true });
  };
  new ResizeObserver(() => document.documentElement.style.setProperty("--filters", `${byId("filters").offsetHeight}px`))
    .observe(byId("filters"));

  const dialog = byId("opened");
  dialog.onclick = (event) => (event.target === dialog || event.target.id === "close") && dialog.close();
  dialog.onclose = () => {
    if (dialog.open || !addressedCase()) return;
    if (history.state.cameFromPage) history.back();
    else history.replaceState(history.state, "", "#overview");
  };
  addEventListener("popstate", () => followHistory(true));
  followHistory(false);
}
