"""A Parquet file as a grid of typed columns."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.files.column_record import PARQUET_KEY, choices_for
from core.files.readers.grid import Grid
from core.support.errors import GainwoodError
from core.support.progress import Progress
from core.support.threads import THREADS
from core.table import limits
from core.table.style import Role
from core.table.text_arrays import Cells, as_text, joined
from core.table.typed_cells import style_of

_TEXT_TYPES = (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())
_BATCH_CELLS = 4_000_000


def read_parquet(path: Path, progress: Progress) -> Grid:
    try:
        with pa.OSFile(os.fsencode(path)) as file:
            return _read(file, progress)
    except MemoryError:  # Arrow's is an ArrowException too, but the file is sound
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise GainwoodError("The Parquet file is damaged or incomplete.") from error


def _read(source: pa.NativeFile, progress: Progress) -> Grid:
    # In nanoseconds, as Arrow would read them, old timestamps past the year 2262 wrap around.
    declared = pq.ParquetFile(source, coerce_int96_timestamp_unit="us")
    schema, facts = declared.schema_arrow, declared.metadata
    limits.check_size(facts.num_rows, len(schema))
    groups = map(facts.row_group, range(facts.num_row_groups))
    limits.check_bytes(sum(group.total_byte_size for group in groups), "unpacks to")

    # Read as dictionaries, a long text repeated a million times is measured before it is unpacked.
    texts = [field.name for field in schema if field.type in _TEXT_TYPES]
    file = pq.ParquetFile(
        source,
        metadata=facts,
        read_dictionary=texts,
        coerce_int96_timestamp_unit="us",
        pre_buffer=False,
    )
    columns = []
    for cells in _columns(file, progress):
        cells.validate(full=True)
        if pa.types.is_string_view(cells.type) or pa.types.is_binary_view(cells.type):
            cells = as_text(cells)  # Arrow cannot pick rows from these
        columns.append(_with_one_dictionary(cells))
    _check_unpacked_size(columns)
    return _grid(schema, columns)


def _grid(schema: pa.Schema, columns: list[Cells]) -> Grid:
    """pandas stores a frame's index last. It is shown first, as there, and is not learnt from."""
    index = _index_names(schema)
    # A nameless index of whole numbers only counts the rows that the frame was cut from.
    row_numbers = {
        field.name
        for field in schema
        if re.fullmatch(r"__index_level_\d+__", field.name) and pa.types.is_integer(field.type)
    }
    kept = [at for at, field in enumerate(schema) if field.name not in row_numbers]
    kept.sort(key=lambda at: schema.field(at).name not in index)
    names = [schema.field(at).name for at in kept]
    return Grid(
        [columns[at] for at in kept],
        names,
        [style_of(schema.field(at).type) for at in kept],
        roles={name: Role.IGNORED for name in names if name in index},
        saved_choices=choices_for(names, (schema.metadata or {}).get(PARQUET_KEY)),
        skipped=["row numbers"] * bool(row_numbers),
    )


def _index_names(schema: pa.Schema) -> list[object]:
    try:
        return list(schema.pandas_metadata["index_columns"])
    except (TypeError, KeyError, ValueError):  # pandas did not write the file
        return []


def _columns(file: pq.ParquetFile, progress: Progress) -> Iterator[pa.ChunkedArray]:
    """A few whole columns at a time, so that numbers arrive in one piece and need no copy."""
    names = file.schema_arrow.names
    # A column is asked for by name, which is ambiguous if names repeat or have a path's dots.
    are_plain = len(set(names)) == len(names) and "." not in "".join(names)
    step = max(THREADS, _BATCH_CELLS // (file.metadata.num_rows + 1)) if are_plain else len(names)
    for start in range(0, len(names), step):
        progress(start / len(names), "Reading the file")
        yield from file.read(names[start : start + step] if are_plain else None).columns


def _with_one_dictionary(cells: pa.ChunkedArray) -> Cells:
    """Each group of rows has a dictionary of its own. Together they may need wider codes."""
    if not pa.types.is_dictionary(cells.type):
        return cells
    if cells.num_chunks > 1:
        cells = cells.cast(pa.dictionary(pa.int32(), cells.type.value_type, cells.type.ordered))
    return joined(cells)


def _check_unpacked_size(columns: list[Cells]) -> None:
    texts = [
        (pc.binary_length(cells.dictionary), cells.indices)
        for cells in columns
        if pa.types.is_dictionary(cells.type) and cells.type.value_type in _TEXT_TYPES
    ]
    size = sum(cells.nbytes for cells in columns)
    at_most = sum((pc.max(lengths).as_py() or 0) * len(codes) for lengths, codes in texts)
    if size + at_most > limits.MOST_BYTES:  # only then is it worth a pass over the rows
        size += sum(pc.sum(lengths.take(codes)).as_py() or 0 for lengths, codes in texts)
        limits.check_bytes(size, "unpacks to at least")
