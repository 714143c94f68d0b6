"""A class's results, as a table, CSV or JSON."""

from __future__ import annotations

import csv
import io
import json
import os
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, fields
from itertools import groupby

MARKS = {"pass": "+", "fail": "x", "missing": "."}
MAX_REASON_CHARACTERS = 2000


@dataclass(frozen=True)
class Grade:
    student: str
    lesson: str
    exercise: str
    result: str  # pass, fail or missing
    reason: str
    file: str  # from the student's folder


def printable(text: str, keep: str = "") -> str:
    """Spells out control characters and bytes that are not UTF-8, which a terminal might obey."""
    text = os.fsencode(text).decode(errors="backslashreplace")
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) == "Cc" and c not in keep else c for c in text
    )


def short_reason(text: str) -> str:
    cut = text[:MAX_REASON_CHARACTERS] + ("..." if len(text) > MAX_REASON_CHARACTERS else "")
    return printable(cut, keep="\n\t")


def text_cell(text: str) -> str:
    """A spreadsheet takes a cell for a formula or a number by its first character, even in quotes.
    An apostrophe in front keeps it text."""
    first = unicodedata.normalize("NFKC", text).lstrip()[:1]
    is_formula = first in ("=", "+", "-", "@")
    loses_digits = text.isdigit() and (text.startswith("0") or len(text) > 15)
    return f"'{text}" if is_formula or loses_digits else text


def as_csv(grades: Sequence[Grade]) -> str:
    """A line for each grade. Every cell is quoted, since some spreadsheets split at semicolons."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerow(field.name for field in fields(Grade))
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for grade in grades:
        writer.writerow(text_cell(cell.replace("\n", " ")) for cell in astuple(grade))
    return out.getvalue()


def as_json(grades: Sequence[Grade]) -> str:
    return json.dumps([asdict(grade) for grade in grades], indent=1) + "\n"


def as_table(grades: Sequence[Grade]) -> str:
    """A row for each student and a mark for each exercise, then the reason for each failure."""
    students = {name: list(own) for name, own in groupby(grades, lambda grade: grade.student)}
    lessons: dict[str, list[str]] = {}
    for grade in next(iter(students.values())):
        lessons.setdefault(grade.lesson, []).append(grade.exercise)
    width = max(map(len, ["student", *students]))

    def row(name: str, passed: str, cells: Sequence[str]) -> str:
        columns = (cell.ljust(max(2, len(names))) for cell, names in zip(cells, lessons.values()))
        return f"{name:{width}}  {passed:>6}  {'  '.join(columns)}".rstrip()

    lines = [row("student", "passed", [lesson[:2] for lesson in lessons])]
    for name, own in students.items():
        passed = sum(grade.result == "pass" for grade in own)
        marks = ["".join(MARKS[g.result] for g in own if g.lesson == lesson) for lesson in lessons]
        lines.append(row(name, f"{passed}/{len(own)}", marks))
    lines += ["", "   ".join(f"{mark} {result}" for result, mark in MARKS.items())]
    lines += [f"{lesson[:2]}: {', '.join(names)}" for lesson, names in lessons.items()]
    if failures := [grade for grade in grades if grade.result == "fail"]:
        lines.append("")
        lines += [
            f"{g.student}, {g.exercise}: {' '.join(g.reason.split())[:240]}" for g in failures
        ]
    return "\n".join(lines) + "\n"
