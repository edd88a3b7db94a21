"""Tell a student what their work earns: at the end of a run, and when they hand it in.

A script that never calls main can be packed with: python -m self_check.hand_in work.zip
"""

from __future__ import annotations

import io
import re
import sys
import tempfile
import textwrap
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from self_check.definition.assignment import METHODS
from self_check.definition.manifest import assignment, digest, in_starter, manifest
from self_check.experiments import answers, check, guard
from self_check.failures import (
    IN_BROWSER,
    NO_TIME_LIMIT,
    NOT_WRITTEN,
    NOTHING_HAPPENED,
    breakpoints,
    draw_failure,
    itemised,
)
from self_check.layout import escape_what_cannot_be_printed
from self_check.names import (
    ALWAYS_OURS,
    EDITION_ID,
    HAND_INS_MANIFEST,
    PACKAGES,
    SCRIPT,
    SCRIPT_SECONDS,
    read_files,
)
from self_check.options import is_under_a_cell, options
from self_check.packing import as_the_grader_reads, chosen_files, is_unread_answer, left_out
from self_check.reading.answers import OTHER_VERSION, has_other_prompts, unanswered
from self_check.reading.citation import has_feedback
from self_check.reading.comments import as_text, find_answers, is_unreadable_text
from self_check.rubric import Rubric, Verdict, to_write
from self_check.runner.job import Job, Outcome, write_files
from self_check.runner.processes import Workers
from self_check.searched import searched

Files = Mapping[str, bytes]

_SECONDS = 600  # of processor time for the script, since here no long search is cut short
_NOT_CHECKED = (
    "Not checked in this Python: the grader's limits on time and memory, and code that needs\n"
    "threads, processes or a browser. The order of a set may differ in the grader too.\n"
    "To be sure, run --hand-in with a Python that is installed on a computer."
)
_PARTS = {
    "is_goal": "Part 1", "get_successors": "Part 1", "astar": "Part 2", "heuristics": "Part 3",
    "experiments": "Part 4",
}  # fmt: skip
_PICTURE_LINK = re.compile(r"""(?:!\[[^]\n]*\]\(<?|<img [^>]*src=["'])([^):>"'\n]+\.\w+)[ )>"']""")
_SIGNATURE = b"Blind Robot hand-in"  # the zip's comment
_MOST_NAMED = 12
# Ways to depend on this computer that the guard can't notice, since Python tells it nothing.
_UNHEARD = re.compile(rb"\b(environ\b|(getenv|exists|is_?file|is_?dir|stat|getsize)\()")


class _AtHome(Rubric):
    """The grader has our solution to stand in for wrong code. Here the script must wait for it."""

    def experiments(self) -> Verdict:
        unused = [name for name in self.asked.methods if name.encode() not in self.files[SCRIPT]]
        if wrong := [line for line in self.wrong if line not in unused]:
            return Verdict(review=f"This was not tried: it waits on {' and '.join(wrong)}.")
        outcome = self.work("experiments", _SECONDS)
        verdict = self.judge_script(outcome)
        if outcome.own_seconds > SCRIPT_SECONDS and not verdict.review:
            verdict.review = f"Besides A*, the script takes over the grader's {SCRIPT_SECONDS} s."
        return verdict


def _try(files: Files, folder: Path, in_place: bool = False) -> tuple[Rubric, dict[str, Verdict]]:
    """Run the work as the grader will: in an empty folder, unless it is in_place."""
    ours = read_files(folder, *PACKAGES)
    if why := _changed_provided_file(ours) or _other_edition(files):
        unknown = Verdict(review=f"This can't be told. {why}")
        rubric = _AtHome(files, [manifest()], lambda _: Outcome())
        return rubric, dict.fromkeys(assignment().automatic, unknown)
    ours |= {name: manifest().originals[name].encode() for name in ALWAYS_OURS}
    with tempfile.TemporaryDirectory() as kit, closing(Workers(kit)) as workers:
        write_files(Path(kit), ours)

        def run(job: Job) -> Outcome:
            return workers.run(replace(job, files={}, home=str(folder)) if in_place else job)

        rubric = _AtHome(as_the_grader_reads(files), [manifest()], run)
        return rubric, {line: rubric.line(line) for line in assignment().automatic}


def _changed_provided_file(ours: Files) -> str:
    for name in (name for name in ours if name in manifest().files):
        if digest(ours[name]) != manifest().files[name]:
            return f"{name} has been changed. Put back the starter's."
    return ""


def _other_edition(files: Files) -> str:
    """The grader goes by the script's id, and these checks by the starter round it."""
    stated, edition = EDITION_ID.search(files.get(SCRIPT, b"")), assignment().edition
    if not stated or stated[1].decode() == edition:
        return ""
    return (
        f"Your {SCRIPT} is from edition {stated[1].decode()} of the starter, but the files round "
        f"it are from {edition}. Move your work into this starter's {SCRIPT}."
    )


