"""A table as delimited UTF-8 text."""

import codecs
from collections.abc import Iterable, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from core.files.formula_guard import guard
from core.files.writers.lines import concatenated, in_batches
from core.files.writers.portable_cells import unambiguous_texts
from core.support.progress import Progress, portion, silent
from core.table.table import Table
from core.table.text_arrays import Text, as_text, bytes_of, content_of, holds_any, joined, pieces

# Every usual separator is quoted, so that no program can take another for the file's own.
_NEEDS_QUOTES = ',;|\t"\r\n'


def write_csv(table: Table, path: Path, progress: Progress = silent, separator: str = ",") -> None:
    texts = unambiguous_texts(table, all_as_text=True, progress=portion(progress, 0, 0.05))
    names = [column.name for column in table.columns]
    write_texts(dict(zip(names, texts, strict=True)), path, portion(progress, 0.05, 1), separator)


def write_tsv(table: Table, path: Path, progress: Progress = silent) -> None:
    write_csv(table, path, progress, "\t")


def write_texts(
    texts: Mapping[str, Text], path: Path, progress: Progress = silent, separator: str = ","
) -> None:
    """Columns of cells by name, as they are."""
    names = as_text(list(texts))
    is_ascii, fields = _is_ascii(names), []
    for done, text in enumerate(texts.values()):
        chunks = []
        for _, piece in pieces(text):
            progress(0.4 * done / len(texts), "Preparing the columns")
            is_ascii = is_ascii and _is_ascii(piece)
            chunks.append(_fields(piece))
        fields.append(pa.chunked_array(chunks, pa.string()))

    def lines_of(rows: slice) -> pa.Array:
        return _lines((joined(column[rows]) for column in fields), separator)

    with path.open("wb") as file:
        # Excel needs the mark to read UTF-8. Other programs trip on it, so plain ASCII has none.
        file.write(b"" if is_ascii else codecs.BOM_UTF8)
        file.write(f"{separator.join(_fields(names).to_pylist())}\n".encode())
        file.writelines(in_batches(fields, lines_of, portion(progress, 0.4, 1)))


def _is_ascii(text: pa.Array) -> bool:
    return bool(bytes_of(text)[0].max(initial=0) < 128)


def _fields(text: pa.Array) -> pa.Array:
    text = guard(text)
    if not holds_any(content_of(text), _NEEDS_QUOTES):
        return text
    quoted = concatenated('"', pc.replace_substring(text, '"', '""'), '"')
    return pc.if_else(pc.match_substring_regex(text, f"[{_NEEDS_QUOTES}]"), quoted, text)


def _lines(fields: Iterable[pa.Array], separator: str) -> pa.Array:
    *others, last = fields
    if not others:  # an empty line is no row to most programs
        last = pc.if_else(pc.equal(last, ""), '""', last)
    return concatenated(*others, concatenated(last, "\n"), between=separator)
