"""The worked solution as PDF: each part becomes strips, which are stacked on pages.

Lengths are in pixels, as on the canvas.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QRectF, QSizeF

from core.explanation import parts
from core.explanation.parts import Drawing, Fraction, Grid, Heading, Part, Strong, Sum
from core.explanation.solution import solution, title
from core.export.options import PAPERS, ExportOptions
from core.model.model import Model
from core.support.progress import Progress, portion
from gui.canvas.pages import pdf_painter
from gui.canvas.picture import ImageOptions, Picture
from gui.canvas.surface import PrintSurface
from gui.canvas.text_metrics import Face, text_width, wrapped
from gui.style.schemes import LIGHT

_POINTS_PER_PIXEL = 0.75
_MARGIN = 76
_TEXT, _SMALL, _FRACTION = Face(14), Face(12), Face(11)
_HEADINGS = (Face(26, True), 0), (Face(18, True), 20), (Face(14, True), 10)  # with the gap above
_LEADING = 1.4
_GAP = 6  # below a paragraph
_SUM_HEIGHT, _ROW_HEIGHT, _CELL_PADDING = 29, 18, 7
_TAB = 0.3  # the share of a line that a branch's name takes


class _Strip(NamedTuple):
    """A part of a page, as wide as its text. It paints with its top left corner at (0, 0)."""

    height: float
    paint: Callable[[PrintSurface], None] = lambda _: None
    stays_with_next: bool = False


def draw_handout(model: Model, options: ImageOptions, progress: Progress) -> bytes:
    paper = QSizeF(*PAPERS[options.paper or ExportOptions.paper])
    room = paper / _POINTS_PER_PIXEL - QSizeF(2 * _MARGIN, 2 * _MARGIN)
    content = solution(model, portion(progress, 0, 0.9))
    pages = list(_pages((s for part in content for s in _strips(part, room, options)), room))
    buffer = QBuffer()
    with pdf_painter(buffer, paper, title(model.tree)) as (writer, painter):
        surface = PrintSurface(painter)
        for number, strips in enumerate(pages, 1):
            progress(0.9 + 0.1 * number / len(pages), "Writing the pages")
            if number > 1:
                writer.newPage()
            painter.resetTransform()
            painter.scale(_POINTS_PER_PIXEL, _POINTS_PER_PIXEL)
            painter.translate(_MARGIN, _MARGIN)
            foot = room.width() / 2, room.height() + _MARGIN / 2
            surface.text(*foot, f"{number} of {len(pages)}", _SMALL, LIGHT.muted)
            for strip in strips:
                strip.paint(surface)
                painter.translate(0, strip.height)
    return bytes(buffer.data().data())


def _pages(strips: Iterable[_Strip], room: QSizeF) -> Iterator[list[_Strip]]:
    page: list[_Strip] = []
    together: list[_Strip] = []
    for strip in strips:
        together.append(strip)
        if strip.stays_with_next and sum(each.height for each in together) < room.height() / 3:
            continue
        if page and sum(each.height for each in page + together) > room.height():
            yield page
            page = []
        page, together = page + together, []
    yield page + together


def _strips(part: Part, room: QSizeF, options: ImageOptions) -> Iterator[_Strip]:
    match part:
        case Heading(text, level):
            face, gap = _HEADINGS[level]
            lines = [_Strip(gap), *_paragraph(text, face, room.width())]
            yield from (strip._replace(stays_with_next=True) for strip in lines)
        case Sum():
            yield from _sum(part, room.width())
        case Grid():
            yield _grid(part, room.width())
        case Drawing():
            yield _drawing(part, room, options)
        case str():
            yield from _paragraph(part, _face(part, _TEXT), room.width())


def _paragraph(text: str, face: Face, room: float) -> Iterator[_Strip]:
    for line in wrapped(text, face, room):
        yield _Strip(face.pixels * _LEADING, partial(_write, 0, face.pixels, line, face), True)
    yield _Strip(_GAP)


def _write(x: float, baseline: float, text: str, face: Face, surface: PrintSurface) -> None:
    surface.text(x, baseline, text, face, LIGHT.text, centred=False)


def _face(text: str, usual: Face) -> Face:
    return usual._replace(bold=isinstance(text, Strong))


def _sum(line: Sum, room: float) -> Iterator[_Strip]:
    """A line breaks before a sign, and goes on indented."""
    face, label = _face(line.formula, _TEXT), line.label
    left = indent = _TAB * room if label else 0
    if text_width(label, _TEXT) > _TAB * room - _GAP:
        yield from list(_paragraph(label, _TEXT, room))[:-1]
        label = ""
    placed: list[tuple[float, str | Fraction]] = [(0, label)]
    for term in parts.terms(line.formula):
        pieces = list(parts.with_fractions(f"{term} "))
        widths = [_width(piece, face) for piece in pieces]
        if left + sum(widths) > room:
            yield _formula_line(placed, face)._replace(stays_with_next=True)
            placed, left = [], indent + 2 * face.pixels
        placed += zip(accumulate(widths, initial=left), pieces, strict=False)
        left += sum(widths)
    yield _formula_line(placed, face)._replace(stays_with_next=line.leads_on)


def _width(piece: str | Fraction, face: Face) -> float:
    if isinstance(piece, Fraction):
        return max(text_width(number, _FRACTION) for number in piece) + 3
    return text_width(piece, face)


def _formula_line(placed: list[tuple[float, str | Fraction]], face: Face) -> _Strip:
    has_fraction = any(isinstance(piece, Fraction) for _, piece in placed)
    height = _SUM_HEIGHT if has_fraction else face.pixels * _LEADING + _GAP / 2
    bar = height / 2 - 1

    def paint(surface: PrintSurface) -> None:
        for left, piece in placed:
            if isinstance(piece, Fraction):
                width = _width(piece, face)
                surface.text(left + width / 2, bar - 2, piece.above, _FRACTION, LIGHT.text)
                surface.text(left + width / 2, bar + 10.5, piece.below, _FRACTION, LIGHT.text)
                surface.rect(QRectF(left + 0.5, bar, width - 1, 0.7), LIGHT.text)
            else:
                _write(left, bar + 5, piece, face, surface)

    return _Strip(height, paint)


def _grid(grid: Grid, room: float) -> _Strip:
    rows: list[list[str]] = [list(map(Strong, grid.rows[0])), *grid.rows[1:]]
    widths = [
        max(text_width(cell, _face(cell, _SMALL)) for cell in column) + 2 * _CELL_PADDING
        for column in zip(*rows, strict=True)
    ]
    lefts, height = list(accumulate(widths, initial=0.0)), _ROW_HEIGHT * len(rows)
    scale = min(room / lefts[-1], 1)

    def paint(surface: PrintSurface) -> None:
        surface.painter.save()
        surface.painter.scale(scale, scale)
        for top, thickness in (0, 1), (_ROW_HEIGHT, 0.5), (height + 1, 1):
            surface.rect(QRectF(0, top, lefts[-1], thickness), LIGHT.text)
        for number, row in enumerate(rows, 1):
            for place, cell in enumerate(row):
                face, left = _face(cell, _SMALL), lefts[place] + _CELL_PADDING
                if grid.alignment[place] == "r":
                    left = lefts[place + 1] - _CELL_PADDING - text_width(cell, face)
                _write(left, number * _ROW_HEIGHT - 4, cell, face, surface)
        surface.painter.restore()

    return _Strip(height * scale + 2 * _GAP, paint)


def _drawing(drawing: Drawing, room: QSizeF, options: ImageOptions) -> _Strip:
    chosen = replace(options, **drawing.image_options, transparent=True)
    picture = Picture(drawing.folding.tree, chosen)
    scale = min(picture.scale_in(room - QSizeF(0, 2 * _MARGIN)), 1)  # room for heading and note
    area = picture.drawn_area

    def paint(surface: PrintSurface) -> None:
        surface.painter.save()
        surface.painter.translate((room.width() - area.width() * scale) / 2, _GAP)
        surface.painter.scale(scale, scale)
        surface.painter.translate(-area.topLeft())
        picture.paint(surface, picture.area)
        surface.painter.restore()

    return _Strip(area.height() * scale + 3 * _GAP, paint)
