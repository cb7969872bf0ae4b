"""Which rows of a table a tree has met, and how it did on those that were held out."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from core.table.table import Table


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

    def without_losses(self) -> SeenRows:
        nothing = np.zeros(len(self.seen))
        return replace(self, held=nothing, losses=nothing, briers=nothing)
