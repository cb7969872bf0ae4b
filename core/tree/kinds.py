"""The kinds of column, score and split. They load no NumPy, which launch would wait for."""

from enum import StrEnum


class Kind(StrEnum):
    CATEGORY = "category"
    NUMBER = "number"
    DATE = "date"


class Criterion(StrEnum):
    GAIN = "gain"
    GAIN_RATIO = "gain-ratio"
    GINI = "gini"


class Branching(StrEnum):
    """How a category column splits."""

    PER_VALUE = "per-value"
    GROUPED = "grouped"
    TWO_WAY = "two-way"
