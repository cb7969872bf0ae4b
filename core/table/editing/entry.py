"""Keeps the guessed roles up to date while a small table is typed in."""

from dataclasses import dataclass

import numpy as np

from core.support.progress import Progress, silent
from core.table.column import Column, Role
from core.table.editing.edits import Edit, SetRoles, SetTarget, Steps
from core.table.roles import ID_REASON, NAMES_REASON, with_guessed_roles
from core.table.table import Table
from core.tree.values import is_blank

MOST_TYPED_ROWS = 500
MOST_TYPED_COLUMNS = 30
_NAMING_ROWS = (ID_REASON, NAMES_REASON)


@dataclass(frozen=True)
class Entered:
    """An edit that enters data, after which the roles are as they would be in a file."""

    edit: Edit

    @property
    def title(self) -> str:
        return self.edit.title

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        edited, inverse = self.edit.apply(table, progress)
        is_small = edited.row_count <= MOST_TYPED_ROWS and len(edited.columns) <= MOST_TYPED_COLUMNS
        if edited is table or not is_small:
            return edited, inverse
        steps: list[Edit] = []
        if (target := _new_target(table, edited)) is not None:
            steps.append(SetTarget(target.name))
        steps.append(SetRoles(self.title, _new_id_roles(table, edited, target)))
        edited, former_roles = Steps(self.title, steps).apply(edited)
        return edited, Steps(self.title, [former_roles, inverse])


def _new_target(before: Table, after: Table) -> Column | None:
    """The names and the first row settle how wide a new table is, and so its last column."""
    if before.row_count > 1:
        return None
    if len(after.columns) > len(before.columns) and before.target is before.columns[-1]:
        return after.columns[-1]
    filled = [column for column in after.columns if column.missing < len(column)]
    is_unused = after.row_count > 1 and len(filled) > 1 and after.target not in filled
    return filled[-1] if is_unused else None


def _new_id_roles(
    before: Table, after: Table, target: Column | None
) -> dict[str, tuple[Role, str]]:
    """Only turning into D1, D2, D3… counts, so a column that the user ticks again stays ticked."""
    reasons = [column.ignored_reason for column in with_guessed_roles(before.columns)]
    roles = {}
    for position, guess in enumerate(with_guessed_roles(after.columns)):
        column, reason = after.columns[position], guess.ignored_reason
        named_rows = position < len(reasons) and reasons[position] in _NAMING_ROWS
        if column is target:
            continue
        if column.role is Role.INPUT and reason in _NAMING_ROWS and not named_rows:
            roles[column.name] = Role.IGNORED, reason
        elif column.ignored_reason in _NAMING_ROWS and not reason and _repeats(column):
            roles[column.name] = Role.INPUT, ""
    return roles


def _repeats(column: Column) -> bool:
    values = column.values[~is_blank(column.kind, column.values)]
    return len(np.unique(values)) < len(values)
