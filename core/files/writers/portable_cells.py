"""Cells in forms that mean the same in a file that cannot say how its columns are read."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.files.arrow_columns import text_of
from core.files.readers.assembly import assemble
from core.files.readers.grid import Grid
from core.support.progress import Progress, paced
from core.table.cells.cell_types import CellType
from core.table.cells.numbers import EXACT_DIGITS
from core.table.cells.scanning import scan_cells
from core.table.cells.templates import are_digits
from core.table.column import Column, Kind
from core.table.table import Table
from core.table.text_arrays import Text, bytes_of, is_plain_digits, matching, pieces

_THREE_DECIMALS = {".": CellType.POINT_OR_THOUSANDS, ",": CellType.COMMA_OR_THOUSANDS}
_AMBIGUOUS = [*_THREE_DECIMALS.values(), CellType.EITHER_ORDER]
_BARE_NUMBER = rf"^-?(0|[1-9]\d{{0,{EXACT_DIGITS - 1}}})(MARK\d{{1,20}})?([eE][-+]?\d+)?$"
_ISO_DATE = r"^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?$"


def unambiguous_texts(table: Table, all_as_text: bool, progress: Progress) -> list[Text]:
    """Each column's cells as typed, unless reopening would take 1.234 or 01/02/2024 otherwise.

    A reader settles such cells by what other columns prove, and those prove it only as text.
    """
    measured = [column for column in table.columns if column.kind is not Kind.CATEGORY]
    ambiguous = [column for column in measured if column.contents.tally[_AMBIGUOUS].any()]
    if (
        not ambiguous
        or not any(map(_leans_from_default, measured))
        or (all_as_text and _reopen_alike(measured, progress))
    ):
        return [column.text for column in table.columns]
    settled = {
        column.name: _settled(column)
        for column in paced(ambiguous, len(ambiguous), progress, "Preparing the columns")
    }
    return [settled.get(column.name, column.text) for column in table.columns]


def is_bare(column: Column) -> bool:
    """Whether a file's own numbers or dates can stand for the cells, and lose no unit or digit."""
    if column.kind is Kind.CATEGORY:
        return False
    mark = f"[{column.contents.decimal}]"
    pattern = _ISO_DATE if column.kind is Kind.DATE else _BARE_NUMBER.replace("MARK", mark)
    is_usual = column.kind is Kind.NUMBER and not _leans_from_default(column)
    for start, piece in pieces(column.text):
        if is_usual and _are_short_and_bare(piece):
            continue
        # Under a decimal comma, 1.234 is a number and yet no bare one.
        if not (matching(piece, pattern) | np.isnan(column.values[start:][: len(piece)])).all():
            return False
    return True


def _are_short_and_bare(numbers: pa.Array) -> bool:
    """True proves, without a search, that all filled cells fit `_BARE_NUMBER`."""
    data, offsets = bytes_of(numbers)
    filled = offsets[:-1] < offsets[1:]
    starts, ends = offsets[:-1][filled], offsets[1:][filled]
    if not is_plain_digits(numbers) or (ends - starts).max(initial=0) > EXACT_DIGITS:
        return False
    starts = starts + (data.take(starts) == ord("-"))
    first, second = (data.take(starts + step, mode="clip") for step in (0, 1))
    padded = (first == ord("0")) & (ends - starts > 1) & (second != ord("."))
    return bool((are_digits(first) & are_digits(data.take(ends - 1)) & ~padded).all())


def moments(column: Column) -> pa.Array:
    """A date column's values as timestamps."""
    return pa.array(np.round(column.values * 1e6).astype("datetime64[us]"), from_pandas=True)


def _leans_from_default(column: Column) -> bool:
    contents = column.contents
    if column.kind is Kind.NUMBER:
        return contents.decimal == "," or bool(contents.tally[CellType.COMMA])
    return not contents.day_first or bool(contents.tally[CellType.MONTH_FIRST])


def _reopen_alike(columns: list[Column], progress: Progress) -> bool:
    reopened = assemble(Grid([column.text for column in columns]), progress)
    return all(
        np.array_equal(column.values, again.values, equal_nan=True)
        for column, again in zip(columns, reopened.columns, strict=True)
    )


def _settled(column: Column) -> Text:
    text, types = column.text, scan_cells(column.text).types
    if column.kind is Kind.DATE:
        return pc.if_else(np.isnan(column.values), text, text_of(moments(column)))
    for mark, cell_type in _THREE_DECIMALS.items():
        # A fourth decimal proves a decimal mark, and a thousands mark can simply go.
        rewritten = rf"{mark}\10" if mark == column.contents.decimal else r"\1"
        proved = pc.replace_substring_regex(text, rf"[{mark}](\d{{3}})", rewritten)
        text = pc.if_else(types == cell_type, proved, text)
    return text
