"""Find and replace, among the rows that are shown."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QHideEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QToolButton, QWidget

from core.support.wording import counted
from core.table.editing.cell_edits import Block
from core.table.editing.finding import Matches, Query, Replace, find
from gui.controls.action import make_action
from gui.controls.buttons import tool_button
from gui.controls.layouts import Stretch, hbox
from gui.controls.widgets import no_mnemonic, plain_label, with_role
from gui.document.document import RowFilter
from gui.table.filters import narrow
from gui.table.table_view import TableView

_JOB = "find"


class FindBar(QWidget):
    def __init__(self, view: TableView, parent: QWidget) -> None:
        super().__init__(parent)
        self._view, self._model, self._document = view, view.table_model, view.table_model.document
        self._matches: Matches | None = None
        self._when_found: Callable[[], object] | None = None
        self._column = 0
        self.text = _field("Find in the table")
        self.replacement = _field("Replace with")
        self.count = plain_label(role="muted")
        self.count.setMinimumWidth(64)
        self.match_case = _button("Aa", "Match case", self._search, switch=True)
        self.whole_cell = _button("Whole cell", "Match whole cells only", self._search, switch=True)
        self.one_column = _button(
            "Column", "Search only the column that you were in", self._search, True
        )
        self.replace_one = _button("Replace", "Replace in the current cell", self._replace_one)
        self.replace_all = _button("Replace All", "Replace in all found cells", self._replace_all)
        self.filter = _button("Filter", "Show only the rows with a match", self._filter)
        previous = _button("", "Previous match (Shift+Enter)", lambda: self.step(backwards=True))
        following = _button("", "Next match (Enter)", self.step)
        previous.setIcon(QIcon("icons:up.svg"))
        following.setIcon(QIcon("icons:down.svg"))
        close = _button("✕", "Close (Esc)", self._close)

        switches = self.match_case, self.whole_cell, self.one_column
        finding = hbox(self.count, previous, following, *switches, self.filter, close, spacing=4)
        replacing = hbox(self.replace_one, self.replace_all, Stretch(), spacing=4)
        for button in (self.replace_one, self.replace_all):
            button.setAutoRaise(False)
        layout = QGridLayout(with_role(self, "bar"))
        layout.setContentsMargins(10, 5, 8, 5)
        layout.setVerticalSpacing(4)
        layout.addWidget(self.text, 0, 0)
        layout.addLayout(finding, 0, 1)
        layout.addWidget(self.replacement, 1, 0)
        layout.addLayout(replacing, 1, 1)
        layout.setColumnStretch(0, 1)
        self.setTabOrder(self.text, self.replacement)

        make_action(self, "Close", self._close, "Esc", local=True)
        self.text.textChanged.connect(self._text_changed)
        self.text.returnPressed.connect(self._return_pressed)
        self.replacement.returnPressed.connect(self._replace_one)
        view.selectionModel().currentChanged.connect(self._note_column)
        self._model.refreshed.connect(self._search)
        self._document.opened.connect(self.hide)
        self.hide()

    def open(self, replacing: bool) -> None:
        for widget in (self.replacement, self.replace_one, self.replace_all):
            widget.setVisible(replacing)
        if self.isHidden():
            self.one_column.setChecked(False)
        self._note_column()
        self.show()
        self.text.setFocus()
        self.text.selectAll()

    def step(self, backwards: bool = False, stay: bool = False) -> None:
        """Go to the next match. With `stay`, the current cell may be that."""
        if self._matches is None:
            self._when_found = lambda: self.step(backwards, stay)
            return
        index = self._view.currentIndex()
        place, column = max(0, index.row()), index.column() - stay
        if found := self._matches.after(place, column, backwards):
            self._view.go_to(*found)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._search()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._document.jobs.cancel(_JOB)
        self._when_found = None
        self._take(None)

    def _query(self) -> Query:
        return Query(self.text.text(), self.match_case.isChecked(), self.whole_cell.isChecked())

    def _block(self) -> Block:
        columns = range(len(self._model.table.columns))
        if self.one_column.isChecked():
            columns = columns[self._column : self._column + 1]
        return Block(self._model.shown, columns)

    def _note_column(self) -> None:
        """The column that the user is in, not the one that a match has led to."""
        if self._view.hasFocus() and not self.one_column.isChecked():
            self._column = max(0, self._view.currentIndex().column())

    def _text_changed(self) -> None:
        self._when_found = lambda: self.step(stay=True)
        self._search()

    def _return_pressed(self) -> None:
        self.step(bool(QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier))

    def _search(self) -> None:
        if not self.isVisible():
            return
        table, query, block = self._model.table, self._query(), self._block()
        only = self._model.column_at(self._column) if self.one_column.isChecked() else None
        self.one_column.setText("Column" if only is None else no_mnemonic(f"In {only.name[:14]}"))
        self._take(None)
        self._document.jobs.run_by_size(
            _JOB,
            (table.row_count + 100) * len(block.columns) * bool(query),
            lambda progress: find(table, query, block, progress),
            self._take,
            "Searching",
        )

    def _take(self, matches: Matches | None) -> None:
        self._matches = self._view.cell_delegate.matches = matches
        self._view.viewport().update()
        if matches is None:
            self.count.setText("…")
            return
        self.count.setText(counted(matches.count, "cell") if self._query() else "")
        for button in (self.replace_one, self.replace_all, self.filter):
            button.setEnabled(bool(matches.count))
        waiting, self._when_found = self._when_found, None
        if waiting:
            waiting()

    def _replace_one(self) -> None:
        index, matches = self._view.currentIndex(), self._matches
        if matches is None:
            return
        place, column = index.row(), index.column()
        self.step()
        if matches.holds(place, column):
            cell = Block(matches.block.rows[place : place + 1], range(column, column + 1))
            self._document.edit(Replace(self._query(), self.replacement.text(), cell))

    def _replace_all(self) -> None:
        query, block = self._query(), self._block()
        self._document.edit(Replace(query, self.replacement.text(), block, "Replace all"))

    def _filter(self) -> None:
        if matches := self._matches:
            rows = np.sort(matches.block.rows[matches.row_hits])
            narrow(self._document, RowFilter(f"“{self.text.text()}”", rows))

    def _close(self) -> None:
        self._view.setFocus()
        self.hide()


def _field(name: str) -> QLineEdit:
    field = QLineEdit(placeholderText=name)
    field.setAccessibleName(name)
    field.setMinimumWidth(90)
    return field


def _button(text: str, tip: str, run: Callable[[], object], switch: bool = False) -> QToolButton:
    button = tool_button(text, run, tip=tip)
    button.setAutoRaise(True)
    button.setCheckable(switch)
    button.setAccessibleName(tip)
    return button
