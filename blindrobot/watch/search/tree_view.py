"""Draw the search tree, through a camera that can be zoomed and moved."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QColor

from blindrobot.planners.belief_bits import NAMES
from blindrobot.watch.search.brush import RIGHT, Brush
from blindrobot.watch.search.replay import Replay

_WIDE, _HIGH = 0.84, 0.58  # a node's share of its place and of its row. Its move goes in the rest
_SMALLEST = 9  # pixels, below which a node is only a speck, and a letter can't be read
_EDGE = "#8a93a3"  # a grey that shows in both themes
MAX_NODES = 3000
_CUT = f"Past {MAX_NODES:,} nodes the tree is cut to this state's way, with its branches."


class Layout:
    """rows[g] lists the nodes from left to right, one unit apart."""

    def __init__(self, replay: Replay, nodes: Iterable[int], is_cut: bool = False) -> None:
        run, self.is_cut, self._run = replay.run, is_cut, replay.run
        self.rows: list[list[int]] = []
        for node in sorted(nodes):  # a parent was pushed before its children
            self.rows += [[] for _ in range(run.g[node] + 1 - len(self.rows))]
            self.rows[run.g[node]].append(node)
        self.place = {-1: 0}  # in its row
        for row in self.rows:
            row.sort(key=lambda node: self.place[run.parent[node]])
            self.place.update((node, place) for place, node in enumerate(row))
        self._lefts = [(1 - len(row)) / 2 for row in self.rows]

    def x(self, node: int) -> float:
        return self._lefts[self._run.g[node]] + self.place[node]

    def hang_from(self, spine: Sequence[int]) -> None:
        """Slide the rows of a wide tree so that one way down it is straight, and so in view."""
        above = 0
        for g, row in enumerate(self.rows):
            under = (node for node in row if self.place[self._run.parent[node]] >= above)
            above = self.place[spine[g] if g < len(spine) else next(under, row[-1])]
            self._lefts[g] = -above

    @property
    def span(self) -> tuple[float, float]:
        return min(self._lefts), max(self.x(row[-1]) for row in self.rows)

    def within(self, left: float, right: float, top: float, bottom: float) -> Iterator[int]:
        """The nodes in a rectangle, so that only what is visible need be drawn."""
        for g in range(max(int(top), 0), min(int(bottom) + 1, len(self.rows))):
            first, last = (int(edge - self._lefts[g] + 1) for edge in (left - 1, right))
            yield from self.rows[g][max(first, 0) : max(last, 0)]


def tree_at(replay: Replay, step: int) -> Layout:
    """The tree so far. Past the limit: the way to the current state, and what branches off it."""
    run = replay.run
    if (count := bisect_right(run.pushed, step)) <= MAX_NODES:
        return Layout(replay, range(count))
    spine = replay.way_to(run.explored[step])
    steps = [run.gone[node] for node in spine]
    children = (range(bisect_left(run.pushed, s), bisect_right(run.pushed, s)) for s in steps)
    layout = Layout(replay, [0, *(node for each in children for node in each)], is_cut=True)
    layout.hang_from(spine)
    return layout


class TreeView:
    """Paints the part of a replay's tree that is in view, and knows which node is where."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self.room, self._pitch = QRectF(), QPointF(1, 1)  # pixels for a place and for a row
        self._centre = QPointF()  # in places and rows
        self.boxes: dict[int, QRectF] = {}  # the nodes that were last drawn
        self.zoom, self.is_held = 1.0, False  # held: the user has put the camera somewhere

    def node_at(self, point: QPointF) -> int | None:
        return next((node for node, box in self.boxes.items() if box.contains(point)), None)

    def pan(self, pixels: QPointF) -> None:
        self._centre -= QPointF(pixels.x() / self._pitch.x(), pixels.y() / self._pitch.y())
        self.is_held = True

    def zoom_at(self, point: QPointF, factor: float) -> None:
        """What is under the point stays there."""
        factor = min(max(self.zoom * factor, 1 / 16), 12) / self.zoom
        self.pan((self.room.center() - point) * (1 - 1 / factor))
        self.zoom *= factor
        self._pitch *= factor

    def _aim(self, brush: Brush, layout: Layout, step: int) -> None:
        """Show the whole tree if it is legible so, and otherwise keep the current node in view."""
        current = self._replay.run.explored[step]
        tall = _WIDE / _HIGH / min(max(brush.aspect, 0.5), 2)  # a row's height, for a place's width
        to_fit_across = self.room.width() / max(map(len, layout.rows))
        to_fit_down = self.room.height() / len(layout.rows) / tall
        legible = min(max(0.45 * brush.across, 1.7), 4) * brush.unit
        if self._replay.is_end(step) and to_fit_down > 1.1 * brush.unit:
            legible = min(legible, to_fit_down)  # show the whole plan, if its moves can be read
        wide = min(max(min(to_fit_across, to_fit_down), legible), 8 * brush.unit)
        high = tall * min(max(to_fit_down, wide), 2 * wide)
        if wide > to_fit_across:
            layout.hang_from(self._replay.way_to(current))
        left, right = layout.span
        self._pitch = QPointF(wide, high) * self.zoom
        if not self.is_held:
            across, down = self._in_view()
            x = _kept_within(layout.x(current), left - 0.5, right + 0.5, across)
            x = layout.x(current) if right - left > 1.5 * across else x
            y = _kept_within(self._replay.run.g[current], -0.5, len(layout.rows) - 0.5, down)
            self._centre = QPointF(x, y)

    def _in_view(self) -> tuple[float, float]:
        """How many places across, and how many rows down, there is room for."""
        return self.room.width() / self._pitch.x(), self.room.height() / self._pitch.y()

    def _point(self, x: float, g: float) -> QPointF:
        offset = QPointF(x, g) - self._centre
        return self.room.center() + QPointF(
            offset.x() * self._pitch.x(), offset.y() * self._pitch.y()
        )

    def paint(self, brush: Brush, room: QRectF, step: int, chosen: int) -> None:
        """chosen is the node whose way from the start is lit."""
        layout, unit = tree_at(self._replay, step), brush.unit
        brush.painter.fillRect(room, QColor(brush.theme.floor))
        brush.frame(room, brush.theme.line, 0.06, gap=0)
        below = 1.5 if layout.is_cut else 0.3  # a cut tree has a line that says so
        self.room = room.adjusted(2.8 * unit, 0.3 * unit, -0.3 * unit, -below * unit)
        self._aim(brush, layout, step)
        across, down = self._in_view()
        half = QPointF(across + 1, down + 2) / 2
        first, last = self._centre - half, self._centre + half
        nodes = [*layout.within(first.x(), last.x(), first.y(), last.y() + 1)]
        lit = [node for node in self._replay.way_to(chosen) if node in layout.place]
        brush.painter.save()
        brush.painter.setClipRect(
            self.room.adjusted(-0.3 * unit, -0.3 * unit, 0.3 * unit, 0.3 * unit)
        )
        self._paint_edges(brush, layout, nodes, lit)
        self._paint_moves(brush, layout, nodes)
        self._paint_nodes(brush, layout, nodes, step)
        self._paint_frames(brush, lit if self._replay.is_end(step) else lit[-1:], step)
        brush.painter.restore()
        rows = range(max(int(first.y()), 0), min(int(last.y()) + 1, len(layout.rows)))
        self._paint_labels(brush, room, layout, rows)

    def _node_size(self, brush: Brush) -> QRectF:
        return brush.fitted(QRectF(0, 0, _WIDE * self._pitch.x(), _HIGH * self._pitch.y()))

    def _edge(self, layout: Layout, node: int, height: float, unit: float) -> list[QPointF]:
        """From the foot of a node's parent to the label over the node. height is a node's."""
        run, label = self._replay.run, min(unit, (self._pitch.y() - height) / 2)
        parent = self._point(layout.x(run.parent[node]), run.g[node] - 1)
        child = self._point(layout.x(node), run.g[node])
        return [parent + QPointF(0, height / 2), child - QPointF(0, height / 2 + label)]

    def _paint_edges(self, brush: Brush, layout: Layout, nodes: list[int], lit: list[int]) -> None:
        replay, run, height = self._replay, self._replay.run, self._node_size(brush).height()
        brush.painter.setRenderHint(brush.painter.RenderHint.Antialiasing, len(nodes) < 150)
        edges: dict[bool, list[QPointF]] = {False: [], True: []}  # by whether they are inconsistent
        for node in filter(None, nodes):
            edges[replay.is_inconsistent(run.parent[node], node)] += self._edge(
                layout, node, height, brush.unit
            )
        brush.hairlines(edges[False], _EDGE, dashed=False)
        brush.hairlines(edges[True], brush.warning, dashed=True)
        brush.painter.setRenderHint(brush.painter.RenderHint.Antialiasing)
        for node in filter(None, lit):
            brush.line(self._edge(layout, node, height, brush.unit), brush.theme.robot, 0.2)

    def _paint_moves(self, brush: Brush, layout: Layout, nodes: list[int]) -> None:
        """Name each edge's move at its lower end, where edges are apart: in full, if that fits."""
        run, height = self._replay.run, self._node_size(brush).height()
        pixels = min(0.85 * brush.unit, 0.8 * (self._pitch.y() - height))
        if pixels < _SMALLEST:
            return
        in_full = self._pitch.x() > 3.6 * pixels
        names = NAMES if in_full else [name[0].upper() for name in NAMES]
        above = QPointF(0, height / 2 + 0.65 * pixels)
        labels = [
            (self._point(layout.x(node), run.g[node]) - above, names[run.move[node]])
            for node in filter(None, nodes)
        ]
        brush.labels(labels, pixels)

    def _paint_nodes(self, brush: Brush, layout: Layout, nodes: list[int], step: int) -> None:
        run, size = self._replay.run, self._node_size(brush)
        self.boxes = {}
        for node in nodes:
            centre = self._point(layout.x(node), run.g[node])
            box = self.boxes[node] = size.translated(centre - size.center())
            explored = self._replay.is_explored(node, step)
            if max(size.width(), size.height()) < _SMALLEST:
                colour = brush.theme.dot if explored else brush.theme.faint
                brush.painter.fillRect(box, QColor(colour))
                continue
            brush.small_maze(box, run.state[node], 1 if explored else 0.5)
            if run.gone[node] <= step and not explored:
                brush.line([box.bottomLeft(), box.topRight()], brush.ink, 0.08)
            elif self._replay.overestimates(node):
                brush.triangle(box.topRight(), min(0.3 * brush.unit, size.width() / 5))

    def _paint_frames(self, brush: Brush, lit: list[int], step: int) -> None:
        for node in self.boxes.keys() & lit:
            brush.frame(self.boxes[node], brush.theme.robot, 0.15, gap=0.1)
        missed = self._replay.missed if self._replay.is_end(step) else None
        if missed is not None and (box := self.boxes.get(missed)):
            brush.ring(box.center(), 0.85 * max(box.width(), box.height()), brush.warning)

    def _paint_labels(self, brush: Brush, room: QRectF, layout: Layout, rows: range) -> None:
        unit = brush.unit
        every = int(1.1 * unit / self._pitch.y()) + 1
        for g in rows:
            box = QRectF(room.left(), self._point(0, g).y() - 0.6 * unit, 2.4 * unit, 1.2 * unit)
            fits = room.top() <= box.top() and box.center().y() <= self.room.bottom()
            if g % every == 0 and fits:
                brush.text(box, f"g {g}", RIGHT, 0.8)
        if layout.is_cut:
            strip = room.adjusted(unit / 2, room.height() - 1.2 * unit, -unit / 2, 0)
            brush.text(strip, _CUT, size=0.8)


def _kept_within(wanted: float, low: float, high: float, visible: float) -> float:
    """A centre for the camera, near the wanted one, that shows as little emptiness as it can."""
    if high - low <= visible:
        return (low + high) / 2
    return min(max(wanted, low + visible / 2), high - visible / 2)
