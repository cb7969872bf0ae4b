"""Reads a project file, and trusts nothing in it."""

import json
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from core import __version__
from core.drawing.palette import is_colour
from core.files.column_record import Choices, read_records
from core.model.model import Model
from core.model.settings import Settings
from core.project import blocks
from core.project.model_record import Arrays, load_shown, load_training
from core.project.project import Project
from core.support.errors import GainwoodError
from core.support.plain import typed
from core.support.progress import Progress, portion
from core.support.threads import THREADS, mapped
from core.table.column import Column, ColumnStyle
from core.table.limits import check_size
from core.table.table import Table

_SIGNS_OF_DAMAGE = (
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,  # a seek to before the file's start
    RuntimeError,  # nested too deeply, or a kind of zip entry that is never written
    TypeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)


def load(path: Path, progress: Progress, with_rows: bool) -> Project:
    with _opened(path) as (archive, manifest):
        stored = manifest["model"] or {}
        # Version 1 has no tree on show, but a table of its own to count the tree's rows from.
        records = [manifest["table"], manifest["test_table"], stored.get("table")]
        table, test_table, trained_on = _read_tables(
            archive, manifest["texts"], records, portion(progress, 0.0, 0.7 if stored else 1.0)
        )
        if table is None or not all(map(is_colour, manifest["colours"].values())):
            raise ValueError("the table or a colour is missing")
        model = None
        if trained_on or (with_rows and stored.get("facts")):
            arrays, step = _read_arrays(archive, manifest, ""), portion(progress, 0.7, 1)
            model = load_training(trained_on or table, test_table, stored["facts"], arrays, step)
        elif stored:
            model = load_shown(stored["shown"], _read_arrays(archive, manifest, "shown")).ready()
        settings = typed(Settings, manifest["settings"])
        return Project(table, settings, model, test_table, manifest["colours"])


def load_tree(path: Path, progress: Progress) -> tuple[Model | None, list[str]]:
    with _opened(path) as (archive, manifest):
        if (stored := manifest["model"]) and "shown" in stored:
            model = load_shown(stored["shown"], _read_arrays(archive, manifest, "shown"))
            return model, list(typed(tuple[str, ...], stored["outdated_by"]))
    project = load(path, progress, with_rows=False)
    return project.model, project.outdated_by


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    """The archive and its manifest. Whatever goes wrong in reading them becomes a sentence."""
    try:
        file = path.open("rb")
    except OSError as error:
        cause = "there is no such file" if isinstance(error, FileNotFoundError) else error.strerror
        raise GainwoodError(f"Could not open {path.name}: {str(cause).lower()}.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            yield archive, _read_manifest(archive)
    except GainwoodError as error:
        raise GainwoodError(f"Could not open {path.name}. {error}") from error
    except _SIGNS_OF_DAMAGE as error:
        raise GainwoodError(f"{path.name} is damaged, or is not a Gainwood project.") from error


def _read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    content = _entry(archive, blocks.MANIFEST, blocks.MOST_MANIFEST_BYTES)
    manifest = json.loads(content, parse_float=_finite, parse_constant=_finite)
    version = manifest["version"]
    if manifest["format"] != blocks.FORMAT or type(version) is not int or version < 1:
        raise ValueError("another kind of file")
    if version > blocks.VERSION:
        raise GainwoodError(
            f"It was saved by a newer Gainwood, in format {version}, and Gainwood {__version__} "
            f"reads up to format {blocks.VERSION}. Update Gainwood to open it."
        )
    blocks.check_unpacked_size(manifest)
    return manifest


def _finite(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError("a number is not finite")
    return float(text)


def _read_tables(
    archive: zipfile.ZipFile, texts: list[Any], tables: list[Any], progress: Progress
) -> list[Table | None]:
    """Tables share the columns that they shared when saved, and equal ones are one object."""
    layouts = [None if records is None else _layout(records, texts) for records in tables]
    wanted = list(dict.fromkeys((n, c.style) for layout in layouts for n, c in layout or ()))

    def read(source: tuple[int, ColumnStyle]) -> Column:
        number, style = source
        return Column.from_text("", _read_text(archive, number, texts[number]), style)

    columns = {}
    large = any(texts[number]["rows"] > blocks.BLOCK_ROWS for number, _ in wanted)
    for source, column in zip(wanted, mapped(read, wanted, THREADS if large else 1), strict=True):
        columns[source] = column
        progress(len(columns) / len(wanted), "Reading the columns")

    built = {
        layout: Table(
            tuple(
                columns[number, style].with_name(name).with_role(role, reason)
                for number, (name, style, role, reason) in layout
            )
        )
        for layout in layouts
        if layout is not None
    }
    return [None if layout is None else built[layout] for layout in layouts]


def _layout(records: Any, texts: list[Any]) -> tuple[tuple[int, Choices], ...]:
    numbers = [record["text"] for record in records]
    known = all(type(number) is int and 0 <= number < len(texts) for number in numbers)
    if not known or len(set(numbers)) < len(numbers):
        raise ValueError("a column has no text of its own")
    (rows,) = {texts[number]["rows"] for number in numbers} or {0}
    if rows < 0:
        raise ValueError("a count is negative")
    check_size(rows, len(numbers))
    return tuple(zip(numbers, read_records(records), strict=True))


def _read_text(archive: zipfile.ZipFile, number: int, record: Any) -> pa.ChunkedArray:
    rows = record["rows"]
    spans = zip(range(0, rows, blocks.BLOCK_ROWS), record["block_bytes"], strict=True)
    chunks = [
        blocks.cells_of(
            _unpacked(archive, blocks.text_entry(number, block), size),
            min(rows - start, blocks.BLOCK_ROWS),
        )
        for block, (start, size) in enumerate(spans)
    ]
    return pa.chunked_array(chunks or [[]], pa.string())


def _read_arrays(archive: zipfile.ZipFile, manifest: dict[str, Any], prefix: str) -> Arrays:
    wanted = (item for item in manifest["arrays"].items() if item[0].startswith(prefix))
    return {name: _read_array(archive, name, record) for name, record in wanted}


def _read_array(archive: zipfile.ZipFile, name: str, record: Any) -> np.ndarray:
    if record["type"] not in blocks.ARRAY_TYPES:
        raise ValueError("an array is of an unknown type")
    content = _unpacked(archive, blocks.array_entry(name), record["bytes"])
    if record["type"] == "|b1":
        return np.frombuffer(content, np.uint8) != 0
    return np.frombuffer(content, record["type"])


def _unpacked(archive: zipfile.ZipFile, name: str, size: int) -> pa.Buffer:
    return blocks.unpack(_entry(archive, name, 2 * size + 1024), size)


def _entry(archive: zipfile.ZipFile, name: str, most_bytes: int) -> bytes:
    entry = archive.getinfo(name)
    bounded = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if not bounded or entry.file_size > most_bytes:
        raise ValueError("an entry is larger than it can be")
    with archive.open(entry) as content:
        return content.read(entry.file_size + 1)  # reaching the end checks the checksum
