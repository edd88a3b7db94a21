"""Routes in pictures: python -m benchmarks.route_speed [PICTURE X,Y X,Y]

The baselines need networkx and scikit-image.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import networkx
import numpy as np
from PIL import Image, ImageOps
from skimage.graph import route_through_array

from benchmarks.measure import Measurement, heading, measure, row
from blindrobot.routes.finder import find_route
from blindrobot.routes.problem import Mask, Point
from blindrobot.watch.random_mazes import corridors


def _floor(path: Path) -> Mask:
    return np.asarray(Image.open(path).convert("L")) >= 128


def ours(path: Path, start: Point, goal: Point) -> float:
    return find_route(path, start, goal).cost


def with_networkx(path: Path, start: Point, goal: Point) -> float:
    floor, graph = _floor(path), networkx.Graph()
    across, down = floor[:, :-1] & floor[:, 1:], floor[:-1] & floor[1:]
    graph.add_edges_from(((x, y), (x + 1, y)) for y, x in np.argwhere(across).tolist())
    graph.add_edges_from(((x, y), (x, y + 1)) for y, x in np.argwhere(down).tolist())
    return len(networkx.shortest_path(graph, start, goal)) - 1


def with_scikit_image(path: Path, start: Point, goal: Point) -> float:
    costs = np.where(_floor(path), 1.0, -1.0)
    return len(route_through_array(costs, start[::-1], goal[::-1], fully_connected=False)[0]) - 1


def nothing() -> None:
    """For measuring the memory that the imports take."""


def draw(path: Path, width: int, height: int) -> tuple[Path, Point, Point]:
    """A JPEG of a maze with corridors 4 pixels wide and walls 2 thick."""
    rows = str(corridors(height // 3 | 1)).split()
    cells = np.array([[mark == "." for mark in line] for line in rows])
    sizes = [2 if index % 2 else 4 for index in range(len(cells))]
    image = Image.fromarray(cells.repeat(sizes, 0).repeat(sizes, 1)).convert("L")
    image = ImageOps.expand(image, 2).resize((width, height), Image.Resampling.NEAREST)
    image.convert("RGB").save(path, quality=90)
    return path, (3, 3), (width - 4, height - 4)


def median(*call: object) -> Measurement:
    return sorted((measure(*call) for _ in range(5)), key=lambda run: run.seconds)[2]


def race(case: tuple[Path, Point, Point]) -> None:
    mine = median(ours, *case)
    heading(case[0].name, "steps", "s", "times ours")
    row("ours", mine.result, f"{mine.seconds:.3f}", 1)
    for name, solver in ("networkx", with_networkx), ("skimage", with_scikit_image):
        run = median(solver, *case)
        ratio = run.seconds / mine.seconds
        row(name, run.result, f"{run.seconds:.3f}", f"{ratio:.1f}")


def main(folder: Path) -> None:
    if sys.argv[1:]:
        (x1, y1), (x2, y2) = (map(int, point.split(",")) for point in sys.argv[2:4])
        race((Path(sys.argv[1]), (x1, y1), (x2, y2)))
    race(measure(draw, folder / "generated.jpg", 800, 1000).result)
    idle = measure(nothing).megabytes
    heading("megapixels", "s", "s per megapixel", "MB per megapixel")
    for width, height in ((800, 1000), (1600, 2000), (2530, 3162)):
        run = median(ours, *measure(draw, folder / "scaled.jpg", width, height).result)
        size = width * height / 1e6
        rates = (f"{run.seconds / size:.3f}", f"{(run.megabytes - idle) / size:.0f}")
        row(f"{size:.1f}", f"{run.seconds:.2f}", *rates)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
