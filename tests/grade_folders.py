"""Do to a folder of grades what an instructor does with a spreadsheet."""

import csv
import re

from submissions import PROBLEM, SCRIPT, rows, write

ANSWERS = "x = 1\n# Part 5\n" + "".join(f"# {n}. My answer {n}.\n" for n in range(1, 7))
WORK = {SCRIPT: ANSWERS, PROBLEM: "x = 1"}
PEOPLE = {"1": "One, Ann", "2": "Two, Bo", "3": "Three, Cy", "4": "Four, Di"}
GROUP_SET = """name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"One, Ann",1,,ann,A,Team Red,7,
"Two, Bo",2,,bo,A,Team Red,7,
"Three, Cy",3,,cy,A,Wombats,8,
"Four, Di",4,,di,A,,,
"""


def save(path, table, separator=",", end="\r\n"):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, lineterminator=end).writerows(table)


def mark(folder, *extra, skip=()):
    """Give full marks, as if in a spreadsheet, and add some rows."""
    marks = rows(folder / "marks.csv")
    for row in marks:
        row["points"] = (
            "" if (row["student"], row["item"]) in skip else row["points"] or row["out_of"]
        )
    table = [[*marks[0]], *([*row.values()] for row in marks), *extra]
    save(folder / "marks.csv", table)
    return table


def final(folder):
    return {row["student"]: row for row in rows(folder / "final.csv")}


def totals(folder):
    return [row["total"] for row in final(folder).values()]


def holds(said):
    """The lines that finish printed under each reason for a hold."""
    found = re.findall(r"(?m)^Held\. .*\((\w+)\):\n((?:  .*\n)+)", said)
    return {reason: [line.strip() for line in lines.splitlines()] for reason, lines in found}


def held(said):
    """Who is held, for each reason."""
    return {why: [each.split(": ")[0] for each in lines] for why, lines in holds(said).items()}


def type_over(path, **cells):
    first, *rest = rows(path)
    save(path, [first, (first | cells).values(), *(row.values() for row in rest)])


def retype(path, student, **cells):
    table = [row | cells if row["student"] == student else row for row in rows(path)]
    save(path, [table[0], *(row.values() for row in table)])


class Course:
    """A Canvas course of four people, graded into the folder "out"."""

    def __init__(self, command, folder):
        self.command, self.folder = command, folder
        self.out, self.downloads = folder / "out", 0
        self.people, self.possible = dict(PEOPLE), ""

    def enrol(self, *ids):
        """Leave only these people in the export."""
        self.people = {id: self.people[id] for id in map(str, ids)}

    def grade(self, **uploads):
        """Each is named as Canvas would, as in oneann_LATE_1."""
        self.downloads += 1
        folder = self.folder / f"download{self.downloads}"
        for who, files in uploads.items():
            for number, (name, text) in enumerate(files.items(), 10 * self.downloads):
                write(folder, {f"{who}_{number}_{name}": text})
        return self.command("grade", folder, "--out", self.out)[1]

    def finish(self, *more, **there):
        """Returns the upload's grades by id, if there is one. _1="90" is a grade in the export."""
        table = [["Points Possible", "", "", self.possible]]
        table += [[name, n, "A", there.get(f"_{n}", "")] for n, name in self.people.items()]
        save(self.folder / "export.csv", [["Student", "ID", "Section", "M (7)"], *table])
        self.status, out, err = self.command("finish", self.out, "--gradebook", "export.csv", *more)
        self.said = out + err
        self.held, upload = held(out), self.out / "gradebook.csv"
        return self.status < 2 and upload.exists() and {r["ID"]: r["M (7)"] for r in rows(upload)}

    def set(self, student, item, points):
        table = rows(self.out / "marks.csv")
        table = [row for row in table if (row["student"], row["item"]) != (student, item)]
        save(
            self.out / "marks.csv",
            [table[0], *(r.values() for r in table), [student, item, points]],
        )

    @property
    def report(self):
        return (self.out / "report.html").read_text("utf-8")
