"""What a command can reach and use in the sandbox. Small scripts stand in for answers."""

import os
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cudalab.exercises import limits
from cudalab.exercises.runner import TIMED_OUT, Command
from cudalab.grading.sandbox import Sandbox, why_unavailable

PYTHON = os.path.realpath(sys.executable)


@pytest.fixture
def run(tmp_path):
    if problem := why_unavailable():
        pytest.skip(problem)

    def run_script(text, program="/bin/sh", visible=(), empty=(), seconds=20, name="work"):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        script = folder / "answer"
        script.write_text(f"#!{program}\n{text}\n")
        script.chmod(0o755)
        command = Command([str(script)], folder, {"PATH": os.defpath}, seconds, b"token")
        return Sandbox([Path(sys.base_prefix), *visible], empty)(command)

    return run_script


def test_input_output_and_status_pass_through(run):
    done = run("cat; echo no >&2; exit 3")
    assert (done.status, done.stdout, done.stderr) == (3, "token", "no\n")


def test_only_the_named_files_are_there(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE_SETTING", "private")
    for name in ["shown/header", "shown/class/answer", "solution"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{name}\n")
    script = "cat ../shown/header ../shown/class/answer ../solution; echo $PRIVATE_SETTING"
    done = run(script, visible=[tmp_path / "shown"], empty=[tmp_path / "shown/class"])
    assert done.stdout == "shown/header\n\n"


def test_an_answer_can_write_nowhere(run, tmp_path):
    (tmp_path / "shown").mkdir(mode=0o777)
    places = ". .. ../shown /dev/shm"
    done = run(f"for p in {places}; do touch $p/new || echo no; done", visible=[tmp_path / "shown"])
    assert done.stdout == "no\n" * 4


def test_there_is_no_network(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        done = run(f"import socket; socket.create_connection({server.getsockname()})", PYTHON)
    assert "ConnectionRefusedError" in done.stderr


@pytest.mark.parametrize("script", ["while :; do :; done", "sleep 100", "exec >&- 2>&-; sleep 100"])
def test_time_is_limited_whether_it_works_or_waits(run, script):
    assert run(script, seconds=1).status == TIMED_OUT


def test_output_is_limited(run):
    with pytest.raises(limits.LimitError, match="printed more than"):
        run("yes")


@pytest.mark.parametrize(
    "script",
    [
        "os.fork(); os.fork(); kept = b'x' * (30 << 20)",
        "file = os.memfd_create('x'); [os.write(file, bytes(1 << 20)) for _ in range(120)]",
    ],
    ids=["shared between processes", "in a file"],
)
def test_memory_is_limited_in_total(run, monkeypatch, script):
    monkeypatch.setattr(limits, "MAX_MEMORY_BYTES", 100 << 20)
    with pytest.raises(limits.LimitError, match="memory"):
        run(f"import os, time; {script}; time.sleep(100)", PYTHON)


def test_too_many_processes_stop_only_their_own_sandbox(run):
    with ThreadPoolExecutor(2) as pool:
        greedy = pool.submit(run, "for i in $(seq 50); do sleep 100 & done; wait", name="greedy")
        modest = pool.submit(run, "for i in $(seq 20); do sleep 0.5 & done; wait")
    assert "processes" in str(greedy.exception())
    assert (modest.result().status, modest.result().stderr) == (0, "")


def test_the_kernel_limits_processes_between_two_looks(run, monkeypatch):
    monkeypatch.setattr(limits, "MAX_THREADS", 1000)
    done = run("for i in $(seq 100); do sleep 100 & done; echo started")
    assert "started" not in done.stdout
    assert "fork" in done.stderr


def test_nothing_outlives_the_command(run):
    marker = f"100.{os.getpid()}"
    assert run(f"setsid sleep {marker} & sleep 0.2").status == 0

    def is_left():
        return os.system(f"grep -qsa 'slee[p].{marker}' /proc/[0-9]*/cmdline") == 0

    for _ in range(50):
        if is_left():
            time.sleep(0.1)
    assert not is_left()
