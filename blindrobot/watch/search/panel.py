"""The Search tab: record one search or two in the background, and step through them together."""

from __future__ import annotations

from collections.abc import Callable

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QLabel, QSlider, QVBoxLayout, QWidget

from blindrobot.background import Background
from blindrobot.checks.loader import heuristic_names
from blindrobot.watch.search.recording import Recording, record
from blindrobot.watch.search.replay import Replay
from blindrobot.watch.search.view import EXTRAS, SearchView
from maze import Maze, Square
from maze_player.player import button

_ALONE = "nobody"


class _Lane:
    """One heuristic: its menu, its recording while that is being made, and its picture."""

    def __init__(self, choices: list[str], chosen: str) -> None:
        self.menu, self.view = QComboBox(), SearchView()
        self.menu.addItems(dict.fromkeys([*choices, chosen]))
        self.menu.setCurrentText(chosen)
        self.menu.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.recorder: Background[Recording] | None = None
        self.error = ""  # why there is no recording

    def start(self, maze: Maze, goal: Square | None, seconds: float) -> None:
        if self.recorder:
            self.recorder.cancel()
        name, self.error = self.menu.currentText(), ""
        self.recorder = None if name == _ALONE else Background(record, maze, goal, name, seconds)
        self.view.load(None)

    def poll(self) -> bool:
        """Whether a recording has just arrived."""
        if self.recorder is None:
            return False
        run = self.recorder.latest
        if not self.recorder.done:
            explored = len(run.explored) if run else 0
            self.view.load(None, f"Recording: {explored:,} explored. Cancel stops it.")
            return False
        stopped = run.stopped if run else "it was stopped before its first step"
        self.error = self.recorder.error
        why = (self.error or stopped).partition("\n")[0].rstrip(".")
        self.view.load(Replay(run) if run else None, f"Nothing to show: {why}.")
        self.recorder = None
        return True


class SearchPanel(QWidget):
    """Two lanes, and the controls that keep them at the same step."""

    def __init__(self, heuristic: str, rival: str | None, seconds: float) -> None:
        super().__init__()
        names = [*heuristic_names(), heuristic, *filter(None, [rival])]
        self.lanes = [_Lane(names, heuristic), _Lane([_ALONE, *names], rival or _ALONE)]
        self._seconds = seconds
        self._searched: tuple[Maze, Square | None] | None = None
        self.position = QSlider(Qt.Orientation.Horizontal)
        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.play_button = button("Play", self.toggle)
        self.extras = {name: QCheckBox(name) for name in EXTRAS}
        self._timer = QTimer(self)
        self._lay_out()
        self._timer.timeout.connect(self._tick)
        self.position.valueChanged.connect(self._show)
        self.position.sliderPressed.connect(self.pause)
        for box in self.extras.values():
            box.toggled.connect(self._open_extras)
        for lane in self.lanes:  # choosing a file's heuristic again reads the file again
            lane.menu.activated.connect(lambda _, lane=lane: self._record([lane]))

    def _lay_out(self) -> None:
        self.speed.setRange(-10, 130)  # every 10 doubles the speed
        self.speed.setValue(0)
        self.position.setMaximum(0)
        views, controls, choices = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        for lane, label in zip(self.lanes, ("Heuristic", "Race against")):
            views.addWidget(lane.view, 1)
            choices.addWidget(QLabel(label))
            choices.addWidget(lane.menu)
        choices.addWidget(QLabel("Speed"))
        choices.addWidget(self.speed, 1)
        for name, box in self.extras.items():
            box.setToolTip(f"Or press {name[0]}")
            box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            choices.addWidget(box)
        choices.addWidget(button("Refit the tree", self.refit))
        steps = [button("Restart", lambda: self.seek(0)), button("Back", lambda: self.step(-1))]
        for widget in (*steps, self.play_button, button("Step", lambda: self.step(1))):
            controls.addWidget(widget)
        controls.addWidget(self.position, 1)
        for slider in (self.position, self.speed):
            slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(views, 1)
        column.addLayout(controls)
        column.addLayout(choices)

    @property
    def busy(self) -> bool:
        return any(lane.recorder for lane in self.lanes)

    @property
    def trouble(self) -> str:
        """Why any recording ended early."""
        for lane in self.lanes:
            if lane.error:
                return lane.error
        runs = [lane.view.replay.run for lane in self.lanes if lane.view.replay]
        stops = [f"Stopped after {len(r.explored):,}: {r.stopped}." for r in runs if r.stopped]
        return " ".join([*stops, *dict.fromkeys(run.aside for run in runs)]).strip()

    def search(self, maze: Maze, goal: Square | None) -> None:
        """Record the searches of a maze, unless they are the ones on show."""
        if (maze, goal) != self._searched:
            self._searched = (maze, goal)
            self._record(self.lanes)

    def _record(self, lanes: list[_Lane]) -> None:
        for lane in lanes:
            if self._searched:
                lane.start(*self._searched, self._seconds)
        racing = self.lanes[1].menu.currentText() != _ALONE
        self.lanes[1].view.setVisible(racing)
        for lane in self.lanes:
            lane.view.racing = racing
        self._rewind()

    def cancel(self) -> None:
        """Stop recording, and show as much as has arrived."""
        for lane in self.lanes:
            if lane.recorder:
                lane.recorder.cancel()

    def poll(self) -> None:
        arrived = [lane.poll() for lane in self.lanes]
        if any(arrived):
            self._rewind()

    def _rewind(self) -> None:
        self.position.setMaximum(
            max(lane.view.replay.last if lane.view.replay else 0 for lane in self.lanes)
        )
        self.seek(0)

    def seek(self, step: int) -> None:
        self.pause()
        self.position.setValue(step)
        self._show()

    def step(self, count: int) -> None:
        self.seek(self.position.value() + count)

    def pause(self) -> None:
        self._timer.stop()
        self.play_button.setText("Play")

    def toggle(self) -> None:
        if self._timer.isActive():
            self.pause()
            return
        if self.position.value() == self.position.maximum():
            self.seek(0)
        self.play_button.setText("Pause")
        self._timer.start(0)

    def _tick(self) -> None:
        """Past 16 steps a second, some are skipped."""
        rate = 2 ** (self.speed.value() / 10)
        steps = max(round(rate / 16), 1)
        self._timer.setInterval(round(1000 * steps / rate))
        self.position.setValue(self.position.value() + steps)
        if self.position.value() == self.position.maximum():
            self.pause()

    def refit(self) -> None:
        for lane in self.lanes:
            if tree := lane.view.tree:
                tree.zoom, tree.is_held = 1, False
        self._show()

    def _open_extras(self) -> None:
        for lane in self.lanes:
            lane.view.opened = [name for name, box in self.extras.items() if box.isChecked()]
            lane.view.update()

    def _show(self) -> None:
        for lane in self.lanes:
            lane.view.seek(self.position.value())

    def handle_key(self, event: QKeyEvent) -> None:
        actions: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Space: self.toggle,
            Qt.Key.Key_Right: lambda: self.step(1),
            Qt.Key.Key_Left: lambda: self.step(-1),
            Qt.Key.Key_Home: lambda: self.seek(0),
            Qt.Key.Key_End: lambda: self.seek(self.position.maximum()),
            Qt.Key.Key_F: self.extras["Frontier"].toggle,
            Qt.Key.Key_P: self.extras["Plot"].toggle,
            Qt.Key.Key_K: self.extras["Key"].toggle,
        }
        if event.key() in actions:
            actions[event.key()]()
