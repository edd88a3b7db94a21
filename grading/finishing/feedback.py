"""Write the files in final/, and choose those that go back with the grades."""

from __future__ import annotations

from collections.abc import Sequence

from grading import Say
from grading.finishing.holds import Standing
from grading.finishing.totals import Given, for_whole_group
from grading.finishing.upload import Upload
from grading.storage.folder import GradeFolder, Record
from grading.storage.marks import Marks
from self_check.definition.assignment import QUIZ


def write_feedback(
    marks: Marks, given: Given, standings: Sequence[Standing], upload: Upload | None, say: Say
) -> list[tuple[Record, str]]:
    """Each file is taken as it stands, so an instructor's edits to it reach the student."""
    folder, sent = marks.folder, {}
    by_platform = any(record.current.return_as for record in folder.records)
    for standing in standings:
        if not (final := standing.final):
            continue
        record, text = final.record, _as_it_stands(folder, final.record, final.feedback(), say)
        if not standing.is_ready or (upload and standing.owner.id not in upload.grades):
            continue
        group = marks.roster.by_id.get(standing.owner.group)
        if group and group.works and not standing.owner.works:
            own, record = f"final/{record.stem}.txt", folder.by_key[group.works[-1]]
            if record.key not in sent:  # the platform shows a group one text
                whole = for_whole_group(final, record, group, marks, given)
                sent[record.key] = record, _as_it_stands(folder, record, whole.feedback(), say)
            if final.marks[QUIZ].points is not None or final.adjust or folder.was_edited(own):
                say(f"The group reads final/{record.stem}.txt, so send {own} yourself")
        else:
            sent[record.key] = record, text
            if by_platform and not record.current.return_as:
                say(f"{record.shown_name}: the platform can't take this feedback; send it yourself")
    for record in folder.records:
        if record.graded and folder.was_edited(f"{record.stem}.txt"):
            say(f"{record.key}: edits to {record.stem}.txt are not passed on; make them in final/")
    return [*sent.values()]


def _as_it_stands(folder: GradeFolder, record: Record, text: str, say: Say) -> str:
    name = f"final/{record.stem}.txt"
    is_current = folder.write_text(name, text, say)
    return (folder.path / name).read_text("utf-8-sig", "replace") if is_current else text
