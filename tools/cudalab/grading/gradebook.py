"""A class's results, as a table, CSV or JSON."""

from __future__ import annotations

import csv
import io
import json
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, fields

from cudalab.grading.grades import Grade, Report

MARKS = {"pass": "+", "part of the points": "~", "fail": "x", "missing": "."}


def text_cell(text: str) -> str:
    """A spreadsheet takes a cell for a formula or a number by its first character, even in quotes.
    An apostrophe in front keeps it text."""
    first = unicodedata.normalize("NFKC", text).lstrip()[:1]
    is_formula = first in ("=", "+", "-", "@")
    loses_digits = text.isdigit() and (text.startswith("0") or len(text) > 15)
    return f"'{text}" if is_formula or loses_digits else text


def csv_of(heading: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """All text is quoted, since some spreadsheets split at semicolons."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerow(map(text_cell, heading))
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(text_cell(c.replace("\n", " ")) if isinstance(c, str) else c for c in row)
    return out.getvalue()


def as_csv(reports: Sequence[Report]) -> str:
    rows = (astuple(grade) for report in reports for grade in report.grades)
    return csv_of((field.name for field in fields(Grade)), rows)


def as_gradebook(reports: Sequence[Report]) -> str:
    heading = ["student", *(grade.exercise for grade in reports[0].grades), "total"]
    rows = ((r.name, *(grade.points for grade in r.grades), r.points) for r in reports)
    return csv_of(heading, rows)


def as_json(reports: Sequence[Report]) -> str:
    return json.dumps([asdict(g) for report in reports for g in report.grades], indent=1) + "\n"


def mark(grade: Grade) -> str:
    return MARKS["part of the points" if grade.result == "fail" and grade.points else grade.result]


def as_table(reports: Sequence[Report]) -> str:
    """A row for each student and a mark for each exercise, then the reason for each failure."""
    lessons: dict[str, list[str]] = {}
    for grade in reports[0].grades:
        lessons.setdefault(grade.lesson, []).append(grade.exercise)
    width = max(len("student"), *(len(report.name) for report in reports))

    def row(name: str, passed: str, points: str, cells: Sequence[str]) -> str:
        columns = (cell.ljust(max(2, len(names))) for cell, names in zip(cells, lessons.values()))
        return f"{name:{width}}  {passed:>6}  {points:>9}  {'  '.join(columns)}".rstrip()

    lines = [row("student", "passed", "points", [lesson[:2] for lesson in lessons])]
    for report in reports:
        own = report.grades
        passed = f"{sum(grade.result == 'pass' for grade in own)}/{len(own)}"
        marks = ["".join(mark(g) for g in own if g.lesson == lesson) for lesson in lessons]
        lines.append(row(report.name, passed, f"{report.points}/{report.max_points}", marks))
    lines += ["", "   ".join(f"{symbol} {meaning}" for meaning, symbol in MARKS.items())]
    lines += [f"{lesson[:2]}: {', '.join(names)}" for lesson, names in lessons.items()]
    remarks = []
    for grade in (grade for report in reports for grade in report.grades):
        reason = " ".join(grade.reason.split())[:240] if grade.result == "fail" else ""
        identical = grade.identical_to and f"identical to {grade.identical_to}"
        said = filter(None, [reason, grade.note, identical])
        remarks += [f"{grade.student}, {grade.exercise}: {remark}" for remark in said]
    return "\n".join([*lines, *([""] if remarks else []), *remarks]) + "\n"
