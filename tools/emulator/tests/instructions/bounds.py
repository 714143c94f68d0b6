"""The error bounds that the PTX manual gives for the approximate instructions."""

import math

from operands import FLOATS, column


def quotient(a, b):
    if b != 0:
        return a / b
    return math.nan if a == 0 or math.isnan(a) else math.copysign(math.inf, a) * math.copysign(1, b)


def root(a):
    return math.nan if a < 0 else math.sqrt(a)


def logarithm(a):
    return -math.inf if a == 0 else math.nan if a < 0 else math.log2(a)


EXACT = {
    "rcp": lambda a: quotient(1, a),
    "div": quotient,
    "sqrt": root,
    "rsqrt": lambda a: quotient(1, root(a)),
    "sin": lambda a: math.nan if math.isinf(a) else math.sin(a),
    "cos": lambda a: math.nan if math.isinf(a) else math.cos(a),
    "lg2": logarithm,
    "ex2": lambda a: math.inf if a >= 1024 else 2.0**a,
    "tanh": math.tanh,
}


def is_approximate(form):
    return ".approx" in form.text or ".full" in form.text


def allowed_error(modifiers, number, inputs, exact):
    """None where the manual gives no bound."""
    name, size = modifiers[0], abs(inputs[0])
    exponent = max(math.frexp(exact)[1] - 1, 1 - number.bias) if exact else 1 - number.bias
    ulp = math.ldexp(1, exponent - number.fraction_bits)
    if number is FLOATS["bf16"]:
        return abs(exact) * 2**-7 if name == "ex2" else 2**-8
    if number.bits == 16:
        return max(abs(exact) * 2**-9.9, ulp) if name == "ex2" else 2**-10.987
    if number.bits == 64:  # the .ftz forms keep 20 bits of their result
        return abs(exact) * 2**-19 if "ftz" in modifiers else 2 * ulp
    if name in ("sin", "cos"):
        return 2**-20.5 if size <= 2 * math.pi else 2**-14.7 if size <= 100 * math.pi else None
    if name == "lg2":
        return 2**-22 * (1 if 0.5 < size < 2 else abs(exact))
    relative = {"sqrt": 2**-23, "rsqrt": 2**-22.9, "tanh": 2**-11}
    if name in relative:
        return abs(exact) * relative[name]
    return {"rcp": 1, "ex2": 2.5, "div": 2}[name] * ulp


def is_within_bound(modifiers, number, inputs, result):
    smallest_normal = math.ldexp(1, 1 - number.bias)
    flushes = "ftz" in modifiers
    if flushes:
        inputs = [math.copysign(0, x) if abs(x) < smallest_normal else x for x in inputs]
    exact = EXACT[modifiers[0]](*inputs)
    if modifiers[:2] == ["div", "approx"] and abs(inputs[1]) > 2**126:
        exact = inputs[0] * math.copysign(0, inputs[1])
    if math.isnan(exact) or math.isinf(exact):
        return math.isnan(result) if math.isnan(exact) else result == exact
    error = allowed_error(modifiers, number, inputs, exact)
    if error is None:
        return abs(result) <= 1
    if math.isinf(result):
        largest = number.decode(number.infinity - 1)
        return (result > 0) == (exact > 0) and abs(exact) + error >= largest
    if flushes and result == 0:
        return abs(exact) - error < smallest_normal
    return abs(result - exact) <= error


def first_violation(form, results):
    """Describes the first result that is out of bounds, if there is one."""
    modifiers = form.text.split()[0].split(".")
    number = FLOATS[form.result.removesuffix("x2")]
    columns = [column(kind, at) for at, kind in enumerate(form.inputs)]
    if number.bits == 64 and "ftz" in modifiers:  # these read only the upper 32 bits
        columns = [[word >> 32 << 32 for word in columns[0]]]
    for words in zip(*columns, results):
        for shift in (0, 16) if form.result.endswith("x2") else (0,):
            *inputs, result = [number.decode((word >> shift) % 2**number.bits) for word in words]
            if not is_within_bound(modifiers, number, inputs, result):
                return f"gives {result!r} for {inputs}"
    return None
