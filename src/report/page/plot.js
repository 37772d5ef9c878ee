// A canvas that follows its width and the theme, and names the case under the pointer.

const cssColor = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

function showTip(event, item) {
  const tip = byId("tip");
  tip.hidden = !item;
  event.target.style.cursor = item ? "pointer" : "";
  if (!item) return;
  tip.textContent = `${printable(item.name)}\n${printable(joined(item.verdict, item.group, shape(item), duration(item.total_ns)))}`;
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, document.documentElement.clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${Math.max(4, event.clientY - tip.offsetHeight - 10)}px`;
}

// `paint(context, width)` draws, and returns a function from a point to the case there.
function makePlot(height, label, paint) {
  const canvas = element("canvas", { role: "img", "aria-label": label, style: `height: ${height}px` });
  let caseAt = () => null;
  canvas.repaint = () => {
    const width = canvas.clientWidth;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "11.5px system-ui, sans-serif";
    context.textBaseline = "middle";
    caseAt = paint(context, width);
  };
  canvas.onpointermove = (event) => showTip(event, caseAt(event.offsetX, event.offsetY));
  canvas.onpointerleave = (event) => showTip(event, null);
  canvas.onclick = (event) => {
    const item = caseAt(event.offsetX, event.offsetY);
    showTip(event, null);
    if (item) location.hash = caseAddress(item);
  };
  new ResizeObserver(canvas.repaint).observe(canvas);
  return canvas;
}

// Failures are marked over the other cases, the red ones on top.
const MARK_TONES = ["foreseen", "bad"];

// What a click means is what the eye sees: a mark within `markReach`, the topmost kind first, and
// only then the nearest of the cases beneath. `distance` is in pixels.
function caseNear(items, distance, markReach, reach) {
  const near = items.filter((item) => distance(item) <= reach).sort((one, other) => distance(one) - distance(other));
  const marked = (tone) => near.find((item) => item.tone === tone && distance(item) <= markReach);
  return marked("bad") ?? marked("foreseen") ?? near[0];
}

function paintLabel(context, text, x, y, align) {
  context.fillStyle = cssColor("--muted");
  context.textAlign = align;
  context.fillText(text, x, y);
}

function paintRule(context, x, y, width, height) {
  context.fillStyle = cssColor("--line");
  context.fillRect(Math.round(x), Math.round(y), width, height);
}
