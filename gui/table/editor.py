"""The Data tab: the table view, the find bar, and their menus."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget
from shiboken6 import isValid

from gui.controls.action import Shortcut, fill_menu, make_action, pop_up
from gui.controls.layouts import vbox
from gui.document.document import Document
from gui.table.column_menu import ColumnCommands
from gui.table.filters import train_on_shown_rows
from gui.table.find_bar import FindBar
from gui.table.held_out import HeldOutBar
from gui.table.model import Sort, TableModel
from gui.table.selection_edits import SelectionEdits
from gui.table.table_view import TableView

_KEY = QKeySequence.StandardKey


class TableEditor(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self.model = TableModel(document, self)
        self.view = TableView(self.model, self)
        self.find_bar = FindBar(self.view, self)
        self.setFocusProxy(self.view)
        self.held_out = HeldOutBar(self.model, self)
        vbox(self.find_bar, self.view, self.held_out, parent=self, spacing=0)

        do, add = SelectionEdits(self.view), self._action
        clipboard = [
            add("Cu&t", "cut", lambda: do.copy(then_clear=True), _KEY.Cut),
            add("&Copy", "copy", do.copy, _KEY.Copy),
            add("Copy with &Names", "copy_with_names", lambda: do.copy(True)),
            add("&Paste", "paste", do.paste, _KEY.Paste),
            add("C&lear", "clear", do.clear, ["Del", "Backspace"]),
            add("Fill &Down", "fill_down", do.fill_down, "Ctrl+D"),
        ]
        rows = [
            add("&Insert Rows Above", "insert_rows", do.insert_rows, "Ctrl+I"),
            add("Insert Rows &Below", "insert_rows_below", lambda: do.insert_rows(below=True)),
            add("Delete Ro&ws", "delete_rows", do.delete_rows, "Ctrl+Del"),
            add("&Hold Out Rows for Pruning", "hold_out_rows", do.hold_out_rows),
        ]
        filters = [
            add("Filter to This &Value", "filter_to_cell", do.filter_to_cell),
            add("Train on the Rows Shown", "train_on_shown", lambda: train_on_shown_rows(document)),
            add("&Show All Rows in Order", "show_all_rows", do.show_all_rows, "Ctrl+Shift+A"),
        ]
        finding = [
            make_action(self, "&Find in Table…", lambda: self.find_bar.open(False), _KEY.Find),
            make_action(self, "R&eplace…", lambda: self.find_bar.open(True), "Ctrl+H"),
        ]
        self.addActions(finding)
        select_all = add("Select &All", "select_all", self.view.selectAll, _KEY.SelectAll)
        add("Column Menu", "column_menu", self._show_current_column_menu, "Alt+Down")
        self._column_menu = QMenu("C&olumn", self)
        self._column_menu.aboutToShow.connect(lambda: self._fill_column_menu(self._column_menu))
        structure = [None, *rows, self._column_menu.menuAction(), None, *filters]
        self._cell_actions: list[QAction | None] = [*clipboard, *structure]
        self.menu_actions: list[QAction | None] = [
            *clipboard,
            select_all,
            None,
            *finding,
            *structure,
        ]

        header, row_header = self.view.column_header, self.view.verticalHeader()
        header.menu_wanted.connect(self._show_column_menu)
        header.customContextMenuRequested.connect(
            lambda at: self._show_column_menu(header.logicalIndexAt(at), header.mapToGlobal(at))
        )
        row_header.customContextMenuRequested.connect(self._show_row_menu)
        self.view.customContextMenuRequested.connect(
            lambda at: self._show_cell_menu(self.view.viewport().mapToGlobal(at))
        )
        document.opened.connect(self._enable_actions)
        document.highlight_changed.connect(self._reveal_highlighted_column)
        self._enable_actions()

    def _action(
        self,
        text: str,
        name: str,
        run: Callable[[], object],
        shortcut: Shortcut | Sequence[Shortcut] = (),
    ) -> QAction:
        def run_after_typing() -> None:
            self.view.inline_editor.finish()
            run()

        return make_action(self.view, text, run_after_typing, shortcut, name=name, local=True)

    def _enable_actions(self) -> None:
        # Commands for a selection that cannot be seen would change cells behind the user's back.
        for action in filter(None, self.menu_actions):
            action.setEnabled(self._document.table is not None and self.isVisible())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.held_out.refresh()
        self._enable_actions()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        # A window that is destroyed while shown loses its menus first, and an error here crashes.
        if all(map(isValid, filter(None, self.menu_actions))):
            self._enable_actions()

    def _reveal_highlighted_column(self) -> None:
        names = [column.name for column in self.model.table.columns]
        if self._document.highlighted_column in names:
            self.view.column_header.reveal(names.index(self._document.highlighted_column))

    def _show_cell_menu(self, point: QPoint) -> None:
        pop_up(fill_menu(QMenu(self), self._cell_actions), point)

    def _show_row_menu(self, point: QPoint) -> None:
        header = self.view.verticalHeader()
        place = header.logicalIndexAt(point)
        if place >= 0 and not any(place in places for places, _ in self.view.selected_ranges()):
            self.view.selectRow(place)
        self._show_cell_menu(header.mapToGlobal(point))

    def _show_current_column_menu(self) -> None:
        header, position = self.view.column_header, max(0, self.view.currentIndex().column())
        self._show_column_menu(
            position, header.mapToGlobal(header.section_rect(position).bottomLeft())
        )

    def _show_column_menu(self, position: int, point: QPoint) -> None:
        self.view.inline_editor.finish()
        if self.model.column_at(position) is not None:
            menu = QMenu(self)
            self._fill_column_menu(menu, position)
            pop_up(menu, point)

    def _fill_column_menu(self, menu: QMenu, position: int | None = None) -> None:
        menu.clear()
        columns = self.model.table.columns
        if position is None:
            position = min(max(0, self.view.currentIndex().column()), len(columns) - 1)
        selected = self.view.selected_columns()
        others = [at for at in selected if at != position] if position in selected else []
        for text, descending in (("Sort &Ascending", False), ("&Sort Descending", True)):
            sort = Sort(columns[position].name, descending)
            action = make_action(
                menu,
                text,
                lambda on, sort=sort: self.model.sort_by(sort if on else None),
                tip="Only the view is sorted: the table keeps its order.",
                checked=self.model.sorting == sort,
            )
            menu.addAction(action)
        chosen = [columns[at] for at in (position, *others)]
        commands = ColumnCommands(self._document, chosen, menu, self)
        commands.add_filters()
        commands.add_roles_and_kinds()
        commands.add_arranging(lambda: self.view.inline_editor.edit_name(position))
