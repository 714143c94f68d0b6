"""Builds and runs the programs of this folder, with nvcc or with nvcc-emu."""

import os
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNEL_FOLDERS = ("kernels", "held_out")


def build(
    compiler: str, folders: Sequence[str], program: Path, options: Sequence[str] = ()
) -> Path:
    sources = [
        HERE / "main.cu",
        *(file for folder in folders for file in (HERE / folder).glob("*.cu")),
    ]

    def compile_one(source: Path) -> str:
        output = f"{program}-{source.stem}.o"
        # Only one file launches from the device, and separate compilation would slow the others.
        how = "-dc" if source.name == "launches.cu" else "-c"
        subprocess.run(
            [
                compiler,
                "-std=c++20",
                "-O2",
                "--extended-lambda",
                *options,
                how,
                source,
                "-o",
                output,
            ],
            check=True,
        )
        return output

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(compile_one, sources))
    subprocess.run([compiler, *options, *objects, "-lcudadevrt", "-o", program], check=True)
    return program


def results(command: Sequence["str | Path"], **settings: str) -> dict[str, str]:
    """What a program prints for each name."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("LAB_")} | settings
    printed = subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    return dict(line.split("\t") for line in printed.splitlines() if "\t" in line)
