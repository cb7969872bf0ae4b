"""Writes a project file."""

import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from core.files.column_record import column_record
from core.project import Project, blocks
from core.project.model_record import to_record
from core.support.atomic import replacing
from core.support.errors import GainwoodError
from core.support.progress import Progress
from core.support.threads import THREADS, mapped
from core.table.column import Column
from core.table.limits import check_size
from core.table.table import Table
from core.table.text_arrays import Text, joined


def save(project: Project, path: Path, progress: Progress) -> None:
    texts = _Texts()
    manifest: dict[str, Any] = {
        "format": blocks.FORMAT,
        "version": blocks.VERSION,
        "table": texts.record(project.table),
        "test_table": project.test_table and texts.record(project.test_table),
        "settings": asdict(project.settings),
        "colours": dict(project.colours),
        "model": None,
    }
    arrays: dict[str, np.ndarray] = {}
    if project.model:
        facts, arrays = to_record(project.model)
        manifest["model"] = {"table": texts.record(project.model.table), "facts": facts}

    with replacing(path) as temporary_path, zipfile.ZipFile(temporary_path, "w") as archive:
        manifest["texts"] = _write_texts(archive, texts.distinct, progress)
        manifest["arrays"] = {
            name: _write_array(archive, name, array) for name, array in arrays.items()
        }
        # What could not be opened again must not replace what can.
        blocks.check_unpacked_size(manifest)
        content = json.dumps(manifest, indent=1, allow_nan=False)
        if len(content) > blocks.MOST_MANIFEST_BYTES:
            raise GainwoodError("The column names and settings are too long for a project.")
        _write(archive, blocks.MANIFEST, content, zipfile.ZIP_DEFLATED)


class _Texts:
    """Numbers the columns' texts, so that one that several tables share is stored once."""

    def __init__(self) -> None:
        self.distinct: list[Text] = []
        self._number_by_name: dict[str, int] = {}
        self._number_by_identity: dict[int, int] = {}

    def record(self, table: Table) -> list[dict[str, Any]]:
        check_size(table.row_count, len(table.columns))
        records, taken = [], set()
        for column in table.columns:
            number = self._stored(column)
            if number is None or number in taken:
                number = len(self.distinct)
                self.distinct.append(column.text)
                self._number_by_name.setdefault(column.name, number)
                self._number_by_identity.setdefault(id(column.text), number)
            taken.add(number)
            records.append(column_record(column) | {"text": number})
        return records

    def _stored(self, column: Column) -> int | None:
        """A namesake with equal cells, as an undone edit leaves, or the column before a rename."""
        number = self._number_by_name.get(column.name)
        if number is not None and _are_equal(self.distinct[number], column.text):
            return number
        return self._number_by_identity.get(id(column.text))


def _are_equal(first: Text, second: Text) -> bool:
    return first is second or pa.chunked_array(first).equals(pa.chunked_array(second))


def _write_texts(
    archive: zipfile.ZipFile, texts: list[Text], progress: Progress
) -> list[dict[str, Any]]:
    def packed(cells: Text) -> tuple[int, pa.Buffer]:
        block = blocks.block_of(joined(cells))
        return len(block), blocks.pack(block)

    records = []
    for number, text in enumerate(texts):
        progress(number / len(texts), "Saving the columns")
        starts = range(0, len(text), blocks.BLOCK_ROWS)
        parts = [text.slice(start, blocks.BLOCK_ROWS) for start in starts]
        sizes: list[int] = []
        for size, content in mapped(packed, parts, min(THREADS, len(parts))):
            _write(archive, blocks.text_entry(number, len(sizes)), memoryview(content))
            sizes.append(size)
        records.append({"rows": len(text), "block_bytes": sizes})
    return records


def _write_array(archive: zipfile.ZipFile, name: str, array: np.ndarray) -> dict[str, Any]:
    array = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
    _write(archive, blocks.array_entry(name), memoryview(blocks.pack(array.view(np.uint8))))
    return {"type": array.dtype.str, "bytes": array.nbytes}


def _write(
    archive: zipfile.ZipFile, name: str, content: Any, method: int = zipfile.ZIP_STORED
) -> None:
    # Without the time of day, the same project is the same bytes.
    archive.writestr(zipfile.ZipInfo(name), content, method)
