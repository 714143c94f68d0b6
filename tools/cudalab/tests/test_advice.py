"""The profile's advice, on kernels whose comments say what limits them."""

import json
import os
import subprocess
from pathlib import Path

from cudalab.profile.text import advice_texts

DATA = Path(__file__).parent / "data"
NVCC_EMU = Path(os.environ["LAB_BUILD_ROOT"]) / "emulator/bin/nvcc-emu"
EXPECTED = {
    "matmul16": "reads each element of an input 256 times",
    "matmul32": "reads each element of an input 256 times",
    "one_warp": "1 block of 32 threads, which leaves much of the card idle",
    "local_array": "an array in local memory",
    "constant_gather": "32 different addresses of constant memory",
    "atomic_one_bank": "atomics on shared memory take 32 turns",
    "shifted_bytes": "launching it takes most of the time",
    "filter": "Keep it in constant memory",
    "two_grids": "1 block of 256 threads, which leaves much of the card idle",
    "one_pass": "Do the work in fewer launches",
    "ldm<128>": "bank conflicts",
}


def advice_by_kernel(folder):
    found = {}
    for name in "advice.cu", "matrix-loads.cu":
        subprocess.run([NVCC_EMU, "-arch=sm_90", DATA / name], cwd=folder, check=True)
        settings = {"LAB_PROFILE": "profile.json", "LAB_CARD": "h100"}
        subprocess.run([folder / "a.out"], cwd=folder, env=os.environ | settings, check=True)
        for kernel in json.loads((folder / "profile.json").read_text())["kernels"]:
            found[kernel["name"]] = advice_texts(kernel)
    return found


def test_the_first_advice_fits_each_kernel(tmp_path):
    advice = advice_by_kernel(tmp_path)
    for kernel, words in EXPECTED.items():
        assert words in advice[kernel][0], kernel
        assert "coalesced" not in " ".join(advice[kernel]), kernel
    assert "not coalesced" in " ".join(advice["few_rows"])
    assert "bank" not in " ".join(advice["ldm<144>"])
