"""Training on some of a table's rows."""

from dataclasses import replace

import numpy as np
import pytest

from core.model.settings import Requirement, Settings, Validation
from core.model.training import train
from core.model.training_filter import described, requirement_of, rows_meeting
from core.support.errors import GainwoodError
from core.table.editing.cell_edits import SetCells
from core.table.editing.column_edits import RenameColumn
from core.table.table import Table
from core.tree.conditions import Interval, NoneOf, OneOf
from tests.core.learning_tables import noisy_table, random_columns, table_of

NORTH = Settings(where=(Requirement("area", ("north",)),))


@pytest.fixture
def shops():
    return table_of(
        area=["south", "north", "north", "south", "north", None],
        size=[1, 2, 3, 4, 5, 6],
        y=["shut", "low", "high", "low", None, None],
    )


@pytest.mark.parametrize("regression", [False, True])
def test_the_tree_is_that_of_a_table_with_only_those_rows(regression):
    table = noisy_table(600, regression=regression)
    where = Requirement("kind", ("p",), excludes=True), Requirement("noise", at_least=-0.5)
    rows = np.flatnonzero(rows_meeting(where, table))
    filtered, cut = train(table, Settings(where=where)), train(table.take(rows))
    assert filtered.tree.schema.trained_on == "kind is anything but p or blank and noise ≥ -0.5"
    assert sorted(filtered.tree.rows) == sorted(cut.tree.rows)
    assert filtered.estimate.interval == pytest.approx(cut.estimate.interval)
    assert np.array_equal(filtered.held_out.rows, rows[cut.held_out.rows])


@pytest.mark.parametrize("seed", range(30))
def test_a_requirement_keeps_the_rows_of_the_condition_that_made_it(seed):
    table = table_of(**random_columns(seed))
    column, blank = table.columns[0], seed % 2 == 0
    conditions = [OneOf(column.feature, (), True), Interval(column.feature, -0.75, 0.25, blank)]
    if column.labels:
        conditions[1:] = (kind(column.feature, (0,), blank) for kind in (OneOf, NoneOf))
    for condition in conditions:
        kept = rows_meeting([requirement_of(condition)], table)
        assert np.array_equal(kept, condition.matches(column.values))


def test_other_rows_add_no_class_and_no_notice(shops):
    model = train(shops, NORTH)
    assert model.tree.schema.classes == ("low", "high")
    assert model.rows_at(0).tolist() == [1, 2]
    assert model.notices == ("1 row with a blank “y” was left out.",)


def test_it_follows_edits_and_renames(shops):
    edited, _ = SetCells("", {0: (np.array([0]), ["north"])}).apply(shops)
    renamed, _ = RenameColumn(0, "region").apply(edited)
    model = train(renamed, NORTH.with_column_renamed("area", "region"))
    assert (model.rows_at(0).tolist(), model.tree.schema.trained_on) == (
        [0, 1, 2],
        "region = north",
    )


def test_a_filter_that_cannot_hold_says_why(shops):
    without = Table(shops.columns[1:])
    assert described(NORTH.where, without) == "area = north"
    for table, requirement, words in (
        (without, NORTH.where[0], "the column “area”, which is gone"),
        (shops, Requirement("area", ("east",)), "No row of “area” has “east”"),
        (shops, Requirement("area", above=1), "which is a category"),
        (shops, Requirement("size", above=4), "blank in every row that meets"),
    ):
        with pytest.raises(GainwoodError, match=words):
            train(table, Settings(where=(requirement,)))


def test_a_test_file_is_filtered_too_if_it_has_the_column(shops):
    settings = replace(NORTH, validation=Validation.TEST_FILE)
    assert train(shops, settings, test_table=shops).held_out.rows.tolist() == [1, 2]
    without = table_of(size=[1, 9, 9], y=["low", "high", "high"])
    assert train(shops, settings, test_table=without).held_out.rows.tolist() == [0, 1, 2]
