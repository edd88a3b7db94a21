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
    # Unlike the box, the hardest pair sees the walls.
    check("hardest_pair")
    experiment("maze1.maz", SensorlessProblem.hardest_pair, moves=14)


def test_part_4_experiments() -> None:
    """Each experiment is one line, after a comment that says what it tests."""
    # BEGIN SOLUTION experiments
    # pinwheel.maz tests ties: it is the same after a quarter turn, so many states share an f.
    experiment("pinwheel.maz", ALL_THREE, moves=10)
    # vault.maz tests running out of frontier. Its middle square is shut in, so there is no plan.
    experiment("vault.maz", ALL_THREE)
    # rooms.maz tests a larger search, with doorways that the box can't see.
    experiment("rooms.maz", bounding_box_heuristic, moves=17)
    # No walls, so the box is exact: is all the work that remains spent on ties?
    experiment("open.maz", ALL_THREE, moves=10)
    # A winding corridor, where the box guesses far too low: do ties still matter?
    experiment("switchback.maz", ALL_THREE, moves=15)
    # END SOLUTION


if __name__ == "__main__":
    main(globals())  # runs the test_ functions above


# Part 5: answers
#
# BEGIN SOLUTION answers
# 1. [Why A* tests for the goal on popping, and whether the robot would notice]
#    Let S to G cost 5, S to A cost 1 and A to G cost 1, with h = 0. Exploring S pushes G at
#    cost 5, and a search that stopped there would miss the path through A, which costs 2.
#    A push only shows that some path exists. When G is popped, every other entry has an f at
#    least as high, and f never overestimates, so none of them leads to a cheaper path.
#    The robot would not notice with the box. A state that is explored has an f no greater
#    than the shortest plan's length. If it isn't a goal its box is at least 1, so a goal that
#    it pushes costs g + 1 <= f, which is shortest. That relies on every move costing 1.
#
# 2. [What my rule for ties changes, and what it cannot]
#    Among equal f, my search takes the entry with fewer steps, and then the older one. I ran
#    it again with more steps winning, by negating the steps in each entry. With the box:
#                       moves   fewer steps   more steps   states with f below the moves
#        pinwheel.maz      10           330           68        65
#        rooms.maz         17         7,419        2,502     2,495
#        open.maz          10           118           11         0
#        switchback.maz    15           772          591       588
#    The moves stay the same, since a consistent h gives a shortest plan however ties fall.
#    A state whose f is below the plan's length comes out before the goal under any rule, so
#    the last column is a floor. A rule can save only states whose f equals that length.
#    Among those, more steps means a smaller h, so that rule heads for the goal, while mine
#    leaves the goal almost to the last. On open the box is exact, and all the waste is ties.
#
# 3. [A guess that is too high, a guess that is too low, and what each one costs]
#    Both are in small.maz. For {(2, 1), (2, 2), (3, 1), (3, 2)} size says 3, but north and
#    then east is a plan of 2 moves, since north merges two pairs at once. For {(0, 2), (2, 2)}
#    the box says 2, but the wall between them makes it 3: south, west, west.
#    A guess that is too high can hold a state of the shortest plan on the frontier until a
#    worse plan has finished. On pinwheel, size gave 11 moves where 10 are enough. A guess
#    that is too low only makes a state look better than it is, so A* wastes time on it. On
#    rooms the box starts at 13 when the truth is 17, and the plan is still a shortest one.
#
# 4. [Why my search never needs to explore a state twice with the box]
#    A move east changes no y, can't lower the largest x, and raises the smallest x by 1 at
#    most. The other moves are alike, so a move lowers the box by 1 at most. It also raises g
#    by 1, so f never falls along a path. Now suppose that a state were first popped by a path
#    that is not its cheapest, and take the earliest time this happens. On the cheapest path,
#    the first state not yet explored is on the frontier with its best g. Its f is at most the
#    f at that path's end, which is below the f just popped. The heap would have given us that
#    entry first. So the first pop is the cheapest, and later entries can be thrown away.
#
# 5. [Why vault.maz has no plan, and why no heuristic finds that out sooner]
#    The square (2, 2) touches the other floor only at its corners, and robots don't move
#    diagonally. Its robot never leaves and no other comes in, so two squares or more remain.
#    A* can report that only when the frontier is empty. A heuristic changes the order in which
#    states come out, but not which are reached, so null, size and box each explore all 7,792.
#    A flood fill from the outer floor reaches 18 of the 19 squares. Robots on separate pieces
#    of floor can never meet, so that settles it without making a single belief state.
# END SOLUTION
