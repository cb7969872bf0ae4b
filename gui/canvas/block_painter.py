"""The tree from far out, and in the minimap: a block for each card, and straight edges."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gui.canvas.diagram import Diagram
from gui.canvas.edge_painter import EdgePainter
from gui.canvas.highlights import Highlights
from gui.canvas.tree_colours import TreeColours

_MOST_SHAPES = 1500  # of each kind in a frame, whatever the size of the tree
_SMALLEST_BLOCK = 1.5  # pixels
_SMALLEST_MARK = 5
_FADED = 0.25
_GREY = -1


class BlockPainter:
    """Paints one frame, in pixels. Of the shapes that fall on one spot, only one is drawn."""

    def __init__(
        self,
        painter: QPainter,
        diagram: Diagram,
        edges: EdgePainter,
        tree_colours: TreeColours,
        area: QRectF,
    ) -> None:
        self.painter, self.diagram, self.edges = painter, diagram, edges
        self.tree_colours, self.area = tree_colours, area
        self._to_pixels = painter.worldTransform()

    def paint(self, boxes: np.ndarray, highlights: Highlights) -> None:
        painter, tree_colours = self.painter, self.tree_colours
        painter.save()
        painter.resetTransform()
        self._paint_edges(self.edges.crossing(self.area), QPen(tree_colours.scheme.edge, 0))
        # The class colours would drown what was found, so they fade.
        painter.setOpacity(1 if highlights.found_cards is None else _FADED)
        self._paint_cards(boxes)
        painter.setOpacity(1)
        for found in (highlights.found_cards, highlights.found_stubs):
            if found is not None:
                self._paint_blocks(
                    self._thinned(boxes[found[boxes]]), tree_colours.found, _SMALLEST_MARK
                )
        if highlights.differing:
            self._paint_blocks(
                np.array([*highlights.differing]), tree_colours.differing, _SMALLEST_MARK
            )
        for path, colour in highlights.paths(tree_colours):
            self._paint_edges(self.edges.passing(path, self.area), QPen(colour, 2))
            self._paint_blocks(path[-1:], colour, _SMALLEST_MARK)
        painter.restore()

    def _paint_cards(self, boxes: np.ndarray) -> None:
        boxes, cards = self._thinned(boxes), self.diagram.cards
        nodes = self.diagram.node[boxes]
        tones = np.where(
            cards.is_question[nodes] | ~self.diagram.is_card[boxes], _GREY, cards.tones[nodes]
        )
        for tone in np.unique(tones).tolist():
            colour = self.tree_colours.outline if tone == _GREY else self.tree_colours.tones[tone]
            self._paint_blocks(boxes[tones == tone], colour, _SMALLEST_BLOCK)

    def _paint_blocks(self, boxes: np.ndarray, colour: QColor, smallest: float) -> None:
        diagram = self.diagram
        left, top = self._pixels(diagram.left[boxes], diagram.top[boxes])
        right, bottom = self._pixels(diagram.right[boxes], diagram.bottom[boxes])
        width, height = np.maximum(right - left, smallest), np.maximum(bottom - top, smallest)
        sides = (left + right - width) / 2, (top + bottom - height) / 2, width, height
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour)
        self.painter.drawRects(list(map(QRectF, *(side.tolist() for side in sides))))

    def _paint_edges(self, boxes: np.ndarray, pen: QPen) -> None:
        edges, boxes = self.edges, self._thinned(boxes)
        start = edges.start_across[boxes], edges.start_along[boxes]
        end = edges.end_across[boxes], edges.end_along[boxes]
        if edges.turned:
            start, end = start[::-1], end[::-1]
        ends = *self._pixels(*start), *self._pixels(*end)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.painter.setPen(pen)
        self.painter.drawLines(list(map(QLineF, *(each.tolist() for each in ends))))

    def _thinned(self, boxes: np.ndarray) -> np.ndarray:
        """One box from each cell of a grid that is just coarse enough."""
        cell = _SMALLEST_BLOCK
        while len(boxes) > _MOST_SHAPES:
            # Cells are fixed to the tree, so that panning does not make it shimmer.
            x = self.diagram.left[boxes] * (self._to_pixels.m11() / cell)
            y = self.diagram.top[boxes] * (self._to_pixels.m22() / cell)
            cells = (y.astype(np.int64) << 32) + x.astype(np.int64)
            # Neighbours in a level follow each other, which thins most of them without a sort.
            changes = np.flatnonzero(np.diff(cells, prepend=-1))
            boxes = boxes[changes[np.unique(cells[changes], return_index=True)[1]]]
            cell *= 1.5
        return boxes

    def _pixels(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mapping = self._to_pixels
        return x * mapping.m11() + mapping.dx(), y * mapping.m22() + mapping.dy()
