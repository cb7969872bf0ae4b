import threading
from dataclasses import dataclass, field, replace

import numpy as np
import pytest

from core.files.reading import ReadOptions
from core.id3.splits import Split
from core.model.settings import Criterion, Method, Validation
from core.model.steering import make_leaf, split_node
from core.support.errors import GainwoodError
from core.table.editing.cell_edits import SetCells
from core.table.editing.column_edits import DeleteColumns
from core.table.editing.row_edits import DeleteRows
from gui.document.document import RowFilter
from gui.runtime import jobs


def typed(row, column, text):
    return SetCells("Type", {column: (np.array([row]), [text])})


def cells(table):
    return [column.text.to_pylist() for column in table.columns]


def cut_first_branch(document, settle):
    node = next(n for n in document.model.tree.children(0) if not document.model.tree.is_leaf(n))
    document.steer("Make leaf", lambda model, progress: make_leaf(model, node))
    settle(document)


@dataclass
class Held:
    """An edit that takes as long as the test wants."""

    edit: object
    title: str = "Slow"
    release: threading.Event = field(default_factory=threading.Event)

    def apply(self, table, progress):
        while not self.release.wait(0.001):
            progress(0, "")
        return self.edit.apply(table)


@pytest.fixture
def tennis(open_example):
    return open_example("tennis")


@pytest.fixture
def large(tennis, monkeypatch):
    monkeypatch.setattr(jobs, "INSTANT_CELLS", 0)
    return tennis


def test_an_edit_outdates_the_tree_and_undo_makes_it_current(tennis):
    tennis.set_retrain_on_edit(False)
    model = tennis.model
    tennis.edit(typed(0, 1, "Foggy"))
    assert tennis.stale
    assert tennis.as_project().table is not model.table
    tennis.history.undo()
    assert not tennis.stale
    assert tennis.model is model
    assert tennis.as_project().table is model.table


def test_settings_outdate_the_tree(tennis):
    tennis.set_retrain_on_edit(False)
    tennis.set_settings(replace(tennis.settings, criterion=Criterion.GINI))
    assert tennis.stale


def test_the_tree_follows_an_edit_and_keeps_the_selection(tennis, settle):
    tennis.select_node(1)
    title, rows = tennis.row_filter.title, tennis.row_filter.rows
    tennis.edit(typed(0, 2, "Freezing"))
    settle(tennis)
    assert tennis.model.table is tennis.table
    assert not tennis.stale
    assert (tennis.selected_node, tennis.row_filter.title) == (1, title)
    assert list(tennis.row_filter.rows) == list(rows)


def test_an_edit_that_cannot_be_trained_on_leaves_the_tree_outdated_quietly(tennis, settle, qtbot):
    with qtbot.assertNotEmitted(tennis.failed), qtbot.waitSignal(tennis.told):
        tennis.edit(DeleteRows("Delete", np.arange(tennis.table.row_count)))
        settle(tennis)
    assert tennis.stale


def test_hand_made_splits_survive_edits_and_a_refused_training(tennis, settle):
    cut_first_branch(tennis, settle)
    steered = tennis.model
    tennis.edit(typed(0, 2, "Freezing"))
    tennis.confirm = lambda *_: False
    tennis.train()
    settle(tennis)
    assert tennis.model is steered
    assert tennis.stale

    tennis.confirm = lambda *_: True
    tennis.train()
    settle(tennis)
    assert not tennis.model.hand_edited
    tennis.history.undo()
    assert tennis.model is steered


def test_an_edit_does_not_overtake_steering(tennis, settle):
    tennis.steer("Make leaf", lambda model, progress: make_leaf(model, 0))
    tennis.edit(typed(0, 2, "Freezing"))
    settle(tennis)
    assert tennis.model.hand_edited
    assert tennis.stale


def test_quick_key_presses_each_make_a_step(tennis, settle):
    whole = tennis.model.tree.node_count
    tennis.start_steps()
    for _ in range(3):
        tennis.step()
    settle(tennis)
    assert tennis.model.tree.node_count == whole
    assert len(tennis.history.done) == 4


def test_a_drag_of_the_size_slider_is_one_undo(tennis, settle):
    model = tennis.model
    for rules in (4, 3, 1):
        tennis.resize(rules)
        settle(tennis)
    assert tennis.model.tree.node_count == 1
    tennis.history.undo()
    assert tennis.model is model


def test_a_node_never_filters_to_rows_that_have_moved(tennis):
    tennis.set_retrain_on_edit(False)
    tennis.select_node(1)
    tennis.edit(DeleteRows("Delete", np.array([0])))
    assert tennis.row_filter is None
    tennis.select_node(2)
    assert tennis.row_filter is None
    tennis.history.undo()
    tennis.select_node(2)
    assert list(tennis.row_filter.rows) == list(tennis.model.rows_at(2))


def test_a_new_tree_drops_the_old_trees_filter_but_not_the_users(tennis, settle):
    tennis.filter_trained_rows("Mistakes", np.array([1]))
    tennis.train()
    settle(tennis)
    assert tennis.row_filter is None
    own = RowFilter("Sunny", np.array([1]))
    tennis.set_row_filter(own)
    tennis.train()
    settle(tennis)
    assert tennis.row_filter is own


