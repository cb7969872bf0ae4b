"""From any format to any other, every cell is written as it was. Other libraries read it back."""

import csv
from datetime import date, datetime, time
from decimal import Decimal

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.files.reading import ReadOptions, read_table
from core.files.writing import WRITABLE_SUFFIXES, write_table
from core.project import Project, load_project, save_project
from core.table.column import Column
from core.table.table import Table
from tests.core.test_typed_columns import TYPED

every_format = pytest.mark.parametrize("suffix", WRITABLE_SUFFIXES)
SEPARATORS = {"commas.csv": ",", "semicolons.csv": ";", "tabs.tsv": "\t"}
NUMBERS = "1.799 1.200 1,200 1.10 1.1 12E3 1e3 007 7 -0 +49 .5 5. 2,5 5% $5 9007199254740993 NA"
DATES = "2024-02-01|1/2/2024|13/02/24|2024-02-01T09:30|2024-02-01 09:30:00|1899-12-31|09:30:00"
columns = st.one_of(
    st.lists(cells | st.just(""), min_size=3, max_size=3)
    for cells in (
        st.sampled_from(NUMBERS.split()),
        st.sampled_from(DATES.split("|")),
        st.sampled_from(["TRUE", "true", " 1", "é"]),
        st.from_regex(r"-?[0-9]{1,4}([.,][0-9]{1,4})?", fullmatch=True),
        st.floats(-1e9, 1e9).map(repr),
    )
)


def write_source(path, rows):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([cell if cell != "" else None for cell in row])
        book.save(path)
    elif path.suffix == ".parquet":
        pq.write_table(pa.table({name: cells for name, *cells in zip(*rows, strict=True)}), path)
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=SEPARATORS[path.name]).writerows(rows)
    return read_table(path, ReadOptions(header_row=1, encoding="utf-8", keep_all_rows=True))


def stored(path, separator=","):
    """The file's rows as Python's own values."""
    if path.suffix == ".xlsx":
        return [list(row) for row in openpyxl.load_workbook(path).active.values]
    if path.suffix == ".parquet":
        content = pq.read_table(path)
        return [content.column_names, *(list(row.values()) for row in content.to_pylist())]
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else separator))


def is_same_cell(value, text):
    if isinstance(value, bool):
        return text == str(value).upper()
    if isinstance(value, int | float):  # and no digit of the text was lost
        digits = text.split("e")[0].replace(".", "").lstrip("-0").rstrip("0" * ("." not in text))
        return value == float(text) and digits in repr(value).replace(".", "") and "E" not in text
    return text in (str(value), str(value).removesuffix(" 00:00:00"), value or "")


