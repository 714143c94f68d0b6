"""Runs a command, and stops it once it and its descendants together pass a limit.

Linux's resource limits apply to each process alone, so the totals are read from /proc.
"""

from __future__ import annotations

import os
import select
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from cudalab.exercises.runner import TIMED_OUT, Command, Completed

MIB = 1 << 20
MAX_MEMORY_BYTES = 2048 * MIB
MAX_THREADS = 32  # in all of its processes
MAX_OUTPUT_BYTES = 16 * MIB
LARGEST_FILE_BYTES = 256 * MIB
# The limit that counts is on processor time, so that a busy machine fails no sound answer.
WALL_SECONDS_PER_CPU_SECOND = 9
POLL_SECONDS = 0.05

TOO_LONG = "it ran for too long"
TOO_MUCH_MEMORY = f"it used more than {MAX_MEMORY_BYTES // MIB} MiB of memory"
TOO_MANY_THREADS = f"it started more than {MAX_THREADS} processes or host threads"
TOO_MUCH_OUTPUT = f"it printed more than {MAX_OUTPUT_BYTES // MIB} MiB"

# Set this to stop every command that is running, as after Ctrl-C.
cancelled = threading.Event()


class LimitError(Exception):
    """Any limit but time, which the judge explains from the status."""


@dataclass
class Usage:
    cpu_seconds: float = 0
    memory_bytes: int = 0
    threads: int = 0


def with_process_limits(command: Command, *more: str) -> Command:
    """Adds limits for each process, which hold even between two looks at the totals. The address
    space is twice the memory, because the emulator maps managed memory twice."""
    limits = [f"--cpu={command.cpu_seconds + 2}", f"--fsize={LARGEST_FILE_BYTES}", "--core=0"]
    if not command.uses_gpu:  # whose driver reserves more addresses than the machine has memory
        limits += [f"--as={2 * MAX_MEMORY_BYTES}", "--nofile=128"]
    return replace(command, words=["prlimit", *limits, *more, "--", *command.words])


def can_measure() -> bool:
    return Path("/proc/thread-self/children").exists()


def process_tree(root: int) -> Iterator[Path]:
    folders = [Path(f"/proc/{root}")]
    while folders:
        yield (folder := folders.pop())
        with suppress(OSError):  # it has just ended
            for thread in (folder / "task").iterdir():
                folders += [Path("/proc", pid) for pid in (thread / "children").read_text().split()]


def unnamed_files(process: Path) -> Iterator[os.stat_result]:
    """Such as memfd_create makes. They take memory even when they are not mapped."""
    with suppress(OSError):
        for descriptor in (process / "fd").iterdir():
            if (status := descriptor.stat()).st_nlink == 0:
                yield status


def measure(root: int) -> Usage:
    usage = Usage()
    file_bytes = {}
    for process in process_tree(root):
        with suppress(OSError, IndexError):
            # The fields after the program's name, which may hold anything. See proc_pid_stat(5).
            fields = (process / "stat").read_bytes().rpartition(b")")[2].split()
            usage.cpu_seconds += sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
            usage.threads += int(fields[17])
            usage.memory_bytes += int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
        for status in unnamed_files(process):
            file_bytes[status.st_dev, status.st_ino] = status.st_blocks * 512
    usage.memory_bytes += sum(file_bytes.values())
    return usage


class Meter:
    """Time is processor time, or time in which the command does nothing at all. The limit on the
    clock is far longer, so that a busy machine fails no sound answer."""

    def __init__(self, pid: int, seconds: float) -> None:
        self._pid = pid
        self._allowed = seconds
        self._last_look = time.monotonic()
        self._cpu = self._wall = self._idle = 0.0

    def limit_exceeded(self) -> str:
        now = time.monotonic()
        if now - self._last_look < POLL_SECONDS:
            return ""
        elapsed = min(now - self._last_look, 1)  # any more, and it was we who were stopped
        usage = measure(self._pid)
        self._wall += elapsed
        self._idle = self._idle + elapsed if usage.cpu_seconds == self._cpu else 0
        self._last_look, self._cpu = now, usage.cpu_seconds
        if usage.threads > MAX_THREADS:
            return TOO_MANY_THREADS
        if usage.memory_bytes > MAX_MEMORY_BYTES:
            return TOO_MUCH_MEMORY
        used = max(self._cpu, self._idle, self._wall / WALL_SECONDS_PER_CPU_SECOND)
        return TOO_LONG if used > self._allowed else ""


def supervise(process: subprocess.Popen[bytes], seconds: float) -> Completed:
    assert process.stdout is not None and process.stderr is not None
    outputs = {process.stdout.fileno(): bytearray(), process.stderr.fileno(): bytearray()}
    pipes = list(outputs)
    meter = Meter(process.pid, seconds)
    while True:
        if cancelled.is_set():
            raise KeyboardInterrupt
        status = process.poll()
        patience = POLL_SECONDS if pipes and status is None else 0.002
        ready = select.select(pipes, [], [], patience)[0]
        for pipe in ready:
            outputs[pipe] += (chunk := os.read(pipe, MIB))
            if not chunk:
                pipes.remove(pipe)
        if sum(map(len, outputs.values())) > MAX_OUTPUT_BYTES:
            raise LimitError(TOO_MUCH_OUTPUT)
        if exceeded := meter.limit_exceeded():
            if exceeded != TOO_LONG:
                raise LimitError(exceeded)
            status, ready = TIMED_OUT, []
        if status is not None and not ready:
            return Completed(status, *(text.decode(errors="replace") for text in outputs.values()))


def run_supervised(command: Command) -> Completed:
    """The command's input must fit in a pipe's buffer. It gets no terminal."""
    reading, writing = os.pipe()
    os.write(writing, command.stdin)
    os.close(writing)
    try:
        process = subprocess.Popen(
            command.words,
            stdin=reading,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=command.environment,
            cwd=command.folder,
            start_new_session=True,
        )
    finally:
        os.close(reading)
    with process:
        try:
            return supervise(process, command.cpu_seconds)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def run_without_sandbox(command: Command) -> Completed:
    """With the same limits as in the sandbox, so that checking and grading agree."""
    return run_supervised(with_process_limits(command))
