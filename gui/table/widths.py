"""Fits the table view's columns to their contents as they scroll into sight."""

from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication

from core.table.column import Column, Role
from gui.style.theme import scaled, theme
from gui.table.cells import PADDING, SWATCH_ROOM, one_line
from gui.table.headers import ColumnHeader
from gui.table.model import TableModel

_NARROWEST, _WIDEST, _SPARE = 72, 240, 84
_SAMPLE_ROWS = 40


class ColumnWidths(QObject):
    """Edits only ever widen a column, so that the table view holds still while rows are typed in.

    A width that the user drags stays with its column, until its edge is double-clicked.
    """

    def __init__(self, model: TableModel, header: ColumnHeader) -> None:
        super().__init__(header)
        self._model, self._header = model, header
        self._dragged: dict[str, int] = {}
        self._widest: dict[str, int] = {}
        self._measured: WeakKeyDictionary[Column, int] = WeakKeyDictionary()
        self._fitting = False
        model.modelReset.connect(self._dragged.clear)
        model.modelReset.connect(self._widest.clear)
        theme().changed.connect(self._measure_again)
        header.sectionResized.connect(self._remember)

    def fit(self) -> None:
        if self._fitting or not self._header.isVisible():
            return
        header, self._fitting = self._header, True
        section = max(0, header.logicalIndexAt(0))
        while section < header.count() and header.section_rect(section).left() < header.width():
            header.resizeSection(section, self._width_of(self._model.column_at(section)))
            section += 1
        self._fitting = False

    def _measure_again(self) -> None:
        self._measured.clear()
        self._widest.clear()

    def _width_of(self, column: Column | None) -> int:
        if column is None:
            return scaled(_SPARE)
        if column not in self._measured:
            texts = column.text_at(slice(0, _SAMPLE_ROWS)).to_pylist()
            longest = sorted(texts, key=len)[-3:]
            measure = self._header.fontMetrics().horizontalAdvance
            cells = max((measure(one_line(text)) for text in longest), default=0)
            cells += 2 * PADDING + SWATCH_ROOM * (column.role is Role.TARGET)
            wanted = max(_NARROWEST, cells, self._header.width_for(column))
            self._measured[column] = min(wanted, scaled(_WIDEST))
        width = max(self._measured[column], self._widest.get(column.name, 0))
        self._widest[column.name] = width
        return self._dragged.get(column.name, width)

    def _remember(self, section: int, _: int, width: int) -> None:
        column = self._model.column_at(section)
        if (
            column is not None
            and not self._fitting
            and QApplication.mouseButtons() & Qt.MouseButton.LeftButton
        ):
            self._dragged[column.name] = width

    def forget(self, section: int) -> None:
        if (column := self._model.column_at(section)) is not None:
            self._dragged.pop(column.name, None)
            self._widest.pop(column.name, None)
            self.fit()
