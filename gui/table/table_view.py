"""The view of the table's cells, with a spreadsheet's keys."""

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QInputMethodEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from core.table.editing.cell_edits import Block
from gui.controls.item_views import Index
from gui.style.theme import colours, theme
from gui.table.cells import CellDelegate
from gui.table.headers import HEADER_HEIGHT, ROW_HEIGHT, ColumnHeader, RowHeader
from gui.table.inline_editor import InlineEditor
from gui.table.model import TableModel
from gui.table.widths import ColumnWidths

_KEY = Qt.Key
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_ARROWS = (_KEY.Key_Up, _KEY.Key_Down, _KEY.Key_Left, _KEY.Key_Right)
_EMPTY_HINT = (
    "Type in the first row, or paste a table with its names.\n"
    "Press Up to type the names. Tab goes to the next cell, Enter to the next row."
)


class TableView(QTableView):
    def __init__(self, model: TableModel, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.table_model = model
        self.column_header = ColumnHeader(model, self)
        self.cell_delegate = CellDelegate(model, self)
        self._widths = ColumnWidths(model, self.column_header)
        self.inline_editor = InlineEditor(self, model, self.column_header)
        self._tabbed_from: int | None = None
        self._left_cell: tuple[int | None, int] = (None, 0)
        self._escaped = self._jumping = self._arriving = False
        self.setHorizontalHeader(self.column_header)
        self.setVerticalHeader(RowHeader(model, self))
        self.setItemDelegate(self.cell_delegate)
        self.setModel(model)
        self.setObjectName("table")
        self.setAccessibleName("Table")
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setWordWrap(False)
        self.setMinimumHeight(HEADER_HEIGHT + 4 * ROW_HEIGHT)

        self.inline_editor.cell_left.connect(self.keyPressEvent)
        self.doubleClicked.connect(lambda: self.inline_editor.edit_cell(typed_over=False))
        self.column_header.sectionDoubleClicked.connect(self.inline_editor.edit_name)
        self.column_header.sectionClicked.connect(self._header_clicked)
        self.column_header.sectionResized.connect(self.inline_editor.follow_geometry)
        self.column_header.sectionHandleDoubleClicked.disconnect()
        self.column_header.sectionHandleDoubleClicked.connect(self._widths.forget)
        model.modelReset.connect(self._start_at_first_cell)
        self.pressed.connect(self._cell_pressed)
        model.refreshed.connect(self._refresh)
        model.rearranging.connect(self._leave_cell)
        model.rearranged.connect(self._return_to_cell)
        model.sorted.connect(self._show_top)
        self.selectionModel().selectionChanged.connect(self._repaint_headers)
        document = model.document
        for signal in (
            document.colours_changed,
            document.model_changed,
            document.highlight_changed,
        ):
            signal.connect(self._repaint)
        theme().changed.connect(self._refresh)

    def go_to(self, place: int, position: int) -> None:
        """Select only this cell, or the nearest one that there is."""
        model = self.table_model
        place = max(0, min(place, model.rowCount() - 1))
        position = max(0, min(position, model.columnCount() - 1))
        only = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.selectionModel().setCurrentIndex(model.index(place, position), only)

    def selected_ranges(self) -> list[tuple[range, range]]:
        """The places and the columns of each selected rectangle, less the spare ones."""
        model, selection = self.table_model, self.selectionModel().selection()
        if selection.isEmpty() and self.currentIndex().isValid():
            selection.select(self.currentIndex(), self.currentIndex())
        return [
            (
                range(part.top(), min(part.bottom() + 1, len(model.shown))),
                range(part.left(), min(part.right() + 1, len(model.table.columns))),
            )
            for part in selection.toList()
        ]

    def selected_blocks(self) -> list[Block]:
        shown = self.table_model.shown
        return [
            Block(shown[places.start : places.stop].copy(), columns)
            for places, columns in self.selected_ranges()
        ]

    def selected_places(self) -> np.ndarray:
        is_selected = np.zeros(len(self.table_model.shown), bool)
        for places, _ in self.selected_ranges():
            is_selected[places.start : places.stop] = True
        return np.flatnonzero(is_selected)

    def selected_columns(self) -> list[int]:
        return sorted({position for _, columns in self.selected_ranges() for position in columns})

    def event(self, event: QEvent) -> bool:
        # Letters belong to the cell, though a menu may use one as its shortcut.
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and _is_typing(event):
            event.accept()
            return True
        return super().event(event)

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab stays among the cells, except straight after Escape."""
        if self._escaped or not self.currentIndex().isValid():
            self._escaped = False
            return QWidget.focusNextPrevChild(self, next)
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, backwards = _KEY(event.key()), bool(event.modifiers() & _SHIFT)
        index, is_command = self.currentIndex(), bool(event.modifiers() & _COMMAND)
        self._escaped = key == _KEY.Key_Escape or (self._escaped and key == _KEY.Key_Shift)
        if key in (_KEY.Key_Tab, _KEY.Key_Backtab) and not is_command:
            self._tab(index, backwards or key == _KEY.Key_Backtab)
        elif key in (_KEY.Key_Return, _KEY.Key_Enter) and not is_command:
            start, self._tabbed_from = self._tabbed_from, None
            position = index.column() if start is None or backwards else start
            self.go_to(index.row() + (-1 if backwards else 1), position)
        elif key == _KEY.Key_F2:
            self.inline_editor.edit_cell(typed_over=False)
        elif key == _KEY.Key_Escape:
            self.clearSelection()
            self.table_model.document.light_row(None)
            event.ignore()  # the window cancels any work in progress
        elif key == _KEY.Key_Up and not index.row() and not self.table_model.table.row_count:
            self.inline_editor.edit_name(index.column())
        elif _is_typing(event):
            if field := self.inline_editor.edit_cell(typed_over=True):
                QApplication.sendEvent(field, event)
        elif key in _ARROWS and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._jump(event)
        else:
            if key in _ARROWS:
                self._tabbed_from = None
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        has_text = event.commitString() or event.preeditString()
        if has_text and (field := self.inline_editor.edit_cell(typed_over=True)):
            QApplication.sendEvent(field, event)

    def keyboardSearch(self, search: str) -> None:
        """Qt would walk through every row."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.inline_editor.finish()
        self._tabbed_from, self._escaped = None, False
        super().mousePressEvent(event)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if not self._arriving and current.row() != previous.row():
            self._light_current_row()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._arriving = True  # Qt makes the first cell current, which is no choice of a row
        super().focusInEvent(event)
        self._arriving = False

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        if not self._jumping:
            return super().moveCursor(action, modifiers)
        model, index, move = self.table_model, self.currentIndex(), QTableView.CursorAction
        places = {move.MoveUp: 0, move.MoveDown: max(0, len(model.shown) - 1)}
        positions = {move.MoveLeft: 0, move.MoveRight: len(model.table.columns) - 1}
        return model.index(places.get(action, index.row()), positions.get(action, index.column()))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dx:
            self._widths.fit()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._widths.fit()
        self.inline_editor.follow_geometry()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._widths.fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        model = self.table_model
        if model.table.columns and not len(model.shown):
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours().muted)
                painter.drawText(
                    self.viewport().rect().adjusted(16, ROW_HEIGHT, -16, 0),
                    int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap),
                    "No row passes the filter." if model.table.row_count else _EMPTY_HINT,
                )

    def _tab(self, index: QModelIndex, backwards: bool) -> None:
        place, position = index.row(), index.column() + (-1 if backwards else 1)
        width = len(self.table_model.table.columns)
        if position >= width:
            place, position, self._tabbed_from = place + 1, 0, None
            if place >= self.table_model.rowCount():
                return
        elif position < 0 and place > 0:
            place, position = place - 1, width - 1
        elif self._tabbed_from is None and not backwards:
            self._tabbed_from = index.column()
        self.go_to(place, position)

    def _jump(self, event: QKeyEvent) -> None:
        """To the table's edge, as a plain arrow would move by one, so that Shift selects."""
        self._jumping = True
        super().keyPressEvent(QKeyEvent(event.type(), event.key(), event.modifiers() & _SHIFT))
        self._jumping = False

    def _header_clicked(self, section: int) -> None:
        column, document = self.table_model.column_at(section), self.table_model.document
        document.light_row(None)
        document.highlight_column(None if column is None else column.name)
        if column is None:
            self.inline_editor.edit_name(section)

    def _cell_pressed(self) -> None:
        self.table_model.document.highlight_column(None)
        self._light_current_row()

    def _light_current_row(self) -> None:
        self.table_model.document.light_row(self.table_model.row_at(self.currentIndex().row()))

    def _leave_cell(self) -> None:
        index = self.currentIndex()
        row = self.table_model.row_at(index.row()) if self.hasFocus() else None
        self._left_cell = row, index.column()
        self.selectionModel().clear()

    def _return_to_cell(self) -> None:
        row, position = self._left_cell
        place = None if row is None else self.table_model.place_of(row)
        if place is None:
            self.scrollToTop()
        else:
            self.go_to(place, position)

    def _start_at_first_cell(self) -> None:
        """So that typing has somewhere to go, though the focus was here already."""
        self._tabbed_from = None
        self.horizontalScrollBar().setValue(0)
        if self.table_model.table.columns and not self.table_model.table.row_count:
            self.go_to(0, 0)

    def _show_top(self) -> None:
        if self.inline_editor.field is None:
            if self.currentIndex().isValid():
                self.go_to(0, self.currentIndex().column())
            self.scrollToTop()

    def _refresh(self) -> None:
        self.updateGeometries()
        self._repaint()

    def _repaint(self) -> None:
        self.viewport().update()
        self._repaint_headers()

    def _repaint_headers(self) -> None:
        self.column_header.viewport().update()
        self.verticalHeader().viewport().update()


def _is_typing(event: QKeyEvent) -> bool:
    # Control and Alt together are AltGr on Windows, and Alt alone types letters on macOS.
    commands = event.modifiers() & _COMMAND
    allowed = not commands or commands == _COMMAND or not event.text().isascii()
    return bool(event.text()) and event.text().isprintable() and allowed
