"""Marks for blanks, units, regular dates, the other readings on offer, and version 1's reading."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core.files.column_record import column_record, read_records
from core.files.reading import read_table
from core.project import load_project
from core.table.column import Column, ColumnStyle, Kind, Role
from core.table.editing.column_edits import SetStyles
from core.table.notices import table_notices
from core.table.table import Table
from tests.core.reading_checks import seen

TENS = [str(number) for number in range(10, 130, 10)]
TENS_READ = list(range(10, 130, 10))


def column(*cells, name="x", **style):
    return Column.from_text(name, list(cells), ColumnStyle(**style))


def table_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return Table.from_rows(list(columns), [list(map(str, row)) for row in rows])


def offered(read):
    (notice,) = read.notices
    ((_, style),) = notice.choices
    return read.with_style(style)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["red", " ? ", "-", "blue", "—", ""], ["red", None, None, "blue", None, None]),
        (["+", "-", "?"], ["+", "-", None]),
        (["++", "+", "o", "-", "--"], ["++", "+", "o", "-", "--"]),
        (["A+", "B", "-"], ["A+", "B", None]),
        (["x", "-", "X"], ["x", "-", "x"]),
        (["None", "NA", "low"], ["None", "NA", "low"]),
    ],
)
def test_marks_among_labels(cells, values):
    read = column(*cells)
    assert (seen(read), read.missing) == (values, values.count(None))


def test_marks_can_be_switched_both_ways():
    kept = offered(column("oak", "?", "elm"))
    assert (kept.labels, kept.missing) == (("oak", "?", "elm"), 0)
    assert offered(kept).labels == ("oak", "elm")
    assert not column("+", "-").notices


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([f"{number} kg" for number in TENS], TENS_READ),
        ([f"{number},5°C" for number in TENS], [number + 0.5 for number in TENS_READ]),
        ([*TENS, "45 min", "55min", "soon"], [*TENS_READ, 45, 55, None]),
        (["1 year", *(f"{number} Years" for number in TENS)], [1, *TENS_READ]),
        ([*TENS, "1.1K", "$2.5M", "3k"], [*TENS_READ, 1100, 2_500_000, 3000]),
        ([f"{number} m" for number in TENS], TENS_READ),
        ([*TENS, "Inf", "-inf", "∞"], [*TENS_READ, None, None, None]),
        ([*TENS, "12o"], [*TENS_READ, None]),
        ([*TENS * 4, "2 h", "3 h"], [*TENS_READ * 4, None, None]),
        ([*(f"{number} kg" for number in TENS), "500 g"], [*TENS_READ, None]),
    ],
)
def test_numbers_with_units(cells, values):
    read = column(*cells)
    assert seen(read) == values
    assert list(read.flagged) == [row for row, value in enumerate(values) if value is None]
    assert read.with_style(read.notices[0].choices[0][1]).kind is Kind.CATEGORY


@pytest.mark.parametrize(
    "cells",
    [
        ["36 months", "60 months"] * 50,
        [f"{number}th" for number in range(4, 20)],
        [f"{row}{seat}" for row in range(1, 9) for seat in "ACDF"],
        [f"{number}-{number + 9} kg" for number in range(0, 90, 10)],
    ],
)
def test_labels_that_start_with_digits_stay_labels(cells):
    read = column(*cells)
    assert (read.kind, read.notices) == (Kind.CATEGORY, ())


def test_a_number_column_reads_its_unit_however_few_its_values():
    assert seen(column("36 months", "60 months", kind=Kind.NUMBER)) == [36, 60]
    assert seen(column("2 h", "9 min", kind=Kind.NUMBER, units=(("min", 0),))) == [None, 9]


def test_a_category_that_is_nearly_numbers_offers_that_reading():
    assert seen(offered(column(*(number.zfill(5) for number in TENS)))) == TENS_READ
    assert seen(offered(column(*TENS, "lots", "few"))) == [*TENS_READ, None, None]
    assert not column(*(number.zfill(5) for number in TENS), name="ZIP").notices
    assert not column(*TENS, *"abcdefgh").notices


@pytest.mark.parametrize(
    ("cells", "second"),
    [
        (["01/01/2023", "04/01/2023", "07/01/2023"], "2023-04-01"),
        (["01/01/2023", "01/04/2023", "01/07/2023"], "2023-04-01"),
        ([f"3/{day}/2023" for day in range(4, 11)], "2023-03-05"),
        ([f"{day}/3/2023" for day in range(4, 11)], "2023-03-05"),
        ([f"{month}/5/{year}" for year in (2022, 2023) for month in range(1, 13)], "2022-02-05"),
        (["03/04/2023", "05/06/2023", "01/02/2023"], "2023-06-05"),
    ],
)
def test_dates_that_fit_both_orders_take_the_regular_one(cells, second):
    read = column(*cells)
    assert seen(read)[1] == second and "ambiguous" in read.notices[0].text


def test_small_codes_are_told_once_if_a_name_or_the_whole_table_suggests_them():
    codes, sizes, answers = [1, 2, 3] * 4, np.arange(12) * 1.5, ["yes", "no"] * 6
    (notice,) = table_notices(table_of(sky=codes, air=codes, wind=[0, 1] * 6, y=answers))
    assert (notice.column, notice.more_columns) == ("sky", ("air",))
    assert "“sky” and “air”" in notice.text and notice.choices[0][1].kind is Kind.CATEGORY
    (notice,) = table_notices(table_of(region=codes, a=sizes, b=sizes, y=answers))
    assert notice.column == "region"
    assert not table_notices(table_of(rooms=codes, a=sizes, b=sizes, y=answers))


def test_a_notice_about_several_columns_is_given_once():
    (notice,) = table_notices(table_of(**dict.fromkeys("abcde", ("p", "q", "-")), y="nyn"))
    assert notice.text == "In “a”, “b”, “c” and 2 more, “-” is read as a blank."
    assert notice.more_columns == tuple("bcde")


def test_a_new_kind_lifts_only_the_ignoring_that_the_old_one_caused():
    padded = [f"{number * number:05}" for number in range(20)]
    table = table_of(balance=padded, id=padded, spare=padded, y=["yes", "no"] * 10)
    table = table.with_role("spare", Role.IGNORED)
    styles = dict.fromkeys(["balance", "id", "spare"], ColumnStyle(Kind.NUMBER))
    changed, undo = SetStyles("Change kind", styles).apply(table)
    assert (table.inputs, changed.inputs) == ((), (changed.column("balance"),))
    undone, redo = undo.apply(changed)
    assert [c.given_role for c in undone.columns] == [c.given_role for c in table.columns]
    assert redo.apply(undone)[0].column("balance").role is Role.INPUT


@pytest.mark.parametrize(
    ("cells", "old_values"),
    [
        (["oak", "?", "elm"], ["oak", "?", "elm"]),
        ([f"{number}K" for number in TENS], [f"{number}K" for number in TENS]),
        ([*TENS, "Inf", "Inf"], [*TENS, "Inf", "Inf"]),
        ([*TENS * 4, "45 min", "55 min"], [*TENS_READ * 4, None, None]),
        (["1/1/2024", "2/1/2024", "3/1/2024"], ["2024-01-01", "2024-01-02", "2024-01-03"]),
    ],
)
def test_a_record_of_version_1_keeps_its_reading(cells, old_values):
    def read_by(record):
        return column(*cells).with_style(read_records([record])[0].style)

    old = read_by({"name": "x", "role": "input", "ignored_reason": "", "style": {}})
    assert seen(old) == old_values != seen(column(*cells))
    assert seen(read_by(column_record(column(*cells)))) == seen(column(*cells))
    assert seen(read_by(column_record(old))) == old_values


@pytest.mark.parametrize("suffix", [".gainwood", ".xlsx", ".parquet"])
def test_files_that_version_1_wrote_keep_their_kinds_roles_and_values(suffix):
    path = Path(__file__).with_name("version1_cells" + suffix)
    table = (load_project(path) if suffix == ".gainwood" else read_table(path)).table
    assert {column.name: (column.role, seen(column)[2]) for column in table.columns} == {
        "class": ("input", "a"),
        "soil": ("input", "?"),
        "income": ("ignored", "60K"),
        "ratio": ("input", "Inf"),
        "month": ("input", "2024-01-03"),
        "grows": ("target", "-"),
    }


def test_setting_the_kind_of_a_version_1_column_reads_its_unit():
    table = load_project(Path(__file__).with_name("version1_cells.gainwood")).table
    style = replace(table.column("income").style, kind=Kind.NUMBER)
    income = SetStyles("Change kind", {"income": style}).apply(table)[0].column("income")
    assert (income.role, income.values[0]) == (Role.INPUT, 50_000)


@pytest.mark.parametrize(("cell", "reading"), [("{},250 km", "1250"), ("{}.250 kg", "1.25")])
def test_an_ambiguous_mark_before_a_unit_is_told(cell, reading):
    column = Column.from_text("run", [cell.format(number) for number in range(1, 12)])
    assert f"“{cell.format(1)}” is ambiguous: it is read as {reading} " in column.notices[0].text
