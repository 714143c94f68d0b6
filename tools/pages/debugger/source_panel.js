// The stack of calls, and the source of the one that is chosen.
import { colouredLines } from "../common/code.js";
import { classes, html, setChildren } from "../common/dom.js";
import { baseName } from "../common/words.js";

/** @import {Session} from "./session.js" */

/** @param {Session} session @param {number} file */
function listing(session, file) {
  const { path, text } = session.record.head.files[file];
  const linesRun = new Set(
    session.record.head.places.map(([frame]) => frame?.file === file && frame.line),
  );
  const rows = colouredLines(text).map((code, i) => {
    const click = (/** @type {MouseEvent} */ event) => {
      if (event.shiftKey || getSelection()?.isCollapsed) {
        session.toLine(file, i + 1, event.shiftKey ? -1 : 1);
      }
    };
    const mousedown = (/** @type {MouseEvent} */ event) => event.shiftKey && event.preventDefault();
    return html("div", {
      class: classes({ line: true, runs: linesRun.has(i + 1) }),
      "data-line": i + 1,
      click,
      mousedown,
    }, code);
  });
  const element = html("div", { class: "listing" });
  for (const row of rows) element.append(row);

  /** @type {HTMLElement[]} */
  let labelled = [];
  /** @param {number} line @param {string} name @param {string} value */
  const label = (line, name, value) => {
    rows[line - 1]?.setAttribute(`data-${name}`, value);
    if (rows[line - 1]) labelled.push(rows[line - 1]);
  };

  /** @param {number} line */
  const show = (line) => {
    for (const row of labelled) {
      for (const name of ["now", "finding"]) row.removeAttribute(`data-${name}`);
    }
    labelled = [];
    const report = session.finding?.report;
    const other = report?.address === undefined ? undefined : report.notes[0];
    const isOnOneLine = other?.file === path && other.line === report?.line;
    if (other?.file === path) label(other.line ?? 0, "finding", "the other access");
    if (report?.file === path) {
      label(report.line ?? 0, "finding", isOnOneLine ? "both accesses" : report.severity);
    }
    label(line, "now", "");
    return rows[line - 1];
  };
  return { element, show };
}

/** @param {Session} session */
export function sourcePanel(session) {
  /** @type {ReturnType<typeof listing>[]} */
  const listings = [];
  const stack = html("nav", { id: "stack", "aria-label": "Calls" }),
    scroller = html("div", { class: "scroller" });
  const element = html(
    "section",
    { id: "source", class: "panel" },
    html("header", {}, stack),
    scroller,
  );

  const draw = () => {
    const { step, frame, record } = session;
    const calls = step.stack.map(({ name, file, line }, depth) => {
      const place = html("small", {}, ` ${baseName(record.head.files[file].path)}:${line}`);
      return html(
        "button",
        { "aria-pressed": String(depth === session.depth), click: () => session.update({ depth }) },
        html("code", {}, name),
        place,
      );
    });
    setChildren(stack, ...calls.reverse().flatMap((call, i) => [i > 0 && "›", call]));
    stack.scrollLeft = stack.scrollWidth;
    if (!frame) {
      return setChildren(
        scroller,
        html("p", { class: "quiet" }, "This step is in a library's own code."),
      );
    }
    const shown = listings[frame.file] ??= listing(session, frame.file);
    if (scroller.firstChild !== shown.element) setChildren(scroller, shown.element);
    const row = shown.show(frame.line), margin = 48;
    const top = row ? row.offsetTop - scroller.scrollTop : margin;
    if (top < margin || top > scroller.clientHeight - margin) {
      scroller.scrollTop += top - scroller.clientHeight / 2;
    }
  };
  return { element, draw };
}
