"""The command line of ./lab.

A command NAME is the module commands/NAME.py. Its docstring is its --help, and it defines

    add_arguments(parser)    to declare its options
    main(options) -> int     to do the work, and return the exit status

A command that passes words on to another program sets the default `words=[]` in its parser. It then
finds in `options.words` those that it did not declare, and in `options.after` those after `--`.
"""

from __future__ import annotations

import argparse
import importlib
import sys

from cudalab.project import NO_GPU, NoGpuError, note, refuse

INTERRUPTED = 130

# Each command's arguments, and what it does.
COMMANDS = {
    "run": ("[LESSON|FILE.cu...]", "build and run a lesson, all of them, or any CUDA program"),
    "profile": ("LESSON|FILE.cu...", "the same on the emulator, with counts for each source line"),
    "debug": ("FILE.cu...|LESSON", "step through a block in the browser, with its variables"),
    "check": ("[LESSON] [EXERCISE]", "check your answers to the exercises"),
    "hint": ("[LESSON] [EXERCISE]", "the next hint"),
    "watch": ("[LESSON] [EXERCISE]", "check the current exercise at every save"),
    "handout": ("DIR", "write a copy of the course with no solutions"),
    "grade": ("DIR", "judge the answers of a class, each in a sandbox"),
    "test": ("[CTEST OPTIONS]", "build everything, and run every check"),
    "bench": ("[LESSON...]", "on a GPU: measure the speed targets into docs/results/"),
    "build": ("[CMAKE OPTIONS]", "only set up and build"),
}

EPILOGUE = """
A lesson is named as 04, 4 or reduction. ./lab COMMAND --help lists a command's options.
It uses the GPU if there is one, and the emulator if not. LAB_BACKEND=gpu or cpu overrides that."""


def overview() -> str:
    rows = (f"{f'./lab {name} {words}':34}{does}" for name, (words, does) in COMMANDS.items())
    return "\n".join([*rows, EPILOGUE])


def parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    if parser.get_default("words") is None:
        return parser.parse_intermixed_args(words)
    end = words.index("--") if "--" in words else len(words)
    options, undeclared = parser.parse_known_args(words[:end])
    options.words, options.after = undeclared, words[end + 1 :]
    return options


def main(words: list[str]) -> int:
    if words[:1] == ["help"] and words[1:]:
        words = [words[1], "--help"]
    if not words or words[0] in ("help", "--help", "-h"):
        print(overview())
        return 0
    if words[0] not in COMMANDS:
        refuse(f"there is no command '{words[0]}'; see ./lab help")
    command = importlib.import_module(f"cudalab.commands.{words[0]}")
    parser = argparse.ArgumentParser(
        prog=f"./lab {words[0]}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        conflict_handler="resolve",
    )
    command.add_arguments(parser)
    try:
        return int(command.main(parse(parser, words[1:])))
    except NoGpuError as error:
        print(error, file=sys.stderr)
        return NO_GPU
    except OSError as error:
        note(str(error))
        return 1
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return INTERRUPTED
