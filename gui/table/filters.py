"""The table's own filters, each of which narrows what is shown, and training on what they show."""

from dataclasses import replace

import numpy as np

from core.model.settings import Requirement
from core.model.training_filter import requirement_of, rows_meeting
from core.support.errors import GainwoodError
from core.support.progress import Progress
from core.table.column import Column
from core.tree.conditions import Condition, describe
from gui.document.document import Document, RowFilter

TRAIN_HELP = "Make this the training filter: the tree learns from these rows only."


def rows_where(column: Column, condition: Condition) -> RowFilter:
    matches = condition.matches(column.values)
    return RowFilter(describe(condition), np.flatnonzero(matches), (condition,))


def narrow(document: Document, extra: RowFilter) -> None:
    if current := document.row_filter:
        rows = extra.rows[np.isin(extra.rows, current.rows, kind="table")]
        both = current.conditions and extra.conditions and current.conditions + extra.conditions
        extra = RowFilter(f"{current.title}, {extra.title}", rows, both or None)
    document.set_row_filter(extra)


def can_train_on_shown_rows(document: Document) -> bool:
    shown = document.row_filter
    return bool(shown and shown.conditions and len(shown.rows))


def train_on_shown_rows(document: Document) -> None:
    shown, table, former = document.row_filter, document.table, document.settings.where
    if not (shown and shown.conditions and table):
        document.told.emit("First filter the table by a column's values, or select a node.")
        return
    asked = tuple(map(requirement_of, shown.conditions))

    def combined(_: Progress) -> tuple[Requirement, ...]:
        """A node's conditions leave unsaid the filter that its tree was trained with."""
        try:
            is_within = rows_meeting(former, table)[shown.rows].all()
        except GainwoodError:  # its column is gone
            is_within = False
        return tuple(dict.fromkeys((*former, *asked))) if is_within else asked

    def done(where: tuple[Requirement, ...]) -> None:
        if document.table is table:
            document.set_row_filter(None)
            train_on(document, where, "Train on some rows")

    document.jobs.run_by_size("training filter", table.row_count * len(former), combined, done)


def train_on(document: Document, where: tuple[Requirement, ...], title: str) -> None:
    document.set_settings(replace(document.settings, where=where), title)
    document.train()
