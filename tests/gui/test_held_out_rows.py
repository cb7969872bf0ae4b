"""The Group and Time roles, and the score of a tree changed by hand, as the window shows them."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QListView, QMenu

from core.model.settings import Validation
from core.model.steering import make_leaf
from core.project import load_project, save_project
from core.table.column import Role
from core.table.table import Table
from gui.panels.evaluation.validation_chooser import ValidationChooser
from gui.panels.summary_bar import SummaryBar
from gui.table.column_list import ColumnList
from gui.table.column_menu import ColumnCommands
from tests.core import trap_tables


@pytest.fixture
def bar(window):
    return window.findChild(SummaryBar)


@pytest.fixture
def steered(window, open_example, settle):
    document = open_example("penguin")
    document.steer("Make leaf", lambda model, _: make_leaf(model, 1))
    settle(document)
    return document


def test_a_guessed_group_is_shown_and_one_click_undoes_it(window, bar, document, settle, qtbot):
    document.load(trap_tables.visits(1).table)
    document.set_retrain_on_edit(True)  # however slow the machine is
    document.train()
    settle(document)
    assert bar.expected.caption.text() == "on customers it has not seen"
    assert bar.verdict.isVisible()
    view = window.findChild(ColumnList).findChild(QListView)
    first = view.model().index(0, 0)
    assert "group, looks like an id that repeats" in first.data(Qt.ItemDataRole.AccessibleTextRole)

    box = QPoint(20, view.visualRect(first).center().y())
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=box)
    settle(document)
    assert document.table.columns[0].role is Role.INPUT
    assert bar.expected.caption.text() == "on new rows"

    menu = QMenu(window)
    commands = ColumnCommands(document, document.table.columns[:1], menu, window)
    commands.add_roles_and_kinds()
    next(action for action in menu.actions() if action.text() == "Gr&oup").trigger()
    settle(document)
    assert "customers" in bar.expected.caption.text()


def test_one_click_sets_rows_aside_and_one_undo_goes_back(bar, steered, settle, tmp_path):
    by_hand = steered.model
    bar.set_aside.click()
    settle(steered)
    assert steered.settings.validation is Validation.SET_ASIDE and not steered.stale
    assert bar.slider.isVisible() and not bar.set_aside.isVisible()
    whole = steered.model.estimate.score
    steered.steer("Make leaf", lambda model, _: make_leaf(model, 1))
    settle(steered)
    assert steered.model.estimate.score < whole and not bar.set_aside.isVisible()
    save_project(steered.as_project(), tmp_path / "p.gainwood")
    assert load_project(tmp_path / "p.gainwood").model.estimate == steered.model.estimate
    steered.history.undo()
    steered.history.undo()
    settle(steered)
    assert (steered.model, steered.settings.validation) == (by_hand, Validation.AUTO)


def test_a_test_file_chosen_later_scores_the_tree_as_it_is(
    window, steered, settle, tmp_path, chosen_files
):
    rules = steered.model.tree.leaf_count
    steered.table.to_frame()[::3].to_csv(tmp_path / "test.csv", index=False)
    chosen_files.append(tmp_path / "test.csv")
    window.findChild(ValidationChooser).file.click()
    settle(steered)
    assert steered.model.estimate.method == "a separate test file"
    assert (steered.model.tree.leaf_count, steered.stale) == (rules, False)
    steered.history.undo()
    settle(steered)
    assert steered.model.estimate is None


def test_a_test_file_that_contradicts_training_is_asked_about(
    window, document, settle, tmp_path, chosen_files, answers
):
    rows = [[f"{share}%", "ab"[share > 50]] for share in range(5, 100, 10)]
    document.load(Table.from_rows(["share", "y"], rows))
    document.train()
    settle(document)
    (tmp_path / "test.csv").write_text("share,y\n10,a\n90,b\n")
    chosen_files.append(tmp_path / "test.csv")
    answers.to_give.append("10 is 10%")
    window.findChild(ValidationChooser).file.click()
    settle(document)
    assert (document.model.estimate.method, document.model.expected_score) == (
        "a separate test file",
        1,
    )
