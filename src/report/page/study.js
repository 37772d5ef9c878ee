// The page of a bench or a comparison: sentences, tables and charts, as they come.

const UNITS = { ns: duration, bytes: size, ratio: (value) => `${Number(value.toFixed(2))}×` };
const TONES = { "over the limit": "bad", "too slow": "bad", "newly failing": "bad", gone: "bad", fixed: "good", faster: "good", less: "good" };

function studyTable({ text, headings, rows, newest_last: newestLast }) {
  const kinds = headings.map((heading) => ({ ">": "number", "=": "name" })[heading[0]] || "");
  const body = element("tbody", {});
  const pager = element("div", { class: "pager", ...(rows.length <= 25 && { hidden: "" }) });
  const cell = (value, at) => element("td", { class: !kinds[at] && Object.hasOwn(TONES, value) ? `toned ${TONES[value]}` : kinds[at] },
    value.length > 140 ? longText(value) : value);
  const table = element("div", { class: "card scroller", tabindex: 0, role: "region", "aria-label": text },
    element("table", {}, element("thead", {}, element("tr", {}, headings.map((heading, at) =>
      element("th", { scope: "col", class: kinds[at] === "number" ? "number" : "" }, heading.slice(1))))), body));
  makePager(pager, 25, "row", (page) => body.replaceChildren(...page.map((row) => element("tr", {}, row.map(cell)))))(
    newestLast ? [...rows].reverse() : rows);
  return [table, pager];
}

// Sizes get round ticks in their own units, which go by 1024.
function valueTicks(most, unit) {
  const base = unit === "bytes" ? 1024 ** Math.floor(Math.log(most) / Math.log(1024)) : 1;
  const step = base * roundStep(most / base, 4);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, at) => at * step);
}

function placeTicks(places, xOf) {
  let last = -Infinity;
  const step = places.length > 16 ? roundStep(places.length, 8) : 1;
  return places.filter((x) => {
    const fits = x % step === 0 && xOf(x) - last >= 26;
    if (fits) last = xOf(x);
    return fits;
  });
}

function seriesShapes(name, points, color, at, unit) {
  const line = shapeOf("polyline", {
    points: points.map((point) => at(point).join()).join(" "), class: name === "ideal" ? "ideal" : "", style: `stroke: var(${color})`,
  });
  return [line, ...points.map((point) => name !== "ideal" && shapeOf("circle", {
    cx: at(point)[0], cy: at(point)[1], r: (points.length > 60 ? 1.8 : 3.5) + point.failed,
    style: point.failed ? "fill: var(--card); stroke: var(--bad)" : `fill: var(${color})`,
  }, shapeOf("title", {}, `${point.label}: ${UNITS[unit](point.y)}`)))];
}

function studyChart({ text, unit, points }) {
  const [left, top, bottom] = [58, 10, 210];
  const series = [...groupBy(points, (point) => point.series)].map(([name, items], at) =>
    ({ name, items, color: name === "ideal" ? "--muted" : `--series-${[1, 1, 0, 3][at % 4]}` }));
  const places = [...new Set(points.map((point) => point.x))];
  const ticks = valueTicks(Math.max(greatest(points, (point) => point.y), 1), unit);
  const svg = shapeOf("svg", { class: "chart", role: "img", "aria-label": text, height: bottom + 42 });
  new ResizeObserver(() => {
    const right = svg.clientWidth - 14;
    const span = places.at(-1) - places[0];
    const xOf = (x) => left + 10 + (span ? (x - places[0]) / span : 0.5) * (right - left - 10);
    const yOf = (y) => bottom - (y / ticks.at(-1)) * (bottom - top);
    svg.replaceChildren();
    fill(svg, {}, [
      ticks.flatMap((y) => [shapeOf("path", { d: `M${left} ${yOf(y)}H${right + 8}` }),
        shapeOf("text", { x: left - 7, y: yOf(y) + 4, "text-anchor": "end" }, y ? tickLabel(UNITS[unit](y)) : "0")]),
      placeTicks(places, xOf).map((x) => shapeOf("text", { x: xOf(x), y: bottom + 18 }, `${x}`)),
      shapeOf("text", { x: (left + right) / 2, y: bottom + 37 }, unit === "ratio" ? "threads" : "run"),
      series.flatMap(({ name, items, color }) => seriesShapes(name, items, color, (point) => [xOf(point.x), yOf(point.y)], unit))]);
  }).observe(svg);
  return element("div", { class: "card" }, svg, element("div", { class: "key" },
    series.length > 1 && series.map(({ name, color }) => keyEntry(color, name === "ideal" ? "ideal (dashed)" : name)),
    points.some((point) => point.failed) && keyEntry("--bad", "a run with failing cases (ringed)")));
}

function drawBlock(block, index) {
  if (block.kind === "text" || block.kind === "quote") return element("p", { class: block.kind === "quote" ? "muted" : "said" }, block.text);
  if (block.rows && !block.rows.length) return null;
  const label = block.text.split(/,| against| that/)[0];
  return element("section", { id: `block-${index}`, "data-label": label },
    element("h2", {}, block.text), block.rows ? studyTable(block) : studyChart(block));
}

setUpTheme();
drawHeadline(run.passed ? "good" : "bad");
fill(byId("blocks"), {}, run.blocks.map(drawBlock));
drawContents();
pointOutWideTables();
