"""Tells the students apart in what a learning platform exports. At its top there may be

name_LATE_123_456_dot-1.cu            Canvas: the name, the student's number and the file's
Name_123_assignsubmission_file_/      Moodle
assignment-handle/                    GitHub Classroom: a repository
name/ or name.zip                     anything else
"""

from __future__ import annotations

import csv
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from cudalab.grading.archives import (
    MIB,
    Budget,
    Entry,
    UnreadableError,
    entry_on_disk,
    is_clutter,
    list_folder,
    list_zip,
    read_start,
)
from cudalab.project import refuse

MAX_CLASS_ENTRIES = 500_000
MAX_CLASS_MEBIBYTES = 4096
MAX_WRAPPERS = 3
CANVAS = re.compile(
    r"(?P<name>.+?)(?P<late>_late)?_(?P<id>\d+)_(?:\d+_|(?=(text|link)\.html$))(?P<file>.+)",
    re.I | re.S,
)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)", re.S)
ROSTER = "classroom_roster.csv"
CLONED = "-submissions"  # `gh classroom clone student-repos` adds it to the assignment's name


@dataclass
class Student:
    name: str
    entries: list[Entry] = field(default_factory=list)  # with paths from the student's own folder
    is_late: bool = False

    @property
    def is_repository(self) -> bool:
        return any(entry.parts[0] in (".git", ".github") for entry in self.entries)


@dataclass
class Export:
    students: list[Student]
    unplaced: list[Entry]
    notes: list[str]


