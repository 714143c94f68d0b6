"""Figures about one call of an answer, from the emulator's counts (docs/emulator.md has each)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Counts = dict[str, Any]  # of a kernel, or of one of its source lines


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0


def atomics(counts: Counts) -> float:
    return float(counts["global_atomics"] + counts["shared_atomics"])


def lone_load_bytes(line: Counts) -> float:
    """The bytes that a source line loads, if few lanes of a warp take part in its requests.
    Those of a line with a barrier only wait for other blocks, as in grid.sync()."""
    is_lone = line["global_load_bytes"] <= 16 * line["global_load_requests"]
    return float(line["global_load_bytes"] if is_lone and not line["barriers"] else 0)


def exchanged_bytes(counts: Counts) -> float:
    """What threads get from others of their block. A shuffle gives 4 bytes to each of 32 lanes."""
    return float(counts["shared_load_bytes"] + 128 * counts["shuffles"])


def sectors(counts: Counts) -> float:
    return float(counts["global_load_sectors"] + counts["global_store_sectors"])


def ideal_sectors(counts: Counts) -> float:
    return float(counts["global_load_ideal_sectors"] + counts["global_store_ideal_sectors"])


def wasted_sectors(counts: Counts) -> float:
    return sectors(counts) - ideal_sectors(counts)


@dataclass(frozen=True)
class Measures:
    elements: int  # how much work the call was given
    kernels: list[Counts]
    copies: dict[str, Counts]
    n: int = 0  # the size that the check was called with

    @staticmethod
    def from_json(call: Counts) -> Measures:
        counts = call["counts"] or {"kernels": [], "copies": {}}  # a GPU counts nothing
        return Measures(call["elements"], counts["kernels"], counts["copies"], call["n"])

    def total(self, field: str) -> float:
        return float(sum(kernel[field] for kernel in self.kernels))

    def per_element(self, field: str) -> float:
        return ratio(self.total(field), self.elements)

    def typical_launch(self, size: Callable[[Counts], float]) -> float:
        """The size of a launch of the kernel at the median instruction. So a small kernel that
        finishes the job does no harm, and a large one that does nothing is no help."""
        remaining = self.total("instructions") / 2
        for kernel in sorted(self.kernels, key=lambda kernel: size(kernel) / kernel["launches"]):
            remaining -= kernel["instructions"]
            if remaining < 0:
                return float(size(kernel) / kernel["launches"])
        return 0

    def working_threads(self, kernel: Counts) -> float:
        """Those that touch global memory, unless the kernel's work is not in memory."""
        if kernel["global_load_bytes"] + kernel["global_store_bytes"] < self.elements:
            return float(kernel["threads"])
        return float(max(kernel["threads_that_load"], kernel["threads_that_store"]))

    def threads(self) -> float:
        return self.typical_launch(self.working_threads)

    def launched_threads(self) -> float:
        return self.typical_launch(lambda kernel: kernel["threads"])

    def blocks(self) -> float:
        return self.typical_launch(lambda kernel: kernel["blocks"])

    def active_lanes(self) -> float:
        return ratio(self.total("active_lanes"), self.total("instructions"))

    def most_per_block(self, count: Callable[[Counts], float]) -> float:
        return max((count(kernel) / kernel["blocks"] for kernel in self.kernels), default=0)

    def shared_atomics_per_warp(self) -> float:
        return max((32 * k["shared_atomics"] / k["threads"] for k in self.kernels), default=0.0)

    def serial_bytes_per_block(self) -> float:
        """What is left for a single thread to combine, for each block of the largest launch. That
        is what lone lanes load, and what the host gets: by a copy, or through managed memory from
        a last kernel in which the threads combine nothing."""
        lone = sum(lone_load_bytes(line) for kernel in self.kernels for line in kernel["lines"])
        lone = min(lone, self.total("global_store_bytes"))  # any more is polling
        for_host = self.copies.get("device_to_host", {}).get("bytes", 0)
        for last in self.kernels[-1:]:
            if last["launches"] == 1 and not last["shuffles"] + last["barriers"] + atomics(last):
                for_host = max(for_host, last["global_store_bytes"])
        blocks = max((kernel["blocks"] / kernel["launches"] for kernel in self.kernels), default=0)
        return ratio(lone + for_host, blocks)

    def sector_ratio(self) -> float:
        return ratio(sum(map(sectors, self.kernels)), sum(map(ideal_sectors, self.kernels)))

    def constant_reads_per_warp(self) -> float:
        """Of the warps that store a result."""
        return ratio(32 * self.total("constant_load_requests"), self.total("threads_that_store"))

    def addresses_per_constant_read(self) -> float:
        return ratio(self.total("constant_load_addresses"), self.total("constant_load_requests"))

    def percent_written_by_children(self) -> float:
        children = [kernel for kernel in self.kernels if kernel["launches_from_device"]]
        written = sum(kernel["global_store_bytes"] for kernel in children)
        return 100 * ratio(written, self.total("global_store_bytes"))

    def copy_count(self) -> float:
        return float(sum(copies["count"] for copies in self.copies.values()))

    def bytes_transferred(self) -> float:
        """Between host and device, for each element."""
        directions = [name for name in ("host_to_device", "device_to_host") if name in self.copies]
        return ratio(sum(self.copies[name]["bytes"] for name in directions), self.elements)

    def worst_line(self, cost: Callable[[Counts], float]) -> Counts | None:
        lines = [line for kernel in self.kernels for line in kernel["lines"] if line["file"]]
        return max((line for line in lines if cost(line) > 0), key=cost, default=None)
