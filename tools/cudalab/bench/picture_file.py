"""Lesson 05, from its first launch to the closed file, against OpenCV's PNG encoding alone."""

from __future__ import annotations

import importlib
import json
import statistics
import subprocess
import tempfile
import timeit
from pathlib import Path
from typing import Any

ROUNDS = 3

# The size of the default picture, 3840 x 2160, when stb's own compressor packs it.
STB_BYTES = 3_101_116


def opencv_row(picture: Path) -> dict[str, Any]:
    """Encodes the same pixels, from memory to memory. OpenCV's default settings are its fastest."""
    row = {"name": "opencv", "peer": True}
    try:
        cv2 = importlib.import_module("cv2")
    except ImportError:
        return {**row, "skipped": "OpenCV is not installed: pip install opencv-python-headless"}
    pixels = cv2.imread(str(picture))
    if pixels is None:
        raise SystemExit("OpenCV cannot read the picture that 05-julia wrote")
    encoded, png = cv2.imencode(".png", pixels)
    seconds = timeit.repeat(lambda: cv2.imencode(".png", pixels), number=1, repeat=ROUNDS)
    return {
        **row,
        "ok": bool(encoded),
        "ms": 1e3 * statistics.median(seconds),
        "file_bytes": len(png),
        "version": cv2.__version__,
    }


def compare_with_opencv(programs: Path, width: int = 3840, height: int = 2160) -> dict[str, Any]:
    """The median run's report. Each is a new process, so its time includes loading the kernel."""
    command = [str(programs.resolve() / "05-julia")]
    command += f"--width {width} --height {height} --output julia.png --json".split()
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder, "julia.png")
        reports: list[dict[str, Any]] = []
        for _ in range(ROUNDS):
            picture.unlink(missing_ok=True)
            reports.append(json.loads(subprocess.check_output(command, cwd=folder)))
        report = sorted(reports, key=lambda each: each["picture_ms"] or 0)[ROUNDS // 2]
        report["steps"][0].update(ms=report["picture_ms"], file_bytes=picture.stat().st_size)
        report["steps"].append(opencv_row(picture))
    return report
