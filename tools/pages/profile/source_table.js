// A kernel's source, with each line's counts and share of the time, and drawings of its requests.
import { colouredLines } from "../common/code.js";
import { classes, html } from "../common/dom.js";
import { drawBanks, drawSectors } from "../common/lane_drawings.js";
import { counted, grouped } from "../common/words.js";
import { headingRow, section, shareBar } from "./parts.js";

/** @import {Kernel, Line, Profile} from "./profile.js" */

// Lines that ran nothing are shown too, unless more than this many come in a row.
const MAX_IDLE_LINES = 6;
const WIDE = 99;

/** @param {string} title @param {string} remark @param {HTMLElement} drawing */
function figure(title, remark, drawing) {
  return html("figure", {}, html("h3", {}, title, " ", html("small", {}, remark)), drawing);
}

/** @param {Line} line */
function requestDrawings({ globalRequest: global, sharedRequest: shared }) {
  const sectors = global &&
    drawSectors(global.offsets, global.bytes, (offset) => `byte ${grouped(offset)}`);
  const banks = shared && drawBanks(shared.offsets, shared.bytes);
  return [
    sectors && figure(
      `Its worst global request takes ${counted(sectors.count, "sector")}.`,
      "A box is a 32-byte sector, which moves whole. A number is the lane that uses a word, and ∗ is several.",
      sectors.drawing,
    ),
    banks && figure(
      `Its worst shared request wants ${counted(banks.count, "word")} from one bank.`,
      "A column is a bank, which gives one word at a time. A number is the lane that uses a word, and ∗ is several.",
      banks.drawing,
    ),
  ];
}

/** The row of a line that ran, and the row of its drawings. @param {Line} line @param {Node} code @param {boolean} isOpen */
function countedRows(line, code, isOpen) {
  const hasDrawings = Boolean(line.globalRequest ?? line.sharedRequest);
  const drawings = html(
    "tr",
    { class: "drawings", hidden: !isOpen || !hasDrawings },
    html("td"),
    html("td", { colspan: WIDE }, ...requestDrawings(line)),
  );
  const click = () =>
    button.setAttribute("aria-expanded", String(!drawings.toggleAttribute("hidden")));
  const button = html("button", { "aria-expanded": String(isOpen), click }, "lanes");
  const row = html(
    "tr",
    { class: classes({ counted: true, hottest: isOpen }), "data-line": line.line },
    html("td", {}, line.line || ""),
    html("td", { class: "code" }, code),
    html("td", {}, shareBar(line.share)),
    ...line.cells.map((cell) => html("td", {}, cell)),
    html("td", {}, hasDrawings && button),
  );
  return [row, drawings];
}

/** @param {string} text @param {Line[]} lines of one file @param {Line} hottest */
function fileRows(text, lines, hottest) {
  const codes = colouredLines(text);
  const idleRow = (/** @type {number} */ number) =>
    html(
      "tr",
      { class: "idle" },
      html("td", {}, number),
      html("td", { class: "code" }, codes[number - 1]),
    );
  return lines.flatMap((line, i) => {
    const idle = i > 0 ? line.line - lines[i - 1].line - 1 : 0;
    const between = idle > MAX_IDLE_LINES
      ? [html("tr", {}, html("td", {}, "⋮"))]
      : Array.from({ length: idle }, (_, j) => idleRow(line.line - idle + j));
    const code = (text && codes[line.line - 1]) || html("code", {}, line.source);
    return [...between, ...countedRows(line, code, line === hottest)];
  });
}

/** @param {Profile} profile @param {Kernel} kernel */
export function sourceTable(profile, kernel) {
  const [hottest] = kernel.lines.toSorted((a, b) => b.share - a.share);
  const bodies = [...new Set(kernel.lines.map((line) => line.file))].map((file) => {
    const lines = kernel.lines.filter((line) => line.file === file);
    const title = html(
      "tr",
      {},
      html("th", { colspan: WIDE, scope: "rowgroup" }, file || "library code"),
    );
    const rows = file
      ? fileRows(profile.files[file] ?? "", lines, hottest)
      : countedRows(lines[0], html("code"), false);
    return html("tbody", {}, title, ...rows);
  });
  const total = html(
    "tr",
    {},
    html("td"),
    html("td", { class: "code" }, "all"),
    html("td"),
    ...kernel.total.cells.map((cell) => html("td", {}, cell)),
    html("td"),
  );
  const headings = headingRow(["line", "", "share of the estimated time", ...kernel.headings, ""]);
  return section(
    "source",
    kernel.name,
    counted(kernel.launches, "launch", "launches"),
    html("p", {}, kernel.facts),
    ...kernel.advice.map((text) => html("p", { class: "advice" }, text)),
    html(
      "div",
      { class: "scroller" },
      html("table", {}, headings, ...bodies, html("tfoot", {}, total)),
    ),
    html("p", { class: "quiet" }, profile.aboutCounts),
  );
}
