"""Reads what a check printed. The lines that start with == are harness/exercise_main.cpp's."""

from __future__ import annotations

import json
import re
import signal
from typing import Any

from cudalab.exercises.runner import TIMED_OUT, Completed

SIZE = re.compile(r"== checking (.*)\n")
VERDICT = re.compile(r"== wrong: (.*)\n")
RIGHT = re.compile(r"== right at every size.*\n")
DIAGNOSTIC = re.compile(r"^(.*:\d+: )?error: ", re.M)
WARNING = re.compile(r"^(.*:\d+: )?warning: ", re.M)
# Other warnings are about code that may well be right, so only this one fails an answer.
LEAK = re.compile(r"^(.*:\d+: )?warning(?=: memory leak)", re.M)
SHOWN_LINES = 20
SHOWN_COLUMNS = 500
ENDED_EARLY = "the program ended before the check was done. An answer must return, not call exit."


def shorten(lines: list[str]) -> list[str]:
    left_out = ["[more lines follow]"] if len(lines) > SHOWN_LINES else []
    return [line[:SHOWN_COLUMNS] for line in lines[:SHOWN_LINES]] + left_out


def with_leaks_as_errors(done: Completed) -> Completed:
    stderr, leaks = LEAK.subn(r"\1error", done.stderr)
    return Completed(done.status or min(leaks, 1), done.stdout, stderr)


def read_proof(done: Completed, token: str) -> dict[str, Any] | None:
    """What the check found, if it got to its end. Only the check knows the token."""
    _, found, rest = done.stderr.partition(f" {token} ")
    if done.status != 0 or not found:
        return None
    try:
        return dict(json.loads(rest.partition("\n")[0]))
    except (ValueError, TypeError):
        return None


def failing_size(done: Completed) -> tuple[str, str]:
    """The size at which things first went wrong, and what was said from there on. A report that
    comes after the last size, such as that of a leak, belongs to none."""
    problem = DIAGNOSTIC.search(done.stderr) or VERDICT.search(done.stderr)
    before = done.stderr[: problem.start()] if problem else done.stderr
    if right := RIGHT.search(before):
        return "", done.stderr[right.end() :]
    starts = list(SIZE.finditer(before))
    if not starts:
        return "", done.stderr
    return starts[-1][1], RIGHT.split(SIZE.split(done.stderr[starts[-1].end() :])[0])[0]


def explain(done: Completed, cpu_seconds: int, is_large: bool = False) -> str:
    """Why the answer failed, with the likeliest cause on the first line."""
    size, said = failing_size(done)
    verdicts = VERDICT.findall(said)
    said = VERDICT.sub("", said)
    killer = -done.status if done.status < 0 else done.status - 128
    if report := DIAGNOSTIC.search(said):
        lines = said[report.start() :].splitlines()
    elif done.status == TIMED_OUT or killer == signal.SIGXCPU:
        cause = "Does its work grow faster than n?" if is_large else "Is there an endless loop?"
        lines = [f"still running after {cpu_seconds} s. {cause}"]
    elif killer in signal.valid_signals():
        lines = [f"the program was killed: {signal.strsignal(killer)}", *said.splitlines()]
    else:
        lines = verdicts or [ENDED_EARLY, *said.splitlines()]
        if verdicts and (warning := WARNING.search(said)):  # which may well give the cause
            lines += said[warning.start() :].splitlines()
    lines = shorten(lines)
    if is_large and (verdicts or report):
        lines.append("Smaller inputs were right. Look for a fixed grid, or another fixed limit.")
    return (f"with {size}: " if size else "") + "\n".join(lines)


def printed_by_answer(done: Completed, passed: bool) -> str:
    """The answer's own output: at the size that failed, or if there is none, from the start."""
    failed_at = "" if passed else failing_size(done)[0]
    lines: list[str] = []
    own_errors = DIAGNOSTIC.split(done.stderr)[0]
    for stream in (done.stdout, own_errors if passed else WARNING.split(own_errors)[0]):
        parts = ["the start", *SIZE.split(RIGHT.sub("", VERDICT.sub("", stream)))]
        printed = {size: text for size, text in zip(parts[::2], parts[1::2]) if text.strip()}
        for size in [failed_at] if failed_at in printed else printed:
            lines += [f"[{size}]", *printed[size].splitlines()[:SHOWN_LINES]]
    return "\n".join(shorten(lines))
