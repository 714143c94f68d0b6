// The kernels, in the order of their first launches, with the time that each takes.
import { html } from "../common/dom.js";
import { grouped } from "../common/words.js";
import { headingRow, section, shareBar } from "./parts.js";
import { numberOf } from "./profile.js";

/** @import {Profile} from "./profile.js" */

/** @param {Profile} profile */
export function kernelList(profile) {
  const total = profile.kernels.reduce((sum, kernel) => sum + (kernel.microseconds ?? 0), 0);
  const rows = profile.kernels.map((kernel) => {
    const number = numberOf(profile, kernel);
    const name = html("code", {}, kernel.name);
    return html(
      "tr",
      {},
      html(
        "td",
        {},
        html(
          "button",
          { "data-kernel": number, title: kernel.name },
          html("b", {}, number),
          " ",
          name,
        ),
      ),
      html("td", {}, grouped(kernel.launches)),
      html("td", {}, kernel.time || "none"),
      html("td", {}, shareBar((kernel.microseconds ?? 0) / total)),
      html("td", {}, kernel.limit),
    );
  });
  const headings = headingRow(["kernel", "launches", "estimated time", "share", "limited by"]);
  const table = html("table", {}, headings, html("tbody", {}, ...rows));
  return section(
    "kernels",
    "Kernels",
    "Choose one to see its source",
    html("div", { class: "scroller" }, table),
  );
}
