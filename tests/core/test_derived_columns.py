"""Derived columns: what they compute, how they follow their sources, and how they are saved."""

from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest

from core.files.reading import read_table
from core.files.writing import write_table
from core.model.prediction import predict_table
from core.model.training import train
from core.support.errors import GainwoodError
from core.table.column import Kind, Role
from core.table.editing.cell_edits import Block, Fill
from core.table.editing.column_edits import DropColumns, RenameColumn, SetStyles
from core.table.editing.deriving import Derive
from core.table.editing.edits import SetTarget
from core.table.editing.row_edits import DeleteRows
from core.table.table import Table
from core.tree.derivation import MONTHS, WEEKDAYS, Derivation, Operation

RATIO = Derivation(Operation.RATIO, ("price", "area"))
BANDS = Derivation(Operation.RANGES, ("price",), cuts=(200,), labels=("cheap", "dear"))


@pytest.fixture
def homes():
    rows = [["300", "60", "a", "y"], ["100", "0", "b", "n"], ["", "5", "c", "n"]]
    return Table.from_rows(["price", "area", "town", "sold"], [*rows, ["200", "30", "a", "y"]])


def after(table, *edits):
    for edit in edits:
        table, _ = edit.apply(table)
    return table


def texts(table, name="new"):
    return table.column(name).text.to_pylist()


def inputs(table):
    return [column.name for column in table.inputs]


@pytest.mark.parametrize(
    ("operation", "first", "second", "result"),
    [
        ("sum", "0.1", "0.2", "0.3"),
        ("difference", "1234567.89", "1234560.01", "7.88"),
        ("product", "1.1", "1.1", "1.21"),
        ("product", "0.000002", "0.000003", "6e-12"),
        ("product", "1e200", "1e200", ""),
        ("ratio", "0.3", "0.1", "3"),
        ("ratio", "1", "3000000", "3.333333e-7"),
        ("ratio", "0", "0", ""),
        ("days", "2024-02-28 23:00", "2024-03-01 01:00", "2"),
    ],
)
def test_results_are_those_of_a_pocket_calculator(operation, first, second, result):
    table = Table.from_rows(["a", "b"], [[first, second], [first, ""]])
    derivation = Derivation(Operation(operation), ("a", "b"))
    assert texts(after(table, Derive("new", derivation))) == [result, ""]


def test_the_parts_of_a_date_are_those_of_the_calendar():
    seconds = np.random.default_rng(0).integers(-4 * 10**9, 4 * 10**9, 200).tolist()
    moments = [datetime(1970, 1, 1) + timedelta(seconds=each) for each in seconds]
    table = Table.from_rows(["at"], [[moment.isoformat()] for moment in moments])
    for operation, expected in {
        Operation.YEAR: [str(moment.year) for moment in moments],
        Operation.MONTH: [MONTHS[moment.month - 1] for moment in moments],
        Operation.WEEKDAY: [WEEKDAYS[moment.weekday()] for moment in moments],
        Operation.HOUR: [str(moment.hour) for moment in moments],
    }.items():
        assert texts(after(table, Derive("new", Derivation(operation, ("at",))))) == expected


def test_a_chain_follows_cells_rows_and_names(homes):
    bands = replace(BANDS, sources=("each",), cuts=(6,))
    table = after(homes, Derive("each", RATIO), Derive("new", bands))
    assert texts(table) == ["cheap", "", "", "dear"]
    assert "1 cell is blank where “area” is 0" in table.column("each").notices[0].text
    fill = Fill("", [Block(np.array([1]), range(1, 2))], "10")
    table = after(table, RenameColumn(1, "size"), fill, DeleteRows("", np.array([0])))
    assert (texts(table), table.column("new").labels) == (["dear", "", "dear"], ("dear",))
    assert table.column("each").derivation.words == "price / size"


def test_a_source_of_another_kind_leaves_blanks_and_says_why(homes):
    style = replace(homes.column("area").style, kind=Kind.CATEGORY)
    table, undo = SetStyles("", {"area": style}).apply(after(homes, Derive("new", RATIO)))
    assert texts(table) == [""] * 4
    assert "“area” is no longer a number" in table.column("new").notices[0].text
    assert texts(after(table, undo))[0] == "5"


def test_the_values_outlive_their_source_and_undo_links_them_again(homes):
    table, undo = DropColumns("", ["price"]).apply(after(homes, Derive("new", BANDS)))
    kept = table.column("new")
    assert (kept.derivation, kept.labels, kept.is_ordered) == (None, ("cheap", "dear"), True)
    assert after(table, undo).column("new").derivation == BANDS


def test_typing_is_refused_and_a_wider_edit_passes_over_it(homes):
    table = after(homes, Derive("new", RATIO))
    with pytest.raises(GainwoodError, match="computed from “price” and “area”"):
        after(table, Fill("", [Block(np.arange(4), range(2, 3))], "7"))
    assert texts(after(table, Fill("", [Block(np.arange(4), range(3))], "7"))) == ["1"] * 4


def test_a_column_cannot_be_its_own_source(homes):
    table = after(homes, Derive("a", RATIO), Derive("b", replace(RATIO, sources=("a", "area"))))
    with pytest.raises(GainwoodError, match="from itself"):
        after(table, Derive("a", replace(RATIO, sources=("b", "area")), former="a"))


def test_ranges_replace_their_source_until_they_are_deleted(homes):
    table = after(homes, Derive("new", BANDS))
    assert inputs(table) == ["new", "area", "town"]
    assert inputs(after(table, DropColumns("", ["new"]))) == inputs(homes)


def test_nothing_that_shares_a_source_with_the_target_stays_an_input(homes):
    table = after(homes, SetTarget("price"), Derive("each", RATIO))
    assert table.column("each").ignored_reason == "gives the target away"
    assert "each" in inputs(table.with_role("price", Role.IGNORED))
    table = after(table, Derive("band", BANDS))
    assert (table.target.name, inputs(table)) == ("band", ["area", "town", "sold"])
    assert inputs(table.with_target("each")) == ["town", "sold"]
    assert inputs(table.with_target("sold")) == ["band", "area", "each", "town"]


def test_groups_of_neighbours_keep_the_scale():
    table = Table.from_rows(["size", "y"], [["L", "a"], ["S", "b"], ["XL", "a"], ["M", "a"]])

    def grouped(*labels):
        groups = tuple((label, "both") for label in labels)
        derivation = Derivation(Operation.GROUPS, ("size",), groups=groups)
        column = after(table, Derive("new", derivation)).column("new")
        return column.labels, column.is_ordered

    assert grouped("M", "L") == (("S", "both", "XL"), True)
    assert grouped("S", "XL") == (("L", "both", "M"), False)


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".csv"])
def test_a_saved_table_has_the_values_and_where_it_can_the_derivations(homes, tmp_path, suffix):
    table = after(homes, Derive("each", RATIO), Derive("new", BANDS))
    write_table(table, tmp_path / f"homes{suffix}")
    again = read_table(tmp_path / f"homes{suffix}").table
    for column in table.columns:
        assert texts(again, column.name) == texts(table, column.name)
        expected = None if suffix == ".csv" else column.derivation
        assert again.column(column.name).derivation == expected


def test_a_new_file_needs_only_the_sources(homes):
    table = after(homes, Derive("new", BANDS)).with_role("area", Role.IGNORED)
    table = after(table.with_role("town", Role.IGNORED), DeleteRows("", np.array([3])))
    new = Table.from_rows(["price"], [["201"], ["200"]])
    assert texts(predict_table(train(table), new).table, "prediction") == ["y", "n"]
