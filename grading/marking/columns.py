"""What the marking window's three columns say."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from grading.finishing.likeness import likenesses
from grading.marking.evidence import Exhibit, exhibits
from grading.marking.hiding import without_name
from grading.marking.keys import BANK_KEYS
from grading.marking.marker import REVIEW, Marker, comments
from grading.storage.folder import Record
from self_check.definition.assignment import QUIZ

_TO_REVIEW = "The grader could not tell. Read the student's files, and score the whole line."
_TICK = "\N{CHECK MARK} "


class Columns:
    """The words for the answer in hand. Without `names`, a student is only a number."""

    def __init__(self, marker: Marker) -> None:
        self.marker, self._numbers = marker, dict[str, int]()
        self.reload()

    def reload(self) -> None:
        marker = self.marker
        for record in marker.students:  # work that has just come takes nobody's number
            self._numbers.setdefault(record.key, len(self._numbers) + 1)
        self._likenesses = [*likenesses(marker.marks)]

    def question(self) -> str:
        marker = self.marker
        if marker.queue == REVIEW:
            return _TO_REVIEW
        if not marker.is_on_a_question:
            return f"Read the student's code, and give its points for {marker.queue}."
        return f"{marker.queue[1:]}. {marker.marks.guide[marker.queue].asks}"

    def guide(self) -> list[Exhibit]:
        question = self.marker.marks.guide.get(self.marker.queue)
        return [Exhibit("Expected answer", question.expected)] if question else []

    def what_next(self) -> str:
        """Once nothing is left in the window."""
        marker = self.marker
        if held := sum(map(marker.is_held_back, marker.students)):
            return f"All marked. Next: {held} held back, under One student"
        if any(row.item == QUIZ and not row.points for row in marker.marks.sheet.rows):
            return "All marked. Next: Quiz marks"
        return "All marked. Next: python blindrobot.py finish"

    def answer(self, names: bool) -> list[Exhibit]:
        marker, row, group = self.marker, self.marker.row, self.marker.group
        mark = f"unmarked, out of {marker.out_of:g}"
        if row.points:
            by = f", by {row.marked_by}" if row.marked_by else ""
            mark = f"{row.points} of {row.out_of or marker.out_of}{by}"
        who = partial(self.who, names=names)
        title, is_drawn = f"{who(marker.record)}, {marker.item}: {mark}", marker.queue == REVIEW
        shown = [Exhibit(title, marker.text, is_code=is_drawn and "\n" in marker.text)]
        everyone = ", ".join(map(who, group))
        if marker.is_blank and not row.points:
            shown.append(Exhibit(f"Blank answers: {len(group)}. Enter gives them all 0.", everyone))
        elif len(group) > 1:
            shown.append(Exhibit(f"{len(group)} wrote just this, and share the mark", everyone))
        if marker.marks.is_stale(row):
            title = "This has changed since it was marked. = and Enter keep the mark. It was:"
            shown.append(Exhibit(title, marker.marks.as_marked(row)))
        alike = (each for each in self._likenesses if any(r is marker.record for r in each.records))
        if sentences := [each.told(who) for each in alike][:5]:
            shown.append(Exhibit("Alike, which may be innocent", "\n".join(sentences)))
        if row.comment:
            shown.append(Exhibit("Comments", row.comment))
        return self._hidden(shown, names)

    def bank(self) -> list[str]:
        """The comments to reuse, each after its key, and ticked if this answer has it."""
        lines = []
        for index, text in enumerate(self.marker.bank):
            tick = _TICK if text in comments(self.marker.row) else ""
            lines.append(f"{BANK_KEYS[index : index + 1]}   {tick}{text}")
        return lines

    def evidence(self, names: bool) -> list[Exhibit]:
        marker = self.marker
        found = exhibits(marker.record, marker.item, marker.text, marker.asked)
        return self._hidden(found, names)

    def who(self, record: Record, names: bool) -> str:
        return record.shown_name if names else f"No. {self._numbers[record.key]}"

    def _hidden(self, shown: Iterable[Exhibit], names: bool) -> list[Exhibit]:
        if names:
            return list(shown)
        hide = partial(without_name, record=self.marker.record, provided=self.marker.asked.pictures)
        return [replace(each, title=hide(each.title), text=hide(each.text)) for each in shown]
