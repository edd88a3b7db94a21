"""What marks.csv means: the rows that it should have, and the marks that people gave in them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

from grading.report import number
from grading.storage.attempts import Comparer
from grading.storage.folder import GradeFolder, Record
from grading.storage.guide import GUIDE_FILE, read_guide
from grading.storage.journal import Journal, Place, State, states
from grading.storage.originals import with_copies
from grading.storage.roster import Roster
from grading.storage.seating import identity, in_printed_order, numbered
from grading.storage.sheet import Row, Sheet, student_key
from grading.storage.showing import BLANK, split_answers
from grading.storage.teams import GROUP, PERSONAL, Teams
from grading.tables import read_number
from self_check.definition.assignment import QUIZ, Assignment

CHANGED = "[CHANGED since it was marked. If the mark is still right, empty its attempt cell.]\n"
WAS = "\n\n[When it was marked, it was:]\n"
FILES = "files"  # the item with which a person agrees to files from an earlier attempt
_RIVALS = (
    "There are different hand-ins. Give 1 to the one that counts for all, and 0 to the "
    "others, or 1 to each that counts for its own author."
)
_CELL = 15_000  # two of these fit in a cell of Excel's


def worths(asked: Assignment) -> dict[str, float]:
    """What each item of the sheet is out of."""
    return {**asked.worths, FILES: 0, GROUP: 1}


def remember_worths(folder: GradeFolder) -> dict[str, list[str]]:
    """All that each item has ever been out of, which now includes what it is out of today."""
    known = folder.logs.out_of.read()
    scale = folder.logs.choices.read().get("quiz_out_of")
    for item, worth in [*worths(folder.asked).items(), *([(QUIZ, scale)] if scale else [])]:
        known[item] = [*dict.fromkeys([*known.get(item, []), number(worth)])]
    folder.logs.out_of.write(known)
    return known


def texts(record: Record, asked: Assignment) -> dict[str, str]:
    """What a person is marking, for each item."""
    lines = {name: line.review for name, line in record.report.lines.items()}
    lines |= dict.fromkeys(asked.by_hand, "Mark this from their code.")
    gaps = f"{record.gaps} Give 0 points to agree." if record.borrowed else ""
    return {**lines, **_answers(record.report.answers, asked), FILES: gaps, GROUP: _rival(record)}


def _rival(record: Record) -> str:
    when = "late" if record.current.is_late else "on time"
    return f"{_RIVALS} This one is {when}, and its feedback is in {record.stem}.txt."


def _answers(text: str, asked: Assignment) -> dict[str, str]:
    return {**split_answers(text, asked), "answers": text or BLANK}


def fit_in_cell(text: str) -> str:
    if len(text) <= _CELL:
        return text
    return text[:_CELL] + "\n[There is more, in the feedback file and in the marking window.]"


@dataclass
class Mark:
    """What a person gave one student for one item."""

    points: float | None = None  # out of what the item is worth now
    comment: str = ""
    changed: bool = False  # whether the work changed after it was marked
    given: str = ""  # its cells, which a change of points leaves alone
    missed: list[str] = field(default_factory=list)  # the words of each ticked item
    expected: str = ""  # our answer, if the student is to see it


class Marks:
    """A folder's marks: the sheet, read in the light of the work and the points."""

    def __init__(self, folder: GradeFolder, sheet: Sheet) -> None:
        self.folder, self.sheet = folder, sheet
        self._comparer = Comparer(folder)
        self.guide = read_guide(folder.path, folder.asked)
        self.roster, self.journal = Roster(folder), Journal(folder.path)
        self.quiz_out_of: float | None = folder.logs.choices.read().get("quiz_out_of")
        self.gone_back: dict[Place, State] = {}  # what such marks were, by student and item
        self._as_opened: list[Row] = []

    def is_wanted(self, record: Record, item: str) -> bool:
        """Whether an item needs a person."""
        if item == QUIZ:
            return record.key in self._seated and bool(self._worths[QUIZ])
        if record.key not in self.folder.by_key:
            return False  # a member whose work is under another's name
        if item == GROUP:
            return bool(self.teams.rivals(record))
        if record.key not in self._counting:
            return False
        if item in record.report.lines:
            return bool(record.report.lines[item].review)
        if item in self.folder.asked.questions or item in self.folder.asked.by_hand:
            return bool(self._worths[item])
        return item == FILES and bool(record.borrowed)

    def key_of(self, name: str, item: str) -> str:
        """The name under which a row belongs. Raises ValueError unless it means just one."""
        if work := self._works.get(student_key(name)):
            return work
        owner = self.roster.called(name)
        return (
            self.roster.key(owner)
            if item in PERSONAL
            else [*owner.works, self.roster.key(owner)][0]
        )

    def take_roll(self) -> None:
        """Tie each row to an id, before a namesake can come, and see who gets which work."""
        self.roster.place()
        self._works = {student_key(key): key for key in self.folder.by_key}
        self._tie(self.sheet.rows)
        self.sheet.keep(lambda row: True)
        self.teams = Teams(self.folder, self.sheet, self.roster)
        self._seated = {person.key for person in self.teams.in_class}
        self._counting = {seat.work.key for seat in self.teams.seats}
        named = [
            Record(key, "", key, "") for key in map(self.roster.key, self.roster.by_id.values())
        ]
        people = [seat.person for seat in self.teams.seats]
        everyone = (*named, *people, *self.folder.records)
        self._records = {student_key(each.key): each for each in everyone}
        for owner in self.roster.people:  # one quiz mark is enough, under any of their names
            rows = {key: self.sheet.find(key, QUIZ) for key in self.roster.keys(owner)}
            if any(row and row.points for row in rows.values()):
                self._seated -= {key for key, row in rows.items() if not (row and row.points)}

    def _tie(self, rows: Iterable[Row]) -> None:
        for row in rows:
            with suppress(ValueError):  # given() reports it
                row.student = self.key_of(row.student, row.item)

    def remember_roll(self) -> None:
        """Keep the roster, and each quiz number before anyone else is added."""
        self.roster.save()
        names = [*map(identity, in_printed_order(self.teams.in_class).values())]
        self.folder.logs.quiz.write(numbered(names, self.folder.logs.quiz.read()))

    def notice_older_marks(self) -> None:
        """Do this once people's typing has been read, and before the command changes any mark."""
        known = [row for row in self.sheet.rows if student_key(row.student) in self._records]
        self.gone_back = self.journal.gone_back(states(known), cache(self.key_of))
        self._as_opened = [replace(row) for row in known]

    def save(self, meant: Iterable[Place] = ()) -> None:
        """Keep what a command has changed. meant are the earlier marks that are to stand."""
        self.folder.save_points()
        self.sheet.save()
        self._tie(self._as_opened)
        before = states(self._as_opened) | {place: self.gone_back[place] for place in meant}
        self.journal.note(before, states(self.sheet.rows))

    def mark_quiz_out_of(self, total: float) -> None:
        """Say what the key's total was. The marks are scaled from that to the quiz's points."""
        if not self.folder.points.get(QUIZ):
            raise ValueError("the quiz does not count yet. Give --points quiz=N too")
        self.quiz_out_of = total
        self.folder.logs.choices.put("quiz_out_of", total)

    def update(self) -> None:
        """Add the rows that are wanted, and bring their cells up to date."""
        self.take_roll()
        self._known, self._worths = remember_worths(self.folder), worths(self.folder.asked)
        shown = {key: texts(record, self.folder.asked) for key, record in self._records.items()}
        for record in self._records.values():
            for item in self._worths:
                if self.is_wanted(record, item):
                    self.sheet.row(record.key, item)
        for row in self.sheet.rows:
            if row.item in self._worths:
                self._refresh(row, shown.get(student_key(row.student), {}).get(row.item, ""))
        self.sheet.keep(self._is_needed)
        self.sheet.keep(self._is_no_spare)
        self.reweigh()

    def reweigh(self) -> None:
        """Bring marks into line with the guide, if they came from ticks and weren't typed over."""
        for row in self.sheet.rows:
            if "=" in row.ticks and (question := self.guide.get(row.item)):
                keys, gave = missed(row), read_number(row.ticks.partition("=")[2])
                from_ticks = gave is not None and gave == read_number(row.points)
                if not from_ticks:
                    row.ticks = keys  # for good, even if the same points are typed again
                elif set(keys) <= question.items.keys():
                    row.points = number(question.points(keys, read_number(row.out_of) or 0))
                    row.ticks = f"{keys}={row.points}"

    def untick(self, question: str, key: str) -> int:
        """Take a deleted item off every mark that has it. Returns how many had."""
        if question not in self.guide or key in self.guide[question].items:
            raise ValueError(f"--untick is for an item that has been deleted from {GUIDE_FILE}")
        rows = [row for row in self.sheet.rows if row.item == question and key in missed(row)]
        for row in rows:
            keys, equals, gave = row.ticks.partition("=")
            row.ticks = keys.upper().replace(key, "") + equals + gave
        self.reweigh()
        return len(rows)

    def _refuse_deleted_items(self) -> None:
        deleted = Counter(
            (row.item, key)
            for row in self.sheet.rows
            if row.points and row.item in self.guide
            for key in set(missed(row)) - self.guide[row.item].items.keys()
        )
        if deleted:
            counts = (f"{key} of {item}, which {n} have" for (item, key), n in deleted.items())
            options = " ".join(f"--untick {item}={key}" for item, key in deleted)
            raise ValueError(
                f"{GUIDE_FILE} lacks an item that is ticked: {'; '.join(counts)}. Put it back, or "
                f"take it off them with: python blindrobot.py finish {self.folder.path} {options}"
            )

    def _add_from_guide(self, mark: Mark, row: Row) -> None:
        """What the student is told that they missed, and perhaps what was expected."""
        if row.points and (question := self.guide.get(row.item)):
            is_overruled = "=" not in row.ticks and read_number(row.points) == read_number(
                row.out_of
            )
            if not is_overruled:  # by full marks, typed over the ticks
                mark.missed += [question.items[key][1] for key in missed(row)]
            mark.expected = question.expected if question.show_expected else ""

    def _is_needed(self, row: Row) -> bool:
        record = self._records.get(student_key(row.student))
        if row.item == QUIZ and not record:  # a former member's
            return row.is_typed
        if record and row.item in self._worths:
            return row.is_typed or self.is_wanted(record, row.item)
        return True

    def _is_no_spare(self, row: Row) -> bool:
        """A mark that was typed under another of their names leaves the blank row over."""
        return row.is_typed or self.sheet.find(row.student, row.item) is row

    def _refresh(self, row: Row, text: str) -> None:
        """A mark keeps the out_of and the attempt that it was given under."""
        if row.item == QUIZ and self.quiz_out_of:
            row.out_of = number(self.quiz_out_of)
        elif not (row.points and row.out_of):
            row.out_of = number(self._worths[row.item])
        if record := self._records.get(student_key(row.student)):
            if not (row.points and row.attempt):
                row.attempt = str(record.attempt)
            text = fit_in_cell(with_copies(text, self.folder, record, record.attempt))
            if self.is_stale(row):
                then = with_copies(self.as_marked(row), self.folder, record, _attempt(row))
                text = f"{CHANGED}{text}{WAS}{fit_in_cell(then)}"
            row.text = text

    def is_stale(self, row: Row) -> bool:
        """Whether the work for a mark has changed since it was given."""
        record = self._records.get(student_key(row.student))
        if not (record and row.points and row.attempt and row.item in self._worths):
            return False
        if row.item == QUIZ or record.key not in self.folder.by_key:
            return False  # it does not rest on this student's files
        if row.attempt == str(record.attempt) or (row.item == FILES and not record.borrowed):
            return False
        return self._comparer.changed(record, row.item, _attempt(row))

    def as_marked(self, row: Row) -> str:
        """What a stale mark was given for."""
        record, attempt = self._records[student_key(row.student)], _attempt(row)
        if not 1 <= attempt <= len(record.attempts):
            return row.text.rpartition(WAS)[2]
        files = f"The files in results/attempts/{record.attempts[attempt - 1].files}"
        answers = self._comparer.answers(record, attempt)
        return _answers(answers, self.folder.asked).get(row.item, files)

    def given(self) -> dict[str, dict[str, Mark]]:
        """Each student's marks, by item. Raises a ValueError that names each row that is wrong."""
        self._refuse_deleted_items()
        keys = (record.key for record in self._records.values())
        marks: dict[str, dict[str, Mark]] = {key: defaultdict(Mark) for key in keys}
        problems = []
        for row in self.sheet.rows:
            try:
                key = self.key_of(row.student, row.item)
                if row.points:
                    self._refuse_misplaced(key, row.item)
                _add(marks[key][row.item], row, self.points(row))
                marks[key][row.item].changed |= self.is_stale(row)
                self._add_from_guide(marks[key][row.item], row)
            except ValueError as error:
                problems.append(f"row {row.number}: {error}")
        if problems:
            more = f"; and {len(problems) - 5} more" if len(problems) > 5 else ""
            raise ValueError(f"{self.sheet.path}, {'; '.join(problems[:5])}{more}")
        return marks

    def _refuse_misplaced(self, key: str, item: str) -> None:
        owner = self.roster.owners.get(key) or self.roster.called(key)
        if item == QUIZ and owner.is_group and owner.members:
            raise ValueError(f"{key} is a group. Give each member their own quiz")
        if key not in self.folder.by_key and item not in PERSONAL:
            whose = f"their group's {item}" if self.teams.work_of(owner) else "no work here"
            raise ValueError(f"{key} has {whose}. Use adjust")

    def points(self, row: Row) -> float | None:
        """A row's points, scaled if the item's worth has changed since they were given."""
        possible = sum(self.folder.points.values())
        ranges = {"adjust": (-possible, possible), "late_penalty": (0.0, possible)}
        if row.item not in (items := [*self._worths, *ranges]):
            hint = ". To count the quiz, give --points quiz=N" if row.item == QUIZ else ""
            raise ValueError(f"the item {row.item!r} is none of {', '.join(items)}{hint}")
        if row.misaligned:
            raise ValueError(f"is {row.points},{row.comment} one number? Write it with a point")
        if not row.points:
            return None
        points, (least, most) = read_number(row.points), ranges.get(row.item) or self._range(row)
        if points is None or not least <= points <= most:
            why = f"points for {row.item} must be from {least:g} to {most:g}, not {row.points!r}"
            if row.item == QUIZ:
                why += " (if your key has another total, give finish --quiz-out-of N)"
            elif (worth := self._worths.get(row.item, most)) != most:
                why += f" (to mark it out of {worth:g}, empty its out_of cell)"
            raise ValueError(why)
        return (
            points * self._worths[row.item] / most if row.item in self._worths and most else points
        )

    def _range(self, row: Row) -> tuple[float, float]:
        out_of = number(read_number(row.out_of))
        if out_of not in self._known[row.item]:
            raise ValueError(
                f"{row.item} was never out of {row.out_of}; it is out of {self._worths[row.item]:g}"
            )
        return 0, float(out_of)


def missed(row: Row) -> str:
    """The keys of the guide's items that are ticked."""
    return "".join(sorted(set(filter(str.isalpha, row.ticks.upper()))))


def _attempt(row: Row) -> int:
    return int(read_number(row.attempt) or 0)


def _add(mark: Mark, row: Row, points: float | None) -> None:
    """Rows of adjust add up. For anything else, two rows must agree."""
    if points is not None:
        if row.item != "adjust" and mark.points not in (None, points):
            raise ValueError(f"an earlier row gives {row.student} other points for {row.item}")
        earlier = mark.points if row.item == "adjust" else None
        mark.points = points + (earlier or 0)
        mark.given += f"{read_number(row.points)} {read_number(row.out_of)} {_attempt(row)};"
    mark.comment = "\n".join(dict.fromkeys(filter(None, [mark.comment, row.comment.strip()])))
