"""Works the time model's constants out from a card's record of the benchmarks in calibration/.

Each comes from the benchmark that is named beside it, and from nothing else. Times are in cycles.
"""

import math
from typing import Any

MIB = 1 << 20
REPEATS = 4096  # of an instruction or an on-chip load, by each thread
SWEEP_WARPS = 1024 * 8  # in a sweep of memory
# For each form, the instructions that its benchmark runs beside it.
FORMS = dict.fromkeys(
    """float half logic product long_product special approximation float_division float_root
    float_reciprocal double_conversion double double_division double_root
    shuffle barrier tensor""".split(),
    0,
) | {"rounding": 1, "division": 1, "division_by_invariant": 1, "vote": 1, "long_division": 2}


class Benchmarks:
    def __init__(self, record: dict[str, Any]) -> None:
        self.kernels = record["calibration"]
        self.host_us = record["host"]
        self.multiprocessors: int = record["multiprocessors"]
        self.cycles_per_us: float = record["clock_mhz"]
        self.l2_bytes: int = record["l2_bytes"]
        self.start = self.middle("launches/nothing/one-block-")

    def whole(self, name: str) -> float:
        return float(self.kernels[name]["us"] * self.cycles_per_us)

    def middle(self, prefix: str) -> float:
        return sorted(self.whole(f"{prefix}{again}") for again in range(3))[1]

    def __call__(self, name: str, times: float) -> float:
        """The cycles for each time that the benchmark does its work."""
        return (self.whole(name) - self.start) / times

    def host(self, name: str) -> float:
        return float(self.host_us[f"host/{name}"] * self.cycles_per_us)


def exponent_for(first: float, second: float, both: float) -> float:
    """The p for which the p-norm of two times is the time that they take together."""
    return min(
        (p / 20 for p in range(20, 320)),
        key=lambda p: abs((first**p + second**p) ** (1 / p) - both),
    )


def forms(took: Benchmarks) -> dict[str, dict[str, float]]:
    simple = took("instructions/logic/latency", REPEATS)
    found = {}
    for form, others in FORMS.items():
        rate, times = f"instructions/{form}/rate", 32 * 4 * REPEATS
        slots = took.kernels[rate]["instructions"] / times / took.multiprocessors - others
        found[form] = {
            "slots": 1
            if form == "tensor"
            else max(1, round(slots - 0.025, 1)),  # less the loop's own
            "cycles": took(rate, times),
            "latency": took(f"instructions/{form}/latency", REPEATS) - others * simple,
        }
    found["branch"] = {
        "slots": 1,
        "cycles": 0,
        "latency": took("instructions/branch/latency", REPEATS) - 2 * simple,
    }
    return found


def on_chip(took: Benchmarks, addition: float) -> dict[str, float]:
    loads = 32 * REPEATS
    shared = took("on_chip/shared/rate", loads)
    mixed = "on_chip/shared/beside-arithmetic"
    issue = took.kernels[mixed]["instructions"] / took.multiprocessors / 4 / loads
    return {
        "shared_latency": took("on_chip/shared/latency", REPEATS) - addition,
        "l1_latency": took("on_chip/l1/latency", REPEATS) - 2 * addition,
        "constant_latency": took("on_chip/constant/latency", REPEATS) - addition,
        "wavefront": shared,
        "l1_line": took("on_chip/l1/32-lines", 32 * loads),
        "constant_address": took("on_chip/constant/32-addresses", 32 * loads),
        "shared_atomic": took("on_chip/shared-atomic/one-address", 32 * loads / 8),
        "shared_float_atomic": took("on_chip/shared-float-atomic/one-address", 32 * loads / 8),
        "units_exponent": exponent_for(shared, issue, took(mixed, loads)),
        # What a line of code costs beyond its issue, the first time that it runs.
        "fetch_latency": took("instructions/fetch/latency", REPEATS) - 1,
    }


def thrash_exponent(took: Benchmarks, hits_up_to: float) -> float:
    # Each row is read in 64 turns, and a turn that misses fetches 64 bytes. Four of them must.
    rows = 2 * 6 * 256 * took.multiprocessors
    missed = (took.kernels["memory/capacity/walk"]["dram_read_bytes"] / rows / 64 - 4) / 60
    fitting = hits_up_to * took.l2_bytes / (128 * rows)
    if fitting >= 1 or not 0.05 < missed < 0.95:
        return 5  # about an H200's: the walk tells nothing of a far larger or smaller cache
    return math.log(1 - missed) / math.log(fitting)


