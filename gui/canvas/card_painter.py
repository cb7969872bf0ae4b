"""Cards and stubs. Questions are rounded and leaves are boxes."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainterPath

from gui.canvas.card import Card, CardStyle, Detail, TextRole
from gui.canvas.diagram import STUB_FACE, Diagram
from gui.canvas.highlights import Highlights
from gui.canvas.surface import Stroke, Surface
from gui.canvas.text_metrics import Face
from gui.canvas.tree_colours import TreeColours

_ROUND, _SQUARE = 20, 3
_HALO = 5
_BADGE = 8.5
_BARE_COUNT = Face(18)
_ROUNDED = CardStyle.QUESTION, CardStyle.PENDING
_DASHED = CardStyle.PENDING, CardStyle.UNSURE, CardStyle.EMPTY


class CardPainter:
    """Paints the boxes of one frame."""

    def __init__(
        self,
        surface: Surface,
        diagram: Diagram,
        tree_colours: TreeColours,
        highlights: Highlights,
        detail: Detail,
    ) -> None:
        self.surface, self.diagram, self.tree_colours = surface, diagram, tree_colours
        self.highlights, self.detail, self.scheme = highlights, detail, tree_colours.scheme
        self._lit = set(highlights.lit_path)
        self._hairline = 1 if detail is Detail.FULL else 1.35  # which zooming out would fade

    def paint(self, box: int) -> None:
        diagram = self.diagram
        if diagram.is_more[box]:
            self._paint_stub(box, diagram.rect(box))
            return
        self._paint_card(box)
        if diagram.is_folded(box):
            self._paint_stub(box, diagram.handle(box))
        elif box == self.highlights.hovered and diagram.is_question(box):
            self._paint_knob(diagram.handle(box))

    def _paint_card(self, box: int) -> None:
        cards, node, rect = self.diagram.cards, self.diagram.node.item(box), self.diagram.rect(box)
        card = cards.card(node, rect.width(), self.detail)
        radius = _ROUND if card.style in _ROUNDED else _SQUARE
        if self.highlights.found_cards is not None and self.highlights.found_cards[box]:
            self._paint_halo(rect, radius)
        fill, usual = self._colours(card.style, cards.tones.item(node))
        colour, weight = self._emphasis(box) or (usual, 1)
        outline = Stroke(colour, weight * self._hairline, card.style in _DASHED)
        self.surface.rounded(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, fill, outline)
        self._paint_contents(card, rect)
        if card.by_hand:
            inset = 4 if radius == _ROUND else 0
            self._paint_pencil(rect.topRight() + QPointF(-inset - 1, inset))

    def _colours(self, style: CardStyle, tone: int) -> tuple[QColor, QColor]:
        """The fill and the outline."""
        tree_colours = self.tree_colours
        if style is CardStyle.LEAF:
            return tree_colours.fills[tone], tree_colours.outlines[tone]
        if style is CardStyle.UNSURE:
            return tree_colours.pale_fills[tone], tree_colours.outlines[tone]
        if style is CardStyle.EMPTY:
            return self.scheme.canvas, tree_colours.outline
        if style is CardStyle.PENDING:
            return self.scheme.surface, self.scheme.accent
        shaded = self.diagram.tree.focus or self.diagram.cards.compact
        return tree_colours.fills[tone] if shaded else self.scheme.surface, tree_colours.outline

    def _emphasis(self, box: int) -> tuple[QColor, float] | None:
        if box == self.highlights.selected:
            return self.scheme.accent, 2.4
        if box in self._lit:
            return self.tree_colours.lit, 2.2
        return (self.scheme.muted, 1.2) if box == self.highlights.hovered else None

    def _paint_contents(self, card: Card, rect: QRectF) -> None:
        surface, tree_colours = self.surface, self.tree_colours
        left, top, middle = rect.left(), rect.top(), rect.center().x()
        x, y, width, height = card.bar
        if sum(segment.width for segment in card.segments) < width - 0.01:
            surface.rect(QRectF(left + x, top + y, width, height), tree_colours.track)
        for tone, x, width in card.segments:
            surface.rect(QRectF(left + x, top + y, width, height), tree_colours.tones[tone])
        for text, face, role, baseline in card.lines:
            surface.text(middle, top + baseline, text, face, tree_colours.text[role])

    def _paint_stub(self, box: int, rect: QRectF) -> None:
        highlights, scheme, radius = self.highlights, self.scheme, rect.height() / 2
        hovered = box == highlights.hovered
        fill = scheme.accent_soft if hovered else scheme.surface
        outline = Stroke(scheme.accent if hovered else self.tree_colours.outline, self._hairline)
        if highlights.found_stubs is not None and highlights.found_stubs[box] and not hovered:
            fill, outline = self.tree_colours.found_soft, Stroke(self.tree_colours.found, 2.4)
        self.surface.rounded(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, fill, outline)
        text, face = self.diagram.stub_text(box), STUB_FACE
        if self.detail is Detail.TITLE:
            text, face = text.split()[0], _BARE_COUNT
        colour = self.tree_colours.text[TextRole.ACCENT if hovered else TextRole.ANSWER]
        centre = rect.center()
        self.surface.text(centre.x(), centre.y() + 0.36 * face.pixels, text, face, colour)

    def _paint_knob(self, rect: QRectF) -> None:
        accent = self.scheme.accent
        self.surface.rounded(rect, rect.height() / 2, self.scheme.surface, Stroke(accent, 1.4))
        self.surface.rect(QRectF(-4, -0.8, 8, 1.6).translated(rect.center()), accent)

    def _paint_halo(self, rect: QRectF, radius: float) -> None:
        around = rect.adjusted(-_HALO, -_HALO, _HALO, _HALO)
        self.surface.rounded(around, radius + _HALO, self.tree_colours.found, None)

    def _paint_pencil(self, centre: QPointF) -> None:
        badge = QRectF(-_BADGE, -_BADGE, 2 * _BADGE, 2 * _BADGE).translated(centre)
        self.surface.rounded(badge, _BADGE, self.scheme.accent, None)
        for start, end, width in ((3.6, -1.4, 3.4), (-1.9, -3, 2.2), (-3, -4, 1)):
            piece = QPainterPath(centre + QPointF(start, -start))
            piece.lineTo(centre + QPointF(end, -end))
            self.surface.line(piece, Stroke(self.scheme.on_accent, width))
