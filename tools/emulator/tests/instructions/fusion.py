"""Products and sums that name no rounding. Whether ptxas joins them shows in the last bits.

MUL, ADD and so on stand for the instructions of each type, XOR gathers several results in d, and p
differs from lane to lane. A card also joins a product whose factor's register is written again
before the sum. The emulator does not, and nvcc writes no such code.
"""

import itertools
import re

from operands import register_bits
from patterns import forms

FUSIONS = {
    "f32 f64 f16 f16x2 bf16 bf16x2": [
        "MUL x, a, b; <ADD d, x, c|ADD d, c, x|SUB d, x, c|SUB d, c, x>",
        "MUL x, a, b; MUL y, c, e; <ADD d, x, y|SUB d, y, x>",
        "MUL x, a, b; ADD y, x, c; <XOR d, x, y|SUB z, e, x; XOR d, y, z>",
    ],
    "f32 f64 f16x2": [
        "MUL x, a, b; <NEG|ABS|MOV> y, x; <ADD d, y, c|SUB d, c, y>",
        "MUL x, a, b; MUL y, c, e; <ADD d, y, x|SUB d, x, y>",
        "MUL x, a, b; MUL y, c, e; ADD z, x, y; <XOR d, z, x|XOR d, z, y|SUB d, x, y; XOR d, d, z>",
        "MUL x, a, b; MUL y, c, e; ADD z, x, y; ADD d, <x|y>, c; XOR d, d, z",
        "MUL x, a, b; ADD y, x, c; <MUL z, x, e|FMA z, c, e, x|MAX z, x, e>; XOR d, y, z",
        "MUL x, a, b; ADD d, x, x",
        "MUL x, a, a; ADD d, x, c",
        "MUL x, a, b; MUL y, x, e; ADD d, y, c",
        "MUL x, a, b; ADD y, x, c; ADD d, y, <x|e>",
        "MUL d, a, b; ADD d, d, c",
        "<mul.rn.T x, a, b; ADD d, x, c|MUL x, a, b; add.rn.T d, x, c>",
        "MUL x, a, b; MOV d, e; @p ADD d, x, c",
        "MOV x, e; @p MUL x, a, b; ADD d, x, c",
        "MUL x, a, b; <STORE|bar.sync 0|@p bra over; STORE; STORE; over: STORE>; ADD d, x, c",
        "MUL x, a, b; MOV d, e; @p bra over; SLOW; ADD d, x, c; over: STORE",
        "MUL x, a, b; @p bra over; SLOW; over: ADD d, x, c",
        "MUL x, a, b; SUB d, x, e; @p bra over; SLOW; ADD d, x, c; over: STORE",
        "MUL x, a, b; MOV d, c; LOOP ADD d, d, x; AGAIN",
        "MOV d, c; LOOP MUL x, d, b; SUB d, x, e; AGAIN",
        "MOV d, c; LOOP MUL x, a, b; ADD d, d, x; AGAIN",
    ],
    "f32": [
        (
            "<mul.ftz.f32 x, a, b; ADD|MUL x, a, b; add.ftz.f32|mul.ftz.f32 x, a, b; "
            "add.ftz.f32> d, x, c"
        ),
        "<mul.sat.f32 x, a, b; ADD|MUL x, a, b; add.sat.f32> d, x, c",
        (
            "MUL x, a, <b; ADD d, x, 0f3F9E0419|0f3F9E0419; ADD d, x, c|0f3F9E0419; "
            "ADD d, x, 0f3F9E0419>"
        ),
    ]
    + [
        "MUL x, a, b; MOV d, 0; "
        + "; ".join(f"ADD y, x, 0f3F9E04{i}1; XOR d, d, y" for i in range(uses))
        for uses in (3, 4, 5, 6, 9)
    ],
}


def fusion():
    for types, patterns in FUSIONS.items():
        for t, pattern in itertools.product(types.split(), patterns):
            bits = register_bits(t)
            words = {
                name: f"{name.lower()}.{t}" for name in ("MUL", "ADD", "SUB", "NEG", "ABS", "MAX")
            }
            words |= {
                "T": t,
                "FMA": f"fma.rn.{t}",
                "MOV": f"mov.b{bits}",
                "XOR": f"xor.b{bits}",
                "STORE": f"st.volatile.global.b{bits} [G], e",
                "SLOW": (
                    "mov.u32 r, %nctaid.y; slow: st.volatile.global.b32 [G], r; "
                    "add.u32 r, r, 1; setp.lt.u32 q, r, 3; @q bra slow"
                ),
                "LOOP": "mov.u32 r, %nctaid.y; again:",
                "AGAIN": "add.u32 r, r, 1; setp.lt.u32 q, r, 4; @q bra again",
            }
            text = "".join(words.get(part, part) for part in re.split(r"\b", pattern))
            start = f".reg .b{bits} x, y, z; "
            if "@p" in text:
                start += f"setp.lt.u{bits} p, a, b; "
            yield forms(f"b{bits}" + f" tame_{t}" * 4, start + text)
