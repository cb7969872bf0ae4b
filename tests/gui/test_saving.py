import errno
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTableView

from core.files.reading import read_table
from core.model.steering import make_leaf
from core.project import load_project
from core.table.editing.cell_edits import SetCells
from gui.document.document import Document
from gui.shell import files, saving
from gui.shell.recovery import RecoveryCopy
from gui.shell.window import MainWindow
from resources import EXAMPLES


def type_over(document, text):
    document.edit(SetCells("Type", {1: (np.array([0]), [text])}))


def first_cell(table):
    return table.columns[1].cell(0)


@pytest.fixture
def csv(tmp_path):
    return Path(shutil.copy(EXAMPLES[0].path, tmp_path / "days.csv"))


@pytest.fixture
def trained(window, csv, settle):
    window.files.open(csv)
    settle(window.document)
    window.commands.train.trigger()
    settle(window.document)
    return window


@pytest.fixture
def edited(trained, settle):
    type_over(trained.document, "Foggy")
    settle(trained.document)
    return trained


@pytest.fixture
def slow(monkeypatch):
    """`slow(saving, "save_project")` holds that function up until the returned event is set."""

    def hold(module, name):
        release, real = threading.Event(), getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: release.wait(20) and real(*given))
        return release

    return hold


def test_opening_choosing_and_training_are_not_unsaved_work(trained, settle):
    trained.toolbar.target.setCurrentIndex(1)
    trained.toolbar.method.setCurrentText("Textbook ID3")
    settle(trained.document)
    assert not trained.isWindowModified()
    assert trained.close()


def test_the_title_shows_the_name_and_unsaved_work(edited):
    assert edited.windowTitle().startswith("days.csv")
    assert edited.isWindowModified()
    edited.commands.undo.trigger()
    assert not edited.isWindowModified()


def test_hand_made_splits_are_unsaved_work(trained, settle, answers):
    trained.document.steer("Make leaf", lambda model, progress: make_leaf(model, 0))
    settle(trained.document)
    answers.to_give = [None]
    assert not trained.close()


def test_closing_saves_first_when_asked_to(edited, answers, chosen_files, tmp_path, qtbot):
    answers.to_give = ["Save"]
    chosen_files.append(tmp_path / "days")
    edited.close()
    qtbot.waitUntil(edited.isHidden)
    assert first_cell(load_project(tmp_path / "days.gainwood").table) == "Foggy"


def test_a_full_disk_keeps_the_window_and_the_old_file(
    edited, answers, chosen_files, problems, tmp_path, settle, monkeypatch
):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "days.gainwood"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    answers.to_give = ["Save"]
    chosen_files.append(path)
    edited.close()
    settle(edited.document)
    assert "disk is full" in problems[0]
    assert edited.isVisible()
    assert edited.isWindowModified()
    assert path.read_text() == "old"


def test_a_project_reopens_with_its_outdated_tree_marked(edited, chosen_files, tmp_path, settle):
    document = edited.document
    document.set_retrain_on_edit(False)
    type_over(document, "Hail")
    chosen_files.append(tmp_path / "p.gainwood")
    edited.commands.save.trigger()
    settle(document)
    edited.commands.close.trigger()
    edited.start_page.recent_buttons[0].click()
    settle(document)
    assert first_cell(document.table) == "Hail"
    assert document.model.table is None and document.model.tree.node_count > 1
    assert document.stale
    assert not edited.isWindowModified()


def test_saving_asks_before_replacing_another_windows_save(
    edited, answers, chosen_files, tmp_path, settle
):
    path = tmp_path / "p.gainwood"
    chosen_files.append(path)
    for _ in range(2):
        edited.commands.save.trigger()
    settle(edited.document)
    path.write_text("theirs")
    os.utime(path, (0, path.stat().st_mtime + 5))
    answers.to_give = [None]
    edited.commands.save.trigger()
    settle(edited.document)
    assert path.read_text() == "theirs"


