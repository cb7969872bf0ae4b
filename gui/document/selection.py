"""What links the views: the selected node, the filtered rows, the lit path, the marked column."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.export.options import ShownRules
from gui.document.snapshots import Comparison, RowFilter, TableState, Trained

if TYPE_CHECKING:
    import numpy as np

    from core.model.model import Model
    from core.table.table import Table
    from core.tree.conditions import Condition


class Selection(QObject):
    """The part of the Document that is neither saved nor undone.

    Its context managers bring it up to date before the document announces a change, and announce
    their own part afterwards, so that no view meets a node of one tree in another.
    """

    selection_changed = Signal()
    filter_changed = Signal()
    lit_changed = Signal()
    hover_changed = Signal()
    highlight_changed = Signal()
    presenting_changed = Signal()
    shows_pruned_changed = Signal()
    compared_changed = Signal()
    told = Signal(str)

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self.selected_node: int | None = None
        self.row_filter: RowFilter | None = None
        self.shown_rules: ShownRules | None = None  # while the Rules tab hides some
        self.lit_node: int | None = None
        self.hovered_node: int | None = None
        self.highlighted_column: str | None = None
        self.presenting = False
        self.shows_pruned = False  # whether the branches that pruning cut are drawn as ghosts
        self.comparison: Comparison | None = None
        self._filter_follows_node = False
        self._filter_from_tree: RowFilter | None = None
        self._lit_row: int | None = None

    @property
    def _state(self) -> TableState | None:
        raise NotImplementedError

    @property
    def _trained(self) -> Trained | None:
        raise NotImplementedError

    @property
    def table(self) -> Table | None:
        return self._state.table if self._state else None

    @property
    def model(self) -> Model | None:
        return self._trained.model if self._trained else None

    @property
    def rows_are_trained(self) -> bool:
        """Whether the table's rows have the numbers that they had at training."""
        trained, state = self._trained, self._state
        return bool(trained and state and trained.version.rows is state.version.rows)

    @property
    def compared(self) -> Model | None:
        """A second tree, to draw beside the first."""
        return self.comparison.model if self.comparison else None

    def set_presenting(self, on: bool) -> None:
        if on != self.presenting:
            self.presenting = on
            self.presenting_changed.emit()

    def set_shows_pruned(self, on: bool) -> None:
        if on != self.shows_pruned:
            self.shows_pruned = on
            self.shows_pruned_changed.emit()

    def set_comparison(self, comparison: Comparison | None) -> None:
        if comparison is not self.comparison:
            self.comparison = comparison
            self.compared_changed.emit()

    def select_node(self, node: int | None) -> None:
        """Select a node, and filter the table to its rows."""
        node = None if node is None or self.model is None else int(node)
        if node != self.selected_node:
            self.selected_node = node
            self.selection_changed.emit()
        elif self._filter_follows_node:
            return
        self._filter_to_selection()

    def set_row_filter(self, row_filter: RowFilter | None) -> None:
        self._filter_follows_node = False
        if row_filter is not self.row_filter:
            self.row_filter = row_filter
            self.filter_changed.emit()

    def filter_trained_rows(
        self, title: str, rows: np.ndarray, conditions: tuple[Condition, ...] | None = None
    ) -> None:
        """Filter to rows that are numbered as in the table that the tree was trained on."""
        if self.rows_are_trained:
            self._filter_from_tree = RowFilter(title, rows, conditions)
            self.set_row_filter(self._filter_from_tree)
        else:
            self.set_row_filter(None)
            self.told.emit("Rows were added or deleted. Train again to see the rows of a node.")

    def light_row(self, row: int | None) -> None:
        """Light the path that a row of the table, as it reads now, takes through the tree."""
        self.light_node(self._end_of_path(row))
        self._lit_row = row

    def light_node(self, node: int | None) -> None:
        self._lit_row = None
        node = None if node is None else int(node)
        if node != self.lit_node:
            self.lit_node = node
            self.lit_changed.emit()

    def hover_node(self, node: int | None) -> None:
        node = None if node is None else int(node)
        if node != self.hovered_node:
            self.hovered_node = node
            self.hover_changed.emit()

    def highlight_column(self, name: str | None) -> None:
        if name != self.highlighted_column:
            self.highlighted_column = name
            self.highlight_changed.emit()

    @contextmanager
    def _selection_reset(self) -> Iterator[None]:
        self.selected_node, self.shown_rules = 0 if self._trained else None, None
        self.row_filter = self.lit_node = self._lit_row = self.highlighted_column = None
        self._filter_follows_node = False
        self.hovered_node = self.comparison = None
        yield
        self.compared_changed.emit()
        self.hover_changed.emit()
        self.selection_changed.emit()
        self.filter_changed.emit()
        self.lit_changed.emit()
        self.highlight_changed.emit()

    @contextmanager
    def _selection_following_rows(self, before: TableState) -> Iterator[None]:
        assert self._state is not None
        row_filter, lit_by_row = self.row_filter, self._lit_row is not None
        if before.version.rows is not self._state.version.rows:
            self.row_filter = self._lit_row = None
            self._filter_follows_node = False
        yield
        if row_filter is not self.row_filter:
            self.filter_changed.emit()
        if lit_by_row:
            self.light_row(self._lit_row)

    @contextmanager
    def _selection_following_tree(self, before: Trained | None) -> Iterator[None]:
        model, node, was_lit = self.model, self.selected_node, self.lit_node is not None
        if model is None:
            self.selected_node = None
        elif before is None or node is None:
            self.selected_node = 0
        else:
            self.selected_node = int(model.tree.counterpart(before.model.tree, node))
        self.lit_node, self.shown_rules = self._end_of_path(self._lit_row), None
        if self.comparison:  # its marks are nodes of the tree that has gone
            self.comparison = replace(self.comparison, differences=(), is_marked=False)
        was_hovered, self.hovered_node = self.hovered_node is not None, None
        yield
        if was_hovered:
            self.hover_changed.emit()
        self.selection_changed.emit()
        if was_lit or self.lit_node is not None:
            self.lit_changed.emit()
        if self._filter_follows_node:
            self._filter_to_selection()
        elif self.row_filter is self._filter_from_tree:
            self.set_row_filter(None)

    def _filter_to_selection(self) -> None:
        model, node = self.model, self.selected_node
        if model is None or model.source is None or not node:
            self.set_row_filter(None)
            return
        from core.tree.conditions import describe

        condition = model.tree.condition(node)
        assert condition is not None
        title = ("… " if model.tree.depth[node] > 1 else "") + describe(condition)
        self.filter_trained_rows(title, model.rows_at(node), model.tree.conditions(node))
        self._filter_follows_node = self.row_filter is not None

    def _end_of_path(self, row: int | None) -> int | None:
        model, table = self.model, self.table
        if row is None or model is None or table is None or row >= table.row_count:
            return None
        from core.table.column import Column, Kind
        from core.table.features import read_as

        by_name = {column.name: column for column in table.columns}
        values = {}
        for index in model.tree.used_inputs:
            trained = model.tree.schema.inputs[index]
            current = by_name.get(trained.name)
            if current is None:
                return None
            if current.kind is trained.kind is not Kind.CATEGORY:
                values[index] = current.values[row : row + 1]
            else:
                cell = Column.from_text(current.name, [current.cell(row)], current.style)
                values[index] = read_as(trained, cell)
        return int(model.tree.route(values, 1)[0])
