"""Columns from data frames and Parquet files keep their types, and make no text."""

import pickle
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.files.frames import table_from_frame
from core.files.reading import read_table
from core.model.training import train
from core.table import column as column_module
from core.table.column import Column, Kind
from tests.core.reading_checks import seen

MOMENTS = [datetime(2024, 2, 1), None, datetime(1850, 12, 31, 23, 59, 59, 250_000)]
TYPED = {
    "float": pa.array([1.234, None, -0.0, float("nan"), 12345678901.0, 1e300, 5e-324]),
    "infinite": pa.array([1.5, float("inf"), -float("inf")]),
    "single": pa.array([0.1, None, 16777216.0, 3e10], pa.float32()),
    "half": pa.array(np.array([0.1, 2], np.float16)),
    "small": pa.array([7, None, -128], pa.int8()),
    "long": pa.array([2**53 + 1, None, -(2**62) - 1]),
    "unsigned": pa.array([2**64 - 1, 0], pa.uint64()),
    "money": pa.array([Decimal("1.250"), None, Decimal("-0.100")]),
    "day": pa.array([date(9999, 12, 31), None, date(1, 1, 1)]),
    "far day": pa.array([0, 3_000_000], pa.date32()),
    "moment": pa.array(MOMENTS, pa.timestamp("ms")),
    "nanoseconds": pa.array(MOMENTS, pa.timestamp("ns")),
    "zoned": pa.array(MOMENTS, pa.timestamp("us", "Asia/Tokyo")),
    "flag": pa.array([True, None, False]),
    "coded": pa.DictionaryArray.from_arrays([3, None, 1, 0, 3], ["", "b", "unused", "B "]),
    "coded numbers": pa.array([10, 2, None, 10]).dictionary_encode(),
    "text": pa.array(["007", "", None, "1.10"], pa.large_string()),
    "time": pa.array([time(9, 30), None]),
    "duration": pa.array([timedelta(days=1), None]),
    "list": pa.array([[1, 2], None]),
    "bytes": pa.array([b"\xff", None]),
    "nothing": pa.nulls(2),
}


def facts(column):
    return column.kind, seen(column), column.missing, column.flagged.tolist()


def as_if_typed_in(column):
    return Column.from_text(column.name, column.text, column.style)


@pytest.mark.parametrize("name", TYPED)
@pytest.mark.parametrize("rows", [slice(None), slice(1, None), slice(0)])
def test_a_typed_column_is_what_its_text_reads_as(name, rows):
    """So a project, which stores the text and the style, brings back the same values."""
    column = Column.from_cells(name, TYPED[name][rows])
    assert facts(column) == facts(as_if_typed_in(column))
    assert [column.cell(row) for row in range(len(column))] == column.text.to_pylist()
    assert facts(pickle.loads(pickle.dumps(column))) == facts(column)


@pytest.mark.parametrize("name", TYPED)
@pytest.mark.parametrize("cell", ["", "2", "1.50", "2024-03-04", "word"])
def test_edits_of_a_typed_column_are_those_of_its_text(name, cell):
    typed, first = Column.from_cells(name, TYPED[name]), np.array([0])
    for edit in (
        lambda column: column.with_cells(first, [cell]),
        lambda column: column.with_rows(first, [cell]),
        lambda column: column.without_rows(first),
        lambda column: column.take(np.array([1, 0, 1])),
    ):
        ours, theirs = edit(typed), edit(as_if_typed_in(typed))
        assert ours.text.to_pylist() == theirs.text.to_pylist()
        assert facts(ours) == facts(theirs)


def test_any_float32_is_the_number_that_it_shows():
    singles = np.random.default_rng(0).integers(2**32, size=100_000).astype("u4").view("f4")
    singles = np.append(
        singles[np.isfinite(singles)],
        [2.0 ** np.arange(-60, 60), 10.0 ** np.linspace(-20, 20, 120)],
    )
    column = Column.from_cells("a", pa.array(singles.astype("f4")))
    np.testing.assert_array_equal(column.values, as_if_typed_in(column).values)


