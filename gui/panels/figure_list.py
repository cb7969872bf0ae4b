"""A titled list whose rows hold a name, a bar and a few figures. Only rows in view are made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QLabel,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from core.support.wording import shortened
from gui.controls.buttons import tool_button
from gui.controls.item_views import LEFT, RIGHT, Index, show_as_list
from gui.controls.layouts import hbox, vbox
from gui.controls.widgets import ElidedLabel, paint_class_bar, plain_label, plain_tip
from gui.style.theme import colours, follow_theme, font, scaled

PADDING = 8  # between the list's edge and its text, so that a selected row has a margin
_GAP = 9
_SWATCH = 16
_LEAST_BAR = 36
_MEASURED_ROWS = 24


@dataclass(frozen=True)
class Heading:
    text: str
    help: str
    muted: bool = False


@dataclass(frozen=True)
class Row:
    name: str
    figures: Sequence[str]
    bar: float | None = None  # its length, from 0 to 1
    parts: Sequence[float] = ()  # the bar's stretches, if it is not of one colour
    part_colours: Sequence[str] = ()
    swatch: str = ""
    remark: str = ""
    strong: bool = False
    detail: str = ""  # for the tooltip


class FigureList(QWidget):
    """As tall as its rows, with a link to those past `most_rows`. It leaves scrolling to its panel.

    With no `most_rows`, it fills the room that it is given and scrolls by itself.
    """

    picked = Signal(int)

    def __init__(
        self, name: str, most_rows: int | None, selectable: bool = False, row_height: int = 24
    ) -> None:
        super().__init__()
        self._most_rows, self._row_height = most_rows, row_height
        self._first: Sequence[int] = ()  # the places of the rows on show until all are asked for
        self._rows = _Rows(self)
        self._painter = _RowPainter(self._rows)
        self._heading_labels: list[QLabel] = []
        self.title = ElidedLabel(role="section")
        self.view = view = QTableView()
        show_as_list(view, self._rows, name)
        view.setItemDelegate(self._painter)
        view.setFrameShape(QTableView.Shape.NoFrame)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        if not selectable:
            view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        view.horizontalHeader().hide()
        view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        view.selectionModel().currentRowChanged.connect(self._current_changed)
        view.verticalScrollBar().rangeChanged.connect(self._align_headings)
        self._selectable, self._quiet = selectable, False
        if most_rows is not None:
            self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

        self._header = hbox((self.title, 1), spacing=0)
        self.more = tool_button("", self._toggle_rest, "link")
        self.more.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.more.hide()
        rows = vbox(view, (self.more, Qt.AlignmentFlag.AlignLeft), spacing=0)
        vbox(self._header, rows, parent=self, spacing=4)
        follow_theme(self._restyle)

    @property
    def count(self) -> int:
        return self._rows.count

    def row(self, place: int) -> Row:
        return self._rows.row(place)

    def show_rows(
        self,
        title: str,
        headings: Sequence[Heading],
        count: int,
        make_row: Callable[[int], Row],
        current: int | None = None,
        first: Sequence[int] | None = None,
    ) -> None:
        """Replace the rows. Setting `current` is not a pick.

        Of more than `most_rows`, those at the places `first` are shown, or else the top ones.
        """
        self.title.setText(title)
        most, self._first = self._most_rows, range(count)
        if most is not None and count > most + 1:  # the link would take a row itself
            extra = [] if current is None else [current]
            self._first = sorted({*(range(most) if first is None else first), *extra})
        self._rows.replace(headings, count, cache(make_row), self._first)
        self._restyle()
        self.view.scrollToTop()
        self._set_current(current)

    def clear(self) -> None:
        self.show_rows("", (), 0, _no_row)

    def _show_headings(self, headings: Sequence[Heading]) -> None:
        while len(self._heading_labels) < len(headings):
            label = plain_label(role="section")
            label.setAlignment(RIGHT)
            self._heading_labels.append(label)
            self._header.addWidget(label)
        for place, label in enumerate(self._heading_labels):
            # Until a heading has words, its room is the title's.
            label.setVisible(place < len(headings) and any(h.text for h in headings[: place + 1]))
            if place < len(headings):
                label.setText(headings[place].text.upper())
                label.setToolTip(plain_tip(headings[place].help))
                label.setFixedWidth(self._painter.figure_widths[place])
        self._align_headings()

    def _align_headings(self) -> None:
        bar = self.view.verticalScrollBar()
        beside = bar.sizeHint().width() if bar.maximum() > 0 else 0
        self._header.setContentsMargins(PADDING, 0, PADDING + beside, 0)

    def _restyle(self) -> None:
        rows, height = self._rows, scaled(self._row_height)
        self.view.verticalHeader().setMinimumSectionSize(height)
        self.view.verticalHeader().setDefaultSectionSize(height)
        self._painter.measure()
        self._show_headings(rows.headings)
        if self._most_rows is not None:
            self.view.setFixedHeight(len(rows.places) * height)
        self.more.setText(
            f"Show all {rows.count:,}" if rows.places is self._first else "Show fewer"
        )
        self.more.setVisible(len(self._first) < rows.count)

    def _toggle_rest(self) -> None:
        rows, index = self._rows, self.view.currentIndex()
        current = rows.places[index.row()] if index.isValid() else None
        places = range(rows.count) if rows.places is self._first else self._first
        rows.replace(rows.headings, rows.count, rows.row, places)
        self._restyle()
        self._set_current(current)

    def _set_current(self, place: int | None) -> None:
        if place is not None and place in self._rows.places:
            self._quiet = True
            self.view.setCurrentIndex(self._rows.index(self._rows.places.index(place)))
            self._quiet = False

    def _current_changed(self, index: QModelIndex) -> None:
        if index.isValid() and self._selectable and not self._quiet:
            self._scroll_panel_to(index)
            self.picked.emit(self._rows.places[index.row()])

    def _scroll_panel_to(self, index: QModelIndex) -> None:
        panel = self.parentWidget()
        while panel is not None and not isinstance(panel, QScrollArea):
            panel = panel.parentWidget()
        if panel is not None and (page := panel.widget()) is not None:
            row = self.view.visualRect(index)
            panel.ensureVisible(0, self.view.mapTo(page, row.center()).y(), 0, row.height() // 2)


class _Rows(QAbstractListModel):
    """Gives each row in words too, for tooltips and screen readers."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.headings: Sequence[Heading] = ()
        self.count = 0
        self.row: Callable[[int], Row] = _no_row
        self.places: Sequence[int] = ()  # of the rows on show

    def replace(
        self,
        headings: Sequence[Heading],
        count: int,
        row: Callable[[int], Row],
        places: Sequence[int],
    ) -> None:
        self.beginResetModel()
        self.headings, self.count, self.row, self.places = headings, count, row, places
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.places)

    def at(self, index: Index) -> Row:
        return self.row(self.places[index.row()])

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        row = self.at(index)
        figures = [f"{h.text} {text}" for h, text in zip(self.headings, row.figures, strict=True)]
        lines = shortened(row.name, 1000), " · ".join(figures), row.remark, row.detail
        words = "\n".join(filter(None, lines))
        return plain_tip(words) if role == Qt.ItemDataRole.ToolTipRole else words


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: _Rows) -> None:
        super().__init__(rows)
        self._rows = rows
        self.measure()

    def measure(self) -> None:
        self._fonts = {False: font(13), True: font(13, bold=True)}
        self._metrics = {strong: QFontMetrics(each) for strong, each in self._fonts.items()}
        self._small = font(11)
        rows = [self._rows.row(place) for place in self._rows.places[:_MEASURED_ROWS]]
        width, heading_width = self._width, QFontMetrics(font(11, bold=True)).horizontalAdvance
        self.figure_widths = [
            _GAP
            + max([heading_width(heading.text.upper()), *(width(r.figures[place]) for r in rows)])
            for place, heading in enumerate(self._rows.headings)
        ]
        self._name_width = max((width(row.name, row.strong) for row in rows), default=0)
        small_width = QFontMetrics(self._small).horizontalAdvance
        self._remark_width = max((small_width(row.remark) for row in rows), default=0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, scheme = self._rows.at(index), colours()
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        focused = bool(option.state & QStyle.StateFlag.State_HasFocus)
        painter.save()
        if selected or (focused and option.state & QStyle.StateFlag.State_KeyboardFocusChange):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(scheme.accent if focused else scheme.accent_soft)
            painter.setBrush(scheme.accent_soft if selected else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        area = option.rect.adjusted(PADDING, 0, -PADDING, 0)
        painter.setFont(self._fonts[False])
        figures = zip(self._rows.headings, row.figures, self.figure_widths, strict=True)
        for heading, text, width in reversed(list(figures)):
            painter.setPen(scheme.muted if heading.muted else scheme.text)
            painter.drawText(area, RIGHT, text)
            area.setRight(area.right() - width)
        if self._remark_width:
            painter.setFont(self._small)
            painter.setPen(scheme.muted)
            painter.drawText(area, RIGHT, row.remark)
            area.setRight(area.right() - self._remark_width - 6)
        if row.swatch:
            painter.fillRect(area.left(), area.center().y() - 4, 10, 10, QColor(row.swatch))
            area.setLeft(area.left() + _SWATCH)
        if row.bar is not None:
            area = self._paint_bar(painter, area, row, row.bar)
        painter.setFont(self._fonts[row.strong])
        painter.setPen(scheme.text)
        name = self._metrics[row.strong].elidedText(
            _one_line(row.name), Qt.TextElideMode.ElideRight, area.width()
        )
        painter.drawText(area, LEFT, name)
        painter.restore()

    def _paint_bar(self, painter: QPainter, area: QRect, row: Row, length: float) -> QRect:
        """Beside the name if both fit, else under it. Returns the room left for the name."""
        beside = area.width() - self._name_width - 2 * _GAP
        if beside >= _LEAST_BAR:
            bar = QRectF(area.right() - beside, area.center().y() - 4, beside, 10)
            area = area.adjusted(0, 0, -beside - _GAP, 0)
        else:
            bar = QRectF(area.left(), area.bottom() - 4, area.width(), 3)
            area = area.adjusted(0, 0, 0, -5)
        bar.setWidth(max(bar.width() * min(length, 1.0), 1.0))
        if len(row.parts):
            paint_class_bar(painter, bar, row.parts, row.part_colours)
        else:
            colour = QColor(colours().accent)
            colour.setAlphaF(1 if row.strong else 0.42)
            painter.fillRect(bar, colour)
        return area

    def _width(self, text: str, strong: bool = False) -> int:
        return self._metrics[strong].horizontalAdvance(_one_line(text))


def _no_row(place: int) -> Row:
    raise IndexError(place)


def _one_line(text: str) -> str:
    return " ".join(shortened(text, 200).splitlines())
