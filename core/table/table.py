"""An immutable table of typed columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from core.support.errors import GainwoodError
from core.support.wording import listed
from core.table.column import Column, Kind, Role
from core.table.derived import up_to_date
from core.table.derived_roles import role_changes
from core.table.names import distinct_names
from core.table.roles import with_guessed_roles

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of one length with different names, of which at most one is the target.

    Its derived columns are always computed from its own columns, so no edit need think of them.
    """

    columns: tuple[Column, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", up_to_date(self.columns))

    @classmethod
    def from_rows(cls, names: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
        """A table with guessed kinds and roles."""
        columns = [
            Column.from_text(name, [row[position] for row in rows])
            for position, name in enumerate(distinct_names(names))
        ]
        return cls(with_guessed_roles(columns))

    def to_frame(self) -> pd.DataFrame:
        """The values as training sees them: categoricals, floats and date-times."""
        import pandas as pd

        def series(column: Column) -> object:
            if column.kind is Kind.CATEGORY:
                return pd.Categorical.from_codes(
                    column.values, pd.Index(column.labels), column.is_ordered
                )
            if column.kind is Kind.DATE:
                return np.round(column.values * 1e6).astype("datetime64[us]")
            return column.values

        return pd.DataFrame({column.name: series(column) for column in self.columns})

    @property
    def row_count(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @cached_property
    def target(self) -> Column | None:
        return next((column for column in self.columns if column.role is Role.TARGET), None)

    @cached_property
    def weight(self) -> Column | None:
        return next((column for column in self.columns if column.role is Role.WEIGHT), None)

    @cached_property
    def inputs(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role is Role.INPUT)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        if name not in self._by_name:
            known = listed([f"“{known}”" for known in self._by_name], most=12)
            raise GainwoodError(f"There is no column “{name}”. The table has {known or 'none'}.")
        return self._by_name[name]

    def with_target(self, name: str) -> Table:
        """The former target becomes an input."""
        return self.with_role(name, Role.TARGET)

    def with_role(self, name: str, role: Role) -> Table:
        """A column that was the Target, Group, Time or Weight before it becomes an input.

        Columns that share a source with a new target are ignored, as they would give it away.
        """
        chosen = self.column(name)

        def changed(column: Column) -> Column:
            if column is chosen:
                return column.with_role(role)
            displaced = column.role is role and role not in (Role.INPUT, Role.IGNORED)
            return column.with_role(Role.INPUT) if displaced else column

        columns = tuple(map(changed, self.columns))
        roles = role_changes(self.columns, columns) if Role.TARGET in (role, chosen.role) else {}
        roles.pop(name, None)
        return Table(tuple(c.with_role(*roles[c.name]) if c.name in roles else c for c in columns))

    def take(self, rows: np.ndarray) -> Table:
        """These rows, with each column's kind and labels derived again."""
        return Table(tuple(column.take(rows) for column in self.columns))
