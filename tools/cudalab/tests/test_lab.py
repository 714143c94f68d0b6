"""./lab itself, on a course of one tiny C program, with stand-ins for the installers."""

import os
import pty
import shutil
import subprocess
import sys

import pytest

from cudalab.cli import COMMANDS
from cudalab.project import ROOT
from cudalab.tests.support import copy_tools

SHELL_TOOLS = "bash sh env cat dirname realpath sed sort head mkdir touch flock tr awk".split()
PROJECT = """cmake_minimum_required(VERSION 3.25)
project(tiny LANGUAGES C)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
add_executable(01-tiny 01-tiny/main.c)
"""
MAIN = '#include <stdio.h>\n#include "word.h"\nint main(void) { puts(WORD); }\n'


class Course:
    """A checkout, and a machine on which every installer only writes its name to a log."""

    def __init__(self, folder):
        self.root = folder / "my course"
        self.bin = folder / "bin"
        self.log = folder / "installed"
        (self.root / "01-tiny").mkdir(parents=True)
        self.bin.mkdir()
        shutil.copy(ROOT / "CMakePresets.json", self.root)
        copy_tools(self.root)
        self.write("CMakeLists.txt", PROJECT)
        self.write("01-tiny/main.c", MAIN)
        self.write("exercises.ini", "[01-tiny/two-pass]\nhint1 = Look twice.\n")
        self.say("one")
        for installer in ["sudo", "apt-get", "micromamba"]:
            self.stand_in(installer, f'echo {installer} >>"{self.log}"; exit 1')
        self.stand_in("id", "echo 1000")
        self.stand_in("nvcc", "echo 'release 13.0, V13'")
        self.environment = {
            **os.environ,
            "PATH": f"{self.bin}:{os.environ['PATH']}",
            "LAB_BACKEND": "cpu",
            "LAB_CONDA_PREFIX": str(folder / "conda"),
            "CUDAToolkit_ROOT": str(folder / "none"),
        }

    def stand_in(self, name, script):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def remove_compilers(self):
        for tool in SHELL_TOOLS:
            (self.bin / tool).symlink_to(shutil.which(tool))
        (self.bin / "python3").symlink_to(sys.executable)
        self.environment["PATH"] = str(self.bin)

    def write(self, name, text, backdated=False):
        (self.root / name).write_text(text)
        if backdated:
            os.utime(self.root / name, (1e9, 1e9))

    def say(self, word, backdated=False):
        self.write("01-tiny/word.h", f'#define WORD "{word}"\n', backdated)

    def start(self, *arguments, **streams):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [self.root / "lab", *arguments]
        return subprocess.Popen(command, env=self.environment, text=True, **{**pipes, **streams})

    def lab(self, *arguments, status=0, **streams):
        process = self.start(*arguments, **streams)
        output, errors = process.communicate(timeout=120)
        assert process.returncode == status, errors
        return output

    def installers_run(self):
        return set(self.log.read_text().split()) if self.log.exists() else set()


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_it_runs_what_the_checkout_holds_now(course, generator):
    if not shutil.which("ninja" if generator == "Ninja" else "make"):
        pytest.skip(f"needs {generator}")
    course.environment["CMAKE_GENERATOR"] = generator
    assert course.lab("run", "01") == "one\n"
    program = course.root / "build/cpu/bin/01-tiny"
    built = program.stat().st_mtime_ns
    assert course.lab("run", "01") == "one\n"
    assert program.stat().st_mtime_ns == built

    course.say("two", backdated=True)
    assert course.lab("run", "01") == "two\n"
    course.write("01-tiny/main.c", "not C", backdated=True)
    assert course.lab("run", "01", status=1) == ""
    assert course.lab("run", "01", status=1) == ""
    course.write("01-tiny/main.c", MAIN, backdated=True)

    original = course.root
    course.root = shutil.copytree(original, original.with_name("copy"), symlinks=True)
    course.say("copied")
    assert course.lab("run", "01") == "copied\n"
    assert subprocess.check_output([program]) == b"two\n"
    course.write("build/cpu/notes", "mine")
    course.root = course.root.rename(original.with_name("moved"))
    course.say("moved", backdated=True)
    assert course.lab("run", "01") == "moved\n"
    assert (course.root / "build/cpu/notes").read_text() == "mine"


def test_several_runs_at_once_take_turns(course):
    # A second CMake in the folder would find this marker of the first.
    alone = 'execute_process(COMMAND sh -c "mkdir busy && sleep 0.5 && rmdir busy"\n'
    alone += '  WORKING_DIRECTORY "${CMAKE_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)\n'
    course.write("CMakeLists.txt", PROJECT + alone)
    runs = [course.start("run", "01") for _ in range(3)]
    assert [run.communicate(timeout=120)[0] for run in runs] == ["one\n"] * 3


@pytest.mark.parametrize("has_toolkit", [True, False])
def test_help_and_hints_install_nothing(course, has_toolkit):
    course.remove_compilers()
    if not has_toolkit:
        (course.bin / "nvcc").unlink()
    overview = course.lab("--help")
    for command in COMMANDS:
        assert f"./lab {command} " in overview
        assert course.lab(command, "--help").startswith(f"usage: ./lab {command} ")
    assert "./lab run" in course.lab("run", "01", "--help")
    assert "./lab test" in course.lab("test", "-h")
    assert "Look twice." in course.lab("hint")
    assert "Look twice." in course.lab("hint", "two-pass")
    assert "Look twice." in course.lab("hint", "01", "two-pass")
    assert "Look twice." in course.lab("hint", "01")
    assert course.installers_run() == set()


def test_python_is_installed_first_but_not_for_help(course):
    course.remove_compilers()
    (course.bin / "python3").unlink()
    course.lab("run", "--help", status=2)
    assert course.installers_run() == set()
    course.lab("run", "01", status=1)
    assert course.installers_run() == {"sudo", "micromamba"}


def test_nothing_is_imported_from_the_users_folder(course, tmp_path):
    (tmp_path / "argparse.py").write_text("raise SystemExit(9)")
    assert "Look twice." in course.lab("hint", cwd=tmp_path)


def test_every_exercise_is_found_whatever_its_name(course):
    course.write("exercises.ini", "\ufeff[01-tiny/b-1] \r\n\r\n[01-tiny/a.2]\r\n[01-tiny/c+]")
    errors = course.start("check", "--seed", "5", "01", "missing").communicate()[1]
    assert errors.endswith("try b-1 a.2 c+\n")


@pytest.mark.parametrize("stream", ["stdin", "stderr"])
@pytest.mark.parametrize(
    ("typed", "installers"),
    [
        ("n\nn\n", set()),
        ("\n\n", set()),
        ("y\nn\n", {"sudo"}),
        ("no\nYes\n", {"micromamba"}),
    ],
    ids=["no", "enter", "sudo", "conda"],
)
def test_a_terminal_is_asked_before_sudo_or_a_large_download(course, stream, typed, installers):
    course.remove_compilers()
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed.encode())
    course.lab("run", "01", status=1, **{stream: terminal})
    os.close(terminal)
    assert course.installers_run() == installers
    os.close(keyboard)


def test_with_no_terminal_it_goes_ahead(course):
    course.remove_compilers()
    course.lab("run", "01", status=1)
    assert course.installers_run() == {"sudo", "micromamba"}
