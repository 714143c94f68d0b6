// A shared array as a grid, with the cells that the step reads and writes.
import { classes, html, setChildren } from "../common/dom.js";
import { behaviours, lookIn, makeCellsChoosable } from "./cells.js";
import { lanesIn } from "./lanes.js";
import { countWhile } from "./record.js";
import { scalarsInArray } from "./scalars.js";

/** @import {Contents} from "./history.js" */
/** @import {BlockRecord, MemoryArray, Type} from "./record.js" */
/** @import {Part} from "./scalars.js" */
/** @import {Session} from "./session.js" */

const GRID_CELL_WIDTH = 5;
const USUAL_COLUMNS = 16, MAX_COLUMNS = 72, MAX_CELLS = 1100, TALL_ROWS = 20;

/** @typedef {{load: number[], store: number[]}} Users the lanes that read and write a cell */
/** @type {Users} */
const NO_USERS = { load: [], store: [] };

/** @param {string} verb @param {number[]} lanes */
function describeUse(verb, lanes) {
  return lanes.length ? `. ${verb} here by lane ${[...new Set(lanes)].join(", ")}` : "";
}

/** A row of the grid is a row of the array if it has them, or else whole structs. @param {Part[]} scalars */
function columnsFor(scalars) {
  const withoutLast = (/** @type {Part} */ { path }) => path.replace(/(\[\d+\]|\.\w+)$/, "");
  const length = scalars.findIndex((scalar) => withoutLast(scalar) !== withoutLast(scalars[0]));
  if (length < 2 || length > MAX_COLUMNS) return Math.min(scalars.length, USUAL_COLUMNS);
  return scalars[0].path.endsWith("]") ? length : length * Math.ceil(USUAL_COLUMNS / length);
}

/**
 * A kernel may divide one array among several types. Each is then shown only where it is used.
 * @param {BlockRecord} record @param {MemoryArray} array @returns {[number, number]} the first byte, and the end
 */
function bytesToShow(record, array) {
  const views = record.head.arrays.filter((each) => each.address === array.address);
  if (views.length === 1) return [0, array.bytes];
  let first = array.bytes, end = 0;
  for (const { touches } of record.steps) {
    for (const touch of touches) {
      if (touch.array !== array || touch.kind.startsWith("bad")) continue;
      const offsets = lanesIn(touch.lanes).map((lane) => record.offset(touch, lane));
      first = Math.min(first, ...offsets);
      end = Math.max(end, Math.max(...offsets) + touch.bytes);
    }
  }
  return [first, end];
}

