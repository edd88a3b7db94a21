"""Pictures of mazes for the tests to solve, and an independent solver."""

import heapq
import math
import random

import numpy as np
import pytest
from PIL import Image


def seeds(quick, *others):
    """Parameters for a test: one for the quick run, and the others marked slow."""
    return [quick, *(pytest.param(seed, marks=pytest.mark.slow) for seed in others)]


def cells(side=8, seed=0, openings=True):
    """A perfect maze as an array, True for floor, with openings at the top and the bottom."""
    chance, floor, trail = random.Random(seed), np.zeros((2 * side + 1,) * 2, bool), [(1, 1)]
    floor[1, 1] = True
    while trail:
        y, x = trail[-1]
        ahead = [(y + 2, x), (y - 2, x), (y, x + 2), (y, x - 2)]
        fresh = [p for p in ahead if min(p) > 0 and max(p) < 2 * side and not floor[p]]
        if fresh:
            v, u = chance.choice(fresh)
            floor[v, u] = floor[(v + y) // 2, (u + x) // 2] = True
            trail.append((v, u))
        else:
            trail.pop()
    floor[0, 1] = floor[-1, 3] = openings
    return floor


def pixels(floor, wall=3, corridor=12):
    widths = [corridor if index % 2 else wall for index in range(len(floor))]
    return floor.repeat(widths, 0).repeat(widths, 1)


def picture(floor, margin=0, wall="black", paper="white"):
    image = Image.new("RGB", (floor.shape[1] + 2 * margin, floor.shape[0] + 2 * margin), paper)
    image.paste(wall, (margin, margin), Image.fromarray(~floor))
    return image


def cheapest(rows, start, goal, moves=4, cut_corners=False):
    """Dijkstra's algorithm on rows of Moving AI terrain. None if there is no route."""

    def enterable(x, y, origin):
        inside = 0 <= y < len(rows) and 0 <= x < len(rows[0])
        return inside and rows[y][x] in (".GSW" if origin == "W" else ".GS")

    frontier, done = [(0, start)], set()
    while frontier:
        cost, (x, y) = heapq.heappop(frontier)
        if (x, y) == goal:
            return cost
        if (x, y) not in done:
            done.add((x, y))
            for u, v in [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]:
                needed = [(u, v)] if cut_corners else [(u, v), (u, y), (x, v)]
                legal = moves == 8 or u == x or v == y
                if legal and all(enterable(*each, rows[y][x]) for each in needed):
                    heapq.heappush(frontier, (cost + math.dist((x, y), (u, v)), (u, v)))
    return None


def steps(floor, start, goal):
    return cheapest(["".join(row) for row in np.where(floor, ".", "@")], start, goal)
