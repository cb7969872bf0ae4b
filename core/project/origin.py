"""The file that a project's table was read from, and how a saved project names it."""

from __future__ import annotations

import os
import zlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any

from core.files.read_options import ReadOptions
from core.support.plain import demand, typed

if TYPE_CHECKING:
    from core.files.reading import Reading
    from core.table.table import Table


@dataclass(frozen=True)
class Origin:
    path: Path
    options: ReadOptions
    columns: tuple[tuple[int, str | None], ...]
    """For each of the file's columns, its `name_tag` and its name in the table: None if deleted."""
    edited: bool = False
    """Whether the table has cells or rows of the user's own, which a reload may drop."""
    is_foreign: bool = field(default=False, compare=False)
    """Whether only a project file names it, and it lies outside that project's folder."""

    @classmethod
    def of(cls, reading: Reading, encoding: str | None = None) -> Origin | None:
        """`encoding` is the one that the user chose. A detected one may not suit the next file."""
        if reading.path is None:
            return None
        options = replace(reading.options, encoding=encoding, needed_columns=())
        names = (column.name for column in reading.table.columns)
        return cls(reading.path.absolute(), options, tuple((name_tag(n), n) for n in names))

    @property
    def names(self) -> list[str]:
        """The table's columns that come from the file."""
        return [name for _, name in self.columns if name is not None]

    def after_edit(self, before: Table, after: Table) -> Origin:
        renamed = renamed_columns(before, after)
        old = {column.name: column.cells for column in before.columns}
        names = {column.name for column in after.columns}
        columns = ((tag, name and renamed.get(name, name)) for tag, name in self.columns)
        edited = before.row_count != after.row_count or any(
            old.get(c.name, c.cells) is not c.cells for c in after.columns if not c.derivation
        )
        return replace(
            self,
            columns=tuple((tag, name if name in names else None) for tag, name in columns),
            edited=self.edited or edited,
        )


def renamed_columns(before: Table, after: Table) -> dict[str, str]:
    """The new name by the old, for each column that an edit renamed."""
    names = {column.name for column in after.columns}
    pairs = zip(before.columns, after.columns, strict=False)
    same = len(before.columns) == len(after.columns)
    return {a.name: b.name for a, b in pairs if same and a.cells is b.cells and a.name not in names}


def name_tag(name: str) -> int:
    """Enough to know a deleted or renamed column again in the file, and too little to spell it."""
    return zlib.crc32(name.encode()) & 0xFFFF


def origin_record(origin: Origin, folder: Path, is_private: bool) -> dict[str, Any]:
    """For a project in `folder`. Unless it `is_private`, the path says nothing of this computer.

    A way that leads through the top of a disk, or into the user's home from outside it, would be
    an absolute path in all but name. Only the file's name is kept then.
    """
    folder, path = folder.resolve(), origin.path.parent.resolve() / origin.path.name
    shared = next((each for each in path.parents if folder.is_relative_to(each)), None)
    home = Path.home().resolve()
    is_telling = shared is not None and (
        shared == shared.parent or (path.is_relative_to(home) and not shared.is_relative_to(home))
    )
    way = path.name
    if shared is not None and (is_private or not is_telling):
        way = Path(os.path.relpath(path, folder)).as_posix()
    options = asdict(origin.options)
    return {"path": way, "options": options, "columns": origin.columns, "edited": origin.edited}


def load_origin(record: dict[str, Any], folder: Path) -> Origin:
    """It does not touch the file. Raises ValueError unless the record is sound."""
    way, folder = record["path"], folder.resolve()
    demand(way and "\0" not in way and not PureWindowsPath(way).root and not Path(way).anchor)
    path = Path(os.path.normpath(folder / way))
    options = typed(ReadOptions, record["options"])
    demand((options.header_row or 0) >= 0)
    return Origin(
        path,
        options,
        typed(tuple[tuple[int, str | None], ...], record["columns"]),
        typed(bool, record["edited"]),
        is_foreign=not path.is_relative_to(folder),
    )
