import csv
import datetime
import gc
import tempfile
from dataclasses import replace

import ironcalc
import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.files.formula_guard import guard, unguard
from core.files.reading import read_table
from core.files.writers import csv_writing, xlsx_writing
from core.files.writing import WRITABLE_SUFFIXES, write_table
from core.support.errors import GainwoodError
from core.support.progress import Cancelled
from core.table.column import Column, ColumnStyle, Kind, Role
from core.table.table import Table

every_format = pytest.mark.parametrize("suffix", WRITABLE_SUFFIXES)
FORMULAS = ["=A1", "=1+1", "+SUM(A1)", "-2+3", "@cmd", " =x", "\t=x", "'=quoted", "-A"]
AWKWARD = [
    *FORMULAS,
    *(
        "a,b",
        "a;b",
        "a\tb",
        'say "hi"',
        "two\nlines",
        "a\rb",
        "<r>x</r>",
        "<r>",
        "<r>&\a_x0041_ </r>",
        "<&>",
        "_x0041_",
    ),
    *("bell\a", " padded ", "纹理", "😀", "None", "NA", "007", "-", "+", "'", "#N/A", "\\"),
    *("_x0041_x", "http://example.com", "{=A1}"),
]


def table_of(**columns):
    return Table.from_rows(list(columns), list(zip(*columns.values(), strict=True)))


def reopened(table, path, reading=None):
    write_table(table, path, reading=reading)
    return read_table(path).table


def texts(table):
    return {column.name: column.text.to_pylist() for column in table.columns}


def assert_same_values(table, again):
    assert [(c.name, c.kind, c.labels) for c in again.columns] == [
        (c.name, c.kind, c.labels) for c in table.columns
    ]
    for column, other in zip(table.columns, again.columns, strict=True):
        np.testing.assert_array_equal(other.values, column.values, column.name)


@every_format
def test_awkward_text_comes_back_as_typed(tmp_path, suffix):
    table = table_of(**{"=name, odd": AWKWARD, "n": [str(n) for n in range(len(AWKWARD))]})
    assert texts(reopened(table, tmp_path / f"t{suffix}")) == texts(table)


@every_format
def test_numbers_and_dates_come_back_as_typed(tmp_path, suffix):
    table = table_of(
        whole=["1", "-20", "", "123456789012345"],
        exact=["0.1", "0.30000000000000004", "1.234", "-7"],
        marked=["1", "NA", "2.5", "?"],
        money=["$1,200", "-$5", "$0.99", ""],
        share=["12%", "7.5%", "", "100%"],
        code=["007", "01067", "12345678901234567890", "1"],
        day=["2024-02-29", "", "1969-12-31", "1900-03-01"],
        ancient=["1066-10-14", "1900-01-01", "2024-01-01", ""],
        moment=["2024-02-29 23:59:59", "2024-03-01 00:00:01", "", "1955-11-05 06:15:00"],
        spelled=["1 Feb 2024", "13/02/2024", "", "2 Mar 2024"],
        empty=["", "", "", ""],
    )
    again = reopened(table, tmp_path / f"t{suffix}")
    assert_same_values(table, again)
    assert texts(again) == texts(table)


@every_format
@pytest.mark.parametrize(
    ("cells", "style", "neighbour"),
    [
        (["1,234", "2,500", "7"], ColumnStyle(likely_decimal=","), "1"),
        (["1.234", "2.500", "7"], ColumnStyle(decimal=","), "1.5"),
        (["1.234 €", "2,500 €", "7 €"], ColumnStyle(decimal=","), "1"),
        (["1.234", "2.500", "7"], ColumnStyle(), "1,5"),
        (["1,234", "2,500", "7"], ColumnStyle(), "1,5 €"),
        (["1,234", "2,500", "7"], ColumnStyle(likely_decimal=","), "1,5"),
        (["1,234 €", "2,500 €", "7 €"], ColumnStyle(likely_decimal=","), "1,5"),
        (["01/02/2024", "03/04/2024", ""], ColumnStyle(day_first=False), "1"),
        (["01/02/2024", "03/04/2024", ""], ColumnStyle(), "12/31/2024"),
    ],
)
def test_cells_with_two_readings_are_not_rewritten(tmp_path, suffix, cells, style, neighbour):
    others = [Column.from_text("other", [neighbour] * 3), Column.from_text("class", list("aba"))]
    table = Table((Column.from_text("amount", cells, style), *others))
    again = reopened(table, tmp_path / f"t{suffix}")
    assert texts(again) == texts(table)
    if suffix in (".xlsx", ".parquet"):  # which remember how the cells were read
        assert_same_values(table, again)


