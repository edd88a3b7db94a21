"""What a worker may see. On Linux bubblewrap enforces it; elsewhere only the guard does."""

from __future__ import annotations

import compileall
import os
import shutil
import site
import subprocess
import sys
import tempfile
import threading
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

from grading import SOLUTION
from grading.supplied import our_files
from self_check.names import ANSWERS, INI, WORKER
from self_check.runner.job import KIT, SCRATCH
from self_check.runner.processes import environment

_SCRATCH_BYTES = 300 * 2**20
_SYSTEM = ("/bin", "/lib", "/lib64", "/usr/share/fonts", "/etc/ld.so.cache", "/etc/alternatives")
_first_time = threading.RLock()  # every student's thread asks for the same things at once


@cache
def _kit() -> tempfile.TemporaryDirectory[str]:
    """It lasts as long as this process does."""
    kept = tempfile.TemporaryDirectory(prefix="blindrobot-")
    for source in (SOLUTION / name for name in our_files(*WORKER)):
        for path in filter(Path.is_file, (source, Path(cache_from_source(str(source))))):
            if path.is_relative_to(SOLUTION):
                (copy := Path(kept.name, path.relative_to(SOLUTION))).parent.mkdir(
                    parents=True, exist_ok=True
                )
                shutil.copyfile(path, copy)
                shutil.copystat(path, copy)  # a compiled file is good only for its source's time
    compileall.compile_dir(kept.name, quiet=2)
    return kept


def kit() -> str:
    """A copy of just the code that a worker needs, so that it has no cause to go near the clone."""
    with _first_time:
        return _kit().name


def bubblewrap() -> list[str]:
    """The start of a command that runs in a sandbox, or nothing if there can be none here."""
    with _first_time:
        return _tried()[0]


def choose(wanted: bool | None) -> bool:
    """Whether to use a sandbox. Raises ValueError if one is wanted and there is none."""
    if wanted and not bubblewrap():
        raise ValueError(f"there can be no sandbox here. For one, {_tried()[1]}")
    return wanted is not False and bool(bubblewrap())


def in_force(wanted: bool | None) -> str:
    """One line for the instructor."""
    if choose(wanted):
        return "Students' code runs in a sandbox, with bubblewrap."
    why = "leave out --no-sandbox" if wanted is False else _tried()[1]
    level = "No sandbox: students' code is only kept from changing your files by accident"
    return f"{level}. For more, {why}."


@cache
def _tried() -> tuple[list[str], str]:
    """The command that works, or else how to get one."""
    if sys.platform != "linux":
        return [], "grade on Linux or in WSL, with bubblewrap"
    if not (program := shutil.which("bwrap")):
        return [], "install bubblewrap, as with: sudo apt install bubblewrap"
    for size in (["--size", str(_SCRATCH_BYTES)], []):  # before 0.7, the limit is half of memory
        command = [program, *_arguments(size)]
        trial = [*command, sys.executable, "-c", "import ctypes"]
        done = subprocess.run(trial, env=environment(SCRATCH), input=b"", capture_output=True)
        if not done.returncode:
            return command, ""
    why = " ".join(done.stderr.decode(errors="replace").split())[:150]
    return [], f"let bubblewrap use user namespaces; it said: {why}"


def _covering(path: str) -> list[str]:
    if os.path.isdir(path):
        return ["--tmpfs", path, "--remount-ro", path]
    return ["--ro-bind", os.devnull, path]


def _arguments(size: list[str]) -> list[str]:
    arguments = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    arguments += ["--proc", "/proc", "--dev", "/dev"]
    libraries = [*site.getsitepackages(), site.getusersitepackages()]
    prefixes = {"/usr", sys.prefix, sys.base_prefix}
    # Not all of each, since work may be kept there.
    parts = ("bin", "lib", "lib64", "pyvenv.cfg")
    pythons = [f"{prefix}/{part}" for prefix in sorted(prefixes) for part in parts]
    folders = [os.path.dirname(each) for each in (sys.executable, os.path.realpath(sys.executable))]
    for path in dict.fromkeys([*_SYSTEM, *pythons, *folders, *libraries]):
        arguments += ["--ro-bind-try", path, path]
    hidden = {"__pycache__", *(name.partition("/")[0] for name in ANSWERS)}
    for installed in (Path(each) for each in libraries if Path(each, INI).exists()):
        for answer in filter(Path.exists, (installed / name for name in hidden)):
            arguments += _covering(str(answer))
    arguments += ["--ro-bind", kit(), KIT, *size, "--tmpfs", SCRATCH, *size, "--tmpfs", "/dev/shm"]
    return [*arguments, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", SCRATCH]
