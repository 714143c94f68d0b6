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
PYTHON = """case "$*" in
  *"import pip") exit 0 ;;
  *"pip install"*) echo pip >>"{log}" ;;
  *) exec "{python}" "$@" ;;
esac
while [ "$1" != --target ]; do shift; done
mkdir -p "$2/nvidia/cu13/bin" "$2/nvidia/cu13/lib" && cd "$2/nvidia/cu13"
echo 'echo release 13.2, V13' >bin/nvcc && chmod +x bin/nvcc && touch lib/libcurand.so.10
[ -z "$NETWORK_FAILS" ]"""


class Course:
    """A checkout, and a machine on which every installer only writes its name to a log."""

    def __init__(self, folder):
        self.root = folder / "my course"
        self.bin = folder / "bin"
        self.log = folder / "installed"
        self.downloads = folder / "data/cuda-lab"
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
            **{name: value for name, value in os.environ.items() if name != "LAB_CONDA_PREFIX"},
            "PATH": f"{self.bin}:{os.environ['PATH']}",
            "LAB_BACKEND": "cpu",
            "XDG_DATA_HOME": str(folder / "data"),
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

    def remove_toolkit(self):
        """Leaves the compilers, and a pip that makes a folder like that of NVIDIA's packages."""
        self.stand_in("nvcc", "echo 'release 12.0, V12'")
        self.stand_in("python3", PYTHON.format(python=sys.executable, log=self.log))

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


def test_a_lesson_is_built_for_the_card_of_each_run(course):
    names_card = 'set(LAB_CARD $ENV{LAB_CARD} CACHE STRING "" FORCE)\n'
    define = 'target_compile_definitions(01-tiny PRIVATE CARD="${LAB_CARD}")\n'
    course.write("CMakeLists.txt", PROJECT + names_card + define)
    course.write("01-tiny/word.h", "#define WORD CARD\n")
    for card in "t4", "":
        course.environment["LAB_CARD"] = card
        assert course.lab("run", "01").strip() == (card or "h100")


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


def test_with_no_toolkit_one_is_downloaded_whole_and_once(course):
    course.remove_toolkit()
    course.environment["NETWORK_FAILS"] = "1"
    course.lab("run", "01", status=1)
    assert list(course.downloads.iterdir()) == []
    del course.environment["NETWORK_FAILS"]
    asks_nvcc = 'execute_process(COMMAND sh -c nvcc OUTPUT_FILE "${CMAKE_SOURCE_DIR}/said")\n'
    course.write("CMakeLists.txt", PROJECT + asks_nvcc)
    assert course.lab("run", "01") == course.lab("run", "01") == "one\n"
    assert course.log.read_text().split().count("pip") == 2
    assert "release 13.2" in (course.root / "said").read_text()
    (toolkit,) = course.downloads.iterdir()
    assert (toolkit / "lib64/libcurand.so").is_file()


def test_a_terminal_is_asked_before_the_toolkit_is_downloaded(course):
    course.remove_toolkit()
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\nn\n")
    errors = course.start("run", "01", stdin=terminal).communicate()[1]
    os.close(terminal)
    os.close(keyboard)
    assert "MB to download" in errors and "nothing was downloaded" in errors
    assert course.installers_run() == set()


@pytest.mark.parametrize(
    ("backend", "driver", "installer"),
    [("gpu", "550.54.15", "micromamba"), ("gpu", "580.65", "pip"), ("cpu", "550.54.15", "pip")],
)
def test_the_toolkit_suits_the_driver(course, backend, driver, installer):
    course.remove_toolkit()
    course.stand_in("nvidia-smi", f"echo {driver}")
    course.environment.update(LAB_BACKEND=backend, NETWORK_FAILS="1")
    course.lab("run", "01", status=1)
    assert course.installers_run() - {"sudo"} == {installer}


def test_packages_that_the_build_did_without_are_not_asked_for_again(course):
    course.stand_in("python3", f'[ "$2" != "import pytest" ] && exec "{sys.executable}" "$@"')
    course.lab("test", "-N")
    course.lab("test", "-N")
    assert course.log.read_text() == "sudo\n"