def test_saving_takes_in_a_half_typed_cell(trained, chosen_files, tmp_path, settle, qtbot):
    grid = trained.workspace.editor.findChild(QTableView)
    grid.setFocus()
    grid.setCurrentIndex(grid.model().index(0, 1))
    qtbot.keyClick(grid, Qt.Key.Key_Z)
    chosen_files.append(tmp_path / "p.gainwood")
    trained.commands.save.trigger()
    settle(trained.document)
    assert first_cell(load_project(tmp_path / "p.gainwood").table) == "z"
    assert len(trained.document.history.done) == 1


def test_an_edit_made_during_a_save_is_still_unsaved(edited, chosen_files, tmp_path, settle, slow):
    release = slow(saving, "save_project")
    chosen_files.append(tmp_path / "p.gainwood")
    edited.commands.save.trigger()
    type_over(edited.document, "Hail")
    release.set()
    settle(edited.document)
    assert edited.isWindowModified()


def test_quitting_waits_for_a_save(edited, chosen_files, tmp_path, slow, qtbot):
    release = slow(saving, "save_project")
    chosen_files.append(tmp_path / "p.gainwood")
    edited.commands.save.trigger()
    assert not edited.close()
    release.set()
    qtbot.waitUntil(edited.isHidden)
    assert first_cell(load_project(tmp_path / "p.gainwood").table) == "Foggy"


def test_an_edit_made_while_another_file_loads_is_asked_about(trained, answers, settle, slow):
    release = slow(files, "_read")
    trained.files.open(EXAMPLES[1].path)
    type_over(trained.document, "Hail")
    answers.to_give = [None]
    release.set()
    settle(trained.document)
    assert first_cell(trained.document.table) == "Hail"


def test_a_file_that_vanished_costs_nothing(edited, answers, problems, tmp_path, settle):
    answers.to_give = ["Don't Save"]
    edited.files.open(tmp_path / "gone.csv")
    settle(edited.document)
    assert "gone.csv" in problems[0]
    assert first_cell(edited.document.table) == "Foggy"
    assert edited.isWindowModified()


def test_saving_the_table_spares_a_workbook(edited, answers, chosen_files, tmp_path, settle):
    workbook = openpyxl.Workbook()
    workbook.create_sheet("Budget")["A1"] = "=1+1"
    workbook.save(tmp_path / "book.xlsx")
    before = (tmp_path / "book.xlsx").read_bytes()
    chosen_files.extend([tmp_path / "book.xlsx", tmp_path / "other.xlsx"])
    answers.to_give = ["Choose Another Name…"]
    edited.commands.save_table.trigger()
    settle(edited.document)
    assert "formulas" in answers.asked[0]
    assert (tmp_path / "book.xlsx").read_bytes() == before
    assert first_cell(read_table(tmp_path / "other.xlsx").table) == "Foggy"
    assert not edited.isWindowModified()


@pytest.mark.parametrize("format", ["xlsx", "workbook"])
@pytest.mark.parametrize("answer", [None, "Replace"])
def test_exporting_over_a_workbook_asks(
    trained, answers, chosen_files, tmp_path, settle, format, answer
):
    workbook = openpyxl.Workbook()
    workbook.create_sheet("Budget")["A1"] = 5
    workbook.save(tmp_path / "book.xlsx")
    chosen_files.append(tmp_path / "book.xlsx")
    answers.to_give = [answer]
    trained.findChild(QAction, f"export-{format}").trigger()
    settle(trained.document)
    assert "sheets" in answers.asked[0]
    kept = "Budget" in openpyxl.load_workbook(tmp_path / "book.xlsx").sheetnames
    assert kept == (answer is None)


@pytest.mark.parametrize("from_project", [False, True])
def test_saving_the_table_over_its_source_asks_about_what_reading_skipped(
    window, answers, chosen_files, tmp_path, settle, from_project
):
    source = tmp_path / "sales.csv"
    text = "Sales in May\n\nshop,sold,open\nA,3,yes\nB,4,no\nC,5,yes\nTotal,12,\n"
    source.write_text(text)
    window.files.open(source)
    settle(window.document)
    if from_project:
        window.document.load_project(window.document.as_project())
    chosen_files.append(source)
    answers.to_give = [None]
    window.commands.save_table.trigger()
    settle(window.document)
    assert "would lose" in answers.asked[0]
    assert source.read_text() == text


