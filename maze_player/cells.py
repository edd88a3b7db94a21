"""Make a notebook's cells use the student's files as last saved, with no restart.

It is here because every such file imports maze.py, which imports this package.
"""

from __future__ import annotations

import ast
import gc
import inspect
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.util import cache_from_source
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

_FOLDER, _SCRIPT = Path(__file__).resolve().parents[1], "test_sensorless.py"
_NOT_THEIRS = (
    "__main__", "maze", "search_solution", "maze_player", "self_check", "blindrobot", "grading",
)  # fmt: skip
_Cached: Any = type(cache(len))  # what functools.cache makes of a function
_IS_INSTALLED = "-packages" in __file__  # then the files beside ours are libraries
_OUT_OF_DATE = (
    "this uses {} as it was before you last saved a file. "
    "Run again the cell that made it, such as the one with problem = ..."
)

Import = tuple[str, str, str]  # a cell's name, its module, and its name there ("" for the module)


class Cells:
    """After an edit, what a notebook's cells imported is renewed, and old code refuses to run.

    IPython's autoreload won't do: if a saved file has an error, it goes on with the old code.
    """

    def __init__(self) -> None:
        self.has_a_listener = False  # whether self_check, too, is told when a cell ends
        self._sources: dict[Path, bytes | None] = {}
        self._unloaded: dict[str, ModuleType] = {}  # during this cell
        self._imports: dict[str, tuple[str, str, object]] = {}  # module, member and value, by name
        self._run: ModuleType | None = None  # the script, if this cell has run it
        self._old: set[str] = set()  # those that are yet to be renewed
        self._parts: dict[str, set[str]] = {}  # by package, as after import lib.tools
        self._words: set[str] = set()  # in any cell so far

    def watch(self, shell: Any) -> None:
        self._shell = shell
        self._cell = "".join(shell.user_ns.get("In", [])[-1:])  # the one that is running
        self._words.update(re.findall(r"\w+", self._cell))
        sys.dont_write_bytecode = True  # its copies go by the second, and an edit may be quicker
        shell.events.register("pre_run_cell", self._before_a_cell)
        shell.events.register("post_run_cell", self._after_a_cell)
        self._note_sources(*_FOLDER.glob("*.py"))

    def note_run(self, script: ModuleType) -> None:
        """%run gives the cells all of the script's names."""
        self._unloaded[Path(_SCRIPT).stem] = self._run = script
        self._shell.clear_main_mod_cache()  # or the next %run empties this one's globals

    def unload(self) -> None:
        """So that the next import of a student's file reads it."""
        invalidate_caches()
        packages = {name.partition(".")[0] for name in self._loaded()}
        for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
            self._unloaded[name] = sys.modules.pop(name)
            self._parts.setdefault(name.rpartition(".")[0], set()).add(name)

    def _loaded(self) -> dict[str, ModuleType]:
        theirs = {name: module for name, module in [*sys.modules.items()] if _is_theirs(name)}
        self._note_sources(*(Path(module.__file__ or "") for module in theirs.values()))
        return theirs

    def _after_a_cell(self, result: object) -> None:
        """Note which of the cells' names have come from the student's files."""
        modules, names = self._unloaded | self._loaded(), self._shell.user_ns
        for name, home, member in [*self._from_the_run(modules), *self._imported(modules)]:
            if name in names and not name.startswith("__"):
                self._imports[name] = home, member, names[name]
                self._old.discard(name)
        self._unloaded.clear()
        self._run = None

    def _from_the_run(self, modules: dict[str, ModuleType]) -> Iterator[Import]:
        """What the script only imports can be renewed without running the script."""
        for name, value in vars(self._run).items() if self._run else ():
            home = getattr(value, "__module__", "")
            is_imported = home in modules and getattr(modules[home], name, None) is value
            if self._shell.user_ns.get(name) is value:
                yield name, home if is_imported else Path(_SCRIPT).stem, name

    def _imported(self, modules: dict[str, ModuleType]) -> Iterator[Import]:
        """By the import statements of the cell that has just run."""
        packages, names = {name.partition(".")[0] for name in modules}, self._shell.user_ns
        for node in _statements(self._shell.transform_cell(self._cell)):
            if isinstance(node, ast.Import):
                for each in (each for each in node.names if each.name.split(".")[0] in packages):
                    home = each.name if each.asname else each.name.split(".")[0]
                    yield each.asname or home, home, ""
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield from _taken_from(node, node.module, modules, names)

    def _note_sources(self, *paths: Path) -> None:
        for path in paths:
            if path.suffix == ".py" and path.stem not in _NOT_THEIRS and not _IS_INSTALLED:
                self._sources.setdefault(path.resolve(), _source(path))

    def _before_a_cell(self, info: Any) -> None:
        self._cell = info.raw_cell
        self._words.update(re.findall(r"\w+", self._cell))
        if edited := {path for path, source in self._sources.items() if _source(path) != source}:
            self._sources |= {path: _source(path) for path in edited}
            self._old = set(self._imports)
            self.unload()
            _retire(edited)
        if not info.raw_cell.lstrip().startswith(("%run", "%%writefile")):
            self._renew()

    def _renew(self) -> None:
        """Only names that cells use, since to import the script may be to run its searches."""
        names = self._shell.user_ns
        for name in sorted(self._old & self._words):
            home, member, old = self._imports[name]
            if name in names and names[name] is old:
                try:
                    module = import_module(home)
                    for part in () if member else self._parts.get(home, ()):
                        import_module(part)
                except BaseException as error:  # self_check stops a run with one of its own
                    why = "".join(traceback.format_exception_only(type(error), error))
                    print(f"Your saved code can't be loaded.\n{why}", file=sys.stderr)
                    return
                del names[name]
                if not member or hasattr(module, member):
                    names[name] = getattr(module, member) if member else module
                    self._imports[name] = home, member, names[name]
            self._old.remove(name)


