"""A merged cell holds its value once, but means it for every cell that it covers."""

from collections import defaultdict

import numpy as np

from core.files.readers.grid import Grid
from core.support.wording import counted
from core.table.text_arrays import cells_at, is_blank, replaced


def fill_merges(grid: Grid, rows: np.ndarray) -> None:
    """Copies the values of merges that start in these rows to the blank cells under them."""
    if not grid.merges or not len(rows):
        return
    starts = np.isin(np.array([merge[0] for merge in grid.merges], int), rows, kind="table")
    # For each pair of source and covered column, the spans of rows.
    spans: defaultdict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    count = 0
    for (top, left, bottom, right), is_data in zip(grid.merges, starts, strict=True):
        is_heading = left == 0 and right == len(grid.columns) - 1 > 0
        if is_data and not is_heading and (bottom > top or right > left):
            count += 1
            for column in range(left, right + 1):
                spans[left, column].append((top, min(bottom, grid.row_count - 1)))
    for (left, column), found in spans.items():
        sources = np.full(grid.row_count, -1)
        for top, bottom in found:
            sources[top : bottom + 1] = top
        covered = np.flatnonzero((sources >= 0) & is_blank(grid.columns[column]))
        cells = cells_at(grid.columns[left], sources[covered])
        grid.columns[column] = replaced(grid.columns[column], covered, cells)
    if count:
        grid.notices.append(
            f"Repeated the value of {counted(count, 'merged cell')} in the cells that "
            f"{'it covers' if count == 1 else 'they cover'}."
        )
