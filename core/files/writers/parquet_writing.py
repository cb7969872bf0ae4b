"""A table as a Parquet file, which also remembers kinds and roles."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.files.column_record import PARQUET_KEY, saved_choices
from core.files.writers.portable_cells import is_bare, moments
from core.support.progress import Progress, paced, portion, silent
from core.support.threads import THREADS, mapped
from core.table.cells.numbers import EXACT_DIGITS
from core.table.column import Column, Kind
from core.table.table import Table
from core.table.text_arrays import PIECE_ROWS, Text

_GROUP_CELLS = 4_000_000
_MOST_CODED = 1000  # labels; every group of rows repeats the list of them


def write_parquet(table: Table, path: Path, progress: Progress = silent) -> None:
    threads = THREADS if table.row_count > PIECE_ROWS else 1
    typed = mapped(_typed, table.columns, threads)
    arrays = list(
        paced(typed, len(table.columns), portion(progress, 0, 0.4), "Preparing the columns")
    )
    choices = saved_choices(table.columns, (pa.types.is_floating(array.type) for array in arrays))
    content = pa.table(arrays, [column.name for column in table.columns])
    step, writing = _GROUP_CELLS // len(arrays) + 1, portion(progress, 0.4, 1.0)
    with (
        path.open("wb") as file,
        # With Arrow's own schema stored, labels would be read back as a fixed set of categories.
        pq.ParquetWriter(file, content.schema, store_schema=False) as writer,
    ):
        writer.add_key_value_metadata({PARQUET_KEY: choices})
        for start in range(0, table.row_count, step):
            writing(start / table.row_count, "Writing the rows")
            writer.write_table(content.slice(start, step))


def _typed(column: Column) -> Text:
    """Numbers or dates where that loses nothing, or else the text. An empty cell is null."""
    labels = column.contents.labels
    if labels and 0 < len(labels.shown) <= _MOST_CODED and labels.is_as_typed:
        codes = pa.array(column.values, mask=column.values < 0 if column.missing else None)
        return pa.DictionaryArray.from_arrays(codes, labels.shown, safe=False)
    if not column.missing and not is_bare(column):
        return column.text
    if column.missing:
        empty = pc.equal(column.text, "")
        if column.missing != pc.sum(empty).as_py() or not is_bare(column):
            return pc.if_else(empty, None, column.text)
    values = column.values
    if column.kind is Kind.DATE:
        return moments(column) if (values % 86_400 > 0).any() else moments(column).cast(pa.date32())
    numbers = pa.array(values, from_pandas=bool(column.missing))
    fractional = (values > np.floor(values)).any() or (np.abs(values) >= 10**EXACT_DIGITS).any()
    return numbers if fractional else numbers.cast(pa.int64())
