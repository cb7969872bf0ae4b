"""Workbooks, ARFF and Parquet, and the limits."""

import re
import zipfile
from datetime import date, datetime, time
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from core.files.reading import ReadOptions, read_table
from core.support.errors import GainwoodError
from core.table import limits
from core.table.column import Kind
from tests.core.reading_checks import contents, read_text, told

ROWS = [["soil", "ph", "grows"], ["clay", 6.5, "yes"], ["sand", 5, "no"], ["loam", 7.125, "yes"]]
CLEAN = {name: cells for name, *cells in zip(*ROWS, strict=True)}


def workbook(folder, sheets, finish=lambda book, sheet: None):
    path = folder / "book.xlsx"
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        finish(book, sheet)
    return path


def with_sheet_xml(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, change(xml) if "sheets/sheet" in name else xml)
    return path


def ods(folder, rows):
    path = folder / "book.ods"
    names = "".join(
        f' xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content{names}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_row(*cells, attributes=""):
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


def ods_cell(text, attributes=""):
    start = f'<table:table-cell office:value-type="string" {attributes}>'
    return f"{start}<text:p>{text}</text:p></table:table-cell>"


def test_the_sheet_with_the_table_is_found_and_another_can_be_chosen(tmp_path):
    notes = [["Author", "me"], ["Date", "today"]]
    legend = [["column", "meaning", "unit"], *[["a", "b", "c"]] * 9]
    sheets = {"Empty": [], "Start": notes, "Legend": legend, "Data": ROWS, "More": ROWS * 9}
    path = workbook(tmp_path, sheets)
    reading = read_table(path)
    assert (contents(reading), reading.sheets) == (CLEAN, tuple(sheets))
    assert "sheet “Data”" in told(reading)
    assert read_table(path, ReadOptions(sheet="Legend")).table.row_count == 9
    for name, message in (("Nope", "no sheet “Nope”"), ("Empty", "“Empty” is empty")):
        with pytest.raises(GainwoodError, match=message):
            read_table(path, ReadOptions(sheet=name))


def test_scoring_takes_the_sheet_that_has_the_needed_columns(tmp_path):
    path = workbook(tmp_path, {"Old": [list("abc"), *ROWS[1:] * 9], "New": ROWS[:2]})
    for needed, sheet in (("ph", "New"), ("rain", "Old")):
        assert read_table(path, ReadOptions(needed_columns=(needed,))).options.sheet == sheet


def test_typed_cells(tmp_path):
    def finish(book, sheet):
        for column, (value, shown) in enumerate(
            [
                (0.125, "0.0%"),
                (-1234.5, "#,##0;(#,##0)"),
                (123456789012, "0"),
                (True, ""),
                (datetime(2024, 2, 1, 9, 30), "d/m/yy h:mm"),
                (time(9, 30), "h:mm"),
            ]
        ):
            sheet.write(1, column, value, book.add_format({"num_format": shown}))
        sheet.write_formula(1, 6, "=1/0", None, "#DIV/0!")

    reading = read_table(workbook(tmp_path, {"S": [list("abcdefg")]}, finish))
    expected = [0.125, -1234.5, 123456789012, "TRUE", "2024-02-01T09:30:00", "09:30:00", None]
    assert [cells[0] for cells in contents(reading).values()] == expected
    assert "#DIV/0!" in told(reading) and "ambiguous" not in told(reading)


def test_formulas_without_results_are_told(tmp_path):
    path = workbook(tmp_path, {"S": [["a", "b"], [1, "=A2*2"], [2, "=A3*2"]]})
    reading = read_table(with_sheet_xml(path, lambda xml: xml.replace("<v>0</v>", "<v/>")))
    assert "no result for 2 formulas" in told(reading)


def test_merged_headers_and_cells(tmp_path):
    def finish(book, sheet):
        for cells, text in (("B2:E2", "Plots"), ("B3:B4", "zone"), ("C3:D3", "Wheat")):
            sheet.merge_range(cells, text)
        sheet.write("E3", "Rye")
        sheet.write_row("C4", ["sown", "cut", "cut"])
        sheet.merge_range("B5:B6", "north")
        for row in (4, 5, 6):
            sheet.write_row(row, 2, [row, row * 2, row * 3])

    read = contents(read_table(workbook(tmp_path, {"S": []}, finish)))
    assert list(read) == ["zone", "Wheat sown", "Wheat cut", "Rye cut"]
    assert read["zone"] == ["north", "north", None]


def test_merged_cells_in_ods(tmp_path):
    rows = [
        ods_row(ods_cell("zone"), ods_cell("n")),
        ods_row(ods_cell("north", 'table:number-rows-spanned="2"'), ods_cell("1")),
        ods_row("<table:covered-table-cell/>", ods_cell("2")),
        ods_row("<table:table-cell/>", attributes='table:number-rows-repeated="1048000"'),
    ]
    assert contents(read_table(ods(tmp_path, "".join(rows))))["zone"] == ["north", "north"]


@pytest.mark.parametrize(
    "change",
    [
        str,
        lambda xml: re.sub(r'<dimension ref="[^"]*"', '<dimension ref="A1:C4"', xml),
        lambda xml: re.sub(r'<c (r="\w+")([^>]*)>', r"<c\2 \1>", xml).replace('"', "'"),
        lambda xml: xml.replace("</sheetData>", '<row r="5"/>' * 500 + "</sheetData>"),
        lambda xml: re.sub(
            r' r="[A-Z]+\d+"', "", xml.replace('<c r="XFD', "<c/>" * 999 + '<c r="A')
        ),
    ],
)
def test_a_value_in_the_farthest_cell_is_refused(tmp_path, change):
    path = workbook(tmp_path, {"S": ROWS}, lambda book, sheet: sheet.write("XFD1048576", 1))
    with pytest.raises(GainwoodError, match=r"too large.*row 1,048,576"):
        read_table(with_sheet_xml(path, change))


def test_formatting_in_the_farthest_cell_is_harmless(tmp_path):
    def finish(book, sheet):
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))

    assert contents(read_table(workbook(tmp_path, {"S": ROWS}, finish))) == CLEAN


