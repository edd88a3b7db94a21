"""grades.csv and final.csv. They are output, and are read only to notice what someone typed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from grading import Say
from grading.report import number
from grading.storage.folder import GradeFolder, Record, plain, plain_id
from grading.storage.logs import Cells, Written
from grading.storage.marks import Marks
from grading.tables import as_cell, from_cell, read_number, read_table, table_bytes, write_table
from self_check.definition.assignment import QUIZ, Assignment

TABLES = ("grades.csv", "final.csv")


def _scores(asked: Assignment) -> list[str]:
    """The columns that a person may type a score in."""
    return [*asked.lines, QUIZ, "adjust", "late_penalty"]


def who(record: Record) -> Cells:
    late = "yes" if record.current.is_late else "no"
    return {"student": record.name, "canvas_id": record.canvas_id, "late": late}


def automatic_cells(record: Record, points: Mapping[str, float], answers: str) -> Cells:
    """A student's row in grades.csv."""
    report = record.report.worth(points)
    scores = {line.name: number(line.points) for line in report.lines.values()}
    totals = {"total": number(report.total), "possible": number(report.possible)}
    return {**who(record), **scores, "answers": answers, **totals, "review": record.review}


class ScoreTable:
    """One of the tables, with every row that we have written in it."""

    def __init__(self, folder: GradeFolder, name: str) -> None:
        self.folder, self.path = folder, folder.path / name
        self.history = folder.logs.tables[name].read()
        self._scores = _scores(folder.asked)

    def remember(self, rows: Sequence[tuple[str, Written]]) -> None:
        for key, row in rows:
            self.history[key] = [*(each for each in self.history.get(key, []) if each != row), row]
        if rows:
            self.folder.logs.tables[self.path.name].write(self.history)

    def write(self, rows: Mapping[str, Written], say: Say) -> list[str]:
        """Write a row for each key. Returns lines that tell whose totals changed, and why."""
        earlier = {key: self.history[key][-1] for key in rows if key in self.history}
        changes = [text for key in earlier for text in _change(key, earlier[key], rows[key])]
        self._note_behind(True)  # these two first, so that nothing of ours can pass for typing
        self.remember([*rows.items()])
        table = [
            [
                as_cell(cell) if name not in self._scores else cell
                for name, cell in row.cells.items()
            ]
            for row in rows.values()
        ]
        content = table_bytes([[*next(iter(rows.values())).cells], *table])
        write_table(self.path, content, say)
        self._note_behind(not self.path.is_file() or self.path.read_bytes() != content)
        if changes:
            return [f"Totals that changed in {self.path.name}:", *changes]
        return [f"No total changed in {self.path.name}."] if earlier else []

    def _note_behind(self, is_behind: bool) -> None:
        """Whether the file may still hold earlier rows, because we could not replace it."""
        self.folder.logs.behind.put(self.path.name, is_behind)

    def read(self) -> list[Cells]:
        if not self.path.is_file():
            return []
        table, at, _ = read_table(self.path, lambda cells: "student" in cells, self.path.name)
        header = [cell.strip().casefold() for cell in table.pop(at)]
        rows = [{name: from_cell(cell).strip() for name, cell in zip(header, row)} for row in table]
        return [
            row for row in rows if row.get("student") and any(map(row.get, (*self._scores, "late")))
        ]

    def _typed(self, cells: Cells, ours: Written) -> list[str]:
        """The columns in which a row holds something other than we wrote."""
        columns = [name for name in ("late", *self._scores, "total") if name in ours.cells]
        return [c for c in columns if cells.get(c) and not _is_among(cells[c], ours.cells[c])]

    def take(self, marks: Marks, say: Say) -> list[str]:
        """Move typed scores into marks.csv. Returns what could not be, and where it belongs."""
        keys: dict[str, set[str]] = {}
        for key, history in self.history.items():
            for each in history:
                keys.setdefault(_identity(each.cells), set()).add(key)
        problems, taken = [], []
        if not self.history and marks.folder.by_key and self.read():
            return [
                f"The log of {self.path} is gone. Put any score that you typed there into "
                f"marks.csv, and move {self.path.name} away."
            ]
        for cells in self.read():
            found = keys.get(_identity(cells), set())
            if any(not self._typed(cells, self.history[key][-1]) for key in found):
                continue
            if any(not self._typed(cells, each) for key in found for each in self.history[key]):
                if not self.folder.logs.behind.read().get(self.path.name):
                    problems.append(
                        f"{self.path} has an earlier row for {cells['student']}. If that is meant, "
                        f"set its scores in marks.csv. Then move {self.path.name} away."
                    )
            elif found:
                try:
                    taken.append(self._take_row(cells, found, marks, say))
                except ValueError as error:
                    problems.append(
                        f"{self.path}, {cells['student']}: {error}. Then undo the edit, or move "
                        f"{self.path.name} away, and run this again."
                    )
            else:
                say(f"{self.path.name} has a row for {cells['student']}, who has no work here.")
        marks.sheet.save()  # first, so that a crash loses nothing
        self.remember(taken)
        return problems

    def _take_row(
        self, cells: Cells, keys: set[str], marks: Marks, say: Say
    ) -> tuple[str, Written]:
        """A spreadsheet may have saved an older copy, so go by the row of ours that is nearest."""
        key, *others = keys
        ours = min(reversed(self.history[key]), key=lambda each: len(self._typed(cells, each)))
        typed = self._typed(cells, ours)
        if others:
            raise ValueError("several students fit this row, so put its scores in marks.csv")
        if "late" in typed:
            raise ValueError("late was typed over. That belongs in a late_penalty row of marks.csv")
        if "total" in typed and not adds_up(cells, self.folder.asked):
            raise ValueError(
                f"the total is {cells['total']}, not our {ours.cells['total'] or 'blank'}. "
                "A change belongs in marks.csv, as a row for a rubric line or for adjust"
            )
        scores = [item for item in typed if item != "total"]
        for item in scores:
            row = marks.sheet.find(key, item)
            if row and row.points and not _is_among(row.points, cells[item], ours.cells[item]):
                raise ValueError(
                    f"{item} is {cells[item]}, but {row.points} in marks.csv. Set it there"
                )
            if item == "adjust" and ours.cells[item] not in ("", "0"):
                raise ValueError("adjust was typed over. Change its rows in marks.csv")
        for item in scores:
            row = marks.sheet.row(key, item)
            row.points, row.out_of = cells[item], number(ours.points.get(item))
            row.attempt = str(ours.attempt)
        if scores:
            say(f"Carried over from {self.path.name} to marks.csv for {key}: {', '.join(scores)}")
        seen = {**ours.cells, **{item: cells[item] for item in typed}}
        return key, Written(seen, ours.attempt, ours.points, ours.causes)


