"""A compiler launcher: builds a .cu file with g++, and passes any other file straight through.

The file is preprocessed, its CUDA syntax is rewritten to C++, and the result is compiled with
ThreadSanitizer's instrumentation, whose hooks the emulator supplies.
"""

import subprocess
import sys
from pathlib import Path

from rewrite import RewriteError, rewrite

PREPROCESS = [
    "-E",
    "-include",
    "emulator/language.hpp",
    "-ftrack-macro-expansion=0",  # or text from our macros would count as a system header's
]
COMPILE = [
    "-O1",  # more would load and store where the source does not, and so invent races
    "-fsanitize=thread",
    "--param=tsan-instrument-func-entry-exit=0",
    "-Wno-unknown-pragmas",
]
DEPENDENCY_FLAGS = {"-MD": 0, "-MT": 1, "-MF": 1}  # with the number of words that follow each


def without(command: list[str], flags: dict[str, int]) -> list[str]:
    kept = list(command)
    for flag, operands in flags.items():
        if flag in kept:
            place = kept.index(flag)
            del kept[place : place + 1 + operands]
    return kept


def main(command: list[str]) -> int:
    source = command[command.index("-c") + 1]
    if not source.endswith(".cu"):
        return subprocess.call(command)

    rewritten = Path(command[command.index("-o") + 1] + ".ii")
    status = subprocess.call([*without(command, {"-o": 1}), *PREPROCESS, "-o", str(rewritten)])
    if status != 0:
        return status
    try:
        rewritten.write_text(rewrite(rewritten.read_text("latin-1")), "latin-1")
    except RewriteError as error:
        print(error, file=sys.stderr)
        return 1
    rest = without(command, {**DEPENDENCY_FLAGS, "-x": 1, "-c": 1})
    status = subprocess.call([*rest, *COMPILE, "-c", str(rewritten)])
    rewritten.unlink()
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