def by_top_name(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        if not is_clutter(entry.parts[0]):
            groups.setdefault(entry.parts[0], []).append(entry)
    return groups


def top_file(group: Sequence[Entry]) -> Entry | None:
    """None if the group is a folder."""
    return next((entry for entry in group if entry.open and len(entry.parts) == 1), None)


def inside(group: Sequence[Entry]) -> list[Entry]:
    return [entry.moved(entry.parts[1:]) for entry in group if len(entry.parts) > 1]


def platform_match(name: str, group: Sequence[Entry]) -> re.Match[str] | None:
    return MOODLE.fullmatch(name) or (CANVAS.fullmatch(name) if top_file(group) else None)


def is_from_platform(entries: Sequence[Entry], least_students: int = 1) -> bool:
    groups = by_top_name(entries)
    names = [match["name"] for each in groups.items() if (match := platform_match(*each))]
    return 2 * len(names) > len(groups) and len(set(names)) >= least_students


def may_be_students(entries: Sequence[Entry]) -> bool:
    """Whether these look like several students' folders, and not like the parts of one's work."""
    groups = by_top_name(entries)
    if len(groups) == 1:
        return is_from_platform(entries) or may_be_students(inside(*groups.values()))
    if any(re.fullmatch(r"\d\d-[a-z-]+|lab|.*\.cu", name, re.S) for name in groups):
        return False
    holds_work = (
        any(e.is_zip or e.path.lower().endswith(".cu") for e in g) for g in groups.values()
    )
    return sum(holds_work) > 1


class ExportReader:
    def __init__(self, open_files: ExitStack) -> None:
        self._open_files = open_files
        self._budget = Budget(MAX_CLASS_ENTRIES, MAX_CLASS_MEBIBYTES)
        self._assignment = ""
        self._notes: list[str] = []

    def _class_within(self, name: str, group: list[Entry], is_alone: bool) -> list[Entry] | None:
        """Its contents, if this folder or zip file holds a class and not one student's work."""
        file = top_file(group)
        if platform_match(name, group) or (file and not file.is_zip):
            return None
        # One student's own file may look like Canvas's, as hw_1_2025_final.zip does.
        least = 1 if is_alone else 2
        if file is None:
            entries = inside(group)
            is_cloned = sum(entry.parts[1:] == (".git",) for entry in entries) > 1
            is_wrapper = any(e.is_zipped for e in entries) and may_be_students(entries)
            is_class = is_alone and (name.endswith(CLONED) or is_cloned or is_wrapper)
            return entries if is_class or is_from_platform(entries, least) else None
        if file.is_zipped and not is_alone:
            return None
        with ExitStack() as trial:
            try:
                entries = list_zip(file, Budget(MAX_CLASS_ENTRIES, MAX_CLASS_MEBIBYTES), trial)
            except UnreadableError:
                return None  # which is then said of it as a student's
            if not (is_from_platform(entries, least) or (is_alone and may_be_students(entries))):
                return None
            self._open_files.enter_context(trial.pop_all())
            return entries

    def _unwrapped(self, entries: list[Entry], wrappers: int = 0) -> list[Entry]:
        groups = by_top_name(entries)
        files = filter(None, map(top_file, groups.values()))
        is_alone = len(groups) - sum(not file.is_zip for file in files) == 1
        unwrapped = []
        for name, group in groups.items():
            within = self._class_within(name, group, is_alone) if wrappers < MAX_WRAPPERS else None
            if within is None:
                unwrapped += group
                continue
            self._notes.append(f"{name} is taken to hold the students, and not to be one")
            self._assignment = name
            unwrapped += self._unwrapped(within, wrappers + 1)
        return unwrapped

    def _roster(self, file: Entry) -> dict[str, str]:
        """Each student's name, by GitHub handle."""
        try:
            text = read_start(file, 16 * MIB, self._budget).decode("utf-8-sig", errors="replace")
            heading, _, rest = text.replace("\r", "\n").partition("\n")
            lines = [heading.lower(), *rest.split("\n")]
            delimiter = max(",;\t", key=heading.count)  # a spreadsheet may have saved it
            reader = csv.DictReader(lines, delimiter=delimiter, skipinitialspace=True)
            reader.fieldnames = [name.strip() for name in reader.fieldnames or []]
            rows = [row for row in reader if row["github_username"]]
        except KeyError:
            refuse(f"{ROSTER} must name the column github_username in its first line")
        except (UnreadableError, csv.Error) as error:
            refuse(f"{ROSTER}: {error}")
        return {
            row["github_username"].strip().lower(): row.get("identifier") or row.get("name") or ""
            for row in rows
        }

    def _repository_prefix(self, students: Sequence[Student]) -> str:
        """GitHub Classroom puts the assignment's name and a hyphen before each handle."""
        folder = self._assignment.removesuffix(".zip")
        names = [s.name for s in students if s.is_repository or folder.endswith(CLONED)]
        prefix = folder.removesuffix(CLONED) + "-"
        if names and all(name.startswith(prefix) for name in names):
            return prefix
        prefix = os.path.commonprefix(names) if len(names) > 1 else ""
        while prefix := prefix[: prefix.rfind("-") + 1]:
            handles = [name.removeprefix(prefix) for name in names]
            if not all(len(handle) < 3 or handle.isdigit() for handle in handles):
                break
            prefix = prefix[:-1]  # student-a and student-b are whole names
        return prefix

    def _name_repositories(self, students: Sequence[Student], roster: dict[str, str]) -> None:
        if prefix := self._repository_prefix(students):
            self._notes.append(f"'{prefix}' is taken for the assignment's part of the names")
        for student in students:
            words = student.name.lower().split("-")
            endings = ("-".join(words[start:]) for start in range(len(words)))
            handle = next((ending for ending in endings if ending in roster), "")
            fallback = student.name[-len(handle) :] if handle else student.name.removeprefix(prefix)
            student.name = roster.get(handle, "").strip() or fallback

    def read(self, path: Path) -> Export:
        self._assignment = path.name
        entries = entries_of(path)
        if not path.is_dir():
            try:
                entries = list_zip(entries[0], self._budget, self._open_files)
            except UnreadableError as error:
                refuse(f"{path} is not a folder, and as a zip file it {error}")

        students: dict[tuple[str, str], Student] = {}
        unplaced, roster = [], {}
        for name, group in by_top_name(self._unwrapped(entries)).items():
            file = top_file(group)
            if match := platform_match(name, group):
                key = (match["name"], match["id"])
                rest = (match["file"],) if match["file"] else ()
                own = [e.moved(rest + e.parts[1:]) for e in group if rest or e.parts[1:]]
            elif file is None:
                key, own = (name, ""), inside(group)
            elif file.is_zip:
                key, own = (re.sub(r"(?<=.) ?\(\d+\)$", "", name[:-4]), ""), group
            elif "symbolic link" in file.problem and "." not in name:  # to a folder, most likely
                key, own = (name, ""), group
            elif name == ROSTER:
                roster = self._roster(file)
                continue
            else:
                unplaced += group
                continue
            student = students.setdefault(key, Student(key[0]))
            student.entries += own
            student.is_late |= bool(match and match.groupdict().get("late"))

        self._name_repositories([s for (_, number), s in students.items() if not number], roster)
        namesakes = Counter(student.name for student in students.values())
        for (original, number), student in students.items():
            if namesakes[student.name] > 1 and (number or original != student.name):
                student.name += f" ({number or original})"
        return Export(sorted(students.values(), key=lambda s: s.name), unplaced, self._notes)


def entries_of(path: Path) -> list[Entry]:
    """What a folder holds, or a file by itself."""
    if not path.exists():
        refuse(f"there is no folder or zip file {path}")
    real = path.resolve()
    return list(list_folder(real)) if real.is_dir() else [entry_on_disk(real, (path.name,))]
