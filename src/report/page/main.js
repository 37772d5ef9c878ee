// The theme follows the system's until the reader picks one.
function setUpTheme() {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  function setTheme(dark) {
    root.dataset.theme = dark ? "dark" : "light";
    byId("theme").textContent = dark ? "Light theme" : "Dark theme";
    for (const canvas of plots) canvas.repaint();
  }
  systemIsDark.onchange = () => setTheme(systemIsDark.matches);
  byId("theme").onclick = () => setTheme(root.dataset.theme !== "dark");
  setTheme(systemIsDark.matches);
}

function drawContents() {
  for (const section of document.querySelectorAll("section[data-label]:not([hidden])"))
    byId("contents").append(element("a", { href: `#${section.id}` }, section.dataset.label));
}

setUpTheme();
drawOverview();
drawSolutions();
drawFailures();
drawTimeline();
drawPhases();
drawScaling();
drawCases();
drawContents();
