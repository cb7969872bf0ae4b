"""A file's rows with their predictions in front, to look through before saving."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt

from core.support.wording import measurement, shortened
from gui.controls.item_views import Index
from gui.controls.widgets import plain_tip
from gui.document.document import Document
from gui.panels.rules.cells import SWATCH_ROLE
from gui.style.theme import colours, font

if TYPE_CHECKING:
    from core.model.prediction import Predictions
    from core.table.column import Column

_ROLE = Qt.ItemDataRole
_NOTE = 3


class PredictedRows(QAbstractTableModel):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._columns: tuple[Column, ...] = ()
        self._are_means = False
        self._bold = font(13, bold=True)
        self.predictions: Predictions | None = None

    def show(self, predictions: Predictions | None, are_means: bool) -> None:
        self.beginResetModel()
        self._are_means = are_means
        self.predictions, self._columns = predictions, ()
        if predictions is not None:
            columns, own = predictions.table.columns, -len(predictions.added)
            self._columns = (*columns[own:], *columns[:own])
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
        if role == _ROLE.DisplayRole and place == 0 and self._are_means:
            return measurement(float(self._columns[0].cell(index.row())))
        if role == _ROLE.DisplayRole:
            return _brief(self._columns[place].cell(index.row()))
        if role == _ROLE.ToolTipRole:
            return plain_tip(shortened(self._columns[place].cell(index.row()), 1000))
        if role == _ROLE.FontRole and place == 0:
            return self._bold
        if role == SWATCH_ROLE and place == 0:
            return self._document.colour_of(self._columns[0].cell(index.row()))
        if role == _ROLE.ForegroundRole and place == _NOTE and self.predictions:
            return colours().warning if self.predictions.stopped_early else None
        return None


def _brief(text: str) -> str:
    return " ".join(shortened(text, 80).splitlines())
