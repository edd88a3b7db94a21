"""Programs written for a release keep working. .ci/run also runs this on the installed wheel."""

import inspect
from importlib import import_module
from pathlib import Path

import pytest

LINES = Path(__file__).with_name("released_names.txt").read_text().splitlines()[1:]


@pytest.mark.parametrize("line", LINES)
def test_a_released_name_takes_the_same_arguments(line):
    module, name, *released = line.split()
    try:
        value = getattr(import_module(module), name)
    except ImportError as error:
        if not any(each in str(error) for each in ("Qt", "PIL", "numpy", "scipy", "lib")):
            raise
        pytest.skip(str(error))
    if released:
        parameters = [
            each
            for each in inspect.signature(value).parameters.values()
            if each.kind != each.VAR_KEYWORD
        ]
        today = [each.name + "=" * (each.default is not each.empty) for each in parameters]
        assert all(now in (then, then + "=") for now, then in zip(today, released))
        assert len(today) >= len(released) and all("=" in new for new in today[len(released) :])
