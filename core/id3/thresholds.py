"""Short thresholds. The decimal that is shown is the threshold: nothing is rounded later."""

import numpy as np

from core.id3.encoding import Encoding
from core.id3.kernels import records
from core.id3.recipe import Recipe
from core.tree.values import Kind

_LEAST_DIGITS = 4  # keeps the midpoints that books print, such as 0.3815 and 82.5
_DATE_STEPS = (86400.0, 3600.0, 60.0, 1.0)


def thresholds_of(
    encoding: Encoding, recipe: Recipe, columns: np.ndarray, splits: np.ndarray, learnt: np.ndarray
) -> np.ndarray:
    """The threshold of each split, made in the matching column; NaN for a category.

    `learnt` is the rows of the whole tree, among whose values C4.5 takes its thresholds.
    """
    thresholds, data = np.full(len(columns), np.nan), encoding.data
    low, high = np.empty((2, len(columns)))
    is_date, is_whole = np.zeros((2, len(columns)), bool)
    cuts = np.flatnonzero(encoding.storage[columns] == records.SORTED)
    cuts = cuts[np.argsort(columns[cuts], kind="stable")]
    rows = encoding.rows[splits[:, [records.LOW_CASE, records.HIGH_CASE]].astype(np.int64)]
    for same in np.split(cuts, np.flatnonzero(np.diff(columns[cuts])) + 1) if len(cuts) else ():
        index = encoding.inputs[columns[same[0]]]
        low[same], high[same] = data.columns[index][rows[same]].T
        is_date[same] = data.schema.inputs[index].kind is Kind.DATE
        is_whole[same] = recipe.whole_thresholds and data.has_whole_numbers(index)
        if recipe.follows_c45:
            thresholds[same] = thresholds_among(data.columns[index][learnt], low[same], high[same])
    if recipe.follows_c45:
        return thresholds
    for kind, same in (Kind.NUMBER, cuts[~is_date[cuts]]), (Kind.DATE, cuts[is_date[cuts]]):
        if len(same):
            thresholds[same] = thresholds_between(kind, low[same], high[same])
    return np.where(is_whole, np.floor(thresholds), thresholds)


def thresholds_among(values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The largest of the values that does not pass each midpoint; inf where high is blank.

    >>> thresholds_among(np.array([70.0, 75, 80, 85]), np.array([70.0]), np.array([85.0])).tolist()
    [75.0]
    """
    values, middle = np.sort(values), low / 2 + high / 2
    # A value that is the midpoint in decimals may lie just above it in binary.
    middle = np.minimum(middle + 1e-9 * (high / 2 - low / 2), np.nextafter(high, low))
    found = values[values.searchsorted(np.fmax(middle, low), "right") - 1]
    return np.where(np.isnan(high), np.inf, found)


def thresholds_between(kind: Kind, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Short values near the midpoints, with `low <= threshold < high`; inf where high is blank.

    >>> thresholds_between(Kind.NUMBER, np.array([0.36, 12000]), np.array([0.403, 12691])).tolist()
    [0.3815, 12350.0]
    """
    middle = low / 2 + high / 2
    result = np.where(
        np.isnan(high), np.inf, np.where((low <= middle) & (middle < high), middle, low)
    )
    pending = np.flatnonzero(~np.isnan(high))

    def accept(short: np.ndarray, fits: np.ndarray) -> np.ndarray:
        result[pending[fits]] = short[fits] + 0.0  # never -0
        return pending[~fits]

    if kind is Kind.DATE:
        for step in _DATE_STEPS:
            short = np.floor(middle[pending] / step) * step
            pending = accept(short, (low[pending] <= short) & (short < high[pending]))
        return result

    # Digits count from the larger neighbour, so that rounding noise around zero is dropped.
    magnitude = np.floor(np.log10(np.fmax(np.fmax(np.abs(low), np.abs(high)), 1e-280)))
    for digits in range(_LEAST_DIGITS, 17):
        if len(pending) == 0:
            break
        places = digits - 1 - magnitude[pending]
        up, down = 10.0 ** np.maximum(places, 0), 10.0 ** np.maximum(-places, 0)
        short = np.round(middle[pending] * up / down) * down / up
        # Near the middle, or new rows would be sorted differently from the book's midpoint.
        near = np.abs(short - middle[pending]) <= high[pending] / 20 - low[pending] / 20
        pending = accept(short, near & (low[pending] < short) & (short < high[pending]))
    return result
