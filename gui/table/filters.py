"""The table's own filters. Each narrows what is shown already."""

import numpy as np

from core.table.column import Column
from core.tree.conditions import Condition, describe
from gui.document.document import Document, RowFilter


def rows_where(column: Column, condition: Condition) -> RowFilter:
    matches = condition.matches(column.values)
    return RowFilter(describe(condition), np.flatnonzero(matches))


def narrow(document: Document, extra: RowFilter) -> None:
    if current := document.row_filter:
        rows = extra.rows[np.isin(extra.rows, current.rows, kind="table")]
        extra = RowFilter(f"{current.title}, {extra.title}", rows)
    document.set_row_filter(extra)
