"""record_counts.py, on a GPU of sm_90, writes Nsight Compute's counts into counts.json.

test_profile.py holds the emulator's counts against them.
"""

import csv
import json
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = ["nine_kernels", "requests"]
METRICS = {
    **{
        f"l1tex__t_{count}_pipe_lsu_mem_global_op_{op}.sum": f"global_{kind}_{count}"
        for kind, op in (("load", "ld"), ("store", "st"))
        for count in ("sectors", "requests")
    },
    **{
        f"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{op}.sum": f"shared_{kind}_wavefronts"
        for kind, op in (("load", "ld"), ("store", "st"), ("atomic", "atom"))
    },
    "idc__requests.sum": "constant_load_addresses",
}


def counts_of(name: str, folder: Path) -> dict[str, dict[str, int]]:
    program = folder / name
    nvcc = ["nvcc", "-std=c++20", "-O2", "-arch=sm_90"]
    subprocess.run([*nvcc, HERE / f"{name}.cu", "-o", program], check=True)
    ncu = ["ncu", "--clock-control", "none", "--csv", "--metrics", ",".join(METRICS)]
    said = subprocess.check_output([*ncu, program], text=True)
    counts: dict[str, dict[str, int]] = {}
    for row in csv.DictReader(line for line in said.splitlines() if line.startswith('"')):
        kernel = row["Kernel Name"].replace("(int)", "").partition("(")[0].removeprefix("void ")
        value = int(row["Metric Value"].replace(",", ""))
        counts.setdefault(kernel, {})[METRICS[row["Metric Name"]]] = value
    return counts


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        found = {name: counts_of(name, Path(scratch)) for name in PROGRAMS}
    (HERE / "counts.json").write_text(json.dumps(found, indent=1) + "\n")
