// Reads the emulator's record of one block. src/record/record_file.hpp gives the layout of its words.
import { WARP_SIZE } from "./lanes.js";

/**
 * In the JSON, a number in place of a type, variable or file is an index into its table.
 *
 * @typedef {{name: string, type: number, offset: number, firstBit: number, bits: number}} Member
 * @typedef {object} Type
 * @property {"opaque" | "bool" | "signed" | "unsigned" | "float" | "bfloat" | "pointer" | "array" | "record"} kind
 * @property {string} name
 * @property {number} bytes
 * @property {number} [element]
 * @property {Member[]} [members]
 * @property {Record<string, string>} [enumerators]
 *
 * @typedef {object} Variable
 * @property {string} name
 * @property {number} type
 * @property {number} bytes that were followed
 * @property {number[]} [argument] the bytes that the launch passed
 * @property {string} [pointer] its generic address, if it is in local memory
 *
 * @typedef {object} MemoryArray
 * @property {string} name
 * @property {"shared" | "global" | "constant"} space
 * @property {number} address in that space
 * @property {string} pointer its generic address
 * @property {number} bytes
 * @property {number} element
 * @property {boolean} isSingle
 *
 * @typedef {{name: string, file: number, line: number, variables: number[]}} Frame
 * @typedef {{message: string, file?: string, line?: number, operation?: number, block?: number, thread?: number, kernel?: string, launch?: number}} Note
 * @typedef {Note & {severity: string, kind: string, notes: Note[], fix: string, address?: number}} Report
 *
 * @typedef {object} Head
 * @property {string} kernel
 * @property {number} launch
 * @property {number} operation
 * @property {number} block
 * @property {number[]} gridDim
 * @property {number[]} blockDim
 * @property {boolean} hasEnded
 * @property {number} maxSteps
 * @property {{name: string, launches: number, blocks: number}[]} kernels
 * @property {Report[]} reports
 * @property {Frame[][]} places each is a stack, from the inside out
 * @property {Variable[]} variables
 * @property {MemoryArray[]} arrays
 * @property {Type[]} types
 * @property {{path: string, text: string}[]} files
 */

/**
 * @typedef {object} Values
 * @property {number} step the index of the step that they belong to
 * @property {number} lanes
 * @property {number} unset
 * @property {number} valueBytes 0 if they were not kept
 * @property {number} rows where they are among the words
 *
 * @typedef {Values & {variable: number, offset: number}} Change
 * @typedef {Values & {array: MemoryArray, kind: string, bytes: number, start: number, time: number}} Touch
 *
 * @typedef {object} Step
 * @property {number} index
 * @property {number} warp
 * @property {number} lanes
 * @property {Frame[]} stack
 * @property {boolean} isBarrier
 * @property {number} leftOut for a warp's summary of a gap, the block's steps there; or else 0
 * @property {{waiting: number, ended: number, barriers: number}} block the state after the step
 * @property {Change[]} changes
 * @property {Touch[]} touches
 * @property {number} time the touches so far, with this step's
 */

const TOUCH_KINDS = ["load", "store", "atomic", "contents", "bad load", "bad store"];

export class BlockRecord {
  /** @param {Head} head @param {ArrayBuffer} buffer */
  constructor(head, buffer) {
    this.head = head;
    this.words = new Uint32Array(buffer);
    this.threads = head.blockDim[0] * head.blockDim[1] * head.blockDim[2];
    /** @type {Step[]} */
    this.steps = [];
    /** The steps of each warp. @type {Step[][]} */
    this.warps = Array.from({ length: Math.ceil(this.threads / WARP_SIZE) }, () => []);
    this.leftOut = 0;
    this.kept = 0;
    this.#readSteps();
  }

  #readSteps() {
    const { head, words } = this;
    let at = 1 + words[0] * WARP_SIZE, time = 0, gap = 0;
    let block = { waiting: 0, ended: 0, barriers: 0 };
    const readValues = () => {
      const lanes = words[at++], size = words[at++], valueBytes = size & 0xff;
      const unset = size >> 8 ? words[at++] : 0, rows = at;
      at += 2 * Math.ceil(valueBytes / 4);
      return { step: this.steps.length, lanes, unset, valueBytes, rows };
    };
    const readChange = () => {
      const variable = words[at++], offset = words[at++];
      return Object.assign(readValues(), { variable, offset });
    };
    const readTouch = () => {
      const code = words[at++], start = words[at++] + (words[at++] | 0) * 2 ** 32;
      const values = readValues();
      at += 2;
      const array = head.arrays[code >>> 8], kind = TOUCH_KINDS[code & 7];
      return Object.assign(values, { array, kind, bytes: code >> 3 & 31, start, time: time++ });
    };
    while (at < words.length) {
      const code = words[at++], lanes = words[at++], counts = words[at++];
      if (code & 0x40) block = { waiting: words[at++], ended: words[at++], barriers: words[at++] };
      const newlyLeftOut = code & 0x80 ? words[at++] : 0;
      gap = code & 0x80 ? newlyLeftOut || gap : 0;
      this.leftOut += newlyLeftOut;
      this.kept += gap ? 0 : 1;
      const changes = Array.from({ length: counts >>> 16 }, readChange);
      const touches = Array.from({ length: counts & 0xffff }, readTouch);
      const step = {
        index: this.steps.length,
        warp: code & 31,
        lanes,
        stack: head.places[code >>> 8],
        isBarrier: (code & 0x20) !== 0,
        leftOut: gap,
        block,
        changes,
        touches,
        time,
      };
      this.steps.push(step);
      this.warps[step.warp].push(step);
    }
  }

  /** The lanes of a warp that are threads. @param {number} warp */
  presentLanes(warp) {
    return -1 >>> WARP_SIZE - Math.min(this.threads - warp * WARP_SIZE, WARP_SIZE);
  }

  /** One word of a lane's value. @param {Values} values @param {number} lane @param {number} row */
  word(values, lane, row) {
    const at = values.rows + 2 * row;
    return this.words[at] + this.words[1 + this.words[at + 1] * WARP_SIZE + lane] >>> 0;
  }

  /** @param {Values} values @param {number} lane @param {number} index */
  byte(values, lane, index) {
    return this.word(values, lane, index >> 2) >>> 8 * (index & 3) & 0xff;
  }

  /** @param {Values} values @param {number} lane */
  bytes(values, lane) {
    return Uint8Array.from({ length: values.valueBytes }, (_, i) => this.byte(values, lane, i));
  }

  /** Where a lane's access is, from the start of the array. @param {Touch} touch @param {number} lane */
  offset(touch, lane) {
    return touch.start + (this.word(touch, lane, Math.ceil(touch.valueBytes / 4)) | 0);
  }

  /** Whether a lane's access holds this address. @param {Touch} touch @param {number} lane @param {number} address */
  covers(touch, lane, address) {
    const within = address - touch.array.address - this.offset(touch, lane);
    return within >= 0 && within < touch.bytes;
  }
}

/**
 * How many of the items, from the first on, pass a test that the later ones all fail.
 * @template T @param {T[]} items @param {(item: T) => boolean} test
 */
export function countWhile(items, test) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = low + high >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
