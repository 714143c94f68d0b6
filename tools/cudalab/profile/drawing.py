"""Draws how the lanes of one request fall on sectors or banks. An inactive lane has no offset."""

from __future__ import annotations

from collections.abc import Sequence

SECTOR_BYTES = 32
BANKS = 32
WORD_BYTES = 4
MAX_ROWS = 8


def lanes_by_word(offsets: Sequence[int | None], size: int) -> dict[int, list[int]]:
    words: dict[int, list[int]] = {}
    for lane, offset in enumerate(offsets):
        if offset is not None:
            for word in range(offset // WORD_BYTES, (offset + size - 1) // WORD_BYTES + 1):
                words.setdefault(word, []).append(lane)
    return words


def cell(lanes: Sequence[int]) -> str:
    """The lane that wants a word, * for several, or a dot for none."""
    return f"{'.' if not lanes else lanes[0] if len(lanes) == 1 else '*':>3}"


def first_rows(rows: list[str], noun: str) -> list[str]:
    hidden = len(rows) - MAX_ROWS
    return rows if hidden <= 1 else [*rows[:MAX_ROWS], f"  ... and {hidden} more {noun}"]


def draw_sectors(place: str, offsets: Sequence[int | None], size: int) -> list[str]:
    words = lanes_by_word(offsets, size)
    across = SECTOR_BYTES // WORD_BYTES
    rows = [
        f"  byte {sector * SECTOR_BYTES:>8} |"
        + "".join(cell(words.get(sector * across + word, [])) for word in range(across))
        + " |"
        for sector in sorted({word // across for word in words})
    ]
    return [
        f"{place}, its worst global request. Each row is a 32-byte sector, which moves whole.",
        "A number is the lane that uses a word, * is several lanes, and a dot is a word unused.",
        *first_rows(rows, "sectors"),
    ]


def draw_banks(place: str, offsets: Sequence[int | None], size: int) -> list[str]:
    banks: list[list[list[int]]] = [[] for _ in range(BANKS)]
    for word, lanes in sorted(lanes_by_word(offsets, size).items()):
        banks[word % BANKS].append(lanes)
    rows = [
        "      " + "".join(cell(bank[depth] if depth < len(bank) else []) for bank in banks)
        for depth in range(max(map(len, banks)))
    ]
    return [
        f"{place}, its worst shared request. A bank gives one word at a time, so each row is a",
        "wavefront. A number is the lane that uses a word, and * is several lanes.",
        "  bank" + "".join(f"{bank:>3}" for bank in range(BANKS)),
        *first_rows(rows, "wavefronts"),
    ]
