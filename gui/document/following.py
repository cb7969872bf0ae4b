"""Keeps the settings that name columns or rows true to the table, as it is edited."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from core.model.settings import Settings
from core.project.origin import renamed_columns
from gui.document.snapshots import TableState

if TYPE_CHECKING:
    from core.table.editing.edits import Edit


class SettingsFollower:
    def __init__(self) -> None:
        self._pruning_rows: dict[object, tuple[int, ...]] = {}  # by rows token, for Undo

    def after(
        self, settings: Settings, before: TableState, now: TableState, edit: Edit
    ) -> Settings:
        for old, new in renamed_columns(before.table, now.table).items():
            settings = settings.with_column_renamed(old, new)
        if before.version.rows is now.version.rows:
            return settings
        self._pruning_rows[before.version.rows] = rows = settings.pruning_rows
        known = self._pruning_rows.get(now.version.rows)
        return replace(settings, pruning_rows=_moved(rows, edit) if known is None else known)


def _moved(rows: tuple[int, ...], edit: Edit) -> tuple[int, ...]:
    import numpy as np

    from core.table.editing.edits import Steps
    from core.table.editing.row_edits import DeleteRows, InsertRows

    if isinstance(edit, Steps):
        for step in edit.steps:
            rows = _moved(rows, step)
    elif rows and isinstance(edit, DeleteRows):
        gone, left = np.unique(edit.rows), np.setdiff1d(rows, edit.rows)
        return tuple((left - np.searchsorted(gone, left)).tolist())
    elif rows and isinstance(edit, InsertRows):
        put_before = edit.rows - np.arange(len(edit.rows))
        return tuple((rows + np.searchsorted(put_before, rows, "right")).tolist())
    return rows
