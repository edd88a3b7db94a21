"""What a student's code may not do when it is graded, and its limits on time and memory.

Python tells an audit hook of each try. That stops accidents, but not code that means to get by.
"""

from __future__ import annotations

import ctypes
import errno
import os
import site
import struct
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from traceback import walk_stack
from typing import Any

from self_check.runner.job import Job

# Python's audit events that change files, and which of their arguments are the paths.
_CHANGES = {
    **dict.fromkeys(("os.remove", "os.rmdir", "os.mkdir", "os.truncate", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime", "sqlite3.connect"), (0,)),
    **dict.fromkeys(("os.symlink", "shutil.copyfile", "shutil.copytree"), (1,)),
    "_winapi.CopyFile2": (1,),
    **dict.fromkeys(("os.rename", "os.link", "shutil.move"), (0, 1)),
}
_LOOKS = ("os.listdir", "os.scandir", "os.chdir")
_FORBIDDEN = {
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.startfile"), "start a program"),
    **dict.fromkeys(
        ("os.exec", "os.spawn", "os.posix_spawn", "webbrowser.open"), "start a program"
    ),
    **dict.fromkeys(("socket.connect", "socket.sendto", "socket.bind"), "use the network"),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), "use the network"),
}
_EVENTS = {"open", "import", "builtins.input", *_LOOKS, *_CHANGES, *_FORBIDDEN}
_NEED_A_PERSON = ("tkinter", "turtle", "pygame", "PyQt6", "pwd")  # or this computer
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_DEVICES = (os.devnull, "/dev/stdout", "/dev/stderr", "/dev/tty", "NUL", "CONOUT$")
_OURS = Path(__file__).resolve().parents[2]
_PYTHON_PARTS = ("bin", "lib", "lib64", "share", "DLLs", "tcl", "Library", "pyvenv.cfg")
_PYTHON = [  # not all of each prefix, since some students work inside their virtual environment
    *(Path(top, part) for top in (sys.prefix, sys.base_prefix) for part in _PYTHON_PARTS),
    *map(Path, filter(None, (site.getusersitepackages(), os.path.dirname(os.__file__)))),
    *(Path(each) for each in sys.path if each.endswith(".zip")),
]
_SYSTEM = (
    "/usr/lib", "/usr/share", "/usr/local/share", "/dev", "/proc", "/sys", "/etc/fonts",
    "/etc/mime.types", "/System", "/Library/Fonts", os.environ.get("SYSTEMROOT", "/System"),
)  # fmt: skip
_PYTHON = [each.resolve() for each in _PYTHON]
_READABLE = [_OURS, *(Path(each).resolve() for each in _SYSTEM)]
_FILE_SIZE = 50 * 2**20
_IDLE = 0.01  # of a core. Busy code gets several times this, even on a swamped machine


def is_pythons(path: Path) -> bool:
    """Whether a file belongs to Python, or to a library."""
    is_installed = "site-packages" in path.parts or "dist-packages" in path.parts
    return is_installed or any(map(path.is_relative_to, _PYTHON))


