"""The few kinds of mark that the search is drawn with. Each differs in shape as well as colour."""

from __future__ import annotations

from functools import lru_cache

from PyQt6.QtCore import QLineF, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPolygonF

from blindrobot.planners.belief_bits import BitMaze, Bits, cells_of
from maze_player.painter import Theme, pen, write

LEFT = Qt.AlignmentFlag.AlignLeft
CENTRE = Qt.AlignmentFlag.AlignHCenter
RIGHT = Qt.AlignmentFlag.AlignRight

_BINARY = bytes.maketrans(b"01", b"\0\1")


class Brush:
    """unit is the height of ordinary text. All else is sized by it, so any screen is filled."""

    def __init__(self, painter: QPainter, theme: Theme, unit: float, bits: BitMaze) -> None:
        self.painter, self.theme, self.unit, self._bits = painter, theme, unit, bits
        dark = QColor(theme.floor).lightness() < 128
        self.warning = "#ff8fd8" if dark else "#b0177f"
        self.ink = "#f2f4f8" if dark else "#161b24"
        self.across = bits.stride - 1  # the maze's width, in squares
        self.aspect = self.across / ((bits.length + 1) // bits.stride)

    def text(
        self,
        box: QRectF,
        words: str,
        align: Qt.AlignmentFlag = LEFT,
        size: float = 1,
        colour: str = "",
        bold: bool = False,
    ) -> None:
        """Plain text, wrapped, and made smaller if it would not fit its box."""
        font, flags = QFont(), align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        font.setBold(bold)
        for shrink in (1, 0.9, 0.8, 0.7, 0.6, 0.5):
            font.setPixelSize(max(round(self.unit * size * shrink), 6))
            needed = QFontMetricsF(font).boundingRect(box, flags, words)
            if needed.height() <= box.height() + 1 and needed.width() <= box.width() + 1:
                break
        self.painter.setFont(font)
        self.painter.setPen(QColor(colour or self.theme.text))
        self.painter.drawText(box, flags, words)

    def tag(self, centre: QPointF, words: str, colour: str) -> None:
        """A number on a patch of its own, to be read over a maze."""
        patch = QRectF(0, 0, self.unit * (0.7 * len(words) + 0.4), self.unit * 1.2)
        patch.moveCenter(centre)
        self.painter.fillRect(patch, QColor(self.theme.floor))
        self.frame(patch, colour, 0.08, gap=0)
        self.text(patch, words, CENTRE, colour=self.ink, bold=True)

    def labels(self, labels: list[tuple[QPointF, str]], pixels: float) -> None:
        """Many short words, each centred on a point, and hiding any line behind it."""
        self.painter.save()
        self.painter.setBackground(QColor(self.theme.floor))
        self.painter.setBackgroundMode(Qt.BGMode.OpaqueMode)
        for centre, words in labels:
            write(self.painter, centre, words, pixels, self.ink)
        self.painter.restore()

    def line(self, points: list[QPointF], colour: str, width: float, dashed: bool = False) -> None:
        self._use_pen(colour, width, dashed)
        self.painter.drawPolyline(QPolygonF(points))

    def hairlines(self, ends: list[QPointF], colour: str, dashed: bool) -> None:
        """A line between each two points, all in one call, which is far quicker."""
        if ends:
            self._use_pen(colour, 0, dashed)
            self.painter.drawLines(*map(QLineF, ends[::2], ends[1::2]))

    def frame(
        self, box: QRectF, colour: str, width: float, dashed: bool = False, gap: float = 0.15
    ) -> None:
        self._use_pen(colour, width, dashed)
        gap *= self.unit
        self.painter.drawRect(box.adjusted(-gap, -gap, gap, gap))

    def ring(self, centre: QPointF, radius: float, colour: str) -> None:
        self._use_pen(colour, 0.2, False)
        self.painter.drawEllipse(centre, radius, radius)

    def dot(self, centre: QPointF, radius: float, colour: str) -> None:
        self.painter.setPen(pen(colour, 2 * radius))
        self.painter.drawPoint(centre)

    def triangle(self, centre: QPointF, radius: float) -> None:
        """The sign of an overestimate."""
        self.painter.setPen(pen(self.theme.floor, 1))
        self.painter.setBrush(QColor(self.warning))
        corners = ((0, -1.1), (1, 0.7), (-1, 0.7))
        self.painter.drawPolygon(QPolygonF([centre + QPointF(*each) * radius for each in corners]))

    def _use_pen(self, colour: str, width: float, dashed: bool) -> None:
        line = pen(colour, max(width * self.unit, 1))
        line.setStyle(Qt.PenStyle.DotLine if dashed else Qt.PenStyle.SolidLine)
        self.painter.setPen(line)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)

    def fitted(self, room: QRectF) -> QRectF:
        """The largest box of the maze's shape in the middle of some room."""
        width = min(room.width(), room.height() * self.aspect)
        box = QRectF(0, 0, width, width / self.aspect)
        box.moveCenter(room.center())
        return box

    def small_maze(self, box: QRectF, state: Bits, opacity: float = 1) -> None:
        density = self.painter.deviceTransform().m11()
        size = (max(round(side * density), 1) for side in (box.width(), box.height()))
        image = _small_maze(self._bits, state, *size, self.theme)
        image.setDevicePixelRatio(density)
        self.painter.setOpacity(opacity)
        self.painter.drawImage(box.topLeft().toPoint(), image)  # whole pixels keep it sharp
        self.painter.setOpacity(1)


@lru_cache
def _colour_table(*colours: str) -> list[int]:
    """For the bytes "0", "1" and so on."""
    return [0] * ord("0") + [QColor(colour).rgb() for colour in colours]


@lru_cache(maxsize=1024)
def _small_maze(bits: BitMaze, state: Bits, width: int, height: int, theme: Theme) -> QImage:
    """Dots as in the player if there is room for them, and otherwise filled squares."""
    across, down = bits.stride - 1, (bits.length + 1) // bits.stride
    cell = width / across
    has_dots = cell >= 5
    # A byte for each square: "0" for a wall, "1" for floor, and "2" where the robot may be.
    floor = f"{bits.floor:0{bits.length + 1}b}".encode()
    filled = f"{0 if has_dots else state:0{bits.length + 1}b}".encode()
    total = int.from_bytes(floor, "little") + int.from_bytes(filled.translate(_BINARY), "little")
    pixels = total.to_bytes(bits.length + 1, "big")
    squares = QImage(pixels, across, down, bits.stride, QImage.Format.Format_Indexed8)
    wall = theme.wall if has_dots else theme.faint  # fainter, or walls would hide the state
    squares.setColorTable(_colour_table(wall, theme.floor, theme.dot))
    modes = Qt.TransformationMode
    mode = modes.SmoothTransformation if cell < 2 else modes.FastTransformation
    image = squares.mirrored().convertToFormat(QImage.Format.Format_RGB32)
    image = image.scaled(width, height, transformMode=mode)
    with QPainter(image) as painter:
        painter.setPen(QColor(theme.wall))
        painter.drawRect(0, 0, width - 1, height - 1)
        if has_dots:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.dot, 0.7 * cell))
            centres = (
                QPointF(x + 0.5, down - y - 0.5) * cell
                for x, y in map(bits.square, cells_of(state))
            )
            painter.drawPoints(QPolygonF([*centres]))
    return image
