"""Finds a class's answers in DIR/<student>/**/<exercise>.cu. Nothing in there is trusted."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cudalab.exercises.starters import content_id

MAX_BYTES = 1 << 20
MAX_HEADERS = 32
MAX_DEPTH = 32
OWN_HEADER = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*"([^"\0\n]{1,200}\.(?:cuh|hpp|h))"', re.M)
# In a whole copy of the course, a file in one of these may share an exercise's name.
NOT_ANSWERS = re.compile(r"(^|/)\d\d-[^/]+/(traps|tests|bench|exercises/(solutions|tests))/")


@dataclass(frozen=True)
class Answer:
    """All that decides a result, so that equal answers need only one judgement."""

    text: bytes = b""
    headers: tuple[
        tuple[str, bytes], ...
    ] = ()  # each one's path from the answer's folder, and text
    problem: str = ""  # why it cannot be judged


class UnreadableError(Exception):
    pass


def is_clutter(name: str) -> bool:
    """What version control, editors and archivers leave beside a student's files."""
    return name.startswith(".") or name == "__MACOSX"


def find_students(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if os.path.isdir(p) and not is_clutter(p.name))


def find_sources(student: Path) -> list[Path]:
    """Every .cu file that may be an answer. It follows no link, and skips CMake's build folders."""
    if student.is_symlink():
        return []
    found = []
    for name, folders, files in os.walk(student):
        folder = Path(name)
        depth = len(folder.relative_to(student).parts)
        is_build = "CMakeCache.txt" in files and "CMakeLists.txt" not in files and depth > 0
        goes_on = depth < MAX_DEPTH and not is_build
        folders[:] = [name for name in folders if goes_on and not is_clutter(name)]
        found += [folder / name for name in files if name.lower().endswith(".cu")]
    return sorted(path for path in found if not NOT_ANSWERS.search(str(path.relative_to(student))))


def read_source(path: Path) -> bytes:
    """The same source gives the same bytes, whichever editor saved it."""
    try:
        if not stat.S_ISREG(mode := path.lstat().st_mode):
            kind = "a symbolic link" if stat.S_ISLNK(mode) else "a pipe, a device or a folder"
            raise UnreadableError(f"{path.name} is {kind}, not a file")
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UnreadableError(f"{path.name} cannot be read: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise UnreadableError(f"{path.name} is over the limit of 1 MiB")
    return re.sub(rb"\r\n?", b"\n", data.removeprefix(b"\xef\xbb\xbf"))


def read_headers(folder: Path, text: bytes) -> dict[str, bytes]:
    """The student's own headers that the text includes, from its folder or below."""
    folder = folder.resolve()
    headers: dict[str, bytes] = {}
    unread = [(folder, text)]
    while unread:
        place, including = unread.pop()
        for name in OWN_HEADER.findall(including):
            path = Path(os.path.normpath(place / os.fsdecode(name)))
            is_own = path.is_relative_to(folder) and os.path.realpath(path) == str(path)
            if is_own and os.path.exists(path) and str(path.relative_to(folder)) not in headers:
                if len(headers) == MAX_HEADERS:
                    raise UnreadableError(f"it includes more than {MAX_HEADERS} headers of its own")
                headers[str(path.relative_to(folder))] = (header := read_source(path))
                unread.append((path.parent, header))
    return headers


def read_answer(path: Path) -> Answer:
    try:
        if not (text := read_source(path)).strip():
            return Answer(problem=f"{path.name} is empty")
        return Answer(text, tuple(sorted(read_headers(path.parent, text).items())))
    except UnreadableError as error:
        return Answer(problem=str(error))


def choose_answer(
    student: Path, sources: Iterable[Path], name: str, starter_id: str
) -> tuple[Path, Answer] | None:
    """The student's answer to one exercise. Of several files with its name, an edited one comes
    before an untouched starter, and then one in a lesson's exercises/ before the rest. If that
    leaves files that differ, none is guessed at."""
    chosen = None
    best = (False, False, False)
    rivals: list[Path] = []
    for path in sources:
        if path.stem.lower() != name.lower():
            continue
        answer = read_answer(path)
        is_edited = content_id(answer.text) != starter_id
        is_in_place = re.fullmatch(r"\d\d-.+/exercises", "/".join(path.parts[-3:-1])) is not None
        rank = (not answer.problem, is_edited, is_in_place)
        if chosen is None or rank > best:
            chosen, best, rivals = (path, answer), rank, []
        elif rank == best and answer != chosen[1]:
            rivals.append(path)
    if chosen is None or not rivals:
        return chosen
    shown = ", ".join(str(path.relative_to(student)) for path in [chosen[0], *rivals[:4]])
    return chosen[0], Answer(problem=f"there are several different answers. Keep one of: {shown}")
