"""What a sheet would take to load, and what the loader does not tell about it.

A sheet is loaded as one full rectangle with every text in place, so a value in a far corner, or a
long text in many cells, would ask for gigabytes. Failing to get them would abort the program.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat
from zipfile import ZipFile

import numpy as np

from core.files.readers.grid import ColumnStack, Merge
from core.support.errors import GainwoodError
from core.support.progress import Progress
from core.table.limits import MOST_COLUMNS, check_bytes

LOCKED = "The workbook is protected by a password. Save a copy without one."

_BLOCK_BYTES = 1 << 21
# Any sheet may have this many cells and this much text. More takes a file that is large to match.
_SMALL_AREA, _LITTLE_TEXT = 10_000_000, 200_000_000
_LOADER_BYTES_PER_CELL = 120


@dataclass
class Survey:
    """How far a sheet's values reach, counted from 1, and what else it holds."""

    name: str
    rows: int = 0
    columns: int = 0
    merges: list[Merge] = field(default_factory=list)
    uncomputed_formulas: int = 0
    text_bytes: int = 0

    def reach(self, row: int, column: int) -> None:
        self.rows, self.columns = max(self.rows, row), max(self.columns, column)

    def check(self, file_bytes: int) -> None:
        """Refuses a sheet that is past the limits, or out of all proportion to its file."""
        if self.rows * self.columns > max(_SMALL_AREA, file_bytes // 4):
            raise GainwoodError(
                f"Sheet “{self.name}” is too large: it has values as far as row {self.rows:,} and "
                f"column {column_letters(self.columns)}, which is past the limit for a sheet that "
                "is mostly empty or repeated. Delete any stray cells far from the table."
            )
        if self.text_bytes > max(_LITTLE_TEXT, file_bytes * 4):
            raise GainwoodError(
                f"Sheet “{self.name}” is too large: it repeats long text in so many cells that it "
                f"unpacks to {self.text_bytes / 1e9:,.1f} GB. Delete or shorten that column."
            )
        check_bytes(self.text_bytes, "unpacks to")
        ColumnStack().check_room(self.rows, min(self.columns, MOST_COLUMNS))


def check_memory(surveys: list[Survey]) -> None:
    """Raises MemoryError where the loader would abort. The room is asked for, but not touched."""
    needs = (s.rows * s.columns * _LOADER_BYTES_PER_CELL + s.text_bytes for s in surveys)
    np.empty(sum(needs), np.uint8)


def xml_blocks(archive: ZipFile, part: str, progress: Progress) -> Iterator[bytes]:
    """The XML in blocks that end where a cell ends."""
    rest = b""
    with archive.open(part) as file:
        while fresh := file.read(_BLOCK_BYTES):
            progress(file.tell() / archive.getinfo(part).file_size, "Checking the workbook")
            block = rest + fresh
            ends = [found + 3 for end in (b"/c>", b":c>") if (found := block.rfind(end)) >= 0]
            cut = max(ends, default=0) or max(block.rfind(b"<"), len(block) - _BLOCK_BYTES, 0)
            yield block[:cut]
            rest = block[cut:]
    yield rest


def column_letters(column: int) -> str:
    return column_letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""


def survey_ods(archive: ZipFile, progress: Progress) -> dict[str, Survey]:
    """Every sheet, since the loader reads them all at once."""
    surveys: list[Survey] = []
    row = column = repeats = copies = 0

    def count_text(length: int) -> None:
        if copies:
            surveys[-1].text_bytes += length * copies

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, repeats, copies
        if tag == "table:table":
            surveys.append(Survey(attributes.get("table:name", "")))
            row = repeats = 0
        elif tag == "table:table-row":
            row, column = row + repeats, 0
            repeats = int(attributes.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            left = column
            column += int(attributes.get("table:number-columns-repeated", 1))
            copies = 0
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                surveys[-1].reach(row + repeats, column)
                copies = repeats * (column - left)
                count_text(sum(map(len, attributes.values())) if copies > 1 else 0)
                height = int(attributes.get("table:number-rows-spanned", 1))
                width = int(attributes.get("table:number-columns-spanned", 1))
                if height * width > 1:
                    surveys[-1].merges.append((row, left, row + height - 1, left + width - 1))
        elif tag == "text:s":  # a run of spaces
            count_text(int(attributes.get("text:c", 1)))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.CharacterDataHandler = lambda text: count_text(len(text))
    for block in xml_blocks(archive, "content.xml", progress):
        parser.Parse(block)
    parser.Parse(b"", True)
    size = archive.getinfo("content.xml").file_size
    for survey in surveys:
        survey.check(size)
    cells = sum(survey.rows * survey.columns for survey in surveys)
    text_bytes = sum(survey.text_bytes for survey in surveys)
    if cells > max(2 * _SMALL_AREA, size // 2) or text_bytes > max(_LITTLE_TEXT, size * 4):
        raise GainwoodError("The workbook's sheets together unpack to more than the limit.")
    check_memory(surveys)
    return {survey.name: survey for survey in surveys}
