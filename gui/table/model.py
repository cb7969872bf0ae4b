"""The document's table as the table view shows it: sorted, filtered, and with room to type more."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal

from core.table.column import Column
from core.table.editing.cell_edits import WriteCells
from core.table.editing.edits import Edit
from core.table.editing.entry import Entered
from core.table.editing.ordering import shown_rows, sorted_rows
from core.table.table import Table
from gui.controls.item_views import Index
from gui.controls.widgets import plain_tip
from gui.document.document import Document
from gui.table.column_words import column_summary, is_flagged

ROOT = QModelIndex()
_SORT_JOB = "sort"
_NO_TABLE = Table(())
_ROLE = Qt.ItemDataRole
_TEXT_ROLES = frozenset({_ROLE.DisplayRole, _ROLE.EditRole, _ROLE.AccessibleTextRole})
_TIP_ROLE = _ROLE.ToolTipRole
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_LONG_CELL, _LONGEST_TIP = 24, 1000


class Mark(IntEnum):
    """What the tree on show did with a row. The last three are held out."""

    LEARNT = 0
    UNUSED = 1
    HELD_OUT = 2
    RIGHT = 3
    WRONG = 4


_MARK_WORDS = {
    Mark.UNUSED: ", not trained on",
    Mark.HELD_OUT: ", held out",
    Mark.RIGHT: ", held out, predicted rightly",
    Mark.WRONG: ", held out, predicted wrongly",
}


@dataclass(frozen=True)
class Sort:
    name: str
    descending: bool


class TableModel(QAbstractTableModel):
    """A row of the model is a *place* on screen; `shown[place]` is the table's row there.

    A spare column follows the table, and so does a spare row unless a filter is on. The model is
    never reset by an edit, so the current cell and the scroll position outlive it.
    """

    refreshed = Signal()
    rearranging = Signal()  # rows are about to take other places
    rearranged = Signal()
    sorted = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.table = _NO_TABLE
        self.shown = np.arange(0)
        self.sorting: Sort | None = None
        self.marks: np.ndarray | None = None
        self._order: np.ndarray | None = None
        self._height = self._width = 0
        self._appending = self._held = self._overdue = False
        document.opened.connect(self._start_afresh)
        document.table_changed.connect(self._follow_table)
        document.filter_changed.connect(self._rearrange)
        document.reading_changed.connect(lambda: self.sorting and self.sort_by(self.sorting, True))
        self._start_afresh()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._height

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._width

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def column_at(self, position: int) -> Column | None:
        columns = self.table.columns
        return columns[position] if 0 <= position < len(columns) else None

    def row_at(self, place: int) -> int | None:
        return int(self.shown[place]) if 0 <= place < len(self.shown) else None

    def mark_of(self, row: int | None) -> Mark:
        if self.marks is None or row is None or row >= len(self.marks):
            return Mark.LEARNT
        return Mark(self.marks[row])

    def set_marks(self, marks: np.ndarray | None) -> None:
        if marks is not self.marks:
            self.marks = marks
            self.refreshed.emit()

    def place_of(self, row: int) -> int | None:
        places = np.flatnonzero(self.shown == row)
        return int(places[0]) if len(places) else None

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role not in _TEXT_ROLES and role != _TIP_ROLE:
            return None
        column, row = self.column_at(index.column()), self.row_at(index.row())
        if column is None or row is None:
            return ""
        text = column.cell(row)
        if role != _TIP_ROLE:
            return text
        if is_flagged(column, row):
            return plain_tip(f"“{text[:_LONGEST_TIP]}” is not a {column.kind}: it counts as blank.")
        return plain_tip(text[:_LONGEST_TIP]) if len(text) > _LONG_CELL or "\n" in text else ""

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> Any:
        if role not in _TEXT_ROLES and role != _TIP_ROLE:
            return None
        if orientation is Qt.Orientation.Vertical:
            row = self.row_at(section)
            mark = _MARK_WORDS.get(self.mark_of(row), "")
            return "New row" if row is None else f"Row {row + 1:,}{mark}"
        column = self.column_at(section)
        if column is None:
            return "New column"
        return plain_tip(column_summary(column)) if role == _TIP_ROLE else column.name

    def setData(self, index: Index, value: Any, role: int = _ROLE.EditRole) -> bool:
        if not index.isValid() or value == self.data(index):
            return False
        row = self.row_at(index.row())
        rows = np.array([self.table.row_count if row is None else row])
        self.enter(WriteCells("Typing", {index.column(): (rows, [value])}))
        return True

    def enter(self, edit: Edit) -> None:
        """Make an edit that enters data. Rows that it adds stay at the end of a sorted view."""
        self._appending = True
        self.document.edit(Entered(edit))
        self._appending &= self.document.edits_pending

    def sort_by(self, sort: Sort | None, quietly: bool = False) -> None:
        """`quietly` renews a sort after an edit, and leaves the view where it is."""
        table = self.table
        column = next((c for c in table.columns if sort and c.name == sort.name), None)
        if column is None or sort is None:
            self.document.jobs.cancel(_SORT_JOB)
            self._take_order(None, None, quietly)
            return

        def done(order: np.ndarray) -> None:
            if len(order) == self.table.row_count:
                self._take_order(sort, order, quietly)
            else:
                self.sort_by(sort, quietly)

        self.document.jobs.run_by_size(
            _SORT_JOB,
            table.row_count + 10 * column.label_count,
            lambda _: sorted_rows(column, sort.descending),
            done,
            "Sorting",
        )

    def hold(self, held: bool) -> None:
        """Keep rows in their places while a cell is typed in, whatever a new tree filters."""
        self._held = held
        if self._overdue and not held:
            self._rearrange()

    def _start_afresh(self) -> None:
        self.document.jobs.cancel(_SORT_JOB)
        self.beginResetModel()
        self.table = self.document.table or _NO_TABLE
        self.sorting = self._order = None
        self._held = self._overdue = False
        self.shown = self._rows_to_show()
        self._height, self._width = self._size()
        self.endResetModel()
        self.refreshed.emit()

    def _follow_table(self) -> None:
        before, self.table = self.table, self.document.table or _NO_TABLE
        if self.table is before:
            return
        added, sort = self.table.row_count - before.row_count, self.sorting
        appended, self._appending = self._appending and added > 0, False
        if not added:
            self._resize()
        else:
            if self._order is not None and appended:
                self._order = np.append(self._order, before.row_count + np.arange(added))
            else:
                self.sorting = self._order = None
            # A filter ends here. Without one, the current cell stays where it is on screen.
            self._show(self._rows_to_show(), moving=len(self.shown) < before.row_count)
        if sort and (self.sorting is None or sort.name not in (c.name for c in self.table.columns)):
            cells = before.column(sort.name).cells  # which finds the column under a new name
            names = (c.name for c in self.table.columns if c.cells is cells or c.name == sort.name)
            self.sort_by(Sort(next(names, ""), sort.descending), quietly=True)

    def _take_order(self, sort: Sort | None, order: np.ndarray | None, quietly: bool) -> None:
        self.sorting, self._order = sort, order
        if quietly and not self._held:
            self._show(self._rows_to_show(), moving=False)
        else:
            self._rearrange()
            self.sorted.emit()

    def _rearrange(self) -> None:
        self._overdue = self._held
        if not self._held:
            shown = self._rows_to_show()
            self._show(shown, moving=not np.array_equal(shown, self.shown))

    def _show(self, shown: np.ndarray, moving: bool) -> None:
        if moving:
            self.rearranging.emit()
        self.shown = shown
        self._resize()
        if moving:
            self.rearranged.emit()

    def _rows_to_show(self) -> np.ndarray:
        row_filter = self.document.row_filter
        kept = row_filter.rows if row_filter else None
        return shown_rows(self.table.row_count, self._order, kept)

    def _size(self) -> tuple[int, int]:
        if not self.table.columns:
            return 0, 0
        spare_rows = len(self.shown) == self.table.row_count
        return len(self.shown) + spare_rows, len(self.table.columns) + 1

    def _resize(self) -> None:
        height, width = self._size()
        if height > self._height:
            self.beginInsertRows(ROOT, self._height, height - 1)
            self._height = height
            self.endInsertRows()
        elif height < self._height:
            self.beginRemoveRows(ROOT, height, self._height - 1)
            self._height = height
            self.endRemoveRows()
        if width > self._width:
            self.beginInsertColumns(ROOT, self._width, width - 1)
            self._width = width
            self.endInsertColumns()
        elif width < self._width:
            self.beginRemoveColumns(ROOT, width, self._width - 1)
            self._width = width
            self.endRemoveColumns()
        self.refreshed.emit()
