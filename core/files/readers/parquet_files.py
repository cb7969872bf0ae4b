"""Parquet as a grid."""

import re

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.files.arrow_columns import style_of, text_of
from core.files.column_record import PARQUET_KEY, choices_for
from core.files.readers.grid import ColumnStack, Grid
from core.support.errors import GainwoodError
from core.support.progress import Progress
from core.table.limits import check_bytes, check_size

_BATCH_CELLS = 2_000_000


def read_parquet(data: bytes, progress: Progress) -> Grid:
    try:
        return _read(pa.py_buffer(data), progress)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise GainwoodError("The Parquet file is damaged or incomplete.") from error


def _read(data: pa.Buffer, progress: Progress) -> Grid:
    declared = pq.ParquetFile(data)
    schema, facts = declared.schema_arrow, declared.metadata
    # pandas stores a frame's nameless index as a last column, which would become the target.
    fields = [f for f in schema if not re.fullmatch(r"__index_level_\d+__", f.name)]
    check_size(facts.num_rows, len(fields))
    groups = map(facts.row_group, range(facts.num_row_groups))
    check_bytes(sum(group.total_byte_size for group in groups), "unpacks to")

    # Read as dictionaries, a long text repeated a million times is measured before it is unpacked.
    texts = [f.name for f in fields if f.type in (pa.string(), pa.large_string(), pa.binary())]
    file = pq.ParquetFile(data, read_dictionary=texts)
    names = {field.name for field in fields}
    positions = [position for position, field in enumerate(schema) if field.name in names]
    stack = ColumnStack()
    size = 0
    for batch in file.iter_batches(_BATCH_CELLS // max(len(fields), 16)):
        progress(stack.row_count / max(facts.num_rows, 1), "Reading the file")
        batch.validate(full=True)
        arrays = [batch.column(position) for position in positions]
        size += sum(map(_unpacked_size, arrays))
        check_bytes(size, "unpacks to at least")
        stack.add([text_of(array) for array in arrays], len(batch))
    return Grid(
        stack.columns() or [pa.array([], pa.string())] * len(fields),
        [field.name for field in fields],
        [style_of(field.type) for field in fields],
        saved_choices=choices_for(
            [f.name for f in fields], (schema.metadata or {}).get(PARQUET_KEY)
        ),
    )


def _unpacked_size(array: pa.Array) -> int:
    if not pa.types.is_dictionary(array.type) or pa.types.is_primitive(array.type.value_type):
        return array.nbytes
    return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