class Guard:
    """Watches the code in a folder. Given a scratch folder, it keeps the code within that too."""

    def __init__(self, folder: Path, scratch: Path | None = None) -> None:
        self._folder, self._scratch = folder.resolve(), scratch
        self.is_on = True  # an audit hook can't be removed
        self.forget()
        sys.addaudithook(self._notice)

    def forget(self) -> None:
        self.refused: list[str] = []
        self.has_reached_out = False  # whether the code did what may go otherwise in the grader
        self._read: set[Path] = set()
        self._written: set[Path] = set()

    def opened(self, mazes: list[str]) -> list[str]:
        """Its modules and mazes, wherever they are, and whatever else it read in its folder."""
        names = (getattr(module, "__file__", None) for module in [*sys.modules.values()])
        found = {Path(name).resolve() for name in names if isinstance(name, str)}
        if self._folder != _OURS:
            found = {path for path in found if not path.is_relative_to(_OURS)}
        sources = {Path(name).resolve() for name in mazes}
        for path in [*self._read]:
            if path.is_relative_to(self._folder) or path in sources or ".maz" in path.suffixes:
                found.add(path)
        return [str(path) for path in found if not is_pythons(path) and path.suffix != ".pyc"]

    def refuse(self, what: str, error: OSError | None = None) -> OSError:
        """The error to raise. A library may have another way, so then only the error tells."""
        error = error or PermissionError(errno.EACCES, f"during grading, code may not {what}")
        vars(error)["refusal"] = what
        callers = (frame.f_code.co_filename for frame, _ in walk_stack(sys._getframe()))
        for caller in map(Path, callers):
            if caller.is_relative_to(self._folder):
                self.refused.append(what)
            if caller.is_relative_to(self._folder) or "site-packages" in caller.parts:
                break
        return error

    def _notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or not self.is_on:
            return
        if not (self._scratch or self.has_reached_out):
            self.has_reached_out = self._reaches_out(event, arguments)
        if event == "open":
            self._touch(arguments[0], is_a_change=bool(arguments[2] & _WRITING))
            if self._scratch and arguments[2] & os.O_CREAT and not isinstance(arguments[0], int):
                self._make_its_folder(Path(os.fsdecode(arguments[0])).resolve())
        elif event in _LOOKS:
            self._touch(arguments[0] or ".", is_a_change=False)
        elif event == "os.mkdir" and os.path.isdir(arguments[0]):
            pass  # it is there already, so this changes nothing
        elif event in _CHANGES:
            for place in _CHANGES[event]:
                self._touch(arguments[place], is_a_change=True)
        elif event in _FORBIDDEN and self._scratch:
            raise self.refuse(_FORBIDDEN[event])

    def _make_its_folder(self, file: Path) -> None:
        """A script may save into a folder such as results/, which its upload has lost."""
        if file.is_relative_to(self._folder):
            with suppress(OSError):
                file.parent.mkdir(parents=True, exist_ok=True)

    def _reaches_out(self, event: str, arguments: tuple[Any, ...]) -> bool:
        """Whether it is the student's own lines that do this, and not ours or an import."""
        if event == "import" and not arguments[0].startswith(_NEED_A_PERSON):
            return False
        for frame, _ in walk_stack(sys._getframe(1)):
            module, file = frame.f_globals.get("__name__", ""), frame.f_code.co_filename
            if module.partition(".")[0] in ("maze", "maze_player", "self_check"):
                if module != __name__:
                    return False
            elif "importlib" in file and event != "import":
                return False
            elif Path(file).is_relative_to(self._folder) and not is_pythons(Path(file)):
                return True
        return False

    def hides(self, file: Any) -> bool:
        """Whether a sandbox would lack a path. The folders on the way to ours are there."""
        if isinstance(file, int) or not (self._scratch and self.is_on):
            return False
        path, seen = Path(os.path.realpath(os.fsdecode(file))), [self._scratch, *_READABLE]
        is_on_the_way = any(each.is_relative_to(path) for each in (*seen, *_PYTHON))
        is_seen = is_pythons(path) or any(map(path.is_relative_to, seen))
        return not (is_on_the_way or is_seen or os.fsdecode(file) in _DEVICES)

    def _touch(self, file: Any, is_a_change: bool) -> None:
        if isinstance(file, int) or (name := os.fsdecode(file)) in _DEVICES:
            return
        path = Path(os.path.realpath(name))
        if self._scratch and not path.is_relative_to(self._scratch):
            if is_a_change:
                why = "during grading, change files only in your own folder"
                raise self.refuse(f"change {name}", PermissionError(errno.EACCES, why, name))
            if not (is_pythons(path) or any(map(path.is_relative_to, _READABLE))):
                why = "the grader has no such file"
                raise self.refuse(f"read {name}", FileNotFoundError(errno.ENOENT, why, name))
        if is_a_change:
            self._written.add(path)
        elif path not in self._written:  # otherwise the work makes it for itself
            self._read.add(path)


def impose_limits(job: Job, give_up: Callable[[bool], None]) -> None:
    """give_up is called from another thread, with True if the code was waiting and not working."""
    # The system's limit is the last resort, for code that never lets another thread run.
    _system_limits(int(time.process_time() + job.all_seconds) + 5, job.megabytes * 2**20)
    threading.Thread(target=_watch_clocks, args=[job, give_up], daemon=True).start()


def has_less_memory(job: Job) -> bool:
    """Whether the grader itself was started under a lower limit than it means to give."""
    if sys.platform == "win32":
        return False
    import resource

    return 0 < resource.getrlimit(resource.RLIMIT_AS)[1] < job.megabytes * 2**20


def _watch_clocks(job: Job, give_up: Callable[[bool], None]) -> None:
    deadline, waited = time.process_time() + job.all_seconds, 0
    while time.process_time() < deadline and waited < job.patience:
        before = time.process_time()
        threading.Event().wait(2)
        if time.process_time() - before < 2 * _IDLE:
            waited += 2
    give_up(waited >= job.patience)


def _system_limits(seconds: int, memory: int) -> None:
    if sys.platform == "win32":
        # A job object does the same, and also ends our children when we end. This is
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION; the flags ask for time, memory and kill-on-close.
        flags = 0x2 | 0x100 | 0x2000
        limits = struct.pack("qqINNINII6Q4N", seconds * 10**7, 0, flags, *[0] * 12, memory, 0, 0, 0)
        kernel = ctypes.WinDLL("kernel32")
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        kernel.SetInformationJobObject(job, 9, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))  # -1 is this process
    else:
        import resource

        for kind, soft, hard in (
            (resource.RLIMIT_CPU, seconds, seconds + 5),
            (resource.RLIMIT_AS, memory, memory),
            (resource.RLIMIT_FSIZE, _FILE_SIZE, _FILE_SIZE),
            (resource.RLIMIT_CORE, 0, 0),
        ):
            with suppress(ValueError, OSError):  # macOS refuses to limit memory
                resource.setrlimit(kind, (soft, hard))
