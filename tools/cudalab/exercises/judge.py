"""Compiles one answer, runs it in its exercise's check, and holds it to the exercise's demands."""

from __future__ import annotations

import argparse
import os
import re
import secrets
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cudalab.exercises.answers import LARGEST_SOURCE_BYTES
from cudalab.exercises.course import Exercise
from cudalab.exercises.demands import first_breach
from cudalab.exercises.forbidden import (
    SOLUTION,
    describe,
    sandbox_caveat,
    search_symbols,
    search_text,
)
from cudalab.exercises.large_size import Growth
from cudalab.exercises.limits import LimitError, run_without_sandbox
from cudalab.exercises.measures import Measures
from cudalab.exercises.runner import Command, Completed, Runner
from cudalab.exercises.toolchain import Toolchain
from cudalab.exercises.transcript import (
    SIZE,
    explain,
    printed_by_answer,
    read_proof,
    shorten,
    with_leaks_as_errors,
)
from cudalab.messages import from_nvcc
from cudalab.project import NO_GPU, NoGpuError

COMPILE_SECONDS = 60
RUN_SECONDS = 10
LARGE_RUN_SECONDS = 30
PROGRAM = "answer"
DEPENDENCIES = "answer.d"
SYMBOLS = "symbols.txt"
# Nothing else is passed on, so that no setting of the user's, such as LAB_CHECK, LAB_CARD or
# LAB_ALLOW, changes a result.
INHERITED = re.compile(r"PATH|LD_LIBRARY_PATH|NVCC_\w+|CUDA_(VISIBLE_DEVICES|DEVICE_ORDER)")
COMPILER_ERROR = re.compile(r"\berror\b ?[:#]|undefined reference|multiple definition")


@dataclass(frozen=True)
class Result:
    state: str  # passes, fails, or does not compile
    reason: str = ""  # its first line can stand alone
    output: str = ""  # what the answer printed
    seed: int | None = None
    misses_demand: bool = False  # though its values are right
    caveat: str = ""  # why the sandbox may judge it otherwise

    @property
    def passes(self) -> bool:
        return self.state == "passes"


def seed(text: str) -> int:
    """Reads the value of --seed."""
    if not re.fullmatch(r"[0-9]{1,20}", text) or int(text) >= 2**64:
        raise argparse.ArgumentTypeError("a seed is a whole number from 0 to 2^64 - 1")
    return int(text)


def command_in(folder: Path, words: list[str], cpu_seconds: int) -> Command:
    environment = {name: value for name, value in os.environ.items() if INHERITED.fullmatch(name)}
    # One thread, so that an answer meets the same limits on every machine.
    environment.update(
        LAB_CHECK="1", LAB_THREADS="1", OMP_NUM_THREADS="1", LC_ALL="C", TMPDIR=str(folder)
    )
    return Command(words, folder, environment, cpu_seconds)


def compiler_errors(done: Completed) -> Result:
    lines = [line for line in from_nvcc(done.stderr + done.stdout).splitlines() if line.strip()]
    first = next((i for i, line in enumerate(lines) if COMPILER_ERROR.search(line)), 0)
    said = "\n".join(shorten(lines[first:])) or f"the compiler was stopped (status {done.status})"
    if re.search(r"multiple definition of .main'", said):
        said = "it has a main function. Remove that: the check has its own, and calls your code."
    elif missing := re.search(r"undefined reference to .(.*)'", said):
        said = (
            f"`{missing[1]}` is called, but not defined. Keep the names and parameters of the "
            'task\'s functions, and any extern "C": the check calls them.'
        )
    return Result("does not compile", said)


def files_read(folder: Path) -> list[Path]:
    """By the last compilation there, from the rule that the compiler wrote for Make."""
    rule = os.fsdecode((folder / DEPENDENCIES).read_bytes()).replace("\\\n", " ")
    names = re.findall(r"(?:\\ |\S)+", rule.partition(": ")[2])
    return [folder / name.replace("\\ ", " ") for name in names]


def inspect_text(exercise: Exercise, source: Path) -> Result | None:
    try:
        with source.open("rb") as file:
            text = file.read(LARGEST_SOURCE_BYTES + 1)
    except OSError as error:
        return Result("does not compile", f"cannot read {source}: {error.strerror}")
    if len(text) > LARGEST_SOURCE_BYTES:
        return Result("does not compile", f"{source} is over the limit of 1 MiB")
    if b"\0" in text:
        return Result("does not compile", f"{source} is binary or UTF-16. Save it as UTF-8.")
    reason = search_text(exercise.forbidden, text.decode(errors="replace"), str(source))
    return Result("fails", reason) if reason else None


