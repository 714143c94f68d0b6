"""Shows the current exercise's task, checks it at every save, and moves on when it passes."""

from __future__ import annotations

import argparse
import select
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cudalab import install
from cudalab.exercises.answers import Answer, named_answers
from cudalab.exercises.checker import Checker
from cudalab.exercises.feedback import show, task_of
from cudalab.exercises.progress import Progress

POLL_SECONDS = 0.2
HEADERS = (".cuh", ".hpp", ".h")
Snapshot = dict[Path, tuple[int, bytes]]


def snapshot(answer: Answer) -> Snapshot:
    """The answer and any header beside it. The time shows a save that changed nothing, and the
    text one that came within a tick of the file system's clock."""
    headers = [path for path in answer.path.parent.iterdir() if path.suffix in HEADERS]
    files = {}
    for path in [answer.path, *headers]:
        with suppress(OSError):
            files[path] = (path.stat().st_ctime_ns, path.read_bytes())
    return files


class Watcher:
    def __init__(self, build: Path) -> None:
        self._progress = Progress(build)
        self._checker = Checker(build)
        self._keyboard = [sys.stdin] if sys.stdin.isatty() else []

    def _typed(self) -> str:
        """Waits for a moment, and returns the first letter of a line if one was typed."""
        if not select.select(self._keyboard, [], [], POLL_SECONDS)[0]:
            return ""
        line = sys.stdin.readline()
        return line.strip().lower()[:1] if line else "q"

    def _wait_for_save(self, answer: Answer, checked: Snapshot) -> bool:
        """False if the learner skips the exercise instead."""
        keys = "h (hint), n (next exercise) or q (quit), then Enter"
        print(f"Save {answer.shown} to check it again.", end=" ")
        print(f"Or type {keys}." if self._keyboard else "Ctrl-C ends this.", flush=True)
        previous = checked
        while (key := self._typed()) != "n":
            if key == "q":
                sys.exit(0)
            if key == "h":
                print(self._progress.next_hint(answer.exercise), flush=True)
            # An editor may save in steps, with no file for a moment, so wait until it is still.
            now = snapshot(answer)
            if now != checked and now == previous and answer.path in now:
                return True
            previous = now
        return False

    def solve(self, answer: Answer) -> bool:
        """Checks it until it passes, or is skipped."""
        has_task = answer.is_untouched()
        if has_task:  # to read while the check is built
            print(f"\n{task_of(answer.exercise)}\n", flush=True)
        while True:
            checked = snapshot(answer)  # first, so that a save during the check is not missed
            result = self._checker.check(answer)
            self._progress.note_check(answer.exercise, result.passes)
            if not (result.passes or has_task):
                print(f"\n{task_of(answer.exercise)}\n")
                has_task = True
            show(answer, result)
            if result.passes:
                return True
            if not self._wait_for_save(answer, checked):
                return False
            print("\nChecking again.", flush=True)

    def work_through(self, answers: Sequence[Answer]) -> None:
        skipped = []
        for number, answer in enumerate(answers, start=1):
            print(f"\nExercise {number} of {len(answers)}: {answer.exercise.name}", flush=True)
            if not self.solve(answer):
                skipped.append(answer.exercise.name)
        print(f"\n{len(answers) - len(skipped)} of {len(answers)} done.")
        if skipped:
            print(f"You skipped: {', '.join(skipped)}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [LESSON] [EXERCISE|FILE.cu]"
    parser.add_argument("names", nargs="*", help=argparse.SUPPRESS)


def main(options: argparse.Namespace) -> int:
    answers = named_answers(options.names)
    Watcher(install.set_up("watch")).work_through(answers)
    return 0
