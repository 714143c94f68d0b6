"""Builds any CUDA program from its files, and runs programs as a shell would."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn, TextIO

from cudalab.build_folder import BuildFolder
from cudalab.exercises.answers import answer_in_file
from cudalab.messages import from_nvcc
from cudalab.project import ROOT, note, refuse
from cudalab.source_text import code_of

# A lesson's program starts with its own command, which says what it must be linked with.
HEADER_COMMAND = re.compile(r"^//   nvcc (.*)", re.MULTILINE)


def sources_among(words: Sequence[str]) -> list[Path]:
    return [Path(word) for word in words if word.endswith(".cu") and not word.startswith("-")]


def has_main(source: Path) -> bool:
    return bool(re.search(r"\bmain\s*\(", code_of(source.read_text(errors="replace"))))


def compiler(build: Path) -> list[str]:
    if build.name == "cpu":
        is_built = (build / "emulator/lib/libcudaemu.so").exists()
        BuildFolder(build).build(["cudaemu"], quiet=is_built, has_kernels=False)
        return [str(build / "emulator" / "bin" / "nvcc-emu")]
    return ["nvcc"]


def default_options(build: Path, given: Sequence[str], sources: Sequence[Path]) -> list[str]:
    """nvcc objects to an option that is given twice, so each default yields to the user's own."""
    defaults = {"-std|--std": "-std=c++20", r"-O\d?|--optimize": "-O2"}
    defaults["-G|--device-debug|-lineinfo"] = "-lineinfo"
    if build.name == "gpu":
        defaults["-arch|--gpu-architecture|-gencode|--generate-code"] = "-arch=native"
    for source in sources:
        for command in HEADER_COMMAND.findall(source.read_text(errors="replace")):
            for option in command.split():
                if re.fullmatch(r"-l(?!ineinfo)\w+|-rdc=true", option):
                    defaults[option.partition("=")[0]] = option
    names = [word.partition("=")[0] for word in given]
    options = [
        option
        for spellings, option in defaults.items()
        if not any(re.fullmatch(spellings, name) for name in names)
    ]
    stb = BuildFolder(build).setting("LAB_stb_HEADERS")
    return [*options, "-I", str(ROOT), *(["-I", stb] if Path(stb or "-").is_dir() else [])]


def about_main(linker_output: str, sources: Sequence[Path]) -> str:
    """A sentence in place of the linker's words, if they are about `main`."""
    if re.search(r"multiple definition of .main'", linker_output):
        return "more than one of these files has a main function, and a program has only one"
    if not re.search(r"undefined reference to .main'", linker_output):
        return ""
    if answer_in_file(sources[0]):
        return (
            f"an exercise has no main function, since its check calls it: ./lab check {sources[0]}"
        )
    return f"there is no main function in {', '.join(map(str, sources))}, and a program needs one"


@contextmanager
def built_program(build: Path, words: Sequence[str]) -> Iterator[str]:
    """`words` are files and options for nvcc. The program lasts as long as the `with`."""
    sources = sources_among(words)
    for source in sources:
        if not source.is_file():
            refuse(f"there is no file {source}")
    if {"-o", "--output-file"} & {word.partition("=")[0] for word in words}:
        refuse("the program is not kept, so -o has no use here. To keep it, see docs/nvcc-emu.md")
    with tempfile.TemporaryDirectory(prefix="cuda-lab-") as folder:
        program = str(Path(folder, sources[0].stem))
        done = subprocess.run(
            [*compiler(build), *words, *default_options(build, words, sources), "-o", program],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "LANGUAGE": "en"},  # so that the linker's words can be recognized
            errors="replace",
            check=False,
        )
        if sentence := about_main(done.stdout, sources):
            note(sentence)
        else:
            print(from_nvcc(done.stdout), end="", file=sys.stderr, flush=True)
        if done.returncode != 0:
            sys.exit(1)
        yield program


def run_program(
    command: Sequence[str],
    environment: Mapping[str, str] | None = None,
    output: TextIO | None = None,
) -> int:
    """Returns the exit status as a shell would. Ctrl-C is the program's to answer."""
    with subprocess.Popen(command, env=environment, stdout=output) as process:
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        on_terminate = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        status = process.wait()
    signal.signal(signal.SIGINT, on_interrupt)
    signal.signal(signal.SIGTERM, on_terminate)
    if status < 0 and -status not in (signal.SIGINT, signal.SIGPIPE):
        note(f"the program ended: {signal.strsignal(-status)}")
    return status if status >= 0 else 128 - status


def become(command: Sequence[str]) -> NoReturn:
    """Replaces this process with the program."""
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execvp(command[0], list(command))
