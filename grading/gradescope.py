"""Gradescope's autograder: build its zip, and be the program that the zip runs."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from grading import SOLUTION
from grading.files import write_our_zip, write_whole
from grading.grader import grade
from grading.handing_out.contents import contents
from grading.handing_out.editions import HANDED_OUT, manifest_of, starters
from grading.report import Line, Report, checked_points
from grading.scoring import sandbox
from grading.supplied import our_files
from grading.uploads import read_folder
from self_check.definition.manifest import MANIFEST, assignment
from self_check.failures import draw_failure, itemised
from self_check.names import ANSWERS, AUTOGRADER, SCRIPT

# Gradescope allows 768 MB, and 10 minutes on half a processor.
_SECONDS, _MEGABYTES, _STOP_AFTER = 60, 600, 540
_SIGNATURE = b"Blind Robot autograder"
_ACCEPTED = "accepted-editions.txt"
_NOBODY = 65534
_SEE_HAND_IN = f"To see why, run: python {SCRIPT} --hand-in work.zip"
_PYTHONS = "python3.14 python3.13 python3.12"
_SETUP = f"""#!/usr/bin/env bash
# Students may use newer syntax than the image's Python has. That one must stay, as python3.
export DEBIAN_FRONTEND=noninteractive
apt-get update && apt-get install -y software-properties-common &&
  add-apt-repository -y ppa:deadsnakes/ppa
for python in {_PYTHONS}; do
  # apt may take the name for a pattern, and succeed with another package.
  apt-get install -y "$python" -o APT::Cmd::Pattern-Only=true
  "$python" -c '' 2>/dev/null && exit 0
done
echo "No newer Python could be installed, so this one will grade: $(python3 --version)"
"""
_BROKEN = "The autograder failed, so this is not your score. Please tell your instructor."
_RUN = f"""#!/usr/bin/env bash
# Run this in the folder that holds source/ and submission/. The first result stands if Python dies.
mkdir -p results
echo '{json.dumps({"score": 0, "output": _BROKEN, "output_format": "text"})}' > results/results.json
for python in {_PYTHONS} python3; do
  "$python" -c '' 2>/dev/null && break
done
exec "$python" -c 'import sys; sys.path[0] = "source"; from grading.gradescope import main; main()'
"""


def write_autograder(
    path: str | Path, points: Mapping[str, float] | None = None, accepted: Sequence[str] = ()
) -> None:
    """Write the zip. It replaces an earlier autograder, but no other file."""
    asked = assignment().with_points(checked_points(points or {}, assignment()))
    needed = our_files(*AUTOGRADER)  # a student's code can read these, so our answers stay out
    files = {name: needed[name] for name in needed if not name.startswith(ANSWERS)}
    files |= {
        f"grading/handed_out/{path.name}": path.read_bytes() for path in HANDED_OUT.glob("*.json")
    }
    files[MANIFEST] = manifest_of(asked, contents(asked)).to_bytes()  # it has no marking items
    if unknown := {*accepted} - {each.assignment.edition for each in starters()}:
        raise ValueError(f"edition {min(unknown)} is not among the starters built in this clone")
    files[_ACCEPTED] = "\n".join(accepted).encode()
    scripts = {"setup.sh": _SETUP, "run_autograder": _RUN}
    files |= {name: text.encode() for name, text in scripts.items()}
    write_our_zip(Path(path), files, _SIGNATURE)


def main() -> None:
    """Grade submission/ into results/results.json."""
    stop = threading.Event()
    timer = threading.Timer(_STOP_AFTER, stop.set)  # running out of time would show no tests
    timer.daemon = True
    timer.start()
    _lock_our_solution_away()
    accepted = (SOLUTION / _ACCEPTED).read_text().split()
    report = grade(read_folder("submission"), _SECONDS, stop, _MEGABYTES, accepted=accepted)
    report.lines["experiments"] = _without_their_text(report.lines["experiments"])
    points = assignment().points  # the manifest's, which has had any --points applied
    write_whole(Path("results/results.json"), json.dumps(_results(report.worth(points))).encode())


def _lock_our_solution_away() -> None:
    """Gradescope runs us as root, so students' code can run as a user who can't read our files.

    If that user can't run our Python, this raises: no score is better than their code run as root.
    """
    if sys.platform != "win32" and os.geteuid() == 0 and not sandbox.bubblewrap():
        subprocess.run([sys.executable, "-c", ""], user=_NOBODY, check=True)
        SOLUTION.chmod(0o700)
        sandbox.user = _NOBODY


def _without_their_text(line: Line) -> Line:
    """The script's job holds our solution, so nothing that it says may reach the student."""
    results = [replace(each, case=_SEE_HAND_IN, hint="") for each in line.results]
    return replace(line, results=results, review=line.review and _SEE_HAND_IN)


def _results(report: Report) -> dict[str, Any]:
    waiting = sum(line.out_of for line in report.lines.values() if line.review)
    most = report.answers_worth
    output = (
        [f"A person marks the written answers, for up to {most:g} more points."] if most else []
    )
    output += [
        f"A person marks {line}, for up to {p:g} more." for line, p in report.by_hand.items()
    ]
    if most and not report.answers:
        output.append(f"No answers were found. Put them in a comment at the end of {SCRIPT}.")
    if waiting:
        output.append(f"This score is not final: {waiting:g} points need review by a person.")
    output += report.notes
    output += [f"Needs review: {doubt}" for doubt in report.doubts]
    return {
        "score": sum(line.points or 0 for line in report.lines.values()),
        "output": "\n".join(output),
        "output_format": "text",  # the default is HTML
        "test_output_format": "text",
        "tests": [test for line in report.lines.values() for test in _tests(line)],
    }


def _tests(line: Line) -> Iterator[dict[str, Any]]:
    """A test for each check. A line that needs review has no score, not a score of 0."""
    if line.review:
        why = f"A person will review this, for up to {line.out_of:g} points. {line.review}"
        yield {"name": f"{line.name}: needs review", "status": "failed", "output": why}
        return
    for result, earned, most in itemised(line.results, line.out_of):
        passed = result.credit == 1
        yield {
            "name": f"{line.name}: {result.requirement}",
            "score": earned,
            "max_score": most,
            "status": "passed" if passed else "failed",
            "output": "" if passed else draw_failure(result.requirement, result.case, result.hint),
        }
