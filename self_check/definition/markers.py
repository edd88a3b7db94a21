"""Find the solution's marked blocks, such as "# BEGIN SOLUTION is_goal" to "# END SOLUTION"."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass

_MARKER = re.compile(r"(\s*)#+\s*(BEGIN|END)[ _-]*SOLUTION\b:?\s*(\w*)\s*", re.I)
_LIKE_A_MARKER = re.compile(
    r"#+\s*((BEGIN|END)\b|\w+[ _-]*SOLUTION\b|(?i:(begin|end|start)( of)?\W*solu))"
)


@dataclass
class Block:
    """Its lines are counted from 1, and are those of its two markers."""

    name: str
    indent: str
    first: int
    last: int = 0


def find_blocks(filename: str, source: str) -> list[Block]:
    """Raises ValueError unless every marker is understood, since one that isn't leaks answers."""
    blocks: list[Block] = []
    for number, line in enumerate(source.split("\n"), 1):
        where, is_open = f"{filename}, line {number}", bool(blocks) and not blocks[-1].last
        if not (marker := _MARKER.fullmatch(line)):
            if _LIKE_A_MARKER.search(line):
                forms = "BEGIN SOLUTION and a name, or END SOLUTION"
                raise ValueError(f"{where}: unknown marker; one is a comment line of {forms}")
        elif marker[2].upper() == "BEGIN":
            if is_open:
                raise ValueError(f"{where}: the block from line {blocks[-1].first} has not ended")
            blocks.append(Block(marker[3].lower(), marker[1], number))
        elif is_open:
            blocks[-1].last = number
        else:
            raise ValueError(f"{where}: this ends a block, but none has begun")
    if blocks and not blocks[-1].last:
        raise ValueError(f"{filename}, line {blocks[-1].first}: this block never ends")
    return blocks


def replace_blocks(filename: str, source: str, texts: Mapping[str, str]) -> str:
    """The source with the text for its name in place of each block."""
    lines = [f"{line}\n" for line in source.split("\n")]
    for block in reversed(find_blocks(filename, source)):
        if block.name not in texts:
            names = ", ".join(filter(None, texts))
            raise ValueError(
                f"{filename}, line {block.first}: the marker's name {block.name} is unknown here; "
                + (f"use one of {names}, or none" if names else "leave the name out")
            )
        lines[block.first - 1 : block.last] = [textwrap.indent(texts[block.name], block.indent)]
    return "".join(lines).removesuffix("\n")


def lines_within(source: str, block: Block) -> dict[int, str]:
    """What lies between a block's markers, by line number."""
    return dict(enumerate(source.split("\n")[block.first : block.last - 1], block.first + 1))
