"""Makes up kernels with branches, loops and calls, and runs them both here and on the emulator.

Each change of a variable in a thread's trace must be one that the source makes, on that line and in
that order. nvcc's own ranges for a variable are not enough, once lanes take different paths.
"""

import os
import random
import re
import subprocess

KERNELS = 8
NAMES = ["a", "b", "c", "pair[0]", "pair[1]"]
PROLOGUE = """\
__device__ int mix(int x, int y) { return x > y ? x - y : y % 5; }
__device__ __forceinline__ int scale(int x, int y) { return x * 3 % 11 + y % 2; }""".splitlines()
FUNCTIONS = {
    "mix": lambda x, y: x - y if x > y else y % 5,
    "scale": lambda x, y: x * 3 % 11 + y % 2,
}


class Kernel:
    """Its statements are functions of a thread's variables, which yield the changes they make."""

    def __init__(self, number, lines):
        self.random, self.lines = random.Random(number), lines
        self.add(f"__global__ void kernel{number}(int* out) {{")
        self.add("int t = threadIdx.x;")
        self.add("int pair[2];")
        body = [
            self.assignment(name, f"t % {3 + i}", "" if "[" in name else "int ")
            for i, name in enumerate(NAMES)
        ]
        self.body = body + self.block(0)
        self.add(f"out[t] = {' + '.join(NAMES)};")
        self.add("}")

    def add(self, text):
        self.lines.append(text)
        return len(self.lines)

    def expression(self):
        x, y, constant = *self.random.choices([*NAMES, "t"], k=2), self.random.randrange(9)
        forms = [
            x,
            f"{constant}",
            f"({x} + {y} * {constant}) % 23",
            f"mix({x}, {y})",
            f"scale({x}, {y})",
        ]
        return self.random.choice(forms)

    def assignment(self, name, expression, declaration=""):
        line = self.add(f"{declaration}{name} = {expression};")
        self.add(f"out[t] = {name};")  # or nvcc may drop it

        def run(values):
            value = evaluate(expression, values)
            # A store to an array is shown even if it changes nothing.
            if values.get(name) != value or "[" in name:
                yield line, name, value
            values[name] = value

        return run

    def branch(self, depth):
        condition = f"{self.expression()} > {self.random.choice(NAMES)}"
        self.add(f"if ({condition}) {{")
        then = self.block(depth + 1)
        self.add("} else {")
        otherwise = self.block(depth + 1) if self.random.random() < 0.6 else []
        self.add("}")
        return lambda values: run_all(then if evaluate(condition, values) else otherwise, values)

    def loop(self, depth):
        self.add(f"for (int i{depth} = 0; i{depth} < t % 3; ++i{depth}) {{")
        body = self.block(depth + 1)
        self.add("}")
        return lambda values: run_all(body * (values["t"] % 3), values)

    def block(self, depth):
        def plain(_):
            return self.assignment(self.random.choice(NAMES), self.expression())

        kinds = [plain] * 3 + ([self.branch, self.branch, self.loop] if depth < 3 else [])
        return [
            self.random.choice(kinds)(depth)
            for _ in range(6 if depth == 0 else self.random.randint(1, 3))
        ]


def evaluate(expression, values):
    return eval(
        expression, FUNCTIONS | values | {"pair": [values.get(f"pair[{i}]") for i in (0, 1)]}
    )


def run_all(statements, values):
    for statement in statements:
        yield from statement(values)


def changes_in(trace):
    line = 0
    for text in trace.splitlines():
        if step := re.match(r"\S+:(\d+): lane", text):
            line = int(step[1])
        elif (change := re.fullmatch(r"    (\S+) = (\d+)", text)) and change[1] in NAMES:
            yield line, change[1], int(change[2])


def test_the_trace_has_the_changes_that_the_source_makes(tmp_path):
    lines = list(PROLOGUE)
    kernels = [Kernel(number, lines) for number in range(KERNELS)]
    launches = "".join(f"kernel{number}<<<1, 32>>>(out);" for number in range(KERNELS))
    lines.append(f"int main() {{ int* out; cudaMalloc(&out, 128); {launches} cudaFree(out); }}")
    (tmp_path / "made.cu").write_text("\n".join(lines))
    subprocess.run(
        [os.environ["NVCC_EMU"], "-G", "made.cu", "-o", "made"], cwd=tmp_path, check=True
    )

    for number, kernel in enumerate(kernels):
        for thread in 0, 1, 2, 5, 13, 31:
            environment = os.environ | {
                "LAB_TRACE": f"kernel=kernel{number},thread={thread},limit=99999"
            }
            done = subprocess.run(
                ["./made"],
                cwd=tmp_path,
                env=environment,
                capture_output=True,
                text=True,
                check=True,
            )
            assert list(changes_in(done.stderr)) == list(run_all(kernel.body, {"t": thread})), (
                number,
                thread,
            )
