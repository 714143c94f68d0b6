"""What each student is told: as a text file, or as Gradescope's results.json."""

from __future__ import annotations

import json
import os
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path

from cudalab.files import replace_files
from cudalab.grading.grades import Grade, Report
from cudalab.project import refuse

HEADING = "Feedback for "
LONGEST_NAME_BYTES = 200


def about(grade: Grade, report: Report, seed: int) -> str:
    """It never names another student."""
    lines = [grade.reason, grade.note and f"Grading {grade.note}."]
    if grade.result == "fail":
        if printed := report.printed.get(grade.exercise):
            lines += ["It printed:", textwrap.indent(printed, "  ")]
        lines.append(f"For the same inputs: ./lab check {grade.exercise} --seed {seed}")
    return "\n".join(filter(None, lines))


def about_unplaced(report: Report) -> str:
    return (
        "\n  ".join(["These files were not graded:", *report.unplaced]) if report.unplaced else ""
    )


def as_feedback(report: Report, seed: int) -> str:
    paragraphs = [f"{HEADING}{report.name}: {report.points} of {report.max_points} points"]
    for grade in report.grades:
        title = f"{grade.exercise}: {grade.result}, {grade.points} of {grade.max_points} points"
        title += f" ({grade.file})" if grade.file else ""
        paragraphs.append(f"{title}\n{textwrap.indent(about(grade, report, seed), '  ')}".rstrip())
    return "\n\n".join(filter(None, [*paragraphs, about_unplaced(report)])) + "\n"


def as_gradescope(report: Report, seed: int) -> str:
    tests = [
        {
            "name": grade.exercise,
            "score": grade.points,
            "max_score": grade.max_points,
            "status": "passed" if grade.result == "pass" else "failed",
            "output": about(grade, report, seed),
            "output_format": "text",
        }
        for grade in report.grades
    ]
    results = {"score": report.points, "output": about_unplaced(report), "output_format": "text"}
    return json.dumps({**results, "tests": tests}, indent=1) + "\n"


def feedback_paths(folder: Path, students: Sequence[str]) -> list[Path]:
    """A different file for each, even where case is ignored. Only earlier feedback is replaced."""
    if os.path.lexists(folder) and not folder.is_dir():
        refuse(f"{folder} is there already, and is not a folder")
    paths, taken = [], set()
    for student in students:
        stem = re.sub(r'[/\\:*?"<>|]|^[.-]', "_", student)
        stem = stem.encode()[:LONGEST_NAME_BYTES].decode(errors="ignore")
        name, number = stem, 1
        while name.casefold() in taken:
            name = f"{stem} ({(number := number + 1)})"
        taken.add(name.casefold())
        paths.append(path := folder / f"{name}.txt")
        is_feedback = path.is_file() and path.read_bytes().startswith(HEADING.encode())
        if os.path.lexists(path) and not is_feedback:
            refuse(f"{path} is there already, and is not feedback from an earlier run")
    return paths


def write_feedback(paths: Sequence[Path], reports: Sequence[Report], seed: int) -> None:
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    replace_files({path: as_feedback(r, seed).encode() for path, r in zip(paths, reports)})
