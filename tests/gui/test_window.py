import gc
import subprocess
import sys
import threading
import weakref
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QDropEvent, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QGraphicsView,
    QLineEdit,
    QSlider,
)

import main
from core.export.formats import FORMATS
from core.model.settings import Criterion
from core.table.table import Table
from gui.canvas.card import Detail
from gui.panels.node.steering_bar import SteeringBar
from gui.panels.settings.dialog import SettingsDialog
from gui.shell import export_menu
from gui.shell.error_dialog import ErrorDialog, reporting_errors
from gui.style import theme
from resources import EXAMPLES

WATERMELON = EXAMPLES[1].path


@pytest.fixture
def accepting_dialogs():
    """Presses OK in each dialog that waits for it."""

    def accept():
        if isinstance(dialog := QApplication.activeModalWidget(), QDialog):
            dialog.accept()

    timer = QTimer(interval=5)
    timer.timeout.connect(accept)
    timer.start()
    yield
    timer.stop()


def trigger(window, name):
    action = window.findChild(QAction, name)
    assert action.isEnabled()
    action.trigger()


def test_from_open_to_an_exported_image_and_rule_list(
    window, chosen_files, accepting_dialogs, settle, tmp_path, qtbot
):
    assert not window.commands.train.isEnabled()
    chosen_files.extend([WATERMELON, tmp_path / "tree.png", tmp_path / "rules.txt"])
    qtbot.mouseClick(window.start_page.open_button, Qt.MouseButton.LeftButton)
    settle(window.document)
    qtbot.mouseClick(window.toolbar.train_button, Qt.MouseButton.LeftButton)
    settle(window.document)
    for name in ("export-png", "export-text"):
        trigger(window, name)
        settle(window.document)

    image = QImage(str(tmp_path / "tree.png"))
    row_colours = {image.pixel(x, image.height() // 2) for x in range(image.width())}
    assert image.width() > 600
    assert len(row_colours) > 1
    assert "texture = clear" in (tmp_path / "rules.txt").read_text("utf-8")


def test_every_format_is_in_the_export_menu(
    window, open_example, chosen_files, accepting_dialogs, problems, settle, tmp_path
):
    open_example("tennis")
    for format in FORMATS:
        path = tmp_path / f"{format.key}{format.suffix}"
        chosen_files.append(path)
        trigger(window, "export-sql-mysql" if format.key == "sql" else f"export-{format.key}")
        settle(window.document)
        assert problems == []
        assert path.stat().st_size > 100
    assert "`" in (tmp_path / "sql.sql").read_text("utf-8")


@pytest.mark.parametrize(
    ("answer", "exported", "stale"),
    [(None, False, True), ("Export the Old Tree", True, True), ("Train and Export", True, False)],
)
def test_an_outdated_tree_is_never_exported_unasked(
    window, open_example, answers, chosen_files, settle, tmp_path, answer, exported, stale
):
    document = open_example("tennis")
    document.set_retrain_on_edit(False)
    document.set_settings(replace(document.settings, criterion=Criterion.GINI))
    answers.to_give = [answer]
    chosen_files.append(tmp_path / "rules.txt")
    trigger(window, "export-text")
    settle(document)
    assert (tmp_path / "rules.txt").exists() == exported
    assert document.stale == stale == ("out of date" in window.status_bar.summary.text())


def test_rules_are_never_written_over_the_table(window, chosen_files, problems, settle, tmp_path):
    path = tmp_path / "melons.csv"
    path.write_bytes(WATERMELON.read_bytes())
    window.files.open(path)
    settle(window.document)
    trigger(window, "train")
    settle(window.document)
    chosen_files.append(path)
    trigger(window, "export-csv")
    settle(window.document)
    assert path.read_bytes() == WATERMELON.read_bytes()
    assert "holds your table" in problems[0]


def test_an_export_outlasts_another_file_and_quitting(
    window, open_example, chosen_files, tmp_path, monkeypatch, qtbot
):
    release, real = threading.Event(), export_menu.export
    monkeypatch.setattr(export_menu, "export", lambda *given: release.wait(20) and real(*given))
    open_example("watermelon")
    chosen_files.append(tmp_path / "rules.txt")
    trigger(window, "export-text")
    window.files.open_example(EXAMPLES[0])
    qtbot.waitUntil(lambda: window.files.name == EXAMPLES[0].title)
    assert not window.close()
    release.set()
    qtbot.waitUntil(window.isHidden)
    assert "texture = clear" in (tmp_path / "rules.txt").read_text("utf-8")


def test_quitting_in_the_middle_of_training(window, open_example):
    document = open_example("penguins", train=False)
    trigger(window, "train")
    assert window.close()
    document.jobs.wait()
    QApplication.processEvents()
    assert document.model is None


def test_slow_work_shows_progress_and_can_be_cancelled(window, qtbot, settle):
    def work(progress):
        while not threading.Event().wait(0.002):
            progress(0.25, "level 3")

    bar = window.status_bar
    window.document.jobs.start("slow", work, pytest.fail, "Training")
    qtbot.waitUntil(bar.cancel_button.isVisible)
    assert (bar.activity.text(), bar.progress.value()) == ("Training: level 3", 250)
    window.document.jobs.start("quick", lambda _: None, lambda _: None, "Scoring the columns")
    bar.cancel_button.click()  # which means the work on show
    assert window.document.jobs.running("quick")
    settle(window.document)
    assert not bar.progress.isVisible()


def test_dropping_pasting_and_a_new_table(window, settle, problems):
    document, data = window.document, QMimeData()
    data.setUrls([QUrl.fromLocalFile(WATERMELON)])
    copy, left, plain = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
    window.dropEvent(QDropEvent(QPointF(), copy, data, left, plain))
    settle(document)
    assert document.table.row_count == 17

    QApplication.clipboard().setText("sky\tplay\nsun\tyes\nrain\tno\n")
    window.commands.paste_table.trigger()
    settle(document)
    assert window.toolbar.target.currentText() == "play"

    window.commands.new.trigger()
    settle(document)
    assert window.workspace.editor.isAncestorOf(QApplication.focusWidget())
    trigger(window, "train")
    settle(document)
    assert document.model is None
    assert len(problems) == 1


def test_the_window_runs_twice_in_one_process(qtbot):
    leaves = []

    def train_and_quit():
        window = next(w for w in QApplication.topLevelWidgets() if w.isVisible())
        try:
            qtbot.waitUntil(window.findChild(QAction, "train").isEnabled)
            window.findChild(QComboBox, "method").setCurrentText("Textbook ID3")
            trigger(window, "train")
            qtbot.waitUntil(lambda: window.document.model is not None)
            assert window.findChild(QGraphicsView, "canvas").isVisible()
            leaves.append(window.document.model.tree.leaf_count)
        finally:
            window.close()

    for _ in range(2):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(QApplication, "exec", lambda _: train_and_quit() or 0)
            assert main.main([str(WATERMELON)]) == 0
    assert leaves == [9, 9]


FRESH_LAUNCH = """
import sys, threading
import main
from gui.shell.app import Document, MainWindow, QApplication

application = QApplication([])
window = MainWindow(Document())
window.show()
heavy = {"numpy", "pandas", "pyarrow", "networkx", "numba"} & set(sys.modules)
assert not heavy, f"the start page waited for {heavy}"

on_workers = []
sys.addaudithook(
    lambda event, details: event == "import"
    and details[0].startswith(("PySide6", "pyqtgraph"))
    and threading.current_thread() is not threading.main_thread()
    and on_workers.append(details[0])
)
window.prepare_workspace()
window.start_page.example_buttons[-1].click()
while window.document.model is None or window.document.jobs.busy:
    application.processEvents()
assert window.workspace.canvas.isVisible()
assert not on_workers, f"Qt classes were defined on a worker by {on_workers}"
# It is left open: a window that is destroyed while shown must not crash.
"""


def test_a_fresh_launch_with_an_example_clicked_at_once():
    folder = Path(main.__file__).parent
    subprocess.run([sys.executable, "-c", FRESH_LAUNCH], cwd=folder, check=True, timeout=60)


def test_closing_a_file_frees_its_table_and_tree(window, open_example, settle):
    document = open_example("penguins")
    document.select_node(1)
    for tab in range(window.workspace.tabs.count()):
        window.workspace.tabs.setCurrentIndex(tab)
        settle(document)
    held = [weakref.ref(document.table), weakref.ref(document.model.tree)]
    window.commands.close.trigger()
    settle(document)
    gc.collect()
    assert [each() for each in held] == [None, None]


def test_an_unexpected_error_shows_details_to_copy(window, open_example, qtbot):
    document, protected = open_example("tennis"), []
    with qtbot.captureExceptions(), reporting_errors(window, lambda: protected.append(True)):
        for _ in range(2):
            QTimer.singleShot(0, lambda: {}["<b>missing</b>"])
        qtbot.waitUntil(lambda: bool(protected))
    (dialog,) = window.findChildren(ErrorDialog)
    dialog.copy_button.click()
    assert "KeyError: '<b>missing</b>'" in QApplication.clipboard().text()
    assert document.model is not None


def test_every_control_has_a_name_to_be_read_out(window, open_example, settle):
    document, nameless = open_example("penguins"), []
    for tab in range(window.workspace.tabs.count()):
        window.workspace.tabs.setCurrentIndex(tab)
        settle(document)
        for kind in (
            QAbstractButton,
            QAbstractItemView,
            QComboBox,
            QAbstractSpinBox,
            QLineEdit,
            QSlider,
        ):
            nameless += [
                (type(control).__name__, type(control.parent()).__name__)
                for control in window.findChildren(kind)
                if control.isVisible()
                and control.focusPolicy() & Qt.FocusPolicy.TabFocus
                and not control.accessibleName()
                and not (kind is QAbstractButton and control.text())
                and not isinstance(control.parent(), QComboBox | QAbstractSpinBox)
            ]
    assert nameless == []


def test_f6_visits_every_pane(window, open_example, qtbot):
    open_example("tennis")
    space = window.workspace
    window.toolbar.method.setFocus()
    for pane in (space.column_list, space.canvas, space.editor, space.node_panel):
        qtbot.keyClick(window, Qt.Key.Key_F6)
        assert pane.hasFocus() or pane.isAncestorOf(QApplication.focusWidget())


def test_the_appearance_can_be_chosen(window):
    next(a for a in window.findChildren(QAction) if a.text() == "&Dark").trigger()
    assert window.palette().window().color() == theme.DARK.surface


def test_the_watermelon_example_shows_every_figure_in_a_low_window(window, settle):
    window.files.open_example(EXAMPLES[1])
    settle(window.document)
    assert Detail.at(window.workspace.canvas.view.zoom) is Detail.FULL


def test_rules_borrow_height_in_a_low_window_and_give_it_back(window, open_example, settle):
    document, tabs = open_example("penguins"), window.workspace.tabs
    usual = tabs.height()
    tabs.setCurrentWidget(window.workspace.rules_tab)
    document.train()
    settle(document)
    assert tabs.height() > usual + 60
    tabs.setCurrentWidget(window.workspace.editor)
    assert tabs.height() == usual


def test_rules_are_exported_as_merged_as_they_are_listed(
    window, open_example, chosen_files, settle, tmp_path
):
    document, tab = open_example("watermelon"), window.workspace.rules_tab
    window.workspace.tabs.setCurrentWidget(tab)
    tab.merge.trigger()
    chosen_files.append(tmp_path / "rules.txt")
    trigger(window, "export-text")
    settle(document)
    assert tab.rules.rowCount() == 8
    assert "green or light" in (tmp_path / "rules.txt").read_text("utf-8")


def test_the_tab_key_leads_into_the_case_form(window, open_example, settle, qtbot):
    document = open_example("watermelon")
    qtbot.keyClick(window, Qt.Key.Key_4, Qt.KeyboardModifier.ControlModifier)
    settle(document)
    for name in ("texture", "root"):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        assert QApplication.focusWidget().accessibleName() == name


def test_another_table_is_shown_from_its_first_column(window, open_example):
    open_example("penguins")
    bar = window.workspace.editor.view.horizontalScrollBar()
    bar.setValue(40)
    assert bar.value() == 40
    open_example("watermelon")
    assert bar.value() == 0


@pytest.mark.parametrize("key", [Qt.Key.Key_Escape, Qt.Key.Key_Return])
def test_choosing_custom_changes_nothing_until_ok(window, open_example, settle, qtbot, key):
    document = open_example("penguins")
    model, settings = document.model, document.settings
    qtbot.keyClick(window.toolbar.method, Qt.Key.Key_End)
    (dialog,) = window.findChildren(SettingsDialog)
    settle(document)
    assert (document.model, document.settings) == (model, settings)
    qtbot.keyClick(dialog, key)
    settle(document)
    accepted = key == Qt.Key.Key_Return
    assert window.toolbar.method.currentText() == ("Custom" if accepted else "Automatic")
    assert (document.model is not model) == (document.settings != settings) == accepted


def test_the_predict_box_lists_the_likely_targets_first(window, settle):
    rows = [["pq"[n % 2], "01"[n % 3 == 0], str(n * n % 7), "rst"[n % 3], "u"] for n in range(12)]
    table = Table.from_rows(["sex", "Survived", "age", "port", "ship"], rows)
    window.document.load(table)
    settle(window.document)
    box = window.toolbar.target
    assert [box.itemText(at) for at in range(2)] == ["Survived", "port"]
    assert box.currentText() == "Survived" and box.itemText(box.count() - 1) == "ship"
    box.setCurrentText("age")
    settle(window.document)
    assert window.document.table.target.name == "age"


def test_grow_straight_after_a_split_by_hand_keeps_the_split(window, open_example, settle):
    document, panel = open_example("tennis"), window.workspace.node_panel
    panel.candidates.picked.emit(panel.candidates.count - 1)
    settle(document)
    bar = panel.findChild(SteeringBar)
    bar.split.trigger()
    bar.grow.trigger()
    settle(document)
    tree = document.model.tree
    assert tree.question(0).name == "Temperature"
    assert tree.depth[-1] > 1
