"""How the tested forms are written.

A form computes the register d from a, b, c and e. It may use the scratch registers that
generate.py declares, and 32 bytes of its own at each of [G] (global), [S] (shared) and [L] (local).
In a pattern, <x|y> stands for one form with x and another with y.
"""

import itertools
import re
from typing import NamedTuple


class Form(NamedTuple):
    text: str
    result: str
    inputs: tuple

    @property
    def name(self):
        return f"{self.result}: {self.text}"


def forms(kinds, pattern):
    """`kinds` names the kind of d, and then those of a, b, c and e."""
    result, *inputs = kinds.split()
    choices = [
        part.split("|") if i % 2 else [part] for i, part in enumerate(re.split("[<>]", pattern))
    ]
    return [Form("".join(parts), result, tuple(inputs)) for parts in itertools.product(*choices)]


def uniform(kind, count, pattern):
    """Forms of one instruction, whose result and `count` inputs are all of one kind."""
    operands = ", ".join("dabc"[: count + 1])
    return forms(f"{kind} " * (count + 1), f"{pattern}.{kind} {operands}")
