"""A tree and its legend on a sheet, ready to be painted on any kind of image."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QMarginsF, QPointF, QRectF

from core.drawing.folding import Folding
from core.drawing.layout import Direction
from core.drawing.palette import class_colours
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.tree.tree import Tree
from gui.canvas.card_factory import CardFactory
from gui.canvas.diagram import arrange
from gui.canvas.painted_legend import PaintedLegend
from gui.canvas.surface import Surface
from gui.canvas.text_metrics import one_line
from gui.canvas.tree_colours import TreeColours
from gui.canvas.tree_painter import TreePainter
from gui.style.schemes import LIGHT

_MARGINS = QMarginsF(20, 20, 20, 20)
_BELOW_LEGEND = 12
_LEGEND_WIDTHS = 420, 1600  # the legend wraps at the tree's width, within these


class TooBig(GainwoodError):
    """The format cannot hold the picture at a size that can be read."""


@dataclass(frozen=True)
class ImageOptions:
    folding: Folding | None = None  # the part to draw; None for the whole tree
    depth: int | None = None  # with no folding: how many questions deep to go
    direction: Direction = Direction.TOP_DOWN
    scale: float | None = None  # of a bitmap; None for 2, or less if that would be too big
    legend: bool = True
    transparent: bool = False
    paper: str | None = None  # of a PDF: one of `PAPERS` to tile it over, or None for one page
    colours: Mapping[str, str] = field(default_factory=dict)  # the user's, by class


class Picture:
    """Always in the light colours, since it is for paper and for other people's documents."""

    def __init__(self, tree: Tree, options: ImageOptions, progress: Progress = silent) -> None:
        self.options = options
        folding = options.folding
        if folding is None:
            depth = options.depth
            folding = Folding.whole(tree) if depth is None else Folding.to_depth(tree, depth)
        elif folding.tree is not tree:
            folding = folding.carried_to(tree)
        self.diagram = arrange(CardFactory(tree), folding, options.direction, progress=progress)
        self._painter = TreePainter(self.diagram)
        self._tree_colours = TreeColours(LIGHT, class_colours(tree.schema.classes, options.colours))
        self.title = f"Decision tree for {one_line(tree.schema.target.name)}"
        drawn, self._legend, self._legend_area = self.diagram.bounds, None, QRectF()
        if options.legend:
            narrowest, widest = _LEGEND_WIDTHS
            room = min(max(drawn.width(), narrowest), widest)
            self._legend = PaintedLegend(self.diagram.cards, self._tree_colours, room)
            size = self._legend.size
            corner = QPointF(
                min(drawn.width() - size.width(), 0) // 2, -size.height() - _BELOW_LEGEND
            )
            self._legend_area = QRectF(corner, size)
        self.area = QRectF(((drawn | self._legend_area) + _MARGINS).toAlignedRect())
        self.size = self.area.size().toSize()

    def is_blank(self, area: QRectF) -> bool:
        return not area.intersects(self._legend_area) and self._painter.is_blank(area)

    def paint(self, surface: Surface, area: QRectF, progress: Progress = silent) -> None:
        if not self.options.transparent:
            surface.rect(area & self.area, LIGHT.surface)
        if self._legend is not None and area.intersects(self._legend_area):
            self._legend.paint(surface, self._legend_area.topLeft())
        self._painter.paint(surface, area, self._tree_colours, progress=progress)
