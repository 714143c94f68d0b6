"""The exercises' files as students first get them.

Answers are written in those same files, so starters.txt records what each one held when it was set.
The record is the name that git gives to that content, by which git can also fetch it back.
"""

from __future__ import annotations

import functools
import hashlib
import shutil
import subprocess

from cudalab.exercises.course import Exercise
from cudalab.project import ROOT
from cudalab.source_text import bare_code

RECORD = ROOT / "tools/exercises/starters.txt"
HEADING = "# Written by ./lab handout --accept. See docs/instructors.md.\n"


def content_id(text: bytes) -> str:
    text = text.replace(b"\r\n", b"\n")
    return hashlib.sha1(b"blob %d\0" % len(text) + text, usedforsecurity=False).hexdigest()


def read_record() -> dict[str, str]:
    """Each starter's id, by its path from the course's folder."""
    lines = RECORD.read_text(encoding="utf-8-sig").splitlines() if RECORD.exists() else []
    entries = (line.strip().partition(" ") for line in lines if not line.startswith("#"))
    return {path: digest for digest, _, path in entries if path}


def write_record(ids: dict[str, str]) -> None:
    lines = (f"{ids[path]} {path}\n" for path in sorted(ids))
    RECORD.write_text(HEADING + "".join(lines), encoding="utf-8")


def git(*arguments: str) -> bytes | None:
    """None if it fails, or if the course is not a git repository."""
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        return None
    done = subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True, check=False)
    return done.stdout if done.returncode == 0 else None


@functools.cache
def starter_of(exercise: Exercise) -> bytes | None:
    """The recorded text, from the exercise's file or else from git's history."""
    recorded = read_record().get(exercise.source())
    if exercise.path().is_file() and content_id(text := exercise.path().read_bytes()) == recorded:
        return text
    return git("cat-file", "blob", recorded) if recorded else None


def is_starter(exercise: Exercise, text: bytes) -> bool:
    """Comments do not count, so a task that was set in other words is recognized too."""
    if (starter := starter_of(exercise)) is not None:
        return bare_code(text) == bare_code(starter)
    return content_id(text) == read_record().get(exercise.source())
