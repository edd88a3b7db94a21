"""The real watch window, offscreen, driven by mouse and key events."""

import oracle
import pytest
from conftest import ROOT

pytest.importorskip("PyQt6.QtWidgets", exc_type=ImportError)

from PyQt6.QtCore import QPointF, Qt, QTimer
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QLineEdit, QMessageBox
from qt_driver import LEFT, click_square, press, wait_until

from blindrobot.watch.search import cards
from blindrobot.watch.search.brush import Brush
from blindrobot.watch.window import EDIT, SEARCH, TRY, WATCH, WatchWindow
from maze import Maze

Key, Choice = Qt.Key, QMessageBox.StandardButton
SMALL = str(Maze("small.maz"))


@pytest.fixture
def opened(qt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    windows = []

    def open_window(name="small.maz", mode=WATCH, goal=None, **options):
        window = WatchWindow(Maze(name), goal, **options)
        windows.append(window)
        window.resize(1000, 760)
        window.show()
        switch(window, mode)
        return window

    yield open_window
    for window in windows:
        window.editor.may_discard = lambda: True
        window.close()


def switch(window, mode):
    QTest.mouseClick(window.modes, LEFT, pos=window.modes.tabRect(mode).center())
    QTest.qWait(5)


def planned(window):
    wait_until(lambda: window.planner is None and window.trial.finisher is None)
    return window.status.text()


def keys(window, *pressed):
    for key in pressed:
        QTest.keyClick(window, key)


def answer(*replies):
    """Reply to the dialogs that are about to open: with a button, or by typing a file name."""
    seen = []

    def reply(replies):
        dialog = QApplication.activeModalWidget()
        if replies[1:]:
            QTimer.singleShot(100, lambda: reply(replies[1:]))
        if isinstance(dialog, QMessageBox):
            seen.append(dialog.text())
            QTest.mouseClick(dialog.button(replies[0]), LEFT)
        else:
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(replies[0]))
            QTest.keyClick(dialog.findChild(QLineEdit, "fileNameEdit"), Key.Key_Return)

    QTimer.singleShot(0, lambda: reply(replies))
    return seen


def test_it_plans_and_plays(opened):
    window = opened(goal=(0, 0))
    assert "proved shortest" in planned(window) and window.player.playing
    assert oracle.ends(SMALL, window.player.moves) == {(0, 0)} == {window.player.target}
    keys(window, Key.Key_End, Key.Key_Left)
    assert window.player.position == len(window.player.moves) - 1


@pytest.mark.slow
def test_choosing_a_heuristic(opened):
    window = opened("maze1.maz")
    assert "A*" not in planned(window)
    window.choice.setCurrentText("A*, size heuristic")
    status = planned(window)
    assert "15 moves" in status and "14 moves were proved" in status and "A* explored 211" in status


@pytest.mark.slow
def test_cancelling_plays_the_best_plan_so_far(opened):
    window = opened(ROOT / "benchmarks/ladder/scatter30a.maz")
    wait_until(lambda: "so far" in window.status.text())
    press(window, "Cancel")
    assert "cancelled" in window.status.text() and window.planner is None
    assert len(oracle.ends(str(window.editor.maze), window.player.moves)) == 1


def test_trying_it_yourself(opened):
    window = opened(mode=TRY)
    planned(window)
    keys(window, Key.Key_Up, Key.Key_Right, Key.Key_Backspace, Key.Key_Left)
    assert window.player.path[-1] == oracle.ends(SMALL, ["north", "west"])
    assert "Your moves: 2. The best plan takes 6." in window.trial.verdict.text()
    keys(window, Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Left, Key.Key_Left)
    assert window.trial.verdict.text() == "Done in 6: as good as the best plan!"
    press(window, "Start again")
    assert window.trial.moves == []


