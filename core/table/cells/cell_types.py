"""What each cell looks like on its own. A column's kind follows from the counts of these."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np


class CellType(IntEnum):
    WORD = 0
    BLANK = 1
    MISSING_MARK = 2  # NA, ?, #DIV/0!
    WHOLE = 3  # 12, 12%, $12
    PADDED = 4  # 07
    CODE = 5  # 007, or more digits than a float keeps
    POINT = 6  # 1.5 and 1,234,567 prove a decimal point
    COMMA = 7  # 1,5 and 1.234.567 prove a decimal comma
    POINT_OR_THOUSANDS = 8  # 1.234
    COMMA_OR_THOUSANDS = 9  # 1,234
    DATE = 10  # 2024-02-01, 1 Feb 2024
    DAY_FIRST = 11  # 25/04/2024
    MONTH_FIRST = 12  # 04/25/2024
    EITHER_ORDER = 13  # 01/02/2024


NUMBER_TYPES = slice(CellType.WHOLE, CellType.DATE)
DATE_TYPES = slice(CellType.DATE, len(CellType))
# NumPy compares a small-integer array with a plain int several times faster than with an enum.
FIRST_NUMBER, FIRST_DATE = int(CellType.WHOLE), int(CellType.DATE)


@dataclass(frozen=True)
class Scan:
    """Each cell's type and value, which is NaN unless the cell is a number or a date.

    Where two readings fit, the value takes the mark as a decimal mark, or the day as first.
    """

    types: np.ndarray
    values: np.ndarray

    @classmethod
    def of_words(cls, count: int) -> "Scan":
        return cls(np.zeros(count, np.uint8), np.full(count, np.nan))

    def put(self, cells: np.ndarray | slice, part: "Scan") -> None:
        self.types[cells] = part.types
        self.values[cells] = part.values

    def tally(self, weights: np.ndarray | None = None) -> np.ndarray:
        """How many cells have each type."""
        if weights is None:
            return count_codes(self.types, len(CellType))
        return np.bincount(self.types, weights, minlength=len(CellType)).astype(np.int64)


def count_codes(codes: np.ndarray, count: int) -> np.ndarray:
    """How often each code from 0 to `count` - 1 occurs."""
    if len(codes) > 10_000 and count * codes.itemsize <= 32:  # bincount would widen them all first
        return np.array([np.count_nonzero(codes == code) for code in range(count)])
    return np.bincount(codes.astype(np.intp), minlength=count)
