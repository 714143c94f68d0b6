"""Writes a copy of the course for students, with no answer to any exercise in it."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from cudalab.exercises.course import Exercise, find_exercises
from cudalab.exercises.starters import RECORD, content_id, git, read_record, write_record
from cudalab.project import ROOT, refuse
from cudalab.source_text import bare_code

# A list of what goes in, since no list could name all else that an instructor keeps in the folder.
COURSE_FOLDER = re.compile(r"\d\d-.+|cmake|common|docs|tools")
TOP_FILE = re.compile(
    r"lab|CMakeLists\.txt|CMakePresets\.json|exercises\.ini|environment\.yml|ruff\.toml"
    r"|(README|CHANGELOG)\.md|LICENSE.*|\.clang-format|\.clang-tidy|\.gitignore"
)
EXERCISES_FOLDER = re.compile(r"\d\d-[^/]+/exercises/")
# Of an exercises/ folder, only the starters and these go in.
CHECK_FILE = re.compile(r"\d\d-[^/]+/exercises/checks/[^/]+\.(cpp|hpp|h|cuh)")
# These tests hold answers of their own.
HOLD_ANSWERS = ("tools/cudalab/tests/", "tools/emulator/tests/profile/")
LEFTOVER = re.compile(r"__pycache__|\.(?!clang-).*|#.*|.*(~|\.(bak|orig|rej|o|pyc))")


def is_program(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def files_under(folder: Path) -> Iterator[Path]:
    """Without links, builds, and what editors leave behind."""
    if folder.is_symlink() or (folder / "CMakeCache.txt").exists():
        return
    for path in sorted(folder.iterdir()):
        if path.is_symlink() or LEFTOVER.fullmatch(path.name):
            continue
        if path.is_dir():
            yield from files_under(path)
        elif path.is_file() and not is_program(path):
            yield path


def course_files() -> list[str]:
    """All but the starters. In a git repository, a file must be tracked, unless it is a check."""
    paths = [path for path in ROOT.iterdir() if TOP_FILE.fullmatch(path.name) and path.is_file()]
    for folder in sorted(ROOT.iterdir()):
        if COURSE_FOLDER.fullmatch(folder.name) and folder.is_dir():
            paths += files_under(folder)
    names = [str(path.relative_to(ROOT)) for path in paths]
    checks = [name for name in names if CHECK_FILE.fullmatch(name)]
    rest = [
        name
        for name in names
        if not EXERCISES_FOLDER.match(name) and not name.startswith(HOLD_ANSWERS)
    ]
    if listing := git("ls-files", "-z"):
        tracked = {*os.fsdecode(listing).split("\0"), str(RECORD.relative_to(ROOT))}
        if untracked := [name for name in rest if name not in tracked]:
            print(
                f"lab: left out, as git does not track them: {', '.join(untracked)}",
                file=sys.stderr,
            )
        rest = [name for name in rest if name in tracked]
    return rest + checks


def read_starters(exercises: Sequence[Exercise], use_recorded: bool) -> dict[str, bytes]:
    """Each exercise's file as it was set. An edit that is not committed is taken for an answer. One
    that is committed may be an answer or a better task, so the instructor must say which."""
    recorded = read_record()
    starters, doubtful = {}, []
    for exercise in exercises:
        name, path = exercise.source(), exercise.path()
        if path.is_file() and content_id(text := path.read_bytes()) == recorded.get(name):
            starters[name] = text
            continue
        original = git(
            "cat-file", "blob", recorded.get(name, "") if use_recorded else f"HEAD:{name}"
        )
        if original is not None and content_id(original) == recorded.get(name):
            print(f"lab: your changes to {name} are left out", file=sys.stderr)
            starters[name] = original
        else:
            doubtful.append(exercise)
    if doubtful:
        accept = " ".join(f"--accept {shlex.quote(exercise.name)}" for exercise in doubtful)
        refuse(
            "nothing was written, because these files are new or changed, and may hold answers:\n"
            + "".join(f"  {exercise.source()}\n" for exercise in doubtful)
            + f"If students should start from them as they are, add: {accept}\n"
            "If they hold your answers, restore them, or in a git repository add --recorded."
        )
    return starters


def refuse_copies(files: dict[str, bytes], exercises: Sequence[Exercise]) -> None:
    solutions = {
        e: bare_code(e.path(True).read_bytes()) for e in exercises if e.path(True).is_file()
    }
    for name, text in files.items():
        code = bare_code(text)
        for exercise, solution in solutions.items():
            if solution and solution in code:
                refuse(f"nothing was written, because {name} holds {exercise.source(ours=True)}")


def accept(names: Sequence[str], exercises: Sequence[Exercise]) -> None:
    chosen = exercises if "all" in names else [find_exercises(name=name)[0] for name in names]
    texts = {exercise.source(): exercise.path().read_bytes() for exercise in chosen}
    refuse_copies(texts, exercises)
    ids = {**read_record(), **{name: content_id(text) for name, text in texts.items()}}
    write_record({e.source(): ids[e.source()] for e in exercises if e.source() in ids})
    print(f"Recorded in {RECORD.relative_to(ROOT)}: {', '.join(e.name for e in chosen)}")


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        is_script = (ROOT / name).exists() and (ROOT / name).stat().st_mode & 0o100
        path.touch(0o777 if is_script else 0o666, exist_ok=False)
        path.write_bytes(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, nargs="?", help="new or empty")
    parser.add_argument(
        "--accept",
        metavar="EXERCISE",
        action="append",
        help="record its file, as it is now, as what students start from; or `all`",
    )
    parser.add_argument(
        "--recorded", action="store_true", help="take changed exercises from git's history"
    )


def main(options: argparse.Namespace) -> int:
    folder = options.folder
    if folder is None and not options.accept:
        refuse("name the folder to write")
    if folder and os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        refuse(f"{folder} is there already, and is not an empty folder. Nothing was written")
    exercises = find_exercises()
    if options.accept:
        accept(options.accept, exercises)
    if folder:
        files = read_starters(exercises, options.recorded)
        files.update({name: (ROOT / name).read_bytes() for name in course_files()})
        refuse_copies(files, exercises)
        write_files(folder, files)
        print(f"Wrote the course to {folder}: {len(exercises)} exercises, and no solutions.")
    return 0
