"""A pandas DataFrame as a table. Its dtypes are obeyed, and no value is turned into text."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from core.files.readers.assembly import assemble
from core.files.readers.grid import Grid
from core.support.threads import THREADS, mapped
from core.table.style import Kind
from core.table.table import Table
from core.table.text_arrays import PIECE_ROWS, Cells, joined
from core.table.typed_cells import style_of


def table_from_frame(frame: pd.DataFrame) -> Table:
    """A table with guessed roles. Changing the frame later does not change it.

    >>> table = table_from_frame(pd.DataFrame({"size": [1, 2], "code": ["1", "2"]}))
    >>> [str(column.kind) for column in table.columns]
    ['number', 'category']
    """
    return assemble(frame_grid(frame))


def frame_grid(frame: pd.DataFrame) -> Grid:
    """The frame's columns with their types. Whatever is no number or date is a category."""
    threads = THREADS if len(frame) > PIECE_ROWS else 1
    columns = list(mapped(_copied, (series for _, series in frame.items()), threads))
    styles = [style_of(cells.type) for cells in columns]
    styles = [replace(style, kind=style.kind or Kind.CATEGORY) for style in styles]
    return Grid(columns, [str(name) for name in frame.columns], styles)


def _copied(series: pd.Series) -> Cells:
    """A copy, since pandas cannot stop a write to the NumPy array that a frame was built on."""
    if isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(series.to_numpy())
    if isinstance(series.dtype, pd.IntervalDtype | pd.PeriodDtype):  # Arrow's forms are unreadable
        series = series.astype("string")
    if series.dtype.kind == "m":  # in seconds, whatever unit this frame counts in
        series = series.dt.total_seconds()
    if series.dtype == np.float64:  # NaN is blank as it is, so it need not be looked for
        return pa.array(series.to_numpy(copy=True))
    try:
        if isinstance(series.array, pd.Categorical):  # quicker than Arrow's own way, which checks
            codes, values = series.array.codes.copy(), _copied(series.array.categories.to_series())
            blanks = codes < 0 if codes.min(initial=0) < 0 else None
            return pa.DictionaryArray.from_arrays(
                codes, joined(values), blanks, bool(series.array.ordered), safe=False
            )
        return pa.array(series.copy(), from_pandas=True)
    except (ValueError, TypeError, OverflowError, NotImplementedError):  # no one Arrow type fits
        return pa.array(series.astype("string"), from_pandas=True)
