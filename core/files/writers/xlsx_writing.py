"""A table as a workbook of one sheet.

XlsxWriter makes the workbook around an empty sheet. The cells are put in afterwards, many at a
time, because a call per cell takes minutes at a million rows.
"""

import io
import re
import zipfile
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from xml.sax.saxutils import escape

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from core.files.column_record import WORKBOOK_PART, saved_choices
from core.files.writers.lines import concatenated, in_batches
from core.files.writers.portable_cells import is_bare, unambiguous_texts
from core.support.errors import GainwoodError
from core.support.progress import Progress, paced, portion, silent
from core.table.column import Column, Kind
from core.table.limits import MOST_BYTES
from core.table.table import Table
from core.table.text_arrays import Text, as_text, bytes_of, content_of, holds_any, joined

MOST_ROWS = 1_048_575  # below the header
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767

_SHEET = "xl/worksheets/sheet1.xml"
_FORMATS = ({"bold": True}, {"num_format": "yyyy-mm-dd"}, {"num_format": "yyyy-mm-dd hh:mm:ss"})
_HEADER, _DATE, _DATE_AND_TIME = (f' s="{number}"' for number in (1, 2, 3))  # by first use
_DAY = 86_400
_SERIAL_OF_1970 = 25_569
_FIRST_SOUND_SERIAL = 61  # Excel counts a 29 February 1900 that never was
_SPELLINGS = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"} | {
    chr(code): f"_x{code:04X}_" for code in (*range(32), 0xFFFE, 0xFFFF) if code not in (9, 10, 13)
}
_INSTEAD = "Save it as CSV or Parquet instead."


class SheetColumn(NamedTuple):
    """A cell is one of `numbers`, in `style`, or else its text."""

    name: str
    text: Text
    numbers: np.ndarray | None = None
    style: str = ""


def write_xlsx(table: Table, path: Path, progress: Progress = silent) -> None:
    _check_size(table.row_count, len(table.columns))
    texts = unambiguous_texts(table, all_as_text=False, progress=portion(progress, 0, 0.02))
    pairs = zip(table.columns, texts, strict=True)
    preparing = paced(pairs, len(texts), portion(progress, 0.02, 0.1), "Preparing the columns")
    columns = [sheet_column(*pair) for pair in preparing]
    choices = saved_choices(table.columns, (c.numbers is not None and not c.style for c in columns))
    write_sheet("Data", columns, path, portion(progress, 0.1, 1), choices)


def sheet_column(column: Column, text: Text) -> SheetColumn:
    """The column as a sheet's own numbers, where that loses nothing, or else as `text`."""
    if not is_bare(column):
        return SheetColumn(column.name, text)
    if column.kind is Kind.NUMBER:
        return SheetColumn(column.name, text, column.values)
    serials = column.values / _DAY + _SERIAL_OF_1970
    if (serials < _FIRST_SOUND_SERIAL).any():
        return SheetColumn(column.name, text)
    has_times = (column.values % _DAY > 0).any()
    return SheetColumn(column.name, text, serials, _DATE_AND_TIME if has_times else _DATE)


def write_sheet(
    name: str, columns: list[SheetColumn], path: Path, progress: Progress, choices: str = ""
) -> None:
    row_count = len(columns[0].text)
    _check_size(row_count, len(columns))
    for column in paced(columns, len(columns), portion(progress, 0, 0), "Preparing the columns"):
        _check_lengths(column)
    with (
        zipfile.ZipFile(_empty_workbook(columns, name)) as empty,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as workbook,
    ):
        for part in empty.namelist():
            if part != _SHEET:
                workbook.writestr(part, empty.read(part))
        if choices:
            workbook.writestr(WORKBOOK_PART, f"<columns>{escape(choices)}</columns>")
        before, after = re.split("<sheetData>.*</sheetData>", empty.read(_SHEET).decode())
        corner = xl_rowcol_to_cell(row_count, len(columns) - 1)
        before = re.sub('(?<=<dimension ref=")[^"]*', f"A1:{corner}", before)
        with workbook.open(_SHEET, "w") as sheet:
            sheet.write(f"{before}<sheetData>".encode())
            _write_rows(columns, sheet, progress)
            sheet.write(f"</sheetData>{after}".encode())


def _check_size(rows: int, columns: int) -> None:
    for count, most, things in (
        (rows, MOST_ROWS, "rows under its header"),
        (columns, MOST_COLUMNS, "columns"),
    ):
        if count > most:
            raise GainwoodError(
                f"A sheet holds {most:,} {things}, and this table has {count:,}. {_INSTEAD}"
            )


