"""What a branch means. The canvas, the panel, the rules and every export start from here."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core.support.wording import listed
from core.tree.derivation import Operation
from core.tree.schema import Feature
from core.tree.values import BLANK, Kind, format_value, is_blank

_BLURS = re.compile(r"[<>≤≥,]|\b(to|or|and|than|under|over|blank)\b")  # with the words around it
_CALENDAR = Operation.MONTH, Operation.WEEKDAY


@dataclass(frozen=True)
class Interval:
    """`above < x <= at_most`, or a blank if `blank`. An open end is infinite."""

    column: Feature
    above: float = -math.inf
    at_most: float = math.inf
    blank: bool = False

    def matches(self, values: np.ndarray) -> np.ndarray:
        return ((values > self.above) & (values <= self.at_most)) | (np.isnan(values) & self.blank)


@dataclass(frozen=True)
class _Labels:
    column: Feature
    codes: tuple[int, ...] = ()
    blank: bool = False

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.column.labels[code] for code in self.codes)


class OneOf(_Labels):
    """One of the labels, or a blank if `blank`. With no labels it suits any kind of column."""

    def matches(self, values: np.ndarray) -> np.ndarray:
        return np.isin(values, self.codes) | (is_blank(self.column.kind, values) & self.blank)


class NoneOf(_Labels):
    """Any other label, new ones too, or a blank if `blank`."""

    def matches(self, values: np.ndarray) -> np.ndarray:
        return np.where(values == BLANK, self.blank, ~np.isin(values, self.codes))


Condition = Interval | OneOf | NoneOf


def describe(condition: Condition) -> str:
    """The whole condition in words.

    >>> describe(Interval(Feature("Age", Kind.NUMBER), above=18, at_most=40, blank=True))
    '18 < Age ≤ 40 or blank'
    """
    name, label = condition.column.name, branch_label(condition, quote_phrases=True)
    if isinstance(condition, Interval):
        if math.isfinite(condition.above) and math.isfinite(condition.at_most):
            above, at_most = _bounds(condition)
            return f"{above} < {name} ≤ {at_most}{_or_blank(condition)}"
        if math.isfinite(condition.above) or math.isfinite(condition.at_most):
            return f"{name} {label}"
    elif isinstance(condition, OneOf) and len(condition.codes) == 1:
        return f"{name} = {label}"
    return f"{name} is {label}"


def branch_label(condition: Condition, quote_phrases: bool = False) -> str:
    """The answer alone, as it stands under its question: "≤ 40", "clear".

    With `quote_phrases`, a list of labels is quoted if it would be unclear where each one ends.
    """
    if isinstance(condition, Interval):
        above, at_most = _bounds(condition)
        limits = [f"> {above}"] * bool(above) + [f"≤ {at_most}"] * bool(at_most)
        if limits:
            return " and ".join(limits) + _or_blank(condition)
    elif isinstance(condition, OneOf) and (stretch := in_order(condition)):
        return stretch + _or_blank(condition)
    else:
        labels = condition.labels
        quoted = quote_phrases and len(labels) > 1 and any(" " in label for label in labels)
        words = [f"“{label}”" if quoted or label == "blank" else label for label in labels]
        if isinstance(condition, OneOf):
            return listed(words + ["blank"] * condition.blank, "or")
        if words:
            others = "anything but " + listed(words + ["blank"] * (not condition.blank), "or")
            return others + " (or is blank)" * condition.blank
    return "anything" if condition.blank else "not blank"


def in_order(condition: OneOf) -> str:
    """Several neighbours in an ordered column, by their ends. Empty for any other labels.

    >>> size = Feature("size", Kind.CATEGORY, ("S", "M", "L", "XL"), is_ordered=True)
    >>> [in_order(OneOf(size, codes)) for codes in [(0, 1), (1, 2), (1, 2, 3), (0, 2)]]
    ['at most M', 'M to L', 'at least M', '']
    """
    column, codes = condition.column, condition.codes
    if not column.is_ordered or len(codes) < 2 or max(codes) - min(codes) >= len(codes):
        return ""
    low, high = column.labels[min(codes)], column.labels[max(codes)]
    is_lowest, is_highest = min(codes) == 0, max(codes) == len(column.labels) - 1
    if interval := _joined_ranges(column, low, high):
        return branch_label(interval)
    low, high = (f"“{end}”" if _BLURS.search(end) else end for end in (low, high))
    is_calendar = column.derivation and column.derivation.operation in _CALENDAR
    if is_lowest == is_highest or is_calendar:
        return f"{low} to {high}"
    return f"at most {high}" if is_lowest else f"at least {low}"


def ranges_of(column: Feature) -> list[Interval]:
    """The intervals of its source that a column of ranges stands for; empty for any other."""
    if column.derivation is None or column.derivation.operation is not Operation.RANGES:
        return []
    ends = pairwise([-math.inf, *column.derivation.cuts, math.inf])
    return [Interval(column.sources[0], above, at_most) for above, at_most in ends]


def _joined_ranges(column: Feature, low: str, high: str) -> Interval | None:
    """Ranges that are named by their bounds read best as one range."""
    named = {branch_label(interval): interval for interval in ranges_of(column)}
    if low in named and high in named and named[low].above < named[high].above:
        return replace(named[low], at_most=named[high].at_most)
    return None


def narrowed(conditions: tuple[Condition, ...], extra: Condition) -> tuple[Condition, ...]:
    """The conditions and `extra`, which merges with the one on its column if there is one."""
    for place, condition in enumerate(conditions):
        if condition.column is extra.column:
            return (*conditions[:place], _both(condition, extra), *conditions[place + 1 :])
    return (*conditions, extra)


def _both(a: Condition, b: Condition) -> Condition:
    blank = a.blank and b.blank
    if isinstance(a, Interval) and isinstance(b, Interval):
        above, at_most = max(a.above, b.above), min(a.at_most, b.at_most)
        if above < at_most:
            return Interval(a.column, above, at_most, blank)
    if isinstance(a, Interval) or isinstance(b, Interval):
        return OneOf(a.column, (), blank)
    return _common_labels(a, b)


def _common_labels(a: OneOf | NoneOf, b: OneOf | NoneOf) -> OneOf | NoneOf:
    blank = a.blank and b.blank
    if isinstance(a, NoneOf) and isinstance(b, NoneOf):
        return NoneOf(a.column, tuple(sorted({*a.codes, *b.codes})), blank)
    if isinstance(a, NoneOf):
        a, b = b, a
    codes = set(a.codes) & set(b.codes) if isinstance(b, OneOf) else set(a.codes) - set(b.codes)
    return OneOf(a.column, tuple(sorted(codes)), blank)


def _bounds(interval: Interval) -> tuple[str, str]:
    kind: Kind = interval.column.kind
    above, at_most = (
        format_value(kind, bound) if math.isfinite(bound) else ""
        for bound in (interval.above, interval.at_most)
    )
    return above, at_most


def _or_blank(condition: Condition) -> str:
    return " or blank" if condition.blank else ""
