"""A table as delimited UTF-8 text."""

import codecs
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.files.formula_guard import guard
from core.support.progress import Progress, silent
from core.support.threads import THREADS, mapped
from core.table.text_arrays import Cells, as_text, bytes_of, content_of, holds_any, joined, pieces

# Every usual separator is quoted, so that no program can take another for the file's own.
_NEEDS_QUOTES = ',;|，\t"\r\n'
_BATCH_CELLS = 400_000
_BATCH_BYTES = 1 << 23
_THREADS = min(THREADS, 4)


def write_texts(
    columns: Mapping[str, Cells], path: Path, progress: Progress = silent, separator: str = ","
) -> None:
    """Columns of cells by name. Text is written as it is, but for the guard against formulas."""
    names = as_text(list(columns))
    is_plain, fields = _is_plain_ascii(names), []
    for done, cells in enumerate(columns.values()):
        chunks = []
        for _, piece in pieces(cells):
            progress(0.4 * done / len(columns), "Preparing the columns")
            chunks.append(_fields(as_text(piece)))
            is_plain = is_plain and _is_plain_ascii(chunks[-1])
        fields.append(pa.chunked_array(chunks, pa.string()))

    row_count, size = len(fields[0]), sum(column.nbytes for column in fields)
    batch_count = max(row_count * len(fields) // _BATCH_CELLS, size // _BATCH_BYTES) + 1
    step = row_count // batch_count + 1
    starts = range(0, row_count, step)

    def lines_from(start: int) -> pa.Array:
        return _lines((joined(column.slice(start, step)) for column in fields), separator)

    with path.open("wb") as file:
        # Excel needs the mark to read UTF-8. Other programs trip on it, so plain ASCII has none.
        file.write(b"" if is_plain else codecs.BOM_UTF8)
        file.write(f"{separator.join(_fields(names).to_pylist())}\n".encode())
        for start, lines in zip(starts, mapped(lines_from, starts, _THREADS), strict=True):
            progress(0.4 + 0.6 * start / row_count, "Writing the rows")
            file.write(bytes_of(lines)[0].data)


def _is_plain_ascii(text: pa.Array) -> bool:
    """A file with control characters needs the mark too, or it would be taken for binary."""
    data = bytes_of(text)[0]
    return bool(data.max(initial=0) < 128 and np.isin(data[data < 32], list(b"\t\r\n")).all())


def _fields(text: pa.Array) -> pa.Array:
    text = guard(text)
    if not holds_any(content_of(text), f"{_NEEDS_QUOTES}'"):
        return text
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    # A bare apostrophe at the start of a cell could be taken for an opening quote.
    return pc.if_else(pc.match_substring_regex(text, f"^ *'|[{_NEEDS_QUOTES}]"), quoted, text)


def _lines(fields: Iterable[pa.Array], separator: str) -> pa.Array:
    *others, last = fields
    if not others:  # an empty line is no row to most programs
        last = pc.if_else(pc.equal(last, ""), '""', last)
    line_ends = pc.binary_join_element_wise(last, "\n", "")
    return pc.binary_join_element_wise(*others, line_ends, separator)
