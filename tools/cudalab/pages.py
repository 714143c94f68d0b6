"""Writes the pages of ./lab debug and ./lab profile: each is one file, code and data alike."""

from __future__ import annotations

import base64
import gzip
import html
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from cudalab.files import replace_files
from cudalab.project import ROOT, note, refuse

CODE = ROOT / "tools/pages"
IMPORT = re.compile(r'^import \{[^}]*\} from "(.*)";\n', re.MULTILINE)

# A file that starts like this is one of these pages, and so may be replaced.
START = '<!DOCTYPE html>\n<html lang="en">\n<meta name="generator" content="cuda-lab">\n'
TEMPLATE = """\
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>{style}</style>
<script id="data" type="text/plain">{data}</script>
<script type="module">{script}</script>
<body>This page needs JavaScript, and a browser from 2023 or later.</body>
</html>
"""


def joined_modules(path: Path, done: set[Path]) -> str:
    """A module, after all that it imports, as one script. So no two may declare the same name."""
    if path in done:
        return ""
    done.add(path)
    text = path.read_text(encoding="utf-8")
    before = [joined_modules((path.parent / name).resolve(), done) for name in IMPORT.findall(text)]
    return "".join([*before, re.sub(r"^export ", "", IMPORT.sub("", text), flags=re.MULTILINE)])


def page_text(kind: str, title: str, data: bytes) -> str:
    """`kind` is a folder of tools/pages."""
    styles = (CODE / folder / "style.css" for folder in ("common", kind))
    return START + TEMPLATE.format(
        title=html.escape(title),
        style="".join(style.read_text(encoding="utf-8") for style in styles),
        data=base64.b64encode(gzip.compress(data, compresslevel=4, mtime=0)).decode(),
        script=joined_modules(CODE / kind / "main.js", set()),
    )


def objection_to(path: Path) -> str:
    """Why a page may not be written there, or nothing."""
    if not path.parent.is_dir():
        return f"there is no folder {path.parent} for the page"
    if not os.access(path.parent, os.W_OK):
        return f"the folder {path.parent} cannot be written to; give --html another place"
    if not os.path.lexists(path):
        return ""
    if path.is_file() and not path.is_symlink():
        with path.open("rb") as file:
            if file.read(2 * len(START)).replace(b"\r", b"").startswith(START.encode()):
                return ""
    return f"{path} is not one of ./lab's pages, so it is left alone; give --html another name"


def check_place(path: Path) -> None:
    if objection := objection_to(path):
        refuse(objection)


def write_page(path: Path, kind: str, title: str, data: bytes) -> None:
    """Says where it is, and opens it for a person who is at a desktop."""
    check_place(path)  # again, since the program may have written there
    replace_files({path: page_text(kind, title, data).encode(errors="replace")})
    note(f"the page is {path.absolute()}")
    has_desktop = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if has_desktop and sys.stderr.isatty() and shutil.which("xdg-open"):
        nothing = subprocess.DEVNULL
        command = ["xdg-open", str(path.absolute())]
        subprocess.Popen(
            command, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True
        )
