"""Asks which values of a column to show."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from core.support.errors import GainwoodError
from core.support.wording import counted
from core.table.column import Column, Kind, format_value
from core.table.editing.distribution import label_counts
from core.table.editing.finding import Query
from core.table.editing.ordering import sorted_labels
from core.table.features import feature_of, read_as
from core.tree.conditions import Interval, OneOf, describe
from core.tree.schema import Feature
from gui.controls.buttons import DialogButtons, push_button
from gui.controls.layouts import hbox, vbox
from gui.controls.widgets import ElidedLabel, plain_label
from gui.document.document import RowFilter
from gui.style.theme import scaled
from gui.table.cells import one_line
from gui.table.filters import rows_where

MOST_LISTED_LABELS, _MOST_NAMED_LABELS, _MOST_ASKED_LABELS = 500, 4, 5000
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class FilterDialog(QDialog):
    """When it is accepted, `chosen` says which rows to show."""

    chosen: RowFilter

    def __init__(self, column: Column, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Filter Rows")
        self.setMinimumWidth(340)
        self.choice = LabelChoice(column) if column.kind is Kind.CATEGORY else RangeChoice(column)
        self.blanks = QCheckBox(f"&Blank cells ({column.missing:,})")
        self.problem = plain_label(role="danger", wrap=True)
        buttons = DialogButtons(self, "Filter")
        buttons.confirm.setDefault(True)
        title = ElidedLabel(column.name, "title")
        title.setMaximumWidth(480)
        parts = title, self.choice, self.blanks, self.problem, buttons
        vbox(*parts, parent=self, margins=None, spacing=10)
        self.blanks.setVisible(bool(column.missing))
        self.problem.hide()

    def accept(self) -> None:
        try:
            self.chosen = self.choice.rows(self.blanks.isChecked())
        except GainwoodError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            super().accept()


class RangeChoice(QWidget):
    def __init__(self, column: Column) -> None:
        super().__init__()
        self._column = column
        self.above, self.at_most = QLineEdit(), QLineEdit()
        layout = QFormLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        is_date = column.kind is Kind.DATE
        layout.addRow("&After" if is_date else "&Above", self.above)
        layout.addRow("&Up to" if is_date else "At &most", self.at_most)
        if column.missing < len(column):
            lowest, highest = np.nanmin(column.values), np.nanmax(column.values)
            self.above.setPlaceholderText(f"The lowest is {format_value(column.kind, lowest)}")
            self.at_most.setPlaceholderText(f"The highest is {format_value(column.kind, highest)}")

    def rows(self, blank: bool) -> RowFilter:
        above, at_most = self._bound(self.above, -math.inf), self._bound(self.at_most, math.inf)
        if above >= at_most:
            raise GainwoodError("The first limit has to be below the second.")
        if blank and math.isinf(above) and math.isinf(at_most):
            return rows_where(self._column, OneOf(self._column.feature, (), blank=True))
        return rows_where(self._column, Interval(self._column.feature, above, at_most, blank))

    def _bound(self, field: QLineEdit, open_end: float) -> float:
        text = field.text().strip()
        if not text:
            return open_end
        value = float(read_as(feature_of(self._column), Column.from_text("", [text]))[0])
        if math.isnan(value):
            raise GainwoodError(f"“{text}” is not a {self._column.kind}.")
        return value


class LabelChoice(QWidget):
    """Lists the labels to tick. Of very many, a search brings up the wanted ones."""

    def __init__(self, column: Column) -> None:
        super().__init__()
        self._column = column
        self._counts = label_counts(column)
        self._ticked = np.zeros(column.label_count, bool)
        self._found = self._listed = np.arange(0)
        self.search = QLineEdit(placeholderText="Search the labels")
        self.search.setAccessibleName("Search the labels")
        self.labels = QListWidget()
        self.labels.setAccessibleName("Labels to show")
        self.labels.setUniformItemSizes(True)
        self.labels.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._extent = plain_label(role="muted")
        footer = hbox((self._extent, 1))
        for text, ticked in (("&All", True), ("&None", False)):
            button = push_button(text, partial(self._tick_found, ticked), "link")
            button.setAutoDefault(False)
            footer.addWidget(button)
        vbox(self.search, self.labels, footer, parent=self)
        self.search.textChanged.connect(self._list)
        self.labels.itemChanged.connect(self._item_ticked)
        self._list()

    def rows(self, blank: bool) -> RowFilter:
        if not self._ticked.any() and self.search.text():
            self._tick_found(True)
        column, ticked = self._column, np.flatnonzero(self._ticked)
        if not len(ticked) and not blank:
            raise GainwoodError("Tick the labels to show.")
        assert column.contents.labels
        # Only the ticked labels are spelled out, since a column may have a million.
        labels = tuple(column.contents.labels.shown.take(ticked[:_MOST_ASKED_LABELS]).to_pylist())
        asked = OneOf(Feature(column.name, column.kind, labels), tuple(range(len(labels))), blank)
        title = f"{column.name}: {counted(len(ticked), 'label')}" + " or blank" * blank
        return RowFilter(
            describe(asked) if len(ticked) <= _MOST_NAMED_LABELS else title,
            np.flatnonzero(np.append(self._ticked, blank)[column.values]),
            (asked,) if len(labels) == len(ticked) else None,
        )

    def _list(self) -> None:
        assert self._column.contents.labels
        labels, query = self._column.contents.labels.shown, Query(self.search.text())
        self._found = np.flatnonzero(query.matches(labels)) if query else np.arange(len(labels))
        first = self._found[:MOST_LISTED_LABELS]
        self._listed = (
            first if self._column.is_ordered else first[sorted_labels(labels.take(first))]
        )
        self.labels.clear()
        for code in self._listed.tolist():
            item = QListWidgetItem(f"{one_line(labels[code].as_py())}   ({self._counts[code]:,})")
            item.setSizeHint(QSize(0, scaled(26)))
            item.setCheckState(_CHECKED if self._ticked[code] else _UNCHECKED)
            self.labels.addItem(item)
        some = f"{len(first):,} of " if len(first) < len(self._found) else ""
        self._extent.setText(some + counted(len(self._found), "label"))

    def _item_ticked(self, item: QListWidgetItem) -> None:
        self._ticked[self._listed[self.labels.row(item)]] = item.checkState() is _CHECKED

    def _tick_found(self, ticked: bool) -> None:
        self._ticked[self._found] = ticked
        self._list()
