"""blindrobot grade"""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from blindrobot.cli.common import add_points, add_seconds, tidy_on_kill
from grading.classroom import grade_class, grade_students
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
    meaning = "insist on a sandbox, or do without (default: have one if this machine can)"
    parser.add_argument("--sandbox", action=BooleanOptionalAction, help=meaning)
    add_points(parser)
    add_seconds(parser, SECONDS, "for each student's script, in processor time")


@tidy_on_kill()
def run(arguments: Namespace) -> int:
    options = {
        "seconds": arguments.seconds,
        "say": _say,
        "only": arguments.student,
        "points": dict(arguments.points),
        "insisted": arguments.use_attempt,
        "sandboxed": arguments.sandbox,
    }
    if arguments.demo:
        grade_students(demo_class(arguments.out), arguments.out, **options)
    else:
        grade_class(arguments.path, arguments.out, **options)
    return 0


def _say(line: str) -> None:
    print(line, flush=True)
