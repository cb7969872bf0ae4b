"""What the user chose about a column, as plain data for a project or a saved table."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from core.table.column import Column, ColumnStyle, Kind, Role
from core.table.table import Table

PARQUET_KEY = b"gainwood"
WORKBOOK_PART = "gainwood/columns.xml"
"""Nothing in the workbook refers to it, so a program that changes the cells leaves it behind."""

_MARKS, _SWITCHES = (None, ".", ","), (None, True, False)
_STYLE_VALUES: dict[str, tuple[object, ...]] = {
    "kind": (None, *Kind),
    "decimal": _MARKS,
    "day_first": _SWITCHES,
    "fold_case": _SWITCHES,
    "likely_decimal": _MARKS,
    "likely_day_first": _SWITCHES,
}


class Choices(NamedTuple):
    name: str
    style: ColumnStyle
    role: Role
    ignored_reason: str


def column_record(column: Column) -> dict[str, Any]:
    return {
        "name": column.name,
        "role": column.role,
        "ignored_reason": column.ignored_reason,
        "style": {key: value for key, value in asdict(column.style).items() if value is not None},
    }


def saved_choices(columns: Iterable[Column]) -> str:
    """What `choices_for` reads."""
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
    except (ValueError, TypeError, RecursionError):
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


def _read_record(record: Any) -> Choices:
    match record:
        case {
            "name": str(name),
            "role": str(role),
            "ignored_reason": str(reason),
            "style": dict(style),
        } if all(map(_is_style_entry, style, style.values())):
            f"{name}{reason}".encode()  # JSON can spell half a surrogate pair, which is no text
            kind = Kind(style["kind"]) if style.get("kind") else None
            return Choices(name, replace(ColumnStyle(**style), kind=kind), Role(role), reason)
    raise ValueError("a column is described wrongly")


def _is_style_entry(key: str, value: object) -> bool:
    return isinstance(value, str) if key == "stored_as" else value in _STYLE_VALUES.get(key, ())
