"""The table that a command works on, with the options for reading and for columns applied."""

from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

from core.commands.column_phrases import with_derived, with_order
from core.commands.options import Options
from core.files.reading import Reading, ReadOptions, ranked_targets, read_table
from core.project import Project, is_project, load_project
from core.project.origin import Origin
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.support.wording import listed
from core.table.column import Column, Role
from core.table.contradictions import READINGS, Choices
from core.table.editing.edits import GiveRole, SetTarget, with_columns
from core.table.notices import table_notices
from core.table.roles import restyled
from core.table.table import Table

ROLE_OPTIONS = {
    Role.TARGET: "target",
    Role.GROUP: "group",
    Role.TIME: "time",
    Role.WEIGHT: "row_weight",
    Role.IGNORED: "ignore",
}
_STRUCTURE = (Role.GROUP, Role.TIME)


class Source(NamedTuple):
    project: Project
    reading: Reading | None  # None for a project or a data frame
    notices: list[str]


def read_options(options: Options) -> ReadOptions:
    return ReadOptions(
        sheet=options.sheet,
        header_row=options.header_row,
        separator=options.separator,
        encoding=options.encoding,
        keep_all_rows=bool(options.keep_all_rows),
    )


def reading_choices(options: Options) -> Choices:
    """What settles new cells that contradict training."""
    return {name: getattr(options, name) for name in READINGS}


def open_source(path: Path, options: Options, progress: Progress = silent) -> Source:
    if is_project(path):
        return source_of(load_project(path, progress, with_rows=False), options)
    reading = read_table(path, read_options(options), progress)
    project = Project(reading.table, origin=Origin.of(reading, options.encoding))
    return source_of(project, options, reading)


def source_of(project: Project, options: Options, reading: Reading | None = None) -> Source:
    table = _with_styles(project.table, options)
    table = _with_roles(_with_phrases(table, options), options, reading)
    # A column's notices are taken afresh, since an option may have settled them.
    notices = [notice for notice in reading.notices if notice.column is None] if reading else []
    notices += table_notices(table)
    return Source(replace(project, table=table), reading, [notice.text for notice in notices])


def no_tree(path: Path) -> GainwoodError:
    return GainwoodError(f"{path.name} has no tree yet. Train one and save it.")


def age_notices(path: Path, outdated_by: list[str]) -> list[str]:
    problem = f"The tree in {path.name} is older than its {listed(outdated_by)}."
    return [f"{problem} Train again to bring it up to date."] if outdated_by else []


def _with_styles(table: Table, options: Options) -> Table:
    for name, kind in options.kind:
        table = _restyled(table, [table.column(name)], kind=kind)
    table = _restyled(table, list(map(table.column, options.keep_case)), fold_case=False)
    table = _restyled(table, list(map(table.column, options.keep_marks)), marks_are_blank=False)
    if options.decimal:
        unsure = [column for column in table.columns if column.contents.has_two_decimal_readings]
        table = _restyled(table, unsure, decimal="," if options.decimal == "comma" else ".")
    if options.date_order:
        unsure = [column for column in table.columns if column.contents.has_two_date_readings]
        table = _restyled(table, unsure, day_first=options.date_order == "dmy")
    return table


def _with_phrases(table: Table, options: Options) -> Table:
    """Groups take their order from their source, and a derived column can be ordered too."""
    names = tuple(column.name for column in table.columns)
    early = [each for each in options.order if each.partition("=")[0].strip() in names]
    table = reduce(with_derived, options.derive, reduce(with_order, early, table))
    return reduce(with_order, [each for each in options.order if each not in early], table)


def _restyled(table: Table, columns: list[Column], **choices: Any) -> Table:
    return with_columns(table, (restyled(c, replace(c.style, **choices)) for c in columns))


def _with_roles(table: Table, options: Options, reading: Reading | None) -> Table:
    if clash := set(options.ignore) & {options.target, options.row_weight, *options.use}:
        raise GainwoodError(f"The column “{min(clash)}” cannot be both ignored and used.")
    had_target = table.target is not None
    named = {
        role: getattr(options, name) for role, name in ROLE_OPTIONS.items() if name != "ignore"
    }
    for role, name in named.items():
        if name is None:
            continue
        if role is not Role.TARGET and [*named.values(), *options.use].count(name) > 1:
            raise GainwoodError(f"The column “{name}” cannot be the {role} and have another role.")
        table = GiveRole(role, name, role).apply(table)[0]
    # A Group or a Time is no input already, and the estimate would be wrong without its role.
    ignored = [c for c in map(table.column, options.ignore) if c.role not in _STRUCTURE]
    used = [column for column in map(table.column, options.use) if column is not table.target]
    roles = [column.with_role(Role.IGNORED) for column in ignored]
    table = with_columns(table, roles + [column.with_role(Role.INPUT) for column in used])
    if had_target and table.target is None:
        likeliest = ranked_targets(table.inputs, reading)
        table = SetTarget(likeliest[0].name).apply(table)[0] if likeliest else table
    return table
