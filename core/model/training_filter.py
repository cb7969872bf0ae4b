"""Which rows of a table a tree is trained on."""

import math
import operator
from collections.abc import Iterator, Sequence

import numpy as np

from core.model.settings import Requirement
from core.support.errors import GainwoodError
from core.support.wording import listed
from core.table.column import Column
from core.table.features import feature_of, read_as
from core.table.table import Table
from core.tree.conditions import Condition, Interval, NoneOf, OneOf, describe
from core.tree.schema import Feature
from core.tree.values import NEW, Kind, format_value, is_blank

_MOST_LABELS_NAMED = 8
_LIMITS = {
    "above": (">", operator.gt),
    "at_least": ("≥", operator.ge),
    "at_most": ("≤", operator.le),
    "below": ("<", operator.lt),
}


def requirement_of(condition: Condition) -> Requirement:
    """The requirement that keeps the rows which meet a condition."""
    name, blank = condition.column.name, condition.blank
    if isinstance(condition, Interval):
        above, at_most = (
            float(limit) if math.isfinite(limit) else None
            for limit in (condition.above, condition.at_most)
        )
        return Requirement(name, above=above, at_most=at_most, blank=blank)
    return Requirement(name, condition.labels, isinstance(condition, NoneOf), blank=blank)


def rows_meeting(where: Sequence[Requirement], table: Table) -> np.ndarray:
    """For each row, whether it meets every requirement.

    >>> table = Table.from_rows(["town", "age"], [["Oslo", "30"], ["Bergen", "40"], ["Oslo", "9"]])
    >>> rows_meeting([Requirement("town", ("Oslo",)), Requirement("age", above=17)], table).tolist()
    [True, False, False]
    """
    met = np.ones(table.row_count, bool)
    for requirement in where:
        column = _column_for(requirement, table)
        met &= meets(requirement, feature_of(column), column.values)
    return met


def meets(requirement: Requirement, feature: Feature, values: np.ndarray) -> np.ndarray:
    """For each of a feature's values, whether it meets the requirement."""
    met = np.ones(len(values), bool)
    if requirement.labels is not None:
        met = np.isin(values, _known(feature, requirement.labels)[0], invert=requirement.excludes)
    for name, (_, compare) in _LIMITS.items():
        if (limit := getattr(requirement, name)) is not None:
            met &= compare(values, limit)
    return np.where(is_blank(feature.kind, values), requirement.blank, met)


def described(where: Sequence[Requirement], table: Table) -> str:
    """The filter in words. It never fails, even where the table has lost a column.

    >>> described([Requirement("town", ("Oslo",)), Requirement("age", at_least=18)], Table(()))
    'town = Oslo and age ≥ 18'
    """
    kinds = {column.name: column.kind for column in table.columns}
    return " and ".join(_words(each, kinds.get(each.column, Kind.NUMBER)) for each in where)


def absent_labels(where: Sequence[Requirement], table: Table) -> Iterator[str]:
    """A sentence for each requirement that names labels which its column does not have."""
    for requirement in where:
        feature = feature_of(_column_for(requirement, table))
        if absent := [f"“{label}”" for label in _known(feature, requirement.labels or ())[1]]:
            yield f"No row of “{feature.name}” has {listed(absent, 'or', _MOST_LABELS_NAMED)}."


def _column_for(requirement: Requirement, table: Table) -> Column:
    remedy = "Change the filter, or train on all rows."
    column = next((each for each in table.columns if each.name == requirement.column), None)
    if column is None:
        raise GainwoodError(
            f"The training filter needs the column “{requirement.column}”, which is gone. {remedy}"
        )
    if column.kind is Kind.CATEGORY and any(getattr(requirement, n) is not None for n in _LIMITS):
        raise GainwoodError(
            f"The training filter sets a limit on “{column.name}”, which is a category. {remedy}"
        )
    return column


def _known(feature: Feature, labels: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """The values that these texts spell in the feature's column, and the texts that spell none."""
    values = read_as(feature, Column.from_text(feature.name, labels)) if labels else np.empty(0)
    is_known = values != NEW if feature.kind is Kind.CATEGORY else ~np.isnan(values)
    return values[is_known], [labels[place] for place in np.flatnonzero(~is_known).tolist()]


def _words(requirement: Requirement, kind: Kind) -> str:
    name, labels, blank = requirement.column, requirement.labels or (), requirement.blank
    limits = [
        f"{sign} {format_value(kind, limit)}"
        for field, (sign, _) in _LIMITS.items()
        if (limit := getattr(requirement, field)) is not None
    ]
    if limits:
        return f"{name} {' and '.join(limits)}" + " (or is blank)" * blank
    if len(labels) > _MOST_LABELS_NAMED:
        which = "none" if requirement.excludes else "one"
        return f"{name} is {which} of {len(labels):,} labels" + " (or is blank)" * blank
    if requirement.excludes and blank:
        return f"{name} is not {listed(labels, 'or')}"
    condition = NoneOf if requirement.excludes or requirement.labels is None else OneOf
    return describe(condition(Feature(name, Kind.CATEGORY, labels), (*range(len(labels)),), blank))
