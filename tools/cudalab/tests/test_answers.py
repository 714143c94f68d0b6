"""A lesson's checks pass the right answers, and fail the wrong ones for the right reason."""

import functools
import os
import re
import subprocess
from pathlib import Path

import pytest

from cudalab.cases import mistakes
from cudalab.exercises.course import find_exercises
from cudalab.exercises.judge import PROGRAM, inspect_text, judge_answer, run_answer
from cudalab.exercises.sample_answers import samples_of
from cudalab.exercises.toolchain import Toolchain

LESSON = Path(os.environ["LAB_SOURCE_DIR"])
TOOLCHAIN = Toolchain(Path(os.environ["LAB_BUILD_ROOT"]))
UNIT = Path(os.environ["LAB_ANSWERS"])
SEED = int(os.environ.get("LAB_SEED", "1"))


@functools.cache
def functions(path, which):
    """The symbols of an object file, by their names without parameters."""
    command = ["nm", "--no-sort", "--just-symbols", which, path]
    symbols = subprocess.check_output(command, text=True).splitlines()
    names = subprocess.check_output([*command, "--demangle"], text=True).splitlines()
    return {re.sub(r"\([^{}:]*(::[^(){}]*)*\)$", "", name): s for name, s in zip(names, symbols)}


def link_from_unit(exercise, sample, folder):
    """Makes the functions that the check calls stand for those in the sample's namespace."""
    command = TOOLCHAIN.link_command(exercise, UNIT, folder / PROGRAM)
    check = next(word for word in command if word.endswith(f"checks/{exercise.name}.cpp.o"))
    defined = functions(UNIT, "--extern-only")
    for name, symbol in functions(check, "--undefined-only").items():
        if inside := defined.get(f"{sample.namespace}::{name}"):
            command.append(f"-Wl,--defsym={symbol}={inside}")
    subprocess.run(command, check=True)


def judge(exercise, sample, folder):
    folder.mkdir()
    source = folder / sample.file
    source.write_text(sample.code)
    if sample.is_alone:
        return judge_answer(exercise, source, folder, TOOLCHAIN, SEED)
    link_from_unit(exercise, sample, folder)
    return inspect_text(exercise, source) or run_answer(exercise, folder, TOOLCHAIN, SEED)


@pytest.mark.parametrize(
    "exercise", find_exercises(LESSON.name), ids=lambda exercise: exercise.name
)
def test_right_and_wrong_answers(exercise, tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_CHECK", "0")  # which must not weaken a check
    samples = samples_of(LESSON, exercise.name)
    assert sum(not sample.case.value("fails") for sample in samples) >= 2, "add a right answer"
    assert any(sample.case.value("fails") for sample in samples), "add a wrong answer"
    found = []
    for sample in samples:
        label, patterns = sample.case.label, list(filter(None, sample.case.values("fails")))
        result = judge(exercise, sample, tmp_path / label)
        print(f"{label}: {result.state}: {result.reason}")
        said = mistakes(patterns, result.passes, result.reason, sample.file, sample.code)
        found += [f"{label}: {mistake}" for mistake in said]
    assert not found
