"""Finds the column of counts in a table that has one row for each combination of labels."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from core.table.column import Column, Kind
from core.table.name_words import EVENT_WORDS, TARGET_WORDS, word_set, words_in

COUNT_REASON = "looks like a count of cases"

_SURE_NAME = "freq"  # R's name for the cells of a contingency table
_COUNT_NAMES = word_set(
    "count counts cnt n frequency frequencies cases häufigkeit anzahl effectif fréquence "
    "frecuencia frequência frequenza aantal частота 频数 頻数 度数 人数 计数"
) | {_SURE_NAME}
_OCCASION_WORDS = word_set(
    "year yr quarter season month mnth week weekday day workingday holiday date time hour hr "
    "period weather site station location store plot block rep replicate trial row col"
)
"""When and where something was counted. Such a count is a measurement, there to be predicted."""
_MOST_VALUES = 50
_MOST_VALUES_PER_ROW = 0.6
_LEAST_FILL = 0.02
"""Of all the combinations. Among far more of them than rows, none would repeat anyway."""
_SAMPLE_ROWS = 1000


def is_named_as_count(name: str) -> bool:
    return "".join(words_in(name)) in _COUNT_NAMES


def possible_counts(columns: Sequence[Column]) -> Iterator[Column]:
    """Those with the name and the values of a count, beside columns that cross as a table's do."""
    for column in columns:
        is_filled = column.kind is Kind.NUMBER and 2 * column.missing < len(column)
        if is_filled and is_named_as_count(column.name):
            others = [other for other in columns if other is not column]
            is_count = np.nanmin(column.values) >= 0 and np.nansum(column.values)
            # A contingency table that has lost a column repeats its combinations.
            may_repeat = _is_sure(column) and _are_labels(others) and _is_whole(column)
            if is_count and _are_crossed(others, may_repeat):
                yield column


def likely_count(columns: Sequence[Column]) -> Column | None:
    """The column that plainly says how many cases each row stands for. Leave out row numbers.

    >>> sex, survived = (Column.from_text(n, list(t)) for n, t in [("sex", "mmff"), ("y", "nyny")])
    >>> counts = Column.from_text("Freq", ["1364", "367", "126", "344"])
    >>> likely_count([sex, survived, counts]) is counts
    True
    """
    for column in possible_counts(columns):
        others = [other for other in columns if other is not column]
        words = {word for other in others for word in words_in(other.name)}
        has_outcome = not words.isdisjoint(EVENT_WORDS | TARGET_WORDS)
        is_plain = has_outcome or (_are_labels(others) and words.isdisjoint(_OCCASION_WORDS))
        if _is_sure(column) or (is_plain and _is_whole(column)):
            return column
    return None


def _is_sure(column: Column) -> bool:
    return words_in(column.name) == [_SURE_NAME]


def _is_whole(column: Column) -> bool:
    return not (column.values % 1 > 0).any()


def _are_labels(columns: Sequence[Column]) -> bool:
    return all(column.kind is Kind.CATEGORY for column in columns)


def _are_crossed(columns: Sequence[Column], may_repeat: bool) -> bool:
    """Whether each has a few values and, unless it may, no combination of them occurs twice."""
    if len(columns) < 2 or any(column.kind is Kind.DATE for column in columns):
        return False
    rows = len(columns[0])
    most = min(_MOST_VALUES, _MOST_VALUES_PER_ROW * rows)
    for part in slice(_SAMPLE_ROWS), slice(None):  # the first rows turn most tables down
        sizes, combinations = [], np.int64(0)
        for column in columns:
            coded = pc.dictionary_encode(column.values[part])
            sizes.append(len(coded.dictionary))
            if sizes[-1] > most or _LEAST_FILL * math.prod(sizes) > rows:
                return False
            combinations = combinations * sizes[-1] + coded.indices.to_numpy().astype(np.int64)
        if not may_repeat and len(pc.unique(combinations)) < combinations.size:
            return False
    return sum(size > 1 for size in sizes) > 1
