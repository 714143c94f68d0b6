// A column for each lane of the warp, and a row for each variable and each access.
import { classes, html, setChildren } from "../common/dom.js";
import { counted, grouped } from "../common/words.js";
import { behaviours, makeCellsChoosable } from "./cells.js";
import { indexRows, touchRow, variableRows } from "./lane_rows.js";
import { ALL_LANES, describeLanes, hasLane, lanesIn, WARP_SIZE } from "./lanes.js";

/** @import {Cell, Row} from "./lane_rows.js" */
/** @import {Variable} from "./record.js" */
/** @import {Session} from "./session.js" */

const MAX_TOUCH_ROWS = 16;
const VARIABLE_ROWS_IN_VIEW = 10;

const LEGEND = [
  ["changed", "7", "changed"],
  ["inactive", "7", "inactive"],
  ["unwritten", "·", "not yet written"],
  ["unset", "?", "unset"],
  ["nan", "NaN", ""],
];

/** @param {Session} session */
function caption({ step, record }) {
  if (step.leftOut) {
    return `${
      counted(step.leftOut, "step")
    } of the block are left out here. These are warp ${step.warp}'s values after them`;
  }
  const all = step.lanes === record.presentLanes(step.warp);
  const line = step.stack.length ? `line ${step.stack[0].line}` : "a library's code";
  return `Warp ${step.warp} has just run ${line}, with ${
    all ? "all its lanes" : describeLanes(step.lanes)
  }`;
}

/** @param {Session} session @param {number} lane */
function laneHeading(session, lane) {
  const isActive = hasLane(session.step.lanes, lane),
    isFollowed = session.followsLane && session.lane === lane;
  const title = `${session.describeThread(lane)}, ${
    isActive ? "active" : "inactive"
  }. Choose it to step this lane alone`;
  const heading = html("td", {
    class: classes({ inactive: !isActive, marked: lane === session.lane, followed: isFollowed }),
  }, lane);
  const choose = () => session.update({ lane: isFollowed ? -1 : lane, followsLane: !isFollowed });
  behaviours.set(heading, { describe: () => title, choose });
  return heading;
}

/** @param {Session} session @param {Cell | undefined} cell @param {number} lane @param {boolean} isForAll */
function drawCell(session, cell, lane, isForAll) {
  const look = {
    inactive: !isForAll && !hasLane(session.step.lanes, lane),
    marked: !isForAll && lane === session.lane,
    same: isForAll,
    filled: cell,
    changed: cell?.isChanged,
    faulty: cell?.isFaulty,
    [cell?.looks.find((each) => each.mark)?.mark ?? "plain"]: true,
  };
  const element = html("td", { class: classes(look), colspan: isForAll && WARP_SIZE });
  if (!cell) return element;
  if (cell.index) element.append(html("small", {}, cell.index));
  element.append(
    cell.looks.map((each) => isForAll && !each.mark ? each.exact : each.text).join("\n"),
  );
  const who = isForAll ? "every lane" : session.describeThread(lane);
  const describe = () =>
    `${who}: ${cell.name} = ${cell.looks.map((each) => each.exact).join(", ")}`;
  behaviours.set(element, { describe, choose: cell.choose });
  return element;
}

