"""Actual classes down, predicted ones across, each cell shaded by its share of its row."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from core.support.wording import counted, percent, shortened
from gui.controls.item_views import Index
from gui.controls.widgets import plain_tip
from gui.style.theme import colours, font

_MOST_NAMED_COLUMNS = 5  # more classes go by number, so that more of the matrix is in view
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
            header.setFont(font(12))
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)

    def show_counts(self, labels: tuple[str, ...], counts: np.ndarray) -> None:
        self._cells.replace(labels, counts)
        texts = [f"{counts.max():,}", *map(self._cells.column_title, range(len(labels)))]
        widest = max(map(self.fontMetrics().horizontalAdvance, texts))
        roomy = len(labels) <= _MOST_NAMED_COLUMNS
        self.horizontalHeader().setDefaultSectionSize(max(widest + 18, 60 if roomy else 0))
        self.verticalHeader().setDefaultSectionSize(27 if len(labels) <= 3 else 22)
        across, down = self.horizontalHeader(), self.verticalHeader()
        scroll_bar = self.verticalScrollBar().sizeHint().width()
        self.setMaximumSize(  # or the headers would run on past the last class
            across.length() + down.sizeHint().width() + (1 if len(labels) <= 2 else scroll_bar),
            down.length() + across.sizeHint().height() + 1,
        )

    def _pick(self, index: QModelIndex) -> None:
        self.picked.emit(index.row(), index.column())


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.labels: tuple[str, ...] = ()
        self.counts = self.shares = np.zeros((0, 0))

    def replace(self, labels: tuple[str, ...], counts: np.ndarray) -> None:
        self.beginResetModel()
        self.labels, self.counts = labels, counts
        self.shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.labels)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.labels)

    def column_title(self, place: int) -> str:
        named = len(self.labels) <= _MOST_NAMED_COLUMNS
        return self._name(place, 10) if named else str(place + 1)

    def _name(self, place: int, most_letters: int) -> str:
        return shortened(" ".join(self.labels[place].split()), most_letters)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == _Role.ToolTipRole:
            return plain_tip(self.labels[section])
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.column_title(section)
        number = f"{section + 1}  " if len(self.labels) > _MOST_NAMED_COLUMNS else ""
        return number + self._name(section, 14)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        cell = index.row(), index.column()
        if role == _Role.DisplayRole:
            return f"{self.counts[cell]:,}"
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
