"""The starters of the releases before this one, which students may still hold.

old_starters.json has a manifest for each, and the handout's definition, which each had as it
was shipped.
"""

from __future__ import annotations

import json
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


def manifests() -> list[Manifest]:
    asked = handout().for_students()
    return [Manifest(asked, **each) for each in _stored()["starters"].values()]
