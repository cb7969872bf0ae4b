"""Finds rows that repeat more than chance allows."""

import numpy as np
import pandas as pd

from core.id3.dataset import Dataset
from core.model.weights import has_counts, observation_count

_SAMPLE_ROWS = 50_000
_LEAST_SHARE = 0.01  # fewer copies than this cannot move a figure by a point
_LEAST_PAIRS = 5
_LEAST_DIFFERENT_ROWS = 20
_TIMES_CHANCE = 3.5  # columns that go together make more pairs than the near misses foretell
_MOST_ROWS_EACH = 20  # on average; rows that repeat more are the cells of a table of categories
_LEAST_RESPONDENTS = 50
_MOST_DIFFERENT_SHARE = 0.9


def find_copies(data: Dataset) -> np.ndarray | None:
    """For each row with an outcome, a number that it shares with its copies; None without any.

    Near misses tell what chance allows. If two different values of a column are r times as likely
    as two equal ones, then for every r pairs of rows that differ in that column alone, chance
    gives one pair of equal rows. So a table of a few categories has no copies, however it repeats.
    A row that is a count of several is judged as if it were repeated.
    """
    columns, total = [*data.columns, data.outcomes], observation_count(data)
    rows = _sampled(data, total)
    whole = _row_hashes(columns, rows)
    pairs, different = _equal_pairs(whole), len(pd.unique(whole))
    least = max(_LEAST_PAIRS, _LEAST_SHARE * len(rows) ** 2 / total)
    are_cells = different < max(_LEAST_DIFFERENT_ROWS, len(rows) / _MOST_ROWS_EACH)
    if are_cells or len(rows) - different < least:
        return None
    all_pairs = len(rows) * (len(rows) - 1) / 2
    for position, values in enumerate(columns):
        cells = _hashes(values[rows], position)
        equal, near_misses = _equal_pairs(cells), _equal_pairs(whole - cells) - pairs
        by_chance = near_misses * equal / max(all_pairs - equal, 1)
        if pairs < _TIMES_CHANCE * by_chance + _LEAST_PAIRS:
            return None
    return pd.factorize(_row_hashes(columns, data.rows))[0]


def may_be_respondents(data: Dataset) -> bool:
    """Whether weights that pass for counts may be a survey's, since equal rows were not added up.

    A table of counts lists each combination once, or again for a column that is not in use.
    """
    weights, rows = data.weights_of(data.rows), data.rows[:_SAMPLE_ROWS]
    if weights is None or not has_counts(data) or data.are_counts or weights.max() == 1:
        return False
    different = len(pd.unique(_row_hashes([*data.columns, data.outcomes], rows)))
    return len(rows) >= _LEAST_RESPONDENTS and different < _MOST_DIFFERENT_SHARE * len(rows)


def _sampled(data: Dataset, total: int) -> np.ndarray:
    """The table row of each of some observations."""
    if total > _SAMPLE_ROWS:
        places = np.sort(np.random.default_rng(0).choice(total, _SAMPLE_ROWS, replace=False))
    else:
        places = np.arange(total)
    if (weights := data.weights_of(data.rows)) is not None and has_counts(data):
        places = np.searchsorted(np.cumsum(weights), places, "right")
    return data.rows[places]


def _row_hashes(columns: list[np.ndarray], rows: np.ndarray) -> np.ndarray:
    total = np.zeros(len(rows), np.uint64)
    for position, values in enumerate(columns):
        total += _hashes(values[rows], position)
    return total


def _hashes(values: np.ndarray, position: int) -> np.ndarray:
    """Different for each column, so that their sum stands for the row."""
    return pd.util.hash_array(values) * np.uint64(pow(3, 41 * (position + 1), 2**64))


def _equal_pairs(hashes: np.ndarray) -> int:
    counts = np.bincount(pd.factorize(hashes)[0])
    return int((counts * (counts - 1)).sum() // 2)
