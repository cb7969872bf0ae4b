"""A DataFrame as a table, and a tree's classes as pandas values."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from core.files.frames import frame_grid
from core.files.readers.assembly import assemble
from core.model.model import Model
from core.support.errors import GainwoodError
from core.table.names import distinct_names
from core.table.table import Table
from core.table.typed_cells import named_type
from core.tree.schema import Schema
from core.tree.values import Kind

Names = Mapping[Any, str]
"""The table's name for each of a frame's column labels."""

_TYPES_OF_KIND = {
    Kind.CATEGORY: [],
    Kind.NUMBER: [pa.float64(), pa.int64()],
    Kind.DATE: [pa.timestamp("us")],
}


def column_names(labels: pd.Index, known: Names = MappingProxyType({})) -> Names:
    """Each label as text, or as it is `known`. Labels that differ only in case are numbered.

    They are numbered in sorted order, so that moving a column never changes its name.

    >>> column_names(pd.Index(["x", "X", 0]))
    {0: '0', 'X': 'X', 'x': 'x (2)'}
    """
    if len(repeated := labels[labels.duplicated()]):
        raise GainwoodError(f"The frame has more than one column “{repeated[0]}”. Rename them.")
    names = {label: known[label] for label in labels if label in known}
    others = sorted((label for label in labels if label not in known), key=str)
    return names | dict(
        zip(others, distinct_names([*map(str, others)], names.values()), strict=True)
    )


def table_of(frame: pd.DataFrame, names: Names) -> Table:
    """The columns in `names`, with guessed roles. As in pandas, “Yes”, “yes” and “?” are labels."""
    chosen = [label in names for label in frame.columns]
    grid = frame_grid(frame if all(chosen) else frame.loc[:, chosen])
    grid.names = [names[label] for label in frame.columns if label in names]
    grid.styles = [
        # A file to be scored may spell a boolean True, TRUE or true.
        replace(style, fold_case="bool" in str(style.stored_as), marks_are_blank=False)
        for style in grid.styles or ()
    ]
    return assemble(grid)


def rows_of_classes(model: Model) -> np.ndarray:
    """For each class of a freshly trained tree, a training row that has it."""
    assert model.source
    outcomes = model.source.data.outcomes
    if model.tree.schema.is_regression:
        return np.empty(0, np.intp)
    rows = np.zeros(len(model.tree.schema.classes) + 1, np.intp)  # the last place is for BLANK
    rows[outcomes] = np.arange(len(outcomes))
    return rows[:-1]


def classes_from_text(schema: Schema, table: Table) -> pd.Series:
    """The classes in the type that their column was stored in, or else in one that suits them."""
    styles = [column.style for column in table.columns if column.name == schema.target.name]
    stored = re.sub(r"dictionary<values=(\w+).*", r"\1", (styles and styles[0].stored_as) or "")
    types = _TYPES_OF_KIND[schema.target.kind]
    if "string" not in stored and (stored_type := named_type(stored)):
        types = [*types[:1], stored_type]
    classes = pa.array(schema.classes, pa.string())
    for type_ in types:
        with suppress(pa.ArrowException):  # as for a fraction that would become an integer
            classes = classes.cast(type_)
    return classes.to_pandas()
