"""Pictures as people really have them. The truth comes from the clean drawing."""

import json

import pytest

pytest.importorskip("scipy")
pytest.importorskip("PIL")

import numpy as np
import spoiled_mazes as spoiled
from drawn_mazes import cells, picture, pixels, seeds, steps
from PIL import Image, ImageDraw, ImageFilter
from spoiled_mazes import Drawing

from blindrobot.routes.drawing import ROUTE, draw_route
from blindrobot.routes.finder import NoRoute, RouteGaveUp, find_route

SPOILS = (
    spoiled.cracked,
    spoiled.fading,
    spoiled.shadowed,
    spoiled.ruled,
    spoiled.branded,
    spoiled.with_clip_art,
)


@pytest.mark.parametrize("seed", seeds(1, 0, 4, 5))
@pytest.mark.parametrize(
    ("spoil", "shape"),
    [
        *((spoiled.clean, shape) for shape in ("hexagons", "triangles", "octagons", "rings")),
        *((spoil, "squares") for spoil in SPOILS),
        *(pytest.param(spoil, "hexagons", marks=pytest.mark.slow) for spoil in SPOILS),
    ],
)
def test_each_kind(tmp_path, spoil, shape, seed):
    maze, file = Drawing(seed, shape), tmp_path / ("maze.jpg" if seed % 2 else "maze.png")
    spoil(maze).save(file, quality=88)
    for ends in (maze.ends, []):
        route = find_route(file, *ends)
        assert route.cost == pytest.approx(maze.steps, rel=0.04)
        # The hard edge of a deep shadow could hide a wall, so that doubt is a fair one.
        assert not route.doubtful or route.cost > 1.02 * maze.steps or spoil is spoiled.shadowed


@pytest.mark.parametrize("seed", seeds(1, 0, 2, 3, 4, 5))
def test_a_photograph_on_a_desk(tmp_path, seed):
    photo, ends, bare = spoiled.photographed(Drawing(seed))
    photo.save(tmp_path / "photo.jpg")
    bare.save(tmp_path / "bare.png")
    on_desk, alone = (find_route(tmp_path / name, *ends) for name in ("photo.jpg", "bare.png"))
    assert on_desk.cost == pytest.approx(alone.cost, rel=0.04) and "outer wall" not in str(alone)


@pytest.mark.slow
def test_cracks_are_counted_and_can_be_kept(command, tmp_path):
    floor = pixels(cells(), 2, 20)
    for y in (30, 52, 74):
        floor[y] = True
    picture(floor, 30).save(tmp_path / "maze.png")
    crossed = int((np.diff(floor[[29, 51, 73]].astype(int)) == 1).sum()) + 3  # and the left wall
    closed, kept = (
        json.loads(command("route", "maze.png", "--json", "--from=40,30", "--to=62,207", *more)[1])
        for more in ([], ["--keep-cracks"])
    )
    assert closed["cost"] == steps(pixels(cells(), 2, 20), (10, 0), (32, 177)) > kept["cost"]
    assert f"Closed {crossed} cracks" in closed["notes"][0] and not closed["doubtful"]
    assert kept["doubtful"] and "narrow gap" in kept["notes"][-1] and not kept["shortest"]


def test_an_arrow_in_a_doorway_is_no_wall(tmp_path):
    image = picture(pixels(cells(), 2, 20), 30)
    ImageDraw.Draw(image).polygon([(34, 28), (49, 28), (42, 44)], "black")
    image.save(tmp_path / "maze.png")
    assert find_route(tmp_path / "maze.png", (42, 10), (62, 207)).cost > 400


def test_a_maze_carved_in_a_grey_field(tmp_path):
    floor = np.pad(pixels(cells(openings=False), 4, 12), 60)
    picture(floor, wall="#707070").save(tmp_path / "maze.png")
    route = find_route(tmp_path / "maze.png", (70, 70), (180, 180))
    assert route.cost == steps(floor, (70, 70), (180, 180)) and (route.ground.floor <= floor).all()


def test_thin_corridors_are_enlarged_to_be_drawn(tmp_path):
    floor = cells(56)
    picture(floor).save(tmp_path / "maze.png")
    image = np.asarray(draw_route(find_route(tmp_path / "maze.png")))
    scale = len(image) // len(floor)
    line = (image == ROUTE).all(axis=2)
    assert scale >= 5 and line.any() and not (line & ~floor.repeat(scale, 0).repeat(scale, 1)).any()


def test_show_walls_explains_a_failure(command, tmp_path):
    floor = pixels(cells())
    floor[60] = False
    picture(floor, 30).save(tmp_path / "maze.png")
    status, out, _ = command(
        "route", "maze.png", "--from=38,30", "--to=53,152", "--show-walls=w.png"
    )
    shown = Image.open(tmp_path / "w.png")
    assert status == 1 and "--show-walls" in out
    assert (
        len({shown.getpixel(at) for at in ((2, 2), (30, 90), (40, 42), (38, 30), (53, 152))}) == 5
    )
    with pytest.raises(NoRoute, match="show-walls"):
        find_route(tmp_path / "maze.png", (38, 30), (53, 152))


@pytest.mark.parametrize(
    "exif",
    [
        b"Exif\0\0nonsense",
        b"Exif\0\0MM\0*\0\0\0\x08\0\x02\x01\x12\0\x03\0\0\0\x01\0\x03\0\0\x01\x1a\0\x02\0\0\0\x02a\0\0\0\0\0\0\0",
    ],
)
@pytest.mark.parametrize("name", ["maze.jpg", "maze.png"])
def test_odd_exif_data(tmp_path, exif, name):
    picture(pixels(cells()), 10).save(tmp_path / name, exif=exif)
    assert find_route(tmp_path / name).cost > 500


