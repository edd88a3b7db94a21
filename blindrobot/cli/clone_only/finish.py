"""blindrobot finish"""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace

from blindrobot.cli.common import add_points, positive
from grading.finishing.final_files import finish
from grading.finishing.wishes import Wishes
from grading.tables import read_number


def _percent(text: str) -> float:
    percent = read_number(text.removesuffix("%"))
    if percent is None or not 0 <= percent <= 100:
        raise ArgumentTypeError(f"expected a number from 0 to 100, not {text!r}")
    return percent


def _item(text: str) -> tuple[str, str]:
    question, _, key = (part.strip() for part in text.partition("="))
    if len(key) != 1:
        raise ArgumentTypeError(f"expected a question, = and an item's letter, not {text!r}")
    return question.lower(), key.upper()


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 all is done, 1 someone is held, 2 bad input."
    parser.add_argument("folder", metavar="DIR", help="what grade was given as --out")
    parser.add_argument("--gradebook", metavar="FILE", help="Canvas's export or Moodle's worksheet")
    meaning = "the assignment, in that file; it is remembered"
    parser.add_argument("--column", default="", metavar="TEXT", help=meaning)
    meaning = "fit the totals to that column's points, or send them as they are; it is remembered"
    parser.add_argument("--scale", action=BooleanOptionalAction, help=meaning)
    parser.add_argument(
        "--late-penalty",
        type=_percent,
        metavar="P",
        help="per cent of the possible points, from now on",
    )
    parser.add_argument(
        "--excuse",
        action="append",
        default=[],
        metavar="NAME",
        help="from the late penalty, for good",
    )
    for option, meaning in {
        "--release": "send the grade as it stands. WHO is a person, a group or a hold's reason",
        "--leave": "send no grade, and stop counting that as a hold",
        "--overrule": "send our grade, though the gradebook has another",
    }.items():
        parser.add_argument(option, action="append", default=[], metavar="WHO", help=meaning)
    meaning = "the total on the quiz's key, from which its marks are scaled; it is remembered"
    parser.add_argument("--quiz-out-of", type=positive, metavar="N", help=meaning)
    parser.add_argument(
        "--changed-only", action="store_true", help="upload only what differs from the gradebook"
    )
    parser.add_argument("--zero-missing", action="store_true", help="give 0 for sending nothing")
    meaning = "send our grade for all late students whose score is lower in Canvas"
    parser.add_argument("--overrule-late", action="store_true", help=meaning)
    meaning = "Canvas's export of a group set, or a table of student and group; it is remembered"
    parser.add_argument("--groups", metavar="FILE", help=meaning)
    meaning = "take a deleted marking item off everyone who has it"
    parser.add_argument(
        "--untick", type=_item, action="append", default=[], metavar="Q=KEY", help=meaning
    )
    add_points(parser)


def run(arguments: Namespace) -> int:
    wishes = Wishes(
        gradebook=arguments.gradebook,
        column=arguments.column,
        groups=arguments.groups,
        points=dict(arguments.points),
        late_percent=arguments.late_penalty,
        quiz_out_of=arguments.quiz_out_of,
        scale=arguments.scale,
        excused=arguments.excuse,
        unticked=arguments.untick,
        released=arguments.release,
        left=arguments.leave,
        overruled=arguments.overrule,
        overrule_late=arguments.overrule_late,
        changed_only=arguments.changed_only,
        zero_missing=arguments.zero_missing,
    )
    return 1 if any(each.is_held for each in finish(arguments.folder, wishes)) else 0
