"""Whether a column's numbers measure something, or are codes for classes."""

import numpy as np

from core.table.column import Column, Kind
from core.table.name_words import AMOUNT_WORDS, CLASS_WORDS, CODE_WORDS, words_in

_MOST_CODES = 10
_MOST_NAMED_CODES = 1000
_SAMPLE_ROWS = 4096


def is_quantity(column: Column) -> bool:
    """Whether a tree should estimate this target's mean, rather than pick one of its values.

    Numbers are a quantity unless they are codes: two values, a few whole numbers that repeat,
    or numbers under a name such as "class".

    >>> is_quantity(Column.from_text("gpa", ["2.5", "3.1", "3.6"]))
    True
    >>> is_quantity(Column.from_text("class", [str(row % 26) for row in range(99)]))
    False
    """
    if column.kind is not Kind.NUMBER:
        return False
    words = [word for word in words_in(column.name.partition("(")[0]) if not word.isdigit()]
    noun = words[-1] if words else ""
    is_named = noun in CLASS_WORDS or noun in CODE_WORDS
    for values in (column.values[:_SAMPLE_ROWS], column.values):  # the first rows often settle it
        different = np.unique(values[~np.isnan(values)])
        if len(different) > (_MOST_NAMED_CODES if is_named else _MOST_CODES):
            return True
    if len(different) <= 2:
        return False
    filled = len(column) - column.missing
    are_whole, repeat = (different % 1 == 0).all(), filled >= 2 * len(different)
    are_small = different[0] >= -1 and different[-1] <= len(different) + 1
    if is_named and (repeat or (are_whole and (are_small or noun in CLASS_WORDS))):
        return False
    if are_small:
        return not (are_whole and filled > len(different))
    return not (are_whole and repeat) or noun in AMOUNT_WORDS
