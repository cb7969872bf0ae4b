"""Arrow arrays of cell text: making them, looking into their bytes, and changing a few cells."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Cells: TypeAlias = pa.Array | pa.ChunkedArray
"""A column's cells, of any Arrow type."""
Text: TypeAlias = Cells
"""Cells that are plain strings, with no nulls."""

PIECE_ROWS = 65_536
"""Small enough that a pass over a piece stays in the processor's cache."""
_LEAST_MEAN_CHUNK = 8192
"""Smaller chunks are joined, since the calls on each would cost more than the copy."""
_FEW_BYTES = 2000

INVISIBLE = "\0\x1a\ufeff\u200b\u2060"
SPACES = " \t\r\n\v\f\x85\xa0\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)


def as_text(cells: Sequence[str] | Cells) -> Text:
    """Cells of any type as text that reads back as the same values. Null and NaN are "".

    >>> as_text(pa.array([2.0, 0.1, None])).to_pylist()
    ['2', '0.1', '']
    """
    if not isinstance(cells, Cells):
        try:
            cells = pa.array(cells, pa.string())
        except UnicodeEncodeError:  # half a surrogate pair, as a careless paste leaves
            cells = pa.array([cell.encode(errors="replace").decode() for cell in cells])
    if cells.type != pa.string():
        cells = _typed_as_text(cells)
    return cells.fill_null("") if cells.null_count else cells


def _typed_as_text(cells: Cells) -> Cells:
    type_ = cells.type
    if pa.types.is_dictionary(type_):
        return as_text(cells.cast(type_.value_type))
    if pa.types.is_boolean(type_):
        return pc.if_else(cells, "TRUE", "FALSE")
    if pa.types.is_floating(type_):
        return _floats_as_text(cells.cast(pa.float32()) if type_ == pa.float16() else cells)
    if pa.types.is_timestamp(type_):
        text = cells.cast(pa.timestamp(type_.unit)).cast(pa.string())  # a zone's times become UTC
        needless, mark = (r"(\.0+)?$", "Z") if type_.tz else (r"( 00:00:00)?(\.0+)?$", "")
        return pc.replace_substring_regex(text, needless, mark, max_replacements=1)
    if not pa.types.is_nested(type_):
        try:
            return cells.cast(pa.string())
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # bytes that are not text
            pass
    return as_text([_spelled_out(value) for value in cells.to_pylist()])


def _floats_as_text(cells: Cells) -> Cells:
    text = pc.if_else(pc.is_nan(cells), None, cells).cast(pa.string())
    large = pc.greater_equal(pc.abs(cells), 1e10)
    if cells.type == pa.float64() and pc.any(large).as_py():
        # Arrow would write the id 12345678901 as 1.2345678901e+10.
        whole = pc.and_(pc.equal(pc.floor(cells), cells), pc.less(pc.abs(cells), 1e15))
        digits = pc.if_else(pc.and_(large, whole), cells, None).cast(pa.int64()).cast(pa.string())
        return pc.coalesce(digits, text)
    return text


def _spelled_out(value: object) -> str:
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def joined(text: Text) -> pa.Array:
    if not isinstance(text, pa.ChunkedArray):
        return text
    return text.chunk(0) if text.num_chunks == 1 else text.combine_chunks()


def _has_small_chunks(text: Text) -> bool:
    return isinstance(text, pa.ChunkedArray) and len(text) < text.num_chunks * _LEAST_MEAN_CHUNK


def pieces(text: Text) -> Iterator[tuple[int, pa.Array]]:
    """Arrays of at most PIECE_ROWS cells, each with its first row."""
    if _has_small_chunks(text):
        for start in range(0, len(text), PIECE_ROWS):
            yield start, joined(text.slice(start, PIECE_ROWS))
        return
    start = 0
    for chunk in text.chunks if isinstance(text, pa.ChunkedArray) else [text]:
        for offset in range(0, len(chunk), PIECE_ROWS):
            yield start + offset, chunk.slice(offset, PIECE_ROWS)
        start += len(chunk)


