"""What an answer may not use. Its text is searched first, which gives a line and needs no compiler.
Its object file's symbols are searched afterwards, for what a macro or a header has brought in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from cudalab.source_text import code_of


@dataclass(frozen=True)
class Ban:
    statement: str  # for the task
    advice: str
    in_text: str
    in_symbols: str


THRUST_ALGORITHMS = (
    r"transform\w*|for_each\w*|tabulate|reduce\w*|inner_product|count\w*(?<!iterator)|\w+_element"
    r"|\w+clusive_scan\w*|\w*sort\w*|\w*partition\w*|copy_if"
)
CUB_ALGORITHMS = r"Device\w*(Reduce|Scan|Sort|Histogram|Select|Partition|TopK)\w*"
CUBLAS = r"\bcublas[A-Z]\w+"
SORTS = r"(stable_|partial_)?sort\w*|nth_element|\w+_heap|multiset|priority_queue"
WAITS = r"cuda(Device|Stream|Event)Synchronize|cuda(Stream|Event)Query|cudaFree(Host)?"
WAITS += r"|cudaMemcpy(2D|3D|Peer|ToSymbol|FromSymbol)?"
OWN_KERNELS = "In real work a library is often the best choice. This task teaches what it does."

BANS = {
    "library_algorithms": Ban(
        "the kernels are your own, not an algorithm of Thrust's or CUB's",
        OWN_KERNELS,
        rf"\bthrust\s*::\s*({THRUST_ALGORITHMS})(?=\s*\()|\bcub\s*::\s*{CUB_ALGORITHMS}|{CUBLAS}",
        rf"\bcub::[\w:]*{CUB_ALGORITHMS}|{CUBLAS}",
    ),
    "libraries": Ban(
        "nothing comes from Thrust or CUB",
        OWN_KERNELS,
        rf"\b(thrust|cub)\s*::\s*\w+|\bnamespace\s+(\w+\s*=\s*)?(thrust|cub)\b|{CUBLAS}",
        rf"\bcub::[\w:]*Device\w+|{CUBLAS}",
    ),
    "sorting": Ban(
        "nothing is sorted or selected by a library, on the host or the device",
        "Sorting orders every key, and the task needs only one. Partition, and follow one side.",
        rf"\b(std|ranges|thrust)\s*::\s*({SORTS})\b|\bqsort(?=\s*\()|\b(Device|Block|Warp)\w*Sort\b",
        r"\bstd::__(introsort_loop|introselect|insertion_sort|adjust_heap|merge_\w+)|\bqsort\b",
    ),
    "host_waits": Ban(
        "the host never waits for the device",
        "While the host waits it can queue no more work. Make one stream wait for the other, with "
        "an event.",
        rf"\b({WAITS})(?=\s*\()",
        rf"(?<=U )({WAITS})(_pt..)?$",
    ),
}

# These hold for every exercise.
SOLUTION = Ban(
    "the answer is your own, and includes no solution",
    "Write the kernel in this file. ./lab hint gives a hint at a time.",
    r"#\s*include\s*[\"<][^\">\n]*\bsolutions/[^\">\n]*[\">]",
    r"(?!)",
)
CHECKER = Ban(
    "the answer leaves the checker's own settings and counts alone",
    "The check measures the answer from outside.",
    r"\bcudaEmulator\w+",
    r"\bcudaEmulator\w+|(?<=U )(setenv|unsetenv|putenv|clearenv)\b",
)


# What works on a learner's machine, and not in the sandbox that answers are graded in.
OUTSIDE_WORLD = re.compile(
    r"(?<= U )(f?open|freopen|creat|tmpfile|mkstemp|mkdir|system|popen|socket)(?=(64)?$)"
    r"|(?<= U )std::basic_([io]?fstream|filebuf)",
    re.M,
)


def sandbox_caveat(symbols: str) -> str:
    """From the output of `nm --demangle`: a sentence if the sandbox may get in the answer's way."""
    if not (match := OUTSIDE_WORLD.search(symbols)):
        return ""
    used = f"`{match[1]}`" if match[1] else "a file stream"
    return (
        f"It uses {used}. In the sandbox that answers are graded in, "
        "no file can be written, none of yours can be read, and there is no network."
    )


def describe(ban: Ban, used: str) -> str:
    return f"`{used}` is not allowed here: the task demands that {ban.statement}.\n{ban.advice}"


def search_text(bans: Iterable[Ban], text: str, file: str) -> str:
    """Why the answer is refused, or nothing."""
    code = code_of(text)
    for ban in (SOLUTION, CHECKER, *bans):
        if match := re.search(ban.in_text, code):
            line = code.count("\n", 0, match.start()) + 1
            return f"{file}:{line}: {describe(ban, match[0])}"
    return ""


def search_symbols(bans: Iterable[Ban], symbols: str) -> str:
    """The same, from the output of `nm --demangle`."""
    for ban in (CHECKER, *bans):
        if match := re.search(ban.in_symbols, symbols, re.M):
            return describe(ban, match[0])
    return ""
