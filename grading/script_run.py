"""Run a student's test_sensorless.py for the experiments line, and record the mazes it loads.

This changes Maze and time.sleep, so it belongs in a worker process.
"""

from __future__ import annotations

import inspect
import sys
import time
from pathlib import Path, PureWindowsPath
from types import ModuleType
from typing import Any

import maze as maze_module
from blindrobot.checks.student_code import load_module
from grading import PROVIDED_MAZES, SOLUTION
from grading.failure import Failure, attempt, crash
from grading.stand_ins import StandIns, replace
from maze import Maze


class ScriptRun:
    def __init__(self, stand_ins: StandIns) -> None:
        self.stand_ins = stand_ins
        self.loaded: dict[str, str] = {}  # a maze's picture -> its name
        self.failure: Failure | None = None
        self._provided = {str(Maze(SOLUTION / "mazes" / name)): name for name in PROVIDED_MAZES}

    def run(self) -> None:
        self._watch_mazes()
        vars(time)["sleep"] = lambda seconds: None  # pauses are for people
        sys.argv[:] = ["test_sensorless.py"]
        try:
            attempt(self.stand_ins.install)
            script = load_module(Path("test_sensorless.py").resolve(), "__main__")
            self._run_uncalled_tests(script)
        except Failure as failure:
            self.failure = failure
        except BaseException as error:
            finished = isinstance(error, SystemExit) and not error.code and self.loaded
            self.failure = None if finished else crash(error)

    def has_loaded(self, name: str) -> bool:
        return any(name in (self._provided.get(picture), file) for picture, file in self._files())

    def own_mazes(self) -> list[str]:
        known = ("maze2.maz", "split.maz")
        return [
            file
            for shape, file in self._files()
            if shape not in self._provided and file not in known
        ]

    def complete(self) -> bool:
        provided = self.has_loaded("maze2.maz") and self.has_loaded("split.maz")
        return provided and len(self.own_mazes()) >= 3

    def _files(self) -> list[tuple[str, str]]:
        return [(shape, PureWindowsPath(name).name) for shape, name in self.loaded.items()]

    def _run_uncalled_tests(self, script: ModuleType) -> None:
        """Some students leave it to pytest to call their test_ functions."""
        for name, test in list(vars(script).items()):
            if name.startswith("test") and inspect.isfunction(test) and not self.complete():
                parameters = inspect.signature(test).parameters.values()
                if all(each.default is not each.empty for each in parameters):
                    test()

    def _watch_mazes(self) -> None:
        load, find = Maze._load, maze_module.find_file
        uploads = {path.name.lower(): path for path in Path.cwd().rglob("*") if path.is_file()}

        def load_and_record(maze: Maze, file: Any, name: str) -> None:
            load(maze, file, name)
            self.loaded.setdefault(str(maze), name)

        def find_upload(filename: str | Path) -> Path:
            # Uploading loses folders, and on the student's laptop capitals may not matter.
            upload = uploads.get(PureWindowsPath(filename).name.lower())
            return upload if upload and not Path(filename).is_file() else find(filename)

        def animate_as_text(maze: Maze, path: Any, text: bool = True) -> None:
            maze.print_path(path[:3])  # nobody reads it, so a taste is enough

        replace(Maze, _load=load_and_record, animate=animate_as_text)
        replace(maze_module, find_file=find_upload, BUNDLED_MAZES=Path("mazes").resolve())
