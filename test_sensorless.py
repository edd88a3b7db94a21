# BEGIN SOLUTION citation
# Citation: this solution uses the provided A* search, in astar_search.py.
# END SOLUTION
#
# Feedback
# BEGIN SOLUTION feedback
#   This is the worked solution, so there is no feedback to give.
# END SOLUTION
"""Run the searches and watch their plans.

python test_sensorless.py                   animate each plan; close its window to go on
python test_sensorless.py --text            print every move of each plan
python test_sensorless.py --table           print just Part 4's table
python test_sensorless.py mine.maz          run just one maze, or just one test, such as part_4
python test_sensorless.py --html run.html   write the animations as a web page
python test_sensorless.py --try-it a.maz    drive the robots yourself, on a web page
python test_sensorless.py --hand-in w.zip   pack your work, and see which points it earns
pytest test_sensorless.py                   only check the results

Each function whose name starts with test_ is run, from the top down.
"""

# Keep this import first: it explains any error in the files that follow.
from self_check import check, count_states, experiment, main

from astar_search import astar_search
from maze import MOVES, BeliefState, Maze
from sensorless_problem import SensorlessProblem

pytest_plugins = "self_check.plugin"  # leave this: it makes pytest say what is missing

# There is nothing to fill in here: two of these just call your methods. experiment takes a
# function of (state) or of (problem, state), so you can add a heuristic of your own.


def null_heuristic(state: BeliefState) -> int:
    """Always guess 0, which turns A* into uniform-cost search."""
    return 0


def size_heuristic(problem: SensorlessProblem, state: BeliefState) -> int:
    return problem.size_heuristic(state)


def bounding_box_heuristic(problem: SensorlessProblem, state: BeliefState) -> int:
    return problem.bounding_box_heuristic(state)


BOTH = [size_heuristic, bounding_box_heuristic]
ALL_THREE = [null_heuristic, *BOTH]


def test_part_1_the_problem() -> None:
    check("is_goal")
    check("get_successors")


def test_part_2_the_search() -> None:
    # small.maz tests the search alone, with h = 0. moves=6 checks the length of its plan.
    experiment("small.maz", null_heuristic, moves=6)


def test_part_3_the_heuristics() -> None:
    check("size_heuristic")
    check("bounding_box_heuristic")
    # The same maze again: both heuristics should explore fewer belief states.
    experiment("small.maz", BOTH, moves=6)
    # maze1.maz is big enough for the two to find plans of different lengths.
    experiment("maze1.maz", size_heuristic)
    experiment("maze1.maz", bounding_box_heuristic, moves=14)
    # The robot must now end up on the bottom right square.
    experiment("maze1.maz", bounding_box_heuristic, goal=(5, 0), moves=16)


def test_part_4_experiments() -> None:
    """Each experiment is one line, after a comment that says what it tests."""
    # BEGIN SOLUTION experiments
    # maze2.maz tests how far A* stretches. The size heuristic passes 400,000 states here.
    experiment("maze2.maz", bounding_box_heuristic, moves=25)
    # split.maz tests having no plan. Robots in separate parts can never meet, so no reachable
    # belief state is a goal: A* explores all 9 of them, and reports an empty path.
    experiment("split.maz", ALL_THREE)
    # No walls: are the edges alone enough to shrink the belief state?
    experiment("open.maz", ALL_THREE, moves=10)
    # A long corridor: only one square can go per move, so even the size heuristic is exact.
    experiment("corridor.maz", ALL_THREE, moves=19)
    # The same after a half turn: does the compass tell look-alike squares apart?
    experiment("half_turn.maz", ALL_THREE, moves=10)
    # A goal in the middle, with no wall beside it for the robot to stop against.
    experiment("middle.maz", ALL_THREE, goal=(2, 2), moves=12)
    # A winding corridor in a small box: the bounding box helps least when it can't see detours.
    experiment("switchback.maz", ALL_THREE, moves=15)
    # END SOLUTION


if __name__ == "__main__":
    main(globals())  # runs the test_ functions above


# Part 5: answers
#
# BEGIN SOLUTION answers
# 1. [A belief state that the size heuristic overestimates, and what follows]
#    Take the start state of small.maz. It has 10 squares, so the size heuristic says 9, but
#    6 moves are enough. The heuristic assumes that a move gets rid of one square at most,
#    when a move can merge a pair of squares at every wall at once: the first move north
#    gets rid of 4. So the heuristic is not admissible, and the plans that A* finds with it
#    work but may not be shortest. That happened on maze1 (15 moves against 14), half_turn
#    (11 against 10) and middle (14 against 12).
#
# 2. [Why the bounding box never overestimates, and is consistent]
#    Think of a move east. No y changes, so the height stays. Each x stays or grows by 1,
#    so the largest x can't fall and the smallest x grows by 1 at most: the width falls by
#    1 at most. The other three moves are alike. A move costs 1, so h(u) <= 1 + h(v) along
#    every edge, which is consistency. At a goal the box is one square and h is 0. Falling
#    by at most 1 a move, h needs at least h moves to get there, so it is admissible.
#
# 3. [Why the distance to the goal never overestimates, nor does the larger of two]
#    The plan must work for a robot on any square of the belief state, the farthest one
#    included. A move changes that robot's Manhattan distance from the goal by 1 at most, and
#    walls only ever make its trip longer, so the plan needs at least that many moves. If two
#    heuristics are each at most the true cost, so is the larger, since it is one of them.
#
# 4. [How the three heuristics compared, and where the box helped least]
#    The null heuristic explored the most on every maze with a plan. The size heuristic
#    explored the fewest on maze1 (211, against 444 for the box and 1,528,858 for null) and
#    on open (15, against 118 and 309), since it rushes at small belief states, but it gives
#    no guarantee. The box explored the fewest on small, half_turn, middle and switchback, and
#    tied with size on corridor. Among the mazes with a plan it helped least on switchback:
#    772 states against 1,636, only 2.1 times fewer, where half_turn had 119 times fewer.
#    The box ignores walls. It guesses 9 at the start of switchback when the truth is 15, and
#    many of the moves that carry the robots round a bend don't shrink the box. On split no
#    heuristic helps at all: only exploring all 9 belief states shows that there is no plan.
#
# 5. [A bound on the number of belief states, and why most are never reached]
#    A belief state is a non-empty set of floor squares, so there are at most 2^n - 1. Most
#    are out of reach because all the squares move together, and a move can only shift and
#    squash the set. After a move east, for example, every square with a wall to its west and
#    floor to its east is empty: its robot left, and none could come in. With no walls, a
#    rectangle stays a rectangle, so open.maz reaches 441 of its 2^36 - 1 sets. small.maz
#    reaches 153 of 1,023. A* also stops at the first goal, before seeing even all of these.
#
# 6. [Getting sure first and then walking to the goal: is that shortest?]
#    A robot that knows its square can find a shortest route to the goal with an ordinary
#    search over squares, and follow it. The two parts together need not be a shortest plan,
#    since the first takes no notice of the goal. On maze1 the plan with no goal location
#    takes 14 moves and ends on (0, 5), which is 10 moves from (5, 0): 24 in all. Planning for
#    (5, 0) from the start takes 16, because the same moves that gather the squares carry
#    them toward the goal.
# END SOLUTION
