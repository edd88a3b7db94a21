"""Show that a starter works before anyone gets it. A fault is a ValueError that says where."""

from __future__ import annotations

import ast
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from grading import SOLUTION
from grading.grader import grade
from grading.handing_out.editions import starters
from grading.handing_out.model_answers import model_answers
from grading.handing_out.own_methods import vet
from grading.handing_out.written_parts import MARKER, TEXT, span_of, with_part
from grading.report import Report
from grading.supplied import our_text
from grading.uploads.tidy import Files, our_solution
from self_check.definition.assignment import Assignment
from self_check.definition.ini import refuse_comments
from self_check.definition.markers import find_blocks, lines_within
from self_check.names import INI, PROBLEM, SCRIPT, SEARCH, THEIRS
from self_check.reading.comments import without_prompts
from self_check.runner.job import write_files

Starter = Mapping[str, str]

_PATIENCE = 300  # seconds for the solution's script
_TELLING = 20  # characters. A shorter line, such as "return box", gives nothing away
_PLAIN = re.compile(r"(from \S+ )?import |(experiment|count_states)\(")  # nor do these
_CONFLICT = re.compile(r"(?m)^(<{7}|>{7}|\|{7})( |$)")  # ======= may underline a heading
_TEMPLATES = ("grading/handing_out/readme.md", "grading/handing_out/notebook.md")


def prove(starter: Starter, asked: Assignment) -> None:
    """The quick checks come first."""
    _check_conflicts(starter)
    refuse_comments(SOLUTION)
    _check_markers()
    _check_questions(starter[TEXT], asked)
    vet(asked)
    _check_mazes(starter, asked)
    _check_leaks(starter, asked)
    _check_answers_are_marked()
    blank = {name: text.encode() for name, text in starter.items()}
    solution = our_solution()
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(_run, blank | solution)
        graded, untouched = grade(solution, asked=asked), grade(blank, asked=asked)
    if stopped := run.result():
        raise ValueError(f"our solution stops in the new starter: {stopped}")
    _check_earns_all(graded)
    _check_earns_none(untouched)


def _check_conflicts(starter: Starter) -> None:
    """In the clone's own files, which are the ones to mend."""
    cut = [name for name in starter if name != "README.md" and (SOLUTION / name).is_file()]
    for name in [*cut, *_TEMPLATES]:
        if marker := _CONFLICT.search(our_text(name)):
            raise ValueError(f"{_at(marker, name)}: finish the merge that left {marker[1]} here")


def _check_markers() -> None:
    text = our_text(TEXT)
    for marker in MARKER.finditer(text):
        if not span_of(text, name := marker[2]):
            raise ValueError(
                f"{_at(marker)}: there must be one <!-- BEGIN {name} --> and then one "
                f"<!-- END {name} -->, with no other marker between them"
            )


def _check_questions(text: str, asked: Assignment) -> None:
    """A text with no markers is the instructor's to keep in step."""
    if span_of(text, "QUESTIONS"):
        return
    remedy = f"put {_markers('QUESTIONS')} round its questions, and starter will write them"
    known = {q.prompt for each in starters()[1:] for q in each.assignment.questions.values()}
    for key, question in asked.questions.items():
        if not question.text and question.prompt not in known:
            raise ValueError(f"[{question.section}] is new, so give it a text. Then {remedy}")
        if _squeezed(question.text) not in _squeezed(text):
            raise ValueError(f"{TEXT} lacks the text of [{question.section}]. Add it, or {remedy}")
        if question.section != key:
            raise ValueError(f"{INI} has no [{key}], so {TEXT} must be renumbered: {remedy}")


def _markers(name: str) -> str:
    return f"the lines <!-- BEGIN {name} --> and <!-- END {name} -->"


def _check_mazes(starter: Starter, asked: Assignment) -> None:
    prose = with_part(starter[TEXT], "POINTS", "")  # the table names them all, but sets no work
    for name in asked.required:
        if not re.search(rf"(?<![\w-]){re.escape(name)}", prose):
            raise ValueError(f"{TEXT} does not name {name}, which {INI} requires")
    if asked.points["experiments"] and not (asked.required or asked.own_mazes):
        raise ValueError(f"{INI} asks for no mazes at all, so set experiments = 0 in [points]")
    for filename in (PROBLEM, SCRIPT):
        for name in _mazes_named(_parsed(filename, starter[filename])):
            line = our_text(filename).partition(f'"{name}"')[0].count("\n") + 1
            where = f"{filename}, line {line}: the starter itself uses {name}"
            if name not in asked.pictures:
                raise ValueError(f"{where}, so name it among the other_mazes in {INI}")
            if name in asked.required and filename == SCRIPT:
                raise ValueError(f"{where}, so {INI} can't require it: that would be free points")


def _mazes_named(code: ast.AST) -> list[str]:
    strings = (str(node.value) for node in ast.walk(code) if isinstance(node, ast.Constant))
    return [each for each in strings if re.fullmatch(r"[\w-]+\.maz", each)]


def _parsed(filename: str, cut: str) -> ast.AST:
    try:
        ast.parse(our_text(filename))
    except SyntaxError as error:
        raise ValueError(f"{filename}, line {error.lineno}: {error.msg}") from None
    try:
        return ast.parse(cut)
    except SyntaxError as error:
        why = f"{error.msg}, at {(error.text or '').strip()!r}"
        raise ValueError(f"{filename} is broken once its blocks are cut out: {why}") from None


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def _words(line: str) -> str:
    return _squeezed(line).strip(" #")


