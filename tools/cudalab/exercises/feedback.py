"""What ./lab check and ./lab watch tell a learner about an exercise and a result."""

from __future__ import annotations

import itertools
import shlex
import textwrap

from cudalab.exercises.answers import Answer, own_answer
from cudalab.exercises.course import Exercise
from cudalab.exercises.judge import Result
from cudalab.exercises.starters import starter_of
from cudalab.messages import with_place_first


def task_of(exercise: Exercise) -> str:
    """The comment at the top of its file."""
    text = starter_of(exercise) or (
        exercise.path().read_bytes() if exercise.path().is_file() else b""
    )
    lines = text.decode("utf-8-sig", errors="replace").splitlines()
    comment = itertools.takewhile(lambda line: line.startswith("//"), lines)
    return textwrap.dedent("\n".join(line[2:] for line in comment))


def words_for(answer: Answer) -> str:
    """What names the answer on a command line."""
    exercise = answer.exercise
    if answer == own_answer(exercise) or answer.is_ours:
        return f"{exercise.lesson[:2]} {exercise.name}"
    return shlex.quote(answer.shown)


def show(answer: Answer, result: Result) -> None:
    exercise = answer.exercise
    lines = [with_place_first(result.reason)] if result.reason else []
    if result.output:
        lines += ["It printed:", textwrap.indent(result.output, "  ")]
    if result.caveat:
        lines.append(result.caveat)
    if not result.passes:
        if result.misses_demand:
            lines.append(f"For the counts of each line: ./lab profile {shlex.quote(answer.shown)}")
        elif result.seed is not None:
            flags = f"--seed {result.seed}{' --solutions' if answer.is_ours else ''}"
            lines.append(f"For the same inputs again: ./lab check {words_for(answer)} {flags}")
        lines.append(f"For a hint: ./lab hint {exercise.lesson[:2]} {exercise.name}")
    print(f"{answer.shown}: {result.state}", flush=True)
    if lines:
        print(textwrap.indent("\n".join(lines), "  "), flush=True)
