"""Whatever a file holds, the outcome is a sound table or a clear message."""

import contextlib

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.support.errors import GainwoodError
from core.table.column import Role
from tests.core.reading_checks import contents, read_text
from tests.core.test_reading_formats import ARFF, ROWS, with_sheet_xml, workbook
from tests.core.test_reading_safely import xls
from tests.core.test_reading_statistics import WRITERS, survey

pytestmark = pytest.mark.filterwarnings("error")

CELLS = st.sampled_from(
    [
        "",
        "",
        " ",
        "a",
        "b",
        "name",
        "id",
        "1",
        "2",
        "3",
        "0",
        "2024",
        "1.234",
        "1e308",
        "-1e308",
        "NA",
        "Total",
        "Mean",
        "kg",
        "(m)",
        "---",
        "Source: x",
        "# y",
        "01/02/2024",
        "é",
        "\x1c",
        "\x00",
        '"',
        "'a'",
        "'",
        "，",
        "d",
        "class",
        "cD#a",
    ]
)
GRIDS = st.lists(st.lists(CELLS, max_size=4), max_size=9) | st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), max_size=9)
)


def check(folder, data, name="table.csv", **options):
    with contextlib.suppress(GainwoodError):
        reading = read_text(folder, data, name, **options)
        table = reading.table
        assert len(contents(reading)) == len(table.columns) > 0
        assert all(len(c.text) == len(c.values) == table.row_count for c in table.columns)
        assert all(column.name for column in table.columns)
        assert sum(column.role is Role.TARGET for column in table.columns) <= 1
        return reading
    return None


@settings(max_examples=300)
@given(
    GRIDS,
    st.sampled_from(",;\t"),
    st.sampled_from([None, None, None, 0, 1, 3]),
    st.sampled_from([(), (), ("a",)]),
    st.sampled_from(["t.csv", "t.tab"]),
)
def test_any_grid(tmp_path, rows, separator, header_row, needed, name):
    text = "\n".join(separator.join(row) for row in rows)
    if reading := check(tmp_path, text, name, header_row=header_row, needed_columns=needed):
        again = read_text(tmp_path, text, name, **vars(reading.options))
        assert contents(again) == contents(reading)


@given(st.binary(max_size=40) | st.text(max_size=40).map(str.encode))
def test_any_bytes(tmp_path, data):
    check(tmp_path, data)


def damaged(data, draw):
    start = draw(st.integers(0, 9999)) % len(data)
    return data[:start] + draw(st.binary(max_size=3)) + data[start + draw(st.integers(0, 3)) :]


def overwritten(data, draw):
    """Damage that leaves the rest of a binary file in its place."""
    start, new = draw(st.integers(0, len(data) - 1)), draw(st.binary(min_size=1, max_size=3))
    return data[:start] + new + data[start + len(new) :]


@given(st.data())
def test_damaged_arff_and_parquet(tmp_path, data):
    check(tmp_path, damaged(f"{ARFF}1,2,20240201\n{{1 3}}".encode(), data.draw), "a.arff")
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table({"a": [1.5, None], "b": ["x", "y"]}), sink)
    check(tmp_path, damaged(sink.getvalue().to_pybytes(), data.draw))


@settings(max_examples=50)
@given(st.data())
def test_damaged_workbooks(tmp_path, data):
    path = workbook(tmp_path, {"S": ROWS})
    check(tmp_path, damaged(path.read_bytes(), data.draw))
    with_sheet_xml(path, lambda xml: damaged(xml.encode(), data.draw))
    check(tmp_path, path.read_bytes())
    check(tmp_path, overwritten(xls(tmp_path, ROWS).read_bytes(), data.draw))


@settings(max_examples=50)
@given(st.sampled_from(list(WRITERS)), st.data())
def test_damaged_statistics_files(tmp_path, suffix, data):
    check(tmp_path, overwritten(survey(tmp_path, suffix).read_bytes(), data.draw))


@given(st.text("yMdHhmsSaEZx'-/ ", max_size=8), st.text("0129-/ aPMJun+", max_size=8))
def test_any_arff_date(tmp_path, pattern, cell):
    check(tmp_path, ARFF.replace("yyyyMMdd", f'"{pattern}"') + f'1,2,"{cell}"', "a.arff")
