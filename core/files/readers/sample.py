"""A few rows of a grid, with each cell sorted into word, number or date."""

import numpy as np

from core.table.cells.cell_types import FIRST_DATE, FIRST_NUMBER, CellType
from core.table.cells.labels import Spellings
from core.table.cells.scanning import scan_cells
from core.table.text_arrays import as_text

EMPTY, WORD, NUMBER, DATE = range(4)
"""The sorts of cell. A mark such as NA is empty, though its cell is filled."""


class Sample:
    """Each array has a row and a column for each of the cells'. Equal cells have equal codes."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        spellings = Spellings.of(as_text([cell for row in rows for cell in row]))
        self.codes = spellings.of_cell.reshape(len(rows), -1)
        scan = scan_cells(spellings.texts)
        self.values, types = scan.values[self.codes], scan.types[self.codes]
        self.filled = types != CellType.BLANK
        self.sorts = np.select(
            [types >= FIRST_DATE, types >= FIRST_NUMBER, types == CellType.WORD],
            [DATE, NUMBER, WORD],
            EMPTY,
        )
        self.widths = self.filled.sum(axis=1)

    def sorts_of_columns(self, rows: np.ndarray) -> np.ndarray:
        """What each column mostly holds in these rows."""
        counts = np.array([(self.sorts[rows] == sort).sum(axis=0) for sort in range(4)])
        return np.select(
            [counts[sort] > 0.7 * counts[WORD:].sum(axis=0) for sort in (NUMBER, DATE)],
            [NUMBER, DATE],
            np.where(counts[WORD] > 0, WORD, EMPTY),
        )
