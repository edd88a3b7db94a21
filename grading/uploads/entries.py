"""List the files in a folder or a zip. A zip inside either is opened like a folder."""

from __future__ import annotations

import io
import lzma
import os
import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grading import STARTER_SIGNATURE
from grading.handing_out.editions import tools
from self_check.names import ENVIRONMENT, size_limit

Parts = tuple[str, ...]  # of a path: its folders, and then its name

MAX_BYTES = 250 * 2**20  # for a whole zip, unpacked
MAX_ENTRIES = 20_000
GRADESCOPE_LIST = "submission_metadata.yml"  # has every student's results, so it may be larger
_MANY = 10  # files with the names of our tools, in one folder, are no coincidence
_MAX_DEPTH = 4  # zips within zips
_UTF8_FLAG = 0x800
_DAMAGED = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
)
_WORK = re.compile(r"sensorless|astar_search|\.maz$", re.I)


@dataclass(frozen=True)
class Entry:
    """A file. An empty folder is one too, whose last part is ""."""

    parts: Parts
    read: Callable[[], bytes] = bytes
    trouble: str = ""  # why it can't be read
    order: int = 0  # higher is later, where that can be told

    @property
    def path(self) -> str:
        return "/".join(self.parts)


class Allowance:
    """What may still be unpacked from an archive and all those inside it, together."""

    def __init__(self) -> None:
        self.size, self.entries = MAX_BYTES, MAX_ENTRIES
        self._limit = f"{self.entries:,} files and {self.size // 2**20} MB unpacked"

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        """What doesn't fit takes nothing, so one student's huge zip can't crowd out the rest."""
        size = sum(member.file_size for member in members)
        if size > self.size or len(members) > self.entries:
            raise OverflowError(f"too large; the limit is {self._limit}, with any zips inside")
        self.size, self.entries = self.size - size, self.entries - len(members)


def split(path: str) -> Parts:
    """A path's parts, with none that leads outside. macOS stores accents as separate marks."""
    *folders, name = re.split(r"[/\\]", unicodedata.normalize("NFC", path))
    return (*(part for part in folders if part not in ("", ".", "..")), name)


def _without_clutter(paths: Collection[Parts]) -> list[Parts]:
    environments = {parts[:-1] for parts in paths if parts[-1] == "pyvenv.cfg"}
    ours = tools_among(paths)
    return [parts for parts in paths if parts not in ours and not _is_clutter(parts, environments)]


def tools_among(paths: Collection[Parts]) -> set[Parts]:
    """The starter's tools. Their folder is known by its contents: the work's has its name."""
    names = tools()
    by_folder: dict[Parts, list[Parts]] = defaultdict(list)
    for parts in paths:
        for depth in range(len(parts)):
            if "/".join(parts[depth:]) in names:
                by_folder[parts[:depth]].append(parts)
    return {parts for found in by_folder.values() if len(found) >= _MANY for parts in found}


def _is_clutter(parts: Parts, environments: set[Parts]) -> bool:
    """Hidden files, caches and installed packages. Some students do work inside their venv."""
    for depth, folder in enumerate(parts[:-1], start=1):
        if folder.startswith((".", "__")):
            return True
        if re.fullmatch(ENVIRONMENT, folder) or parts[:depth] in environments:
            return "site-packages" in parts or not _WORK.search(parts[-1])
    return parts[-1].startswith(".")


def in_folder(folder: Path, skip: Path | None = None) -> list[Entry]:
    """The files below a folder. Each zip among them has an allowance of its own."""
    paths = {}
    for path in _walk(folder, skip, top=True):
        ending = "/" if path.is_dir() else ""
        paths[split(path.relative_to(folder).as_posix() + ending)] = path
    return [entry for parts in _without_clutter(paths) for entry in _on_disk(parts, paths[parts])]


