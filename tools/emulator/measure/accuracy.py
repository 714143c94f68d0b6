"""accuracy.py NVCC-EMU [--check] holds the time model against the cards' records.

It runs every kernel of kernels/ and held_out/ on the emulator, as each card that has a record, and
prints how near the estimates come. It writes them to estimates/, from where the docs are drawn.
With --check it writes nothing, and fails if they have changed or miss a target.
"""

import itertools
import json
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from calibrate import write, write_constants
from programs import HERE, KERNEL_FOLDERS, build, results


class Accuracy(NamedTuple):
    kernels: int
    median_error: float
    within_30_percent: float
    rivals: int
    rivals_in_order: float

    def meets_targets(self) -> bool:
        return (
            self.median_error <= 0.12
            and self.within_30_percent >= 0.85
            and self.rivals_in_order >= 0.95
        )


def accuracy_of(estimated: dict[str, float], measured: dict[str, float]) -> Accuracy:
    """Rivals' names differ only after the last slash, and one takes a quarter longer."""
    errors = [abs(estimated[name] / measured[name] - 1) for name in estimated]
    in_order = [
        estimated[slow] > estimated[quick]
        for slow, quick in itertools.permutations(estimated, 2)
        if slow.rpartition("/")[0] == quick.rpartition("/")[0]
        and measured[slow] >= 1.25 * measured[quick]
    ]
    within = statistics.mean(error <= 0.3 for error in errors)
    return Accuracy(
        len(errors),
        statistics.median(errors),
        within,
        len(in_order),
        statistics.mean(in_order or [1]),
    )


def measured_on(card: str) -> dict[str, float]:
    record = json.loads((HERE / "records" / f"{card}.json").read_text())
    return {name: times["us"] for name, times in record["kernels"].items()}


def estimates_for(card: str, program: Path) -> dict[str, float]:
    profiles = results([program, "profile"], LAB_CARD=card, LAB_CHECK="0")
    return {
        name: round(json.loads(text)["kernels"][0]["estimated_us"], 2)
        for name, text in profiles.items()
    }


def main(compiler: str, checks: bool) -> int:
    status = 0
    with tempfile.TemporaryDirectory() as folder:
        for card in sorted(path.stem for path in HERE.glob("records/*.json")):
            architecture = json.loads((HERE / "records" / f"{card}.json").read_text())[
                "architecture"
            ]
            program = Path(folder, f"sm_{architecture}")
            if not program.exists():
                build(compiler, KERNEL_FOLDERS, program, [f"-arch=sm_{architecture}"])
            estimated = estimates_for(card, program)
            accuracy = accuracy_of(estimated, measured_on(card))
            print(card, accuracy)
            path = HERE / "estimates" / f"{card}.json"
            if not checks:
                write(path, {"median_error": round(accuracy.median_error, 3), "kernels": estimated})
                continue
            # Another version of nvcc moves them a little.
            drift = accuracy_of(estimated, json.loads(path.read_text())["kernels"]).median_error
            if drift > 0.01 or not accuracy.meets_targets():
                print(f"{card}: the estimates miss a target, or have moved from {path.name}")
                status = 1
    if not checks:
        write_constants()
    return status


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--check"]):
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], checks=len(sys.argv) == 3))
