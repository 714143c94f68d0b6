"""Chooses the one architecture to compile for, as a card chooses among the code that it has."""

import os
import re
from typing import NamedTuple, Optional

from .command import Command

CARDS = {"h100": 90, "h200": 90, "a100": 80, "rtx4090": 89, "t4": 75}  # as in src/engine/card.cpp
OLDEST, LATEST = min(CARDS.values()), max(CARDS.values())


class Code(NamedTuple):
    """One version of the device code that nvcc would put in a program."""

    source: int  # the architecture that __CUDA_ARCH__ names
    machine: Optional[int]  # that of its machine code; none for PTX, which a driver compiles
    suffix: str = ""  # the a of sm_90a, which allows instructions that later cards lack

    def runs_on(self, card: int) -> bool:
        if self.machine is None:
            return self.source <= card
        return self.machine // 10 == card // 10 and self.machine <= card


class Target(NamedTuple):
    ptx: str  # as in compute_90a
    machine: str  # for ptxas, whose count of registers the emulator takes
    runs_on: list[int]
    note: str


def chosen_card() -> int:
    name = os.environ.get("LAB_CARD", "").strip().lower() or "h100"
    if name not in CARDS:
        raise ValueError(f"LAB_CARD is '{name}', and must be one of {', '.join(CARDS)}")
    return CARDS[name]


def codes_for(arch: str, code: str, card: int) -> list[Code]:
    if arch in ("native", "all", "all-major"):
        return [Code(card, None)]
    source = re.fullmatch(r"(sm|compute)_(\d+)([af]?)", arch)
    if source is None:
        raise ValueError(f"'{arch}' is not an architecture, such as sm_80")
    wanted = re.findall(r"(sm|compute|lto)_(\d+)", code or f"{arch},compute_{source[2]}")
    return [
        Code(int(source[2]), None if kind == "compute" else int(n), source[3]) for kind, n in wanted
    ]


def codes_asked_for(command: Command, card: int) -> list[Code]:
    codes = []
    if command.has("arch"):
        codes += codes_for(command.value("arch"), command.value("code"), card)
    for value in (a.value for a in command.arguments if a.name == "gencode"):
        arch, code = re.search(r"arch=(\w+)", value), re.search(r"code=(.*?)(,arch=|$)", value)
        if arch is None or code is None:
            raise ValueError(f"-gencode needs arch= and code=, and was given '{value}'")
        codes += codes_for(arch[1], code[1], card)
    return codes or [Code(card, None)]


def choose_target(command: Command) -> Target:
    card = chosen_card()
    asked = codes_asked_for(command, card)
    known = [
        c._replace(source=max(c.source, OLDEST))
        for c in asked
        if OLDEST <= (c.machine or c.source) <= LATEST
    ]
    note = ""
    if not any(code.runs_on(card) for code in known):
        for code in sorted(set(asked) - set(known), key=lambda code: code.source):
            nearest = min(max(code.source, OLDEST), LATEST)
            known.append(Code(nearest, None))
            if nearest != code.source:
                note = f"no emulated card is an sm_{code.source}, so this is built for sm_{nearest}"

    # A card takes machine code if there is any for it, and otherwise the latest PTX.
    best = max(known, key=lambda code: (code.runs_on(card), code.machine or 0, code.source))
    cards = sorted(
        {n for n in CARDS.values() if n >= best.source and any(c.runs_on(n) for c in known)}
    )
    machine = best.machine or max(card, best.source)
    return Target(f"{best.source}{best.suffix}", f"{machine}{best.suffix}", cards, note)


if __name__ == "__main__":  # for a build system, which needs the card's architecture
    try:
        print(chosen_card())
    except ValueError as error:
        raise SystemExit(error) from None
