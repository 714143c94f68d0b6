"""Judges many answers at once, each in a folder and a sandbox of its own."""

from __future__ import annotations

import shutil
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cudalab.exercises import limits
from cudalab.exercises.course import Exercise
from cudalab.exercises.judge import Result, judge_answer
from cudalab.exercises.runner import Runner
from cudalab.exercises.toolchain import Toolchain
from cudalab.grading.gradebook import short_reason
from cudalab.grading.sandbox import Sandbox, with_this_python
from cudalab.grading.submissions import Answer, read_answer
from cudalab.project import ROOT


class Job(NamedTuple):
    exercise: Exercise
    answer: Answer


def show_progress(done: int, total: int, seconds: float) -> None:
    line = f"lab: judged {done} of {total} in {seconds:.0f} s"
    stays = done == total or not sys.stderr.isatty()
    print(line, end="\n" if stays else "\r", file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Grader:
    toolchain: Toolchain
    seed: int
    class_folder: Path
    sandboxed: bool

    def runner(self, exercise: Exercise) -> Runner:
        if not self.sandboxed:
            return limits.run_without_sandbox
        visible = self.toolchain.inputs(exercise)
        nvcc = self.toolchain.build / "emulator/lib/cuda-emulator/real-nvcc"
        visible.append(nvcc.readlink().parents[1])  # the toolkit, by the name that the build knows
        visible += [Path(p).resolve().parents[1] for p in map(shutil.which, ["gcc", "nm"]) if p]
        # An answer may include "../steps/...", which is found from the exercises' folder.
        empty = [ROOT, exercise.path().parent, self.class_folder.resolve()]
        sandbox = Sandbox(visible, empty)
        return lambda command: sandbox(with_this_python(command))

    def judge(self, job: Job) -> Result:
        exercise, answer = job
        if answer.problem:
            return Result("fails", answer.problem)
        # Only we can enter the outer folder, whoever may write in the inner one.
        with tempfile.TemporaryDirectory(prefix="lab-grade-") as scratch:
            folder = Path(scratch).resolve() / "work"
            source = folder / "source" / f"{exercise.name}.cu"
            for name, text in [(source.name, answer.text), *answer.headers]:
                path = source.parent / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text)
            for path in folder.rglob("*"):
                path.chmod(0o755)
            runner = self.runner(exercise)
            result = judge_answer(exercise, source, folder, self.toolchain, self.seed, runner)
        reason = result.reason
        for prefix in source.parent, folder, ROOT:
            reason = reason.replace(f"{prefix}/", "")
        return Result(result.state, reason.replace(f"source/{source.name}", source.name))

    def judge_all(self, jobs: Sequence[Job], workers: int) -> dict[Job, Result]:
        results = {}
        started = time.monotonic()
        pool = ThreadPoolExecutor(workers)
        try:
            futures = {pool.submit(self.judge, job): job for job in jobs}
            for future in as_completed(futures):
                results[futures[future]] = future.result()
                show_progress(len(results), len(jobs), time.monotonic() - started)
        except BaseException:
            limits.cancelled.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
        return results

    def require_that_it_works(self, exercise: Exercise) -> None:
        """If the compiler is broken here, every answer fails, and no student is to blame."""
        if exercise.path(ours=True).exists():
            result = self.judge(Job(exercise, read_answer(exercise.path(ours=True))))
            if not result.passes:
                said = short_reason(result.reason)
                sys.exit(f"lab: no grades, since {exercise.source(ours=True)} fails too:\n{said}")
