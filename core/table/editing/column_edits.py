"""Edits of whole columns: adding, deleting, moving and renaming them, and how they are read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.table.column import Column, ColumnStyle, Role
from core.table.derived_roles import role_changes
from core.table.editing.edits import Edit, SetRoles, Steps, named, with_columns
from core.table.limits import check_size
from core.table.names import distinct_names
from core.table.roles import restyled
from core.table.table import Table


@dataclass(frozen=True)
class InsertColumns:
    title: str
    columns: Mapping[int, Column]
    """By the position that each will have."""

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        inverse = DeleteColumns(self.title, [column.name for column in self.columns.values()])
        if not self.columns:
            return table, inverse
        total = len(table.columns) + len(self.columns)
        check_size(table.row_count, total)
        old = iter(table.columns)
        columns = [self.columns[at] if at in self.columns else next(old) for at in range(total)]
        return Table(tuple(columns)), inverse


@dataclass(frozen=True)
class InsertBlankColumns:
    title: str
    position: int
    count: int = 1

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        width = len(table.columns)
        if not self.count:
            return table, self
        check_size(table.row_count, width + self.count)
        wanted = [f"Column {width + number + 1}" for number in range(self.count)]
        names = distinct_names(wanted, [column.name for column in table.columns])
        blank = Column.from_text("", pa.repeat("", table.row_count))
        columns = {at: blank.with_name(name) for at, name in enumerate(names, self.position)}
        return InsertColumns(self.title, columns).apply(table)


@dataclass(frozen=True)
class DeleteColumns:
    """A column that was derived from one of them keeps its cells, as an ordinary column."""

    title: str
    names: Sequence[str]

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        gone = set(named(table, self.names))
        if not gone:
            return table, self
        if len(gone) == len(table.columns):
            raise GainwoodError("A table needs at least one column.")
        kept = tuple(column for column in table.columns if column not in gone)
        places = {at: column for at, column in enumerate(table.columns) if column in gone}
        orphans = {c.name: c.style for c in kept if c.derivation and set(c.sources) & gone}
        undo: list[Edit] = [InsertColumns(self.title, places), SetStyles(self.title, orphans)]
        return Table(kept), Steps(self.title, undo)


@dataclass(frozen=True)
class DropColumns:
    """Deletes columns, and uses again the sources that were set aside for them."""

    title: str
    names: Sequence[str]

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        kept = [column for column in table.columns if column.name not in self.names]
        sources = {source.name for column in named(table, self.names) for source in column.sources}
        changes = role_changes(table.columns, kept).items()
        roles = SetRoles(self.title, {name: role for name, role in changes if name in sources})
        return Steps(self.title, [DeleteColumns(self.title, self.names), roles]).apply(table)


@dataclass(frozen=True)
class MoveColumn:
    """The order matters to the tree: of columns that tie, the leftmost is asked."""

    name: str
    position: int

    @property
    def title(self) -> str:
        return f"Move {self.name}"

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        columns = list(table.columns)
        before = columns.index(table.column(self.name))
        if before == self.position:
            return table, self
        columns.insert(self.position, columns.pop(before))
        return Table(tuple(columns)), MoveColumn(self.name, before)


@dataclass(frozen=True)
class RenameColumn:
    position: int
    name: str
    title: str = "Rename column"

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        columns = list(table.columns)
        column = columns.pop(self.position)
        if column.name == self.name:
            return table, self
        check_name(self.name, columns)
        columns.insert(self.position, column.with_name(self.name))
        renamed = tuple(_with_source_renamed(each, column.name, self.name) for each in columns)
        return Table(renamed), RenameColumn(self.position, column.name, self.title)


def check_name(name: str, others: Sequence[Column]) -> None:
    if not name.strip():
        raise GainwoodError("A column needs a name.")
    if distinct_names([name], [other.name for other in others]) != [name]:
        raise GainwoodError(f"Another column is already called “{name}”.")


def _with_source_renamed(column: Column, old: str, new: str) -> Column:
    if not column.derivation or old not in column.derivation.sources:
        return column
    sources = tuple(new if name == old else name for name in column.derivation.sources)
    derivation = replace(column.derivation, sources=sources)
    return replace(column, style=replace(column.style, derivation=derivation))


@dataclass(frozen=True)
class SetStyles:
    """Changes how the named columns' cells are read. The cells themselves stay as they are."""

    title: str
    styles: Mapping[str, ColumnStyle]
    roles: Mapping[str, tuple[Role, str]] | None = None
    """Those that an undo restores, since a new kind can lift an ignoring."""

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        before = [c for c in named(table, self.styles) if c.style != self.styles[c.name]]
        changed = []
        for done, column in enumerate(before):
            progress(done / len(before), "Reading cells")
            style = self.styles[column.name]
            if self.roles:
                changed.append(column.with_style(style).with_role(*self.roles[column.name]))
            else:
                changed.append(restyled(column, style))
        styles, roles = {c.name: c.style for c in before}, {c.name: c.given_role for c in before}
        return with_columns(table, changed), SetStyles(self.title, styles, roles)
