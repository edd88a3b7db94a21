import io
import json
import struct
import zlib

import pytest

pytest.importorskip("scipy")
pytest.importorskip("PIL")

import numpy as np
from drawn_mazes import cells, picture, pixels, seeds, steps
from PIL import Image, ImageDraw, ImageOps

from blindrobot.routes.drawing import ROUTE, draw_route
from blindrobot.routes.finder import NoRoute, RouteGaveUp, find_route
from blindrobot.routes.gif import search_gif

FLOOR = pixels(cells())
SIDE = len(FLOOR)
START, GOAL = (8, 0), (23, SIDE - 1)
STEPS = steps(FLOOR, START, GOAL)


@pytest.fixture
def save(tmp_path):
    def save(image, name="maze.png", **options):
        image.save(tmp_path / name, **options)
        return tmp_path / name

    return save


def moved(margin):
    return [(x + margin, y + margin) for x, y in (START, GOAL)]


def assert_walkable(path, floor):
    assert all(floor[y, x] for x, y in path)
    assert all(abs(x - u) + abs(y - v) == 1 for (x, y), (u, v) in zip(path, path[1:]))


def only_alpha(colour):
    image = Image.new("RGBA", FLOOR.shape, colour)
    image.putalpha(Image.fromarray(~FLOOR).convert("L"))
    return image


@pytest.mark.parametrize(
    ("image", "name"),
    [
        *[(picture(FLOOR), f"maze.{kind}") for kind in ("png", "jpg", "gif", "bmp")],
        *[(picture(FLOOR).convert(mode), "maze.png") for mode in ("1", "L", "P", "LA")],
        (picture(FLOOR).convert("CMYK"), "maze.jpg"),
        (Image.fromarray(np.where(FLOOR, 60000, 9000).astype(np.uint16)), "maze.png"),
        (only_alpha("black"), "maze.png"),
        (only_alpha("white"), "maze.png"),
        (picture(FLOOR, wall="#101010", paper="#606060"), "maze.png"),
        (picture(FLOOR, wall="#b0b0b0"), "maze.png"),
        (picture(FLOOR, wall="blue", paper="yellow"), "maze.jpg"),
    ],
)
def test_formats_and_modes(save, image, name):
    assert find_route(save(image, name), START, GOAL).cost == STEPS


def test_exif_rotation(save):
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = picture(FLOOR).transpose(Image.Transpose.ROTATE_90)
    assert find_route(save(sideways, "maze.jpg", exif=exif), START, GOAL).cost == STEPS


def test_invert_and_threshold(save):
    file = save(ImageOps.invert(picture(FLOOR)))
    route = find_route(file, START, GOAL, invert=True, threshold=40)
    assert (route.cost, route.threshold) == (STEPS, 40)


@pytest.mark.parametrize("margin", [1, 4, 60])
@pytest.mark.parametrize("method", ["bfs", "astar"])
def test_the_margin_is_no_short_cut(save, margin, method):
    file = save(picture(FLOOR, margin))
    assert find_route(file, *moved(margin), method=method).cost == STEPS
    assert find_route(file, *moved(margin), anywhere=True).cost < STEPS


def test_ends_out_in_the_margin_go_through_the_maze(save):
    route = find_route(save(picture(FLOOR, 30)), (38, 2), (53, SIDE + 50))
    assert route.cost == STEPS + 28 + 21 and "margin" in str(route)


def test_a_frame_and_a_caption_make_no_corridor(save):
    image = picture(FLOOR, 14)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, image.width - 1, image.height - 1), outline="black", width=2)
    pen.text((50, 2), "A maze to solve", "black")
    assert find_route(save(image), *moved(14)).cost == STEPS


@pytest.mark.parametrize("angle", [2, 20, 45])
def test_a_slanted_maze_and_its_openings(save, angle):
    image = picture(FLOOR, 10).rotate(angle, Image.Resampling.BILINEAR, True, fillcolor="white")
    assert find_route(save(image), moves=8).cost > 0.75 * STEPS


def test_a_concave_outline(save):
    floor = np.ones((150, 150), bool)  # a U, whose openings face each other across the gap
    floor[10:140, 10:140], floor[13:137, 13:137] = False, True
    floor[10:128, 22:128], floor[:125, 25:125] = False, True
    floor[30:39, 22:25] = floor[30:39, 125:128] = True
    assert find_route(save(picture(floor)), (23, 34), (126, 34)).cost > 280


@pytest.mark.parametrize("row", [20, SIDE - 10])
def test_a_blocked_maze_has_no_route_round_the_outside(save, row):
    floor = FLOOR.copy()
    floor[row] = False
    with pytest.raises(NoRoute):
        find_route(save(picture(floor, 20)), *moved(20))
    with pytest.raises(NoRoute):
        find_route(save(ImageOps.expand(picture(floor, 18), 2, "black")), *moved(20))


@pytest.mark.parametrize("seed", [0, *seeds(*range(1, 10))])  # thick walls, then thin
def test_with_no_outer_wall_the_whole_picture_is_open(save, seed):
    floor = pixels(cells(6, seed), *((3, 12), (1, 1))[seed % 2])
    floor = floor[1:-1, 1:-1] if seed % 2 else floor[3:-3, 3:-3]
    goal = (len(floor) - 1,) * 2
    assert find_route(save(picture(floor)), (0, 0), goal).cost == steps(floor, (0, 0), goal)


def test_openings_are_found(save):
    route = find_route(save(picture(FLOOR, 25)))
    assert np.abs(np.subtract([route.path[0], route.path[-1]], moved(25))).max() <= 1


