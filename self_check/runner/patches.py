"""Change what a script calls, so that it runs the same anywhere. Nothing here undoes that."""

from __future__ import annotations

import builtins
import errno
import os
import subprocess
import sys
import threading
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace
from typing import Any

import maze as maze_module
from maze import Maze
from maze_player import belief_states
from self_check.definition.manifest import manifest
from self_check.failures import IN_BROWSER
from self_check.options import Options, choose
from self_check.runner.guard import Guard

_OURS = {
    "maze",
    "search_solution",
    "self_check",
    "sensorless_problem",
    "astar_search",
    "__main__",
}
_MOST_INPUTS = 1000  # then a menu that waits for "quit" is told that input has ended

prompts: list[object] = []  # one for each time that the script asked for input
missing_mazes: list[str] = []  # even those that the script went on without


def replace(owner: object, **members: object) -> None:
    """Set some attributes of a module or a class."""
    for name, member in members.items():
        setattr(owner, name, member)


def files_in(folder: Path) -> list[Path]:
    """All below a folder, but for hidden files, caches and virtual environments."""
    found = []
    for above, folders, names in os.walk(folder):
        folders[:] = sorted(each for each in folders if not _is_clutter(Path(above, each)))
        found += [Path(above, name) for name in sorted(names) if not name.startswith(".")]
    return [path for path in found if path.is_file()]


