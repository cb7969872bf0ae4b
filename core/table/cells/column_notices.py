"""What was guessed, merged or left unread in one column, with the other readings on offer."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.support.wording import counted, listed
from core.table.cells.cell_types import CellType
from core.table.cells.contents import MANY_VALUES, Contents, read_contents
from core.table.cells.dates import FIRST_SHORT_YEAR
from core.table.cells.labels import Labels
from core.table.cells.numbers import CURRENCY
from core.table.cells.scanning import scan_cells
from core.table.cells.units import start_like_numbers, with_units_read
from core.table.name_words import ID_WORDS, words_in
from core.table.style import ColumnStyle, Kind, Notice
from core.table.text_arrays import (
    PIECE_ROWS,
    Cells,
    as_text,
    bytes_of,
    cells_at,
    flags,
    joined,
    matching,
)
from core.table.typed_cells import holds_values
from core.tree.values import EXACT_DIGITS, format_value

_SAMPLE_CELLS = 2000
_MOST_WORDS = 0.2
"""Up to this share of words, a category is nearly numbers."""
_DATE_NAME = re.compile(r"(?i)(^|[^a-z])(date|datum|fecha|day)|date$|(ed|[ _](at|on))$|日期")
_SHORT_YEAR = r"^\D*(\d\d?[^\d:]+){1,2}\d\d( |$)"


class ReadCells(NamedTuple):
    """A column's cells, and how they were read."""

    name: str
    cells: Cells
    style: ColumnStyle
    contents: Contents

    def text_at(self, rows: slice) -> pa.Array:
        return joined(as_text(self.cells[rows]))


def quoted(text: str, most: int = 40) -> str:
    """A name or a cell, cut to fit in a sentence."""
    text = text[: most + 1].replace("\n", " ")
    return f"“{text if len(text) <= most else text[: most - 1] + '…'}”"


def column_notices(column: ReadCells) -> Iterator[Notice]:
    contents = column.contents
    if contents.has_two_decimal_readings and column.style.decimal is None:
        types = (CellType.POINT_OR_THOUSANDS, CellType.COMMA_OR_THOUSANDS)
        styles = [replace(column.style, decimal=mark) for mark in ".,"]
        titles = ["Decimal point", "Decimal comma"]
        yield _two_readings(column, types, titles, styles, contents.decimal == ",")
    if contents.has_two_date_readings and column.style.day_first is None:
        styles = [replace(column.style, day_first=first) for first in (True, False)]
        titles = ["Day first", "Month first"]
        yield _two_readings(
            column, (CellType.EITHER_ORDER,), titles, styles, not contents.day_first
        )
    if len(contents.flagged):
        yield _flagged_cells(column)
    if contents.units and column.style.units is None:
        yield _unit(column)
    if contents.labels and contents.labels.marks:
        yield _marks(column, contents.labels)
    if contents.labels and len(contents.labels.shown) >= MANY_VALUES and not column.style.kind:
        yield from _nearly_numbers(column)
    if contents.labels and contents.labels.look_alike:
        spellings = listed([quoted(spelling) for spelling in contents.labels.look_alike])
        folded = contents.labels.folded
        outcome = "are read as one label" if folded else "are kept apart"
        choice = "Keep them apart" if folded else "Merge them"
        yield _notice(
            column,
            f"labels that differ only in case or spacing, such as {spellings}, {outcome}",
            (choice, replace(column.style, fold_case=not folded)),
        )
    if contents.labels and column.style.order:
        yield from _unplaced(column, contents.labels, column.style.order)
    for habit in _habits(column):
        yield _notice(column, habit)


def _notice(column: ReadCells, clause: str, *choices: tuple[str, ColumnStyle]) -> Notice:
    return Notice(f"{in_columns([column.name])}{clause}.", column.name, choices)


def in_columns(names: list[str]) -> str:
    """How a notice about these columns begins."""
    return f"In {listed([quoted(name, 200) for name in names], most=3)}, "


def _habits(column: ReadCells) -> Iterator[str]:
    """Ways of writing that have one reading, which may not be the one that was meant."""
    tally, labels = column.contents.tally, column.contents.labels
    if labels:
        if labels.has_padded_twins:
            yield "labels that differ only in the spaces around them are read as one label"
        shown = labels.shown[:_SAMPLE_CELLS]
        stopped = shown.filter(pc.ends_with(shown, "."))
        if twins := stopped.filter(pc.is_in(pc.utf8_rtrim(stopped, "."), shown)).to_pylist():
            yield f"{quoted(twins[0])} and {quoted(twins[0].rstrip('.'))} are two labels"
        return
    if column.contents.kind is Kind.DATE:
        sample = column.text_at(slice(_SAMPLE_CELLS))
        if tally[CellType.DAY_FIRST] and tally[CellType.MONTH_FIRST]:
            yield "some dates have the day first and others the month"
        if pc.any(pc.match_substring_regex(sample, _SHORT_YEAR)).as_py():
            yield f"two-digit years are read as {FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99}"
        return
    if tally[CellType.POINT] and tally[CellType.COMMA]:
        yield "some numbers have a decimal point and others a decimal comma"
    values = column.contents.values[:_SAMPLE_CELLS]
    values = values[~np.isnan(values)]
    if _DATE_NAME.search(column.name) and len(values) and np.all(abs(values - 40_000) < 15_000):
        yield "the numbers look like a spreadsheet's day counts, and are read as numbers"
    if holds_values(column.cells, column.style):  # typed numbers have no way of writing
        return
    sample = column.text_at(slice(_SAMPLE_CELLS))
    data = bytes_of(sample)[0]
    if not ((data > ord("9")) | (data < ord("+"))).any():
        return
    sample = sample.filter(np.nan_to_num(column.contents.values[:_SAMPLE_CELLS]) != 0)
    if pc.all(pc.match_substring_regex(sample, r"^\d+E\d+$")).as_py():
        yield f"cells such as {quoted(sample[0].as_py())} are read as powers of ten, not as codes"
    if 0 < flags(pc.match_substring(sample, "%")).sum() < len(sample):
        yield "only some numbers have a percent sign: 12% is read as 0.12, and 12 as 12"
    signs = pc.extract_regex(sample, f"(?P<sign>{CURRENCY})").flatten()[0].drop_null().unique()
    if len(signs) > 1:
        yield f"several currencies ({listed(signs.to_pylist(), most=4)}) are mixed, unconverted"


