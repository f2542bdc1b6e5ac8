// The node page's charts, drawn with uPlot from the JSON API.

const HEIGHT = 190;
const STRIP = 6;
const SHORTEST_SECONDS = 300;
const FEW_POINTS = 12;
const NEAR_PIXELS = 4;
const PREFIXES = ["p", "n", "µ", "m", "", "k", "M", "G", "T", "P", "E"];
const NO_PREFIX = PREFIXES.indexOf("");
const LETTER_PIXELS = 7;
/** A monitor's history has no more significant digits than this. */
const KEPT_DIGITS = 7;

const box = document.getElementById("charts");
const range = document.getElementById("range");
const charts = new Map();
let latest;

const seconds = (time) => Date.parse(time) / 1000;
const colour = (name) => getComputedStyle(box).getPropertyValue(`--${name}`);
const exact = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, maximumFractionDigits: 0, roundingPriority: "morePrecision" });
const clock = (time, options) => new Date(time * 1000).toLocaleTimeString([], { hourCycle: "h23", ...options });

/** With SI prefixes, as Kubernetes writes them: 20G or 6µ. From a hundredth up to a thousand there is none. */
function compact(value) {
  const rounded = Number(value.toPrecision(3));
  const size = Math.abs(rounded);
  const power = size === 0 || (size >= 0.01 && size < 1000) ? 0 : Math.floor(Math.log10(size) / 3);
  const prefix = PREFIXES[NO_PREFIX + power];
  return prefix === undefined ? rounded.toExponential() : Number((rounded / 1000 ** power).toPrecision(3)) + prefix;
}

/** In full, unless that would show digits that were never kept. */
const reading = (value) => (Math.abs(value) < 10 ** KEPT_DIGITS ? exact.format(value) : compact(value));

/** What to draw: one entry a chart. */
function plans({ detail, history }) {
  const percents = history.percents;
  const resource = (title, key) => ({
    title,
    unit: "%",
    thresholds: detail.thresholds[key],
    lines: [
      { label: "used", values: percents[`${key}-used`], tone: "line-1", filled: true },
      { label: "by pods", values: percents[`${key}-pods`], tone: "line-2" },
      { label: "requested", values: percents[`${key}-requested`], tone: "line-3" },
    ],
  });
  const pressure = {
    title: "Pressure",
    unit: "%",
    thresholds: detail.thresholds.pressure,
    lines: [
      { label: "CPU", values: percents["cpu-pressure"], tone: "line-1" },
      { label: "memory", values: percents["memory-pressure"], tone: "line-2" },
      { label: "I/O", values: percents["io-pressure"], tone: "line-3" },
    ],
  };
  const monitors = detail.monitors.map(({ name, value, thresholds }) => {
    const kept = Object.hasOwn(history.monitors, name);
    return {
      title: `Monitor ${name}`,
      unit: "",
      thresholds,
      lines: [{ label: "value", values: kept ? history.monitors[name] : [], tone: "line-1", filled: true }],
      whyEmpty: kept || value === undefined ? undefined : "No history yet, or no room for this monitor's.",
    };
  });
  return [resource("CPU", "cpu"), resource("Memory", "memory"), pressure, ...monitors];
}

/** uPlot's columns, with an empty row wherever the node was silent, so that no line bridges the gap. */
function columns(plan, history) {
  const rows = [];
  history.times.map(seconds).forEach((time, i) => {
    if (rows.length > 0 && time - rows.at(-1)[0] > history.gapSeconds) {
      rows.push([time - 1, ...plan.lines.map(() => null)]);
    }
    rows.push([time, ...plan.lines.map((line) => line.values[i] ?? null)]);
  });
  return [0, ...plan.lines].map((_, column) => rows.map((row) => row[column]));
}

function timeRange() {
  const now = seconds(latest.history.now);
  const first = Math.min(seconds(latest.history.times[0]), now - SHORTEST_SECONDS);
  return [range.selectedIndex === 0 ? first : now - range.value, now];
}

function valueRange(plan, min, max) {
  const bounds = [0, min ?? 0, max ?? 0, ...Object.values(plan.thresholds)];
  const low = Math.min(...bounds);
  const high = Math.max(...bounds);
  return plan.unit === "%" ? [0, Math.max(100, high)] : [low, high + (high - low || 1) * 0.12];
}

