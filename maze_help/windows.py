"""Why no window can open, and how to mend that."""

from __future__ import annotations

import sys
import threading


def why_no_window() -> str | None:
    """What stops a window from opening and how to mend it, or None if one can open."""
    if threading.current_thread() is not threading.main_thread():
        return "Qt can open a window only from the main thread."
    try:
        import maze_window  # only now, so that everything else works without PyQt6
    except Exception as error:  # a broken PyQt6 fails in many ways, not only with ImportError
        return pyqt_advice(error)
    return maze_window.why_qt_cannot_show()


def pyqt_advice(error: Exception) -> str:
    """What to do on this system about an error from importing PyQt6."""
    pip = f"{'py' if sys.platform == 'win32' else 'python3'} -m pip install"
    if isinstance(error, ModuleNotFoundError):
        return f"{error}. Install PyQt6 with: {pip} PyQt6"
    first = {
        "linux": "Install the library it names (on Debian or Ubuntu: apt install libegl1). ",
        "win32": "Install Microsoft's Visual C++ Redistributable. ",
    }.get(sys.platform, "")
    again = "If that fails, try" if first else "Try"
    reinstall = "" if ".so" in str(error) and first else f"{again}: {pip} --force-reinstall PyQt6"
    return f"PyQt6 won't load ({' '.join(str(error).split())}). {first}{reinstall}".strip()
