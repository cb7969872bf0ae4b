"""Which columns start ignored, and which is the target."""

import numpy as np
import pyarrow as pa
import pytest

from core.support.errors import GainwoodError
from core.table.column import EMPTY_REASON, Column, Role
from core.table.roles import ID_REASON, reason_to_ignore
from core.table.table import Table

RANDOM = np.random.default_rng(0)


def table_with(name, cells, position=0):
    names = ["a", "b", "y"]
    names.insert(position, name)
    rows = [["pq"[row % 2], "rst"[row % 3], "yn"[row % 2]] for row in range(len(cells))]
    for row, cell in zip(rows, cells, strict=True):
        row.insert(position, str(cell))
    return Table.from_rows(names, rows)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("Day", [f"D{n}" for n in range(1, 15)], "id"),
        ("Example", range(1, 13), "id"),
        ("编号", range(1, 5), "id"),
        ("CustomerID", RANDOM.permutation(5000)[:40], "id"),
        ("Invoice No.", RANDOM.permutation(5000)[:40] + 10_000, "id"),
        ("ref", [f"{n * 7919:x}-k" for n in range(100)], "most rows"),
        ("parcel", [f"{10023 + 7 * n}A" for n in range(30)], "id"),
        ("Name", ["Ann", "Bo", "Cy", "Di"], "names"),
        ("why", [f"it was late for reason {'x' * n}" for n in range(20)], "free text"),
        ("Notes", ["call back", *[""] * 20], "free text"),
        ("spare", [""] * 5, "empty"),
    ],
)
def test_ignored_unasked(name, cells, reason):
    column = table_with(name, cells).column(name)
    assert column.role is Role.IGNORED and reason in column.ignored_reason


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("weight", RANDOM.normal(size=50)),
        ("income", RANDOM.permutation(90_000)[:500]),
        ("paid", RANDOM.permutation(900)[:50]),
        ("acid", RANDOM.permutation(900)[:50]),
        ("year", range(1990, 2025)),
        ("age", range(18, 60)),
        ("quality index", RANDOM.permutation(300)[:20]),
        ("store_id", [1, 2, 3] * 20),
        ("day", [f"2024-01-{day:02}" for day in range(1, 29)]),
        ("town", [f"t{n}" for n in RANDOM.integers(10_000, size=40_000)]),
        ("sky", ["sun", "rain", "fog", "snow"]),
        ("band", ["0-9", "10-19", "20-29", "30-39", "40-49", "50-59"]),
    ],
)
def test_measurements_and_real_categories_are_inputs(name, cells):
    assert table_with(name, cells).column(name).role is Role.INPUT


def test_typed_whole_numbers_too_long_for_a_float_are_ids():
    assert reason_to_ignore(Column.from_cells("ref", pa.array(2**60 + np.arange(50)))) == ID_REASON
    assert not reason_to_ignore(Column.from_cells("ref", pa.array(2**40 + np.arange(50))))


@pytest.mark.parametrize(("start", "unit"), [(100, "A"), (9990, "W"), (10023, " V"), (10023, "K")])
def test_measurements_with_a_letter_for_their_unit_are_no_ids(start, unit):
    column = Column.from_text("load", [f"{start + 7 * n}{unit}" for n in range(30)])
    assert column.units
    assert not reason_to_ignore(column)


def test_a_count_is_kept_when_nothing_else_is_left_to_learn_from():
    table = Table.from_rows(["x", "y"], [[str(n), "ab"[n > 4]] for n in range(10)])
    assert [column.name for column in table.inputs] == ["x"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("id", range(20)),
        ("seen", [f"2024-01-{day + 1:02}" for day in range(20)]),
        ("spare", [""] * 20),
        ("", ["check this", *[""] * 19]),
        ("Unnamed: 0", range(20)),
    ],
)
def test_the_target_is_the_last_column_that_can_be_one(name, cells):
    assert table_with(name, cells, position=3).target.name == "y"


def test_an_empty_column_is_an_input_while_it_holds_something():
    empty = table_with("new", ["", ""]).column("new")
    typed = empty.with_cells(np.array([1]), ["x"])
    assert (typed.role, typed.ignored_reason) == (Role.INPUT, "")
    assert typed.with_cells(np.array([1]), [""]).ignored_reason == EMPTY_REASON
    assert empty.with_role(Role.IGNORED).with_cells(np.array([1]), ["x"]).role is Role.IGNORED


def test_there_is_one_target_and_unknown_names_are_explained():
    table = table_with("n", [5, 3]).with_target("a")
    assert (table.target.name, table.column("y").role) == ("a", Role.INPUT)
    with pytest.raises(GainwoodError, match=r"no column “z”.*“a”"):
        table.with_target("z")
