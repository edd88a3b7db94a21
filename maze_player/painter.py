"""Paint one moment of a plan with PyQt6: the board, then the trail, then the dots."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QImage, QPainter, QPalette, QPen, QPolygonF

from maze_player.shown import COMPASS, Board, Square, bump, glide, slide, swell


@dataclass(frozen=True)
class Theme:
    """The colour of each thing that is painted, as "#rrggbb"."""

    floor: str
    line: str
    wall: str
    dot: str
    robot: str
    goal: str
    text: str
    faint: str = "#b4b8c2"
    box: str = "#c044d8"


_LIGHT = Theme("#fffdf8", "#ddd8cc", "#323c4d", "#1769d6", "#e8590c", "#1f9d55", "#4a5363")
_DARK = Theme(
    "#191e27", "#303846", "#77839a", "#62b0ff", "#ffa24d", "#4fd68a", "#c3cad6", "#4b5568"
)


def theme_for(palette: QPalette) -> Theme:
    """Light or dark colours, to match the system's."""
    return _DARK if palette.window().color().lightness() < 128 else _LIGHT


@dataclass
class Scene:
    """A belief state, part of the way through a move."""

    maze: Board
    state: Collection[Square]
    move: str | None = None
    progress: float = 0  # from 0 to 1
    trail: Sequence[Square] = ()  # the squares that one true robot has been on, latest last
    target: Square | None = None  # the goal
    colours: Mapping[Square, str] = field(default_factory=dict)  # for dots of another colour
    boxed: bool = False  # whether to draw the bounding box


@dataclass(frozen=True)
class Grid:
    """Where the maze's squares fall in a picture of a given size, in pixels."""

    maze: Board
    width: int
    height: int

    @property
    def margin(self) -> float:
        """The room for the axis labels, and the unit that other trimmings are sized in."""
        return max(24.0, min(self.width, self.height) / 16)

    @property
    def cell(self) -> float:
        """The side of one square."""
        across = (self.width - 4.2 * self.margin) / self.maze.width
        down = (self.height - 1.3 * self.margin) / self.maze.height
        return max(min(across, down, 6 * self.margin), 0.01)

    @property
    def board(self) -> QRectF:
        board = QRectF(0, 0, self.cell * self.maze.width, self.cell * self.maze.height)
        board.moveCenter(QPointF(self.width / 2 - self.margin, self.height / 2 - self.margin / 3))
        return board

    def centre(self, x: float, y: float) -> QPointF:
        # Pixels count downward, but y counts upward.
        return self.board.bottomLeft() + QPointF(x + 0.5, -y - 0.5) * self.cell

    def square_at(self, point: QPointF) -> Square | None:
        """The square under a point, or None outside the board."""
        offset = (point - self.board.bottomLeft()) / self.cell
        x, y = math.floor(offset.x()), math.floor(-offset.y())
        return (x, y) if 0 <= x < self.maze.width and 0 <= y < self.maze.height else None