def _is_clutter(folder: Path) -> bool:
    is_environment = (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()
    return folder.name.startswith((".", "__")) or is_environment


def enter(folder: Path) -> None:
    """Make imports find the student's files, in any subfolder, except for the provided modules."""
    sys.dont_write_bytecode = True
    sys.path[0] = str(folder)
    modules = (path.relative_to(folder) for path in files_in(folder) if path.suffix == ".py")
    subfolders = {path.parent for path in modules if not manifest().supplies(path.as_posix())}
    sys.path += [str(folder / each) for each in sorted(subfolders) if each.parts]
    for name in {path.stem for path in folder.glob("*.py")} - _OURS - {*sys.builtin_module_names}:
        sys.modules.pop(name, None)  # a helper of theirs, named like a module that we have loaded
    # Methods are graded on lines of their own, and nobody watches the script or reads reminders.
    choose(Options(folder, check_code=False, show_plans=False, remind=False))


def patch_surroundings(source: str, guard: Guard) -> None:
    """source is all of the student's code, to see which slow imports are worth patching."""
    _patch_people()
    _patch_processes(source)
    _patch_screen(source, guard)
    _patch_mazes()
    _patch_stat(guard)


def _patch_stat(guard: Guard) -> None:
    """The guard is not told when code asks whether a file exists."""
    real = os.stat

    def stat(path: Any, **how: Any) -> os.stat_result:
        if guard.hides(path):
            raise FileNotFoundError(errno.ENOENT, "the grader has no such file", os.fspath(path))
        return real(path, **how)

    replace(os, stat=stat)


def _patch_screen(source: str, guard: Guard) -> None:
    """Clearing the screen does nothing, and no window opens, whatever this machine could do."""

    def unless_it_clears(start: Callable[..., Any], result: object) -> Callable[..., Any]:
        def run(command: Any, *args: Any, **kwargs: Any) -> Any:
            if command in ("", "cls", "clear", ["cls"], ["clear"]):
                return result
            return start(command, *args, **kwargs)

        return run

    def no_window(*_: object, **__: object) -> None:
        raise guard.refuse("open a window")

    replace(os, system=unless_it_clears(os.system, 0))
    replace(subprocess, call=unless_it_clears(subprocess.call, 0))
    replace(subprocess, run=unless_it_clears(subprocess.run, subprocess.CompletedProcess("", 0)))
    if "tkinter" in source or "turtle" in source:
        with suppress(ImportError):
            replace(import_module("tkinter").Tk, __init__=no_window)


def uses_processes(source: str) -> bool:
    return "multiprocessing" in source or "ProcessPoolExecutor" in source


def _patch_processes(source: str) -> None:
    """Keep the script in this process."""
    process, exit_now = os.getpid(), os._exit
    replace(os, _exit=lambda code: (sys.exit if os.getpid() == process else exit_now)(code))
    if uses_processes(source) and not IN_BROWSER:
        for module, members in _threads_for_processes().items():
            replace(import_module(module), **members)


def _patch_people() -> None:
    """Nobody watches or types."""

    def press_enter(prompt: object = "") -> str:
        prompts.append(prompt)
        if len(prompts) > _MOST_INPUTS:
            raise EOFError
        return ""

    def mention_path(maze: Maze, path: Any, *_: Any, **__: Any) -> None:
        belief_states(path)  # a wrong argument is an error here as at home

    with suppress(ImportError):  # a sandbox has no list of users, and Windows has no pwd
        pwd = import_module("pwd")
        user = pwd.struct_passwd(("student", "x", 1000, 1000, "Student", str(Path.home()), "sh"))
        replace(pwd, getpwuid=lambda uid: user)
    replace(os, getlogin=lambda: "student")
    replace(builtins, input=press_enter)
    replace(time, sleep=lambda seconds: None)
    replace(Maze, animate=mention_path, print_path=mention_path)


def _patch_mazes() -> None:
    """Uploading loses folders, and laptops differ over capitals and over accents."""

    def key(name: str | Path) -> str:
        return unicodedata.normalize("NFC", PureWindowsPath(name).name).casefold()

    here = Path.cwd().resolve()
    files = sorted(files_in(here), key=lambda path: (-len(path.parts), path))
    uploads = {key(path).removesuffix(".txt"): path for path in files if path.is_file()}
    uploads |= {key(path): path for path in files if path.is_file()}
    find = maze_module.find_file

    def find_upload(filename: str | Path) -> Path:
        with suppress(FileNotFoundError):
            if (found := find(filename)).resolve().is_relative_to(here):
                return found
        try:
            return uploads.get(key(filename)) or find(filename)
        except FileNotFoundError:
            missing_mazes.append(str(filename))
            raise

    replace(maze_module, find_file=find_upload, BUNDLED_MAZES=Path("mazes").resolve())


class _Process(threading.Thread):
    """A thread that passes for a process. It is never killed, but left to finish."""

    exitcode, pid = 0, 1

    def join(self, timeout: float | None = None) -> None:
        super().join()  # a timeout would make the grade depend on how busy the machine is

    def terminate(self) -> None:
        pass

    kill = close = terminate


class _Manager(SimpleNamespace):
    """Passes for multiprocessing.Manager. Threads share their objects as it is."""

    def __enter__(self) -> _Manager:
        return self

    def __exit__(self, *_: object) -> None:
        pass


def _threads_for_processes() -> dict[str, dict[str, Any]]:
    """By module, what to replace so that a script's other processes are threads that we can see."""
    import multiprocessing  # only now: few scripts need these, and they are slow to import
    from concurrent.futures import ThreadPoolExecutor
    from multiprocessing import dummy, pool

    def one_thread_pool(
        processes: Any = None, initializer: Any = None, initargs: Any = (), **_: Any
    ) -> Any:
        return pool.ThreadPool(1, initializer, initargs)

    def one_thread_executor(*_: Any, initializer: Any = None, initargs: Any = (), **__: Any) -> Any:
        return ThreadPoolExecutor(1, initializer=initializer, initargs=initargs)

    members = {
        "Process": _Process,
        "Pool": one_thread_pool,
        "Manager": lambda: _Manager(**vars(dummy)),
        "get_context": lambda method=None: multiprocessing,
    }
    queues = dict.fromkeys(("Queue", "SimpleQueue", "JoinableQueue"), dummy.Queue)
    return {
        "multiprocessing": {**members, **queues, "Pipe": dummy.Pipe},
        "concurrent.futures": {"ProcessPoolExecutor": one_thread_executor},
    }
