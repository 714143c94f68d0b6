"""The values that instructions are tried on: every pair of edge cases, then seeded random ones."""

import functools
import random
import re
import struct
from typing import NamedTuple

CASES = 2048
EDGES = 32


class FloatFormat(NamedTuple):
    bits: int
    fraction_bits: int
    code: str  # for the struct module, whose format may have more bits at the low end

    @property
    def bias(self):
        return 2 ** (self.bits - self.fraction_bits - 2) - 1

    @property
    def infinity(self):
        return (2 * self.bias + 1) << self.fraction_bits

    @property
    def sign(self):
        return 1 << (self.bits - 1)

    def encode(self, value):
        return int.from_bytes(struct.pack(">" + self.code, value)[: self.bits // 8], "big")

    def decode(self, bits):
        return struct.unpack_from(">" + self.code, bits.to_bytes(self.bits // 8, "big") + bytes(2))[
            0
        ]

    def is_nan(self, bits):
        return bits & ~self.sign > self.infinity


FLOATS = {
    "f16": FloatFormat(16, 10, "e"),
    "bf16": FloatFormat(16, 7, "f"),
    "f32": FloatFormat(32, 23, "f"),
    "f64": FloatFormat(64, 52, "d"),
}


def register_bits(kind):
    """A kind of operand is a PTX type, "count" for a small 32-bit number such as a shift, "bytes"
    for two bytes that take every value, or "tame_" and a float type for numbers near 1 or -1."""
    if kind.endswith("x2"):
        return 2 * register_bits(kind.removesuffix("x2"))
    special = {"pred": 1, "count": 32, "bytes": 16}
    return special.get(kind) or max(16, int(re.search(r"\d+", kind)[0]))


def integer_edges(bits):
    top = 1 << (bits - 1)
    positive = [1, 2, 3, 7, 0x7F, 0x80, 0xFF, 0x100, top - 1, top - 2, top >> 1]
    positive += [(1 << bits // 2) - 1, 1 << bits // 2, (1 << bits * 3 // 4 - 1), 2 * top // 3]
    return [0, top] + positive + [2 * top - value for value in positive]


def float_edges(form):
    normal = 1 << form.fraction_bits
    one = form.encode(1)
    positive = [0, 1, normal - 1, normal, one - 1, one, one + 1, form.infinity - 1, form.infinity]
    positive += [form.encode(value) for value in (0.5, 1.5, 2, 2.5, 255.5)]
    quiet = form.infinity | normal >> 1
    nans = [quiet, form.sign - 1, form.infinity | 0x155, form.sign | quiet | normal >> 3 | 0x21]
    return positive + [form.sign | value for value in positive] + nans


def random_fraction(rng, bits):
    """Often ends in a run of zeros or of ones, which makes ties and carries in rounding."""
    tail = (1 << rng.getrandbits(8) % (bits + 1)) - 1
    value = rng.getrandbits(bits)
    return (value, value & ~tail, value & ~tail, value | tail)[rng.getrandbits(2)]


def random_float(rng, form):
    # Near 1, near the limits of each integer and floating-point type, or anywhere.
    centres = [0, 0, 0, 0, 0, 7, 15, 23, 31, 63, -14, -23, 127, -126, -148, form.bias, -form.bias]
    centres = [centre for centre in centres if abs(centre) <= form.bias]
    exponent = centres[rng.getrandbits(16) % len(centres)] + form.bias + rng.getrandbits(8) % 7 - 3
    if rng.getrandbits(3) == 0:
        exponent = rng.getrandbits(16) % (2 * form.bias)
    exponent = min(max(exponent, 0), 2 * form.bias)
    magnitude = exponent << form.fraction_bits | random_fraction(rng, form.fraction_bits)
    return rng.getrandbits(1) * form.sign | magnitude


def random_integer(rng, bits):
    length = bits if rng.getrandbits(1) else 1 + rng.getrandbits(8) % bits
    return (random_fraction(rng, length) ^ -rng.getrandbits(1)) % (1 << bits)


def edges_and_source(kind, rng):
    if kind in FLOATS:
        return float_edges(FLOATS[kind]), lambda: random_float(rng, FLOATS[kind])
    if kind == "count":
        edges = [*range(18), 24, 30, 31, 32, 33, 63, 64, 65, 255, 256, 257, 288, 2**31, 2**32 - 1]
        return edges, lambda: rng.getrandbits(5 + rng.getrandbits(1))
    if kind == "pred":
        return [0, 1] * (EDGES // 2), lambda: rng.getrandbits(1)
    return integer_edges(register_bits(kind)), lambda: random_integer(rng, register_bits(kind))


@functools.cache
def column(kind, position):
    """The bits of the operand at `position` in each case."""
    if kind == "bytes":
        return [case % 256 << 8 | case * 37 // 8 % 256 for case in range(CASES)]
    if kind.endswith("x2"):
        low = column(kind.removesuffix("x2"), position)
        return [first | second << 16 for first, second in zip(low, reversed(low))]
    rng = random.Random(f"{kind} {position}")
    if kind.startswith("tame_"):
        form = FLOATS[kind.removeprefix("tame_")]
        return [form.encode(rng.uniform(0.5, 2) * rng.choice((1, -1))) for _ in range(CASES)]
    edges, draw = edges_and_source(kind, rng)
    assert len(edges) == EDGES
    if position == 0:
        values = edges * EDGES
    elif position == 1:
        values = [edge for edge in edges for _ in range(EDGES)]
    else:
        values = [edges[rng.getrandbits(16) % EDGES] for _ in range(EDGES**2)]
    return values + [draw() for _ in range(CASES - len(values))]
