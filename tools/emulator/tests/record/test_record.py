"""The trace's words, and which block is recorded. tools/pages/tests reads the rest of a record."""

import json
import os
import subprocess
from pathlib import Path

import pytest

PROGRAMS = Path(os.environ["TEST_PROGRAMS"])
SOURCE = Path(__file__).with_name("kernels.cu")


def line_of(text):
    (number,) = [i for i, line in enumerate(SOURCE.read_text().splitlines(), 1) if text in line]
    return number


def run(arguments, program="kernels-debug", **variables):
    command = [PROGRAMS / program, *arguments.split()]
    environment = os.environ | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def effects(trace):
    return [line.strip() for line in trace.splitlines() if line.startswith("    ")]


@pytest.fixture
def record(tmp_path):
    def make(arguments, selection="", **variables):
        file = tmp_path / "record"
        run(arguments, LAB_RECORD=str(file), LAB_RECORD_SELECTION=selection, **variables)
        head, _, words = file.read_bytes().partition(b"\n")
        return json.loads(head) | {"words": words}

    return make


def test_the_trace_gives_each_variable_in_its_own_type():
    found = effects(run("types", LAB_TRACE="thread=1").stderr)
    for expected in (
        "given.position.y = 2",
        "load from halves: [0]=1.5",
        "large = -1099511627777",
        "third = 0.25",
        "colour = green",
        "own.id = 9",
        "own.charge = -2",
        "row[1] = 7.5",
        "mine = &out[1]",
        "sometimes = 24",
    ):
        assert expected in found


def test_the_trace_names_a_cast_and_hides_the_compilers_own_constants():
    found = effects(run("carve", LAB_TRACE="thread=1").stderr)
    assert [line for line in found if line.startswith(("load", "store"))] == [
        "store to ((int*)bytes): [1]=5",
        "load from ((int*)bytes): [1]=5",
        "store to ((double*)bytes): [5]=2.5",
        "store to ((int*)&storage): [1]=-1",
        "load from ((double*)bytes): [5]=2.5",
        "store to out: [1]=2.5",
    ]


def test_the_trace_knows_a_float_that_is_only_copied_without_debug_information():
    found = effects(run("copy", "kernels-plain", LAB_TRACE="thread=0").stderr)
    assert [line.rpartition(": ")[2] for line in found] == ["[7]=7", "[0]=7", "[31]=38", "[0]=38"]
    assert "[0]=1.5" in run("types", "kernels-plain", LAB_TRACE="thread=0").stderr


def test_the_trace_keeps_to_the_lines_and_the_thread_that_are_asked_for():
    line = line_of("b_tile[x][y] =")
    selection = f"kernel=multiply<16>,block=(1,0),thread=(2,3),line={line}"
    trace = run("multiply", LAB_TRACE=selection).stderr
    assert "thread (2,3) of block (1,0)" in trace
    assert trace.count("kernels.cu:") == trace.count(f"kernels.cu:{line}:") == 2
    assert effects(trace)[1:3] == ["load from b: [114]=67", "store to b_tile: [2][3]=67"]
    assert "never ran the lines" in run("multiply", LAB_TRACE="line=1-3").stderr


def test_lanes_are_not_shown_on_a_line_that_they_jump_over():
    trace = run("collatz", LAB_TRACE=f"thread=15,line={line_of('3 * term + 1')}").stderr
    assert "never ran the lines" in trace  # 16 only ever halves


def test_the_trace_shows_the_bad_access_and_unset_values():
    assert "bad store to out: [65536]" in run("overrun", LAB_TRACE="block=256,thread=0").stderr
    trace = run("unset", LAB_TRACE="kernel=add_one,block=200,thread=0").stderr
    assert effects(trace)[1:3] == ["load from from: [51200]=unset", "store to to: [51200]=unset"]


@pytest.mark.parametrize(
    ("arguments", "selection", "expected"),
    [
        ("reduce", "", ("reduce", 1, 0)),
        ("race 4", "", ("rotate", 1, 613)),
        ("race 4", "block=5", ("rotate", 1, 5)),
        ("overrun", "", ("fill", 1, 256)),
        ("unset", "", ("add_one", 1, 200)),
        ("unset", "kernel=fill", ("fill", 1, 0)),
        ("unset", "kernel=add_one,launch=last,block=3", ("add_one", 2, 3)),
        ("unset", "launch=3", ("add_one", 2, 0)),
        ("multiply", "block=(0,1)", ("multiply<16>", 1, 2)),
    ],
)
def test_the_block_is_that_of_the_report_or_else_the_first(record, arguments, selection, expected):
    head = record(arguments, selection)
    assert (head["kernel"], head["launch"], head["block"]) == expected


def test_a_selection_that_fits_nothing_gives_the_kernels_and_no_steps(record):
    head = record("multiply", "block=(2,0)")
    assert head["kernels"] == [{"name": "multiply<16>", "launches": 1, "blocks": 4}]
    assert not head["words"]


@pytest.mark.parametrize("arguments", ["race 4", "unset"])
def test_recording_changes_nothing_and_is_the_same_on_any_number_of_cores(
    record, arguments, tmp_path
):
    assert record(arguments, LAB_THREADS="1") == record(arguments, LAB_THREADS="3")
    recorded = run(arguments, LAB_RECORD=str(tmp_path / "record"))
    assert recorded.stderr == run(arguments).stderr
    assert recorded.returncode == 1
