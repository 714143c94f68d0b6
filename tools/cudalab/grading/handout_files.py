"""Which of the course's files go into a handout, and how they are changed to suit it."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from cudalab.exercises.course import MANIFEST
from cudalab.exercises.starters import RECORD, git
from cudalab.links import without_dead_links
from cudalab.project import ROOT, note

# A list of what goes in, since no list could name all else that an instructor keeps in the folder.
COURSE_FOLDER = re.compile(r"\d\d-.+|cmake|common|docs|tools")
TOP_FILE = re.compile(
    r"lab|CMakeLists\.txt|CMakePresets\.json|exercises\.ini|environment\.yml|ruff\.toml"
    r"|(README|CHANGELOG)\.md|LICENSE.*|\.clang-format|\.clang-tidy|\.gitignore"
)
EDITOR_FILES = """
    .clangd compile_flags.txt .vscode/extensions.json .vscode/settings.json .vscode/tasks.json
    .gitattributes .devcontainer/Dockerfile .devcontainer/devcontainer.json
""".split()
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
    paths += [ROOT / name for name in EDITOR_FILES if (ROOT / name).is_file()]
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
            note(f"left out, as git does not track them: {', '.join(untracked)}")
        rest = [name for name in rest if name in tracked]
    return rest + checks


def without_lessons(files: dict[str, bytes], omitted: Collection[str]) -> dict[str, bytes]:
    """Leaves out their folders, pictures, sections of exercises.ini and rows of the front page."""
    if not omitted:
        return files
    theirs = tuple(p for lesson in omitted for p in (f"{lesson}/", f"docs/pictures/{lesson[:2]}-"))
    files = {name: text for name, text in files.items() if not name.startswith(theirs)}
    any_of = "|".join(map(re.escape, omitted)).encode()
    section = rb"^(?:\xef\xbb\xbf)?\[(%s)/.*?(?=^\[|\Z)" % any_of
    files[MANIFEST.name] = re.sub(section, b"", files[MANIFEST.name], flags=re.M | re.S)
    if "README.md" in files:
        title, _, rest = files["README.md"].partition(b"\n")
        remark = f"\n\nThis copy leaves out these lessons: {', '.join(omitted)}.\n".encode()
        files["README.md"] = title + remark + re.sub(rb"(?m)^\| \[(%s)\].*\n" % any_of, b"", rest)
    return files


def with_live_links(files: dict[str, bytes]) -> dict[str, bytes]:
    paths = {*files, *(str(folder) for name in files for folder in PurePosixPath(name).parents)}

    def mended(name: str, content: bytes) -> bytes:
        return os.fsencode(without_dead_links(os.fsdecode(content), name, paths.__contains__))

    return {
        name: mended(name, text) if name.endswith(".md") else text for name, text in files.items()
    }
