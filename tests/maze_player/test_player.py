"""The real player, offscreen, driven by mouse and key events."""

import oracle
import pytest

pytest.importorskip("PyQt6.QtWidgets", exc_type=ImportError)

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QPalette
from PyQt6.QtTest import QTest
from qt_driver import LEFT, click_square, press, wait_until

from maze import Maze
from maze_player.painter import dot_position, theme_for
from maze_player.player import Player

MAZE = Maze("small.maz")
PLAN = ["north", "west", "north", "south", "west", "west"]
PATH = [oracle.ends(str(MAZE), PLAN[:count]) for count in range(7)]


@pytest.fixture
def player(qt):
    player = Player(MAZE, PATH)
    player.resize(700, 600)
    player.show()
    yield player
    player.close()


def labels(player):
    return [label.text() for label in (player.move_label, player.count_label, player.squares_label)]


def colour_at(player, x, y):
    view = player.view
    return view.grab().toImage().pixelColor(view.grid().centre(x, y).toPoint()).name()


def test_buttons(player):
    assert labels(player) == ["start", "move 0 of 6", "10 squares left"]
    player.speed.setValue(player.speed.maximum())
    press(player, "Step")
    wait_until(lambda: not player.playing)
    assert labels(player) == ["north", "move 1 of 6", "6 squares left"]
    press(player, "Play")
    wait_until(lambda: not player.playing)
    assert labels(player) == ["west", "move 6 of 6", "1 square left"]
    press(player, "Back")
    assert player.position == 5
    press(player, "Restart")
    assert player.position == 0
    press(player, "Play")
    press(player, "Pause")
    assert not player.playing


def test_the_slider_sets_the_speed(player):
    player.speed.setValue(0)
    player.play()
    player.advance(0.5)
    assert player.position == 0.5
    QTest.keyClick(player.speed, Qt.Key.Key_PageUp)
    player.advance(0.5)
    assert player.position == 1.5


def test_in_mid_move_dots_slide_or_bump(player):
    player.seek(0.5)
    scene, theme = player.view.scene, theme_for(player.palette())
    assert dot_position(scene, (0, 0)) == pytest.approx((0, 0.5))
    assert dot_position(scene, (1, 1)) == pytest.approx((1, 1.2))  # a wall is to its north
    assert colour_at(player, 0, 0.5) == theme.dot
    assert colour_at(player, 0, 0) == theme.floor
    assert colour_at(player, 1, 2) == theme.wall


def test_every_number_changes_as_the_dots_land(player):
    player.seek(0.99)
    assert labels(player) == ["going north", "move 0 of 6", "10 squares left"]
    player.seek(1)
    assert labels(player) == ["north", "move 1 of 6", "6 squares left"]


def test_h_is_shown_with_its_heuristics_name(player):
    player.load(MAZE, PATH, estimates=[len(s) - 1 for s in PATH], heuristic="size_heuristic")
    assert player.note_label.text() == ""
    QTest.keyClick(player, Qt.Key.Key_B)
    assert player.note_label.text() == "h is from size_heuristic."
    for position, words in ((0.99, "h: 9   moves left: 6"), (1, "h: 5   moves left: 5")):
        player.seek(position)
        assert player.count_label.text() == words


@pytest.mark.parametrize(
    ("path", "position", "note"),
    [
        (PATH, 6, "The robot knows that it is on (0, 1)."),
        (PATH, 5.99, ""),
        (PATH[:3], 2, ""),
        ([PATH[0], PATH[-1]], 1, ""),  # no move does that
    ],
)
def test_the_robot_knows_where_it_is_only_at_the_end_of_a_real_plan(player, path, position, note):
    player.load(MAZE, path)
    player.seek(position)
    assert player.note_label.text() == note


def test_keys(player):
    QTest.keyClick(player, Qt.Key.Key_Space)
    assert player.playing
    QTest.keyClick(player, Qt.Key.Key_Space)
    assert not player.playing
    for _ in range(3):
        QTest.keyClick(player, Qt.Key.Key_Right)
    player.advance(10)
    assert player.position == 3
    QTest.keyClick(player, Qt.Key.Key_Left)
    assert player.position == 2
    QTest.keyClick(player, Qt.Key.Key_Home)
    assert player.position == 0


def test_the_timeline_scrubs_then_rests_on_a_move(player):
    timeline = player.timeline
    assert timeline.sizes == [len(state) for state in PATH]
    QTest.mousePress(timeline, LEFT, pos=timeline.point(1).toPoint())
    QTest.mouseMove(timeline, timeline.point(3.7).toPoint())
    assert player.position == pytest.approx(3.7, abs=0.02)
    QTest.mouseRelease(timeline, LEFT, pos=timeline.point(3.7).toPoint())
    assert player.position == timeline.position == 4


def test_following_one_robot(player):
    click_square(player, (3, 0))
    player.seek(6)
    assert player.view.scene.trail == [oracle.walk(str(MAZE), (3, 0), PLAN[:n]) for n in range(7)]
    assert player.view.scene.target is None  # there is no goal, so there is no frame
    assert colour_at(player, 0, 1) == theme_for(player.palette()).robot
    click_square(player, (0, 1))
    assert not player.view.scene.trail


def test_a_click_follows_the_dot_that_is_there_now(player):
    player.seek(2)
    for dot in PATH[2]:
        click_square(player, dot)
        assert (
            player.view.scene.trail[-1] == dot == oracle.walk(str(MAZE), player.followed, PLAN[:2])
        )


def test_dark_mode(player):
    light = colour_at(player, 0.4, 0.4)
    player.setPalette(QPalette(QColor("#202020")))
    assert QColor(colour_at(player, 0.4, 0.4)).lightness() < 60 < QColor(light).lightness()


@pytest.mark.parametrize("path", [[PATH[0], [(9, 9)], ()], [PATH[-1]]])
def test_odd_paths_still_paint(player, path):
    player.load(MAZE, path)
    player.seek(0.5)
    assert not player.grab().isNull()
    assert labels(player)[0] == ("no move explains step 1" if len(path) > 1 else "start")
