"""Lesson 07 against `sort -n`, from file to file, each timed as a whole process."""

import array
import filecmp
import json
import multiprocessing
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

from runs import FILE_RUN, Report

LINES = 50_000_000
PIECES = 500


def piece_of_text(seed: int) -> bytes:
    numbers = array.array("q", random.Random(seed).randbytes(8 * LINES // PIECES))
    return ("\n".join(map(str, numbers)) + "\n").encode()


def measured(command: list[str], folder: Path) -> tuple[float, int, str]:
    """Milliseconds, peak resident bytes, and standard error."""
    os.sync()  # so that it does not wait for the disk on another's account
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, stderr=subprocess.PIPE, text=True, env={**os.environ, "LC_ALL": "C"}
    ) as process:
        said = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed: {said}")
    return 1e3 * (time.perf_counter() - start), usage.ru_maxrss * 1024, said


def compare_with_sort(programs: Path) -> Report:
    lesson, *arguments = FILE_RUN.split()
    ours = [str(programs / lesson), *arguments, "--json"]
    theirs = [
        "sort",
        "-n",
        f"--parallel={len(os.sched_getaffinity(0))}",
        "-S",
        "50%",
        "numbers.txt",
        "-o",
        "expected.txt",
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "numbers.txt").write_text("2 1")
        _, context_bytes, _ = measured(ours, folder)
        with multiprocessing.Pool() as pool, (folder / "numbers.txt").open("wb") as file:
            file.writelines(pool.imap(piece_of_text, range(PIECES)))
        file_bytes = (folder / "numbers.txt").stat().st_size

        our_ms, our_bytes, said = sorted(measured(ours, folder) for _ in range(3))[1]
        their_ms, their_bytes, _ = measured(theirs, folder)
        same = filecmp.cmp(folder / "sorted.txt", folder / "expected.txt", shallow=False)

    report: Report = json.loads(said)
    report["steps"] = [
        {"name": "prefetch", "peer": False, "ok": same, "ms": our_ms, "resident_bytes": our_bytes},
        {
            "name": "sort -n",
            "peer": True,
            "ok": True,
            "ms": their_ms,
            "resident_bytes": their_bytes,
            "command": " ".join(theirs),
        },
    ]
    report["file_bytes"] = file_bytes
    report["memory_ratio"] = (our_bytes - context_bytes) / (file_bytes + 8 * LINES)
    return report
