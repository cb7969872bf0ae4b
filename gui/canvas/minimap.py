"""A small picture of the whole diagram in a corner of the canvas, while some is out of sight."""

from PySide6.QtCore import QMarginsF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from gui.canvas.card import Detail
from gui.canvas.view import TreeView

_WIDTH, _HEIGHT = 168, 96
_INSET = 8
_LARGEST_SCALE = 0.2


class Minimap(QWidget):
    def __init__(self, view: TreeView) -> None:
        super().__init__(view)
        self.view = view
        self.wanted = True
        self._picture: QPixmap | None = None
        self.setFixedSize(_WIDTH, _HEIGHT)
        self.setAccessibleName("Minimap")
        self.setToolTip("The whole tree. Click or drag to go there.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()
        view.moved.connect(self._follow)
        view.restyled.connect(self._redraw)

    def set_wanted(self, wanted: bool) -> None:
        self.wanted = wanted
        self._follow()

    def _redraw(self) -> None:
        self._picture = None
        self._follow()

    def _follow(self) -> None:
        view = self.view
        place = self.rect().translated(view.rect().bottomRight() - self.rect().bottomRight())
        place.translate(-_INSET, -_INSET)
        if self._would_cover_a_highlight(place):
            place.moveLeft(_INSET)
        if not self.underMouse():
            self.setGeometry(place)
        partly = view.diagram is not None and not view.in_sight().contains(view.bounds)
        self.setVisible(self.wanted and partly)
        self.update()

    def _would_cover_a_highlight(self, place: QRect) -> bool:
        diagram, highlights = self.view.diagram, self.view.highlights
        covered = self.view.transform().inverted()[0].mapRect(QRectF(place))
        ends = (*highlights.selected_path[-1:], *highlights.lit_path[-1:])
        return diagram is not None and any(diagram.rect(box).intersects(covered) for box in ends)

    def _from_scene(self) -> QTransform:
        bounds = self.view.bounds
        across = min((_WIDTH - 2 * _INSET) / bounds.width(), _LARGEST_SCALE)
        down = min((_HEIGHT - 2 * _INSET) / bounds.height(), _LARGEST_SCALE)
        x, y = (_WIDTH - bounds.width() * across) / 2, (_HEIGHT - bounds.height() * down) / 2
        return QTransform(across, 0, 0, down, x, y)

    def _draw_picture(self) -> QPixmap:
        view, sharpness = self.view, self.devicePixelRatioF()
        picture = QPixmap(self.size() * sharpness)
        picture.setDevicePixelRatio(sharpness)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(view.tree_colours.scheme.edge)
            painter.setBrush(view.tree_colours.scheme.surface)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            painter.setTransform(self._from_scene())
            if view.item is not None:
                view.item.tree_painter.paint_frame(
                    painter, view.bounds, view.tree_colours, Detail.BLOCK, view.highlights
                )
        return picture

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatioF():
            self._picture = self._draw_picture()
        window = self._from_scene().mapRect(self.view.in_sight()).marginsAdded(QMarginsF() + 1.5)
        accent = self.view.tree_colours.scheme.accent
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(accent, 1.2))
            painter.setBrush(QColor(accent.red(), accent.green(), accent.blue(), 28))
            painter.drawRoundedRect(window & QRectF(self.rect().adjusted(2, 2, -2, -2)), 2, 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            point = self._from_scene().inverted()[0].map(event.position())
            self.view.pan(self.view.middle() - self.view.to_pixel(point))
