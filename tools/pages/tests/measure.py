"""Prints the size of two pages of 100,000 steps, and how long they take to open and to step.

After ./lab build, from tools/:  python3 -m pages.tests.measure
Times are the processor time of the page's thread, with layout and painting, so other work on the
machine matters little.
"""

import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from cudalab.pages import page_text
from cudalab.project import ROOT

PROGRAM = ROOT / "build/cpu/emulator/tests/record/kernels-debug"
KEYS = ["b", *["ArrowRight"] * 40, "End", *["ArrowLeft"] * 40, "w", "Home", "b"]


def measure(browser, arguments, folder):
    record, file = Path(folder, "record"), Path(folder, "page.html")
    environment = os.environ | {"LAB_RECORD": str(record)}
    subprocess.run([PROGRAM, *arguments], env=environment, check=True, stdout=subprocess.DEVNULL)
    file.write_text(page_text("debugger", "", record.read_bytes()), encoding="utf-8")

    page = browser.new_page(viewport={"width": 1440, "height": 900})
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def milliseconds():
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    page.goto(file.as_uri())
    steps = page.inner_text("#top .quiet").rpartition("· ")[2]
    times = [milliseconds()]
    for key in KEYS:
        page.keyboard.press(key)
        times.append(milliseconds())
    moves = [after - before for before, after in zip(times, times[1:])]
    print(
        f"{arguments[0]}: {steps}, {file.stat().st_size / 1e6:.1f} MB, opens in {times[0]:.0f} ms; "
        f"a move takes {statistics.median(moves):.0f} ms, and at most {max(moves):.0f}"
    )


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for case in ["long-multiply", "1536"], ["churn", "100000"]:
            measure(chromium, case, scratch)
