"""How each course platform names the files in its download: one function for each.

A function is given the download's entries, and yields a Claim for each name at the top that it
recognises. To add a platform, write one more, and put it in PLATFORMS.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grading.uploads.entries import GRADESCOPE_LIST, Entry

Download = Mapping[str, Sequence[Entry]]  # by the name at the top

_LOOKS_LIKE = {
    "Blackboard": r".+_attempt_\d{4}-\d\d",
    "Brightspace": r"\d+-\d+ - .+ - .*\d{4}",
    "Gradescope": r"submission_metadata\.csv$",
    "Moodle": r".+_assignsubmission_",
}


@dataclass(frozen=True)
class Claim:
    """Whose a file or folder at the top of a download is."""

    top: str
    name: str
    id: str
    filename: str = ""  # as the student named it; "" for a folder that the platform made
    late: bool = False
    attempt: str = ""  # sorts by time
    order: int = 0  # within an attempt
    is_work: bool = True  # False for a receipt


def _is_file(top: str, download: Download) -> bool:
    """Whether a name was a file, even if it has since been opened as a zip."""
    return top.lower().endswith(".zip") or len(download[top][0].parts) == 1


def _text(entries: Sequence[Entry]) -> str:
    return "\n".join(entries[0].read().decode("utf-8-sig", "replace").splitlines())


def moodle(download: Download) -> Iterator[Claim]:
    """Student One_4201_assignsubmission_file/maze.py, or the same with _ for the /."""
    for top in download:
        if match := re.fullmatch(r"(.+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?", top):
            yield Claim(top, match[1], match[2] or "", match[3] or "")


def blackboard(download: Download, called: str = "") -> Iterator[Claim]:
    """Mazes_studentone_attempt_2026-03-01-23-58-07_maze.py, and a receipt for each attempt."""
    pattern = r"(.+_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)"
    matches = [match for top in download if (match := re.fullmatch(pattern, top))]
    if not matches:
        return
    title = _blackboard_title(matches, download, called)
    claims = {}
    for match in sorted(matches, key=lambda match: not match[3]):  # receipts have the last word
        login = match[1][len(title) + 1 :]
        filename = match[3] or ""
        claim = Claim(match[0], login, login, filename, attempt=match[2], is_work=bool(filename))
        claims[claim.top] = claim
        # In any language, a receipt gives each file's own name, and then its name in the zip.
        values = [] if match[3] else re.findall(r": *(.*\S)", _text(download[claim.top]))
        for original, top in zip(values, values[1:]):
            if top in download and top != claim.top and re.fullmatch(r"[^/\\]+\.\w+", original):
                claims[top] = replace(claim, top=top, filename=original, is_work=True)
    yield from claims.values()


def _blackboard_title(matches: list[re.Match[str]], download: Download, called: str) -> str:
    """Titles and logins can both hold _, so a receipt or the download's name must settle it."""
    shared = os.path.commonprefix([match[1] for match in matches])
    titles = [shared[: gap.start()] for gap in re.finditer("_", shared)]
    if len(titles) == 1:
        return titles[0]
    for receipt in (match for match in matches if not match[3]):
        heading = "\n".join(_text(download[receipt[0]]).split("\n")[:2])
        for title in titles:
            login = receipt[1].removeprefix(f"{title}_")
            if re.search(rf"(?m)(\({re.escape(login)}\)|: *{re.escape(title)}) *$", heading):
                return title
    for title in reversed(titles):
        if re.match(rf"gradebook_.+_{re.escape(title)}_\d{{4}}(-\d\d){{5}}", called):
            return title
    raise ValueError(
        f"can't tell the assignment's title from the login in {matches[0][0]}. Grade one "
        "assignment's download as Blackboard made it, with its name and its .txt receipts"
    )


