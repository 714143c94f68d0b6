"""profile_kernels.py build/gpu/bin: Nsight Compute's counters, into docs/results/<card>.csv."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

from cudalab.bench.recorded import RESULTS, card_name
from cudalab.bench.runs import named

OF_PEAK = "avg.pct_of_peak_sustained_elapsed"
METRICS = {
    "time (us)": "gpu__time_duration.sum",
    "memory busy %": f"dram__throughput.{OF_PEAK}",
    "issue busy %": f"smsp__issue_active.{OF_PEAK}",
    "shared/L1 busy %": f"l1tex__data_pipe_lsu_wavefronts.{OF_PEAK}",
    "multiplier busy %": f"sm__pipe_fmaheavy_cycles_active.{OF_PEAK}",
    "double unit busy %": f"sm__pipe_fp64_cycles_active.{OF_PEAK}",
    "root unit busy %": f"sm__inst_executed_pipe_xu.{OF_PEAK}",
    "sectors a load": "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio",
    "lanes active": "smsp__thread_inst_executed_per_inst_executed.ratio",
    "warp instructions (M)": "smsp__inst_executed.sum",
}
DIVISORS = {"time (us)": 1e3, "warp instructions (M)": 1e6}

# A command, the kernels to catch, and a label for each launch in turn; "-" leaves one out.
PROFILES = [
    ("01-vector-add --n 2^26", "^add_", "one-per-thread strided grid-stride vectorized"),
    ("02-curand --n 2^28", "^(stored_state|stateless)_kernel$", "stored-state stateless"),
    (
        "03-monte-carlo --n 2^28",
        "^(per_thread|fused|stratified|sobol)_kernel$",
        "per-thread fused stratified importance sobol",
    ),
    (
        "04-reduction --n 2^28",
        "reduce_in_shared|reduce_by_shuffles|sum_all",
        "shared-tree - shuffle - single-pass exact",
    ),
    # Small enough for each step to be one launch.
    (
        "05-julia --width 3072 --height 3072 --samples 1 --output /dev/null",
        "^(block_per_pixel|tiles|unrolled)_kernel$",
        "block-per-pixel tiles unrolled",
    ),
    (
        "06-quicksort-cdp --n 2^26 --step multi-pivot",
        "choose_pivots|count_buckets|scatter|sort_leaves",
        "choose_pivots:1 count_buckets:1 scatter:1 "
        "choose_pivots:2 count_buckets:2 scatter:2 sort_leaves",
    ),
    (
        "09-tiling --n 4096",
        "per_element_kernel|shared_tiles_kernel|multiply",
        "per-element shared-tiles register-tiles double-buffered wmma mma",
    ),
]


def profile(
    programs: Path, command: str, kernels: str, labels: list[str]
) -> tuple[str, list[list[str]]]:
    if "--step" not in command:
        command += " " + named(*(label for label in labels if label != "-"))
    lesson, *arguments = command.split()
    ncu = [
        "ncu",
        "--clock-control",
        "none",
        "--csv",
        "--print-units",
        "base",
        "--metrics",
        ",".join(METRICS.values()),
    ]
    ncu += ["--profile-from-start", "off"]  # the programs mark each step's own run
    ncu += ["--kernel-name", f"regex:{kernels}", "--launch-count", str(len(labels))]
    said = subprocess.check_output(
        [*ncu, programs / lesson, *arguments, "--repeats", "0", "--json"], text=True
    )
    values = {
        (int(row["ID"]), row["Metric Name"]): float(row["Metric Value"].replace(",", ""))
        for row in csv.DictReader(re.findall(r'^".*', said, re.M))
    }
    rows = [
        [
            lesson,
            label,
            *(
                f"{values[launch, metric] / DIVISORS.get(name, 1):.0f}"
                for name, metric in METRICS.items()
            ),
        ]
        for launch, label in enumerate(labels)
        if label != "-"
    ]
    return json.loads(re.findall(r"^{.*", said, re.M)[0])["device"], rows


def main(programs: Path) -> int:
    """Saves after each lesson, and goes on past one that fails."""
    table = [["lesson", "kernel", *METRICS]]
    status = 0
    for command, kernels, labels in PROFILES:
        try:
            device, rows = profile(programs, command, kernels, labels.split())
        except (subprocess.CalledProcessError, OSError, LookupError, ValueError) as error:
            said = getattr(error, "output", "")
            print(f"{said}Could not profile {command}: {error!r}", file=sys.stderr)
            status = 1
            continue
        table += rows
        with (RESULTS / f"{card_name(device)}.csv").open("w") as file:
            csv.writer(file, lineterminator="\n").writerows(table)
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
