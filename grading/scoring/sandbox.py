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
from collections.abc import Iterator
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

from grading import SOLUTION
from grading.handing_out.contents import students_maze_py
from grading.supplied import our_files
from self_check.names import ANSWERS, INI, PROBLEM, SEARCH, WORKER
from self_check.runner.job import KIT, SCRATCH
from self_check.runner.processes import environment

_SCRATCH_BYTES = 300 * 2**20
_SYSTEM = ("/bin", "/lib", "/lib64", "/usr/share/fonts", "/etc/ld.so.cache", "/etc/alternatives")
_ON_UBUNTU = """On Ubuntu 24.04 and later, save these lines as /etc/apparmor.d/bwrap:
    abi <abi/4.0>,
    profile bwrap /usr/bin/bwrap flags=(unconfined) {
      userns,
    }
and run: sudo apparmor_parser -r /etc/apparmor.d/bwrap"""
user: int | None = None  # whom workers run as, where there is no sandbox but we are root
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
    Path(kept.name, "maze.py").write_text(students_maze_py(), "utf-8")
    Path(cache_from_source(str(Path(kept.name, "maze.py")))).unlink(missing_ok=True)
    os.chmod(kept.name, 0o755)  # a worker may run as another user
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


def lacking() -> str:
    """What to tell an instructor who has no sandbox."""
    return (
        "There is no sandbox here, so a determined student's code could do anything that you can.\n"
        f"For one, {_tried()[1]}\nTo go on without, give --no-sandbox."
    )


def in_force(wanted: bool | None) -> str:
    """One line for the instructor."""
    if choose(wanted):
        return "Students' code runs in a sandbox, with bubblewrap."
    return "No sandbox: students' code runs under a guard that stops only accidents."


@cache
def _tried() -> tuple[list[str], str]:
    """The command that works, or else how to get one."""
    if sys.platform != "linux":
        return [], "grade on Linux, in WSL or in a Linux virtual machine, with bubblewrap."
    if not (program := shutil.which("bwrap")):
        return [], f"install bubblewrap, as with: sudo apt install bubblewrap\n{_ON_UBUNTU}"
    for size in (["--size", str(_SCRATCH_BYTES)], []):  # before 0.7, the limit is half of memory
        command = [program, *_arguments(size)]
        if not (why := _fails(*command, sys.executable, "-c", "import ctypes")):
            return command, ""
    if refusal := _fails(
        program, "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"
    ):
        return [], f"let bubblewrap use user namespaces. It said: {refusal}\n{_ON_UBUNTU}"
    return [], f"try another Python, since {sys.executable} won't start in it: {why}"


def _fails(*command: str) -> str:
    done = subprocess.run(command, env=environment(SCRATCH), input=b"", capture_output=True)
    said = " ".join(done.stderr.decode(errors="replace").split())[:150]
    return (said or f"status {done.returncode}") if done.returncode else ""


def _links_on_the_way(path: Path) -> Iterator[Path]:
    """Each link that the system follows to reach a path."""
    for step in (*reversed(path.parents), path):
        link = step.parent.resolve() / step.name
        if link.is_symlink() and link.exists():
            yield link
            yield from _links_on_the_way(link.parent / os.readlink(link))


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
    programs = [sys.executable, getattr(sys, "_base_executable", sys.executable)]
    folders = [os.path.dirname(each) for each in (sys.executable, os.path.realpath(sys.executable))]
    paths = [Path(each) for each in (*_SYSTEM, *pythons, *folders, *libraries)]
    bound = dict.fromkeys(path.resolve() for path in paths)
    for path in bound:
        arguments += ["--ro-bind-try", str(path), str(path)]
    # A virtual environment may reach its Python through links that lie outside all of those.
    links = (link for path in (*paths, *map(Path, programs)) for link in _links_on_the_way(path))
    for link in dict.fromkeys(links):
        if not any(map(link.is_relative_to, bound)):
            arguments += ["--symlink", os.readlink(link), str(link)]
    hidden = {
        "__pycache__",
        "maze.py",
        PROBLEM,
        SEARCH,
        *(name.partition("/")[0] for name in ANSWERS),
    }
    for installed in (Path(each) for each in libraries if Path(each, INI).exists()):
        for answer in filter(Path.exists, (installed / name for name in hidden)):
            arguments += _covering(str(answer.resolve()))
    arguments += ["--ro-bind", kit(), KIT, *size, "--tmpfs", SCRATCH, *size, "--tmpfs", "/dev/shm"]
    return [*arguments, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", SCRATCH]
