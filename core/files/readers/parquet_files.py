"""A Parquet file as a grid of typed columns."""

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
from core.table.text_arrays import Cells, joined
from core.table.typed_cells import style_of

_TEXT_TYPES = (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())
_BATCH_CELLS = 4_000_000


def read_parquet(path: Path, progress: Progress) -> Grid:
    try:
        with pa.OSFile(str(path)) as file:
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
        columns.append(_with_one_dictionary(cells))
    _check_unpacked_size(columns)
    # pandas stores a frame's nameless index as a last column, which would become the target.
    kept = [
        at for at, name in enumerate(schema.names) if not re.fullmatch(r"__index_level_\d+__", name)
    ]
    names = [schema.names[at] for at in kept]
    return Grid(
        [columns[at] for at in kept],
        names,
        [style_of(schema.types[at]) for at in kept],
        saved_choices=choices_for(names, (schema.metadata or {}).get(PARQUET_KEY)),
    )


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
