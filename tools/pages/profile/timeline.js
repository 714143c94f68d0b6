// When each stream's kernels and copies would run on the card.
import { html, setChildren } from "../common/dom.js";
import { counted } from "../common/words.js";
import { section } from "./parts.js";

/** @import {Profile, Span} from "./profile.js" */

const TICKS_IN_VIEW = 8;
const MAX_TAB_STOPS = 50; // more would stand between the keyboard and the source
const MAX_ZOOM = 256;

/** A stream's spans, in as many rows as keep them apart: those of a graph may overlap. @param {Span[]} spans */
function packedRows(spans) {
  /** @type {Span[][]} */
  const rows = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const row = rows.find((each) => each[each.length - 1].end <= span.start + 1e-6);
    if (row) row.push(span);
    else rows.push([span]);
  }
  return rows;
}

/** Round times, about this many of them. @param {number} end @param {number} count */
function timeTicks(end, count) {
  const power = 10 ** Math.floor(Math.log10(end / count));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= end / count) ?? 10);
  const [unit, size] = end >= 10_000 ? ["ms", 1000] : ["us", 1];
  return Array.from({ length: Math.ceil(end / step - 0.4) }, (_, i) => {
    const text = `${(i * step / size).toLocaleString("en", { maximumFractionDigits: 6 })} ${unit}`;
    return html("span", { class: "tick", style: `left: ${100 * i * step / end}%` }, text);
  });
}

/** @param {Profile} profile */
export function timeline({ spans, spansLeftOut, kernels, card }) {
  const end = Math.max(...spans.map((span) => span.end), 1);
  const detail = html("p", { class: "quiet", role: "status" }, "Point at a bar to see its times.");
  const drawSpan = (/** @type {Span} */ span) => {
    const number = span.kind === "kernel"
      ? kernels.findIndex(({ name }) => name === span.name) + 1
      : 0;
    const tell = () => detail.textContent = `${span.name}, in ${span.stream}: ${span.about}`;
    const style = `left: ${100 * span.start / end}%; width: ${
      100 * (span.end - span.start) / end
    }%`;
    return html(
      "button",
      {
        class: number ? "kernel" : "transfer",
        style,
        tabindex: spans.length > MAX_TAB_STOPS && -1,
        "data-kernel": number > 0 && number,
        mouseenter: tell,
        focus: tell,
      },
      number > 0 && html("b", {}, `${number} `),
      span.name,
    );
  };

  const streams = [...new Set(spans.map((span) => span.stream))].map((name) => {
    const rows = packedRows(spans.filter((span) => span.stream === name));
    const tracks = rows.map((row) => html("div", { class: "track" }, ...row.map(drawSpan)));
    return html("div", { class: "stream" }, html("span", {}, name), html("div", {}, ...tracks));
  });
  const axis = html("div", { class: "track" });
  const chart = html("div", {}, html("div", { class: "stream" }, html("span"), axis), ...streams);
  const scroller = html("div", { class: "scroller" }, chart);

  const slider = Object.assign(document.createElement("input"), {
    type: "range",
    max: Math.log2(MAX_ZOOM),
    step: 0.5,
    value: 0,
  });
  const zoom = () => {
    const times = 2 ** Number(slider.value), start = scroller.scrollLeft / scroller.scrollWidth;
    chart.style.width = `${100 * times}%`;
    setChildren(axis, ...timeTicks(end, TICKS_IN_VIEW * times));
    scroller.scrollLeft = start * scroller.scrollWidth;
  };
  slider.addEventListener("input", zoom);
  zoom();
  return section(
    "timeline",
    "Timeline",
    `Estimated for the ${card}. The host's own work takes no time here`,
    html("label", {}, "zoom ", slider),
    scroller,
    detail,
    spansLeftOut > 0 &&
      html(
        "p",
        {},
        `It leaves out the last ${
          counted(spansLeftOut, "operation")
        }, though the kernels' counts and times include them.`,
      ),
  );
}
