"""The values that a tree learns from and asks about, and how they are written.

A number is a float, and a date its seconds since 1970; NaN is blank. A label is its code: its
place among its column's labels, or else BLANK or NEW.
"""

from datetime import datetime, timedelta

import numpy as np

from core.tree.kinds import Kind

BLANK = -1
NEW = -2
"""The code of a label that training never saw."""
EXACT_DIGITS = 15
"""A float keeps this many digits, so a longer whole number is read as a code."""
LARGEST_QUANTITY = 1e100
"""Beyond it, sums of squares overflow."""
EPOCH = datetime(1970, 1, 1)


def is_blank(kind: Kind, values: np.ndarray) -> np.ndarray:
    return values == BLANK if kind is Kind.CATEGORY else np.isnan(values)


def format_value(kind: Kind, value: float) -> str:
    """The shortest exact decimal, or the ISO date with its time unless that is midnight."""
    return _format_date(float(value)) if kind is Kind.DATE else _format_number(float(value) + 0.0)


def _format_number(value: float) -> str:
    if 1e-7 <= abs(value) < 1e-4:  # where repr has an exponent already
        return np.format_float_positional(value)
    return repr(value).removesuffix(".0" if abs(value) < 10**EXACT_DIGITS else "")


def _format_date(seconds: float) -> str:
    moment = EPOCH + timedelta(seconds=seconds)
    if seconds % 86_400 == 0:
        return moment.date().isoformat()
    return moment.isoformat().rstrip("0") if moment.microsecond else moment.isoformat()
