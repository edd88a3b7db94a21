import heapq
import random
from types import SimpleNamespace

import oracle
import pytest

from astar_search import astar_search
from maze import Maze
from search_solution import SearchSolution
from sensorless_problem import SensorlessProblem


def random_graph(chance):
    states = [None, *(object() for _ in range(7))]  # none of these can be ordered
    edges = {
        state: [(chance.choice([0, 0.5, 1, 1, 2, 7]), chance.choice(states)) for _ in range(3)]
        for state in states
    }
    goal, explored = chance.choice(states), []

    def is_goal(state):
        explored.append(state)
        return state is goal

    problem = SimpleNamespace(start_state=None, is_goal=is_goal, get_successors=edges.get)
    return problem, edges, goal, explored


@pytest.mark.parametrize("seed", range(150))
def test_weighted_graphs_against_bellman_ford(seed):
    problem, edges, goal, explored = random_graph(random.Random(seed))
    togo = {state: 0 if state is goal else 1000 for state in edges}
    for state in [*edges] * len(edges):
        togo[state] = min(togo[state], *(cost + togo[after] for cost, after in edges[state]))
    solution = astar_search(problem, lambda state: togo[state] * (seed % 3) / 2)
    assert solution.nodes_visited == len(explored) == len(set(explored))
    if togo[None] == 1000:
        assert solution.path == []
    else:
        steps = zip(solution.path, solution.path[1:])
        paid = sum(min(cost for cost, to in edges[a] if to is b) for a, b in steps)
        assert solution.cost == paid == togo[None]
        assert solution.path[0] is None and solution.path[-1] is goal


@pytest.mark.parametrize("seed", range(150))
def test_explores_in_the_order_of_a_search_that_pushes_everything(seed):
    chance = random.Random(seed)
    problem, edges, goal, explored = random_graph(chance)
    guess = {state: chance.randrange(4) for state in edges}  # need not be consistent
    frontier, expected, pushes = [(guess[None], 0, 0, 0, None)], [], 0
    while frontier and goal not in expected:
        _, steps, _, paid, state = heapq.heappop(frontier)
        if state not in expected:
            expected.append(state)
            for cost, to in edges[state]:
                pushes += 1
                entry = (paid + cost + guess[to], steps + 1, pushes, paid + cost, to)
                heapq.heappush(frontier, entry)
    astar_search(problem, guess.get)
    assert explored == expected


@pytest.mark.parametrize("seed", range(100))
def test_random_mazes_against_brute_force(seed):
    text, goal = oracle.random_case(seed)
    problem = SensorlessProblem(Maze.from_text(text), goal)
    solution = astar_search(problem, problem.bounding_box_heuristic)
    assert (solution.cost if solution.path else None) == oracle.shortest(text, goal)
    assert str(problem.maze) == text


def test_a_start_that_is_a_goal():
    solution = astar_search(SensorlessProblem(Maze.from_text(".")), lambda state: 0)
    assert (solution.path, solution.cost, solution.nodes_visited) == ([{(0, 0)}], 0, 1)
    assert "moves: 0" in str(solution)


def test_a_new_solution_is_empty():
    solution = SearchSolution()
    assert (solution.path, solution.cost, solution.nodes_visited) == ([], 0, 0)
    assert "no plan" in str(solution)
