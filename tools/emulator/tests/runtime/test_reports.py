"""What the runtime reports, at which line, and with which exit status."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def run(name, **settings):
    program = Path(os.environ["TEST_PROGRAMS"], "reports")
    return subprocess.run(
        [program, name],
        cwd=HERE,
        env=os.environ | settings,
        capture_output=True,
        text=True,
        timeout=60,
    )


def marked_lines(name):
    lines = (HERE / "reports.cu").read_text().splitlines()
    return [n for n, line in enumerate(lines, 1) if name in line.partition("  // ")[2].split()]


def reports(done):
    found = re.findall(r"^reports\.cu:(\d+): (error|warning): (.*)", done.stderr, re.MULTILINE)
    return [(int(line), f"{severity}: {text}") for line, severity, text in found]


@pytest.mark.parametrize(
    "name, status, pattern",
    [
        ("large-block", 1, "error: the launch failed.*never reads.*at most 1024 threads.*2048"),
        ("pending-limit", 1, "error: .*cudaErrorLaunchPendingCountExceeded.*at most 2048"),
        ("overrun", 1, "error: cudaMemset.*out of bounds.*8 bytes at offset 0.*4 bytes"),
        ("direction", 1, "error: cudaMemcpy.*wrong direction"),
        ("double-free", 1, "error: cudaFree.*double free"),
        ("consequence", 1, "warning: cudaMallocManaged failed with cudaErrorMemoryAllocation"),
        (
            "crash",
            -signal.SIGSEGV,
            "warning: cudaMallocManaged failed with cudaErrorMemoryAllocation",
        ),
        ("deadlock", 1, "error: .*deadlock"),
        ("unsupported", 69, "error: cuInit is not supported by the emulator"),
        ("leak", 0, "warning: memory leak: 12 bytes"),
        ("unfinished", 0, "warning: the program ends without waiting for the kernel `greet`"),
    ],
)
def test_first_report(name, status, pattern):
    done = run(name)
    line, text = reports(done)[0]
    assert re.match(pattern, text)
    assert [line] == marked_lines(name)
    assert (done.returncode, done.stdout) == (status, "")


def test_a_call_whose_failure_may_be_handled_is_a_warning_however_it_is_spelt():
    done = run("refused")
    assert done.returncode == 0
    assert [line for line, _ in reports(done)] == marked_lines("refused")
    assert all(text.startswith("warning") for _, text in reports(done))


def test_a_failure_that_the_program_asks_about_is_not_reported():
    done = run("asked")
    assert (done.returncode, done.stderr) == (0, "")


def test_settings_make_warnings_count_and_turn_checks_off():
    assert run("leak", LAB_WARNINGS="error").returncode == 1
    done = run("large-block", LAB_CHECK="0")
    assert (done.returncode, done.stderr) == (0, "")


def test_the_first_query_is_no_wait():
    assert run("query").stdout.split() == ["cudaErrorNotReady", "device", "cudaSuccess"]


def test_a_per_thread_default_stream_holds_no_other_stream_up():
    assert "cudaSuccess" in run("per-thread").stdout.split()


def test_a_fault_shows_at_a_wait_and_sticks_until_a_reset():
    done = run("sticky")
    assert done.stdout.split() == ["cudaSuccess", *["cudaErrorAssert"] * 3, *["cudaSuccess"] * 2]
    assert done.returncode == 0
