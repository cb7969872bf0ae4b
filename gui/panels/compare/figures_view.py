"""A report's figures as a table. Only the rows in view are worded."""

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QTableView

from core.model.figures import BETTER, SAME, WITHIN_NOISE, WORSE, Figures
from core.support.wording import shortened
from gui.controls.item_views import LEFT, RIGHT, Index, show_as_list
from gui.controls.widgets import plain_tip
from gui.panels.rules.cells import PADDING, ROW_HEIGHT, CellPainter
from gui.style.theme import TEXT_PIXELS, colours, follow_theme, font, scaled

_Role = Qt.ItemDataRole
_WIDEST, _LEAST_WRAPPED, _AROUND_LINES = 190, 170, 9
_MEASURED_ROWS = 40
_MOST_LETTERS = 1000
_NOTHING = Figures("", ())


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.replace(_NOTHING, None)

    def replace(self, figures: Figures, strong_row: int | None) -> None:
        self.beginResetModel()
        self.figures, self._strong_row = figures, strong_row
        self.cells = lru_cache(256)(figures.cells)
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.figures)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.figures.series)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Vertical or section >= self.columnCount():
            return None
        series = self.figures.series[section]
        answers: dict[int, Any] = {
            _Role.DisplayRole: shortened(series.heading, 30),
            _Role.ToolTipRole: plain_tip(series.help),
            _Role.TextAlignmentRole: LEFT if series.is_text else RIGHT,
        }
        return answers.get(role)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        text = shortened(self.cells(index.row())[index.column()], _MOST_LETTERS)
        is_verdict = self.figures.series[index.column()].is_verdict
        if role == _Role.DisplayRole:
            return text
        if role == _Role.ToolTipRole:
            return plain_tip(text)
        if role == _Role.FontRole and (
            (is_verdict and text in (BETTER, WORSE))
            or (index.row(), index.column()) == (self._strong_row, 0)
        ):
            return font(TEXT_PIXELS, bold=True)
        if role == _Role.ForegroundRole and is_verdict:
            scheme = colours()
            return {BETTER: scheme.accent, WITHIN_NOISE: scheme.muted, SAME: scheme.muted}.get(
                text, scheme.warning
            )
        if role == _Role.TextAlignmentRole:
            return self.headerData(index.column(), Qt.Orientation.Horizontal, role)
        return None


class FiguresView(QTableView):
    """The column with the heading `wrapped` takes the room that is left, on several lines."""

    def __init__(self, name: str, wrapped: str) -> None:
        super().__init__()
        self._cells, self._wrapped = _Cells(self), wrapped
        self._painter = CellPainter()
        show_as_list(self, self._cells, name)
        self.setItemDelegate(self._painter)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalScrollBar().valueChanged.connect(self._fit_rows_in_view)
        follow_theme(self._fit_columns)

    @property
    def figures(self) -> Figures:
        return self._cells.figures

    @property
    def _place(self) -> int | None:
        """Of the wrapped column. Qt resizes the view while its figures are being replaced."""
        headings = self.figures.headings
        return headings.index(self._wrapped) if self._wrapped in headings else None

    def show_figures(self, figures: Figures | None, strong_row: int | None = None) -> None:
        figures = _NOTHING if figures is None else figures
        filled = [s for s in figures.series if not s.is_note or any(s.values)]
        self._cells.replace(Figures(figures.summary, filled), strong_row)
        self._painter.wrapping_column = self._place
        self._fit_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        headings, bold = self.figures.headings, QFontMetrics(font(TEXT_PIXELS, bold=True))
        rows = [self._cells.cells(row) for row in range(min(len(self.figures), _MEASURED_ROWS))]
        self.verticalHeader().setDefaultSectionSize(scaled(ROW_HEIGHT))
        widths = [
            min(max(map(bold.horizontalAdvance, texts)) + 2 * PADDING + 4, scaled(_WIDEST))
            for texts in zip(headings, *rows, strict=True)
        ]
        if (place := self._place) is not None:
            room = self.viewport().width() - sum(widths) + widths[place]
            widths[place] = max(room, scaled(_LEAST_WRAPPED))
        elif widths:
            widths[-1] += max(self.viewport().width() - sum(widths), 0)
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width)
        self._fit_rows_in_view()

    def _fit_rows_in_view(self) -> None:
        if (place := self._place) is None:
            return
        row, width = max(self.rowAt(0), 0), self.columnWidth(place) - 2 * PADDING
        while row < len(self.figures) and self.rowViewportPosition(row) < self.viewport().height():
            text = self._cells.index(row, place).data()
            room = self.fontMetrics().boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text)
            self.setRowHeight(row, max(room.height() + _AROUND_LINES, scaled(ROW_HEIGHT)))
            row += 1
