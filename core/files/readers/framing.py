"""Finds the table within a grid: its header and its rows, and tells what was left out."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from core.files.readers.blocks import find_other_tables, find_tables_beside
from core.files.readers.extra_rows import find_footnotes, find_repeated_headers
from core.files.readers.grid import Grid
from core.files.readers.header import Header, are_complete, are_units, combined_names, find_header
from core.files.readers.merges import fill_merges
from core.files.readers.orange_header import take_orange_header
from core.files.readers.totals import find_totals
from core.support.errors import GainwoodError
from core.support.wording import counted
from core.table.cells.column_notices import quoted
from core.table.text_arrays import Text, cells_at, is_blank, trimmed

_HEAD_CELLS = 60_000
_HEAD_ROWS = 120


def frame_table(grid: Grid, expects_orange: bool = False) -> None:
    """Cuts the grid down to its data, in place, and sets its names."""
    positions = np.flatnonzero([_holds_something(column) for column in grid.columns])
    if not len(positions):
        raise GainwoodError("The file is empty.")
    grid.keep_columns(positions)
    if not grid.options.keep_all_rows and not grid.options.needed_columns:
        positions = _drop_tables_beside(grid, positions)
    filled = _filled_rows(grid.columns)
    is_guessed = grid.options.header_row in (None, grid.first_row)
    if is_guessed and (height := take_orange_header(grid, expects_orange)):
        grid.options = replace(grid.options, header_row=grid.first_row)
        _check_field_counts(grid, filled[filled >= height], positions)
        grid.keep_rows(filled[filled >= height])
        return
    if not grid.options.header_row and not grid.options.keep_all_rows:
        filled = _without_line_of_counts(grid, filled)
    header_cells, rows = _take_main_header(grid, filled)
    span = filled[max(len(filled) - len(rows) - 1, 0) :]  # from the header on
    if not grid.options.keep_all_rows:
        rows = _without_extra_rows(grid, rows, header_cells)
    _check_field_counts(grid, rows, positions)

    blank_rows = rows[-1] - span[0] - np.searchsorted(span, rows[-1]) if len(rows) else 0
    blank_columns = np.ptp(positions) + 1 - len(positions)
    for count, noun in ((blank_rows, "blank row"), (blank_columns, "blank column")):
        if count:
            grid.notices.append(f"Skipped {counted(int(count), noun)}.")
    fill_merges(grid, rows)
    grid.keep_rows(rows)
    named = zip(grid.names or [], grid.columns, strict=True)
    grid.keep_columns(np.flatnonzero([bool(name) or _holds_something(c) for name, c in named]))


def _drop_tables_beside(grid: Grid, positions: np.ndarray) -> np.ndarray:
    kept = np.arange(len(positions))
    for group in find_tables_beside(grid, positions):
        other = Grid([grid.columns[column] for column in group])
        first = ", ".join(filter(None, other.rows(_filled_rows(other.columns)[:1])[0]))
        grid.skipped.append(f"{counted(len(group), 'column')} of another table")
        grid.notices.append(f"Skipped {grid.skipped[-1]}: {quoted(first)}.")
        kept = np.setdiff1d(kept, group)
    grid.keep_columns(kept)
    return positions[kept]


def _without_line_of_counts(grid: Grid, rows: np.ndarray) -> np.ndarray:
    """A file written for a program may start with its numbers of rows, columns and classes."""
    if grid.field_counts is None or len(rows) < 3:
        return rows
    first = [cell.strip() for cell in grid.rows(rows[:1])[0] if cell]
    if str(len(rows) - 1) not in first or not all(map(str.isdigit, first)):
        return rows
    is_unlike_data = grid.field_counts[rows[0]] != np.median(grid.field_counts[rows[1:]])
    return _drop(grid, rows, rows[:1], "row", "of counts") if is_unlike_data else rows


def _without_extra_rows(grid: Grid, rows: np.ndarray, header: list[str]) -> np.ndarray:
    if not grid.options.needed_columns:
        rows = _drop(grid, rows, find_other_tables(grid, rows, header), "row", "of another table")
    rows = _drop(grid, rows, find_footnotes(grid, rows), "note", "below the table")
    repeats = find_repeated_headers(grid, rows, header)
    rows = _drop(grid, rows, repeats, "row", "of a repeated header")
    return _drop(grid, rows, find_totals(grid, rows), "total row")


def _holds_something(column: Text) -> bool:
    parts = (column.slice(0, 8), column)
    return any(pc.any(pc.not_equal(trimmed(part), "")).as_py() for part in parts)


def _filled_rows(columns: list[Text]) -> np.ndarray:
    is_filled = ~is_blank(columns[0])
    for column in columns[1:]:
        unsure = np.flatnonzero(~is_filled)
        if not len(unsure):
            break
        is_filled[unsure] = ~is_blank(cells_at(column, unsure))
    return np.flatnonzero(is_filled)


def _take_main_header(grid: Grid, rows: np.ndarray) -> tuple[list[str], np.ndarray]:
    """As `_take_header`, passing over small tables that stand above a much longer one."""
    if grid.options.needed_columns and grid.options.header_row is None:
        grid.options = replace(grid.options, header_row=_header_row_by_names(grid))
    top = 0
    while grid.options.header_row is None and np.ptp(rows) >= len(rows):  # it has blank rows
        header_cells, body = _take_header(replace(grid, notices=[], skipped=[]), rows, top)
        others = find_other_tables(grid, body, header_cells)
        if len(others) * 3 <= len(body) * 2:
            break
        top = int(np.searchsorted(rows, others[0]))
    return _take_header(grid, rows, top)


def _header_row_by_names(grid: Grid) -> int | None:
    if (row := grid.row_of_needed_names()) is not None:
        return row + grid.first_row
    # A tree that was trained on a file without a header asks about "Column 1" and the like.
    is_unnamed = all(re.fullmatch(r"Column \d+", name) for name in grid.options.needed_columns)
    return 0 if is_unnamed else None


def _take_header(grid: Grid, rows: np.ndarray, start: int) -> tuple[list[str], np.ndarray]:
    """Names the columns. Returns the cells of the header's last row, and the rows below it.

    Unless the user chose a header, it is looked for from `rows[start]` on.
    """
    count = max(20, min(_HEAD_ROWS, _HEAD_CELLS // len(grid.columns)))
    numbers = rows[start : start + count]
    cells = grid.rows(numbers)
    header = find_header(cells, numbers)
    found = int(numbers[header.rows[-1]]) + grid.first_row if header.rows else 0
    chosen = found if grid.options.header_row is None else grid.options.header_row
    if chosen == 0 and (found or grid.options.keep_all_rows):
        header = Header((), 0)
    elif chosen != found:
        place = int(np.searchsorted(rows, min(chosen - grid.first_row, rows[-1])))
        if int(rows[place]) != chosen - grid.first_row:
            raise GainwoodError(f"Row {chosen} is empty, so it can't be the header.")
        start = max(place - 1, 0)  # the row above may name groups of columns
        numbers = rows[start : start + count]
        cells = grid.rows(numbers)
        header = find_header(cells, numbers, place - start)
    may_be_data = grid.options.needed_columns and not are_units(cells[header.body - 1])
    if header.has_units and (grid.options.keep_all_rows or may_be_data):
        header = Header(header.rows, header.body - 1)

    _drop(grid, rows, rows[: start + (*header.rows, header.body)[0]], "row", "above the table")
    names = _names(grid, header, cells, numbers)
    grid.names = [" ".join(name.split()) if "\n" in name else name for name in names]
    grid.options = replace(grid.options, header_row=chosen)
    return cells[header.rows[-1]] if header.rows else names, rows[start + header.body :]


def _names(grid: Grid, header: Header, cells: list[list[str]], numbers: np.ndarray) -> list[str]:
    if not header.rows:
        if grid.options.header_row is None:
            first = grid.place(numbers[header.body])
            grid.notices.append(f"There seems to be no header: {first} is read as data.")
        return [""] * len(grid.columns)
    names = cells[header.rows[-1]]
    if header.is_doubtful and grid.options.header_row is None:
        grid.notices.append(
            f"The header ({grid.place(numbers[header.rows[0]])}) has a name that is also a label "
            "of its column. If it is data, choose no header."
        )
    if len(header.rows) == 2:
        upper, lower = (grid.place(numbers[row]) for row in header.rows)
        if are_complete(names):
            _drop(grid, numbers, numbers[[header.rows[0]]], "row", "above the table")
        else:
            names = combined_names(cells[header.rows[0]], names)
            grid.notices.append(f"The header has two rows: {upper} and {lower} are joined.")
    if header.has_units:
        _drop(grid, numbers, numbers[[header.body - 1]], "row", "of units or descriptions")
        if len(set(names)) < len(names):
            units = cells[header.body - 1]
            names = [
                f"{name} {unit}".strip() if names.count(name) > 1 else name
                for name, unit in zip(names, units, strict=True)
            ]
    return names


def _drop(
    grid: Grid, rows: np.ndarray, dropped: np.ndarray, noun: str, where: str = ""
) -> np.ndarray:
    if not len(dropped):
        return rows
    first = ", ".join(cell for cell in grid.rows(dropped[:1])[0] if cell)
    place = f"{'from ' * (len(dropped) > 1)}{grid.place(dropped[0])}"
    what = f"{counted(len(dropped), noun)} {where}".strip()
    grid.skipped.append(what)
    grid.notices.append(f"Skipped {what}: {quoted(first)} ({place}).")
    return np.delete(rows, np.searchsorted(rows, dropped))


def _check_field_counts(grid: Grid, rows: np.ndarray, positions: np.ndarray) -> None:
    """A row with a field too many has its cells under the wrong names.

    `positions` tells which field of a line each of the grid's columns was.
    """
    if grid.field_counts is None or not len(rows):
        return
    counts = grid.field_counts[rows]
    if grid.options.header_row:
        named = int(positions[[bool(name) for name in grid.names or []]].max()) + 1
        expected = max(named, grid.field_counts[grid.options.header_row - grid.first_row])
    else:
        named = expected = int(np.bincount(counts[:1000]).argmax())
    longer = rows[counts > expected]
    spills = np.zeros(len(longer), bool)
    for column in grid.columns[np.searchsorted(positions, named) :]:
        spills |= ~is_blank(cells_at(column, longer))
    if spills.any():
        row = longer[spills.argmax()]
        raise GainwoodError(
            f"There are {grid.field_counts[row]} fields on {grid.place(row)}, but the table has "
            f"{counted(int(expected), 'column')}. Put quotes around a cell that contains "
            f"“{grid.options.separator}”, or add the missing name to the header."
        )
    shorter = rows[counts < min(named, positions[-1] + 1)]
    if len(shorter):
        grid.notices.append(
            f"Fields are missing from {counted(len(shorter), 'row')} "
            f"({'from ' * (len(shorter) > 1)}{grid.place(shorter[0])}); the last cells are blank."
        )
