"""What an exercise can demand beyond the right values. exercises.ini gives each a limit."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import itemgetter

from cudalab.exercises.measures import (
    Counts,
    Measures,
    atomics,
    exchanged_bytes,
    lone_load_bytes,
    ratio,
    wasted_sectors,
)


@dataclass(frozen=True)
class Rule:
    measure: Callable[[Measures], float]
    statement: str  # for the task
    finding: str  # for an answer that breaks it
    advice: str
    cost_of_line: Callable[[Counts], float] | None = None  # finds the line to show


ON_DEVICE = "kernels do the work, not the host"
USE_KERNELS = "The host should only prepare, launch and collect. Give the elements to a kernel."
COMBINE_FIRST = (
    "Atomics on one address take turns. Combine the block's values first, with shuffles or in "
    "shared memory, and let one thread add the result."
)

# An answer is told of the first that it breaks, so the more basic ones come first.
RULES = {
    "min_instructions": Rule(
        lambda measures: measures.per_element("active_lanes"),
        ON_DEVICE,
        "the work is not done on the device: threads ran {value} instructions for each element",
        USE_KERNELS,
    ),
    "min_bytes_read": Rule(
        lambda measures: measures.per_element("global_load_bytes"),
        ON_DEVICE,
        "the work is not done on the device: kernels read {value} bytes for each element, and the "
        "job needs {limit}",
        USE_KERNELS,
    ),
    "min_bytes_written": Rule(
        lambda measures: measures.per_element("global_store_bytes"),
        ON_DEVICE,
        "the work is not done on the device: kernels wrote {value} bytes for each element, and the "
        "job needs {limit}",
        USE_KERNELS,
    ),
    "min_percent_written_by_children": Rule(
        Measures.percent_written_by_children,
        "child grids, launched from the device, write at least {limit}% of the output",
        "grids launched from the device wrote {value}% of the output, and must write {limit}%",
        "A thread that finds a large piece of work should launch a child grid for it, so that the "
        "rest of its warp need not wait.",
    ),
    "min_threads": Rule(
        Measures.threads,
        "a large input is shared among {limit} threads or more",
        "too few threads share the work: {value} in a launch, and at least {limit} must",
        "One GPU thread is much slower than one CPU core. A GPU is fast because thousands run at "
        "once, so let each thread find its own elements from blockIdx and threadIdx.",
    ),
    "min_blocks": Rule(
        Measures.blocks,
        "a large input is spread over {limit} blocks or more",
        "too few blocks share the work: {value} in a launch, and at least {limit} must",
        "A block runs on one multiprocessor, so the rest stand idle. Size the grid from the input.",
    ),
    "min_active_lanes": Rule(
        Measures.active_lanes,
        "on average, at least {limit} of a warp's 32 lanes are active",
        "most lanes are idle: {value} of a warp's 32 are active on average, and at least {limit} "
        "must be",
        "A warp runs one instruction at a time for 32 neighbouring threads. Lanes are idle if a "
        "block is smaller than a warp, or while other lanes take the other side of a branch.",
        itemgetter("divergent_branches"),
    ),
    "max_instructions": Rule(
        lambda measures: measures.per_element("active_lanes"),
        "no work is thrown away: threads run at most {limit} instructions for each element",
        "too much work is done: {value} instructions for each element, and the limit is {limit}",
        "A lane that computes a result and drops it is as good as idle. Compute for each element "
        "only what that element needs.",
        itemgetter("active_lanes"),
    ),
    "max_device_launches": Rule(
        lambda measures: measures.total("launches_from_device"),
        "small pieces of work get no launch of their own: at most {limit} child grids in all",
        "too many launches from the device: {value}, and the limit is {limit}",
        "A launch costs more than a short loop. Launch a child only for a large piece of work.",
    ),
    "max_copies": Rule(
        Measures.copy_count,
        "at most {limit} copies are made, by cudaMemcpy or its relatives",
        "too many copies: {value}, and the limit is {limit}",
        "Host and device can both use a pointer to managed memory, so there is nothing to copy.",
    ),
    "max_bytes_transferred": Rule(
        Measures.bytes_transferred,
        "copies between host and device come to at most {limit} bytes for each element",
        "too much is copied between host and device: {value} bytes for each element, and the limit "
        "is {limit}",
        "That link is far slower than the device's own memory. Keep the data on the device, and "
        "bring back only the result.",
    ),
    "max_atomics_per_block": Rule(
        lambda measures: measures.most_per_block(atomics),
        "a block's atomic operations, in global and shared memory together, number at most {limit}",
        "too many atomic operations: {value} for each block, and the limit is {limit}",
        COMBINE_FIRST,
        atomics,
    ),
    "max_global_atomics_per_block": Rule(
        lambda measures: measures.most_per_block(itemgetter("global_atomics")),
        "a block makes at most {limit} atomic operations on global memory",
        "too many atomic operations: {value} for each block, and the limit is {limit}",
        COMBINE_FIRST,
        itemgetter("global_atomics"),
    ),
    "max_shared_atomics_per_warp": Rule(
        Measures.shared_atomics_per_warp,
        "a warp makes at most {limit} atomic operations on shared memory",
        "too many atomic operations on shared memory: {value} for each warp, and the limit is "
        "{limit}",
        COMBINE_FIRST,
        itemgetter("shared_atomics"),
    ),
    "max_serial_bytes_per_block": Rule(
        Measures.serial_bytes_per_block,
        "a block leaves at most {limit} bytes for a single thread, or the host, to combine",
        "too much is left for a single thread, or the host, to combine: {value} bytes for each "
        "block, and the limit is {limit}",
        "That part runs serially, and takes longer than all the rest. Combine the values of each "
        "block's threads first, with shuffles or a tree in shared memory.",
        lone_load_bytes,
    ),
    "max_global_atomics": Rule(
        lambda measures: measures.per_element("global_atomics"),
        "there are at most {limit} atomic operations on global memory for each element",
        "too many atomic operations on global memory: {value} for each element, and the limit is "
        "{limit}",
        "Atomics on one address take turns across the whole device. Combine the values within a "
        "warp or a block first, and add only the result to global memory.",
        itemgetter("global_atomics"),
    ),
    "max_bytes_read": Rule(
        lambda measures: measures.per_element("global_load_bytes"),
        "kernels read at most {limit} bytes of global memory for each element",
        "too much is read from global memory: {value} bytes for each element, and the limit is "
        "{limit}",
        "The same values are fetched again and again. Load them once into shared memory or "
        "registers, and reuse them there.",
        itemgetter("global_load_bytes"),
    ),
    "max_bytes_written": Rule(
        lambda measures: measures.per_element("global_store_bytes"),
        "kernels write at most {limit} bytes of global memory for each element",
        "too much is written to global memory: {value} bytes for each element, and the limit is "
        "{limit}",
        "Each pass should work only on the data that can still change the result.",
        itemgetter("global_store_bytes"),
    ),
    "max_shared_bytes_read": Rule(
        lambda measures: ratio(sum(map(exchanged_bytes, measures.kernels)), measures.elements),
        "threads take at most {limit} bytes from shared memory and shuffles for each element",
        "too much is read from shared memory or by shuffles: {value} bytes for each element, and "
        "the limit is {limit}",
        "The arithmetic is faster than shared memory can feed it. Give each thread several "
        "results, so that it uses a value many times once that is in a register.",
        exchanged_bytes,
    ),
    "max_local_accesses": Rule(
        lambda measures: 32 * measures.per_element("local_requests"),
        "arrays stay in registers: at most {limit} accesses to local memory for each element",
        "an array is in local memory: there are {value} accesses to that for each element, and the "
        "limit is {limit}",
        "Registers cannot be indexed, so the compiler must know every index of the array. Loop "
        "over it with constant bounds, and add #pragma unroll if a loop is long.",
        itemgetter("local_requests"),
    ),
    "min_constant_reads": Rule(
        Measures.constant_reads_per_warp,
        "the values that all threads share are read from a __constant__ array",
        "constant memory is hardly used: {value} reads for each warp, and the job needs {limit}",
        "Declare a __constant__ array outside any function, fill it with cudaMemcpyToSymbol, and "
        "let every thread read it by name.",
    ),
    "max_constant_addresses": Rule(
        Measures.addresses_per_constant_read,
        "a read of constant memory has at most {limit} address among a warp's lanes, on average",
        "lanes read different addresses of constant memory: {value} in each read, and the limit is "
        "{limit}",
        "Constant memory serves one address at a time. Let all the lanes of a warp go through the "
        "array in the same order.",
        lambda line: line["constant_load_addresses"] - line["constant_load_requests"],
    ),
    "max_sector_ratio": Rule(
        Measures.sector_ratio,
        "global accesses are coalesced: at most {limit} times the sectors that their bytes need",
        "global accesses are not coalesced: they touch {value} times the sectors that their bytes "
        "need, and the limit is {limit}",
        "Memory is moved in sectors of 32 bytes. A warp's request uses all of each sector only if "
        "neighbouring lanes use neighbouring addresses.",
        wasted_sectors,
    ),
    "max_bank_conflicts": Rule(
        lambda measures: measures.total("bank_conflicts"),
        "there are at most {limit} bank conflicts in shared memory",
        "shared memory has bank conflicts: {value}, and the limit is {limit}",
        "Word w of shared memory is in bank w % 32. Lanes that use different words of one bank "
        "take turns, as when a warp goes down a column of an array that is 32 words wide.",
        itemgetter("bank_conflicts"),
    ),
}


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Demand:
    key: str  # in RULES
    limit: float

    @property
    def statement(self) -> str:
        text = RULES[self.key].statement.format(limit=number(self.limit))
        return text.replace("at most 0 ", "no ").replace(" 1 bytes", " 1 byte")

    def breach(self, measures: Measures) -> str:
        """Why the answer does not meet it, or nothing."""
        rule = RULES[self.key]
        value = rule.measure(measures)
        if value >= self.limit if self.key.startswith("min_") else value <= self.limit:
            return ""
        finding = rule.finding.format(value=number(value), limit=number(self.limit))
        lines = [f"the values are right, but {finding}."]
        if rule.cost_of_line and (worst := measures.worst_line(rule.cost_of_line)):
            lines.append(f"{worst['file']}:{worst['line']}: note: the worst line is this one")
            lines.append(f"{worst['line']:5} | {worst['source']}")
        return "\n".join([*lines, rule.advice])


def first_breach(demands: Iterable[Demand], measures: Measures) -> str:
    return next(filter(None, (demand.breach(measures) for demand in demands)), "")
