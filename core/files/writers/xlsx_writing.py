"""Tables as the sheets of a workbook, written row by row so that they take little memory."""

import io
import zipfile
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

import numpy as np
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from core.files.column_record import AS_WRITTEN, WORKBOOK_PART, saved_choices
from core.files.writers.exact_values import exact_values
from core.support.errors import GainwoodError
from core.support.progress import Progress, paced, portion
from core.table.column import Column
from core.table.limits import MOST_BYTES
from core.table.style import SHEET_NUMBERS, SHEET_TEXT, Kind
from core.table.table import Table
from core.table.text_arrays import Cells, as_text, flags

MOST_ROWS = 1_048_575  # below the header
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767

_DAY = 86_400
_SERIAL_OF_1970 = 25_569
_FIRST_SOUND_SERIAL = 61  # Excel counts a 29 February 1900 that never was
_TIME_OF_DAY = r"^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.0+)?$"
_CUT_SHORT = -2  # what XlsxWriter returns for a text that it had to shorten
_FILTER_BUTTON = 2  # characters wide
_BATCH_CELLS = 20_000
_INSTEAD = "Save it as CSV or Parquet instead."


class Form(IntEnum):
    """How a sheet stores a cell."""

    TEXT = 0
    NUMBER = 1
    DATE = 2
    DATE_AND_TIME = 3
    TIME = 4
    BOOLEAN = 5


_NUMBER_FORMATS = {
    Form.DATE: "yyyy-mm-dd",
    Form.DATE_AND_TIME: "yyyy-mm-dd hh:mm:ss",
    Form.TIME: "hh:mm:ss",
}


class SheetColumn(NamedTuple):
    """Each cell is its text, unless `forms` says how to store its entry in `numbers`."""

    name: str
    cells: Cells
    numbers: np.ndarray | None = None
    forms: np.ndarray | None = None
    look: dict[str, object] | None = None  # XlsxWriter's format properties


def write_xlsx(table: Table, path: Path, progress: Progress) -> None:
    _check_size(table.row_count, len(table.columns))
    each = paced(table.columns, len(table.columns), portion(progress, 0, 0.05), "Preparing")
    columns = [sheet_column(column) for column in each]
    write_sheets({"Data": columns}, path, portion(progress, 0.05, 1), saved_choices(table.columns))


def sheet_column(column: Column) -> SheetColumn:
    """The column with real numbers, dates, times and booleans where they are the same cells."""
    numbers, forms = np.zeros(len(column)), np.zeros(len(column), np.uint8)
    for form, values in _real_values(column):
        real = ~np.isnan(values)
        numbers[real], forms[real] = values[real], form
    return SheetColumn(column.name, column.cells, numbers, forms)


def _real_values(column: Column) -> Iterator[tuple[Form, np.ndarray]]:
    """Each form, and the sheet's number for every cell that takes it. The others have NaN."""
    if (numbers := exact_values(column, Kind.NUMBER)) is not None:
        yield Form.NUMBER, numbers
    if (seconds := exact_values(column, Kind.DATE)) is not None:
        serials = seconds / _DAY + _SERIAL_OF_1970
        serials[serials < _FIRST_SOUND_SERIAL] = np.nan
        yield Form.DATE_AND_TIME if (seconds % _DAY > 0).any() else Form.DATE, serials
    stored_as = column.style.stored_as or ""
    if stored_as in (SHEET_NUMBERS, SHEET_TEXT, "bool") or stored_as.startswith(("time3", "time6")):
        text = column.text
        truths = pc.index_in(text, as_text(["FALSE", "TRUE"]))
        yield Form.BOOLEAN, truths.to_numpy(zero_copy_only=False)
        times = pc.if_else(flags(pc.match_substring_regex(text, _TIME_OF_DAY)), text, None)
        parts = (pc.utf8_slice_codeunits(times, at, at + 2).cast("double") for at in (0, 3, 6))
        hour, minute, second = (part.to_numpy(zero_copy_only=False) for part in parts)
        yield Form.TIME, (hour * 3600 + minute * 60 + second) / _DAY


