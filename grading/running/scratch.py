"""Put some files in a folder, to be run there."""

from __future__ import annotations

import errno
from collections.abc import Mapping
from pathlib import Path

_BAD_NAME = (errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ, errno.ENOENT)
_NAME_TAKEN = (errno.EEXIST, errno.ENOTDIR, errno.EISDIR)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        except OSError as error:  # no script can have used a name that can't be stored
            if error.errno not in _BAD_NAME + _NAME_TAKEN:
                raise
