// What the variables and shared memory held at any step, and which step wrote it.
import { hasLane, lanesIn, WARP_SIZE } from "./lanes.js";
import { countWhile } from "./record.js";

/** @import {BlockRecord, Change, Step, Touch} from "./record.js" */

/** What is known of a byte. One that is unset was computed from something that nothing wrote. */
export const UNWRITTEN = 0, SET = 1, UNSET = 2;

/** @typedef {{bytes: Uint8Array, states: Uint8Array}} Contents */

const STORES_BETWEEN_COPIES = 1024;

/** One shared array through time. It replays the stores, from the last copy that it has made. */
class SharedHistory {
  /** @param {BlockRecord} record @param {number} size */
  constructor(record, size) {
    this.record = record;
    /** @type {Touch[]} */
    this.stores = [];
    /** @type {Contents[]} */
    this.copies = [{ bytes: new Uint8Array(size), states: new Uint8Array(size) }];
    this.now = structuredClone(this.copies[0]);
    this.replayed = 0;
  }

  /** Before the touch of this time. It is valid until the next call. @param {number} time */
  at(time) {
    const wanted = countWhile(this.stores, (store) => store.time < time);
    const copy = Math.min(Math.floor(wanted / STORES_BETWEEN_COPIES), this.copies.length - 1);
    if (wanted < this.replayed || copy * STORES_BETWEEN_COPIES > this.replayed) {
      this.now = structuredClone(this.copies[copy]);
      this.replayed = copy * STORES_BETWEEN_COPIES;
    }
    while (this.replayed < wanted) {
      this.#replay(this.stores[this.replayed++]);
      if (this.replayed === this.copies.length * STORES_BETWEEN_COPIES) {
        this.copies.push(structuredClone(this.now));
      }
    }
    return this.now;
  }

  /** @param {Touch} store */
  #replay(store) {
    const { bytes, states } = this.now;
    for (let lane = 0; lane < WARP_SIZE; lane++) {
      if (!hasLane(store.lanes, lane)) continue;
      const offset = this.record.offset(store, lane),
        state = hasLane(store.unset, lane) ? UNSET : SET;
      for (let i = 0; i < store.bytes; i++) {
        bytes[offset + i] = this.record.byte(store, lane, i);
        states[offset + i] = state;
      }
    }
  }
}

export class BlockHistory {
  /** @param {BlockRecord} record */
  constructor(record) {
    this.record = record;
    /** By variable and warp. @type {Change[][]} */
    this.changes = [];
    /** By address. @type {Map<number, SharedHistory>} */
    this.shared = new Map();
    for (const array of record.head.arrays) {
      if (array.space === "shared") {
        this.shared.set(array.address, new SharedHistory(record, array.bytes));
      }
    }
    for (const step of record.steps) {
      for (const change of step.changes) {
        (this.changes[change.variable * WARP_SIZE + step.warp] ??= []).push(change);
      }
      for (const touch of step.touches) {
        if (touch.kind === "store" || touch.kind === "contents") {
          this.shared.get(touch.array.address)?.stores.push(touch);
        }
      }
    }
    for (const history of this.shared.values()) history.at(Infinity); // makes the copies
  }

  /**
   * A variable in each lane of a warp, lane after lane, and the step that wrote each byte.
   * @param {number} variable @param {number} warp @param {number} index of the last step that counts
   */
  variableAt(variable, warp, index) {
    const { bytes: size, argument } = this.record.head.variables[variable];
    const bytes = new Uint8Array(WARP_SIZE * size), states = new Uint8Array(bytes.length);
    const writers = new Int32Array(bytes.length).fill(-1);
    for (let lane = 0; argument && lane < WARP_SIZE; lane++) bytes.set(argument, lane * size);
    if (argument) states.fill(SET);

    const changes = this.changes[variable * WARP_SIZE + warp] ?? [];
    const missing = new Int32Array(size).fill(this.record.presentLanes(warp));
    let incomplete = size;
    for (
      let i = countWhile(changes, (change) => change.step <= index);
      i-- > 0 && incomplete > 0;
    ) {
      const change = changes[i];
      for (let at = change.offset; at < change.offset + change.valueBytes; at++) {
        if ((missing[at] & change.lanes) === 0) continue;
        for (const lane of lanesIn(missing[at] & change.lanes)) {
          bytes[lane * size + at] = this.record.byte(change, lane, at - change.offset);
          states[lane * size + at] = hasLane(change.unset, lane) ? UNSET : SET;
          writers[lane * size + at] = change.step;
        }
        missing[at] &= ~change.lanes;
        if (missing[at] === 0) incomplete--;
      }
    }
    return { bytes, states, writers, size };
  }

  /** The bytes that a lane loaded or stored. @param {Touch} touch @param {number} lane */
  bytesOf(touch, lane) {
    const shared = touch.kind === "load" && this.shared.get(touch.array.address);
    if (!shared) return this.record.bytes(touch, lane);
    const offset = this.record.offset(touch, lane);
    return shared.at(touch.time).bytes.slice(offset, offset + touch.bytes);
  }

  /**
   * The last write to an address before some time, and its lane.
   * @param {number} address @param {number} time @returns {{step: Step, lane: number} | undefined}
   */
  lastWrite(address, time) {
    const { record } = this;
    for (let index = countWhile(record.steps, (step) => step.time < time); index >= 0; index--) {
      for (const touch of record.steps[index]?.touches.toReversed() ?? []) {
        const within = address - touch.array.address;
        if (
          touch.time >= time || touch.kind.endsWith("load") || within < 0 ||
          within >= touch.array.bytes
        ) continue;
        for (let lane = WARP_SIZE - 1; lane >= 0; lane--) {
          if (hasLane(touch.lanes, lane) && record.covers(touch, lane, address)) {
            // A bulk copy is spread over the lanes, though one thread makes it.
            const step = record.steps[index];
            return { step, lane: hasLane(step.lanes, lane) ? lane : lanesIn(step.lanes)[0] };
          }
        }
      }
    }
  }
}
