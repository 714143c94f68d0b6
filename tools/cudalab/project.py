"""Where the course is, what its lessons are called, and how ./lab speaks of itself."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[2]
REFUSED = 2
NO_GPU = 77


class NoGpuError(Exception):
    """The gpu backend was chosen, and a program found no card that it can use."""


def note(message: str) -> None:
    print(f"lab: {message}", file=sys.stderr, flush=True)


def refuse(message: str) -> NoReturn:
    """For the user's mistake, as opposed to a failure."""
    note(message)
    sys.exit(REFUSED)


def module_command(module: str) -> list[str]:
    """The words that run a module of this package as a program."""
    return ["env", f"PYTHONPATH={ROOT / 'tools'}", sys.executable, "-B", "-m", module]


def lessons() -> list[str]:
    return sorted(folder.name for folder in ROOT.glob("[0-9][0-9]-*") if folder.is_dir())


def names_lesson(word: str, lesson: str) -> bool:
    """Lesson 04-reduction is also called 4, 04 and reduction."""
    return word.rstrip("/") in (lesson, lesson[:2], lesson[:2].removeprefix("0"), lesson[3:])


def find_lesson(word: str) -> str:
    for lesson in lessons():
        if names_lesson(word, lesson):
            return lesson
    refuse(f"there is no lesson '{word}'; they are: {' '.join(lessons())}")
