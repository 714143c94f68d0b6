// The buttons, and the keys that do the same.
import { html } from "../common/dom.js";
import { grouped } from "../common/words.js";

/** @import {Session} from "./session.js" */

/**
 * @typedef {object} Command
 * @property {string} key
 * @property {string} does
 * @property {string} [label] if it has a button
 * @property {() => void} run
 * @property {() => boolean} [isPossible]
 */

/** @param {Session} session @param {HTMLElement} lineInput @returns {Command[]} */
function commandsOf(session, lineInput) {
  const { record, firstNaN } = session, warps = record.warps.length;
  const hasCalls = () => record.head.places.some((stack) => stack.length > 1);
  const hasBarriers = record.steps.some((step) => step.isBarrier);
  return [
    { key: "Home", label: "Start", does: "the warp's first step", run: () => session.toEnd(-1) },
    {
      key: "B",
      label: "‹ Barrier",
      does: "the barrier before",
      run: () => session.toBarrier(-1),
      isPossible: () => hasBarriers,
    },
    { key: "O", does: "back, over calls", run: () => session.stepOver(-1) },
    { key: "ArrowLeft", label: "← Back", does: "one step back", run: () => session.stepInto(-1) },
    { key: "ArrowRight", label: "Step →", does: "one step on", run: () => session.stepInto(1) },
    {
      key: "o",
      label: "Over",
      does: "on, over calls",
      run: () => session.stepOver(1),
      isPossible: hasCalls,
    },
    {
      key: "b",
      label: "Barrier ›",
      does: "the next barrier",
      run: () => session.toBarrier(1),
      isPossible: () => hasBarriers,
    },
    { key: "End", label: "End", does: "the warp's last step", run: () => session.toEnd(1) },
    {
      key: "n",
      label: "First NaN",
      does: "the block's first NaN",
      run: () => firstNaN && session.jump(firstNaN, "This is the block's first NaN."),
      isPossible: () => !!firstNaN,
    },
    {
      key: "u",
      label: "Undo jump",
      does: "where the last jump came from",
      run: () => session.undoJump(),
      isPossible: () => session.trail.length > 0,
    },
    {
      key: "d",
      label: "All digits",
      does: "all digits, or rounded values",
      run: () => session.update({ showsAllDigits: !session.showsAllDigits }),
    },
    { key: "w", does: "the next warp", run: () => session.toWarp((session.step.warp + 1) % warps) },
    {
      key: "W",
      does: "the warp before",
      run: () => session.toWarp((session.step.warp + warps - 1) % warps),
    },
    { key: "g", does: "to a line, by its number", run: () => lineInput.focus() },
  ];
}

/** @param {string} key */
function keyName(key) {
  return /^[A-Z]$/.test(key)
    ? `Shift+${key}`
    : key.replace("ArrowLeft", "←").replace("ArrowRight", "→").replace(/^.$/, (letter) =>
      letter.toUpperCase());
}

/** @param {Command[]} commands */
function helpList(commands) {
  const entries = [
    ...commands.map(({ key, does }) => [keyName(key), does]),
    ["a line", "the next time that the warp runs it; with Shift, the time before"],
    ["a value", "the step that last wrote it"],
    ["a lane's number", "steps that lane alone, until you choose it again"],
    ["Tab", "into a table, where the arrows move, Enter chooses and Esc leaves"],
  ];
  const items = entries.flatMap((
    [key, does],
  ) => [html("dt", {}, html("kbd", {}, key)), html("dd", {}, does)]);
  return html(
    "details",
    { id: "help" },
    html("summary", {}, "Keys"),
    html("dl", { class: "panel" }, ...items),
  );
}

/** @param {Session} session */
export function controls(session) {
  const lineInput = Object.assign(document.createElement("input"), {
    type: "number",
    min: 1,
    placeholder: "line",
    ariaLabel: "Go to line",
  });
  lineInput.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && lineInput.value) {
      session.toLine(session.frame?.file ?? 0, Number(lineInput.value), event.shiftKey ? -1 : 1);
    }
    if (event.key !== "Enter" && event.key !== "Escape") return;
    lineInput.value = "";
    lineInput.blur();
  });
  const slider = Object.assign(document.createElement("input"), {
    type: "range",
    ariaLabel: "Step",
  });
  slider.addEventListener("input", () => session.move(session.warpSteps[Number(slider.value)]));

  const commands = commandsOf(session, lineInput);
  addEventListener("keydown", (event) => {
    if (
      event.defaultPrevented || event.target === lineInput || event.ctrlKey || event.altKey ||
      event.metaKey
    ) return;
    const command = commands.find(({ key }) => key === event.key);
    if (!command) return;
    event.preventDefault();
    command.run();
  });
  const buttons = commands.filter(({ label }) => label).map((command) => {
    const title = `${keyName(command.key)}: ${command.does}`;
    return {
      command,
      button: html("button", {
        title,
        class: command.key.startsWith("Arrow") && "main",
        click: command.run,
      }, command.label),
    };
  });
  const position = html("span", { id: "position", class: "quiet" });
  const element = html(
    "nav",
    { id: "controls" },
    ...buttons.map(({ button }) => button),
    lineInput,
    slider,
    position,
    helpList(commands),
  );

  const draw = () => {
    for (const { command, button } of buttons) {
      button.toggleAttribute("disabled", command.isPossible?.() === false);
      if (command.key === "d") button.setAttribute("aria-pressed", String(session.showsAllDigits));
    }
    slider.max = String(session.warpSteps.length - 1);
    slider.value = String(session.position);
    const following = session.followsLane ? `, following lane ${session.lane}` : "";
    position.textContent = `step ${grouped(session.position + 1)} of ${
      grouped(session.warpSteps.length)
    } in warp ${session.step.warp}${following}`;
  };
  return { element, draw };
}
