// The page of a bench or a comparison: sentences, tables and charts, as they come.

const STEP_LINES = 3;
const UNITS = { ns: duration, bytes: size, ratio: (value) => `${Number(value.toFixed(2))}×` };

function studyTable({ text, headings, rows, newest_last: newestLast }) {
  const kinds = headings.map((heading) => ({ ">": "number", "=": "name" })[heading[0]] || "");
  const body = element("tbody", {});
  const pager = element("div", { class: "pager", ...(rows.length <= 25 && { hidden: "" }) });
  const cell = (value, at) => element("td", { class: !kinds[at] && Object.hasOwn(run.tones, value) ? `toned ${run.tones[value]}` : kinds[at] },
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

// A step's label takes the first line on which it has room. Without one, only its mark is left.
function stepShapes(steps, xOf, { top, bottom, right }) {
  const ends = Array(STEP_LINES).fill(-Infinity);
  return steps.map((point) => {
    const name = [...point.label].length > 22 ? `…${[...point.label].slice(-21).join("")}` : point.label;
    const change = `${point.step > 1 ? "+" : "−"}${percent(Math.abs(point.step - 1))}`;
    const width = 7 * (name.length + change.length + 2);
    const start = Math.max(0, Math.min(xOf(point.x) - width / 2, right - width));
    const line = ends.findIndex((end) => end <= start);
    if (line >= 0) ends[line] = start + width;
    return shapeOf("g", { class: `step ${point.step > 1 ? "notable" : "good"}` },
      shapeOf("title", {}, `${change} from ${point.label}`),
      shapeOf("line", { x1: xOf(point.x), x2: xOf(point.x), y1: top - 6, y2: bottom }),
      line >= 0 && shapeOf("text", { x: start + width / 2, y: top - 10 - 14 * line }, `${name}: ${change}`));
  });
}

function studyChart({ text, unit, points, baseline, limit }) {
  const steps = points.filter((point) => point.step);
  const [left, top] = [58, 10 + 14 * Math.min(steps.length, STEP_LINES)];
  const bottom = top + 200;
  const highest = greatest(points, (point) => point.y);
  const levels = [["baseline", "--muted", baseline], ["limit", "--bad", limit]].filter(([, , y]) => y && y < 3 * highest);
  const series = [...groupBy(points, (point) => point.series)].map(([name, items], at) =>
    ({ name, items, color: name === "ideal" ? "--muted" : `--series-${[1, 1, 0, 3][at % 4]}` }));
  const places = [...new Set(points.map((point) => point.x))];
  const ticks = valueTicks(Math.max(highest, ...levels.map(([, , y]) => y), 1), unit);
  const svg = shapeOf("svg", { class: "chart", role: "img", "aria-label": text, height: bottom + 42 });
  new ResizeObserver(() => {
    const right = svg.clientWidth - 14;
    const span = places.at(-1) - places[0];
    const xOf = (x) => left + 10 + (span ? (x - places[0]) / span : 0.5) * (right - left - 10);
    const yOf = (y) => bottom - (y / ticks.at(-1)) * (bottom - top);
    svg.replaceChildren();
    // Nothing is redrawn for paper, so the chart must shrink to it.
    fill(svg, { viewBox: `0 0 ${svg.clientWidth} ${bottom + 42}` }, [
      ticks.flatMap((y) => [shapeOf("path", { d: `M${left} ${yOf(y)}H${right + 8}` }),
        shapeOf("text", { x: left - 7, y: yOf(y) + 4, "text-anchor": "end" }, y ? tickLabel(UNITS[unit](y)) : "0")]),
      placeTicks(places, xOf).map((x) => shapeOf("text", { x: xOf(x), y: bottom + 18 }, `${x}`)),
      shapeOf("text", { x: (left + right) / 2, y: bottom + 37 }, unit === "ratio" ? "threads" : "run"),
      levels.map(([name, color, y]) =>
        shapeOf("line", { class: name, x1: left, x2: right + 8, y1: yOf(y), y2: yOf(y), style: `stroke: var(${color})` })),
      stepShapes(steps, xOf, { top, bottom, right: svg.clientWidth }),
      series.flatMap(({ name, items, color }) => seriesShapes(name, items, color, (point) => [xOf(point.x), yOf(point.y)], unit))]);
  }).observe(svg);
  return element("div", { class: "card" }, svg, element("div", { class: "key" },
    series.length > 1 && series.map(({ name, color }) => keyEntry(color, name === "ideal" ? "ideal (dashed)" : name)),
    levels.map(([name, color, y]) => keyEntry(color, `${name} ${UNITS[unit](y)} (${name === "limit" ? "dashed" : "dotted"})`)),
    points.some((point) => point.failed) && keyEntry("--bad", "a run with failing cases (ringed)")));
}

function drawBlock(block, index) {
  if (block.kind === "text" || block.kind === "quote") return element("p", { class: block.kind === "quote" ? "muted" : "said" }, block.text);
  if (block.kind === "warning") return element("p", { class: "toned notable" }, `Warning: ${block.text}`);
  if (block.rows && !block.rows.length) return null;
  const label = block.text.split(/,| against| that/)[0];
  return element("section", { id: `block-${index}`, "data-label": label },
    element("h2", {}, block.text), block.rows ? studyTable(block) : studyChart(block));
}

run.reasons = run.reasons.filter(({ message }) => !run.headline.toLowerCase().includes(message.toLowerCase()));
setUpTheme();
drawHeadline(run.tone);
fill(byId("blocks"), {}, run.blocks.map(drawBlock));
drawContents();
pointOutWideTables();