def test_a_stray_note_far_to_the_right_is_kept_but_ignored(tmp_path):
    rows = ROWS + ROWS[1:] * 2
    table = read_table(workbook(tmp_path, {"S": rows}, lambda _, s: s.write("ZZ5", "check"))).table
    assert (table.row_count, len(table.columns), table.target.name) == (9, 4, "grows")


def test_a_cell_repeated_past_the_limits_is_refused(tmp_path):
    cell = ods_cell("x", 'table:number-columns-repeated="1000"')
    with pytest.raises(GainwoodError, match="too large"):
        read_table(ods(tmp_path, ods_row(cell, attributes='table:number-rows-repeated="999999"')))


def test_limits(tmp_path, monkeypatch):
    with pytest.raises(GainwoodError, match="2,000 columns"):
        read_text(tmp_path, "a," * 2000 + "a\n")
    monkeypatch.setattr(limits, "MOST_ROWS", 5)
    assert read_text(tmp_path, "title\na,b\n" + "1,2\n" * 5).table.row_count == 5
    with pytest.raises(GainwoodError, match="5 rows"):
        read_text(tmp_path, "a,b\n" + "1,2\n" * 6)
    monkeypatch.setattr(limits, "MOST_CELLS", 10)
    with pytest.raises(GainwoodError, match="10 cells"):
        read_text(tmp_path, "a,b,c\n" + "1,2,3\n" * 4)


def test_what_a_file_unpacks_to_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 50_000)
    pq.write_table(pa.table({"a": ["x" * 1000] * 1000}), tmp_path / "a.parquet")
    for path in (workbook(tmp_path, {"S": ROWS * 300}), tmp_path / "a.parquet"):
        assert path.stat().st_size < 50_000
        with pytest.raises(GainwoodError, match="unpacks to"):
            read_table(path)


