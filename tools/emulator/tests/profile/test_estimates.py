"""What the time model must show on any card. measure/accuracy.py holds it to real ones."""

import json
import os
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(os.environ["TEST_PROGRAMS"]) / "timing"


def run(*cases, **variables):
    done = subprocess.run(
        [PROGRAM, *cases], env=os.environ | variables, capture_output=True, text=True, check=True
    )
    return [float(line) for line in done.stdout.split()], done.stderr


def test_events_give_estimates_and_say_so_once():
    (grid, block), said = run("grid", "block")
    assert 3 < grid < 20 and block > 50 * grid
    assert said.count("\n") == 1 and "estimates for the NVIDIA H100" in said
    assert run("grid", "block", LAB_THREADS="1", LAB_CHECK="0")[0] == [grid, block]


def test_a_program_that_asks_for_no_times_hears_nothing():
    assert run() == ([], "")


def test_a_copy_overlaps_a_kernel_in_another_stream():
    (in_turn, overlapped), _ = run("one-stream", "two-streams")
    assert overlapped < 0.7 * in_turn


def test_managed_memory_migrates_once():
    (device, first, second), _ = run("grid", "managed", "managed")
    assert first > 20 * device and second == pytest.approx(device, rel=0.5)


def test_the_host_pays_for_the_pages_that_it_brings_back():
    (there, back, again, there_again), _ = run("managed", "host-reads", "host-reads", "managed")
    assert back > 0.5 * there and again < 0.01 * back
    assert there_again == pytest.approx(there, rel=0.1)


def test_waiting_for_each_launch_costs_more_than_queueing_them():
    (queued, waited), _ = run("launches", "round-trips")
    assert 1.5 * queued < waited < 4 * queued


def test_the_profile_names_each_limit(tmp_path):
    path = tmp_path / "profile.json"
    limits = []
    for case in "grid", "block":
        run(case, LAB_PROFILE=str(path))
        (kernel,) = json.loads(path.read_text())["kernels"]
        assert 8 << 20 <= kernel["dram_bytes"] <= 16 << 20
        limits.append(kernel["limited_by"])
    assert limits[0] in ("DRAM", "starting blocks", "latency") and limits[1] == "too few blocks"


def test_a_card_with_no_record_says_that_it_was_not_verified():
    assert "not verified" in run("grid", LAB_CARD="t4")[1]
