"""Finding and replacing text in cells."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.support.progress import Progress, portion, silent
from core.table.column import Column
from core.table.editing.cell_edits import Block, SetCells
from core.table.editing.edits import Edit
from core.table.table import Table
from core.table.text_arrays import Text, flags


@dataclass(frozen=True)
class Query:
    """Plain text: no character in it is special. An empty whole cell finds the empty cells."""

    text: str
    match_case: bool = False
    whole_cell: bool = False

    def __bool__(self) -> bool:
        return bool(self.text) or self.whole_cell

    def matches(self, cells: Text) -> np.ndarray:
        return flags(pc.match_substring_regex(cells, self._pattern()))

    def replaced(self, cells: Text, replacement: str) -> Text:
        """Cells that match, with each match replaced."""
        if self.whole_cell:
            return pa.repeat(replacement, len(cells))
        return pc.replace_substring_regex(cells, self._pattern(), replacement.replace("\\", r"\\"))

    def _pattern(self) -> str:
        literal = "".join(f"\\x{{{ord(character):x}}}" for character in self.text)
        case = "" if self.match_case else "(?i)"
        return case + (rf"\A{literal}\z" if self.whole_cell else literal)


@dataclass(frozen=True, eq=False)
class Matches:
    """The cells of a block that match a query."""

    block: Block
    hits: dict[int, np.ndarray]
    """For each column with a match, whether each row of the block has one."""
    row_hits: np.ndarray
    count: int

    def holds(self, place: int, column: int) -> bool:
        return column in self.hits and place < len(self.row_hits) and bool(self.hits[column][place])

    def after(self, place: int, column: int, backwards: bool = False) -> tuple[int, int] | None:
        """The next match in reading order, going round at the end: its place in the block's
        rows, and its column."""
        if not self.count:
            return None
        step = -1 if backwards else 1
        for other in list(self.hits)[::step]:
            if (other - column) * step > 0 and self.holds(place, other):
                return place, other
        places = np.flatnonzero(self.row_hits)
        following = np.searchsorted(places, place, "left" if backwards else "right") - backwards
        place = int(places[following % len(places)])
        return place, next(other for other in list(self.hits)[::step] if self.hits[other][place])


def find(table: Table, query: Query, block: Block, progress: Progress = silent) -> Matches:
    hits, row_hits, count = {}, np.zeros(len(block.rows), bool), 0
    for done, position in enumerate(block.columns if query else ()):
        progress(done / len(block.columns), "Searching")
        hit = _hits(table.columns[position], query, block.rows)
        if hit.any():
            hits[position] = hit
            row_hits |= hit
            count += int(np.count_nonzero(hit))
    return Matches(block, hits, row_hits, count)


def _hits(column: Column, query: Query, rows: np.ndarray) -> np.ndarray:
    if len(rows) * 8 < len(column):  # such as the one cell that Replace changes
        return query.matches(column.text_at(rows))
    return query.matches(column.text)[rows]


@dataclass(frozen=True)
class Replace:
    query: Query
    replacement: str
    block: Block
    title: str = "Replace"

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        matches = find(table, self.query, self.block, portion(progress, 0, 0.3))
        cells = {}
        for done, (position, hit) in enumerate(matches.hits.items()):
            progress(0.3 + 0.3 * done / len(matches.hits), "Replacing")
            rows = self.block.rows[hit]
            found = table.columns[position].text_at(rows)
            cells[position] = rows, self.query.replaced(found, self.replacement)
        return SetCells(self.title, cells).apply(table, portion(progress, 0.6, 1))
