// Which thread ran which case when: one picture for each shard, on a common scale.

const timeShown = { from: 0, span: 1, whole: 1 };
const AXIS_HEIGHT = 20;

function paintTimeAxis(context, left, right, bottom) {
  const { from, span } = timeShown;
  const step = roundStep(span, Math.max(2, (right - left) / 80));
  const [unit, name] = from + span >= 2e9 ? [1e9, "s"] : from + span >= 2e6 ? [1e6, "ms"] : [1e3, "µs"];
  for (let tick = Math.ceil(from / step); tick * step <= from + span; tick++) {
    const x = left + ((tick * step - from) / span) * (right - left);
    const label = `${Number(((tick * step) / unit).toPrecision(10))} ${name}`;
    paintRule(context, x, 0, 1, bottom + 3);
    if (x + context.measureText(label).width / 2 < right) paintLabel(context, label, x, bottom + 13, "center");
  }
}

// A failure's mark is wide enough to be seen, however short its case.
function extentOf(item, xOf) {
  const start = xOf(item.start_ns);
  const end = xOf(item.start_ns + item.heldNs);
  return item.failed ? [start, Math.max(end - 1, start + 3)] : [start, end];
}

// Cases that share a pixel are painted once, but a failure always gets its mark.
function paintLane(context, items, xOf, box, colors) {
  let painted = -1;
  const inView = (item) => item.shown && xOf(item.start_ns + item.heldNs) >= box.left && xOf(item.start_ns) <= box.right;
  const visible = items.filter(inView);
  for (const item of visible) {
    const start = Math.max(xOf(item.start_ns), box.left);
    const end = xOf(item.start_ns + item.heldNs);
    if (end < painted) continue;
    const width = end - start > 4 ? end - start - 1 : Math.max(end - start, 1);
    context.fillStyle = colors.get(item.group);
    context.fillRect(start, box.top + box.height * 0.25, width, box.height * 0.7);
    painted = start + width;
  }
  for (const tone of MARK_TONES) {
    context.fillStyle = cssColor(`--${tone}`);
    for (const item of visible.filter((candidate) => candidate.tone === tone)) {
      const [start, end] = extentOf(item, xOf).map((x) => Math.max(x, box.left));
      context.fillRect(start, box.top + 1, end - start, box.height * 0.95 - 1);
    }
  }
}

function lanesPlot(items) {
  const lanes = [...groupBy(items, (item) => item.thread)].sort(([one], [other]) => one - other);
  for (const [, lane] of lanes) lane.sort((one, other) => one.start_ns - other.start_ns);
  const laneHeight = Math.max(3, Math.min(34, Math.floor(480 / lanes.length)));
  const bottom = lanes.length * laneHeight;
  const label = `Timeline of ${counted(items.length, "case")} on ${counted(lanes.length, "thread")}`;
  return makePlot(bottom + AXIS_HEIGHT, label, (context, right) => {
    const left = right < 500 ? 26 : 70;
    const nsPerPixel = timeShown.span / (right - left);
    const xOf = (time) => left + (time - timeShown.from) / nsPerPixel;
    const colors = new Map([...groups.values()].map((group) => [group.name, cssColor(group.color)]));
    paintTimeAxis(context, left, right, bottom);
    lanes.forEach(([thread, lane], at) => {
      const top = at * laneHeight;
      if (at % Math.ceil(14 / laneHeight) === 0)
        paintLabel(context, right < 500 ? `${thread}` : `thread ${thread}`, 0, top + Math.max(laneHeight * 0.6, 6), "left");
      paintLane(context, lane, xOf, { left, right, top, height: laneHeight }, colors);
    });
    return (x, y) => {
      const lane = lanes[Math.floor(y / laneHeight)];
      const distance = (item) => {
        const [start, end] = extentOf(item, xOf);
        return Math.max(start - x, x - end, 0);
      };
      return lane && x >= left - 1 && caseNear(lane[1].filter((item) => item.shown), distance, 2, 3);
    };
  });
}

function partFigure(part, index, items) {
  const title = part.shard ? `Shard ${part.shard.index} of ${part.shard.count}` : `Run ${index + 1}`;
  const detail = joined(counted(items.length, "timed case"), duration(part.wall_ns), part.machine.cpu, moment(part.started));
  return element("figure", {},
    element("figcaption", { class: "heading" }, element("h3", {}, title), muted(printable(detail))),
    items.length && lanesPlot(items));
}

function moveView(zoom, shift) {
  const middle = timeShown.from + timeShown.span * (0.5 + shift);
  timeShown.span = Math.min(Math.max(timeShown.span / zoom, 1000), timeShown.whole);
  timeShown.from = Math.max(0, Math.min(middle - timeShown.span / 2, timeShown.whole - timeShown.span));
  for (const canvas of byId("lanes").querySelectorAll("canvas")) canvas.repaint();
}

function drawTimeline() {
  if (!timedCases.length) return;
  byId("timeline").hidden = false;
  timeShown.span = timeShown.whole =
    Math.max(run.summary.wall_ns, greatest(timedCases, (item) => item.start_ns + item.heldNs), 1000);
  const moves = [["←", "Earlier", 1, -0.5], ["→", "Later", 1, 0.5], ["−", "Zoom out", 1 / 3, 0], ["+", "Zoom in", 3, 0]];
  byId("zoom").append(...moves.map(([sign, label, zoom, shift]) =>
    button(sign, () => moveView(zoom, shift), { "aria-label": label, title: label })));

  const byPart = groupBy(timedCases, (item) => item.part);
  if (run.parts)
    showInBatches(byId("lanes"), [...run.parts.entries()], 16, ([index, part]) => partFigure(part, index, byPart.get(index) ?? []));
  else
    byId("lanes").append(lanesPlot(timedCases));
  fill(byId("timeline-key"), {}, [
    groups.size <= 4 && [...groups.values()].map((group) => keyEntry(group.color, printable(group.name))),
    groups.size > 4 && muted("The colour changes with the solution; point at a case for its name."),
    run.repeat && muted(`A bar covers all ${run.repeat + 1} passes of its case, the warm-up too.`),
    timedCases.some((item) => item.tone === "bad") && keyEntry("--bad", "failed (taller)"),
    timedCases.some((item) => item.foreseen) && keyEntry("--foreseen", `failed as ${FORESEEN} (taller)`)]);
}
