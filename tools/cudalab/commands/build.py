"""Installs what is missing, and builds everything. Options go to CMake, and are remembered:

./lab build -DCMAKE_CUDA_ARCHITECTURES=86
"""

import argparse

from cudalab import install
from cudalab.build_folder import BuildFolder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [CMAKE OPTIONS]"
    parser.set_defaults(words=[])


def main(options: argparse.Namespace) -> int:
    BuildFolder(install.set_up("build")).build([], cmake_options=options.words)
    return 0
