"""Finds the line of a kernel that wastes most, and says why in a sentence.

To rank different kinds of waste, each is weighed roughly in cycles of a T4's multiprocessor. The
weights only order the lines: they are no estimate of time, and are never shown.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

Counts = dict[str, Any]
WARP_SIZE = 32


class Waste(NamedTuple):
    weight: float
    line: Counts
    sentence: str


def both(counts: Counts, name: str) -> int:
    """Loads and stores together: `name` is as in "global_{}_sectors"."""
    return int(counts[name.format("load")] + counts[name.format("store")])


def number(value: float) -> str:
    return f"{value:,.1f}".removesuffix(".0")


def uncoalesced(line: Counts) -> Iterator[Waste]:
    for kind in "load", "store":
        requests, sectors, ideal = (
            line[f"global_{kind}_{name}"] for name in ("requests", "sectors", "ideal_sectors")
        )
        if sectors > 1.3 * ideal:
            yield Waste(
                4 * (sectors - ideal),
                line,
                f"its global {kind}s are not coalesced. Each request touches "
                f"{number(sectors / requests)} sectors, where {number(ideal / requests)} would "
                f"hold the same data. Have neighbouring threads {kind} neighbouring addresses.",
            )


def bank_conflicts(line: Counts) -> Iterator[Waste]:
    wavefronts = both(line, "shared_{}_wavefronts")
    if line["bank_conflicts"] > 0.2 * wavefronts:
        yield Waste(
            2 * line["bank_conflicts"],
            line,
            "it has bank conflicts. Each request to shared memory takes "
            f"{number(wavefronts / both(line, 'shared_{}_requests'))} wavefronts, because its "
            "lanes want different words of one bank. Pad the rows, or change which thread takes "
            "which element.",
        )


def contention(line: Counts) -> Iterator[Waste]:
    for space, weight in ("global", 4), ("shared", 0.5):
        most = line[f"{space}_atomics_on_one_address"]
        if most > 2 * WARP_SIZE:
            yield Waste(
                weight * line[f"{space}_atomics"],
                line,
                f"its atomics contend. One address in {space} memory gets {most:,} of them, which "
                "must take turns. Combine values in a thread, a warp or a block first.",
            )


def divergence(line: Counts) -> Iterator[Waste]:
    active = line["active_lanes"] / max(line["instructions"], 1)
    if 0 < active < 0.75 * WARP_SIZE:
        yield Waste(
            line["instructions"] * (1 - active / WARP_SIZE) / 2,
            line,
            f"its warps are mostly idle. Of 32 lanes, {number(active)} are active on average, and "
            "the rest wait. Have the threads of a warp take the same path, and fill every warp.",
        )


def double_precision(line: Counts) -> Iterator[Waste]:
    if line["double_operations"] > 0:
        yield Waste(
            line["double_operations"] / 2,
            line,
            f"it does {line['double_operations']:,} double-precision operations, which a T4 or a "
            "GeForce does 32 to 64 times as slowly as float ones. If float is enough, write 0.5f, "
            "not 0.5.",
        )


def worst_line(kernel: Counts) -> Waste | None:
    """Nothing, if even the worst is small beside the work that the kernel must do."""
    kinds = uncoalesced, bank_conflicts, contention, divergence, double_precision
    found = [waste for line in kernel["lines"] for kind in kinds for waste in kind(line)]
    worst = max(found, key=lambda waste: waste.weight, default=None)
    work = kernel["instructions"] / 2 + 4 * both(kernel, "global_{}_ideal_sectors")
    return worst if worst and worst.weight > work / 20 else None
