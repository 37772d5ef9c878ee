// What lies around the sections of every page.

// The theme follows the system's until the reader picks one.
function setUpTheme() {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  function setTheme(dark) {
    root.dataset.theme = dark ? "dark" : "light";
    byId("theme").textContent = dark ? "Light theme" : "Dark theme";
    for (const canvas of document.querySelectorAll("canvas")) canvas.repaint();
  }
  systemIsDark.onchange = () => setTheme(systemIsDark.matches);
  byId("theme").onclick = () => setTheme(root.dataset.theme !== "dark");
  setTheme(systemIsDark.matches);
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

// A phone shows no scroll bar, so a table that is too wide says so.
function pointOutWideTables() {
  for (const scroller of document.querySelectorAll(".scroller")) {
    const hint = element("p", { class: "muted sideways", hidden: "" }, "Scroll sideways for more columns →");
    scroller.before(hint);
    const update = () => { hint.hidden = scroller.scrollWidth <= scroller.clientWidth + 1; };
    new ResizeObserver(() => requestAnimationFrame(update)).observe(scroller);
    new MutationObserver(update).observe(scroller, { childList: true, subtree: true });
    update();
  }
}
