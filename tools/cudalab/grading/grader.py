"""Judges many answers at once, each in a folder and a sandbox of its own."""

from __future__ import annotations

import re
import shutil
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from cudalab.exercises import limits
from cudalab.exercises.course import Exercise
from cudalab.exercises.judge import Result, judge_answer
from cudalab.exercises.runner import Runner
from cudalab.exercises.toolchain import Toolchain
from cudalab.grading.sandbox import Sandbox, with_this_python
from cudalab.grading.submissions import ANSWER_FOLDER, Sources
from cudalab.grading.text import short_reason
from cudalab.project import ROOT

ABSENT_HEADER = re.compile(r"fatal error: .*: No such file")
ONLY_OWN_HEADERS = (
    "The sandbox shows only the course's headers, the toolkit's, the system's, and those that were "
    "handed in with the answer."
)


class Job(NamedTuple):
    exercise: Exercise
    sources: Sources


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
        handed_in = self.class_folder.resolve()
        empty = [ROOT, exercise.path().parent, handed_in]
        empty = [folder for folder in empty if folder.is_dir()]
        sandbox = Sandbox(visible, empty)
        return lambda command: sandbox(with_this_python(command))

    def judge(self, job: Job) -> Result:
        exercise, sources = job
        if sources.problem:
            return Result("fails", sources.problem)
        # Only we can enter the outer folder, whoever may write in the inner one.
        with tempfile.TemporaryDirectory(prefix="lab-grade-") as scratch:
            folder = Path(scratch).resolve() / "work"
            source = folder / ANSWER_FOLDER / f"{exercise.name}.cu"
            try:
                for path, text in [
                    *((folder / n, t) for n, t in sources.headers),
                    (source, sources.text),
                ]:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(text)
            except (FileExistsError, IsADirectoryError, NotADirectoryError):
                return Result("fails", "a header of its own has the same name as a folder")
            for path in folder.rglob("*"):
                path.chmod(0o755)
            runner = self.runner(exercise)
            result = judge_answer(exercise, source, folder, self.toolchain, self.seed, runner)
        reason = result.reason
        if self.sandboxed and result.state == "does not compile" and ABSENT_HEADER.search(reason):
            reason += f"\n{ONLY_OWN_HEADERS}"
        elif self.sandboxed and result.caveat and not (result.passes or result.misses_demand):
            reason = f"the sandbox may be the cause. {result.caveat}\n{reason}"
        scratch_paths = rf"({re.escape(str(folder))}/)?\b{ANSWER_FOLDER}/|{re.escape(str(folder))}/"
        reason = re.sub(rf"{scratch_paths}|{re.escape(str(ROOT))}/", "", reason)
        return replace(result, reason=reason)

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
            result = self.judge(Job(exercise, Sources(exercise.path(ours=True).read_bytes())))
            if not result.passes:
                said = short_reason(result.reason)
                sys.exit(f"lab: no grades, since {exercise.source(ours=True)} fails too:\n{said}")
