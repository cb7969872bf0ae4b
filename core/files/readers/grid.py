"""Text in rows and columns: what every format is turned into before it is typed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
import pyarrow as pa

from core.files.column_record import Choices
from core.files.read_options import ReadOptions
from core.table.limits import check_size
from core.table.style import ColumnStyle, Kind, Role
from core.table.text_arrays import Text, as_text, cells_between, trimmed

Merge = tuple[int, int, int, int]
"""A merged range: top, left, bottom and right, counted from 0, ends included."""

DECLARED_NUMBERS = ColumnStyle(Kind.NUMBER, decimal=".", units=())
DECLARED_LABELS = ColumnStyle(Kind.CATEGORY, marks_are_blank=False)
"""For a format with types and a blank of its own, whose text needs no second guess."""

_SPARE_ROWS = 1000
"""Titles, headers and notes don't count towards the limits."""
_DEEPEST_NAMES = 200


@dataclass
class Grid:
    columns: list[Text]
    names: list[str] | None = None
    """Set where the format names its columns. Otherwise the header is among the rows."""
    styles: list[ColumnStyle] | None = None
    """What the format states about each column."""
    roles: dict[str, Role] = field(default_factory=dict)
    """Those that the format declares, by name."""
    likely_target: str | None = None
    """The column that is the target by the format's custom."""
    file_name: str = ""
    """Without its suffix. It often says what is to be predicted."""
    likely_decimal: str | None = None
    first_row: int = 1
    """The number that a spreadsheet shows for the first row."""
    merges: list[Merge] = field(default_factory=list)
    field_counts: np.ndarray | None = None
    """In a text file, how many fields each row had."""
    lines: np.ndarray | None = None
    """In a text file, the line on which each row starts."""
    options: ReadOptions = field(default_factory=ReadOptions)
    """The choices made so far."""
    saved_choices: list[Choices] | None = None
    """Kinds and roles, in a workbook or Parquet file that Gainwood wrote."""
    sheets: tuple[str, ...] = ()
    notices: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """A phrase for each part with content that was left out of the table."""

    @property
    def row_count(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def place(self, row: int) -> str:
        """Where the user finds a row: "line 7" of a text file, or "row 7" of a sheet."""
        return f"row {row + self.first_row}" if self.lines is None else f"line {self.lines[row]}"

    def rows(self, numbers: np.ndarray) -> list[list[str]]:
        """The trimmed cells of a few ascending rows."""
        cells = (trimmed(cells_between(column, numbers)).to_pylist() for column in self.columns)
        return [list(row) for row in zip(*cells, strict=True)]

    def row_of_needed_names(self) -> int | None:
        """The first row, near the top, that has every one of the options' `needed_columns`."""
        names = {_plain(name) for name in self.options.needed_columns}
        rows = self.rows(np.arange(min(self.row_count, _DEEPEST_NAMES))) if names else []
        return next((at for at, row in enumerate(rows) if names <= set(map(_plain, row))), None)

    def keep_columns(self, positions: np.ndarray) -> None:
        kept = {int(position): new for new, position in enumerate(positions)}
        self.columns = [self.columns[position] for position in kept]
        self.names = self.names and [self.names[position] for position in kept]
        self.styles = self.styles and [self.styles[position] for position in kept]
        self.merges = [
            (top, kept[left], bottom, int(np.searchsorted(positions, right, "right")) - 1)
            for top, left, bottom, right in self.merges
            if left in kept
        ]

    def keep_rows(self, rows: np.ndarray) -> None:
        """Column by column, so that no second copy of the table is ever held."""
        for position, column in enumerate(self.columns):
            self.columns[position] = cells_between(column, rows)


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


class ColumnStack:
    """Gathers blocks of rows, of any widths, into columns, within the limits."""

    def __init__(self) -> None:
        self.row_count = 0
        self._chunks: list[list[pa.Array]] = []

    def add_rows(self, rows: Sequence[Sequence[str]]) -> None:
        self.check_room(len(rows), max(map(len, rows), default=0))
        self.add([as_text(cells) for cells in zip_longest(*rows, fillvalue="")], len(rows))

    def add(self, columns: Sequence[Text], row_count: int) -> None:
        self.check_room(row_count, len(columns))
        if len(columns) > len(self._chunks):
            above = pa.repeat("", self.row_count)
            self._chunks += [[above] for _ in columns[len(self._chunks) :]]
        empty = pa.repeat("", row_count) if len(columns) < len(self._chunks) else None
        for position, chunks in enumerate(self._chunks):
            column = columns[position] if position < len(columns) else empty
            chunks += column.chunks if isinstance(column, pa.ChunkedArray) else [column]
        self.row_count += row_count

    def check_room(self, rows: int, columns: int) -> None:
        check_size(self.row_count + rows - _SPARE_ROWS, max(columns, len(self._chunks)))

    def columns(self) -> list[Text]:
        return [pa.chunked_array(filter(len, chunks), pa.string()) for chunks in self._chunks]
