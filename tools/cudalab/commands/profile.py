"""Runs a program on the emulator, and shows each kernel's estimated time, and its counts by line.

./lab profile 04 --step atomic    a lesson, with its options
./lab profile row_sums            your answer to an exercise, by its name or its file
./lab profile a.cu -- 1000        any CUDA program, as for ./lab run
"""

from __future__ import annotations

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from cudalab import install
from cudalab.pages import check_place
from cudalab.profile.text import advice_texts, describe
from cudalab.profile_page import write_profile_page
from cudalab.programs import run_program
from cudalab.project import note, refuse
from cudalab.subject import command_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s LESSON|EXERCISE|FILE.cu... [OPTIONS] [-- ARGUMENTS]"
    parser.add_argument("--draw", action="store_true", help="draw lanes on sectors and banks")
    parser.add_argument("--json", action="store_true", help="print every count, and nothing else")
    parser.add_argument("--html", type=Path, metavar="PAGE", help="also write it as a page")
    parser.set_defaults(words=[])


def main(options: argparse.Namespace) -> int:
    if not options.words:
        refuse("profile needs a lesson, an exercise or a .cu file")
    if options.html:
        check_place(options.html)
    build = install.set_up("profile", "cpu")
    with tempfile.TemporaryDirectory(prefix="cuda-lab-") as folder:
        counts = Path(folder, "profile.json")
        environment = {**os.environ, "LAB_PROFILE": str(counts)}
        with command_for(build, options.words) as command:
            output = sys.stderr if options.json else None
            status = run_program([*command, *options.after], environment, output)
        text = counts.read_text(errors="replace") if counts.exists() else ""
    if not text and status != 0:
        note("there is no profile, since the program did not run to its end")
        return status
    profile = json.loads(text) if text else {"kernels": [], "copies": {}}
    for kernel in profile["kernels"]:
        kernel["advice"] = advice_texts(kernel)
    print(json.dumps(profile) if options.json else describe(profile, options.draw))
    if options.html and text:
        words = [Path(options.words[0]).name, *options.words[1:], *options.after]
        write_profile_page(options.html, f"Profile of {' '.join(words)}", profile)
    elif options.html:
        note("there is no page, since the program did not use the device")
    return status
