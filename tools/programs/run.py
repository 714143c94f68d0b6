"""./lab run FILE.cu... [NVCC OPTIONS] [-- ARGUMENTS]: builds any CUDA program, and runs it."""

from __future__ import annotations

import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TextIO

from build_folder import ROOT, BuildFolder

# A lesson's program starts with its own command, which says what it must be linked with.
HEADER_COMMAND = re.compile(r"^//   nvcc (.*)", re.MULTILINE)


def refuse(message: str) -> int:
    print(f"lab: {message}", file=sys.stderr)
    return 2


def split_arguments(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Returns what is for nvcc, and what is for the program."""
    place = words.index("--") if "--" in words else len(words)
    return list(words[:place]), list(words[place + 1 :])


def build_quietly(build: Path, target: str, product: Path) -> None:
    """Shows the build only if it is the first, which is long, or if it fails."""
    done = BuildFolder(build).build([target], capture=product.exists())
    if done.returncode != 0:
        sys.exit(done.stdout or 1)


def compiler(build: Path) -> list[str]:
    if build.name == "cpu":
        build_quietly(build, "cudaemu", build / "emulator" / "lib" / "libcudaemu.so")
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
    stb = BuildFolder(build).setting("LAB_stb_INCLUDE_DIR")
    return [*options, "-I", str(ROOT), *(["-I", stb] if Path(stb or "-").is_dir() else [])]


def run_program(
    command: Sequence[str],
    environment: Mapping[str, str] | None = None,
    output: TextIO | None = None,
) -> int:
    """Returns the exit status as a shell would. Ctrl-C is the program's to answer."""
    with subprocess.Popen(command, env=environment, stdout=output) as process:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        status = process.wait()
    if status < 0 and -status not in (signal.SIGINT, signal.SIGPIPE):
        print(f"lab: the program ended: {signal.strsignal(-status)}", file=sys.stderr)
    return status if status >= 0 else 128 - status


def build_and_run(
    build: Path,
    words: Sequence[str],
    environment: Mapping[str, str] | None = None,
    output: TextIO | None = None,
) -> int:
    options, arguments = split_arguments(words)
    sources = [Path(word) for word in options if word.endswith(".cu") and word[0] != "-"]
    for source in sources:
        if not source.is_file():
            return refuse(f"there is no file {source}")
    if {"-o", "--output-file"} & {word.partition("=")[0] for word in options}:
        return refuse(
            "the program is not kept, so -o has no use here. To keep it, see docs/nvcc-emu.md"
        )
    with tempfile.TemporaryDirectory(prefix="cuda-lab-") as folder:
        program = str(Path(folder, sources[0].stem))
        command = [*compiler(build), *options, *default_options(build, options, sources)]
        if subprocess.call([*command, "-o", program], stdin=subprocess.DEVNULL, stdout=sys.stderr):
            return 1
        return run_program([program, *arguments], environment, output)


if __name__ == "__main__":
    sys.exit(build_and_run(Path(sys.argv[1]), sys.argv[2:]))