def last_word(script: Path) -> tuple[bool, str]:
    """At the end of a whole run: whether the work is ready, and what to tell the student."""
    for method in to_write(assignment()):  # even if the script has stopped asking for them
        check(method)
    folder, this_run = options().folder, Outcome(answers, searched.facts())
    files = chosen_files(folder, guard().opened([*searched.sources.values()]))
    files[SCRIPT] = script.read_bytes()
    rubric: Rubric = _AtHome(files, [manifest()], lambda job: this_run)
    verdicts = {line: rubric.line(line) for line in assignment().automatic}
    is_unheard = any(_UNHEARD.search(files[name]) for name in files if name.endswith(".py"))
    if (guard().has_reached_out or is_unheard) and all(
        each.is_earned for each in verdicts.values()
    ):
        print("\nYour code uses files, programs or windows. Trying it as the grader will...")
        rubric, verdicts = _try(files, folder)
    parts: dict[str, list[str]] = {}
    for part, advice in [*_to_earn(verdicts), *_for_the_script(rubric), *_reminders(rubric)]:
        parts.setdefault(part, []).append(advice)
    if missing := _missing_answers(rubric.words):
        parts["Part 5"] = missing
    points = assignment().points
    lines = ", ".join(f"{line} {worth:g}" for line, worth in points.items() if worth)
    worth = f"The work is out of {sum(points.values()):g} points: {lines}."
    if not parts:
        pack = f"{'%run' if is_under_a_cell() else 'python'} {SCRIPT} --hand-in work.zip"
        return True, f"{worth}\nNothing seems to be missing. To pack it: {pack}"
    listed = (f"  {part}: {' '.join(dict.fromkeys(parts[part]))}" for part in sorted(parts))
    return False, "\n".join([worth, "Before you upload:", *listed])


def _to_earn(verdicts: Mapping[str, Verdict]) -> Iterator[tuple[str, str]]:
    for line, verdict in verdicts.items():
        part = _PARTS.get(line, line)
        if verdict.review:
            yield part, verdict.advice or verdict.review
            continue
        for result in verdict.failed:
            yield part, result.hint or result.case
        if line == "experiments" and verdict.failed:
            yield part, f"{verdict.failed[-1].case}."


def _for_the_script(rubric: Rubric) -> Iterator[tuple[str, str]]:
    """What makes this run differ from the grader's, or from what the student means it to do."""
    if why := _other_edition(rubric.files):
        yield "Code", why
    for line in breakpoints[:1]:
        yield "Code", f"{line} Take it out."
    for name, content in read_files(options().folder, *ALWAYS_OURS).items():
        if digest(content) != manifest().files[name]:
            yield (
                "Code",
                f"Put back the starter's {name}. The grader uses that, without your changes.",
            )
    script = as_text(rubric.files[SCRIPT])
    for name, times in Counter(re.findall(r"^def (test\w*)", script, re.M)).items():
        if times > 1:
            yield (
                "Code",
                f"Rename a test: {name} is defined {times} times, and only the last is run.",
            )
    if not rubric.searched.is_enough() and re.search(
        r"(?m)^def test\w*\(\w|^def (?!test)\w+\(\)", script
    ):
        yield (
            "Part 4",
            "Only what runs counts: test_ functions with no parameters, and what they call.",
        )


def _reminders(rubric: Rubric) -> Iterator[tuple[str, str]]:
    """What the assignment asks for, though it costs no points."""
    if not has_feedback(rubric.words):
        yield "Feedback", f"Add the feedback comment, at the top of {SCRIPT}."
    own = rubric.searched.own()
    bare = rubric.uncommented()
    costs_points = len(own) - len(bare) < rubric.asked.own_mazes <= len(own)
    if bare and not costs_points:  # or the rubric has said so
        yield (
            "Part 4",
            f"Add a comment above each experiment, to say what it tests: {', '.join(bare)}.",
        )
    is_whole = not any(outcome.stopped for outcome in rubric.outcomes.values())
    for heuristic in METHODS["heuristics"] if is_whole else ():
        used = rubric.searched.heuristics
        if without := [name for each, name in own.items() if heuristic not in used.get(each, ())]:
            yield "Part 4", f"Try {heuristic} too, on {', '.join(without)}."


def _missing_answers(words: Files) -> list[str]:
    if unreadable := [name for name in words if is_unreadable_text(name, words[name])]:
        return [
            f"Save {', '.join(unreadable)} again, as plain text in UTF-8, so that it can be read."
        ]
    text, asked, missing = find_answers(words), assignment(), []
    if asked.questions and has_other_prompts(text, asked):
        missing.append(
            f"{OTHER_VERSION} Put back this starter's, in their brackets, and answer below them."
        )
    if numbers := [key[1:] for key in unanswered(text, asked) if asked.worths[key]]:
        where = (
            "question {}, under its number"
            if len(numbers) == 1
            else "questions {}, each under its number"
        )
        missing.append(f"Answer {where.format(', '.join(numbers))}.")
    names = {name.rpartition("/")[2] for name in words}
    for link in _PICTURE_LINK.findall(text):
        if unquote(link).rpartition("/")[2] not in names:
            missing.append(f"The answers show {link}, which is not in your folder.")
    return missing


