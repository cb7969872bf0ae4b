"""How the table was prepared for a tree, in sentences that every export repeats."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from core.support.wording import counted, listed
from core.tree.conditions import branch_label, ranges_of
from core.tree.derivation import SIGNS, Operation
from core.tree.schema import Feature, Schema

_MOST_LABELS, _MOST_NAMES = 30, 6


def data_notes(schema: Schema, features: Iterable[Feature]) -> Iterator[str]:
    """The training filter, the weights, and what these columns' derivations and orders are."""
    if schema.trained_on:
        yield f"It was trained only on the rows where {schema.trained_on}."
    if schema.weight:
        yield f"Each row of the table counts as many rows as its “{schema.weight}” says."
    by_order = defaultdict(list)  # a survey's questions share theirs
    for feature in with_sources([*features, schema.target]):
        if feature.derivation:
            yield f"“{feature.name}” is {definition(feature)}."
        elif feature.is_ordered and feature is not schema.target and len(feature.labels) > 2:
            by_order[feature.labels].append(f"“{feature.name}”")
    for labels, names in by_order.items():
        order = listed(labels, most=_MOST_LABELS)
        yield f"The order of {listed(names, most=_MOST_NAMES)} is {order}."


def with_sources(features: Iterable[Feature]) -> list[Feature]:
    """Each column once, after those that it is derived from."""
    found: dict[str, Feature] = {}
    for feature in features:
        for each in *with_sources(feature.sources), feature:
            found.setdefault(each.name, each)
    return list(found.values())


def definition(feature: Feature) -> str:
    """What a derived column holds, in enough detail to work it out by hand.

    >>> from core.tree.derivation import Derivation, Kind
    >>> ranges = Derivation(Operation.RANGES, ("age",), cuts=(17,), labels=("child", "adult"))
    >>> age = Feature("age", Kind.NUMBER)
    >>> definition(Feature("band", Kind.CATEGORY, derivation=ranges, sources=(age,)))
    '“age” in ranges: child (≤ 17); adult (> 17)'
    """
    derivation, source = feature.derivation, feature.sources[0]
    assert derivation
    match derivation.operation:
        case Operation.RANGES:
            pairs = zip(derivation.labels, map(branch_label, ranges_of(feature)), strict=True)
            ranges = (label if label == ends else f"{label} ({ends})" for label, ends in pairs)
            return f"“{source.name}” in ranges: {'; '.join(ranges)}"
        case Operation.GROUPS:
            by_group = sorted(derivation.groups, key=lambda pair: pair[1])
            groups = (
                f"{group} ({listed([label for label, _ in members], 'or', _MOST_LABELS)})"
                for group, members in groupby(by_group, lambda pair: pair[1])
            )
            return f"“{source.name}” in groups: {'; '.join([*groups, 'any other label as it is'])}"
        case Operation.DAYS:
            return "the number of days from “{}” to “{}”".format(*derivation.sources)
        case Operation.YEAR | Operation.MONTH | Operation.WEEKDAY | Operation.HOUR:
            return f"the {derivation.operation} of “{source.name}”"
    formula = f" {SIGNS[derivation.operation]} ".join(f"“{name}”" for name in derivation.sources)
    if derivation.decimals is None:
        return formula
    return f"{formula}, rounded to {counted(derivation.decimals, 'decimal')}"
