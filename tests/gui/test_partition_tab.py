import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QColor, QGuiApplication, QImage

from core.model.settings import Method, Settings
from gui.panels.partition.tab import PartitionTab
from tests.core.learning_tables import noisy_table, random_columns, table_of


@pytest.fixture
def tab(document, qtbot):
    tab = PartitionTab(document)
    qtbot.addWidget(tab)
    tab.resize(640, 320)
    tab.show()
    return tab


@pytest.fixture
def iris(tab, open_example, settle):
    document = open_example("iris", train=False)
    document.set_settings(Settings(Method.ID3))
    document.train()
    settle(document)
    return document


def names(tab):
    return tab.across.currentText(), tab.up.currentText()


def choose(box, name):
    box.setCurrentText(name)
    box.activated.emit(box.currentIndex())


def region_count(tab):
    return len(tab.plot.partition.regions.rectangles.nodes)


def test_it_starts_with_the_columns_that_matter_and_names_the_others(tab, iris):
    assert names(tab) == ("petal length", "petal width")
    assert "also asks about “sepal length”" in tab.notes.text()


def test_choosing_the_other_axis_swaps_the_two_and_the_choice_outlasts_training(tab, iris, settle):
    choose(tab.across, "petal width")
    settle(iris)
    assert names(tab) == ("petal width", "petal length")
    choose(tab.up, "sepal width")
    iris.train()
    settle(iris)
    assert names(tab) == ("petal width", "sepal width")


def test_it_follows_the_steps_and_the_size_on_the_same_axes(tab, iris, settle):
    iris.resize(3)
    settle(iris)
    assert region_count(tab) == 3
    iris.start_steps()
    for regions in 1, 2, 3:
        settle(iris)
        assert (region_count(tab), names(tab)) == (regions, ("petal length", "petal width"))
        iris.step()


def test_pointing_and_clicking_reach_the_leaf_of_a_row(tab, iris, qtbot):
    plot, dots = tab.plot, tab.plot.partition.dots
    point = plot.point_of(int(np.flatnonzero(dots.rows == 0)[0])).toPoint()
    qtbot.mouseMove(plot, point)
    qtbot.waitUntil(lambda: iris.hovered_node == 1)
    qtbot.mouseClick(plot, Qt.MouseButton.LeftButton, pos=point + QPoint(0, -120))
    assert (iris.selected_node, len(iris.row_filter.rows)) == (1, 50)
    qtbot.mouseClick(plot, Qt.MouseButton.LeftButton, pos=point)
    assert iris.selected_node == 0


@pytest.mark.parametrize("point_out", ["hover_node", "select_node"])
def test_a_node_of_the_canvas_is_shown_on_the_plot(tab, iris, point_out):
    before = tab.plot.grab().toImage()
    getattr(iris, point_out)(2)
    assert tab.plot.grab().toImage() != before
    getattr(iris, point_out)(None)
    assert tab.plot.grab().toImage() == before


def test_a_region_is_painted_in_the_colour_of_its_class(tab, iris):
    iris.set_class_colour("setosa", "#ff0000")
    point = tab.plot.point_of(int(tab.plot.partition.dots.x.argmin())).toPoint()
    shade = QColor(tab.plot.grab().toImage().pixel(point + QPoint(0, -120)))
    assert shade.red() == 255 > shade.green() == shade.blue()


def test_it_can_be_copied_and_saved(tab, iris, chosen_files, tmp_path):
    tab.findChild(QAction, "copy-chart").trigger()
    chosen_files.append(tmp_path / "plot.png")
    tab.findChild(QAction, "save-chart").trigger()
    saved = QImage(str(tmp_path / "plot.png"))
    assert saved.size() == QGuiApplication.clipboard().image().size()
    assert saved.width() > 1500


def test_it_does_no_work_while_hidden(tab, document, settle):
    tab.hide()
    document.load(noisy_table(40, regression=True))
    document.train()
    settle(document)
    assert tab.plot.partition is None
    tab.show()
    settle(document)
    assert tab.plot.partition.is_step_function


@pytest.mark.parametrize("seed", range(8))
def test_any_pair_of_columns_can_be_painted(tab, document, settle, seed):
    document.load(table_of(**random_columns(seed, regression=seed % 2)))
    document.train()
    settle(document)
    tab.resize(300 + 60 * seed, 100 + 40 * seed)
    for name in [tab.up.itemText(place) for place in range(tab.up.count())]:
        choose(tab.up, name)
        settle(document)
        assert not tab.grab().isNull()
        assert len(set(names(tab))) == 2
