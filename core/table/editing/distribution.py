"""How a column's values are spread: for the bars in its header, and for dialogs."""

import numpy as np

from core.table.column import Column, Kind

MOST_BARS = 10
SAMPLE_ROWS = 4096
"""Enough for bars a dozen pixels high."""


def bars(column: Column) -> np.ndarray:
    """Heights from 0 to 1: a histogram, or the labels' shares.

    Labels keep their own order while each has a bar. Of more, the commonest are taken.
    """
    values = column.values
    if len(values) > SAMPLE_ROWS:  # at random, since every n-th row may follow a pattern
        values = values[np.random.default_rng(0).integers(len(values), size=SAMPLE_ROWS)]
    if column.kind is not Kind.CATEGORY:
        counts = _histogram(values[~np.isnan(values)])
    elif column.label_count <= MOST_BARS:
        counts = np.bincount(values[values >= 0], minlength=column.label_count)
    else:
        counts = np.sort(np.unique(values[values >= 0], return_counts=True)[1])[::-1][:MOST_BARS]
    return counts / max(1, counts.max(initial=0))


def label_counts(column: Column) -> np.ndarray:
    """How many rows have each label."""
    return np.bincount(column.values + 1, minlength=column.label_count + 1)[1:]


def _histogram(values: np.ndarray) -> np.ndarray:
    different, counts = np.unique(values, return_counts=True)
    if len(different) <= MOST_BARS:
        return counts
    scaled = different / np.abs(different).max()  # so that the span cannot overflow
    places = (scaled - scaled[0]) / (scaled[-1] - scaled[0]) * MOST_BARS
    return np.bincount(np.minimum(places.astype(int), MOST_BARS - 1), counts)
