"""Writes files so that a failure leaves the old ones as they were."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path


def replace_files(contents: Mapping[Path, bytes | None]) -> None:
    """Writes each beside its place, and only then renames them all. None deletes a file."""
    unfinished = {}
    try:
        for number, (path, content) in enumerate(contents.items()):
            if content is not None:
                unfinished[path] = path.with_name(f".unfinished-{os.getpid()}-{number}")
                unfinished[path].write_bytes(content)
        for path in contents:
            if path in unfinished:
                unfinished[path].replace(path)
            else:
                path.unlink(missing_ok=True)
    finally:
        for leftover in unfinished.values():
            leftover.unlink(missing_ok=True)
