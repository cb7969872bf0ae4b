"""What an edit is, and the edits of the table as a whole: its roles, or all of it at once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from core.support.errors import GainwoodError
from core.support.progress import Progress, portion, silent
from core.table.column import Column, Role
from core.table.table import Table

_BLANK_NAMES = ("Column 1", "Column 2", "Column 3", "Column 4", "Class")


class Edit(Protocol):
    """A change to a table, which holds only what it changes."""

    @property
    def title(self) -> str:
        """What follows "Undo" in the menu."""

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, "Edit"]:
        """The changed table, or `table` itself if nothing changes, and the edit that undoes it."""


@dataclass(frozen=True)
class Steps:
    """Several edits that are done and undone as one."""

    title: str
    steps: Sequence[Edit]

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        inverses = []
        for done, step in enumerate(self.steps):
            share = portion(progress, done / len(self.steps), (done + 1) / len(self.steps))
            table, inverse = step.apply(table, share)
            inverses.append(inverse)
        return table, Steps(self.title, inverses[::-1])


@dataclass(frozen=True)
class SetRoles:
    """Gives each named column a role, and the reason to show if it is ignored."""

    title: str
    roles: Mapping[str, tuple[Role, str]]

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        before = {c.name: c.given_role for c in named(table, self.roles)}
        before = {name: old for name, old in before.items() if old != self.roles[name]}
        changed = [column.with_role(*self.roles[column.name]) for column in named(table, before)]
        return with_columns(table, changed), SetRoles(self.title, before)


@dataclass(frozen=True)
class SetTarget:
    """Makes a column the target. The former target becomes an input."""

    name: str

    @property
    def title(self) -> str:
        return f"Predict {self.name}"

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        return GiveRole(self.title, self.name, Role.TARGET).apply(table)


@dataclass(frozen=True)
class GiveRole:
    """Gives one column a role, with what follows for the others. See `Table.with_role`."""

    title: str
    name: str
    role: Role

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        columns = table.with_role(self.name, self.role).columns
        return SetRoles(self.title, {c.name: c.given_role for c in columns}).apply(table)


@dataclass(frozen=True)
class ReplaceTable:
    title: str
    table: Table

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        return self.table, ReplaceTable(self.title, table)


def blank_table() -> Table:
    """A table to type into: four inputs and a target, the shape of most textbook tables."""
    *inputs, target = (Column.from_text(name, []) for name in _BLANK_NAMES)
    return Table((*inputs, target.with_role(Role.TARGET)))


def is_untouched(table: Table) -> bool:
    """Whether a blank table still has no rows and no names of the user's own."""
    return not table.row_count and all(column.name in _BLANK_NAMES for column in table.columns)


def named(table: Table, names: Iterable[str]) -> list[Column]:
    """The columns of these names, in the order of the names."""
    columns = {column.name: column for column in table.columns}
    try:
        return [columns[name] for name in names]
    except KeyError as error:
        raise GainwoodError(f"The table no longer has a column “{error.args[0]}”.") from None


def with_columns(table: Table, changed: Iterable[Column]) -> Table:
    """The table with these columns in place of their namesakes."""
    by_name = {column.name: column for column in changed}
    if not by_name:
        return table
    return Table(tuple(by_name.get(column.name, column) for column in table.columns))
