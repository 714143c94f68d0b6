// How the lanes of one request fall on sectors or banks. An inactive lane has no offset.
import { classes, html } from "./dom.js";

/** @typedef {(number | null)[]} Offsets in bytes, for each lane */

export const SECTOR_BYTES = 32;
const WORD_BYTES = 4;
const BANKS = 32;

/** The lanes that use each word, in the order of the words. @param {Offsets} offsets @param {number} bytes */
function lanesByWord(offsets, bytes) {
  /** @type {Map<number, number[]>} */
  const words = new Map();
  for (const [lane, offset] of offsets.entries()) {
    if (offset === null) continue;
    for (let word = Math.floor(offset / WORD_BYTES); word * WORD_BYTES < offset + bytes; word++) {
      words.set(word, [...words.get(word) ?? [], lane]);
    }
  }
  return new Map([...words].sort(([a], [b]) => a - b));
}

/** @param {number[]} lanes */
function wordBox(lanes = []) {
  const title = lanes.length ? `lane ${lanes.join(", ")}` : "no lane uses this word";
  const text = lanes.length > 1 ? "∗" : lanes[0];
  return html("span", { class: classes({ word: true, used: lanes.length }), title }, text);
}

/**
 * @param {Offsets} offsets from the start of a sector
 * @param {number} bytes
 * @param {(offset: number) => string} label names the sector that starts there
 */
export function drawSectors(offsets, bytes, label) {
  const words = lanesByWord(offsets, bytes);
  const across = SECTOR_BYTES / WORD_BYTES;
  const sectors = [...new Set([...words.keys()].map((word) => Math.floor(word / across)))];
  const boxes = sectors.map((sector) =>
    html(
      "div",
      { class: "sector" },
      html(
        "div",
        {},
        ...Array.from({ length: across }, (_, i) => wordBox(words.get(sector * across + i))),
      ),
      html("small", {}, label(sector * SECTOR_BYTES)),
    )
  );
  return { count: sectors.length, drawing: html("div", { class: "sectors" }, ...boxes) };
}

/** A row for each word that one bank must give. @param {Offsets} offsets @param {number} bytes */
export function drawBanks(offsets, bytes) {
  /** @type {number[][][]} */
  const banks = Array.from({ length: BANKS }, () => []);
  for (const [word, lanes] of lanesByWord(offsets, bytes)) banks[word % BANKS].push(lanes);
  const count = Math.max(...banks.map((bank) => bank.length));
  const rows = Array.from(
    { length: count },
    (_, depth) => html("div", {}, ...banks.map((bank) => wordBox(bank[depth]))),
  );
  const numbers = html("div", {}, ...banks.map((_, bank) => html("small", {}, bank)));
  return { count, drawing: html("div", { class: "banks" }, numbers, ...rows) };
}
