"""./lab check, hint and profile, as a learner uses them, on an answer in a temporary folder."""

import json
import os
import time
from pathlib import Path

import pytest

from cudalab import cli, install
from cudalab.exercises import checker, course, judge, limits
from cudalab.exercises.toolchain import Toolchain

BUILT = Path(os.environ["LAB_BUILD_ROOT"])
LESSON = "01-vector-add"
# A file chooses how it goes wrong, so that one compilation serves for all.
ANSWER = r"""
#include <cstdio>
#include <fstream>
#include "common/grid.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (n == 33 && i == 32) printf("thread %d is here\n", static_cast<int>(i));
  if (i < n) y[i] += a * x[i];
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  char fault = 0;
  std::ifstream("fault") >> fault;
  if (fault == 'c') *static_cast<volatile int*>(nullptr) = 1;
  for (volatile bool endless = fault == 'e'; endless;) {}
  if (fault == 'm') for (;;) *static_cast<volatile char*>(new char[4096]) = 1;
  saxpy_kernel<<<n / 128 + 1, 128>>>(fault == 'w' && n == 33 ? 0 : a, x, y, n);
}
"""


class Learner:
    def __init__(self, folder, monkeypatch, capsys):
        self.file = folder / "my course" / "saxpy.cu"
        self.file.parent.mkdir()
        self.build = folder / "my build" / "cpu"
        self.build.mkdir(parents=True)
        (self.build / "exercises").symlink_to(BUILT / "exercises")
        self.work = self.build / "answers" / f"{LESSON}-saxpy"
        self.monkeypatch, self.capsys = monkeypatch, capsys
        monkeypatch.setattr(course.Exercise, "path", staticmethod(self.path_of))
        monkeypatch.setattr(checker, "prepare", lambda build, exercises: Toolchain(build))
        for name in "set_up", "build_path", "can_build":
            monkeypatch.setattr(install, name, lambda *_: self.build)

    def path_of(self, ours=False):
        return self.file.with_name("no-solution.cu") if ours else self.file

    def lab(self, *words, status=0):
        assert cli.main(list(words)) == status
        return self.capsys.readouterr().out

    def check(self, *words, status):
        return self.lab("check", LESSON, "saxpy", *words, status=status)


@pytest.fixture
def learner(tmp_path, monkeypatch, capfd):
    return Learner(tmp_path, monkeypatch, capfd)


def test_from_a_pass_through_each_kind_of_failure(learner, monkeypatch):
    learner.file.write_bytes(b"\xef\xbb\xbf// caf\xe9\r\n" + ANSWER.replace("\n", "\r\n").encode())
    time.sleep(0.02)  # a file saved in the clock tick in which a build starts is built again
    said = learner.check(status=0)
    assert "passes\n  It printed:\n    [n = 33]\n    thread 32 is here" in said
    assert "Estimated for the NVIDIA H100" in said
    built_at = (learner.work / judge.PROGRAM).stat().st_ctime_ns

    (learner.work / "fault").write_text("wrong")
    said = learner.check("--seed", "7", status=1)
    assert "with n = 33: first wrong at index 0 of 33" in said
    assert "thread 32 is here" in said and "./lab check 01 saxpy --seed 7" in said
    assert learner.check("--seed", "7", status=1) == said != learner.check("--seed", "8", status=1)
    (row,) = json.loads(learner.check("--json", "--seed", "7", status=1))
    assert (row["exercise"], row["result"], row["seed"]) == ("saxpy", "fail", 7)
    assert row["reason"].startswith("with n = 33: first wrong")

    (learner.work / "fault").write_text("crash")
    assert "with n = 1: the program was killed: Segmentation fault" in learner.check(status=1)
    (learner.work / "fault").write_text("endless")
    monkeypatch.setattr(judge, "RUN_SECONDS", 1)
    assert "with n = 1: still running after 1 s" in learner.check(status=1)
    monkeypatch.setattr(judge, "RUN_SECONDS", 10)

    (learner.work / "fault").write_text("memory")
    with monkeypatch.context() as patch:  # the limits are those of grading
        patch.setattr(limits, "MAX_MEMORY_BYTES", 400 << 20)
        said = learner.check(status=1)
    assert "MiB of memory" in said or "bad_alloc" in said
    assert "It uses a file stream. In the sandbox" in said

    (learner.work / "fault").unlink()
    (kernel,) = json.loads(learner.lab("profile", str(learner.file), "--json"))["kernels"]
    assert kernel["launches"] == 1 and kernel["threads_that_store"] >= 70_000
    assert (learner.work / judge.PROGRAM).stat().st_ctime_ns == built_at

    # As after unzip or cp -p: the new file looks older than the answer that has just passed.
    learner.file.write_text("#error This is not an answer.")
    os.utime(learner.file, (1e9, 1e9))
    assert "does not compile" in learner.check(status=1)


@pytest.mark.parametrize(
    "content, reason",
    [(None, "cannot read"), (ANSWER.encode("utf-16"), "UTF-16"), (b" " * 2**21, "limit of 1 MiB")],
    ids=["missing", "utf-16", "too-long"],
)
def test_a_file_that_is_no_source_is_named(learner, content, reason):
    if content is not None:
        learner.file.write_bytes(content)
    assert reason in learner.check(status=1)


def test_a_stray_main_or_a_missing_function_gets_a_sentence(learner):
    learner.file.write_text("int main() {}")
    assert "it has a main function" in learner.check(status=1)
    learner.file.write_text("void saxpy(float, float*, float*, int) {}")
    said = learner.check(status=1)
    assert "`saxpy(float, float const*, float*, unsigned long)` is called, but not" in said
    assert "ld" not in said.split()


def test_any_file_is_checked_by_its_name_and_becomes_the_current_exercise(learner, tmp_path):
    (tmp_path / "Dot (2).cu").write_bytes(b"\0")
    assert "Dot (2).cu: does not compile" in learner.lab(
        "check", f"{tmp_path}/Dot (2).cu", status=1
    )
    assert "dot.cu, hint 1 of 3" in learner.lab("hint")
    assert "saxpy.cu, hint 1 of 3" in learner.lab("hint", "01")


def test_hints_come_one_at_a_time_for_the_first_unsolved_exercise(learner):
    for number in 1, 2, 3:
        assert f"saxpy.cu, hint {number} of 3" in learner.lab("hint", LESSON)
    said = learner.lab("hint", LESSON, "saxpy")
    assert "all the hints" in said and "solutions" not in said
    assert f"done.\nNext: edit {learner.file}" in learner.lab("check")
