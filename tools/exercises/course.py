"""The course's exercises, and the judging of one answer."""

from __future__ import annotations

import os
import re
import resource
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NO_GPU = 77
# Processor time, so that a busy machine fails no sound answer. Waiting for a GPU uses it up too.
CPU_SECONDS = 10
WALL_SECONDS = 90


@dataclass(frozen=True)
class Exercise:
    lesson: str
    name: str
    hints: list[str]

    def source(self, ours: bool = False) -> str:
        return f"{self.lesson}/exercises/{'solutions/' if ours else ''}{self.name}.cu"

    def target(self, ours: bool) -> str:
        return f"{self.lesson}-{self.name}{'-solution' if ours else ''}"


def find_exercises(lesson: str | None, name: str | None) -> list[Exercise]:
    """In the order of the lessons, and of their hints.txt."""
    found = []
    for hints in sorted(ROOT.glob(f"{lesson or '[0-9][0-9]-*'}/exercises/hints.txt")):
        for title, body in re.findall(
            r"^\[(\w+)\]\n([^\n].*?)(?=\n\n|\Z)", hints.read_text(), re.M | re.S
        ):
            found.append(Exercise(hints.parents[1].name, title, body.splitlines()))
    chosen = [exercise for exercise in found if name in (None, exercise.name)]
    if not chosen:
        print(f"lab: there is no exercise '{name}'; try", *(e.name for e in found), file=sys.stderr)
        sys.exit(2)
    return chosen


@dataclass(frozen=True)
class Result:
    state: str  # passes, fails, or does not compile
    detail: str = ""

    @property
    def passes(self) -> bool:
        return self.state == "passes"


class Judge:
    def __init__(self, build: Path) -> None:
        self.build = build
        cache = (build / "CMakeCache.txt").read_text()
        self.settings = dict(re.findall(r"^(\w+):\w+=(.*)$", cache, re.M))
        self.on_gpu = "CMAKE_CUDA_COMPILER" in self.settings

    def compile(self, *targets: str) -> str:
        """Returns the compiler's complaints, or nothing if it built."""
        command = [
            self.settings["CMAKE_COMMAND"],
            "--build",
            str(self.build),
            "--parallel",
            str(os.cpu_count()),
        ]
        done = subprocess.run(
            [*command, "--target", *targets],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            check=False,
        )
        if done.returncode == 0:
            return ""
        lines = done.stdout.splitlines()
        errors = [
            line
            for line in lines
            if re.search(r"\berror\b ?[:#]|undefined reference|^ +\d* \| ", line)
        ]
        return "\n".join((errors or lines)[:20])

    def run(self, command: list[str], limit_cpu: bool = True) -> tuple[int, str]:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            if limit_cpu:
                resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS + 1))

        environment = {**os.environ, "LAB_CHECK": "1", "OMP_NUM_THREADS": "1"}
        done = subprocess.run(
            ["timeout", "--foreground", str(WALL_SECONDS), *command],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            env=environment,
            preexec_fn=limit,
            check=False,
        )
        if done.returncode == NO_GPU:
            print(done.stdout, end="", file=sys.stderr)
            sys.exit(NO_GPU)
        return done.returncode, done.stdout

    def program(self, exercise: Exercise, ours: bool) -> str:
        return str(self.build / "exercises" / exercise.target(ours))

    def judge(self, exercise: Exercise, ours: bool = False) -> Result:
        if errors := self.compile(exercise.target(ours)):
            return Result("does not compile", errors)
        program = self.program(exercise, ours)
        status, output = self.run([program])
        if status != 0:
            return Result("fails", explain(status, output))
        # On a GPU a race or a stray write can still give the right answer.
        sanitizer = self.settings["LAB_COMPUTE_SANITIZER"]
        if self.on_gpu and Path(sanitizer).is_file():
            tools = [["memcheck", "--leak-check", "full"]]
            if "cudaStreamFireAndForget" not in (ROOT / exercise.source(ours=True)).read_text():
                tools.append(["racecheck"])  # which cannot follow launches from the device
            for tool in tools:
                flags = [
                    "--report-api-errors",
                    "no",
                    "--show-backtrace",
                    "no",
                    "--print-limit",
                    "1",
                    "--error-exitcode",
                    "1",
                ]
                status, output = self.run(
                    [sanitizer, "--tool", *tool, *flags, program, "--quick"], limit_cpu=False
                )
                if status != 0:
                    return Result(
                        "fails", "\n".join(re.findall(r"^=========.*", output, re.M)) or output
                    )
        return Result("passes")

    def time(self, exercise: Exercise, ours: bool) -> str:
        self.compile(exercise.target(ours))
        status, output = self.run([self.program(exercise, ours), "--time"])
        return output.strip() if status == 0 else "too slow to time, or wrong at that size"


def explain(status: int, output: str) -> str:
    """The check prints each size as it starts on it, so the last one is where things went wrong."""
    starts = list(re.finditer(r"^n = \d+\n", output, re.M))
    size = f"with {starts[-1][0].strip()}: " if starts else ""
    said = "\n".join(output[starts[-1].end() if starts else 0 :].splitlines()[-20:])
    if status in (124, -signal.SIGXCPU, 128 + signal.SIGXCPU):
        return f"{size}still running after {CPU_SECONDS} s. Is there an endless loop?"
    if status < 0:
        return f"{size}the program was killed: {signal.strsignal(-status)}\n{said}".strip()
    return size + said