def _marks(column: ReadCells, labels: Labels) -> Notice:
    marks = listed([quoted(mark) for mark in labels.marks], "or")
    are_blank = bool(labels.blank_marks)
    choice = "Keep as a label" if are_blank else "Read as blank"
    return _notice(
        column,
        f"{marks} is read as {'a blank' if are_blank else 'a label, not as a blank'}",
        (choice, replace(column.style, marks_are_blank=not are_blank)),
    )


def _unplaced(column: ReadCells, labels: Labels, order: tuple[str, ...]) -> Iterator[Notice]:
    placed = labels.codes_of(as_text(order))
    others = labels.shown[len(np.unique(placed[placed >= 0])) :]
    if len(others):
        example = quoted(others[0].as_py())
        clause = f"labels that are not in its order, such as {example}, count as the highest"
        yield _notice(column, clause, ("No order", replace(column.style, order=())))


def _unit(column: ReadCells) -> Notice:
    unit, power = column.contents.units[0]
    meaning = f"“times {10**power:,}”" if power else "the numbers' unit"
    return _notice(column, f"{quoted(unit)} is read as {meaning}", as_categories(column.style))


def as_categories(style: ColumnStyle) -> tuple[str, ColumnStyle]:
    return "Read as categories", replace(style, kind=Kind.CATEGORY)


def _nearly_numbers(column: ReadCells) -> Iterator[Notice]:
    """Labels that were taken for codes for their leading zeros, or that have too many words."""
    if not start_like_numbers(column.cells) or not ID_WORDS.isdisjoint(words_in(column.name)):
        return
    style = replace(column.style, kind=Kind.NUMBER, units=None)
    sample = column.text_at(slice(_SAMPLE_CELLS))
    read = read_contents(sample, style)
    numbers = read.values[~np.isnan(read.values)]
    if len(np.unique(numbers)) < MANY_VALUES or numbers.max() >= 10**EXACT_DIGITS:
        return
    if not len(read.flagged):
        padded = sample.filter(matching(sample, r"^0\d"))
        example = (padded or sample.filter(~np.isnan(read.values)))[0].as_py()
        clause = f"cells such as {quoted(example)} are read as labels, but could be numbers"
    elif len(read.flagged) <= _MOST_WORDS * (len(numbers) + len(read.flagged)):
        example = sample[read.flagged[0]].as_py()
        clause = f"most cells are numbers, but some such as {quoted(example)} make them all labels"
    else:
        return
    yield _notice(column, clause, ("Read as numbers", style))


def _two_readings(
    column: ReadCells,
    types: tuple[CellType, ...],
    titles: list[str],
    styles: list[ColumnStyle],
    taken: int,
) -> Notice:
    example = _first_cell_of(column, types)
    kind, units, cell = column.contents.kind, column.contents.units, as_text([example])
    read = [read_contents(cell, replace(style, kind=kind, units=units)) for style in styles]
    readings = [format_value(kind, each.values[0]) for each in read]
    return _notice(
        column,
        f"{quoted(example)} is ambiguous: it is read as {readings[taken]} "
        f"({titles[taken].lower()}), but could be {readings[not taken]} "
        f"({titles[not taken].lower()})",
        *((f"{titles[side]}: {readings[side]}", styles[side]) for side in (0, 1)),
    )


def _first_cell_of(column: ReadCells, types: tuple[CellType, ...]) -> str:
    bounds = [0, *range(64, len(column.cells), PIECE_ROWS), len(column.cells)]
    parts = (column.text_at(slice(*ends)) for ends in pairwise(bounds))
    for part in parts:
        scan = scan_cells(part)
        if column.contents.units:
            scan = with_units_read(part, scan, column.contents.units)
        if len(found := part.filter(np.isin(scan.types, types))):
            break
    return found[0].as_py().strip()


def _flagged_cells(column: ReadCells) -> Notice:
    rows = column.contents.flagged
    words = pc.unique(as_text(cells_at(column.cells, rows[:64])))[:3].to_pylist()
    one, kind = len(rows) == 1, column.contents.kind
    verdict = f"is not a {kind} and counts" if one else f"are not {kind}s and count"
    return _notice(
        column,
        f"{counted(len(rows), 'cell')} {verdict} as blank: {', '.join(map(quoted, words))} "
        f"({'' if one else 'from '}row {rows[0] + 1:,})",
        as_categories(column.style),
    )
