"""The sheets of an xls workbook.

calamine would fill every sheet's whole rectangle before any check could be made, and abort the
program if that fails. xlrd keeps only as much of each row as is used.
"""

from contextlib import suppress
from datetime import timedelta
from io import BytesIO, StringIO
from typing import Any

import olefile
import xlrd
from python_calamine import CellError, CellErrorType

from core.files.readers.library_calls import awaited
from core.files.readers.sheet_cells import Sheet
from core.files.readers.sheet_survey import LOCKED, Survey
from core.support.errors import GainwoodError
from core.support.progress import Progress, paced

_WITHOUT_VALUE = bytes([xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK])


class XlsWorkbook:
    saved_choices = None

    def __init__(self, data: bytes, progress: Progress) -> None:
        self._size = len(data)
        self._book = awaited(lambda: _load(data), progress, "Opening the workbook")
        self.is_shown = {sheet.name: not sheet.visibility for sheet in self._book.sheets()}

    def has_values(self, name: str) -> bool:
        sheet = self._book.sheet_by_name(name)
        return any(_width(sheet, row) for row in range(sheet.nrows))

    def sheet(self, name: str, progress: Progress) -> Sheet:
        sheet, survey = self._book.sheet_by_name(name), Survey(name)
        for row in paced(range(sheet.nrows), sheet.nrows, progress, "Checking the workbook"):
            if width := _width(sheet, row):
                survey.reach(row + 1, width)
                survey.text_bytes += sum(len(c) for c in sheet.row_values(row) if type(c) is str)
        survey.check(self._size)
        rows = (self._cells(sheet, row) for row in range(survey.rows))
        merges = [(top, left, end - 1, edge - 1) for top, end, left, edge in sheet.merged_cells]
        return Sheet(rows, 0, 0, survey.rows, survey.columns, merges)

    def _cells(self, sheet: xlrd.sheet.Sheet, row: int) -> list[Any]:
        cells = sheet.row_values(row, 0, _width(sheet, row))
        for column, type_ in enumerate(sheet.row_types(row, 0, len(cells))):
            if type_ in _WITHOUT_VALUE:
                cells[column] = None
            elif type_ == xlrd.XL_CELL_BOOLEAN:
                cells[column] = bool(cells[column])
            elif type_ == xlrd.XL_CELL_ERROR:
                shown = xlrd.error_text_from_code.get(cells[column], "#N/A")
                cells[column] = CellError(CellErrorType.Other, shown)
            elif type_ == xlrd.XL_CELL_DATE:
                with suppress(OverflowError, ValueError):  # a number that no date has stays one
                    cells[column] = self._moment(cells[column], sheet.cell_xf_index(row, column))
        return cells

    def _moment(self, days: float, style: int) -> object:
        shown_as = self._book.format_map[self._book.xf_list[style].format_key].format_str
        if shown_as.lower().startswith(("[h]", "[hh]", "[m]", "[mm]")):
            return timedelta(days)
        moment = xlrd.xldate_as_datetime(days, self._book.datemode)
        return moment.time() if 0 <= days < 1 else moment if days % 1 else moment.date()


def _load(data: bytes) -> xlrd.Book:
    # xlrd can unpack the container itself, but never returns from some damaged ones.
    container = olefile.OleFileIO(BytesIO(data))
    if container.exists("EncryptedPackage"):
        raise GainwoodError(LOCKED)
    stream = next(filter(container.exists, ("Workbook", "Book")), None)
    if stream is None:
        raise GainwoodError("The file is damaged, or an Office document that is not a workbook.")
    if max(container.get_size(stream), container.root.size) > len(data):
        raise ValueError("a part is larger than the file")
    try:
        return xlrd.open_workbook(
            file_contents=container.openstream(stream).read(),
            logfile=StringIO(),
            formatting_info=True,  # without which there are no merged cells
            ragged_rows=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise GainwoodError(LOCKED) from error
        raise


def _width(sheet: xlrd.sheet.Sheet, row: int) -> int:
    return len(bytes(sheet.row_types(row)).rstrip(_WITHOUT_VALUE))
