"""Turns the emulator's profile into tables and sentences."""

from __future__ import annotations

import textwrap
from collections.abc import Callable

from cudalab.profile.advice import Counts, Waste, both, number, worst_line
from cudalab.profile.drawing import draw_banks, draw_sectors

WIDTH = 100
SOURCE_WIDTH = 48
CAVEAT = (
    "These are counts, not times. They are of PTX, which ptxas optimizes further for a GPU: it "
    "merges neighbouring shared loads and removes short branches, so wavefronts, instructions and "
    "active lanes can differ there. Occupancy leaves out the limit that registers set."
)


def ratio(above: float, below: float) -> float:
    return above / below if below else 0


# A heading has two rows.
COLUMNS: dict[tuple[str, str], Callable[[Counts], float]] = {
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


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def place(line: Counts) -> str:
    return f"{line['file']}:{line['line']}" if line["file"] else "library code"


def table(kernel: Counts) -> list[str]:
    """A row for each line, and no column that holds nothing."""
    lines = [*kernel["lines"], kernel]
    names = [place(line).rpartition("/")[2] for line in kernel["lines"]]
    columns = [
        [cell.ljust(max(map(len, [*names, "line"]))) for cell in ["", "line", *names, "all"]]
    ]
    for heading, value in COLUMNS.items():
        if value(kernel):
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
    block += f" and {counted(shared, 'byte')} of shared memory" if shared else ""
    limit = f", limited by {kernel['occupancy_limit']}" if kernel["occupancy"] < 1 else ""
    return [
        f"kernel {shortened(kernel['name'], 60)}: {launches}, {counted(kernel['blocks'], 'block')}",
        f"  A block has {block}. Occupancy is at most {kernel['occupancy']:.0%}{limit}.",
    ]


def explanation(waste: Waste, opening: str) -> list[str]:
    text = f"{opening} {place(waste.line)}: {waste.sentence}"
    return textwrap.wrap(text, WIDTH, break_on_hyphens=False, break_long_words=False)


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
    wastes = []
    for kernel in profile["kernels"]:
        rows += ["", *summary(kernel), "", *table(kernel), ""]
        if waste := worst_line(kernel):
            wastes.append(waste)
            rows += explanation(waste, "Its worst line is")
        else:
            rows.append("No line of it wastes much.")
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
    if len(profile["kernels"]) > 1 and wastes:
        worst = max(wastes, key=lambda waste: waste.weight)
        rows += ["", *explanation(worst, "The worst line of all is")]
    return "\n".join([*rows, "", *textwrap.wrap(CAVEAT, WIDTH)])
