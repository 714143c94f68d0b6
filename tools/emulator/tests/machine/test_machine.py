"""Launches that repeat, the memory that a long run takes, and what a person who waits is told."""

import json
import os
import pty
import resource
import signal
import subprocess
from pathlib import Path

import pytest

PROGRAMS = Path(os.environ["TEST_PROGRAMS"])


def run(program, name, **options):
    return subprocess.run([PROGRAMS / program, name], capture_output=True, text=True, **options)


@pytest.mark.parametrize(
    "name, printed", [("same", 2), ("host-writes", 10), ("cleared", 2**15), ("grows", 40 * 2**15)]
)
def test_a_repeated_launch_has_its_own_effects_and_counts(name, printed, tmp_path):
    profile = tmp_path / "profile.json"
    done = run("repeats", name, env=os.environ | {"LAB_PROFILE": str(profile)})
    assert (done.returncode, done.stdout, done.stderr) == (0, f"{printed}\n", "")
    (kernel,) = json.loads(profile.read_text())["kernels"]
    assert (kernel["launches"], kernel["global_load_bytes"]) == (40, 40 * 4 * 2**15)


def test_a_repeated_launch_can_still_race():
    done = run("repeats", "late-race")
    assert done.returncode == 1 and "data race between streams" in done.stderr


@pytest.mark.parametrize("name", ["small-launches", "million-mallocs", "large-allocation"])
def test_memory_grows_only_with_what_is_live(name):
    child = subprocess.Popen([PROGRAMS / "hard_cases", name], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0 and usage.ru_maxrss < 100_000


def test_running_out_of_memory_is_explained():
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (30 << 20, 30 << 20))

    done = run("hard_cases", "million-mallocs", preexec_fn=limit)
    assert done.returncode == 69 and "run out of the host's memory" in done.stderr


def test_a_long_run_shows_progress_and_an_interruption_names_its_line():
    ours, theirs = pty.openpty()
    child = subprocess.Popen(
        [PROGRAMS / "repeats", "spin"], stdout=subprocess.DEVNULL, stderr=theirs
    )
    os.close(theirs)
    shown = b""
    try:
        while b"spin: 0 of 1 blocks done" not in shown:
            shown += os.read(ours, 4096)
        child.send_signal(signal.SIGINT)
        assert child.wait(timeout=60) == 130
    finally:
        child.kill()
    lines = Path(__file__).with_name("repeats.cu").read_text().splitlines()
    (line,) = [n for n, text in enumerate(lines, 1) if text.endswith("// spins")]
    assert (
        f"repeats.cu:{line}: error: interrupted in the kernel `spin`"
        in os.read(ours, 65536).decode()
    )
