"""Writes a copy of the course for students, with no answer to any exercise in it."""

from __future__ import annotations

import argparse
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from cudalab.exercises.course import Exercise, find_exercises
from cudalab.exercises.starters import RECORD, content_id, git, read_record, write_record
from cudalab.grading.handout_files import course_files, with_live_links, without_lessons
from cudalab.project import ROOT, find_lesson, lessons, note, refuse
from cudalab.source_text import bare_code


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
            note(f"your changes to {name} are left out")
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
    parser.add_argument("--only", metavar="LESSON", action="append", help="may be repeated")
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
    wanted = [find_lesson(word) for word in options.only or []] or lessons()
    exercises = find_exercises()
    if options.accept:
        accept(options.accept, exercises)
    if folder:
        chosen = [exercise for exercise in exercises if exercise.lesson in wanted]
        files = read_starters(chosen, options.recorded)
        files.update({name: (ROOT / name).read_bytes() for name in course_files()})
        files = without_lessons(files, [lesson for lesson in lessons() if lesson not in wanted])
        refuse_copies(files, exercises)
        write_files(folder, with_live_links(files))
        print(f"Wrote the course to {folder}: {len(chosen)} exercises, and no solutions.")
    return 0