def brightspace(download: Download) -> Iterator[Claim]:
    """1001-301 - Student One - Mar 1, 2026 1158 PM - maze.py, or the same as a folder."""
    months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
    who = r"(\d+)-\d+ - (.+?)"  # 1001-301 - Student One
    month_name = rf"({'|'.join(months)})\w*"
    date = rf"(?:{month_name} (\d+)|(\d+) {month_name}),? (\d{{4}})"  # Mar 1, 2026; 1 March 2026
    time = r"(\d\d?)(\d\d)\s([AP]M)"  # 1158 PM
    for top in download:
        if match := re.fullmatch(rf"{who} - {date}\s{time}(?: - (.+))?", top):
            number, name, *_, year, hour, minute, half, filename = match.groups()
            month, day = match[3] or match[6], match[4] or match[5]
            when = f"{year} {months.index(month):02} {day:0>2} {half} {int(hour) % 12:02} {minute}"
            yield Claim(top, name, number, filename or "", attempt=when)


def gradescope(download: Download) -> Iterator[Claim]:
    """submission_9001/maze.py, beside a list of who sent each. A group's members each get it."""
    listing = _text(download[GRADESCOPE_LIST]) if GRADESCOPE_LIST in download else ""
    indented = r"(?:\n[ \t].*|\n(?=\n))*"  # the lines under "submission_9001:", empty ones too
    records = dict(re.findall(rf"^(submission_\d+):(.*{indented})", listing, re.M))
    for top in download:
        if listing and re.fullmatch(r"submission_\d+", top):
            record = records.get(top, "")
            block = re.search(r"^( *):submitters:.*((?:\n\1[- ].*)*)", record, re.M)
            for person in re.split(r"\n *- ", block[2] if block else "")[1:] or [""]:
                name, number, email = (_yaml_value(key, person) for key in ("name", "sid", "email"))
                attempt = _yaml_value("created_at", record)
                yield Claim(top, name or top, number or email, attempt=attempt)
    if listing:
        yield Claim(GRADESCOPE_LIST, "", "", is_work=False)


def _yaml_value(key: str, text: str) -> str:
    """One plain or quoted value. A YAML library would stop at the ... lines in some exports."""
    match = re.search(rf"^ *:{key}: *(?:&\w+ )?(.*)", text, re.M)
    value = match[1].strip() if match else ""
    if value.startswith('"'):
        return value[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape", "replace")
    return value[1:-1].replace("''", "'") if value.startswith("'") else value


def canvas(download: Download) -> Iterator[Claim]:
    """studentone_LATE_1001_5001_maze.py, with its anonymous and older forms."""
    readings = [[*_canvas_readings(top)] for top in download if _is_file(top, download)]
    # The right reading is the one that a student's other files share, or else the longest name.
    votes = Counter((claim.name, claim.id) for each in readings for claim in each)
    for each in filter(None, readings):
        yield max(reversed(each), key=lambda claim: votes[claim.name, claim.id])


def _canvas_readings(top: str) -> Iterator[Claim]:
    """Names of students and of files can both hold digits and _, so there may be several."""
    rest = r"_(?:(\d+)_(.+)|((?:text|link)\.html))"  # _5001_maze.py, or _text.html
    anonymous = r"(LATE_|late_)?(?:anon_([^_]+)|(\d+))"  # LATE_anon_a1B2c, or 1001
    if match := re.fullmatch(anonymous + rest, top):
        late, code, number, order, filename, entry = match.groups()
        who = code or number
        yield Claim(top, f"anon_{who}", who, filename or entry, bool(late), order=int(order or 0))
        if code or late:
            return
    for cut in (gap.start() for gap in re.finditer("_", top)):
        if cut and (match := re.fullmatch(r"_(\d+)" + rest, top[cut:])):
            number, order, filename, entry = match.groups()
            name = re.sub(r"(_LATE|_late|(?<!-)-late)$", "", top[:cut])
            is_late = name != top[:cut]
            yield Claim(top, name, number, filename or entry, is_late, order=int(order or 0))


def refuse_lookalikes(unclaimed: Download) -> None:
    """Taken for plain folders, these would make each attempt a student, or the class one."""
    for top in unclaimed:
        for platform, pattern in _LOOKS_LIKE.items():
            if re.match(pattern, top):
                raise ValueError(
                    f"{top} looks like part of a download from {platform}, in a form that can't "
                    "be read. Put each student's latest work in a folder named by their login"
                )


PLATFORMS = (moodle, blackboard, brightspace, gradescope, canvas)  # the loosest pattern is last
