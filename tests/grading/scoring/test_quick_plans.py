import oracle

from blindrobot.planners import find_plan
from blindrobot.watch.random_mazes import corridors
from grading.running.quick_plans import quick_plan


def test_a_small_maze_gets_a_shortest_plan_by_the_same_work_every_time():
    """A script may assert the length, and a grade must not depend on the machine's speed."""
    maze = corridors(11, 1)
    start = frozenset(maze.floor_squares())
    first, second = (quick_plan.__wrapped__(str(maze), None, start) for _ in range(2))
    assert (first.moves, first.explored) == (second.moves, second.explored)
    assert len(oracle.ends(str(maze), first.moves)) == 1
    assert len(first.moves) == len(find_plan(maze, planner="exact").moves)
