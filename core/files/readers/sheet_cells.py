"""A loaded sheet's typed cells as text."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.files.arrow_columns import text_of
from core.files.readers.grid import Grid
from core.files.readers.sheet_loader import Batch, Extent
from core.support.progress import Progress
from core.support.wording import counted
from core.table.limits import check_size
from core.table.style import ColumnStyle
from core.table.text_arrays import as_text, flags


def sheet_grid(extent: Extent, batches: Iterable[Batch], progress: Progress) -> Grid:
    """The rectangle that holds the sheet's values. Error cells are blank."""
    chunks: list[list[pa.Array]] = [[] for _ in range(extent.width)]
    has_fractions, used = np.zeros(extent.width, bool), set[int]()
    done, error_count, first_error = 0, 0, ""
    for batch in batches:
        progress(done / extent.height, "Reading the sheet")
        numbers = text_of(pa.array(np.frombuffer(batch.numbers)))
        has_point = flags(pc.match_substring(numbers, ".")).reshape(-1, batch.height)
        has_fractions[batch.number_columns] |= has_point.any(axis=1)
        columns = _by_column(numbers, batch.number_columns, batch.height)
        for at, text in _by_column(as_text(batch.texts), batch.text_columns, batch.height).items():
            is_mixed = at in columns
            columns[at] = pc.binary_join_element_wise(text, columns[at], "") if is_mixed else text
        empty = pa.repeat("", batch.height)
        for position, column in enumerate(chunks):
            column.append(columns.get(position, empty))
        used.update(columns)
        check_size(0, len(used))
        done, error_count = done + batch.height, error_count + len(batch.errors)
        first_error = first_error or "".join(batch.errors[:1])
    notice = f"{counted(error_count, 'cell')} with an error, such as {first_error}, "
    return Grid(
        [pa.chunked_array(column, pa.string()) for column in chunks],
        styles=[ColumnStyle(decimal="." if fractions else None) for fractions in has_fractions],
        first_row=extent.top + 1,
        notices=[notice + ("is blank." if error_count == 1 else "are blank.")] * bool(error_count),
    )


def _by_column(cells: pa.Array, positions: list[int], height: int) -> dict[int, pa.Array]:
    return {at: cells.slice(place * height, height) for place, at in enumerate(positions)}