@pytest.mark.parametrize("name", ["maze.png", "maze.jpg"])
def test_coloured_marks_are_floor_and_give_the_ends(save, name):
    floor = pixels(cells(openings=False))
    image = picture(floor)
    with pytest.raises(ValueError, match="--from"):
        find_route(save(image))
    image.paste("red", (3, 3, 15, 15))
    image.paste("green", (SIDE - 15, SIDE - 15, SIDE - 3, SIDE - 3))
    route = find_route(save(image, name))
    assert route.path[0] > (SIDE - 15, 0) and route.path[-1] < (15, 0)
    assert_walkable(route.path, floor)


@pytest.mark.parametrize("seed", [0, *seeds(*range(1, 12))])  # thick walls, then thin
def test_the_walls_method(save, seed):
    maze = cells(seed=seed)
    if seed % 3 == 0:
        maze[4, 1 : 1 + seed] = True  # loops, which leave more than two pieces
    floor = pixels(maze, *((3, 12), (1, 1))[seed % 2])
    image = picture(floor, 20)
    ImageDraw.Draw(image).text((25, 2), "specks", "black")
    route = find_route(save(image), method="walls")
    assert_walkable(route.path, np.pad(floor, 20))
    assert route.explored == 0 and not route.shortest
    assert all(route.corridor[y, x] for x, y in route.path)
    assert route.corridor.sum() < 0.9 * floor.sum()


def test_the_walls_method_needs_openings(save):
    with pytest.raises(RouteGaveUp, match="does not apply"):
        find_route(save(picture(pixels(cells(openings=False)))), (8, 8), (98, 98), method="walls")


def test_a_near_miss_is_moved_out_of_the_wall(save):
    route = find_route(save(picture(FLOOR)), (2, 0), GOAL)
    assert route.path[0] == (3, 0) and "just inside a wall" in str(route)


def test_the_drawing(save):
    route = find_route(save(picture(FLOOR)))
    image = draw_route(route)
    assert image.size == FLOOR.shape
    line = (np.asarray(image) == ROUTE).all(axis=2)
    assert line.sum() > 2 * route.cost and not (line & ~FLOOR).any()


@pytest.mark.parametrize("method", ["bfs", "astar", "greedy", "walls"])
@pytest.mark.slow
def test_the_gif(save, method):
    gif = Image.open(io.BytesIO(search_gif(find_route(save(picture(FLOOR)), method=method))))
    assert ROUTE not in [colour for _, colour in gif.convert("RGB").getcolors()]
    gif.seek(gif.n_frames - 1)
    assert ROUTE in [colour for _, colour in gif.convert("RGB").getcolors()]
    assert gif.info["duration"] >= 2000


@pytest.mark.slow
def test_a_gif_shrinks_to_fit(save, monkeypatch):
    monkeypatch.setattr("blindrobot.routes.gif.MAX_BYTES", 15_000)
    assert len(search_gif(find_route(save(picture(FLOOR))))) <= 15_000


def test_the_command(command, save, tmp_path):
    status, out, _ = command("route", save(picture(FLOOR)), "--json", "--out=a.png", "--gif=b.gif")
    result = json.loads(out)
    assert status == 0 and result["cost"] == len(result["path"]) - 1 and result["explored"]
    assert (tmp_path / "a.png").exists() and (tmp_path / "b.gif").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("maze.png --from 999,0 --to 1,1", "outside the picture"),
        ("black.png --from 20,20 --to 1,1", "deep in a wall"),
        ("maze.png --from 8,0", "both"),
        ("maze.png --out ./maze.png", "never overwritten"),
        ("maze.png --gif nowhere/a.gif", "no folder"),
        ("maze.png --out a.txt", ".png"),
        ("maze.png --method bfs --weight 2", "not bfs"),
        ("half.png", "truncated"),
        ("text.png", "not a PNG"),
        ("huge.png", "50 megapixels"),
        ("gone.png", "gone.png"),
    ],
)
def test_bad_input_gets_one_line(command, save, tmp_path, arguments, cause):
    data = save(picture(FLOOR)).read_bytes()
    save(Image.new("1", (40, 40)), "black.png")
    (tmp_path / "half.png").write_bytes(data[: len(data) // 2])
    (tmp_path / "text.png").write_text("hello")
    header = b"IHDR" + struct.pack(">II", 8000, 7000) + data[24:29]
    huge = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    (tmp_path / "huge.png").write_bytes(huge)
    status, out, err = command("route", *arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err
    assert (tmp_path / "maze.png").read_bytes() == data


@pytest.mark.parametrize("row", [1, 7])
def test_a_route_through_a_crack_is_never_called_shortest(tmp_path, row):
    maze = cells(8)
    maze[2 * row, :] = False
    floor = pixels(maze, 3, 20).copy()
    floor[23 * row : 23 * row + 3, 12] = True
    picture(floor, 25).save(tmp_path / "maze.png")
    assert not find_route(tmp_path / "maze.png", (37, 25), (60, 211)).shortest


def test_a_route_through_a_wall_in_another_pen_is_doubted(tmp_path):
    maze = cells(8)
    image = picture(pixels(maze, 3, 20), 25).convert("RGB")
    for column in np.flatnonzero(maze[8]):  # every way across the middle
        left = 25 + 23 * (column // 2) + 3
        image.paste((0, 0, 200), (left, 25 + 92, left + 20, 25 + 95))
    image.save(tmp_path / "maze.png")
    route = find_route(tmp_path / "maze.png", (37, 25), (60, 211))
    assert not route.shortest and "coloured patch that may be a wall" in str(route)
