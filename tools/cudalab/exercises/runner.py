"""How the judge starts a program. limits.py has a runner, and grading adds a sandbox to it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TIMED_OUT = 124


@dataclass(frozen=True)
class Command:
    words: list[str]
    folder: Path  # the working directory, and the only place where it needs to write
    environment: dict[str, str]  # all of it
    cpu_seconds: int
    stdin: bytes = b""
    uses_gpu: bool = False


@dataclass(frozen=True)
class Completed:
    status: int  # -N or 128 + N after signal N, and TIMED_OUT at the limit on the clock
    stdout: str
    stderr: str


Runner = Callable[[Command], Completed]
