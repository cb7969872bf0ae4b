"""Paints a partition at any size: its key, axes, regions and dots."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QLinearGradient, QPainter, QPen

from core.explanation.axis import Axis
from core.explanation.partition import Partition
from gui.controls.item_views import LEFT, RIGHT
from gui.panels.partition.shading import Shading
from gui.style.theme import colours, font, scaled, theme

_CENTRE = Qt.AlignmentFlag.AlignCenter
_ELIDE = Qt.TextElideMode.ElideRight
_GAP = 5
_FADED = 0.22


class Drawing:
    def __init__(self, partition: Partition, shading: Shading, size: QSize) -> None:
        self.partition, self._shading, self._size = partition, shading, size
        self._font = font(11)
        self._metrics = QFontMetrics(self._font)
        line = self._line = self._metrics.height() + 2
        across = partition.across
        names = [] if across.scale else [self._width(text) + _GAP for _, text in across.ticks(0)]
        band = size.width() * 0.8 / max(len(names), 1)
        self._is_upright = band < min(max(names, default=0), 4 * line)  # bands' names, to fit
        self._tick_height = min(max(names), size.height() // 4) if self._is_upright else line
        top, bottom = line + _GAP, self._tick_height + line + 2
        self._up_ticks = partition.up.ticks((size.height() - top - bottom) // (2 * line))
        widest = max((self._width(text) for _, text in self._up_ticks), default=0)
        left = line + 2 * _GAP + min(widest, size.width() // 4)
        self.frame = QRect(
            left, top, max(size.width() - left - _GAP, 1), max(size.height() - top - bottom, 1)
        )
        dots, room = partition.dots, self.frame.width() * self.frame.height()
        self.dot_x, self.dot_y = self._x(dots.x), self._y(dots.y)
        radius = np.clip(math.sqrt(room / (len(dots.x) + 1)) / 7, 1.3, 4.5 * theme().scale)
        self.radii = radius * np.sqrt(dots.weights.clip(0.2, 9))

    def paint(self, painter: QPainter, selected: int = 0) -> None:
        """The rows that do not pass through the `selected` node are faded."""
        ratio = painter.device().devicePixelRatio()
        pixels = self.frame.size() * ratio
        regions = self._shading.image(pixels.width(), pixels.height(), max(round(ratio), 1))
        painter.drawImage(self.frame, regions)
        painter.setFont(self._font)
        self._paint_axes(painter)
        self._paint_key(painter)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.frame)
        self._paint_dots(painter, selected)
        if self.partition.is_step_function:
            self._paint_steps(painter)
        painter.restore()

    def outline(self, painter: QPainter, node: int, colour: QColor) -> None:
        """Around the part of the plane that can reach a node."""
        across, up = self.partition.extent(node)
        boxes = [
            QRectF(left, high, right - left, low - high)
            for left, right in self._x(_runs(self.partition.across, across)).tolist()
            for low, high in self._y(_runs(self.partition.up, up)).tolist()
        ]
        painter.setPen(QPen(colour, scaled(2), j=Qt.PenJoinStyle.MiterJoin))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRects(boxes)

    def place(self, point: QPointF) -> tuple[float, float]:
        frame = QRectF(self.frame)
        across, up = point.x() - frame.left(), frame.bottom() - point.y()
        return across / frame.width(), up / frame.height()

    def _x(self, places: np.ndarray) -> np.ndarray:
        return self.frame.left() + places * self.frame.width()

    def _y(self, places: np.ndarray) -> np.ndarray:
        return self.frame.top() + (1 - places) * self.frame.height()

    def _paint_dots(self, painter: QPainter, selected: int) -> None:
        dots, surface = self.partition.dots, colours().surface
        inside = self.partition.model.tree.shape.contains(selected, dots.ends)
        rim = QPen(surface, 0.8) if np.median(self.radii) > 2.5 else QPen(Qt.PenStyle.NoPen)
        tones = self._shading.dots.astype(int).tolist()
        x, y, radii = self.dot_x.tolist(), self.dot_y.tolist(), self.radii.tolist()
        for dot in np.argsort(inside, kind="stable").tolist():
            tone, is_ring = QColor(*tones[dot]), dots.is_held_out[dot]
            painter.setOpacity(0.9 if inside[dot] else _FADED)
            painter.setPen(QPen(tone, radii[dot] / 2) if is_ring else rim)
            painter.setBrush(surface if is_ring else tone)
            painter.drawEllipse(QPointF(x[dot], y[dot]), radii[dot], radii[dot])
        painter.setOpacity(1)

    def _paint_steps(self, painter: QPainter) -> None:
        across, up = self.partition.across, self.partition.up
        assert up.scale is not None
        x = self._x(across.edges).tolist()
        y = self._y(up.places(self.partition.values[0].clip(*up.scale))).tolist()
        risers = range(across.band_count + 1, len(y))  # bands have no order to step through
        painter.setPen(QPen(colours().accent, 1))
        painter.drawLines([QLineF(x[cell], y[cell - 1], x[cell], y[cell]) for cell in risers])
        painter.setPen(QPen(colours().accent, scaled(3), c=Qt.PenCapStyle.FlatCap))
        painter.drawLines(
            [QLineF(x[cell], y[cell], x[cell + 1], y[cell]) for cell in range(len(y))]
        )

    def _paint_axes(self, painter: QPainter) -> None:
        frame, line = QRectF(self.frame), self._line
        across, up = self.partition.across, self.partition.up
        painter.setPen(colours().edge)
        painter.drawRect(frame)
        for x in self._x(across.edges[1 : across.band_count + 1]).tolist():
            painter.drawLine(QLineF(x, frame.bottom(), x, frame.bottom() + _GAP))
        for y in self._y(up.edges[1 : up.band_count + 1]).tolist():
            painter.drawLine(QLineF(frame.left() - _GAP, y, frame.left(), y))
        painter.setPen(colours().muted)
        beside = [(float(self._y(np.array(place))), text) for place, text in self._up_ticks]
        self._stack(painter, beside, line + _GAP, frame.left() - _GAP + 1)
        if not self._is_upright:
            self._paint_ticks_across(painter)
        painter.setPen(colours().text)
        below = QRectF(frame.left(), frame.bottom() + self._tick_height + 2, frame.width(), line)
        self._write(painter, below, across.feature.name, _CENTRE)
        painter.save()
        painter.rotate(-90)
        self._write(painter, QRectF(-frame.bottom(), 0, frame.height(), line), up.feature.name)
        if self._is_upright:
            painter.setPen(colours().muted)
            under = [(float(self._x(np.array(place))), text) for place, text in across.ticks(0)]
            self._stack(painter, under, -below.top(), -frame.bottom() - 3)
        painter.restore()

    def _stack(
        self, painter: QPainter, texts: list[tuple[float, str]], left: float, right: float
    ) -> None:
        """Write texts at these heights, leaving out any that would touch the last."""
        last, line = math.inf, self._line
        for y, text in texts:
            if abs(y - last) >= 0.7 * line:
                self._write(painter, QRectF(left, y - line / 2, right - left, line), text, RIGHT)
                last = y

    def _paint_ticks_across(self, painter: QPainter) -> None:
        """A band's name is shortened to fit it; a value that would touch the last is left out."""
        axis, top = self.partition.across, self.frame.bottom() + 3
        widest = max((self._width(text) for _, text in axis.ticks(4)), default=0)
        ticks, free = axis.ticks(self.frame.width() // (widest + 2 * self._line)), -math.inf
        for place, text in ticks:
            width = self._width(text) + 2
            if not axis.scale:
                width = min(width, self.frame.width() // len(ticks) - _GAP)
            left = float(self._x(np.array(place))) - width / 2
            if left >= free and left + width <= self._size.width():
                self._write(painter, QRectF(left, top, width, self._line), text)
                free = left + width + _GAP - 1

    def _paint_key(self, painter: QPainter) -> None:
        shading, line = self._shading, self._line
        left, right = float(self.frame.left()), float(self.frame.right())
        painter.setPen(colours().text)
        if shading.ramp:
            bar, (low, high) = scaled(48), shading.ramp_ends
            end = right - self._width(high) - 2
            self._write(painter, QRectF(end, 0, right - end, line), high)
            area = QRectF(end - _GAP - bar, line / 4, bar, line / 2)
            _fill_ramp(painter, area, shading.ramp)
            end = area.left() - _GAP
            right = end - min(self._width(low) + 2, (end - left) / (2 if shading.swatches else 1))
            self._write(painter, QRectF(right, 0, end - right, line), low, RIGHT)
        for index, (label, colour) in enumerate(shading.swatches):
            width, rest = min(self._width(label) + 2, scaled(120)), len(shading.swatches) - index
            if left + line + width + (rest > 1) * 2 * line > right:
                self._write(painter, QRectF(left, 0, right - left, line), f"+{rest:,}", LEFT)
                break
            painter.fillRect(QRectF(left, line * 0.2, line * 0.6, line * 0.6), QColor(colour))
            self._write(painter, QRectF(left + line * 0.85, 0, width, line), label, LEFT)
            left += width + line * 1.5

    def _write(
        self, painter: QPainter, area: QRectF, text: str, alignment: Qt.AlignmentFlag = _CENTRE
    ) -> None:
        text, room = " ".join(text[:200].splitlines()), int(area.width())
        painter.drawText(area, alignment, self._metrics.elidedText(text, _ELIDE, room))

    def _width(self, text: str) -> int:
        return self._metrics.horizontalAdvance(text[:200])


def _runs(axis: Axis, cells: np.ndarray) -> np.ndarray:
    """Where each run of marked cells starts and ends."""
    return axis.edges[np.flatnonzero(np.diff(cells, prepend=False, append=False))].reshape(-1, 2)


def _fill_ramp(painter: QPainter, area: QRectF, stops: Sequence[QColor]) -> None:
    ramp = QLinearGradient(area.topLeft(), area.topRight())
    for place, stop in enumerate(stops):
        ramp.setColorAt(place / (len(stops) - 1), stop)
    painter.fillRect(area, ramp)
