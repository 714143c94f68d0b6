"""Turns the emulator's profile into tables and sentences."""

from __future__ import annotations

import textwrap
from collections.abc import Callable

from cudalab.profile.advice import (
    Counts,
    advice_for,
    both,
    counted,
    duration,
    number,
    place,
    verdict_without_advice,
)
from cudalab.profile.drawing import draw_banks, draw_sectors

WIDTH = 100
SOURCE_WIDTH = 48
CAVEAT = (
    "The counts are of PTX, which ptxas optimizes further for a GPU: it merges neighbouring shared "
    "loads and removes short branches, so wavefronts, instructions and lanes can differ there."
)


def ratio(above: float, below: float) -> float:
    return above / below if below else 0


# A heading has two rows.
COLUMNS: dict[tuple[str, str], Callable[[Counts], float]] = {
    ("% of", "time"): lambda line: round(100 * line.get("time_share", 0)),
    ("warp", "instr."): lambda line: line["instructions"],
    ("active", "lanes"): lambda line: ratio(line["active_lanes"], line["instructions"]),
    ("global", "requests"): lambda line: both(line, "global_{}_requests"),
    ("sectors", "/request"): lambda line: ratio(
        both(line, "global_{}_sectors"), both(line, "global_{}_requests")
    ),
    ("shared", "wavefronts"): lambda line: both(line, "shared_{}_wavefronts"),
    ("bank", "conflicts"): lambda line: line["bank_conflicts"],
    ("local", "requests"): lambda line: line["local_requests"],
    ("", "atomics"): lambda line: line["global_atomics"] + line["shared_atomics"],
    ("on one", "address"): lambda line: max(
        line["global_atomics_on_one_address"], line["shared_atomics_on_one_address"]
    ),
    ("", "barriers"): lambda line: line["barriers"],
    ("", "shuffles"): lambda line: line["shuffles"],
    ("double", "ops"): lambda line: line["double_operations"],
}


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def table(kernel: Counts) -> list[str]:
    """A row for each line, and no column that holds nothing."""
    lines = [*kernel["lines"], kernel]
    names = [place(line).rpartition("/")[2] for line in kernel["lines"]]
    columns = [
        [cell.ljust(max(map(len, [*names, "line"]))) for cell in ["", "line", *names, "all"]]
    ]
    for heading, value in COLUMNS.items():
        if any(map(value, lines)):
            cells = [*heading, *(number(value(line)) if value(line) else "" for line in lines)]
            columns.append([cell.rjust(max(map(len, cells))) for cell in cells])
    sources = (shortened(line.get("source", "").strip(), SOURCE_WIDTH) for line in lines)
    columns.append(["", "", *sources])
    return ["  " + "  ".join(row).rstrip() for row in zip(*columns)]


def summary(kernel: Counts) -> list[str]:
    launches = counted(kernel["launches"], "launch", "launches")
    if kernel["launches_from_device"]:
        launches += f" ({kernel['launches_from_device']:,} from the device)"
    shared = kernel["shared_bytes_per_block"]
    block = counted(kernel["threads_per_block"], "thread")
    block += f" with {kernel['registers']} registers each"
    block += f", and {counted(shared, 'byte')} of shared memory" if shared else ""
    limit = f", limited by {kernel['occupancy_limit']}" if kernel["occupancy"] < 1 else ""
    return [
        f"kernel {shortened(kernel['name'], 60)}: {launches}, {counted(kernel['blocks'], 'block')}",
        f"  A block has {block}. Occupancy is at most {kernel['occupancy']:.0%}{limit}.",
    ]


def paragraph(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
        break_long_words=False,
    )


def size(count: float) -> str:
    unit, name = next(
        (pair for pair in ((1e9, "GB"), (1e6, "MB"), (1e3, "kB")) if count >= pair[0]), (1, "bytes")
    )
    return f"{number(count / unit)} {name}"


