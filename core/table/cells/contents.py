"""Decides a column's kind from all its cells, and turns the cells into values."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from core.table.cells.cell_types import (
    DATE_TYPES,
    FIRST_DATE,
    FIRST_NUMBER,
    NUMBER_TYPES,
    CellType,
    Scan,
)
from core.table.cells.dates import irregularity, with_day_and_month_swapped
from core.table.cells.labels import Labels, Spellings
from core.table.cells.numbers import as_thousands
from core.table.cells.scales import MOST_STEPS, scale_order
from core.table.cells.scanning import scan_cells
from core.table.cells.units import are_infinite, find_units, start_like_numbers, with_units_read
from core.table.style import ColumnStyle, Kind, Units
from core.table.text_arrays import Cells, Text, as_text
from core.table.typed_cells import holds_values, is_coded, values_of

RARE_SHARE = 0.05
"""Words are rare up to this share of the cells. A single word always is."""
MANY_VALUES = 8
"""With fewer different numbers than this, a word such as 5more is just one more label."""
_SAMPLE_CELLS = 4096
_NO_ROWS = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Contents:
    """Everything that follows from a column's cells and style."""

    kind: Kind
    values: np.ndarray
    tally: np.ndarray
    """How many cells have each type."""
    decimal: str
    day_first: bool
    flagged: np.ndarray
    labels: Labels | None
    units: Units = ()

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @property
    def missing(self) -> int:
        if self.labels:
            return int(self.tally[CellType.BLANK]) + self.labels.marked_cells
        return len(self.values) - int(self.tally[_types_of(self.kind)].sum())

    @property
    def proved_decimal(self) -> str | None:
        points, commas = self.tally[CellType.POINT], self.tally[CellType.COMMA]
        return None if bool(points) == bool(commas) else "." if points else ","

    @property
    def proved_day_first(self) -> bool | None:
        day_first, month_first = self.tally[CellType.DAY_FIRST], self.tally[CellType.MONTH_FIRST]
        return None if bool(day_first) == bool(month_first) else bool(day_first)

    @property
    def has_year_last_dates(self) -> bool:
        return bool(self.tally[CellType.DAY_FIRST :].any())

    @property
    def has_two_decimal_readings(self) -> bool:
        either = self.tally[CellType.POINT_OR_THOUSANDS] + self.tally[CellType.COMMA_OR_THOUSANDS]
        return self.kind is Kind.NUMBER and bool(either) and self.proved_decimal is None

    @property
    def has_two_date_readings(self) -> bool:
        either = self.tally[CellType.EITHER_ORDER]
        return self.kind is Kind.DATE and bool(either) and self.proved_day_first is None


def read_contents(cells: Cells, style: ColumnStyle) -> Contents:
    if holds_values(cells, style):
        return _typed_contents(cells, style)
    if not is_coded(cells.type):
        cells = as_text(cells)
    # Where cells repeat, each different one is scanned once.
    repeats = style.kind is Kind.CATEGORY or is_coded(cells.type) or _repeats(cells)
    spellings = Spellings.of(cells) if repeats else None
    text, counts = (spellings.texts, spellings.counts) if spellings else (cells, None)
    scan = scan_cells(text)
    tally = scan.tally(counts)
    kind, units = style.kind or _likely_kind(tally), style.units or ()
    if _may_have_units(cells, tally, style) and (read := _with_units(text, counts, scan, style)):
        scan, units = read
        kind, tally = Kind.NUMBER, scan.tally(counts)
    decimal, day_first = _decimal(tally, style), _day_first(tally, style)
    if kind is Kind.DATE and _is_order_open(tally, style):
        swapped = _settle(replace(scan, values=scan.values.copy()), tally, kind, decimal, False)[0]
        day_first = irregularity(scan.values[scan.types >= FIRST_DATE]) <= irregularity(swapped)
    if kind is not Kind.CATEGORY:
        values, strays = _settle(scan, tally, kind, decimal, day_first)
        if style.kind or not strays.any() or _has_many_values(values):
            if spellings:
                values = spellings.by_cell(values)
                strays = spellings.by_cell(strays) if strays.any() else strays
            flagged = np.flatnonzero(strays)
            return Contents(kind, values, tally, decimal, day_first, flagged, None, units)
    spellings = spellings or Spellings.of(cells)
    labels = Labels.of(spellings, style.fold_case, style.marks_are_blank)
    if order := _order(labels, style):
        labels = labels.in_order(order)
    codes = spellings.by_cell(labels.code_of_spelling)
    return Contents(Kind.CATEGORY, codes, tally, decimal, day_first, _NO_ROWS, labels)


def _order(labels: Labels, style: ColumnStyle) -> tuple[str, ...]:
    if style.order is not None:
        return style.order
    if style.derivation and style.derivation.order:
        return style.derivation.order
    return scale_order(labels.shown[: MOST_STEPS + 1].to_pylist())


