"""A file's rows with their predictions in front, to look through before saving."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt

from core.support.wording import measurement, percent, shortened
from gui.controls.item_views import Index
from gui.controls.widgets import plain_tip
from gui.document.document import Document
from gui.panels.rules.cells import SWATCH_ROLE
from gui.style.theme import TEXT_PIXELS, colours, font

if TYPE_CHECKING:
    from core.model.prediction import Predictions
    from core.table.column import Column

_ROLE = Qt.ItemDataRole


class PredictedRows(QAbstractTableModel):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._columns: tuple[Column, ...] = ()
        self._added: list[str] = []  # what each of the leading columns holds, such as "note"
        self._are_means = False
        self.predictions: Predictions | None = None

    def show(self, predictions: Predictions | None, are_means: bool) -> None:
        self.beginResetModel()
        self._are_means = are_means
        self.predictions, self._columns = predictions, ()
        if predictions is not None:
            table, added = predictions.table, predictions.added
            others = (column for column in table.columns if column.name not in added)
            self._columns = (*map(table.column, added), *others)
            self._added = [re.split("[^a-z]", name)[0] for name in added]
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return self.predictions.table.row_count if self.predictions and not parent.isValid() else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> Any:
        if role == _ROLE.DisplayRole and orientation is Qt.Orientation.Horizontal:
            return _brief(self._columns[section].name)
        return None

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        place = index.column()
        holds = self._added[place] if place < len(self._added) else ""
        if role == _ROLE.DisplayRole:
            cell = self._columns[place].cell(index.row())
            if holds == "prediction" and self._are_means:
                return measurement(float(cell))
            is_share = cell and holds in ("probability", "confidence")
            return percent(float(cell), 1) if is_share else _brief(cell)
        if role == _ROLE.ToolTipRole:
            return plain_tip(shortened(self._columns[place].cell(index.row()), 1000))
        if role == _ROLE.FontRole:
            is_call_list = self._added[0] == "rank"
            is_answer = holds == ("probability" if is_call_list else "prediction")
            return font(TEXT_PIXELS, bold=True) if is_answer else None
        if role == SWATCH_ROLE and holds == "prediction":
            return self._document.colour_of(self._columns[place].cell(index.row()))
        if role == _ROLE.ForegroundRole and holds == "note":
            return colours().warning
        return None


def _brief(text: str) -> str:
    return " ".join(shortened(text, 80).splitlines())
