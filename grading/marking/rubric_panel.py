"""The right of the marking window: a box for each item, and the other ways to give a mark."""

from __future__ import annotations

from collections.abc import Mapping

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from grading.storage.guide import Items
from self_check.definition.sections import TICK_KEYS


def label(text: str = "", bold: bool = False) -> QLabel:
    """It wraps, and shows its text as it is."""
    made = QLabel(text)
    made.setWordWrap(True)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setStyleSheet("font-weight: bold" if bold else "")
    return made


def key_button(text: str, key: str = "") -> QPushButton:
    """It shows its key, and leaves the keyboard to the window."""
    made = QPushButton(f"{text}  [{key}]" if key else text)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made


def row_of(*widgets: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    for widget in widgets:
        row.addWidget(widget)
    return row


def split(direction: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(direction)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setSizes(sizes.values())
    splitter.setChildrenCollapsible(False)
    return splitter


class _Item(QFrame):
    """A click anywhere on it ticks its box."""

    def __init__(self, words: str) -> None:
        super().__init__()
        self.setObjectName("item")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.box = QCheckBox()
        self.box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 5, 8, 5)
        layout.addWidget(self.box)
        layout.addWidget(label(words), 1)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton:
            self.box.click()


class RubricPanel(QScrollArea):
    """Only widgets. The window decides what they do."""

    ticked = pyqtSignal(str)  # the keys of all that are now ticked

    def __init__(self) -> None:
        super().__init__()
        self.question, self.message = label(bold=True), label(bold=True)
        self.boxes: dict[str, QCheckBox] = {}
        self.edit, self.keep = key_button("Edit items"), key_button("Keep the mark", "=")
        self.full = key_button("Full marks", "F or \N{UPWARDS ARROW}")
        self.none, self.half = key_button("No marks", "0"), key_button("Half", "H")
        self.same = key_button("")
        self.unmark = key_button("Unmark", "Del")
        self.points, self.out_of = QLineEdit(), QLabel()
        self.experiments, self.experiments_label = QLineEdit(), QLabel("experiments  [X]")
        self.comment, self.bank = QLineEdit(), QListWidget()
        self._items = QVBoxLayout()
        self._shown: Items = {}
        self._missed = QLabel("Tick what they missed")
        self._lay_out()

    def _lay_out(self) -> None:
        self.setWidget(inner := QWidget())
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet(
            "#item { background: palette(base); border: 1px solid palette(mid) }"
            "#item { border-radius: 5px } #item:hover { border-color: palette(highlight) }"
            "QCheckBox::indicator:unchecked { border: 1px solid gray; width: 11px; height: 11px }"
        )
        for widget in (self, self.bank):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for field in (self.points, self.experiments, self.comment):
            field.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.points.setPlaceholderText("Points  [digits]")
        self.comment.setPlaceholderText("A new comment  [C]")
        self.bank.setWordWrap(True)
        self.bank.setMinimumHeight(50)
        self.bank.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.bank.setToolTip("Click a comment to give it, or to take it off")
        self.message.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        heading = row_of(self._missed, self.edit)
        heading.setStretch(0, 1)
        column = QVBoxLayout(inner)
        column.setContentsMargins(4, 0, 0, 0)
        column.addWidget(self.question)
        column.addLayout(heading)
        column.addLayout(self._items)
        column.addLayout(row_of(self.full, self.half, self.none))
        column.addWidget(self.same)
        column.addWidget(self.keep)
        column.addLayout(row_of(self.points, self.out_of, self.unmark))
        column.addLayout(row_of(self.experiments_label, self.experiments))
        column.addWidget(self.message)
        column.addWidget(self.comment)
        column.addWidget(self.bank, 1)
        self.setMinimumWidth(inner.minimumSizeHint().width() + 20)  # with room for a scroll bar

    def show_items(self, items: Items, costs: Mapping[str, float], ticks: str) -> None:
        self._missed.setVisible(bool(items))
        if items != self._shown:
            self._rebuild(items)
        for key, box in self.boxes.items():
            box.setChecked(key in ticks)
            box.setText(f"[{key}]  \N{MINUS SIGN}{costs[key]:g}")

    def _rebuild(self, items: Items) -> None:
        for old in self.findChildren(_Item):
            old.setParent(None)
            old.deleteLater()
        self.boxes, self._shown = {}, dict(items)
        for key, (_, words) in items.items():
            self._items.addWidget(item := _Item(words))
            self.boxes[key] = item.box
            item.box.clicked.connect(lambda: self.ticked.emit(self.ticks()))

    def ticks(self) -> str:
        return "".join(key for key, box in self.boxes.items() if box.isChecked())


class ItemEditor(QDialog):
    """A row for each key. One with no words is no item."""

    saving = pyqtSignal()

    def __init__(self, parent: QWidget, items: Mapping[str, tuple[float, str]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Marking items")
        self.message = label(
            "A change updates everyone who has the item. Use an empty row to add one."
        )
        self.rows = {key: (QDoubleSpinBox(), QLineEdit()) for key in TICK_KEYS}
        grid = QGridLayout(self)
        for at, (key, (share, words)) in enumerate(self.rows.items()):
            share.setRange(0, 100)
            share.setSuffix("% off")
            share.setValue(items[key][0] if key in items else 25)
            words.setText(items[key][1] if key in items else "")
            words.setCursorPosition(0)
            for column, widget in enumerate((QLabel(key), share, words)):
                grid.addWidget(widget, at, column)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Save | kinds.Cancel)
        buttons.accepted.connect(self.saving)
        buttons.rejected.connect(self.reject)
        grid.addWidget(self.message, len(self.rows), 0, 1, 3)
        grid.addWidget(buttons, len(self.rows) + 1, 0, 1, 3)
        grid.setColumnStretch(2, 1)
        self.resize(760, self.sizeHint().height())

    def items(self) -> Items:
        typed = {
            key: (share.value(), " ".join(w.text().split()))
            for key, (share, w) in self.rows.items()
        }
        return {key: item for key, item in typed.items() if item[1]}
