"""A command line of nvcc's, and the real nvcc."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# A folder that is laid out like a toolkit: see cmake/toolkit-layout.cmake.
LAYOUT = Path(__file__).resolve().parent.parent
LIBRARIES = LAYOUT / "lib64"
NVCC = (LAYOUT / "real-nvcc").resolve()

# nvcc's options that take a value, as short and long names.
WITH_VALUE = """
    o:output-file include:pre-include l:library D:define-macro U:undefine-macro I:include-path
    isystem:system-include L:library-path odir:output-directory ccbin:compiler-bindir
    arbin:archiver-binary cudart cudadevrt ldir:libdevice-directory target-dir:target-directory
    opt-info:optimization-info O:optimize Ofc:Ofast-compile dopt ftemplate-backtrace-limit
    ftemplate-depth x std m:machine Xcompiler:compiler-options Xlinker:linker-options
    Xarchive:archive-options Xptxas:ptxas-options Xnvlink:nvlink-options Xcudafe Xcicc Xfatbin
    static-global-template-stub device-entity-has-hidden-visibility t:threads split-compile
    split-compile-extended fdevice-time-trace keep-dir time run-args MF:dependency-output
    MT:dependency-target-name arch:gpu-architecture code:gpu-code gencode:generate-code
    rdc:relocatable-device-code e:entries maxrregcount ftz prec-div prec-sqrt fmad default-stream
    Werror diag-error diag-suppress diag-warn hls:host-linker-script brief-diag:brief-diagnostics
    jtd:jump-table-density device-stack-protector compress-mode frandom-seed sanitize
    optf:options-file
"""
# Those without a value that matter here.
WITHOUT_VALUE = """
    c:compile dc:device-c dw:device-w dlink:device-link link lib run shared E:preprocess
    M:generate-dependencies MM:generate-nonsystem-dependencies cuda cubin fatbin ptx optix-ir ltoir
    MD:generate-dependencies-with-compile MMD:generate-nonsystem-dependencies-with-compile
    MP:generate-dependency-targets g:debug G:device-debug lineinfo:generate-line-info keep
    save-temps dlto:dlink-time-opt lto gen-opt-lto v:verbose dryrun nodlink:no-device-link
    res-usage:resource-usage r:relocatable-link objtemp:objdir-as-tempdir
"""
# They concern machine code and NVIDIA's runtime library.
IGNORED = "dopt lineinfo dlto lto gen-opt-lto cudart cudadevrt nodlink objtemp Xnvlink"
FOR_TARGETS = "arch code gencode"
FOR_PTXAS = "Xptxas res-usage maxrregcount"


class Argument(NamedTuple):
    name: str  # an option's short name; "file" for an input, and "" for any other option
    value: str
    words: list[str]  # as they were given


def spellings(table: str) -> dict[str, str]:
    names = [entry.split(":") for entry in table.split()]
    return {spelling: n[0] for n in names for spelling in (f"-{n[0]}", f"--{n[-1]}")}


def parse(words: list[str]) -> list[Argument]:
    with_value, without_value = spellings(WITH_VALUE), spellings(WITHOUT_VALUE)
    arguments: list[Argument] = []
    rest = iter(words)
    for word in rest:
        option, equals, value = word.partition("=")
        if option in with_value:
            given = [word] if equals else [word, value := next(rest, "")]
            if with_value[option] == "optf":
                for file in value.split(","):
                    arguments += parse(shlex.split(Path(file).read_text()))
            else:
                arguments.append(Argument(with_value[option], value, given))
        elif word in without_value:
            arguments.append(Argument(without_value[word], "", [word]))
        elif word.startswith("-"):
            arguments.append(Argument("", "", [word]))
        else:
            arguments.append(Argument("file", word, [word]))
    return arguments


class Command:
    def __init__(self, words: list[str]) -> None:
        self.arguments = [a for a in parse(words) if a.name not in IGNORED.split()]
        self.files = [a.value for a in self.arguments if a.name == "file"]

    def has(self, names: str) -> bool:
        return any(a.name in names.split() for a in self.arguments)

    def value(self, name: str) -> str:
        return next((a.value for a in reversed(self.arguments) if a.name == name), "")

    def without(self, names: str) -> list[str]:
        return [word for a in self.arguments if a.name not in names.split() for word in a.words]

    def only(self, names: str) -> list[str]:
        return [word for a in self.arguments if a.name in names.split() for word in a.words]

    def host_compiler(self) -> str:
        compiler = self.value("ccbin") or os.environ.get("NVCC_CCBIN", "gcc")
        return os.path.join(compiler, "gcc") if os.path.isdir(compiler) else compiler

    def language(self, file: str) -> str:
        """Returns "cu", "c" or "c++", or nothing for a file that is only linked."""
        suffixes = {".cu": "cu", ".c": "c", ".cc": "c++", ".cpp": "c++", ".cxx": "c++"}
        return self.value("x") or suffixes.get(Path(file).suffix, "")

    def output(self, default_name: str) -> str:
        return self.value("o") or os.path.join(self.value("odir"), default_name)

    def nvcc(self, words: list[str]) -> None:
        if not self.has("v dryrun"):
            subprocess.run([NVCC, *words], check=True)
            return
        # CMake reads where the toolkit is from these lines, and must find the emulator's libraries.
        done = subprocess.run([NVCC, *words], stderr=subprocess.PIPE, check=False)
        top = os.fsencode(LAYOUT)
        for name, folder in (b"TOP", top), (b"NVVMIR_LIBRARY_DIR", top + b"/nvvm/libdevice"):
            if line := re.search(rb"^#\$ " + name + rb"=.*", done.stderr, re.MULTILINE):
                done.stderr = done.stderr.replace(line[0], b"#$ " + name + b"=" + folder)
        sys.stderr.buffer.write(done.stderr)
        sys.stderr.flush()
        done.check_returncode()
