"""Build the students' zip from the solution and assignment.ini."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from grading import SOLUTION, STARTER_SIGNATURE
from grading.files import write_our_zip, write_whole
from grading.handing_out import editions
from grading.handing_out.contents import contents
from grading.handing_out.editions import manifest_of, remember
from grading.handing_out.written_parts import TEXT, filled
from grading.quiz.sheets import practice_json
from self_check.definition.manifest import MANIFEST, Manifest, assignment, digest


def starter_files(tools: bool = True) -> dict[str, str]:
    """The text of each file in the starter, by name."""
    files = contents(assignment(), tools)
    if tools:
        files["blindrobot/cli/practice.json"] = practice_json()
    return files | {MANIFEST: manifest_of(assignment(), files).to_bytes().decode()}


def update_our_text() -> Path | None:
    """Write the questions and points into our ASSIGNMENT.md. Returns any copy of the old."""
    before = (SOLUTION / TEXT).read_bytes()  # with its own line ends
    after = filled(before.decode(), assignment()).encode()
    if after == before:
        return None
    copy = (
        editions.HANDED_OUT / f"ASSIGNMENT-{digest(before)[:8]}.md"
    )  # someone may have typed there
    write_whole(copy, before)
    write_whole(SOLUTION / TEXT, after)
    return copy


def hand_out(path: Path, files: Mapping[str, str]) -> None:
    """Write a starter's zip, and remember it, since students may still hold it after a change."""
    write_our_zip(path, {name: text.encode() for name, text in files.items()}, STARTER_SIGNATURE)
    remember(Manifest.read(files[MANIFEST].encode(), MANIFEST))
