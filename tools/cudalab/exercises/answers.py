"""Finds the file that answers an exercise. An answer is known by its name, wherever it lies."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cudalab.exercises.course import Exercise, find_exercises, select_exercises
from cudalab.exercises.starters import is_starter
from cudalab.project import ROOT, find_lesson, refuse

LARGEST_SOURCE_BYTES = 1 << 20
# What a browser, a file manager, a learning platform or a student adds to a later copy's name.
COPY_NUMBER = re.compile(r"(?: ?\((\d{1,9})\)|[ _-]v?(\d{1,9}))$", re.I)


@dataclass(frozen=True)
class Answer:
    exercise: Exercise
    path: Path  # absolute

    @property
    def is_ours(self) -> bool:
        return self.path == self.exercise.path(ours=True)

    @property
    def shown(self) -> str:
        return str(self.path).removeprefix(f"{ROOT}/")

    def is_untouched(self) -> bool:
        """Whether there is no answer yet: the file is absent, or still holds only the task."""
        if not self.path.is_file():
            return True
        with self.path.open("rb") as file:
            return is_starter(self.exercise, file.read(LARGEST_SOURCE_BYTES))


def without_copy_numbers(stem: str, keep: Iterable[str] = ()) -> tuple[str, tuple[int, ...]]:
    """`dot (1)-2` is `dot`, with the numbers (2, 1). It stops at a name in `keep`."""
    numbers = []
    while stem not in keep and (match := COPY_NUMBER.search(stem)) and match.start() > 0:
        numbers.append(int(match[1] or match[2]))
        stem = stem[: match.start()]
    return stem, tuple(numbers)


def exercise_of_file(name: str, exercises: Iterable[Exercise]) -> Exercise | None:
    """dot.cu, Dot.CU, dot-1.cu and dot (1).cu all answer the exercise dot."""
    by_name = {exercise.name.lower(): exercise for exercise in exercises}
    stem, suffix = os.path.splitext(name.lower())
    return by_name.get(without_copy_numbers(stem, by_name)[0]) if suffix == ".cu" else None


def answer_in_file(path: Path) -> Answer | None:
    exercise = exercise_of_file(path.name, find_exercises())
    return Answer(exercise, path.parent.resolve() / path.name) if exercise else None


def own_answer(exercise: Exercise) -> Answer:
    """The learner's. If the exercise has moved to another lesson, it may be in the old one."""
    places = [exercise.path(), *sorted(ROOT.glob(f"[0-9][0-9]-*/exercises/{exercise.name}.cu"))]
    answers = [Answer(exercise, path) for path in dict.fromkeys(places)]
    return next((answer for answer in answers if not answer.is_untouched()), answers[0])


def named_answers(words: Sequence[str], ours: bool = False) -> list[Answer]:
    """Those that a command line names: all, a LESSON, an EXERCISE, both, or one file."""
    if len(words) > 2:
        refuse("name a lesson, an exercise, both, or one file")
    if len(words) == 1 and os.path.isfile(words[0]):
        if not (answer := answer_in_file(Path(words[0]))):
            names = " ".join(exercise.name for exercise in find_exercises())
            refuse(f"{words[0]} is not named after an exercise, as dot.cu is. They are: {names}")
        if not ours:
            return [answer]
        exercises = [answer.exercise]
    elif len(words) == 1 and os.path.dirname(words[0].rstrip("/")):
        refuse(f"there is no file {words[0]}")
    elif len(words) == 2:
        exercises = find_exercises(find_lesson(words[0]), words[1])
    else:
        exercises = select_exercises(words)
    return [Answer(e, e.path(ours=True)) if ours else own_answer(e) for e in exercises]
