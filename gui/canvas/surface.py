"""The few shapes that a tree is drawn with, and Qt's way of drawing them."""

from typing import NamedTuple, Protocol

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from core.support.errors import GainwoodError
from gui.canvas.text_metrics import Face, font, has_font, text_width

DASHES = 4.0, 3.0  # on and off, in pixels
_NO_PEN, _SOLID, _FLAT = Qt.PenStyle.NoPen, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap


class Stroke(NamedTuple):
    colour: QColor
    width: float
    dashed: bool = False


class Surface(Protocol):
    def rect(self, rect: QRectF, fill: QColor) -> None: ...

    def rounded(
        self, rect: QRectF, radius: float, fill: QColor, outline: Stroke | None
    ) -> None: ...

    def line(self, path: QPainterPath, stroke: Stroke) -> None: ...

    def text(
        self, x: float, baseline: float, text: str, face: Face, colour: QColor, centred: bool = True
    ) -> None: ...


class QtSurface:
    def __init__(self, painter: QPainter) -> None:
        self.painter = painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def rect(self, rect: QRectF, fill: QColor) -> None:
        self.painter.fillRect(rect, fill)

    def rounded(self, rect: QRectF, radius: float, fill: QColor, outline: Stroke | None) -> None:
        self.painter.setPen(_NO_PEN if outline is None else _pen(outline))
        self.painter.setBrush(fill)
        self.painter.drawRoundedRect(rect, radius, radius)

    def line(self, path: QPainterPath, stroke: Stroke) -> None:
        self.painter.strokePath(path, _pen(stroke))

    def text(
        self, x: float, baseline: float, text: str, face: Face, colour: QColor, centred: bool = True
    ) -> None:
        self.painter.setFont(font(face))
        self.painter.setPen(colour)
        left = x - text_width(text, face) / 2 if centred else x
        self.painter.drawText(QPointF(left, baseline), text)


class PrintSurface(QtSurface):
    """For files, in which a letter that came out as an empty box would stay one."""

    def text(
        self, x: float, baseline: float, text: str, face: Face, colour: QColor, centred: bool = True
    ) -> None:
        if not all(map(has_font, filter(str.isalpha, text))):
            raise GainwoodError(
                f"No font on this computer can draw “{text}”. Install one that can, "
                "such as a Noto Sans font, or export the tree as SVG."
            )
        super().text(x, baseline, text, face, colour, centred)


def _pen(stroke: Stroke) -> QPen:
    pen = QPen(stroke.colour, stroke.width, _SOLID, _FLAT)
    if stroke.dashed:
        pen.setDashPattern([length / stroke.width for length in DASHES])
    return pen