@every_format
@pytest.mark.parametrize(
    "columns",
    [
        {"only": ["a b", "c;d", "e,f", "g"]},
        {
            "only": ["甲，乙", "丙，丁", "戊，己"],
        },
        {"'a'": ["'x'", "'y'", "'it's'"], "'b'": ["'u'", "'v'", "'w'"]},
        {"a": ["x\x01\x02", "y\x03\x04", "z\x05"], "b": ["1", "2", "3"]},
        {"a": [], "b": []},
        {"2019": ["1", "2", "3"], "2020": ["4", "5", "6"], "class": ["x", "y", "x"]},
        {"first": ["", "", "a"], "second": ["", "b", "c"], "third": ["x", "y", "z"]},
    ],
    ids=[
        "one column",
        "wide commas",
        "quotes",
        "controls",
        "no rows",
        "years as names",
        "sparse first rows",
    ],
)
def test_odd_shapes_come_back(tmp_path, suffix, columns):
    table = table_of(**columns)
    assert texts(reopened(table, tmp_path / f"t{suffix}")) == texts(table)


@every_format
def test_rows_keep_their_order_across_batches(tmp_path, monkeypatch, suffix):
    for writer in csv_writing, xlsx_writing:
        monkeypatch.setattr(writer, "_BATCH_CELLS", 14)
    table = table_of(n=[str(n * n) for n in range(100)], word=[f"é{n % 7}" for n in range(100)])
    assert texts(reopened(table, tmp_path / f"t{suffix}")) == texts(table)


@every_format
def test_every_sample_file_survives_saving(shared, tmp_path, suffix):
    saved = 0
    for path in sorted([*(shared / "files").iterdir(), *(shared / "public").iterdir()]):
        try:
            reading = read_table(path) if path.suffix not in (".json", ".md") else None
        except GainwoodError:
            continue
        if reading:
            table = reading.table
            again = reopened(table, tmp_path / f"{path.name}{suffix}", reading)
            if (path.suffix, suffix) != (".parquet", ".xlsx"):  # where the decimal 1.50 is 1.5
                assert texts(again) == texts(table)
            if suffix in (".xlsx", ".parquet"):
                assert_same_values(table, again)
            saved += 1
    assert saved > 50


@every_format
@settings(max_examples=15)
@given(cells=st.lists(st.text("=+-@' \t\n\",;|_x0<&1aé.", max_size=6), min_size=1, max_size=6))
def test_any_label_comes_back(tmp_path, suffix, cells):
    cells = ["first", "second", *(cell for cell in cells if cell.strip())]
    table = table_of(number=[str(n + 5) for n in range(len(cells))], label=cells)
    assert texts(reopened(table, tmp_path / f"t{suffix}")) == texts(table)


@given(st.lists(st.text("=+-@' \t1a.%", max_size=5)))
def test_the_guard_is_reversible(cells):
    assert unguard(guard(pa.array(cells, pa.string()))).to_pylist() == cells


