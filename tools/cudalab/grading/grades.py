"""Turns the students' submissions, and the results of their answers, into grades."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from cudalab.exercises.course import Exercise
from cudalab.exercises.judge import Result
from cudalab.grading.archives import Entry
from cudalab.grading.grader import Job
from cudalab.grading.submissions import Found, Submission, names
from cudalab.grading.text import printable, short_reason
from cudalab.source_text import bare_code

MOST_NAMED = 5


@dataclass(frozen=True)
class Grade:
    """A row of --csv or --json."""

    student: str
    lesson: str
    exercise: str
    result: str  # pass, fail or missing
    reason: str
    file: str  # from the student's folder
    points: float = 0
    max_points: float = 0
    note: str = ""
    identical_to: str = ""


@dataclass(frozen=True)
class Report:
    """All that is known of one student."""

    name: str
    grades: list[Grade]
    printed: dict[str, str]  # by each exercise's answer
    unplaced: list[str]

    @property
    def points(self) -> float:
        return tidy(sum(grade.points for grade in self.grades))

    @property
    def max_points(self) -> float:
        return tidy(sum(grade.max_points for grade in self.grades))


Class = Sequence[tuple[str, Submission]]
# The students whose answers to an exercise are the same, but for comments and white space.
IdenticalGroup = tuple[Exercise, list[str]]


def tidy(points: float) -> float:
    """So that 5.0 is written as 5, and a sum has no stray last digit."""
    return int(points) if float(points).is_integer() else round(points, 6)


def describe_unplaced(file: Entry) -> str:
    name = file.parts[-1].lower()
    problem = file.problem
    if not problem and name.endswith((".gz", ".tgz", ".tar", ".7z", ".rar", ".xz", ".bz2")):
        problem = "is an archive of a kind that is not read. Unpack it"
    elif not problem and name.endswith(".cu"):
        problem = "is not named after an exercise"
    return printable(f"{file.path} {problem}".rstrip())


def job_of(exercise: Exercise, submission: Submission) -> Job | None:
    found = submission.answers.get(exercise)
    return Job(exercise, found.sources) if found and not found.is_untouched else None


def identical_groups(students: Class, exercises: Iterable[Exercise]) -> list[IdenticalGroup]:
    groups: list[IdenticalGroup] = []
    for exercise in exercises:
        by_code: dict[tuple[str, ...], list[str]] = {}
        for name, submission in students:
            if (job := job_of(exercise, submission)) and not job.sources.problem:
                texts = [job.sources.text, *(text for _, text in job.sources.headers)]
                by_code.setdefault(tuple(map(bare_code, texts)), []).append(printable(name))
        groups += [(exercise, group) for group in by_code.values() if len(group) > 1]
    return groups


def others_in(group: Sequence[str], name: str) -> str:
    others = [other for other in group[: MOST_NAMED + 1] if other != name][:MOST_NAMED]
    more = len(group) - 1 - len(others)
    return "; ".join(others) + (f" and {more} more" if more > 0 else "")


def why_missing(exercise: Exercise, submission: Submission) -> str:
    if found := submission.answers.get(exercise):
        return f"{found.file.parts[-1]} is still the task as it was set"
    reason = f"there is no {exercise.name}.cu"
    if unreadable := [file for file in submission.unplaced if file.problem]:
        return f"{reason}, and {describe_unplaced(unreadable[0])}"
    if submission.unplaced:
        return f"{reason}. These could not be placed: {names(submission.unplaced)}"
    return reason


def why_failed(result: Result, found: Found) -> str:
    lines = [f"does not compile: {result.reason}" if result.state != "fails" else result.reason]
    if found.edited_course_files:
        edited = ", ".join(found.edited_course_files)
        lines.append(f"It was judged with the course's own {edited}, not with the student's copy.")
    return "\n".join(lines)


def report_on(
    name: str,
    submission: Submission,
    exercises: Iterable[Exercise],
    results: Mapping[Job, Result],
    identical: Mapping[tuple[Exercise, str], Sequence[str]],
) -> Report:
    name = printable(name)
    grades, printed = [], {}
    for exercise in exercises:
        found, job = submission.answers.get(exercise), job_of(exercise, submission)
        outcome, reason, share = "missing", why_missing(exercise, submission), 0.0
        if found and job:
            result = results[job]
            printed[exercise.name] = short_reason(result.output)
            outcome, reason, share = "pass", "", 1
            if not result.passes:
                outcome, reason = "fail", why_failed(result, found)
                share = exercise.partial_credit if result.misses_demand else 0
        grade = Grade(
            student=name,
            lesson=exercise.lesson,
            exercise=exercise.name,
            result=outcome,
            reason=short_reason(reason),
            file=printable(found.file.path) if found else "",
            points=tidy(share * exercise.points),
            max_points=tidy(exercise.points),
            note=printable(found.note) if found else "",
            identical_to=others_in(identical.get((exercise, name), []), name),
        )
        grades.append(grade)
    return Report(name, grades, printed, list(map(describe_unplaced, submission.unplaced)))
