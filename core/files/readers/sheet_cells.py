"""A sheet's typed cells as a grid of text."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CellError

from core.files.readers.grid import Grid, Merge
from core.support.progress import Progress
from core.support.wording import counted
from core.table.limits import check_size
from core.table.style import SHEET_NUMBERS, SHEET_TEXT, ColumnStyle
from core.table.text_arrays import as_text

_BATCH_CELLS = 100_000


class Sheet(NamedTuple):
    """The rectangle that holds a sheet's values. Places count from 0, at cell A1."""

    rows: Iterator[Sequence[Any]]
    """None is an empty cell. A row may end early."""
    top: int
    left: int
    height: int
    width: int
    merges: list[Merge]
    uncomputed_formulas: int = 0


def sheet_grid(sheet: Sheet, progress: Progress) -> Grid:
    """Error cells are blank."""
    chunks: list[list[pa.Array]] = [[] for _ in range(sheet.width)]
    used, with_numbers, with_fractions = set[int](), set[int](), set[int]()
    errors: list[str] = []
    done = 0
    while rows := list(islice(sheet.rows, max(256, _BATCH_CELLS // max(sheet.width, 1)))):
        progress(done / sheet.height, "Reading the sheet")
        empty = pa.repeat("", len(rows))
        columns = zip_longest(*rows)
        for position in range(sheet.width):
            cells = next(columns, ())
            types = set(map(type, cells)) - {type(None)}
            text = empty
            if float in types:
                numbers = (c if type(c) is float else None for c in cells)
                text = as_text(pa.array(cells if len(types) == 1 else numbers, pa.float64()))
                with_numbers.add(position)
                if pc.any(pc.match_substring(text, ".")).as_py():
                    with_fractions.add(position)
            if types - {float}:
                words = as_text(cells if types == {str} else list(map(_text, cells)))
                text = words if text is empty else pc.binary_join_element_wise(text, words, "")
            if CellError in types:
                errors += [cell.value for cell in cells if type(cell) is CellError]
            if types:
                used.add(position)
            chunks[position].append(text)
        check_size(0, len(used))
        done += len(rows)

    grid = Grid(
        [pa.chunked_array(column, pa.string()) for column in chunks],
        styles=[
            ColumnStyle(
                decimal="." if position in with_fractions else None,
                stored_as=SHEET_NUMBERS if position in with_numbers else SHEET_TEXT,
            )
            for position in range(sheet.width)
        ],
        first_row=sheet.top + 1,
        merges=[
            (top - sheet.top, left - sheet.left, bottom - sheet.top, right - sheet.left)
            for top, left, bottom, right in sheet.merges
        ],
    )
    if errors:
        grid.skipped.append(f"{counted(len(errors), 'cell')} with an error")
        verb = "is" if len(errors) == 1 else "are"
        grid.notices.append(f"{grid.skipped[-1]}, such as {errors[0]}, {verb} blank.")
    if sheet.uncomputed_formulas:
        grid.notices.append(
            f"The workbook holds no result for {counted(sheet.uncomputed_formulas, 'formula')}"
            ", which is read as blank. Open and save it in a spreadsheet to compute them."
        )
    return grid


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
