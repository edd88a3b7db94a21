"""blindrobot grade"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from contextlib import suppress

from blindrobot.cli.common import add_points, positive, tidy_on_kill
from grading.classroom import Choices, grade_class, grade_students
from grading.demo import demo_class
from grading.grader import SECONDS


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "path",
        nargs="?",
        metavar="PATH",
        help="a platform's download, a folder per student, or one student's folder",
    )
    source.add_argument("--demo", action="store_true", help="grade a small made-up class")
    parser.add_argument("--out", required=True, metavar="DIR", help="for grades and feedback")
    parser.add_argument("--student", default="", metavar="NAME", help="grade just this one again")
    parser.add_argument(
        "--use-attempt",
        action="append",
        default=[],
        metavar="NAME",
        help="count this download's attempt, even if it is older",
    )
    meaning = "score work from this other edition of the starter too, from now on"
    parser.add_argument("--accept-edition", action="append", default=[], metavar="ID", help=meaning)
    meaning = "insist on a sandbox, or do without (default: ask, if this machine has none)"
    parser.add_argument("--sandbox", action=BooleanOptionalAction, help=meaning)
    add_points(parser)
    meaning = f"the processor time for a script, from now on (at first: {SECONDS})"
    parser.add_argument("--seconds", type=positive, metavar="N", help=meaning)


@tidy_on_kill()
def run(arguments: Namespace) -> int:
    choices = Choices(
        seconds=arguments.seconds,
        only=arguments.student,
        points=dict(arguments.points),
        insisted=arguments.use_attempt,
        accepted=arguments.accept_edition,
        sandboxed=arguments.sandbox,
        consents=None if arguments.demo else _ask,  # the demo's code is ours
    )
    if arguments.demo:
        grade_students(demo_class(arguments.out), arguments.out, choices, _say)
    else:
        grade_class(arguments.path, arguments.out, choices, _say)
    return 0


def _ask(why: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    with suppress(EOFError):
        reply = input(f"{why}\nRun students' code without a sandbox? [y/N] ")
        return reply.strip().lower() in ("y", "yes")
    return False


def _say(line: str) -> None:
    print(line, flush=True)
