"""How the judge starts a program. A runner that adds a sandbox can take the place of this one."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

TIMED_OUT = 124
# The limit that counts is on processor time, so that a busy machine fails no sound answer. The one
# on the clock is for a program that waits for ever.
WALL_SECONDS_PER_CPU_SECOND = 9
KEPT_BYTES = 1 << 20
LARGEST_FILE_BYTES = 1 << 28


@dataclass(frozen=True)
class Command:
    words: list[str]
    folder: Path  # the working directory, and the only place where it needs to write
    environment: dict[str, str]  # all of it
    cpu_seconds: int
    stdin: bytes = b""


@dataclass(frozen=True)
class Completed:
    status: int  # -N or 128 + N after signal N, and TIMED_OUT at the limit on the clock
    stdout: str
    stderr: str


Runner = Callable[[Command], Completed]


def read_both_ends(file: IO[bytes]) -> str:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    start = file.read(KEPT_BYTES)
    file.seek(max(len(start), size - KEPT_BYTES))
    return (start + file.read()).decode(errors="replace")


def run_locally(command: Command) -> Completed:
    limits = [
        *("timeout", "--foreground", "--kill-after=1"),
        str(command.cpu_seconds * WALL_SECONDS_PER_CPU_SECOND),
        *("prlimit", "--core=0", f"--fsize={LARGEST_FILE_BYTES}"),
        f"--cpu={command.cpu_seconds}:{command.cpu_seconds + 1}",
    ]
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        done = subprocess.run(
            [*limits, *command.words],
            cwd=command.folder,
            env=command.environment,
            input=command.stdin,
            stdout=stdout,
            stderr=stderr,
            check=False,
        )
        return Completed(done.returncode, read_both_ends(stdout), read_both_ends(stderr))