/** "float tile[16][16]". A cast names its own type. @param {Type[]} types @param {MemoryArray} array */
function declaration(types, { name, element, bytes, isSingle }) {
  if (name.startsWith("(")) return html("code", {}, name.slice(1, -1));
  const [, base, lengths] = /^([^[]*)(.*)$/.exec(types[element].name) ?? [];
  const length = isSingle ? "" : `[${Math.floor(bytes / types[element].bytes)}]`;
  return html("code", {}, html("span", { class: "quiet" }, `${base} `), name, length, lengths);
}

/** @param {Session} session @param {MemoryArray} array @param {(text: string) => void} tell */
export function sharedGrid(session, array, tell) {
  const { record, history } = session, { types } = record.head;
  const scalars = scalarsInArray(types, array, ...bytesToShow(record, array)).sort((a, b) =>
    a.offset - b.offset
  );
  const columns = columnsFor(scalars) || 1, rows = Math.ceil(scalars.length / columns);
  // The grids share the cells, since many more would be slow to draw.
  const grids = Math.min(
    record.head.arrays.filter((each) => each.space === "shared" && each.bytes > 1024).length,
    4,
  );
  const rowsShown = Math.min(rows, Math.floor(MAX_CELLS / Math.max(grids, 1) / columns));
  const hasOwnRows = scalars.length > 1 && /\]\[0\]$/.test(scalars[0].path) &&
    scalars[columns]?.path.endsWith("[0]");
  let firstRow = 0, drawnStep = -1;

  const labels = Array.from({ length: rowsShown }, () => html("th", { scope: "row" }));
  const cells = Array.from({ length: rowsShown * columns }, () => html("td"));
  const table = document.createElement("table");
  makeCellsChoosable(table, tell);
  setChildren(
    table,
    scalars.length > 1 &&
      html(
        "tr",
        {},
        html("th"),
        ...Array.from({ length: columns }, (_, i) => html("th", {}, hasOwnRows ? i : `+${i}`)),
      ),
    ...labels.map((label, row) =>
      html("tr", {}, label, ...cells.slice(row * columns, (row + 1) * columns))
    ),
  );

  /** @param {number} row */
  const showFrom = (row) => firstRow = Math.max(Math.min(row, rows - rowsShown), 0);
  const pageButton = (/** @type {number} */ direction, /** @type {string} */ text) =>
    rows > rowsShown &&
    html("button", { click: () => (showFrom(firstRow + direction * rowsShown), draw()) }, text);
  const title = html(
    "h3",
    {},
    declaration(types, array),
    pageButton(-1, "earlier rows"),
    pageButton(1, "later rows"),
  );
  const element = html(
    "div",
    { class: "grid", "data-name": array.name },
    title,
    html("div", { class: classes({ scroller: true, tall: rows > TALL_ROWS }) }, table),
  );

  /** The lanes that read and write each cell in this step. */
  const findUsers = () => {
    /** @type {Map<number, Users>} */
    const users = new Map();
    for (const touch of session.step.touches) {
      if (
        touch.array.address !== array.address || touch.kind === "contents" ||
        touch.kind.startsWith("bad")
      ) continue;
      for (const lane of lanesIn(touch.lanes)) {
        const offset = record.offset(touch, lane);
        let index = countWhile(scalars, (scalar) => scalar.offset + scalar.type.bytes <= offset);
        for (; scalars[index]?.offset < offset + touch.bytes; index++) {
          const lanes = users.get(index) ?? { load: [], store: [] };
          lanes[touch.kind === "load" ? "load" : "store"].push(lane);
          users.set(index, lanes);
        }
      }
    }
    return users;
  };

  /** What each cell showed when it was last drawn. Few change in a step. @type {string[]} */
  const drawn = [];
  /** @param {number} i @param {Contents} contents @param {Users} users */
  const drawCell = (i, contents, { load, store }) => {
    const cell = cells[i], scalar = scalars[firstRow * columns + i];
    if (cell.hidden !== !scalar) cell.hidden = !scalar;
    if (!scalar) return;
    const { offset, type } = scalar, address = array.address + offset;
    const raced = (session.finding?.report.address ?? -1) - address;
    const faulty = raced >= 0 && raced < type.bytes;
    let signature = `${offset} ${load} ${store} ${faulty} ${session.showsAllDigits}`;
    for (let at = offset; at < offset + type.bytes; at++) {
      signature += ` ${contents.states[at] << 8 | contents.bytes[at]}`;
    }
    if (drawn[i] === signature) return;
    drawn[i] = signature;

    const look = lookIn(session, scalar, contents, offset, GRID_CELL_WIDTH),
      name = array.name + scalar.path;
    cell.className = classes({
      load: load.length,
      store: store.length,
      faulty,
      [look.mark || "plain"]: true,
    });
    if (cell.textContent !== look.text) cell.textContent = look.text;
    behaviours.set(cell, {
      describe: () =>
        `${name} = ${look.exact}${describeUse("Read", load)}${describeUse("Written", store)}`,
      choose: () =>
        session.toLastWrite(name, address, session.step.time - session.step.touches.length),
    });
  };

  /** Returns a cell that a new step touches, if there is one. */
  const draw = () => {
    const { step } = session, users = findUsers();
    const touchedRow = Math.floor(Math.min(...users.keys()) / columns);
    const isNewStep = drawnStep !== step.index,
      isShown = touchedRow >= firstRow && touchedRow < firstRow + rowsShown;
    if (isNewStep && users.size && !isShown) showFrom(touchedRow);
    drawnStep = step.index;
    for (const [row, label] of labels.entries()) {
      const text = scalars[(firstRow + row) * columns].path.replace(
        hasOwnRows ? /\[0\]$/ : /\.\w+$/,
        "",
      );
      if (label.textContent !== text) label.textContent = text;
    }
    const contents = history.shared.get(array.address)?.at(step.time);
    for (let i = 0; contents && i < cells.length; i++) {
      drawCell(i, contents, users.get(firstRow * columns + i) ?? NO_USERS);
    }
    return isNewStep ? table.querySelector(".store, .load") : null;
  };
  return { element, draw };
}
