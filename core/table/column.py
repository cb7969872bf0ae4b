"""One column: its cells as the source held them, and the values that training sees."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from core.support.wording import counted
from core.table.cells.column_notices import ReadCells, column_notices, in_columns, quoted
from core.table.cells.contents import Contents, read_contents
from core.table.style import ColumnStyle, Kind, Notice, Role, Units
from core.table.text_arrays import Cells, Text, as_text, cells_at, inserted, joined, replaced
from core.table.typed_cells import as_type, holds_values, sharing_memory, stated_order, style_of
from core.tree.derivation import Derivation, Operation
from core.tree.schema import Feature
from core.tree.values import format_value

__all__ = ["EMPTY_REASON", "Column", "ColumnStyle", "Kind", "Notice", "Role", "format_value"]

EMPTY_REASON = "is empty"
"""A column that is ignored for this reason is an input whenever it holds something."""

_NO_CHOICES = ColumnStyle()
_PAGE_ROWS = 128


@dataclass(frozen=True, eq=False)
class _Source:
    """Cells, and their text once it is asked for. A renamed column shares both."""

    cells: Cells
    _pages: dict[int, list[str]] = field(default_factory=dict)

    @cached_property
    def text(self) -> Text:
        return as_text(self.cells)

    def typed_cell(self, row: int) -> str:
        """Text costs about as much for one cell as for a page, and a view asks for the next."""
        number, place = divmod(row, _PAGE_ROWS)
        if (page := self._pages.get(number)) is None:
            if len(self._pages) > 2:
                self._pages.clear()
            cells = self.cells.slice(number * _PAGE_ROWS, _PAGE_ROWS)
            page = self._pages[number] = as_text(cells).to_pylist()
        return page[place]


@dataclass(frozen=True, eq=False)
class Column:
    """Immutable. Kind, values and labels depend on `text` and `style` alone."""

    name: str
    _source: _Source = field(repr=False)
    style: ColumnStyle
    contents: Contents = field(repr=False)
    _role: Role
    _reason: str
    sources: tuple[Column, ...] = field(default=(), repr=False)
    """The columns that a derived column was computed from. Its table keeps them current."""

    @classmethod
    def from_text(
        cls,
        name: str,
        text: Sequence[str] | Text,
        style: ColumnStyle = _NO_CHOICES,
        role: Role = Role.INPUT,
        ignored_reason: str = "",
    ) -> Column:
        return cls.from_cells(name, as_text(text), style).with_role(role, ignored_reason)

    @classmethod
    def from_cells(cls, name: str, cells: Cells, style: ColumnStyle | None = None) -> Column:
        """An Arrow array of any type, read as its type states unless a style is given.

        >>> import pyarrow as pa
        >>> column = Column.from_cells("id", pa.array([2**53 + 1]))
        >>> str(column.kind), column.cell(0)
        ('number', '9007199254740993')
        """
        style = style or style_of(cells.type)
        if style.order is None and (order := stated_order(cells)):
            style = replace(style, order=order)  # the style keeps it once the cells are text
        contents = read_contents(cells, style)
        if holds_values(cells, style) and not len(contents.flagged):
            cells = sharing_memory(cells, contents.values)
        return cls(name, _Source(cells), style, contents, Role.INPUT, "")

    def __len__(self) -> int:
        return len(self.values)

    @property
    def cells(self) -> Cells:
        """Text, or typed values. Only a change of the cells makes this another object."""
        return self._source.cells

    @property
    def is_typed(self) -> bool:
        """Whether `cells` are other than text, so that `text` is costly the first time."""
        return self.cells.type != "string"

    @property
    def text(self) -> Text:
        """Every cell as it is shown. For a few, use `text_at` or `cell`."""
        return self._source.text

    @property
    def kind(self) -> Kind:
        return self.contents.kind

    @property
    def role(self) -> Role:
        filled_since = self._reason == EMPTY_REASON and self.missing < len(self)
        return Role.INPUT if self._role is Role.IGNORED and filled_since else self._role

    @property
    def given_role(self) -> tuple[Role, str]:
        """What `with_role` takes to restore this column's role exactly."""
        return self._role, self._reason

    @property
    def ignored_reason(self) -> str:
        """Such as "looks like an id". Empty unless the column was ignored unasked."""
        return self._reason if self.role is Role.IGNORED else ""

    @property
    def role_reason(self) -> str:
        """Why the column is no input. Empty if the user chose its role."""
        return "" if self.role is Role.INPUT else self._reason

    @property
    def values(self) -> np.ndarray:
        """Read-only: int32 label codes (-1 blank), or numbers or seconds since 1970 (NaN blank)."""
        return self.contents.values

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """A category's labels in their order, or else as first seen."""
        return tuple(self.contents.labels.shown.to_pylist()) if self.contents.labels else ()

    @property
    def is_ordered(self) -> bool:
        return bool(self.contents.labels and self.contents.labels.is_ordered)

    @property
    def derivation(self) -> Derivation | None:
        return self.style.derivation

    @property
    def feature(self) -> Feature:
        """Enough to word a condition on this column."""
        return Feature(self.name, self.kind, self.labels, is_ordered=self.is_ordered)

    @property
    def label_count(self) -> int:
        """`len(labels)`, without making a million strings for a column of ids."""
        return len(self.contents.labels.shown) if self.contents.labels else 0

    @cached_property
    def missing(self) -> int:
        return self.contents.missing

    @property
    def flagged(self) -> np.ndarray:
        """Ascending rows of a number or date column that hold a word, and so count as blank."""
        return self.contents.flagged

    @property
    def units(self) -> Units:
        """What follows this column's numbers, such as (("kg", 0),) or (("K", 3), ("M", 6))."""
        return self.contents.units

    @property
    def blank_marks(self) -> tuple[str, ...]:
        """The cells such as ? and - that count as blank in this category."""
        return self.contents.labels.blank_marks if self.contents.labels else ()

    @property
    def knows_date_order(self) -> bool:
        """Whether it was told, or had to settle, how 01/02/2024 is read. ISO dates say nothing."""
        return self.style.day_first is not None or self.contents.has_year_last_dates

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        if self.derivation:
            return tuple(self._derivation_notices(self.derivation))
        return tuple(column_notices(ReadCells(self.name, self.cells, self.style, self.contents)))

    def cell(self, row: int) -> str:
        if self.is_typed:
            return self._source.typed_cell(row if row >= 0 else row + len(self))
        return self.text[row].as_py()

    def text_at(self, rows: np.ndarray | slice) -> pa.Array:
        """The text of some cells, without making that of the others."""
        some = self.cells[rows] if isinstance(rows, slice) else cells_at(self.cells, rows)
        return joined(as_text(some))

    def with_name(self, name: str) -> Column:
        return replace(self, name=name)

    def with_role(self, role: Role, ignored_reason: str = "") -> Column:
        return replace(self, _role=role, _reason=ignored_reason)

    def with_style(self, style: ColumnStyle) -> Column:
        return replace(self, style=style, contents=read_contents(self.cells, style), sources=())

    def with_cells(self, rows: np.ndarray, texts: Sequence[str] | Text) -> Column:
        """New text at these different rows. Like every edit, it reads the column afresh."""
        old, new = self._of_one_type(texts)
        return self._holding(replaced(old, rows, new))

    def with_rows(self, before: np.ndarray, texts: Sequence[str] | Text) -> Column:
        """New cells, each put before one of these ascending rows, or at the end."""
        old, new = self._of_one_type(texts)
        return self._holding(inserted(old, before, new))

    def without_rows(self, rows: np.ndarray) -> Column:
        return self.take(np.delete(np.arange(len(self)), rows))

    def take(self, rows: np.ndarray) -> Column:
        return self._holding(self.cells.take(np.asarray(rows, np.int64)))

    def _derivation_notices(self, derivation: Derivation) -> Iterator[Notice]:
        """Why cells are blank where their sources are not."""
        start = in_columns([self.name])
        for source, kind in zip(self.sources, derivation.operation.source_kinds, strict=False):
            if source.kind is not kind:
                cause = f"{quoted(source.name)} is no longer a {kind}"
                yield Notice(f"{start}every cell is blank, since {cause}.", self.name)
                return
        if derivation.operation is Operation.RATIO and self.sources:
            divisor = self.sources[1]
            if zeros := int(np.count_nonzero(divisor.values == 0)):
                cells = counted(zeros, "cell is", "cells are")
                yield Notice(f"{start}{cells} blank where {quoted(divisor.name)} is 0.", self.name)

    def _of_one_type(self, texts: Sequence[str] | Text) -> tuple[Cells, pa.Array]:
        """The column's cells and new ones: typed as long as the new ones fit, or else as text."""
        new = joined(as_text(texts))
        typed = as_type(new, self.cells.type) if holds_values(self.cells, self.style) else None
        return (self.text, new) if typed is None else (self.cells, typed)

    def _holding(self, cells: Cells) -> Column:
        return self.from_cells(self.name, cells, self.style).with_role(*self.given_role)
