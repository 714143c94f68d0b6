"""Judges your answers to the exercises.

./lab check              how far you have come
./lab check 04           a lesson's exercises
./lab check dot          one exercise
./lab check ~/dot.cu     a file anywhere, which is named after its exercise
"""

from __future__ import annotations

import argparse
import json
import os
import re
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from cudalab import install
from cudalab.exercises import limits
from cudalab.exercises.answers import Answer, named_answers
from cudalab.exercises.checker import Checker
from cudalab.exercises.course import Exercise
from cudalab.exercises.feedback import show, words_for
from cudalab.exercises.judge import Result, seed
from cudalab.exercises.progress import Progress
from cudalab.profile.advice import duration
from cudalab.project import refuse

Outcomes = Iterable[tuple[Answer, Result]]


def show_times(checker: Checker, yours: Answer) -> None:
    solution = Answer(yours.exercise, yours.exercise.path(ours=True))
    with ThreadPoolExecutor(1 if checker.on_gpu else 2) as pool:
        time, *ours = pool.map(checker.time, [a for a in (yours, solution) if a.path.exists()])
    if time is None:
        print("  It is too slow to time, or wrong at the size for that.", flush=True)
        return
    text = f"  {time.conditions}: {duration(time.microseconds)}"
    for best in (each for each in ours if each and each.microseconds > 0):
        ratio = time.microseconds / best.microseconds
        text += f", which is {ratio:.2f} times our solution's {duration(best.microseconds)}"
    print(f"{text}.", flush=True)


def show_each(checker: Checker, outcomes: Outcomes, ours: bool) -> list[Result]:
    where = "on the emulator and then the GPU" if checker.on_gpu else "on the emulator"
    print(f"Checking {'our solutions' if ours else 'your own files'}, {where}.", flush=True)
    results = []
    # Nothing is timed until the other checks have left the GPU.
    for answer, result in list(outcomes) if checker.on_gpu else outcomes:
        results.append(result)
        show(answer, result)
        if result.passes and not answer.is_ours:
            show_times(checker, answer)
    return results


def show_progress(outcomes: Outcomes) -> list[Result]:
    print("Checking your own files.", flush=True)
    results, to_do = [], []
    for answer, result in outcomes:
        results.append(result)
        to_do += [] if result.passes else [answer]
        state = "to do" if result.state == "fails" else result.state
        print(f"  [{'x' if result.passes else ' '}] {answer.shown:46} {state}", flush=True)
    print(f"{len(results) - len(to_do)} of {len(results)} done.")
    if to_do:
        print(f"Next: edit {to_do[0].shown}, then run ./lab check {words_for(to_do[0])}")
    return results


def show_json(outcomes: Outcomes) -> list[Result]:
    outcomes = list(outcomes)
    rows = [
        {
            "lesson": answer.exercise.lesson,
            "exercise": answer.exercise.name,
            "file": answer.shown,
            "result": "pass" if result.passes else "fail",
            "state": result.state,
            "reason": result.reason,
            "output": result.output,
            "seed": result.seed,
            "demands": answer.exercise.statements(),
        }
        for answer, result in outcomes
    ]
    print(json.dumps(rows, indent=2))
    return [result for _, result in outcomes]


def states_its_demands(exercise: Exercise) -> bool:
    comments = " ".join(" ".join(re.findall(r"^//(.*)", exercise.path().read_text(), re.M)).split())
    missing = [statement for statement in exercise.statements() if statement not in comments]
    for statement in missing:
        print(f"{exercise.source()} does not say: {statement}", file=sys.stderr)
    return not missing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [LESSON] [EXERCISE|FILE.cu] [OPTIONS]"
    parser.add_argument("names", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--seed", type=seed, help="seed of the inputs; random if not given")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    whose = parser.add_mutually_exclusive_group()
    whose.add_argument("--solutions", action="store_true", help="check ours instead of yours")
    whose.add_argument(
        "--as-shipped",
        action="store_true",
        help="require that all compile, fail, and state their demands",
    )


def main(options: argparse.Namespace) -> int:
    ours = options.solutions
    answers = named_answers(options.names, ours)
    if ours and not any(answer.path.exists() for answer in answers):
        refuse("this copy of the course has no solutions")
    is_overview = not (options.names or ours)
    # An overview gives no reasons, so a task that is not begun needs no compiler.
    skips_untouched = is_overview and not (options.json or options.as_shipped)
    begun = [answer for answer in answers if not (skips_untouched and answer.is_untouched())]
    build = install.set_up("check") if begun else install.build_path()
    checker = Checker(build)
    checker.prepare([answer.exercise for answer in begun])

    def outcome(answer: Answer) -> tuple[Answer, Result]:
        return answer, checker.check(answer, options.seed) if answer in begun else Result("fails")

    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        outcomes = pool.map(outcome, answers)
        if options.json:
            results = show_json(outcomes)
        elif is_overview or options.as_shipped:
            results = show_progress(outcomes)
        else:
            results = show_each(checker, outcomes, ours)
    except BaseException:
        limits.cancelled.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
    if options.as_shipped:
        stated = [states_its_demands(answer.exercise) for answer in answers]
        return 0 if all(stated) and all(result.state == "fails" for result in results) else 1
    if len(answers) == 1 and not ours:
        Progress(build).note_check(answers[0].exercise, results[0].passes)
    return 0 if is_overview or all(result.passes for result in results) else 1
