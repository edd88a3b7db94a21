"""Read the results and the definition that an earlier release stored. Nothing here writes."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import Any

from grading.handing_out.old_starters import handout
from grading.storage.logs import Logs, Owner, read_json
from self_check.definition.assignment import Assignment
from self_check.definition.manifest import assignment
from self_check.names import DOCUMENTS
from self_check.reading.answers import SOURCE
from self_check.reading.comments import UNREAD, as_typed


def upgraded_record(fields: dict[str, Any]) -> dict[str, Any]:
    """A result of version 1, 2 or 3, with today's fields."""
    fields.pop("typed", None)
    report = fields["report"]
    report["answers"] = re.sub(
        r"(?m)^(\[In .*), (which is not UTF-8.*)\]$", r"\1]\n(\2)", report["answers"]
    )
    report["answers"], report["document_text"] = _typed_and_extracted(report["answers"])
    late, return_as = fields.pop("late", False), fields.pop("return_as", "")
    if not fields.get("attempts"):  # version 1. It has no files until the folder is migrated
        fields["attempts"] = [{"files": "", "late": late, "return_as": return_as, "upgraded": True}]
        fields["attempt"] = 1
    for attempt in fields["attempts"]:  # these releases kept only sentences about unread files
        attempt["may_hold_work"] = _reasons(r"(.*?) \((?!\d+\))(.*)\)", attempt.pop("unread", []))
        attempt["skipped"] = _reasons(
            r"Not read: (.*?) \((?!\d+\))(.*)\)\.", attempt.get("notes", [])
        )
    return fields


def _typed_and_extracted(answers: str) -> tuple[str, str]:
    """Until 1.4, the text that was drawn from a document stood among the answers."""
    typed, extracted = [], []
    for part in re.split(rf"^(?={SOURCE.pattern}$)", answers, flags=re.M):
        source, _, words = part.partition("\n")
        name = source[:-1].lower() if SOURCE.fullmatch(source) else ""
        if name.endswith(DOCUMENTS) and not words.startswith(UNREAD):
            extracted.append(words)
            part = f"{source}\n{UNREAD}\n\n"
        typed.append(as_typed(part) if name.endswith(".md") else part)
    return "".join(typed).rstrip("\n"), "".join(extracted)


def _reasons(pattern: str, sentences: list[str]) -> dict[str, str]:
    matches = (re.fullmatch(pattern, sentence, re.S) for sentence in sentences)
    return {match[1]: match[2] for match in matches if match}


def earlier_definition(logs: Logs, version: int, chosen: Collection[str]) -> Assignment:
    """What a folder was graded with. chosen are the lines that --points has set.

    Until 1.3, points could also be set in the source. It keeps those of its last totals.
    """
    if kept := logs.assignment.read():
        asked = Assignment.from_dict(kept)
    else:  # 1.3's has been moved away. Releases before that followed the handout
        asked = assignment() if version == 3 else handout()
    written = logs.tables["final.csv"].read() or logs.tables["grades.csv"].read()
    last = next((rows[-1].points for rows in written.values()), {})
    return asked.with_points({line: last[line] for line in last if line not in chosen})


def earlier_roster(logs: Logs, records: Mapping[str, Any]) -> dict[str, Owner]:
    """Until 1.4, real names, groups and waiting excuses each had a log of their own."""
    roster = {
        f"work {key}": Owner(f"work {key}", name, works=[key])
        for key, name in read_json(logs.folder / "names.json").items()
    }
    for id, name in read_json(logs.folder / "excused.json").items():
        roster[id] = Owner(id, name)
    for member in read_json(logs.folder / "groups.json").values():
        name, work = member["name"], records.get(member["work"])
        id = f"work {work.key}" if work else f"named {name}"
        if member["id"]:
            id = f"{member['platform']} {member['id']}"
            roster[id] = Owner(id, name, member.get("earlier_names", []), alias="Participant")
            if work and work.source != member["platform"]:  # it was matched by a login
                roster[id].logins = [work.canvas_id or work.name]
        group = Owner(f"group {member['group'].casefold()}", member["group"], is_group=True)
        roster.setdefault(group.id, group).members[id] = name
    return roster
