"""Everyone's grade as finish would find it, kept up to date as a person changes things."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from grading.finishing import options
from grading.finishing.gate import Gate
from grading.finishing.holds import Standing
from grading.finishing.upload import Upload
from grading.finishing.wishes import Wishes
from grading.marking.student.dossier import Dossier
from grading.storage.marks import Marks
from grading.storage.opening import opened
from grading.storage.seating import unaccented

Change = Callable[[Dossier], "Wishes | None"]  # it edits marks, or says what finish is to be told


class JustChanged(ValueError):
    """What a person did rests on something that is no longer so."""


class Register:
    def __init__(self, path: Path, marker: str) -> None:
        self._path, self._marker = path, marker
        with opened(path, print) as marks:
            self.dossiers = self._read(marks, Wishes())

    def change(self, shown: Dossier, change: Change) -> None:
        """Make all of a change, or raise ValueError and make none of it."""
        with opened(self._path, print) as marks:
            now = self._read(marks, Wishes())
            if shown.id not in now or now[shown.id].facts != shown.facts:
                self.dossiers = now
                raise JustChanged("Their work or marks have just changed. Look, and do it again.")
            wishes = change(now[shown.id])
            if not wishes:
                marks.update()
                marks.given()  # which refuses what finish would
                marks.save()
                marks.notice_older_marks()
            self.dossiers = self._read(marks, wishes or Wishes())

    def _read(self, marks: Marks, wishes: Wishes) -> dict[str, Dossier]:
        """By id. It goes through finish's own gate, but sends nothing."""
        with marks.folder.logs.together():
            options.apply(marks, wishes, print)
            book = options.last_export(marks)
            upload = Upload(marks, book, wishes) if book else None
            gate = Gate(marks, marks.given(), upload, wishes)
            if upload and wishes.overruled:
                upload.remember()
        marks.save(meant=gate.meant)
        standings = {each.owner.id: each for each in gate.standings}
        works = {seat.owner.id: seat.work for seat in marks.teams.seats}
        for id, person in marks.teams.enrolled_without_work.items():  # they may sit the quiz
            standings.setdefault(id, Standing(marks.roster.by_id[id], person, None))
        return {
            id: Dossier(marks, standing, works.get(id), self._marker, bool(upload))
            for id, standing in sorted(standings.items(), key=_by_name)
        }


def _by_name(entry: tuple[str, Standing]) -> tuple[str, str]:
    return unaccented(entry[1].record.shown_name)
