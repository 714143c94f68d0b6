"""What several of these tests share."""

import shutil

from cudalab.project import ROOT


def copy_tools(root):
    """Gives a made-up course its own ./lab."""
    shutil.copytree(
        ROOT / "tools/cudalab", root / "tools/cudalab", ignore=shutil.ignore_patterns("tests")
    )
    for folder in "cmake", "tools/exercises":
        (root / folder).mkdir()
    for part in "lab", "tools/setup.sh", "cmake/gpu-architectures.sh":
        shutil.copy(ROOT / part, root / part)
