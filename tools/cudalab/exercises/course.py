"""The course's exercises, as exercises.ini lists them."""

from __future__ import annotations

import configparser
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cudalab.exercises.demands import RULES, Demand
from cudalab.exercises.forbidden import BANS, Ban
from cudalab.project import ROOT, lessons, names_lesson, refuse

MANIFEST = ROOT / "exercises.ini"


@dataclass(frozen=True)
class Exercise:
    lesson: str
    name: str
    hints: tuple[str, ...]
    demands: tuple[Demand, ...]
    forbidden: tuple[Ban, ...]
    points: float = 10
    partial_credit: float = 0.5  # the share of the points for right values that miss a demand

    def source(self, ours: bool = False) -> str:
        return f"{self.lesson}/exercises/{'solutions/' if ours else ''}{self.name}.cu"

    def path(self, ours: bool = False) -> Path:
        return ROOT / self.source(ours)

    def target(self, ours: bool = False) -> str:
        return f"{self.lesson}-{self.name}{'-solution' if ours else ''}"

    def statements(self) -> list[str]:
        """What it demands beyond the right values, as its file must say."""
        demanded = [demand.statement for demand in self.demands]
        return [*dict.fromkeys(demanded), *(ban.statement for ban in self.forbidden)]


def read_number(key: str, value: str, most: float = sys.float_info.max) -> float:
    with suppress(ValueError):
        if 0 <= float(value) <= most:
            return float(value)
    raise ValueError(
        f"{key} must be a number from 0 {'to 1' if most == 1 else 'up'}, not '{value}'"
    )


def read_demand(key: str, value: str) -> Demand:
    if key not in RULES:
        others = "hint1, hint2, ..., forbid, points, partial_credit"
        raise ValueError(f"'{key}' is not {others}, or one of: {', '.join(RULES)}")
    return Demand(key, read_number(key, value))


def read_exercise(title: str, entries: dict[str, str]) -> Exercise:
    names = re.fullmatch(r"(\d\d-[^/]+)/([^/]+)", title.strip())
    if not names:
        raise ValueError("a section is named after its lesson and file, as in [04-reduction/dot]")
    hints: list[str] = []
    while (key := f"hint{len(hints) + 1}") in entries:
        hints.append(" ".join(entries.pop(key).split()))
    bans = entries.pop("forbid", "").replace(",", " ").split()
    if unknown := [name for name in bans if name not in BANS]:
        raise ValueError(f"cannot forbid '{unknown[0]}', only: {', '.join(BANS)}")
    points = read_number("points", entries.pop("points", str(Exercise.points)))
    share = entries.pop("partial_credit", str(Exercise.partial_credit))
    demands = [read_demand(key, value) for key, value in entries.items() if value != "none"]
    demands.sort(key=lambda demand: list(RULES).index(demand.key))
    return Exercise(
        names[1],
        names[2],
        tuple(hints),
        tuple(demands),
        tuple(BANS[name] for name in bans),
        points,
        read_number("partial_credit", share, most=1),
    )


def read_manifest(path: Path) -> list[Exercise]:
    manifest = configparser.ConfigParser(interpolation=None, comment_prefixes=("##",))
    place = path.name
    exercises: dict[str, Exercise] = {}
    try:
        # Only a # that starts a line is a comment. An indented one is part of a hint: #include.
        text = ("\n" + path.read_text(encoding="utf-8-sig")).replace("\n#", "\n##")[1:]
        manifest.read_string(text, path.name)
        for title in manifest.sections():
            place = f"{path.name}, [{title}]"
            exercise = read_exercise(title, dict(manifest[title]))
            if exercises.setdefault(exercise.name, exercise) is not exercise:
                raise ValueError("another exercise has this name, and answers are known by name")
    except (OSError, ValueError, configparser.Error) as error:
        refuse(f"{place}: {error}")
    return list(exercises.values())


def find_exercises(lesson: str | None = None, name: str | None = None) -> list[Exercise]:
    """In the order of the course. `lesson` is a folder's full name. An exercise is found by its
    name alone, so a command that names the lesson which it used to be in still works."""
    everything = read_manifest(MANIFEST)
    found = [exercise for exercise in everything if lesson in (None, exercise.lesson)]
    if named := [e for e in everything if name in (e.name, f"{e.name}.cu")]:
        return named
    if not found:
        refuse(f"{MANIFEST.name} lists no exercises{f' for {lesson}' if lesson else ''}")
    if name is not None:
        refuse(f"there is no exercise '{name}'; try {' '.join(e.name for e in found)}")
    return found


def select_exercises(words: Sequence[str]) -> list[Exercise]:
    """Those of each lesson or exercise that is named, or with no words, all."""

    def names(word: str, exercise: Exercise) -> bool:
        return word in (exercise.name, f"{exercise.name}.cu") or names_lesson(word, exercise.lesson)

    everything = find_exercises()
    for word in words:
        if not any(names(word, exercise) for exercise in everything):
            if any(names_lesson(word, lesson) for lesson in lessons()):
                refuse(f"{MANIFEST.name} lists no exercises for lesson {word}")
            known = " ".join(exercise.name for exercise in everything)
            refuse(f"there is no lesson or exercise '{word}'; try {known}")
    return [e for e in everything if not words or any(names(word, e) for word in words)]
