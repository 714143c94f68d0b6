"""./lab debug, as far as the page's file. tools/pages/tests opens pages in a browser."""

import base64
import gzip
import json
import os
import re
import subprocess

import pytest

from cudalab.project import ROOT

# It notes each run in a file, and takes from its input the block that goes out of bounds.
PROGRAM = """
#include <cstdio>
__global__ void mark(int* out, unsigned bad) { out[blockIdx.x == bad ? 500 : blockIdx.x] = 1; }
int main(int, char** argv) {
  unsigned bad = 0;
  if (scanf("%u", &bad) != 1) return 3;
  fputs(argv[1], fopen("runs", "a"));
  int* out;
  cudaMalloc(&out, 500 * sizeof(int));
  mark<<<500, 1>>>(out, bad);
  if (cudaFree(out) != cudaSuccess) fflush(nullptr), throw 1;
}
"""


def debug(folder, *words, given=""):
    (folder / "my kernel.cu").write_bytes(
        b"\xef\xbb\xbf// caf\xe9" + PROGRAM.replace("\n", "\r\n").encode()
    )
    command = [ROOT / "lab", "debug", *words]
    return subprocess.run(
        command,
        cwd=folder,
        input=given,
        capture_output=True,
        text=True,
        errors="replace",
        env=os.environ,
    )


def head_of(page):
    data = re.search(r'type="text/plain">(.*?)<', page.read_text())[1]
    return json.loads(gzip.decompress(base64.b64decode(data)).partition(b"\n")[0])


def test_one_run_finds_the_block_and_a_page_may_replace_a_page(tmp_path):
    page = tmp_path / "my kernel.debug.html"
    done = debug(tmp_path, "my kernel.cu", "--", "once", given="321")
    assert done.returncode != 0 and f"the page is {page}" in done.stderr
    assert (head_of(page)["block"], (tmp_path / "runs").read_text()) == (321, "once")

    done = debug(
        tmp_path, "my kernel.cu", "--kernel", "mark", "--block", "7", "--", "x", given="999"
    )
    assert (done.returncode, head_of(page)["block"]) == (0, 7)


def test_a_block_that_never_runs_is_refused_with_those_that_did(tmp_path):
    done = debug(tmp_path, "my kernel.cu", "--block", "500", "--", "x", given="999")
    assert done.returncode == 2 and "mark: 1 launch, of 500 blocks" in done.stderr
    assert not list(tmp_path.glob("*.html"))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["my kernel.cu", "--html", "my kernel.cu"], "is left alone"),
        (["my kernel.cu", "--html", "mine.html"], "is left alone"),
        (["my kernel.cu", "--html", "."], "is left alone"),
        (["my kernel.cu", "--html", "no/page.html"], "there is no folder"),
        (["my kernel.cu", "--block", "-1"], "give a number"),
        (["my kernel.cu", "--kernel", "a,block=1"], "give a name"),
        (["04", "--trap", "none"], "missing-barrier"),
        (["04", "--step", "atomic"], "by its --kernel"),
        ([], "needs a .cu file"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(tmp_path, words, said):
    (tmp_path / "mine.html").write_text("<!DOCTYPE html>\n<p>Mine")
    done = debug(tmp_path, *words, given="1")
    assert done.returncode == 2 and said in done.stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["mine.html", "my kernel.cu"]
    assert (tmp_path / "mine.html").read_text().endswith("Mine")