def build_answer(
    exercise: Exercise,
    source: Path,
    folder: Path,
    toolchain: Toolchain,
    runner: Runner = run_without_sandbox,
) -> Result | None:
    """Makes the program in the folder, or returns why it did not."""

    def run(words: list[str]) -> Completed:
        try:
            return runner(command_in(folder, words, COMPILE_SECONDS))
        except LimitError as error:
            return Completed(1, "", f"the compiler was stopped, because {error}")

    if refusal := inspect_text(exercise, source):
        return refusal
    compiled = folder / f"{PROGRAM}.o"
    done = run([*toolchain.compile_command(exercise, source, compiled), "-MD", "-MF", DEPENDENCIES])
    if done.status != 0:
        return compiler_errors(done)
    for path in files_read(folder):
        is_solution = Path(os.path.realpath(path)).parts[-3:-1] == ("exercises", "solutions")
        if is_solution and not path == source == exercise.path(ours=True):
            return Result("fails", describe(SOLUTION, f"solutions/{path.name}"))
    symbols = run(["nm", "--demangle", str(compiled)])
    if symbols.status != 0:
        return compiler_errors(symbols)
    if reason := search_symbols(exercise.forbidden, symbols.stdout):
        return Result("fails", reason)
    (folder / SYMBOLS).write_text(symbols.stdout, errors="replace")
    done = run(toolchain.link_command(exercise, compiled, folder / PROGRAM))
    return compiler_errors(done) if done.status != 0 else None


def run_check(
    folder: Path, options: list[str], toolchain: Toolchain, runner: Runner
) -> tuple[Result, dict[str, Any], int]:
    """One run of the program in the folder: its result, its facts, and how much it printed."""
    # An answer can exit, or print anything. But the check takes this token before any of the
    # answer's code runs, and gives it back only when every size was right.
    token = secrets.token_hex(16)
    is_large = "--large" in options
    seconds = LARGE_RUN_SECONDS if is_large else RUN_SECONDS
    command = command_in(folder, [str(folder / PROGRAM), *options, "--token-on-stdin"], seconds)
    try:
        done = runner(replace(command, stdin=token.encode(), uses_gpu=not toolchain.is_emulated))
    except LimitError as error:
        return Result("fails", f"it was stopped, because {error}"), {}, 0
    if not toolchain.is_emulated and done.status == NO_GPU and not SIZE.search(done.stderr):
        raise NoGpuError(done.stderr.strip())
    done = with_leaks_as_errors(done)
    facts = read_proof(done, token)
    output = printed_by_answer(done, passed=facts is not None)
    if facts is None:
        return Result("fails", explain(done, seconds, is_large), output), {}, 0
    return Result("passes", "", output), facts, len(done.stdout)


def run_at_every_size(
    exercise: Exercise, folder: Path, toolchain: Toolchain, seed: int, runner: Runner
) -> Result:
    """The large size comes last: an answer that misses a demand may be far too slow for it."""
    seeded = ["--seed", str(seed)]
    result, facts, printed = run_check(folder, [*seeded, "--skip-large"], toolchain, runner)
    if not result.passes:
        return result
    large = facts["large"]
    if toolchain.is_emulated:  # only the emulator counts
        smaller, counted = (Measures.from_json(facts[size]) for size in ("smaller", "counted"))
        growth = Growth(smaller, counted, large, facts["most"])
        if reason := first_breach(exercise.demands, counted) or growth.objection():
            return Result("fails", reason, result.output, misses_demand=True)
        large = growth.large_size(printed)
    if not large:
        return result
    at_large = run_check(folder, [*seeded, "--large", str(large)], toolchain, runner)[0]
    return result if at_large.passes else at_large


def run_answer(
    exercise: Exercise,
    folder: Path,
    toolchain: Toolchain,
    seed: int,
    runner: Runner = run_without_sandbox,
) -> Result:
    """Judges the program that `build_answer` has made in the folder."""
    result = run_at_every_size(exercise, folder, toolchain, seed, runner)
    symbols = (folder / SYMBOLS).read_text() if (folder / SYMBOLS).exists() else ""
    return replace(result, seed=seed, caveat=sandbox_caveat(symbols))


def judge_answer(
    exercise: Exercise,
    source: Path,
    folder: Path,
    toolchain: Toolchain,
    seed: int,
    runner: Runner = run_without_sandbox,
) -> Result:
    """Every command goes through `runner`, and writes only in `folder`. Both paths are absolute."""
    refusal = build_answer(exercise, source, folder, toolchain, runner)
    return refusal or run_answer(exercise, folder, toolchain, seed, runner)
