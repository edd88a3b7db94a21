"""Seeded pictures of mazes with cells of any shape, spoiled as real pictures are."""

import math
import random
from collections import defaultdict, deque

import numpy as np
from PIL import Image, ImageDraw, ImageFilter


def regular(x, y, radius, sides, turn):
    angles = (math.radians(turn + 360 * k / sides) for k in range(sides))
    return [(x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles]


def polygons(shape, n):
    """Cells about one unit wide."""
    grid, root3 = [(i, j) for i in range(n) for j in range(n - 1)], math.sqrt(3)
    if shape == "squares":
        return [regular(i, j, math.sqrt(0.5), 4, 45) for i, j in grid]
    if shape == "hexagons":
        return [regular(i, (j + i % 2 / 2) * 2 / root3, 2 / 3, 6, 0) for i, j in grid]
    if shape == "triangles":
        rows = [(i, j, (i + j) % 2) for i in range(n + 3) for j in range(n - 3)]
        return [
            regular(i * 0.8, (j + (1 + up) / 3) * 0.8 * root3, 1.6 / root3, 3, 90 + 180 * up)
            for i, j, up in rows
        ]
    if shape == "octagons":
        big = [regular(1.6 * i, 1.6 * j, 0.8 / math.cos(math.pi / 8), 8, 22.5) for i, j in grid]
        corners = [(i, j) for i, j in grid if i and j]
        return big + [
            regular(1.6 * i - 0.8, 1.6 * j - 0.8, 0.8 - 0.8 * math.tan(math.pi / 8), 4, 0)
            for i, j in corners
        ]
    circles = [regular(0, 0, radius, 20, 0) * 2 for radius in range(3, n // 2 + 4)]
    return [
        [a[k], a[k + 1], b[k + 1], b[k]] for a, b in zip(circles, circles[1:]) for k in range(20)
    ]


class Drawing:
    """A perfect maze with an opening near the top and one near the bottom."""

    def __init__(self, seed, shape="squares"):
        self.chance = chance = random.Random(seed)
        self.cell, self.width = chance.choice([(16, 2), (20, 2), (24, 3), (34, 4)])
        self.margin = 3 * self.cell
        cells = polygons(shape, chance.randint(8, 11))
        left, top = np.min([point for cell in cells for point in cell], axis=0)
        self.cells = [
            [
                (
                    round((x - left) * self.cell + 1e-3) + self.margin,
                    round((y - top) * self.cell + 1e-3) + self.margin,
                )
                for x, y in cell
            ]
            for cell in cells
        ]
        self.size = tuple(
            int(side) + self.margin for side in np.max(np.concatenate(self.cells), axis=0)
        )
        owners = defaultdict(list)
        for number, cell in enumerate(self.cells):
            for edge in zip(cell, cell[1:] + cell[:1]):
                owners[tuple(sorted(edge))].append(number)
        rim = sorted(
            (edge for edge in owners if len(owners[edge]) == 1),
            key=lambda edge: edge[0][1] + edge[1][1],
        )
        doors = [chance.choice(rim[:4]), chance.choice(rim[-4:])]
        self.ends = [((a[0] + b[0]) // 2, (a[1] + b[1]) // 2) for a, b in doors]
        self.walls = sorted(set(owners) - self._passages(owners) - set(doors))
        self.steps = self._solve()

    def _passages(self, owners):
        opened, trail, seen = set(), [0], {0}
        while trail:
            ways = [
                (e, n)
                for e, both in owners.items()
                if trail[-1] in both
                for n in both
                if n not in seen
            ]
            if ways:
                edge, cell = self.chance.choice(ways)
                opened.add(edge)
                seen.add(cell)
                trail.append(cell)
            else:
                trail.pop()
        return opened

    def draw(self, ink="black", page=None):
        page = page or Image.new("RGB", self.size, "white")
        pen, half = ImageDraw.Draw(page), self.width // 2
        for wall in self.walls:
            pen.line(wall, ink, self.width)
            for x, y in wall:
                pen.rectangle((x - half + 1, y - half + 1, x + half, y + half), ink)
        return page

    def _solve(self):
        """Breadth-first search on the clean drawing, kept to the cells."""
        inside = Image.new("1", self.size)
        for cell in self.cells:
            ImageDraw.Draw(inside).polygon(cell, 1, 1)
        free = (
            np.asarray(inside.filter(ImageFilter.MaxFilter(3)))
            & (np.asarray(self.draw())[..., 0] > 0)
        ).tolist()
        queue = deque([(*self.ends[0], 0)])
        while queue[0][:2] != self.ends[1]:
            x, y, steps = queue.popleft()
            for u, v in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if free[v][u]:
                    free[v][u] = False
                    queue.append((u, v, steps + 1))
        return queue[0][2]


def clean(maze):
    return maze.draw()


def cracked(maze):
    image = maze.draw()
    for (x, y), (u, v) in maze.chance.sample(maze.walls, 12):
        middle = np.array([x + u, y + v]) / 2
        across = np.array([y - v, u - x]) / math.dist((x, y), (u, v)) * maze.width
        ImageDraw.Draw(image).line(
            [*(middle - across), *(middle + across)], "white", maze.width // 2
        )
    return image


def lit(image, light, chance):
    noise = np.random.default_rng(chance.randrange(99)).normal(0, 2.5, light.shape)
    values = (
        np.asarray(image.filter(ImageFilter.GaussianBlur(0.5))) * light[..., None]
        + noise[..., None]
    )
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


def slope(size, chance):
    """From 0 to 1 across the picture, in any direction."""
    angle, (ys, xs) = chance.uniform(0, 2 * math.pi), np.indices(size[::-1])
    along = xs * math.cos(angle) + ys * math.sin(angle)
    return (along - along.min()) / np.ptp(along)


def on_paper(maze):
    ink = maze.chance.choice(["#202020", "#1c2a70", "#505050"])
    return maze.draw(ink, Image.new("RGB", maze.size, maze.chance.choice(["#f4efe0", "#e8ecf4"])))


def fading(maze):
    return lit(
        on_paper(maze),
        1 - maze.chance.uniform(0.5, 0.75) * slope(maze.size, maze.chance),
        maze.chance,
    )


def shadowed(maze):
    chance = maze.chance
    shade = (slope(maze.size, chance) - chance.uniform(0.3, 0.8)) * chance.choice([5, 20, 500])
    return lit(on_paper(maze), 1 - chance.uniform(0.4, 0.7) * shade.clip(0, 1), chance)


def ruled(maze):
    page, chance = Image.new("RGB", maze.size, "#fafaf6"), maze.chance
    gap, colour = (
        chance.choice([7, maze.cell // 2, maze.cell]),
        chance.choice(["#b9b9be", "#9fc4e8", "#d0d0d0"]),
    )
    for at in range(chance.choice([0, 3]), max(maze.size), gap):
        ImageDraw.Draw(page).line((0, at, 9999, at), colour)
        ImageDraw.Draw(page).line((at, 0, at, 9999), colour)
    return maze.draw(chance.choice(["#5f5f64", "#707070", "#1a1a40"]), page)


def branded(maze):
    image, (x, _), cell = maze.draw(), maze.ends[0], maze.cell
    x += maze.chance.choice([-2.5, -1, 1.5]) * cell
    for number, colour in enumerate(maze.chance.sample(["red", "green", "purple", "orange"], 2)):
        left = x + number * cell
        ImageDraw.Draw(image).ellipse((left, cell, left + 0.8 * cell, 1.8 * cell), colour)
    return image


def with_clip_art(maze):
    x, cell = maze.ends[1][0], maze.cell
    image = maze.draw(page=Image.new("RGB", (maze.size[0], maze.size[1] + 2 * cell), "white"))
    top = maze.size[1] - maze.margin + maze.chance.choice([0.3, 0.8]) * cell
    pen = ImageDraw.Draw(image)
    pen.polygon(
        [(x, top), (x - 2 * cell, top + 1.5 * cell), (x + 2 * cell, top + 1.5 * cell)], "black"
    )
    pen.rectangle(
        (x - 1.5 * cell, top + 1.5 * cell, x + 1.5 * cell, top + 3.7 * cell), None, "black", 2
    )
    return image


def photographed(maze):
    """At an angle, on a desk. Returns the picture, the ends, and the same view of the bare maze."""
    chance, (width, height) = maze.chance, maze.size
    turn, shrink = chance.uniform(-0.3, 0.3), 1.3
    spin = shrink * np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]])
    view = np.eye(3)  # from the photograph to the page, about their middles
    view[:2, :2], view[2, :2] = (
        spin,
        [chance.uniform(-0.3, 0.3) / width, chance.uniform(-0.4, 0) / height],
    )
    to_middle = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])
    view = np.linalg.inv(to_middle) @ view @ to_middle @ np.diag([0.5, 0.5, 1])

    def seen(image, desk):
        figures = (view / view[2, 2]).ravel()[:8]
        return image.transform(
            (2 * width, 2 * height),
            Image.Transform.PERSPECTIVE,
            figures,
            Image.Resampling.BILINEAR,
            fillcolor=desk,
        )

    photo = seen(on_paper(maze), chance.choice(["#6b4a2b", "#202020", "#b8a890", "#8090a0"]))
    places = np.linalg.solve(view, np.transpose([[*end, 1] for end in maze.ends])).T
    ends = [(round(x / depth), round(y / depth)) for x, y, depth in places]
    return lit(photo, 1 - 0.5 * slope(photo.size, chance), chance), ends, seen(maze.draw(), "white")
