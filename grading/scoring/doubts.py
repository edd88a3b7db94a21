"""Points are lost only to the student's own mistake. If we may be the cause, a person decides."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath

from grading.handing_out.editions import Edition, starters_for
from grading.supplied import our_files
from grading.uploads.tidy import Upload, module_name
from self_check.checks.cases import Answer
from self_check.definition.manifest import assignment, digest
from self_check.names import ALWAYS_OURS, PROBLEM, SCRIPT, SEARCH
from self_check.reading.citation import is_provided
from self_check.rubric import Rubric

_DEFINES = {
    PROBLEM: rb"(?m)^\s*class SensorlessProblem\b",
    SEARCH: rb"(?m)^\s*def astar_search\b",
    SCRIPT: rb"(?m)^[^#\n]*\b(experiment\(|(?<!def )astar_search\()",
}


def what_may_explain(line: str, upload: Upload, edition: Edition, rubric: Rubric) -> str:
    """For a line that loses points: all that we ignored or replaced, and that it may rest on."""
    files = {"astar": [SEARCH], "experiments": [SCRIPT]}.get(line, [PROBLEM])
    if line == "astar" and line not in rubric.outcomes:
        files.append(SCRIPT)  # for the citation
    causes = [*_not_read(upload, files), *_not_used(upload, rubric, files)]
    if line in rubric.outcomes:
        causes += _replaced(upload)
    if line in rubric.asked.methods and line in rubric.outcomes:
        causes += _wrong_and_called(line, upload, rubric)
        if assignment().methods.get(line) not in (None, rubric.asked.methods[line]):
            causes.append(f"{line} fails its starter's cases, but its solution has changed since.")
    if line == "experiments" and line in rubric.outcomes:
        causes += _about_the_script(upload, edition, rubric)
    return " ".join(causes)[:600]


def _not_read(upload: Upload, files: list[str]) -> Iterator[str]:
    for path, why in upload.may_hold_work.items():
        meant = module_name(path.rpartition("/")[2])
        if meant in files or meant not in _DEFINES:
            yield (
                f"Could not read {path} ({why})."
                if path in upload.skipped
                else f"{path} was not used ({why})."
            )


def _not_used(upload: Upload, rubric: Rubric, files: list[str]) -> Iterator[str]:
    """Such as the copy that a sync tool leaves beside a stale file."""
    loaded = _DEFINES if files == [SCRIPT] else (PROBLEM, SEARCH)  # the checks load no script
    code = b"\n".join(upload.get(name, b"") for name in loaded)
    ours = {known for starter in starters_for(upload) for known in starter.files.values()}
    for path, content in rubric.files.items():
        stem = re.escape(path.rpartition("/")[2].removesuffix(".py").encode(errors="replace"))
        if path in _DEFINES or not path.endswith(".py") or digest(content) in ours:
            continue
        is_imported = re.search(rb"(?m)^\s*(from|import) [\w., ]*\b%b\b" % stem, code)
        if is_imported and module_name(path.rpartition("/")[2]) not in _DEFINES:
            continue
        for name in files:
            if re.search(_DEFINES[name], content) and content != upload.get(name):
                yield f"{path} was not used, and may be meant for {name}."


def _replaced(upload: Upload) -> Iterator[str]:
    for name, ours in our_files(*ALWAYS_OURS).items():
        known = {digest(ours), *(starter.files.get(name) for starter in starters_for(upload))}
        texts = [ours.decode(), *(each.originals.get(name, "") for each in starters_for(upload))]
        is_changed = name in upload and digest(upload[name]) not in known
        if is_changed and not is_provided(upload[name], texts):
            yield f"They changed {name}, and ours was used in its place."


def _wrong_and_called(line: str, upload: Upload, rubric: Rubric) -> Iterator[str]:
    """One mistake must not be charged twice. A method that is still a blank calls nothing."""
    answers = rubric.outcomes[line].answers.values()
    if not any(Answer(*group[0]).is_blank for group in answers):
        for earlier in (each for each in rubric.wrong if each != line):
            for method in rubric.asked.code[earlier]:
                if f"self.{method}".encode() in upload[PROBLEM]:
                    yield f"{line} may fail only because it uses {method}, which has lost points."


def _about_the_script(upload: Upload, edition: Edition, rubric: Rubric) -> Iterator[str]:
    outcome = rubric.outcomes["experiments"]
    if edition.others:
        yield f"It has no edition's id, and may be from edition {edition.others[0]}."
    if outcome.missing_file:
        missing, script = PureWindowsPath(outcome.missing_file).name, upload[SCRIPT]
        mazes = (path for path in upload if path.endswith(".maz"))
        stems = {path: PureWindowsPath(path).stem.encode(errors="replace") for path in mazes}
        provided = rubric.asked.pictures | rubric.asked.challenges
        unnamed = [
            p for p in stems if stems[p] not in script and PureWindowsPath(p).name not in provided
        ]
        if unnamed:  # a zip from Windows may garble a name
            yield f"The script opens {missing}, which may be {', '.join(unnamed[:3])}."
        elif missing.endswith(".maz") and not edition.is_stated:
            yield f"The script opens {missing}, which we lack. It may be from another starter."
    elif outcome.stopped and rubric.wrong and not outcome.hit_a_limit:
        replaced = ", ".join(rubric.wrong)
        yield f"The script stopped, with our code in place of their {replaced}: {outcome.stopped}"
