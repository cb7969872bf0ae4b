"""A table as a learning problem: inputs, a target, and the rows that have one."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from core.model.settings import Task
from core.support.errors import GainwoodError
from core.table.column import Column, Kind, format_value

if TYPE_CHECKING:
    from core.table.table import Table

MOST_NUMBERS_AS_CLASSES = 10
MOST_CLASSES = 1000
LARGEST_QUANTITY = 1e100  # beyond it, sums of squares overflow
BLANK = -1
NEW = -2


class Dataset:
    """`outcomes` holds, for each table row, its class index or, in regression, its number."""

    def __init__(self, table: Table, task: Task = Task.AUTO) -> None:
        if table.row_count == 0:
            raise GainwoodError("The table has no rows to learn from.")
        if table.target is None:
            raise GainwoodError("Choose the column to predict.")
        self.table = table
        self.inputs: tuple[Column, ...] = table.inputs
        self.target: Column = table.target
        self.rows = np.flatnonzero(~is_blank(self.target, self.target.values))
        if len(self.rows) == 0:
            raise GainwoodError(f"“{self.target.name}” is blank in every row.")

        import pandas as pd  # here, since the window imports this module before any table is open

        self.is_regression = False
        self.classes: tuple[str, ...] = ()
        if self.target.kind is Kind.CATEGORY:
            self._check_class_count(self.target.label_count)
            self.classes = self.target.labels
        else:
            self._class_values = pd.Index(self.target.values[self.rows]).unique()  # as first seen
            many = len(self._class_values) > MOST_NUMBERS_AS_CLASSES
            as_quantity = task is Task.NUMBER or (task is Task.AUTO and many)
            self.is_regression = as_quantity and self.target.kind is Kind.NUMBER
            if not self.is_regression:
                self._check_class_count(len(self._class_values))
                self.classes = tuple(format_value(self.target.kind, v) for v in self._class_values)
            elif np.nanmax(np.abs(self.target.values)) > LARGEST_QUANTITY:
                raise GainwoodError(f"“{self.target.name}” holds numbers too large to average.")
        self.outcomes = self.outcomes_of(self.target.values)

    def outcomes_of(self, values: np.ndarray) -> np.ndarray:
        """Target values as class indices (or BLANK, or NEW); in regression, as they are."""
        if self.is_regression or self.target.kind is Kind.CATEGORY:
            return values
        indices = self._class_values.get_indexer(values).astype(np.int32)
        indices[(indices == BLANK) & ~np.isnan(values)] = NEW
        return indices

    def errors(self, predicted: np.ndarray, truth: np.ndarray) -> np.ndarray:
        """Whether each prediction is wrong; in regression, its squared error."""
        return (predicted - truth) ** 2 if self.is_regression else predicted != truth

    @cached_property
    def codes_in_use(self) -> tuple[np.ndarray, ...]:
        """For each category input, the codes in rows with a target, in order, with BLANK last."""
        return tuple(self._codes_in_use(column) for column in self.inputs)

    def _codes_in_use(self, column: Column) -> np.ndarray:
        if column.kind is not Kind.CATEGORY:
            return np.empty(0, np.int32)
        codes = np.append(np.arange(len(column.labels)), BLANK).astype(np.int32)
        if len(self.rows) == self.table.row_count:
            return codes if column.missing else codes[:-1]
        used = np.zeros(len(codes), bool)
        used[column.values[self.rows]] = True
        return codes[used]

    def _check_class_count(self, count: int) -> None:
        if count > MOST_CLASSES:
            raise GainwoodError(
                f"“{self.target.name}” has {count:,} different values, and a tree can tell at "
                f"most {MOST_CLASSES:,} classes apart. Choose another column to predict."
            )


def is_blank(column: Column, values: np.ndarray) -> np.ndarray:
    return values == BLANK if column.kind is Kind.CATEGORY else np.isnan(values)
