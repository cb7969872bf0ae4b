"""Which column a table was made to predict. Each kind of evidence gives a column points."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.table.column import Column, Kind
from core.table.name_words import (
    BACKGROUND_WORDS,
    CLASS_WORDS,
    CONDITION_WORDS,
    ESTIMATED_WORDS,
    EVENT_WORDS,
    OUTCOME_WORDS,
    TARGET_WORDS,
    VERDICT_WORDS,
    words_in,
)

# The points are roughly log odds, set on public tables: docs/columns.md has the method.
_WORD_POINTS = {
    **dict.fromkeys(VERDICT_WORDS, 1.5),
    **dict.fromkeys(CONDITION_WORDS, 3.5),
    **dict.fromkeys(ESTIMATED_WORDS, 5.0),
    **dict.fromkeys(EVENT_WORDS, 5.5),
    **dict.fromkeys(CLASS_WORDS, 6.0),
    **dict.fromkeys(TARGET_WORDS, 7.0),
}
_BACKGROUND = -3.0
_LAST, _FIRST, _BY_FORMAT = 3.5, 2.5, 3.0
_TWO_CLASSES, _ONLY_CLASSES = 1.5, 3.5
_PREDICTED = 1.5
_LAST_CLASSES = 0.5
_HAS_BLANKS = -0.7
_UNFIT = -100.0

_FEW_VALUES, _FEW_ROWS = 10, 5
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 256, 40
_BINS = 4


def likely_targets(columns: Sequence[Column], by_format: str | None = None) -> list[Column]:
    """Up to 40 of these columns that could be predicted, the likeliest first.

    `by_format` names the column where the file's format customarily has the target.

    >>> survived = Column.from_text("Survived", ["1", "0", "0", "1"])
    >>> port = Column.from_text("Embarked", ["S", "C", "S", "Q"])
    >>> [column.name for column in likely_targets([survived, port])]
    ['Survived', 'Embarked']
    """
    columns = _shortlist([column for column in columns if column.kind is not Kind.DATE])
    if len(columns) < 2 or not len(columns[0]):
        return columns[::-1]
    sample = _sample(columns)
    rows, blanks = len(columns[0]), np.array([column.missing for column in columns])
    counts = np.array(list(map(_value_count, columns, sample)))
    are_labels = np.array([column.kind is Kind.CATEGORY for column in columns])
    are_classes = are_labels | ((counts <= _FEW_VALUES) & (counts * 2 <= rows)) | (rows < _FEW_ROWS)
    predicted = _predictability(sample)

    by_name = _name_points(columns, are_classes)
    points = by_name + _PREDICTED * predicted
    points += _TWO_CLASSES * ((counts == 2) & (rows >= _FEW_ROWS)) + _HAS_BLANKS * (blanks > 0)
    # Classes stand out among measurements that tell them apart, but not beside a single column.
    stand_out = are_classes & (len(columns) > 2)
    points += _ONLY_CLASSES * predicted * stand_out / max(stand_out.sum(), 1)
    points += _BY_FORMAT * np.array([column.name == by_format for column in columns])
    are_unfit = (blanks * 4 > rows * 3) | ((counts == 1) & (by_name <= 0) & (rows >= _FEW_ROWS))
    points += _UNFIT * are_unfit
    if len(fit := np.flatnonzero(~are_unfit)):
        points[fit[0]] += _FIRST * stand_out[fit[0]]
        points[fit[-1]] += _LAST + _LAST_CLASSES * are_classes[fit[-1]]
    return [columns[position] for position in np.argsort(points, kind="stable")[::-1]]


def _shortlist(columns: list[Column]) -> list[Column]:
    """Of a wide table: both ends, then telling names, then categories. They keep their order."""
    if len(columns) <= _SAMPLE_COLUMNS:
        return columns
    promise = np.array([float(column.kind is Kind.CATEGORY) for column in columns])
    for position, column in enumerate(columns):
        if not OUTCOME_WORDS.isdisjoint(words := words_in(column.name)) or words == ["y"]:
            promise[position] += 2 + max(_WORD_POINTS.get(word, 0) for word in words) / len(words)
    promise[:3] = promise[-3:] = np.inf
    chosen = np.argsort(-promise, kind="stable")[:_SAMPLE_COLUMNS]
    return [columns[position] for position in np.sort(chosen)]


def _name_points(columns: list[Column], are_classes: np.ndarray) -> np.ndarray:
    names = [[word for word in words_in(c.name) if not word.isdigit()] for c in columns]
    uses = Counter(word for words in names for word in set(words))
    has_coordinates = ["z"] in names or (["x"] in names and names[-1] != ["y"] != names[0])
    # Beside "Survived", a class is one of travel or of school.
    worth = _WORD_POINTS if EVENT_WORDS.isdisjoint(uses) else _WORD_POINTS | {"class": 3.0}

    def points(words: list[str], has_classes: bool) -> float:
        if words == ["y"]:
            return 0 if has_coordinates else _WORD_POINTS["class"] / names.count(words)
        telling = [0.0]
        for word in OUTCOME_WORDS.intersection(words) - (ESTIMATED_WORDS if has_classes else set()):
            # A word says less within a longer name, and little if other names have it too.
            share = 1 / names.count(words) if len(words) == 1 else 0.85 / uses[word] ** 2
            share *= 0.85 ** max(len(words) - 2, 0)
            telling.append(worth[word] * share)
        return max(telling) + _BACKGROUND * (not BACKGROUND_WORDS.isdisjoint(words))

    return np.array(list(map(points, names, are_classes)))


def _value_count(column: Column, sample: np.ndarray) -> int:
    count = column.label_count or len(np.unique(sample[~np.isnan(sample)]))
    # The sample of a long column can miss a rare 1 among the zeros.
    return 2 if count == 1 and column.kind is Kind.NUMBER and len(column) > len(sample) else count


def _sample(columns: list[Column]) -> np.ndarray:
    """The same rows of each column, from all over the table. Blanks are NaN."""
    count = len(columns[0])
    rows = np.arange(min(count, _SAMPLE_ROWS))
    if count > _SAMPLE_ROWS:  # steps of the golden ratio never fall in with a repeating pattern
        rows = (rows * 0.6180339887 % 1 * count).astype(np.int64)
    sample = np.array([column.values[rows] for column in columns], float)
    are_labels = np.array([[column.kind is Kind.CATEGORY] for column in columns])
    return np.where(are_labels & (sample < 0), np.nan, sample)


def _predictability(sample: np.ndarray) -> np.ndarray:
    """How much the other columns tell about each, from 0 to 1 for the best told.

    It is the sum of √(gain / entropy) over the others, so that many clues outweigh one twin.
    """
    columns, rows = sample.shape
    bins = np.array([_binned(values) for values in sample])
    marks = (bins[:, None] == np.arange(_BINS)[:, None]).reshape(-1, rows).astype(np.float32)
    shares = (marks @ marks.T).astype(float).reshape(columns, _BINS, columns, _BINS) / rows
    joint_entropy = -(shares * np.log(np.maximum(shares, 1e-12))).sum(axis=(1, 3))
    entropy, freedom = joint_entropy.diagonal(), marks.any(axis=1).reshape(-1, _BINS).sum(1) - 1
    freedom = np.outer(freedom, freedom)
    by_chance = (freedom + np.sqrt(2 * freedom)) / (2 * rows)  # χ²'s mean plus its deviation
    gain = np.maximum(entropy[:, None] + entropy - joint_entropy - by_chance, 0)
    np.fill_diagonal(gain, 0)
    told = np.sqrt(gain / np.maximum(entropy, 0.1)[:, None]).sum(axis=1)
    return np.round(told / max(told.max(), 0.5), 6)


def _binned(values: np.ndarray) -> np.ndarray:
    """Each value's own bin if there are enough, or else bins of about equal size."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(counts) <= _BINS:
        return which
    return ((np.cumsum(counts) - counts / 2) * _BINS // len(values))[which]
