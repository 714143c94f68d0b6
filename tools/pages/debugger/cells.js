// A cell shows one value, in the table of lanes or in a grid. Choosing it goes to the step that wrote it.
import { SET, UNSET, UNWRITTEN } from "./history.js";
import { scalarText } from "./values.js";

/** @import {Contents} from "./history.js" */
/** @import {Part} from "./scalars.js" */
/** @import {Session} from "./session.js" */

/** @typedef {{text: string, exact: string, mark: "" | "unwritten" | "unset" | "nan"}} Look */

/** @param {Session} session @param {Part} scalar @param {Uint8Array} bytes @param {number} state @param {number} width @returns {Look} */
export function lookOf(session, scalar, bytes, state, width) {
  if (state === UNWRITTEN) {
    return { text: "·", exact: "nothing has written it yet", mark: "unwritten" };
  }
  if (state === UNSET) {
    return { text: "?", exact: "unset: it comes from something that nothing wrote", mark: "unset" };
  }
  const { head } = session.record;
  const text = scalarText(head, scalar, bytes, session.showsAllDigits ? 0 : width);
  return {
    text,
    get exact() {
      return scalarText(head, scalar, bytes);
    },
    mark: text === "NaN" ? "nan" : "",
  };
}

/** @param {Session} session @param {Part} scalar @param {Contents} contents @param {number} at @param {number} width */
export function lookIn(session, scalar, { bytes, states }, at, width) {
  const end = at + scalar.type.bytes;
  const state = states.subarray(at, end).reduce(
    (all, each) => all === each ? all : UNSET,
    states[at] ?? SET,
  );
  return lookOf(session, scalar, bytes.slice(at, end), state, width);
}

/** @typedef {{describe: () => string, choose?: () => void}} Behaviour */
/** @type {WeakMap<Element, Behaviour>} */
export const behaviours = new WeakMap();

/**
 * Lets the mouse choose a table's cells, and the keyboard once Tab has reached the table.
 * @param {HTMLTableElement} table @param {(text: string) => void} tell
 */
export function makeCellsChoosable(table, tell) {
  const cellOf = (/** @type {Event} */ event) =>
    /** @type {Element} */ (event.target).closest("td") ?? table;
  table.addEventListener("mousedown", (event) => event.preventDefault()); // the arrows keep stepping
  table.addEventListener("click", (event) => behaviours.get(cellOf(event))?.choose?.());
  table.addEventListener("mousemove", (event) => {
    const behaviour = behaviours.get(cellOf(event));
    if (behaviour && (event.movementX || event.movementY)) tell(behaviour.describe());
  });

  let row = 0, column = 0;
  const moveCursor = (down = 0, across = 0) => {
    const rows = [...table.rows].map((each) =>
      [...each.cells].filter((cell) => behaviours.has(cell))
    ).filter((cells) => cells.length);
    row = Math.max(Math.min(row + down, rows.length - 1), 0);
    const last = (rows[row]?.length ?? 1) - 1;
    if (across) column = Math.max(Math.min(column + across, last), 0);
    const cell = rows[row]?.[Math.min(column, last)];
    table.querySelector("[data-cursor]")?.removeAttribute("data-cursor");
    cell?.setAttribute("data-cursor", "");
    cell?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const behaviour = cell && behaviours.get(cell);
    tell(behaviour?.describe() ?? "");
    return behaviour;
  };
  /** @type {Record<string, () => unknown>} */
  const keys = {
    ArrowUp: () => moveCursor(-1, 0),
    ArrowDown: () => moveCursor(1, 0),
    ArrowLeft: () => moveCursor(0, -1),
    ArrowRight: () => moveCursor(0, 1),
    Enter: () => moveCursor()?.choose?.(),
    Escape: () => table.blur(),
  };
  table.tabIndex = 0;
  table.addEventListener("focus", () => moveCursor());
  table.addEventListener("keydown", (event) => {
    if (event.target !== table || !keys[event.key]) return;
    keys[event.key]();
    event.preventDefault();
  });
}
