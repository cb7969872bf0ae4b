"""Cards and stubs. Questions are rounded and leaves are boxes."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainterPath

from gui.canvas.card import Card, CardStyle, Detail, Look, TextRole
from gui.canvas.diagram import STUB_FACE, Diagram
from gui.canvas.highlights import Highlights
from gui.canvas.surface import Stroke, Surface
from gui.canvas.text_metrics import Face
from gui.canvas.tree_colours import TreeColours

_ROUND, _SQUARE = 20, 3
_HALO = 5
_BADGE = QRectF(-8.5, -8.5, 17, 17)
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
        if box in diagram.ghosts:
            self._paint_ghost(box)
            return
        self._paint_card(box)
        if diagram.is_folded(box):
            self._paint_stub(box, diagram.handle(box))
        elif box == self.highlights.hovered and diagram.is_question(box):
            self._paint_knob(diagram.handle(box))

    def paint_label(self, box: int, centre: QPointF) -> None:
        lines, width, height = self.diagram.cards.label(self.diagram.node.item(box))
        rect = QRectF(-width / 2, -height / 2, width, height).translated(centre)
        self.surface.rect(rect, self.tree_colours.background)
        for text, face, role, baseline in lines:
            ink = self.tree_colours.text[role]
            self.surface.text(centre.x(), rect.top() + baseline, text, face, ink)

    def _paint_ghost(self, box: int) -> None:
        ghost, rect = self.diagram.ghosts[box], self.diagram.rect(box)
        radius = rect.height() / 2.5 if ghost.is_question else _SQUARE
        outline = Stroke(self.tree_colours.outline, self._hairline, dashed=True)
        fill = self.tree_colours.background
        self.surface.rounded(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, fill, outline)
        if self.detail is not Detail.TITLE:
            self._paint_contents(ghost.card(rect.width()), rect)

    def _paint_card(self, box: int) -> None:
        cards, node, rect = self.diagram.cards, self.diagram.node.item(box), self.diagram.rect(box)
        card = cards.card(node, rect.width(), self.detail)
        radius = min(_ROUND, rect.height() / 3) if card.style in _ROUNDED else _SQUARE
        if self.highlights.found_cards is not None and self.highlights.found_cards[box]:
            self._paint_halo(rect, radius, self.tree_colours.found)
        elif box in self.highlights.differing:
            self._paint_halo(rect, radius, self.tree_colours.differing)
        fill, usual = self._colours(card.style, cards.tones.item(node))
        colour, weight = self._emphasis(box) or (usual, 1)
        outline = Stroke(colour, weight * self._hairline, card.style in _DASHED)
        self.surface.rounded(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, fill, outline)
        self._paint_contents(card, rect)
        if card.by_hand:
            self._paint_pencil(rect.topRight() + QPointF(-radius / 5 - 1, radius / 5))
        if box in self.highlights.differing:
            self._paint_unequal(rect.topLeft() + QPointF(radius / 5, radius / 5))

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
        shaded = self.diagram.tree.focus or self.diagram.cards.look is Look.SUMMARY
        return tree_colours.fills[tone] if shaded else self.scheme.surface, tree_colours.outline

    def _emphasis(self, box: int) -> tuple[QColor, float] | None:
        if box == self.highlights.selected:
            return self.scheme.accent, 2.4
        if box in self._lit:
            return self.tree_colours.lit, 2.2
        if box == self.highlights.echoed and self.highlights.hovered is None:
            return self.scheme.text, 2.2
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
        elif box in highlights.hiding_differences and not hovered:
            outline = Stroke(self.tree_colours.differing, 2.4)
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

    def _paint_halo(self, rect: QRectF, radius: float, colour: QColor) -> None:
        around = rect.adjusted(-_HALO, -_HALO, _HALO, _HALO)
        self.surface.rounded(around, radius + _HALO, colour, None)

    def _paint_unequal(self, centre: QPointF) -> None:
        self.surface.rounded(
            _BADGE.translated(centre), _BADGE.right(), self.tree_colours.differing, None
        )
        self.surface.text(centre.x(), centre.y() + 5, "≠", Face(15, True), self.scheme.surface)

    def _paint_pencil(self, centre: QPointF) -> None:
        self.surface.rounded(_BADGE.translated(centre), _BADGE.right(), self.scheme.accent, None)
        for start, end, width in ((3.6, -1.4, 3.4), (-1.9, -3, 2.2), (-3, -4, 1)):
            piece = QPainterPath(centre + QPointF(start, -start))
            piece.lineTo(centre + QPointF(end, -end))
            self.surface.line(piece, Stroke(self.scheme.on_accent, width))
