"""Sorts a number column, once for all the trees that are grown on it."""

import threading
from contextlib import nullcontext

import numpy as np

from core.id3.kernels.records import CASE_MASK, IS_BLANK, NEW_VALUE
from core.support.compiling import Kernel

LEAST_ROWS_FOR_RADIX = 4096
_DIGIT_BITS = 11
_DIGITS = 1 << _DIGIT_BITS
# A sort needs four times the memory of its result, which many cores would multiply.
_LONG_ROWS = 300_000
_room_for_long_sorts = threading.Semaphore(3)


def sort_cases(values: np.ndarray, out: np.ndarray) -> None:
    """Write the cases in ascending order, blanks last, each with its flags."""
    with _room_for_long_sorts if len(values) > _LONG_ROWS else nullcontext():
        ordered = _radix_sorted(values, out) if len(values) >= LEAST_ROWS_FOR_RADIX else None
        if ordered is None:
            out[:] = np.argsort(values)
            ordered = values[out]
        _flag(len(values) // 4, ordered, out)


def _radix_sorted(values: np.ndarray, order: np.ndarray) -> np.ndarray | None:
    """Several times faster than argsort: sort by 32-bit roundings, and then sort the few near ties.

    None if the roundings tell too few of the values apart.
    """
    sample = np.sort(values[:: len(values) // 100])
    centre = np.nan_to_num(sample[np.searchsorted(sample, np.nan) // 2])
    rounded = order.view(np.float32)  # which the sort has read before it writes the order
    with np.errstate(over="ignore"):
        np.subtract(values, centre, out=rounded, casting="same_kind")
    items, spare = np.empty((2, len(values)), np.int64)
    _radix_sort(
        len(values), rounded.view(np.int32), items, spare, np.zeros(3 * _DIGITS, np.int32), order
    )
    ordered = spare.view(np.float64)  # free by now, and fresh memory is slow to get
    values = np.ascontiguousarray(values).view()
    values.flags.writeable = False  # or Numba would compile for both sorts of array
    return ordered if _insertion_sort(len(values) // 4, values, ordered, order) else None


@Kernel
def _radix_sort(
    floats: np.ndarray, items: np.ndarray, spare: np.ndarray, starts: np.ndarray, order: np.ndarray
) -> None:
    for case in range(len(floats)):
        bits = floats[case]
        key = (bits ^ ((bits >> 31) | 0x80000000)) & 0xFFFFFFFF  # orders as the float does
        if bits & 0x7FFFFFFF > 0x7F800000:  # NaN, of either sign
            key = 0xFFFFFFFF
        items[case] = key << 24 | case
        for digit in range(3):
            starts[digit * _DIGITS + (key >> digit * _DIGIT_BITS & _DIGITS - 1)] += 1
    for digit in range(3):
        cursors, total = starts[digit * _DIGITS :], 0
        for bucket in range(_DIGITS):
            cursors[bucket], total = total, total + cursors[bucket]
        for item in items:
            bucket = item >> 24 + digit * _DIGIT_BITS & _DIGITS - 1
            spare[cursors[bucket] & CASE_MASK] = item
            cursors[bucket] += 1
        items, spare = spare, items
    for place in range(len(items)):
        order[place] = items[place] & CASE_MASK


@Kernel
def _insertion_sort(values: np.ndarray, ordered: np.ndarray, order: np.ndarray) -> bool:
    """Fetch the values and sort by insertion, or give up once sorting afresh would cost less."""
    for place in range(len(order)):
        ordered[place] = values[order[place] & CASE_MASK]
    moves_left = 16 * len(order)
    for place in range(1, len(order)):
        value, case, hole = ordered[place], order[place], place
        while hole > 0 and ordered[hole - 1] > value:
            ordered[hole], order[hole] = ordered[hole - 1], order[hole - 1]
            ordered[hole - 1], order[hole - 1] = value, case
            hole -= 1
        moves_left -= place - hole
        if moves_left < 0:
            return False
    return True


@Kernel
def _flag(ordered: np.ndarray, order: np.ndarray) -> None:
    before = ordered[0] if len(order) else 0.0
    for place in range(len(order)):
        value = ordered[place]
        is_new = value != before and before == before
        order[place] |= NEW_VALUE * is_new + IS_BLANK * (value != value)
        before = value
