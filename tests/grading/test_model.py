"""Random weeks of grading, against a separate model of what each total should be."""

import csv
import random
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from conftest import fake_grade
from submissions import PROBLEM, SCRIPT, rows

from grading.classroom import Choices, grade_students
from grading.finishing.final_files import finish
from grading.finishing.wishes import Wishes
from grading.report import Line
from grading.storage.folder import GradeFolder
from grading.uploads import Student

NAMES = ("ann", "bo")  # and cy, who sends nothing, but may come to be in a group with ann
MEANT = ("reverted", "mended")  # holds on what is done here on purpose


class Killed(BaseException):
    """Stands for the process being killed, just before it replaces a file."""


@dataclass
class Pupil:
    """The model of one student. An attempt is (time, skill or None if no code, essay, late)."""

    attempts: set = field(default_factory=set)
    marks: dict = field(default_factory=dict)  # by item: (share, the work that it was for)
    adjust: int = 0
    quiz: float = None  # its share
    excused: bool = False
    teammate_excused: bool = False

    @property
    def latest(self):
        return max(self.attempts, key=lambda each: each[0])

    def contents(self, attempt):
        """Its essay, and its code or else the latest before it."""
        earlier = sorted(
            (each for each in self.attempts if each[0] <= attempt[0]), key=lambda each: each[0]
        )
        return [each[1] for each in earlier if each[1] is not None][-1:], attempt[2]

    @property
    def is_late(self):
        same = (each for each in self.attempts if self.contents(each) == self.contents(self.latest))
        return all(each[3] for each in same)

    def work(self, item):
        *_, (_, own, essay, _) = ordered = sorted(self.attempts, key=lambda each: each[0])
        skill = [each[1] for each in ordered if each[1] is not None][-1:]
        borrowed = own is None and bool(skill)
        return {"answers": essay, "is_goal": skill, "files": (skill, essay), "gap": borrowed}[item]

    def total(self, points, member=None):
        member = member or self
        if points.get("quiz") and member.quiz is None:
            return None
        needed = {"answers", "files"} if self.work("gap") else {"answers"}
        for item in needed | self.marks.keys() - {"files"}:
            if item not in self.marks or self.marks[item][1] != self.work(item):
                return None
        share = self.marks["is_goal"][0] if "is_goal" in self.marks else sum(self.work("is_goal"))
        earned = 70 + share * points["is_goal"] + self.marks["answers"][0] * points["answers"]
        earned += member.adjust + (member.quiz or 0) * points.get("quiz", 0)
        is_penalised = self.is_late and not (
            self.excused or member.excused or self.teammate_excused
        )
        return earned - (0.1 * (70 + sum(points.values())) if is_penalised else 0)


def save(path, table):
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [*table[0]])
        writer.writeheader()
        writer.writerows(table)


def by_skill(files, *_):
    report = fake_grade(files)
    report.lines["is_goal"] = Line("is_goal", float(files.get(PROBLEM, 0)))
    return report


