"""Says what would make a kernel faster. The emulator has found what each remedy would save."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

Counts = dict[str, Any]

# These change how the work is launched, and are no fault of any one line.
GENERAL = ("more_threads", "occupancy", "fewer_blocks", "loads_in_flight")
WORTHWHILE = 0.18  # a share of the time
NEAR_THE_LIMIT = 0.7
SMALL_TABLE_BYTES = 2048  # what the nearest cache of constant memory holds


class Advice(NamedTuple):
    saved_us: float
    text: str


def both(counts: Counts, name: str) -> int:
    """Loads and stores together: `name` is as in "global_{}_sectors"."""
    return int(counts[name.format("load")] + counts[name.format("store")])


def number(value: float) -> str:
    return f"{value:,.1f}".removesuffix(".0")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def place(line: Counts) -> str:
    return f"{line['file']}:{line['line']}" if line["file"] else "library code"


def coalescing(line: Counts, _: Counts) -> str:
    kind = max(
        "load",
        "store",
        key=lambda k: line[f"global_{k}_sectors"] - line[f"global_{k}_ideal_sectors"],
    )
    requests, sectors, ideal = (
        line[f"global_{kind}_{name}"] for name in ("requests", "sectors", "ideal_sectors")
    )
    return (
        f"its global {kind}s are not coalesced. Each request touches {number(sectors / requests)} "
        f"sectors, where {number(ideal / requests)} would hold the same data. Have neighbouring "
        f"threads {kind} neighbouring addresses."
    )


def bank_conflicts(line: Counts, _: Counts) -> str:
    each = both(line, "shared_{}_wavefronts") / both(line, "shared_{}_requests")
    return (
        f"it has bank conflicts. Each request to shared memory takes {number(each)} wavefronts, "
        "because its lanes want different words of one bank. Pad the rows, or change which thread "
        "takes which element."
    )


def contended_atomics(line: Counts, _: Counts) -> str:
    if line["global_atomics"]:
        return (
            "its atomics contend. One address in global memory gets "
            f"{line['global_atomics_on_one_address']:,} of them, and atomics on one address, or on "
            "its neighbours, must take turns. Combine values in a thread, a warp or a block first."
        )
    each = line["shared_atomic_wavefronts"] / line["shared_atomic_requests"]
    return (
        f"its atomics on shared memory take {number(each)} turns for each request, because its "
        "lanes update the same word, or words of one bank. Spread them over the banks, or combine "
        "values in a warp first."
    )


def idle_lanes(line: Counts, kernel: Counts) -> str:
    active = number(line["active_lanes"] / line["instructions"])
    if kernel["threads_per_block"] < 32:
        remedy = "Give each block a whole number of warps, such as 256 threads."
    else:
        remedy = "Have the threads of a warp take the same path, and go round loops equally often."
    return f"its warps are partly idle. On average, {active} of 32 lanes take part. {remedy}"


def reuse(line: Counts, kernel: Counts) -> str:
    if line["shared_load_requests"]:
        return (
            "it loads the same values from shared memory again and again. Give each thread several "
            "results, so that a value that it holds in a register serves them all."
        )
    times, size = max((source["times_read"], source["bytes"]) for source in kernel["inputs"])
    if 2 * times >= kernel["threads"] / kernel["launches"] and (
        size / kernel["launches"] <= SMALL_TABLE_BYTES
    ):
        return (
            "every thread loads the same small table from global memory. Keep it in constant "
            "memory, where a value that a whole warp reads needs no load of its own."
        )
    return (
        f"the kernel reads each element of an input {times:,.0f} times. The caches hold it, but "
        "each load still takes time. Give each thread several results that share their loads, or "
        "work in tiles."
    )


def constant_addresses(line: Counts, _: Counts) -> str:
    each = number(line["constant_load_addresses"] / line["constant_load_requests"])
    return (
        f"each request reads {each} different addresses of constant memory, which serves them one "
        "at a time. Keep a table that lanes index differently in shared or global memory."
    )


def more_threads(launch: Counts, _: Counts) -> str:
    blocks = counted(launch["blocks"], "block")
    return (
        f"a launch has {blocks} of {counted(launch['threads_per_block'], 'thread')}, which leaves "
        "much of the card idle. Share the work among more threads, in more blocks."
    )


def occupancy(_: Counts, kernel: Counts) -> str:
    if kernel["occupancy"] == 1:
        return "some of its warps run far longer than the rest. Share the work more evenly."
    remedy = {
        "registers": "Use fewer registers, for instance with __launch_bounds__.",
        "shared memory": "Use less shared memory for each thread.",
    }.get(kernel["occupancy_limit"], "Use blocks of 128 to 512 threads.")
    return (
        f"at {kernel['occupancy']:.0%} occupancy, too few warps hide each other's waits. {remedy}"
    )


def always(sentence: str) -> Callable[[Counts, Counts], str]:
    return lambda line, kernel: sentence


SENTENCES = {
    explain.__name__: explain
    for explain in (
        coalescing,
        bank_conflicts,
        contended_atomics,
        idle_lanes,
        reuse,
        constant_addresses,
        more_threads,
        occupancy,
    )
} | {
    "local_arrays": always(
        "it uses an array in local memory, which is far slower than registers. An array stays in "
        "registers only if every index is known when it is compiled."
    ),
    "doubles": always(
        "it computes in double precision. If float is enough, write 0.5f, not 0.5, and call "
        "sqrtf, not sqrt."
    ),
    "float_division": always(
        "an exact division or square root takes about ten instructions. Multiply by a reciprocal, "
        "or use rsqrtf or __fdividef if their accuracy is enough."
    ),
    "integer_division": always(
        "an integer division or remainder by a variable takes many instructions. Divide by a "
        "constant, use a shift or a mask for a power of two, or move it out of the loop."
    ),
    "loads_in_flight": always(
        "its warps spend their time waiting for one load after another. Have each thread ask for "
        "more at once: wider loads such as float4, or several elements in each turn of a loop."
    ),
    "fewer_blocks": always(
        "the card cannot start blocks as fast as they end. Use larger blocks, or give each thread "
        "several elements."
    ),
}


def duration(microseconds: float) -> str:
    value, unit = (microseconds / 1000, "ms") if microseconds >= 1000 else (microseconds, "us")
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.1f} {unit}"


def worded(remedy: Counts, kernel: Counts) -> Advice:
    saved, total = remedy["saved_us"], kernel["estimated_us"]
    lines = (line for line in kernel["lines"] if place(line) == place(remedy))
    subject = remedy if remedy["kind"] == "more_threads" else next(lines, kernel)
    sentence = SENTENCES[remedy["kind"]](subject, kernel)
    opening = (
        f"At {place(remedy)}, {sentence}" if remedy["file"] else sentence[0].upper() + sentence[1:]
    )
    if saved < WORTHWHILE * total:
        return Advice(saved, f"{opening} That will matter on a larger input.")
    return Advice(saved, f"{opening} That could bring it to about {duration(total - saved)}.")


def hidden_scatter(kernel: Counts) -> list[Advice]:
    """On an idle card, scattered accesses cost little. They would, with more threads."""
    for line in kernel["lines"]:
        is_scattered = both(line, "global_{}_sectors") > 4 * both(line, "global_{}_ideal_sectors")
        if is_scattered and line.get("time_share", 0) > 0.5:
            sentence = f"At {place(line)}, {coalescing(line, kernel)}"
            return [Advice(0, f"{sentence} That will matter once more threads share the work.")]
    return []


def advice_for(kernel: Counts) -> list[Advice]:
    """The best remedy for a line, and the best for the launch, where they are worth the trouble."""
    if kernel["estimated_us"] is None:
        return []
    total = kernel["estimated_us"]
    remedies = sorted(kernel["remedies"], key=lambda remedy: -remedy["saved_us"])
    worthwhile = [r for r in remedies if r["saved_us"] >= WORTHWHILE * total]
    # A small test hides waste behind the cost of launching, so for waste that is left out.
    least_waste = WORTHWHILE * (total - kernel["overhead_us"])
    waste = [r for r in remedies if r["kind"] not in (*GENERAL, "reuse")]
    # Scattered or conflicting loads are to be mended before they are reused.
    specific = [r for r in waste if r["saved_us"] >= least_waste][:1]
    specific = specific or [r for r in worthwhile if r["kind"] == "reuse"]
    general = [r for r in worthwhile if r["kind"] in GENERAL][:1]
    kinds = [r["kind"] for r in specific + general]
    if kinds == ["reuse", "more_threads"]:  # which are opposites
        general = []
    advice = [worded(remedy, kernel) for remedy in specific + general]
    if kinds == ["more_threads"]:
        advice += hidden_scatter(kernel)
    return advice


def verdict_without_advice(kernel: Counts) -> str:
    if kernel["share_of_peak"] >= NEAR_THE_LIMIT:
        return (
            f"It is near the hardware's limit, at {kernel['share_of_peak']:.0%} of the most that "
            f"{kernel['limited_by']} allows. To be much faster, it must ask less of that."
        )
    if kernel["limited_by"] == "launch overhead" and kernel["launches"] > 1:
        return (
            f"Each of its {kernel['launches']:,} launches does so little that launching takes most "
            "of the time. Do the work in fewer launches, or give each one more."
        )
    if kernel["limited_by"] == "launch overhead":
        return "It does so little that launching it takes most of the time. Try a larger input."
    return "No one change that the profile knows of would gain much."
