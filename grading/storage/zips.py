"""Write zips: the starter, the autograder and the feedback."""

from __future__ import annotations

import io
import time
import zipfile
from collections.abc import Mapping
from pathlib import Path

from grading.storage.atomic import write_whole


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
