"""Change what a script calls, so that it runs the same anywhere. Use it only in a child process."""

from __future__ import annotations

import builtins
import os
import sys
import time
import unicodedata
from importlib import import_module
from pathlib import Path, PureWindowsPath
from typing import Any

import maze as maze_module
from maze import Maze
from self_check.definition.manifest import manifest
from self_check.options import Options, choose
from self_check.unattended.threads import threads_for_processes

_OURS = {"maze", "search_solution", "self_check", "sensorless_problem", "astar_search", "__main__"}
_MOST_INPUTS = 1000  # then a menu that waits for "quit" is told that input has ended

prompts: list[object] = []  # one for each time that the script asked for input


def replace(owner: object, **members: object) -> None:
    """Set some attributes of a module or a class."""
    for name, member in members.items():
        setattr(owner, name, member)


def enter(folder: Path) -> None:
    """Make imports find the student's files, in any subfolder, except for the provided modules."""
    sys.dont_write_bytecode = True
    sys.path[0] = str(folder)
    modules = (path.relative_to(folder) for path in folder.glob("*/**/*.py"))
    subfolders = {path.parent for path in modules if not manifest().supplies(path.as_posix())}
    sys.path += [str(folder / each) for each in sorted(subfolders)]
    for name in {path.stem for path in folder.glob("*.py")} - _OURS - {*sys.builtin_module_names}:
        sys.modules.pop(name, None)  # a helper of theirs, named like a module that we have loaded
    # Methods are graded on lines of their own, and nobody watches the script or reads reminders.
    choose(Options(folder, check_code=False, show_plans=False, remind=False))


def patch_surroundings(source: str) -> None:
    """source is all of the student's code, to see which slow imports are worth patching."""
    _patch_people()
    _patch_processes(source)
    _patch_mazes()


def _patch_processes(source: str) -> None:
    """Keep the script in this process."""
    process, exit_now = os.getpid(), os._exit
    replace(os, _exit=lambda code: (sys.exit if os.getpid() == process else exit_now)(code))
    if "multiprocessing" in source or "ProcessPoolExecutor" in source:
        for module, members in threads_for_processes().items():
            replace(import_module(module), **members)


def _patch_people() -> None:
    """Nobody watches or types."""

    def press_enter(prompt: object = "") -> str:
        prompts.append(prompt)
        if len(prompts) > _MOST_INPUTS:
            raise EOFError
        return ""

    def mention_path(maze: Maze, path: Any, *_: Any, **__: Any) -> None:
        maze_module.belief_states(path)  # a wrong argument is an error here as at home

    replace(builtins, input=press_enter)
    replace(time, sleep=lambda seconds: None)
    replace(Maze, animate=mention_path, print_path=mention_path)
    replace(maze_module, why_no_window=lambda: "this is the grader.")


def _patch_mazes() -> None:
    """Uploading loses folders, and laptops differ over capitals and over accents."""

    def key(name: str | Path) -> str:
        return unicodedata.normalize("NFC", PureWindowsPath(name).name).casefold()

    here = Path.cwd().resolve()
    files = sorted(here.rglob("*"), key=lambda path: (-len(path.parts), path))
    uploads, find = {key(path): path for path in files if path.is_file()}, maze_module.find_file

    def find_upload(filename: str | Path) -> Path:
        upload = uploads.get(key(filename))
        is_here = Path(filename).is_file() and (Path(filename).resolve().is_relative_to(here))
        return upload if upload and not is_here else find(filename)

    replace(maze_module, find_file=find_upload, BUNDLED_MAZES=Path("mazes").resolve())
