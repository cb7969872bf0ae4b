"""The parts of a project file that saving and loading must agree on."""

from typing import Any

import numpy as np
import pyarrow as pa

from core.support.errors import GainwoodError
from core.table.text_arrays import bytes_of

FORMAT = "gainwood project"
VERSION = 2
MANIFEST = "project.json"
BLOCK_ROWS = 65_536
ARRAY_TYPES = ("|b1", "|u1", "<i4", "<i8", "<f8")
MOST_MANIFEST_BYTES = 64 << 20
MOST_UNPACKED_BYTES = 8 << 30

_LENGTH = np.dtype("<u4")


def text_entry(text: int, block: int) -> str:
    return f"texts/{text}/{block}.zst"


def array_entry(name: str) -> str:
    return f"arrays/{name}.zst"


def kept_prefix(number: int) -> str:
    return f"kept{number}/"


def pack(content: Any) -> pa.Buffer:
    return pa.Codec("zstd", compression_level=1).compress(content)


def unpack(packed: bytes, size: int) -> pa.Buffer:
    """Exactly `size` bytes, whatever the packed data says of itself."""
    try:
        return pa.decompress(packed, size, "zstd")
    except OSError as error:
        raise ValueError("a block does not unpack") from error


def block_of(cells: pa.Array) -> np.ndarray:
    """Each cell's length in bytes, then the cells end to end."""
    content, offsets = bytes_of(cells)
    return np.concatenate([np.diff(offsets).astype(_LENGTH).view(np.uint8), content])


def cells_of(block: pa.Buffer, count: int) -> pa.Array:
    offsets = np.zeros(count + 1, np.int64)
    np.cumsum(np.frombuffer(block, _LENGTH, count), out=offsets[1:])
    content = block.slice(count * _LENGTH.itemsize)
    if offsets[-1] != len(content) or offsets[-1] > np.iinfo(np.int32).max:
        raise ValueError("the cells' lengths do not add up")
    buffers = [None, pa.py_buffer(offsets.astype(np.int32)), content]
    cells = pa.Array.from_buffers(pa.string(), count, buffers)
    if np.frombuffer(content, np.uint8).max(initial=0) > 127:
        cells.validate(full=True)
    return cells


def check_unpacked_size(manifest: dict[str, Any]) -> None:
    sizes = [size for text in manifest["texts"] for size in text["block_bytes"]]
    sizes += [array["bytes"] for array in manifest["arrays"].values()]
    if not all(type(size) is int and size >= 0 for size in sizes):
        raise ValueError("a size is not a count")
    if sum(sizes) > MOST_UNPACKED_BYTES:
        raise GainwoodError(
            f"A project may hold {MOST_UNPACKED_BYTES >> 30} GiB of cells, and this one holds more."
        )
