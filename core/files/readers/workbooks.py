"""xlsx, xls and ods: which sheet holds the table, and that sheet as a grid."""

import re
from collections.abc import Callable
from dataclasses import replace
from math import inf

from core.files.column_record import choices_for
from core.files.read_options import ReadOptions
from core.files.readers.grid import Grid
from core.files.readers.library_calls import failure_as_damage
from core.files.readers.sheet_cells import sheet_grid
from core.files.readers.xls_files import XlsWorkbook
from core.files.readers.zipped_workbooks import ZippedWorkbook
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion
from core.support.wording import listed
from core.table.text_arrays import is_blank

_NOTES_SHEET = re.compile(
    r"read ?me|^notes?$|about|^info|instruction|cover|contents|legend|code ?book|dictionary|meta"
    r"|summary|^sources?$|hinweis|说明",
    re.IGNORECASE,
)


def read_workbook(data: bytes, options: ReadOptions, progress: Progress) -> Grid:
    def grid_of(name: str) -> Grid:
        sheet = book.sheet(name, portion(progress, 0.1, 0.65))
        return sheet_grid(sheet, portion(progress, 0.65, 1))

    with failure_as_damage("The workbook"):
        book_type = ZippedWorkbook if data.startswith(b"PK") else XlsWorkbook
        book = book_type(data, portion(progress, 0, 0.1))
        sheets = tuple(book.is_shown)
        if not sheets:
            raise GainwoodError("The workbook is empty.")
        shown = tuple(filter(book.is_shown.get, sheets)) or sheets
        if options.sheet is None:
            name, grid = _find_table(shown, grid_of, options)
        elif options.sheet in sheets:
            name, grid = options.sheet, grid_of(options.sheet)
        else:
            names = listed([f"“{sheet}”" for sheet in sheets], most=12)
            raise GainwoodError(f"There is no sheet “{options.sheet}”. The workbook has {names}.")
        others = [f"“{other}”" for other in shown if other != name and book.has_values(other)]
    if not grid.columns:
        raise GainwoodError(f"Sheet “{name}” is empty." if others else "The workbook is empty.")
    if others and options.sheet is None:
        unread = listed(others, "or", most=3)
        grid.notices.insert(0, f"The table is read from sheet “{name}”, not from {unread}.")
    grid.sheets = sheets
    grid.options = replace(options, sheet=name, separator=None, encoding=None)
    if book.saved_choices and options.header_row in (None, 1):
        _take_as_saved(grid, book.saved_choices)
    return grid


def _take_as_saved(grid: Grid, choices: bytes) -> None:
    """A sheet that Gainwood wrote is a header and rows of data, however they look."""
    names = [column[0].as_py() for column in grid.columns]
    grid.saved_choices = choices_for(names, choices)
    if grid.saved_choices:
        grid.names, grid.columns = names, [column[1:] for column in grid.columns]
        grid.options = replace(grid.options, header_row=1)


def _find_table(
    shown: tuple[str, ...], grid_of: Callable[[str], Grid], options: ReadOptions
) -> tuple[str, Grid]:
    """The first sheet with the needed columns, else the first clear table, else the fullest."""
    best, most = (shown[0], Grid([])), 0.0
    for name in sorted(shown, key=lambda name: bool(_NOTES_SHEET.search(name))):
        is_settled = most == inf or (most >= 6 and _NOTES_SHEET.search(name))
        if is_settled and not options.needed_columns:
            break
        grid = grid_of(name)
        if replace(grid, options=options).row_of_needed_names() is not None:
            return name, grid
        if not is_settled and (size := _size_of_table(grid)) > 1.5 * most:
            best, most = (name, grid), size
    return best


def _size_of_table(grid: Grid) -> float:
    """About how many cells of a table the sheet has. Infinite if it is clearly a table."""
    filled = [int((~is_blank(column.slice(0, 500))).sum()) for column in grid.columns]
    longest = max(filled, default=0)
    long_columns = [count for count in filled if count >= max(3, longest / 2)]
    if len(long_columns) >= 3 or (len(long_columns) == 2 and min(long_columns) >= 30):
        return inf
    # Notes run down one column, so the other columns say more about a table.
    return sum(filled) - 0.9 * longest