def test_8_moves_on_a_huge_picture_are_refused(command, tmp_path):
    Image.new("1", (7000, 7000), 1).save(tmp_path / "huge.png")
    status, _, err = command("route", "huge.png", "--moves=8")
    assert status == 2 and "--moves 4" in err


def test_marks_at_the_openings_say_which_is_the_start(tmp_path):
    image = picture(pixels(cells()), 30)
    image.paste("red", (34, 16, 44, 26))
    image.paste("green", (49, 157, 59, 167))
    image.paste("purple", (120, 2, 165, 22))  # a logo, far larger than either
    image.save(tmp_path / "maze.png")
    start, *_, goal = find_route(tmp_path / "maze.png").path
    assert start[1] > 156 and goal[1] < 27


def test_a_faint_wall_on_the_route_is_a_doubt(tmp_path):
    floor = pixels(cells(), 2, 20)
    image = picture(floor, 30)
    faded = np.zeros_like(floor)
    faded[88:90] = floor[88:90]
    image.paste("#989898", (30, 30), Image.fromarray(faded))
    image.save(tmp_path / "maze.png")
    route = find_route(tmp_path / "maze.png")
    assert route.doubtful and "faint line" in str(route) and "shortest" not in str(route)


@pytest.mark.parametrize("blur", [2, 3])
def test_an_opening_where_the_walls_fade_is_a_doubt(tmp_path, blur):
    floor = pixels(cells(), 2, 24)
    floor[-2:] = False  # so that the side which is out of focus is the only second opening
    sharp = picture(floor, 40)
    blurred = sharp.filter(ImageFilter.GaussianBlur(blur))
    sharp.paste(blurred.crop((210, 0, *sharp.size)), (210, 0))
    sharp.save(tmp_path / "maze.png")
    route = find_route(tmp_path / "maze.png")
    assert "much of the outer wall is missing" in str(route) and not route.shortest


def test_a_gap_in_a_blurred_wall_is_a_doubt(tmp_path):
    image = picture(pixels(cells(), 2, 20), 30)
    image.paste(image.filter(ImageFilter.GaussianBlur(3)).crop((10, 96, 44, 134)), (10, 96))
    image.save(tmp_path / "maze.png")
    assert "a wall that fades" in str(find_route(tmp_path / "maze.png", (42, 30), (64, 207)))


def assert_right_or_doubted(file, floor, ends):
    """The maze has a margin of 25. A flat NoRoute fails the test."""
    try:
        route = find_route(file, *[(x + 25, y + 25) for x, y in ends])
    except (RouteGaveUp, ValueError):
        return
    assert route.shortest != route.doubtful
    assert route.doubtful or route.cost == pytest.approx(steps(floor, *ends), rel=0.04)


@pytest.mark.parametrize("side", [2, 3, 8])
@pytest.mark.parametrize("row", [0, 1, 2])
def test_two_openings_at_one_corner(tmp_path, side, row):
    maze, row = cells(side, seed=row, openings=False), min(row, side - 1)
    maze[0, 1] = maze[2 * row + 1, 0] = True
    picture(pixels(maze), 25).save(tmp_path / "maze.png")
    assert_right_or_doubted(tmp_path / "maze.png", pixels(maze), [(8, 0), (0, 15 * row + 8)])


@pytest.mark.parametrize("light", [0.08, 0.2])
@pytest.mark.parametrize("edge", [70, 85, 115, 145, 148])
def test_a_shadow_as_dark_as_ink(tmp_path, edge, light):
    floor = pixels(cells())
    tones = np.array(picture(floor, 25, wall="#202020"))
    tones[:, edge:] = tones[:, edge:] * light
    Image.fromarray(tones).save(tmp_path / "maze.png")
    assert_right_or_doubted(tmp_path / "maze.png", floor, [(8, 0), (23, len(floor) - 1)])


def test_marks_far_from_two_openings_are_a_doubt(tmp_path):
    image = picture(pixels(cells()))
    image.paste("red", (80, 50, 88, 58))
    image.paste("green", (95, 80, 103, 88))
    image.save(tmp_path / "maze.png")
    assert "two openings elsewhere" in str(find_route(tmp_path / "maze.png"))


@pytest.mark.parametrize("name", ["maze.png", "maze.jpg"])
@pytest.mark.parametrize("colour", seeds("#003000", "#004a3e", "#101050", "#401010"))
@pytest.mark.slow
def test_a_dark_mark_under_a_given_end_is_floor(tmp_path, colour, name):
    floor, ends = pixels(cells(openings=False), 4, 20), [(11, 11), (180, 180)]
    image = picture(floor, 30)
    ImageDraw.Draw(image).ellipse((34, 34, 48, 48), colour)  # it touches the walls
    image.save(tmp_path / name)
    route = find_route(tmp_path / name, *[(x + 30, y + 30) for x, y in ends])
    assert route.cost == pytest.approx(steps(floor, *ends), abs=2) and route.shortest
    assert not (route.ground.floor & ~np.pad(floor, 30)).any()  # the walls are still whole


def test_a_margin_taken_for_maze_is_a_doubt(tmp_path):
    image = picture(pixels(cells()), 60)
    pen = ImageDraw.Draw(image)
    pen.rectangle((2, 2, 240, 240), outline="black", width=3)
    pen.line((180, 120, 240, 120), "black", 3)  # joined to the maze, the frame looks like its wall
    image.save(tmp_path / "maze.png")
    assert "open space" in str(find_route(tmp_path / "maze.png", (68, 60), (83, 182)))
