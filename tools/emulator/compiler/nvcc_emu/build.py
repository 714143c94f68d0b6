"""Compiles and links."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .command import FOR_PTXAS, FOR_TARGETS, LIBRARIES, Command
from .device_code import REGISTRATION, add_device_code, assemble
from .targets import choose_target

NOT_FOR_COMPILER = (
    "file o odir c link lib run run-args shared r keep save-temps keep-dir"
    f" {FOR_PTXAS} {FOR_TARGETS}"
)


def compile_file(command: Command, source: str, output: str, folder: Path) -> None:
    # Reports name the host's lines too, and a tail call would hide its line.
    words = [] if command.has("g") else ["-Xcompiler", "-g1"]
    words += command.without(NOT_FOR_COMPILER)
    host = "-fno-optimize-sibling-calls,-fno-lto"
    target = choose_target(command)
    architecture = [f"-arch=compute_{target.ptx}", f"-code=compute_{target.ptx}"]
    words += [*architecture, "-Xcompiler", host, source, "-o", output]
    if not command.has("dc dw"):
        words.append("-c")
    if command.language(source) != "cu" or command.has("dryrun"):
        command.nvcc(words)
        return

    ptx_file = folder / f"{Path(source).stem}.ptx"
    (folder / "crt").mkdir(parents=True)
    (folder / "crt" / "host_runtime.h").write_text(REGISTRATION)
    if target.note:
        print(f"nvcc-emu: note: {target.note}", file=sys.stderr)
    command.nvcc(
        [*words, *([] if command.has("G") else ["-lineinfo"]), "--keep", "--keep-dir", str(folder)]
    )
    if command.has("keep save-temps"):
        for file in folder.glob("*.*"):
            shutil.copy(file, command.value("keep-dir") or ".")

    if not Path(output).is_file():  # /dev/null
        return
    try:
        plain_ptx = folder / "plain" / ptx_file.name if command.has("G") else ptx_file
        if command.has("G"):
            plain_ptx.parent.mkdir()
            options = command.without(f"{NOT_FOR_COMPILER} G dc dw MD MMD MF MT MP v")
            options += ["-rdc=true"] if command.has("dc") and not command.has("rdc") else []
            command.nvcc([*options, *architecture, "-w", "-ptx", source, "-o", str(plain_ptx)])
        add_device_code(command, target, ptx_file, plain_ptx, output)
    except subprocess.CalledProcessError:
        Path(output).unlink(missing_ok=True)
        raise


def link(command: Command, folder: Path) -> None:
    words = [
        "-arch=compute_75",
        "-L",
        str(LIBRARIES),
        "-nodlink",
        "-cudart=none",
        "-cudadevrt=none",
    ]
    for index, argument in enumerate(command.arguments):
        if argument.name == "file" and command.language(argument.value):
            output = str(folder / f"{index}.o")
            compile_file(command, argument.value, output, folder / str(index))
            words.append(output)
        elif argument.name == "file" and (LIBRARIES / Path(argument.value).name).is_file():
            words.append(str(LIBRARIES / Path(argument.value).name))
        elif (
            argument.name
            not in f"x MD MMD MF MT MP keep save-temps {FOR_PTXAS} {FOR_TARGETS}".split()
        ):
            words += argument.words
    # CMake copies these into its link commands, where -lcudart might find the toolkit's library.
    command.nvcc([*words, "-lcudaemu", "-lrt", "-lpthread", "-ldl"])


def build(command: Command, folder: Path) -> None:
    compiles = command.has("c dc dw")
    nvcc_refuses = compiles and command.has("o") and len(command.files) > 1
    if not command.files or nvcc_refuses or command.has("E M MM cuda cubin fatbin ptx optix-ir"):
        command.nvcc([f"-arch=sm_{choose_target(command).ptx}", *command.without(FOR_TARGETS)])
    elif compiles:
        for index, source in enumerate(command.files):
            output = command.output(f"{Path(source).stem}.o")
            compile_file(command, source, output, folder / str(index))
    elif command.has("dlink"):  # the emulator links device code when the program runs
        objects = [file for file in command.files if command.language(file)]
        for index, source in enumerate(objects):
            objects[index] = str(folder / f"{index}.o")
            compile_file(command, source, objects[index], folder / str(index))
        assemble(command, "", objects, command.output("a_dlink.o"), folder)
    else:
        link(command, folder)


def main() -> int:
    try:
        # nvcc reads these too, and must not see the options that are left out.
        before, after = (
            shlex.split(os.environ.pop(f"NVCC_{place}_FLAGS", ""))
            for place in ("PREPEND", "APPEND")
        )
        words = sys.argv[1:]
        if words and Path(words[0]).name == "nvcc":  # as CMake's CUDA_COMPILER_LAUNCHER
            del words[0]
        with tempfile.TemporaryDirectory(prefix="nvcc-emu-") as folder:
            build(Command(before + words + after), Path(folder))
    except subprocess.CalledProcessError as error:
        return error.returncode if error.returncode > 0 else 128 - error.returncode
    except (OSError, ValueError) as error:
        print(f"nvcc-emu: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