def paint_scene(painter: QPainter, grid: Grid, scene: Scene, theme: Theme, density: float) -> None:
    """Paint everything. density is the screen's number of real pixels to each of Qt's."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.drawImage(0, 0, _board(grid, theme, density))
    _paint_compass(painter, grid, scene.move, theme)
    if scene.target is not None:
        _paint_target(painter, grid, scene.target, theme)
    _paint_dots(painter, grid, scene, theme, density)
    if scene.boxed and scene.state:
        _paint_box(painter, grid, scene, theme)
    if scene.trail:
        _paint_robot(painter, grid, scene, theme)


def dot_position(scene: Scene, square: Square) -> tuple[float, float]:
    """Where the dot that began this move on a square has got to."""
    if scene.move is None:
        return square
    is_blocked = slide(scene.maze, square, scene.move) == square
    distance = bump(scene.progress) if is_blocked else glide(scene.progress)
    dx, dy = COMPASS[scene.move]
    return (square[0] + dx * distance, square[1] + dy * distance)


def pen(colour: str, width: float) -> QPen:
    line = Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, line, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def write(painter: QPainter, centre: QPointF, text: str, size: float, colour: str) -> None:
    """Write text centred on a point."""
    font = QFont()
    font.setPixelSize(round(size))
    painter.setFont(font)
    painter.setPen(QColor(colour))
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
    painter.drawText(QRectF(centre, centre), flags, text)


def _clear_image(width: float, height: float, density: float) -> QImage:
    size = (math.ceil(width * density), math.ceil(height * density))
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(Qt.GlobalColor.transparent)
    return image


@lru_cache(maxsize=2)  # the board is the same in every frame, so paint it once
def _board(grid: Grid, theme: Theme, density: float) -> QImage:
    """A picture of the walls, the floor and the axes."""
    image = _clear_image(grid.width, grid.height, density)
    board, cell = grid.board, grid.cell
    gap = 1 if cell >= 0.4 * grid.margin else 0  # grid lines and dark walls drown small dots
    with QPainter(image) as painter:
        painter.fillRect(board, QColor(theme.line))
        for x in range(grid.maze.width):
            for y in range(grid.maze.height):
                box = QRectF(board.left() + x * cell, board.bottom() - (y + 1) * cell, cell, cell)
                if grid.maze.is_floor(x, y):
                    painter.fillRect(box.adjusted(0, 0, -gap, -gap), QColor(theme.floor))
                else:
                    painter.fillRect(box, QColor(theme.wall if gap else theme.faint))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(theme.wall, 3))
        painter.drawRect(board.adjusted(-1, -1, 1, 1))
        _paint_axes(painter, grid, theme)
    return image


def _paint_axes(painter: QPainter, grid: Grid, theme: Theme) -> None:
    size, away = grid.margin * 0.48, grid.margin * 0.55
    crowding = 2.2 * size / grid.cell  # how many squares one label needs
    every = 1 if crowding <= 1 else 5 * math.ceil(crowding / 5)
    for x in range(0, grid.maze.width, every):
        write(painter, grid.centre(x, -0.5) + QPointF(0, away), str(x), size, theme.text)
    for y in range(0, grid.maze.height, every):
        write(painter, grid.centre(-0.5, y) - QPointF(away, 0), str(y), size, theme.text)


def _paint_compass(painter: QPainter, grid: Grid, move: str | None, theme: Theme) -> None:
    """A compass rose, with the point for the current move lit up."""
    unit = grid.margin
    centre = QPointF(grid.board.right() + 1.65 * unit, grid.board.center().y())
    for name, (dx, dy) in COMPASS.items():
        colour = theme.robot if name == move else theme.text
        ahead, aside = QPointF(dx, -dy) * unit, QPointF(dy, dx) * unit
        base = centre + ahead * 0.2
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        corners = [centre, base + aside * 0.17, centre + ahead * 0.8, base - aside * 0.17]
        painter.drawPolygon(QPolygonF(corners))
        write(painter, centre + ahead * 1.12, name[0].upper(), unit * 0.48, colour)


def _paint_target(painter: QPainter, grid: Grid, square: Square, theme: Theme) -> None:
    half = QPointF(1, 1) * max(grid.cell * 0.42, 6)
    centre = grid.centre(*square)
    painter.setPen(pen(theme.goal, max(grid.cell * 0.06, 2)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(QRectF(centre - half, centre + half), half.x() / 3, half.x() / 3)


def _paint_box(painter: QPainter, grid: Grid, scene: Scene, theme: Theme) -> None:
    """It runs through the outermost dots, so that its sides are as long as the handout says."""
    centres = [grid.centre(*dot_position(scene, square)) for square in scene.state]
    painter.setPen(pen(theme.box, max(grid.cell * 0.05, 2)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QPolygonF(centres).boundingRect())


def _paint_dots(painter: QPainter, grid: Grid, scene: Scene, theme: Theme, density: float) -> None:
    """A dot for each square of the belief state, part of the way through the move."""
    cell, origin = grid.cell, grid.centre(0, 0)
    arrivals = Counter(slide(scene.maze, s, scene.move) for s in scene.state if scene.move)
    plain = max(0.28 * cell, min(0.45 * cell if len(scene.state) > 99 else cell, grid.margin / 5))
    for square in scene.state:
        x, y = dot_position(scene, square)
        radius = plain * (swell(scene.progress) if arrivals[square] > 1 else 1)
        dot = _dot(scene.colours.get(square, theme.dot), radius, density)
        left, top = origin.x() + x * cell - radius - 1, origin.y() - y * cell - radius - 1
        painter.drawImage(QPointF(left, top), dot)


@lru_cache(maxsize=32)  # stamping a ready-made dot is far quicker than drawing a circle
def _dot(colour: str, radius: float, density: float) -> QImage:
    image = _clear_image(2 * radius + 2, 2 * radius + 2, density)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(QPointF(radius + 1, radius + 1), radius, radius)
    return image


def _paint_robot(painter: QPainter, grid: Grid, scene: Scene, theme: Theme) -> None:
    """The one true robot, with a ring where it started and a line along its trail."""
    points = [grid.centre(*square) for square in scene.trail]
    points.append(grid.centre(*dot_position(scene, scene.trail[-1])))
    radius = max(grid.cell * 0.3, 5)
    painter.setPen(pen(theme.robot, max(grid.cell * 0.07, 2)))
    painter.setBrush(QColor(theme.floor))
    painter.drawPolyline(QPolygonF(points))
    painter.drawEllipse(points[0], radius / 3, radius / 3)
    painter.setPen(pen(theme.floor, radius / 8))
    painter.setBrush(QColor(theme.robot))
    painter.drawEllipse(points[-1], radius, radius)
