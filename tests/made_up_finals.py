"""A final grade, with no folder behind it."""

from collections import defaultdict

from submissions import HANDOUT

from grading.finishing.totals import Final
from grading.report import Line, Report
from grading.storage.folder import Attempt, Record
from grading.storage.marks import Mark
from self_check.definition.assignment import AUTOMATIC
from self_check.definition.manifest import assignment


def by_hand(name="a", canvas_id="", late=False, percent=0, points=HANDOUT.points, **given):
    """A student with every automatic point, and the marks that are given."""
    report = Report({line: Line(line, 1) for line in AUTOMATIC}, "", "").worth(points)
    marks = defaultdict(Mark, {item: Mark(each) for item, each in given.items()})
    asked = assignment().with_points(points)
    return Final(
        Record(name, name, name, canvas_id, attempts=[Attempt("", late=late)], attempt=1),
        report,
        marks,
        asked,
        percent,
    )