def test_finishing_from_where_you_are(opened):
    window = opened(mode=TRY)
    keys(window, Key.Key_Right, Key.Key_Right, Key.Key_Right)
    rest = oracle.shortest(SMALL, start=oracle.ends(SMALL, ["east"] * 3))
    press(window, "Finish for me")
    planned(window)
    assert f"(3 yours, {rest} planned): {rest - 3} more" in window.trial.verdict.text()
    assert len(oracle.ends(SMALL, window.trial.moves)) == 1
    press(window, "Undo")
    assert window.trial.moves == ["east"] * 3


def test_editing_plans_again_and_shows_separate_parts(opened):
    window = opened(mode=EDIT)
    click_square(window.player, (1, 1))
    click_square(window.player, (1, 0))
    assert "separate parts" in planned(window)
    assert len(set(window.player.view.scene.colours.values())) == 2
    click_square(window.player, (1, 2))
    assert str(window.editor.maze) == "....\n.#..\n.##."
    assert f"{oracle.shortest(str(window.editor.maze))} moves" in planned(window)
    assert not window.player.view.scene.colours


def test_the_goal_resizing_and_undo(opened):
    window = opened(mode=EDIT)
    QTest.keyClick(window.editor.goal_tool, Key.Key_Space)
    click_square(window.player, (3, 0))
    assert "ending on (3, 0)" in planned(window)
    QTest.keyClick(window.editor.height_box, Key.Key_Up)
    QTest.keyClick(window.editor.width_box, Key.Key_Down)
    assert (str(window.editor.maze), window.editor.goal) == ("...\n.#.\n...\n..#", None)
    press(window, "Undo")
    press(window, "Undo")
    assert (str(window.editor.maze), window.editor.goal) == (SMALL, (3, 0))
    assert not window.editor.unsaved


def test_the_last_floor_square_stays(opened, tmp_path):
    (tmp_path / "one.maz").write_text("#.")
    window = opened("one.maz", EDIT)
    seen = answer(Choice.Ok)
    click_square(window.player, (1, 0))
    assert "no floor" in seen[0] and str(window.editor.maze) == "#."


def test_unsaved_edits_are_not_lost(opened, tmp_path):
    window = opened(mode=EDIT)
    click_square(window.player, (0, 0))
    answer(Choice.Cancel)
    assert not window.close() and "unsaved" in window.windowTitle()
    answer(Choice.Cancel)
    press(window, "Open")
    answer(Choice.Save, tmp_path / "mine")
    assert window.close()
    assert str(Maze("mine.maz")) == ".#..\n....\n#.#." and str(Maze("small.maz")) == SMALL


def test_opening_and_saving(opened, tmp_path):
    (tmp_path / "bad.maz").write_text("..x")
    (tmp_path / "old.maz").write_text("...\n\\robot 1 0\n")
    window = opened(mode=EDIT)
    seen = answer(tmp_path / "bad.maz", Choice.Ok)
    press(window, "Open")
    assert "column 3" in seen[0] and str(window.editor.maze) == SMALL
    answer(tmp_path / "old.maz")
    press(window, "Open")
    click_square(window.player, (0, 0))
    press(window, "Save")
    assert (tmp_path / "old.maz").read_text() == "#..\n\\robot 1 0\n"
    assert not window.editor.unsaved


@pytest.mark.slow
def test_the_gif_needs_no_display(python, tmp_path):
    image = pytest.importorskip("PIL.Image")
    arguments = (ROOT / "blindrobot.py", "plan", "small.maz", "--gif", "plan.gif")
    assert python(*arguments, DISPLAY=None, QT_QPA_PLATFORM=None).returncode == 0
    with image.open(tmp_path / "plan.gif") as gif:
        first = gif.convert("RGB").tobytes()
        gif.seek(gif.n_frames - 1)
        assert gif.n_frames > 50 and gif.convert("RGB").tobytes() != first
        assert gif.info["duration"] >= 2000


def test_the_gif_never_overwrites_a_bundled_input(command, tmp_path, monkeypatch):
    pytest.importorskip("PIL.Image")
    (tmp_path / "bundled").mkdir()
    (tmp_path / "bundled/row.maz").write_text("...")
    monkeypatch.setattr("maze.BUNDLED_MAZES", tmp_path / "bundled")
    status, _, err = command("plan", "row.maz", "--gif", "bundled/row.maz")
    assert status == 2 and "never overwritten" in err
    assert (tmp_path / "bundled/row.maz").read_text() == "..."


