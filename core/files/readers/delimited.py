"""CSV and its relatives as a grid.

The file is read block by block. pyarrow takes a regular block in a few milliseconds; the csv
module takes the first one and any with uneven rows or odd quotes, and can name the line at fault.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.files.formula_guard import unguard
from core.files.read_options import ReadOptions
from core.files.readers.decoding import as_utf8
from core.files.readers.dialects import (
    FULL_WIDTH_COMMA,
    with_dittos_filled,
    with_double_quotes,
    with_plain_commas,
)
from core.files.readers.fields import split_fields
from core.files.readers.grid import ColumnStack, Grid
from core.files.readers.separators import find_separator
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion
from core.table.limits import MOST_BYTES, MOST_COLUMNS

_HEAD_BYTES = 1 << 16
_BLOCK_BYTES = 1 << 23
_BATCH_ROWS = 5_000
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n|\Z)")
_SEP_LINE = re.compile(rb'"?sep=([^\r\n"])"?[,;\t ]*(?:\r\n?|\n)', re.IGNORECASE)
_NOT_TABLES = {
    "a web page or XML": rb"\s*<(!doctype|html|\?xml|table|head|meta)\b",
    "JSON": rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:',
    "a PDF document": rb"%PDF-",
}

csv.field_size_limit(MOST_BYTES)


def read_delimited(
    data: bytes, options: ReadOptions, progress: Progress, may_be_spaces: bool = True
) -> Grid:
    data, encoding, notices = as_utf8(data, options.encoding, portion(progress, 0, 0.2))
    for description, pattern in _NOT_TABLES.items():
        if re.match(pattern, data[:1000], re.IGNORECASE) and options.separator is None:
            raise GainwoodError(
                f"The file is {description}, not a table. Save its table as CSV or xlsx."
            )
    hint = _SEP_LINE.match(data)
    separator = options.separator or (hint and hint[1].decode(errors="replace"))
    if not separator:
        sample = data[: _end_of_line(data, _HEAD_BYTES)][: 16 * _HEAD_BYTES]
        separator = find_separator(sample.decode(errors="ignore"), may_be_spaces)
    options = replace(options, sheet=None, separator=separator, encoding=encoding)
    if separator == FULL_WIDTH_COMMA:
        data, separator = with_plain_commas(data), ","
    if separator == " ":
        data = data.replace(b"\t", b" ")
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise GainwoodError(f"“{separator}” can't be a separator. Give one character, such as ;")
    data = with_double_quotes(data, separator, portion(progress, 0.2, 0.2))
    data, ditto_notices = with_dittos_filled(data, separator)

    start, first_line = (_end_of_line(data, 0), 2) if hint else (0, 1)
    splitter = _Splitter(data, separator, start, first_line, portion(progress, 0.2, 1))
    splitter.split()
    columns = splitter.stack.columns()
    return Grid(
        [unguard(column) for column in columns] if b"'" in data else columns,
        likely_decimal="," if separator == ";" and len(columns) > 1 else None,
        first_row=first_line,
        field_counts=np.concatenate(splitter.field_counts),
        lines=np.concatenate(splitter.lines),
        options=options,
        notices=notices + ditto_notices,
    )


def _end_of_line(data: bytes, position: int) -> int:
    match = _LINE.match(data, min(position, len(data)))
    assert match
    return match.end()


class _Splitter:
    def __init__(
        self, data: bytes, separator: str, start: int, line: int, progress: Progress
    ) -> None:
        self.stack = ColumnStack()
        self.field_counts = [np.zeros(0, np.int32)]
        self.lines = [np.zeros(0, np.int32)]
        self._data, self._separator, self._progress = data, separator, progress
        self._position, self._line = start, line
        self._width = 0
        mark = f"\\x{ord(separator):02x}"
        field = rf'(?:"(?:[^"]|"")*"| *(?:[^" \r\n{mark}][^\r\n{mark}]*)?)'
        self._well_quoted = rf"\A{field}(?:[\r\n{mark}]{field})*\z"

    def split(self) -> None:
        self._split_carefully(_end_of_line(self._data, self._position + _HEAD_BYTES))
        self._refuse_early_if_too_long()
        while self._position < len(self._data):
            self._report()
            end = self._end_of_block()
            if not self._split_quickly(end):
                self._split_carefully(end)

    def _report(self) -> None:
        self._progress(self._position / len(self._data), "Reading the file")

    def _refuse_early_if_too_long(self) -> None:
        """Refuses too many rows. It counts them all only if the first lines suggest that many."""
        data, position = self._data, self._position
        try:
            self.stack.check_room(self.stack.row_count * len(data) // max(position, 1), 0)
        except GainwoodError:
            if data.find(b'"', position) < 0:
                self.stack.check_room(data.count(b"\n", position), 0)

    def _end_of_block(self) -> int:
        """A line's end, if possible one outside quotes."""
        data = self._data
        end = _end_of_line(data, self._position + _BLOCK_BYTES)
        if data.find(b'"', self._position, end) < 0:
            return end
        block = np.frombuffer(data, np.uint8, end - self._position, self._position)
        quotes, even_end = int(np.count_nonzero(block == ord('"'))), end
        while quotes % 2 and even_end < min(end + _HEAD_BYTES, len(data)):
            line_start, even_end = even_end, _end_of_line(data, even_end)
            quotes += data.count(b'"', line_start, even_end)
        return end if quotes % 2 else even_end

    def _block(self, end: int) -> pa.Buffer:
        return pa.py_buffer(self._data).slice(self._position, end - self._position)

    def _is_well_quoted(self, end: int) -> bool:
        offsets = pa.py_buffer(np.array([0, end - self._position], np.int32))
        block = pa.Array.from_buffers(pa.binary(), 1, [None, offsets, self._block(end)])
        return pc.match_substring_regex(block, self._well_quoted)[0].as_py()

    def _split_quickly(self, end: int) -> bool:
        has_quotes = self._data.find(b'"', self._position, end) >= 0
        if self._separator == " " or not 0 < self._width <= MOST_COLUMNS:
            return False
        if has_quotes and not self._is_well_quoted(end):
            return False
        names = [str(position) for position in range(self._width)]
        try:
            block = pyarrow.csv.read_csv(
                self._block(end),
                pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES // 4 + 4096),
                pyarrow.csv.ParseOptions(
                    delimiter=self._separator,
                    newlines_in_values=has_quotes,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(names, pa.string())
                ),
            )
        except pa.ArrowInvalid:
            return False
        self.stack.add(block.columns, len(block))
        self.field_counts.append(np.full(len(block), self._width, np.int32))
        self.lines.append(np.arange(self._line, self._line + len(block), dtype=np.int32))
        self._line += self._count_lines(end) if has_quotes else len(block)
        self._position = end
        return True

    def _count_lines(self, end: int) -> int:
        line_end = ord("\r") if self._data[end - 1] == ord("\r") else ord("\n")
        return int(np.count_nonzero(np.frombuffer(self._block(end), np.uint8) == line_end))

    def _split_carefully(self, end: int) -> None:
        """Reads up to `end`, and on to the end of a quoted cell that is open there."""
        spaced_quote = f'{self._separator} "'.encode()
        skips_spaces = self._separator == " " or (
            self._data.find(spaced_quote, self._position, end) >= 0
            and not self._is_well_quoted(end)
        )
        taken: list[str] = []
        records = csv.reader(
            self._take_lines(taken),
            delimiter=self._separator,
            skipinitialspace=skips_spaces,
            strict=True,
        )
        while self._position < end:
            self._report()
            rows: list[list[str]] = []
            lines: list[int] = []
            while self._position < end and len(rows) < _BATCH_ROWS:
                lines.append(self._line)
                taken.clear()
                try:
                    rows.append(next(records))
                except csv.Error as error:
                    rows.append(self._oddly_quoted(taken, lines[-1], error))
            self._add(rows, lines)

    def _take_lines(self, taken: list[str]) -> Iterator[str]:
        for match in _LINE.finditer(self._data, self._position):
            if match[0]:
                self._position = match.end()
                self._line += 1
                taken.append(match[0].decode())
                yield taken[-1]

    def _oddly_quoted(self, taken: list[str], line: int, error: csv.Error) -> list[str]:
        """A line such as `"Big" Jim,3` is clear enough, but an open quote swallows rows."""
        if len(taken) > 1 or (taken[0].count('"') % 2 and "end of data" in str(error)):
            raise GainwoodError(
                f"A quote opens on line {line} and is not closed, so it would swallow the rows "
                'below. Close it, or write it twice ("") if it is part of the text.'
            ) from error
        return next(split_fields(taken[0], self._separator))

    def _add(self, rows: list[list[str]], lines: list[int]) -> None:
        if not self.stack.row_count and self._lacks_name_for_row_names(rows):
            rows[0].insert(0, "")
        counts = np.array([len(row) for row in rows], np.int32)
        self._width = int(np.median(counts[counts > 0])) if counts.any() else self._width
        for index in np.flatnonzero(counts > MOST_COLUMNS):
            while rows[index] and not rows[index][-1]:  # a spreadsheet's formatted, empty columns
                rows[index].pop()
        self.stack.add_rows(rows)
        self.field_counts.append(counts)
        self.lines.append(np.array(lines, np.int32))

    def _lacks_name_for_row_names(self, rows: list[list[str]]) -> bool:
        """R starts each row with its quoted name, and has no field for that in the header."""
        header, *body = rows
        return (
            bool(re.match(rb'"[^\n]*"\r?\n"', self._data))
            and len(header) > 1
            and all(len(row) == len(header) + 1 and row[-1] for row in body if row)
            and len({row[0] for row in body if row}) == len(list(filter(None, body))) > 1
        )
