"""The layout of a one-page summary, in points. The PDF and the slide both draw it."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QTransform

from core.export import highlights
from core.export.highlights import Segment
from core.export.options import Figure
from core.model.model import Model
from core.support.progress import Progress
from core.support.wording import shortened
from core.tree.tree import Tree
from gui.canvas.diagram import SQUEEZE_ZOOM
from gui.canvas.fitting import fitted_options
from gui.canvas.picture import ImageOptions, Picture
from gui.canvas.surface import Surface
from gui.canvas.text_metrics import Face, printable, text_width, wrapped
from gui.style.schemes import LIGHT

LEADING = 1.25  # from line to line, as a multiple of the type's size
_MARGIN, _GAP = 32, 12
_COLUMN_SHARE = 0.3  # of the width, for the segments
_LONGEST_HEADING = 400  # letters: more would leave no room for the tree
_MOST_SEGMENTS = 5
_SEGMENT_SIZES = 12, 11, 10
_SMALLEST_SCALE = 8 / 11  # points per pixel: a card's small print is then 8 points
_LARGEST_SCALE = 1.2
_TREE_ROOM = QSizeF(580, 375)  # trees are folded for this on any page, so that all show the same
_SLACK = 0.95  # of a line that is filled, since a slide is shown in other fonts
_BADGE, _BADGE_FACE = 18, Face(11, True)


class Paragraph(NamedTuple):
    text: str
    face: Face
    colour: QColor = LIGHT.text

    def lines(self, width: float) -> list[str]:
        return wrapped(self.text, self.face, width * _SLACK)

    def height(self, width: float) -> float:
        return len(self.lines(width)) * self.face.pixels * LEADING


class TextBox(NamedTuple):
    rect: QRectF
    paragraphs: tuple[Paragraph, ...]


class SummaryPage:
    """A heading, the tree on the left, the top segments on the right, and a footer."""

    def __init__(
        self, model: Model, size: QSizeF, options: ImageOptions, progress: Progress
    ) -> None:
        tree, width = model.tree, size.width() - 2 * _MARGIN
        claim, evidence = highlights.headline(model)
        title = _fitted(highlights.title(tree), 26, width, LIGHT.text)
        self.title = _text_box(_MARGIN, _MARGIN - 6, width, title)
        heading = _text_box(
            _MARGIN,
            self.title.rect.bottom() + 2,
            width,
            _fitted(claim, 18, width, LIGHT.accent),
            Paragraph(shortened(evidence, _LONGEST_HEADING), Face(11), LIGHT.muted),
        )
        about = Paragraph(highlights.provenance(model), Face(9), LIGHT.muted)
        footer = _text_box(_MARGIN, size.height() - _MARGIN + 3 - about.height(width), width, about)
        self.texts = [heading, footer]  # all but the title
        top, bottom = heading.rect.bottom() + _GAP, footer.rect.top() - _GAP
        body = QRectF(_MARGIN, top, width, bottom - top)

        self._panel = body.adjusted(width * (1 - _COLUMN_SHARE), 0, 0, 0)
        body.setRight(self._panel.left() - 1.5 * _GAP)
        self.picture = _fitted_picture(tree, body.size(), options, progress)
        shown = self.picture.diagram.shown_nodes()
        self._badges: list[QPointF] = []
        self._segments = self._list_segments(tree, shown)
        if len(shown) < tree.node_count:
            folded = (
                f"Folded to fit the page: {len(shown):,} of {tree.node_count:,} nodes are shown."
            )
            note = about._replace(text=folded)
            self.texts.append(_text_box(_MARGIN, footer.rect.bottom(), width, note))
        drawn = self.picture.drawn_area
        scale = min(self.picture.scale_in(body.size()), _LARGEST_SCALE)
        shift = body.center() - drawn.center() * scale
        self.to_page = QTransform(scale, 0, 0, scale, shift.x(), shift.y())  # from the picture

    def paint_panel(self, surface: Surface) -> None:
        """What lies behind and beside the segments' text."""
        if self._segments:
            surface.rounded(self._panel, 8, LIGHT.window, None)
        for number, centre in enumerate(self._badges, 1):
            _paint_badge(surface, centre, number)

    def paint_card_badges(self, surface: Surface) -> None:
        """Each segment's number, on the corner of its card."""
        diagram = self.picture.diagram
        for number, segment in enumerate(self._segments, 1):
            corner = diagram.rect(diagram.boxes[segment.node]).topLeft()
            _paint_badge(surface, corner + QPointF(2, 1), number)

    def _list_segments(self, tree: Tree, shown: list[int]) -> list[Segment]:
        """As many as fit the panel, in the largest type that they fit in."""
        inside = self._panel.adjusted(_GAP, _GAP, -_GAP, -_GAP / 2)
        name = Paragraph(highlights.segments_title(tree), Face(12, True), LIGHT.muted)
        heading = _text_box(inside.left(), inside.top(), inside.width(), name)
        left = inside.left() + _BADGE + 7
        for most in range(_MOST_SEGMENTS, 0, -1):
            segments = highlights.top_segments(tree, shown, most)
            for size in _SEGMENT_SIZES:
                boxes = [heading]
                for _, finding, who, rows in segments:
                    paragraphs = (
                        Paragraph(finding, Face(size + 1, True)),
                        *(Paragraph(condition, Face(size)) for condition in who),
                        Paragraph(rows, Face(size - 1), LIGHT.muted),
                    )
                    top = boxes[-1].rect.bottom() + size
                    boxes.append(_text_box(left, top, inside.right() - left, *paragraphs))
                if segments and boxes[-1].rect.bottom() <= inside.bottom():
                    self.texts += boxes
                    x = inside.left() + _BADGE / 2
                    self._badges = [QPointF(x, box.rect.top() + 8) for box in boxes[1:]]
                    return segments
        return []


