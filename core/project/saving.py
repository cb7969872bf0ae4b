"""Writes a project file."""

import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from core.files.column_record import column_record
from core.model.model import Model
from core.project import blocks
from core.project.keeping import last_table
from core.project.model_record import store_shown, store_training
from core.project.origin import origin_record
from core.project.project import ON_SHOW, Project
from core.project.visible import bare_model, visible_part
from core.support.atomic import replacing
from core.support.errors import GainwoodError
from core.support.progress import Progress
from core.support.threads import THREADS, mapped
from core.table.limits import check_size
from core.table.table import Table
from core.table.text_arrays import Cells, as_text, joined


def save(project: Project, path: Path, progress: Progress, is_private: bool) -> None:
    outdated_by, project = project.outdated_by, visible_part(project, progress)
    table, origin = project.table, project.origin
    texts: list[Cells] = []
    arrays: dict[str, np.ndarray] = {}

    def layout(table: Table, first_text: int) -> list[dict[str, Any]]:
        numbered = enumerate(table.columns, first_text)
        return [column_record(column) | {"text": number} for number, column in numbered]

    def record(table: Table) -> list[dict[str, Any]]:
        check_size(table.row_count, len(table.columns))
        texts.extend(column.cells for column in table.columns)
        return layout(table, len(texts) - len(table.columns))

    def model_record(model: Model, prefix: str, with_training: bool = True) -> dict[str, Any]:
        own: dict[str, np.ndarray] = {}
        roles = last_table(model)  # it has the project's cells
        stored = {
            "shown": store_shown(bare_model(model, table), own),
            "facts": store_training(model, own) if model.source and with_training else None,
            "table": None if roles is None or roles is table else layout(roles, 0),
        }
        arrays.update((prefix + name, array) for name, array in own.items())
        return stored

    shown_name = project.shown_name
    manifest: dict[str, Any] = {
        "format": blocks.FORMAT,
        "version": blocks.VERSION,
        "table": record(table),
        "test_table": project.test_table and record(project.test_table),
        "settings": asdict(project.settings),
        "colours": dict(project.colours),
        "origin": origin and origin_record(origin, path.parent, is_private),
        "model": None,
        "kept": [
            {"name": kept.name, **model_record(kept.model, blocks.kept_prefix(number))}
            for number, kept in enumerate(project.kept)
        ],
    }
    if project.model:
        stored = model_record(project.model, "", with_training=shown_name == ON_SHOW)
        kept_as = None if shown_name == ON_SHOW else shown_name
        manifest["model"] = stored | {"outdated_by": outdated_by, "kept_as": kept_as}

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
