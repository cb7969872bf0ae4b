"""Rows, columns and pages of widgets, written in the order in which they are seen."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QLayout, QScrollArea, QStackedLayout, QWidget


@dataclass(frozen=True)
class Gap:
    pixels: int


@dataclass(frozen=True)
class Stretch:
    """Empty room that grows."""

    factor: int = 0


# In a pair, the second is a stretch factor or an alignment.
Item = QWidget | QLayout | Gap | Stretch | tuple[QWidget | QLayout, int | Qt.AlignmentFlag]
Margins = tuple[int, int, int, int] | None  # left, top, right, bottom; None for the style's own
_NO_MARGINS = 0, 0, 0, 0


def hbox(
    *items: Item, parent: QWidget | None = None, margins: Margins = _NO_MARGINS, spacing: int = -1
) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.LeftToRight, parent), items, margins, spacing)


def vbox(
    *items: Item, parent: QWidget | None = None, margins: Margins = _NO_MARGINS, spacing: int = -1
) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.TopToBottom, parent), items, margins, spacing)


def stacked(*pages: QWidget) -> QStackedLayout:
    layout = QStackedLayout()
    for page in pages:
        layout.addWidget(page)
    return layout


def scrolling(area: QScrollArea, page: QWidget) -> QScrollArea:
    """Put a page in the area. It takes the area's width, and scrolls only up and down."""
    area.setWidget(page)
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def _filled(box: QBoxLayout, items: tuple[Item, ...], margins: Margins, spacing: int) -> QBoxLayout:
    box.setSpacing(spacing)
    if margins is not None:
        box.setContentsMargins(*margins)
    for item in items:
        match item if isinstance(item, tuple) else (item, 0):
            case Gap(pixels), _:
                box.addSpacing(pixels)
            case Stretch(factor), _:
                box.addStretch(factor)
            case QWidget() as widget, Qt.AlignmentFlag() as alignment:
                box.addWidget(widget, alignment=alignment)
            case QWidget() as widget, factor:
                box.addWidget(widget, factor)
            case QLayout() as layout, factor:
                box.addLayout(layout, factor)
    return box
