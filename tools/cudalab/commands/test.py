"""Builds everything, and runs every check. Options go to CTest: -R dot runs those with dot in their
names, and -N only lists them."""

import argparse
import os

from cudalab import install
from cudalab.build_folder import BuildFolder
from cudalab.programs import become

# Each test that uses a GPU holds a context there, of about half a gigabyte.
MOST_AT_ONCE = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [CTEST OPTIONS]"
    parser.set_defaults(words=[])


def main(options: argparse.Namespace) -> int:
    build = install.set_up("test")
    BuildFolder(build).build([])
    cores = len(os.sched_getaffinity(0))
    jobs = min(cores, MOST_AT_ONCE)
    os.environ.setdefault("LAB_THREADS", str(cores // jobs))
    ctest = ["ctest", "--test-dir", str(build), "--output-on-failure", "--parallel", str(jobs)]
    become([*ctest, *options.words, *options.after])
