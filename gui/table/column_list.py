"""The list at the left: each column's role, kind and gain."""

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QListView, QMenu, QWidget

from core.support.errors import GainwoodError
from core.support.progress import Progress
from core.table.column import Column, Role
from core.tree.kinds import Criterion
from gui.controls.action import pop_up
from gui.controls.buttons import tool_button
from gui.controls.layouts import hbox, vbox
from gui.controls.widgets import plain_label, plain_tip
from gui.document.document import Document
from gui.runtime.jobs import INSTANT_CELLS
from gui.style.theme import theme
from gui.table.column_menu import ColumnCommands, set_role
from gui.table.column_rows import MARGIN, TICK_ROOM, ColumnRowPainter, ColumnRows

_JOB = "column gains"
_SEARCHABLE_COLUMNS = 24
_PAUSE_MS = 500  # on a large table, a run of edits is over before the gains are measured
_MEASURES = {
    Criterion.GAIN: ("GAIN", "the fall in entropy, in bits"),
    Criterion.GAIN_RATIO: ("GAIN RATIO", "its gain, divided by its split information"),
    Criterion.GINI: ("GINI GAIN", "the fall in the Gini index"),
    None: ("EXPLAINS", "the share of the variance that it explains"),
}


class ColumnList(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self._target_name: str | None = None
        self._gains_are_due = self._following = False
        self.rows = ColumnRows(document, self)
        self.view = _ListView(document, self.rows)
        self.search = QLineEdit(placeholderText="Find a column", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a column")
        self.setFocusProxy(self.view)
        self._pause = QTimer(self, singleShot=True)

        self._gains: dict[str, float] = {}
        self._criterion: Criterion | None = Criterion.GAIN
        self.sort = tool_button("", self._list_columns, "section")
        self.sort.setCheckable(True)
        self.sort.setAutoRaise(True)
        self.sort.setAccessibleName("Sort by gain")
        titles = hbox((plain_label("COLUMNS", "section"), 1), self.sort)
        top = vbox(titles, self.search, margins=(MARGIN, 10, MARGIN - 4, 0), spacing=6)
        vbox(top, self.view, parent=self, spacing=4)

        self._pause.timeout.connect(self._measure_gains)
        self.search.textChanged.connect(self._list_columns)
        self.view.selectionModel().selectionChanged.connect(self._highlight_selected)
        self.view.customContextMenuRequested.connect(self._show_menu)
        document.opened.connect(self._start_afresh)
        document.table_changed.connect(self._follow_table)
        document.settings_changed.connect(self._ask_for_gains)
        document.jobs.changed.connect(self._give_way)
        document.highlight_changed.connect(self._select_highlighted)
        document.presenting_changed.connect(self._list_columns)
        document.model_changed.connect(self._list_columns)
        theme().changed.connect(self.view.doItemsLayout)
        self._follow_table()

    def sizeHint(self) -> QSize:
        return QSize(230, 300)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._gains_are_due:
            self._ask_for_gains()

    def _start_afresh(self) -> None:
        self._document.jobs.cancel(_JOB)
        self._gains = {}
        self.rows.show(())
        self.search.clear()

    def _follow_table(self) -> None:
        table = self._document.table
        target_name = table.target.name if table and table.target is not None else None
        if target_name != self._target_name:
            self._target_name = target_name
            self._gains = {}
        many = table is not None and len(table.columns) > _SEARCHABLE_COLUMNS
        self.search.setVisible(many or bool(self.search.text()))
        self._list_columns()
        self._ask_for_gains()

    def _show_gains(self, measured: tuple[dict[str, float], Criterion | None]) -> None:
        self._gains, self._criterion = measured
        self._list_columns()

    def _list_columns(self) -> None:
        document, wanted = self._document, self.search.text().casefold()
        # Before a class, the gains would give away each step's winner.
        is_secret = document.presenting and (document.model is None or document.model.stepping)
        self.rows.set_gains({} if is_secret else self._gains, self._criterion is None)
        title, meaning = _MEASURES[self._criterion]
        self.sort.setText(title + " ↓" * self.sort.isChecked())
        tip = f"How much a column tells about the target at the root: {meaning}. Click to sort."
        self.sort.setToolTip(plain_tip(tip))
        everything = document.table.columns if document.table else ()
        columns = [c for c in everything if wanted in c.name.casefold()]
        if self.sort.isChecked():  # by the gains last measured, so an unticked row moves only later
            columns.sort(key=lambda column: -round(self.rows.gains.get(column.name, -1), 12))
        scrolled, selected = self.view.verticalScrollBar().value(), self.view.selected_columns()
        self._following = True
        self.rows.show(tuple(columns))
        self.view.select([column.name for column in selected])
        self._following = False
        self.view.executeDelayedItemsLayout()
        self.view.verticalScrollBar().setValue(scrolled)
        self._select_highlighted()

    def _ask_for_gains(self) -> None:
        self._gains_are_due = True
        self._document.jobs.cancel(_JOB)
        self._pause.start(_PAUSE_MS if self._gains and self._is_large() else 0)

    def _is_large(self) -> bool:
        table = self._document.table
        return table is not None and table.row_count * len(table.columns) > INSTANT_CELLS

    def _give_way(self) -> None:
        """Beside other work on a large table, the gains would take its time and its memory."""
        if self._document.training and self._is_large() and self._document.jobs.running(_JOB):
            self._ask_for_gains()
        elif self._gains_are_due and not self._pause.isActive():
            self._pause.start(0)

    def _measure_gains(self) -> None:
        table, settings = self._document.table, self._document.settings
        if table is None or not self._gains_are_due or not self.isVisible():
            return
        if self._document.jobs.busy and self._is_large():
            return
        self._gains_are_due = False

        def work(progress: Progress) -> tuple[dict[str, float], Criterion | None]:
            from core.model.column_gains import column_gains

            try:
                return column_gains(table, settings, progress)
            except GainwoodError:  # Train says why, when it is asked
                return {}, Criterion.GAIN

        self._document.jobs.start(_JOB, work, self._show_gains)

    def _highlight_selected(self) -> None:
        if not self._following:
            selected = self.view.selected_columns()
            self._document.highlight_column(selected[0].name if len(selected) == 1 else None)

    def _select_highlighted(self) -> None:
        name, selected = self._document.highlighted_column, self.view.selected_columns()
        if [column.name for column in selected] == [name] or (name is None and len(selected) != 1):
            return
        self._following = True
        self.view.select([] if name is None else [name])
        self._following = False

    def _show_menu(self, point: QPoint) -> None:
        if columns := self.view.selected_columns():
            menu = QMenu(self)
            commands = ColumnCommands(self._document, columns, menu, self)
            commands.add_roles_and_kinds()
            commands.add_arranging(lambda: self.view.edit(self.view.currentIndex()))
            pop_up(menu, self.view.viewport().mapToGlobal(point))


class _ListView(QListView):
    """A click on a row's box, or Space, uses or ignores the column."""

    def __init__(self, document: Document, rows: ColumnRows) -> None:
        super().__init__()
        self._document, self._rows = document, rows
        self.setModel(rows)
        self.setItemDelegate(ColumnRowPainter(rows, self))
        self.setAccessibleName("Columns")
        self.setAccessibleDescription("Space uses or ignores a column. F2 renames it.")
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

    def selected_columns(self) -> list[Column]:
        """The current one first."""
        parts, current = self.selectionModel().selection().toList(), self.currentIndex().row()
        rows = {row for part in parts for row in range(part.top(), part.bottom() + 1)}
        return [self._rows.columns[row] for row in sorted(rows, key=lambda r: (r != current, r))]

    def select(self, names: list[str]) -> None:
        """The first becomes the current one."""
        if names == [column.name for column in self.selected_columns()]:
            return
        rows = {column.name: row for row, column in enumerate(self._rows.columns)}
        indexes = [self._rows.index(rows[name]) for name in names if name in rows]
        selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        for index in indexes:
            selection.select(index, index)
        self.selectionModel().select(selection, flags.ClearAndSelect)
        if indexes:
            self.selectionModel().setCurrentIndex(indexes[0], flags.NoUpdate)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index, selected = self.indexAt(point), self.selected_columns()
        if not index.isValid() or event.button() is not Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
            return
        column = self._rows.columns[index.row()]
        if point.x() < TICK_ROOM - 3:
            others = [other for other in selected if other is not column]
            self._toggle([column, *others] if column in selected else [column])
        elif selected == [column] and not event.modifiers():
            self.clearSelection()
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """No selecting by dragging: a shaky click on a box would select its row."""
        if not event.buttons():
            super().mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if point.x() < TICK_ROOM - 3:
            self.mousePressEvent(event)
        elif self.indexAt(point).isValid():
            self.edit(self.indexAt(point))

    def event(self, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._toggle(self.selected_columns() or [self._rows.columns[self.currentIndex().row()]])
        elif event.key() == Qt.Key.Key_Escape:
            self.clearSelection()
        else:
            super().keyPressEvent(event)

    def _toggle(self, columns: list[Column]) -> None:
        if others := [column for column in columns if column.role is not Role.TARGET]:
            is_used = others[0].role is Role.INPUT
            set_role(self._document, others, Role.IGNORED if is_used else Role.INPUT)
