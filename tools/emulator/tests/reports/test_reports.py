"""Runs each file of programs/ on the emulator, and compares its reports with snapshots/.

A program's first line gives its outcome, which is one of these:

    // clean                 or: // clean, prints TEXT
    // clean, ... (a warning is allowed)
    // prints TEXT           it may also write to standard error
    // fault: WHAT           an error report, and status 1
    // warning: WHAT         a warning, and status 0
    // does not compile

The report must name every line that ends in `// here`. A line `// with NAME=VALUE` sets a
variable. Compiling takes most of the time, so a file may hold many cases (see programs/cases.hpp):
each starts with its outcome and has a CASE(name). A line `// nvcc: OPTIONS` holds for the file.

NVCC_EMU names nvcc-emu, unless it is on the PATH. After changing a report's words or a program:

    UPDATE_SNAPSHOTS=1 pytest test_reports.py
"""

import os
import platform
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

PROGRAMS = Path(__file__).parent / "programs"
SNAPSHOTS = Path(__file__).parent / "snapshots"
IS_X86 = os.environ.get("TEST_MACHINE", platform.machine()) == "x86_64"
OUTCOME = re.compile(r"// (clean\b|prints |fault:|warning:|does not compile)")


class Case(NamedTuple):
    name: str  # empty if it is the whole program
    outcome: str
    marked_lines: list
    variables: dict


def cases_of(source):
    lines = source.read_text().splitlines()
    starts = [i for i, line in enumerate(lines) if OUTCOME.match(line)]
    for start, end in zip(starts, [*starts[1:], len(lines)]):
        text = "\n".join(lines[start:end])
        yield Case(
            "".join(re.findall(r"^CASE\((\w+)\)", text, re.MULTILINE)),
            lines[start].removeprefix("// "),
            [i + 1 for i in range(start, end) if lines[i].endswith("// here")],
            dict(re.findall(r"^// with (\w+)=(\S*)$", text, re.MULTILINE)),
        )


def run(command, variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("LAB_")}
    return subprocess.run(
        command,
        cwd=PROGRAMS,
        env=inherited | variables,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def problems_with(case, source, done):
    is_fault = case.outcome.startswith("fault")
    if done.returncode != int(is_fault):
        yield f"the status is {done.returncode}"
    if case.outcome.startswith("clean") and done.stderr and "allowed)" not in case.outcome:
        yield "it is not clean"
    if is_fault or case.outcome.startswith("warning"):
        severity = "error" if is_fault else "warning"
        if not re.search(rf"^{re.escape(source.name)}:\d+: {severity}: ", done.stderr, re.M):
            yield f"there is no {severity} in the program's own file"
    printed = re.match(r"(?:clean, )?prints (.*?)(?:[:.] | \(|$)", case.outcome)
    if printed and (done.stdout.strip() or "nothing") != printed[1]:
        yield f"it prints {done.stdout!r}"
    for line in case.marked_lines:
        if f"{source.name}:{line}:" not in done.stderr:
            yield f"line {line} is not named"


@pytest.mark.parametrize("source", sorted(PROGRAMS.glob("*.cu")), ids=lambda path: path.stem)
def test_report(source, tmp_path):
    cases = list(cases_of(source))
    assert cases, "the program gives no outcome"
    options = " ".join(re.findall(r"^// nvcc: (.*)", source.read_text(), re.MULTILINE)).split()
    program = tmp_path / source.stem
    built = run([os.environ.get("NVCC_EMU", "nvcc-emu"), *options, source.name, "-o", program], {})
    if cases[0].outcome.startswith("does not compile"):
        assert built.returncode != 0
        for line in cases[0].marked_lines:
            assert f"{source.name}({line}): error" in built.stderr
        return
    assert built.returncode == 0, built.stderr

    reports = ""
    failures = []
    left_out = [case for case in cases if "(x86-64 only)" in case.outcome and not IS_X86]
    for case in (case for case in cases if case not in left_out):
        done = run([program, *case.name.split()], case.variables)
        if problems := "; ".join(problems_with(case, source, done)):
            failures.append(f"{case.name} ({case.outcome}): {problems}\n{done.stderr}")
        if done.stderr:
            reports += f"== {case.name}\n{done.stderr}\n" if case.name else done.stderr
    assert not failures, "\n".join(failures)
    if left_out:
        pytest.skip(f"{left_out[0].name} and the snapshot need x86-64; the other cases passed")

    snapshot = SNAPSHOTS / f"{source.stem}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.unlink(missing_ok=True)
        if reports:
            snapshot.write_text(reports)
    assert reports == (snapshot.read_text() if snapshot.exists() else "")