def hand_in(name: str, extras: Sequence[str]) -> int:
    """Returns the exit status: 0 if all is earned and answered, 1 if not, and 2 for no zip."""
    try:
        return 0 if _hand_in(Path(name), options().folder, extras) else 1
    except (ValueError, OSError) as error:
        print(f"No hand-in: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        raise SystemExit("Stopped.") from None


def _hand_in(path: Path, folder: Path, extras: Sequence[str]) -> bool:
    _check_name(path, extras)
    if IN_BROWSER:
        print(NO_TIME_LIMIT)
    print("Running your work, to see which files it needs...", flush=True)
    rubric, verdicts = _try(chosen_files(folder, []), folder, in_place=True)
    opened = {name for outcome in rubric.outcomes.values() for name in outcome.opened}
    files = chosen_files(folder, opened, extras, has_stopped=not verdicts["experiments"].is_earned)
    _write(path, {**files, HAND_INS_MANIFEST: manifest().to_bytes()} if in_starter() else files)
    print(f"\nWrote {path.resolve()}, which holds: {', '.join(files)}")
    if others := left_out(folder, files):
        more = f", and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
        print(f"Left out, since the run didn't use them: {', '.join(others[:_MOST_NAMED])}{more}")
        print(f"To add one, name it after the zip: {path} {others[0]}")
    print("\nUnpacking it in an empty folder, and running it as the grader will...\n", flush=True)
    rubric, verdicts = _try(files, folder)
    for line, verdict in verdicts.items():
        _print_verdict(line, verdict)
    is_answered = _print_answers(rubric.words)
    for line in assignment().by_hand:
        _print_line(line, "for a person to mark, from your code")
    for _, reminder in _reminders(rubric):
        print(f"Also: {reminder}")
    if IN_BROWSER:
        print(f"\n{_NOT_CHECKED}")
    if is_answered and all(
        verdicts[line].is_earned for line in assignment().automatic if assignment().points[line]
    ):
        print(f"\nUpload {path}. If you change anything, run this again.")
        return True
    print(f"\n{path} is unfinished. You can upload it, and keep what it has earned.")
    return False


def _print_verdict(line: str, verdict: Verdict) -> None:
    """The first check that fails is drawn, since mending that often mends the rest."""
    if verdict.is_earned:
        _print_line(line, "earned")
        return
    if verdict.review:
        details = [verdict.advice or verdict.review]
        if not verdict.does_not_load:
            details += [draw_failure(r.requirement, r.case, r.hint) for r in verdict.failed[:1]]
        _print_line(line, "not yet earned", *details)
        return
    if all(result.hint == NOT_WRITTEN for result in verdict.results):
        _print_line(line, "not yet earned", NOT_WRITTEN)
        return
    costs = itemised(verdict.results, assignment().points[line])
    failed = [(result, most - earned) for result, earned, most in costs if result.credit < 1]
    details = [f"Not met: {result.requirement} (-{cost:g})" for result, cost in failed]
    drawn = next((at for at, each in enumerate(failed) if each[0].case != NOTHING_HAPPENED), 0)
    result, cost = failed[drawn]
    details[drawn] = draw_failure(f"{result.requirement} (-{cost:g})", result.case, result.hint)
    _print_line(line, f"{sum(cost for _, cost in failed):g} not yet earned", *details)


def _print_line(line: str, verdict: str, *details: str) -> None:
    if points := assignment().points[line]:
        print(f"{line}, {points:g} points: {verdict}")
        for text in details:
            print(textwrap.indent(text, "    "))


def _print_answers(words: Files) -> bool:
    missing = _missing_answers(words)
    documents = [name for name in words if is_unread_answer(name)]
    if missing and documents:
        unseen = f"This can't read {', '.join(documents)}. Check that it does these:"
        _print_line("answers", "for a person to mark", unseen, *missing)
        return True
    _print_line("answers", "unfinished" if missing else "all there, for a person to mark", *missing)
    return not missing


def _check_name(path: Path, extras: Sequence[str]) -> None:
    """Refuse now, before any long work."""
    if path.suffix.lower() != ".zip":
        raise ValueError(f"the hand-in's name must end in .zip, but this is {path}")
    if not path.resolve().parent.is_dir():
        raise ValueError(f"there is no folder {path.parent} to write {path.name} in")
    if path.exists() and not (path.is_file() and path.read_bytes().endswith(_SIGNATURE)):
        raise ValueError(f"{path} exists, and --hand-in did not write it. Choose another name")
    for name in extras:
        if not Path(name).is_file():
            raise ValueError(f"there is no file {name} to add to {path.name}")


def _write(path: Path, files: Mapping[str, bytes]) -> None:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _SIGNATURE
        for name, data in files.items():
            archive.writestr(name, data)
    path.write_bytes(content.getvalue())


if __name__ == "__main__":
    escape_what_cannot_be_printed()
    raise SystemExit(hand_in(sys.argv[1] if sys.argv[1:] else "work.zip", sys.argv[2:]))
