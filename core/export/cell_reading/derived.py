"""Derived columns, worked out from their sources as `core.tree.derivation` does it.

Groups of labels need no working out: a condition on groups becomes one on their source.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from core.explanation.provenance import with_sources
from core.export.cell_reading.language import Code, Language
from core.tree.conditions import Condition, Interval
from core.tree.derivation import SIGNS, Operation
from core.tree.schema import Feature

_DAYS_TO_1970 = 719_468  # from 1 March of the year 0
_DAYS_IN_400_YEARS, _DAYS_IN_4_YEARS = 146_097, 1461


def columns_to_read(asked: Iterable[Feature]) -> list[Feature]:
    """The columns that an export reads or works out, each after its sources."""
    return [feature for feature in with_sources(asked) if not _is_groups(feature)]


def ungrouped(condition: Condition) -> Condition:
    """The same condition on one of `columns_to_read`."""
    column = condition.column
    if isinstance(condition, Interval) or not _is_groups(column):
        return condition
    wanted = set(condition.codes)
    codes = tuple(place for place, code in enumerate(column.code_of_place) if code in wanted)
    return ungrouped(replace(condition, column=column.sources[0], codes=codes))


def _is_groups(feature: Feature) -> bool:
    return feature.derivation is not None and feature.derivation.operation is Operation.GROUPS


def derived_value(
    language: Language, feature: Feature, sources: Sequence[Code], label: Callable[[str], Code]
) -> Code:
    """The column's number, or its `label`, where "" is blank. `sources` refer to their values."""
    derivation, call = feature.derivation, language.call
    assert derivation
    operation, needed = derivation.operation, list(sources)
    if operation in SIGNS:
        value = _arithmetic(language, operation, *sources)
        if operation is Operation.RATIO:
            needed = [value]
        if derivation.decimals is not None:
            scale = language.constant(float(10**derivation.decimals))
            scaled = call("sum", call("times", value, scale), language.constant(0.5))
            value = call("divide", call("floor", language.step(scaled, is_number=True)), scale)
    elif operation is Operation.RANGES:
        (value,) = sources
    else:
        value = _of_dates(language, operation, sources)
    is_known = _are_known(language, needed)
    if not derivation.order:
        return language.choose([(is_known, value)], call("none"))
    *labels, last = map(label, derivation.order)
    cuts = derivation.cuts if operation is Operation.RANGES else range(len(labels))
    value = language.step(value, is_number=True)
    tests = (call("at_most", value, language.constant(cut)) for cut in cuts)
    chosen = language.choose(list(zip(tests, labels, strict=True)), last)
    return language.choose([(is_known, chosen)], label(""))


def _are_known(language: Language, values: Sequence[Code]) -> Code:
    blanks = (language.call("is_none", each) for each in values)
    return language.call("not", language.call("any", *blanks))


def _arithmetic(language: Language, operation: Operation, first: Code, second: Code) -> Code:
    call = language.call
    if operation is Operation.RATIO:
        case = call("not", call("equal", second, 0)), call("divide", first, second)
        case = _are_known(language, [first, second]), language.choose([case], call("none"))
        return language.step(language.choose([case], call("none")), is_number=True)
    names = {Operation.SUM: "sum", Operation.DIFFERENCE: "minus", Operation.PRODUCT: "times"}
    return call(names[operation], first, second)


def _of_dates(language: Language, operation: Operation, seconds: Sequence[Code]) -> Code:
    """January and Monday are 0. Months are as in Neri and Schneider's calendar algorithm."""
    call = language.call

    def whole(value: Code, divisor: int) -> Code:
        return language.step(call("floor", call("divide", value, divisor)), is_number=True)

    def rest(value: Code, divisor: int) -> Code:
        return call("minus", value, call("times", whole(value, divisor), divisor))

    if operation is Operation.HOUR:
        return rest(whole(seconds[0], 3600), 24)
    day, *later = (whole(each, 86_400) for each in seconds)
    if operation is Operation.DAYS:
        return call("minus", *later, day)
    if operation is Operation.WEEKDAY:
        return rest(call("sum", day, 3), 7)  # 1970 began on a Thursday

    # Counting in quarter days makes all centuries equally long, and all years in one.
    quarters = call("sum", call("times", day, 4), 4 * _DAYS_TO_1970 + 3)
    in_century = call("sum", call("times", whole(rest(quarters, _DAYS_IN_400_YEARS), 4), 4), 3)
    days_since_march = whole(rest(in_century, _DAYS_IN_4_YEARS), 4)
    months = call(
        "sum",
        call("times", whole(quarters, _DAYS_IN_400_YEARS), 1200),
        call("times", whole(in_century, _DAYS_IN_4_YEARS), 12),
        whole(call("sum", call("times", days_since_march, 5), 2), 153),
        2,
    )
    return rest(months, 12) if operation is Operation.MONTH else whole(months, 12)