def compacted(text: Text) -> Text:
    """The same cells without small chunks, each of which would cost every later call some time."""
    if _has_small_chunks(text) and text.num_chunks > 1:
        return pa.chunked_array([piece for _, piece in pieces(text)], text.type)
    return text


def bytes_of(text: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The cells' UTF-8 bytes end to end, and the offsets in them where cells start and end."""
    _, offset_buffer, data = text.buffers()
    if not len(text) or data is None:
        return np.zeros(0, np.uint8), np.zeros(len(text) + 1, np.int32)
    offsets = np.frombuffer(offset_buffer, np.int32, len(text) + 1, text.offset * 4)
    return np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def content_of(text: pa.Array) -> bytes:
    """All cells end to end. A quick look there spares most columns a search of every cell."""
    return bytes_of(text)[0].tobytes()


def holds_any(content: bytes, characters: str) -> bool:
    return any(character.encode() in content for character in characters)


def flags(mask: Text) -> np.ndarray:
    return joined(mask).to_numpy(zero_copy_only=False)


def matching(text: pa.Array, pattern: str) -> np.ndarray:
    """Which trimmed cells match a pattern that means the same to Python and to Arrow."""
    if text.nbytes > _FEW_BYTES:
        return flags(pc.match_substring_regex(text, pattern))
    # Arrow compiles the pattern on every call, which would dominate a table of 2,000 columns.
    search = re.compile(pattern, re.ASCII).search
    return np.array([search(cell) is not None for cell in text.to_pylist()], bool)


def is_plain_digits(text: pa.Array) -> bool:
    """Whether the cells hold only digits, points and a leading minus, and so need no search."""
    data, offsets = bytes_of(text)
    if not len(data) or data.min() < ord("-") or data.max() > ord("9") or ord("/") in data:
        return not len(data)
    starts = offsets[:-1][offsets[:-1] < offsets[1:]]
    return np.count_nonzero(data == ord("-")) == np.count_nonzero(data.take(starts) == ord("-"))


def trimmed(text: Text) -> Text:
    return pc.utf8_trim(text, SPACES + INVISIBLE)


def is_blank(text: Text) -> np.ndarray:
    blank = np.empty(len(text), bool)
    for start, piece in pieces(text):
        lengths = np.diff(bytes_of(trimmed(piece) if _may_be_padded(piece) else piece)[1])
        blank[start : start + len(piece)] = lengths == 0
    return blank


def _may_be_padded(text: pa.Array) -> bool:
    """False proves that there is no space of any sort in the cells."""
    data = bytes_of(text)[0]
    return bool(len(data) and (data.min() <= ord(" ") or data.max() >= 128))


def cells_at(cells: Cells, rows: np.ndarray) -> pa.Array:
    """`cells.take(rows)`, without joining every chunk to fetch a few cells."""
    if isinstance(cells, pa.Array) or len(rows) > 64 or cells.type != pa.string():
        return joined(cells.take(rows))
    return pa.array([cells[row].as_py() for row in rows.tolist()], pa.string())


def cells_between(text: Text, rows: np.ndarray) -> Text:
    """The cells of these ascending rows: a view, unless some rows between them are left out."""
    if not len(rows):
        return as_text([])
    span = text.slice(rows[0], rows[-1] - rows[0] + 1)
    if len(span) == len(rows):
        return span
    kept = np.zeros(len(span), bool)
    kept[rows - rows[0]] = True
    return span.filter(kept)


def replaced(cells: Cells, rows: np.ndarray, new: pa.Array) -> Cells:
    """The cells with `new` ones at these different rows."""
    order = np.arange(len(cells))
    order[np.asarray(rows, np.int64)] = len(cells) + np.arange(len(rows))
    return pa.chunked_array([joined(cells), new]).take(order)


def inserted(cells: Cells, before: np.ndarray, new: pa.Array) -> Cells:
    """The cells with each `new` one put before one of these rows, as `np.insert` does."""
    order = np.insert(np.arange(len(cells)), before, len(cells) + np.arange(len(new)))
    return pa.chunked_array([joined(cells), new]).take(order)
