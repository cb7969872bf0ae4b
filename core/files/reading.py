"""Opens a file or the clipboard's text as a table.

Each format becomes a grid of text, the table is found within the grid, and its columns are typed.
A format's libraries are imported when it is first read.
"""

import re
import stat
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow

from core.files.column_record import restore
from core.files.read_options import ReadOptions
from core.files.readers.assembly import assemble
from core.files.readers.fields import split_fields
from core.files.readers.framing import frame_table
from core.files.readers.grid import ColumnStack, Grid
from core.support.errors import GainwoodError
from core.support.progress import Progress, paced, portion, silent
from core.table.column import Column
from core.table.limits import check_bytes, check_size
from core.table.notices import table_notices
from core.table.style import Notice
from core.table.table import Table
from core.table.target import likely_targets
from core.table.text_arrays import Text, compacted

__all__ = [
    "READABLE_SUFFIXES",
    "Notice",
    "ReadOptions",
    "Reading",
    "ranked_targets",
    "read_clipboard",
    "read_table",
    "split_clipboard",
]

READABLE_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".data", ".dat", ".tab", ".arff", ".xlsx", ".xlsm", ".xls", ".ods"),
    *(".parquet", ".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"),
)

_DETECT = ReadOptions()
_PASTED_BATCH_CELLS = 400_000
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
_STATISTICS_SIGNATURES = {
    ".sav": rb"\$FL[23]",
    ".por": rb"(?s).{0,80}SPSS PORT FILE",
    ".dta": rb"<stata_dta>|[h-s][\x01\x02]\x01",
    ".sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    ".xpt": rb"HEADER RECORD\*{7}LIB",
}
_ARFF_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%.*)*+@relation\s", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    table: Table
    options: ReadOptions
    """As they were resolved. Reading the file with these gives the same table."""
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    """Those about the file (`column` is None), then those about its columns."""
    path: Path | None = None
    skipped: tuple[str, ...] = ()
    """What else the file or its sheet holds, such as "1 total row". Empty if the table is all."""
    customary_target: str | None = None
    """The column where the file's format usually has the target."""


def ranked_targets(columns: Sequence[Column], reading: Reading | None) -> list[Column]:
    """The likeliest targets first, on the same evidence as when the file was opened."""
    if reading is None or reading.path is None:
        return likely_targets(columns)
    return likely_targets(columns, reading.customary_target, reading.path.stem)


def read_table(path: Path, options: ReadOptions = _DETECT, progress: Progress = silent) -> Reading:
    progress(0, "Reading the file")
    try:
        grid = _read_grid(path, options, portion(progress, 0, 0.6))
        grid.file_name = path.stem
        reading = _reading(grid, portion(progress, 0.6, 1), path.suffix.lower() == ".tab")
        return replace(reading, path=path)
    except MemoryError as error:
        raise GainwoodError(f"There is not enough memory to read {path.name}.") from error


def read_clipboard(text: str, progress: Progress = silent) -> Reading:
    """Cells copied from a spreadsheet, or the text of a CSV file, as a whole table."""
    from core.files.readers.delimited import read_delimited

    if not text or text.isspace():
        raise GainwoodError("The clipboard is empty. Copy a table, with its header, first.")
    options = ReadOptions(separator="\t" if "\t" in text else None, encoding="utf-8")
    grid = read_delimited(text.encode(errors="replace"), options, portion(progress, 0, 0.6))
    return _reading(grid, portion(progress, 0.6, 1))


def split_clipboard(text: str, progress: Progress = silent) -> list[Text]:
    """Cells copied from a spreadsheet, exactly as they are, in columns of equal length."""
    stack, rows, cells = ColumnStack(), [], 0
    for row in paced(split_fields(text, "\t"), text.count("\n"), progress, "Pasting"):
        rows.append(row)
        if (cells := cells + len(row)) >= _PASTED_BATCH_CELLS:
            stack.add_rows(rows)
            rows, cells = [], 0
    stack.add_rows(rows)
    return stack.columns()


def _read_grid(path: Path, options: ReadOptions, progress: Progress) -> Grid:
    """The content picks the format, since programs often save text under the name .xls."""
    suffix = path.suffix.lower()
    if _read_bytes(path, 5).startswith(b"PAR1" if suffix == ".parquet" else b"PAR1\x15"):
        from core.files.readers.parquet_files import read_parquet

        return read_parquet(path, progress)
    data = _read_bytes(path)
    if data.startswith(_WORKBOOK_SIGNATURES):
        from core.files.readers.workbooks import read_workbook

        return read_workbook(data, options, progress)
    for format, signature in _STATISTICS_SIGNATURES.items():
        if re.match(signature, data):
            from core.files.readers.statistics_files import read_statistics

            return read_statistics(data, format, path, options.encoding, progress)
    if suffix == ".arff" or _ARFF_START.match(data):
        from core.files.readers.arff_files import read_arff

        return read_arff(data, options, progress)
    from core.files.readers.delimited import read_delimited

    return read_delimited(data, options, progress, may_be_spaces=suffix not in (".tsv", ".tab"))


def _read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        facts = path.stat()
        if not stat.S_ISREG(facts.st_mode):
            raise GainwoodError(f"{path.name or path} is a folder or a device, not a file.")
        check_bytes(facts.st_size)
        with path.open("rb") as file:
            data = file.read(most)
    except FileNotFoundError as error:
        raise GainwoodError(f"The file {path} does not exist.") from error
    except OSError as error:
        raise GainwoodError(f"{path.name} can't be read: {error.strerror}.") from error
    if not data:
        raise GainwoodError("The file is empty.")
    return data


def _reading(grid: Grid, progress: Progress, expects_orange: bool = False) -> Reading:
    for position, text in enumerate(grid.columns):
        progress(0, "Finding the table")
        grid.columns[position] = compacted(text)
    pyarrow.default_memory_pool().release_unused()  # before the values need as much again
    if grid.names is None:
        frame_table(grid, expects_orange)
    if not grid.columns:
        raise GainwoodError("The file is empty.")
    check_size(grid.row_count, len(grid.columns))
    table = assemble(grid, progress)
    if grid.saved_choices:
        table = restore(table, grid.saved_choices)
    pyarrow.default_memory_pool().release_unused()
    notices = [Notice(text) for text in grid.notices]
    notices += table_notices(table)
    return Reading(
        table,
        grid.options,
        grid.sheets,
        tuple(notices),
        skipped=tuple(grid.skipped),
        customary_target=grid.likely_target,
    )
