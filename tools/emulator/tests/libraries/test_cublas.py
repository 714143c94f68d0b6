"""cuBLAS gives right results, and mistakes with it are reported."""

import os
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def run(program, *arguments, **settings):
    return subprocess.run(
        [Path(os.environ["TEST_PROGRAMS"], f"cublas-{program}"), *arguments],
        cwd=HERE,
        env=os.environ | {"LAB_CARD": "h100"} | settings,
        capture_output=True,
        text=True,
        timeout=60,
    )


def line_marked(mark):
    lines = (HERE / "reports.cu").read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if line.endswith(f"  // {mark}"))


def test_results_are_right_and_draw_no_report():
    done = run("results")
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert not re.search(r"test cases: +0 ", done.stdout)


@pytest.mark.parametrize(
    "name, mark, pattern",
    [
        ("overrun", "product", "out of bounds: the 16 x 16 matrix A of cublasSgemm is 1084 bytes"),
        ("result-overrun", "product", "out of bounds: .* matrix C .* at offset 4 "),
        ("host-pointer", "product", "host pointer: .* matrix A"),
        ("unset-input", "product", "uninitialized value: cublasSgemm reads byte 0"),
        ("unset-result", "product", "uninitialized value: cublasSgemm reads byte 0"),
        ("in-place", "product", "data race: cublasSgemm overwrites A while it reads it"),
        ("device-scalar", "product", "cublasSgemm failed .*beta is in device memory"),
        ("host-scalar", "product", "host pointer: the scalar `alpha`"),
        ("freed", "product", "use after free: .* matrix A"),
        ("destroyed", "product", "cublasSgemm failed with CUBLAS_STATUS_NOT_INITIALIZED"),
        ("kernel-race", "product", "data race"),
        ("host-race", "host-race", "data race"),
        ("host-list", "host-list", "host pointer: the vector of pointers to y"),
    ],
)
def test_a_mistake_is_one_error_at_its_line(name, mark, pattern):
    done = run("reports", name)
    ((line, message),) = re.findall(r"^reports\.cu:(\d+): error: (.*)", done.stderr, re.MULTILINE)
    assert re.match(pattern, message)
    assert (int(line), done.returncode) == (line_marked(mark), 1)


def test_a_refused_call_is_a_warning_that_the_last_error_does_not_hide():
    done = run("reports", "leading-dimension")
    assert (done.returncode, done.stdout) == (0, "cudaSuccess\n")
    assert done.stderr.startswith(
        f"reports.cu:{line_marked('product')}: warning: cublasSgemm failed with "
        "CUBLAS_STATUS_INVALID_VALUE: A is stored as 16 x 16, so its leading dimension must be"
    )


def test_the_gaps_of_a_vector_are_not_touched():
    done = run("reports", "gaps")
    assert (done.returncode, done.stdout, done.stderr) == (0, "0\n", "")


def test_a_routine_that_is_missing_stops_the_program_by_name():
    done = run("reports", "complex")
    assert done.returncode == 69
    assert f"reports.cu:{line_marked('complex')}: error: cublasCscal" in done.stderr


def test_a_product_has_the_same_bits_on_any_number_of_threads():
    alone, shared = (run("reports", "bits", LAB_THREADS=n).stdout for n in ("1", "3"))
    assert len(set(alone.split())) > 3000
    assert alone == shared
