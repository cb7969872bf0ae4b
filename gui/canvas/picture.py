"""A tree and its legend on a sheet, ready to be painted on any kind of image."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF

from core.drawing.folding import Folding
from core.drawing.layout import Direction
from core.drawing.palette import colours_of_classes
from core.explanation.provenance import data_notes
from core.export.options import Figure
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.support.wording import listed
from core.tree.kinds import Criterion
from core.tree.tree import Tree
from gui.canvas.card import Look
from gui.canvas.card_factory import CardFactory, CardOptions
from gui.canvas.diagram import arrange
from gui.canvas.painted_legend import PaintedLegend
from gui.canvas.surface import Surface
from gui.canvas.text_metrics import Face, one_line, wrapped
from gui.canvas.tree_colours import TreeColours
from gui.canvas.tree_painter import TreePainter
from gui.style.schemes import LIGHT

_MARGINS = QMarginsF(20, 20, 20, 20)
_APART = 12  # from the tree to the legend above it, and to the key below
KEY_FACE, _KEY_LEADING = Face(11), 15
_MOST_IN_SUMMARY_KEY = 400  # letters for one group, since a page cannot grow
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
    figures: Collection[Figure] | None = None  # on the cards; None for those of the canvas
    textbook: bool = False  # values on the edges, and the classes' counts in the nodes
    criterion: Criterion = Criterion.GAIN  # the model's, which `render_image` fills in
    for_summary: bool = False  # compact cards, and a short key
    room: QSizeF | None = None  # pixels that a small tree's levels close up to fit
    fit: tuple[float, float] | None = None  # a width and a height to fold and turn the tree for

    @property
    def look(self) -> Look:
        return Look.SUMMARY if self.for_summary else Look.TEXTBOOK if self.textbook else Look.FULL


class Picture:
    """Always in the light colours, since it is for paper and for other people's documents."""

    def __init__(self, tree: Tree, options: ImageOptions, progress: Progress = silent) -> None:
        self.options, room = options, options.room
        folding = options.folding
        if folding is None:
            depth = options.depth
            folding = Folding.whole(tree) if depth is None else Folding.to_depth(tree, depth)
        elif folding.tree is not tree:
            folding = folding.carried_to(tree)
        cards = CardFactory(
            tree, CardOptions(options.figures, True, options.look, options.criterion)
        )
        self.diagram = arrange(cards, folding, options.direction, room, progress)
        self._painter = TreePainter(self.diagram)
        self.tree_colours = TreeColours(
            LIGHT, colours_of_classes(tree, options.colours), tree.focus
        )
        self.tree_colours.background = LIGHT.surface
        self.title = f"Decision tree for {one_line(tree.schema.target.name)}"
        drawn, self._legend, self._legend_area = self.diagram.bounds, None, QRectF()
        narrowest, widest = _LEGEND_WIDTHS
        width = min(max(drawn.width(), narrowest, room.width() if room else 0), widest)
        if options.legend:
            self._legend = PaintedLegend(cards, self.tree_colours, width)
            size = self._legend.size
            corner = QPointF(min(drawn.width() - size.width(), 0) // 2, -size.height() - _APART)
            self._legend_area = QRectF(corner, size)
        most = _MOST_IN_SUMMARY_KEY if options.for_summary else math.inf
        self.key = list(_key(cards, most))
        if options.legend:
            self.key += data_notes(tree.schema, ())
        self._key_lines = [line for text in self.key for line in wrapped(text, KEY_FACE, width)]
        self.key_area = QRectF()
        if self.key:
            corner = QPointF(min(drawn.width() - width, 0) // 2, drawn.bottom() + _APART)
            self.key_area = QRectF(corner, QSizeF(width, _KEY_LEADING * len(self._key_lines)))
        self.drawn_area = drawn | self._legend_area | self.key_area
        self.area = QRectF((self.drawn_area + _MARGINS).toAlignedRect())
        self.size = self.area.size().toSize()

    def scale_in(self, room: QSizeF) -> float:
        """The scale at which what is drawn just fits."""
        return min(room.width() / self.drawn_area.width(), room.height() / self.drawn_area.height())

    def is_blank(self, area: QRectF) -> bool:
        has_text = area.intersects(self._legend_area) or area.intersects(self.key_area)
        return not has_text and self._painter.is_blank(area)

    def paint(self, surface: Surface, area: QRectF, progress: Progress = silent) -> None:
        if not self.options.transparent:
            surface.rect(area & self.area, LIGHT.surface)
        if self._legend is not None and area.intersects(self._legend_area):
            self._legend.paint(surface, self._legend_area.topLeft())
        if area.intersects(self.key_area):
            left, top = self.key_area.left(), self.key_area.top() + KEY_FACE.pixels
            for row, line in enumerate(self._key_lines):
                surface.text(
                    left, top + row * _KEY_LEADING, line, KEY_FACE, LIGHT.muted, centred=False
                )
        self._painter.paint(surface, area, self.tree_colours, progress=progress)


def _key(cards: CardFactory, most_letters: float) -> Iterator[str]:
    """Each group of values that a card shortens, written out."""
    for group, number in cards.key.items():
        labels = [f"“{each}”" if "," in each else each for each in group.labels]
        labels += ["blank"] * group.blank
        fitting = sum(end <= most_letters for end in accumulate(len(each) + 2 for each in labels))
        yield f"[{number}] {group.column.name}: {listed(labels, 'or', max(fitting, 1))}"
