"""Judges the answers in this checkout, and keeps each one's program until its files change."""

from __future__ import annotations

import fcntl
import json
import random
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cudalab.exercises.answers import Answer
from cudalab.exercises.course import Exercise
from cudalab.exercises.judge import (
    PROGRAM,
    RUN_SECONDS,
    Result,
    build_answer,
    command_in,
    files_read,
    run_answer,
)
from cudalab.exercises.limits import LimitError, run_without_sandbox
from cudalab.exercises.toolchain import Toolchain, prepare
from cudalab.project import ROOT


class Time(NamedTuple):
    microseconds: float
    conditions: str


def change_time(path: Path) -> int:
    """Unlike the time of modification, `unzip` and `cp -p` cannot set this into the past."""
    return path.stat().st_ctime_ns if path.exists() else -1


def build_if_changed(answer: Answer, folder: Path, toolchain: Toolchain) -> Result | None:
    exercise, source = answer.exercise, answer.path
    record = folder / "built.json"
    subject = f"{source} {exercise.forbidden}"
    try:
        built = json.loads(record.read_text())
        times = built["times"].items()
        if built["subject"] == subject and all(change_time(Path(n)) == time for n, time in times):
            return None
    except (OSError, ValueError):
        pass  # it was never built, or the last build failed
    record.write_text("")
    start = change_time(record)
    if refusal := build_answer(exercise, source, folder, toolchain):
        return refusal
    inputs = [source, *files_read(folder), *toolchain.tools(exercise)]
    if all(change_time(path) < start for path in inputs):  # or one was saved during the build
        times = {str(path): change_time(path) for path in [*inputs, folder / PROGRAM]}
        record.write_text(json.dumps({"subject": subject, "times": times}))
    return None


@contextmanager
def work_folder(answer: Answer, toolchain: Toolchain) -> Iterator[Path]:
    folder = toolchain.build / "answers" / answer.exercise.target(answer.is_ours)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder


def built_answer(build: Path, answer: Answer) -> Path:
    """The program that the answer and its check make. Exits if it does not compile."""
    toolchain = prepare(build, [answer.exercise])
    with work_folder(answer, toolchain) as folder:
        if refusal := build_if_changed(answer, folder, toolchain):
            sys.exit(refusal.reason)
    return folder / PROGRAM


class Checker:
    """The emulator judges every answer first, since only it counts and finds races. With the gpu
    backend, an answer that passes there must then be right on the GPU too."""

    def __init__(self, build: Path) -> None:
        self.on_gpu = build.name == "gpu"
        self._builds = [build.with_name("cpu"), build] if self.on_gpu else [build]
        self._toolchains: list[Toolchain] = []
        self._prepared: set[Exercise] = set()

    def prepare(self, exercises: Sequence[Exercise]) -> None:
        """Builds their checks. `check` does so itself, but all at once is faster."""
        if not self._prepared.issuperset(exercises):
            self._toolchains = [prepare(build, exercises) for build in self._builds]
            self._prepared.update(exercises)

    def check(self, answer: Answer, seed: int | None = None) -> Result:
        self.prepare([answer.exercise])
        seed = random.getrandbits(32) if seed is None else seed
        for toolchain in self._toolchains:
            with work_folder(answer, toolchain) as folder:
                refusal = build_if_changed(answer, folder, toolchain)
                result = refusal or run_answer(answer.exercise, folder, toolchain, seed)
            if not result.passes:
                place = "" if toolchain.is_emulated else "on the GPU, "
                return replace(result, reason=place + result.reason.replace(f"{ROOT}/", ""))
        return result

    def time(self, answer: Answer) -> Time | None:
        """On the GPU if there is one. None if it is too slow to time, or wrong at that size."""
        toolchain = self._toolchains[-1]
        with work_folder(answer, toolchain) as folder:
            if build_if_changed(answer, folder, toolchain):
                return None
            words = [str(folder / PROGRAM), "--time", "--seed", "1"]
            command = replace(command_in(folder, words, RUN_SECONDS), uses_gpu=self.on_gpu)
            command.environment["LAB_CHECK"] = "0"
            try:
                done = run_without_sandbox(command)
            except LimitError:
                return None
        found = re.search(r"^== (time|estimate): (.*)\n\Z", done.stderr, re.M)
        if not found or done.status != 0:
            return None
        if found[1] == "time":
            return Time(1000 * float(found[2].removesuffix(" ms")), "At n = 2^22")
        call = json.loads(found[2])
        where = f"Estimated for the {call['counts']['card_name']}, on {call['elements']:,} elements"
        return Time(call["counts"]["estimated_us"], where)
