// What lies around the sections of every page.

function repaintPlots() {
  for (const canvas of document.querySelectorAll("canvas")) canvas.repaint();
}

// The theme follows the system's until the reader picks one. Paper is always light.
function setUpTheme() {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const onPaper = matchMedia("print");
  let chosen = null;
  const isDark = () => chosen ?? systemIsDark.matches;
  function setTheme(printing = onPaper.matches) {
    document.documentElement.dataset.theme = isDark() && !printing ? "dark" : "light";
    byId("theme").textContent = isDark() ? "Light theme" : "Dark theme";
    repaintPlots();
  }
  systemIsDark.onchange = onPaper.onchange = () => setTheme();
  addEventListener("beforeprint", () => setTheme(true));
  addEventListener("afterprint", () => setTheme(false));
  byId("theme").onclick = () => {
    chosen = !isDark();
    setTheme();
  };
  setTheme();
}

function drawContents() {
  for (const section of document.querySelectorAll("section[data-label]:not([hidden])"))
    byId("contents").append(element("a", { href: `#${section.id}` }, section.dataset.label));
}

function drawHeadline(tone) {
  const text = printable(run.headline);
  byId("reasons").append(...run.reasons.filter(({ message }) => message !== run.headline)
    .map(({ message }) => element("li", {}, printable(message))));
  fill(byId("verdict"), { class: tone }, [text]);
  document.title = `${text} · gridbatch ${printable(run.command)}`;
  byId("command").textContent = printable(run.command);
}

function labelCells(scroller) {
  const labels = [...scroller.querySelectorAll("thead th")].map((heading) => heading.textContent);
  for (const cell of scroller.querySelectorAll("tbody tr > *")) cell.dataset.label = labels[cell.cellIndex];
}

// On a phone, each row of a table that is too wide folds into labelled cells, so that no column is
// off the screen. Elsewhere such a table scrolls, and says so.
function pointOutWideTables() {
  const isPhone = matchMedia("screen and (max-width: 600px)");
  for (const scroller of document.querySelectorAll(".scroller")) {
    const hint = element("p", { class: "muted sideways", hidden: "" }, "Scroll sideways for more columns →");
    scroller.before(hint);
    const overflows = () => scroller.scrollWidth > scroller.clientWidth + 1;
    const update = () => {
      scroller.classList.remove("folded");
      if (scroller.classList.toggle("folded", isPhone.matches && overflows())) labelCells(scroller);
      hint.hidden = !overflows();
    };
    addEventListener("resize", update);
    new MutationObserver(update).observe(scroller, { childList: true, subtree: true });
    update();
  }
}
