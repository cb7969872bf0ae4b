"""The Rules tab."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from core.table.table import Table
from gui.panels.rules.model import CONFIDENCE, COVERAGE, NUMBER, OUTCOME, PREMISE
from gui.panels.rules.tab import RulesTab

ROWS = [[x, t] for x, t in zip("aaaabbcccd", "yyynyynnny", strict=True)]


@pytest.fixture
def tab(document, qtbot):
    tab = RulesTab(document)
    qtbot.addWidget(tab)
    tab.resize(700, 300)
    tab.show()
    return tab


@pytest.fixture
def trained(document, settle):
    def trained(rows=ROWS):
        document.load(Table.from_rows(["x", "t"], rows))
        document.train()
        settle(document)

    return trained


def column(tab, place):
    cells = (tab.rules.index(row, place).data() for row in range(tab.rules.rowCount()))
    return [cell.replace("\xa0", " ") for cell in cells]


def click_heading(tab, qtbot, place):
    header = tab.view.horizontalHeader()
    middle = header.rect().center()
    middle.setX(header.sectionViewportPosition(place) + header.sectionSize(place) // 2)
    qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=middle)


def test_it_says_what_to_do_and_then_lists_the_rules(tab, trained):
    assert tab.empty.isVisible()
    assert "Train" in tab.empty.hint.text()
    trained()
    assert tab.view.isVisible()
    assert column(tab, PREMISE) == ["x = a", "x = b", "x = c", "x = d"]
    assert column(tab, COVERAGE) == ["4 · 40%", "2 · 20%", "3 · 30%", "1 · 10%"]
    assert column(tab, CONFIDENCE) == ["75%", "100%", "100%", "100%"]


def test_a_click_on_a_statistic_sorts_the_best_first_and_another_reverses(tab, trained, qtbot):
    trained()
    click_heading(tab, qtbot, COVERAGE)
    assert column(tab, NUMBER) == ["1", "3", "2", "4"]
    click_heading(tab, qtbot, COVERAGE)
    assert column(tab, NUMBER) == ["4", "2", "3", "1"]
    click_heading(tab, qtbot, OUTCOME)
    assert column(tab, OUTCOME) == ["y", "y", "y", "n"]


def test_it_filters_by_class_coverage_confidence_and_lift(tab, trained):
    trained()
    tab.predicted.setCurrentText("y")
    assert (column(tab, NUMBER), tab.count.text()) == (["1", "2", "4"], "3 of 4: predicts y")
    tab.coverage.setValue(20)
    assert column(tab, NUMBER) == ["1", "2"]
    tab.confidence.setValue(80)
    assert column(tab, NUMBER) == ["2"]
    tab.lift.setValue(2)
    assert tab.empty.isVisible()
    assert tab.empty.title.text() == "No rule fits"
    trained()
    assert len(column(tab, NUMBER)) == 4


def test_it_merges_siblings_and_shows_the_fallbacks(tab, trained, document, settle):
    trained()
    tab.merge.trigger()
    tab.fallbacks.trigger()
    settle(document)
    assert column(tab, NUMBER) == ["1–2, 4", "3", "5"]
    assert column(tab, PREMISE)[0] == "x is a, b or d"
    document.select_node(4)
    assert [index.row() for index in tab.view.selectionModel().selectedRows()] == [0]


def test_a_rule_selects_its_leaf_and_a_leaf_its_rule(tab, trained, document, qtbot):
    trained()
    assert document.selected_node == 0
    where = tab.view.visualRect(tab.rules.index(2, PREMISE)).center()
    qtbot.mouseClick(tab.view.viewport(), Qt.MouseButton.LeftButton, pos=where)
    assert document.model.tree.outcome(document.selected_node) == "n"
    qtbot.keyClick(tab.view, Qt.Key.Key_Down)
    assert document.selected_node == 4
    document.select_node(1)
    assert tab.view.currentIndex().row() == 0
    document.select_node(0)
    assert not tab.view.selectionModel().hasSelection()


def test_taking_the_focus_selects_nothing(tab, trained, document, qtbot):
    trained()
    tab.activateWindow()
    qtbot.waitActive(tab)
    tab.view.setFocus(Qt.FocusReason.TabFocusReason)
    qtbot.waitUntil(tab.view.hasFocus)
    assert document.selected_node == 0


def test_a_rule_can_be_copied(tab, trained):
    trained()
    tab.view.selectRow(2)
    tab.view.actions()[0].trigger()
    assert QGuiApplication.clipboard().text() == "IF x = c THEN t = n"


def test_regression_has_spread_in_place_of_the_class_statistics(tab, trained):
    trained()
    tab.confidence.setValue(90)
    trained([["ab"[n % 2], str(n)] for n in range(12)])
    assert column(tab, OUTCOME) == ["5", "6"]
    assert tab.rules.headerData(CONFIDENCE, Qt.Orientation.Horizontal) == "Spread"
    assert not tab.confidence.isVisible()


def test_a_hidden_tab_waits_and_then_shows_the_current_tree(tab, trained, document, settle):
    trained()
    tab.hide()
    trained([["p", "y"], ["q", "n"]] * 2)
    assert tab.rules.rules is None
    tab.show()
    settle(document)
    assert column(tab, PREMISE) == ["x = p", "x = q"]
