"""Writes what registers.cu needs: the kernels for forms.py, and their operands.

python3 generate.py FOLDER
"""

import re
import struct
import sys
from pathlib import Path

from forms import FORMS
from operands import CASES, column, register_bits

FORMS_PER_KERNEL = 64  # nvcc is slower both with many kernels and with huge ones
SCRATCH_REGISTERS = ".reg .pred p, q; .reg .b16 h; .reg .b32 r; .reg .b64 w;"
SCRATCH_MEMORY = ".reg .b64 G, S; .local .align 16 .b8 L[32]; mov.b64 G, %5; mov.b64 S, %6;"
COLUMNS = sorted({(kind, at) for form in FORMS for at, kind in enumerate(form.inputs)})


def declare(name, kind):
    return f".reg .pred {name};" if kind == "pred" else f".reg .b{register_bits(kind)} {name};"


def assembly(form):
    """Every operand reaches the asm statement, and leaves it, in 64 bits."""
    lines = [SCRATCH_REGISTERS, declare("d", form.result)]
    if re.search(r"\b[GSL]\b", form.text):
        lines.append(SCRATCH_MEMORY)
    for number, (name, kind) in enumerate(zip("abce", form.inputs), 1):
        lines.append(declare(name, kind))
        if kind == "pred":
            lines.append(f"setp.ne.u64 {name}, %{number}, 0;")
        else:
            lines.append(f"cvt.u{register_bits(kind)}.u64 {name}, %{number};")
    lines.append(form.text.replace("%", "%%") + ";")
    if form.result == "pred":
        lines.append("selp.u64 %0, 1, 0, d;")
    else:
        lines.append(f"cvt.u64.u{register_bits(form.result)} %0, d;")
    return "{ " + " ".join(lines) + " }"


def source():
    yield f"constexpr unsigned cases = {CASES};"
    yield f"constexpr unsigned operand_columns = {len(COLUMNS)};"
    for first in range(0, len(FORMS), FORMS_PER_KERNEL):
        yield f"__global__ void forms_from_{first}(Run run) {{"
        yield "  Thread thread(run);\n  switch (run.form) {"
        for index, form in enumerate(FORMS[first : first + FORMS_PER_KERNEL], first):
            yield f'    case {index}: EXECUTE(thread, "{assembly(form)}"); break;'
        yield "  }\n  thread.store_result(run);\n}"
    yield "const Form forms[] = {"
    for index, form in enumerate(FORMS):
        used = ", ".join(str(COLUMNS.index((kind, at))) for at, kind in enumerate(form.inputs))
        yield f'  {{"{form.name}", forms_from_{index - index % FORMS_PER_KERNEL}, {{{used}}}}},'
    yield "};"


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "forms.inc").write_text("\n".join(source()) + "\n")
    values = [value for kind, at in COLUMNS for value in column(kind, at)]
    (folder / "operands.bin").write_bytes(struct.pack(f"<{len(values)}Q", *values))
