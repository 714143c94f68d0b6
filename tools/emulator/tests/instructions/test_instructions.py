import os
import re
import subprocess
from pathlib import Path

import judge
import pytest

HERE = Path(__file__).parent
PROGRAMS = Path(os.environ["TEST_PROGRAMS"])


def lines_that_divide():
    """Their operands include 0, on purpose."""
    lines = (PROGRAMS / "forms.inc").read_text().splitlines()
    return [n for n, line in enumerate(lines, 1) if re.search(r"; (div|rem)\.[su]", line)]


def run(program, tmp_path):
    allowed = {"LAB_ALLOW": ",".join(f"forms.inc:{line}" for line in lines_that_divide())}
    results = tmp_path / "results"
    with open(PROGRAMS / "operands.bin", "rb") as operands, open(results, "wb") as output:
        done = subprocess.run(
            [PROGRAMS / program],
            stdin=operands,
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | allowed,
        )
    assert (done.returncode, done.stderr) == (0, "")
    return judge.read_tests(results)


@pytest.mark.parametrize("program", ["registers", "textures", "surfaces", "matrices"])
def test_results_equal_the_record(program, tmp_path):
    assert judge.check(HERE / "records" / f"{program}.txt", run(program, tmp_path)) == 0


def misuse(mistake):
    return subprocess.run([PROGRAMS / "misuse", mistake], capture_output=True, text=True)


def test_correct_use_is_not_reported():
    done = misuse("none")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("destroyed-texture", "has been destroyed"),
        ("no-texture", "was never created"),
        ("freed-array", "free"),
        ("outside-surface", "x is 16, and must be from 0 to 12"),
        ("misaligned-surface", "not a multiple of the 4 bytes"),
        ("half-warp", "only 16 of a warp's 32 lanes"),
        ("short-matrix", "out of bounds"),
    ],
)
def test_misuse_is_reported_at_its_line(mistake, words):
    lines = (HERE / "misuse.cu").read_text().splitlines()
    (line,) = [n for n, text in enumerate(lines, 1) if mistake in text.partition("line of:")[2]]
    done = misuse(mistake)
    assert done.returncode == 1
    first = done.stderr.splitlines()[0]
    assert f"misuse.cu:{line}: error:" in first and words in first


@pytest.mark.parametrize(
    "name", ["thread block clusters", "barrier.cluster", "mapa", "wgmma", "cp.async.bulk.tensor"]
)
def test_what_is_not_supported_stops_by_name(name):
    done = subprocess.run([PROGRAMS / "unsupported", name], capture_output=True, text=True)
    assert done.returncode == 69
    assert re.search(f"{name}.* not supported by the emulator", done.stderr.splitlines()[0])
