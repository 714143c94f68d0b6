"""calibrate.py CARD times the benchmarks on this machine's card, and writes records/CARD.json.

It needs nvcc and Nsight Compute, and takes about a minute. CARD is a name for LAB_CARD. It then
writes constants/CARD.json, which the emulator takes in when it is next built. With no CARD it
only works the constants out again, from the records that there are.
"""

import csv
import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import published
from derive import derive
from programs import HERE, KERNEL_FOLDERS, build, results

METRICS = {
    "gpu__time_duration.sum": "us",
    "smsp__inst_executed.sum": "instructions",
    "dram__bytes_read.sum": "dram_read_bytes",
    "dram__bytes_write.sum": "dram_written_bytes",
}


def under_ncu(program: Path, families: Sequence[str] = ()) -> dict[str, dict[str, float]]:
    log = program.with_suffix(".csv")
    ncu = f"ncu --clock-control none --csv --print-units base --metrics {','.join(METRICS)}".split()
    names = list(results([*ncu, "--log-file", log, program, "once", *families]))
    found: dict[str, dict[str, float]] = {name: {} for name in names}
    for row in csv.DictReader(
        line for line in log.read_text().splitlines() if line.startswith('"')
    ):
        field, value = METRICS[row["Metric Name"]], int(row["Metric Value"].replace(",", ""))
        found[names[int(row["ID"])]][field] = value / 1000 if field == "us" else value
    return found


def record(folder: Path) -> dict[str, Any]:
    calibration = build("nvcc", ["calibration"], folder / "calibration", ["-arch=native"])
    kernels = build("nvcc", KERNEL_FOLDERS, folder / "kernels", ["-arch=native"])
    card = {k: int(v) if v.isdigit() else v for k, v in results([kernels, "card"]).items()}
    events = results([kernels, "events"])
    return card | {
        "calibration": under_ncu(calibration, ["instructions", "on_chip", "memory", "launches"]),
        "host": {
            k: round(float(v), 3) for k, v in results([calibration, "events", "host"]).items()
        },
        "kernels": {
            name: found | {"events_us": round(float(events[name]), 3)}
            for name, found in under_ncu(kernels).items()
        },
    }


def write(path: Path, data: dict[str, Any]) -> None:
    """As JSON, with a line for each entry of its tables."""

    def text_of(value: object) -> str:
        if not isinstance(value, dict):
            return json.dumps(value)
        return "{\n" + ",\n".join(f'  "{k}": {json.dumps(v)}' for k, v in value.items()) + "\n }"

    path.write_text("{\n" + ",\n".join(f' "{k}": {text_of(v)}' for k, v in data.items()) + "\n}\n")


def all_constants() -> dict[str, dict[str, Any]]:
    found = {
        path.stem: derive(json.loads(path.read_text())) for path in HERE.glob("records/*.json")
    }
    for card, constants in found.items():
        estimates = HERE / "estimates" / f"{card}.json"
        if estimates.exists():
            constants["median_error"] = json.loads(estimates.read_text())["median_error"]
    found = {card: published.scaled(found["h100"], card) for card in published.CARDS} | found
    rounded: dict[str, dict[str, Any]] = json.loads(
        json.dumps(found), parse_float=lambda text: float(f"{float(text):.4g}")
    )
    return rounded


def write_constants() -> None:
    for card, constants in all_constants().items():
        write(HERE / "constants" / f"{card}.json", constants)


if __name__ == "__main__":
    if len(sys.argv) > 2 or not all(word.isalnum() for word in sys.argv[1:]):
        sys.exit(__doc__)
    for chosen in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            write(HERE / "records" / f"{chosen}.json", record(Path(scratch)))
    write_constants()
