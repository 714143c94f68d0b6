"""Chooses the backend, and has tools/setup.sh install what it needs. That part is a shell script
because it may have to install Python too."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

from cudalab.project import ROOT, refuse


def backend() -> str:
    chosen = os.environ.get("LAB_BACKEND")
    if not chosen:
        cards = subprocess.check_output(["sh", ROOT / "cmake/gpu-architectures.sh"])
        return "gpu" if cards.strip() else "cpu"
    if chosen not in ("gpu", "cpu"):
        refuse(f"LAB_BACKEND is '{chosen}'; it must be gpu or cpu")
    return chosen


def build_path(for_backend: str = "") -> Path:
    return ROOT / "build" / (for_backend or backend())


def call_setup(*words: str) -> bool:
    """Calls a function of setup.sh. If it succeeds, this process takes over its environment, which
    may now name a toolkit or a conda environment. Only standard error is written to."""
    script = 'set -euo pipefail; root=$0; source "$root/tools/setup.sh"; "$@" >&2; env -0'
    done = subprocess.run(["bash", "-c", script, ROOT, *words], stdout=subprocess.PIPE, check=False)
    for setting in filter(None, done.stdout.split(b"\0")):
        name, _, value = setting.partition(b"=")
        os.environb[name] = value
    return done.returncode == 0


def set_up(command: str, for_backend: str = "") -> Path:
    """Installs what the command lacks, and returns the backend's build folder."""
    build = build_path(for_backend)
    if not call_setup("set_up", build.name, command):
        sys.exit(1)  # it has said why
    return build


def can_build() -> bool:
    """Whether a build would need nothing installed or fetched. It installs nothing."""
    return call_setup("can_build", backend())
