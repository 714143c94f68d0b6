// Where each warp of the block is at this moment.
import { html, setChildren } from "../common/dom.js";
import { ALL_LANES, hasLane } from "./lanes.js";
import { countWhile } from "./record.js";

/** @import {Session} from "./session.js" */

/** A bar with a stripe for each active lane. @param {number} lanes */
function laneBar(lanes) {
  const stops = ALL_LANES.map((lane) =>
    `var(${hasLane(lanes, lane) ? "--accent" : "--rule"}) 0 ${(lane + 1) * 100 / 32}%`
  );
  return html("span", { class: "bar", style: `background: linear-gradient(to right, ${stops})` });
}

/** @param {Session} session @param {number} warp */
function whereabouts({ step: now, record }, warp) {
  const steps = record.warps[warp],
    step = steps[countWhile(steps, (each) => each.index <= now.index) - 1];
  if (!step) return { state: "idle", text: "not begun", lanes: 0 };
  if (hasLane(now.block.ended, warp)) return { state: "idle", text: "ended", lanes: 0 };
  const { lanes } = step, line = step.stack.at(0)?.line ?? "?";
  if (hasLane(now.block.waiting, warp) && step.isBarrier) {
    return { state: "waits", text: `waits: ${line}`, lanes };
  }
  return { state: "runs", text: `line ${line}`, lanes };
}

/** @param {Session} session */
export function warpStrip(session) {
  const element = html("nav", { id: "warps", "aria-label": "Warps" });
  const buttons = session.record.warps.map((_, warp) =>
    html("button", {
      title: `Show warp ${warp} at this point of the program`,
      click: () => session.toWarp(warp),
    })
  );
  setChildren(element, html("h2", {}, "Warps"), html("div", {}, ...buttons));
  /** @type {string[]} */
  const drawn = [];
  const draw = () => {
    for (const [warp, button] of buttons.entries()) {
      const { state, text, lanes } = whereabouts(session, warp);
      button.className = state;
      button.setAttribute("aria-pressed", String(warp === session.step.warp));
      if (drawn[warp] === `${text} ${lanes}`) continue;
      drawn[warp] = `${text} ${lanes}`;
      setChildren(button, html("b", {}, warp), ` ${text}`, laneBar(lanes));
    }
  };
  return { element, draw };
}
