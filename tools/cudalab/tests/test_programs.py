"""./lab run FILE.cu and ./lab profile, with this checkout's own build."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from cudalab.project import ROOT

BACKEND = os.environ.get("LAB_BACKEND", "")
pytestmark = pytest.mark.skipif(
    not Path(os.environ["LAB_BUILD_DIR"]).is_relative_to(ROOT / "build" / BACKEND),
    reason="./lab builds in build/cpu or build/gpu, and this is another folder",
)
on_emulator = pytest.mark.skipif(BACKEND != "cpu", reason="the profile is the emulator's")

MAIN = """#include <cstdio>
#include "common/check.hpp"
__device__ int scaled(int x);
__global__ void apply(int* out) { *out = scaled(21); }
int main(int, char** argv) {
  int* out;
  if (cudaMallocManaged(&out, sizeof *out) != cudaSuccess) return 77;
  apply<<<1, 1>>>(out);
  CUDA_CHECK(cudaDeviceSynchronize());
  std::printf("%d %s %s %c\\n", *out, argv[1], argv[2], std::getchar());
  CUDA_CHECK(cudaFree(out));
  return 5;
}
"""
SLOW = """#include <cstdio>
__global__ void columns(float* data) {
  data[threadIdx.x * 32 + blockIdx.x * 1024] += 1;
}
__global__ void banks(float* out) {
  __shared__ volatile float tile[32][32];
  for (int i = 0; i < 32; ++i) tile[threadIdx.x][i] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[0][0];
}
__global__ void rows(float* data) { data[threadIdx.x] += 1; }
int main() {
  float* data;
  cudaMalloc(&data, 4096 * 4096);
  cudaMemset(data, 0, 4096 * 4096);
  columns<<<4096, 32>>>(data);
  banks<<<1, 32>>>(data);
  rows<<<1, 32>>>(data);
  cudaFree(data);
  std::puts("from the program");
}
"""


def lab(folder, *words, **options):
    return subprocess.run(
        [ROOT / "lab", *words], cwd=folder, capture_output=True, text=True, check=False, **options
    )


def test_a_program_keeps_its_arguments_streams_and_status(tmp_path):
    (tmp_path / "my main.cu").write_text(MAIN)
    (tmp_path / "part.cu").write_text("__device__ int scaled(int x) { return FACTOR * x; }")
    words = ["my main.cu", "part.cu", "-rdc=true", "-DFACTOR=2", "--", "a b", "--help"]
    done = lab(tmp_path, "run", *words, input="x")
    if done.returncode == 77:
        pytest.skip("it builds, but running it needs a GPU")
    assert (done.returncode, done.stdout) == (5, "42 a b --help x\n"), done.stderr
    assert len(list(tmp_path.iterdir())) == 2


def test_a_missing_or_broken_file_is_named(tmp_path):
    done = lab(tmp_path, "run", "none.cu")
    assert done.returncode == 2 and "there is no file none.cu" in done.stderr
    (tmp_path / "broken.cu").write_text("int main() {\n  nothing;\n}\n")
    done = lab(tmp_path, "run", "broken.cu")
    assert (done.returncode, done.stdout) == (1, "") and "broken.cu:2: error: " in done.stderr


def test_a_missing_or_second_main_gets_a_sentence(tmp_path):
    for name, text in {"a.cu": "int main() {}", "b.cu": "int main() {}", "dot.cu": ""}.items():
        (tmp_path / name).write_text(text)
    for words, sentence in [("a.cu b.cu", "more than one"), ("dot.cu", "./lab check dot.cu")]:
        done = lab(tmp_path, "run", *words.split())
        assert done.returncode == 1 and sentence in done.stderr and "ld" not in done.stderr.split()


@on_emulator
def test_the_profile_names_and_draws_the_worst_lines(tmp_path):
    (tmp_path / "slow.cu").write_text(SLOW)
    text = lab(tmp_path, "profile", "slow.cu", "--draw").stdout
    sentences = " ".join(text.split())
    assert "At slow.cu:3, its global loads are not coalesced" in sentences
    assert "touches 32 sectors, where 4 would hold" in sentences
    assert "At slow.cu:7, it has bank conflicts" in sentences
    assert "At slow.cu" not in text.partition("kernel rows")[2]
    assert "byte      128 |  1  .  .  .  .  .  .  . |" in text
    assert "and 24 more wavefronts" in text
    assert re.search(r"Estimated time: [\d.]+ us, limited by ", text)


@on_emulator
def test_a_lessons_profile_holds_just_its_steps(tmp_path):
    done = lab(tmp_path, "profile", "01", "--json", "--n", "4096", "--step", "one-per-thread")
    (kernel,) = json.loads(done.stdout)["kernels"]
    assert (kernel["global_load_requests"], kernel["global_load_sectors"]) == (256, 1024)
    assert "right" in done.stderr


@on_emulator
def test_the_table_tells_steps_apart_by_their_counts_and_estimates(tmp_path):
    table = lab(tmp_path, "run", "01", "--n", "2^16").stdout
    rows = {row.split()[0]: row.split() for row in table.splitlines()[3:]}
    assert (rows["strided"][10], rows["vectorized"][10]) == ("32.0", "16.0")
    assert float(rows["strided"][2]) > float(rows["vectorized"][2])


@on_emulator
def test_the_report_keeps_estimates_apart_from_times(tmp_path):
    steps = json.loads(lab(tmp_path, "run", "01", "--n", "2^16", "--json").stdout)["steps"]
    (strided,) = (step for step in steps if step["name"] == "strided")
    assert strided["ms"] is None and strided["estimated_ms"] > 0
    assert 0 < strided["estimated_ratio"] < 1 and "ratio" not in strided


@on_emulator
def test_a_trap_is_shown_as_the_lessons_own_program_shows_it(tmp_path):
    quick = lab(tmp_path, "run", "01", "--trap", "grid-rounded-down", "--json")
    whole = lab(tmp_path, "run", "01", "--trap=grid-rounded-down", "--json", "--seed", "1")
    assert quick.returncode == whole.returncode == 1
    assert json.loads(quick.stdout)["args"] == ["--trap", "grid-rounded-down", "--json"]
    assert {**json.loads(quick.stdout), "args": []} == {**json.loads(whole.stdout), "args": []}
    assert "not one of" in lab(tmp_path, "run", "01", "--trap", "none").stderr


@on_emulator
def test_a_size_that_checking_cannot_hold_is_refused(tmp_path):
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
    done = lab(tmp_path, "run", "04", "--step", "atomic", "--n", str(memory // 10))
    assert done.returncode == 2 and "LAB_CHECK=0" in done.stderr
