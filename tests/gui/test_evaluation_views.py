from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from core.model.settings import Method, Pruning, Settings, Validation
from core.model.steering import make_leaf
from core.support.wording import percent
from core.table.column import Role
from core.table.editing.edits import SetTarget
from core.table.table import Table
from gui.controls import file_dialogs
from gui.panels.evaluation.tab import EvaluationTab
from gui.panels.summary_bar import SummaryBar
from tests.core.learning_tables import table_of


@pytest.fixture
def tab(document, qtbot):
    tab = EvaluationTab(document)
    qtbot.addWidget(tab)
    tab.resize(700, 190)
    tab.show()
    return tab


@pytest.fixture
def bar(document, qtbot):
    bar = SummaryBar(document)
    qtbot.addWidget(bar)
    return bar


def open_view(tab, title):
    tab.views.setCurrentItem(tab.views.findItems(title, Qt.MatchFlag.MatchExactly)[0])


def choose(tab, title):
    tab.chooser.kind.setCurrentText(title)
    tab.chooser.kind.activated.emit(tab.chooser.kind.currentIndex())


def close_node(document, node):
    document.steer("Make leaf", lambda model, _: make_leaf(model, node))


def test_the_bar_shows_the_rules_and_three_accuracies(bar, open_example):
    model = open_example("watermelon").model
    assert bar.rules.text() == "9 rules"
    assert bar.expected.value.text() == percent(model.expected_score, 1)
    assert (bar.training.value.text(), bar.baseline.value.text()) == ("100.0%", "52.9%")
    assert "too few to tune on" in bar.description.text()


def test_a_hand_edited_tree_shows_no_validated_figure(bar, tab, open_example, settle):
    document = open_example("watermelon")
    close_node(document, 1)
    settle(document)
    assert bar.expected.value.text() == "Not tested"
    assert bar.slider.isHidden()
    assert tab.headline.text() == ""
    for title in "Confusion", "Per class", "ROC curve", "Tree size":
        open_view(tab, title)
        assert tab.empty.isVisible()
        assert "changed by hand" in tab.empty.hint.text()
    document.history.undo()
    settle(document)
    assert bar.expected.value.text() in tab.headline.text()


def test_the_slider_walks_the_pruning_sequence_and_follows_undo(bar, open_example, settle, qtbot):
    document = open_example("watermelon")
    sizes, handle = document.model.sizes.tolist(), bar.slider.handle
    seen = [document.model.tree.leaf_count]
    for _ in sizes[1:]:
        qtbot.keyClick(handle, Qt.Key.Key_Left)
        settle(document)
        seen.append(document.model.tree.leaf_count)
    assert seen == sizes[::-1]
    assert bar.rules.text() == "1 rule"
    while document.history.done:
        document.history.undo()
    settle(document)
    assert handle.value() == handle.maximum()


def test_notices_show_until_they_are_put_away(bar, open_example, settle):
    document = open_example("penguins", train=False)
    document.edit(SetTarget("sex"))
    document.train()
    settle(document)
    assert "11 rows with a blank “sex” were left out" in bar.notices.text.text()
    bar.notices.dismiss.click()
    document.resize(2)
    settle(document)
    assert not bar.notices.isVisible()


def test_a_hidden_tab_does_no_work(tab, open_example, settle):
    tab.hide()
    document = open_example("watermelon")
    assert tab.headline.text() == ""
    tab.show()
    settle(document)
    assert "17 rows, 5-fold cross-validation" in tab.headline.text()


