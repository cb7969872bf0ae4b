"""The calls to calamine, which loads a whole sheet in one go. They run in a `Child` process.

Nothing heavy is imported here, so that the child starts quickly.
"""

from array import array
from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO
from itertools import islice
from math import nan
from typing import Any, NamedTuple

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

_BATCH_CELLS = 100_000
_NONE = type(None)

_book: CalamineWorkbook


class Extent(NamedTuple):
    """The rectangle that holds a sheet's values, and its merged ranges, counted from 0."""

    top: int
    left: int
    height: int
    width: int
    merges: list[tuple[int, int, int, int]]


class Batch(NamedTuple):
    """Some rows: the cells of the columns that hold numbers, and of those that hold anything else.

    Both run column after column. A mixed column is in both, with NaN or "" for the other's cells.
    """

    height: int
    number_columns: list[int]
    numbers: array
    text_columns: list[int]
    texts: list[str]
    errors: list[str]


def open_workbook(data: bytes) -> dict[str, bool]:
    """The worksheets, and whether each is visible."""
    global _book
    _book = CalamineWorkbook.from_filelike(BytesIO(data))
    return {
        sheet.name: sheet.visible == SheetVisibleEnum.Visible
        for sheet in _book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    }


def has_values(name: str) -> bool:
    return _book.get_sheet_by_name(name, load_merged_cells=False).start is not None


def load_sheet(name: str, with_merges: bool) -> Iterator[Extent | Batch]:
    """The sheet's extent and then its rows; nothing if it is empty."""
    sheet = _book.get_sheet_by_name(name, load_merged_cells=with_merges)
    if sheet.start is None:
        return
    merges = [(*first, *last) for first, last in sheet.merged_cell_ranges] if with_merges else []
    yield Extent(*sheet.start, sheet.height, sheet.width, merges)
    # The rows above the rectangle come too, though the columns left of it don't.
    rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), sheet.start[0], None)
    while some := list(islice(rows, max(256, _BATCH_CELLS // sheet.width))):
        yield _batch(some)


def _batch(rows: list[list[Any]]) -> Batch:
    batch = Batch(len(rows), [], array("d"), [], [], [])
    for position, cells in enumerate(zip(*rows, strict=True)):
        types = set(map(type, cells))
        if float in types:
            batch.number_columns.append(position)
            numbers = cells if len(types) == 1 else [c if type(c) is float else nan for c in cells]
            batch.numbers.extend(array("d", numbers))
        if types - {float, _NONE}:
            batch.text_columns.append(position)
            batch.texts.extend(
                cells if types == {str} else [c if type(c) is str else _text(c) for c in cells]
            )
        if CellError in types:
            batch.errors.extend(cell.value for cell in cells if type(cell) is CellError)
    return batch


def _text(cell: object) -> str:
    if cell is None or type(cell) in (float, CellError):
        return ""
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, timedelta):
        seconds = round(cell.total_seconds())
        minutes, second = divmod(abs(seconds), 60)
        return f"{'-' * (seconds < 0)}{minutes // 60}:{minutes % 60:02}:{second:02}"
    return str(cell)
