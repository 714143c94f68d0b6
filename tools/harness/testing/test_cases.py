"""Runs the cases in a lesson's tests/cases.md: its traps, their fixes, and spoilt steps."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from lesson_test import EMULATED, PROGRAM

from cudalab.cases import mistakes, read_cases
from cudalab.source_text import code_of

LESSON = Path(os.environ["LAB_SOURCE_DIR"])
BUILD = Path(os.environ["LAB_BUILD_DIR"])
CASES = read_cases(LESSON / "tests/cases.md")
SANITIZE = ["sh", Path(__file__).with_name("sanitize.sh"), os.environ["LAB_SANITIZER"]]
TOOLS = ["memcheck", "racecheck", "initcheck", "synccheck"]
KEYS = {"replace", "with", "file", "run", "fails", "fails on the emulator", "fails on a GPU"}
KEYS |= {f"fails under {tool}" for tool in TOOLS}

SPOILT = [case for case in CASES if case.values("run")]
FIXED = [case for case in CASES if case.label.endswith(", fixed")]
TRAPS = {case.label: case for case in CASES if case not in SPOILT + FIXED}


def patterns_of(case, emulated=EMULATED):
    return case.values("fails") + case.values(f"fails on {'the emulator' if emulated else 'a GPU'}")


def trap_of(case):
    return case.label.removesuffix(", fixed")


def file_of(case):
    default = f"traps/{trap_of(case).replace('-', '_')}"
    return LESSON / case.value("file") if case.values("file") else next(LESSON.glob(f"{default}.*"))


def run(*command):
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", check=False
    )
    print(done.stdout)
    if done.returncode == 77:
        pytest.skip(done.stdout)
    assert done.returncode in (0, 1)
    return done


def expect(case, patterns, *command):
    done = run(*command)
    said = " ".join(done.stdout.split())  # long lines are folded for the reader
    # Only the emulator names lines.
    source = case.applied_to(file_of(case).read_text()) if EMULATED else ""
    assert not list(mistakes(patterns, done.returncode == 0, said, file_of(case).name, source))


def build_changed(case, folder, source, *steps):
    """Makes the case's change in a copy of the lesson, and builds `source` there."""
    copy = folder / LESSON.name
    shutil.copytree(LESSON, copy, ignore=shutil.ignore_patterns("build", "exercises", "tests"))
    (folder / "common").symlink_to(LESSON.parent / "common")
    changed = copy / file_of(case).relative_to(LESSON)
    changed.write_text(case.applied_to(changed.read_text()))
    listings = [(BUILD / f"cases.{step}").read_text().splitlines() for step in steps]
    words = [word for listing in listings for word in listing if word]
    words.insert(words.index("-std=c++20"), f"-I{copy}")
    subprocess.run([*words, copy / source, "-o", folder / "program"], check=True)
    return folder / "program"


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=trap_of)


def test_every_trap_has_a_case_and_every_item_is_known():
    files = [*LESSON.glob("traps/*.cu"), *LESSON.glob("traps/*.sh")]
    assert sorted(TRAPS) == sorted(file.stem.replace("_", "-") for file in files)
    assert {key for case in CASES for key, _ in case.items} <= KEYS


@each(TRAPS.values())
def test_trap(case):
    """The trap's own program is run, so its case may only mark lines."""
    source = file_of(case).read_text()
    before, after = (code_of(text).splitlines() for text in (source, case.applied_to(source)))
    assert list(map(str.split, before)) == list(map(str.split, after))
    if patterns_of(case):
        expect(case, patterns_of(case), PROGRAM, "--trap", case.label)
    elif EMULATED:
        assert "Only a GPU can show" in run(PROGRAM, "--trap", case.label).stdout
    else:
        pytest.skip(
            "it is not run on a GPU, where its symptom is not certain, or may stall the card"
        )


if UNDER := [
    (c, tool) for c in TRAPS.values() for tool in TOOLS if c.values(f"fails under {tool}")
]:

    @pytest.mark.parametrize(("case", "tool"), UNDER, ids=lambda x: getattr(x, "label", x))
    def test_trap_under_compute_sanitizer(case, tool):
        program = Path(PROGRAM).parents[1] / "libexec/cuda-lab" / LESSON.name / case.label
        expect(case, case.values(f"fails under {tool}"), *SANITIZE, tool, program)


# One backend is enough for a fix: the emulator, if it shows the trap.
if FIXED_HERE := [c for c in FIXED if bool(patterns_of(TRAPS[trap_of(c)], True)) == EMULATED]:

    @each(FIXED_HERE)
    def test_trap_passes_once_it_is_fixed(case, tmp_path):
        source = f"traps/{trap_of(case).replace('-', '_')}.cu"
        expect(case, [], build_changed(case, tmp_path, source, "compile"))


if SPOILT_HERE := list(filter(patterns_of, SPOILT)):

    @each(SPOILT_HERE)
    def test_spoilt_step(case, tmp_path):
        program = build_changed(case, tmp_path, "bench/steps.cu", "compile", "bench")
        expect(case, patterns_of(case), program, *shlex.split(case.value("run")), "--repeats", "0")
