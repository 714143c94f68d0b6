"""Runs a program once on the emulator, and writes a page that steps through one of its blocks.

./lab debug a.cu -- 1000                 any CUDA program, as for ./lab run
./lab debug 04 --kernel add_each         a lesson's main.cu, at a small size
./lab debug 04 --trap missing-barrier    one of its traps
./lab debug dot                          your answer to an exercise, at the first size that is wrong

The block is the one that the first report names, or else block 0 of the first launch.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cudalab import install
from cudalab.exercises.answers import Answer
from cudalab.exercises.judge import PROGRAM, build_answer
from cudalab.exercises.toolchain import prepare
from cudalab.pages import check_place, write_page
from cudalab.profile.advice import counted
from cudalab.profile.text import shortened
from cudalab.programs import built_program, run_program, sources_among
from cudalab.project import REFUSED, ROOT, find_lesson, note, refuse
from cudalab.subject import named_answer

MAX_KERNELS_LISTED = 8
NAME_WIDTH = 60
SELECTION_KEYS = "kernel", "launch", "block"
# A lesson's own size is for timing, and -G is slow. The argument of these two is a square's side.
SIZE, SIDE, SQUARE_LESSONS = "1000", "64", ("05-julia", "09-tiling")


def block(text: str) -> str:
    if not re.fullmatch(r"\(?[0-9]{1,18}(, ?[0-9]{1,18}){0,2}\)?", text.strip()):
        raise argparse.ArgumentTypeError("give a number, or coordinates such as 2,1")
    return f"({text.strip().strip('()')})"


def launch(text: str) -> str:
    if not re.fullmatch(r"[1-9][0-9]{0,17}|last", text):
        raise argparse.ArgumentTypeError("give a number from 1, or last")
    return text


def kernel(text: str) -> str:
    name = text.replace(" ", "")
    if not re.fullmatch(r"[\w:$]+(<.*>)?", name):
        raise argparse.ArgumentTypeError("give a name, such as add or 'reduce<256>'")
    return name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE.cu...|LESSON|EXERCISE [OPTIONS] [-- ARGUMENTS]"
    parser.add_argument("--kernel", type=kernel, metavar="NAME", help="only this kernel")
    parser.add_argument("--launch", type=launch, metavar="N", help="only its Nth launch, or last")
    parser.add_argument("--block", type=block, metavar="N", help="only this block: 5, or 2,1")
    parser.add_argument("--trap", metavar="NAME", help="a trap of the lesson, in place of main.cu")
    parser.add_argument("--html", type=Path, metavar="PAGE", help="NAME.debug.html if not given")
    parser.set_defaults(words=[])


def lesson_files(lesson: str, trap: str | None) -> list[str]:
    folder = ROOT / lesson
    if trap is None:
        patterns = "main.cu", "main.c", "library/*.cu", "library/*.cpp"
        return [str(file) for pattern in patterns for file in sorted(folder.glob(pattern))]
    traps = {file.stem.replace("_", "-"): str(file) for file in sorted(folder.glob("traps/*.cu"))}
    if trap not in traps:
        refuse(
            f"{lesson} has no trap '{trap}' to step through; it has: {' '.join(traps) or 'none'}"
        )
    return [traps[trap]]


@contextmanager
def built_for_debugging(
    build: Path, subject: Answer | list[str], folder: Path
) -> Iterator[list[str]]:
    """Gives the command that runs an answer in its check, or the program that some files make."""
    if isinstance(subject, Answer):
        toolchain = prepare(build, [subject.exercise], ["-G"])
        if refusal := build_answer(subject.exercise, subject.path, folder, toolchain):
            raise SystemExit(refusal.reason)
        yield [str(folder / PROGRAM), "--skip-large", "--seed=1"]
    else:
        words = [word for word in subject if word not in ("-G", "--device-debug")]
        with built_program(build, [*words, "-G"]) as program:
            yield [program]


def describe_kernels(kernels: Sequence[dict[str, Any]]) -> str:
    """With a library's long template arguments cut short."""
    rows = [
        f"\n  {shortened(each['name'], NAME_WIDTH)}: "
        f"{counted(each['launches'], 'launch', 'launches')}, "
        f"{'the first ' if each['launches'] > 1 else ''}of {counted(each['blocks'], 'block')}"
        for each in kernels[:MAX_KERNELS_LISTED]
    ]
    more = len(kernels) - MAX_KERNELS_LISTED
    return "".join(rows) + (f"\n  and {more} more" if more > 0 else "")


def explain_missing_block(head: dict[str, Any], chosen: dict[str, str]) -> str:
    if not head["kernels"]:
        return "the program launched no kernel, or ended too abruptly to leave a record"
    asked = "".join(f" --{key} {shlex.quote(value.strip('()'))}" for key, value in chosen.items())
    lack = f"no block of your own code ran{asked and ' that fits' + asked}"
    return f"{lack}. These kernels ran:{describe_kernels(head['kernels'])}"


def choose_subject(options: argparse.Namespace) -> tuple[str, Answer | list[str]]:
    """A name for the page, and what to build. It fills in the options that depend on that."""
    words = options.words
    if not words:
        refuse("debug needs a .cu file, a lesson or an exercise")
    found, sources = named_answer(words), sources_among(words)
    if options.trap and (found or sources):
        refuse("--trap goes with a lesson, as in ./lab debug 04 --trap no-atomic")
    if found:
        options.launch = options.launch or "last"  # the check stops at the first wrong result
        options.after = [*found[1], *options.after]
        return found[0].exercise.name, found[0]
    if sources:
        return sources[0].stem, words
    lesson = find_lesson(words[0])
    if words[1:]:
        refuse(
            f"this runs {lesson}'s main program, which has no {words[1]}. Choose a step by its "
            "--kernel, and give a size after --"
        )
    if not options.trap:
        options.after = options.after or [SIDE if lesson in SQUARE_LESSONS else SIZE]
    return options.trap or lesson, lesson_files(lesson, options.trap)


def main(options: argparse.Namespace) -> int:
    name, subject = choose_subject(options)
    page = options.html or Path(f"{name}.debug.html")
    check_place(page)
    chosen = {key: value for key in SELECTION_KEYS if (value := getattr(options, key))}
    selection = ",".join(f"{key}={value}" for key, value in chosen.items())

    build = install.set_up("debug", "cpu")
    with tempfile.TemporaryDirectory(prefix="cuda-lab-") as folder:
        file = Path(folder, "record")
        environment = {**os.environ, "LAB_RECORD": str(file), "LAB_RECORD_SELECTION": selection}
        with built_for_debugging(build, subject, Path(folder)) as command:
            status = run_program([*command, *options.after], environment)
        record = file.read_bytes() if file.exists() else b""

    head = json.loads(record.partition(b"\n")[0]) if b"\n" in record else {"kernels": []}
    if "block" not in head:
        note(f"there is no page, since {explain_missing_block(head, chosen)}")
        return status or REFUSED
    if len(head["kernels"]) > 1 and not options.kernel:
        note(f"--kernel chooses among these:{describe_kernels(head['kernels'])}")
    kernel_name = shortened(head["kernel"], NAME_WIDTH)
    note(f"recorded block {head['block']} of launch {head['launch']} of {kernel_name}")
    write_page(page, "debugger", f"{kernel_name}, block {head['block']}", record)
    return status
