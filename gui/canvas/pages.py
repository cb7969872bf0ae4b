"""A picture as PDF: on one page of its own size, or tiled over sheets of paper."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import shiboken6
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from core.export.options import PAPERS
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion
from core.support.wording import listed
from gui.canvas.picture import Picture, TooBig
from gui.canvas.surface import PrintSurface
from gui.canvas.text_metrics import Face
from gui.style.schemes import LIGHT

_POINTS_PER_PIXEL = 0.75
_LONGEST_PAGE = 14_400  # points: Acrobat cuts off the rest
_SMALLEST_ON_ONE_PAGE = 1 / 48  # points per pixel: still readable at Acrobat's 6400% zoom
_SMALLEST_PRINT = 0.56  # points per pixel: the small print is then six points
_MOST_SHEETS = 2000
_EDGE = 30  # points that printers leave blank
_OVERLAP = 24  # pixels that neighbouring sheets share, for taping them together


class Tile(NamedTuple):
    area: QRectF  # of the picture
    place: str


class Pagination(NamedTuple):
    page: QSizeF  # in points
    edge: float
    scale: float  # points per pixel
    sheets: list[Tile]


def paginate(picture: Picture, paper: str | None) -> Pagination:
    if paper is None:
        return _one_page(picture)
    if paper not in PAPERS:
        raise GainwoodError(f"The paper must be {listed(list(PAPERS), 'or')}.")
    upright = QSizeF(*PAPERS[paper])
    page = min(upright, upright.transposed(), key=lambda each: _cost(picture.size, each))
    rows, columns, scale = _grid(picture.size, page)
    if max(rows, columns) > _MOST_SHEETS:
        raise _too_many_sheets()
    shown = (page - QSizeF(2 * _EDGE, 2 * _EDGE)) / scale
    across, down = shown.width() - _OVERLAP, shown.height() - _OVERLAP
    left, top = picture.area.center().x() - (across * columns + _OVERLAP) / 2, picture.area.top()
    sheets = []
    for row in range(rows):
        for column in range(columns):
            area = QRectF(QPointF(left + column * across, top + row * down), shown)
            if not picture.is_blank(area):
                place = f"Row {row + 1} of {rows}, column {column + 1} of {columns}"
                sheets.append(Tile(area, place if rows * columns > 1 else ""))
        if len(sheets) > _MOST_SHEETS:
            raise _too_many_sheets()
    return Pagination(page, _EDGE, scale, sheets)


def draw_pdf(picture: Picture, progress: Progress) -> bytes:
    page, edge, scale, sheets = paginate(picture, picture.options.paper)
    buffer = QBuffer()
    with pdf_painter(buffer, page, picture.title) as (writer, painter):
        for count, (area, place) in enumerate(sheets):
            if count:
                writer.newPage()
            painter.save()
            painter.translate(edge, edge)
            painter.scale(scale, scale)
            painter.translate(-area.topLeft())
            painter.setClipRect(area)
            part = portion(progress, count / len(sheets), (count + 1) / len(sheets))
            picture.paint(PrintSurface(painter), area, part)
            painter.restore()
            if place:
                baseline = page.height() - edge + 11
                PrintSurface(painter).text(page.width() / 2, baseline, place, Face(7), LIGHT.muted)
    return bytes(buffer.data().data())


@contextmanager
def pdf_painter(buffer: QBuffer, page: QSizeF, title: str) -> Iterator[tuple[QPdfWriter, QPainter]]:
    """Paints in points, up to the page's edges."""
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Gainwood")
    writer.setResolution(72)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(page, QPageSize.Unit.Point, "", exactly))
    writer.setPageMargins(QMarginsF())
    painter = QPainter(writer)
    try:
        if not painter.isActive():
            raise GainwoodError("The PDF could not be started.")
        yield writer, painter
    finally:
        # This ends it as `end` would, but lets the window's thread run while the page is packed.
        shiboken6.delete(painter)


def _one_page(picture: Picture) -> Pagination:
    size = picture.size
    scale = min(_POINTS_PER_PIXEL, _LONGEST_PAGE / max(size.width(), size.height()))
    if scale < _SMALLEST_ON_ONE_PAGE:
        raise TooBig("The tree is too big to be read on one PDF page. SVG holds any size.")
    width, height = (min(math.ceil(side * scale), _LONGEST_PAGE) for side in size.toTuple())
    return Pagination(QSizeF(width, height), 0, scale, [Tile(picture.area, "")])


def _grid(size: QSize, page: QSizeF) -> tuple[int, int, float]:
    """The fewest rows and columns of sheets that can be read, and the scale that fills them."""
    counts, scale = [], _POINTS_PER_PIXEL
    for pixels, points in ((size.height(), page.height()), (size.width(), page.width())):
        printable = points - 2 * _EDGE
        count = math.ceil((pixels - _OVERLAP) / (printable / _SMALLEST_PRINT - _OVERLAP))
        scale = min(scale, count * printable / (pixels + (count - 1) * _OVERLAP))
        counts.append(count)
    return counts[0], counts[1], scale


def _cost(size: QSize, page: QSizeF) -> tuple[int, float]:
    rows, columns, scale = _grid(size, page)
    return rows * columns, -scale


def _too_many_sheets() -> TooBig:
    return TooBig(f"The tree would take over {_MOST_SHEETS:,} sheets. SVG holds any size.")
