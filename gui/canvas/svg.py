"""A picture as SVG, in which text stays text.

Qt's own generator will not do: it keeps six digits of a coordinate, too few for a wide tree, and
its labels are off centre wherever the reader has other fonts.
"""

import re
from html import escape
from io import BytesIO

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFontInfo, QPainterPath

from core.support.progress import Progress
from gui.canvas.picture import Picture
from gui.canvas.surface import DASHES, Stroke
from gui.canvas.text_metrics import Face, font

_KINDS = QPainterPath.ElementType
_COMMANDS = {_KINDS.MoveToElement: "M", _KINDS.LineToElement: "L", _KINDS.CurveToElement: "C"}


def draw_svg(picture: Picture, progress: Progress) -> bytes:
    surface, area = _SvgSurface(), picture.area
    # Arial is everywhere, and narrow enough for cards that were sized for another font.
    measured = re.sub(r"[^A-Za-z ]", "", QFontInfo(font(Face(12))).family())
    family = f"{measured},Arial,sans-serif"
    surface.add('<?xml version="1.0" encoding="UTF-8"?>')
    surface.add(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_number(area.width())}" '
        f'height="{_number(area.height())}" viewBox="{" ".join(map(_number, _sides(area)))}" '
        f'font-family="{family}" text-anchor="middle" xml:space="preserve">'
    )
    surface.add(f"<title>{escape(picture.title, quote=False)}</title>")
    picture.paint(surface, area, progress)
    surface.add("</svg>")
    return surface.content.getvalue()


class _SvgSurface:
    def __init__(self) -> None:
        self.content = BytesIO()

    def add(self, line: str) -> None:
        self.content.write(f"{line}\n".encode())

    def rect(self, rect: QRectF, fill: QColor) -> None:
        self.add(f"<rect {_box(rect)} {_fill(fill)}/>")

    def rounded(self, rect: QRectF, radius: float, fill: QColor, outline: Stroke | None) -> None:
        stroke = "" if outline is None else " " + _stroke(outline)
        self.add(f'<rect {_box(rect)} rx="{_number(radius)}" {_fill(fill)}{stroke}/>')

    def line(self, path: QPainterPath, stroke: Stroke) -> None:
        steps = " ".join(
            f"{_COMMANDS.get(step.type, '')}{_number(step.x)},{_number(step.y)}"
            for step in map(path.elementAt, range(path.elementCount()))
        )
        self.add(f'<path d="{steps}" fill="none" {_stroke(stroke)}/>')

    def text(
        self, x: float, baseline: float, text: str, face: Face, colour: QColor, centred: bool = True
    ) -> None:
        style = ' font-weight="bold"' * face.bold + ' text-anchor="start"' * (not centred)
        self.add(
            f'<text x="{_number(x)}" y="{_number(baseline)}" font-size="{face.pixels}"{style} '
            f"{_fill(colour)}>{escape(text, quote=False)}</text>"
        )


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _sides(rect: QRectF) -> tuple[float, float, float, float]:
    return rect.x(), rect.y(), rect.width(), rect.height()


def _box(rect: QRectF) -> str:
    x, y, width, height = map(_number, _sides(rect))
    return f'x="{x}" y="{y}" width="{width}" height="{height}"'


def _fill(colour: QColor) -> str:
    opacity = "" if colour.alpha() == 255 else f' fill-opacity="{_number(colour.alphaF())}"'
    return f'fill="{colour.name()}"{opacity}'


def _stroke(stroke: Stroke) -> str:
    dashes = f' stroke-dasharray="{" ".join(map(_number, DASHES))}"' * stroke.dashed
    return f'stroke="{stroke.colour.name()}" stroke-width="{_number(stroke.width)}"{dashes}'
