"""Keeps the cells of derived columns computed from their sources."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from core.support.errors import GainwoodError
from core.table.column import Column, ColumnStyle, Kind
from core.table.text_arrays import as_text
from core.tree.derivation import Derivation

MOST_STEPS = 6
"""The longest chain of derived columns. Exports spell out each step, which can double them."""


def up_to_date(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    """Each derived column is computed again if a source has changed.

    One whose source is not among the columns keeps its cells, as an ordinary column.
    """
    if not any(column.derivation for column in columns):
        return columns
    by_name = {column.name: column for column in columns}

    def current(name: str, steps: int) -> Column:
        column = by_name[name]
        if (derivation := column.derivation) is None:
            return column
        if steps == MOST_STEPS:
            raise GainwoodError(
                f"A column cannot be computed from itself, nor in more than {MOST_STEPS} steps."
            )
        if not all(source in by_name for source in derivation.sources):
            column = column.with_style(detached_style(column))
        else:
            sources = tuple(current(source, steps + 1) for source in derivation.sources)
            if [c.contents for c in sources] != [c.contents for c in column.sources]:
                column = _computed(column, derivation, sources)
            elif sources != column.sources:
                column = replace(column, sources=sources)
        by_name[name] = column
        return column

    return tuple(current(column.name, 0) for column in columns)


def detached_style(column: Column) -> ColumnStyle:
    """The style in which a derived column's cells stand on their own."""
    return replace(column.style, derivation=None, order=column.labels if column.is_ordered else ())


def unfit_source(derivation: Derivation, sources: Sequence[Column]) -> tuple[Column, Kind] | None:
    """The first source that is not of the kind that the operation takes, and that kind."""
    pairs = zip(sources, derivation.operation.source_kinds, strict=True)
    return next(((column, kind) for column, kind in pairs if column.kind is not kind), None)


def _computed(column: Column, derivation: Derivation, sources: tuple[Column, ...]) -> Column:
    kind = derivation.operation.kind
    if unfit_source(derivation, sources):
        cells = pa.nulls(len(sources[0]), pa.float64())
    else:
        values = derivation.compute([source.values for source in sources])
        if kind is Kind.CATEGORY:
            labels = as_text(derivation.place_labels(sources[0].labels))
            cells = pa.DictionaryArray.from_arrays(values.astype(np.int32), labels, values < 0)
        else:
            cells = pa.array(values, from_pandas=True)
    style = ColumnStyle(
        kind,
        decimal=".",
        fold_case=False,
        marks_are_blank=False,
        order=column.style.order,
        derivation=derivation,
    )
    computed = Column.from_cells(column.name, cells, style).with_role(*column.given_role)
    return replace(computed, sources=sources)
