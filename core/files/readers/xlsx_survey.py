"""Surveys an xlsx sheet by searching its XML, which is many times quicker than parsing it."""

import posixpath
import re
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.files.readers.grid import Merge
from core.files.readers.sheet_survey import Survey, check_memory, column_letters, xml_blocks
from core.support.progress import Progress, portion

_TAG = r"<(?:\w+:)?"
_ROW = re.compile(rf"{_TAG}row(?=[\s>/])([^<>]*)>".encode())
_CONTENT = re.compile(rf"{_TAG}(?:v|is|f)\b".encode())
_CELL = re.compile(rf"{_TAG}c(?=[\s>/])([^<>]*)>(\s*{_TAG}(?:v|is|f)\b)?".encode())
_REFERENCE = re.compile(rb"""r\s*=\s*["']([A-Za-z]{0,7})(\d{1,12})""")
_CORNER = r"\$?([A-Za-z]{1,3})\$?(\d{1,7})"
_MERGE = re.compile(rf"""mergeCell\s[^<>]*?ref\s*=\s*["']{_CORNER}:{_CORNER}""".encode())
_UNCOMPUTED = rf"</(?:\w+:)?f>\s*(?:{_TAG}v\s*/>|{_TAG}v></(?:\w+:)?v>)?\s*</(?:\w+:)?c>"
_EMPTY_TEXT_RESULT = rf"""t=["']str["'][^<>]*>\s*{_TAG}f[^<>]*>[^<>]*{_UNCOMPUTED}"""
_STRING = re.compile(rf"{_TAG}si[\s>/]".encode())
_STRING_COUNT = re.compile(rb"""uniqueCount\s*=\s*["'](\d+)""")
_STRING_USE = re.compile(rf"""t\s*=\s*["']s["'].{{0,999}}?{_TAG}v>\s*(\d{{1,9}})""".encode(), re.S)
_SHORT_STRING_BYTES = 120
"""Strings this short take about as much memory as the cells that refer to them."""


class XlsxArchive:
    def __init__(self, archive: ZipFile, progress: Progress) -> None:
        self._archive, self._parts = archive, _sheet_parts(archive)
        self._string_sizes = _shared_string_sizes(archive, progress)

    def has_values(self, name: str) -> bool:
        with self._archive.open(self._parts[name]) as file:
            return bool(_CONTENT.search(file.read(1 << 16)))

    def survey(self, name: str, progress: Progress) -> Survey:
        part, sizes = self._parts[name], self._string_sizes
        survey = _survey_cells(self._archive, part, name, progress)
        # The file holds each string once, but the loader copies it into every cell.
        if sizes.max(initial=0) > _SHORT_STRING_BYTES:
            for block in xml_blocks(self._archive, part, portion(progress, 1, 1)):
                uses = list(map(int, _STRING_USE.findall(block)))
                survey.text_bytes += int(sizes.take(uses, mode="clip").sum())
        survey.check(self._archive.getinfo(part).file_size + int(sizes.sum()))
        check_memory([survey])
        return survey


def _shared_string_sizes(archive: ZipFile, progress: Progress) -> np.ndarray:
    starts: list[int] = []
    size = 0
    for part in archive.namelist():
        if part.lower().endswith("sharedstrings.xml"):
            for block in xml_blocks(archive, part, progress):
                stated = None if starts else _STRING_COUNT.search(block)
                if stated and int(stated[1]) > max(archive.getinfo(part).file_size, 1 << 22):
                    raise ValueError("the loader would reserve room for strings that aren't there")
                starts += [size + match.start() for match in _STRING.finditer(block)]
                size += len(block)
    return np.diff([*starts, size])


def _sheet_parts(archive: ZipFile) -> dict[str, str]:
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


def _survey_cells(archive: ZipFile, part: str, name: str, progress: Progress) -> Survey:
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

    for block in xml_blocks(archive, part, progress):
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
    return survey


def _merge(corners: tuple[bytes, ...]) -> Merge:
    left, top, right, bottom = corners
    return int(top) - 1, _column_number(left) - 1, int(bottom) - 1, _column_number(right) - 1


def _matches(xml: pa.Array, pattern: str) -> bool:
    return pc.match_substring_regex(xml, pattern)[0].as_py()


def _unusual_cell(survey: Survey) -> str:
    """Matches a cell with content that lies beyond the survey or doesn't start with its place."""
    columns = _greater_than(column_letters(survey.columns), "A", "Z")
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


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
