"""Weights, orders, derived columns, the training filter and held-out rows, in the table."""

import pytest
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtTest import QTest

from core.model.settings import Requirement
from core.table.table import Table
from gui.table.filter_chip import FilterChip
from gui.table.model import Mark
from gui.table.notices import choice_buttons
from tests.core.test_counts import crossed, table_notices
from tests.gui.test_table_editor import choose, editor, names, press, write  # noqa: F401

pytestmark = pytest.mark.usefixtures("editor")


@pytest.fixture
def tab(request):
    return request.getfixturevalue("editor")


def test_the_weight_is_set_in_the_menu_and_a_guess_is_taken_back_in_its_notice(tab, document):
    press("Right")
    choose(tab, "Weight")
    assert document.table.weight.name == "heat"
    document.load(crossed("Freq", sex="fm", healed="ny"))
    predict_it, _ = choice_buttons(document, table_notices(document.table)[0])
    predict_it.click()
    assert (document.table.weight, document.table.target.name) == (None, "Freq")


def test_labels_are_ordered_by_keyboard_and_the_order_is_taken_away(tab, document, qtbot):
    dialog = choose(tab, "Order the Labels…")
    assert dialog.order() == ("overcast", "rain", "sunny")
    dialog.activateWindow()
    qtbot.waitUntil(dialog.isActiveWindow)
    press("Alt+Down")
    qtbot.waitUntil(lambda: dialog.order() == ("rain", "overcast", "sunny"))
    press("Return")
    assert document.table.column("sky").labels == ("rain", "overcast", "sunny")
    tab.activateWindow()
    qtbot.waitUntil(tab.isActiveWindow)
    choose(tab, "Order the Labels…").no_order.click()
    assert not document.table.column("sky").is_ordered


def test_a_ratio_is_added_changed_and_not_typed_in(tab, document, qtbot):
    document.load(Table.from_rows(["a", "b", "y"], [["6", "4", "p"], ["1", "0", "q"]]))
    tab.view.go_to(0, 0)
    dialog = choose(tab, "Ratio…")
    assert dialog.preview.topLevelItem(0).text(2) == "1.5"
    dialog.name.setText("B")
    dialog.accept()
    assert "already called" in dialog.problem.text()
    dialog.name.clear()
    dialog.accept()
    assert names(document) == ["a", "b", "a / b", "y"]

    tab.activateWindow()
    qtbot.waitUntil(tab.isActiveWindow)
    tab.view.go_to(0, 2)
    with qtbot.waitSignal(document.told):
        write("9")
    assert tab.view.inline_editor.field is None
    dialog = choose(tab, "Change How It Is Derived…")
    dialog.operation.setCurrentText("Sum")
    dialog.accept()
    assert document.table.column("a + b").text.to_pylist() == ["10", "1"]
    document.history.undo()
    assert document.table.column("a / b").text.to_pylist() == ["1.5", ""]


def test_selected_labels_take_the_name_that_is_typed(tab, document):
    dialog = choose(tab, "Group the Labels…")
    for row in 0, 1:
        dialog.labels.topLevelItem(row).setSelected(True)
    QTest.keyClicks(dialog.group, "grey")
    QTest.keyClick(dialog.group, Qt.Key.Key_Return)
    assert document.table.column("sky group").text.to_pylist() == ["sunny", "grey", "grey", "sunny"]


def test_the_chip_trains_on_the_rows_shown_and_on_all_again(tab, document, settle, qtbot):
    chip = FilterChip(document)
    qtbot.addWidget(chip)
    chip.show()
    tab.activateWindow()
    next(
        action for action in tab.view.actions() if action.objectName() == "filter_to_cell"
    ).trigger()
    chip.train.click()
    settle(document)
    assert document.settings.where == (Requirement("sky", ("sunny",)),)
    assert document.model.tree.rows[0] == 2 and "Training on sky = sunny" in chip.button.text()
    assert tab.model.marks.tolist() == [Mark.LEARNT, Mark.UNUSED, Mark.UNUSED, Mark.LEARNT]
    chip.button.click()
    settle(document)
    assert document.model.tree.rows[0] == 4 and not chip.button.isVisible()
    document.history.undo()
    assert document.settings.where
    document.history.undo()
    assert not document.settings.where


def test_selected_rows_are_held_out_for_pruning_as_in_zhou(tab, document, open_example, settle):
    open_example("watermelon", train=False)
    held = [3, 4, 7, 8, 10, 11, 12]
    tab.view.clearSelection()
    for row in held:
        flag = QItemSelectionModel.SelectionFlag.Select
        tab.view.selectionModel().select(tab.model.index(row, 0), flag)
    next(
        action for action in tab.view.actions() if action.objectName() == "hold_out_rows"
    ).trigger()
    settle(document)
    assert document.model.tree.rows[0] == 10
    assert (tab.model.marks >= Mark.RIGHT).nonzero()[0].tolist() == held
    right = int((tab.model.marks == Mark.RIGHT).sum())
    assert tab.held_out.label.text() == f"7 rows held out: {right} right ({right / 7:.1%})"
    tab.held_out.show_them.click()
    assert tab.model.shown.tolist() == held
    tab.held_out.release.click()
    settle(document)
    assert document.model.tree.rows[0] == 17 and not tab.held_out.isVisible()
