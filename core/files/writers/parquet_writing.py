"""A table as a Parquet file, which also remembers kinds and roles."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.files.column_record import PARQUET_KEY, saved_choices
from core.files.writers.exact_values import exact_values, moments
from core.support.progress import Progress, paced, portion
from core.support.threads import THREADS, mapped
from core.table.column import Column, Kind
from core.table.table import Table
from core.table.text_arrays import PIECE_ROWS, Cells, as_text, joined
from core.table.typed_cells import as_type, is_coded, named_type, stated_order, with_nulls
from core.tree.values import EXACT_DIGITS

_GROUP_CELLS = 4_000_000


def write_parquet(table: Table, path: Path, progress: Progress) -> None:
    threads = THREADS if table.row_count > PIECE_ROWS else 1
    typed = mapped(_typed, table.columns, threads)
    arrays = paced(typed, len(table.columns), portion(progress, 0, 0.4), "Preparing the columns")
    names = [column.name for column in table.columns]
    content = pa.table(list(arrays), names, metadata={PARQUET_KEY: saved_choices(table.columns)})
    step, writing = _GROUP_CELLS // len(names) + 1, portion(progress, 0.4, 1.0)
    with path.open("wb") as file, pq.ParquetWriter(file, content.schema) as writer:
        for start in range(0, table.row_count, step):
            writing(start / table.row_count, "Writing the rows")
            writer.write_table(content.slice(start, step))


def _typed(column: Column) -> Cells:
    """The cells in their source's type, or else as numbers or dates, or else as text."""
    if (cells := _in_source_type(column)) is not None:
        return cells
    text = with_nulls(column.text)
    for kind in Kind.NUMBER, Kind.DATE:
        values = exact_values(column, kind)
        if values is not None and np.isnan(values).sum() == text.null_count:
            return _numbers(values) if kind is Kind.NUMBER else _dates(values)
    return text


def _in_source_type(column: Column) -> Cells | None:
    """None if the source had no types, or an edit has put in a cell that does not fit."""
    cells, name = column.cells, column.style.stored_as or ""
    if name.startswith("dictionary") and (ordered := _in_order(column)) is not None:
        return ordered
    if column.is_typed and str(cells.type) == name:
        return cells
    if name.startswith("dictionary"):
        return (cells if is_coded(cells.type) else with_nulls(column.text)).dictionary_encode()
    if (source_type := named_type(name)) is None:
        return None
    if not column.is_typed:
        return as_type(cells, source_type)
    with suppress(pa.ArrowInvalid):  # whole numbers are held as floats, and text as a dictionary
        return cells.cast(source_type)
    return None


def _in_order(column: Column) -> pa.Array | None:
    """An ordered categorical, if the column was given an order that its cells do not state."""
    order = column.style.order
    if not order or order == stated_order(column.cells):
        return None
    text = joined(with_nulls(column.text))
    dictionary = pa.concat_arrays([as_text(order), text.drop_null().unique()]).unique()
    return pa.DictionaryArray.from_arrays(pc.index_in(text, dictionary), dictionary, ordered=True)


def _numbers(values: np.ndarray) -> pa.Array:
    numbers = pa.array(values, from_pandas=True)
    fractional = (values > np.floor(values)).any() or (np.abs(values) >= 10**EXACT_DIGITS).any()
    return numbers if fractional else numbers.cast(pa.int64())


def _dates(seconds: np.ndarray) -> pa.Array:
    has_times = (seconds % 86_400 > 0).any()
    return moments(seconds) if has_times else moments(seconds).cast(pa.date32())
