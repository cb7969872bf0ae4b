"""Saves a table as CSV, TSV, xlsx or Parquet, with every cell as it is."""

import re
import zipfile
import zlib
from pathlib import Path

from core.files.column_record import AS_WRITTEN, WORKBOOK_PART
from core.files.reading import Reading
from core.support.atomic import replacing
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.support.wording import counted, listed
from core.table.table import Table

WRITABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SHEET_PART = re.compile(r"xl/(work|chart)sheets/[^/]+\.xml")
_OTHER_PARTS = {
    "charts": "xl/charts/",
    "pictures": "xl/media/",
    "drawings": "xl/drawings/drawing",
    "pivot tables": "xl/pivotTables/",
    "comments": "xl/comments",
    "macros": "xl/vbaProject",
    "queries": "xl/connections",
}
_SHEET_TAGS = {
    "formulas": "f",
    "links": "hyperlinks",
    "merged cells": "mergeCells",
    "data validation": "dataValidations",
    "conditional formats": "conditionalFormatting",
}
_UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)
_SECOND_FORMAT = re.compile(rb'cellXfs count="(?![01]")')


def write_table(
    table: Table, path: Path, progress: Progress = silent, *, reading: Reading | None = None
) -> None:
    """Write the table whole or not at all, in the format that the extension names.

    Given the `reading` that the table came from, a CSV file keeps its source's semicolons or bars:
    they tell a spreadsheet where the columns end, and Gainwood what 1.200 means.
    """
    check_table_name(path)
    if not table.columns:
        raise GainwoodError("The table has no columns to save.")
    suffix = path.suffix.lower()
    with replacing(path) as temporary_path:  # each format's library is imported on first use
        if suffix == ".xlsx":
            from core.files.writers.xlsx_writing import write_xlsx

            write_xlsx(table, temporary_path, progress)
        elif suffix == ".parquet":
            from core.files.writers.parquet_writing import write_parquet

            write_parquet(table, temporary_path, progress)
        else:
            from core.files.writers.csv_writing import write_texts

            former = (reading and reading.options.separator) or ","
            separator = "\t" if suffix == ".tsv" else former if former in ";|" else ","
            cells = {column.name: column.cells for column in table.columns}
            write_texts(cells, temporary_path, progress, separator)


def check_table_name(path: Path) -> None:
    if path.suffix.lower() not in WRITABLE_SUFFIXES:
        raise GainwoodError(
            f"The name {path.name} does not say how to save the table. "
            f"End it with {listed(WRITABLE_SUFFIXES, 'or')}."
        )


def what_overwriting_loses(
    path: Path, progress: Progress = silent, *, reading: Reading | None = None
) -> str | None:
    """A sentence on what the file at `path` holds besides one table of values, if anything.

    If `reading` is of that same file, the parts that it skipped and the cells' formats count too.
    This may read a whole workbook, so call it off the interface thread.
    """
    if not path.is_file():
        return None
    source = reading if reading and reading.path and _are_one_file(path, reading.path) else None
    losses = list(source.skipped) if source else []
    if path.suffix.lower() in _WORKBOOK_SUFFIXES or (source and source.sheets):
        try:
            with zipfile.ZipFile(path) as workbook:
                losses += _beyond_values(workbook, source is not None, progress)
        except _UNREADABLE:
            return f"{path.name} cannot be looked into, and replacing it would lose what it holds."
    return f"Replacing {path.name} would lose its {listed(losses)}." if losses else None


def _are_one_file(path: Path, other: Path) -> bool:
    return other.exists() and path.samefile(other)


def _beyond_values(workbook: zipfile.ZipFile, with_formats: bool, progress: Progress) -> list[str]:
    parts = workbook.namelist()
    sheets = [part for part in parts if _SHEET_PART.fullmatch(part)]
    if not sheets:
        raise ValueError("not an xlsx workbook")
    is_export = workbook.comment == AS_WRITTEN and not with_formats  # such as last week's rules
    losses = [counted(len(sheets), "sheet")] if len(sheets) > 1 and not is_export else []
    found = {content for sheet in sheets for content in _in_sheet(workbook, sheet, progress)}
    losses += [content for content in _SHEET_TAGS if content in found]
    for content, prefix in _OTHER_PARTS.items():
        if any(part.startswith(prefix) for part in parts):
            losses.append(content)
    has_own_formats = WORKBOOK_PART not in parts and "xl/styles.xml" in parts
    if with_formats and has_own_formats and _SECOND_FORMAT.search(workbook.read("xl/styles.xml")):
        losses.append("cell formats")
    return losses


def _in_sheet(workbook: zipfile.ZipFile, sheet: str, progress: Progress) -> set[str]:
    """Which of `_SHEET_TAGS` the sheet has. Text in cells cannot match, as it escapes its >."""
    found, tail = set[str](), b""
    with workbook.open(sheet) as xml:
        while block := xml.read(1 << 20):
            progress(xml.tell() / workbook.getinfo(sheet).file_size, "Looking into the old file")
            block, tail = tail + block, block[-32:]
            for content, tag in _SHEET_TAGS.items():
                # An end tag, with or without a prefix. Starting on the letters makes it fast.
                if re.search(f"{tag}>(?<=[/:]{tag}>)".encode(), block):
                    found.add(content)
    return found
