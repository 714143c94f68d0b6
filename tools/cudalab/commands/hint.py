"""Gives one more hint, for the exercise that you name or else for the current one.

The current exercise is the last that you checked by itself, if it failed, and otherwise the first
that is unsolved. With a LESSON, it is one of that lesson's.
"""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from cudalab import install
from cudalab.exercises.answers import Answer, named_answers
from cudalab.exercises.checker import Checker
from cudalab.exercises.progress import Progress
from cudalab.project import lessons, names_lesson


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [LESSON] [EXERCISE|FILE.cu]"
    parser.add_argument("names", nargs="*", help=argparse.SUPPRESS)


def first_unsolved(answers: Sequence[Answer]) -> Answer | None:
    checker = Checker(install.build_path().with_name("cpu"))
    for answer in answers:
        if answer.is_untouched():
            return answer
        if not install.can_build():
            print("Nothing is set up to check your answers, so this may be for one that is solved.")
            return answer
        if not checker.check(answer).passes:
            return answer
    return None


def main(options: argparse.Namespace) -> int:
    answers = named_answers(options.names)
    progress = Progress(install.build_path())
    answers.sort(key=lambda answer: answer.exercise.name != progress.current())
    is_named = options.names and not any(
        names_lesson(options.names[-1], name) for name in lessons()
    )
    answer = answers[0] if is_named else first_unsolved(answers)
    print(progress.next_hint(answer.exercise) if answer else "They all pass: no hint is needed.")
    return 0
