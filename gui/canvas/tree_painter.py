"""The one painter of trees: for the canvas, the minimap and every image."""

from PySide6.QtCore import QMarginsF, QRectF
from PySide6.QtGui import QPainter

from core.support.progress import Progress, paced, portion, silent
from gui.canvas.block_painter import BlockPainter
from gui.canvas.card import Detail
from gui.canvas.card_painter import CardPainter
from gui.canvas.diagram import Diagram
from gui.canvas.edge_painter import EdgePainter
from gui.canvas.highlights import Highlights
from gui.canvas.surface import QtSurface, Surface
from gui.canvas.tree_colours import TreeColours

SPILL = 10  # how far halos and badges reach past their card
_SPILLED = QMarginsF(SPILL, SPILL, SPILL, SPILL)
_MOST_TITLES = 220  # in a frame; a denser crowd is drawn as blocks
_THINNEST_EDGE = {Detail.FULL: 1.4, Detail.BRIEF: 1.7, Detail.TITLE: 2}
_PATH_EMPHASIS = 2.2  # so that a path with few rows can still be followed
_PROGRESS_STEP = 200
_NO_HIGHLIGHTS = Highlights()


class TreePainter:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self._edges = EdgePainter(diagram)

    def is_blank(self, area: QRectF) -> bool:
        return not len(self.diagram.within(area)) and not len(self._edges.crossing(area))

    def paint_frame(
        self,
        painter: QPainter,
        area: QRectF,
        tree_colours: TreeColours,
        detail: Detail,
        highlights: Highlights,
    ) -> None:
        """Paint for the screen. The cost follows what is in sight, not the tree's size."""
        boxes = self.diagram.within(area + _SPILLED)
        if detail is Detail.BLOCK or (detail is Detail.TITLE and len(boxes) > _MOST_TITLES):
            BlockPainter(painter, self.diagram, self._edges, tree_colours, area).paint(
                boxes, highlights
            )
        else:
            self.paint(QtSurface(painter), area, tree_colours, detail, highlights)

    def paint(
        self,
        surface: Surface,
        area: QRectF,
        tree_colours: TreeColours,
        detail: Detail = Detail.FULL,
        highlights: Highlights = _NO_HIGHLIGHTS,
        progress: Progress = silent,
    ) -> None:
        """Paint the edges and cards that lie in `area`."""
        area, edges = area + _SPILLED, self._edges
        crossing, path_width = edges.crossing(area), _THINNEST_EDGE[detail] * _PATH_EMPHASIS
        ink = tree_colours.scheme.muted if edges.labelled else tree_colours.scheme.edge
        for start in range(0, len(crossing), _PROGRESS_STEP):
            progress(0.2 * start / len(crossing), "Drawing the edges")
            some = crossing[start : start + _PROGRESS_STEP]
            edges.paint(surface, some, ink, _THINNEST_EDGE[detail])
        for path, colour in highlights.paths(tree_colours):
            edges.paint(surface, edges.passing(path, area), colour, path_width)
        cards = CardPainter(surface, self.diagram, tree_colours, highlights, detail)
        if edges.labelled and detail is not Detail.TITLE:
            labelled = crossing[self.diagram.is_card[crossing]].tolist()
            for box in paced(labelled, len(labelled), portion(progress, 0.2, 0.2), "Labelling"):
                cards.paint_label(box, edges.label_centre(box))
        boxes = self.diagram.within(area).tolist()
        for box in paced(boxes, len(boxes), portion(progress, 0.2, 1), "Drawing the cards"):
            cards.paint(box)
