"""Try each automatic line of the rubric in a process of its own, as the grader does."""

from __future__ import annotations

import builtins
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator, MutableMapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

from self_check.definition.assignment import AUTOMATIC
from self_check.definition.manifest import MANIFEST, assignment, digest, manifest
from self_check.failures import IN_BROWSER
from self_check.hand_in.one_line import LIBRARY
from self_check.names import ALWAYS_OURS, ENVIRONMENT, PACKAGES, SEARCH, read_files, size_limit
from self_check.reminder import about_the_search, their_words

_PROGRAM = "import sys; sys.path[0] = '.'; from self_check.hand_in.one_line import main; main()"
_NEEDS = {"astar": ("is_goal", "get_successors"), "experiments": AUTOMATIC[:-1]}
_PATIENCE = 1800  # seconds, for code that waits for ever
NOT_CHECKED = (
    "Not checked in this Python: the grader's limits on time and memory, and code that needs\n"
    "threads, processes or a browser. The order of a set may differ in the grader too.\n"
    "To be sure, run --hand-in with a Python that is installed on a computer."
)


@dataclass
class Trial:
    """How the work did."""

    missing: dict[str, str] = field(default_factory=dict)  # by line; "" if it is earned
    opened: set[Path] = field(default_factory=set)  # the files that it read or imported
    own_mazes: dict[str, list[int]] = field(default_factory=dict)  # the lines that searched each


def try_in_place(folder: Path, out_of_bounds: Path | None = None) -> Trial:
    """The grader has our solution to stand in for wrong code. Here a line must wait for it."""
    trial = Trial()
    for line in AUTOMATIC:
        if waiting := [each for each in _NEEDS.get(line, ()) if trial.missing[each]]:
            trial.missing[line] = f"This can't be tried until {waiting[0]} is right."
        else:
            _try_line(line, folder, out_of_bounds, trial)
    return trial


def try_unpacked(zip_path: Path, home: Path) -> Trial:
    """In a folder with only the zip's files, and the provided ones as the starter had them."""
    if changed := _changed_checks(home):
        why = f"This can't be told, since {changed} has been changed. Put back the starter's."
        return Trial(dict.fromkeys(AUTOMATIC, why))
    folder = Path(tempfile.mkdtemp()).resolve()
    try:
        _lay_out(zip_path, home, folder)
        trial = try_in_place(folder, out_of_bounds=home)
        modules = {path.name: path.read_bytes() for path in folder.glob("*.py")}
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    trial.missing["astar"] = trial.missing["astar"] or about_the_search(their_words(modules))
    return trial


def _provided(home: Path) -> dict[str, bytes]:
    files = read_files(home, *PACKAGES)
    return {name: files[name] for name in files if name in manifest().files}


def _changed_checks(home: Path) -> str:
    files = _provided(home)
    return next((name for name in files if digest(files[name]) != manifest().files[name]), "")


def _lay_out(zip_path: Path, home: Path, folder: Path) -> None:
    asked = assignment()
    files = {f"mazes/{name}": picture.encode() for name, picture in asked.pictures.items()}
    files |= {f"mazes/challenge/{name}": each.encode() for name, each in asked.challenges.items()}
    files[SEARCH] = manifest().search.encode()
    _write(folder, files)
    with zipfile.ZipFile(zip_path) as archive:
        members = [*filter(_is_read_by_the_grader, archive.infolist())]
        archive.extractall(folder, members)
    for path in sorted(folder.rglob("*.maz")):  # a script may look in either place
        if files.get(path.relative_to(folder).as_posix()) != path.read_bytes():
            _write(folder, dict.fromkeys([path.name, f"mazes/{path.name}"], path.read_bytes()))
    ours = _provided(home)
    ours |= {name: manifest().originals[name].encode() for name in ALWAYS_OURS}
    _write(folder, ours | {MANIFEST: manifest().to_bytes()})


