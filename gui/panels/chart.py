"""A small, still pyqtgraph plot in the theme's colours.

pyqtgraph reads the titles of axes as HTML, so they must never hold users' text.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from gui.controls.layouts import vbox
from gui.controls.widgets import plain_tip
from gui.panels.image_actions import IMAGE_MARGINS, IMAGE_SCALE, add_image_actions, blank_image
from gui.style.theme import colours, follow_theme, font, scaled, theme

Ticks = Sequence[tuple[float, str]]
_MOST_POINTS = 600
_IMAGE_SIZE, _TITLE_HEIGHT = QSize(520, 320), 22
_AXIS_WIDTH = 50  # fixed, so that charts above each other line up
_AXIS_HEIGHT, _TITLE_ROOM = 20, 12


class Chart(QWidget):
    """`across` and `up` are the axes' titles.

    With `pickable`, dragging moves the mark and letting go emits `picked`.
    """

    picked = Signal(float)

    def __init__(
        self, name: str, help: str, pickable: bool = False, across: str = "", up: str = ""
    ) -> None:
        super().__init__()
        self.across, self.up = across, up
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(f"{help}\nRight-click to copy or save the chart."))
        add_image_actions(self, self.image)
        self._layout = vbox(parent=self)
        self._pickable = pickable
        self._pen_scale = 1  # pens are as wide as they say in pixels, at any scale
        self._drawing: Callable[[Chart], None] | None = None
        self.plot: Any = None
        self._mark: Any = None
        follow_theme(self._redraw)

    def draw(self, drawing: Callable[[Chart], None] | None) -> None:
        """Show what `drawing` adds to the chart. It is called again when the theme changes."""
        self._drawing = drawing
        self._redraw()

    def frame(
        self,
        x_range: tuple[float, float],
        y_range: tuple[float, float],
        x_ticks: Ticks | None = None,
        y_ticks: Ticks | None = None,
    ) -> None:
        """Set the ranges. An axis without ticks of its own gets round numbers."""
        self.plot.setXRange(*x_range, padding=0.03)
        self.plot.setYRange(*y_range, padding=0.07)
        for side, ticks in ("bottom", x_ticks), ("left", y_ticks):
            self.plot.getAxis(side).setTicks(None if ticks is None else [list(ticks)])

    def line(
        self, x: np.ndarray, y: np.ndarray, colour: QColor | str, dashed: bool = False
    ) -> None:
        if len(x) == 1:
            self.points(x, y, colour)
            return
        kept = _outline(y)
        pen = _pen(colour, (1.2 if dashed else 2) * self._pen_scale, dashed)
        self.plot.addItem(pyqtgraph.PlotCurveItem(x[kept], y[kept], pen=pen, antialias=True))

    def points(self, x: np.ndarray, y: np.ndarray, colour: QColor | str, size: int = 7) -> None:
        item = pyqtgraph.ScatterPlotItem(x, y, pen=None, brush=QColor(colour), size=scaled(size))
        self.plot.addItem(item)

    def bars(self, edges: np.ndarray, bottoms: np.ndarray, tops: np.ndarray, colour: str) -> None:
        gap = (edges[1] - edges[0]) * 0.06
        item = pyqtgraph.BarGraphItem(
            x0=edges[:-1] + gap,
            x1=edges[1:] - gap,
            y0=bottoms,
            y1=tops,
            pen=QPen(Qt.PenStyle.NoPen),
            brush=QColor(colour),
        )
        self.plot.addItem(item)

    def mark(self, x: float) -> None:
        self._mark = pyqtgraph.InfiniteLine(
            x, pen=_pen(colours().text, 1.2 * self._pen_scale, True)
        )
        self.plot.addItem(self._mark)

    def image(self) -> QImage:
        """The chart under its name."""
        twin = Chart("", "", across=self.across, up=self.up)  # the size on screen may be any
        twin.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        twin._pen_scale = IMAGE_SCALE
        size, top = _IMAGE_SIZE * theme().scale, scaled(_TITLE_HEIGHT)
        twin.resize(size)
        twin.draw(self._drawing)
        twin.show()
        image = blank_image((size + QSize(0, top)).grownBy(IMAGE_MARGINS))
        with QPainter(image) as painter:
            painter.translate(IMAGE_MARGINS.left(), IMAGE_MARGINS.top())
            painter.setFont(font(13, bold=True))
            painter.setPen(colours().text)
            painter.drawText(0, scaled(13), self.accessibleName())
            twin.plot.render(painter, QRectF(0, top, twin.width(), twin.height()))
        twin.deleteLater()
        return image

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()  # so that it scrolls the panel
            return True
        if not isinstance(event, QMouseEvent):
            return False
        left = Qt.MouseButton.LeftButton
        if self._pickable and self._mark and left & (event.buttons() | event.button()):
            place = self.plot.mapToScene(event.position().toPoint())
            x = self.plot.getViewBox().mapSceneToView(place).x()
            self._mark.setValue(x)
            if event.type() == QEvent.Type.MouseButtonRelease:
                self.picked.emit(x)
        return True

    def _redraw(self) -> None:
        for action in self.actions():
            action.setEnabled(self._drawing is not None)
        if self.plot is None:
            if self._drawing is None:
                return
            self._make_plot()
        self.plot.clear()
        self._mark = None
        self.plot.setVisible(self._drawing is not None)
        self.plot.setBackground(colours().surface)
        self.plot.getPlotItem().setContentsMargins(0, 4, scaled(12), 0)
        for side, title in ("bottom", self.across), ("left", self.up):
            axis = self.plot.getAxis(side)
            axis.setPen(colours().edge, width=self._pen_scale)
            axis.setTextPen(colours().muted)
            axis.setTickFont(font(11))
            axis.label.setFont(font(11))
            axis.setLabel(title or None, color=colours().text.name())
        self.plot.getAxis("left").setWidth(scaled(_AXIS_WIDTH + _TITLE_ROOM * bool(self.up)))
        self.plot.getAxis("bottom").setHeight(
            scaled(_AXIS_HEIGHT + _TITLE_ROOM * bool(self.across))
        )
        if self._drawing is not None:
            self._drawing(self)

    def _make_plot(self) -> None:
        self.plot = plot = pyqtgraph.PlotWidget(self, enableMenu=False)
        plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        plot.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # so the chart's own shows
        plot.hideButtons()
        plot.disableAutoRange()
        for side in "bottom", "left":
            plot.getAxis(side).setStyle(tickLength=3, maxTickLevel=0)
            plot.getAxis(side).enableAutoSIPrefix(False)
        plot.getAxis("bottom").setStyle(hideOverlappingLabels=False)  # or those at its ends go
        plot.viewport().installEventFilter(self)
        if self._pickable:
            plot.viewport().setCursor(Qt.CursorShape.SplitHCursor)
        self._layout.addWidget(plot)


def _pen(colour: QColor | str, width: float, dashed: bool) -> QPen:
    pen = QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    pen.setCosmetic(True)
    return pen


def _outline(y: np.ndarray) -> list[int]:
    """The places of a long curve that are worth drawing: evenly spaced ones, its ends and peak."""
    step = len(y) // _MOST_POINTS + 1
    return sorted({*range(0, len(y), step), len(y) - 1, int(y.argmax()), int(y.argmin())})
