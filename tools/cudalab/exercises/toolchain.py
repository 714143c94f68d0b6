"""The commands that turn an answer into a program. cmake/exercises.cmake writes them down and
builds everything else, so that no answer needs a run of CMake."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cudalab.build_folder import BuildFolder
from cudalab.exercises.course import Exercise
from cudalab.project import ROOT

# What an answer may include of the course, from any lesson. A handout holds all of it.
INCLUDABLE = [
    "common",
    "tools/harness",
    *(f"[0-9][0-9]-*/{n}" for n in ("steps", "bench", "library")),
]


@dataclass(frozen=True)
class Toolchain:
    build: Path
    more_options: Sequence[str] = ()  # for the compiler

    @property
    def is_emulated(self) -> bool:
        return self.build.name != "gpu"

    def _words(self, exercise: Exercise, step: str) -> list[str]:
        listing = self.build / "exercises" / f"{exercise.target()}.{step}"
        return os.fsdecode(listing.read_bytes()).splitlines()

    def compile_command(self, exercise: Exercise, source: Path, output: Path) -> list[str]:
        return [
            *self._words(exercise, "compile"),
            *self.more_options,
            f"-I{source.parent}",
            "-c",
            str(source),
            "-o",
            str(output),
        ]

    def link_command(self, exercise: Exercise, answer: Path, output: Path) -> list[str]:
        linker, *libraries = self._words(exercise, "link")
        return [linker, str(answer), *libraries, "-o", str(output)]

    def tools(self, exercise: Exercise) -> list[Path]:
        """The files that the two commands come from, and those that they name."""
        listings = [
            self.build / "exercises" / f"{exercise.target()}.{s}" for s in ("compile", "link")
        ]
        named = map(Path, self._words(exercise, "compile") + self._words(exercise, "link"))
        return [*listings, *(path for path in named if path.is_absolute() and path.is_file())]

    def inputs(self, exercise: Exercise) -> list[Path]:
        """What a sandbox must show, besides the system's own programs and libraries."""
        emulator = self.build / "emulator"
        toolkit = (emulator / "lib/cuda-emulator/real-nvcc").resolve().parents[1]
        folders = [toolkit, Path(sys.base_prefix)]
        folders += [folder for pattern in INCLUDABLE for folder in ROOT.glob(pattern)]
        return [*folders, emulator / "bin", emulator / "lib", *self.tools(exercise)]


def prepare(
    build: Path, exercises: Sequence[Exercise], more_options: Sequence[str] = ()
) -> Toolchain:
    """Builds the exercises' checks, and what they are linked with."""
    targets = [f"{exercise.target()}.check" for exercise in exercises]
    is_first_time = not any(build.glob("harness/liblab_machine.a"))
    BuildFolder(build).build(
        ["lab_exercise_parts", *targets], quiet=not is_first_time, has_kernels=False
    )
    return Toolchain(build.resolve(), more_options)
