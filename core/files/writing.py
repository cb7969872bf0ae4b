"""Saves a table as CSV, TSV, xlsx or Parquet, so that it reopens with the same values."""

import re
import zipfile
import zlib
from pathlib import Path
from pkgutil import resolve_name

from core.support.atomic import replacing
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.support.wording import counted, listed
from core.table.table import Table

_WRITERS = {  # imported on first use, to keep launch fast
    ".csv": "csv_writing:write_csv",
    ".tsv": "csv_writing:write_tsv",
    ".xlsx": "xlsx_writing:write_xlsx",
    ".parquet": "parquet_writing:write_parquet",
}
WRITABLE_SUFFIXES = tuple(_WRITERS)

_SHEET_PART = re.compile(r"xl/(work|chart)sheets/[^/]+\.xml")
_FORMULA_END = re.compile(rb"f>(?<=[/:]f>)")  # starting on fixed letters makes the search fast
_OTHER_PARTS = {
    "charts": "xl/charts/",
    "pictures": "xl/media/",
    "pivot tables": "xl/pivotTables/",
    "comments": "xl/comments",
}


def write_table(table: Table, path: Path, progress: Progress = silent) -> None:
    """Write the table whole or not at all, in the format that the extension names."""
    check_table_name(path)
    if not table.columns:
        raise GainwoodError("The table has no columns to save.")
    write = resolve_name(f"core.files.writers.{_WRITERS[path.suffix.lower()]}")
    with replacing(path) as temporary_path:
        write(table, temporary_path, progress)


def check_table_name(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise GainwoodError(
            f"The name {path.name} does not say how to save the table. "
            f"End it with {listed(WRITABLE_SUFFIXES, 'or')}."
        )


def what_overwriting_loses(path: Path, progress: Progress = silent) -> str | None:
    """A sentence on what the workbook at `path` holds besides one sheet of values, if anything.

    It may read the whole workbook, so call it off the interface thread.
    """
    if path.suffix.lower() != ".xlsx" or not path.is_file():
        return None
    try:
        with zipfile.ZipFile(path) as workbook:
            losses = _beyond_one_table(workbook, progress)
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
        return f"{path.name} cannot be looked into, and replacing it would lose whatever it holds."
    return f"Replacing {path.name} would lose its {listed(losses)}." if losses else None


def _beyond_one_table(workbook: zipfile.ZipFile, progress: Progress) -> list[str]:
    parts = workbook.namelist()
    sheets = [part for part in parts if _SHEET_PART.fullmatch(part)]
    losses = [counted(len(sheets), "sheet")] if len(sheets) > 1 else []
    if "xl/calcChain.xml" in parts or any(_has_formula(workbook, s, progress) for s in sheets):
        losses.append("formulas")
    for content, prefix in _OTHER_PARTS.items():
        if any(part.startswith(prefix) for part in parts):
            losses.append(content)
    return losses


def _has_formula(workbook: zipfile.ZipFile, sheet: str, progress: Progress) -> bool:
    with workbook.open(sheet) as xml:
        tail = b""
        while block := xml.read(1 << 20):
            progress(xml.tell() / workbook.getinfo(sheet).file_size, "Looking into the old file")
            if _FORMULA_END.search(tail + block):
                return True
            tail = block[-2:]
    return False
