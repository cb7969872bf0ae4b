"""Reads a project file, and trusts nothing in it."""

import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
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
from core.project.keeping import MOST_KEPT, find_kept, keep
from core.project.model_record import load_shown, load_training
from core.project.origin import load_origin
from core.project.project import Project
from core.support.errors import GainwoodError
from core.support.plain import demand, typed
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
        stored, kept_records = manifest["model"] or {}, manifest.get("kept", [])
        demand(len(kept_records) <= MOST_KEPT)
        records = [manifest["table"], manifest["test_table"]]
        records += [each.get("table") for each in (stored, *kept_records)]
        table, test_table, *own_tables = _read_tables(
            archive, manifest["texts"], records, portion(progress, 0.0, 0.7 if stored else 1.0)
        )
        if table is None or not all(map(is_colour, manifest["colours"].values())):
            raise ValueError("the table or a colour is missing")

        def model_of(record: Any, number: int, with_rows: bool) -> Model:
            """Number 0 is the tree on show. In version 1, that has its training alone."""
            own, share = own_tables[number] or table, 0.3 / len(own_tables)
            arrays = _Arrays(archive, manifest, blocks.kept_prefix(number - 1) * bool(number))
            if record["facts"] and (with_rows or "shown" not in record):
                step = portion(progress, 0.7 + share * number, 0.7 + share * (number + 1))
                return load_training(own, test_table, record["facts"], arrays, step)
            return load_shown(record["shown"], arrays, own).ready()

        origin = manifest.get("origin") and load_origin(manifest["origin"], path.parent)
        settings = typed(Settings, manifest["settings"])
        project = Project(table, settings, None, test_table, manifest["colours"], origin or None)
        for number, record in enumerate(kept_records, 1):
            model = model_of(record, number, with_rows=True)
            project = keep(replace(project, model=model), typed(str, record["name"]))
        if stored.get("kept_as") is not None:
            return replace(project, model=find_kept(project, stored["kept_as"]).model)
        return replace(project, model=model_of(stored, 0, with_rows) if stored else None)


def load_tree(path: Path, progress: Progress, name: str | None) -> tuple[Model | None, list[str]]:
    with _opened(path) as (archive, manifest):
        for number, record in enumerate(manifest.get("kept", [])):
            if record["name"] == name:
                arrays = _Arrays(archive, manifest, blocks.kept_prefix(number))
                return load_shown(record["shown"], arrays), []
        if name is None and (stored := manifest["model"]) and "shown" in stored:
            model = load_shown(stored["shown"], _Arrays(archive, manifest, ""))
            return model, list(typed(tuple[str, ...], stored["outdated_by"]))
    project = load(path, progress, with_rows=False)
    return project.model if name is None else find_kept(project, name).model, project.outdated_by


def kept_names(path: Path) -> list[str]:
    try:
        with _opened(path) as (_, manifest):
            return [typed(str, record["name"]) for record in manifest.get("kept", [])]
    except GainwoodError:
        return []


class _Arrays(Mapping[str, np.ndarray]):
    """The arrays whose names have a prefix. Each is unpacked when it is asked for."""

    def __init__(self, archive: zipfile.ZipFile, manifest: dict[str, Any], prefix: str) -> None:
        self._archive, self._records, self._prefix = archive, manifest["arrays"], prefix

    def __getitem__(self, name: str) -> np.ndarray:
        return _read_array(self._archive, self._prefix + name, self._records[self._prefix + name])

    def __iter__(self) -> Iterator[str]:
        return (n.removeprefix(self._prefix) for n in self._records if n.startswith(self._prefix))

    def __len__(self) -> int:
        return sum(1 for _ in self)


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
    wanted: dict[int, dict[ColumnStyle, None]] = {}
    for number, choices in chain.from_iterable(filter(None, layouts)):
        wanted.setdefault(number, {})[choices.style] = None

    def read(number: int) -> dict[ColumnStyle, Column]:
        style, *others = wanted[number]
        column = Column.from_text("", _read_text(archive, number, texts[number]), style)
        return {style: column} | {other: column.with_style(other) for other in others}

    columns = {}
    threads = THREADS if any(texts[n]["rows"] > blocks.BLOCK_ROWS for n in wanted) else 1
    for number, by_style in zip(wanted, mapped(read, list(wanted), threads), strict=True):
        columns[number] = by_style
        progress(len(columns) / len(wanted), "Reading the columns")

    built = {
        layout: Table(
            tuple(
                columns[number][style].with_name(name).with_role(role, reason)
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