function rule(ctx, tone, dash, from, to) {
  ctx.strokeStyle = colour(tone);
  ctx.lineWidth = devicePixelRatio;
  ctx.setLineDash(dash.map((length) => length * devicePixelRatio));
  ctx.beginPath();
  ctx.moveTo(...from);
  ctx.lineTo(...to);
  ctx.stroke();
}

function drawThresholds(plot, thresholds) {
  const { ctx, bbox } = plot;
  ctx.font = `${10 * devicePixelRatio}px system-ui, sans-serif`;
  ctx.textAlign = "left";
  ctx.textBaseline = "middle";
  let lastLabelY = -Infinity;
  // From the top, so that of two that are too close to label, the worse is named.
  for (const [level, value] of Object.entries(thresholds).reverse()) {
    const y = Math.round(plot.valToPos(value, "y", true)) + 0.5;
    rule(ctx, level, [4, 4], [bbox.left, y], [bbox.left + bbox.width, y]);
    if (y - lastLabelY >= 10 * devicePixelRatio) {
      ctx.fillStyle = colour("quiet");
      ctx.fillText(level, bbox.left + bbox.width + 4 * devicePixelRatio, y);
      lastLabelY = y;
    }
  }
}

function drawLevels(plot, changes) {
  const { ctx, bbox } = plot;
  const right = bbox.left + bbox.width;
  const bottom = bbox.top + bbox.height;
  const x = (change) => (change ? Math.max(bbox.left, plot.valToPos(seconds(change.at), "x", true)) : right);
  changes.forEach((change, i) => {
    const tone = change.overloaded ? "overloaded" : change.load;
    ctx.fillStyle = colour(tone);
    ctx.fillRect(x(change), bottom + 2 * devicePixelRatio, x(changes[i + 1]) - x(change), STRIP * devicePixelRatio);
    if (i > 0 && x(change) > bbox.left) {
      ctx.globalAlpha = 0.4;
      rule(ctx, tone, [], [x(change), bbox.top], [x(change), bottom]);
      ctx.globalAlpha = 1;
    }
  });
}

/**
 * The legend's text for the time under the pointer: the clock, and the node's level then. A point's own time will not
 * do, since it is the start of a step, and so before any change within that step.
 */
function moment(plot) {
  const { changes } = latest.history;
  const { left } = plot.cursor;
  const distance = ({ at }) => Math.abs(plot.valToPos(seconds(at), "x") - left);
  const [near] = changes.filter((change) => distance(change) <= NEAR_PIXELS).reverse().sort((a, b) => distance(a) - distance(b));
  const time = near ? seconds(near.at) : plot.posToVal(left, "x");
  const change = near ?? changes.findLast(({ at }) => seconds(at) <= time);
  const taint = latest.detail.node.flags.includes("dry-run") ? "would taint" : "tainted";
  const level = change && (change.tainted ? taint : change.overloaded ? "overloaded" : change.load);
  return level ? `${clock(time)}, ${level}` : clock(time);
}

/** The readings that get a dot: all while they are few, and later those that no line reaches. */
function dots(values) {
  const known = values.flatMap((value, i) => (value === null ? [] : [i]));
  return known.length < FEW_POINTS ? known : known.filter((i) => values[i - 1] == null && values[i + 1] == null);
}

