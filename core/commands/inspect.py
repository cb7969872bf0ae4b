"""gainwood inspect: how a file is read."""

import json
import math
from typing import NamedTuple

from core.commands.console import aligned, one_line, progress_line, tabulated, tell
from core.commands.options import Options
from core.commands.source import Source, open_source
from core.files.reading import ReadOptions
from core.project import Project
from core.support.progress import Progress
from core.support.wording import counted, percent, shortened
from core.table.column import Column, Kind, format_value

Cell = str | float | None

_WIDEST_CELL = 40
_HEADINGS = "Column", "Kind", "Blank", "Role", "Gain", "Derived as", "Order"


class _Gain(NamedTuple):
    value: float
    text: str


def run(options: Options) -> None:
    with progress_line() as progress:
        source = open_source(options.file, options, progress)
        gains = _gains(source.project, progress) if options.gains else {}
    columns = [_first_values(column, options.head) for column in source.project.table.columns]
    values = list(zip(*columns, strict=True))
    tell(source.notices)
    if options.json:
        _print_json(source, values, gains)
    else:
        _print_text(options.file.name, source, values, gains)


def _gains(project: Project, progress: Progress) -> dict[str, _Gain]:
    """By name, the largest first."""
    from core.model.column_gains import column_gains  # the learner is slow to import

    gains, criterion = column_gains(project.table, project.settings, progress)
    return {
        name: _Gain(gain, f"{gain:.3f}" if criterion else f"{percent(gain, 1)} of the variance")
        for name, gain in sorted(gains.items(), key=lambda pair: -pair[1])
    }


def _first_values(column: Column, count: int) -> list[Cell]:
    values = column.values[:count].tolist()
    if column.kind is Kind.CATEGORY:
        return [column.labels[code] if code >= 0 else None for code in values]
    return [_cell(column.kind, value) for value in values]


def _cell(kind: Kind, value: float) -> Cell:
    if math.isnan(value):
        return None
    if kind is Kind.DATE:
        return format_value(kind, value)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _print_json(source: Source, values: list[tuple[Cell, ...]], gains: dict[str, _Gain]) -> None:
    table = source.project.table
    columns = [
        {"name": column.name, "kind": column.kind, "role": column.role, "missing": column.missing}
        | ({"order": column.labels} if column.is_ordered else {})
        | ({"derived": column.derivation.words} if column.derivation else {})
        | ({"gain": gains[column.name].value} if column.name in gains else {})
        for column in table.columns
    ]
    facts = {"rows": table.row_count, "columns": columns, "notices": source.notices}
    print(json.dumps(facts | {"values": values}))  # ASCII, so that it survives any console


def _print_text(
    name: str, source: Source, values: list[tuple[Cell, ...]], gains: dict[str, _Gain]
) -> None:
    table = source.project.table
    size = f"{counted(table.row_count, 'row')}, {counted(len(table.columns), 'column')}"
    how = f" ({_described(source.reading.options)})" if source.reading else ""
    print(one_line(f"{name}: {size}{how.removesuffix(' ()')}"), end="\n\n")
    columns = [*map(table.column, gains), *(c for c in table.columns if c.name not in gains)]
    print(tabulated(_HEADINGS, [_facts(column, gains.get(column.name)) for column in columns]))
    if values:
        print()
        names = [column.name for column in table.columns]
        print(aligned([[_shortened(cell) for cell in row] for row in (names, *values)]))


def _facts(column: Column, gain: _Gain | None) -> tuple[str, ...]:
    role = f"{column.role}: {column.role_reason}" if column.role_reason else column.role
    derived = column.derivation.words if column.derivation else ""
    order = shortened(", ".join(column.labels), 2 * _WIDEST_CELL) if column.is_ordered else ""
    blank = f"{column.missing:,}"
    return column.name, column.kind, blank, role, gain.text if gain else "", derived, order


def _described(options: ReadOptions) -> str:
    parts = {
        f"sheet “{options.sheet}”": options.sheet is not None,
        f"header in row {options.header_row}": bool(options.header_row),
        "no header": options.header_row == 0,
        f"separator “{options.separator}”": options.separator is not None,
        f"{options.encoding}": options.encoding is not None,
    }
    return ", ".join(part for part, applies in parts.items() if applies)


def _shortened(cell: Cell) -> str:
    return shortened("" if cell is None else str(cell), _WIDEST_CELL)
