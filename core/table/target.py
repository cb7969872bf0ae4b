"""Which column a table was made to predict. Each kind of evidence gives a column points."""

import re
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
    OUTCOME_LABELS,
    OUTCOME_WORDS,
    TARGET_WORDS,
    TRAIT_WORDS,
    VERDICT_WORDS,
    words_in,
)
from core.tree.schema import MOST_CLASSES

# The points are log odds, checked on public tables: docs/target.md has the method.
_POINTS = {
    "target word": 6.5,
    "class word": 5.0,
    "event word": 7.0,
    "condition word": 3.0,
    "estimated word": 5.5,
    "verdict word": 2.5,
    "background word": -3.0,
    "trait word": -1.2,
    "in the file's name": 4.0,
    "outside a series": 3.0,
    "outcome labels": 2.5,
    "last": 3.8,
    "last of a series": 2.5,
    "first": 1.9,
    "customary": 3.0,
    "two values": 1.7,
    "predicted": 0.7,
    "best predicted": 5.5,
    "rare classes": 4.5,
    "many labels": -1.7,
}
_WORDS = {
    "target word": TARGET_WORDS,
    "class word": CLASS_WORDS,
    "event word": EVENT_WORDS,
    "condition word": CONDITION_WORDS,
    "estimated word": ESTIMATED_WORDS,
    "verdict word": VERDICT_WORDS,
}
_UNFIT = -100.0

_FEW_VALUES, _FEW_LABELS, _FEW_ROWS = 10, 5, 5
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 256, 40
_BINS = 4
_STEM_LETTERS = 5
_UNIT = re.compile(r"(?<=\w)(\s*[\[(].*|[ _]in[ _]\w{1,7})$", re.IGNORECASE)

Evidence = dict[str, np.ndarray]
"""For each key of `_POINTS`, how far it holds of each column. 1 is in full."""


def likely_targets(
    columns: Sequence[Column], by_format: str | None = None, file_name: str = ""
) -> list[Column]:
    """Up to 40 of these columns that could be predicted, the likeliest first.

    `by_format` names the column where the file's format customarily has the target.
    `file_name` is without its suffix.

    >>> survived = Column.from_text("Survived", ["1", "0", "0", "1"])
    >>> port = Column.from_text("Embarked", ["S", "C", "S", "Q"])
    >>> [column.name for column in likely_targets([survived, port])]
    ['Survived', 'Embarked']
    """
    columns = _shortlist([column for column in columns if column.kind is not Kind.DATE])
    if len(columns) < 2 or not len(columns[0]):
        return columns[::-1]
    evidence, are_unfit = _evidence(columns, by_format, file_name)
    points = _UNFIT * are_unfit + sum(_POINTS[key] * holds for key, holds in evidence.items())
    return [columns[position] for position in np.argsort(points, kind="stable")[::-1]]


def _shortlist(columns: list[Column]) -> list[Column]:
    """Of a wide table: both ends, then telling names, then categories. They keep their order."""
    if len(columns) <= _SAMPLE_COLUMNS:
        return columns
    promise = np.array([float(column.kind is Kind.CATEGORY) for column in columns])
    for position, column in enumerate(columns):
        if not OUTCOME_WORDS.isdisjoint(words := words_in(column.name)) or words == ["y"]:
            worth = [_POINTS[key] for key, known in _WORDS.items() if not known.isdisjoint(words)]
            promise[position] += 2 + max(worth, default=0) / len(words)
    promise[:3] = promise[-3:] = np.inf
    chosen = np.argsort(-promise, kind="stable")[:_SAMPLE_COLUMNS]
    return [columns[position] for position in np.sort(chosen)]


