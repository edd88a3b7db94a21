"""Everything that is here only for the starters of releases 1.0, 1.1 and 1.2, and their folders.

Those had no manifests, so old_starters.json holds the ones that they would have had. It also
holds the handout's definition, which they all followed.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from self_check.definition.assignment import Assignment
from self_check.definition.manifest import Manifest

FILE = Path(__file__).with_name("old_starters.json")
ONE_FILE_SELF_CHECK = "self_check.py"  # 1.1's, which would hide our package


@cache
def _stored() -> dict[str, Any]:
    return json.loads(FILE.read_bytes())


def handout() -> Assignment:
    """The definition that they all followed."""
    return Assignment.from_dict(_stored()["handout"])


def definition_of_folder(written: Mapping[str, Any], chosen: Collection[str]) -> Assignment:
    """The handout's, with any POINTS table that the folder's last rows were written under."""
    last: dict[str, float] = next((rows[-1].points for rows in written.values()), {})
    return handout().with_points({line: last[line] for line in last if line not in chosen})


def manifests() -> list[Manifest]:
    asked = handout().for_students()
    return [Manifest(asked, **each) for each in _stored()["starters"].values()]


def from_any_part(name: str) -> Any:
    """self_check was once one module, and a script may use any name that was in it."""
    for part, module in [*sys.modules.items()]:
        if part.startswith("self_check.") and name in vars(module):
            return vars(module)[name]
    raise AttributeError(f"module 'self_check' has no attribute {name!r}")
