"""Turn one student's files, however they were named and packed, into a clean upload."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from grading.handing_out.editions import is_launcher, starters
from grading.supplied import our_files
from grading.uploads.entries import Allowance, Entry, in_folder, in_memory, tools_among
from self_check.names import NOTEBOOK, PROBLEM, SCRIPT, SEARCH
from self_check.reading.own_words import NO_CELLS, own_cells

Files = dict[str, bytes]  # by path inside the submission

MAIN_FILES = (SCRIPT, PROBLEM, SEARCH)
_MAX_FILES, _MAX_SIZE = 500, 100 * 2**20  # for one student

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_AFTER_PY = rf"(?<=\.py)(?:\.txt|\.py|{_UUID})+$"  # the .txt of maze.py.txt
_AFTER_MAZ = rf"(?<=\.maz)(?:\.txt|\.maz|{_UUID})+$"
_ENDING = re.compile(f"{_AFTER_PY}|{_AFTER_MAZ}", re.I)
# What Canvas, browsers, Finder and Explorer add to a name that is taken.
_COUNTER = r"[- ]\d+|[ _]?\(\d+\)"  # the -1 of room-1.maz, or the (1) of room (1).maz
_SUFFIX = re.compile(rf"^copy of |(?:-{_UUID}|{_COUNTER}|[ _-]+copy)(?=\.)", re.I)
_MAY_HOLD_WORK = re.compile(r"(\.(py|maz|zip)(\.txt)?|/)$", re.I)
_CANNOT_OPEN = re.compile(r"\.(rar|7z|tar|gz|tgz)$", re.I)


class Upload(Files):
    """A student's files, under the names that the grader expects, and how they came to be so."""

    is_ours = False  # true of the worked solution, which may hold our A* even if none is provided

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.doubts: list[str] = []  # for a person to look at, though the scores stand
        self.skipped: dict[str, str] = {}  # why, by path
        self.may_hold_work: dict[str, str] = {}  # likewise. Lost points then go to review


def our_solution() -> Files:
    """As a student would upload it."""
    upload = Upload()
    upload.update(our_files(*MAIN_FILES, "mazes/*.maz", "*.maz"))
    upload.is_ours = True
    return upload


def as_upload(files: Files) -> Upload:
    """Files from anywhere, tidied if they haven't been."""
    if isinstance(files, Upload):
        return files
    allowance = Allowance()
    return tidy(entry for each in files.items() for entry in in_memory(*each, allowance))


def read_folder(folder: str | Path) -> Files:
    """One student's files. They may lie in a folder or a zip inside this one."""
    if not Path(folder).is_dir():
        raise ValueError(f"{folder} is not a folder")
    return tidy(in_folder(Path(folder)))


def plainer_names(name: str) -> Iterator[str]:
    """A name, and then what it may have been before each ending or suffix was added."""
    yield name
    name = re.sub(r"\.(py|maz)$", lambda end: end[0].lower(), _ENDING.sub("", name), flags=re.I)
    yield name
    while (plainer := _SUFFIX.sub("", name, count=1)) != name:
        yield (name := plainer)


def module_name(name: str) -> str:
    """The name that a Python file was meant to have, or "" for any other file."""
    *_, plain = plainer_names(name)
    main = re.sub("[ -]", "_", plain.lower())
    if main in MAIN_FILES:
        return main
    return plain if plain.endswith(".py") else ""


def tidy(entries: Iterable[Entry]) -> Upload:
    """Put the main files at the top, and everything else where their code will look for it."""
    upload = Upload()
    entries = list(entries)
    tools = tools_among([entry.parts for entry in entries])
    contents = _read((entry for entry in entries if entry.parts not in tools), upload)
    contents = {entry: text for entry, text in contents.items() if not is_launcher(text)}
    mains = {name: entry for name in MAIN_FILES if (entry := _choose(name, contents, upload))}
    home = next((entry.parts[:-1] for entry in mains.values()), ())
    placed: dict[str, Entry] = {}
    for entry in sorted(contents, key=lambda each: (each.parts[: len(home)] == home, each.order)):
        parts = entry.parts[len(home) :] if entry.parts[: len(home)] == home else entry.parts
        if module_name(parts[-1]) not in mains or (len(parts) > 1 and entry in mains.values()):
            placed[re.sub(r'[\0-\x1f:*?"<>|]', "_", "/".join(parts))] = entry
    code = b"\n".join(contents[entry] for entry in mains.values()).decode(errors="replace")
    named = {**placed, **_aliases(placed, code), **mains}
    upload.update({name: contents[entry] for name, entry in sorted(named.items())})
    return upload


