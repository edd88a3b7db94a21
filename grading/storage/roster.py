"""The roster: every person and group by id, whose each hand-in is, and whom a name means."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from grading.storage.folder import GradeFolder, Record, plain
from grading.storage.logs import Owner
from grading.storage.matching import Senders
from grading.storage.migrations.records import earlier_roster
from grading.storage.names import forms, is_surely_named, letters, names_another


class Roster:
    """Until a platform has told us of a person, they are known by their work, or by their name."""

    def __init__(self, folder: GradeFolder) -> None:
        self._folder = folder
        self.by_id = folder.logs.roster.read() or earlier_roster(folder.logs, folder.by_key)
        self.place()

    @property
    def people(self) -> list[Owner]:
        return [each for each in self.by_id.values() if not each.is_group]

    @property
    def groups(self) -> list[Owner]:
        return [each for each in self.by_id.values() if each.is_group]

    def save(self) -> None:
        self._folder.logs.roster.write(self.by_id)

    def find(self, name: str) -> Owner | None:
        """The one person or group that an instructor means. Raises ValueError if there are more."""
        if exact := self._labels.get(plain(name)):
            return exact
        found = {each.id: each for form in forms(name) for each in self._names.get(form, [])}
        if len(found) > 1:
            labels = "; ".join(sorted(map(self.label, found.values())))
            raise ValueError(f"{name!r} could be any of these, so use one of them: {labels}")
        return next(iter(found.values()), None)

    def called(self, name: str) -> Owner:
        """As find, but there must be one."""
        if not (owner := self.find(name)):
            raise ValueError(f"no student is called {name!r}")
        return owner

    def label(self, owner: Owner) -> str:
        """A name with its id, which can never come to mean anyone else."""
        if owner.number:
            return f"{owner.name} ({owner.number})"
        if owner.works and not owner.is_group:
            record = self._folder.by_key[owner.works[0]]
            return f"{record.name} ({record.canvas_id})" if record.canvas_id else record.key
        return owner.name

    def key(self, owner: Owner) -> str:
        """Their name in marks.csv. Work that may yet prove a group's doesn't lend its name."""
        return next((key for key in owner.works if self._is_surely(owner, key)), self.label(owner))

    def _is_surely(self, owner: Owner, key: str) -> bool:
        record = self._folder.by_key[key]
        if owner.is_group or not owner.number or record.source != "canvas":
            return True
        return is_surely_named(record.name, owner.all_names)

    def keys(self, owner: Owner) -> list[str]:
        """Every name under which marks.csv may have a row of theirs."""
        return [*dict.fromkeys([self.key(owner), *owner.works])]

    def is_a_groups(self, key: str) -> bool:
        """Canvas names a group's work for the group, and gives it just one member's id."""
        record, owner = self._folder.by_key[key], self.owners[key]
        return owner.is_group or (
            record.source == "canvas" and names_another(record.name, " ".join(owner.all_names))
        )

    def has_namesake(self, person: Owner) -> bool:
        return self._namesakes[plain(person.name)] > 1

    def group_named(self, name: str, sender: str) -> Owner | None:
        """The group that a download is named for. Among namesakes, it is the sender's."""
        named = self._groups_by_name.get(letters(name), [])
        if len(named) > 1:
            named = [each for each in named if f"canvas {sender}" in each.members]
        return named[0] if len(named) == 1 else None

    def place(self) -> None:
        """Work out whose each hand-in is, and who is in each group, from all that is now known."""
        self._groups_by_name: dict[str, list[Owner]] = defaultdict(list)
        for group in self.groups:
            for name in {*map(letters, group.all_names)} - {""}:
                self._groups_by_name[name].append(group)
        before = {key: each for each in self.by_id.values() for key in each.works}
        self.by_id = {id: each for id, each in self.by_id.items() if each.is_group or each.number}
        self.owners: dict[str, Owner] = {}  # by the key of the work
        for each in self.by_id.values():
            each.works, each.group = [], ""
        self._index()
        self._place_work(before)
        self._index()
        self._place_members()
        self._index()
        self._namesakes = Counter(plain(person.name) for person in self.people)
        for key, owner in self.owners.items():
            record = self._folder.by_key[key]
            record.real_name = "" if owner.is_group else owner.name
            record.has_namesake = self.has_namesake(owner)

    def _place_work(self, before: dict[str, Owner]) -> None:
        records = [*self._folder.by_key.values()]
        senders = Senders(self.people, records)
        has_platform = any(each.source in ("canvas", "moodle") for each in records)
        for record in sorted(records, key=lambda each: (each.current.when, each.key)):
            earlier = before.get(record.key)
            owner = self._group_of(record, earlier) or senders.of(record)
            if not owner and has_platform and not record.source:  # the instructor named this folder
                owner = self._certain(record.name)
            if not owner:
                id = f"work {record.key}"
                owner = self.by_id[id] = earlier if earlier and earlier.id == id else Owner(id, "")
                owner.works, owner.group = [], ""
            self._give(record.key, owner)

    def _group_of(self, record: Record, earlier: Owner | None) -> Owner | None:
        """Work stays with its group, whatever becomes of the member whose id it carries."""
        kept = self.by_id.get(earlier.id) if earlier and earlier.is_group else None
        if kept and letters(record.name) in map(letters, kept.all_names):
            return kept
        return self.group_named(record.name, record.canvas_id) or kept

    def _give(self, key: str, owner: Owner) -> None:
        if key in self.owners:
            self.owners[key].works.remove(key)
        self.owners[key] = owner
        owner.works.append(key)

    def _place_members(self) -> None:
        self.in_two_groups: dict[str, str] = {}  # names, by id
        for group in self.groups:
            listed, group.members = group.members, {}
            for id, name in listed.items():
                person = self._member(id, name)
                if person.group not in ("", group.id):
                    self.in_two_groups[person.id] = group.members[person.id] = name
                    continue
                person.group, group.members[person.id] = group.id, name
                for key in [key for key in person.works if self.is_a_groups(key)]:
                    self._give(key, group)

    def _member(self, id: str, name: str) -> Owner:
        found = (
            self.by_id.get(id) or self.owners.get(id.removeprefix("work ")) or self._certain(name)
        )
        if found and not found.is_group:
            return found
        return self.by_id.setdefault(f"named {plain(name)}", Owner(f"named {plain(name)}", name))

    def _certain(self, name: str) -> Owner | None:
        """Whoever is left unknown by this is held back, and so comes to a person's notice."""
        try:
            return self.find(name)
        except ValueError:
            return None

    def _index(self) -> None:
        self._names: dict[str, list[Owner]] = defaultdict(list)
        self._labels: dict[str, Owner] = {}
        for owner in self.by_id.values():
            for form in {form for name in self._known_as(owner) for form in forms(name)}:
                self._names[form].append(owner)
            self._labels |= dict.fromkeys(map(plain, self._exactly(owner)), owner)

    def _known_as(self, owner: Owner) -> Iterable[str]:
        yield from (*owner.all_names, *owner.logins)
        if not owner.is_group:
            yield owner.number
        for record in (self._folder.by_key[key] for key in owner.works):
            yield from (record.key, record.name)
            if not owner.is_group:
                yield record.canvas_id

    def _exactly(self, owner: Owner) -> Iterable[str]:
        """The names that only this owner can have."""
        if owner.number:
            yield from (f"{name} ({owner.number})" for name in owner.all_names)
        for record in (self._folder.by_key[key] for key in owner.works):
            if record.canvas_id:
                yield from (record.stem, f"{record.name} ({record.canvas_id})")
            if record.key != record.name or not record.canvas_id:
                yield record.key
