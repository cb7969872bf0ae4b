"""Turns columns of text into lines of a file, many rows at a time and on several threads."""

from collections.abc import Callable, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from core.support.progress import Progress
from core.support.threads import THREADS, mapped
from core.table.text_arrays import Text, bytes_of

_BATCH_CELLS = 400_000
_BATCH_BYTES = 1 << 23
_THREADS = min(THREADS, 4)


def in_batches(
    texts: Sequence[Text], lines_of: Callable[[slice], pa.Array], progress: Progress
) -> Iterator[memoryview]:
    """The bytes of `lines_of(rows)` for one range of these columns' rows after another."""
    row_count, size = len(texts[0]), sum(text.nbytes for text in texts)
    batches = max(row_count * len(texts) // _BATCH_CELLS, size // _BATCH_BYTES) + 1
    step = row_count // batches + 1
    parts = [slice(at, min(at + step, row_count)) for at in range(0, row_count, step)]
    for rows, lines in zip(parts, mapped(lines_of, parts, _THREADS), strict=True):
        progress(rows.start / row_count, "Writing the rows")
        yield bytes_of(lines)[0].data


def concatenated(*parts: pa.Array | str, between: str = "") -> pa.Array:
    return pc.binary_join_element_wise(*parts, between)