class Week:
    """Does each thing to both the product and the model."""

    def __init__(self, out, seed, monkeypatch):
        self.out, self.random, self.monkeypatch = out, random.Random(seed), monkeypatch
        self.pupils = {name: Pupil() for name in NAMES}
        self.cy, self.has_group, self.held = Pupil(), False, {}
        self.points = {"is_goal": 10, "answers": 20}
        self.sent = {name: [self.attempt(time) for time in range(5)] for name in NAMES}

    def attempt(self, time):
        pick = self.random.choice
        return time, pick([0.5, 1, 1, None]), pick(["cats", "dogs"]), pick([True, False])

    def run(self, command):
        """Sometimes the command is killed part of the way, and then run again."""
        replace, lives = Path.replace, iter(range(self.random.randrange(25)))

        def mortal(*paths):
            if next(lives, None) is None:
                raise Killed
            return replace(*paths)

        with self.monkeypatch.context() as patch:
            patch.setattr(Path, "replace", mortal)
            try:
                return command()
            except Killed:
                pass
        return command()

    def download(self, points=None):
        students = []
        for number, name in enumerate(NAMES, 1):
            time, skill, essay, late = attempt = self.random.choice(self.sent[name])
            self.pupils[name].attempts.add(attempt)
            files = {SCRIPT: f"x = 1\n# Part 5\n# 1. It is all about {essay}.".encode()}
            if skill is not None:
                files[PROBLEM] = str(skill).encode()
            students.append(Student(name, str(number), late, files, "canvas", attempt=str(time)))
        self.run(lambda: grade_students(students, self.out, Choices(points=points or {}), say=len))

    def change_points(self):
        points = {self.random.choice(["is_goal", "answers"]): self.random.choice([10, 20, 40])}
        self.points |= points
        self.random.choice([self.download, self.finish])(points)

    def mark(self):
        name = self.random.choice(NAMES)
        pupil, table = self.pupils[name], rows(self.out / "marks.csv")
        for item in self.random.sample(["answers", "is_goal", "files", "adjust"], 3):
            row = {"student": name, "item": item}
            if item == "adjust":
                pupil.adjust -= 1
                table.append(row | {"points": -1})
                continue
            share = self.random.choice([0.5, 1])
            pupil.marks[item] = share, pupil.work(item)
            table = [each for each in table if (each["student"], each["item"]) != (name, item)]
            table.append(row | {"points": share * self.points.get(item, 0)})
        save(self.out / "marks.csv", table)

    def count_the_quiz(self):
        self.points["quiz"] = self.random.choice([10, 20])
        self.finish({"quiz": self.points["quiz"]})
        table = rows(self.out / "marks.csv")
        for row in table:
            if row["item"] == "quiz" and not row["points"] and self.random.random() < 0.8:
                self.person(row["student"]).quiz = 0.75  # too high for a key of 10, so no hold
                row["points"] = self.points["quiz"] * 0.75
        save(self.out / "marks.csv", table)

    def person(self, name):
        return self.pupils.get(name, self.cy)

    def pair_up(self):
        save(
            groups := self.out.parent / "groups.csv",
            [{"student": n, "group": "x"} for n in ("ann", "cy")],
        )
        self.has_group = True
        self.finish(gradebook=self.export(), groups=groups)
        self.cy.adjust -= 2
        table = rows(self.out / "marks.csv")
        save(self.out / "marks.csv", [*table, {"student": "cy", "item": "adjust", "points": -2}])

    def excuse(self):
        name = self.random.choice([*NAMES, "cy"])
        self.person(name).excused = True
        self.finish(gradebook=self.export(), excused=[name])

    def export(self):
        table = [
            {"Student": name, "ID": n, "Section": "", "M (1)": self.held.get(name, "")}
            for n, name in enumerate([*NAMES, "cy"], 1)
        ]
        save(self.out.parent / "export.csv", table)
        return self.out.parent / "export.csv"

    def upload(self):
        """Canvas's late policy takes 5 from what we send. Every finished total still gets there."""
        self.finish(gradebook=self.export(), overrule_late=True)
        sent = {row["Student"]: float(row["M (1)"]) for row in rows(self.out / "gradebook.csv")}
        ours = {row["student"]: row["total"] for row in rows(self.out / "final.csv")}
        for name in (name for name in ours if ours[name]):
            is_late = self.pupils.get(name, self.pupils["ann"]).latest[3]
            if name in sent:
                assert sent[name] == float(ours[name])
                self.held[name] = sent[name] - 5 * is_late
            else:  # a later attempt is on time, so the lower score can't be put down to the policy
                assert not is_late and self.held[name] != float(ours[name])

    def mend(self):
        """The instructor's copy of the work that counts changes no total, and makes no namesake."""
        name = self.random.choice(NAMES)
        (record,) = (each for each in GradeFolder(self.out).records if each.name == name)
        if not record.borrowed and PROBLEM in record.files:
            copy = Student(
                name, files={n: text.strip().encode() for n, text in record.files.items()}
            )
            self.run(lambda: grade_students([copy], self.out, say=len))

    def confirm(self):
        save(
            self.out / "marks.csv", [row | {"attempt": ""} for row in rows(self.out / "marks.csv")]
        )
        for pupil in self.pupils.values():
            pupil.marks = {item: (s, pupil.work(item)) for item, (s, _) in pupil.marks.items()}

    def type_over(self):
        self.finish()
        table = rows(self.out / "final.csv")
        row = self.random.choice([each for each in table if each["student"] in NAMES])
        if "is_goal" not in (pupil := self.pupils[row["student"]]).marks:
            row["is_goal"] = self.points["is_goal"] / 5
            pupil.marks["is_goal"] = 0.2, pupil.work("is_goal")
            save(self.out / "final.csv", table)
            self.finish()

    def finish(self, points=None, **more):
        wishes = Wishes(late_percent=10, points=points or {}, released=MEANT, **more)
        self.run(lambda: finish(self.out, wishes, len))
        self.check(self.out)

    def check(self, folder):
        self.pupils["ann"].teammate_excused = self.has_group and self.cy.excused
        marked = {(r["student"], r["item"]) for r in rows(folder / "marks.csv") if r["points"]}
        assert len(rows(folder / "final.csv")) == len(NAMES) + self.has_group
        for row in rows(folder / "final.csv"):
            pupil = self.person(row["student"])
            total = float(row["total"]) if row["total"] else None
            assert total == pytest.approx(
                self.pupils.get(row["student"], self.pupils["ann"]).total(self.points, pupil)
            )
            assert {(row["student"], item) for item in pupil.marks} <= marked


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 10))]
)
def test_every_total_is_the_models(tmp_path, monkeypatch, seed):
    monkeypatch.setattr("grading.classroom.grade", by_skill)
    monkeypatch.setattr("os.fsync", bool)
    week = Week(tmp_path / "out", seed, monkeypatch)
    week.download()
    steps = [week.download, week.mark, week.mark, week.change_points, week.confirm, week.type_over]
    steps += [week.download, week.count_the_quiz, week.pair_up, week.excuse, week.upload, week.mend]
    for number in range(24):
        week.random.choice(steps)()
        # A copy, so that looking changes nothing.
        copy = shutil.copytree(week.out, tmp_path / str(number), copy_function=shutil.copyfile)
        finish(copy, Wishes(late_percent=10, released=MEANT), len)
        week.check(copy)
