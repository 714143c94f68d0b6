"""Builds and runs one lesson, all the lessons in order, or any CUDA program.

./lab run 04 --n 2^20            a lesson, with its options. ./lab run 04 --help lists them
./lab run 04 --trap no-atomic    one of its classic bugs
./lab run a.cu b.cu -- 1000      your own files. Options go to nvcc, and what follows -- to them
"""

from __future__ import annotations

import argparse
import signal
import sys
from collections.abc import Sequence

from cudalab import install
from cudalab.build_folder import BuildFolder
from cudalab.lesson_programs import lesson_command
from cudalab.programs import become, built_program, run_program, sources_among
from cudalab.project import NO_GPU, REFUSED, find_lesson, lessons, names_lesson


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s [LESSON] [OPTIONS]\n       %(prog)s FILE.cu... [NVCC OPTIONS] [-- ARGUMENTS]"
    )
    parser.add_argument("-h", "--help", action="store_true", help="show this, or the lesson's own")
    parser.set_defaults(words=[], print_help=parser.print_help)


def run_all_lessons(arguments: Sequence[str]) -> int:
    build = install.set_up("run")
    worst = 0
    for lesson in lessons():
        # Each is built when its turn comes, so the first result does not wait for the last lesson.
        BuildFolder(build).build([lesson], quiet=(build / "bin" / lesson).exists())
        status = run_program([str(build / "bin" / lesson), *arguments])
        if status in (REFUSED, NO_GPU, 128 + signal.SIGINT, 128 + signal.SIGTERM):
            return status  # the others would say the same, or the user wants no more
        worst = status or worst
        print(file=sys.stderr)
    return worst


def main(options: argparse.Namespace) -> int:
    first = "".join(options.words[:1])
    is_lesson = any(names_lesson(first, lesson) for lesson in lessons())
    if options.help and not (is_lesson and install.can_build()):
        options.print_help()
        return 0
    if not is_lesson and sources_among(options.words):
        with built_program(install.set_up("run"), options.words) as program:
            return run_program([program, *options.after])
    arguments = [*options.words, *options.after, *(["--help"] if options.help else [])]
    if first and not first.startswith("-"):
        lesson = find_lesson(first)
        become(lesson_command(install.set_up("run"), lesson, arguments[1:]))
    return run_all_lessons(arguments)
