"""The fields in which the user describes one case."""

from collections.abc import Sequence

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QGridLayout,
    QLineEdit,
    QListView,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from core.tree.schema import Feature
from gui.controls.layouts import Stretch, scrolling, vbox
from gui.controls.widgets import ElidedLabel, with_role
from gui.style.theme import follow_theme, scaled

_FIELD_WIDTH = 118  # the least
_GAP = 10
_MOST_LETTERS = 60  # of a label in a list
_LIST_MARGINS = 40


class Field(QWidget):
    def __init__(self, column: Feature, example: str, text: str) -> None:
        super().__init__()
        self.column = column
        self.label = ElidedLabel(column.name, "muted")
        editor = _chooser(column) if column.labels else QLineEdit()
        line = editor.lineEdit() if isinstance(editor, QComboBox) else editor
        assert line is not None
        self.line = line
        editor.setAccessibleName(column.name)
        editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.line.setPlaceholderText(example)
        self.line.setText(text)
        self.editor = editor
        if isinstance(editor, QComboBox):  # a long label shows its start
            editor.activated.connect(lambda: line.setCursorPosition(0))
        vbox(self.label, editor, parent=self, spacing=2)
        follow_theme(self._fit_text)

    def _fit_text(self) -> None:
        self.editor.setFixedHeight(scaled(30))  # the same for a list as for a line


class CaseForm(QScrollArea):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.cells: dict[str, str] = {}  # by column name, so that they outlast a tree
        self.fields: dict[str, Field] = {}
        self.comes_after: QWidget = self  # for the Tab key, which would reach new fields last
        self._across = 0
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(_GAP)
        self._grid.setVerticalSpacing(5)
        page = QWidget()
        vbox(self._grid, Stretch(), parent=page, margins=(0, 0, 4, 0))
        scrolling(self, page)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def ask(self, columns: Sequence[tuple[Feature, str]]) -> None:
        """Have a field for each of these columns, with its example. Those that exist stay."""
        wanted = {column.name: column for column, _ in columns}
        for name, field in list(self.fields.items()):
            if wanted.get(name) is not field.column:
                self._grid.removeWidget(self.fields.pop(name))
                field.hide()
                field.deleteLater()
        before = list(self.fields)
        self.fields = {
            column.name: self.fields.get(column.name) or self._field(column, example)
            for column, example in columns
        }
        if list(self.fields) != before:
            self._arrange()

    def mark(self, on_path: set[str], wanting: set[str]) -> None:
        """Stress the columns that the case was asked about, and those that held it up."""
        for name, field in self.fields.items():
            role = "warning" if name in wanting else "strong" if name in on_path else "muted"
            if field.label.property("role") != role:
                with_role(field.label, role)

    def clear(self) -> None:
        for field in self.fields.values():
            field.line.clear()
        self.cells.clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fields_across() != self._across:
            self._arrange()

    def _field(self, column: Feature, example: str) -> Field:
        field = Field(column, example, self.cells.get(column.name, ""))
        field.line.textChanged.connect(lambda text: self._typed(column.name, text))
        return field

    def _typed(self, name: str, text: str) -> None:
        self.cells[name] = text
        self.edited.emit()

    def _fields_across(self) -> int:
        return max(self.width() // (scaled(_FIELD_WIDTH) + _GAP), 1)

    def _arrange(self) -> None:
        self._across = across = self._fields_across()
        for place in range(max(across, self._grid.columnCount())):
            self._grid.setColumnStretch(place, int(place < across))
        previous = self.comes_after
        for place, field in enumerate(self.fields.values()):
            self._grid.removeWidget(field)
            self._grid.addWidget(field, place // across, place % across)
            QWidget.setTabOrder(previous, field.editor)
            previous = field.editor


def _chooser(column: Feature) -> QComboBox:
    """A list to pick from that also takes a new value. It never measures all its labels."""
    chooser, labels = QComboBox(), column.labels
    chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    choices = QListView(uniformItemSizes=True)
    longest = chooser.fontMetrics().horizontalAdvance(max(labels, key=len)[:_MOST_LETTERS])
    choices.setMinimumWidth(longest + _LIST_MARGINS)
    chooser.setView(choices)
    in_order = list(labels) if column.is_ordered else sorted(labels, key=str.casefold)
    chooser.setModel(QStringListModel(in_order, chooser))
    chooser.setEditable(True)
    chooser.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    chooser.setCurrentIndex(-1)
    if completer := chooser.completer():
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        if not column.notation.ignores_case:  # or Enter would turn aa into AA
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseSensitive)
    return chooser