def memory_use(kernel: Counts) -> str:
    text = f"It moves {size(kernel['dram_bytes'])} to and from DRAM."
    if kernel["l1_hit_rate"] is not None:
        text += f" Of the sectors that it loads, {kernel['l1_hit_rate']:.0%} hit in the L1 cache"
        text += f", and {kernel['l2_hit_rate'] or 0:.0%} of the rest in the L2."
    for source in sorted(kernel["inputs"], key=lambda source: -source["times_read"])[:3]:
        if source["times_read"] >= 1.5:
            name = (
                f"the array allocated at {source['name']}"
                if ":" in source["name"]
                else source["name"]
            )
            text += (
                f" Each byte of {name or 'an input'} is read {number(source['times_read'])} times."
            )
    return text


def main_arithmetic(kernel: Counts) -> tuple[str, int]:
    """The roof that a kernel is under, and the operations that count there."""
    if kernel["tensor_operations"]:
        return "tensor", kernel["tensor_operations"]
    is_double = kernel["double_operations"] > kernel["float_operations"] / 4
    return "double" if is_double else "float", kernel["float_operations"]


def roofline(kernel: Counts, peaks: Counts) -> str:
    kind, operations = main_arithmetic(kernel)
    if not operations or not kernel["dram_bytes"]:
        return ""
    ridge = peaks[f"{kind}_operations_per_second"] / peaks["dram_bytes_per_second"]
    return (
        f" It does {operations / kernel['dram_bytes']:,.2f} {kind} operations for each byte from "
        f"DRAM. On this card's roofline, DRAM is the lower limit up to {ridge:,.1f}."
    )


def estimate(kernel: Counts, profile: Counts) -> list[str]:
    if kernel["estimated_us"] is None:
        return paragraph("There is no estimate of its time, since it was built with -G.", "  ")
    time = f"Estimated time: {duration(kernel['estimated_us'])}, limited by {kernel['limited_by']}."
    return [
        f"  {time}",
        *paragraph(memory_use(kernel) + roofline(kernel, profile["roofline"]), "  "),
    ]


def advice_texts(kernel: Counts) -> list[str]:
    if kernel["estimated_us"] is None:
        return []
    return [advice.text for advice in advice_for(kernel)] or [verdict_without_advice(kernel)]


def about_estimates(profile: Counts) -> str:
    text = f"Times are estimates for the {profile['card_name']}, with empty caches. "
    text += "A kernel's time leaves out the host's call, and is the sum for all its launches, "
    text += "even those that overlap. "
    if profile["median_error"] is None:
        text += "They rest on its published specifications, and were not verified on such a card."
    else:
        text += f"Their median error on such a card is {profile['median_error']:.0%}."
    if profile["not_estimated"]:
        text += f" The time of {', '.join(profile['not_estimated'])} is not estimated."
    return text


def drawings(lines: list[Counts]) -> list[str]:
    draw = {"worst_global_request": draw_sectors, "worst_shared_request": draw_banks}
    return [
        row
        for line in lines
        for field in draw
        if field in line
        for row in ["", *draw[field](place(line), line[field]["offsets"], line[field]["bytes"])]
    ]


def describe(profile: Counts, draws: bool = False) -> str:
    rows: list[str] = []
    for kernel in profile["kernels"]:
        rows += ["", *summary(kernel), *estimate(kernel, profile), "", *table(kernel)]
        for text in advice_texts(kernel):
            rows += ["", *paragraph(text)]
        if draws:
            rows += drawings(kernel["lines"])
    if not profile["kernels"]:
        rows += ["", "The program launched no kernel."]
    if profile["copies"]:
        rows.append("")
    for direction, copies in profile["copies"].items():
        rows.append(
            f"Copied from {direction.replace('_', ' ')}: {counted(copies['bytes'], 'byte')}, in "
            f"{counted(copies['count'], 'copy', 'copies')}."
        )
    gains = [(a.saved_us, k["name"]) for k in profile["kernels"] for a in advice_for(k)]
    if len(profile["kernels"]) > 1 and gains:
        rows += ["", f"There is most to gain in {shortened(max(gains)[1], 60)}."]
    if profile["kernels"]:
        rows += ["", *paragraph(f"{about_estimates(profile)} {CAVEAT}")]
    return "\n".join(rows)
