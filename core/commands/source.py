"""The table that a command works on, with the options for reading and for columns applied."""

from argparse import Namespace
from dataclasses import replace
from typing import Any, NamedTuple

from core.commands.console import progress_line
from core.files.reading import Reading, ReadOptions, read_table
from core.project import Project, is_project, load_project
from core.support.errors import GainwoodError
from core.table.column import Column, Kind, Role
from core.table.editing.edits import with_columns
from core.table.table import Table


class Source(NamedTuple):
    project: Project
    reading: Reading | None  # None when the file is a project
    notices: list[str]


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        sheet=arguments.sheet,
        header_row=arguments.header_row,
        separator=arguments.separator,
        encoding=arguments.encoding,
        keep_all_rows=arguments.keep_all_rows,
    )


def open_source(arguments: Namespace) -> Source:
    reading = None
    with progress_line() as progress:
        if is_project(arguments.file):
            project = load_project(arguments.file, progress, with_rows=False)
        else:
            reading = read_table(arguments.file, read_options(arguments), progress)
            project = Project(reading.table)
    table = _with_roles(_with_styles(project.table, arguments), arguments)
    # A column's notices are taken afresh, since an option may have settled them.
    notices = [notice for notice in reading.notices if notice.column is None] if reading else []
    notices += [notice for column in table.columns for notice in column.notices]
    return Source(replace(project, table=table), reading, [notice.text for notice in notices])


def _with_styles(table: Table, arguments: Namespace) -> Table:
    for name, kind in arguments.kind:
        table = _restyled(table, [table.column(name)], kind=kind)
    table = _restyled(table, list(map(table.column, arguments.keep_case)), fold_case=False)
    return with_ambiguities_settled(table, arguments)


def with_ambiguities_settled(table: Table, arguments: Namespace) -> Table:
    if arguments.decimal:
        unsure = [column for column in table.columns if column.contents.has_two_decimal_readings]
        table = _restyled(table, unsure, decimal="," if arguments.decimal == "comma" else ".")
    if arguments.date_order:
        unsure = [column for column in table.columns if column.contents.has_two_date_readings]
        table = _restyled(table, unsure, day_first=arguments.date_order == "dmy")
    return table


def _restyled(table: Table, columns: list[Column], **choices: Any) -> Table:
    return with_columns(table, (c.with_style(replace(c.style, **choices)) for c in columns))


def _with_roles(table: Table, arguments: Namespace) -> Table:
    if clash := set(arguments.ignore) & {arguments.target, *arguments.use}:
        raise GainwoodError(f"The column “{min(clash)}” cannot be both ignored and used.")
    if arguments.target is not None:
        table = table.with_target(arguments.target)
    roles = [table.column(name).with_role(Role.IGNORED) for name in arguments.ignore]
    used = [column for column in map(table.column, arguments.use) if column is not table.target]
    roles += [column.with_role(Role.INPUT) for column in used]
    had_target, table = table.target is not None, with_columns(table, roles)
    if had_target and table.target is None:
        names = [column.name for column in table.inputs if column.kind is not Kind.DATE]
        table = table.with_target(names[-1]) if names else table
    return table
