"""The window of blindrobot watch: the player, with panels to watch, try and edit a maze."""

from __future__ import annotations

from itertools import cycle

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QCloseEvent, QKeyEvent
from PyQt6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QTabBar, QVBoxLayout, QWidget

from blindrobot.planners import HEURISTICS, Plan
from blindrobot.planners.background import BackgroundPlanner
from blindrobot.planners.floor_routes import separate_parts
from blindrobot.watch.editor import Editor
from blindrobot.watch.trial import Trial
from maze import Maze, Square
from maze_window import HINT, application, show_until_closed
from maze_window.player import Player, button

WATCH, TRY, EDIT = range(3)

_CHOICES = {
    "Best in 10 s": {"planner": "auto"},
    "Exact": {"planner": "exact"},
    "Beam": {"planner": "beam"},
    "Merge pairs": {"planner": "pairs"},
    **{f"A*, {name} heuristic": {"planner": "astar", "heuristic": name} for name in HEURISTICS},
}
_PART_COLOURS = ("#2f86e0", "#e69f00", "#00a878", "#cc5fa0", "#d55e00", "#56b4e9", "#8f6fd8")


def watch(maze: Maze, goal: Square | None = None) -> None:
    """Open the window, and return when it is closed."""
    application()
    window = WatchWindow(maze, goal)
    window.resize(820, 760)
    show_until_closed(window)


class WatchWindow(QWidget):
    def __init__(self, maze: Maze, goal: Square | None = None) -> None:
        super().__init__()
        self.plan: Plan | None = None  # the chosen planner's result
        self.best: Plan | None = None  # the shortest plan that any planner found for this maze
        self.planner: BackgroundPlanner | None = None
        self._planned_for: tuple[Maze, Square | None] | None = None
        self.player = Player(maze, [maze.floor_squares()])
        self.editor, self.trial = Editor(maze, goal), Trial(self.player)
        self.modes, self.choice, self.status = QTabBar(), QComboBox(), QLabel()
        self.cancel_button = button("Cancel", self.cancel)
        self._hint = QLabel(HINT)
        self._lay_out()
        self.modes.currentChanged.connect(self._show_mode)
        self.choice.currentIndexChanged.connect(self._plan_again)
        self.editor.changed.connect(self._take_edit)
        self.player.view.clicked.disconnect()
        self.player.view.clicked.connect(self._click)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll)
        self._timer.start(40)
        self._take_edit()

    def _lay_out(self) -> None:
        for title in ("Watch", "Try it yourself", "Edit"):
            self.modes.addTab(title)
        self.modes.setDrawBase(False)
        self.choice.addItems(_CHOICES)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # keys come here, and go on by mode
        for widget in (self.modes, self.choice, self.player):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for label in (self.status, self._hint):
            label.setWordWrap(True)
        # Room for two lines, so that the board doesn't jump between clicks as the status changes.
        self.status.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 4)
        top, second, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.modes)
        top.addStretch()
        top.addWidget(QLabel("Planner"))
        top.addWidget(self.choice)
        second.addWidget(self.status, 1)
        second.addWidget(self.cancel_button)
        column.addLayout(top)
        column.addLayout(second)
        column.addWidget(self.player, 1)
        for panel in (self._hint, self.trial, self.editor):
            column.addWidget(panel)

    def cancel(self) -> None:
        """Stop planning, and use the best plan so far."""
        for planner in (self.planner, self.trial.finisher):
            if planner:
                planner.cancel()
        self._poll()

    def _take_edit(self) -> None:
        """Update the title, and plan again if the maze or the goal has changed."""
        maze, goal = self.editor.maze, self.editor.goal
        unsaved = " (unsaved)" if self.editor.unsaved else ""
        self.setWindowTitle(f"Blind Robot: {self.editor.file.name}{unsaved}")
        if (maze, goal) != self._planned_for:
            self._planned_for, self.best = (maze, goal), None
            self._parts = separate_parts(maze)
            colours = zip(self._parts, cycle(_PART_COLOURS)) if len(self._parts) > 1 else ()
            self.player.colours = {square: colour for part, colour in colours for square in part}
            self.trial.reset(maze, goal)
            self._plan_again()

    def _plan_again(self) -> None:
        if self.planner:
            self.planner.cancel()
        options = _CHOICES[self.choice.currentText()]
        self.plan = None
        self.planner = BackgroundPlanner(self.editor.maze, self.editor.goal, **options)
        self._show_mode()
        self._poll()

    def _poll(self) -> None:
        """Take up whatever the background planners have found."""
        if self.planner and self.planner.done:
            self.plan, self.planner = self.planner.latest, None
            found = [plan for plan in (self.plan, self.best) if plan and plan.moves is not None]
            self.best = min(found, key=lambda plan: len(plan.moves or []), default=None)
            if self.modes.currentIndex() == WATCH:
                self._show_mode()
        if self.modes.currentIndex() == TRY:
            self.trial.poll(self.best)
        self.status.setText(self._status())
        self.cancel_button.setEnabled(bool(self.planner or self.trial.finisher))

    def _status(self) -> str:
        if self.planner:
            so_far = self.planner.latest
            if so_far is None or so_far.moves is None:
                return f"Planning... Explored {so_far.explored if so_far else 0:,}."
            return f"Planning... {len(so_far.moves)} moves so far; {so_far.lower_bound} at least."
        if self.plan is None:
            return "Planning was stopped before it found anything."
        if self.plan.impossible:
            return f"{self.plan} Its {len(self._parts)} parts are shown in colour."
        unproved = " Not proved shortest." if self.plan.moves and not self.plan.shortest else ""
        return f"{self.plan}{unproved} Explored {self.plan.explored:,}."

    def _show_mode(self) -> None:
        """Show the chosen tab's panel, and give the player that tab's path."""
        mode, maze, goal = self.modes.currentIndex(), self.editor.maze, self.editor.goal
        for panel, its_mode in ((self._hint, WATCH), (self.trial, TRY), (self.editor, EDIT)):
            panel.setVisible(mode == its_mode)
        self.player.controls.setVisible(mode == WATCH)
        self.player.timeline.setVisible(mode != EDIT)
        if mode == EDIT:
            self.player.followed = None
        else:
            self.setFocus()
        if mode == TRY:
            self.trial.display(len(self.trial.moves))
        elif mode == WATCH and self.plan and self.plan.moves:
            self.player.load(maze, self.plan.path, self.plan.moves, goal)
            self.player.play()
        else:
            self.player.load(maze, [maze.floor_squares()], [], goal)

    def _click(self, square: Square) -> None:
        if self.modes.currentIndex() == EDIT:
            self.editor.click(square)
        else:
            self.player.follow(square)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and self.modes.currentIndex() == TRY:
            self.trial.handle_key(event)
            self._poll()
        elif self.modes.currentIndex() == WATCH:
            self.player.keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        if self.editor.may_discard():
            self.cancel()
            self._timer.stop()
            self.player.seek(0)
        elif event:
            event.ignore()
