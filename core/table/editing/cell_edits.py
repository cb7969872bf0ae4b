"""Edits of cells: typing, pasting, clearing and filling."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.support.wording import listed
from core.table.column import Column
from core.table.editing.column_edits import InsertBlankColumns
from core.table.editing.edits import Edit, Steps, with_columns
from core.table.editing.row_edits import InsertRows
from core.table.table import Table
from core.table.text_arrays import Text, as_text, flags, joined


@dataclass(frozen=True, eq=False)
class Block:
    """A rectangle on screen. In a sorted or filtered view its rows lie anywhere in the table."""

    rows: np.ndarray
    columns: range


@dataclass(frozen=True, eq=False)
class SetCells:
    title: str
    cells: Mapping[int, tuple[np.ndarray, Sequence[str] | Text]]
    """For a column's position, different rows and their new texts. Derived ones are passed over."""

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        cells = {at: new for at, new in self.cells.items() if not table.columns[at].derivation}
        if self.cells and not cells:
            raise GainwoodError(why_not_typed_in(table.columns[min(self.cells)]))
        changed, before = [], {}
        for done, (position, (rows, texts)) in enumerate(cells.items()):
            progress(done / len(cells), "Changing cells")
            column = table.columns[position]
            old, new = column.text_at(rows), joined(as_text(texts))
            differing = np.flatnonzero(flags(pc.not_equal(old, new)))
            if len(differing):
                rows = rows[differing]
                changed.append(column.with_cells(rows, new.take(differing)))
                before[position] = rows, old.take(differing)
        return with_columns(table, changed), SetCells(self.title, before)


@dataclass(frozen=True, eq=False)
class WriteCells:
    """Like `SetCells`, but the table first grows to hold rows and columns past its edges."""

    title: str
    cells: Mapping[int, tuple[np.ndarray, Sequence[str] | Text]]

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        height = max((int(rows.max()) + 1 for rows, _ in self.cells.values()), default=0)
        more_columns = max(0, max(self.cells, default=0) + 1 - len(table.columns))
        steps: list[Edit] = [
            InsertRows(self.title, np.arange(table.row_count, height)),
            InsertBlankColumns(self.title, len(table.columns), more_columns),
            SetCells(self.title, self.cells),
        ]
        return Steps(self.title, steps).apply(table, progress)


@dataclass(frozen=True)
class Fill:
    """Puts one text in every cell of the blocks."""

    title: str
    blocks: Sequence[Block]
    text: str

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        steps = [_filled(table, block, lambda _: self.text) for block in self.blocks]
        return Steps(self.title, steps).apply(table, progress)


@dataclass(frozen=True)
class FillDown:
    """Copies each block's first row into its other rows."""

    blocks: Sequence[Block]
    title: str = "Fill down"

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        def fill(block: Block) -> Edit:
            rest = Block(block.rows[1:], block.columns)
            return _filled(table, rest, lambda column: column.cell(int(block.rows[0])))

        return Steps(self.title, [fill(block) for block in self.blocks]).apply(table, progress)


def why_not_typed_in(derived: Column) -> str:
    sources = listed([f"“{name}”" for name in dict.fromkeys(c.name for c in derived.sources)])
    return f"“{derived.name}” is computed from {sources}. Change the cells there."


def _filled(table: Table, block: Block, text_for: Callable[[Column], str]) -> Edit:
    texts = {at: text_for(table.columns[at]) for at in block.columns} if len(block.rows) else {}
    arrays = {text: pa.repeat(as_text([text])[0], len(block.rows)) for text in {*texts.values()}}
    return SetCells("", {at: (block.rows, arrays[text]) for at, text in texts.items()})
