"""The one-page summary as a PowerPoint slide, made of text boxes, shapes and connectors."""

from collections.abc import Iterable
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_LINE
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Pt
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QPainterPath, QTransform

from core.drawing.layout import Direction
from core.model.model import Model
from core.support.progress import Progress
from gui.canvas.card import Detail
from gui.canvas.card_painter import CardPainter
from gui.canvas.highlights import Highlights
from gui.canvas.picture import KEY_FACE, ImageOptions
from gui.canvas.summary_page import LEADING, Paragraph, SummaryPage
from gui.canvas.surface import Stroke
from gui.canvas.text_metrics import Face, printable
from gui.style.schemes import LIGHT

_SIZE = QSizeF(960, 540)  # PowerPoint's own for 16:9, in points
_TITLE_ONLY = 5  # among the layouts of python-pptx's template
_FONT = "Arial"  # it is everywhere, and narrow enough for text that was measured in another
_SITES = {Direction.TOP_DOWN: (2, 0), Direction.LEFT_TO_RIGHT: (3, 1)}  # where edges start and end
_THINNEST, _THICKEST = 1, 4
_CARD_LEADING, _ASCENT = 1.15, 0.8  # a line's height, and the share of it above the baseline
_CORNER_INSET = 0.293  # of its radius: how far a rounded shape moves its text in


def draw_slide(model: Model, options: ImageOptions, progress: Progress) -> bytes:
    page, deck = SummaryPage(model, _SIZE, options, progress), Presentation()
    deck.slide_width, deck.slide_height = Pt(_SIZE.width()), Pt(_SIZE.height())
    about = deck.core_properties  # the template's own name its author
    about.title, about.comments = page.title.paragraphs[0].text[:255], ""
    about.author = about.last_modified_by = "Gainwood"
    about.created = about.modified = datetime.now(UTC)
    shapes = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY]).shapes
    title = shapes.title
    title.left, title.top, title.width, title.height = _place(page.title.rect)
    _fill_text_box(title, page.title.paragraphs)
    page.paint_panel(_SlideSurface(shapes, QTransform()))
    for rect, paragraphs in page.texts:
        _fill_text_box(shapes.add_textbox(*_place(rect)), paragraphs)
    _draw_tree(shapes, page)
    content = BytesIO()
    deck.save(content)
    return content.getvalue()


def _draw_tree(shapes: Any, page: SummaryPage) -> None:
    """The edges are glued to the cards, so that these can be moved."""
    picture, diagram = page.picture, page.picture.diagram
    edges = [shapes.add_connector(MSO_CONNECTOR.STRAIGHT, 0, 0, 0, 0) for _ in diagram.node[1:]]
    surface, cards = _SlideSurface(shapes, page.to_page), []
    painter = CardPainter(surface, diagram, picture.tree_colours, Highlights(), Detail.FULL)
    for box in range(len(diagram.node)):
        place = len(shapes)
        painter.paint(box)
        cards.append(shapes[place])
    start, end = _SITES[diagram.direction]
    for box, edge in enumerate(edges, 1):
        edge.begin_connect(cards[diagram.parent[box]], start)
        edge.end_connect(cards[box], end)
        edge.line.color.rgb = _rgb(LIGHT.edge)
        edge.line.width = Pt(_THINNEST + (_THICKEST - _THINNEST) * diagram.share[box])
        _remove_theme_style(edge)
    page.paint_card_badges(surface)
    if picture.key:
        key = tuple(Paragraph(printable(text), KEY_FACE, LIGHT.muted) for text in picture.key)
        area = _place(page.to_page.mapRect(picture.key_area))
        _fill_text_box(shapes.add_textbox(*area), key, page.to_page.m11())


class _SlideSurface:
    """Text goes into the shape that was drawn before it, so that a card's text is its own."""

    def __init__(self, shapes: Any, to_page: QTransform) -> None:
        self._shapes, self._to_page, self._scale = shapes, to_page, to_page.m11()
        self._frame: Any = None
        self._written = 0.0  # down to where the frame is filled

    def rect(self, rect: QRectF, fill: QColor) -> None:
        self.rounded(rect, 0, fill, None)

    def rounded(self, rect: QRectF, radius: float, fill: QColor, outline: Stroke | None) -> None:
        place = _place(self._to_page.mapRect(rect))
        shape = self._shapes.add_shape(MSO_SHAPE.ROUNDED_RECTANGLE, *place)
        _remove_theme_style(shape)
        shape.adjustments[0] = radius / min(rect.width(), rect.height())
        shape.fill.solid()
        shape.fill.fore_color.rgb = _rgb(fill)
        if outline is not None:
            shape.line.color.rgb, shape.line.width = _rgb(outline.colour), Pt(0.75)
            shape.line.dash_style = MSO_LINE.DASH if outline.dashed else MSO_LINE.SOLID
        self._frame, self._written = _plain_frame(shape), rect.top() + radius * _CORNER_INSET
        self._frame.word_wrap = False

    def line(self, path: QPainterPath, stroke: Stroke) -> None:
        """Edges are connectors, and compact cards have no other lines."""

    def text(
        self, x: float, baseline: float, text: str, face: Face, colour: QColor, centred: bool = True
    ) -> None:
        height = face.pixels * _CARD_LEADING
        top, frame = baseline - _ASCENT * height, self._frame
        space = (top - self._written) * self._scale
        if not frame.text:  # programs disagree about space before a first paragraph
            frame.margin_top, space = Pt(space), 0
        paragraph = _write(frame, Paragraph(text, face, colour), self._scale, _CARD_LEADING)
        paragraph.space_before, paragraph.alignment = Pt(max(space, 0)), PP_ALIGN.CENTER
        self._written = top + height


def _fill_text_box(shape: Any, paragraphs: Iterable[Paragraph], scale: float = 1) -> None:
    frame = _plain_frame(shape)
    for paragraph in paragraphs:
        _write(frame, paragraph, scale, LEADING).alignment = PP_ALIGN.LEFT


def _plain_frame(shape: Any) -> Any:
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size, frame.vertical_anchor = (
        True,
        MSO_AUTO_SIZE.NONE,
        MSO_ANCHOR.TOP,
    )
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    return frame


def _write(frame: Any, words: Paragraph, scale: float, leading: float) -> Any:
    """Add a paragraph. Its line spacing is exact, so that it holds in any script and font."""
    text, face, colour = words
    paragraph = frame.add_paragraph() if frame.text else frame.paragraphs[0]
    paragraph.line_spacing = Pt(face.pixels * scale * leading)
    run = paragraph.add_run()
    run.text = text
    run.font.name, run.font.bold = _FONT, face.bold
    run.font.size, run.font.color.rgb = Pt(round(face.pixels * scale, 1)), _rgb(colour)
    return paragraph


def _remove_theme_style(shape: Any) -> None:
    """The template gives every shape a shadow, which python-pptx cannot turn off on connectors."""
    for style in shape.element.xpath("p:style"):
        shape.element.remove(style)


def _place(rect: QRectF) -> tuple[Pt, Pt, Pt, Pt]:
    return Pt(rect.left()), Pt(rect.top()), Pt(rect.width()), Pt(rect.height())


def _rgb(colour: QColor) -> RGBColor:
    return RGBColor(colour.red(), colour.green(), colour.blue())
