"""Write files and zips so that a crash loses nothing."""

from __future__ import annotations

import io
import os
import stat
import sys
import time
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that it is never found half written."""
    make_folder(path.parent)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with open(draft, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        share(draft)
        draft.replace(path)
    except OSError as error:  # it may name no file, or only the draft
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def make_folder(path: Path) -> None:
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(exist_ok=True)
        share(path)


def share(path: Path) -> None:
    """Give something new the group and the mode of its folder, so that markers can share that."""
    above = path.parent.stat()
    if sys.platform != "win32" and not above.st_mode & stat.S_ISVTX:  # not those of /tmp
        mode = stat.S_IMODE(above.st_mode)
        if not mode & stat.S_IWGRP:  # it is not shared, so nothing is widened
            mode &= path.stat().st_mode | 0o7700
        elif not mode & stat.S_IWOTH:  # then a umask that keeps strangers out still does
            mode &= path.stat().st_mode | 0o7770
        with suppress(OSError):  # we may not be in that group
            os.chown(path, -1, above.st_gid)
        with suppress(OSError):
            path.chmod(mode & (0o7777 if path.is_dir() else 0o666))


def remove_drafts(folder: Path, *patterns: str) -> None:
    """Those that a killed run left. Hold the lock under which such files are written."""
    for pattern in patterns:
        above, _, name = pattern.rpartition("/")
        for draft in (folder / above).glob(f".{name}.*.part"):
            with suppress(OSError):
                draft.unlink()


def spare_name(path: Path, word: str) -> Path:
    """The first of grades-old-1.csv, grades-old-2.csv and so on that is free."""
    names = (path.with_name(f"{path.stem}-{word}-{n}{path.suffix}") for n in count(1))
    return next(name for name in names if not name.exists())


def zip_bytes(files: Mapping[str, bytes], comment: bytes = b"") -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.comment = comment
        for name, data in files.items():
            member = zipfile.ZipInfo(name.encode(errors="replace").decode(), time.localtime()[:6])
            member.create_system = 3  # Unix, so a script stays executable wherever it is built
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def write_our_zip(path: Path, files: Mapping[str, bytes], signature: bytes) -> None:
    """Write a zip. It replaces an earlier one with the same signature, but no other file."""
    if path.exists() and not path.read_bytes().endswith(signature):
        raise ValueError(f"{path} exists and is not a {signature.decode()}; choose another name")
    write_whole(path, zip_bytes(files, signature))