def test_finish_for_me_says_when_it_cannot(opened):
    window = opened("split.maz", TRY)
    press(window, "Finish for me")
    planned(window)
    assert "No plan exists" in window.trial.verdict.text()


def test_a_drag_paints_and_is_one_edit(opened):
    window = opened(mode=EDIT)
    view = window.player.view
    QTest.mousePress(view, LEFT, pos=view.grid().centre(0, 1).toPoint())
    QTest.mouseMove(view, view.grid().centre(3, 1).toPoint())
    QTest.mouseRelease(view, LEFT)
    assert str(window.editor.maze) == ".#..\n####\n..#." and "separate" in planned(window)
    press(window, "Undo")
    assert str(window.editor.maze) == SMALL
    press(window, "Redo")
    assert str(window.editor.maze) == ".#..\n####\n..#."


@pytest.mark.parametrize("kind", [0, 1])
@pytest.mark.slow
def test_the_maze_menu(opened, kind):
    window = opened()
    actions = {action.text(): action for action in window.mazes.choices.actions()}
    actions["maze1.maz"].trigger()
    assert "14 moves" in planned(window)
    window.mazes.kind.setCurrentIndex(kind)
    window.mazes.side.setValue(5)
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().accept())
    actions["Random..."].trigger()
    assert window.editor.maze.width == 5 and "proved shortest" in planned(window)


@pytest.mark.slow
def test_presenting(opened):
    window = opened()
    planned(window)
    usual = window.fontInfo().pixelSize()
    keys(window, Key.Key_F11)
    assert window.isFullScreen() and not window.player.playing
    assert window.fontInfo().pixelSize() >= usual
    keys(window, Key.Key_End, Key.Key_PageUp, Key.Key_PageUp, Key.Key_PageDown)
    wait_until(lambda: not window.player.playing)
    assert window.player.position == 5
    keys(window, Key.Key_Escape)
    assert not window.isFullScreen()


def recorded(window):
    wait_until(lambda: not window.search.busy)
    return [lane.view for lane in window.search.lanes]


@pytest.mark.slow
def test_stepping_through_a_race(opened):
    window = opened(mode=SEARCH, rival="size")
    box, size = recorded(window)
    keys(window, Key.Key_PageDown, Key.Key_Right, Key.Key_Right, Key.Key_PageUp)
    assert (box.step, size.step) == (2, 2)
    window.search.speed.setValue(100)
    press(window, "Play")
    wait_until(lambda: size.step == 56)
    assert box.step == 35 and "6 moves, which is a shortest plan" in box.sentence
    assert not window.grab().isNull()


def calls_to(monkeypatch, owner, name):
    """The arguments, after the first, of every later call."""
    calls, real = [], getattr(owner, name)

    def spy(*arguments, **options):
        calls.append((*arguments[1:], *options.values()))
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, spy)
    return calls


@pytest.mark.slow
@pytest.mark.parametrize("rival", [None, "size"])
def test_the_frontier_plot_and_key_are_opened_by_mouse_or_key(opened, monkeypatch, rival):
    view, _ = recorded(window := opened(mode=SEARCH, rival=rival))
    texts = calls_to(monkeypatch, Brush, "text")

    def panels():
        texts.clear()
        view.grab()
        titles = ("Its successors", "Next on the frontier", "h against true cost", "pale:")
        return [any(call[1].startswith(title) for call in texts) for title in titles]

    assert panels() == [True, False, False, False]
    press(window, "Plot")
    assert panels() == [True, False, True, False]
    keys(window, Key.Key_F, Key.Key_P, Key.Key_K)
    assert panels() == [True, True, False, True]