def _secrets(asked: Assignment) -> Iterator[tuple[str, str]]:
    """Each telling line that was cut out, and where it is from."""
    for name in (PROBLEM, SCRIPT, SEARCH, "maze.py"):
        source = our_text(name)
        lines: dict[int, str] = {}
        for block in find_blocks(name, source):
            if block.name not in ("citation", "feedback"):
                lines |= lines_within(source, block)
        if name == SEARCH and not asked.search_is_provided:
            lines = dict(enumerate(source.split("\n"), 1))
        for number, line in lines.items():
            words = _words(without_prompts(line, asked.prompts))
            if len(words) > _TELLING and not _PLAIN.match(words):
                yield f"{name}, line {number}", words


def _check_leaks(starter: Starter, asked: Assignment) -> None:
    """In the provided code only a whole line counts, since it shares some idioms with any other."""
    texts = {name: _squeezed(text) for name, text in starter.items() if name in THEIRS}
    whole = {name: {*map(_words, text.split("\n"))} for name, text in starter.items()}
    for where, secret in _secrets(asked):
        for name in starter:
            if secret in texts.get(name, whole[name]):
                place = _place_of(secret, name, besides=where)
                raise ValueError(f"{place}: this gives away {where}, of the solution: {secret}")


def _check_answers_are_marked() -> None:
    """The natural place to add an answer is below the last marker."""
    source = our_text(SCRIPT)
    for block in (each for each in find_blocks(SCRIPT, source) if each.name == "answers"):
        for number, line in enumerate(source.split("\n")[block.last :], block.last + 1):
            if re.match(r"#( ?\d\d?[.)] |   +\S)", line):
                raise ValueError(
                    f"{SCRIPT}, line {number}: this looks like an answer, and students would "
                    "get it. Move it above END SOLUTION"
                )


def _place_of(secret: str, name: str, besides: str) -> str:
    """The line in the clone's own file, which is the one to mend."""
    source = our_text(name) if (SOLUTION / name).is_file() else ""
    lines = enumerate(map(_squeezed, source.split("\n")), 1)
    places = (f"{name}, line {number}" for number, line in lines if secret in line)
    return next((place for place in places if place != besides), name)


def _run(files: Files) -> str:
    """Run the script as a student would, with no search cut short. Returns why it stopped."""
    variables = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    command = [sys.executable, "-E", "-X", "utf8", SCRIPT, "--table"]
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), files)
        try:
            run = subprocess.run(
                command,
                cwd=folder,
                env=variables,
                input="",
                capture_output=True,
                encoding="utf-8",
                timeout=_PATIENCE,
            )
        except subprocess.TimeoutExpired:
            return f"{SCRIPT} was still running after {_PATIENCE} s. Is a maze too large?"
    return (run.stderr.strip() or f"Exit status {run.returncode}.") if run.returncode else ""


def _check_earns_all(report: Report) -> None:
    for line in report.lines.values():
        if line.share != 1:
            why = line.review or " ".join(line.failures[0])
            raise ValueError(
                f"{_block_for(line.name)}: our solution does not earn {line.name}. {_squeezed(why)}"
            )


def _check_earns_none(report: Report) -> None:
    for line in report.lines.values():
        for result in line.results:
            if result.credit:
                raise ValueError(
                    f"{_block_for(line.name)}: the untouched starter earns points, so some of "
                    f"the solution lies outside this block. It meets: {result.requirement}"
                )


def _block_for(line: str) -> str:
    """Where the solution earns a line of the rubric."""
    name = {"astar": "citation", "heuristics": "size_heuristic"}.get(line, line)
    for filename in (SCRIPT, PROBLEM):
        for block in find_blocks(filename, our_text(filename)):
            if block.name == name:
                return f"{filename}, line {block.first}"
    return SEARCH


def warnings(starter: Starter, asked: Assignment) -> Iterator[str]:
    """What may be meant, but is more likely an oversight."""
    text = starter[TEXT]
    for name in ("QUESTIONS", "POINTS"):
        if not span_of(text, name):
            yield f"Check the {name.lower()} in {TEXT}, or put {_markers(name)} round them."
    for said in re.finditer(r"[\w-]+\.maz\b", text):
        if said[0] not in asked.pictures:
            yield f"{_at(said)}, names {said[0]}, which is not in the starter."
    yield from _about_pictures(text, asked)
    yield from _about_questions(text, asked)


def _about_pictures(text: str, asked: Assignment) -> Iterator[str]:
    drawings = {each for starter in starters() for each in starter.assignment.pictures.items()}
    for name, picture in sorted(drawings - asked.pictures.items()):
        drawn = re.search(r"\n *".join(map(re.escape, picture.split())), text)
        if drawn and name in asked.pictures:
            yield f"{_at(drawn)}, shows {name} as it was. Check all the figures for it."


def _about_questions(text: str, asked: Assignment) -> Iterator[str]:
    answers = model_answers(asked)
    for key, question in asked.questions.items():
        name = question.section
        if not question.text and span_of(text, "QUESTIONS"):
            yield f"{name} has no text in {INI}, so {TEXT} asks only its prompt."
        if not answers[key]:
            start = f"# {name[1:]}. [{question.prompt}]"
            yield f'{name} has no model answer: none in {SCRIPT} starts "{start}".'


def _at(match: re.Match[str], name: str = TEXT) -> str:
    return f"{name}, line {len(match.string[: match.end()].splitlines())}"
