"""The partition on screen, linked with the other views through the Document."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from core.explanation.partition import Partition
from gui.controls.widgets import plain_tip
from gui.document.document import Document
from gui.panels.image_actions import IMAGE_MARGINS, add_image_actions, blank_image
from gui.panels.partition.drawing import Drawing
from gui.panels.partition.shading import Shading
from gui.style.theme import colours, font, scaled, theme

_IMAGE_SIZE = QSize(560, 420)


class PartitionPlot(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.partition: Partition | None = None
        self._shading: Shading | None = None
        self._class_colours: tuple[str, ...] = ()
        self._selected = 0
        self._picture: tuple[Drawing, QImage] | None = None  # all but the outline under the pointer
        self.setAccessibleName("Partition")
        self.setMouseTracking(True)
        self.setMinimumSize(160, 90)
        add_image_actions(self, self.image)
        document.hover_changed.connect(self.update)
        for signal in document.selection_changed, document.colours_changed, theme().changed:
            signal.connect(self._refresh)

    def show_partition(self, partition: Partition | None) -> None:
        self.partition = partition
        for action in self.actions():
            action.setEnabled(partition is not None)
        self._refresh()

    def image(self) -> QImage:
        """The plot, above the notes on what it leaves out."""
        assert self.partition is not None
        size, notes = _IMAGE_SIZE * theme().scale, " ".join(self.partition.notes)
        wrap, room = Qt.TextFlag.TextWordWrap, QRect(0, size.height() + 6, size.width(), 0)
        below = QFontMetrics(font(11)).boundingRect(room, wrap, notes)
        height = below.bottom() if notes else size.height()
        image = blank_image(QSize(size.width(), height).grownBy(IMAGE_MARGINS))
        with QPainter(image) as painter:
            painter.translate(IMAGE_MARGINS.left(), IMAGE_MARGINS.top())
            self._drawing(size).paint(painter)
            painter.setPen(colours().muted)
            painter.drawText(below.united(room), wrap, notes)
        return image

    def point_of(self, dot: int) -> QPointF:
        drawing, _ = self._painted()
        return QPointF(drawing.dot_x[dot], drawing.dot_y[dot])

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.partition is None:
            return
        drawing, picture = self._painted()
        with QPainter(self) as painter:
            painter.drawImage(0, 0, picture)
            if self._is_current and (node := self._document.hovered_node) is not None:
                drawing.outline(painter, node, colours().text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._document.hover_node(self._under(event.position())[0])

    def leaveEvent(self, event: QEvent) -> None:
        self._document.hover_node(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A second click on the selected region, or one beside the plot, goes back to all rows."""
        if event.button() == Qt.MouseButton.LeftButton and self._is_current:
            node = self._under(event.position())[0]
            self._document.select_node(0 if node in (None, self._selected) else node)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            words = self._under(QPointF(event.pos()))[1]
            QToolTip.showText(event.globalPos(), plain_tip(words), self)
            return True
        return super().event(event)

    @property
    def _is_current(self) -> bool:
        """An older tree's picture stays until the next is ready, but its nodes mean nothing."""
        return self.partition is not None and self.partition.model is self._document.model

    def _refresh(self) -> None:
        if self._is_current:
            self._selected = self._document.selected_node or 0
            self._class_colours = self._document.class_colours
        if self._is_current or self.partition is None:
            self._shading = self._picture = None
            self.update()

    def _drawing(self, size: QSize) -> Drawing:
        assert self.partition is not None
        self._shading = self._shading or Shading(self.partition, self._class_colours)
        return Drawing(self.partition, self._shading, size)

    def _painted(self) -> tuple[Drawing, QImage]:
        ratio = self.devicePixelRatio()
        if self._picture is None or self._picture[1].size() != self.size() * ratio:
            drawing, picture = self._drawing(self.size()), blank_image(self.size(), ratio)
            with QPainter(picture) as painter:
                drawing.paint(painter, self._selected)
                if self._selected:
                    drawing.outline(painter, self._selected, colours().accent)
            self._picture = drawing, picture
        return self._picture

    def _under(self, point: QPointF) -> tuple[int | None, str]:
        """The node of the dot at a point, or else of the region, and what to say of it."""
        if not self._is_current:
            return None, ""
        drawing, _ = self._painted()
        if not drawing.frame.contains(point.toPoint()):
            return None, ""
        gaps = np.hypot(drawing.dot_x - point.x(), drawing.dot_y - point.y()) - drawing.radii
        if gaps.min(initial=np.inf) <= scaled(1):
            return drawing.partition.at_dot(int(gaps.argmin()))
        return drawing.partition.at(*drawing.place(point))
