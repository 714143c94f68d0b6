"""Lesson 07 against Polars and `sort -n`, from file to file, each timed as a whole process."""

from __future__ import annotations

import array
import filecmp
import importlib.metadata
import json
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LINES = 50_000_000
LINES_PER_PIECE = 100_000
ROUNDS = 3
ARGUMENTS = ["--input", "numbers.txt", "--output", "sorted.txt", "--format", "integers", "--json"]

# The streaming engine, which is quicker at this than read_csv and write_csv.
POLARS = """import polars
table = polars.scan_csv("numbers.txt", has_header=False, schema={"key": polars.Int64})
table.sort("key").sink_csv("expected.txt", include_header=False)"""


@dataclass(frozen=True)
class Run:
    ms: float
    resident_bytes: int
    standard_error: str


def piece_of_text(piece: range) -> bytes:
    numbers = array.array("q", random.Random(piece.start).randbytes(8 * len(piece)))
    return ("\n".join(map(str, numbers)) + "\n").encode()


def write_numbers(path: Path, lines: int) -> None:
    pieces = [range(i, min(i + LINES_PER_PIECE, lines)) for i in range(0, lines, LINES_PER_PIECE)]
    with multiprocessing.Pool() as pool, path.open("wb") as file:
        file.writelines(pool.imap(piece_of_text, pieces))
        file.flush()
        os.fsync(file.fileno())  # or the first runs would share the disk with this


def measure(command: list[str], output: Path) -> Run:
    """Replacing a file costs more than making one, so every run starts with no output there."""
    output.unlink(missing_ok=True)
    environment = {**os.environ, "LC_ALL": "C"}
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=output.parent, stderr=subprocess.PIPE, text=True, env=environment
    ) as process:
        said = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed: {said}")
    return Run(1e3 * (time.perf_counter() - start), usage.ru_maxrss * 1024, said)


def row(name: str, runs: list[Run], **fields: object) -> dict[str, Any]:
    return {
        "name": name,
        "peer": True,
        "ok": True,
        "ms": statistics.median(run.ms for run in runs),
        "repeats": len(runs),
        "resident_bytes": max(run.resident_bytes for run in runs),
        **fields,
    }


def polars_version() -> str | None:
    try:
        return importlib.metadata.version("polars")
    except importlib.metadata.PackageNotFoundError:
        return None


def compare_file_sorts(
    programs: Path, lines: int = LINES, with_sort: bool = False
) -> dict[str, Any]:
    """The sorter's report, with whole processes as its steps. The slow `sort -n` runs once."""
    ours = [str(programs.resolve() / "07-unified-memory"), *ARGUMENTS]
    cores = len(os.sched_getaffinity(0))
    sort = f"sort -n --parallel={cores} -S 50% numbers.txt -o expected.txt"
    version = polars_version()
    with tempfile.TemporaryDirectory() as name:
        numbers, result, expected = (
            Path(name, file) for file in ["numbers.txt", "sorted.txt", "expected.txt"]
        )
        numbers.write_text("2 1")
        context_bytes = measure(ours, result).resident_bytes
        write_numbers(numbers, lines)
        file_bytes = numbers.stat().st_size

        our_runs, polars_runs = [], []
        for _ in range(ROUNDS):  # in turns, so that a machine whose speed drifts treats both alike
            our_runs.append(measure(ours, result))
            if version:
                polars_runs.append(measure([sys.executable, "-c", POLARS], expected))
        report: dict[str, Any] = json.loads(our_runs[-1].standard_error)
        right = report["steps"][0]["ok"]
        if version:
            right &= filecmp.cmp(result, expected, shallow=False)
            baselines = [row("polars", polars_runs, command=POLARS, version=version)]
        else:
            reason = "Polars is not installed: pip install polars"
            baselines = [{"name": "polars", "peer": True, "skipped": reason}]
        if with_sort:
            baselines.append(row("sort -n", [measure(sort.split(), expected)], command=sort))
            right &= filecmp.cmp(result, expected, shallow=False)

    report["steps"] = [row("prefetch", our_runs, peer=False, ok=right), *baselines]
    report["file_bytes"] = file_bytes
    extra_bytes = report["steps"][0]["resident_bytes"] - context_bytes
    report["memory_ratio"] = extra_bytes / (file_bytes + 8 * lines)
    return report