def _walk(folder: Path, skip: Path | None, top: bool = False) -> Iterator[Path]:
    """Files, and folders that are empty or locked. Only a link at the top is followed."""
    try:
        children = sorted(folder.iterdir())
    except OSError:
        if top:
            raise
        children = []
    if not children and not top:
        yield folder
    for child in children:
        if not os.path.isdir(child) or (child.is_symlink() and not top):
            yield child
        elif child.resolve() != skip and not re.match(r"\.|__|site-packages$", child.name):
            yield from _walk(child, skip)


def _on_disk(parts: Parts, path: Path) -> list[Entry]:
    try:
        if not parts[-1] and not path.is_symlink():
            return [] if os.listdir(path) else [Entry(parts)]
        if path.is_symlink() or not path.is_file():
            return [Entry(parts, trouble="it is a link, not a file")]
        if _is_zip(parts):
            return _unpacked(path, parts, Allowance(), 1)
        return [Entry(parts, path.read_bytes, _too_large(parts, path.stat().st_size))]
    except OSError as error:
        return [Entry(parts, trouble=error.strerror or str(error))]


def in_zip(path: Path) -> list[Entry]:
    """The files in a download. Raises ValueError if it is damaged or too large."""
    try:
        return _members(path, (), Allowance(), 1)
    except OverflowError as error:
        raise ValueError(f"{path} is {error}. Unzip it, and grade the folder") from None
    except _DAMAGED as error:
        raise ValueError(f"{path} is not a folder or a readable zip: {error}") from None


def in_memory(name: str, content: bytes, allowance: Allowance) -> list[Entry]:
    """A file that has been read already, or what it holds if it is a zip."""
    return _opened(split(name), content, allowance, 0)


def _opened(parts: Parts, content: bytes, allowance: Allowance, depth: int) -> list[Entry]:
    if _is_zip(parts):
        return _unpacked(io.BytesIO(content), parts, allowance, depth + 1)
    return [Entry(parts, lambda: content)]


def _unpacked(
    file: Path | io.BytesIO, parts: Parts, allowance: Allowance, depth: int
) -> list[Entry]:
    """One student's zip. If it can't be opened, that is no reason to stop the class."""
    if depth > _MAX_DEPTH:
        return [Entry(parts, trouble=f"the limit is {_MAX_DEPTH} zips within one another")]
    try:
        return _members(file, parts, allowance, depth) or [Entry((*parts, ""))]
    except (OverflowError, *_DAMAGED) as error:
        return [Entry(parts, trouble=str(error))]


def _members(
    file: Path | io.BytesIO, above: Parts, allowance: Allowance, depth: int
) -> list[Entry]:
    with zipfile.ZipFile(file) as archive:
        members = {split(_name(member)): member for member in archive.infolist()}
        kept = _without_clutter(members)
        allowance.spend([members[parts] for parts in kept])
        entries = []
        for parts in kept:
            entries += _member(archive, members[parts], (*above, *parts), allowance, depth)
        if archive.comment == STARTER_SIGNATURE:  # so any other copy of a file is the later one
            return [Entry(each.parts, each.read, each.trouble, order=-1) for each in entries]
        return entries


def _member(
    archive: zipfile.ZipFile,
    member: zipfile.ZipInfo,
    parts: Parts,
    allowance: Allowance,
    depth: int,
) -> list[Entry]:
    if not _is_zip(parts) and (trouble := _too_large(parts, member.file_size)):
        return [Entry(parts, trouble=trouble)]
    try:
        with archive.open(member) as file:
            return _opened(parts, file.read(member.file_size + 1), allowance, depth)
    except _DAMAGED as error:
        return [Entry(parts, trouble="it is damaged or has a password: " + type(error).__name__)]


def _name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without the flag that says so."""
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _is_zip(parts: Parts) -> bool:
    return parts[-1].lower().endswith(".zip")


def _too_large(parts: Parts, size: int) -> str:
    if size > (limit := size_limit(parts[-1])) and parts[-1] != GRADESCOPE_LIST:
        return f"it is over the limit of {limit // 2**20} MB for a file"
    return ""