def _with_units(
    text: Text, counts: np.ndarray | None, scan: Scan, style: ColumnStyle
) -> tuple[Scan, Units] | None:
    """The scan with the cells' units read, and those units, if the column then holds numbers."""
    units = style.units or find_units(text, scan)
    scan = with_units_read(text, scan, units) if units else scan
    if style.kind:
        return scan, units
    infinite = np.sum(are_infinite(text, scan) * (1 if counts is None else counts))
    kind = _likely_kind(scan.tally(counts), harmless_words=infinite)
    return (scan, units) if kind is Kind.NUMBER and _has_many_values(scan.values) else None


def _typed_contents(cells: Cells, style: ColumnStyle) -> Contents:
    """Typed cells have no spelling, so the tally only tells values, blanks and flagged cells."""
    assert style.kind
    values, missing, flagged = values_of(cells)
    tally = np.zeros(len(CellType), np.int64)
    tally[_types_of(style.kind).start] = len(values) - missing
    tally[CellType.BLANK], tally[CellType.WORD] = missing - len(flagged), len(flagged)
    return Contents(style.kind, values, tally, ".", _day_first(tally, style), flagged, None)


def _repeats(text: Text) -> bool:
    sample = text.slice(0, min(_SAMPLE_CELLS, 256 + len(text) // 16))
    return len(text) > 64 and len(pc.unique(sample)) < len(sample) * 0.85


def _types_of(kind: Kind) -> slice:
    return NUMBER_TYPES if kind is Kind.NUMBER else DATE_TYPES


def _may_have_units(cells: Cells, tally: np.ndarray, style: ColumnStyle) -> bool:
    if not tally[CellType.WORD] or style.units == () or style.kind not in (None, Kind.NUMBER):
        return False
    return bool(style.kind or style.units) or start_like_numbers(cells)


def _is_order_open(tally: np.ndarray, style: ColumnStyle) -> bool:
    """Whether nothing but the dates' pattern can settle 01/02/2024."""
    is_told = style.day_first is not None or style.likely_day_first is not None
    is_proved = tally[CellType.DAY_FIRST] or tally[CellType.MONTH_FIRST]
    return bool(tally[CellType.EITHER_ORDER]) and not is_told and not is_proved


def _likely_kind(tally: np.ndarray, harmless_words: int = 0) -> Kind:
    numbers, dates = tally[NUMBER_TYPES].sum(), tally[DATE_TYPES].sum()
    fitting, filled = max(numbers, dates), numbers + dates + tally[CellType.WORD]
    rare = max(1, RARE_SHARE * filled)
    if not fitting or filled - fitting - harmless_words > rare:
        return Kind.CATEGORY
    if dates > numbers:
        return Kind.DATE
    fractions = tally[CellType.POINT : CellType.DATE].sum()
    # One 05 among ages is a slip, but one 01067 among postcodes shows what they all are.
    has_codes = tally[CellType.CODE] or tally[CellType.PADDED] > RARE_SHARE * filled
    are_codes = has_codes and fractions <= tally[CellType.CODE] + tally[CellType.PADDED]
    return Kind.CATEGORY if are_codes else Kind.NUMBER


def _decimal(tally: np.ndarray, style: ColumnStyle) -> str:
    lead = tally[CellType.POINT] - tally[CellType.COMMA]
    return style.decimal or ("." if lead > 0 else "," if lead < 0 else style.likely_decimal or ".")


def _day_first(tally: np.ndarray, style: ColumnStyle) -> bool:
    if style.day_first is not None:
        return style.day_first
    lead = int(tally[CellType.DAY_FIRST] - tally[CellType.MONTH_FIRST])
    return lead > 0 if lead else style.likely_day_first is not False


def _settle(
    scan: Scan, tally: np.ndarray, kind: Kind, decimal: str, day_first: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The scan's values, changed in place to one reading, and which cells are not of the kind."""
    types, values = scan.types, scan.values
    if kind is Kind.NUMBER:
        others = types >= FIRST_DATE
        grouped = CellType.COMMA_OR_THOUSANDS if decimal == "." else CellType.POINT_OR_THOUSANDS
        if tally[grouped]:
            cells = types == int(grouped)
            values[cells] = as_thousands(values[cells])
    else:
        others = (types >= FIRST_NUMBER) & (types < FIRST_DATE)
        if not day_first:
            cells = types == int(CellType.EITHER_ORDER)
            values[cells] = with_day_and_month_swapped(values[cells])
    values[others] = np.nan
    return values, others | (types == int(CellType.WORD))


def _has_many_values(values: np.ndarray) -> bool:
    return any(
        len(pc.unique(part[~np.isnan(part)])) >= MANY_VALUES
        for part in (values[:_SAMPLE_CELLS], values)
    )
