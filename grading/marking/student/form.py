"""The middle of the view of one student: their holds, their scores and their adjustments."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

from PyQt6.QtCore import QEvent, QObject, pyqtSignal
from PyQt6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QFrame,
    QGridLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from grading.finishing.holds import Hold, Reason
from grading.marking.rubric_panel import key_button, label, row_of
from grading.marking.student.dossier import Dossier
from grading.marking.student.remedies import Figure, Remedy, remedies, take_back


@dataclass
class Typed:
    """What a person has typed about one student, and has not yet been saved."""

    points: dict[str, str] = field(default_factory=dict)  # both by item
    comments: dict[str, str] = field(default_factory=dict)
    adjustment: str = ""
    reason: str = ""
    for_the_group: bool = False

    def __bool__(self) -> bool:
        return bool(self.points or self.comments or self.adjustment or self.reason)

    def apply(self, dossier: Dossier) -> None:
        for item, text in self.points.items():
            dossier.give(item, text)
        for item, text in self.comments.items():
            dossier.comment(item, text)
        if self.adjustment or self.reason:
            dossier.adjust(self.adjustment, self.reason, self.for_the_group)


class Form(QWidget):
    """It is made afresh after each change, and writes what is typed into `typed`."""

    chosen = pyqtSignal(str)  # an item, to be shown
    entered = pyqtSignal()
    pressed = pyqtSignal(object)  # a Remedy or a Figure

    def __init__(self, dossier: Dossier, typed: Typed, item: str) -> None:
        super().__init__()
        self._dossier, self._typed = dossier, typed
        self.fields: dict[str, QLineEdit] = {}
        self._radios, self._items = QButtonGroup(self), [each.item for each in dossier.scores]
        self.setStyleSheet("#hold { border: 2px solid #c77700; border-radius: 5px }")
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 4, 0)
        if dossier.standing.is_zeroed:
            self._add_box("They get 0 for the work, as you chose", "", [take_back(dossier)])
        if dossier.standing.is_left:
            self._add_box("No grade is sent, as you chose", "", [take_back(dossier)])
        else:
            for hold in dossier.standing.holds:
                self._add_hold(hold)
        self._add_scores(item)
        self._add_adjustments()
        self._column.addStretch()

    def resume(self, item: str) -> None:
        """Give the keys back to what was being typed in the form that this replaces."""
        if self._typed.adjustment or self._typed.reason:
            (self.reason if self._typed.adjustment else self.adjustment).setFocus()
        elif item in self.fields:
            self.fields[item].setFocus()
            self.fields[item].selectAll()

    def _add_hold(self, hold: Hold) -> None:
        detail = hold.detail
        if hold.reason is Reason.UNMARKED:
            detail = " ".join([*self._unmarked(), self._dossier.standing.record.gaps])
        self._add_box(f"Held. {hold.reason.value[0]}", detail, [*remedies(self._dossier, hold)])

    def _unmarked(self) -> list[str]:
        final = self._dossier.standing.final
        items = [item for item in self._items if not final or item in final.unmarked]
        return [f"A mark is needed for: {', '.join(items)}."] if items else []

    def _add_box(self, title: str, detail: str, buttons: list[Remedy | Figure]) -> None:
        box = QFrame()
        box.setObjectName("hold")
        inside = QVBoxLayout(box)
        inside.addWidget(label(title, bold=True))
        if detail.strip():
            inside.addWidget(label(detail.strip()))
        for remedy in buttons:
            inside.addWidget(self._button(remedy))
        self._column.addWidget(box)

    def _button(self, remedy: Remedy | Figure) -> QPushButton:
        button = key_button(remedy.words.replace("&", "&&"))  # a lone & would vanish from a name
        button.clicked.connect(lambda: self.pressed.emit(remedy))
        return button

    def _add_scores(self, chosen: str) -> None:
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for at, score in enumerate(self._dossier.scores):
            radio = QRadioButton(score.item)
            radio.setChecked(score.item == chosen)
            self._radios.addButton(radio, at)
            points = self.fields[score.item] = self._field(score.otherwise, width=60)
            points.setText(self._typed.points.get(score.item, score.given))
            points.textEdited.connect(partial(self._note_points, score.item))
            points.installEventFilter(self)
            remark = label(score.remark + (", with a comment" if score.comment else ""))
            for column, widget in enumerate(
                [radio, points, QLabel(f"of {score.out_of:g}"), remark]
            ):
                grid.addWidget(widget, at, column)
        grid.setColumnStretch(3, 1)
        self._radios.idClicked.connect(lambda at: self.chosen.emit(self._items[at]))
        self._column.addLayout(grid)

    def _note_points(self, item: str, text: str) -> None:
        self._typed.points[item] = text

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """Whoever types a mark should be looking at the work that it is for."""
        if event and event.type() == QEvent.Type.FocusIn:
            at = [*self.fields.values()].index(watched)  # type: ignore[arg-type]
            self._radios.buttons()[at].click()
        return False

    def _field(self, hint: str, width: int = 0) -> QLineEdit:
        made = QLineEdit()
        made.setPlaceholderText(hint)
        made.returnPressed.connect(self.entered)
        if width:
            made.setFixedWidth(width)
        return made

    def _add_adjustments(self) -> None:
        dossier, typed = self._dossier, self._typed
        self._column.addWidget(label("Adjustments", bold=True))
        for place, row in enumerate(dossier.adjustments):
            whose = "" if dossier.is_their_own(row) else " (for the whole group)"
            remove = Remedy("Remove", partial(Dossier.remove_adjustment, place=place))
            line = row_of(label(f"{row.points}{whose}: {row.comment}"), self._button(remove))
            line.setStretch(0, 1)
            self._column.addLayout(line)
        self.adjustment, self.reason = self._field("+ or -", 60), self._field("The reason")
        self.adjustment.setText(typed.adjustment)
        self.reason.setText(typed.reason)
        self.adjustment.textEdited.connect(self._note_adjustment)
        self.reason.textEdited.connect(self._note_adjustment)
        add = key_button("Add")
        add.clicked.connect(self.entered)
        self._column.addLayout(row_of(self.adjustment, self.reason, add))
        self.everyone = QCheckBox("For the whole group")
        self.everyone.setChecked(typed.for_the_group)
        self.everyone.toggled.connect(self._note_adjustment)
        if dossier.group:
            self._column.addWidget(self.everyone)

    def _note_adjustment(self) -> None:
        self._typed.adjustment, self._typed.reason = self.adjustment.text(), self.reason.text()
        self._typed.for_the_group = self.everyone.isChecked()