def test_a_cell_of_the_matrix_filters_the_table(tab, open_example, qtbot):
    document = open_example("watermelon")
    matrix, held = tab.confusion.matrix, document.model.held_out
    cell = matrix.model().index(1, 0)
    middle = matrix.visualRect(cell).center()
    qtbot.mouseClick(matrix.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    expected = np.sort(held.rows[(held.truth == 1) & (held.predicted == 0)])
    assert document.row_filter.title == "no, predicted yes"
    assert document.row_filter.rows.tolist() == expected.tolist()
    assert cell.data() == str(len(expected)) != "0"


def test_a_mistake_filters_and_an_important_column_highlights(tab, open_example):
    document = open_example("watermelon")
    tab.confusion.mistakes.view.selectRow(0)
    assert str(len(document.row_filter.rows)) == tab.confusion.mistakes.row(0).figures[0]
    open_view(tab, "Importance")
    tab.importance.view.selectRow(0)
    assert document.highlighted_column == "texture"


def test_every_view_fits_a_short_tab_for_classes_and_numbers(tab, open_example, settle):
    def titles():
        shown = [row for row in range(tab.views.count()) if not tab.views.isRowHidden(row)]
        for row in shown:
            tab.views.setCurrentRow(row)
            assert not tab.empty.isVisible()
            assert tab.grab().height() == 190
        return [tab.views.item(row).text() for row in shown]

    document = open_example("penguins")
    of_any_tree = ["Tree size", "Pruning", "Importance"]
    assert titles() == ["Confusion", "Per class", "ROC curve", *of_any_tree]
    document.edit(SetTarget("body_mass_g"))
    document.train()
    settle(document)
    assert titles() == ["Errors", *of_any_tree]
    assert [tab.errors.measures.row(place).name for place in range(3)] == ["RMSE", "MAE", "R²"]


def test_a_pick_on_the_size_chart_prunes(tab, open_example, settle):
    document = open_example("watermelon")
    open_view(tab, "Tree size")
    tab.sizes.chart.picked.emit(0.0)
    settle(document)
    assert document.model.tree.leaf_count == 1


def test_a_line_of_the_pruning_table_shows_that_tree(tab, open_example, settle):
    document = open_example("watermelon")
    open_view(tab, "Pruning")
    lines = tab.pruning.lines
    assert lines.row(lines.count - 1).strong
    lines.view.selectRow(1)
    settle(document)
    assert str(document.model.tree.leaf_count) == lines.row(1).name == "3"
    assert tab.pruning.sums.text().startswith("This tree: 3 + ")
    assert tab.pruning.ghosts.isVisible()
    tab.pruning.ghosts.click()
    assert document.shows_pruned
    document.set_shows_pruned(False)
    assert not tab.pruning.ghosts.isChecked()


def test_a_question_tried_on_held_out_rows_selects_its_node(tab, open_example, settle):
    document = open_example("watermelon", train=False)
    held = (3, 4, 7, 8, 10, 11, 12)
    document.set_settings(
        Settings(Method.CUSTOM, pruning=Pruning.EARLY, pruning_rows=held, tie_order=("navel",))
    )
    document.train()
    settle(document)
    open_view(tab, "Pruning")
    assert "Unpruned: 42.9%" in tab.pruning.sums.text()
    tab.pruning.lines.view.selectRow(2)
    assert document.row_filter.title == "navel = slightly sunken"


def test_a_narrow_tab_offers_its_pages_in_a_box(tab, open_example):
    open_example("watermelon")
    tab.resize(500, 260)
    assert tab.views.isHidden() and tab.view_box.currentText() == "Confusion"
    tab.view_box.textActivated.emit("ROC curve")
    assert tab.roc.isVisible()
    assert tab.roc.chart.plot.getAxis("bottom").labelText == "False positive rate"


@pytest.mark.parametrize("width", [500, 1100])
def test_the_matrix_shows_whole_names_in_the_order_of_the_other_pages(tab, document, settle, width):
    classes = ["needs a second opinion", "compensated hypothyroid", "ok"]
    document.load(table_of(x=list("abcc" * 5), y=[*classes, "ok"] * 5))
    document.train()
    tab.resize(width, 260)
    settle(document)
    matrix = tab.confusion.matrix
    for place, label in enumerate(classes):
        assert matrix.model().headerData(place, Qt.Orientation.Vertical).endswith(label)
        across = matrix.horizontalHeader()
        assert across.sectionSizeHint(place) <= across.sectionSize(place)
    assert matrix.verticalHeader().sizeHint().width() <= matrix.verticalHeader().width()
    assert matrix.horizontalScrollBar().maximum() == 0
    for title, listing in ("Per class", tab.scores), ("ROC curve", tab.roc.areas):
        open_view(tab, title)
        assert [listing.row(place).name for place in range(3)] == classes


def test_counts_have_the_fractions_of_the_weights(tab, document, settle):
    x, weight, y = table_of(x=list("ab" * 10), w=[0.25, 0.125] * 10, y=["p", "q"] * 10).columns
    document.load(Table((x, weight.with_role(Role.WEIGHT), y)))
    document.train()
    settle(document)
    cells = tab.confusion.matrix.model()
    assert [cells.index(place, place).data() for place in (0, 1)] == ["2.5", "1.25"]
    assert "3.75 rows" in tab.headline.text()
    open_view(tab, "Per class")
    assert tab.scores.row(1).figures[-1] == "1.25"


@pytest.mark.parametrize("retrain", [True, False])
def test_folds_and_hold_out_take_effect(tab, open_example, settle, retrain):
    document = open_example("watermelon")
    document.set_retrain_on_edit(retrain)
    choose(tab, "Cross-validation")
    tab.chooser.folds.setValue(3)
    settle(document)
    assert "3-fold" in tab.headline.text()
    choose(tab, "Hold-out")
    tab.chooser.share.setValue(30)
    settle(document)
    assert "30% hold-out" in tab.headline.text()


def test_changing_validation_keeps_hand_made_splits(tab, open_example, settle):
    document = open_example("watermelon")
    close_node(document, 1)
    settle(document)
    choose(tab, "Hold-out")
    settle(document)
    assert document.model.hand_edited


def test_old_figures_are_marked(tab, open_example):
    document = open_example("watermelon")
    document.set_retrain_on_edit(False)
    document.set_settings(replace(document.settings, seed=1))
    assert tab.headline.text().startswith("Out of date")


def test_a_test_file(tab, open_example, settle, tmp_path, monkeypatch):
    document = open_example("tennis")
    path, failures = tmp_path / "test.csv", []
    document.failed.connect(failures.append)
    monkeypatch.setattr(file_dialogs, "ask_open_path", lambda *_: path)
    path.write_text("Outlook,Wind,Play tennis\nsunny,weak,no\nrain,weak,yes\n")
    choose(tab, "Test file")
    settle(document)
    assert "“Humidity”" in failures[0]
    assert (document.settings.validation, tab.chooser.kind.currentText()) == ("auto", "Automatic")

    path.write_text("Outlook,Wind,Humidity,Play tennis\nsunny,weak,high,no\nsunny,weak,high,yes\n")
    choose(tab, "Test file")
    settle(document)
    assert document.settings.validation is Validation.TEST_FILE
    assert tab.headline.text().startswith("50.0% right")
    tab.confusion.matrix.picked.emit(0, 0)
    assert document.row_filter is None
