"""Which rows of a table a tree has met, and how it did on those that were held out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.support.progress import Progress, silent
from core.table.column import Column
from core.table.row_matching import changed_cells, counterpart, match_rows
from core.table.table import Table
from core.tree.schema import Feature, Schema, given_features


@dataclass(frozen=True, eq=False)
class SeenRows:
    """Each array has a value for each row of `table`."""

    table: Table
    seen: np.ndarray
    """Whether training had the row, to learn from or to hold out."""
    held: np.ndarray
    """The share of the row that was held out: 0, 1 or, where it is a count of several, a part."""
    losses: np.ndarray
    """A held-out row's error, or its squared error in regression."""
    briers: np.ndarray
    """A held-out row's (y − p)², where p is its probability of the class `focus`."""
    focus: str = ""
    lost: int = 0
    """How many more rows training had, which `table` lacks."""

    def in_table(self, table: Table, schema: Schema, progress: Progress = silent) -> SeenRows:
        """The same for a later table. A row whose outcome has changed is no longer held out."""
        return self._moved(table, (schema.target,), progress)[0]

    def visible_in(self, table: Table, schema: Schema, progress: Progress = silent) -> SeenRows:
        """As `in_table`, but without any loss that could give away a cell which is gone."""
        moved, is_whole = self._moved(table, (*schema.inputs, schema.target), progress)
        # A squared error tells the mean of a leaf, which may be that of one deleted row.
        return moved if is_whole or not schema.is_regression else moved.without_losses()

    def without_losses(self) -> SeenRows:
        nothing = np.zeros(len(self.seen))
        return replace(self, held=nothing, losses=nothing, briers=nothing)

    def _moved(
        self, table: Table, features: tuple[Feature, ...], progress: Progress
    ) -> tuple[SeenRows, bool]:
        """A row stays held out if it is the same in `features`. Also says whether all rows are."""
        if table is self.table:
            return self, True
        match = match_rows(self.table, table, progress)
        is_same = match.found
        for old in self._columns(features):
            new = counterpart(old, table)
            is_same = is_same & (new is not None and ~changed_cells(old, new, match))
        seen, count = match.carry(self.seen, False), np.count_nonzero(self.seen)
        held, losses, briers = (
            match.carry(each, 0) * is_same for each in (self.held, self.losses, self.briers)
        )
        lost = self.lost + int(count - np.count_nonzero(seen))
        moved = SeenRows(table, seen | (not match.is_sure), held, losses, briers, self.focus, lost)
        return moved, np.count_nonzero(seen & is_same) == count

    def _columns(self, features: tuple[Feature, ...]) -> Iterator[Column]:
        names = {feature.name for feature in given_features(features)}
        return (column for column in self.table.columns if column.name in names)