def write_sheets(
    sheets: dict[str, list[SheetColumn]],
    path: Path,
    progress: Progress,
    choices: str = "",
    filter_row: bool = False,
) -> None:
    for columns in sheets.values():
        _check_size(len(columns[0].cells), len(columns))
    packed = _PackedWorkbook(progress)
    try:
        with (
            TemporaryDirectory(prefix="gainwood-", ignore_cleanup_errors=True) as folder,
            xlsxwriter.Workbook(
                packed, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
            ) as workbook,
        ):
            step = 0.85 / len(sheets)
            for done, (name, columns) in enumerate(sheets.items()):
                part = portion(progress, done * step, (done + 1) * step)
                _fill(workbook, name, columns, filter_row, part)
    except FileCreateError as error:  # no room for the temporary files
        raise error.args[0] from error
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = AS_WRITTEN
        if choices:
            archive.writestr(WORKBOOK_PART, f"<columns>{escape(choices)}</columns>")
        if sum(part.file_size for part in archive.infolist()) > MOST_BYTES:  # too large to reopen
            raise GainwoodError(f"The table is too large for a workbook. {_INSTEAD}")
    path.write_bytes(packed.getbuffer())


class _PackedWorkbook(io.BytesIO):
    """Listens for Cancel while XlsxWriter compresses the sheet, which takes a sixth of the time."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress: Progress | None = progress

    def write(self, data: Any) -> int:
        progress, self._progress = self._progress, None  # after a Cancel, let the archive close
        if progress:
            progress(0.85, "Packing the workbook")
            self._progress = progress
        return super().write(data)

    def close(self) -> None:
        """After a failure, XlsxWriter's archive still writes here when it is collected."""


class _AllDigits(float):
    """XlsxWriter formats a number with 16 digits, and some floats need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self))


def _fill(
    workbook: xlsxwriter.Workbook,
    name: str,
    columns: list[SheetColumn],
    filter_row: bool,
    progress: Progress,
) -> None:
    sheet, bold = workbook.add_worksheet(name), workbook.add_format({"bold": True})
    formats = {form: workbook.add_format({"num_format": f}) for form, f in _NUMBER_FORMATS.items()}
    sheet.freeze_panes(1, 0)
    for place, column in enumerate(columns):
        longest = max(map(len, [column.name, *as_text(column.cells[:100]).to_pylist()]))
        has_times = column.forms is not None and Form.DATE_AND_TIME in column.forms
        least = 20 if has_times else 12  # a date that doesn't fit shows as ####
        width = min(max(longest + 2 + _FILTER_BUTTON * filter_row, least), 60)
        sheet.set_column(place, place, width, column.look and workbook.add_format(column.look))
        _write_text(sheet, 0, place, column.name, column, bold)

    row_count, step = len(columns[0].cells), _BATCH_CELLS // len(columns) + 1
    if filter_row:
        sheet.autofilter(0, 0, row_count, len(columns) - 1)
    is_text, is_boolean = int(Form.TEXT), int(Form.BOOLEAN)
    for start in range(0, row_count, step):
        progress(start / row_count, "Writing the rows")
        batch = [_cells_of(column, slice(start, start + step)) for column in columns]
        for row, cells in enumerate(zip(*batch, strict=True), start + 1):
            for place, (text, number, form) in enumerate(cells):
                if form == is_text:
                    _write_text(sheet, row, place, text, columns[place])
                elif form == is_boolean:
                    sheet.write_boolean(row, place, bool(number))
                else:
                    exact = _AllDigits(number) if len(text) > 16 else number
                    sheet.write_number(row, place, exact, formats.get(form))


def _cells_of(column: SheetColumn, rows: slice) -> Iterator[tuple[str, float, int]]:
    text = as_text(column.cells[rows]).to_pylist()
    if column.numbers is None or column.forms is None:
        return ((cell, 0, int(Form.TEXT)) for cell in text)
    return zip(text, column.numbers[rows].tolist(), column.forms[rows].tolist(), strict=True)


def _write_text(
    sheet: Worksheet, row: int, place: int, text: str, column: SheetColumn, *style: Format
) -> None:
    """Text whatever it looks like. The sheet's plain `write` would make formulas and links."""
    if text and sheet.write_string(row, place, text, *style) == _CUT_SHORT:
        raise GainwoodError(
            f"A workbook's cell holds {MOST_CHARACTERS:,} characters, and one in "
            f"“{column.name[:80]}” has more. {_INSTEAD}"
        )


def _check_size(rows: int, columns: int) -> None:
    for count, most, things in (
        (rows, MOST_ROWS, "rows under its header"),
        (columns, MOST_COLUMNS, "columns"),
    ):
        if count > most:
            raise GainwoodError(
                f"A sheet holds {most:,} {things}, and this table has {count:,}. {_INSTEAD}"
            )