def _check_lengths(column: SheetColumn) -> None:
    bytes_in_longest = pc.max(pc.binary_length(column.text)).as_py() or 0
    if len(column.name) > MOST_CHARACTERS or (
        bytes_in_longest > MOST_CHARACTERS
        and pc.max(pc.utf8_length(column.text)).as_py() > MOST_CHARACTERS
    ):
        raise GainwoodError(
            f"A workbook's cell holds {MOST_CHARACTERS:,} characters, and one in "
            f"“{column.name[:80]}” has more. {_INSTEAD}"
        )


def _empty_workbook(columns: list[SheetColumn], sheet_name: str) -> io.BytesIO:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet(sheet_name)
        for position, properties in enumerate(_FORMATS):
            sheet.write_blank(0, position, None, workbook.add_format(properties))
        sheet.freeze_panes(1, 0)
        for position, column in enumerate(columns):
            longest = max(map(len, [column.name, *column.text[:100].to_pylist()]))
            least = 19 if column.style else 9  # a date that doesn't fit shows as ####
            sheet.set_column(position, position, min(max(longest + 2, least), 60))
    return file


def _write_rows(columns: list[SheetColumn], sheet: IO[bytes], progress: Progress) -> None:
    letters = as_text([xl_col_to_name(position) for position in range(len(columns))])
    names = as_text([column.name for column in columns])
    header = _text_cells(concatenated(letters, "1"), names, _HEADER)
    written = sheet.write(f'<row r="1">{"".join(header.to_pylist())}</row>'.encode())
    styles = as_text([f'"{column.style}><v>' for column in columns])
    lines_of = partial(_rows, columns, letters, styles)
    for batch in in_batches([column.text for column in columns], lines_of, progress):
        written += sheet.write(batch)
        if written > MOST_BYTES:  # it could not be opened again
            raise GainwoodError(f"The table is too large for a workbook. {_INSTEAD}")


def _rows(columns: list[SheetColumn], letters: pa.Array, styles: pa.Array, rows: slice) -> pa.Array:
    """The XML of some rows. All columns go through each step together, as there may be 2,000."""
    count = rows.stop - rows.start
    row_names = pa.array(np.arange(rows.start, rows.stop) + 2).cast(pa.string())
    no_numbers = np.full(count, np.nan)
    numbers = np.concatenate(
        [no_numbers if c.numbers is None else c.numbers[rows] for c in columns]
    )
    text = pa.concat_arrays([joined(column.text[rows]) for column in columns])
    is_number = ~np.isnan(numbers)
    numeric = np.flatnonzero(is_number)
    worded = np.flatnonzero(~is_number & (np.diff(bytes_of(text)[1]) > 0))

    def places(cells: np.ndarray) -> tuple[pa.Array, pa.Array]:
        return letters.take(cells // count), row_names.take(cells % count)

    digits = pa.array(numbers[numeric]).cast(pa.string())
    parts = [
        concatenated('<row r="', row_names, '">'),
        concatenated('<c r="', *places(numeric), styles.take(numeric // count), digits, "</v></c>"),
        _text_cells(concatenated(*places(worded)), text.take(worded)),
        pa.repeat("</row>", count),
    ]
    # Lay the parts out by column, between a column of row starts and one of ends, and read by row.
    every_row = np.arange(count)
    slots = [every_row, numeric + count, worded + count, every_row + count + len(numbers)]
    order = np.full(len(numbers) + 2 * count, -1)
    order[np.concatenate(slots)] = np.arange(sum(map(len, parts)))
    order = order.reshape(-1, count).T.ravel()
    return pa.concat_arrays(parts).take(order[order >= 0])


def _text_cells(places: pa.Array, text: pa.Array, style: str = "") -> pa.Array:
    """Cells that are text whatever they hold, so that none is run as a formula."""
    escaped, content = text, content_of(text)
    if b"_x" in content:  # _x0007_ is how a workbook spells a character that XML cannot hold
        escaped = pc.replace_substring_regex(escaped, "_(x[0-9A-Fa-f]{4})", r"_x005F_\1")
    for character, spelling in _SPELLINGS.items():
        if character.encode() in content:
            escaped = pc.replace_substring(escaped, character, spelling)
    spaces = ' xml:space="preserve"' if holds_any(content, " \t\r\n") else ""
    opening = f'"{style} t="inlineStr"><is><t{spaces}>'
    return concatenated('<c r="', places, opening, escaped, "</t></is></c>")