def _identity(cells: Cells) -> str:
    """As much as is left of a name and an id once a spreadsheet has saved them."""
    canvas_id = plain(plain_id(cells.get("canvas_id", "")))
    return f"{plain(plain_id(cells['student']))} {canvas_id}"


def _is_among(cell: str, *others: str) -> bool:
    if (value := read_number(cell)) is None:
        return cell.casefold() in map(str.casefold, others)
    return value in map(read_number, others)


def adds_up(cells: Cells, asked: Assignment) -> bool:
    """Whether a total is just the sum of its row, with the answers or without."""
    value = {name: read_number(cells.get(name, "")) or 0 for name in (*_scores(asked), "total")}
    added = [*asked.automatic, *asked.by_hand, QUIZ, "adjust"]
    rest = sum(value[line] for line in added) - value["late_penalty"]
    sums = (rest, max(rest + value["answers"], 0))
    return any(abs(each - value["total"]) < 0.011 for each in sums)


def _change(key: str, old: Written, new: Written) -> Iterator[str]:
    if not _is_among(old.cells["total"], new.cells["total"]):
        why = [cause for cause, now in new.causes.items() if old.causes.get(cause, now) != now]
        if old.points != new.points and "the points" not in why:
            why.insert(0, "the points")
        if old.attempt != new.attempt:
            why.insert(0, "new work")
        before, after = (each.cells["total"] or "no total" for each in (old, new))
        yield f"  {key}: {before} to {after} ({', '.join(why) or 'graded again'})"
