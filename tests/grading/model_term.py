"""A term of random events, each of which is done to both the product and the model."""

import random
import re
from copy import deepcopy
from itertools import count

from class_model import NAMES, Class, Work
from grade_folders import save
from model_platforms import Canvas, Moodle, code_of, files_of
from submissions import PROBLEM, rows

from grading.classroom import Choices, grade_students
from grading.finishing.final_files import finish
from grading.finishing.wishes import Wishes
from grading.storage.folder import GradeFolder
from grading.uploads import Student

RED_BLUE_GREEN = {"71": "Team Red", "72": "Team Blue", "73": "Team Green"}
TERMS = [  # a platform, its groups' names, and the groups of the first few students
    (Canvas, RED_BLUE_GREEN, "71 71 72 72 73"),
    (Moodle, RED_BLUE_GREEN, "71 71 72 72 73 73"),
    (Canvas, RED_BLUE_GREEN | {"72": "Team Red"}, "71 71 72 72 73 73"),
    (Canvas, {}, ""),
    (Moodle, {}, ""),
]


class Term:
    """It prints what happens, and calls check after every finish."""

    def __init__(self, folder, seed, check):
        platform, names, groups = TERMS[seed % len(TERMS)]
        self.model = Class(dict(zip(NAMES, groups.split())), names)
        self.platform, self.out = platform(self.model, folder), folder / "out"
        self.sheet, self.check = self.out / "marks.csv", check
        self.random, self.clock = random.Random(seed), count(1)
        self.knows_groups = False  # whether finish has been given them as they now are
        self.has_older_marks = False
        self.kept_older_marks = False  # from then on, any mark may be one that was given before
        self.holds, self.left, self.sent = [], set(), {}

    def anyone(self):
        return self.random.choice([*NAMES])

    def shown(self, id):
        is_shared = [*NAMES.values()].count(NAMES[id]) > 1
        return self.platform.name(id) + f" ({id})" * is_shared

    def typed(self, id):
        return self.random.choice([id, self.shown(id)])

    # What students do

    def hand_in(self, id=None, is_unclear=False):
        team, time = self.model.team(id or self.anyone()), next(self.clock)
        old, chance = self.model.works.get(team), self.random.random
        late = chance() < 0.3 or bool(old and old.sent_late)
        essay = old.essay if old and chance() < 0.5 else time
        was_mended = bool(old and (old.mended_skill or old.follows_a_mend))
        skill, is_unclear = self.random.randint(1, 5), is_unclear or chance() < 0.3
        self.model.works[team] = Work(time, essay, skill, time, late, late, is_unclear, was_mended)
        print("hand in", team, self.model.works[team])
        self.download(id)

    def send_again(self):
        """The same bytes, late. Moodle's worksheet doesn't say that they once came on time."""
        work = self.random.choice([*self.model.works.values()])
        work.time, work.sent_late = next(self.clock), True
        work.is_late |= isinstance(self.platform, Moodle)
        print("send again", work)
        self.download()

    def change_group(self):
        """No group is left empty. The next download may come before finish hears of this."""
        model = self.model
        if movers := [id for id in model.group_of if len(model.members(model.team(id))) > 1]:
            id = self.random.choice(movers)
            old = model.team(id)
            self.move(id, self.random.choice(sorted(model.group_names.keys() - {old})))
            if model.has_namesake(old):  # only the table can say whose such a download is
                self.finish()
            if self.random.random() < 0.5:
                self.hand_in(id)

    def move(self, id, group):
        print("move", id, "to", group)
        self.model.group_of[id], self.knows_groups = group, False

    # What the instructor does

    def download(self, sender=None):
        carriers = {team: self.random.choice(self.model.members(team)) for team in self.model.works}
        if sender:
            carriers[self.model.team(sender)] = sender
        print("download", carriers)
        students = [self.platform.student(*each) for each in carriers.items()]
        students.sort(key=lambda each: (each.name, each.canvas_id))
        grade_students(students, self.out, Choices(), len)

    def mend(self, id=None):
        """Under any member's name, and sometimes for a charge."""
        if not self.knows_groups:
            self.finish()
        id = id or self.random.choice([id for id in NAMES if self.model.work(id)])
        work = self.model.work(id)
        if not work.mended_skill:
            work.mended_skill = self.random.randint(6, 10)
            copy = Student(self.typed(id), files=files_of(work, work.mended_skill))
            print("mend", copy.name, work)
            grade_students([copy], self.out, Choices(), len)
            if self.random.random() < 0.5:
                self.adjust(self.model.team(id))

    def mark(self):
        """A marker goes by the words in a row, and never gives a mark that was given before."""
        again = self.random.choice([*self.model.works.values()]).essay
        table, lost = rows(self.sheet), {}
        for row in table:
            found = re.search(r"essay (\d+)", row["text"] or "")
            if found and (int(found[1]) == again or not row["points"] or "CHANGED" in row["text"]):
                if (essay := int(found[1])) not in lost:
                    lost[essay] = self.model.marks.answers[essay] = next(self.clock) / 100
                row |= {"points": f"{float(row['out_of']) - lost[essay]:.2f}", "attempt": ""}
        print("mark", lost)
        save(self.sheet, [table[0], *(row.values() for row in table)])

    def choose_hand_ins(self):
        """Until the groups are known, one group's work under two ids is two hand-ins."""
        records, table = GradeFolder(self.out).by_key, rows(self.sheet)
        latest = {code_of(w, w.mended_skill or w.skill) for w in self.model.works.values()}
        for row in (each for each in table if each["item"] == "group"):
            code = records[row["student"]].files[PROBLEM].strip()
            row |= {"points": int(code in latest), "attempt": ""}
            latest.discard(code)
            print("choose", row["student"], row["points"])
        save(self.sheet, [table[0], *(row.values() for row in table)])

    def adjust(self, id=None):
        id, points = id or self.anyone(), self.random.choice([-3, -2, 1])
        if self.model.has_namesake(id):
            id = self.random.choice(self.model.members(id))
        self.model.marks.adjust[id] += points
        self.add_row(self.model.group_names.get(id) or self.typed(id), "adjust", points)

    def penalise(self):
        """One member's own late penalty is not their teammates'."""
        if (id := self.anyone()) not in self.model.own_penalty:
            self.model.own_penalty[id] = 4
            self.add_row(self.typed(id), "late_penalty", 4)

    def add_row(self, *cells):
        print("add", cells)
        table = rows(self.sheet)
        save(self.sheet, [table[0], *(row.values() for row in table), cells])

    def excuse(self):
        id = self.anyone()
        self.model.own_penalty[id] = 0
        self.finish(excused=[self.typed(id)])

    def enter_by_hand(self):
        grade = 20 + next(self.clock) / 4
        for id in self.platform.reached(self.anyone()):
            self.model.book[id] = self.model.by_hand[id] = grade
        print("by hand", self.model.by_hand)

    def save_older_marks(self):
        """The model keeps the later marks, unless the instructor says that the older are meant."""
        self.finish()
        older, older_marks = self.sheet.read_bytes(), deepcopy(self.model.marks)
        self.random.choice([self.mark, self.adjust])()
        self.random.choice([self.download, self.finish])()
        later = self.sheet.read_bytes()
        print("save the older marks")
        self.sheet.write_bytes(older)
        self.has_older_marks = True
        self.finish()
        self.has_older_marks = False
        if self.random.random() < 0.5:
            print("put the later marks back")
            self.sheet.write_bytes(later)
            self.finish()
        else:
            self.model.marks = older_marks
            self.kept_older_marks = True
            self.finish(released=["reverted"])

    def leave(self):
        self.finish()
        if self.holds:
            self.left.add(id := self.random.choice(self.holds)[0])
            self.finish(left=[self.typed(id)])

    def clear_one(self):
        self.finish()
        if holds := [(id, reason) for id, reason in self.holds if reason != "group"]:
            id, reason = self.random.choice(holds)
            self.finish(**self.step(reason, [id], self.typed(id)))

    def clear_all(self, but=("group",)):
        """Take the manual's step for each reason in turn. None should need a third go."""
        taken = []
        self.finish(zero_missing=True)
        while reasons := sorted({reason for _, reason in self.holds} - {*but}):
            reason = next((each for each in reasons if each != "group"), "group")
            taken.append(reason)
            assert taken.count(reason) < 3, f"these steps lead nowhere: {taken}"
            ids = [id for id, each in self.holds if each == reason]
            self.finish(**self.step(reason, ids, reason) | {"zero_missing": True})

    def step(self, reason, ids, who):
        """Do what docs/holds.md says, and return any options for the next finish."""
        model = self.model
        if reason == "unmarked":
            self.mark()
            self.choose_hand_ins()
            return {}
        if reason == "missing":
            return {"zero_missing": True}
        if reason == "late":
            model.penalty = self.random.choice([0, 10, 10])
            return {"late_percent": model.penalty}
        if reason in ("changed", "lowered"):
            model.overruled |= {(id, model.book[id]) for id in ids}
            return {"overruled": [who]}
        if reason == "group":
            self.platform.copies_to_group = False
        for id, each in self.holds:  # a name releases all that is shown for that person
            if id in ids and each in ("files", "mended") and (each == reason or who != reason):
                model.released.add((id, each, model.work(id).serial))
        return {"released": [who]}

    def finish(self, **options):
        said, wishes = [], Wishes(**self.platform.exports(), **options)
        standings = finish(self.out, wishes, said.append)
        self.knows_groups = True
        self.sent = self.platform.grades_in(self.out / "gradebook.csv")
        self.holds = [(e.owner.number, hold.reason.word) for e in standings for hold in e.holds]
        print("finish", options, "sends", self.sent, "and holds", self.holds)
        self.check(self, wishes, standings, said)
        if self.random.random() < 0.5:
            print("upload")
            for id, grade in self.sent.items():
                self.model.book |= dict.fromkeys(self.platform.reached(id), grade)
