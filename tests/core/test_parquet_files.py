"""Parquet as pandas, Spark and others write it."""

from datetime import datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.files.reading import read_table
from core.support.errors import GainwoodError
from core.table.column import Role
from tests.core.reading_checks import contents

FRAME = pd.DataFrame({"size": [1.5, 2.5, 1.5, 4.0], "pick": list("abab"), "shop": list("xxyy")})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.parquet"


def roles(path):
    return [(column.name, column.role) for column in read_table(path).table.columns]


@pytest.mark.parametrize("store_schema", [True, False])
def test_old_timestamps_reach_the_first_and_the_last_year(path, store_schema):
    moments = [datetime(9999, 12, 31), datetime(1, 1, 1, 0, 0, 0), datetime(2024, 2, 1, 9, 30)]
    pq.write_table(
        pa.table({"until": moments}),
        path,
        use_deprecated_int96_timestamps=True,
        store_schema=store_schema,
    )
    assert contents(read_table(path)) == {
        "until": ["9999-12-31", "0001-01-01", "2024-02-01T09:30:00"]
    }


def test_a_pandas_index_comes_first_and_is_ignored(path):
    FRAME.set_index("shop").to_parquet(path)
    assert roles(path) == [("shop", Role.IGNORED), ("size", Role.INPUT), ("pick", Role.TARGET)]
    FRAME.set_axis(list("pqrp")).to_parquet(path)
    assert roles(path)[0] == ("__index_level_0__", Role.IGNORED)


def test_the_row_numbers_of_a_filtered_frame_are_left_out(path):
    FRAME.iloc[[3, 0, 1]].to_parquet(path)
    reading = read_table(path)
    assert (list(contents(reading)), reading.skipped) == (list(FRAME), ("row numbers",))


@pytest.mark.parametrize("note", ["{", "[]", '{"index_columns": 5}'])
def test_a_broken_note_of_pandas_is_disregarded(path, note):
    pq.write_table(pa.table({"a": [1]}, metadata={"pandas": note}), path)
    assert contents(read_table(path)) == {"a": [1]}


@pytest.mark.parametrize("names", [["a", "a"], ["a", "a.b"]])
def test_names_that_repeat_or_look_like_paths(path, names):
    pq.write_table(pa.table([pa.array([{"b": 1}]), pa.array(["x"])], names), path)
    assert list(contents(read_table(path)).values()) == [['{"b": 1}'], ["x"]]


def test_newer_types(path):
    cells = {
        "view": pa.array(["x", None], pa.string_view()),
        "uuid": pa.array([bytes(16), None], pa.uuid()),
        "map": pa.array([[("k", 1)], None], pa.map_(pa.string(), pa.int8())),
    }
    pq.write_table(pa.table(cells), path)
    table = read_table(path).table.take([1, 0])
    assert [[column.cell(0), bool(column.cell(1))] for column in table.columns] == [["", True]] * 3


def test_running_out_of_memory_is_not_called_damage(path, monkeypatch):
    def read(*_):
        raise pa.ArrowMemoryError("malloc of size 8000000 failed")

    FRAME.to_parquet(path)
    monkeypatch.setattr(pq.ParquetFile, "read", read)
    with pytest.raises(GainwoodError, match="not enough memory"):
        read_table(path)
