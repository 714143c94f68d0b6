"""Configures and builds for ./lab, so that what is built is what this checkout holds now.

CMake alone does not promise that. Make and Ninja compare timestamps, which `unzip` and `cp -p` set
into the past; a build folder remembers where its sources were; and two builds in it collide.
"""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cudalab.files import replace_files
from cudalab.project import ROOT, note

# What a build may read. The traps' explanations are built in from a README.md.
SOURCE_NAME = re.compile(
    r"CMakeLists\.txt|README\.md|.*\.(c|cc|cpp|cu|cuh|h|hpp|inc|inl|cmake|in|map)"
)
DEFAULT_CARD = "h100"


def source_files() -> Iterator[Path]:
    for folder, subfolders, names in os.walk(ROOT):
        if folder == str(ROOT / "build") or ("CMakeCache.txt" in names and folder != str(ROOT)):
            subfolders.clear()
            continue
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        paths = (Path(folder, name) for name in names if SOURCE_NAME.fullmatch(name))
        yield from (path for path in paths if path.is_file())


def fingerprint(path: Path) -> str:
    """The content, and the time of the last change, which no program can set. The time shows that a
    file was changed and changed back, perhaps with a build by hand in between."""
    return f"{hashlib.sha256(path.read_bytes()).hexdigest()} {path.stat().st_ctime_ns}"


class BuildFolder:
    """build/cpu or build/gpu, named after the CMake preset that makes it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def setting(self, name: str) -> str:
        """The value of a variable in CMake's cache, or nothing."""
        cache = self.path / "CMakeCache.txt"
        text = os.fsdecode(cache.read_bytes()) if cache.exists() else ""
        match = re.search(rf"^{name}:\w+=(.*)$", text, re.M)
        return match[1] if match else ""

    def build(
        self,
        targets: Sequence[str],
        cmake_options: Sequence[str] = (),
        quiet: bool = False,
        has_kernels: bool = True,
    ) -> None:
        """Builds the targets, or everything, and exits if that fails. The output goes to standard
        error; with `quiet`, only after a failure. Kernels are built for the card that LAB_CARD
        names. For targets that have none, the folder stays with the card that it has."""
        with self._lock():
            self._forget_another_checkout()
            last_card = self.setting("LAB_CARD") or DEFAULT_CARD
            chooses_card = has_kernels and self.path.name == "cpu"
            card = (os.environ.get("LAB_CARD") or DEFAULT_CARD) if chooses_card else last_card
            environment = {**os.environ, "LAB_CARD": card}
            files_came_or_went = self._touch_changed_sources()
            is_configured = (self.path / "cmake_install.cmake").exists()
            if cmake_options or files_came_or_went or not is_configured or card != last_card:
                self._configure(cmake_options, environment)
            jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
            command = ["cmake", "--build", str(self.path), "--parallel", jobs]
            done = subprocess.run(
                [*command, *(f"--target={target}" for target in targets)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if quiet else sys.stderr,
                stderr=subprocess.STDOUT,
                env=environment,
                errors="replace",
                check=False,
            )
        if done.returncode != 0:
            sys.exit(done.stdout or 1)

    @contextmanager
    def _lock(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        with (self.path / "lab.lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                note("waiting for another ./lab to finish its build")
                fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _forget_another_checkout(self) -> None:
        """After `cp -a` or `mv`, deletes CMake's records and objects, which name the old place."""
        home, folder = self.setting("CMAKE_HOME_DIRECTORY"), self.setting("CMAKE_CACHEFILE_DIR")
        if not home or (Path(home).resolve(), Path(folder).resolve()) == (
            ROOT,
            self.path.resolve(),
        ):
            return
        note(f"{self.path} was made for {home}, so it is built afresh")
        for objects in list(self.path.rglob("CMakeFiles")):
            shutil.rmtree(objects, ignore_errors=True)
        for name in ["cmake_install.cmake", ".ninja_deps", ".ninja_log", "CMakeCache.txt"]:
            for record in list(self.path.rglob(name)):
                record.unlink()

    def _touch_changed_sources(self) -> bool:
        """Gives the present time to each source that has changed but looks older than the build.
        Returns whether any source was added or removed."""
        record = self.path / "lab-sources.json"
        before = json.loads(record.read_text()) if record.exists() else {}
        now = {str(path): fingerprint(path) for path in source_files()}
        if now == before:
            return False
        if any(self.path.rglob("*.o")):
            last_built = max(path.lstat().st_mtime_ns for path in self.path.rglob("*"))
            for name, current in now.items():
                if current != before.get(name) and os.stat(name).st_mtime_ns <= last_built:
                    os.utime(name)
                    now[name] = fingerprint(Path(name))
        replace_files({record: json.dumps(now).encode()})
        return now.keys() != before.keys()

    def _configure(self, options: Sequence[str], environment: dict[str, str]) -> None:
        if not self.setting("CMAKE_GENERATOR") and shutil.which("ninja"):
            environment.setdefault("CMAKE_GENERATOR", "Ninja")
        command = ["cmake", "-S", str(ROOT), "--preset", self.path.name, *options]
        if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=environment):
            sys.exit(1)
