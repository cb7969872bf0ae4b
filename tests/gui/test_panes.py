import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QSplitter

from gui.document.document import Document
from gui.shell.folding import FoldHandle
from gui.shell.window import MainWindow
from gui.style.theme import TEXT_PIXELS

CONTROL = Qt.KeyboardModifier.ControlModifier


def shown(window):
    space = window.workspace
    views = {
        "columns": space.column_list,
        "tree": space.canvas,
        "tabs": space.tabs.currentWidget(),
        "node": space.node_panel,
    }
    return {name for name, view in views.items() if view.isVisible()}


def handle(window, title):
    return next(each for each in window.findChildren(FoldHandle) if each.text() == title)


@pytest.fixture
def resize(window, open_example, settle):
    def resize(width, height):
        window.resize(width, height)
        settle(window.document)

    open_example("tennis")
    return resize


def test_panes_give_way_in_a_small_window_and_come_back(window, resize):
    resize(1024, 700)
    assert shown(window) == {"tree", "tabs", "node"}
    resize(900, 480)
    assert (window.width(), window.height()) == (900, 480)
    assert shown(window) == {"tree", "node"}
    resize(1366, 700)
    assert shown(window) == {"columns", "tree", "tabs", "node"}


def test_the_pane_that_was_asked_for_last_is_shown(window, resize, qtbot):
    resize(900, 480)
    handle(window, "Columns").click()
    assert shown(window) == {"columns", "tree"}
    qtbot.keyClick(window, Qt.Key.Key_1, CONTROL)
    assert shown(window) == {"columns", "tabs"}
    qtbot.keyClick(window, Qt.Key.Key_J, CONTROL)
    assert shown(window) == {"columns", "tree"}


def test_a_table_without_a_tree_is_shown_in_a_small_window(window, resize, settle):
    resize(900, 480)
    window.files.new_table()
    settle(window.document)
    assert shown(window) == {"columns", "tabs"}


def test_folds_and_widths_are_remembered(window, resize, qtbot, settle):
    resize(1366, 700)
    qtbot.keyClick(window, Qt.Key.Key_B, CONTROL)
    edge = window.workspace.panes.handle(2)
    QSplitter.moveSplitter(window.workspace.panes, edge.mapToParent(QPoint(-40, 0)).x(), 2)
    width = window.workspace.node_panel.width()
    window.close()

    again = MainWindow(Document())
    again.build_workspace()
    again.document.load(window.document.table)
    again.showNormal()
    again.resize(1366, 700)
    settle(again.document)
    assert shown(again) == {"tree", "tabs", "node"}
    assert again.workspace.node_panel.width() == width > 380
    again.shut_down()
    again.deleteLater()


def test_tree_only_and_back(window, resize, qtbot):
    qtbot.keyClick(window, Qt.Key.Key_F11)
    assert shown(window) == {"tree"}
    qtbot.keyClick(window, Qt.Key.Key_F11)
    assert len(shown(window)) == 4


@pytest.mark.parametrize("way_out", [Qt.Key.Key_F4, Qt.Key.Key_Escape])
def test_a_presentation_enlarges_text_and_leaves_all_as_it_was(
    window, resize, qtbot, settle, way_out
):
    label, size = window.workspace.summary_bar.rules, window.size()
    qtbot.keyClick(window, Qt.Key.Key_F4)
    settle(window.document)
    assert window.document.presenting and window.isFullScreen()
    assert label.font().pixelSize() > TEXT_PIXELS
    assert shown(window) - {"node"} == {"tree"}
    qtbot.keyClick(window, way_out)
    settle(window.document)
    assert (label.font().pixelSize(), window.size()) == (TEXT_PIXELS, size)
    assert len(shown(window)) == 4


def test_a_command_for_the_tree_uncovers_it(window, resize, qtbot):
    resize(900, 480)
    qtbot.keyClick(window, Qt.Key.Key_2, CONTROL)
    assert shown(window) == {"tabs"}
    qtbot.keyClick(window, Qt.Key.Key_0, CONTROL)
    assert shown(window) == {"tree", "node"}
