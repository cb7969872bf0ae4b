"""What replacing a file would lose is named first."""

import openpyxl
import pytest
import xlsxwriter

from core.files.reading import read_table
from core.files.writing import what_overwriting_loses, write_table
from core.support.progress import Cancelled
from core.table.table import Table

ROWS = [["size", "class"], [1, "a"], [2, "b"], [4, "a"]]
EXTRAS = {
    "2 sheets": lambda book, sheet: book.add_worksheet(),
    "formulas": lambda book, sheet: sheet.write_formula("A2", "=1"),
    "links": lambda book, sheet: sheet.write_url("B2", "internal:A1"),
    "merged cells": lambda book, sheet: sheet.merge_range("D1:E1", "x"),
    "data validation": lambda book, sheet: sheet.data_validation(
        "B2", {"validate": "list", "source": ["a", "b"]}
    ),
    "conditional formats": lambda book, sheet: sheet.conditional_format(
        "A2", {"type": "2_color_scale"}
    ),
    "comments": lambda book, sheet: sheet.write_comment("A1", "checked"),
    "drawings": lambda book, sheet: sheet.insert_textbox("D1", "a note"),
}


def workbook(path, extra=lambda book, sheet: None):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate(ROWS):
            sheet.write_row(row, 0, cells)
        extra(book, sheet)
    return path


@pytest.mark.parametrize("loss", EXTRAS)
def test_what_a_workbook_holds_besides_values(tmp_path, loss):
    path = workbook(tmp_path / "book.xlsx", EXTRAS[loss])
    assert what_overwriting_loses(path) == f"Replacing book.xlsx would lose its {loss}."


@pytest.mark.parametrize("name", ["t.xlsx", "t.csv", "t.parquet"])
def test_a_file_that_gainwood_wrote_loses_nothing(tmp_path, name):
    path = tmp_path / name
    assert what_overwriting_loses(path) is None
    write_table(Table.from_rows(["a", "b"], [["<f>x</f>", "2024-01-02"], ["=A1", ""]]), path)
    assert what_overwriting_loses(path, reading=read_table(path)) is None


def test_what_reading_skipped_counts_in_the_source_only(tmp_path):
    source, other = tmp_path / "sales.csv", tmp_path / "other.csv"
    for path in source, other:
        path.write_text("Sales by shop\n\nshop,sold,kept\na,1,5\nb,2,6\nc,4,7\nTotal,7,18\n")
    reading = read_table(source)
    (tmp_path / "folder").mkdir()
    loss = what_overwriting_loses(tmp_path / "folder" / ".." / "sales.csv", reading=reading)
    assert "above" in loss and "total" in loss
    assert what_overwriting_loses(other, reading=reading) is None
    source.unlink()
    assert what_overwriting_loses(other, reading=reading) is None


def test_the_source_workbook_would_lose_its_formats(tmp_path):
    path = workbook(tmp_path / "plain.xlsx")
    assert what_overwriting_loses(path, reading=read_table(path)) is None
    book = openpyxl.load_workbook(path)
    book.active["A2"].number_format = "0.00 €"
    book.save(path)
    assert "cell formats" in what_overwriting_loses(path, reading=read_table(path))


def test_a_workbook_under_another_name_is_looked_into(tmp_path):
    path = workbook(tmp_path / "book.csv", EXTRAS["2 sheets"])
    assert "2 sheets" in what_overwriting_loses(path, reading=read_table(path))


def test_a_workbook_that_cannot_be_looked_into(tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(b"\xd0\xcf\x11\xe0 as a workbook with a password starts")
    assert "cannot be looked into" in what_overwriting_loses(path)


def test_looking_into_a_workbook_can_be_cancelled(tmp_path):
    def cancel(share, phrase):
        raise Cancelled

    with pytest.raises(Cancelled):
        what_overwriting_loses(workbook(tmp_path / "t.xlsx"), cancel)
