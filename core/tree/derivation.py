"""How a derived column is computed from others. The table and prediction both start from here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

import numpy as np

from core.tree.kinds import Kind
from core.tree.values import BLANK

MOST_DECIMALS = 22
"""A float holds the powers of ten exactly up to here."""
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DAY, _HOUR = 86_400, 3600


class Operation(StrEnum):
    RATIO = "ratio"
    DIFFERENCE = "difference"
    SUM = "sum"
    PRODUCT = "product"
    DAYS = "days"
    YEAR = "year"
    MONTH = "month"
    WEEKDAY = "weekday"
    HOUR = "hour"
    RANGES = "ranges"
    GROUPS = "groups"

    @property
    def source_kinds(self) -> tuple[Kind, ...]:
        if self in SIGNS:
            return Kind.NUMBER, Kind.NUMBER
        if self is Operation.DAYS:
            return Kind.DATE, Kind.DATE
        return ({"ranges": Kind.NUMBER, "groups": Kind.CATEGORY}.get(self, Kind.DATE),)

    @property
    def kind(self) -> Kind:
        """The kind of the column that it makes."""
        return Kind.CATEGORY if self in ("month", "weekday", "ranges", "groups") else Kind.NUMBER


SIGNS = {
    Operation.RATIO: "/",
    Operation.DIFFERENCE: "−",
    Operation.SUM: "+",
    Operation.PRODUCT: "×",
}
_ARITHMETIC = dict(zip(SIGNS, (np.divide, np.subtract, np.add, np.multiply), strict=True))


@dataclass(frozen=True)
class Derivation:
    """Plain data: `dataclasses.asdict` saves it, and `core.support.plain.typed` reads it back."""

    operation: Operation
    sources: tuple[str, ...]
    """Column names, one for each of the operation's `source_kinds`."""
    decimals: int | None = None
    """What arithmetic is rounded to, so that 0.1 + 0.2 is 0.3. None leaves it unrounded."""
    cuts: tuple[float, ...] = ()
    """Ascending numbers between ranges. Each belongs to the range below it."""
    labels: tuple[str, ...] = ()
    """A label for each range. Ranges with the same label are one."""
    groups: tuple[tuple[str, str], ...] = ()
    """Labels of the source, each with the label of its group. Any other label stays as it is."""

    def __post_init__(self) -> None:
        has_ranges = self.operation is Operation.RANGES
        if not (
            len(self.sources) == len(self.operation.source_kinds)
            and len(self.labels) == len(self.cuts) + has_ranges
            and all(low < high for low, high in pairwise([-math.inf, *self.cuts, math.inf]))
            and 0 <= (self.decimals or 0) <= MOST_DECIMALS
        ):
            raise ValueError("a derived column is described wrongly")

    @property
    def words(self) -> str:
        """What it computes, which also serves as a name for the column.

        >>> Derivation(Operation.DAYS, ("ordered", "paid")).words
        'days from ordered to paid'
        """
        if self.operation in SIGNS:
            return f" {SIGNS[self.operation]} ".join(self.sources)
        if self.operation is Operation.DAYS:
            return "days from {} to {}".format(*self.sources)
        return f"{self.sources[0]} {self.operation.removesuffix('s')}"

    @property
    def order(self) -> tuple[str, ...]:
        """The labels of months, weekdays or ranges, lowest first."""
        return {"month": MONTHS, "weekday": WEEKDAYS}.get(self.operation, self.labels)

    def place_labels(self, source_labels: Sequence[str]) -> tuple[str, ...]:
        """The label for each place that `compute` can give."""
        group_of = dict(self.groups)
        return self.order or tuple(group_of.get(label, label) for label in source_labels)

    def for_labels(self, source_labels: Sequence[str]) -> "Derivation":
        """The same, with no word of any label but these."""
        known = set(source_labels if self.groups else ())
        return replace(self, groups=tuple(pair for pair in self.groups if pair[0] in known))

    def compute(self, values: Sequence[np.ndarray]) -> np.ndarray:
        """Numbers, or a category's places among `place_labels`, from each source's values.

        Arithmetic gives floor(x × 10^decimals + 0.5) / 10^decimals. Days are counted between
        calendar dates, whatever the times of day. A blank source gives a blank, and so does a
        result that is not finite, as after a division by zero.

        >>> ratio = Derivation(Operation.RATIO, ("a", "b"), decimals=3)
        >>> ratio.compute([np.array([2.0, 1.0]), np.array([3.0, 0.0])]).tolist()
        [0.667, nan]
        >>> Derivation(Operation.WEEKDAY, ("day",)).compute([np.array([0.0, np.nan])]).tolist()
        [3, -1]
        """
        first, last = values[0], values[-1]
        if self.operation is Operation.GROUPS:
            return first
        if self.operation in SIGNS:
            with np.errstate(all="ignore"):
                result = _ARITHMETIC[self.operation](first, last)
                if self.decimals is not None:
                    scale = float(10**self.decimals)
                    result = np.floor(result * scale + 0.5) / scale
            return np.where(np.isfinite(result), result + 0.0, np.nan)
        if self.operation is Operation.DAYS:
            return np.floor(last / _DAY) - np.floor(first / _DAY)
        is_blank = np.isnan(first)
        if self.operation is Operation.RANGES:
            whole = np.searchsorted(self.cuts, first)
        else:
            whole = _date_part(
                self.operation, np.floor(np.where(is_blank, 0, first)).astype(np.int64)
            )
        return np.where(is_blank, BLANK if self.order else np.nan, whole)


def _date_part(operation: Operation, seconds: np.ndarray) -> np.ndarray:
    """January and Monday are 0."""
    if operation is Operation.HOUR:
        return seconds // _HOUR % 24
    if operation is Operation.WEEKDAY:
        return (seconds // _DAY + 3) % 7  # 1970 began on a Thursday
    months = seconds.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
    return months % 12 if operation is Operation.MONTH else months // 12 + 1970