def _is_read_by_the_grader(member: zipfile.ZipInfo) -> bool:
    *folders, name = member.filename.split("/")
    is_hidden = name.startswith(".") or any(each.startswith((".", "__")) for each in folders)
    is_installed = not name.endswith(".maz") and any(re.fullmatch(ENVIRONMENT, f) for f in folders)
    return not (is_hidden or is_installed or member.file_size > size_limit(name))


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _try_line(line: str, folder: Path, out_of_bounds: Path | None, trial: Trial) -> None:
    try_it = _try_in_this_process if IN_BROWSER else _try_in_a_child
    result = try_it(line, folder, str(out_of_bounds or ""))
    trial.missing[line] = result["missing"].replace(f"{folder}{os.sep}", "")
    trial.opened |= {*map(Path, result.get("opened", []))}
    trial.own_mazes |= result.get("own_mazes", {})


def _try_in_a_child(line: str, folder: Path, out_of_bounds: str) -> dict[str, Any]:
    variables = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PYTEST_"))}
    variables |= {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg", "QT_QPA_PLATFORM": "offscreen"}
    flags = ["-B", "-X", "utf8", *(["-S"] if sys.flags.no_site else [])]
    command = [sys.executable, *flags, "-c", _PROGRAM, line, out_of_bounds]
    try:
        done = subprocess.run(
            command, cwd=folder, env=variables, input=b"", capture_output=True, timeout=_PATIENCE
        )
        return json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        return {"missing": "The code waits for something that never happens."}
    except ValueError:
        why = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return {"missing": f"Python crashed, or was made to exit. {why}".strip()}


def _try_in_this_process(line: str, folder: Path, out_of_bounds: str) -> dict[str, Any]:
    """All of the folder's code is imported anew, ours too, so no run sees what another left."""
    with ExitStack() as undo:
        for names in (*map(vars, (builtins, os, sys, time)), os.environ):
            undo.callback(_put_back, names, dict(names))
        undo.callback(os.chdir, Path.cwd())
        undo.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        undo.enter_context(_fresh_imports(folder))
        sys.stdout = sys.stderr = undo.enter_context(open(os.devnull, "w", encoding="utf-8"))
        sys.stdin, sys.argv = undo.enter_context(open(os.devnull)), [""]
        _leave_the_notebook()
        os.chdir(folder)
        try:
            return import_module("self_check.hand_in.one_line").try_line(line, out_of_bounds)
        except (Exception, SystemExit) as error:
            return {"missing": f"Python crashed, or was made to exit. {error!r}"}


def _put_back(names: MutableMapping[str, Any], saved: dict[str, Any]) -> None:
    for name in names.keys() - saved.keys():
        del names[name]
    names.update(saved)


@contextmanager
def _fresh_imports(folder: Path) -> Iterator[None]:
    """Installed modules stay loaded, since some, such as numpy, can't be loaded twice."""
    saved = _unload_local_modules()
    sys.modules.pop("IPython", None)  # so that our own code takes this for no notebook
    sys.modules["__main__"] = ModuleType("__main__")
    sys.path = [str(folder), *(each for each in sys.path if each.startswith(LIBRARY))]
    invalidate_caches()
    try:
        yield
    finally:
        _unload_local_modules()
        sys.modules.update(saved)


def _unload_local_modules() -> dict[str, ModuleType]:
    """Returns all that were loaded before."""
    before = dict(sys.modules)
    for name, module in before.items():
        origin = getattr(getattr(module, "__spec__", None), "origin", None) or ""
        if name == "__main__" or not origin.startswith((LIBRARY, "built-in", "frozen")):
            del sys.modules[name]
    return before


def _leave_the_notebook() -> None:
    """A notebook has built-in names that the grader lacks, and an input that ignores sys.stdin."""

    def no_input(prompt: object = "") -> str:
        raise EOFError

    for name in ("get_ipython", "display", "__IPYTHON__"):
        vars(builtins).pop(name, None)
    vars(builtins)["input"] = no_input
