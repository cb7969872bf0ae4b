"""The node panel in a lecture: ties, pruning, the guessing step, and a small window."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollBar

from core.model.settings import Method
from tests.gui import test_node_panel
from tests.gui.test_canvas_teaching import AS_IN_THE_BOOK
from tests.gui.test_node_panel import button, rows, words

panel, user, learn = test_node_panel.panel, test_node_panel.user, test_node_panel.learn


@pytest.fixture
def choose(panel, document, settle):
    def choose(text):
        next(each for each in panel.ranking.ties.choices.actions() if each.text() == text).trigger()
        settle(document)

    return choose


def test_the_books_pruning_is_reached_by_choosing_a_winner(
    panel, open_example, user, choose, settle
):
    document = open_example("watermelon")
    document.set_retrain_on_edit(False)
    document.set_settings(replace(AS_IN_THE_BOOK, tie_order=()))
    document.train()
    settle(document)
    choose("navel")
    assert document.settings == AS_IN_THE_BOOK
    assert "“navel”, your choice, was taken" in words(panel)
    user.select(1)
    assert "accuracy 4/7 = 57.1%" in words(panel)
    assert "accuracy 5/7 = 71.4%" in words(panel)
    user.click("Show the cut branches")
    assert document.shows_pruned
    user.select(0)
    assert "KEPT BY PRUNING" in words(panel)
    choose("Leftmost, at Every Node")
    assert document.model.settings.tie_order == ()


def test_a_tie_is_settled_in_the_middle_of_the_steps(panel, open_example, user, choose, settle):
    document = open_example("watermelon")
    for text in "Step by step", "Next split", "Next split":
        user.click(text)
    choose("navel")
    model = document.model
    assert [model.tree.question(node).name for node in (0, 1)] == ["texture", "navel"]
    assert model.stepping
    assert not (model.hand_edited or document.stale)
    document.history.undo()
    settle(document)
    assert document.model.tree.question(1).name == "root"
    assert document.settings.tie_order == ()


def test_a_presentation_keeps_the_winner_back_until_it_is_revealed(panel, open_example, user):
    document = open_example("watermelon")
    document.set_presenting(True)
    user.click("Step by step")
    names = ["color", "root", "sound", "texture", "navel", "touch"]
    shown = [(row.name, row.figures, row.bar, row.strong) for row in rows(panel.candidates)]
    assert shown == [(name, (), None, False) for name in names]
    assert not panel.candidates.view.selectedIndexes()
    user.pick("navel")
    assert "texture" not in words(panel)
    assert "Gain" not in words(panel)
    assert len(panel.curve.shown.branches) == 0
    user.click("Reveal")
    assert "The guess, “navel”, is number 2 of 6." in words(panel)
    assert "Gain = 0.998 − 0.617 = 0.381 bits" in words(panel)
    user.click("Ask next")
    assert (document.selected_node, document.model.tree.node_count) == (1, 4)
    assert "tie" not in words(panel)
    assert not panel.ranking.ties.isVisible()
    user.pick("touch")
    user.click("Reveal")
    assert "“touch”, is just as good" in words(panel)


def test_steps_follow_the_method_and_keep_the_entropy(panel, open_example, user):
    document = open_example("watermelon", train=False)
    document.set_settings(replace(document.settings, method=Method.CART))
    user.click("Step by step")
    user.click("Next split")
    assert document.model.tree.node_count == 3
    for expected in "Gini = 1 − (8/17)² − (9/17)² = 0.498", "= 0.998 bits", "Decrease = ":
        assert expected in words(panel)
    assert panel.curve.shown.highest.max() == 0.5


def test_a_long_list_unfolds_and_never_scrolls_inside_the_panel(panel, learn, user, qtbot):
    names = [f"c{number}" for number in range(12)]
    learn([*names, "y"], [[*("ab"[row > n] for n in range(12)), row % 9] for row in range(14)])
    panel.resize(300, 390)
    assert panel.candidates.view.model().rowCount() == 6
    user.click("Show all 12")
    assert panel.candidates.view.model().rowCount() == 12
    qtbot.wait(50)  # the new height climbs one level of the layouts in each turn
    assert sum(bar.isVisible() for bar in panel.findChildren(QScrollBar)) == 1
    panel.candidates.view.setFocus()
    qtbot.keyClick(panel.candidates.view, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    last = panel.candidates.view.visualRect(panel.candidates.view.currentIndex())
    assert panel.candidates.view.viewport().visibleRegion().contains(last.center())
    assert panel.width() == 300
    assert button(panel, "Step by step").geometry().right() <= 300
