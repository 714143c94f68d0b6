import json
import math
import os
import random
import subprocess
from pathlib import Path

import pytest

PROGRAMS = Path(os.environ["TEST_PROGRAMS"])
FIELDS = [
    f"global_{kind}_{count}" for kind in ("load", "store") for count in ("sectors", "requests")
]
HARDWARE = json.loads((Path(__file__).parent / "counts.json").read_text())  # see record_counts.py


def run(program, *arguments, **variables):
    command = [PROGRAMS / program, *map(str, arguments)]
    return subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, check=False
    )


def profile(folder, *command):
    result = run(*command, LAB_PROFILE=str(folder / "profile.json"))
    assert (result.returncode, result.stderr) == (0, "")
    counts = json.loads((folder / "profile.json").read_text())
    return {kernel["name"]: kernel for kernel in counts["kernels"]}, counts, result.stdout


def test_nine_kernels_agree_with_the_hardware(tmp_path):
    kernels, _, printed = profile(tmp_path, "nine_kernels")
    sums = [int(line.split()[-1]) for line in printed.splitlines()]
    assert sums == [294880] * 3 + [226456226] + [37747194] * 3 + [147428] * 2
    assert list(kernels) == list(HARDWARE["nine_kernels"])
    for name, counted in HARDWARE["nine_kernels"].items():
        assert [kernels[name][field] for field in FIELDS] == [counted[field] for field in FIELDS]
        # ptxas merges 16 of matmul's 32 shared loads into 4, which take 2 wavefronts each.
        wavefronts = kernels[name]["shared_load_wavefronts"] * (24 / 32 if name == "matmul" else 1)
        assert wavefronts == pytest.approx(counted["shared_load_wavefronts"], 0.05)


def test_matrices_copies_atomics_and_constants_agree_with_the_hardware(tmp_path):
    kernels, _, _ = profile(tmp_path, "requests")
    assert list(kernels) == list(HARDWARE["requests"])
    for name, counted in HARDWARE["requests"].items():
        expected = dict(counted)
        # A card keeps a kernel's parameters in constant memory too.
        expected["constant_load_addresses"] -= 2
        if not name.startswith("constant"):
            del expected["constant_load_addresses"]
        if name.startswith("copy"):  # Nsight Compute does not count their stores among the others
            del expected["shared_store_wavefronts"]
        assert {field: kernels[name][field] for field in expected} == expected, name


@pytest.mark.parametrize("stride", [1, 2, 32, 33, *random.Random(1).sample(range(3, 65), 6)])
def test_strides(tmp_path, stride):
    kernels, _, _ = profile(tmp_path, "patterns", stride)
    sectors = len({lane * stride // 8 for lane in range(32)})
    assert [kernels["strided_global"][field] for field in FIELDS] == [sectors, 1, 4, 1]
    words = kernels["strided_shared<int>"]
    assert (
        words["shared_load_wavefronts"] == words["shared_store_wavefronts"] == math.gcd(stride, 32)
    )
    assert words["bank_conflicts"] == 2 * (math.gcd(stride, 32) - 1)
    assert kernels["strided_shared<int4>"]["shared_load_wavefronts"] == 4 * math.gcd(stride, 8)


def test_the_other_counts(tmp_path):
    kernels, counts, _ = profile(tmp_path, "patterns")
    assert counts["copies"] == {"host_to_device": {"count": 1, "bytes": 12}}
    mixed = kernels["mixed"]
    assert (mixed["threads"], mixed["threads_that_store"], mixed["double_operations"]) == (
        192,
        48,
        48,
    )
    assert (mixed["divergent_branches"], mixed["occupancy"]) == (6, 1)
    (line,) = [line for line in mixed["lines"] if "atomicAdd" in line["source"]]
    assert (line["global_atomics"], line["global_atomics_on_one_address"]) == (48, 48)
    assert line["active_lanes"] == 8 * line["instructions"]
    wide = kernels["strided_shared<int4>"]
    assert (wide["barriers"], wide["blocks_per_multiprocessor"]) == (1, 6)
    assert wide["occupancy_limit"] == "shared memory"


def test_the_trace_shows_lines_lanes_and_values():
    trace = run("patterns", LAB_TRACE="thread=1").stderr
    assert "trace of `strided_global`, thread 1 of block 0" in trace
    assert "lanes 0-31: out[threadIdx.x] = in[threadIdx.x * stride];" in trace
    assert ": [1]=6\n" in trace and ": [4097]=6\n" in trace

    trace = run("patterns", LAB_TRACE="kernel=mixed,block=2,warp=1").stderr
    assert "warp 1 of block 2" in trace and "strided" not in trace
    assert "lanes 0, 4, 8, 12, 16, 20, 24 and 28: atomicAdd(counts, 1);" in trace


def test_a_trace_that_cannot_be_made_says_why():
    assert "no thread ran" in run("patterns", LAB_TRACE="block=9").stderr
    result = run("patterns", LAB_TRACE="lane=3")
    assert result.returncode == 1 and "cannot hold 'lane=3'" in result.stderr


def test_an_unknown_instruction_is_named_when_it_is_reached():
    result = run("patterns", 1, "unknown")
    assert (result.returncode, result.stdout) == (69, "")
    assert "the PTX instruction pmevent is not supported by the emulator" in result.stderr
