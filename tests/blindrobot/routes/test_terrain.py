import json
import random

import pytest

pytest.importorskip("scipy")
pytest.importorskip("PIL")

from drawn_mazes import cheapest, seeds

from blindrobot.routes.finder import NoRoute, find_route

HEADER = "type octile\nheight 2\nwidth 3\nmap\n"


@pytest.mark.parametrize(
    ("options", "cost"), [([], 81.012193), (["--cut-corners"], 79.840620), (["--moves=4"], 98)]
)
def test_field50(command, options, cost):
    status, out, _ = command("route", "field50.map", "--from=0,49", "--to=49,0", "--json", *options)
    result = json.loads(out)
    assert (status, result["path"][0], result["path"][-1]) == (0, [0, 49], [49, 0])
    assert result["cost"] == pytest.approx(cost, abs=1e-6)


def test_a_program_finds_the_bundled_map_by_name_too():
    assert find_route("field50.map", (0, 49), (49, 0), moves=4).cost == 98


@pytest.mark.parametrize("seed", [*range(20), *seeds(*range(20, 60))])
def test_random_maps_against_dijkstra(tmp_path, seed):
    chance = random.Random(seed)
    rows = ["".join(chance.choices("......GSW@OT", k=9)) for _ in range(7)]
    rows[0], rows[-1] = chance.choice(".W") + rows[0][1:], rows[-1][:-1] + "."
    (tmp_path / "a.map").write_text("type octile\nheight 7\nwidth 9\nmap\n" + "\n".join(rows))
    rules = {"moves": chance.choice([4, 8]), "cut_corners": chance.random() < 0.5}
    expected = cheapest(rows, (0, 0), (8, 6), **rules)
    for options in ({}, {"method": "bfs"}, {"heuristic": "euclidean"}, {"method": "greedy"}):
        try:
            route = find_route(tmp_path / "a.map", (0, 0), (8, 6), **rules, **options)
        except NoRoute:
            assert expected is None
        else:
            assert route.cost == pytest.approx(expected) or not route.shortest
            assert route.cost >= expected - 1e-9


@pytest.mark.parametrize(
    ("options", "warns"),
    [
        ("--heuristic manhattan", True),
        ("--heuristic manhattan --moves 4", False),
        ("--heuristic squared-euclidean", True),
        ("--weight 4", True),
        ("--heuristic null --weight 4", False),
    ],
)
def test_it_says_when_a_heuristic_can_overestimate(command, options, warns):
    _, out, _ = command("route", "field50.map", "--from=0,49", "--to=49,0", *options.split())
    assert ("overestimate" in out, "a shortest route" in out) == (warns, not warns)


def test_a_map_saved_on_windows(tmp_path):
    (tmp_path / "A.MAP").write_bytes(
        f"\ufeff{HEADER}... \n\n.@.\n\n".replace("\n", "\r\n").encode()
    )
    assert find_route(tmp_path / "A.MAP", (0, 1), (2, 1)).cost == 4


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        (HEADER + "...", 2, "height is 2"),
        (HEADER + "...\n...\n...", 2, "line 7: more rows"),
        (HEADER + "...\n..", 2, "width is 3"),
        (HEADER + "...\n.x.", 2, "line 6, column 2"),
        (HEADER + "@..\n...", 2, "in a wall"),
        (HEADER.replace("3", "30000000"), 2, "too large"),
        ("", 2, "header"),
        (HEADER + ".@.\n.W.", 1, "No route"),
    ],
)
def test_bad_maps(command, tmp_path, text, status, cause):
    (tmp_path / "a.map").write_text(text)
    actual, out, err = command("route", "a.map", "--from=0,0", "--to=2,0")
    assert actual == status and cause in out + err and (out + err).count("\n") == 1


@pytest.mark.parametrize(
    ("options", "cost", "explored"),
    [
        ("--method=bfs", 81.01, 1860),
        ("--method=astar", 81.01, 706),
        ("--weight=3", 90.12, 183),
        ("--method=greedy", 92.61, 154),
    ],
)
def test_the_methods_differ_as_the_docs_say(command, options, cost, explored):
    result = json.loads(
        command("route", "field50.map", "--from=0,49", "--to=49,0", "--json", options)[1]
    )
    assert round(result["cost"], 2) == cost
    assert result["explored"] == pytest.approx(explored, abs=3)  # SciPy may break ties either way
