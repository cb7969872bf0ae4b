"""Cells as a few templates and their digits: $1,234.50 and $9,876.25 are both $1,111.11.

Patterns then run once for each template, and the digits of all cells are read by arithmetic.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from core.table.text_arrays import bytes_of

_ZERO = ord("0")


def are_digits(data: np.ndarray) -> np.ndarray:
    return data - np.uint8(_ZERO) < 10


@dataclass(frozen=True)
class Templates:
    texts: pa.Array
    """Each digit is a 1, but for a zero that starts a run of digits, which tells a code."""
    of_cell: np.ndarray
    digits: np.ndarray
    """The digits of all cells, end to end."""
    first_digit: np.ndarray

    @classmethod
    def of(cls, text: pa.Array) -> "Templates":
        data, offsets = bytes_of(text)
        is_digit = are_digits(data)
        if not is_digit.any():
            return cls(text, np.arange(len(text)), data[:0], np.zeros(len(text), np.int64))
        goes_on = np.append(False, is_digit)
        goes_on[offsets] = False
        changes = is_digit & (goes_on[:-1] | (data != _ZERO))
        masked = data + changes * (np.uint8(_ZERO + 1) - data)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(masked)]
        encoded = pa.Array.from_buffers(pa.string(), len(text), buffers).dictionary_encode()
        of_cell = encoded.indices.to_numpy().astype(np.intp)
        counts = digit_counts(encoded.dictionary).take(of_cell)
        digits = data.compress(is_digit) - np.uint8(_ZERO)
        return cls(encoded.dictionary, of_cell, digits, np.cumsum(counts) - counts)

    def read(self, rows: np.ndarray, skipped: np.ndarray | int, counts: np.ndarray) -> np.ndarray:
        """The whole number that `counts` digits spell in each of these cells, after `skipped`."""
        starts = self.first_digit.take(rows) + skipped
        numbers = np.zeros(len(rows), np.int64)
        least = counts.min() if len(rows) else 0
        for place in range(counts.max(initial=0)):
            longer = numbers * 10 + self.digits.take(starts + place, mode="clip")
            numbers = longer if place < least else np.where(place < counts, longer, numbers)
        return numbers


def digit_counts(text: pa.Array) -> np.ndarray:
    data, offsets = bytes_of(text)
    return np.diff(np.append(0, np.cumsum(are_digits(data)))[offsets])
