"""Lists what was handed in, in folders and in zip files alike. Nothing in there is trusted.

No archive is unpacked, so no name in one is ever used as a path on this machine.
"""

from __future__ import annotations

import functools
import io
import os
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

MIB = 1 << 20
MAX_FOLDER_DEPTH = 32
MAX_ZIP_DEPTH = 3
# For a zip file's list of its contents, which is read whole.
BYTES_FOR_EACH_ENTRY = 256
UTF8_FLAG, ENCRYPTED_FLAG = 0x800, 0x1

Parts = tuple[str, ...]


class UnreadableError(Exception):
    """Its text follows the name of a file: "is empty"."""


@dataclass(frozen=True)
class Entry:
    """A file or a folder. A zip file that has been opened counts as a folder in the paths."""

    parts: Parts
    open: Callable[[], IO[bytes]] | None = None  # None for a folder
    problem: str = ""
    is_zipped: bool = False

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_zip(self) -> bool:
        return self.open is not None and self.parts[-1].lower().endswith(".zip")

    def moved(self, parts: Parts) -> Entry:
        return replace(self, parts=parts)


class Budget:
    """How much more may be taken out of archives."""

    def __init__(self, entries: int, mebibytes: int) -> None:
        self.entries, self.bytes = entries, mebibytes * MIB
        self.too_many = f"goes over the limit of {entries:,} files in archives"
        self.too_large = f"goes over the limit of {mebibytes:,} MiB taken out of archives"

    def spend(self, entries: int = 0, size: int = 0) -> None:
        self.entries -= entries
        self.bytes -= size
        if (entries and self.entries < 0) or (size and self.bytes < 0):
            raise UnreadableError(self.too_many if entries else self.too_large)


def is_clutter(name: str) -> bool:
    """What version control, editors and archivers leave beside a student's files."""
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def open_on_disk(path: Path) -> IO[bytes]:
    return open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")


def entry_on_disk(path: Path, parts: Parts) -> Entry:
    mode = path.lstat().st_mode
    if stat.S_ISDIR(mode):
        return Entry(parts)
    problem = "" if stat.S_ISREG(mode) else "is a pipe or a device, not a file"
    if stat.S_ISLNK(mode):
        problem = "is a symbolic link, which is not followed"
    return Entry(parts, functools.partial(open_on_disk, path), problem)


def list_folder(folder: Path, above: Parts = ()) -> Iterator[Entry]:
    """It follows no link, and enters no hidden folder."""
    for path in sorted(folder.iterdir()):
        yield (entry := entry_on_disk(path, (*above, path.name)))
        if entry.open or is_clutter(path.name):
            continue
        try:
            if len(entry.parts) > MAX_FOLDER_DEPTH:
                raise OSError(0, f"it is more than {MAX_FOLDER_DEPTH} folders deep")
            yield from list_folder(path, entry.parts)
        except OSError as error:
            yield Entry((*entry.parts, "*"), io.BytesIO, f"cannot be listed: {error.strerror}")


@contextmanager
def reading(entry: Entry) -> Iterator[None]:
    """Turns every way in which reading can fail into an UnreadableError."""
    if entry.problem:
        raise UnreadableError(entry.problem)
    try:
        yield
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise UnreadableError(f"is damaged: {error}") from error


def read_start(entry: Entry, size: int, budget: Budget) -> bytes:
    assert entry.open
    with reading(entry), entry.open() as file:
        if entry.is_zipped and budget.bytes < 0:
            raise UnreadableError(budget.too_large)
        data = file.read(size)
    budget.spend(size=len(data) if entry.is_zipped else 0)
    return data


class ShortReads(io.BufferedReader):
    """Lets a zip file with millions of entries be refused before their list is read."""

    def __init__(self, file: IO[bytes], budget: Budget) -> None:
        super().__init__(io.FileIO(file.fileno(), closefd=False))
        self._longest = max(budget.entries * BYTES_FOR_EACH_ENTRY, 2 * MIB)
        self._refusal = budget.too_many

    def read(self, size: int | None = -1) -> bytes:
        if size and size > self._longest:
            raise UnreadableError(self._refusal)
        return super().read(size)


def entry_in_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Entry:
    name = info.filename
    if not info.flag_bits & UTF8_FLAG:  # macOS writes UTF-8 too, and does not say so
        name = name.encode("cp437", errors="replace").decode(errors="surrogateescape")
    name = name.replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    problem = ""
    if name.startswith("/") or ".." in parts or not parts:
        parts, problem = (f"'{name}'".replace("/", "\\"),), "names a place outside its archive"
    elif len(parts) > MAX_FOLDER_DEPTH:
        parts = (*parts[: MAX_FOLDER_DEPTH - 1], "*")
        problem = f"cannot be listed: it is more than {MAX_FOLDER_DEPTH} folders deep"
    elif stat.S_ISLNK(info.external_attr >> 16):
        problem = "is a symbolic link, which is not followed"
    elif info.flag_bits & ENCRYPTED_FLAG:
        problem = "is encrypted"
    elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        problem = "is compressed by a method other than deflate"  # whose output cannot be limited
    if name.endswith("/") or not name.strip("./"):
        return Entry(parts)
    return Entry(parts, functools.partial(archive.open, info), problem, is_zipped=True)


def list_zip(entry: Entry, budget: Budget, open_files: ExitStack) -> list[Entry]:
    """Its contents, with paths from its own top. They can be read until `open_files` is closed."""
    assert entry.open
    with reading(entry):
        file = open_files.enter_context(entry.open())
        if entry.is_zipped:  # a zip file is read from its end, so it needs a copy
            inner, file = file, open_files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            while chunk := inner.read(MIB):
                budget.spend(size=len(chunk))
                file.write(chunk)
            file.flush()
        archive = open_files.enter_context(zipfile.ZipFile(ShortReads(file, budget)))
    budget.spend(entries=len(archive.infolist()) + 1)
    return [entry_in_zip(archive, info) for info in archive.infolist()]


def files_among(entries: Iterable[Entry]) -> list[Entry]:
    """Without folders, clutter, and what is in CMake's build folders."""
    files = [entry for entry in entries if entry.open and not any(map(is_clutter, entry.parts))]

    def folders_with(name: str) -> set[Parts]:
        return {file.parts[:-1] for file in files if file.parts[-1] == name}

    builds = folders_with("CMakeCache.txt") - folders_with("CMakeLists.txt") - {()}
    return [f for f in files if not any(f.parts[:n] in builds for n in range(len(f.parts)))]


def with_zips_opened(
    entries: Iterable[Entry], budget: Budget, open_files: ExitStack, depth: int = 1
) -> Iterator[Entry]:
    """Every file. A zip file that cannot be opened stays, with its problem."""
    for file in files_among(entries):
        try:
            if file.is_zip and depth > MAX_ZIP_DEPTH:
                raise UnreadableError(f"goes over the limit of {MAX_ZIP_DEPTH} nested archives")
            if not file.is_zip:
                yield file
                continue
            inside = list_zip(file, budget, open_files)
        except UnreadableError as error:
            yield replace(file, problem=str(error))
            continue
        moved = (entry.moved(file.parts + entry.parts) for entry in inside)
        yield from with_zips_opened(moved, budget, open_files, depth + 1)
