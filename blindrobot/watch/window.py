"""The window of blindrobot watch: the player, with tabs to watch, try, edit and search a maze."""

from __future__ import annotations

from itertools import cycle

from PyQt6.QtCore import QEvent, QObject, Qt, QTimer
from PyQt6.QtGui import QCloseEvent, QFont, QFontDatabase, QKeyEvent, QMouseEvent, QResizeEvent
from PyQt6.QtWidgets import (
    QApplication,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from blindrobot.planners import HEURISTICS, Plan
from blindrobot.planners.belief_bits import separate_parts
from blindrobot.watch.editor import Editor, MazeMenu
from blindrobot.watch.search.panel import SearchPanel
from blindrobot.watch.search.recording import SECONDS
from blindrobot.watch.trial import BackgroundPlanner, Trial
from maze import Maze, Square
from maze_player.player import Player, button
from maze_player.shown import in_moves
from maze_player.window import HINT, application, show_until_closed

WATCH, TRY, EDIT, SEARCH = range(4)

_CHOICES = {
    "Best in the time": {"planner": "auto"},
    "Exact": {"planner": "exact"},
    "Beam": {"planner": "beam"},
    "Merge pairs": {"planner": "pairs"},
    **{f"A*, {name} heuristic": {"planner": "astar", "heuristic": name} for name in HEURISTICS},
}
_PART_COLOURS = ("#2f86e0", "#e69f00", "#00a878", "#cc5fa0", "#d55e00", "#56b4e9", "#8f6fd8")
_SEARCH_HINT = "Each small maze is a belief state. In the tree: scroll, drag, or click one."
_CLICKER: dict[int, Qt.Key] = {
    Qt.Key.Key_PageDown: Qt.Key.Key_Right,
    Qt.Key.Key_PageUp: Qt.Key.Key_Left,
}


def watch(
    maze: Maze,
    goal: Square | None = None,
    *,
    heuristic: str | None = None,
    rival: str | None = None,
    seconds: float | None = None,
    present: bool = False,
) -> None:
    """Open the window, and return when it is closed. With a heuristic, it opens on Search."""
    application()
    window = WatchWindow(maze, goal, heuristic or "box", rival, seconds)
    window.resize(1100 if heuristic else 860, 780)
    window.modes.setCurrentIndex(SEARCH if heuristic else WATCH)
    window.present(present)
    show_until_closed(window)


class WatchWindow(QWidget):
    """Shows one tab at a time, and plans again whenever the maze or the goal changes."""

    def __init__(
        self,
        maze: Maze,
        goal: Square | None = None,
        heuristic: str = "box",
        rival: str | None = None,
        seconds: float | None = None,
    ) -> None:
        super().__init__()
        self._seconds = seconds or 10
        self.plan: Plan | None = None  # the chosen planner's result
        self.best: Plan | None = None  # the shortest plan that any planner found for this maze
        self.planner: BackgroundPlanner | None = None
        self._error = ""  # why the chosen planner could not run
        self._planned_for: tuple[Maze, Square | None] | None = None
        self.player = Player(maze, [maze.floor_squares()])
        self.editor, self.trial = Editor(maze, goal), Trial(self.player, self._seconds)
        self.search = SearchPanel(heuristic, rival, seconds or SECONDS)
        self.mazes = MazeMenu(self.editor)
        self._planner_label = QLabel("Planner")
        self.modes, self.choice, self.status = QTabBar(), QComboBox(), QLabel()
        self.cancel_button = button("Cancel", self.cancel)
        self._hint = QLabel(HINT)
        self._lay_out()
        self.modes.currentChanged.connect(self._show_mode)
        self.choice.currentIndexChanged.connect(self._plan_again)
        self.editor.changed.connect(self._take_edit)
        self.player.view.clicked.disconnect()
        self.player.view.clicked.connect(self._click)
        self.player.view.installEventFilter(self)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll)
        self._timer.start(40)
        self._take_edit()

    def _lay_out(self) -> None:
        for title in ("Watch", "Try it yourself", "Edit", "Search"):
            self.modes.addTab(title)
        self.modes.setDrawBase(False)
        self.choice.addItems(_CHOICES)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # keys come here, and go on by mode
        for widget in (self.modes, self.choice, self.player):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for label in (self.status, self._hint):
            label.setWordWrap(True)
        self.status.setTextFormat(Qt.TextFormat.PlainText)  # it may quote a student's error
        top, second, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.modes)
        top.addStretch()
        top.addWidget(self._planner_label)
        top.addWidget(self.choice)
        top.addWidget(self.mazes)
        second.addWidget(self.status, 1)
        second.addWidget(self.cancel_button)
        column.addLayout(top)
        column.addLayout(second)
        column.addWidget(self.player, 1)
        column.addWidget(self.search, 1)
        for panel in (self._hint, self.trial, self.editor):
            column.addWidget(panel)

    def cancel(self) -> None:
        """Stop planning, and use the best plan so far."""
        for planner in (self.planner, self.trial.finisher):
            if planner:
                planner.cancel()
        self.search.cancel()
        self._poll()

    def _take_edit(self) -> None:
        """Update the title, and plan again if the maze or the goal has changed."""
        maze, goal = self.editor.maze, self.editor.goal
        unsaved = " (unsaved)" if self.editor.unsaved else ""
        self.setWindowTitle(f"Blind Robot: {self.editor.file.name}{unsaved}")
        if self.editor.painting is not None:  # planning waits for the end of the stroke
            self._show_mode()
        elif (maze, goal) != self._planned_for:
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
        self.planner = BackgroundPlanner(
            self.editor.maze, self.editor.goal, seconds=self._seconds, **options
        )
        self._show_mode()
        self._poll()

    def _poll(self) -> None:
        """Take up whatever the background planners have found."""
        if self.planner and self.planner.done:
            self.plan, self._error, self.planner = self.planner.latest, self.planner.error, None
            found = [plan for plan in (self.plan, self.best) if plan and plan.moves is not None]
            self.best = min(
                found, key=lambda plan: (len(plan.moves or []), -plan.lower_bound), default=None
            )
            if self.modes.currentIndex() == WATCH:
                self._show_mode()
        if self.modes.currentIndex() == TRY:
            self.trial.poll(self.best)
        self.search.poll()
        searching = self.modes.currentIndex() == SEARCH
        self.status.setText(self.search.trouble or _SEARCH_HINT if searching else self._status())
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self.status.setFont(fixed if "\n" in self.status.text() else QFont())  # for a drawn mistake
        busy = self.search.busy if searching else self.planner or self.trial.finisher
        self.cancel_button.setEnabled(bool(busy))
        # In a lecture the search's own sentence is enough, and the room is better spent on it.
        quiet = searching and self.isFullScreen() and not (busy or self.search.trouble)
        for widget in (self.status, self.cancel_button):
            widget.setHidden(quiet)

    def _status(self) -> str:
        is_astar = self.choice.currentText().startswith("A*")
        if self.planner:
            return _while_planning(self.planner.latest, is_astar)
        return self._error or _when_planned(self.plan, self.best, is_astar, len(self._parts))

    def _show_mode(self) -> None:
        """Show the chosen tab's panel, and give the player that tab's path."""
        mode, maze, goal = self.modes.currentIndex(), self.editor.maze, self.editor.goal
        panels = {WATCH: self._hint, TRY: self.trial, EDIT: self.editor, SEARCH: self.search}
        for its_mode, panel in panels.items():
            panel.setVisible(mode == its_mode)
        for widget in (self.player, self.choice, self._planner_label):
            widget.setVisible(mode != SEARCH)
        # Room for two lines, so that the board doesn't jump between clicks as the status changes.
        two_lines = 2 * self.fontMetrics().lineSpacing() + 4
        self.status.setMinimumHeight(0 if mode == SEARCH else two_lines)
        self.search.pause()
        self.player.controls.setVisible(mode == WATCH)
        self.player.timeline.setVisible(mode != EDIT)
        if mode == EDIT:
            self.player.followed = None
        else:
            self.setFocus()
        if mode == SEARCH:
            self.search.search(maze, goal)
        elif mode == TRY:
            self.trial.display(len(self.trial.moves))
        elif mode == WATCH and self.plan and self.plan.moves:
            self.player.load(maze, self.plan.path, self.plan.moves, goal)
            if not self.isFullScreen():
                self.player.play()
        else:
            self.player.load(maze, [maze.floor_squares()], [], goal)

    def _click(self, square: Square) -> None:
        if self.modes.currentIndex() == EDIT:
            self.editor.click(square)
        else:
            self.player.follow(square)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """The player's view reports clicks. The editor needs drags too."""
        if isinstance(event, QMouseEvent) and self.editor.painting is not None:
            if event.type() == QEvent.Type.MouseButtonRelease:
                self.editor.release()
            elif square := self.player.view.grid().square_at(event.position()):
                self.editor.drag(square)
        return False

    def present(self, on: bool) -> None:
        """Fill the screen, paused, or go back to a window."""
        if on and (screen := self.screen()):
            self._windowed = self.size()
            self.resize(screen.size())  # for a desktop with no window manager to do it
            self.setWindowState(Qt.WindowState.WindowFullScreen)
            self.player.seek(self.player.position)
            self.search.pause()
        elif self.isFullScreen():
            self.setWindowState(Qt.WindowState.WindowNoState)
            self.resize(self._windowed)
        self.resizeEvent(None)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """On a full screen, text grows with the screen, to be read from the back."""
        font, large = QApplication.font(), QFont(self.font().family(), 16)
        if self.isFullScreen():
            font.setPixelSize(max(min(self.height() // 48, self.width() // 64), 13))
            large.setPixelSize(2 * font.pixelSize())
        self.setFont(font)
        self.player.note_label.setFont(large)
        for label in (self.player.count_label, self.player.squares_label, self.player.move_label):
            large.setBold(label is self.player.move_label)
            label.setFont(large)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event is None:
            return
        mode, key = self.modes.currentIndex(), event.key()
        stepping = QKeyEvent(event.type(), _CLICKER.get(key, key), event.modifiers())
        if key in (Qt.Key.Key_F11, Qt.Key.Key_Escape):
            self.present(key == Qt.Key.Key_F11 and not self.isFullScreen())
        elif mode == TRY:
            self.trial.handle_key(event)
            self._poll()
        elif mode == SEARCH:
            self.search.handle_key(stepping)
        elif mode == WATCH:
            self.player.keyPressEvent(stepping)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        if self.editor.may_discard():
            self.cancel()
            self._timer.stop()
            self.player.seek(0)
            self.search.pause()
        elif event:
            event.ignore()


def _while_planning(so_far: Plan | None, is_astar: bool) -> str:
    if so_far is None or so_far.moves is None:
        return f"Planning... {_explored(so_far, is_astar)}"
    return f"Planning... {in_moves(len(so_far.moves))} so far; {so_far.lower_bound} at least."


def _when_planned(plan: Plan | None, best: Plan | None, is_astar: bool, parts: int) -> str:
    """best is the shortest plan that any planner has found for this maze."""
    if plan is None:
        return "Planning was stopped before it found anything."
    if plan.impossible:
        return f"{plan} Its {parts} parts are shown in colour."
    explored = _explored(plan, is_astar)
    if plan.shortest or not plan.moves:
        return f"{plan} {explored}".rstrip()
    if best and best.shortest:
        proved = f"{best.lower_bound} moves were proved shortest"
        return f"{in_moves(len(plan.moves))}, ending on {plan.end}; {proved}. {explored}"
    return f"{plan} Not proved shortest. {explored}"


def _explored(plan: Plan | None, is_astar: bool) -> str:
    """Only A* explores belief states. The other planners' counts would not compare with it."""
    return f"A* explored {plan.explored if plan else 0:,} belief states." if is_astar else ""
