"""What marks.csv means: the rows that it should have, and the marks that people gave in them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from grading.report import AUTOMATIC, number, share_out
from grading.storage.folder import GradeFolder, Record, digest, plain
from grading.storage.sheet import Row, Sheet
from grading.storage.tables import read_number
from self_check.reading.answers import BLANK, QUESTIONS, split_answers

CHANGED = "[CHANGED since it was marked. Mark it again, or empty this cell to keep the mark.]\n"
WAS = "\n\n[When it was marked, it was:]\n"
_CELL = 15_000  # two of these fit in a cell of Excel's


def worths(points: Mapping[str, float]) -> dict[str, float]:
    """What each rubric line and each question is out of."""
    return {**points, **dict(zip(QUESTIONS, share_out(points["answers"], [1] * len(QUESTIONS))))}


def texts(record: Record) -> dict[str, str]:
    """What a person is marking, for each item. It changes when the student's work does."""
    upload = f"[upload {digest(record.files)[:8]}]"
    lines = {name: f"{line.review} {upload}".strip() for name, line in record.report.lines.items()}
    answers = record.report.answers
    whole = {**lines, **split_answers(answers), "answers": answers or BLANK}
    return {item: _fit_in_cell(text) for item, text in whole.items()}


def _fit_in_cell(text: str) -> str:
    if len(text) <= _CELL:
        return text
    return text[:_CELL] + "\n[There is more, in the feedback file and in blindrobot mark.]"


def update(sheet: Sheet, folder: GradeFolder) -> None:
    """Add the rows that are wanted, and bring their text up to date. No mark is touched."""
    out_of, unwanted = worths(folder.points), set()
    for record in folder.records:
        for item, text in texts(record).items():
            wanted = item in QUESTIONS or (item in AUTOMATIC and record.report.lines[item].review)
            if row := sheet.row(record.key, item) if wanted else sheet.find(record.key, item):
                if not (wanted or row.points or row.comment or any(row.others)):
                    unwanted.add(id(row))
                _refresh(row, text, out_of[item])
    sheet.rows = [row for row in sheet.rows if id(row) not in unwanted]


def _refresh(row: Row, text: str, out_of: float) -> None:
    """A mark keeps the out_of that it was given under, and the text that it was given for."""
    if not row.points or (not row.out_of and (read_number(row.points) or 0) <= out_of):
        row.out_of = number(out_of)
    seen = row.text.rpartition(WAS)[2]
    changed = row.points and seen.strip() and _letters(seen) != _letters(text)
    row.text = f"{CHANGED}{text}{WAS}{seen}" if changed else text


def _letters(text: str) -> str:
    """Spreadsheets change spaces, line ends and quotation marks. Students change the rest."""
    return re.sub(r"[\s\0-\x1f'\"?\ud800-\udfff]", "", text)


@dataclass
class Mark:
    """What a person gave one student for one item."""

    points: float | None = None  # out of what the item is worth now
    comment: str = ""
    changed: bool = False  # whether the work changed after it was marked


def given_marks(sheet: Sheet, folder: GradeFolder) -> dict[str, dict[str, Mark]]:
    """Each student's marks, by item. Raises a ValueError that names each row that is wrong."""
    keys = {plain(record.key): record.key for record in folder.records}
    out_of = worths(folder.points)
    marks: dict[str, dict[str, Mark]] = {key: defaultdict(Mark) for key in keys.values()}
    problems = []
    for row in sheet.rows:
        try:
            if plain(row.student) not in keys:
                raise ValueError(f"no student is called {row.student!r}")
            _add(marks[keys[plain(row.student)]][row.item], row, _points(row, out_of))
        except ValueError as error:
            problems.append(f"row {row.number}: {error}")
    if problems:
        more = f"; and {len(problems) - 5} more" if len(problems) > 5 else ""
        raise ValueError(f"{sheet.path}, {'; '.join(problems[:5])}{more}")
    return marks


def _points(row: Row, out_of: Mapping[str, float]) -> float | None:
    """A row's points, scaled if the item is now worth more or less than when they were given."""
    possible = sum(out_of[line] for line in (*AUTOMATIC, "answers"))
    ranges = {
        **{item: (0.0, read_number(row.out_of) or most) for item, most in out_of.items()},
        "adjust": (-possible, possible),
        "late_penalty": (0, possible),
    }
    if row.item not in ranges:
        raise ValueError(f"the item {row.item!r} is none of {', '.join(ranges)}")
    if row.misaligned:
        raise ValueError(f"is {row.points},{row.comment} one number? Write it with a point")
    if not row.points:
        return None
    points, (least, most) = read_number(row.points), ranges[row.item]
    if points is None or not least <= points <= most:
        raise ValueError(
            f"points for {row.item} must be from {least:g} to {most:g}, not {row.points!r}"
        )
    return points * out_of[row.item] / most if row.item in out_of and most else points


def _add(mark: Mark, row: Row, points: float | None) -> None:
    """Rows of adjust add up. For anything else, two rows must agree."""
    if points is not None:
        if row.item != "adjust" and mark.points not in (None, points):
            raise ValueError(f"an earlier row gives {row.student} other points for {row.item}")
        earlier = mark.points if row.item == "adjust" else None
        mark.points = points + (earlier or 0)
    mark.comment = "\n".join(dict.fromkeys(filter(None, [mark.comment, row.comment.strip()])))
    mark.changed |= row.text.startswith(CHANGED.strip())
