// Finds the steps that the emulator's reports are about. A report gives only a thread and a line.
import { hasLane, WARP_SIZE } from "./lanes.js";

/** @import {BlockRecord, Note, Report, Step, Touch} from "./record.js" */
/** @typedef {{step: Step, lane: number}} Spot */
/** @typedef {{report: Report, spot?: Spot, noteSpots: (Spot | undefined)[]}} Finding */

const KINDS_OF_UNSET_VALUE = ["uninitialized_value", "division_by_zero", "wrong_mask"];

/** @param {BlockRecord} record @param {Note} note */
export function isInBlock({ head }, note) {
  return note.operation === head.operation && note.block === head.block;
}

/** Whether a touch is of the kind that one side of a race names. @param {Note} note @param {Touch} touch */
export function isAccessOf(note, touch) {
  return / reads (byte|it)/.test(note.message) === (touch.kind === "load");
}

/** Where the thread ran the line, and touched the address if there is one.
 * @param {BlockRecord} record @param {Note} note @param {number} [address] @returns {Spot[]} */
function spotsOf(record, note, address) {
  if (!isInBlock(record, note) || note.thread === undefined) return [];
  const lane = note.thread % WARP_SIZE;
  const touchesAddress = (/** @type {Step} */ step) =>
    address === undefined ||
    step.touches.some((touch) =>
      hasLane(touch.lanes, lane) && isAccessOf(note, touch) && record.covers(touch, lane, address)
    );
  return record.warps[Math.floor(note.thread / WARP_SIZE)].filter((step) => {
    const [frame] = step.stack;
    return !step.leftOut && hasLane(step.lanes, lane) && frame?.line === note.line &&
      record.head.files[frame.file].path === note.file && touchesAddress(step);
  }).map((step) => ({ step, lane }));
}

/** Two accesses race only if no barrier comes between them, and the reported one is the later.
 * @param {Spot[]} laters @param {Spot[]} earliers */
function racingPair(laters, earliers) {
  const byBarriers = new Map();
  let next = 0;
  for (const later of laters) {
    for (; next < earliers.length && earliers[next].step.index <= later.step.index; next++) {
      byBarriers.set(earliers[next].step.block.barriers, earliers[next]);
    }
    const earlier = byBarriers.get(later.step.block.barriers);
    if (earlier) return [later, /** @type {Spot} */ (earlier)];
  }
  return [laters[0], earliers[0]];
}

/** @param {BlockRecord} record @param {Report} report @returns {Finding} */
function locate(record, report) {
  const spots = spotsOf(record, report, report.address);
  const noteSpots = report.notes.map((note) => spotsOf(record, note).at(0));
  if (report.address !== undefined) {
    const [spot, other] = racingPair(spots, spotsOf(record, report.notes[0], report.address));
    const isFree = / frees /.test(report.message); // which is no access
    return {
      report,
      spot: isFree ? spotsOf(record, report).at(0) : spot,
      noteSpots: noteSpots.with(0, other),
    };
  }
  const meetsUnset = (/** @type {Spot} */ { step, lane }) =>
    [...step.touches, ...step.changes].some((values) => hasLane(values.unset & values.lanes, lane));
  const first = KINDS_OF_UNSET_VALUE.includes(report.kind) ? spots.find(meetsUnset) : undefined;
  // Any other report from a block that never ended is about what stopped it.
  return { report, spot: first ?? spots.at(record.head.hasEnded ? 0 : -1), noteSpots };
}

/** Errors in this block come first. @param {BlockRecord} record */
export function locateReports(record) {
  const rank = (/** @type {Finding} */ { report }) =>
    (isInBlock(record, report) ? 0 : 2) + (report.severity === "error" ? 0 : 1);
  return record.head.reports.map((report) => locate(record, report)).sort((a, b) =>
    rank(a) - rank(b)
  );
}
