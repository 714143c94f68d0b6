// Where the reader is in the record, and the ways to move. The views draw this, and change nothing else.
import { locateReports } from "./findings.js";
import { findFirstNaN } from "./first_nan.js";
import { BlockHistory } from "./history.js";
import { describeIndex, hasLane, WARP_SIZE } from "./lanes.js";
import { countWhile } from "./record.js";

/** @import {BlockRecord, Step} from "./record.js" */
/** @import {Spot} from "./findings.js" */

/** @param {Step} step @param {number} file @param {number} line */
function isAtLine({ stack: [frame], leftOut }, file, line) {
  return frame?.file === file && frame.line === line && !leftOut;
}

export class Session {
  /** @param {BlockRecord} record @param {() => void} onChange */
  constructor(record, onChange) {
    this.record = record;
    this.onChange = onChange;
    this.history = new BlockHistory(record);
    this.findings = locateReports(record);
    this.firstNaN = findFirstNaN(record);

    /** The report that is shown. */
    this.finding = this.findings.at(0);
    this.step = this.finding?.spot?.step ?? record.steps[0];
    /** The lane that is marked, or -1. */
    this.lane = this.finding?.spot?.lane ?? -1;
    /** Whether to pass over the steps that leave that lane out. */
    this.followsLane = false;
    /** The frame of the stack that is shown, from the inside. */
    this.depth = 0;
    this.showsAllDigits = false;
    this.message = "";
    /** Where each jump came from. @type {Spot[]} */
    this.trail = [];
  }

  get frame() {
    return this.step.stack.at(this.depth);
  }

  get warpSteps() {
    return this.record.warps[this.step.warp];
  }

  /** The step's index among those of its warp. */
  get position() {
    return countWhile(this.warpSteps, (step) => step.index < this.step.index);
  }

  /** "thread (1,2)". @param {number} lane @param {number} warp */
  describeThread(lane, warp = this.step.warp) {
    return `thread ${describeIndex(this.record.head.blockDim, warp * WARP_SIZE + lane)}`;
  }

  /** @param {Partial<Session>} changes */
  update(changes) {
    Object.assign(this, { message: "" }, changes);
    this.onChange();
  }

  /** @param {Step | undefined} step @param {string} message for when there is none */
  move(step, message = "") {
    this.update(step ? { step, depth: 0 } : { message });
  }

  /** A move that can be undone. @param {{step: Step, lane?: number}} spot */
  jump({ step, lane = this.lane }, message = "") {
    this.trail.push({ step: this.step, lane: this.lane });
    this.update({ step, lane, depth: 0, message });
  }

  undoJump() {
    this.update({ ...this.trail.pop(), depth: 0 });
  }

  /** The warp's next step that passes a test. @param {number} direction 1 or -1 @param {(step: Step) => boolean} test */
  #seek(direction, test, from = this.position) {
    const steps = this.warpSteps;
    for (let i = from + direction; i >= 0 && i < steps.length; i += direction) {
      if ((!this.followsLane || hasLane(steps[i].lanes, this.lane)) && test(steps[i])) {
        return steps[i];
      }
    }
  }

  /** @param {number} direction @param {string} what */
  #noMore(direction, what) {
    const who = this.followsLane ? `Lane ${this.lane}` : `Warp ${this.step.warp}`;
    return `${who} has no ${direction > 0 ? "later" : "earlier"} ${what}.`;
  }

  /** @param {number} direction */
  stepInto(direction) {
    this.move(this.#seek(direction, () => true), this.#noMore(direction, "step"));
  }

  /** Stays in the frame that is shown, or leaves it. @param {number} direction */
  stepOver(direction) {
    const depth = this.step.stack.length - this.depth;
    this.move(
      this.#seek(direction, (step) => step.stack.length <= depth),
      this.#noMore(direction, "step"),
    );
  }

  /** @param {number} direction */
  toBarrier(direction) {
    this.move(this.#seek(direction, (step) => step.isBarrier), this.#noMore(direction, "barrier"));
  }

  /** To the warp's first step for -1, and its last for 1. @param {number} direction */
  toEnd(direction) {
    this.move(this.#seek(-direction, () => true, direction > 0 ? this.warpSteps.length : -1));
  }

  /** It goes round, and to another warp if this one never runs the line.
   * @param {number} file @param {number} line @param {number} direction */
  toLine(file, line, direction) {
    const test = (/** @type {Step} */ step) => isAtLine(step, file, line);
    const next = this.#seek(direction, test);
    if (next) return this.jump({ step: next });
    const again = this.#seek(direction, test, direction > 0 ? -1 : this.warpSteps.length);
    if (again) {
      return this.jump(
        { step: again },
        `This is the ${direction > 0 ? "first" : "last"} time that the warp runs line ${line}.`,
      );
    }
    const other = this.record.steps.find(test);
    if (other) {
      return this.jump({ step: other }, `Line ${line} is first run by warp ${other.warp}.`);
    }
    this.update({
      message: `No ${
        this.record.leftOut ? "step that was kept" : "thread of this block"
      } runs line ${line}.`,
    });
  }

  /** To the same visit of the same line, if that warp makes it. @param {number} warp */
  toWarp(warp) {
    const steps = this.record.warps[warp], here = this.step, [frame] = here.stack;
    const isAlike = (/** @type {Step} */ step) =>
      step.block.barriers - +step.isBarrier <= here.block.barriers &&
      frame && isAtLine(step, frame.file, frame.line);
    const visit = this.warpSteps.filter(isAlike).indexOf(here);
    const latest = steps[Math.max(countWhile(steps, (step) => step.index <= here.index) - 1, 0)];
    const same = steps.filter(isAlike)[visit];
    if (!same && latest) {
      return this.update({
        step: latest,
        depth: 0,
        message: `Warp ${warp} does not come to that point, so this is where it was then.`,
      });
    }
    this.move(same, `Warp ${warp} never started.`);
  }

  /** @param {string} name @param {Spot | undefined} write @param {string} otherwise */
  toWrite(name, write, otherwise) {
    if (!write) return this.update({ message: otherwise });
    if (write.step.leftOut) {
      return this.jump(
        { step: write.step },
        `${name} was last written in the steps that were left out here.`,
      );
    }
    this.jump(
      write,
      `${name} was written here, by ${this.describeThread(write.lane, write.step.warp)}.`,
    );
  }

  /** @param {string} name @param {number} address @param {number} time */
  toLastWrite(name, address, time) {
    const isShared = this.record.head.arrays.some((array) =>
      array.space === "shared" && address >= array.address && address < array.address + array.bytes
    );
    const otherwise = isShared
      ? `Nothing wrote ${name} before this.`
      : `No ${this.record.leftOut ? "kept " : ""}step of this block wrote ${name} before this.`;
    this.toWrite(name, this.history.lastWrite(address, time), otherwise);
  }
}
