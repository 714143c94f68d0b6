"""Judges a class's answers on the emulator, each in a sandbox. See docs/instructors.md.

DIR is a folder or a zip file. It holds a folder or a zip file for each student, or what Canvas,
Moodle or GitHub Classroom exports.
"""

from __future__ import annotations

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from cudalab import install
from cudalab.exercises import limits
from cudalab.exercises.course import Exercise, find_exercises, select_exercises
from cudalab.exercises.judge import Result, seed
from cudalab.exercises.toolchain import Toolchain, prepare
from cudalab.grading.exports import Export, ExportReader, Student, entries_of
from cudalab.grading.feedback_files import as_gradescope, feedback_paths, write_feedback
from cudalab.grading.gradebook import as_csv, as_gradebook, as_json, as_table
from cudalab.grading.grader import Grader, Job
from cudalab.grading.grades import Class, describe_unplaced, identical_groups, job_of, report_on
from cudalab.grading.sandbox import why_unavailable
from cudalab.grading.submissions import read_submission
from cudalab.grading.text import printable
from cudalab.project import note, refuse

FORMS = {"table": as_table, "csv": as_csv, "json": as_json, "gradebook": as_gradebook}


def default_workers() -> int:
    """No more than fit in memory with all at their limit, so that none can starve another."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(len(os.sched_getaffinity(0)), memory // limits.MAX_MEMORY_BYTES - 1))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="what was handed in")
    parser.add_argument("--only", metavar="NAME", action="append", help="a lesson or an exercise")
    parser.add_argument("--student", metavar="NAME", help="DIR is this one student's work")
    parser.add_argument("--feedback", metavar="OUT", type=Path, help="a file for each student")
    parser.add_argument("--seed", type=seed, default=1, help="seed of everyone's inputs")
    parser.add_argument("--jobs", type=int, default=default_workers(), help="answers at a time")
    parser.add_argument("--no-sandbox", action="store_true", help="run the code with your rights")
    forms = parser.add_mutually_exclusive_group()
    for form, prints in [
        ("csv", "a row for each student and exercise"),
        ("json", "the same rows"),
        ("gradebook", "CSV with a row of points for each student"),
        ("gradescope", "Gradescope's results.json; DIR is one student's work"),
    ]:
        forms.add_argument(f"--{form}", dest="form", action="store_const", const=form, help=prints)
    parser.set_defaults(form="table")


def collect(folder: Path, student: str | None) -> Class:
    """Each student's name and submission. It says what it chose, and what it could not place."""
    every_exercise = find_exercises()
    students = []
    with ExitStack() as open_files:
        if student is None:
            export = ExportReader(open_files).read(folder)
        else:
            export = Export([Student(student, entries_of(folder))], [], [])
        for remark in export.notes:
            note(printable(remark))
        for file in export.unplaced:
            note(printable(f"not graded, since it is no student's: {file.path}"))
        for each in export.students:
            submission = read_submission(each.entries, every_exercise)
            remarks = ["handed in late"] if each.is_late else []
            remarks += [found.note for found in submission.answers.values() if found.note]
            remarks += [f"not graded: {describe_unplaced(file)}" for file in submission.unplaced]
            if not submission.answers:
                remarks.append("no file is named after one of the exercises")
            for remark in remarks:
                note(printable(f"{each.name}: {remark}"))
            students.append((each.name, submission))
    if not students:
        refuse(f"{folder} holds no student's work. If it is all one student's, add --student NAME")
    return students


def require_sandbox(options: argparse.Namespace) -> None:
    if options.no_sandbox:
        note("there is no sandbox: the students' code can read and change all that you can")
    elif problem := why_unavailable():
        refuse(
            f"{problem}, so nothing was graded. See docs/instructors.md. To run the students' code"
            " with all your own rights instead, add --no-sandbox"
        )
    if not limits.can_measure():
        refuse("this kernel does not list a process's children in /proc, as the limits require")


def judge_class(
    students: Class, exercises: Sequence[Exercise], options: argparse.Namespace
) -> dict[Job, Result]:
    build = install.set_up("grade", "cpu")
    require_sandbox(options)
    answered = [job for _, own in students for e in exercises if (job := job_of(e, own))]
    jobs = list(dict.fromkeys(answered))
    note(f"students: {len(students)}, answers: {len(answered)}, different answers: {len(jobs)}")
    needed = list(dict.fromkeys(job.exercise for job in jobs if not job.sources.problem))
    toolchain = prepare(build, needed) if needed else Toolchain(build)
    grader = Grader(toolchain, options.seed, options.folder, not options.no_sandbox)
    results = grader.judge_all(jobs, options.jobs)
    if needed and not any(result.passes for result in results.values()):
        grader.require_that_it_works(needed[0])
    return results


def main(options: argparse.Namespace) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if options.jobs < 1:
        refuse("--jobs must be at least 1")
    if options.feedback and options.feedback.resolve().is_relative_to(options.folder.resolve()):
        refuse("the feedback cannot go inside DIR, where it would be taken for a student's work")
    if options.form == "gradescope":
        options.student = options.student or "student"
    exercises = select_exercises(options.only or [])
    students = collect(options.folder, options.student)
    names = [printable(name) for name, _ in students]
    paths = feedback_paths(options.feedback, names) if options.feedback else []

    results = judge_class(students, exercises, options)
    groups = identical_groups(students, exercises)
    for exercise, group in groups:
        note(f"identical answers to {exercise.name}: {'; '.join(group)}")
    identical = {(exercise, name): group for exercise, group in groups for name in group}
    reports = [report_on(name, own, exercises, results, identical) for name, own in students]
    if options.form == "gradescope":
        text = as_gradescope(reports[0], options.seed)
    else:
        text = FORMS[options.form](reports)
    sys.stdout.buffer.write(text.encode())
    if paths:
        write_feedback(paths, reports, options.seed)
    return 0
