"""Turning a number column into named ranges, as the textbooks do before running ID3."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.table.column import Column, ColumnStyle, Kind, Role
from core.table.editing.column_edits import DeleteColumns, InsertColumns, RenameColumn
from core.table.editing.edits import Edit, SetRoles, Steps
from core.table.names import distinct_names
from core.table.table import Table
from core.table.text_arrays import as_text
from core.tree.conditions import Interval, branch_label

MOST_RANGES = 50
BINNED_REASON = "was binned"
_LABELS_AS_WRITTEN = ColumnStyle(kind=Kind.CATEGORY, fold_case=False)


def ascending_values(column: Column) -> np.ndarray:
    """What the functions below take: the column's numbers in order, without blanks."""
    return np.sort(column.values)[: len(column) - column.missing]


def equal_width_cuts(values: np.ndarray, ranges: int) -> list[float]:
    """Cuts between ranges of one width, rounded to a hundredth of that width or finer."""
    lowest, highest = float(values[0]), float(values[-1])
    width = highest / ranges - lowest / ranges
    if not width:
        return []
    digits = 2 - math.floor(math.log10(width))
    shares = (step / ranges for step in range(1, ranges))
    return sorted({round(lowest * (1 - share) + highest * share, digits) for share in shares})


def equal_count_cuts(values: np.ndarray, ranges: int) -> list[float]:
    """Cuts that give each range about as many rows. Equal numbers are never parted."""
    cuts = values[(np.arange(1, ranges) * len(values) - 1) // ranges]
    below_highest = values[: np.searchsorted(values, values[-1])]
    return np.unique(np.minimum(cuts, below_highest[-1])).tolist() if len(below_highest) else []


def range_sizes(values: np.ndarray, cuts: Sequence[float]) -> list[int]:
    return np.diff([0, *np.searchsorted(values, cuts, "right"), len(values)]).tolist()


def parse_cuts(text: str) -> list[float]:
    """The ascending cuts in text such as "30, 40.5"."""
    cuts = set()
    for word in re.findall(r"[^\s,;]+", text):
        try:
            cut = float(word.replace("−", "-"))
        except ValueError:
            cut = math.nan
        if not math.isfinite(cut):
            raise GainwoodError(f"“{word}” is not a number.")
        cuts.add(cut)
    if not 0 < len(cuts) < MOST_RANGES:
        raise GainwoodError(f"Give 1 to {MOST_RANGES - 1} numbers to cut at, such as 30, 40.5.")
    return sorted(cuts)


def range_labels(column: Column, cuts: Sequence[float]) -> list[str]:
    """Worded as a tree words its branches: a cut belongs to the range below it."""
    edges = pairwise([-math.inf, *cuts, math.inf])
    return [branch_label(Interval(column.feature, above, at_most)) for above, at_most in edges]


@dataclass(frozen=True)
class Bin:
    """Adds a column of ranges that takes over the number column's role."""

    name: str
    cuts: Sequence[float]
    labels: Sequence[str]
    """One more than there are cuts. Ranges with the same label become one."""
    keep_numbers: bool = True
    """Whether the numbers stay, ignored. If not, the ranges take their name as well."""

    @property
    def title(self) -> str:
        return f"Bin {self.name}"

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        numbers = table.column(self.name)
        if numbers.kind is not Kind.NUMBER:
            raise GainwoodError(f"“{self.name}” is not a number column, so it has no ranges.")
        places = np.searchsorted(self.cuts, numbers.values)
        places[np.isnan(numbers.values)] = len(self.labels)
        text = as_text([*self.labels, ""]).take(places)
        role = Role.TARGET if numbers.role is Role.TARGET else Role.INPUT
        name = distinct_names([f"{self.name} range"], [column.name for column in table.columns])[0]
        ranges = Column.from_text(name, text, _LABELS_AS_WRITTEN, role)
        position = table.columns.index(numbers) + 1
        steps: list[Edit] = [
            SetRoles(self.title, {self.name: (Role.IGNORED, BINNED_REASON)}),
            InsertColumns(self.title, {position: ranges}),
        ]
        if not self.keep_numbers:
            steps += [DeleteColumns(self.title, [self.name]), RenameColumn(position - 1, self.name)]
        return Steps(self.title, steps).apply(table, progress)
