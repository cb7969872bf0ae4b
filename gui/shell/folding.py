"""Panes that fold away, and the handles that fold them."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QTabWidget, QWidget

from gui.controls.layouts import Item, hbox
from gui.controls.widgets import with_role
from gui.style.theme import colours, font, scaled

_ANY_SIZE = 2**24 - 1  # Qt's own limit
_OPEN_WIDTH, _FOLDED_WIDTH = 11, 24
_CORNER_WIDTH = 135  # kept free beside open tabs, so that no pane moves when the corner fills
_DEGREES = {Qt.Edge.LeftEdge: 0, Qt.Edge.RightEdge: 180, Qt.Edge.BottomEdge: 270}


class FoldHandle(QAbstractButton):
    """An arrow that points where the pane will go. Beside a folded side pane, it gives its name."""

    def __init__(self, title: str, edge: Qt.Edge) -> None:
        super().__init__()
        self.setText(title)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the View menu has keys for it
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.folded = False
        self._edge = edge
        self._at_side = edge is not Qt.Edge.BottomEdge

    def set_folded(self, folded: bool) -> None:
        if folded != self.folded:
            self.folded = folded
            self.updateGeometry()
            self.update()

    @property
    def folded_width(self) -> int:
        return scaled(_FOLDED_WIDTH)

    def sizeHint(self) -> QSize:
        side = self.folded_width
        return QSize(_OPEN_WIDTH if self._at_side and not self.folded else side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme, lit = colours(), self.underMouse()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if lit:
                painter.fillRect(self.rect(), scheme.accent_soft)
            painter.setPen(QPen(scheme.accent if lit else scheme.muted, 1.5))
            named = self._at_side and self.folded
            painter.translate(self.width() / 2, scaled(20) if named else self.height() / 2)
            if named:
                self._paint_title(painter)
            painter.rotate(_DEGREES[self._edge] + 180 * self.folded)
            painter.drawPolyline([QPointF(2, -4), QPointF(-2, 0), QPointF(2, 4)])

    def _paint_title(self, painter: QPainter) -> None:
        painter.save()
        painter.rotate(90)
        painter.setFont(font(11, bold=True))
        room = QRectF(scaled(14), -self.width() / 2, self.height(), self.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, self.text().upper())
        painter.restore()


class SidePane(QWidget):
    """A view with a handle on its inner side. Folded, only the handle is left."""

    def __init__(self, view: QWidget, title: str, edge: Qt.Edge, parent: QWidget) -> None:
        super().__init__(parent)
        self.view, self.handle = view, FoldHandle(title, edge)
        parts: list[Item] = [(view, 1), self.handle]
        hbox(*parts[:: 1 if edge is Qt.Edge.LeftEdge else -1], parent=self, spacing=0)

    def set_folded(self, folded: bool) -> None:
        self.view.setHidden(folded)
        self.handle.set_folded(folded)
        self.setMaximumWidth(self.handle.folded_width if folded else _ANY_SIZE)


class FoldingTabs(QTabWidget):
    """Folded, only the row of titles is left."""

    def __init__(self) -> None:
        super().__init__()
        self.handle = FoldHandle("Tabs", Qt.Edge.BottomEdge)
        self._corner = QWidget()
        self.setUsesScrollButtons(False)

    def set_corner(self, widget: QWidget) -> None:
        self._corner, corner = widget, QWidget()
        hbox(widget, self.handle, parent=corner, margins=(0, 0, 6, 0), spacing=2)
        self.setCornerWidget(corner)

    def set_folded(self, folded: bool) -> None:
        if folded != self.handle.folded:
            self.handle.set_folded(folded)
            with_role(self.tabBar(), "folded" if folded else "")
        self._corner.setHidden(folded)
        if pages := self.currentWidget().parentWidget():
            pages.setHidden(folded)  # so that they do no work
        self.setMaximumHeight(self.tabBar().sizeHint().height() if folded else _ANY_SIZE)

    def least_open_size(self) -> QSize:
        """What the page on show needs. Qt would make room for the largest page."""
        page = self.currentWidget()
        least, bar = page.minimumSizeHint(), self.tabBar().sizeHint()
        width = max(least.width(), bar.width() + scaled(_CORNER_WIDTH))
        return QSize(width, (page.minimumHeight() or least.height()) + bar.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0) if self.handle.folded or not self.count() else self.least_open_size()
