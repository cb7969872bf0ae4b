"""Edges, each as wide as its share of the rows; or thin, straight and labelled, as in a book."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainterPath, QTransform

from core.drawing.layout import Direction
from gui.canvas.card import Look
from gui.canvas.card_factory import WIDEST
from gui.canvas.diagram import LABEL_PLACE, Diagram
from gui.canvas.surface import Stroke, Surface

_THINNEST, _THICKEST = 1.4, 13.0
_CURVE_REACH = 260  # an edge that goes over twice as far runs straight between two bends
_FAN = 8  # more branches than this share one straight trunk, where curves would smear together
_FAN_REACH = 14
_TRUNK_DROP = 8  # of a fan in the textbook style, whose labels need the rest of the way
_SEAM = 1.5  # how far pieces overlap, so that no gap shows between them
_TURNED = QTransform(0, 1, 1, 0, 0, 0)


class EdgePainter:
    """Works in top-down terms, "across" and "along" the levels, and turns for left-to-right."""

    def __init__(self, diagram: Diagram) -> None:
        self.turned = diagram.direction is Direction.LEFT_TO_RIGHT
        sides = diagram.left, diagram.right, diagram.top, diagram.bottom
        low, high, near, far = sides[2:] + sides[:2] if self.turned else sides
        self.parent = diagram.parent
        self.end_across, self.end_along = (low + high) / 2, near
        self.start_across, self.start_along = self.end_across[self.parent], far[self.parent]
        self.labelled, self._ghosts = diagram.cards.look is Look.TEXTBOOK, diagram.ghosts
        self._spill = WIDEST / 2 if self.labelled else _THICKEST
        self._low = np.minimum(self.start_across, self.end_across) - self._spill
        self._high = np.maximum(self.start_across, self.end_across) + self._spill
        self._widths = _THINNEST + (_THICKEST - _THINNEST) * diagram.share * (not self.labelled)
        self._in_fan = diagram.children[self.parent] > _FAN

    def crossing(self, area: QRectF) -> np.ndarray:
        """The boxes whose edge from their parent may cross an area."""
        area = _TURNED.mapRect(area) if self.turned else area
        crosses = (
            (self._high >= area.left())
            & (self._low <= area.right())
            & (self.end_along >= area.top())
            & (self.start_along <= area.bottom())
        )
        crosses[0] = False
        boxes = np.flatnonzero(crosses)
        # Of a fan's branches that leave on one side, the widest covers the rest.
        ends, margin = self.end_across[boxes], _FAN_REACH + self._spill
        after = ends > area.right() + margin
        leaving = self._in_fan[boxes] & (after | (ends < area.left() - margin))
        order = np.argsort(-self._widths[boxes[leaving]], kind="stable")
        sides = (self.parent[boxes] * 2 + after)[leaving][order]
        widest = boxes[leaving][order][np.unique(sides, return_index=True)[1]]
        return np.concatenate([boxes[~leaving], widest])

    def passing(self, boxes: np.ndarray, area: QRectF) -> np.ndarray:
        """Those of a path's boxes whose edge lies level with an area."""
        area = _TURNED.mapRect(area) if self.turned else area
        level = (self.end_along[boxes] >= area.top()) & (self.start_along[boxes] <= area.bottom())
        return boxes[level & (boxes > 0)]

    def label_centre(self, box: int) -> QPointF:
        share = 1 if self._in_fan[box] else LABEL_PLACE
        across = self.start_across[box] * (1 - share) + self.end_across[box] * share
        along = self.start_along[box] * (1 - LABEL_PLACE) + self.end_along[box] * LABEL_PLACE
        return QPointF(along, across) if self.turned else QPointF(across, along)

    def paint(self, surface: Surface, boxes: np.ndarray, colour: QColor, least: float) -> None:
        columns = (
            boxes,
            self.start_across[boxes],
            self.start_along[boxes],
            self.end_across[boxes],
            self.end_along[boxes],
            np.maximum(self._widths[boxes], least),
            np.where(self._in_fan[boxes], _FAN_REACH, _CURVE_REACH),
        )
        edges = zip(*(each.tolist() for each in columns), strict=True)
        for box, x0, y0, x1, y1, width, reach in edges:
            middle = y0 + _TRUNK_DROP if self.labelled else (y0 + y1) / 2
            path = QPainterPath()
            path.moveTo(x0, y0 - 2)  # the ends tuck under the cards
            path.lineTo(x0, y0)
            if self.labelled and not self._in_fan[box]:
                path.lineTo(x1, y1)
            elif abs(x1 - x0) <= 2 * reach:
                path.cubicTo(x0, middle, x1, middle, x1, y1)
            else:
                bend = reach if x1 > x0 else -reach
                path.quadTo(x0, middle, x0 + bend, middle)
                path.moveTo(x1 - bend, middle)
                path.quadTo(x1, middle, x1, y1)
                # Filling is many times quicker than stroking, which matters on a long run.
                left, right = min(x0, x1) + reach - _SEAM, max(x0, x1) - reach + _SEAM
                run = QRectF(left, middle - width / 2, right - left, width)
                surface.rect(_TURNED.mapRect(run) if self.turned else run, colour)
            path.lineTo(x1, y1 + 2)
            stroke = Stroke(colour, width, dashed=box in self._ghosts)
            surface.line(_TURNED.map(path) if self.turned else path, stroke)
