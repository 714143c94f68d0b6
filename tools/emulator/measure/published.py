"""Constants for the cards that have no record: the H100's, scaled by published specifications.

The rates are from the table of arithmetic throughput in the CUDA C++ Programming Guide, and from
NVIDIA's papers on each architecture. Latencies in cycles are taken to be the H100's.
"""

import copy
from typing import Any, NamedTuple


class Specification(NamedTuple):
    clock_mhz: int
    multiprocessors: int
    dram_gb_per_s: int
    pcie_gb_per_s: int
    # For each multiprocessor, in each cycle.
    floats: int
    halves: int
    doubles: int
    double_conversions: int
    tensor_multiply_adds: int  # of halves, summed in floats, by mma
    l1_bytes: int


# An H100 reaches its 4096 multiply-adds only with wgmma, so this is the rate measured for mma.
H100 = Specification(1980, 132, 3352, 64, 128, 256, 64, 16, 1190, 128)
CARDS = {
    "a100": Specification(1410, 108, 1555, 32, 64, 256, 32, 16, 1024, 128),
    "rtx4090": Specification(2520, 128, 1008, 32, 128, 128, 2, 2, 256, 128),
    "t4": Specification(1590, 40, 320, 16, 64, 128, 2, 2, 512, 64),
}


def scaled(h100: dict[str, Any], name: str) -> dict[str, Any]:
    card = CARDS[name]
    made: dict[str, Any] = copy.deepcopy(h100) | {"is_measured": False}
    made.pop("median_error", None)

    def slower(field: str) -> float:
        return float(getattr(H100, field) / getattr(card, field))

    def scale(factor: float, names: str) -> None:
        for constant in names.split():
            made[constant] *= factor

    units = {
        "float": "floats",
        "half": "halves",
        "tensor": "tensor_multiply_adds",
        "shuffle": "l1_bytes",
    }
    units |= dict.fromkeys(["double", "double_division", "double_root"], "doubles")
    for form, field in (units | {"double_conversion": "double_conversions"}).items():
        made["forms"][form]["cycles"] *= slower(field)

    same_time = 1 / slower("clock_mhz")
    dram, pcie = same_time * slower("dram_gb_per_s"), same_time * slower("pcie_gb_per_s")
    scale(slower("l1_bytes"), "wavefront l1_line shared_atomic shared_float_atomic")
    scale(
        slower("multiprocessors"),
        "l2_read_sector l2_write_request l2_write_sector l2_partial_sector l2_atomic_sector",
    )
    scale(dram, "dram_byte dram_isolated_read dram_isolated_write")
    scale(pcie, "mapped_byte prefetched_byte")
    scale(same_time, "kernel_start child_latency tail_latency child_launch timestamp faulted_byte")
    scale(same_time, "host_call host_launch host_wake host_faulted_byte")
    for kind, cost in made["copies"].items():
        cost["start"] *= same_time
        cost["byte"] *= pcie if "pinned" in kind else same_time if "pageable" in kind else dram
    return made
