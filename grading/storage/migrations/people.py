"""Until 1.4, people were known by their names, and a doubt did not hold a grade back."""

from __future__ import annotations

from dataclasses import replace

from grading.storage.folder import GradeFolder, plain
from grading.storage.logs import Owner, read_json
from grading.storage.marks import Marks
from grading.storage.names import letters
from grading.storage.roster import Roster
from grading.storage.sheet import Sheet
from grading.storage.teams import PERSONAL
from self_check.definition.assignment import QUIZ


def keep_what_was_sent(folder: GradeFolder) -> None:
    """Note each total in final.csv, so that no new kind of hold reopens it."""
    logs = folder.logs
    rows = (history[-1] for history in logs.tables["final.csv"].read().values())
    sent = {
        row.cells.get("canvas_id") or row.cells["student"]: f"{row.attempt} {row.cells['total']}"
        for row in rows
        if row.cells.get("total")
    }
    logs.sent_before.write(sent)
    if not any(record.source == "canvas" for record in folder.records):
        logs.late_penalty.write({})  # it took nothing then, and must not start to unasked


def tie_rows_to_ids(folder: GradeFolder, sheet: Sheet) -> None:
    """final.csv shows whom each name in marks.csv meant."""
    roster, log = Roster(folder), folder.logs.tables["final.csv"]
    history, labels = log.read(), {}
    for key, (*_, row) in [*history.items()]:
        if key not in folder.by_key and (number := row.cells.get("canvas_id")):
            labels[plain(key)] = f"{row.cells['student']} ({number})"
            history[labels[plain(key)]] = history.pop(key)
    for member in read_json(folder.logs.folder / "groups.json").values():
        work = folder.by_key.get(member["work"])
        if (
            work
            and roster.owners[work.key].is_group
            and letters(work.name) != letters(member["group"])
        ):
            labels[plain(work.key)] = f"{member['name']} ({member['id']})"  # it was that member's
    for each in sheet.rows:
        if each.item in PERSONAL:
            each.student = labels.get(plain(each.student), each.student)
    sheet.keep(lambda row: True)
    for id in read_json(folder.logs.folder / "excused.json"):
        excuse = sheet.row(roster.key(roster.by_id[id]), "late_penalty")
        excuse.points, excuse.comment = "0", excuse.comment or "Excused."
    sheet.save()
    log.write(history)


def share_a_moodle_groups_rows(marks: Marks, group: Owner) -> None:
    """Its members were all sent one total, and only the worksheet says who they are."""
    roster, sheet = marks.roster, marks.sheet
    members = [roster.by_id[id] for id in group.members]
    works = [marks.folder.by_key[key] for each in (group, *members) for key in each.works]
    sent = marks.folder.logs.sent_before.read()
    if len(works) != 1 or (works[0].canvas_id or works[0].name) not in sent:
        return
    for row in [row for row in sheet.rows if row.student == works[0].key and row.item in PERSONAL]:
        owners = members if row.item == QUIZ else [group]
        sheet.rows.remove(row)
        sheet.rows += [replace(row, student=roster.key(owner)) for owner in owners]
