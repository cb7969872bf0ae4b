"""A look through a workbook's XML for what the loader would choke on, or does not tell.

A sheet is loaded as one full rectangle, so a single value in a far corner would ask for hundreds
of gigabytes.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

import pyarrow as pa
import pyarrow.compute as pc

from core.files.readers.grid import ColumnStack, Merge
from core.support.errors import GainwoodError
from core.support.progress import Progress
from core.table.limits import MOST_COLUMNS

_BLOCK_BYTES = 1 << 21
_SMALL_AREA = 10_000_000
"""Any rectangle of this many cells may be loaded. A larger one has to be filled to match."""

_TAG = r"<(?:\w+:)?"
_ROW = re.compile(rf"{_TAG}row(?=[\s>/])([^<>]*)>".encode())
_CONTENT = re.compile(rf"{_TAG}(?:v|is|f)\b".encode())
_CELL = re.compile(rf"{_TAG}c(?=[\s>/])([^<>]*)>(\s*{_TAG}(?:v|is|f)\b)?".encode())
_REFERENCE = re.compile(rb"""r\s*=\s*["']([A-Za-z]{0,7})(\d{1,12})""")
_CORNER = r"\$?([A-Za-z]{1,3})\$?(\d{1,7})"
_MERGE = re.compile(rf"""mergeCell\s[^<>]*?ref\s*=\s*["']{_CORNER}:{_CORNER}""".encode())
_UNCOMPUTED = rf"</(?:\w+:)?f>\s*(?:{_TAG}v\s*/>|{_TAG}v></(?:\w+:)?v>)?\s*</(?:\w+:)?c>"
_EMPTY_TEXT_RESULT = rf"""t=["']str["'][^<>]*>\s*{_TAG}f[^<>]*>[^<>]*{_UNCOMPUTED}"""


@dataclass
class Survey:
    """How far a sheet's values reach, counted from 1, and what else it holds."""

    name: str
    rows: int = 0
    columns: int = 0
    merges: list[Merge] = field(default_factory=list)
    uncomputed_formulas: int = 0

    def reach(self, row: int, column: int) -> None:
        self.rows, self.columns = max(self.rows, row), max(self.columns, column)

    def check(self, cells_accounted_for: int) -> None:
        if self.rows * self.columns > max(_SMALL_AREA, cells_accounted_for):
            raise GainwoodError(
                f"Sheet “{self.name}” is too large: it has values as far as row {self.rows:,} and "
                f"column {_letters(self.columns)}, which is past the limit for a sheet that is "
                "mostly empty or repeated. Delete any stray cells far from the table."
            )
        ColumnStack().check_room(self.rows, min(self.columns, MOST_COLUMNS))


def xlsx_sheet_parts(archive: ZipFile) -> dict[str, str]:
    """Where in the archive each sheet is."""
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    book = next(name for name in parts if name.endswith("workbook.xml"))
    folder, file = posixpath.split(book)
    links = ElementTree.fromstring(archive.read(parts[f"{folder}/_rels/{file}.rels".lstrip("/")]))
    targets = {link.get("Id"): link.get("Target", "").lower() for link in links}
    found = {}
    for sheet in ElementTree.fromstring(archive.read(parts[book])).iterfind(".//{*}sheet"):
        target = next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
        for path in (posixpath.join(folder, target), target):
            if (path := posixpath.normpath(path).lstrip("/")) in parts:
                found[sheet.get("name", "")] = parts[path]
                break
    return found


def xlsx_sheet_has_values(archive: ZipFile, part: str) -> bool:
    with archive.open(part) as file:
        return bool(_CONTENT.search(file.read(1 << 16)))