def l2_cache(took: Benchmarks, addition: float) -> dict[str, float]:
    one_word = took("memory/l2/write-words", SWEEP_WARPS * 128 * 32)
    four_words = took("memory/l2/write-word-in-each-sector", SWEEP_WARPS * 128 * 8)
    partial = (four_words - one_word) / 3
    requests = SWEEP_WARPS * 8  # on one line

    def missed(size: int) -> float:
        return float(took.kernels[f"memory/capacity/read-{size}"]["dram_read_bytes"] / (2048 * MIB))

    sizes = range(2, 97, 2)
    hits_up_to = max(size for size in sizes if missed(size) < 0.05) * MIB / took.l2_bytes
    kept = 64 * MIB - took.kernels["memory/capacity/write-once-64"]["dram_written_bytes"]
    return {
        "l2_latency": took("memory/l2/latency", 4096) - 4 * addition,
        "atomic_latency": took("memory/l2/atomic-latency", 4096) - 4 * addition,
        "fence_latency": took("memory/l2/fence", 1024),
        "link_request": took("memory/l2/read-sectors-by-one-block", 32 * 1024 * 32),
        "link_read_sector": took("memory/l2/read-by-one-block", 32 * 1024 * 16),
        "link_write_request": took("memory/l2/write-words-by-one-block", 32 * 1024 * 32),
        "link_write_sector": took("memory/l2/write-by-one-block", 32 * 4096 * 4),
        "l2_read_sector": took("memory/l2/read-lines", SWEEP_WARPS * 256 * 16),
        "l2_write_request": one_word - partial,
        "l2_partial_sector": partial,
        "l2_write_sector": (took("memory/l2/write-lines", SWEEP_WARPS * 1024) - one_word + partial)
        / 4,
        "l2_atomic_sector": took("memory/l2/add-words", SWEEP_WARPS * 64 * 32),
        "hot_sector": took("memory/one-line/add-line", requests * 4),
        "hot_float": took("memory/one-line/add-word", requests * 32),
        "hot_integer": took("memory/one-line/add-integer-word", requests * 32),
        "l2_hits_up_to": hits_up_to,
        "thrash_exponent": thrash_exponent(took, hits_up_to),
        "l2_misses_from": min(size for size in sizes if missed(size) > 0.9) * MIB / took.l2_bytes,
        "l2_keeps_written": kept / took.l2_bytes,
    }


def dram(took: Benchmarks, l2_latency: float) -> dict[str, float]:
    def beyond_bytes(name: str) -> float:
        moved = took.kernels[name]["dram_read_bytes"] + took.kernels[name]["dram_written_bytes"]
        return (took(name, 1) - moved * byte) / (SWEEP_WARPS * 32 * 32)  # type: ignore[no-any-return]

    copy = took.kernels["memory/dram/copy-512"]
    byte = took("memory/dram/copy-512", copy["dram_read_bytes"] + copy["dram_written_bytes"])
    one, eight = (
        took(f"memory/dram/turns-of-{n}", 1024) - took(f"memory/l2/turns-of-{n}", 16384)
        for n in (1, 8)
    )
    latency = l2_latency + one
    # Each warp waits for two loads at a time, and all together nearly keep DRAM busy.
    busy = took.multiprocessors * 32 * 2 * 128 * byte
    one_wave = took.middle("launches/load-and-store/one-wave-")
    return {
        "dram_byte": byte,
        "dram_latency": latency,
        "dram_spread": (eight - one) / 3,
        "dram_isolated_read": beyond_bytes("memory/dram/read-random-sectors"),
        "dram_isolated_write": beyond_bytes("memory/dram/write-random-words"),
        "latency_exponent": exponent_for(
            took("memory/dram/turns-of-1", 1024) + (eight - one) / 3,
            busy,
            took("memory/knee/in-flight-2", 512),
        ),
        "kernel_parameters": max(0, one_wave - took.start - latency),
        "dram_ramp": max(
            0, took.whole("memory/dram/copy-8") - one_wave - math.hypot(8 * MIB * byte, latency)
        ),
    }


def around_kernels(took: Benchmarks) -> dict[str, Any]:
    large = 64 * MIB
    call = took.host("events/alone")
    prefetch = took.host("managed/prefetch-there-and-back") / 2
    launch = took.host("launches/1") - took.start
    wake = took.host("round-trips/launch-and-wait") / 50 - launch - took.start
    queued = (took.host("queued/launches-and-events") - took.host("queued/nothing")) / 50
    faults = took.host("managed/touch-and-prefetch-back") - prefetch
    copies = {
        name: {
            "start": took.host(f"{name}/small") - call,
            "byte": (took.host(f"{name}/large") - took.host(f"{name}/small")) / large,
        }
        for name in (
            "from_pageable",
            "to_pageable",
            "from_pinned",
            "to_pinned",
            "within_device",
            "set",
        )
    }
    copies["to_pageable"]["start"] -= wake + call  # the host waits, and only then records the event
    return {
        "kernel_start": took.start,
        "block_start": took("launches/nothing/blocks-of-256", 1 << 16),
        "host_call": call,
        "host_launch": launch,
        "host_wake": max(0, wake),
        "timestamp": queued - took.start,
        "child_latency": (took.host("children/chain-of-20") - took.host("launches/1")) / 20,
        "tail_latency": (
            took.host("children/child-and-tail-20") - took.host("children/chain-of-20")
        )
        / 20,
        "child_launch": (took.host("children/side-by-side-512") - took.host("launches/1")) / 512,
        "mapped_byte": took.host("mapped/large") / large / 2,
        "prefetched_byte": prefetch / large,
        "faulted_byte": faults / large,
        "host_faulted_byte": (took.host("managed/touch-on-each-side") - faults) / large,
        "copies": copies,
    }


def derive(record: dict[str, Any]) -> dict[str, Any]:
    took = Benchmarks(record)
    costs = forms(took)
    addition = costs["logic"]["latency"]
    l2 = l2_cache(took, addition)
    return {
        "is_measured": True,
        "forms": costs,
        **on_chip(took, addition),
        **l2,
        **dram(took, l2["l2_latency"]),
        **around_kernels(took),
    }