def test_csv_guards_formulas_and_nothing_else(tmp_path):
    harmless = ["-5", "+1.5e3", "-1,200.50", "-12%", "-$3", "-", "+", "--", "a=b", "<=50K"]
    write_table(table_of(cell=FORMULAS + harmless), tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(newline="", encoding="utf-8") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["cell", *(f"'{cell}" for cell in FORMULAS), *harmless]


def test_a_workbook_has_real_numbers_and_dates_and_no_formula(tmp_path):
    table = table_of(label=["=A1"], n=["1.5"], day=["2024-02-29"], time=["2024-02-29 13:00:00"])
    write_table(table, tmp_path / "t.xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "t.xlsx").active.rows
    day = datetime.datetime(2024, 2, 29)
    assert [(cell.value, cell.data_type) for cell in row] == [
        ("=A1", "s"),
        (1.5, "n"),
        (day, "d"),
        (day.replace(hour=13), "d"),
    ]
    assert [cell.number_format for cell in row[2:]] == ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"]
    assert header[0].font.b
    engine = ironcalc.load_from_xlsx(str(tmp_path / "t.xlsx"), "en", "UTC")
    engine.evaluate()
    shown = [engine.get_formatted_cell_value(0, 2, column) for column in (1, 2, 3)]
    assert shown == ["=A1", "1.5", "2024-02-29"]


def test_parquet_is_typed_and_keeps_kinds_and_roles(tmp_path):
    table = table_of(zone=["1", "2"], n=["3", ""], x=["1.5", "2"], day=["2024-01-02", ""])
    zone = table.columns[0].with_style(ColumnStyle(kind=Kind.CATEGORY))
    table = replace(table, columns=(zone, *table.columns[1:])).with_target("zone")
    table = table.with_role("n", Role.IGNORED)
    again = reopened(table, tmp_path / "t.parquet")
    assert_same_values(table, again)
    assert [column.role for column in again.columns] == [column.role for column in table.columns]
    types = pq.read_schema(tmp_path / "t.parquet").types
    assert types == [pa.string(), pa.int64(), pa.float64(), pa.date32()]


@pytest.mark.parametrize(
    ("cells", "words"),
    [(pa.repeat("a", xlsx_writing.MOST_ROWS + 1), "1,048,575 rows"), (["é" * 32_768], "32,767")],
)
def test_what_a_sheet_cannot_hold_is_refused(tmp_path, cells, words):
    with pytest.raises(GainwoodError, match=f"{words}.*CSV or Parquet"):
        write_table(Table((Column.from_text("a", cells),)), tmp_path / "t.xlsx")
    assert not list(tmp_path.iterdir())


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(GainwoodError, match=r"t\.xls .*\.csv, \.tsv, \.xlsx or \.parquet"):
        write_table(table_of(a=["1"]), tmp_path / "t.xls")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("suffix", "step"), [*((suffix, "rows") for suffix in WRITABLE_SUFFIXES), (".xlsx", "Packing")]
)
def test_cancelling_leaves_no_file(tmp_path, monkeypatch, suffix, step):
    def cancel(share, phrase):
        steps.append(phrase)
        if any(step in phrase for phrase in steps):
            raise Cancelled

    steps = []
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(Cancelled):
        write_table(table_of(a=["1"]), tmp_path / f"t{suffix}", cancel)
    gc.collect()  # which would complain of a file or an archive left open
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_choices_and_rows_that_look_like_extras_come_back(tmp_path, suffix):
    cells = {"1": ["2", "1", "", "2", "Total"], "2": ["1,5", "2,125", "", "4", "7,625"]}
    table = table_of(**cells, **{"3": ["1", "2", "", "3", "6"]})
    *others, last = table.columns
    table = Table((*others, last.with_style(ColumnStyle(Kind.CATEGORY)))).with_target("1")
    again = reopened(table, tmp_path / f"t{suffix}")
    assert_same_values(table, again)
    assert again.target.name == "1"


def test_a_workbook_changed_elsewhere_is_read_afresh(tmp_path):
    path = tmp_path / "t.xlsx"
    write_table(table_of(a=["1", "2"], b=["x", "y"]).with_target("a"), path)
    workbook = openpyxl.load_workbook(path)
    workbook.active.insert_rows(1)
    workbook.active["A1"] = "A title"
    workbook.save(path)
    again = read_table(path).table
    assert (texts(again), again.target.name) == ({"a": ["1", "2"], "b": ["x", "y"]}, "b")


@pytest.mark.parametrize("cell", ["-1-2", "-1/2", "1-", "-1.5", "-", "--1"])
def test_digits_are_guarded_alike_whatever_their_neighbours(tmp_path, cell):
    def saved(neighbour):
        write_table(table_of(a=[cell, neighbour]), tmp_path / "t.csv")
        return (tmp_path / "t.csv").read_text().splitlines()[1]

    assert saved("7") == saved("word")


def test_other_programs_read_saved_labels_as_plain_text(tmp_path):
    write_table(table_of(a=["x", "", "y", "x"], b=["x", "X", "y", " x"]), tmp_path / "t.parquet")
    saved = pq.read_table(tmp_path / "t.parquet")
    assert saved.schema.types == [pa.string(), pa.string()]
    assert saved.to_pydict() == {"a": ["x", None, "y", "x"], "b": ["x", "X", "y", " x"]}
