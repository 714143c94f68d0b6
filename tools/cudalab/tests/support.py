"""What several of these tests share."""

import io
import shutil
import zipfile

from cudalab.project import ROOT


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def copy_tools(root):
    """Gives a made-up course its own ./lab."""
    shutil.copytree(
        ROOT / "tools/cudalab", root / "tools/cudalab", ignore=shutil.ignore_patterns("tests")
    )
    for folder in "cmake", "tools/exercises":
        (root / folder).mkdir()
    for part in "lab", "tools/setup.sh", "cmake/gpu-architectures.sh":
        shutil.copy(ROOT / part, root / part)