@every_format
@pytest.mark.parametrize("source", [*SEPARATORS, "sheet.xlsx", "strings.parquet"])
@settings(max_examples=3)
@given(cells=st.lists(columns, min_size=25, max_size=25))
def test_every_cell_is_written_as_it_was(tmp_path, source, suffix, cells):
    names = [f"column {letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    rows = [names, *map(list, zip(["x", "y", "z"], *cells, strict=True))]
    reading, path = write_source(tmp_path / source, rows), tmp_path / f"saved{suffix}"
    write_table(reading.table, path, reading=reading)
    written = stored(path, ";" if source == "semicolons.csv" else ",")
    for row, original in zip(written, rows, strict=True):
        assert all(map(is_same_cell, row, original)), (row, original)
    again = read_table(path, ReadOptions(header_row=1, encoding="utf-8")).table
    assert [[c.name, *c.text.to_pylist()] for c in again.columns] == list(
        map(list, zip(*rows, strict=True))
    )


def test_a_file_of_semicolons_keeps_its_meaning(tmp_path):
    rows = [["name", "price"], ["a", "1.200"], ["b", "2.500"]]
    reading = write_source(tmp_path / "semicolons.csv", rows)
    write_table(reading.table, tmp_path / "t.csv", reading=reading)
    assert (tmp_path / "t.csv").read_text() == "name;price\na;1.200\nb;2.500\n"
    assert read_table(tmp_path / "t.csv").table.column("price").values.tolist() == [1200, 2500]


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
@pytest.mark.parametrize("odd", ["1.10", "12E3", "007", "+49", "1,5", "9007199254740993"])
def test_one_number_that_would_change_keeps_its_column_text(tmp_path, suffix, odd):
    write_table(Table.from_rows(["a", "b"], [["1.5", "1.5"], [odd, "2"]]), tmp_path / f"t{suffix}")
    assert stored(tmp_path / f"t{suffix}")[1:] == [["1.5", 1.5], [odd, 2]]


def test_a_workbook_keeps_its_real_values_and_its_text(tmp_path):
    moment = datetime(2024, 2, 1, 9, 30, 0, 250_000)
    rows = [
        ["price", "doors", "zip", "day", "when", "at", "paid"],
        [1.799, 2, "10115", datetime(2024, 2, 1), moment, time(9, 30), True],
        ["1.10", "5more", "20095", "1/2/2024", datetime(2024, 2, 2), time(0, 0, 1), False],
        [1e-9, "other", "80331", "soon", None, "late", None],
    ]
    write_table(write_source(tmp_path / "sheet.xlsx", rows).table, tmp_path / "t.xlsx")
    assert stored(tmp_path / "t.xlsx") == rows


def test_typed_columns_become_a_workbooks_real_values(tmp_path):
    cells = {
        "all digits": (pa.array([0.1 + 0.2]), 0.30000000000000004),
        "single": (pa.array([0.1], pa.float32()), 0.1),
        "money": (pa.array([Decimal("1.250")]), 1.25),
        "id": (pa.array([2**53 + 1]), "9007199254740993"),
        "code": (pa.array(["12"]), "12"),
        "day": (pa.array([date(2024, 2, 1)]), datetime(2024, 2, 1)),
        "moment": (pa.array([1500], pa.timestamp("ms")), datetime(1970, 1, 1, 0, 0, 1, 500_000)),
        "finer": (pa.array([1], pa.timestamp("us")), "1970-01-01 00:00:00.000001"),
        "zoned": (pa.array([0], pa.timestamp("s", "Asia/Tokyo")), "1970-01-01 00:00:00Z"),
        "time": (pa.array([time(9, 30)]), time(9, 30)),
        "flag": (pa.array([True]), True),
    }
    table = Table(tuple(Column.from_cells(name, array) for name, (array, _) in cells.items()))
    write_table(table, tmp_path / "t.xlsx")
    assert stored(tmp_path / "t.xlsx")[1] == [value for _, value in cells.values()]


@pytest.fixture
def typed_file(tmp_path):
    path = tmp_path / "typed.parquet"
    cells = {name: array[:2] for name, array in TYPED.items()}
    cells["coded"] = pa.DictionaryArray.from_arrays(
        pa.array([1, 0], "int8"), list("ba"), None, True
    )
    pq.write_table(pa.table(cells), path)
    return path


def test_parquet_columns_go_back_with_their_own_types(typed_file, tmp_path):
    write_table(read_table(typed_file).table, tmp_path / "t.parquet")
    assert pq.read_table(tmp_path / "t.parquet").equals(pq.read_table(typed_file))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_any_type_can_be_written_elsewhere(typed_file, tmp_path, suffix):
    table = read_table(typed_file).table
    write_table(table, tmp_path / f"t{suffix}")
    again = read_table(tmp_path / f"t{suffix}", ReadOptions(header_row=1)).table
    for column, other in zip(table.columns, again.columns, strict=True):
        if column.name not in ("money", "time"):  # a sheet does not keep their last zeros
            assert other.text.to_pylist() == column.text.to_pylist()


def test_types_outlast_a_project(typed_file, tmp_path):
    table = read_table(typed_file).table
    save_project(Project(table), tmp_path / "p.gainwood")
    loaded = load_project(tmp_path / "p.gainwood").table
    for column, other in zip(table.columns, loaded.columns, strict=True):
        assert (other.kind, other.labels) == (column.kind, column.labels)
        np.testing.assert_array_equal(other.values, column.values)
    write_table(loaded, tmp_path / "t.parquet")
    before, after = pq.read_table(typed_file), pq.read_table(tmp_path / "t.parquet")
    changed = {name for name in before.column_names if not before[name].equals(after[name])}
    assert changed == {"coded", "text", "time", "duration", "list", "bytes", "far day", "nothing"}


@pytest.mark.parametrize(
    ("cell", "type_"),
    [("5", pa.int8()), ("500", pa.int64()), ("0.5", pa.float64()), ("05", pa.string())],
)
def test_an_edited_column_keeps_its_type_while_the_cells_fit(tmp_path, cell, type_):
    column = Column.from_cells("a", pa.array([1, 2], pa.int8())).with_cells(np.array([0]), [cell])
    write_table(Table((column,)), tmp_path / "t.parquet")
    saved = pq.read_table(tmp_path / "t.parquet")["a"]
    assert (saved.type, saved.cast(pa.string()).to_pylist()) == (type_, [cell, "2"])
