"""Judges a class's answers on the emulator, each in a sandbox. See docs/instructors.md."""

from __future__ import annotations

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cudalab import install
from cudalab.exercises import limits
from cudalab.exercises.course import Exercise, select_exercises
from cudalab.exercises.judge import Result, seed
from cudalab.exercises.starters import read_record
from cudalab.exercises.toolchain import Toolchain, prepare
from cudalab.grading.gradebook import Grade, as_csv, as_json, as_table, printable, short_reason
from cudalab.grading.grader import Grader, Job
from cudalab.grading.sandbox import why_unavailable
from cudalab.grading.submissions import choose_answer, find_sources, find_students
from cudalab.project import refuse


class Entry(NamedTuple):
    student: Path
    exercise: Exercise
    file: str
    job: Job | None  # None if it is missing


def note(message: str) -> None:
    print(f"lab: {printable(message)}", file=sys.stderr)


def collect(folder: Path, exercises: Sequence[Exercise]) -> list[Entry]:
    """An entry for every student and exercise. Equal answers share one job."""
    if not folder.is_dir():
        refuse(f"{folder} is not a folder")
    if not (students := find_students(folder)):
        refuse(f"{folder} holds no folders. Each student's answers go in a folder of their own")
    if loose := sorted(p.name for p in folder.iterdir() if p.suffix in (".cu", ".zip", ".gz")):
        note(f"not in a student's folder, and so not graded: {', '.join(loose)}")
    starter_ids = read_record()
    names = {exercise.name.lower() for exercise in exercises}
    jobs: dict[Job, Job] = {}
    entries = []
    for student in students:
        sources = find_sources(student)
        if student.is_symlink():
            note(f"{student.name} is a symbolic link, and is not followed")
        elif not any(path.stem.lower() in names for path in sources):
            note(f"{student.name} has no file that is named after one of the exercises")
        for exercise in exercises:
            starter_id = starter_ids.get(exercise.source(), "")
            if found := choose_answer(student, sources, exercise.name, starter_id):
                job = Job(exercise, found[1])
                file = str(found[0].relative_to(student))
                entries.append(Entry(student, exercise, file, jobs.setdefault(job, job)))
            else:
                entries.append(Entry(student, exercise, "", None))
    return entries


def grade_of(entry: Entry, results: dict[Job, Result]) -> Grade:
    student, exercise, file, job = entry
    if job is None:
        result, reason = "missing", f"there is no {exercise.name}.cu"
        if student.is_symlink():
            reason = "the student's folder is a symbolic link, which is not followed"
    else:
        result, reason = "pass" if results[job].passes else "fail", results[job].reason
        if results[job].state == "does not compile":
            reason = f"does not compile: {reason}"
    name, reason = printable(student.name), short_reason(reason)
    return Grade(name, exercise.lesson, exercise.name, result, reason, printable(file))


def default_workers() -> int:
    """No more than fit in memory with all at their limit, so that none can starve another."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(len(os.sched_getaffinity(0)), memory // limits.MAX_MEMORY_BYTES - 1))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="holds a folder for each student")
    parser.add_argument("--only", metavar="NAME", action="append", help="a lesson or an exercise")
    parser.add_argument("--seed", type=seed, default=1, help="seed of everyone's inputs")
    parser.add_argument("--jobs", type=int, default=default_workers(), help="answers at a time")
    parser.add_argument("--no-sandbox", action="store_true", help="run the code with your rights")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--csv", dest="form", action="store_const", const=as_csv, default=as_table)
    form.add_argument("--json", dest="form", action="store_const", const=as_json)


def main(options: argparse.Namespace) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if options.jobs < 1:
        refuse("--jobs must be at least 1")
    build = install.set_up("grade", "cpu")
    exercises = select_exercises(options.only or [])
    if options.no_sandbox:
        note("there is no sandbox: the students' code can read and change all that you can")
    elif problem := why_unavailable():
        refuse(
            f"{problem}, so nothing was graded. See docs/instructors.md. To run the students' code"
            " with all your own rights instead, add --no-sandbox"
        )
    if not limits.can_measure():
        refuse("this kernel does not list a process's children in /proc, as the limits require")

    entries = collect(options.folder, exercises)
    answered = [entry.job for entry in entries if entry.job]
    jobs = list(dict.fromkeys(answered))
    students = len(entries) // len(exercises)
    note(f"students: {students}, answers: {len(answered)}, different answers: {len(jobs)}")
    needed = list(dict.fromkeys(job.exercise for job in jobs if not job.answer.problem))
    toolchain = prepare(build, needed) if needed else Toolchain(build)
    grader = Grader(toolchain, options.seed, options.folder, not options.no_sandbox)
    results = grader.judge_all(jobs, options.jobs)
    if needed and not any(result.passes for result in results.values()):
        grader.require_that_it_works(needed[0])
    sys.stdout.buffer.write(options.form([grade_of(entry, results) for entry in entries]).encode())
    return 0
