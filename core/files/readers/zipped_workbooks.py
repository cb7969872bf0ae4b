"""The sheets of an xlsx or ods workbook. Nothing is loaded before it has been surveyed."""

from io import BytesIO
from itertools import islice
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from core.files.column_record import WORKBOOK_PART
from core.files.readers.library_calls import awaited
from core.files.readers.sheet_cells import Sheet
from core.files.readers.sheet_survey import LOCKED, survey_ods
from core.files.readers.xlsx_survey import XlsxArchive
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion
from core.table.limits import check_bytes


class ZippedWorkbook:
    def __init__(self, data: bytes, progress: Progress) -> None:
        archive = ZipFile(BytesIO(data))
        check_bytes(sum(part.file_size for part in archive.infolist()), "unpacks to")
        names = archive.namelist()
        self._xlsx = self.saved_choices = None
        if any(name.lower().endswith("workbook.xml") for name in names):
            self._xlsx = XlsxArchive(archive, progress)
            if WORKBOOK_PART in names:
                self.saved_choices = (fromstring(archive.read(WORKBOOK_PART)).text or "").encode()
        elif "content.xml" not in names:
            raise GainwoodError(
                "The file is a zip archive or a document, not an xlsx or ods workbook. "
                "Unpack it, or save its table as xlsx or CSV."
            )
        elif b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise GainwoodError(LOCKED)
        else:
            self._ods = survey_ods(archive, progress)
        self._book = awaited(
            lambda: CalamineWorkbook.from_filelike(BytesIO(data)),
            portion(progress, 1, 1),
            "Opening the workbook",
        )
        self.is_shown = {
            sheet.name: sheet.visible == SheetVisibleEnum.Visible
            for sheet in self._book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }

    def has_values(self, name: str) -> bool:
        return self._xlsx.has_values(name) if self._xlsx else self._ods[name].rows > 0

    def sheet(self, name: str, progress: Progress) -> Sheet:
        survey = (
            self._xlsx.survey(name, portion(progress, 0, 0.3)) if self._xlsx else self._ods[name]
        )
        sheet = awaited(
            lambda: self._book.get_sheet_by_name(name, load_merged_cells=False),
            portion(progress, 0.3, 1),
            "Unpacking the sheet",
        )
        if sheet.start is None:
            return Sheet(iter(()), 0, 0, 0, 0, [])
        # The rows above the rectangle come too, though the columns left of it don't.
        top, left = sheet.start
        rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), top, None)
        size = sheet.height, sheet.width
        return Sheet(rows, top, left, *size, survey.merges, survey.uncomputed_formulas)
