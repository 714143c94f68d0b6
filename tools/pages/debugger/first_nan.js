// New memory reads as NaN too, but counts as unset, and is passed over here.
import { hasLane, WARP_SIZE } from "./lanes.js";
import { scalarsIn, scalarsInArray } from "./scalars.js";
import { scalarValue } from "./values.js";

/** @import {BlockRecord, Values} from "./record.js" */
/** @import {Part} from "./scalars.js" */

/** Every format's NaN has these bits set, in one half of a word or the other. @param {number} word */
function mayHoldNaN(word) {
  return (word & 0x7c00_0000) === 0x7c00_0000 || (word & 0x7c00) === 0x7c00;
}

/** @param {import("./record.js").Type[]} types @param {number} index @returns {number} the size of its smallest float */
function smallestFloat(types, index) {
  const { kind, bytes, element = 0, members = [] } = types[index];
  if (kind === "float" || kind === "bfloat") return bytes;
  const inner = kind === "array" ? [element] : members.map((member) => member.type);
  return Math.min(...inner.map((each) => smallestFloat(types, each)));
}

/** The first step at which a lane computes, loads or stores a NaN. @param {BlockRecord} record */
export function findFirstNaN(record) {
  const { types, variables } = record.head;
  const smallest = types.map((_, index) => smallestFloat(types, index));

  /** @param {Values} values @param {number} type @param {(lane: number) => [number, Part[]]} scalarsOf */
  const laneWithNaN = (values, type, scalarsOf) => {
    const bits = smallest[type] === 2 ? -1 : 0xffff_0000;
    for (let row = 0; smallest[type] < Infinity && 4 * row < values.valueBytes; row++) {
      for (let lane = 0; lane < WARP_SIZE; lane++) {
        if (
          !hasLane(values.lanes & ~values.unset, lane) ||
          !mayHoldNaN(record.word(values, lane, row) & bits)
        ) continue;
        const [first, scalars] = scalarsOf(lane), bytes = record.bytes(values, lane);
        if (
          scalars.some((scalar) =>
            Number.isNaN(scalarValue(scalar, bytes.subarray(scalar.offset - first)))
          )
        ) return lane;
      }
    }
    return -1;
  };

  for (const step of record.steps) {
    for (const touch of step.touches) {
      const lane = laneWithNaN(touch, touch.array.element, (lane) => {
        const first = record.offset(touch, lane);
        return [first, scalarsInArray(types, touch.array, first, first + touch.bytes)];
      });
      if (lane >= 0) return { step, lane };
    }
    for (const change of step.changes) {
      const { type } = variables[change.variable], first = change.offset;
      const whole = { path: "", type: types[type], offset: 0 };
      const lane = laneWithNaN(
        change,
        type,
        () => [first, scalarsIn(types, whole, first, first + change.valueBytes)],
      );
      if (lane >= 0) return { step, lane };
    }
  }
}
