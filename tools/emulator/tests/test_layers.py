"""Includes point one way, so that each folder can be read knowing only those before it."""

import re
from pathlib import Path

SOURCES = Path(__file__).parent.parent / "src"
ORDER = ["support", "ptx report", "engine", "isa", "runtime", "libraries", "checks profile record"]
RANKS = {folder: rank for rank, folders in enumerate(ORDER) for folder in folders.split()}


def includes_of(file):
    return re.findall(r'^#include "(\w+/.*)"', file.read_text(), re.MULTILINE)


def test_a_folder_includes_only_itself_and_earlier_ones():
    files = list(SOURCES.glob("*/**/*.?pp"))
    assert files
    wrong = []
    for file in files:
        folder = file.relative_to(SOURCES).parts[0]
        for header in includes_of(file):
            other = header.split("/")[0]
            if other != folder and RANKS[other] >= RANKS[folder]:
                wrong.append(f"{file.relative_to(SOURCES)} includes {header}")
    assert not wrong


def test_only_the_settings_read_the_environment_and_only_the_progress_the_clock():
    def users_of(pattern):
        return [f.name for f in SOURCES.glob("**/*.cpp") if re.search(pattern, f.read_text())]

    assert users_of(r"getenv\(") == ["settings.cpp"]
    assert users_of(r"(Clock|_clock)::now|clock_gettime|gettimeofday") == ["progress.cpp"]
