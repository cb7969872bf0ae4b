"""A tree and its legend on a sheet, ready to be painted on any kind of image."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from PySide6.QtCore import QMarginsF, QPointF, QRectF

from core.drawing.folding import Folds
from core.drawing.layout import Direction
from core.drawing.palette import class_colours
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from gui.canvas.deck import Deck
from gui.canvas.diagram import arrange
from gui.canvas.inks import Inks
from gui.canvas.key import Key
from gui.canvas.lettering import one_line
from gui.canvas.tree_painter import TreePainter
from gui.style.theme import LIGHT

if TYPE_CHECKING:
    from core.tree.tree import Tree
    from gui.canvas.surface import Surface

_MARGINS = QMarginsF(20, 20, 20, 20)
_BELOW_KEY = 12
_KEY_WIDTHS = 420, 1600  # the legend wraps at the tree's width, within these


class TooBig(GainwoodError):
    """The format cannot hold the picture at a size that can be read."""


@dataclass(frozen=True)
class ImageOptions:
    folds: Folds | None = None  # the part to draw; None for the whole tree
    depth: int | None = None  # with no folds: how many questions deep to go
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
        if options.folds is not None:
            folds = options.folds if options.folds.tree is tree else options.folds.carried_to(tree)
        else:
            folds = (
                Folds.whole(tree) if options.depth is None else Folds.to_depth(tree, options.depth)
            )
        self.diagram = arrange(Deck(tree), folds, options.direction, progress=progress)
        self._painter = TreePainter(self.diagram)
        self._inks = Inks(LIGHT, class_colours(tree.schema.classes, options.colours))
        self.title = f"Decision tree for {one_line(tree.schema.target.name)}"
        drawn, self._key, self._key_area = self.diagram.bounds, None, QRectF()
        if options.legend:
            narrowest, widest = _KEY_WIDTHS
            room = min(max(drawn.width(), narrowest), widest)
            self._key = Key(self.diagram.deck, self._inks, room)
            size = self._key.size
            corner = QPointF(min(drawn.width() - size.width(), 0) // 2, -size.height() - _BELOW_KEY)
            self._key_area = QRectF(corner, size)
        self.area = QRectF(((drawn | self._key_area) + _MARGINS).toAlignedRect())
        self.size = self.area.size().toSize()

    def is_blank(self, area: QRectF) -> bool:
        return not area.intersects(self._key_area) and self._painter.is_blank(area)

    def paint(self, surface: Surface, area: QRectF, progress: Progress = silent) -> None:
        if not self.options.transparent:
            surface.rect(area & self.area, LIGHT.surface)
        if self._key is not None and area.intersects(self._key_area):
            self._key.paint(surface, self._key_area.topLeft())
        self._painter.paint(surface, area, self._inks, progress=progress)
