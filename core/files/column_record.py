"""What the user chose about a column, as plain data for a project or a saved table."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from core.support.plain import typed
from core.table.column import Column, ColumnStyle, Kind, Role
from core.table.features import feature_of
from core.table.table import Table
from core.table.text_arrays import as_text
from core.tree.derivation import Derivation

PARQUET_KEY = b"gainwood"
AS_WRITTEN = b"Gainwood"  # a workbook's zip comment, which is lost when any other program saves it
WORKBOOK_PART = "gainwood/columns.xml"
"""Nothing in the workbook refers to it, so a program that changes the cells leaves it behind."""

_VERSION = 2
"""A record that has no version is of the first."""
_MARKS, _SWITCHES = (None, ".", ","), (None, True, False)
_STYLE_VALUES: dict[str, tuple[object, ...]] = {
    "kind": (None,),
    "decimal": _MARKS,
    "day_first": _SWITCHES,
    "fold_case": _SWITCHES,
    "likely_decimal": _MARKS,
    "likely_day_first": _SWITCHES,
    "marks_are_blank": _SWITCHES,
    "percent": (None, "whole", "fraction"),
}


class Choices(NamedTuple):
    name: str
    style: ColumnStyle
    role: Role
    ignored_reason: str


def column_record(column: Column) -> dict[str, Any]:
    return {
        "version": _VERSION,
        "name": column.name,
        "role": column.role,
        "ignored_reason": column.role_reason,
        "style": _style_record(column),
    }


def _style_record(column: Column) -> dict[str, Any]:
    """The style as plain data, without any label that has gone from the cells."""
    style, labels = column.style, column.contents.labels
    if style.order:
        codes = labels.codes_of(as_text(style.order)).tolist() if labels else []
        style = replace(style, order=tuple(column.labels[c] for c in codes if c >= 0) or None)
    if style.derivation:
        style = replace(style, derivation=feature_of(column).derivation)
    entries = asdict(style).items()
    return {key: value for key, value in entries if value is not None or key == "order"}


def saved_choices(columns: Iterable[Column]) -> str:
    """The columns' records as JSON, which `choices_for` reads back."""
    return json.dumps([column_record(column) for column in columns])


def read_records(records: Any) -> list[Choices]:
    """The choices in one table's records. Raises ValueError unless they are sound."""
    choices = [_read_record(record) for record in records]
    if len({choice.name for choice in choices}) < len(choices):
        raise ValueError("two columns have one name")
    if sum(choice.role is Role.TARGET for choice in choices) > 1:
        raise ValueError("two columns are the target")
    return choices


def choices_for(names: list[str], metadata: bytes | None) -> list[Choices] | None:
    """The choices that a file holds, if they are sound and still fit its columns."""
    try:
        choices = read_records(json.loads(metadata or b""))
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
    return choices if [choice.name for choice in choices] == names else None


def restore(table: Table, choices: list[Choices]) -> Table:
    return Table(tuple(map(_with_choices, table.columns, choices)))


def _with_choices(column: Column, choices: Choices) -> Column:
    """What the file states of a column fills in what the choices leave open."""
    stated = column.style
    style = replace(
        choices.style,
        kind=choices.style.kind or stated.kind,
        decimal=choices.style.decimal or (stated.decimal if stated.kind else None),
        stored_as=stated.stored_as,
    )
    if style != stated:
        column = column.with_style(style)
    return column.with_role(choices.role, choices.ignored_reason)


def from_version_1(style: ColumnStyle) -> ColumnStyle:
    """The style that reads cells as version 1 read them in this one.

    That version knew no units and no marks for a blank among labels, and put the day first
    whatever the dates' pattern.
    """
    day_first = style.likely_day_first is not False
    return replace(style, units=(), marks_are_blank=False, likely_day_first=day_first)


def _read_record(record: Any) -> Choices:
    match record:
        case {
            "name": str(name),
            "role": str(role),
            "ignored_reason": str(reason),
            "style": dict(entries),
        }:
            f"{name}{reason}".encode()  # JSON can spell half a surrogate pair, which is no text
            entries = {"order": (), **entries}  # a file from before there were orders has none
            style = ColumnStyle(**{key: _style_value(key, value) for key, value in entries.items()})
            style = style if "version" in record else from_version_1(style)
            return Choices(name, style, Role(role), reason)
    raise ValueError("a column is described wrongly")


def _style_value(key: str, value: Any) -> Any:
    match key, value:
        case "kind", str():
            return Kind(value)
        case "stored_as", str():
            return value
        case "order", list() | tuple() | None:
            return typed(tuple[str, ...] | None, value)
        case "derivation", dict():
            return typed(Derivation, value)
        case "units", list() | tuple() if all(map(_is_unit, value)):
            return tuple(map(tuple, value))
    if value not in _STYLE_VALUES.get(key, ()):
        raise ValueError("a column is described wrongly")
    return value


def _is_unit(unit: object) -> bool:
    match unit:
        case [str(text), int(power)]:
            return text.isprintable() and "\\" not in text and 0 <= power <= 9
    return False
