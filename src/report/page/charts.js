// Where the time went: by phase, and against the size of a case.

const phaseTimes = (items) => PHASES.map((phase) => {
  const field = `${phase}_ns`;
  return sum(items, (item) => item[field]);
});

function phaseRow(label, times) {
  const total = sum(times, (ns) => ns);
  const describe = (ns, at) => `${PHASES[at]} ${duration(ns)} (${percent(ns / total)})`;
  const segments = times.map((ns, at) => ns && element("span", {
    title: describe(ns, at),
    style: `--tone: var(--phase-${at}); color: var(--on-phase-${at}); flex-grow: ${(1000 * ns) / total}`,
  }, ns / total > 0.1 && percent(ns / total)));
  return element("div", { class: "phase-row" }, element("span", {}, printable(label)),
    element("div", { class: "bar", role: "img", "aria-label": times.map(describe).join(", ") }, segments),
    element("span", { class: "number" }, duration(total)));
}

function drawPhaseBars() {
  const rows = [...groupBy(timedCases.filter((item) => item.shown), (item) => item.problem || "other")]
    .map(([name, items]) => ({ name, times: phaseTimes(items) }))
    .map((row) => ({ ...row, total: sum(row.times, (ns) => ns) }))
    .filter((row) => row.total)
    .sort((one, other) => other.total - one.total);
  if (rows.length) byId("phases").hidden = false;
  byId("phase-bars").replaceChildren(...rows.map((row) => phaseRow(row.name, row.times)));
  byId("phase-key").replaceChildren(rows.length ? "" : muted("No timed case matches the filter."));
  const total = sum(rows, (row) => row.total);
  fill(byId("phase-key"), {}, PHASES.map((phase, at) => {
    const ns = sum(rows, (row) => row.times[at]);
    return ns && keyEntry(`--phase-${at}`, `${phase} ${duration(ns)} (${percent(ns / total)})`);
  }));
}

// A logarithmic axis over whole powers of ten.
function decades(items, valueOf) {
  const low = Math.floor(Math.log10(least(items, valueOf)));
  const high = Math.max(Math.ceil(Math.log10(greatest(items, valueOf))), low + 1);
  return {
    share: (value) => (Math.log10(value) - low) / (high - low),
    ticks: (most) => Array.from({ length: high - low + 1 }, (_, at) => 10 ** (low + at))
      .filter((_, at) => at % Math.ceil((high - low + 1) / most) === 0),
  };
}

// Points that share a spot are painted once.
function distinctSpots(points) {
  return new Map(points.map((point) => [(point.x >> 1) * 4096 + (point.y >> 1), point])).values();
}

function paintPoints(context, points, color) {
  context.fillStyle = cssColor(color);
  context.globalAlpha = 0.7;
  for (const { x, y } of distinctSpots(points.filter(({ item }) => !item.failed))) {
    context.beginPath();
    context.arc(x, y, 3, 0, 2 * Math.PI);
    context.fill();
  }
  context.globalAlpha = 1;
  context.lineWidth = 2;
  for (const tone of MARK_TONES) {
    context.strokeStyle = cssColor(`--${tone}`);
    for (const { x, y } of distinctSpots(points.filter(({ item }) => item.tone === tone)))
      context.stroke(new Path2D(`M${x - 4} ${y - 4}l8 8m0-8l-8 8`));
  }
}

function scatterPlot(group, items, measure, axes) {
  const [left, top, bottom] = [50, 10, 180];
  const label = `Time against ${measure.name} for ${counted(items.length, "case")} of ${printable(group.name)}`;
  return makePlot(bottom + AXIS_HEIGHT + 2, label, (context, width) => {
    const right = width - 18;
    const xOf = (value) => left + axes.size.share(value) * (right - left);
    const yOf = (ns) => bottom - axes.time.share(ns) * (bottom - top);
    for (const value of axes.size.ticks((right - left) / 42)) {
      paintRule(context, xOf(value), top, 1, bottom - top);
      paintLabel(context, tickLabel(amount(value)), xOf(value), bottom + 14, "center");
    }
    for (const ns of axes.time.ticks(7)) {
      paintRule(context, left, yOf(ns), right - left, 1);
      paintLabel(context, tickLabel(duration(ns)), left - 7, yOf(ns), "right");
    }
    const shown = items.filter((item) => item.shown);
    const pointOf = (item) => ({ x: xOf(measure.of(item)), y: yOf(item.total_ns), item });
    paintPoints(context, shown.map(pointOf), group.color);
    return (x, y) => caseNear(shown, (item) => {
      const point = pointOf(item);
      return Math.hypot(point.x - x, point.y - y);
    }, 8, 10);
  });
}

// Inputs that were judged as mere bytes have no cells.
function drawScaling() {
  const measure = run.summary.cells ? { name: "cells", unit: "cell", of: (item) => item.cells }
    : { name: "input bytes", unit: "byte", of: (item) => item.input_bytes };
  const plottable = (items) => items.filter((item) => measure.of(item) && item.total_ns);
  const all = plottable(timedCases);
  if (!all.length) return;
  byId("scaling").hidden = false;
  byId("scaling-title").textContent = `Time against ${measure.name}`;
  const axes = { size: decades(all, measure.of), time: decades(all, (item) => item.total_ns) };
  const shown = [...groups.values()].map((group) => [group, plottable(group.items)]).filter(([, items]) => items.length);
  showInBatches(byId("scatters"), shown, 6, ([group, items]) => {
    const cost = sum(items, (item) => item.total_ns) / sum(items, measure.of);
    return element("figure", { class: "card" },
      element("figcaption", { class: "heading" }, element("h3", {}, printable(group.name)),
        muted(`${scaled(cost, 1000, [" ns", " µs", " ms"])} per ${measure.unit}`)),
      scatterPlot(group, items, measure, axes));
  });
}
