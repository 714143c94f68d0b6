"""Does the work of ptxas and the device linker, for one object file."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from .command import FOR_PTXAS, NVCC, Command
from .plain_twin import read_only_parameters
from .targets import Target

# The code that nvcc generates for a file includes "crt/host_runtime.h", and finds this beside it.
# The section is filled once the object file has been made.
SECTION = ".rodata.emulator_ptx"
REGISTRATION = rf"""
#pragma GCC system_header
#include <crt/host_runtime.h>
#if defined(__cudaRegisterBinary) && !defined(__EMULATOR_REGISTRATION)
#define __EMULATOR_REGISTRATION
asm(".pushsection {SECTION},\"a\"\n__emulator_ptx:\n.byte 0\n.popsection");
extern "C" __attribute__((visibility("hidden"))) const char __emulator_ptx[];
extern "C" __attribute__((visibility("default")))
void** __cudaEmulatorRegisterPtx(const char*, const void*);
// Only the toolkit's own runtime has this function.
__attribute__((weak, visibility("hidden"))) void __emulator_real() asm("__cudaRegisterHostVar");
#undef __cudaRegisterBinary
#undef ____cudaRegisterLinkedBinary
#define __cudaRegisterBinary(X) \
  ((void (*)(void**))(X))(__cudaFatCubinHandle = \
    __cudaEmulatorRegisterPtx(__emulator_ptx, (const void*)__emulator_real))
#define ____cudaRegisterLinkedBinary __cudaRegisterBinary
#endif
"""

SYMBOL = re.compile(
    r"^\.(visible|weak|extern)\s+(?:\.entry|\.func\s*(?:\.attribute\s*\(.*?\)\s*)?(?:\([^)]*\))?"
    r"|\.(?:global|const)(?:\s+\.\S+|\s+\d+)+)\s*([\w$]+)",
    re.MULTILINE,
)
SYSTEM_FUNCTION = re.compile(r"(__)?cuda[A-Z_].*|__nv\w*|vprintf|malloc|free|__assertfail")
RESOURCES = re.compile(
    r"Function properties for (\S+?)(\$\d+)?\s+(?:ptxas\s*\.\s*)?"
    r"(\d+) bytes stack frame, (\d+) bytes spill stores.*"
    r"(?:\n.*Used (\d+) registers)?"
)
LOCAL_ALIGNMENT = re.compile(
    r"^(?:\.\w+ +)?\.func\s+(?:\([^)]*\)\s*)?([\w$]+)[^{;]*\{\s*\.local \.align (\d+)", re.MULTILINE
)


def assemble(command: Command, text: str, objects: list[str], output: str, folder: Path) -> None:
    """Makes one object file from assembly text and other object files."""
    source = folder / "symbols.s"
    source.write_text(text + '\n.section .note.GNU-stack,"",%progbits\n')
    compiler = command.host_compiler()
    subprocess.run([compiler, "-r", "-nostdlib", *objects, source, "-o", output], check=True)


def device_symbols(ptx: str) -> str:
    """Mirrors a file's device symbols as host symbols.

    The host's linker then does the device linker's job: it takes from a static library the members
    that device code needs, and reports what is missing or defined twice.
    """
    lines = [".data"]
    for linkage, name in sorted(set(SYMBOL.findall(ptx))):
        symbol = f'"{name}.device"'
        if linkage != "extern":
            lines += [f"{'.weak' if linkage == 'weak' else '.globl'} {symbol}", f"{symbol}:"]
        elif not SYSTEM_FUNCTION.fullmatch(name):
            lines += [".balign 8", f".quad {symbol}"]
    return "\n".join(lines)


def resources(command: Command, target: Target, ptx_file: Path, relocatable: bool) -> str:
    """Runs ptxas, for its errors and for what it says of each function's registers and stack."""
    options = [
        "-cubin",
        f"-arch=sm_{target.machine}",
        f"-rdc={str(relocatable).lower()}",
        "-Xptxas=-v",
    ]
    options += command.only(f"{FOR_PTXAS} ccbin")
    words = [*options, str(ptx_file), "-o", str(ptx_file.with_suffix(".unused"))]
    done = subprocess.run(
        [NVCC, *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode != 0 or command.has("Xptxas res-usage"):
        sys.stderr.write(done.stdout)
    done.check_returncode()
    # nvcc and ptxas both make copies of a function, as NAME$1. The last directive for a name holds:
    # the largest, or for -G, whose code does not show which copy a call would reach, the smallest.
    is_for_debugger = command.has("G")
    ptx = ptx_file.read_text(errors="replace")
    in_ptx = set() if is_for_debugger else set(re.findall(r"\b\w+\$\d+", ptx))
    found = RESOURCES.findall(done.stdout)
    found.sort(key=lambda said: int(said[2]), reverse=is_for_debugger)
    # A frame's size includes room to align it, which the deeper calls of a recursion do not take.
    alignments = dict(LOCAL_ALIGNMENT.findall(ptx))
    directives = ""
    for name, copy, stack, spilled, used in found:
        function = name + copy if name + copy in in_ptx else name
        frame = int(stack) - int(stack) % int(alignments.get(function, 1))
        directives += f".resources {function}, {used or 0}, {frame}, {spilled};\n"
    return directives


def add_device_code(
    command: Command, target: Target, ptx_file: Path, plain_ptx: Path, output: str
) -> None:
    """`plain_ptx` is compiled without -G, which would ask for more registers and stack."""
    ptx, folder = ptx_file.read_bytes(), ptx_file.parent
    relocatable = command.has("dc") or command.value("rdc") == "true"
    # These directives are our own; src/ptx/syntax.hpp describes them.
    added = f"\n.runs_on {', '.join(map(str, target.runs_on or [0]))};\n"
    if command.value("fmad") == "false":
        added += ".unfused;\n"
    if b".entry" in ptx or b".func" in ptx or b".const" in ptx:
        added += resources(command, target, plain_ptx, relocatable)
    if command.has("G"):
        added += read_only_parameters(plain_ptx.read_text(errors="replace"))
    (folder / "section").write_bytes(ptx + added.encode() + b"\0")
    if SECTION.encode() in Path(output).read_bytes():
        objcopy = subprocess.check_output(
            [command.host_compiler(), "-print-prog-name=objcopy"], text=True
        )
        subprocess.run(
            [objcopy.strip(), "--update-section", f"{SECTION}={folder / 'section'}", output],
            check=True,
        )
    if relocatable:
        compiled = str(shutil.copy(output, folder / "compiled.o"))
        assemble(command, device_symbols(ptx.decode(errors="replace")), [compiled], output, folder)
