"""What has been measured on one card: the file docs/results/<card>.json, a list of reports."""

from __future__ import annotations

import json
import math
import re
from pathlib import Path
from typing import Any

from cudalab.bench.runs import Sweep
from cudalab.files import replace_files
from cudalab.project import ROOT

Report = dict[str, Any]

RESULTS = ROOT / "docs/results"
SHOWN_CARD = RESULTS / "shown-card"  # names the card whose results the write-ups show

# The first release did not name its reports, and always wrote them in this order.
UNNAMED_RUNS = [
    *"add uniform integral gauss3d".split(),
    *(f"samples-{power}" for power in range(8, 31, 2)),
    *"sum sum-wide sum-small julia sort-small sort".split(),
    *(
        f"sort-{key}-{distribution}"
        for key in ["u32", "u64"]
        for distribution in "uniform gaussian zero bucket staggered sorted reversed few".split()
    ),
    *"managed interop-small interop file".split(),
]


def card_name(device: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", device.lower().removeprefix("nvidia "))


def upgrade(reports: list[Report]) -> None:
    """Names the first release's reports. Its `library` was slower than today's, so is renamed."""
    for name, report in zip(UNNAMED_RUNS, reports):
        report["run"] = name
        for step in report["steps"]:
            for field in ["name", "against"]:
                if step.get(field) == "library":
                    step[field] = "buffered-library"


class Results:
    """Reports by the name of their run. A figure that was not measured reads as NaN."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            reports = json.loads(path.read_text()) if path.exists() else []
            if len(reports) == len(UNNAMED_RUNS) and "run" not in reports[0]:
                upgrade(reports)
            self.reports: dict[str, Report] = {report["run"]: report for report in reports}
        except (ValueError, LookupError, TypeError) as error:
            raise SystemExit(f"{path} is not a file that ./lab bench wrote: {error!r}") from None

    def save(self, run: str, report: Report) -> None:
        """Replaces one run's report. Whenever the program is stopped, the file is whole."""
        self.reports = {**Results(self.path).reports, run: {"run": run, **report}}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        text = "[\n" + ",\n".join(map(json.dumps, self.reports.values())) + "\n]\n"
        replace_files({self.path: text.encode()})

    @property
    def device(self) -> str:
        return str(next(iter(self.reports.values()))["device"])

    def timed_steps(self, run: str) -> list[Report]:
        steps = self.reports.get(run, {}).get("steps", [])
        return [step for step in steps if step.get("ms") and step.get("ok") is not False]

    def value(self, run: str, step: str, field: str = "ms") -> float:
        found = next((each for each in self.timed_steps(run) if each["name"] == step), {})
        return math.nan if found.get(field) is None else float(found[field])

    def run_value(self, run: str, field: str) -> float:
        return float(self.reports.get(run, {}).get(field, math.nan))

    def speedup(self, run: str, step: str, *baselines: str, field: str = "ms") -> float:
        """How many times faster the step is than the fastest of the baselines that ran."""
        times = [self.value(run, baseline, field) for baseline in baselines]
        fastest = min((time for time in times if not math.isnan(time)), default=math.nan)
        return fastest / self.value(run, step, field)

    def curve(self, sweep: Sweep) -> list[tuple[int, float]]:
        """Each size that was measured, with its speedup."""
        speedups = {run: self.speedup(run, sweep.step, *sweep.baselines) for run in sweep.runs}
        return sorted(
            (self.reports[run]["n"], speedup)
            for run, speedup in speedups.items()
            if not math.isnan(speedup)
        )
