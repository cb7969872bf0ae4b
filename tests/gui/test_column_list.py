import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from core.model.settings import Criterion, Settings
from core.table.column import Column, Role
from core.table.editing.edits import SetTarget
from core.table.table import Table
from gui.table.column_list import ColumnList

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def columns(document, qtbot, settle):
    rows = [["1", "a", "p", "y"], ["2", "a", "q", "y"], ["3", "b", "p", "n"], ["4", "b", "q", "n"]]
    document.load(Table.from_rows(["id", "telling", "noise", "class"], rows))
    columns = ColumnList(document)
    qtbot.addWidget(columns)
    columns.show()
    settle(document)
    return columns


def remarks(columns):
    return [columns.rows.remark(column) for column in columns.rows.columns]


def click(columns, row, x):
    y = columns.view.visualRect(columns.rows.index(row)).center().y()
    QTest.mouseClick(columns.view.viewport(), LEFT, pos=QPoint(x, y))


def test_it_shows_reasons_gains_and_the_target(columns, document, settle):
    assert remarks(columns) == ["looks like an id", "1.000", "0.000", "target"]
    document.edit(SetTarget("noise"))
    assert remarks(columns)[1] == ""  # the gain about another target would be wrong
    settle(document)
    assert remarks(columns)[1:] == ["0.000", "target", "0.000"]


def test_the_box_uses_and_ignores_a_column_and_undo_restores_the_reason(columns, document):
    click(columns, 0, 20)
    click(columns, 1, 20)
    click(columns, 3, 20)
    roles = [column.role for column in document.table.columns]
    assert roles == [Role.INPUT, Role.IGNORED, Role.INPUT, Role.TARGET]
    assert document.highlighted_column is None
    while document.history.done:
        document.history.undo()
    assert remarks(columns)[0] == "looks like an id"


def test_a_click_highlights_the_column_and_another_ends_that(columns, document):
    click(columns, 1, 60)
    assert document.highlighted_column == "telling"
    click(columns, 1, 60)
    assert document.highlighted_column is None
    document.highlight_column("noise")
    assert [column.name for column in columns.view.selected_columns()] == ["noise"]


def test_found_columns_of_a_wide_table_are_ignored_in_one_step(columns, document, settle):
    column = Column.from_text("", ["a", "b"])
    inputs = [column.with_name(f"gene {number}") for number in range(1999)]
    document.load(Table((*inputs, column.with_name("gene 19 class").with_role(Role.TARGET))))
    columns.search.setText("Gene 19")
    columns.view.setCurrentIndex(columns.rows.index(0))
    columns.view.selectAll()
    QTest.keyClick(columns.view, Qt.Key.Key_Space)
    settle(document)
    assert len(document.table.inputs) == 1999 - 110
    assert (len(document.history.done), document.table.target.name) == (1, "gene 19 class")


def test_renaming(columns, document):
    columns.rows.setData(columns.rows.index(1), " sky ")
    assert document.table.columns[1].name == "sky"


def test_the_gains_of_a_large_table_wait_for_training(columns, document, settle, monkeypatch):
    beside_training = []
    monkeypatch.setattr("gui.table.column_list.INSTANT_CELLS", 0)
    monkeypatch.setattr(
        "core.model.column_gains.column_gains",
        lambda *_: beside_training.append(document.training) or ({"telling": 0.5}, "gain"),
    )
    document.load(document.table)
    document.train()
    settle(document)
    assert beside_training == [False]
    assert remarks(columns)[1] == "0.500"


def test_the_heading_sorts_by_gain_and_the_selection_keeps_its_column(columns, document, settle):
    document.highlight_column("telling")
    columns.sort.click()
    assert [column.name for column in columns.rows.columns] == ["telling", "noise", "id", "class"]
    assert [column.name for column in columns.view.selected_columns()] == ["telling"]
    assert document.highlighted_column == "telling"
    columns.sort.click()
    assert columns.rows.columns == document.table.columns


@pytest.mark.parametrize(
    ("settings", "heading", "gain"),
    [
        (Settings(), "GAIN", "1.000"),
        (Settings(criterion=Criterion.GAIN_RATIO), "GAIN RATIO", "0.667"),
        (Settings(criterion=Criterion.GINI), "GINI GAIN", "0.500"),
    ],
)
def test_the_gains_follow_the_criterion(columns, document, settle, settings, heading, gain):
    document.load(Table.from_rows(["x", "class"], [["a", "y"], ["a", "y"], ["b", "n"], ["c", "n"]]))
    document.set_settings(settings)
    settle(document)
    assert (columns.sort.text(), remarks(columns)[0]) == (heading, gain)


def test_regression_gains_are_shares_of_the_variance(columns, document, settle):
    rows = [["a", "100000.5"], ["a", "200000.5"], ["b", "300000.5"], ["b", "400000.5"]]
    document.load(Table.from_rows(["x", "price"], rows))
    settle(document)
    assert (columns.sort.text(), remarks(columns)[0]) == ("EXPLAINS", "80.0%")


def test_a_presentation_hides_the_gains_until_the_tree_is_whole(columns, document, settle):
    document.set_presenting(True)
    assert remarks(columns)[1] == ""
    document.train()
    settle(document)
    assert remarks(columns)[1] == "1.000"
