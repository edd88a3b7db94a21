"""The blind robot as a search problem. Run this file to see the start state's successors.

A state is a belief state: the frozenset of the squares that the robot might be on.
"""

from __future__ import annotations

from maze import MOVES, BeliefState, Maze, Square


class SensorlessProblem:
    """Shrink the belief state to one square: to the goal location, if there is one."""

    def __init__(self, maze: Maze, goal: Square | None = None) -> None:
        self.maze = maze
        self.goal = None if goal is None else check_goal(maze, goal)
        self.start_state: BeliefState = frozenset(maze.floor_squares())
        # BEGIN SOLUTION
        # Each square's destination is worked out once per move. Every belief state then
        # shares the same (x, y) tuples, which saves both time and memory.
        self._destinations = [
            {(x, y): self._step(x, y, dx, dy) for x, y in self.start_state}
            for dx, dy in MOVES.values()
        ]
        self._meetings: dict[BeliefState, float] = {}

    def _step(self, x: int, y: int, dx: int, dy: int) -> Square:
        """Where one robot ends up: one square on, or where it was if something is in the way."""
        return (x + dx, y + dy) if self.maze.is_floor(x + dx, y + dy) else (x, y)
        # END SOLUTION

    def __str__(self) -> str:
        goal = "" if self.goal is None else f", goal {self.goal}"
        return f"Blind robot in {self.maze.name}{goal}"

    def is_goal(self, state: BeliefState) -> bool:
        """Whether just one square is left: any square, or self.goal if that isn't None."""
        # BEGIN SOLUTION is_goal
        if self.goal is None:
            return len(state) == 1
        return state == {self.goal}
        # END SOLUTION

    def get_successors(self, state: BeliefState) -> list[tuple[int, BeliefState]]:
        """A (cost, next_state) pair for each of the four MOVES, even one that changes nothing.

        A move costs 1. It takes each square one step on, unless maze.is_floor says that
        there is no floor there. next_state is a frozenset.
        """
        # BEGIN SOLUTION get_successors
        return [
            (1, frozenset({destination[square] for square in state}))
            for destination in self._destinations
        ]
        # END SOLUTION

    def size_heuristic(self, state: BeliefState) -> int:
        """How many squares a plan must still get rid of: all but one."""
        # BEGIN SOLUTION size_heuristic
        return len(state) - 1
        # END SOLUTION

    def bounding_box_heuristic(self, state: BeliefState) -> int:
        """The size of the box around the squares: (max x - min x) + (max y - min y).

        With a goal location, return the larger of the box and the Manhattan distance from
        the goal to the square that is farthest from it.
        """
        # BEGIN SOLUTION bounding_box_heuristic
        xs = [x for x, _ in state]
        ys = [y for _, y in state]
        box = (max(xs) - min(xs)) + (max(ys) - min(ys))
        if self.goal is None:
            return box
        goal_x, goal_y = self.goal
        return max(box, max(abs(x - goal_x) + abs(y - goal_y) for x, y in state))
        # END SOLUTION

    def hardest_pair(self, state: BeliefState) -> float:
        """The most moves that any two of the squares need to meet, if they were the only two.

        It is 0 for one square, and takes no notice of the goal location. If two squares can
        never meet, it is float("inf").
        """
        # BEGIN SOLUTION hardest_pair
        pairs = (frozenset({one, other}) for one in state for other in state if one < other)
        return max(map(self._moves_to_meet, pairs), default=0)

    def _moves_to_meet(self, pair: BeliefState) -> float:
        """A* asks about the same pairs again and again, so each is searched only once."""
        if pair not in self._meetings:
            self._meetings[pair] = self._search_for_a_meeting(pair)
        return self._meetings[pair]

    def _search_for_a_meeting(self, pair: BeliefState) -> float:
        """Breadth-first, a whole layer at a time. A pair is itself a small belief state."""
        layer, reached, moves = {pair}, {pair}, 0
        while layer:
            if any(len(each) == 1 for each in layer):
                return moves
            layer = {after for each in layer for _, after in self.get_successors(each)} - reached
            reached |= layer
            moves += 1
        return float("inf")
        # END SOLUTION


def check_goal(maze: Maze, goal: Square) -> Square:
    """The goal as an (x, y) tuple, or a ValueError if it is not a floor square."""
    x, y = goal
    if not (0 <= x < maze.width and 0 <= y < maze.height):
        raise ValueError(f"goal {(x, y)} is outside the maze ({maze.width} by {maze.height})")
    if not maze.is_floor(x, y):
        raise ValueError(f"goal {(x, y)} is on a wall")
    return (x, y)


def _show_successors() -> None:
    maze = Maze("small.maz")
    problem = SensorlessProblem(maze)
    print(f"The start state:\n{maze.picture(problem.start_state)}\n")
    for cost, state in problem.get_successors(problem.start_state):
        # Successors may come in any order, so the maze works out which move each one is.
        move = maze.move_names([problem.start_state, state])[0]
        print(f"{move or 'no move gives this'}, cost {cost}: {sorted(state)}")
        print(f"{maze.picture(state)}\n")


if __name__ == "__main__":
    try:
        _show_successors()
    except NotImplementedError as blank:
        raise SystemExit(f"Next: {blank}") from None
