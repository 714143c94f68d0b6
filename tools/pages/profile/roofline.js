// Each kernel's rate of arithmetic, under the most that the card's DRAM and arithmetic allow.
import { html, svg } from "../common/dom.js";
import { section } from "./parts.js";
import { numberOf } from "./profile.js";

/** @import {Kernel, Profile} from "./profile.js" */

const PLOT = { left: 62, right: 550, top: 16, bottom: 226, width: 570, height: 266 };
const BADGE_RADIUS = 9;

/** Whole powers of ten that hold all the values. @param {number[]} values @param {number} from @param {number} to */
function logScale(values, from, to) {
  const low = Math.floor(Math.log10(Math.min(...values)));
  const high = Math.ceil(Math.log10(Math.max(...values)));
  const ticks = Array.from({ length: high - low + 1 }, (_, i) => 10 ** (low + i));
  const at = (/** @type {number} */ value) =>
    from + (to - from) * (Math.min(Math.log10(value), high) - low) / (high - low);
  return { ticks, at };
}

/** "3 T", "0.25 ". @param {number} value */
function withPrefix(value) {
  const thousands = Math.max(Math.min(Math.floor(Math.log10(value * 1.001) / 3), 5), 0);
  return `${Number((value / 1000 ** thousands).toPrecision(3))} ${" kMGTP"[thousands].trim()}`;
}

/** @param {Kernel} kernel */
function pointOf(kernel) {
  const { kind, operations, bytes } = kernel.arithmetic;
  const rate = 1e6 * operations / (kernel.microseconds ?? 0);
  return { kernel, kind, rate, intensity: operations / bytes };
}

/** @param {ReturnType<typeof pointOf>} point */
function describePoint({ kernel, kind, rate, intensity }) {
  const traffic = Number.isFinite(intensity)
    ? `${withPrefix(intensity).trim()} for each byte of DRAM`
    : "it moves nothing to or from DRAM";
  return `${kernel.name}: an estimated ${
    withPrefix(rate).trim()
  } ${kind} operations a second; ${traffic}`;
}

/**
 * A kernel's number goes at the nearest free place beside its dot, since kernels that solve one
 * problem fall close together. Returns its x.
 * @param {number[][]} taken the dots and numbers so far, to which it adds @param {number} x @param {number} y
 */
function placeBadge(taken, x, y) {
  const size = 2 * BADGE_RADIUS + 1;
  const isFree = (/** @type {number} */ at) =>
    at > PLOT.left && at < PLOT.right &&
    taken.every(([a, b]) => Math.hypot(a - at, b - y) > size - 1);
  const near = [1, -1, 2, -2, 3, -3, 4, -4].map((steps) => x + steps * size);
  const found = near.find(isFree) ?? x;
  taken.push([found, y]);
  return found;
}

/** @param {Profile} profile */
export function roofline(profile) {
  const { bytesPerSecond, kernels } = profile, { left, right, top, bottom } = PLOT;
  const isShown = (/** @type {Kernel} */ kernel) =>
    kernel.microseconds && kernel.arithmetic.operations;
  const points = kernels.filter(isShown).map(pointOf);
  const roofs = Object.entries(profile.roofs).filter(([kind]) =>
    kind === "float" || points.some((point) => point.kind === kind)
  );
  const intensities = points.map((point) => point.intensity).filter(Number.isFinite);
  const ridges = roofs.map(([, rate]) => rate / bytesPerSecond);
  const x = logScale([0.1, ...intensities, ...ridges.map((ridge) => 8 * ridge)], left, right);
  const lowest = x.ticks[0] * bytesPerSecond;
  const rates = [
    lowest,
    ...points.map((point) => point.rate),
    ...roofs.map(([, rate]) => 1.5 * rate),
  ];
  const y = logScale(rates, bottom, top);

  /** @param {string} kind @param {number[]} coordinates */
  const line = (kind, ...coordinates) =>
    svg("polyline", { class: kind, points: coordinates.join(" ") });
  /** @param {string} kind @param {number} x @param {number} y @param {string | number} text */
  const label = (kind, x, y, text) => svg("text", { class: kind, x, y }, text);
  const axes = [
    ...x.ticks.flatMap((tick) => [
      line("rule", x.at(tick), top, x.at(tick), bottom),
      label("middle", x.at(tick), bottom + 14, withPrefix(tick)),
    ]),
    ...y.ticks.flatMap((tick) => [
      line("rule", left, y.at(tick), right, y.at(tick)),
      label("end", left - 10, y.at(tick), withPrefix(tick)),
    ]),
    label("middle", (left + right) / 2, bottom + 32, "operations for each byte to or from DRAM"),
    label("middle upright", -(top + bottom) / 2, 8, "estimated operations a second"),
  ];
  // A roof's name goes under it if a higher one is close above.
  const isCrowded = (/** @type {number} */ rate) =>
    roofs.some(([, other]) => other > rate && y.at(rate) - y.at(other) < 18);
  const limits = roofs.flatMap(([kind, rate], i) => [
    line("roof", left, y.at(lowest), x.at(ridges[i]), y.at(rate), right, y.at(rate)),
    label(
      "end name",
      right - 14,
      y.at(rate) + (isCrowded(rate) ? 10 : -9),
      `${kind}, ${withPrefix(rate)}`,
    ),
  ]);
  const slope = label(
    "end name",
    x.at(1),
    y.at(bytesPerSecond) - 12,
    `DRAM, ${withPrefix(bytesPerSecond)}B/s`,
  );
  const taken = points.map((point) => [x.at(point.intensity), y.at(point.rate)]);
  const marks = points.map((point) => {
    const number = numberOf(profile, point.kernel);
    const cx = x.at(point.intensity), cy = y.at(point.rate), badgeX = placeBadge(taken, cx, cy);
    const limit = Math.min(profile.roofs[point.kind], point.intensity * bytesPerSecond);
    return svg(
      "g",
      { "data-kernel": number },
      svg("title", {}, describePoint(point)),
      line("headroom", cx, cy, cx, y.at(limit)),
      line("leader", cx, cy, badgeX, cy),
      svg("circle", { class: "dot", cx, cy, r: 3 }),
      svg("circle", { class: "badge", cx: badgeX, cy, r: BADGE_RADIUS }),
      label("middle", badgeX, cy, number),
    );
  });

  const absent = kernels.filter((kernel) => !kernel.arithmetic.operations).map((kernel) =>
    numberOf(profile, kernel)
  );
  const uncached = points.some((point) => !Number.isFinite(point.intensity));
  return section(
    "roofline",
    "Roofline",
    `A dotted line leads up to the most that the ${profile.card} allows`,
    svg(
      "svg",
      { viewBox: `0 0 ${PLOT.width} ${PLOT.height}` },
      ...axes,
      ...limits,
      slope,
      ...marks,
    ),
    uncached && html("p", { class: "quiet" }, "At the right edge: nothing moves to or from DRAM."),
    absent.length > 0 &&
      html(
        "p",
        { class: "quiet" },
        `Not shown, since they do no floating-point arithmetic: ${absent.join(", ")}.`,
      ),
  );
}
