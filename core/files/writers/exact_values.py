"""Which cells a workbook or a Parquet file may store as real numbers or dates.

One rule decides: the number or date must read back as the very text of the cell. So 1.5 and
2024-02-01 may be stored, and 1.10, 12E3, 007 and 1/2/2024 stay text.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.table.column import Column
from core.table.style import SHEET_NUMBERS, SHEET_TEXT, ColumnStyle, Kind
from core.table.text_arrays import Text, as_text, flags
from core.table.typed_cells import named_type, style_of


def exact_values(column: Column, kind: Kind) -> np.ndarray | None:
    """The numbers, or the dates in seconds, with NaN for cells that stay text. None if all do.

    A workbook's column gets back each real value that it had. Any other column is converted
    only if all its values can be, since a sum would skip the ones left as text.

    >>> exact_values(Column.from_text("a", ["1.5", "NA", "2"]), Kind.NUMBER)
    array([1.5, nan, 2. ])
    >>> exact_values(Column.from_text("a", ["1.5", "1.10"]), Kind.NUMBER) is None
    True
    """
    stored_as = column.style.stored_as
    source_type = named_type(stored_as or "")
    was_typed = source_type is not None and style_of(source_type).kind is kind
    was_in_sheet = stored_as == SHEET_NUMBERS or (stored_as == SHEET_TEXT and kind is Kind.DATE)
    if not (was_typed or was_in_sheet or (stored_as is None and column.kind is kind)):
        return None
    if column.kind is not kind:
        column = column.with_style(ColumnStyle(kind, "." if kind is Kind.NUMBER else None))
    values = column.values
    if column.missing == len(column):
        return None
    if was_typed and pa.types.is_floating(column.cells.type):
        return values
    ours, theirs = as_text(moments(values) if kind is Kind.DATE else pa.array(values)), column.text
    if was_typed:  # these zeros come from the type's scale, not from the user
        ours, theirs = _without_last_zeros(ours), _without_last_zeros(theirs)
    differs = flags(pc.not_equal(ours, theirs)) & ~np.isnan(values)
    if was_in_sheet:
        return np.where(differs, np.nan, values)
    return None if differs.any() else values


def moments(seconds: np.ndarray) -> pa.Array:
    """Seconds since 1970 as timestamps, to the millisecond that a float and a workbook keep."""
    milliseconds = np.round(seconds * 1000).astype("datetime64[ms]")
    return pa.array(milliseconds.astype("datetime64[us]"), from_pandas=True)


def _without_last_zeros(text: Text) -> Text:
    return pc.replace_substring_regex(text, r"(\.\d*[1-9])0+$|\.0+$", r"\1")
