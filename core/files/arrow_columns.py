"""Typed columns, from Parquet or a data frame, as text that reads back as the same values."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from core.files.readers.grid import Grid
from core.table.style import ColumnStyle, Kind
from core.table.text_arrays import Text, as_text

if TYPE_CHECKING:
    import pandas as pd


def frame_grid(frame: pd.DataFrame) -> Grid:
    def array(series: pd.Series) -> Text:
        try:
            return pa.array(series, from_pandas=True)
        except (pa.ArrowInvalid, pa.ArrowTypeError):  # cells of several types
            return pa.array(series.astype("string"), from_pandas=True)

    arrays = [array(series) for _, series in frame.items()]
    return Grid(
        [text_of(values) for values in arrays],
        [str(name) for name in frame.columns],
        [style_of(values.type) for values in arrays],
    )


def style_of(type_: pa.DataType) -> ColumnStyle:
    if pa.types.is_dictionary(type_):
        return ColumnStyle(kind=Kind.CATEGORY)
    if pa.types.is_floating(type_) or pa.types.is_decimal(type_):
        return ColumnStyle(decimal=".")
    return ColumnStyle()


def text_of(values: Text) -> Text:
    type_ = values.type
    if pa.types.is_dictionary(type_):
        return text_of(values.cast(type_.value_type))
    if pa.types.is_boolean(type_):
        return as_text(pc.if_else(values, "TRUE", "FALSE"))
    if pa.types.is_floating(type_):
        values = values.cast(pa.float32()) if type_ == pa.float16() else values
        return _text_of_floats(values)
    if pa.types.is_timestamp(type_):
        text = as_text(values.cast(pa.timestamp(type_.unit)))  # a zone's times become UTC
        return pc.replace_substring_regex(text, r"( 00:00:00)?(\.0+)?$", "", max_replacements=1)
    if not pa.types.is_nested(type_):
        try:
            return as_text(values)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # bytes that are not text
            pass
    return as_text([_spelled_out(value) for value in values.to_pylist()])


def _text_of_floats(values: Text) -> Text:
    text = as_text(pc.if_else(pc.is_nan(values), None, values))
    large = pc.greater_equal(pc.abs(values), 1e10)
    if pc.any(large).as_py():  # Arrow would write the id 12345678901 as 1.2345678901e+10
        whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 1e15))
        digits = pc.if_else(pc.and_(large, whole), values, None).cast(pa.int64()).cast(pa.string())
        return pc.coalesce(digits, text)
    return text


def _spelled_out(value: object) -> str:
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)
