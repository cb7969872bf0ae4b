"""Where to cut a number column into ranges, as the textbooks do before running ID3."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.support.errors import GainwoodError
from core.table.column import Column
from core.tree.conditions import Interval, branch_label

MOST_RANGES = 50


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
