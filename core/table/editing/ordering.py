"""The order in which rows are shown. The table's own order never changes."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.table.column import Column

MOST_NATURAL_LABELS = 20_000
"""Past this, labels are sorted by their letters alone, which needs no Python for each one."""


def sorted_rows(column: Column, descending: bool = False) -> np.ndarray:
    """All row numbers by the column's values. Ties keep their order, and blanks come last."""
    if column.contents.labels is None:
        return np.argsort(-column.values if descending else column.values, kind="stable")
    count = column.label_count
    ranks = np.full(count + 1, count, np.min_scalar_type(count))  # a blank's code is -1
    codes = listed_codes(column)
    ranks[codes[::-1] if descending else codes] = np.arange(count)
    return np.argsort(ranks[column.values], kind="stable")


def listed_codes(column: Column) -> np.ndarray:
    """A category's codes in its own order if it has one, or else by the alphabet."""
    assert column.contents.labels
    labels = column.contents.labels.shown
    return np.arange(len(labels)) if column.is_ordered else sorted_labels(labels)


def sorted_labels(labels: pa.Array) -> np.ndarray:
    """The labels' places in alphabetical order, whatever the case, with D2 before D10."""
    if len(labels) > MOST_NATURAL_LABELS:
        return pc.sort_indices(pc.utf8_lower(labels)).to_numpy()
    keys = [_natural_key(label) for label in labels.to_pylist()]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)


def shown_rows(row_count: int, order: np.ndarray | None, kept: np.ndarray | None) -> np.ndarray:
    """The rows that a filter keeps, in a sort's order. None is no sort, or no filter."""
    if kept is None:
        return np.arange(row_count) if order is None else order
    is_kept = np.zeros(row_count, bool)
    is_kept[kept] = True
    return np.flatnonzero(is_kept) if order is None else order[is_kept[order]]


def _natural_key(label: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), label.casefold())