def test_an_added_suffix_never_replaces_a_file_unasked(edited, answers, chosen_files, csv, settle):
    before = csv.read_bytes()
    chosen_files.append(csv.with_suffix(""))
    answers.to_give = [None]
    edited.commands.save_table.trigger()
    settle(edited.document)
    assert csv.read_bytes() == before


def test_a_live_windows_autosave_is_not_offered_and_goes_when_it_closes(
    edited, answers, settle, user_folders
):
    edited.recovery.request_autosave()
    settle(edited.document)
    assert len(list(user_folders.rglob("work.gainwood"))) == 1
    assert RecoveryCopy.abandoned() == []
    answers.to_give = ["Don't Save"]
    assert edited.close()
    assert list(user_folders.rglob("work.gainwood")) == []


@pytest.mark.parametrize("other_window_saves", [True, False])
def test_saving_recovered_work_asks_only_if_the_project_changed_since_it_was_opened(
    edited, answers, chosen_files, tmp_path, settle, other_window_saves
):
    path = tmp_path / "p.gainwood"
    chosen_files.append(path)
    edited.commands.save.trigger()
    settle(edited.document)
    if other_window_saves:
        path.write_text("theirs")
    type_over(edited.document, "Hail")
    edited.shut_down()  # which leaves a copy that is newer than their save
    later = MainWindow(Document())
    later.build_workspace()
    later.recovery_bar.recover_button.click()
    settle(later.document)
    answers.to_give = [None]
    later.commands.save.trigger()
    settle(later.document)
    later.shut_down()
    later.deleteLater()
    if other_window_saves:
        assert path.read_text() == "theirs"
    else:
        assert first_cell(load_project(path).table) == "Hail"


@pytest.mark.parametrize("lock", ["", "4242\npython\nlab-pc-17\nits-machine-id\nits-boot-id\n"])
def test_a_copy_is_offered_whatever_its_dead_windows_lock_file_says(edited, user_folders, lock):
    edited.shut_down()
    (project,) = user_folders.rglob("work.gainwood")
    Path(f"{project.parent}.lock").write_text(lock)
    assert [copy.name for copy in RecoveryCopy.abandoned()] == ["days.csv"]


CRASH = """
import os, numpy
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QWidget
from core.table.editing.cell_edits import SetCells
from gui.document.document import Document
from gui.shell.files import Files
from gui.shell.recovery import Recovery
from resources import EXAMPLES

application, document = QApplication([]), Document()
window = QWidget()
files = Files(document, window, lambda then: then())
recovery = Recovery(document, files)
files.open(EXAMPLES[0].path)
while document.table is None:
    application.processEvents()
document.edit(SetCells("Type", {1: (numpy.array([0]), ["Foggy"])}))
recovery.request_autosave()
application.processEvents()
document.jobs.wait()
os._exit(9)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the child would use the real user's folder")
def test_work_is_offered_back_after_a_crash_to_one_window_only(settle):
    crashed = subprocess.run([sys.executable, "-c", CRASH], cwd=Path(files.__file__).parents[1])
    assert crashed.returncode == 9
    first, second = MainWindow(Document()), MainWindow(Document())
    assert second.recovery_bar.isHidden()
    assert EXAMPLES[0].path.name in first.recovery_bar.message.text()

    first.build_workspace()
    first.recovery_bar.recover_button.click()
    settle(first.document)
    assert first_cell(first.document.table) == "Foggy"
    assert first.isWindowModified()
    assert first.recovery_bar.isHidden()

    for window in (first, second):
        window.shut_down()  # with no answer about the work, as when the session ends
        window.deleteLater()
    (still_kept,) = RecoveryCopy.abandoned()
    assert first_cell(load_project(still_kept.project).table) == "Foggy"
