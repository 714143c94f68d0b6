// The page of ./lab debug.
import { readPageData } from "../common/data.js";
import { html, setChildren } from "../common/dom.js";
import { counted, grouped } from "../common/words.js";
import { controls } from "./controls.js";
import { laneTable } from "./lane_table.js";
import { describeIndex, dimensions } from "./lanes.js";
import { memoryPanel } from "./memory_panel.js";
import { BlockRecord } from "./record.js";
import { reportPanel } from "./report_panel.js";
import { Session } from "./session.js";
import { sourcePanel } from "./source_panel.js";
import { warpStrip } from "./warp_strip.js";

/** @param {BlockRecord} record */
function pageHeading({ head, kept, leftOut }) {
  const shape = (/** @type {number[]} */ sizes) => sizes.slice(0, dimensions(sizes)).join(" × ");
  const launches = head.kernels.find(({ name }) => name === head.kernel)?.launches ?? 1;
  const facts = [
    `gridDim ${shape(head.gridDim)}`,
    `blockDim ${shape(head.blockDim)}`,
    launches > 1 && `launch ${grouped(head.launch)} of ${grouped(launches)}`,
    counted(kept, "step"),
    !head.hasEnded && "it was stopped before its end",
  ];
  const omission = `${
    grouped(leftOut)
  } more are left out. The start and the end are kept, and the steps around each line's first run, the first NaN and a report.`;
  return html(
    "header",
    { id: "top" },
    html("h1", { title: head.kernel }, head.kernel),
    html("b", {}, `block ${describeIndex(head.gridDim, head.block)}`),
    html("span", { class: "quiet" }, facts.filter(Boolean).join(" · ")),
    leftOut > 0 && html("span", { id: "left-out" }, omission),
  );
}

async function start() {
  const { json, rest } = await readPageData();
  const record = new BlockRecord(json, rest);
  const status = html("footer", { id: "status", role: "status" });
  const tell = (/** @type {string} */ text) => status.textContent = text;
  const drawAll = () => {
    tell(
      session.message ||
        "← and → step. Choose a line to run to it, a value to see where it came from, or a lane's number to follow it.",
    );
    status.className = session.message ? "news" : "";
    for (const view of views) view.draw();
  };
  const session = new Session(record, drawAll);
  const views = [
    controls(session),
    reportPanel(session),
    warpStrip(session),
    sourcePanel(session),
    memoryPanel(session, tell),
    laneTable(session, tell),
  ];
  const [buttons, report, warps, source, memory, lanes] = views.map((view) => view.element);
  setChildren(
    document.body,
    pageHeading(record),
    buttons,
    report,
    warps,
    html("main", {}, source, memory),
    lanes,
    status,
  );
  drawAll();
}

await start();
