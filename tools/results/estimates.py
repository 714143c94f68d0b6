"""estimates.py build/cpu/bin: the emulator's estimates for the course's steps, as each recorded
card, into docs/results/estimates/. The rest of this file sets all estimates beside the records."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[1] / each) for each in ("", "emulator/measure")]

from accuracy import accuracy_of as accuracy_of
from accuracy import measured_on
from programs import HERE, KERNEL_FOLDERS

from cudalab.bench.recorded import RESULTS, Results
from cudalab.bench.runs import ESTIMATED_RUNS, RUNS

Times = dict[str, float]  # in microseconds
FOLDER = RESULTS / "estimates"


def recorded_cards() -> dict[str, Results]:
    """By their names in LAB_CARD, for the cards that the model has been calibrated on."""
    found = {path.stem.split("-")[0]: path for path in sorted(RESULTS.glob("*.json"))}
    return {
        card: Results(path)
        for card, path in found.items()
        if (HERE / "estimates" / f"{card}.json").exists()
    }


def estimate_steps(programs: Path, card: str, results: Results) -> Times:
    found = {}
    for name in filter(results.timed_steps, ESTIMATED_RUNS):
        run = RUNS[name]
        command = [str(programs / run.lesson), *run.arguments.split(), "--json"]
        settings = {"LAB_CARD": card, "LAB_CHECK": "0"}
        for step in json.loads(subprocess.check_output(command, env=os.environ | settings))[
            "steps"
        ]:
            if step.get("estimated_ms"):
                found[f"{name}/{step['name']}"] = round(1000 * step["estimated_ms"], 2)
    return found


def comparisons(card: str) -> dict[str, tuple[Times, Times]]:
    """The estimated and the measured times of each group of kernels."""
    kernels: Times = json.loads((HERE / "estimates" / f"{card}.json").read_text())["kernels"]
    groups = {}
    for folder in KERNEL_FOLDERS:
        families = {path.stem for path in (HERE / folder).glob("*.cu")}
        estimated = {name: us for name, us in kernels.items() if name.split("/")[0] in families}
        groups[f"in `{folder}/`"] = estimated, measured_on(card)
    if (path := FOLDER / f"{card}.json").exists():
        results = recorded_cards()[card]
        measured = {
            f"{run}/{step['name']}": 1000 * step["ms"]
            for run in ESTIMATED_RUNS
            for step in results.timed_steps(run)
        }
        steps = json.loads(path.read_text())
        groups["the course's steps"] = (
            {name: us for name, us in steps.items() if name in measured},
            measured,
        )
    return groups


def together(groups: dict[str, tuple[Times, Times]]) -> tuple[Times, Times]:
    estimated: Times = {}
    measured: Times = {}
    for estimates, measurements in groups.values():
        estimated |= estimates
        measured |= measurements
    return estimated, measured


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    FOLDER.mkdir(exist_ok=True)
    for each, recorded in recorded_cards().items():
        text = json.dumps(estimate_steps(Path(sys.argv[1]), each, recorded), indent=1)
        (FOLDER / f"{each}.json").write_text(text + "\n")
