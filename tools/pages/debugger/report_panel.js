// What the emulator reported, with a button for each step that a report names.
import { html, setChildren } from "../common/dom.js";
import { baseName } from "../common/words.js";
import { isInBlock } from "./findings.js";

/** @import {Spot} from "./findings.js" */
/** @import {Note} from "./record.js" */
/** @import {Session} from "./session.js" */

/** @param {Session} session @param {Note} note @param {Spot | undefined} spot @param {string} label */
function wayTo(session, note, spot, label) {
  if (spot) {
    const isHere = spot.step === session.step && spot.lane === session.lane;
    return html(
      "button",
      { "aria-pressed": String(isHere), click: () => session.jump(spot) },
      label,
    );
  }
  if (!note.kernel) return undefined;
  const kernel = /^[\w:]+$/.test(note.kernel)
    ? note.kernel
    : `'${note.kernel.replaceAll("'", `'\\''`)}'`;
  const options = `--kernel ${kernel} --launch ${note.launch} --block ${note.block}`;
  if (!isInBlock(session.record, note)) {
    return html("small", {}, "In another block: ", html("code", {}, options));
  }
  return session.record.leftOut > 0 && html("small", {}, "That step was left out.");
}

/** @param {Note} note */
function placeOf({ file, line }) {
  return file !== undefined && html("code", { class: "quiet" }, `${baseName(file)}:${line} `);
}

/** @param {Session} session */
export function reportPanel(session) {
  const element = html("section", { id: "report", hidden: !session.finding });
  const draw = () => {
    const { finding, findings } = session;
    if (!finding) return;
    const { report, spot, noteSpots } = finding, number = findings.indexOf(finding);
    const showNext = () => {
      const next = findings[(number + 1) % findings.length];
      session.update({ finding: next });
      if (next.spot) session.jump(next.spot);
    };
    const notes = report.notes.map((note, i) => {
      const label = i === 0 && report.address !== undefined ? "Go to the other access" : "Go there";
      return html(
        "p",
        {},
        placeOf(note),
        note.message,
        wayTo(session, note, noteSpots[i], label),
      );
    });
    element.className = `panel ${report.severity}`;
    setChildren(
      element,
      findings.length > 1 &&
        html(
          "button",
          { id: "next-report", click: showNext },
          `Report ${number + 1} of ${findings.length} ›`,
        ),
      html(
        "p",
        {},
        placeOf(report),
        html("b", {}, `${report.severity}: `),
        report.message,
        wayTo(session, report, spot, "Go to this step"),
      ),
      ...notes,
      report.fix && html("p", {}, html("b", {}, "fix: "), report.fix),
    );
  };
  return { element, draw };
}
