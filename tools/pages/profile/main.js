// The page of ./lab profile.
import { readPageData } from "../common/data.js";
import { html, setChildren } from "../common/dom.js";
import { kernelList } from "./kernel_list.js";
import { numberOf } from "./profile.js";
import { roofline } from "./roofline.js";
import { sourceTable } from "./source_table.js";
import { timeline } from "./timeline.js";

/** @import {Profile} from "./profile.js" */

/** @param {Profile} profile */
function drawProfile(profile) {
  const { kernels } = profile, source = html("div");
  setChildren(
    document.body,
    html(
      "header",
      {},
      html("h1", {}, profile.title),
      html("p", { class: "quiet" }, profile.aboutEstimates),
    ),
    kernels.length > 0
      ? html("div", { id: "overview" }, kernelList(profile), roofline(profile))
      : html("p", {}, "The program launched no kernel."),
    profile.spans.length > 0 && timeline(profile),
    source,
  );

  // Whatever stands for a kernel, in any part of the page, chooses it and shows that it is chosen.
  const choosers = [...document.querySelectorAll("[data-kernel]")];
  const numberIn = (/** @type {Element} */ element) => Number(element.getAttribute("data-kernel"));
  const choose = (/** @type {number} */ number) => {
    for (const each of choosers) {
      each.setAttribute("aria-pressed", String(numberIn(each) === number));
    }
    setChildren(source, sourceTable(profile, kernels[number - 1]));
  };
  for (const each of choosers) each.addEventListener("click", () => choose(numberIn(each)));
  const [longest] = kernels.toSorted((a, b) => (b.microseconds ?? 0) - (a.microseconds ?? 0));
  if (longest) choose(numberOf(profile, longest));
}

drawProfile((await readPageData()).json);
