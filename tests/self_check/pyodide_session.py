"""Inside Pyodide: make each edit and run in steps.json, all in one interpreter, as %run does."""

import builtins
import io
import json
import os
import runpy
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from types import SimpleNamespace

actions = {"pre_run_cell": [], "post_run_cell": []}
events = SimpleNamespace(
    register=lambda event, action: actions[event].append(action),
    unregister=lambda event, action: actions[event].remove(action),
)
shell = SimpleNamespace(
    kernel=None, events=events, transform_cell=str, user_ns={}, clear_main_mod_cache=lambda: None
)
sys.modules["IPython"] = SimpleNamespace(get_ipython=lambda: shell)
builtins.get_ipython = lambda: shell
process_time = time.process_time
time.process_time = lambda: process_time() + 3600  # the notebook has been open for an hour


def surroundings():
    patched = (builtins.input, builtins.get_ipython, time.sleep, os._exit)
    streams = (sys.stdin, sys.stdout, sys.stderr)
    return os.getcwd(), [*sys.path], [*sys.argv], sys.modules["__main__"], patched, streams


def run(files, arguments):
    for name, text in files.items():
        Path(name).write_text(text)
    for action in actions["pre_run_cell"]:
        action(SimpleNamespace(raw_cell="%run test_sensorless.py"))
    sys.argv, status = ["test_sensorless.py", *arguments], 0
    with redirect_stdout(io.StringIO()) as printed:
        before = surroundings()
        try:
            runpy.run_path(sys.argv[0], run_name="__main__")
        except SystemExit as stop:
            status = stop.code or 0
        except Exception:
            raise
        except BaseException as stop:  # a notebook shows just its message
            status = "\n".join(stop._render_traceback_())
        assert surroundings() == before
    for action in [*actions["post_run_cell"]]:
        action(None)
    return {"status": status, "printed": printed.getvalue()}


steps = json.loads(Path("steps.json").read_text())
os.chdir("work")
print(json.dumps({name: run(*step) for name, step in steps.items()}))
