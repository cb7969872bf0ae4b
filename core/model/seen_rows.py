"""Which rows of a table a tree has met, and how it did on those that were held out."""

from dataclasses import dataclass

import numpy as np

from core.table.table import Table


@dataclass(frozen=True, eq=False)
class SeenRows:
    """Each array has a value for each row of `table`."""

    table: Table
    seen: np.ndarray
    """Whether training had the row, to learn from or to hold out."""
    losses: np.ndarray
    """A held-out row's error, or its squared error in regression. NaN for the other rows."""
    chances: np.ndarray
    """A held-out row's probability of the class `focus`. NaN for the others, or without one."""
    focus: str = ""
    lost: int = 0
    """How many more rows training had, which `table` lacks."""
