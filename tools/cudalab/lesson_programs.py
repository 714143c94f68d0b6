"""Builds what it takes to run a lesson with some arguments, and no more."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from cudalab.build_folder import BuildFolder
from cudalab.project import ROOT


def split_off_trap(lesson: str, arguments: Sequence[str]) -> tuple[str, list[str]]:
    """The trap that --trap names, if the lesson has it, and the other arguments."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--trap", nargs="?")
    options, others = parser.parse_known_args(arguments)
    files = [*ROOT.glob(f"{lesson}/traps/*.cu"), *ROOT.glob(f"{lesson}/traps/*.sh")]
    names = [file.stem.replace("_", "-") for file in files]
    return options.trap if options.trap in names else "", others


def lesson_command(
    build: Path, lesson: str, arguments: Sequence[str], quiet: bool = False
) -> list[str]:
    """Builds only what these arguments need, and returns the command. A trap is shown without the
    lesson's own program, whose libraries take a minute to compile."""
    trap, others = split_off_trap(lesson, arguments)
    targets = [f"{lesson}-trap-{trap}"] if trap else []
    if trap and set(others) <= {"--json", "--in-process"}:
        BuildFolder(build).build([*targets, "lab_show_trap"], quiet=quiet)
        places = [ROOT / lesson / "traps/README.md", build / "libexec/cuda-lab" / lesson]
        return [f"{build}/harness/lab_show_trap", lesson, *map(str, places), trap, *arguments]
    BuildFolder(build).build([*targets, lesson], quiet=quiet)
    return [f"{build}/bin/{lesson}", *arguments]
