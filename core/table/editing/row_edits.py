"""Inserting and deleting rows. Each is the other's inverse."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from core.support.progress import Progress, silent
from core.table.editing.edits import Edit
from core.table.limits import check_size
from core.table.table import Table


@dataclass(frozen=True, eq=False)
class InsertRows:
    title: str
    rows: np.ndarray
    """The ascending numbers that the new rows will have."""
    texts: Sequence[pa.Array] | None = None
    """Their cells, column by column. None makes blank rows."""

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        inverse = DeleteRows(self.title, self.rows)
        if not len(self.rows):
            return table, inverse
        check_size(table.row_count + len(self.rows), len(table.columns))
        before = self.rows - np.arange(len(self.rows))
        texts = self.texts or [pa.repeat("", len(self.rows))] * len(table.columns)
        columns: list = []
        for column, added in zip(table.columns, texts, strict=True):
            progress(len(columns) / len(table.columns), "Inserting rows")
            columns.append(column.with_rows(before, added))
        return Table(tuple(columns)), inverse


@dataclass(frozen=True, eq=False)
class DeleteRows:
    title: str
    rows: np.ndarray

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        if not len(self.rows):
            return table, self
        gone = np.unique(self.rows)
        columns, texts = [], []
        for done, column in enumerate(table.columns):
            progress(done / len(table.columns), "Deleting rows")
            columns.append(column.without_rows(gone))
            texts.append(column.text_at(gone))
        return Table(tuple(columns)), InsertRows(self.title, gone, texts)
