"""Keeping, comparing and reloading, as a user does them in the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QInputDialog

from core.model.settings import Method, Requirement
from core.project import load_project
from core.table.column import Role
from core.table.editing.cell_edits import SetCells
from core.table.editing.column_edits import RenameColumn
from core.table.editing.edits import SetRoles
from core.table.editing.row_edits import DeleteRows, InsertRows
from gui.panels.compare.reload_report import ReloadReport
from tests.core.test_reloading import orders


@pytest.fixture
def names(monkeypatch):
    """The names to type. An empty one takes what is offered."""
    given = []
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, text: (given.pop(0) or text, True))
    return given


@pytest.fixture
def tab(window):
    space = window.workspace
    return space.compare_tab


@pytest.fixture
def source(window, settle, tmp_path):
    """A file that is open in the window, with a tree."""
    (tmp_path / "data").mkdir()
    orders(200).to_csv(path := tmp_path / "data" / "orders.csv", index=False)
    window.files.open(path)
    settle(window.document)
    window.document.train()
    settle(window.document)
    return path


@pytest.fixture
def act(document, settle):
    def act(action, *arguments):
        action(*arguments)
        settle(document)

    return act


def listed(window):
    tab = window.workspace.compare_tab
    window.workspace.tabs.setCurrentWidget(tab)
    return tab.list.figures


def test_a_class_keeps_a_tree_changes_a_cell_and_sees_both(window, open_example, tab, names, act):
    document = open_example("tennis")
    listed(window)
    first = document.model
    names.append("book")
    act(tab.keep_action.trigger)
    assert not tab.keep.isEnabled() and window.isWindowModified()
    act(tab.beside.click)
    assert document.compared is first and "same questions" in tab.difference.text()

    place = document.table.columns.index(document.table.target)
    act(document.edit, SetCells("Type", {place: (np.array([2]), ["no"])}))
    assert document.comparison.differences == ((0, 0),)
    assert "“Tree on show” asks “Humidity” and “book” asks “Outlook”" in tab.difference.text()
    assert "same 13 held-out rows" in tab.summary.text()
    assert listed(window).frame().verdict.tolist()[1] == "within noise"

    second = document.model
    act(tab.switch.click)
    assert document.model is first and document.stale and document.compared is None
    assert document.table.target.cell(2) == "no" and document.rows_are_trained
    act(document.history.undo)
    assert document.model is second and not document.stale


def test_keeping_renaming_and_deleting_are_undone_and_saved(
    window, source, tab, names, act, chosen_files, problems
):
    document = window.document
    listed(window)
    names += ["", "blind", "<b>&x", "blind"]
    act(tab.keep.click)
    act(document.edit, SetRoles("Ignore", {"size": (Role.IGNORED, "")}))
    act(document.set_settings, replace(document.settings, method=Method.CART))
    act(tab.keep.click)
    tab.select("Automatic")
    act(tab.rename.click)
    act(tab.rename.click)
    assert problems == ["Another tree is already called “blind”."]
    act(tab.beside.click)
    act(tab.delete.click)
    assert document.compared is None and listed(window).frame().tree.tolist() == ["blind"]
    act(document.history.undo)
    before = listed(window).frame()
    assert before.tree.tolist() == ["<b>&x", "blind"] and before.verdict[0] == "better"

    chosen_files.append(path := source.with_suffix(".gainwood"))
    act(window.commands.save.trigger)
    act(window.files.open, path)
    listed(window)
    act(tab.select, "<b>&x")
    assert listed(window).frame().equals(before) and not window.isWindowModified()
    act(tab.switch.click)
    assert document.table.column("size").role is Role.INPUT and not document.stale
    assert document.settings.method is Method.AUTO and document.kept.shown_name == "<b>&x"


def test_reload_reports_before_any_training_and_is_undone(window, source, act):
    document = window.document
    model, table = document.model, document.table
    act(window.files.reloading.reload)
    assert document.table is table and not document.history.done
    orders(300).to_csv(source, index=False)
    act(window.files.reloading.reload)
    report = window.findChild(ReloadReport)
    assert "100 are new" in report.changes.text() and "of 100 new rows" in report.verdict.text()
    assert len(report.rules.figures) == 3
    assert document.model is model and document.stale and document.retrain_on_edit
    act(report.keep_and_train.click)
    assert document.model.tree.rows[0] == 300 and document.kept.trees[0].model is model
    for _ in range(2):
        act(document.history.undo)
    assert (document.table, document.model, document.stale) == (table, model, False)


def test_reload_asks_about_edits_that_were_saved_and_for_a_file_that_is_gone(
    window, source, act, answers, chosen_files
):
    document = window.document
    act(document.edit, SetCells("Type", {1: (np.array([0]), ["777"])}))
    chosen_files.append(path := source.with_suffix(".gainwood"))
    act(window.commands.save.trigger)
    act(window.files.open, path)
    moved = source.rename(source.with_name("moved.csv"))
    answers.to_give += ["Find It…", None, "Find It…", "Reload"]
    chosen_files += [moved, moved]
    act(window.files.reloading.reload)
    assert document.table.column("size").cell(0) == "777"
    act(window.files.reloading.reload)
    assert "Where is “orders.csv”?" in answers.asked[0] and "your edits" in answers.asked[1]
    assert document.table.column("size").cell(0) != "777"
    act(window.commands.save.trigger)
    origin = load_project(path).origin
    assert (origin.path, origin.edited) == (moved, False)


def test_a_file_outside_the_projects_folder_is_read_only_after_a_yes(
    window, source, act, answers, chosen_files, tmp_path
):
    (tmp_path / "inbox").mkdir()
    chosen_files.append(path := tmp_path / "inbox" / "work.gainwood")
    act(window.commands.save.trigger)
    orders(250).to_csv(source, index=False)
    act(window.files.open, path)
    answers.to_give += [None, "Read"]
    act(window.files.reloading.reload)
    assert str(source) in answers.asked[0] and window.document.table.row_count == 200
    act(window.files.reloading.reload)
    assert window.document.table.row_count == 250


def test_settings_follow_renamed_columns_and_moved_rows(window, source, act):
    document = window.document
    where = (Requirement("box", ("tin",)),)
    document.set_retrain_on_edit(False)
    first = replace(document.settings, where=where, tie_order=("box",), pruning_rows=(1, 3, 5))
    act(document.set_settings, first)
    act(document.edit, RenameColumn(3, "packing"))
    act(document.edit, DeleteRows("Delete", np.array([0, 3])))
    act(document.edit, InsertRows("Insert", np.array([1, 3])))
    now = document.settings
    assert (now.where[0].column, now.tie_order, now.pruning_rows) == (
        "packing",
        ("packing",),
        (0, 5),
    )
    for _ in range(3):
        act(document.history.undo)
    assert document.settings == first