def test_a_row_lights_the_path_of_its_present_cells(tennis):
    tennis.set_retrain_on_edit(False)
    tree = tennis.model.tree
    asked = tennis.table.columns.index(tennis.table.column(tree.question(0).name))
    tennis.light_row(0)
    assert 0 in tennis.model.rows_at(tennis.lit_node)
    assert tree.is_leaf(tennis.lit_node)
    tennis.edit(typed(0, asked, "Never seen"))
    assert tennis.lit_node == 0
    tennis.edit(DeleteColumns("Delete", [tree.question(0).name]))
    assert tennis.lit_node is None


def test_edits_of_a_large_table_and_their_undoing_keep_their_order(large, settle):
    before = cells(large.table)
    large.edit(typed(0, 1, "a"))
    large.edit(typed(0, 1, "b"))
    large.history.undo()
    large.train()
    assert large.edits_pending
    settle(large)
    assert large.model.table.columns[1].cell(0) == "a"
    large.history.undo()
    settle(large)
    assert cells(large.table) == before


def test_an_undo_that_is_stopped_can_be_asked_for_again(large, settle):
    first = large.table.columns[0].cell(0)
    large.edit(typed(0, 0, "a"))
    settle(large)
    large.history.undo()
    large.jobs.cancel()
    settle(large)
    assert large.table.columns[0].cell(0) == "a"
    large.history.undo()
    settle(large)
    assert large.table.columns[0].cell(0) == first


def test_a_cancelled_edit_leaves_no_trace(large, settle):
    table = large.table
    large.edit(Held(typed(0, 1, "a")))
    large.jobs.cancel()
    settle(large)
    assert large.table is table
    assert len(large.history.done) == 0


def test_an_edit_aimed_at_rows_that_then_moved_is_refused(large, settle, qtbot):
    slow = Held(DeleteRows("Delete", np.array([0])))
    large.edit(slow)
    large.edit(typed(1, 1, "meant for the second row"))
    with qtbot.waitSignal(large.failed):
        slow.release.set()
    settle(large)
    assert "meant for the second row" not in cells(large.table)[1]


def test_a_refused_edit_keeps_what_could_be_redone(tennis, qtbot):
    class Refused:
        title = "Refused"

        def apply(self, table, progress):
            raise GainwoodError("No.")

    tennis.edit(typed(0, 1, "a"))
    tennis.history.undo()
    with qtbot.waitSignal(tennis.failed):
        tennis.edit(Refused())
    assert tennis.history.undone


def test_reading_again_asks_about_edits_and_can_be_undone(tennis, settle):
    asked = []
    tennis.confirm = lambda *question: asked.append(question) or True
    tennis.edit(typed(0, 1, "a"))
    tennis.reread(ReadOptions(header_row=1))
    settle(tennis)
    assert len(asked) == 1
    assert tennis.table.columns[1].cell(0) != "a"
    tennis.history.undo()
    assert tennis.table.columns[1].cell(0) == "a"


def test_a_tree_for_the_last_file_never_arrives(tennis, open_example):
    tennis.train()
    assert open_example("loan", train=False).model is None


def test_an_edit_of_the_first_row_swaps_no_colours(open_example, settle):
    document = open_example("watermelon")
    before = dict(document.colour_by_label)
    document.edit(typed(0, len(document.table.columns) - 1, "no"))
    settle(document)
    assert document.model.tree.schema.classes == ("no", "yes")
    assert document.colour_by_label == before
    assert document.class_colours == (before["no"], before["yes"])


@pytest.mark.parametrize("change", ["another file", "no file"])
def test_a_project_holds_no_test_file_that_is_no_longer_used(open_example, settle, change):
    document = open_example("watermelon")
    first, second = (document.table.take(np.arange(rows)) for rows in (5, 7))
    document.set_test_table(first)
    document.set_settings(replace(document.settings, validation=Validation.TEST_FILE))
    settle(document)
    assert document.as_project().test_table is first
    document.set_retrain_on_edit(False)
    if change == "another file":
        document.set_test_table(second)
    else:
        document.set_settings(replace(document.settings, validation=Validation.FOLDS))
    project = document.as_project()
    assert project.test_table is (second if change == "another file" else None)
    assert project.model.expected_score is None
    document.load_project(project)
    assert document.stale


def test_undoing_a_change_of_method_brings_back_the_tree_and_the_settings(open_example, settle):
    document = open_example("penguins")
    document.set_retrain_on_edit(True)  # or it would depend on how long that training took
    before = document.model, document.settings
    document.set_settings(replace(document.settings, method=Method.ID3))
    settle(document)
    after = document.model, document.settings
    assert after[0] is not before[0]
    for move, expected in (document.history.undo, before), (document.history.redo, after):
        move()
        settle(document)
        assert (document.model, document.settings) == expected
        assert not document.stale


def test_a_change_by_hand_waits_for_the_one_under_way(tennis, settle):
    seen = []
    tennis.steer("Split", lambda model, progress: split_node(model, 0, Split(1)))
    tennis.steer("Look", lambda model, progress: seen.append(model.tree.column[0]) or model)
    settle(tennis)
    assert seen == [1] == [tennis.model.tree.column[0]]
