"""How Canvas and Moodle show the model's class, and what each does with an upload."""

from class_model import NAMES
from grade_folders import save
from submissions import PROBLEM, SCRIPT, rows

from grading.uploads import Student
from grading.uploads.tidy import Upload


def code_of(work, skill):
    return f"{skill}  # version {work.serial}"


def files_of(work, skill):
    answers = "".join(f"# {n}. This is essay {work.essay}.\n" for n in range(1, 7))
    files = Upload()
    files[SCRIPT] = f"x = 1\n# Part 5\n{answers}".encode()
    files[PROBLEM] = code_of(work, skill).encode()
    return files


def as_sent(work):
    files = files_of(work, work.skill)
    if work.has_two_candidates:
        files.doubts.append(f"There are two of {PROBLEM}.")
    return files


class Canvas:
    def __init__(self, model, folder):
        self.model, self.folder = model, folder
        self.copies_to_group = True  # until it is set to grade each student individually

    def name(self, id):
        return ", ".join(NAMES[id][::-1])

    def student(self, team, carrier):
        """A group's work has the group's name, but the id of any one member."""
        work, name = self.model.works[team], self.model.group_names.get(team) or self.name(team)
        name = "".join(filter(str.isalpha, name.lower()))
        when = f"{work.time:020}"
        return Student(name, carrier, work.sent_late, as_sent(work), "canvas", attempt=when)

    def exports(self):
        model, book, groups = self.model, self.folder / "export.csv", self.folder / "groups.csv"
        table = [[self.name(id), id, "A", model.book.get(id, "")] for id in NAMES]
        save(book, [["Student", "ID", "Section", "M (7)"], *table])
        if not model.group_of:
            return {"gradebook": book}
        table = [[self.name(id), id, model.group_names[g], g] for id, g in model.group_of.items()]
        save(groups, [["name", "canvas_user_id", "group_name", "canvas_group_id"], *table])
        return {"gradebook": book, "groups": groups}

    def grades_in(self, upload):
        return {row["ID"]: float(row["M (7)"]) for row in rows(upload)}

    def reached(self, id):
        """Who gets a grade that is entered for one person."""
        return self.model.members(self.model.team(id)) if self.copies_to_group else [id]


class Moodle:
    copies_to_group = False
    HEADER = ["Identifier", "Full name", "Status", "Group", "Grade", "Maximum Grade"]
    HEADER += ["Grade can be changed", "Last modified (submission)", "Last modified (grade)"]

    def __init__(self, model, folder):
        self.model, self.folder = model, folder

    def name(self, id):
        return " ".join(NAMES[id])

    def student(self, team, carrier):
        """The download says neither when work came nor whether it was late."""
        name = self.model.group_names.get(team) or self.name(team)
        return Student(name, team, files=as_sent(self.model.works[team]), platform="moodle")

    def exports(self):
        save(self.folder / "export.csv", [self.HEADER, *map(self._row, NAMES)])
        return {"gradebook": self.folder / "export.csv"}

    def _row(self, id):
        model, status = self.model, "No submission"
        if work := model.work(id):
            status = "Submitted for grading" + " - 2 hours late" * work.sent_late
        group = model.group_names.get(model.team(id), "")
        grade = f"{model.book[id]:.2f}" if id in model.book else ""
        return [f"Participant {id}", self.name(id), status, group, grade, "100.00", "Yes", "-", "-"]

    def grades_in(self, upload):
        return {row["Identifier"].split()[1]: float(row["Grade"]) for row in rows(upload)}

    def reached(self, id):
        return [id]
