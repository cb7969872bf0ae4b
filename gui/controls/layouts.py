"""Rows, columns and pages of widgets, written in the order in which they are seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QLayout, QLayoutItem, QScrollArea, QStackedLayout, QWidget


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
_AROUND_A_PAGE = 9  # lines of text that a dialog's frame, margins and buttons take


def hbox(
    *items: Item, parent: QWidget | None = None, margins: Margins = _NO_MARGINS, spacing: int = -1
) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.LeftToRight, parent), items, margins, spacing)


def vbox(
    *items: Item, parent: QWidget | None = None, margins: Margins = _NO_MARGINS, spacing: int = -1
) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.TopToBottom, parent), items, margins, spacing)


def stacked(*pages: QWidget, parent: QWidget) -> QStackedLayout:
    layout = QStackedLayout()
    for page in pages:
        page.setParent(parent)  # or the first, which is shown at once, would flash up as a window
        layout.addWidget(page)
    return layout


def scrolling(area: QScrollArea, page: QWidget) -> QScrollArea:
    """Put a page in the area. It takes the area's width, and scrolls only up and down."""
    area.setWidget(page)
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


class FittingArea(QScrollArea):
    """For a dialog: as large as its page, but scrolling where the screen is too low for that."""

    def __init__(self, page: QWidget) -> None:
        super().__init__()
        self._page = page
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scrolling(self, page)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest:  # the page has grown or shrunk
            self.updateGeometry()
        return super().viewportEvent(event)

    def sizeHint(self) -> QSize:
        width = self._page.sizeHint().width()
        height = max(self._page.sizeHint().height(), self._page.heightForWidth(width))
        room = self.screen().availableSize().height() - _AROUND_A_PAGE * self.fontMetrics().height()
        return QSize(width + self.verticalScrollBar().sizeHint().width(), min(height, room))


class Flow(QLayout):
    """A row of widgets that goes on to another line where it is too narrow for them."""

    def __init__(self, *widgets: QWidget, across: int = 8, down: int = 4) -> None:
        super().__init__()
        self.setContentsMargins(*_NO_MARGINS)
        self._items: list[QLayoutItem] = []
        self._across, self._down = across, down
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def minimumSize(self) -> QSize:
        return reduce(QSize.expandedTo, (item.minimumSize() for item in self._items), QSize(0, 0))

    def sizeHint(self) -> QSize:
        return reduce(QRect.united, (place for _, place in self._places(2**20)), QRect()).size()

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect.width()):
            item.setGeometry(place.translated(rect.topLeft()))

    def _places(self, width: int) -> Iterator[tuple[QLayoutItem, QRect]]:
        shown = [item for item in self._items if not item.isEmpty()]
        height = max((item.sizeHint().height() for item in shown), default=0)
        left = top = 0
        for item in shown:
            size = QSize(min(item.sizeHint().width(), width), height)
            if left + size.width() > width:
                left, top = 0, top + height + self._down
            yield item, QRect(QPoint(left, top), size)
            left += size.width() + self._across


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
