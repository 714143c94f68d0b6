// The step's global accesses as they fall on sectors, and the block's shared arrays.
import { html, setChildren } from "../common/dom.js";
import { drawSectors, SECTOR_BYTES } from "../common/lane_drawings.js";
import { counted } from "../common/words.js";
import { VERBS } from "./lane_rows.js";
import { ALL_LANES, hasLane } from "./lanes.js";
import { pathAt } from "./scalars.js";
import { sharedGrid } from "./shared_grid.js";

/** @import {BlockRecord, Touch} from "./record.js" */
/** @import {Session} from "./session.js" */

const MAX_DRAWINGS = 6;

/** @param {BlockRecord} record @param {Touch} touch */
function drawRequest(record, touch) {
  const { array } = touch, lead = array.address % SECTOR_BYTES;
  const offsets = ALL_LANES.map((lane) =>
    hasLane(touch.lanes, lane) ? record.offset(touch, lane) + lead : null
  );
  const name = (/** @type {number} */ offset) =>
    array.name + pathAt(record.head.types, array, offset - lead);
  const { count, drawing } = drawSectors(offsets, touch.bytes, name);
  const used = [...new Set(offsets.filter((offset) => offset !== null))].sort((a, b) => a - b);
  const range = [...new Set([used[0], used[used.length - 1]])].map(name).join(" … ");
  const summary = `${counted(count, "sector")}, with ${used.length * touch.bytes} of ${
    count * SECTOR_BYTES
  } bytes used`;
  return html(
    "div",
    { class: "request" },
    html("h3", {}, `${VERBS[touch.kind]} `, html("code", {}, range), html("small", {}, summary)),
    drawing,
  );
}

/** @param {Session} session @param {(text: string) => void} tell */
export function memoryPanel(session, tell) {
  const { record } = session;
  const grids = record.head.arrays.filter((array) => array.space === "shared").map((array) =>
    sharedGrid(session, array, tell)
  );
  const requests = html("div", { id: "requests" });
  const legend = [["load", "read"], ["store", "written"]].map(([mark, meaning]) =>
    html("span", {}, html("span", { class: `sample ${mark}` }, "7"), meaning)
  );
  const element = html(
    "section",
    { id: "memory", class: "panel scroller" },
    grids.length > 0 &&
      html(
        "header",
        {},
        html(
          "h2",
          {},
          "Shared memory ",
          html("small", {}, "Choose a cell to go to the step that last wrote it"),
        ),
        html("div", { class: "legend" }, ...legend),
      ),
    html("div", { id: "grids" }, ...grids.map((grid) => grid.element)),
    html(
      "header",
      {},
      html(
        "h2",
        {},
        "Global memory ",
        html("small", {}, "A box is a 32-byte sector, and a number the lane that uses a word"),
      ),
    ),
    requests,
  );

  const draw = () => {
    const touches = session.step.touches.filter((touch) =>
      touch.array.space === "global" && !touch.kind.startsWith("bad")
    );
    setChildren(
      requests,
      ...touches.slice(0, MAX_DRAWINGS).map((touch) => drawRequest(record, touch)),
      touches.length > MAX_DRAWINGS &&
        html("p", { class: "quiet" }, `and ${touches.length - MAX_DRAWINGS} more requests`),
      touches.length === 0 && html("p", { class: "quiet" }, "This step makes no request."),
    );
    const touched = grids.map((grid) => grid.draw()).filter((cell) => cell !== null);
    if (touched.length === 0 && touches.length > 0) touched.push(requests.children[0]);
    for (const part of touched.reverse()) {
      part.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  };
  return { element, draw };
}