def survey_xlsx_sheet(archive: ZipFile, part: str, name: str, progress: Progress) -> Survey:
    survey = Survey(name)
    row = column = 0

    def follow(xml: bytes) -> None:
        nonlocal row, column
        parts = _ROW.split(xml)
        for attributes, cells in zip([None, *parts[1::2]], parts[::2], strict=True):
            if attributes is not None:
                reference = _REFERENCE.search(attributes)
                row, column = int(reference[2]) if reference else row + 1, 0
            if not _REFERENCE.search(cells):  # each cell simply follows the one before
                column += cells.count(b"<c") + cells.count(b":c")
                if _CONTENT.search(cells):
                    survey.reach(row, column)
                continue
            for attributes, content in _CELL.findall(cells):
                reference = _REFERENCE.search(attributes)
                column = _column_number(reference[1]) if reference else column + 1
                if content:
                    survey.reach(int(reference[2]) if reference else row, column)

    for block in _blocks(archive, part, progress):
        # The last rows nearly always reach farthest, and one quick search proves it.
        before = row, column, survey.rows, survey.columns
        follow(block[-1500:])
        xml = pa.array([block], pa.binary())
        if not _matches(xml, f"{_unusual_cell(survey)}|{_UNCOMPUTED}|mergeCell"):
            continue
        if _matches(xml, _unusual_cell(survey)):
            row, column, survey.rows, survey.columns = before
            follow(block)
        survey.merges += map(_merge, _MERGE.findall(block))
        empty, meant = (
            pc.count_substring_regex(xml, pattern)[0].as_py()
            for pattern in (_UNCOMPUTED, _EMPTY_TEXT_RESULT)
        )
        survey.uncomputed_formulas += empty - meant
    survey.check(archive.getinfo(part).file_size // 4)
    return survey


def _merge(corners: tuple[bytes, ...]) -> Merge:
    left, top, right, bottom = corners
    return int(top) - 1, _column_number(left) - 1, int(bottom) - 1, _column_number(right) - 1


def _matches(xml: pa.Array, pattern: str) -> bool:
    return pc.match_substring_regex(xml, pattern)[0].as_py()


def _unusual_cell(survey: Survey) -> str:
    """Matches a cell with content that lies beyond the survey or doesn't start with its place."""
    columns = _greater_than(_letters(survey.columns), "A", "Z")
    rows = _greater_than(str(survey.rows), "0", "9")
    beyond = rf' r="(?:{columns}\d|[A-Z]*{rows}"|[A-Z]*[^A-Z\d]|[A-Z]+\d+[^\d"])'
    unplaced = r'[\t\r\n]| [^r]| r[^=]| r=[^"]'
    return rf"{_TAG}c(?:(?:{beyond}|{unplaced})(?:[^<>]*[^/<>])?)?>"


def _greater_than(word: str, lowest: str, highest: str) -> str:
    """A pattern for the longer words, and the later ones of the same length."""
    any_one = f"[{lowest}-{highest}]"
    later = [
        f"{word[:place]}[{chr(ord(sign) + 1)}-{highest}]{any_one}{{{len(word) - place - 1}}}"
        for place, sign in enumerate(word)
        if sign != highest
    ]
    return f"(?:{'|'.join([f'{any_one}{{{len(word) + 1},}}', *later])})"


def _blocks(archive: ZipFile, part: str, progress: Progress) -> Iterator[bytes]:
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


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""


def survey_ods(archive: ZipFile, progress: Progress) -> dict[str, Survey]:
    """Every sheet, since the loader reads them all at once."""
    surveys: list[Survey] = []
    row = column = repeats = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, repeats
        if tag == "table:table":
            surveys.append(Survey(attributes.get("table:name", "")))
            row = repeats = 0
        elif tag == "table:table-row":
            row, column = row + repeats, 0
            repeats = int(attributes.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            left = column
            column += int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                surveys[-1].reach(row + repeats, column)
                height = int(attributes.get("table:number-rows-spanned", 1))
                width = int(attributes.get("table:number-columns-spanned", 1))
                if height * width > 1:
                    surveys[-1].merges.append((row, left, row + height - 1, left + width - 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    for block in _blocks(archive, "content.xml", progress):
        parser.Parse(block)
    allowance = max(_SMALL_AREA, archive.getinfo("content.xml").file_size // 4)
    for survey in surveys:
        survey.check(allowance)
    if sum(survey.rows * survey.columns for survey in surveys) > 2 * allowance:
        raise GainwoodError("The workbook's sheets together unpack to more cells than the limit.")
    return {survey.name: survey for survey in surveys}