def _text_box(left: float, top: float, width: float, *paragraphs: Paragraph) -> TextBox:
    height = sum(each.height(width) for each in paragraphs)
    clean = tuple(each._replace(text=printable(each.text)) for each in paragraphs)
    return TextBox(QRectF(left, top, width, height), clean)


def _fitted(text: str, largest: int, width: float, colour: QColor) -> Paragraph:
    """Bold, and made smaller to stay on one line; at two thirds of the size it wraps."""
    text = shortened(text, _LONGEST_HEADING)
    size = int(largest * (_SLACK - 0.01) * width / text_width(printable(text), Face(largest, True)))
    return Paragraph(text, Face(min(max(size, largest * 2 // 3), largest), True), colour)


def _fitted_picture(tree: Tree, room: QSizeF, given: ImageOptions, progress: Progress) -> Picture:
    usual = (Figure.ROWS, Figure.LIFT) if tree.focus else (Figure.ROWS,)
    options = ImageOptions(
        legend=False,  # every card names its class
        transparent=True,
        colours=given.colours,
        figures=usual if given.figures is None else given.figures,
        criterion=given.criterion,
        for_summary=True,
    )
    options = fitted_options(tree, options, _TREE_ROOM / _SMALLEST_SCALE, progress)
    tight = Picture(tree, options)
    # Where the page has room to spare, the levels move apart again.
    pixels = room / min(tight.scale_in(room), _LARGEST_SCALE) - QSizeF(0, tight.key_area.height())
    return Picture(tree, replace(options, room=pixels * SQUEEZE_ZOOM))


def _paint_badge(surface: Surface, centre: QPointF, number: int) -> None:
    rect = QRectF(0, 0, _BADGE, _BADGE)
    rect.moveCenter(centre)
    surface.rounded(rect, _BADGE / 2, LIGHT.text, None)
    surface.text(centre.x(), centre.y() + 4, str(number), _BADGE_FACE, LIGHT.surface)
