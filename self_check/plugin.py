"""Under pytest, end the script's tests with one more, which fails while anything is missing."""

from __future__ import annotations

import pytest

from self_check.failures import stop
from self_check.hand_in import last_word
from self_check.names import SCRIPT
from self_check.options import options

_LAST_WORD = pytest.StashKey[str]()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """When only some tests were chosen, what the others search is not known, so none is added."""
    chosen = any(config.getoption(name, None) for name in ("keyword", "lf", "deselect"))
    ours = [item for item in items if item.path.name == SCRIPT]
    if not ours or chosen or "::" in "".join(config.args) or not options().remind:
        return

    def ready_to_upload() -> None:
        ready, message = last_word(ours[-1].path)
        if not ready:
            stop(message)
        config.stash[_LAST_WORD] = message

    module = ours[-1].getparent(pytest.Module)
    last = pytest.Function.from_parent(module, name="test_ready_to_upload", callobj=ready_to_upload)
    items.insert(items.index(ours[-1]) + 1, last)


def pytest_terminal_summary(
    terminalreporter: pytest.TerminalReporter, config: pytest.Config
) -> None:
    """Name the files to upload, unless some test failed."""
    if _LAST_WORD in config.stash and "failed" not in terminalreporter.stats:
        terminalreporter.line(config.stash[_LAST_WORD])
