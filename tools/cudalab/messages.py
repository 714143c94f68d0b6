"""Gives every message about a line of code the form that editors jump to: FILE:LINE: error: TEXT,
at the start of a line. GCC and the emulator write that already."""

import re

# As in "a.cu(12): warning #177-D: variable ...". The number is what -diag-suppress takes.
NVCC_MESSAGE = re.compile(
    r"^(\S.*?)\((\d+)\): (?:catastrophic )?(error|warning|note)(?: #(\d+)(?:-D)?)?: (.*)", re.M
)
# What ./lab check says before a report, as in "with n = 33: a.cu:12: error: ...".
CIRCUMSTANCES = re.compile(r"\A((?:on the GPU, )?with [^:\n]*:|on the GPU,) (?=[^:\n]+:\d+: )")


def from_nvcc(output: str) -> str:
    def rewritten(message: re.Match[str]) -> str:
        file, line, severity, number, text = message.groups()
        return f"{file}:{line}: {severity}: {text}" + (f" [#{number}]" if number else "")

    return NVCC_MESSAGE.sub(rewritten, output)


def with_place_first(reason: str) -> str:
    return CIRCUMSTANCES.sub(r"\1\n", reason)
