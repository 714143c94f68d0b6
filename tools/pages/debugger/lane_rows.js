// The rows of the table of lanes: the thread's index, the step's accesses, and the variables.
import { lookIn, lookOf } from "./cells.js";
import { isAccessOf } from "./findings.js";
import { SET, UNSET } from "./history.js";
import { coordinates, dimensions, hasLane, WARP_SIZE } from "./lanes.js";
import { hasParts, partsOf, scalarsIn, scalarsInArray } from "./scalars.js";

/** @import {Look} from "./cells.js" */
/** @import {Spot} from "./findings.js" */
/** @import {Note, Touch} from "./record.js" */
/** @import {Part} from "./scalars.js" */
/** @import {Session} from "./session.js" */

/**
 * @typedef {object} Cell
 * @property {string} name what it shows, in full
 * @property {Look[]} looks
 * @property {string} [index]
 * @property {boolean} [isChanged]
 * @property {boolean} [isFaulty]
 * @property {() => void} [choose]
 *
 * @typedef {object} Row
 * @property {string} kind
 * @property {string} name
 * @property {string} note its type, or what the step does with it
 * @property {(lane: number) => Cell | undefined} cell
 * @property {number} [indent]
 * @property {{key: string, isOpen: boolean}} [fold] for an array or a struct
 */

const CELL_WIDTH = 6;
const MAX_PARTS = 64;
const MAX_SCALARS_OPEN_AT_FIRST = 4;

/** @type {Record<string, string>} */
export const VERBS = {
  load: "reads",
  store: "writes",
  atomic: "atomic",
  "bad load": "cannot read",
  "bad store": "cannot write",
};

/** @param {string} text @returns {Look[]} */
function plainLook(text) {
  return [{ text, exact: text, mark: "" }];
}

/** @param {Session} session @returns {Row[]} */
export function indexRows({ record: { head }, step }) {
  return [..."xyz"].slice(0, dimensions(head.blockDim)).map((axis, i) => {
    const name = `threadIdx.${axis}`;
    const cell = (/** @type {number} */ lane) => ({
      name,
      looks: plainLook(String(coordinates(head.blockDim, step.warp * WARP_SIZE + lane)[i])),
    });
    return { kind: "index", name, note: "", cell };
  });
}

/** Whether this is one of the two accesses of the race that is shown.
 * @param {Session} session @param {Touch} touch @param {number} lane */
function isRacing({ finding, record }, touch, lane) {
  if (finding?.report.address === undefined) return false;
  const { report, spot, noteSpots } = finding;
  const isIn = (/** @type {Spot | undefined} */ side, /** @type {Note} */ note) =>
    side?.step.index === touch.step && side.lane === lane && isAccessOf(note, touch);
  return record.covers(touch, lane, finding.report.address) &&
    (isIn(spot, report) || isIn(noteSpots[0], report.notes[0]));
}

/** @param {Session} session @param {Touch} touch @returns {Row} */
export function touchRow(session, touch) {
  const { record, history } = session, { array } = touch;
  const isBad = touch.kind.startsWith("bad");
  const cell = (/** @type {number} */ lane) => {
    if (!hasLane(touch.lanes, lane)) return undefined;
    const first = record.offset(touch, lane), bytes = history.bytesOf(touch, lane);
    const scalars = scalarsInArray(record.head.types, array, first, first + touch.bytes);
    const index = scalars.at(0)?.path ?? ` byte ${first}`, name = array.name + index;
    const state = hasLane(touch.unset, lane) ? UNSET : SET;
    return {
      name,
      index,
      looks: isBad
        ? plainLook("✕")
        : scalars.map((scalar) =>
          lookOf(session, scalar, bytes.subarray(scalar.offset - first), state, CELL_WIDTH)
        ),
      isFaulty: isBad || isRacing(session, touch, lane),
      choose: () => session.toLastWrite(name, array.address + first, touch.time),
    };
  };
  return {
    kind: touch.kind.replace("bad ", ""),
    name: array.name + (array.isSingle ? "" : "[…]"),
    note: VERBS[touch.kind],
    cell,
  };
}

/** @param {Session} session @param {number} variable @param {Map<string, boolean>} folds the reader's choices */
export function variableRows(session, variable, folds) {
  const { step, history, record } = session, { types, variables } = record.head;
  const contents = history.variableAt(variable, step.warp, step.index),
    { size, writers } = contents;

  /** @param {Part} part @param {number} indent @returns {Row[]} */
  const rowsOf = (part, indent) => {
    const { path: name, type, offset } = part, end = Math.min(offset + type.bytes, size);
    const isChanged = (/** @type {number} */ lane) =>
      writers.subarray(lane * size + offset, lane * size + end).includes(step.index);
    const row = { kind: "variable", name, note: type.name, indent };
    if (hasParts(type) || type.kind === "opaque") {
      const key = `${variable} ${name}`, parts = partsOf(types, part, 0, size);
      const isSmall = type.bytes <= 64 &&
        scalarsIn(types, part, 0, size).length <= MAX_SCALARS_OPEN_AT_FIRST;
      const isOpen = folds.get(key) ?? isSmall, shown = parts.slice(0, MAX_PARTS);
      const isCut = shown.length < parts.length || offset + type.bytes > size;
      const looks = plainLook(
        isOpen ? (isCut ? `only the first ${shown.length} are shown` : "") : "{…}",
      );
      const cell = (/** @type {number} */ lane) => ({
        name,
        looks,
        isChanged: !isOpen && isChanged(lane),
      });
      return [
        { ...row, cell, fold: { key, isOpen } },
        ...isOpen ? shown.flatMap((each) => rowsOf(each, indent + 1)) : [],
      ];
    }
    const cell = (/** @type {number} */ lane) => ({
      name,
      looks: [lookIn(session, part, contents, lane * size + offset, CELL_WIDTH)],
      isChanged: isChanged(lane),
      choose() {
        const writer =
          history.variableAt(variable, step.warp, step.index - 1).writers[lane * size + offset];
        const write = writer < 0 ? undefined : { step: record.steps[writer], lane };
        const isArgument = variables[variable].argument;
        session.toWrite(
          name,
          write,
          isArgument ? `${name} is as the launch passed it.` : `Nothing wrote ${name} before this.`,
        );
      },
    });
    return [{ ...row, cell }];
  };
  return rowsOf({
    path: variables[variable].name,
    type: types[variables[variable].type],
    offset: 0,
  }, 0);
}
