"""Writes a project file."""

import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from core.files.column_record import column_record
from core.project import blocks
from core.project.model_record import store_shown, store_training
from core.project.project import Project
from core.project.visible import bare_model, visible_part
from core.support.atomic import replacing
from core.support.errors import GainwoodError
from core.support.progress import Progress
from core.support.threads import THREADS, mapped
from core.table.limits import check_size
from core.table.table import Table
from core.table.text_arrays import Cells, as_text, joined


def save(project: Project, path: Path, progress: Progress) -> None:
    outdated_by, project = project.outdated_by, visible_part(project)
    texts: list[Cells] = []

    def record(table: Table) -> list[dict[str, Any]]:
        check_size(table.row_count, len(table.columns))
        numbered = enumerate(table.columns, len(texts))
        texts.extend(column.cells for column in table.columns)
        return [column_record(column) | {"text": number} for number, column in numbered]

    manifest: dict[str, Any] = {
        "format": blocks.FORMAT,
        "version": blocks.VERSION,
        "table": record(project.table),
        "test_table": project.test_table and record(project.test_table),
        "settings": asdict(project.settings),
        "colours": dict(project.colours),
        "model": None,
    }
    arrays: dict[str, np.ndarray] = {}
    if model := project.model:
        manifest["model"] = {
            "shown": store_shown(bare_model(model, project.table), arrays),
            "facts": model.source and store_training(model, arrays),
            "outdated_by": outdated_by,
        }

    with replacing(path) as temporary_path, zipfile.ZipFile(temporary_path, "w") as archive:
        manifest["texts"] = _write_texts(archive, texts, progress)
        manifest["arrays"] = {
            name: _write_array(archive, name, array) for name, array in arrays.items()
        }
        # What could not be opened again must not replace what can.
        blocks.check_unpacked_size(manifest)
        content = json.dumps(manifest, indent=1, allow_nan=False)
        if len(content) > blocks.MOST_MANIFEST_BYTES:
            raise GainwoodError("The column names and settings are too long for a project.")
        _write(archive, blocks.MANIFEST, content, zipfile.ZIP_DEFLATED)


def _write_texts(
    archive: zipfile.ZipFile, texts: list[Cells], progress: Progress
) -> list[dict[str, Any]]:
    def packed(cells: Cells) -> tuple[int, pa.Buffer]:
        block = blocks.block_of(joined(as_text(cells)))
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