def test_a_frames_types_are_obeyed():
    frame = pd.DataFrame(
        {
            "codes": ["10", "2", "10"],
            "days": pd.Series(["2024-01-01", "2024-01-02", None], dtype=object),
            "whole": pd.array([2**53 + 1, None, 7], "Int64"),
            "ratio": [np.inf, 0.5, np.nan],
            "size": pd.Categorical(["large", None, "small"], ["small", "medium", "large"]),
            "mixed": [1, "a", None],
            "flag": [True, False, True],
        }
    )
    table = table_from_frame(frame)
    numbers = [column.name for column in table.columns if column.kind is not Kind.CATEGORY]
    assert numbers == ["whole", "ratio"]
    assert table.column("whole").cell(0) == "9007199254740993"
    assert facts(table.column("ratio"))[1:] == ([None, 0.5, None], 2, [0])
    assert table.column("size").labels == ("large", "small")
    assert seen(table.column("mixed")) == ["1", "a", None]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pd.cut([1, 7], [0, 5, 10]), ["(0, 5]", "(5, 10]"]),
        (pd.PeriodIndex(["2024-01", None], freq="M"), ["2024-01", None]),
        (pd.array([True, None], "boolean"), ["TRUE", None]),
        (pd.arrays.SparseArray([0.0, 2.5], fill_value=0.0), [0, 2.5]),
        (pd.Categorical([None, None]), [None, None]),
        (pd.Categorical(["a", "b", "c", "?", "-"]), ["a", "b", "c", "?", "-"]),
        (pd.Categorical([1, "a"]), ["1", "a"]),
        (pd.to_timedelta([90, 30], "s"), [90, 30]),
        ([1 + 2j, 3j], ["(1+2j)", "3j"]),
        ([10**30, 1], [str(10**30), "1"]),
        (pd.Series([1.5, None], dtype=object), [1.5, None]),
    ],
)
def test_rarer_dtypes(cells, expected):
    assert seen(table_from_frame(pd.DataFrame({"a": cells})).columns[0]) == expected


@pytest.mark.parametrize("count", [3, 127, 128, 300])
def test_a_long_categorical_is_its_text(count):
    codes = np.random.default_rng(count).integers(-1, count, 70_000)
    codes[:-1][codes[:-1] == 0] = 1  # one label is seen in the last row only
    codes[-1] = 0
    labels = pd.Categorical.from_codes(codes, [f"v{code}" for code in range(count)])
    (column,) = table_from_frame(pd.DataFrame({"a": labels})).columns
    assert seen(column) == [None if code < 0 else f"v{code}" for code in codes]
    assert column.labels == as_if_typed_in(column).labels
    assert column.missing == np.count_nonzero(codes < 0)


@pytest.mark.parametrize("dtype", ["float64", "float32", "int64", "datetime64[s]"])
def test_changing_a_frame_does_not_change_its_table(dtype):
    array = np.array([10**17 if dtype == "int64" else 1, 2]).astype(dtype)
    expected = facts(table_from_frame(pd.DataFrame({"a": array.copy()})).columns[0])
    (column,) = table_from_frame(pd.DataFrame({"a": array}, copy=False)).columns
    array[:] = 0
    assert facts(column) == facts(as_if_typed_in(column)) == expected


def test_no_text_is_made_on_the_way_to_a_tree(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "ratio": np.append(random.normal(size=298), [np.inf, np.nan]),
            "count": random.integers(50, size=300),
            "day": random.integers(900, size=300).astype("datetime64[D]"),
            "flag": random.random(300) < 0.5,
            "word": random.choice(list("abc"), 300),
        }
    )
    frame["class"] = pd.Categorical(frame["count"] > 20)
    frame.to_parquet(tmp_path / "a.parquet")
    monkeypatch.setattr(column_module.Column, "text", property(lambda c: pytest.fail(c.name)))
    for table in table_from_frame(frame), read_table(tmp_path / "a.parquet").table:
        assert train(table).tree.node_count == 3


@pytest.mark.parametrize("name", ["float", "small"])
def test_numbers_are_held_once(name):
    column = Column.from_cells(name, TYPED[name])
    assert column.cells.buffers()[1].address == column.values.ctypes.data


def test_groups_of_rows_with_different_labels(tmp_path):
    parts = [pa.table({"a": pd.Categorical([f"{c}{n}" for n in range(100)])}) for c in "xy"]
    pq.write_table(pa.concat_tables(parts), tmp_path / "a.parquet", row_group_size=100)
    (column,) = read_table(tmp_path / "a.parquet").table.columns
    assert seen(column) == [f"{c}{n}" for c in "xy" for n in range(100)]
