"""Cells to and from the tab-separated text that spreadsheets put on the clipboard."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.files.formula_guard import guard, unguard
from core.files.reading import split_clipboard
from core.support.errors import GainwoodError
from core.support.progress import Progress, paced, portion, silent
from core.table.editing.cell_edits import WriteCells
from core.table.editing.edits import Edit
from core.table.limits import check_size
from core.table.table import Table
from core.table.text_arrays import Text, as_text, bytes_of, joined

MOST_COPIED_CELLS = 5_000_000
"""The clipboard takes its text in one call, so more cells would freeze the window."""


def copied_text(
    table: Table,
    rows: np.ndarray,
    columns: Sequence[int],
    with_names: bool = False,
    progress: Progress = silent,
) -> str:
    if len(rows) * len(columns) > MOST_COPIED_CELLS:
        raise GainwoodError(
            f"At most {MOST_COPIED_CELLS:,} cells can be copied at once. Save Table As writes "
            "all of them to a file."
        )
    fields = []
    for done, position in enumerate(columns):
        progress(done / len(columns), "Copying")
        column = table.columns[position]
        name = as_text([column.name] * with_names)
        fields.append(_as_fields(pa.concat_arrays([name, column.text_at(rows)])))
    lines = pc.binary_join_element_wise(pc.binary_join_element_wise(*fields, "\t"), "", "\n")
    return bytes_of(lines)[0].tobytes().decode()


def _as_fields(cells: Text) -> Text:
    cells = guard(cells)
    needs_quotes = pc.match_substring_regex(cells, '^"|[\t\r\n]')
    if not pc.any(needs_quotes).as_py():
        return cells
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(needs_quotes, quoted, cells)


@dataclass(frozen=True, eq=False)
class Paste:
    """Pastes from a corner down and to the right, adding the rows and columns that it needs."""

    text: str
    rows: np.ndarray
    """The shown rows from the corner on."""
    column: int
    selected: tuple[int, int] = (1, 1)
    """The selection's height and width. Text that fits it a whole number of times is repeated."""
    title: str = "Paste"

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        pasted = split_clipboard(self.text, portion(progress, 0, 0.3))
        if not pasted:
            return table, self
        names = [column.name.casefold() for column in table.columns[self.column :]]
        first = [cells[0].as_py().strip().casefold() for cells in pasted]
        if len(pasted) > 1 and len(pasted[0]) > 1 and first == names[: len(first)]:
            pasted = [cells[1:] for cells in pasted]  # copied with the names that it lands under
        size = len(pasted[0]), len(pasted)
        repeats = all(whole % part == 0 for whole, part in zip(self.selected, size, strict=True))
        height, width = self.selected if repeats else size
        added = max(0, height - len(self.rows))
        check_size(table.row_count + added, max(len(table.columns), self.column + width))
        rows = np.append(self.rows[:height], table.row_count + np.arange(added))
        sources = np.arange(height) % size[0]
        each = paced(pasted, len(pasted), portion(progress, 0.3, 0.4), "Pasting")
        texts = [unguard(joined(cells)).take(sources) for cells in each]
        cells = {self.column + at: (rows, texts[at % len(texts)]) for at in range(width)}
        return WriteCells(self.title, cells).apply(table, portion(progress, 0.4, 1))
