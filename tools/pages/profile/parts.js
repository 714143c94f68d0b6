// Pieces that several parts of the profile's page use.
import { html } from "../common/dom.js";

/** @import {Child} from "../common/dom.js" */

/** @param {string} id @param {string} title @param {string} remark @param {Child[]} children */
export function section(id, title, remark, ...children) {
  const heading = html("h2", {}, title, " ", html("small", {}, remark));
  return html("section", { id, class: "panel" }, heading, ...children);
}

/** A percentage beside its bar. @param {number} share */
export function shareBar(share) {
  const percent = Math.round(100 * share);
  const bar = html("span", { class: "bar" }, html("span", { style: `width: ${100 * share}%` }));
  return percent > 0 && html("span", { class: "share" }, html("span", {}, `${percent}%`), bar);
}

/** @param {string[]} headings */
export function headingRow(headings) {
  const cells = headings.map((heading) => html("th", { scope: "col" }, heading));
  return html("thead", {}, html("tr", {}, ...cells));
}
