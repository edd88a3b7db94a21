"""Belief states, and what each method should make of them. The first of each is the handout's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from maze import BeliefState, Square

# Each block is a belief state, and then that state after north, east, south and west.
_MOVE_EXAMPLES = """
.#.*      .#.*      .#.*      .#..      .#*.
...*      ...*      ...*      ...*      ..*.
..#*      ..#.      ..#*      ..#*      ..#*

.#..      .#..      .#..      .#..      .#..
....      *...      ....      ....      ....
*.#.      ..#.      .*#.      *.#.      *.#.

.#..      .#*.      .#..      .#..      .#..
..*.      ....      ...*      ..*.      .*..
..#.      ..#.      ..#.      ..#.      ..#.

.#..      .#*.      .#..      .#..      .#..
.**.      .*..      ..**      ..*.      **..
..#.      ..#.      ..#.      .*#.      ..#.

.#*.      .#*.      .#.*      .#..      .#*.
....      ...*      ....      ..*.      ....
..#*      ..#.      ..#*      ..#*      ..#*

*#**      *#**      *#.*      .#..      *#*.
****      **.*      .***      *.**      ***.
**#*      ..#.      .*#*      **#*      *.#*

*#.*      *#**      *#.*      .#..      *#*.
.**.      **..      ..**      *.**      **..
*.#.      ..#.      .*#.      **#.      *.#.

.*        .*        .*        ..        *.
#.        #.        #.        #*        #.
*.        *.        .*        ..        *.
.#        *#        .#        *#        .#
*.        ..        .*        *.        *.

*.        **        .*        *.        *.
#*        #*        #*        #.        #*
.*        *.        .*        .*        *.
*#        .#        *#        .#        *#
.*        .*        .*        **        *.

....#.*   ....#.*   ....#.*   ....#..   ....#*.
.#.....   .#..*..   .#.....   .#....*   .#.....
...#*#.   *..#.#.   ...#*#.   ...#.#.   ...#*#.
*......   .......   .*.....   *...*..   *......

.**.#..   ****#**   ..**#..   .*..#..   **..#..
*#.*.**   .#*...*   *#..*.*   .#**.*.   *#*.**.
..*#.#*   .*.#*#.   ..*#.#*   *..#.#*   .*.#.#*
.*.***.   ...*.*.   ..*.***   .******   *.***..
"""

# A belief state, row by row. With no goal location: is_goal, size and box. Then a goal location,
# and with it: is_goal, the distance of the farthest square, and the bounding box heuristic.
_VALUE_EXAMPLES = [
    (".#*. *..* ..#.", False, 2, 4, (1, 1), False, 2, 4),
    (".#.. .... *.#.", True, 0, 0, (0, 0), True, 0, 0),
    (".#.* .... ..#.", True, 0, 0, (3, 2), True, 0, 0),
    (".#.. ..*. ..#.", True, 0, 0, (2, 1), True, 0, 0),
    (".#.. .... .*#.", True, 0, 0, (0, 1), False, 2, 2),
    (".#.* .... ..#.", True, 0, 0, (0, 0), False, 5, 5),
    (".#.. .... *.#.", True, 0, 0, (3, 2), False, 5, 5),
    (".#.* .... ..#.", True, 0, 0, (3, 0), False, 2, 2),
    (".#.. *... ..#.", True, 0, 0, (3, 1), False, 3, 3),
    (".#.. **.. ..#.", False, 1, 1, (0, 1), False, 1, 1),
    (".#.* ...* ..#.", False, 1, 1, (0, 0), False, 5, 5),
    (".#.* .... *.#.", False, 1, 5, (2, 1), False, 3, 5),
    ("*#.. .... ..#*", False, 1, 5, (3, 0), False, 5, 5),
    ("*#** **** **#*", False, 9, 5, (1, 1), False, 3, 5),
    (".. #. .. .# .*", True, 0, 0, (0, 4), False, 5, 5),
    (".* #. .* .# *.", False, 2, 5, (1, 3), False, 4, 5),
    ("..*.#.. .#....* *..#.#. ....*..", False, 3, 9, (3, 2), False, 4, 9),
    ("....#*. .#...** ...#.#. .......", False, 2, 2, (1, 0), False, 7, 7),
    (".*..#.. .#..... *..#.#. ..*....", False, 2, 5, (6, 3), False, 8, 8),
    ("***.#.. *#*.... ...#.#. .......", False, 4, 3, (6, 0), False, 9, 9),
    ("....#.. .#...** ...#*#* ....***", False, 6, 4, (0, 3), False, 9, 9),
    ("....#.. .#..... ***#.#. ***....", False, 5, 3, (6, 3), False, 9, 9),
]


@dataclass(frozen=True)
class Example:
    """A belief state, and what each method should make of it."""

    maze: str
    state: BeliefState
    goal: Square | None
    expected: dict[str, Any]  # by method. With a goal, "box" and "farthest" are there for hints


def _read(rows: Sequence[str]) -> tuple[str, BeliefState]:
    """The maze and the belief state in a picture."""
    marks = ((x, y, mark) for y, row in enumerate(rows[::-1]) for x, mark in enumerate(row))
    return "\n".join(rows).replace("*", "."), frozenset((x, y) for x, y, m in marks if m == "*")


def examples() -> Iterator[Example]:
    """The two tables above, as Examples."""
    for block in _MOVE_EXAMPLES.strip().split("\n\n"):
        before, *after = map(_read, zip(*map(str.split, block.splitlines())))
        states = dict(zip(("north", "east", "south", "west"), (state for _, state in after)))
        yield Example(*before, None, {"get_successors": states})
    for rows, alone, size, box, goal, there, farthest, estimate in _VALUE_EXAMPLES:
        values = {"is_goal": alone, "size_heuristic": size, "bounding_box_heuristic": box}
        yield Example(*_read(rows.split()), None, values)
        values = {"is_goal": there, "bounding_box_heuristic": estimate}
        yield Example(*_read(rows.split()), goal, {**values, "box": box, "farthest": farthest})
