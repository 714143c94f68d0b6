"""Each kind of message, as ./lab prints it, against the pattern by which VS Code finds its line."""

import json
import re

import pytest

from cudalab.cli import COMMANDS
from cudalab.messages import from_nvcc, with_place_first
from cudalab.project import ROOT

TASKS = json.loads((ROOT / ".vscode/tasks.json").read_text())
PATTERN = TASKS["problemMatcher"]["pattern"]


def problems_in(output):
    matches = filter(None, (re.match(PATTERN["regexp"], line) for line in output.splitlines()))
    return [
        tuple(match[PATTERN[part]] for part in ("file", "line", "severity")) for match in matches
    ]


@pytest.mark.parametrize("file", ["a.cu", "/home/my course/dot (1).cu", "../steps/1_plain.cuh"])
@pytest.mark.parametrize(
    ("message", "severity"),
    [
        ('{}(12): error: identifier "x" is undefined\n    f(1): error: x;\n    ^', "error"),
        ('{}(12): warning #177-D: variable "x" was declared but never referenced', "warning"),
        ("{}(12): catastrophic error: #error directive", "error"),
        ("{}:12:10: fatal error: b.h: No such file or directory", "error"),
        ("{}:12: warning: memory leak\n   12 | cudaMalloc(&p, 4);", "warning"),
        ("with n = 33, k = 2: {}:12: error: out of bounds", "error"),
        ("on the GPU, with n = 33: {}:12: cudaFree(p) failed: invalid argument", None),
    ],
)
def test_an_editor_finds_the_line(file, message, severity):
    printed = with_place_first(from_nvcc(message.format(file)))
    assert problems_in(printed) == [(file, "12", severity)]


def test_a_reason_with_no_line_is_left_alone():
    reason = "with n = 33: first wrong at index 0 of 33: 1, not 2"
    assert with_place_first(reason) == reason and problems_in(reason) == []


def test_each_task_is_a_command():
    assert {task["args"][0] for task in TASKS["tasks"]} <= set(COMMANDS)