function newPlot(chart, data) {
  const { unit, lines } = chart.plan;
  const axis = { stroke: () => colour("quiet"), font: "11px system-ui, sans-serif", ticks: { show: false } };
  const options = {
    width: chart.figure.clientWidth,
    height: HEIGHT,
    padding: [8, 64, 0, 0],
    cursor: { y: false, drag: { x: false }, sync: { key: "node" } },
    scales: { x: { range: timeRange }, y: { range: (_, min, max) => valueRange(chart.plan, min, max) } },
    axes: [
      {
        ...axis,
        size: 32,
        gap: 14,
        space: 70,
        incrs: [60, 120, 300, 600, 900, 1800, 3600, 7200, 10800],
        grid: { show: false },
        values: (_, times) => times.map((time) => clock(time, { timeStyle: "short" })),
      },
      {
        ...axis,
        size: (_, labels) => Math.max(46, ...(labels ?? []).map((label) => 14 + LETTER_PIXELS * label.length)),
        grid: { stroke: () => colour("rule"), width: 1 },
        values: (_, values) => values.map((value) => compact(value) + unit),
      },
    ],
    series: [
      { label: "at", value: (plot, time) => (time == null ? "latest" : moment(plot)) },
      ...lines.map(({ label, tone, filled }) => ({
        label,
        width: filled ? 2 : 1.5,
        stroke: () => colour(tone),
        fill: filled ? () => colour("area") : undefined,
        points: { size: 5, fill: () => colour(tone), show: false, filter: (plot, line) => dots(plot.data[line]) },
        value: (plot, value, line, index) => {
          const shown = index == null ? plot.data[line].at(-1) : value;
          return shown == null ? "–" : reading(shown) + unit;
        },
      })),
    ],
    hooks: {
      // By itself uPlot writes the legend only when the pointer reaches another point.
      setCursor: [(plot) => plot.setLegend()],
      drawAxes: [
        (plot) => {
          plot.ctx.save();
          drawThresholds(plot, chart.plan.thresholds);
          drawLevels(plot, latest.history.changes);
          plot.ctx.restore();
        },
      ],
    },
  };
  return new uPlot(options, data, chart.figure);
}

/** Moves the cursor from reading to reading, as the pointer would. */
function step(event, plot) {
  const last = (plot?.data[0].length ?? 0) - 1;
  const at = plot?.cursor.idx ?? last + 1;
  const index = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
  if (index !== undefined && last >= 0) {
    event.preventDefault();
    const time = plot.data[0][Math.min(last, Math.max(0, index))];
    plot.setCursor({ left: Math.max(0, plot.valToPos(time, "x")), top: 0 });
  }
}

function newChart(title) {
  const figure = box.appendChild(document.createElement("figure"));
  figure.tabIndex = 0;
  figure.addEventListener("keydown", (event) => step(event, charts.get(title).plot));
  figure.addEventListener("focus", () => figure.querySelector(".u-legend")?.setAttribute("aria-live", "polite"));
  figure.addEventListener("blur", () => {
    figure.querySelector(".u-legend")?.removeAttribute("aria-live");
    charts.get(title)?.plot?.setCursor({ left: -10, top: -10 });
  });
  figure.appendChild(document.createElement("figcaption")).textContent = title;
  const note = figure.appendChild(document.createElement("p"));
  note.className = "quiet";
  return { figure, note };
}

function draw() {
  const wanted = plans(latest);
  for (const [title, chart] of charts) {
    if (!wanted.some((plan) => plan.title === title)) {
      chart.plot?.destroy();
      chart.figure.remove();
      charts.delete(title);
    }
  }
  for (const plan of wanted) {
    const chart = charts.get(plan.title) ?? newChart(plan.title);
    charts.set(plan.title, Object.assign(chart, { plan }));
    const empty = plan.lines.every((line) => line.values.every((value) => value === null));
    chart.note.hidden = !empty;
    chart.note.textContent = plan.whyEmpty ?? "No readings.";
    if (empty) {
      chart.plot?.destroy();
      chart.plot = undefined;
    } else if (chart.plot) {
      chart.plot.setData(columns(plan, latest.history));
    } else {
      chart.plot = newPlot(chart, columns(plan, latest.history));
    }
  }
}

async function load() {
  const url = `api/v1/nodes/${encodeURIComponent(box.dataset.node)}`;
  // If the operator has gone, live.js says so, and the charts stay as they are.
  const replies = await Promise.all([url, `${url}/history`].map((path) => fetch(path).catch(() => null)));
  if (replies.every((reply) => reply?.ok)) {
    const [detail, history] = await Promise.all(replies.map((reply) => reply.json()));
    latest = { detail, history };
    draw();
  }
}

if (box) {
  const redraw = () => latest && draw();
  new ResizeObserver(() =>
    charts.forEach(({ plot, figure }) => plot?.setSize({ width: figure.clientWidth, height: HEIGHT })),
  ).observe(box);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  range.addEventListener("change", redraw);
  document.addEventListener("refreshed", load);
  load();
}
