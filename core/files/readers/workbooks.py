"""xlsx, xls and ods: which sheet holds the table, and that sheet as a grid."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from math import inf
from xml.etree.ElementTree import ParseError, fromstring
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from core.files.column_record import WORKBOOK_PART, choices_for
from core.files.read_options import ReadOptions
from core.files.readers import sheet_loader
from core.files.readers.grid import Grid
from core.files.readers.sheet_cells import sheet_grid
from core.files.readers.sheet_survey import (
    Survey,
    survey_ods,
    survey_xlsx_sheet,
    xlsx_sheet_has_values,
    xlsx_sheet_parts,
)
from core.support.child_processes import Child, ChildFailed
from core.support.errors import GainwoodError
from core.support.progress import Progress, Remembered, portion
from core.support.wording import counted, listed
from core.table.limits import check_bytes
from core.table.text_arrays import is_blank

_NOTES_SHEET = re.compile(
    r"read ?me|^notes?$|about|^info|instruction|cover|contents|legend|code ?book|dictionary|meta"
    r"|summary|^sources?$|hinweis|说明",
    re.IGNORECASE,
)
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_LOCKED = "The workbook is protected by a password. Save a copy without one."
_DAMAGED = "The workbook is damaged or incomplete, and can't be read."
_DAMAGE = (
    *(ChildFailed, BadZipFile, zlib.error, ParseError, ExpatError, EOFError, OSError),
    *(LookupError, ValueError, OverflowError, StopIteration, RuntimeError),
)


def read_workbook(data: bytes, options: ReadOptions, progress: Progress) -> Grid:
    progress = Remembered(progress, "Opening the workbook")
    with Child(progress.again) as child, _explained_failures(data):
        book = _Workbook(data, child, progress)
        if options.sheet is None:
            name, grid = _find_table(book, options)
        elif options.sheet in book.sheets:
            name, grid = options.sheet, book.grid(options.sheet)
        else:
            names = listed([f"“{sheet}”" for sheet in book.sheets], most=12)
            raise GainwoodError(f"There is no sheet “{options.sheet}”. The workbook has {names}.")
        others = [f"“{other}”" for other in book.shown if other != name and book.has_values(other)]
        choices = book.saved_choices()
    if not grid.columns:
        raise GainwoodError(f"Sheet “{name}” is empty." if others else "The workbook is empty.")
    if others and options.sheet is None:
        unread = listed(others, "or", most=3)
        grid.notices.insert(0, f"The table is read from sheet “{name}”, not from {unread}.")
    grid.sheets = book.sheets
    grid.options = replace(options, sheet=name, separator=None, encoding=None)
    if choices and options.header_row in (None, 1):
        _take_as_saved(grid, choices)
    return grid


def _take_as_saved(grid: Grid, choices: bytes) -> None:
    """A sheet that Gainwood wrote is a header and rows of data, however they look."""
    names = [column[0].as_py() for column in grid.columns]
    grid.saved_choices = choices_for(names, choices)
    if grid.saved_choices:
        grid.names, grid.columns = names, [column[1:] for column in grid.columns]
        grid.options = replace(grid.options, header_row=1)


@contextmanager
def _explained_failures(data: bytes) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        if isinstance(error, ChildFailed) and not error.args:
            raise GainwoodError("The workbook is damaged, or too large for the memory.") from error
        locked = error.args == ("PasswordError",) or _ENCRYPTED in data
        raise GainwoodError(_LOCKED if locked else _DAMAGED) from error


class _Workbook:
    def __init__(self, data: bytes, child: Child, progress: Progress) -> None:
        self._child, self._progress = child, progress
        self._parts: dict[str, str] = {}
        self._ods: dict[str, Survey] = {}
        self._is_zip = data.startswith(b"PK")
        if self._is_zip:
            self._open_archive(data)
        visible = child.call(sheet_loader.open_workbook, data)
        if not visible:
            raise GainwoodError("The workbook is empty.")
        self.sheets: tuple[str, ...] = tuple(visible)
        self.shown = tuple(filter(visible.get, self.sheets)) or self.sheets

    def _open_archive(self, data: bytes) -> None:
        self._archive = ZipFile(BytesIO(data))
        check_bytes(sum(part.file_size for part in self._archive.infolist()), "unpacks to")
        names = self._archive.namelist()
        if "content.xml" in names:
            if b"encryption-data" in self._archive.read("META-INF/manifest.xml"):
                raise GainwoodError(_LOCKED)
            self._ods = survey_ods(self._archive, portion(self._progress, 0, 0.2))
        elif any(name.lower().endswith("workbook.xml") for name in names):
            self._parts = xlsx_sheet_parts(self._archive)
        else:
            raise GainwoodError(
                "The file is a zip archive or a document, not an xlsx or ods workbook. "
                "Unpack it, or save its table as xlsx or CSV."
            )

    def saved_choices(self) -> bytes | None:
        if not self._parts or WORKBOOK_PART not in self._archive.namelist():
            return None
        return (fromstring(self._archive.read(WORKBOOK_PART)).text or "").encode()

    def has_values(self, name: str) -> bool:
        if self._parts:
            return xlsx_sheet_has_values(self._archive, self._parts[name])
        return self._child.call(sheet_loader.has_values, name)

    def grid(self, name: str) -> Grid:
        # The survey is the quicker of the two, and ends the loading of a sheet that it refuses.
        parts = self._child.stream(sheet_loader.load_sheet, name, not self._is_zip)
        if self._parts:
            checking = portion(self._progress, 0, 0.2)
            survey = survey_xlsx_sheet(self._archive, self._parts[name], name, checking)
        else:
            survey = self._ods.get(name) or Survey(name)
        self._progress(0.2, "Unpacking the sheet")
        grid = Grid([])
        if extent := next(parts, None):
            grid = sheet_grid(extent, parts, portion(self._progress, 0.65, 1))
            row, column, merges = extent.top, extent.left, extent.merges or survey.merges
            grid.merges = [(t - row, le - column, b - row, r - column) for t, le, b, r in merges]
        if survey.uncomputed_formulas:
            grid.notices.append(
                f"The workbook holds no result for {counted(survey.uncomputed_formulas, 'formula')}"
                ", which is read as blank. Open and save it in a spreadsheet to compute them."
            )
        return grid


def _find_table(book: _Workbook, options: ReadOptions) -> tuple[str, Grid]:
    """The first sheet with the needed columns, else the first clear table, else the fullest."""
    best, most = (book.shown[0], Grid([])), 0.0
    for name in sorted(book.shown, key=lambda name: bool(_NOTES_SHEET.search(name))):
        is_settled = most == inf or (most >= 6 and _NOTES_SHEET.search(name))
        if is_settled and not options.needed_columns:
            break
        grid = book.grid(name)
        if replace(grid, options=options).row_of_needed_names() is not None:
            return name, grid
        if not is_settled and (size := _size_of_table(grid)) > 1.5 * most:
            best, most = (name, grid), size
    return best


def _size_of_table(grid: Grid) -> float:
    """About how many cells of a table the sheet has. Infinite if it is clearly a table."""
    filled = [int((~is_blank(column.slice(0, 500))).sum()) for column in grid.columns]
    longest = max(filled, default=0)
    long_columns = [count for count in filled if count >= max(3, longest / 2)]
    if len(long_columns) >= 3 or (len(long_columns) == 2 and min(long_columns) >= 30):
        return inf
    # Notes run down one column, so the other columns say more about a table.
    return sum(filled) - 0.9 * longest
