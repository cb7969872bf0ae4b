"""A column's cells as the weights of rows, and the observations that those stand for."""

from dataclasses import replace

import numpy as np

from core.id3.dataset import Dataset
from core.support.errors import GainwoodError
from core.support.wording import counted
from core.table.cells.column_notices import quoted
from core.table.column import Column, Role
from core.table.counts import is_named_as_count
from core.table.derived_roles import REPLACED_REASONS
from core.table.table import Table
from core.tree.values import Kind

_LIGHTEST, _HEAVIEST = 1e-50, 1e50  # beyond them, sums of squares lose all meaning


def as_numbers(column: Column) -> Column:
    """A Weight column is read as numbers, whatever kind it was given."""
    if column.kind is Kind.NUMBER:
        return column
    return column.with_style(replace(column.style, kind=Kind.NUMBER))


def weights_of(column: Column, used: np.ndarray) -> np.ndarray:
    """Each row's weight. It is 0 where the cell is blank, or the row is not among those `used`.

    >>> weights_of(Column.from_text("n", ["2", "", "0.5", "-1"]), np.arange(4) < 3).tolist()
    [2.0, 0.0, 0.5, 0.0]
    """
    column = as_numbers(column)
    weights = np.where(used & ~np.isnan(column.values), column.values, 0.0)
    is_extreme = (weights > _HEAVIEST) | ((weights > 0) & (weights < _LIGHTEST))
    faults = {
        "is not a number": column.flagged[used[column.flagged]],
        "is negative": np.flatnonzero(weights < 0),
        "is too extreme to compute with": np.flatnonzero(is_extreme),
    }
    for fault, rows in faults.items():
        if len(rows):
            row, others = int(rows[0]), f", as in {counted(len(rows) - 1, 'other row')}"
            raise GainwoodError(
                f"In row {row + 1:,} of “{column.name}”, the weight {quoted(column.cell(row))} "
                f"{fault}{others * (len(rows) > 1)}. A weight is a number from 0 up."
            )
    if not weights.any():
        raise GainwoodError(f"The weights in “{column.name}” are all zero or blank.")
    return weights


def shows_counts(table: Table, data: Dataset) -> bool:
    """Whether the table shows that its weights are counts, by more than `data` holds.

    That is by their name, or by crossing its categories once those that are out of use are added.
    """
    if table.weight is None:
        return False
    if is_named_as_count(table.weight.name):
        return True
    if not data.has_sampling_weights:
        return False
    reasons = "", *REPLACED_REASONS.values()  # an id would tell any rows apart
    others = [each for each in table.columns if each.role in (Role.INPUT, Role.IGNORED)]
    crossed = [
        each.values for each in others if each.ignored_reason in reasons and not each.sources
    ]
    return not replace(data, columns=crossed).has_sampling_weights


def has_counts(data: Dataset) -> bool:
    """Whether a row of weight w is w observations, exactly as if it were repeated."""
    return data.weights is not None and not data.has_sampling_weights


def observation_count(data: Dataset) -> int:
    return int(data.total_weight) if has_counts(data) else len(data.rows)


def reweighed(data: Dataset, rows: np.ndarray, weights: np.ndarray | None) -> Dataset:
    """The dataset in which these rows have these weights, which may be parts of their counts."""
    if weights is None or data.weights is None or np.array_equal(data.weights[rows], weights):
        return data
    changed = data.weights.copy()
    changed[rows] = weights
    return replace(data, weights=changed, are_counts=True)