def _read(entries: Iterable[Entry], upload: Upload) -> dict[Entry, bytes]:
    """Read the likeliest files first, so that a limit falls on the others."""

    def unlikeliness(entry: Entry) -> tuple[bool, bool, int, str]:
        name = entry.parts[-1]
        return module_name(name) not in MAIN_FILES, ".maz" not in name, len(entry.parts), entry.path

    contents: dict[Entry, bytes] = {}
    dropped, size = [], 0
    for entry in sorted(entries, key=unlikeliness):
        trouble = entry.trouble
        if not trouble and _CANNOT_OPEN.search(entry.path):
            trouble = "it is no zip, Python file or maze"
        if not trouble and entry.parts[-1]:
            if len(contents) >= _MAX_FILES or size > _MAX_SIZE:
                dropped.append(entry)
                continue
            try:
                contents[entry] = entry.read()
                size += len(contents[entry])
            except OSError as error:
                trouble = error.strerror or str(error)
        if entry.path.lower().endswith(NOTEBOOK):
            if len(contents) > 1 and own_cells(contents.get(entry, b""), starters()) == NO_CELLS:
                del contents[entry]  # the starter's, beside the work
            else:  # its words are read, but it may hold code too
                upload.may_hold_work[entry.path] = "a notebook's code is not run"
        if trouble:
            upload.notes.append(f"Not read: {entry.path} ({trouble}).")
            upload.skipped[entry.path] = trouble
            if _MAY_HOLD_WORK.search(entry.path) or _CANNOT_OPEN.search(entry.path):
                upload.may_hold_work[entry.path] = trouble
    if dropped:
        _note_dropped(dropped, contents, upload)
    return contents


def _note_dropped(dropped: list[Entry], contents: Mapping[Entry, bytes], upload: Upload) -> None:
    """A file past the limit may hold work if one of the three likeliest files names it."""
    limit = f"the limit is {_MAX_FILES} files and {_MAX_SIZE // 2**20} MB"
    which = f"{len(dropped):,} files, from {dropped[0].path} on"
    upload.notes.append(f"Not read: {which} ({limit}).")
    upload.skipped[which] = limit
    words = set(re.findall(rb"[\w-]+", b" ".join([*contents.values()][:3])))
    stems = {entry.path: entry.parts[-1].partition(".")[0] for entry in dropped}
    for path, stem in stems.items():
        if stem.encode(errors="replace") in words and _MAY_HOLD_WORK.search(path):
            upload.may_hold_work[path] = limit


def _choose(name: str, contents: Mapping[Entry, bytes], upload: Upload) -> Entry | None:
    """The latest candidate for a main file. If that isn't known, the exactly named one."""
    candidates = [entry for entry in contents if module_name(entry.parts[-1]) == name]
    if not candidates:
        return None
    best, *others = sorted(
        candidates, key=lambda e: (-e.order, e.parts[-1] != name, len(e.parts), e.path)
    )
    lines = contents[best].splitlines()
    rivals = [e.path for e in others if e.order == best.order and contents[e].splitlines() != lines]
    if rivals:
        upload.doubts.append(
            f"Graded {best.path}, but {', '.join(rivals[:5])} differs, and may be the later."
        )
        upload.may_hold_work |= dict.fromkeys(rivals, f"{best.path} was graded in its place")
    elif best.path != name:
        upload.notes.append(f"Graded {best.path} as {name}.")
    return best


def _aliases(placed: Mapping[str, Entry], code: str) -> dict[str, Entry]:
    """Helpers and mazes keep their names, since room-2.maz may be meant, and gain plainer ones."""
    offers = []
    for path, entry in placed.items():
        folder, slash, name = path.rpartition("/")
        for steps, plain in enumerate(plainer_names(name)):
            is_ours = plain in (*starters()[0].assignment.pictures, *MAIN_FILES)
            if plain != name and plain.endswith((".py", ".maz")) and not is_ours:
                offers.append((steps, -entry.order, folder + slash + plain, path))
    aliases: dict[str, Entry] = {}
    vacated = set()  # room-1.maz was really room.maz, so room-1-1.maz is really room-1.maz
    for _, _, alias, path in sorted(offers, key=lambda offer: (offer[0], len(offer[2]), offer[1])):
        holder = None if alias in vacated else placed.get(alias)
        newer = holder and alias.endswith(".py") and placed[path].order > holder.order
        if alias not in aliases and (not holder or newer):
            aliases[alias] = placed[path]
            if alias.rpartition("/")[2] in code:
                vacated.add(path)
    return aliases
