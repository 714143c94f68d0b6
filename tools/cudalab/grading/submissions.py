"""Finds one student's answers among the files that they handed in."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from fnmatch import fnmatch

from cudalab.exercises.answers import LARGEST_SOURCE_BYTES, exercise_of_file, without_copy_numbers
from cudalab.exercises.course import Exercise
from cudalab.exercises.starters import is_starter
from cudalab.exercises.toolchain import INCLUDABLE
from cudalab.grading.archives import (
    Budget,
    Entry,
    Parts,
    UnreadableError,
    read_start,
    with_zips_opened,
)
from cudalab.project import ROOT
from cudalab.source_text import bare_code

MAX_ENTRIES = 50_000
MAX_MEBIBYTES = 512
MAX_COPIES = 32
MAX_HEADERS = 32
MAX_INCLUDES = 1000
# Where an answer is put to be compiled, so that it can include "../../mine.cuh".
ANSWER_FOLDER = "source/1/2/3"
INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\0\n]{1,200}\.\w+)[">]', re.M)
# As for an answer, but `util_2.cuh` is more likely another header than a later `util.cuh`.
HEADER_COPY = re.compile(r"(-\d{1,9}| ?\(\d{1,9}\)){1,3}(?=\.\w+$)")
LESSON = r"\d\d-[^/]+"
# In a whole copy of the course, these are not the student's own work.
LESSON_FILE = re.compile(
    rf"(^|/){LESSON}/((traps|tests|bench|steps|library|examples|exercises/(solutions|tests|checks))/"
    r"|(main(\.cu?)?|README\.md|CMakeLists\.txt|julia[^/]*\.png)$)"
)
COURSE_FOLDERS = ("build", "cmake", "common", "docs", "tools")
SOLUTION = re.compile(r"(^|/)exercises/(solutions|tests)/")


@dataclass(frozen=True)
class Sources:
    """All that decides a result, so that equal answers need only one judgement."""

    text: bytes = b""
    headers: tuple[tuple[str, bytes], ...] = ()  # where each goes, beside ANSWER_FOLDER; its text
    problem: str = ""  # why it cannot be judged


@dataclass
class Found:
    file: Entry
    sources: Sources
    is_untouched: bool = False
    note: str = ""  # on how it was chosen
    edited_course_files: list[str] = field(default_factory=list)  # that it includes


@dataclass
class Submission:
    answers: dict[Exercise, Found]
    unplaced: list[Entry]


def course_header(parts: Parts) -> str:
    """The path in this course of a file that an answer may include, if these parts end with one."""
    for start in range(len(parts)):
        path = ROOT.joinpath(*parts[start:])
        folders = (
            folder.relative_to(ROOT) for folder in list(path.parents)[: len(parts) - start - 1]
        )
        if any(fnmatch(str(f), p) for f in folders for p in INCLUDABLE) and os.path.isfile(path):
            return "/".join(parts[start:])
    return ""


def copy_numbers(file: Entry, keep: str) -> tuple[Parts, list[tuple[int, ...]]]:
    """Its path as it would be without the numbers that mark later copies, and those numbers."""
    plain, numbers = [], []
    for part in file.parts:
        stem, suffix = os.path.splitext(part.lower())
        stem, found = without_copy_numbers(stem, [keep])
        plain.append(stem + suffix)
        numbers.append(found)
    return tuple(plain), numbers


def names(files: Iterable[Entry], most: int = 5) -> str:
    paths = [file.path for file in files]
    return ", ".join(paths[:most]) + (f" and {len(paths) - most} more" if paths[most:] else "")


class SubmissionReader:
    def __init__(self, files: Sequence[Entry], budget: Budget) -> None:
        self._files = files
        self._budget = budget
        self._placed: set[Parts] = set()
        self._latest: dict[str, Entry] = {}  # by path, and also by the path without copy numbers
        self._copies: dict[str, list[Parts]] = {}
        for file in sorted(files, key=lambda file: copy_numbers(file, "")[1]):
            for path in {file.path, HEADER_COPY.sub("", file.path)}:
                self._latest[path] = file
                self._copies.setdefault(path, []).append(file.parts)

    def _read(self, file: Entry) -> bytes:
        """The same source gives the same bytes, whichever editor saved it."""
        try:
            data = read_start(file, LARGEST_SOURCE_BYTES + 1, self._budget)
            if len(data) > LARGEST_SOURCE_BYTES:
                raise UnreadableError("is over the limit of 1 MiB")
        except UnreadableError as error:
            raise UnreadableError(f"{file.parts[-1]} {error}") from error
        return re.sub(rb"\r\n?", b"\n", data.removeprefix(b"\xef\xbb\xbf"))

    def _included(self, name: str, including: Entry) -> Entry | None:
        """Beside the including file, or else from a folder above it, as from the course's top.
        Canvas numbers a header that is handed in again, as it does an answer."""
        for depth in reversed(range(len(including.parts))):
            path = posixpath.normpath(posixpath.join("", *including.parts[:depth], name))
            if path in self._latest and not SOLUTION.search(path):
                self._placed.update(self._copies.pop(path, []))
                return self._latest[path]
        return None

    def _with_headers(self, file: Entry, text: bytes) -> Found:
        headers: dict[str, bytes] = {}
        edited = set()
        includes = 0
        unread = [(file, ANSWER_FOLDER, text)]
        while unread:
            including, folder, its_text = unread.pop()
            for name in map(os.fsdecode, INCLUDE.findall(its_text)):
                if (includes := includes + 1) > MAX_INCLUDES:
                    raise UnreadableError(f"it has more than {MAX_INCLUDES} #include lines")
                place = posixpath.normpath(posixpath.join(folder, name))
                header = self._included(name, including)
                if not header or place in headers or not place.startswith("source/"):
                    continue
                if ours := course_header(header.parts):
                    if bare_code(self._read(header)) != bare_code((ROOT / ours).read_bytes()):
                        edited.add(ours)
                    continue
                if len(headers) == MAX_HEADERS:
                    raise UnreadableError(f"it includes more than {MAX_HEADERS} headers of its own")
                headers[place] = self._read(header)
                unread.append((header, posixpath.dirname(place), headers[place]))
        return Found(file, Sources(text, tuple(sorted(headers.items()))), False, "", sorted(edited))

    def _candidate(self, file: Entry, exercise: Exercise) -> Found:
        try:
            if not (text := self._read(file)).strip():
                raise UnreadableError(f"{file.parts[-1]} is empty")
            found = self._with_headers(file, text)
        except UnreadableError as error:
            return Found(file, Sources(problem=str(error)))
        found.is_untouched = is_starter(exercise, text)
        return found

    def _choose(self, files: Sequence[Entry], exercise: Exercise) -> Found:
        """An answer that can be read comes before one that cannot, and an edited one before the
        task. Then the last of numbered copies comes first, and one in a lesson's exercises/ before
        the rest. If that leaves files that differ, none is guessed at."""
        self._placed.update(file.parts for file in files)
        if len(files) > MAX_COPIES:
            return Found(
                files[0], Sources(problem=f"there are more than {MAX_COPIES} files for it")
            )
        found = [self._candidate(file, exercise) for file in files]

        def worth(each: Found) -> tuple[bool, bool]:
            return not each.sources.problem, not each.is_untouched

        def is_in_place(each: Found) -> bool:
            return bool(re.search(rf"(^|/){LESSON}/exercises/[^/]+$", each.file.path))

        most = max(map(worth, found))
        best = [(each, *copy_numbers(each.file, exercise.name.lower())) for each in found]
        best = [row for row in best if worth(row[0]) == most]
        last = {path: numbers for _, path, numbers in sorted(best, key=lambda row: row[2])}
        left = [each for each, path, numbers in best if numbers == last[path]]
        left = list(filter(is_in_place, left)) or left
        chosen = left[0]
        if any(each.sources != chosen.sources for each in left) and not chosen.is_untouched:
            shown = names(each.file for each in left)
            problem = f"there are several different answers. Keep one of: {shown}"
            return Found(chosen.file, Sources(problem=problem))
        passed_over = [e.file for e in found if e.sources != chosen.sources and not e.is_untouched]
        if passed_over:
            is_last = len(best) > len(last) and len(best) == len(found)
            which = ", the last of its numbered copies," if is_last else ","
            chosen.note = f"took {chosen.file.path}{which} and not {names(passed_over)}"
        return chosen

    def _is_from_the_course(self, file: Entry, copies: set[Parts]) -> bool:
        if LESSON_FILE.search(file.path):
            return True
        tails = (file.parts[n:] for n in range(len(file.parts)) if file.parts[:n] in copies)
        return any(
            tail[0] in COURSE_FOLDERS or os.path.isfile(ROOT.joinpath(*tail)) for tail in tails
        )

    def read(self, exercises: Sequence[Exercise]) -> Submission:
        copies = {file.parts[:-1] for file in self._files if file.parts[-1] == "exercises.ini"}
        candidates: dict[Exercise, list[Entry]] = {}
        for file in self._files:
            exercise = exercise_of_file(file.parts[-1], exercises)
            if exercise and not LESSON_FILE.search(file.path):
                candidates.setdefault(exercise, []).append(file)
        answers = {
            exercise: self._choose(files, exercise) for exercise, files in candidates.items()
        }
        rest = (file for file in self._files if file.parts not in self._placed)
        return Submission(answers, [f for f in rest if not self._is_from_the_course(f, copies)])


def read_submission(entries: Iterable[Entry], exercises: Sequence[Exercise]) -> Submission:
    budget = Budget(MAX_ENTRIES, MAX_MEBIBYTES)
    with ExitStack() as open_files:
        files = list(with_zips_opened(entries, budget, open_files))
        return SubmissionReader(files, budget).read(exercises)
