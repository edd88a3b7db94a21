"""A starter's manifest: the assignment, and a digest of each file that came with it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from self_check.definition.assignment import Assignment
from self_check.names import ALWAYS_OURS, GUIDE, INI, PAGES, PROVIDED, SEARCH, THEIRS, read_files

MANIFEST = "self_check/manifest.json"
_VERSION = 1
_folder = Path(__file__).resolve().parents[2]
_told: Manifest | None = None


@dataclass(frozen=True)
class Manifest:
    """All that is needed to tell what came with one starter from what a student added."""

    assignment: Assignment
    files: dict[str, str]  # the digest of each, by its path
    lines: dict[str, str]  # for each file that students may write in, its lines' short digests
    search: str  # the source of the provided A*, or "" if there is none
    originals: dict[str, str] = field(default_factory=dict)  # the text of ALWAYS_OURS
    withheld: str = ""  # a digest of the shape of our A*, if it is not provided

    @classmethod
    def of(cls, assignment: Assignment, files: Mapping[str, bytes]) -> Manifest:
        texts = {
            name: content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
            for name, content in files.items()
            if name in THEIRS + ALWAYS_OURS
        }
        search = texts.pop(SEARCH, "")
        originals = {name: texts.pop(name) for name in ALWAYS_OURS if name in texts}
        lines = {name: text.splitlines() for name, text in texts.items()}
        if GUIDE in texts:  # a notebook is rewritten whenever it is saved, so go by its cells
            lines[GUIDE] = ["".join(cell["source"]) for cell in json.loads(texts[GUIDE])["cells"]]
        return cls(
            assignment,
            {name: digest(content) for name, content in files.items()},
            {name: " ".join(map(line_digest, each)) for name, each in lines.items()},
            search if assignment.search_is_provided else "",
            originals,
        )

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Manifest:
        rest = {name: fields[name] for name in fields if name not in ("version", "assignment")}
        return cls(Assignment.from_dict(fields["assignment"]), **rest)

    @classmethod
    def read(cls, content: bytes, name: object) -> Manifest:
        try:
            read = cls.from_dict(json.loads(content))
            _ = read.assignment.edition, [each.split() for each in read.lines.values()]  # or raise
            return read
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ValueError(f"{name} is damaged. Put back the original") from None

    def to_bytes(self) -> bytes:
        return json.dumps({"version": _VERSION, **asdict(self)}, indent=1).encode()

    def supplies(self, path: str) -> bool:
        """Whether a file came with the starter, and is none that a student writes in."""
        return path == MANIFEST or (path in self.files and path not in THEIRS)


def digest(source: bytes) -> str:
    """Stays the same when an editor changes only line ends and spaces."""
    return hashlib.sha256(b"".join(source.removeprefix(b"\xef\xbb\xbf").split())).hexdigest()


def line_digest(line: str) -> str:
    """A short one. A formatter may move a docstring's quotes, so they don't count."""
    return digest(line.strip(" \t\"'").encode(errors="replace"))[:8]


def go_by(told: Manifest) -> None:
    """A worker is told the manifest, since it has no starter round it."""
    global _told
    _told = told


def in_starter() -> bool:
    """A starter has a manifest. Only a clone, which has assignment.ini in its place, is trusted."""
    return (_folder / MANIFEST).is_file() or not (_folder / INI).is_file()


def manifest() -> Manifest:
    return _told or _own_manifest()


@cache
def _own_manifest() -> Manifest:
    """This starter's. In a clone, it is made up from the definition and the provided code."""
    if (_folder / MANIFEST).is_file():
        return Manifest.read((_folder / MANIFEST).read_bytes(), MANIFEST)
    if in_starter():
        raise ValueError(f"{MANIFEST} is missing. Put back the starter's")
    from self_check.definition.ini import read_assignment  # which no starter has

    return Manifest.of(read_assignment(_folder), read_files(_folder, *PROVIDED, SEARCH, *PAGES))


def assignment() -> Assignment:
    """What students are asked to do."""
    return manifest().assignment