/** @param {Session} session @param {Row} row @param {Map<string, boolean>} folds */
function drawRow(session, row, folds) {
  const present = lanesIn(session.record.presentLanes(session.step.warp));
  const cells = present.map(row.cell), [first] = cells;
  const isLikeFirst = (/** @type {Cell | undefined} */ cell) =>
    cell?.isChanged === first?.isChanged && cell?.looks[0].text === first?.looks[0].text &&
    cell?.looks[0].exact === first?.looks[0].exact;
  const isUniform = row.kind === "variable" && present.length > 1 && cells.every(isLikeFirst);
  const { fold } = row;
  const toggle = fold && (() => {
    folds.set(fold.key, !fold.isOpen);
    session.update({});
  });
  if (first && toggle) { for (const cell of cells) Object.assign(cell ?? {}, { choose: toggle }); }
  const name = html(
    "code",
    { style: `padding-left: ${row.indent ?? 0}em` },
    fold && (fold.isOpen ? "▾ " : "▸ "),
    row.name,
  );
  return html(
    "tr",
    { class: row.kind, "data-name": row.name },
    html("th", {
      scope: "row",
      class: classes({ fold }),
      title: `${row.name}: ${row.note}`,
      click: toggle,
    }, html("div", {}, name, html("small", {}, row.note))),
    ...isUniform
      ? [drawCell(session, first, Math.max(session.lane, 0), true)]
      : ALL_LANES.map((lane) => drawCell(session, cells[lane], lane, false)),
  );
}

/**
 * A kernel's arguments seldom change, so they come last. If not all the rows are likely to be in
 * view, the variables that this line names come first.
 * @param {Session} session @param {Map<string, boolean>} folds
 */
function orderedRows(session, folds) {
  const { frame, record: { head } } = session;
  if (!frame) return [];
  const variables = frame.variables.map((variable) => ({
    ...head.variables[variable],
    rows: variableRows(session, variable, folds),
  }));
  const isLong = variables.flatMap(({ rows }) => rows).length > VARIABLE_ROWS_IN_VIEW;
  const line = isLong ? head.files[frame.file].text.split("\n", frame.line).at(-1) : "";
  const named = new Set(line?.replace(/\/\/.*/, "").match(/(?<![.\w])\w+/g));
  const rank = (/** @type {Variable} */ { name, argument }) =>
    (named.has(name) ? 0 : 2) + (argument ? 1 : 0);
  return variables.sort((a, b) => rank(a) - rank(b)).flatMap(({ rows }) => rows);
}

/** @param {Session} session @param {(text: string) => void} tell */
export function laneTable(session, tell) {
  /** @type {Map<string, boolean>} */
  const folds = new Map();
  const heading = html("h2", { id: "caption" }), table = document.createElement("table");
  makeCellsChoosable(table, tell);
  const legend = LEGEND.map(([mark, sample, meaning]) =>
    html("span", {}, html("span", { class: `sample ${mark}` }, sample), meaning)
  );
  const scroller = html("div", { class: "scroller" }, table);
  const element = html(
    "section",
    { id: "lanes", class: "panel" },
    html("header", {}, heading, html("div", { class: "legend" }, ...legend)),
    scroller,
  );

  const draw = () => {
    const { step } = session;
    const touches = step.touches.filter((touch) => touch.kind !== "contents");
    const more = touches.length - MAX_TOUCH_ROWS;
    const variables = orderedRows(session, folds);
    const draws = (/** @type {Row[]} */ rows) => rows.map((row) => drawRow(session, row, folds));
    heading.textContent = caption(session);
    const present = session.record.presentLanes(step.warp);
    const headings = ALL_LANES.map((lane) =>
      hasLane(present, lane) ? laneHeading(session, lane) : html("td", { class: "inactive" })
    );
    setChildren(
      table,
      html("thead", {}, html("tr", {}, html("th", {}, html("small", {}, "lane")), ...headings)),
      html(
        "tbody",
        {},
        ...draws(indexRows(session)),
        ...draws(touches.slice(0, MAX_TOUCH_ROWS).map((touch) => touchRow(session, touch))),
        more > 0 &&
          html(
            "tr",
            {},
            html("th"),
            html("td", { class: "same", colspan: WARP_SIZE }, `and ${grouped(more)} more accesses`),
          ),
        ...draws(variables),
      ),
    );
    (table.querySelector(".faulty") ?? table.querySelector(".changed:not(.same)"))?.scrollIntoView({
      block: "nearest",
      inline: "nearest",
    });
  };
  return { element, draw };
}
