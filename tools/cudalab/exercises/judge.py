"""Compiles one answer, runs it in its exercise's check, and holds it to the exercise's demands."""

from __future__ import annotations

import argparse
import os
import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from cudalab.exercises.answers import LARGEST_SOURCE_BYTES
from cudalab.exercises.course import Exercise
from cudalab.exercises.demands import first_breach
from cudalab.exercises.forbidden import SOLUTION, describe, search_symbols, search_text
from cudalab.exercises.runner import Command, Completed, Runner, run_locally
from cudalab.exercises.toolchain import Toolchain
from cudalab.exercises.transcript import SIZE, explain, printed_by_answer, read_proof, shorten
from cudalab.project import NO_GPU, NoGpuError

COMPILE_SECONDS = 60
RUN_SECONDS = 10
PROGRAM = "answer"
DEPENDENCIES = "answer.d"
# Nothing else is passed on, so that no setting of the user's, such as LAB_CHECK, changes a result.
INHERITED = re.compile(r"PATH|LD_LIBRARY_PATH|NVCC_\w+|CUDA_(VISIBLE_DEVICES|DEVICE_ORDER)")
COMPILER_ERROR = re.compile(r"\berror\b ?[:#]|undefined reference|multiple definition")


@dataclass(frozen=True)
class Result:
    state: str  # passes, fails, or does not compile
    reason: str = ""  # its first line can stand alone
    output: str = ""  # what the answer printed
    seed: int | None = None

    @property
    def passes(self) -> bool:
        return self.state == "passes"


def seed(text: str) -> int:
    """Reads the value of --seed."""
    if not re.fullmatch(r"[0-9]{1,20}", text) or int(text) >= 2**64:
        raise argparse.ArgumentTypeError("a seed is a whole number from 0 to 2^64 - 1")
    return int(text)


def command_in(folder: Path, words: list[str], cpu_seconds: int, stdin: bytes = b"") -> Command:
    environment = {name: value for name, value in os.environ.items() if INHERITED.fullmatch(name)}
    environment.update(
        LAB_CHECK="1", LAB_WARNINGS="error", OMP_NUM_THREADS="1", LC_ALL="C", TMPDIR=str(folder)
    )
    return Command(words, folder, environment, cpu_seconds, stdin)


def compiler_errors(done: Completed) -> Result:
    lines = [line for line in (done.stderr + done.stdout).splitlines() if line.strip()]
    first = next((i for i, line in enumerate(lines) if COMPILER_ERROR.search(line)), 0)
    said = "\n".join(shorten(lines[first:])) or f"the compiler was stopped (status {done.status})"
    if "multiple definition of `main" in said:
        said = "it has a main function. Remove that: the check has its own, and calls your code."
    elif missing := re.search(r"undefined reference to `(.*)'", said):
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
    runner: Runner = run_locally,
) -> Result | None:
    """Makes the program in the folder, or returns why it did not."""

    def run(words: list[str]) -> Completed:
        return runner(command_in(folder, words, COMPILE_SECONDS))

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
    done = run(toolchain.link_command(exercise, compiled, folder / PROGRAM))
    return compiler_errors(done) if done.status != 0 else None


def run_answer(
    exercise: Exercise, folder: Path, toolchain: Toolchain, seed: int, runner: Runner = run_locally
) -> Result:
    """Runs the program in the folder. Only the emulator counts, so only it holds the demands."""
    # An answer can exit, or print anything. But the check takes this token before any of the
    # answer's code runs, and gives it back only when every size was right.
    token = secrets.token_hex(16)
    words = [str(folder / PROGRAM), "--seed", str(seed), "--token-on-stdin"]
    done = runner(command_in(folder, words, RUN_SECONDS, token.encode()))
    if not toolchain.is_emulated and done.status == NO_GPU and not SIZE.search(done.stderr):
        raise NoGpuError(done.stderr.strip())
    measures = read_proof(done, token)
    output = printed_by_answer(done, passed=measures is not None)
    if measures is None:
        return Result("fails", explain(done, RUN_SECONDS), output, seed)
    reason = first_breach(exercise.demands, measures) if toolchain.is_emulated else ""
    return Result("fails" if reason else "passes", reason, output, seed)


def judge_answer(
    exercise: Exercise,
    source: Path,
    folder: Path,
    toolchain: Toolchain,
    seed: int,
    runner: Runner = run_locally,
) -> Result:
    """Every command goes through `runner`, and writes only in `folder`. Both paths are absolute."""
    refusal = build_answer(exercise, source, folder, toolchain, runner)
    return refusal or run_answer(exercise, folder, toolchain, seed, runner)
