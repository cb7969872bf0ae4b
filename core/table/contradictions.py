"""New cells that contradict the way in which training read their column, and how to settle it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from core.support.errors import GainwoodError
from core.table.cells.cell_types import CellType
from core.table.cells.column_notices import quoted
from core.table.cells.scanning import scan_cells
from core.table.cells.units import with_units_read
from core.table.column import Column
from core.table.features import (
    PROOF_OF,
    as_in_training,
    is_training_column,
    other_way,
    read_as,
    rows_by_percent,
)
from core.table.table import Table
from core.table.typed_cells import holds_values
from core.tree.schema import Feature
from core.tree.values import Kind

READINGS = {
    "decimal": {"point": "1.200 is 1.2", "comma": "1.200 is 1200"},
    "date_order": {"dmy": "01/02 is 1 Feb", "mdy": "01/02 is 2 Jan"},
    "percent": {"whole": "10 is 10%", "fraction": "0.1 is 10%"},
}
"""By the name of each choice: its values, and what they mean."""
Choices: TypeAlias = Mapping[str, str | None]

_WAYS: dict[str | bool, str] = {
    ".": "a decimal point",
    ",": "a decimal comma",
    True: "the day first",
    False: "the month first",
}
_EITHER_WAY = (CellType.POINT_OR_THOUSANDS, CellType.COMMA_OR_THOUSANDS, CellType.EITHER_ORDER)


class Contradiction(GainwoodError):
    """A cell that disagrees with training. `choice` is the key in READINGS that settles it."""

    def __init__(self, problem: str, column: str, choice: str) -> None:
        super().__init__(problem, column, choice)
        self.problem, self.column, self.choice = problem, column, choice
        self.readings = READINGS[choice]

    def __str__(self) -> str:
        return self.message(lambda choice, value: f'{choice}="{value}"')

    def message(self, spelled: Callable[[str, str], str]) -> str:
        """The problem and its remedy, given how a user spells a choice and its value."""
        readings = self.readings.items()
        ways = (f"{spelled(self.choice, value)} if {meaning}" for value, meaning in readings)
        return f"{self.problem} Add {', or '.join(ways)}."


def settled(column: Column, choice: str, value: str) -> Column:
    """The column with one of READINGS chosen for all its cells."""
    if value not in READINGS[choice]:
        raise GainwoodError(f"{choice} must be {' or '.join(READINGS[choice])}, not {value!r}.")
    styles = {
        "decimal": replace(column.style, decimal="." if value == "point" else ","),
        "date_order": replace(column.style, day_first=value == "dmy"),
        "percent": replace(column.style, percent=value),
    }
    return column.with_style(styles[choice])


def settled_where_needed(feature: Feature, column: Column, choices: Choices) -> Column:
    """A column whose own cells prove that it agrees with training is left as it is."""
    if feature.kind is Kind.CATEGORY or not any(choices.values()):
        return column
    read, choice = as_in_training(feature, column), _choice_of(feature)
    is_open = _has_two_readings(read) or read.contents.tally[PROOF_OF[other_way(read)]]
    if (value := choices.get(choice)) and is_open and not _is_stated(feature, column):
        column = settled(column, choice, value)
    if (value := choices.get("percent")) and len(_rows_on_another_scale(feature, read)):
        column = settled(column, "percent", value)
    return column


def read_checked(feature: Feature, column: Column, table: Table | None = None) -> np.ndarray:
    """As `read_as`, but raises Contradiction rather than guess again. `table` holds the column."""
    if feature.kind is Kind.CATEGORY or is_training_column(feature, column):
        return read_as(feature, column)
    read = as_in_training(feature, column)

    def contradiction(row: int, problem: str, choice: str) -> Contradiction:
        place = f"row {row + 1:,} of “{column.name}”" if table else f"“{column.name}”"
        cell = quoted(column.cell(row))
        return Contradiction(f"In {place}, {cell} {problem}.", column.name, choice)

    if not (_is_stated(feature, column) or feature.notation.is_mixed):
        other, notation = other_way(read), feature.notation
        is_known = notation.knows_decimal or notation.day_first is not None
        usual = read.contents.day_first if feature.kind is Kind.DATE else read.contents.decimal
        habit = f"{'training had' if is_known else 'other rows have'} {_WAYS[usual]}"
        if read.contents.tally[PROOF_OF[other]]:
            problem = f"has {_WAYS[other]}, but {habit}"
            raise contradiction(_first_row(read, PROOF_OF[other]), problem, _choice_of(feature))
        if is_known and table and _has_two_readings(read) and _proved_ways(table, read) == {other}:
            problem = f"can be read two ways: other columns have {_WAYS[other]}, but {habit}"
            raise contradiction(_first_row(read, *_EITHER_WAY), problem, _choice_of(feature))

    rows = _rows_on_another_scale(feature, read)
    if not len(rows) or column.style.percent == "fraction":
        return read.values
    if column.style.percent is None:
        problem = "is a percentage, but training had plain numbers"
        if feature.notation.percent:
            problem = "is a plain number, but training had percentages"
        raise contradiction(int(rows[0]), problem, "percent")
    values = read.values.copy()
    # Rounding clears the error of the product, which could carry a value across a threshold.
    values[rows] = np.round(values[rows] * (0.01 if feature.notation.percent else 100), 12)
    return values


def _choice_of(feature: Feature) -> str:
    return "decimal" if feature.kind is Kind.NUMBER else "date_order"


def _is_stated(feature: Feature, column: Column) -> bool:
    """Whether the user, or the file's own types, say how the column is read."""
    stated = column.style.decimal if feature.kind is Kind.NUMBER else column.style.day_first
    return stated is not None or holds_values(column.cells, column.style)


def _has_two_readings(column: Column) -> bool:
    return column.contents.has_two_decimal_readings or column.contents.has_two_date_readings


def _proved_ways(table: Table, column: Column) -> set[str | bool | None]:
    alike = [other.contents for other in table.columns if other.kind is column.kind]
    is_number = column.kind is Kind.NUMBER
    return {each.proved_decimal if is_number else each.proved_day_first for each in alike} - {None}


def _rows_on_another_scale(feature: Feature, column: Column) -> np.ndarray:
    if feature.kind is Kind.DATE or feature.notation.percent is None:
        return np.zeros(0, int)
    return rows_by_percent(column, not feature.notation.percent)


def _first_row(column: Column, *types: CellType) -> int:
    scan = with_units_read(column.text, scan_cells(column.text), column.units)
    return int(np.argmax(np.isin(scan.types, types) & ~np.isnan(column.values)))
