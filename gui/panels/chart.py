"""A small, still pyqtgraph plot in the theme's colours.

pyqtgraph reads its labels as HTML, so users' text never goes into a plot: it stands beside it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtCore import QEvent, QMargins, QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QImage, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from core.support.atomic import replacing
from core.support.errors import GainwoodError
from gui.controls import file_dialogs, questions
from gui.controls.action import make_action
from gui.controls.layouts import Stretch, vbox
from gui.controls.widgets import ElidedLabel, plain_tip
from gui.style.theme import colours, font, theme

Ticks = Sequence[tuple[float, str]]
_MOST_POINTS = 600
_IMAGE_SIZE, _IMAGE_SCALE = QSize(520, 320), 3
_IMAGE_MARGINS, _TITLE_HEIGHT = QMargins(12, 12, 12, 12), 36
_AXIS_WIDTH = 50  # fixed, so that charts above each other line up


class Chart(QWidget):
    """With `pickable`, dragging moves the mark and letting go emits `picked`."""

    picked = Signal(float)

    def __init__(self, name: str, help: str, pickable: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(f"{help}\nRight-click to copy or save the chart."))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # for the menu key
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction(make_action(self, "&Copy Chart", self._copy, name="copy-chart"))
        self.addAction(make_action(self, "&Save Chart As…", self._save, name="save-chart"))
        self._layout = vbox(parent=self)
        self._pickable = pickable
        self._pen_scale = 1  # pens are as wide as they say in pixels, at any scale
        self._drawing: Callable[[Chart], None] | None = None
        self.plot: Any = None
        self._mark: Any = None
        theme().changed.connect(self._redraw)
        self._redraw()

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
        item = pyqtgraph.ScatterPlotItem(x, y, pen=None, brush=QColor(colour), size=size)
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
        """The chart under its name and caption, sharp enough for print."""
        parent = self.parentWidget()
        caption = parent.caption.text() if isinstance(parent, Captioned) else ""
        twin = Chart("", "")  # the size on screen is whatever the panel could spare
        twin.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        twin._pen_scale = _IMAGE_SCALE
        twin.resize(_IMAGE_SIZE)
        twin.draw(self._drawing)
        twin.show()
        size = (_IMAGE_SIZE + QSize(0, _TITLE_HEIGHT)).grownBy(_IMAGE_MARGINS)
        image = QImage(size * _IMAGE_SCALE, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(_IMAGE_SCALE)
        image.fill(colours().surface)
        with QPainter(image) as painter:
            painter.translate(_IMAGE_MARGINS.left(), _IMAGE_MARGINS.top())
            painter.setFont(font(13, bold=True))
            painter.setPen(colours().text)
            painter.drawText(0, 13, self.accessibleName())
            painter.setFont(font(11))
            painter.setPen(colours().muted)
            painter.drawText(0, 30, caption)
            twin.plot.render(painter, QRectF(0, _TITLE_HEIGHT, twin.width(), twin.height()))
        twin.deleteLater()
        return image

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(self.image())

    def _save(self) -> None:
        image, name = self.image(), f"{self.accessibleName()}.png"
        if path := file_dialogs.ask_save_path(self, "Save Chart", name, "PNG image (*.png)"):
            try:
                with replacing(path) as draft:
                    if not image.save(str(draft)):
                        raise GainwoodError(f"Could not write {path.name}.")
            except GainwoodError as error:
                questions.show_problem(self, str(error))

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
        for side in "bottom", "left":
            self.plot.getAxis(side).setPen(colours().edge, width=self._pen_scale)
            self.plot.getAxis(side).setTextPen(colours().muted)
        if self._drawing is not None:
            self._drawing(self)

    def _make_plot(self) -> None:
        self.plot = plot = pyqtgraph.PlotWidget(self, enableMenu=False)
        plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        plot.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # so the chart's own shows
        plot.hideButtons()
        plot.disableAutoRange()
        plot.getPlotItem().setContentsMargins(0, 4, 8, 0)
        for side in "bottom", "left":
            plot.getAxis(side).setStyle(tickFont=font(11), tickLength=3, maxTickLevel=0)
        plot.getAxis("left").setWidth(_AXIS_WIDTH)
        plot.viewport().installEventFilter(self)
        if self._pickable:
            plot.viewport().setCursor(Qt.CursorShape.SplitHCursor)
        self._layout.addWidget(plot)


class Captioned(QWidget):
    """A chart or a table under one line that names its axes."""

    def __init__(self, caption: str, content: QWidget) -> None:
        super().__init__()
        self.caption = ElidedLabel(caption, "section")
        # The stretch is for content with a maximum height.
        vbox(self.caption, (content, 1), Stretch(), parent=self, spacing=4)


def _pen(colour: QColor | str, width: float, dashed: bool) -> QPen:
    pen = QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    pen.setCosmetic(True)
    return pen


def _outline(y: np.ndarray) -> list[int]:
    """The places of a long curve that are worth drawing: evenly spaced ones, its ends and peak."""
    step = len(y) // _MOST_POINTS + 1
    return sorted({*range(0, len(y), step), len(y) - 1, int(y.argmax()), int(y.argmin())})