def test_the_content_picks_the_format(tmp_path):
    assert contents(read_table(workbook(tmp_path, {"S": ROWS}).rename(tmp_path / "a.csv"))) == CLEAN
    assert contents(read_text(tmp_path, "a\tb\n1\t2\n", "a.xls")) == {"a": [1], "b": [2]}


ARFF = """% notes
@relation r
@attribute\t'it\\'s'\t{1, 'a b'}
@attribute n integer
@attribute day date yyyyMMdd
@data
"""


def test_arff_dense_and_sparse(tmp_path):
    reading = read_text(tmp_path, ARFF + "'a b', 007, 20240201\n{2 ?}\n", "a.arff")
    assert contents(reading) == {"it's": ["a b", "1"], "n": [7, 0], "day": ["2024-02-01", None]}
    assert read_text(tmp_path, ARFF, "a.txt").table.column("n").kind is Kind.NUMBER


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("'a b' 3\t? % the first", ["a b", 3, None]),
        ("{} % all zeros", ["1", 0, "0"]),
        ("{ 0 \"a b\",2 '5%\\t{x}' }", ["a b", 0, "5%\t{x}"]),
        ("-,1,'?'", ["-", 1, "?"]),
        ("a b,,it's,", ["a b", None, "it's"]),
    ],
)
def test_arff_rows(tmp_path, row, cells):
    reading = read_text(tmp_path, ARFF.replace("date yyyyMMdd", "string") + row, "a.arff")
    assert [column[0] for column in contents(reading).values()] == cells


@pytest.mark.parametrize(
    ("pattern", "cell", "moment"),
    [
        ("d MMMM yyyy", "5 June 2021", "2021-06-05"),
        ("yyyy-dd-MM", "2021-05-06", "2021-06-05"),
        ("M/d/yy hh:mm a", "6/5/21 12:10 AM", "2021-06-05T00:10:00"),
        ("EEE, dd MMM yyyy 'at' HHmm Z", "Sat, 05 Jun 2021 at 0930 -0230", "2021-06-05T12:00:00"),
    ],
)
def test_arff_dates_follow_their_declared_form(tmp_path, pattern, cell, moment):
    text = ARFF.replace("yyyyMMdd", f'"{pattern}"') + f'1,2,"{cell}"'
    assert contents(read_text(tmp_path, text, "a.arff"))["day"] == [moment]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF + "1,2\n", "line 7 has 2 values"),
        (ARFF + "'a,2,?\n", "line 7"),
        (ARFF + "1,2,?,{5}\n", "weight"),
        (ARFF + "{3 1}\n", "line 7, “3”"),
        (ARFF + "1,2,20241301\n", "“20241301” in “day” is not a date"),
        (ARFF.replace("integer", "relational"), "line 4"),
        (ARFF.replace("@data", ""), "no @data"),
    ],
)
def test_broken_arff(tmp_path, text, message):
    with pytest.raises(GainwoodError, match=message):
        read_text(tmp_path, text, "a.arff")


def test_parquet_types(tmp_path):
    cells = {
        "single": (pa.array([0.1], pa.float32()), 0.1),
        "money": (pa.array([Decimal("1.250")]), 1.25),
        "long": (pa.array([2**60]), 2**60),
        "day": (pa.array([date(2024, 2, 1)]), "2024-02-01"),
        "zoned": (pa.array([3600], pa.timestamp("s", "Asia/Tokyo")), "1970-01-01T01:00:00"),
        "coded": (pa.array(["1"]).dictionary_encode(), "1"),
        "list": (pa.array([[1, 2]]), "[1, 2]"),
        "bytes": (pa.array([b"\xff\xaa"]), "ffaa"),
        "nothing": (pa.nulls(1), None),
    }
    path = tmp_path / "a.parquet"
    pq.write_table(pa.table({name: array for name, (array, _) in cells.items()}), path)
    assert contents(read_table(path)) == {name: [cell] for name, (_, cell) in cells.items()}
    pd.DataFrame({"y": ["a", "b", "a"]}, index=[5, 3, 9]).to_parquet(path)
    assert list(contents(read_table(path))) == ["y"]