cells = Cells()


def _statements(source: str) -> Iterator[ast.AST]:
    with suppress(SyntaxError, ValueError):
        yield from ast.walk(ast.parse(source))


def _taken_from(
    node: ast.ImportFrom, home: str, modules: dict[str, ModuleType], names: dict[str, object]
) -> Iterator[Import]:
    """A name counts only if it still has the value that the statement gave it."""
    members = vars(modules[home]) if home in modules else {}
    pairs = [(each.asname or each.name, each.name) for each in node.names]
    for name, member in zip(members, members) if pairs == [("*", "*")] else pairs:
        if name in names and f"{home}.{member}" in modules:
            yield name, f"{home}.{member}", ""
        elif name in names and member in members and names[name] is members[member]:
            yield name, home, member


def _source(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _is_theirs(name: str) -> bool:
    """Whether a module is the student's, and has been imported to its end."""
    module = sys.modules[name]
    file = getattr(module, "__file__", None) or ""
    if name.partition(".")[0] in _NOT_THEIRS or _IS_INSTALLED or not file.endswith(".py"):
        return False
    # lib.tools is in lib/tools.py or in lib/tools/__init__.py.
    place = Path(file).parent if file.endswith("__init__.py") else Path(file).with_suffix("")
    is_here = _real(str(place)) == _FOLDER.joinpath(*name.split("."))
    return is_here and not getattr(module.__spec__, "_initializing", False)


@cache
def _real(name: str) -> Path:
    return Path(os.path.realpath(name))


def _retire(paths: set[Path]) -> None:
    """Make the files' old functions raise an error, wherever a cell has kept them."""

    def is_old(each: object) -> bool:
        return type(each) is FunctionType and _real(each.__code__.co_filename) in paths

    for each in gc.get_objects():
        if type(each) is _Cached and is_old(each.__wrapped__):
            each.cache_clear()
    for function in filter(is_old, gc.get_objects()):
        # Python swaps a function's code only for code with as many free variables.
        free = ", ".join(function.__code__.co_freevars)
        message = _OUT_OF_DATE.format(function.__qualname__)
        source = (
            f"def outer({free}):\n def old(*_, **__): [{free}]; raise RuntimeError({message!r})"
        )
        outer = next(filter(inspect.iscode, compile(source, "<old code>", "exec").co_consts))
        function.__code__ = next(filter(inspect.iscode, outer.co_consts))
    for path in paths:
        with suppress(OSError):
            Path(cache_from_source(str(path))).unlink()  # which another run may have left
