"""Typing in the table view: in a cell, or over a column's name."""

from PySide6.QtCore import QObject, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTableView, QWidget

from core.table.editing.cell_edits import why_not_typed_in
from core.table.editing.column_edits import InsertBlankColumns, RenameColumn
from core.table.editing.edits import Edit, Steps
from gui.style.theme import scaled
from gui.table.headers import NAME_HEIGHT, ColumnHeader
from gui.table.line_editor import LineEditor
from gui.table.model import TableModel

_MOST_COMPLETED_LABELS = 20_000
_COMPLETION_HINT = "Press End to accept the grey text."


class InlineEditor(QObject):
    """Opens one field at a time, and turns what is typed in it into an edit."""

    cell_left = Signal(object)  # with the key that was pressed to leave it

    def __init__(self, view: QTableView, model: TableModel, header: ColumnHeader) -> None:
        super().__init__(view)
        self._view, self._model, self._header = view, model, header
        self.field: LineEditor | None = None
        self._position = 0
        self._place: int | None = None  # None while a name is typed
        model.modelAboutToBeReset.connect(self._close)
        model.document.finish_typing.connect(self.finish)

    def edit_cell(self, typed_over: bool) -> LineEditor | None:
        index = self._view.currentIndex()
        if not index.isValid():
            return None
        self.finish()
        self._view.scrollTo(index)
        column = self._model.column_at(index.column())
        if column is not None and column.derivation:
            self._model.document.told.emit(why_not_typed_in(column))
            return None
        labels = (
            column.labels
            if column is not None and column.label_count <= _MOST_COMPLETED_LABELS
            else ()
        )
        self._place, self._position = index.row(), index.column()
        text = "" if typed_over else self._model.data(index)
        field = self._open(self._view.viewport(), text, "Cell", labels)
        field.typed_over = typed_over
        field.finished.connect(self._cell_finished)
        field.offered.connect(lambda: self._model.document.told.emit(_COMPLETION_HINT))
        self._model.hold(True)
        return field

    def edit_name(self, position: int) -> None:
        """Past the last column, the name that is typed adds a column."""
        self.finish()
        self._header.reveal(position)
        column = self._model.column_at(position)
        self._place, self._position = None, position
        field = self._open(
            self._header.viewport(), "" if column is None else column.name, "Column name"
        )
        field.setPlaceholderText("Name")
        field.selectAll()
        field.finished.connect(self._name_finished)

    def finish(self) -> None:
        if self.field is not None:
            self.field.finish()

    def follow_geometry(self) -> None:
        if self.field is None:
            return
        if self._place is None:
            section = self._header.section_rect(self._position)
            self.field.setGeometry(
                QRect(section.left(), 0, section.width(), scaled(NAME_HEIGHT) + 1)
            )
        else:
            index = self._model.index(self._place, self._position)
            self.field.setGeometry(self._view.visualRect(index))

    def _open(
        self, parent: QWidget, text: str, name: str, labels: tuple[str, ...] = ()
    ) -> LineEditor:
        field = self.field = LineEditor(parent, labels)
        field.setAccessibleName(name)
        field.setTextMargins(1, 0, 0, 0)
        field.setText(text)
        field.cancelled.connect(self._cancelled)
        self.follow_geometry()
        field.show()
        field.setFocus()
        return field

    def _close(self) -> str:
        field, self.field = self.field, None
        if field is None:
            return ""
        field.blockSignals(True)
        if field.hasFocus():
            self._view.setFocus()
        field.hide()
        field.deleteLater()
        return field.text()

    def _cancelled(self) -> None:
        self._close()
        self._model.hold(False)

    def _cell_finished(self, key: QKeyEvent | None) -> None:
        assert self._place is not None
        self._model.setData(self._model.index(self._place, self._position), self._close())
        if key is not None:
            self.cell_left.emit(key)
        self._model.hold(False)

    def _name_finished(self, key: QKeyEvent | None) -> None:
        name, position = self._close().strip(), self._position
        if name:
            edit: Edit = RenameColumn(position, name)
            if position == len(self._model.table.columns):
                edit = Steps("Add column", [InsertBlankColumns("", position), edit])
            self._model.enter(edit)
        if key is None:
            return
        if key.key() == Qt.Key.Key_Tab and name and position + 1 < self._model.columnCount():
            self.edit_name(position + 1)
        elif key.key() == Qt.Key.Key_Backtab and position:
            self.edit_name(position - 1)
        elif not self._model.table.row_count:  # the names are typed: on to the first row
            self._view.setCurrentIndex(self._model.index(0, 0))
