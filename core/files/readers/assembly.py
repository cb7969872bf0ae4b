"""The one path from a grid of cells, with its header found, to a table."""

from dataclasses import replace

from core.files.readers.grid import Grid
from core.support.progress import Progress, silent
from core.support.threads import THREADS, mapped
from core.support.wording import listed
from core.table.cells.column_notices import quoted
from core.table.column import Column, ColumnStyle, Kind
from core.table.names import distinct_names
from core.table.roles import with_guessed_roles
from core.table.table import Table

_THREADED_ROWS = 20_000


def assemble(grid: Grid, progress: Progress = silent) -> Table:
    names = distinct_names(grid.names or [""] * len(grid.columns))
    renamed = [
        new for old, new in zip(grid.names or names, names, strict=True) if old and old != new
    ]
    if renamed:
        new_names = listed([quoted(name) for name in renamed], most=3)
        grid.notices.append(f"Columns that repeat a name are numbered: {new_names}.")
    styles = grid.styles or [ColumnStyle()] * len(names)
    threads = THREADS if grid.row_count >= _THREADED_ROWS else 1
    columns: list[Column] = []
    parts = zip(names, grid.columns, styles, strict=True)
    for column in mapped(lambda part: Column.from_cells(*part), parts, threads):
        grid.columns[len(columns)] = column.cells  # which frees typed numbers that were copied
        columns.append(column)
        progress(len(columns) / len(names), "Reading the columns")
    columns = _with_file_habits(columns, grid.likely_decimal)
    return Table(with_guessed_roles(columns, grid.roles, grid.likely_target, grid.file_name))


def _with_file_habits(columns: list[Column], likely_decimal: str | None) -> list[Column]:
    """A column where 1.234 or 01/02/2024 fits two readings starts with its neighbours' reading."""
    marks = {c.contents.proved_decimal for c in columns if c.kind is Kind.NUMBER} - {None}
    orders = {c.contents.proved_day_first for c in columns if c.kind is Kind.DATE} - {None}
    decimal = marks.pop() if len(marks) == 1 else likely_decimal
    day_first = orders.pop() if len(orders) == 1 else None

    def settled(column: Column) -> Column:
        if column.contents.has_two_decimal_readings and decimal == ",":
            return column.with_style(replace(column.style, likely_decimal=decimal))
        if column.contents.has_two_date_readings and day_first is not None:
            return column.with_style(replace(column.style, likely_day_first=day_first))
        return column

    return [settled(column) for column in columns]