@pytest.mark.slow
def test_the_tree_starts_large_and_each_edge_has_its_move(opened, monkeypatch):
    view, _ = recorded(window := opened(mode=SEARCH))
    labels = calls_to(monkeypatch, Brush, "labels")
    view.grab()
    first = view.tree.boxes[0].width()
    for step in (0, 3, 20):
        window.search.seek(step)
        view.grab()
        assert len(labels[-1][0]) == len(view.tree.boxes) - 1
        for point, label in labels[-1][0]:
            node = view.tree.node_at(point + QPointF(0, labels[-1][1]))
            (move,) = [name for name in oracle.STEP if name.startswith(label.lower())]
            before = view.replay.squares(view.replay.run.parent[node])
            assert oracle.ends(SMALL, [move], before) == view.replay.squares(node)
    assert first > 2 * view.tree.boxes[0].width() > 40


@pytest.mark.slow
def test_the_box_is_as_wide_as_it_says(opened, monkeypatch):
    view, _ = recorded(opened(mode=SEARCH))
    scenes = calls_to(monkeypatch, cards, "paint_scene")
    frames = calls_to(monkeypatch, Brush, "frame")
    view.grab()
    (box, *_, gap), cell = frames[0], scenes[0][0].cell
    assert (box.width() / cell, box.height() / cell, gap) == pytest.approx((3, 2, 0))


@pytest.mark.slow
@pytest.mark.parametrize(("node", "steps"), [(0, [0]), (2, [])])  # east is not explored yet
def test_a_clicked_state_has_its_own_successors(opened, monkeypatch, node, steps):
    view, _ = recorded(window := opened(mode=SEARCH))
    window.search.seek(1)
    view.grab()
    QTest.mouseClick(view, LEFT, pos=view.tree.boxes[node].center().toPoint())
    shown = calls_to(monkeypatch, cards, "paint_successors")
    view.grab()
    assert view.chosen == node and [call[-1] for call in shown] == steps


@pytest.mark.slow
def test_clicking_zooming_and_panning_the_tree(opened):
    view, _ = recorded(window := opened(mode=SEARCH))
    keys(window, Key.Key_End)
    view.grab()
    node = view.replay.run.explored[9]
    before = view.tree.boxes[node]
    QTest.mouseClick(view, LEFT, pos=before.center().toPoint())
    assert view.chosen == node and view.sentence.startswith("This state was reached by")
    view.tree.zoom_at(before.center(), 2)
    view.tree.pan(QPointF(10, 0))
    view.grab()
    after = view.tree.boxes[node]
    assert after.width() == pytest.approx(2 * before.width())
    assert (after.center() - before.center() - QPointF(10, 0)).manhattanLength() < 1


@pytest.mark.parametrize(
    ("body", "said"), [("1 / 0", "ZeroDivisionError"), ("hang()", "cancelled")]
)
@pytest.mark.slow
def test_a_students_heuristic_that_goes_wrong(opened, tmp_path, body, said):
    source = f"def hang():\n    while True: pass\ndef h(s): return {body} if len(s) < 3 else 0"
    (tmp_path / "mine.py").write_text(source)
    window = opened(mode=SEARCH, heuristic="mine.py:h")
    if said == "cancelled":
        wait_until(lambda: window.search.lanes[0].recorder.latest)
        press(window, "Cancel")
    view, _ = recorded(window)
    assert said in window.status.text() + view.sentence and not window.grab().isNull()


@pytest.mark.parametrize("option", ["--gif", "--search-gif"])
@pytest.mark.slow
def test_a_gif_is_one_size_at_any_scale(python, tmp_path, option):
    image, sizes = pytest.importorskip("PIL.Image"), set()
    for scale in "12":
        result = python(
            ROOT / "blindrobot.py", "plan", "small.maz", option, "a.gif", QT_SCALE_FACTOR=scale
        )
        assert "6 moves" in result.stdout and (tmp_path / "a.gif").stat().st_size < 5e6
        with image.open(tmp_path / "a.gif") as gif:
            sizes.add((gif.size, gif.n_frames >= 36))
    assert len(sizes) == 1 and sizes.pop()[1]
