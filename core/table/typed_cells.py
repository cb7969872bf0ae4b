"""Cells that have a type of their own, as those of a data frame or a Parquet file do.

Their values come straight from the Arrow array. They are the values that reading the cells' text
in the style of `style_of` would give, so a project can store the text and lose nothing.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.table.style import ColumnStyle, Kind
from core.table.text_arrays import Cells, Text, as_text, joined
from core.tree.values import EXACT_DIGITS

_TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_POWERS_OF_TEN = np.array([float(10**power) for power in range(18)])
_CACHED_ROWS = 16_384  # few enough for several passes to stay in the processor's cache
_YEARS_1_TO_9999 = -62_135_596_800, 253_402_300_800  # in seconds since 1970


def style_of(type_: pa.DataType) -> ColumnStyle:
    """What a type states about a column. Text states no kind: it may spell numbers or dates.

    >>> style = style_of(pa.int16())
    >>> str(style.kind), style.stored_as
    ('number', 'int16')
    """
    if pa.types.is_integer(type_) or pa.types.is_floating(type_) or pa.types.is_decimal(type_):
        return ColumnStyle(Kind.NUMBER, decimal=".", stored_as=str(type_))
    if pa.types.is_timestamp(type_) or pa.types.is_date(type_):
        return ColumnStyle(Kind.DATE, stored_as=str(type_))
    if is_coded(type_):  # its labels are declared, so "?" and "-" are labels too
        return ColumnStyle(Kind.CATEGORY, marks_are_blank=False, stored_as=str(type_))
    return ColumnStyle(stored_as=str(type_))


def stated_order(cells: Cells) -> tuple[str, ...] | None:
    """The labels of an ordered categorical, lowest first."""
    if pa.types.is_dictionary(cells.type) and cells.type.ordered:
        return tuple(as_text(joined(cells).dictionary).to_pylist())
    return None


def is_coded(type_: pa.DataType) -> bool:
    """Whether each cell is a small code for one of a few values."""
    return pa.types.is_dictionary(type_) or pa.types.is_boolean(type_)


def holds_values(cells: Cells, style: ColumnStyle) -> bool:
    """Whether the cells are typed numbers or dates, and the style takes them for what they are."""
    stated = style_of(cells.type)
    is_measured = stated.kind in (Kind.NUMBER, Kind.DATE)
    return is_measured and (style.kind, style.decimal) == (stated.kind, stated.decimal)


def values_of(cells: Cells) -> tuple[np.ndarray, int, np.ndarray]:
    """Typed numbers, or dates in seconds since 1970; how many are NaN; and the rows out of range.

    Null is NaN, and so is infinity or a year past 9999. Plain floats are not copied.

    >>> values_of(pa.array([1.5, None, float("inf")]))
    (array([1.5, nan, nan]), 2, array([2]))
    """
    if pa.types.is_temporal(cells.type):
        values = _seconds(cells)
        usable = (values >= _YEARS_1_TO_9999[0]) & (values < _YEARS_1_TO_9999[1])
    else:
        values = _floats(cells)
        usable = np.isfinite(values)
    missing = len(values) - int(np.count_nonzero(usable))
    out_of_range = np.flatnonzero(~usable & ~np.isnan(values) if missing else [])
    return np.where(usable, values, np.nan) if len(out_of_range) else values, missing, out_of_range


def _floats(cells: Cells) -> np.ndarray:
    if pa.types.is_decimal(cells.type):  # a direct cast does not give the nearest float
        cells = cells.cast(pa.string())
    is_single = cells.type in (pa.float16(), pa.float32())
    floats = cells.cast(pa.float32() if is_single else pa.float64(), safe=False)
    values = joined(floats.fill_null(np.nan) if floats.null_count else floats).to_numpy()
    if not is_single:
        return values
    parts = np.array_split(values, len(values) // _CACHED_ROWS + 1)
    return np.concatenate([_as_written(part) for part in parts])


def _as_written(singles: np.ndarray) -> np.ndarray:
    """Each float32 as its shortest decimal: 0.1, where plain widening gives 0.10000000149."""
    with np.errstate(all="ignore"):
        wide = singles.astype(np.float64)
        exponents = np.floor(np.log10(np.abs(wide)))
        in_range = (exponents >= -12) & (exponents < 6)  # where the scales below are exact
        scales = _POWERS_OF_TEN.take(np.where(in_range, 5 - exponents, 0).astype(np.intp))
        values = wide.copy()
        for factor in 1000, 100, 10, 1:  # from nine digits, which always do, down to six
            rounded = np.rint(wide * (scales * factor)) / (scales * factor)
            np.copyto(values, rounded, where=rounded.astype(np.float32) == singles)
    others = np.flatnonzero(~in_range & np.isfinite(exponents))
    values[others] = pa.array(singles[others]).cast(pa.string()).cast(pa.float64())
    return values


def _seconds(cells: Cells) -> np.ndarray:
    moments = cells.cast(pa.timestamp("s")) if pa.types.is_date(cells.type) else cells
    per_second = _TICKS_PER_SECOND[moments.type.unit]
    ticks = joined(moments.cast(pa.int64()).fill_null(0)).to_numpy()
    seconds = ticks // per_second + ticks % per_second / per_second
    seconds[joined(cells.is_null()).to_numpy(zero_copy_only=False)] = np.nan
    return seconds


def sharing_memory(cells: Cells, values: np.ndarray) -> Cells:
    """Typed numbers as a view of their finite `values`, where that keeps every digit.

    Whole numbers become floats that have the same text. The style still names their type.
    """
    if pa.types.is_integer(cells.type):
        extremes = pc.min_max(cells).as_py().values()
        if any(abs(number or 0) >= 10**EXACT_DIGITS for number in extremes):
            return cells
    elif cells.type != pa.float64():
        return cells
    validity = joined(cells.is_valid()).buffers()[1] if cells.null_count else None
    buffers = [validity, pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.float64(), len(values), buffers, cells.null_count)


def with_nulls(text: Text) -> Cells:
    return pc.if_else(pc.equal(text, ""), None, text)


def as_type(text: Text, type_: pa.DataType) -> Cells | None:
    """The text as typed cells, if each of them is written back just as it is. "" is null.

    >>> as_type(pa.array(["1.5", ""]), pa.float64()).to_pylist()
    [1.5, None]
    >>> as_type(pa.array(["1.50"]), pa.float64()) is None
    True
    """
    try:
        typed = with_nulls(text).cast(type_)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
    return typed if pc.all(pc.equal(as_text(typed), text), min_count=0).as_py() else None


def named_type(name: str) -> pa.DataType | None:
    """The type that `ColumnStyle.stored_as` names, if it is one that text can be turned into.

    >>> named_type("timestamp[ms, tz=Europe/Oslo]")
    TimestampType(timestamp[ms, tz=Europe/Oslo])
    """
    try:
        if match := re.fullmatch(r"timestamp\[(\w+), tz=(.+)\]", name):
            return pa.timestamp(*match.groups())
        if match := re.fullmatch(r"decimal128\((\d\d?), (\d\d?)\)", name):
            return pa.decimal128(*map(int, match.groups()))
        return pa.type_for_alias(name)
    except ValueError:
        return None
