"""Runs the judge's commands under bubblewrap, which shows them only the files that are named."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from cudalab.exercises.limits import MAX_THREADS, run_supervised, with_process_limits
from cudalab.exercises.runner import Command, Completed

SYSTEM = "/usr /bin /sbin /lib /lib64 /etc/alternatives /etc/ld.so.cache".split()
# What a compiler or Python needs of the folder that it is installed in, which may hold much else.
INSTALLED_PARTS = "bin include lib lib64 libexec nvvm targets *-linux-gnu".split()
NAMESPACES = "--unshare-net --unshare-pid --unshare-ipc --unshare-uts --unshare-cgroup-try".split()
# The range that systemd keeps for temporary users, which own no files.
TEMPORARY_USERS = range(61184, 65520)


def needed_parts(path: Path) -> list[Path]:
    if not (path / "bin").is_dir():
        return [path]
    return [part for pattern in INSTALLED_PARTS for part in path.glob(pattern)]


def identity() -> tuple[list[str], list[str]]:
    """Options for bubblewrap, and words to go before the command.

    Linux exempts root from the limit on processes, even in a user namespace. So root's commands run
    as another user. That limit counts all of a user's processes, so each worker has its own user.
    """
    if os.geteuid() != 0:
        return ["--unshare-user"], []
    user = TEMPORARY_USERS[threading.get_native_id() % len(TEMPORARY_USERS)]
    options = "--cap-drop ALL --cap-add CAP_SETUID --cap-add CAP_SETGID".split()
    change = [f"--reuid={user}", f"--regid={user}", "--clear-groups", "--inh-caps=-all"]
    return options, ["setpriv", *change, "--"]


class Sandbox:
    """A runner for the judge. `visible` is shown read-only, at the same paths. `empty` is shown as
    empty folders, but for what `visible` names in them, even if they lie inside the system's."""

    def __init__(self, visible: Iterable[Path] = (), empty: Iterable[Path] = ()) -> None:
        shown = {part for path in visible for part in needed_parts(path) if part.exists()}
        shown.update(path for path in map(Path, SYSTEM) if path.exists())
        mounts = {**dict.fromkeys(shown, True), **dict.fromkeys(empty, False)}
        self._mounts: list[str] = []
        self._read_only = ["/", "/dev"]
        for path in sorted(mounts):  # a folder comes before what is in it
            is_inside_shown = next((mounts[p] for p in path.parents if p in mounts), False)
            if not is_inside_shown:
                # bubblewrap would make these folders for their owner alone.
                self._mounts += [w for p in reversed(path.parents) for w in ("--dir", str(p))]
            if mounts[path] and not is_inside_shown:
                self._mounts += ["--ro-bind", str(path), str(path)]
            elif not mounts[path] and is_inside_shown:
                self._mounts += ["--tmpfs", str(path)]
                self._read_only.append(str(path))
            elif not mounts[path]:
                self._mounts += ["--dir", str(path)]

    def __call__(self, command: Command) -> Completed:
        """The compiler may write in the command's folder. A program from that folder is the
        student's own code, and may write nowhere."""
        folder = command.folder
        is_answer = Path(command.words[0]).is_relative_to(folder)
        options, change_user = identity()
        if change_user:
            folder.chmod(0o777)
        words = [
            shutil.which("bwrap") or "bwrap",
            *("--die-with-parent", *NAMESPACES, *options),
            *("--proc", "/proc", "--dev", "/dev", *self._mounts),
            *(word for parent in reversed(folder.parents) for word in ("--dir", str(parent))),
            *("--ro-bind" if is_answer else "--bind", str(folder), str(folder)),
            *(word for path in self._read_only for word in ("--remount-ro", path)),
            *("--chdir", str(folder), "--", *change_user),
            *with_process_limits(command, f"--nproc={2 * MAX_THREADS}").words,
        ]
        return run_supervised(replace(command, words=words))


def why_unavailable() -> str:
    """Tries the sandbox, and returns nothing if it works."""
    if not shutil.which("bwrap"):
        return "bubblewrap (bwrap) is not installed"
    with tempfile.TemporaryDirectory(prefix="lab-grade-") as scratch:
        folder = Path(scratch, "trial")
        folder.mkdir()
        done = Sandbox()(Command(["true"], folder, {"PATH": os.defpath}, cpu_seconds=10))
    return f"bubblewrap does not work here ({done.stderr.strip()})" if done.status != 0 else ""


def with_this_python(command: Command) -> Command:
    """CMake may have chosen a Python that is a wrapper script, such as pyenv's, which cannot work
    without its owner's home folder. nvcc-emu runs as well with ours."""
    if not Path(command.words[0]).name.startswith("python"):
        return command
    return replace(command, words=[os.path.realpath(sys.executable), "-I", *command.words[1:]])
