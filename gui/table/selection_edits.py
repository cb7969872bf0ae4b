"""What the Edit menu does to the table view's selection."""

from functools import partial

import numpy as np
from PySide6.QtGui import QGuiApplication

from core.files.clipboard import Paste, copied_text
from core.files.reading import Reading, read_clipboard
from core.support.wording import counted
from core.table.editing.cell_edits import Block, Fill, FillDown
from core.table.editing.edits import ReplaceTable, is_untouched
from core.table.editing.row_edits import DeleteRows, InsertRows
from core.tree.conditions import OneOf, describe
from core.tree.schema import Feature
from core.tree.values import Kind, is_blank
from gui.document.document import RowFilter
from gui.table.filters import narrow, rows_where
from gui.table.held_out import hold_out_for_pruning
from gui.table.table_view import TableView


class SelectionEdits:
    def __init__(self, view: TableView) -> None:
        self._view = view
        self._model = view.table_model
        self._document = view.table_model.document

    def copy(self, with_names: bool = False, then_clear: bool = False) -> None:
        table, blocks = self._model.table, self._view.selected_blocks()
        rows, columns = (
            self._model.shown[self._view.selected_places()],
            self._view.selected_columns(),
        )
        if not columns or not (len(rows) or with_names):
            return
        if sum(len(b.rows) * len(b.columns) for b in blocks) < len(rows) * len(columns):
            self._document.told.emit("To be copied, ranges must share their rows or their columns.")
            return

        def done(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            if then_clear and self._model.table is table:
                self._document.edit(Fill("Cut", blocks, ""))

        self._document.jobs.run_by_size(
            "copy",
            (len(rows) + 100) * len(columns),
            lambda progress: copied_text(table, rows, columns, with_names, progress),
            done,
            "Copying",
        )

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if not text:
            self._document.told.emit("The clipboard holds no text to paste.")
        elif is_untouched(self._model.table) and "\n" in text.strip():
            self._paste_table(text)
        else:
            self._paste_cells(text)

    def clear(self) -> None:
        self._document.edit(Fill("Clear", self._view.selected_blocks(), ""))

    def fill_down(self) -> None:
        """A selection of one row is filled from the row above it."""
        shown, blocks = self._model.shown, []
        for places, columns in self._view.selected_ranges():
            top = places.start - (len(places) == 1 and places.start > 0)
            blocks.append(Block(shown[top : places.stop], columns))
        self._document.edit(FillDown(blocks))

    def insert_rows(self, below: bool = False) -> None:
        """As many as are selected. They are shown in the table's own order, where they belong."""
        model, places = self._model, self._view.selected_places()
        position, count = self._view.currentIndex().column(), max(1, len(places))
        beside = model.row_at(int(places[-1 if below else 0])) if len(places) else None
        first = model.table.row_count if beside is None else beside + below
        self._document.set_row_filter(None)
        if model.sorting:
            model.sort_by(None)
        self._view.go_to(first, position)
        self._document.edit(InsertRows(f"Insert {counted(count, 'row')}", first + np.arange(count)))

    def delete_rows(self) -> None:
        places = self._view.selected_places()
        if len(places):
            rows = self._model.shown[places]
            self._view.go_to(int(places[0]), self._view.currentIndex().column())
            self._document.edit(DeleteRows(f"Delete {counted(len(rows), 'row')}", rows))

    def hold_out_rows(self) -> None:
        rows = self._model.shown[self._view.selected_places()]
        if 0 < len(rows) < self._model.table.row_count:
            hold_out_for_pruning(self._document, rows)
        else:
            self._document.told.emit("Select the rows to hold out: some, but not all.")

    def filter_to_cell(self) -> None:
        index = self._view.currentIndex()
        column, row = self._model.column_at(index.column()), self._model.row_at(index.row())
        if column is None or row is None:
            return
        value = column.values[row]
        if is_blank(column.kind, value):
            narrow(self._document, rows_where(column, OneOf(column.feature, (), blank=True)))
        else:
            rows = np.flatnonzero(column.values == value)
            cell = OneOf(Feature(column.name, Kind.CATEGORY, (column.cell(row),)), (0,))
            narrow(self._document, RowFilter(describe(cell), rows, (cell,)))

    def show_all_rows(self) -> None:
        self._document.set_row_filter(None)
        if self._model.sorting:
            self._model.sort_by(None)

    def _paste_cells(self, text: str) -> None:
        places, columns = (self._view.selected_ranges() or [(range(0), range(0))])[-1]
        size = max(1, len(places)), max(1, len(columns))
        self._model.enter(Paste(text, self._model.shown[places.start :], columns.start, size))

    def _paste_table(self, text: str) -> None:
        """Into a new table, text is read as a file is: with its names, kinds and roles."""
        table = self._model.table

        def done(reading: Reading) -> None:
            if self._model.table is not table:
                return
            if len(reading.table.columns) == 1:
                self._paste_cells(text)
                return
            self._document.edit(ReplaceTable("Paste", reading.table))
            if skipped := [notice.text for notice in reading.notices if notice.column is None]:
                self._document.told.emit(" ".join(skipped))

        self._document.jobs.run_by_size(
            "paste", len(text), partial(read_clipboard, text), done, "Pasting"
        )
