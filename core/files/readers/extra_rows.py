"""Rows that are not examples: notes below the table, and repeats of the header within it."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from core.files.readers.grid import Grid
from core.table.column import Column, Kind
from core.table.text_arrays import cells_at, flags, is_blank, trimmed

_NOTE = re.compile(
    r"(sources?|notes?|quelle|fuente|fonte|n\.?b\.?|legend|key)\s*\d*\s*:|(数据|资料)?来源[:：]"
    r"|备?注[:：]|[*†‡¹²³]+\s*\w+\W+\w|©|# |```"
    r"|(generated|exported|printed|downloaded|created|updated)(:| \d| (on|by|at|from|with)\b)"
    r"|page \d+ of|end of (report|data|file|table)"
    r"|\(?\d+ (rows?|records?)\b",
    re.IGNORECASE,
)
_FOOT_ROWS = 30
_SAMPLE_ROWS = 200


def find_footnotes(grid: Grid, rows: np.ndarray) -> np.ndarray:
    """The closing rows from the first one that is clearly a remark."""
    foot = rows[1:][-_FOOT_ROWS:]
    if not len(foot):
        return foot
    cells = grid.rows(foot)
    after_gap = np.diff(rows[-len(foot) - 1 :]) > 1
    start = len(foot)
    while start and _may_be_remark(cells[start - 1], after_gap[start - 1]):
        start -= 1
    if start == len(foot):
        return foot[:0]

    data_rows = rows[: len(rows) - len(foot) + start][-_SAMPLE_ROWS:]
    above = Column.from_text("", trimmed(cells_at(grid.columns[0], data_rows)))
    known = set(above.text.to_pylist())
    longest = max(len(cell.split()) for cell in known)
    for index in range(start, len(foot)):
        if any(row[0] in known for row in cells[index:]):
            continue
        text = cells[index][0]
        # A name with nothing beside it may be a row that isn't filled in yet.
        is_set_off = after_gap[index] or above.kind is not Kind.CATEGORY
        may_be_data = not after_gap[index] and (any(cells[index][1:]) or not _NOTE.match(text))
        if grid.options.needed_columns and may_be_data:
            continue
        is_sentence = len(text.split()) >= (max(2, longest + 1) if is_set_off else longest + 3)
        if _NOTE.match(text) or is_sentence or (text.endswith(":") and after_gap[index]):
            return foot[index:]
    return foot[:0]


def _may_be_remark(cells: list[str], after_gap: bool) -> bool:
    text, *others = cells
    if not re.search(r"[^\W\d]|```", text):
        return False
    if all(others):  # as full as a row of data
        return after_gap and bool(_NOTE.match(text))
    return not any(others) or bool(_NOTE.match(text)) or text.endswith(":")


def find_repeated_headers(grid: Grid, rows: np.ndarray, header: Sequence[str]) -> np.ndarray:
    """Where files or pages were joined, the header stands again among the rows."""
    named = [(text, name) for text, name in zip(grid.columns, header, strict=True) if name]
    if len(named) < 2:
        return rows[:0]
    first_text, first_name = named[0]
    found = rows[flags(pc.ends_with(first_text, first_name))[rows]]
    for text, name in named:
        found = found[flags(pc.equal(trimmed(cells_at(text, found)), name))]
        if not len(found):
            return found
    # In a column called "yes" that holds yes and no, such a row is data.
    others = np.setdiff1d(rows[:_SAMPLE_ROWS], found[:_SAMPLE_ROWS])
    recurs = any(name in cells_at(text, others).to_pylist() for text, name in named)
    if recurs or not len(others):
        return rows[:0]
    return np.union1d(found, _titles_above(grid, rows, found))


def _titles_above(grid: Grid, rows: np.ndarray, headers: np.ndarray) -> np.ndarray:
    """Single cells, such as a year, between a blank row and a repeated header."""
    places = np.searchsorted(rows, headers)
    places = places[places >= 2]
    above = rows[places - 1][rows[places - 1] - rows[places - 2] > 1]
    filled = np.sum([~is_blank(cells_at(text, above)) for text in grid.columns], axis=0)
    return above[filled == 1]
