"""What is true of a made-up class, and so what each grade should be. It uses none of our code."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

NAMES = {
    "1001": ("Ann", "One"),
    "1002": ("Bo", "Two"),
    "1003": ("Bo", "Two"),
    "1004": ("Cy", "Three"),
    "1005": ("Di", "Four"),
    "1006": ("Ed", "Five"),
}


@dataclass
class Work:
    """A team's latest hand-in. No two have the same serial number."""

    serial: int
    essay: int  # the serial number of the hand-in that first had these answers
    skill: int  # its points for is_goal
    time: int
    sent_late: bool  # as the platform says, which may be of the same bytes sent again
    is_late: bool
    has_two_candidates: bool
    follows_a_mend: bool
    mended_skill: int | None = None


@dataclass
class Marks:
    """What the instructor means marks.csv to say."""

    answers: dict = field(default_factory=dict)  # by essay, the points that each question lost
    adjust: Counter = field(default_factory=Counter)  # by the id of a person or a group


@dataclass
class Class:
    """A team is a group, or a person who is in none. Each is known by its id."""

    group_of: dict
    group_names: dict
    works: dict = field(default_factory=dict)  # by team
    marks: Marks = field(default_factory=Marks)
    penalty: int | None = None
    own_penalty: dict = field(default_factory=dict)  # 0 excuses them, and their team
    released: set = field(default_factory=set)  # of (person, reason, serial number of the work)
    book: dict = field(default_factory=dict)  # the platform's grades
    by_hand: dict = field(default_factory=dict)  # the last that was typed there for each person
    overruled: set = field(default_factory=set)  # of (person, a grade that was typed there)

    def team(self, id):
        return self.group_of.get(id, id)

    def members(self, team):
        return [id for id in NAMES if self.team(id) == team]

    def has_namesake(self, team):
        return [*self.group_names.values()].count(self.group_names.get(team)) > 1

    def work(self, id):
        return self.works.get(self.team(id))

    def adjust(self, id):
        return sum(self.marks.adjust[each] for each in {id, self.team(id)})

    def late_penalty(self, id):
        """None if one is due, but has not been chosen."""
        is_excused = 0 in map(self.own_penalty.get, self.members(self.team(id)))
        usual = self.penalty if self.work(id).is_late and not is_excused else 0
        return self.own_penalty.get(id, usual)

    def has_grade_by_hand(self, id):
        return id in self.by_hand and self.book[id] == self.by_hand[id]

    def total(self, id):
        if not (work := self.work(id)):
            return max(self.adjust(id), 0)
        earned = 70 + (work.mended_skill or work.skill) - 6 * self.marks.answers[work.essay]
        return earned + self.adjust(id) - self.late_penalty(id)

    def doubts(self, id):
        """The reasons to hold someone, whether or not the instructor has cleared them."""
        found = {"changed": self.has_grade_by_hand(id), "missing": not self.work(id)}
        if work := self.work(id):
            found["unmarked"] = work.essay not in self.marks.answers
            found["late"] = self.late_penalty(id) is None
            found["files"] = work.has_two_candidates and not work.mended_skill
            found["mended"] = work.follows_a_mend and not work.mended_skill and self.adjust(id)
        return {reason for reason in found if found[reason]}

    def open_doubts(self, id):
        serial = self.work(id) and self.work(id).serial
        doubts = {each for each in self.doubts(id) if (id, each, serial) not in self.released}
        if (id, self.book.get(id)) in self.overruled:
            doubts.discard("changed")
        return doubts

    def is_settled(self, id):
        """Whether they sent nothing, and the gradebook has the last word on that."""
        has_last_word = self.has_grade_by_hand(id) or self.book.get(id) == max(self.adjust(id), 0)
        return has_last_word and not self.work(id)
