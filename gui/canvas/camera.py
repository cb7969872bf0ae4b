"""A graphics view that pans and zooms freely, with no scroll bars."""

from PySide6.QtCore import QEvent, QMarginsF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView, QWidget

from gui.canvas.card import Detail

_MARGIN = 9
_NEARBY = 200  # pixels
_CLOSEST, _CLOSEST_FIT = 4.0, 1.2
_FAR = Detail.TITLE / 100
LEAST_READABLE = Detail.BRIEF / 100 + 0.1  # the zoom below which the view never goes by itself
_ZOOM_PER_NOTCH = 1.2
_ALWAYS_IN_SIGHT = 60  # pixels of the drawing that panning cannot push out


class Camera(QGraphicsView):
    """Far out, an axis stops shrinking once all of it is in sight.

    A big tree is hundreds of times wider than it is deep, and would otherwise become a line.
    """

    moved = Signal()
    resized = Signal()
    clicked = Signal(QPointF)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setScene(QGraphicsScene(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.setAcceptDrops(False)  # files dropped here are the window's
        self.viewport().setMouseTracking(True)
        self.bounds = QRectF(0, 0, 1, 1)
        self.start = QRectF()  # the part to keep in sight when the whole will not fit
        self.zoom = 1.0
        self.magnification = 1.0  # how much larger than usual the drawing is wanted
        self._stays_readable = True  # unless the user asked to fit more than can be read
        self.fitted = True  # until the user moves it, the view keeps the whole drawing in sight
        self.dragging = False
        self._grabbed: QPointF | None = None

    def room(self) -> QSizeF:
        """The pixels that a fitted drawing may fill."""
        size = self.viewport().size()
        return QSizeF(max(size.width() - 2 * _MARGIN, 1), max(size.height() - 2 * _MARGIN, 1))

    def in_sight(self) -> QRectF:
        return self.transform().inverted()[0].mapRect(QRectF(self.viewport().rect()))

    def to_scene(self, pixel: QPointF) -> QPointF:
        return self.transform().inverted()[0].map(pixel)

    def to_pixel(self, point: QPointF) -> QPointF:
        return self.transform().map(point)

    def middle(self) -> QPointF:
        return QRectF(self.viewport().rect()).center()

    def fit(self, readably: bool = False) -> None:
        """Show the whole drawing or, if it must be `readably`, at least its start."""
        fitting = min(fitting_zoom(self.bounds, self.room()), _CLOSEST_FIT * self.magnification)
        self._stays_readable = readably or fitting >= LEAST_READABLE
        self.zoom = max(fitting, LEAST_READABLE) if readably else fitting
        self._place(self.bounds.center(), self.middle())
        if self.zoom > fitting:
            window = QRectF(self.viewport().rect()) - (QMarginsF() + _MARGIN)
            step = _aligning(self.transform().mapRect(self.start), window)
            self._place(self.bounds.center(), self.middle() + step)
        self.fitted = True

    def pin(self, point: QPointF, pixel: QPointF) -> None:
        """Move the view so that a point of the scene lies under a pixel."""
        self.fitted = False
        self._place(point, pixel)

    def pan(self, pixels: QPointF) -> None:
        drawing = self.transform().mapRect(self.bounds)
        limit = QRectF(self.viewport().rect()).marginsRemoved(QMarginsF() + _ALWAYS_IN_SIGHT)
        x = _between(pixels.x(), limit.left() - drawing.right(), limit.right() - drawing.left())
        y = _between(pixels.y(), limit.top() - drawing.bottom(), limit.bottom() - drawing.top())
        self.pin(QPointF(), self.to_pixel(QPointF()) + QPointF(x, y))

    def zoom_to(self, zoom: float, pixel: QPointF | None = None) -> None:
        """Zoom about a pixel, or about the middle."""
        pixel = self.middle() if pixel is None else pixel
        point, bounds = self.to_scene(pixel), self.bounds
        # Beside the drawing, hold its nearest edge still, or zooming in would lose it.
        x = min(max(point.x(), bounds.left()), bounds.right())
        y = min(max(point.y(), bounds.top()), bounds.bottom())
        self.zoom = min(max(zoom, min(fitting_zoom(bounds, self.room()), _FAR)), _CLOSEST)
        self.pin(QPointF(x, y), self.to_pixel(QPointF(x, y)))

    def bring_into_sight(self, area: QRectF) -> None:
        """Move as little as will show an area; from far away, centre it within the drawing."""
        window = QRectF(self.viewport().rect())
        pixels, drawing = self.transform().mapRect(area), self.transform().mapRect(self.bounds)
        if window.contains(pixels):
            return
        window -= QMarginsF() + _MARGIN
        step = QPointF()
        if not (window + (QMarginsF() + _NEARBY)).intersects(pixels):
            step = window.center() - pixels.center()
            step += _aligning(drawing.translated(step), window)
        step += _aligning(pixels.translated(step), window)
        self.pin(QPointF(), self.to_pixel(QPointF()) + step)

    def _place(self, point: QPointF, pixel: QPointF) -> None:
        room = self.room()
        across = max(self.zoom, min(_FAR, room.width() / self.bounds.width()))
        down = max(self.zoom, min(_FAR, room.height() / self.bounds.height()))
        x, y = pixel.x() - point.x() * across, pixel.y() - point.y() * down
        if self.zoom == 1:  # whole pixels keep the outlines crisp
            x, y = round(x), round(y)
        self.setTransform(QTransform(across, 0, 0, down, x, y))
        # A scene that is just smaller than the window leaves Qt nothing to scroll.
        window = QRectF(self.viewport().rect()).adjusted(0, 0, -2, -2)
        self.setSceneRect(self.transform().inverted()[0].mapRect(window))
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.fitted:
            self.fit(self._stays_readable)
        else:
            self._place(QPointF(), self.to_pixel(QPointF()))
        self.resized.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        with_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        turn = event.angleDelta()
        if event.phase() != Qt.ScrollPhase.NoScrollPhase and not with_control:  # a touchpad
            self.pan(QPointF(event.pixelDelta()))
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier or not turn.y():
            self.pan(QPointF(turn.x() or turn.y(), 0))
        else:
            self.zoom_to(self.zoom * _ZOOM_PER_NOTCH ** (turn.y() / 120), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_to(self.zoom * (1 + event.value()), event.position())
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is None:
            return
        step = event.position() - self._grabbed
        if self.dragging or step.manhattanLength() >= QApplication.startDragDistance():
            self.dragging, self._grabbed = True, event.position()
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.pan(step)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._grabbed is not None and not self.dragging
        self._grabbed, self.dragging = None, False
        self.viewport().unsetCursor()
        if was_click and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event.position())


def fitting_zoom(bounds: QRectF, room: QSizeF) -> float:
    return min(room.width() / bounds.width(), room.height() / bounds.height())


def _aligning(moving: QRectF, fixed: QRectF) -> QPointF:
    """The least move after which, along each axis, one rectangle holds the other."""
    x = sorted((fixed.left() - moving.left(), 0, fixed.right() - moving.right()))[1]
    y = sorted((fixed.top() - moving.top(), 0, fixed.bottom() - moving.bottom()))[1]
    return QPointF(x, y)


def _between(step: float, least: float, most: float) -> float:
    """A step within limits, which never push back what is already past them."""
    return min(max(step, min(least, 0)), max(most, 0))
