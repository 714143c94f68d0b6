"""A program gets the same verdict when it is compiled with -G, as ./lab debug does.

Compiling them all again would be slow, so .ci/pages runs this, on those whose verdicts rest on the
shape of a kernel's code. With ALL_PROGRAMS=1 it runs the others too.
"""

import os
import re

import pytest
from test_reports import PROGRAMS, cases_of, problems_with, run

CHOSEN = """
    bad-accesses barrier-objects bfs-level cas-loop-add index-product-overflows last-block-merges
    races-between-blocks races-in-a-block restrict-in-place too-many-registers unset-values
    waiting wmma-pitch
""".split()
# -G rounds a product before it adds to it; the other does not compile.
EXEMPT = {"fused-multiply-add", "host-rand-in-kernel"}
# -G turns on an assertion in CUDA's own header, which comes before the fault.
EXEMPT_CASES = {("async-copies", "misaligned")}
NAMES = (
    sorted({file.stem for file in PROGRAMS.glob("*.cu")} - EXEMPT)
    if os.environ.get("ALL_PROGRAMS")
    else CHOSEN
)


@pytest.mark.parametrize("name", NAMES)
def test_verdict(name, tmp_path):
    source, program = PROGRAMS / f"{name}.cu", tmp_path / name
    options = " ".join(re.findall(r"^// nvcc: (.*)", source.read_text(), re.MULTILINE)).split()
    built = run(
        [os.environ.get("NVCC_EMU", "nvcc-emu"), "-G", *options, source.name, "-o", program], {}
    )
    assert built.returncode == 0, built.stderr
    for case in cases_of(source):
        if (name, case.name) in EXEMPT_CASES:
            continue
        done = run([program, *case.name.split()], case.variables)
        assert not list(problems_with(case, source, done)), f"{case.name}\n{done.stderr}"
