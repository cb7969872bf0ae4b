"""Actual classes down, predicted ones across, each cell shaded by its share of its row."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from core.support.wording import amount, counted, percent, shortened
from gui.controls.item_views import Index
from gui.controls.widgets import plain_tip
from gui.style.theme import colours, font, scaled

_PADDING = 23
_MEASURED_COUNTS = 50
_ELIDE = Qt.TextElideMode.ElideMiddle  # long labels often differ only at one end
_Role = Qt.ItemDataRole


class ConfusionMatrix(QTableView):
    picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Confusion matrix")
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setItemDelegate(_CellPainter(self._cells))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setFrameShape(QTableView.Shape.NoFrame)
        for header in self.horizontalHeader(), self.verticalHeader():
            header.setSectionsClickable(False)
            header.setHighlightSections(False)
            header.setMinimumSectionSize(20)
        self.fit(self.size())
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)

    def show_counts(self, labels: tuple[str, ...], counts: np.ndarray) -> None:
        self._cells.replace(labels, counts)

    def fit(self, area: QSize) -> None:
        """Head the columns with the classes' whole names if they fit, and else with numbers."""
        cells, across, down = self._cells, self.horizontalHeader(), self.verticalHeader()
        metrics, padding = QFontMetrics(font(13, bold=True)), scaled(_PADDING)
        names = [" ".join(shortened(label, 200).split()) for label in cells.labels]
        widest = max(map(metrics.horizontalAdvance, names), default=0) + padding
        figures = map(amount, [len(names), *np.unique(cells.counts)[-_MEASURED_COUNTS:]])
        cell = max(map(QFontMetrics(font(13)).horizontalAdvance, figures)) + padding
        bar = self.verticalScrollBar().sizeHint().width()
        room = area.width() - bar - 1
        if widest + max(widest, cell) * len(names) <= room:
            cell = max(widest, cell, min(scaled(60), room // (len(names) + 1)))
            cells.set_titles(names, names)
        else:
            numbers = [str(place + 1) for place in range(len(names))]
            most = max(room - cell * len(names), room // 2) - padding
            rows = (f"{number}  {name}" for number, name in zip(numbers, names, strict=True))
            cells.set_titles([metrics.elidedText(row, _ELIDE, most) for row in rows], numbers)
        across.setDefaultSectionSize(cell)
        down.setDefaultSectionSize(scaled(27 if len(names) <= 3 else 22))
        down.setFixedWidth(max(map(metrics.horizontalAdvance, cells.rows), default=0) + padding)
        width, height = across.length() + down.width(), down.length() + across.sizeHint().height()
        self.setMaximumSize(  # or the headers would run on past the last class
            width + 1 + bar * (height >= area.height()), height + 1 + bar * (width > room)
        )

    def sizeHint(self) -> QSize:
        return self.maximumSize()

    def _pick(self, index: QModelIndex) -> None:
        self.picked.emit(index.row(), index.column())


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.labels: tuple[str, ...] = ()
        self.counts = self.shares = np.zeros((0, 0))
        self.rows: Sequence[str] = ()  # the titles
        self.columns: Sequence[str] = ()

    def replace(self, labels: tuple[str, ...], counts: np.ndarray) -> None:
        self.beginResetModel()
        self.labels, self.counts = labels, counts
        self.rows = self.columns = labels
        totals = counts.sum(axis=1, keepdims=True)
        self.shares = counts / np.where(totals > 0, totals, 1)
        self.endResetModel()

    def set_titles(self, rows: Sequence[str], columns: Sequence[str]) -> None:
        self.rows, self.columns = rows, columns
        for orientation in Qt.Orientation:
            self.headerDataChanged.emit(orientation, 0, len(rows) - 1)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.labels)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.labels)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == _Role.ToolTipRole:
            return plain_tip(self.labels[section])
        if role != _Role.DisplayRole:
            return None
        return (self.columns if orientation == Qt.Orientation.Horizontal else self.rows)[section]

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        cell = index.row(), index.column()
        if role == _Role.DisplayRole:
            return amount(self.counts[cell])
        if role not in (_Role.ToolTipRole, _Role.AccessibleTextRole):
            return None
        words = (
            f"{counted(self.counts[cell], 'row')} of “{self.labels[cell[0]]}” "
            f"({percent(self.shares[cell])}) predicted as “{self.labels[cell[1]]}”."
        )
        hint = "\nClick to filter the Data tab to them."
        return plain_tip(words + hint) if role == _Role.ToolTipRole else words


class _CellPainter(QStyledItemDelegate):
    def __init__(self, cells: _Cells) -> None:
        super().__init__(cells)
        self._cells = cells

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        scheme, area = colours(), option.rect.adjusted(1, 1, -1, -1)
        share = float(self._cells.shares[index.row(), index.column()])
        if share:
            shade = QColor(scheme.accent if index.row() == index.column() else scheme.danger)
            shade.setAlphaF(0.1 + 0.32 * share)
            painter.fillRect(area, shade)
        painter.setPen(scheme.text if share else scheme.edge)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self._cells.data(index))
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus):
            painter.setPen(scheme.text)
            painter.drawRect(area.adjusted(0, 0, -1, -1))