def _evidence(
    columns: list[Column], by_format: str | None, file_name: str
) -> tuple[Evidence, np.ndarray]:
    """All the evidence, and which columns are too empty, constant or varied to be predicted."""
    sample = _sample(columns)
    rows, blanks = len(columns[0]), np.array([column.missing for column in columns])
    counts = np.array(list(map(_value_count, columns, sample)))
    are_labels = np.array([column.kind is Kind.CATEGORY for column in columns])
    are_classes = are_labels | ((counts <= _FEW_VALUES) & (counts * 2 <= rows)) | (rows < _FEW_ROWS)
    predicted = _predictability(sample)
    names = [_words_without_unit(column.name) for column in columns]
    by_word = _word_evidence(names, are_classes)

    is_constant = (counts == 1) & (sum(by_word.values()) == 0) & (rows >= _FEW_ROWS)
    are_unfit = (blanks * 4 > rows * 3) | is_constant | (are_labels & (counts > MOST_CLASSES))
    place = np.cumsum(~are_unfit)
    is_last = ~are_unfit & (place == place[-1])
    # Beside a single other column, neither the first place nor having classes stands out.
    has_rivals = len(columns) > 2
    in_series = np.array([names.count(words) > 2 for words in names])  # x1, x2, x3…
    in_title = _likeness(names, words_in(file_name))
    return by_word | {
        "background word": _has_any(names, BACKGROUND_WORDS) * (in_title < 0.5),
        "trait word": _has_any(names, TRAIT_WORDS) * (in_title < 0.5),
        "in the file's name": in_title,
        "outside a series": _shared(~in_series) * in_series.mean(),
        "outcome labels": _shared(np.array(list(map(_has_outcome_labels, columns)))),
        "last": is_last,
        "last of a series": is_last * in_series.all(),
        "first": ~are_unfit & (place == 1) & has_rivals,
        "customary": np.array([column.name == by_format for column in columns]),
        "two values": (counts == 2) & (rows >= _FEW_ROWS),
        "predicted": predicted,
        "best predicted": np.maximum(predicted - np.sort(predicted)[-2], 0) * has_rivals,
        "many labels": are_labels * np.log10(np.clip(counts / _FEW_LABELS, 1, 30)),
        "rare classes": predicted * _shared(are_classes) * has_rivals,
    }, are_unfit


def _words_without_unit(name: str) -> list[str]:
    """`price_in_usd` and `Price (USD)` say as much as `price`."""
    own = words_in(_UNIT.sub("", name))
    return [
        word
        for word in words_in(name)
        if (word in own and not word.isdigit()) or word in OUTCOME_WORDS or word in BACKGROUND_WORDS
    ]


def _has_any(names: list[list[str]], known: frozenset[str]) -> np.ndarray:
    return np.array([not known.isdisjoint(words) for words in names])


def _shared(holds: np.ndarray) -> np.ndarray:
    """What holds of several columns says less of each."""
    return holds / max(np.count_nonzero(holds), 1)


def _word_evidence(names: list[list[str]], are_classes: np.ndarray) -> Evidence:
    """Each name counts for its most telling word."""
    uses = Counter(word for words in names for word in set(words))
    has_coordinates = ["z"] in names or (["x"] in names and names[-1] != ["y"] != names[0])
    evidence = {key: np.zeros(len(names)) for key in _WORDS}
    for position, words in enumerate(names):
        shares = []
        if words == ["y"] and not has_coordinates:
            shares.append(("class word", 1 / names.count(words)))
        for word in words:
            key = next((key for key, known in _WORDS.items() if word in known), None)
            if key is None or (key == "estimated word" and are_classes[position]):
                continue
            if word == "class" and not EVENT_WORDS.isdisjoint(uses):
                key = "condition word"  # beside "Survived", a class is one of travel or of school
            # A word says less within a longer name, and little if other names have it too.
            share = 1 / (names.count(words) if len(words) == 1 else uses[word] ** 2)
            shares.append((key, share * 0.85 ** (len(words) - 1)))
        if shares:
            key, share = max(shares, key=lambda pair: _POINTS[pair[0]] * pair[1])
            evidence[key][position] = share
    return evidence


def _likeness(names: list[list[str]], title: list[str]) -> np.ndarray:
    """The share of each name's words that the title has too: "prices" counts for "price".

    It is squared, since one word in common is more often what the rows are than what is asked.
    """

    def stem(word: str) -> str:
        return word[:_STEM_LETTERS].removesuffix("s")

    stems = {stem(word) for word in title if len(word) > 2}
    shares = [sum(stem(word) in stems for word in words) / max(len(words), 1) for words in names]
    return _shared(np.array(shares) ** 2)


def _has_outcome_labels(column: Column) -> bool:
    if column.kind is not Kind.CATEGORY or column.label_count > _FEW_LABELS:
        return False
    return any(not OUTCOME_LABELS.isdisjoint(words_in(label)) for label in column.labels)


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
