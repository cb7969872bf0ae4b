"""Options that say something about a column: an order, a derivation or a requirement.

A name or a label may hold a sign of its own, as in `income=<=50K`, so each is read against the
table's names. Lists are written as a line of CSV.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.commands.options import items_of
from core.model.settings import Requirement
from core.support.errors import GainwoodError
from core.support.wording import listed
from core.table.cells.column_notices import quoted
from core.table.column import Column, Kind
from core.table.editing.binning import parse_cuts, range_labels
from core.table.editing.deriving import Derive
from core.table.editing.edits import with_columns
from core.table.features import feature_of, read_as
from core.table.roles import restyled
from core.table.table import Table
from core.tree.derivation import Derivation, Operation

_LIMITS = {">=": "at_least", "≥": "at_least", "<=": "at_most", "≤": "at_most"}
_LIMITS |= {">": "above", "<": "below"}
_EXAMPLES = {
    Operation.RANGES: "ranges(age,17,64)",
    Operation.GROUPS: "groups(colour,warm=red|orange,cold=blue)",
}


def with_order(table: Table, phrase: str) -> Table:
    """From `COLUMN=A,B,C`, lowest first. `COLUMN=` takes the order away.

    >>> table = with_order(Table.from_rows(["cup"], [["tall"], ["short"]]), "cup=short,tall")
    >>> table.column("cup").labels
    ('short', 'tall')
    """
    column, _, labels = _split(phrase, ["="], table, "size=small,medium,large")
    order = items_of(labels)
    kind = Kind.CATEGORY if order else column.style.kind
    column = restyled(column, replace(column.style, kind=kind, order=order))
    if order:
        placed = set(_values(column, order).tolist())
        if others := [
            quoted(label) for code, label in enumerate(column.labels) if code not in placed
        ]:
            raise GainwoodError(f"The order of “{column.name}” lacks {listed(others, most=8)}.")
    return with_columns(table, [column])


def with_derived(table: Table, phrase: str) -> Table:
    """From `NAME=OPERATION(COLUMN,...)`. It replaces a derived column of that name.

    >>> table = Table.from_rows(["price", "area"], [["90", "30"]])
    >>> with_derived(table, "rate=ratio(price, area)").column("rate").cell(0)
    '3'
    """
    found = re.fullmatch(rf"(?:(.*?)=)?\s*({'|'.join(Operation)})\s*\((.*)\)\s*", phrase, re.S)
    if found is None:
        raise GainwoodError(
            f"“{phrase}” is not a derived column, such as rate=ratio(price,area). "
            f"The operations are {listed([*Operation])}."
        )
    derivation = _derivation(Operation(found[2]), items_of(found[3]), table)
    name = (found[1] or "").strip() or derivation.words
    is_known = any(column.name == name and column.derivation for column in table.columns)
    return Derive(name, derivation, name if is_known else None).apply(table)[0]


def requirements(phrases: Sequence[str], table: Table) -> tuple[Requirement, ...]:
    """From phrases such as `town=Oslo` or `age>=18`. Several with `=` on one column mean any.

    >>> table = Table.from_rows(["town"], [["Oslo"], ["Bergen"], ["Moss"]])
    >>> [each.labels for each in requirements(["town=Oslo", "town=Moss"], table)]
    [('Oslo', 'Moss')]
    """
    found: dict[tuple[str, str], list[str]] = {}
    for phrase in phrases:
        column, sign, value = _split(phrase, ["!=", "=", *_LIMITS], table, "town=Oslo or age>=18")
        found.setdefault((column.name, sign), []).append(value)
    return tuple(
        requirement
        for (name, sign), values in found.items()
        for requirement in (
            [_limit(table.column(name), _LIMITS[sign], value) for value in values]
            if sign in _LIMITS
            else [_any_of(name, values, excludes=sign == "!=")]
        )
    )


def _any_of(name: str, values: list[str], excludes: bool) -> Requirement:
    labels = tuple(dict.fromkeys(filter(None, values)))
    return Requirement(name, labels, excludes, blank=("" in values) != excludes)


def _limit(column: Column, field: str, text: str) -> Requirement:
    value = float(_values(column, [text])[0])
    if column.kind is not Kind.CATEGORY:
        if np.isnan(value):
            raise GainwoodError(f"“{column.name}” holds {column.kind}s, and “{text}” is not one.")
        return replace(Requirement(column.name), **{field: value})  # type: ignore[arg-type]
    if not column.is_ordered:
        raise GainwoodError(f"“{column.name}” has no order, so it takes only = and !=.")
    if value < 0:
        raise GainwoodError(f"No row of “{column.name}” has “{text}”.")
    end = int(value) + (field in ("above", "at_most"))
    is_upper = field in ("above", "at_least")
    return Requirement(column.name, column.labels[end:] if is_upper else column.labels[:end])


def _derivation(operation: Operation, arguments: tuple[str, ...], table: Table) -> Derivation:
    count = len(operation.source_kinds)
    sources, rest = arguments[:count], arguments[count:]
    is_listed = all("=" in each for each in rest) or operation is not Operation.GROUPS
    if len(sources) < count or bool(rest) != (operation in _EXAMPLES) or not is_listed:
        example = _EXAMPLES.get(operation, f"{operation}({','.join(['COLUMN'] * count)})")
        raise GainwoodError(f"Write {operation} like this: {example}.")
    source = table.column(sources[0])
    if operation is Operation.RANGES:
        cuts = parse_cuts(" ".join(rest))
        return Derivation(operation, sources, None, (*cuts,), (*range_labels(source, cuts),))
    groups = {}
    for group, _, members in (each.partition("=") for each in rest):
        for member in members.split("|") if source.kind is Kind.CATEGORY else ():
            if (code := int(_values(source, [member])[0])) < 0:
                raise GainwoodError(f"No row of “{source.name}” has “{member}”.")
            groups[source.labels[code]] = group.strip()
    return Derivation(operation, sources, groups=tuple(groups.items()))


def _values(column: Column, texts: Sequence[str]) -> np.ndarray:
    return read_as(feature_of(column), Column.from_text(column.name, texts))


def _split(phrase: str, signs: list[str], table: Table, example: str) -> tuple[Column, str, str]:
    """At the last sign that follows a column's name."""
    names = {column.name for column in table.columns}
    splits = [
        (phrase[: found.start()].strip(), found[0], phrase[found.end() :].strip())
        for found in re.finditer("|".join(signs), phrase)
    ]
    if not splits:
        raise GainwoodError(f"“{phrase}” needs a column, a sign and a value, such as {example}.")
    name, sign, rest = next((each for each in splits[::-1] if each[0] in names), splits[0])
    return table.column(name), sign, rest
