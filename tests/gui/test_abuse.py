"""Random sessions in the real window. GAINWOOD_SESSIONS=200 makes a long run of it."""

import os
from dataclasses import replace

import numpy as np
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PySide6.QtWidgets import QApplication

from core.id3.candidates import candidates
from core.model.settings import Criterion
from core.model.steering import grow_from, make_leaf, split_node
from core.table.column import Role
from core.table.editing.cell_edits import SetCells
from core.table.editing.column_edits import DeleteColumns, InsertBlankColumns, RenameColumn
from core.table.editing.edits import SetRoles
from core.table.editing.row_edits import DeleteRows, InsertRows
from gui.controls import questions
from gui.runtime import jobs
from resources import EXAMPLES

SESSIONS = int(os.environ.get("GAINWOOD_SESSIONS", "6"))
anywhere = st.integers(0, 10_000)
texts = st.sampled_from(["", "yes", "No", "3", "-0.5", "1e9", "2024-02-29", "<b>&x", "=A1", "甜"])


def contents(table):
    return [(c.name, c.role, c.kind, c.text.to_pylist()) for c in table.columns]


def test_random_sessions(window, settle, chosen_files, tmp_path, monkeypatch, qtbot):
    document, space = window.document, window.workspace
    has_tree = precondition(lambda self: document.model is not None)
    # The user agrees to everything but saving, which has a rule of its own.
    monkeypatch.setattr(questions, "ask", lambda parent, text, detail, answers, *_: answers[-1])

    def pick(items, place):
        return items[place % len(items)]

    class Session(RuleBasedStateMachine):
        """No rule waits for its work, so the next one lands in the middle of it."""

        @initialize(example=st.sampled_from(EXAMPLES), on_worker=st.booleans(), live=st.booleans())
        def open(self, example, on_worker, live):
            monkeypatch.setattr(jobs, "INSTANT_CELLS", 0 if on_worker else 50_000)
            window.files.open_example(example)
            settle(document)
            document.set_retrain_on_edit(live)
            self.original = contents(document.table)

        @precondition(lambda self: document.table.row_count)
        @rule(row=anywhere, column=anywhere, text=texts)
        def type(self, row, column, text):
            rows = np.array([row % document.table.row_count])
            document.edit(SetCells("Type", {column % len(document.table.columns): (rows, [text])}))

        @rule(row=anywhere, count=st.sampled_from([0, 1, 5, 400]))
        def insert_or_delete_rows(self, row, count):
            rows = document.table.row_count
            row %= rows + 1
            if count:
                document.edit(DeleteRows("Delete", np.arange(row, min(row + count, rows))))
            else:
                document.edit(InsertRows("Insert", np.array([row])))

        @rule(column=anywhere, how=st.integers(0, 4), text=texts)
        def change_a_column(self, column, how, text):
            column %= len(document.table.columns)
            name = document.table.columns[column].name
            if how == 0:
                window.toolbar.target.setCurrentIndex(column)
            elif how == 1:
                document.edit(SetRoles("Ignore", {name: (Role.IGNORED, "")}))
            elif how == 2:
                document.edit(RenameColumn(column, text))
            elif how == 3:
                document.edit(InsertBlankColumns("Insert", column))
            else:
                document.edit(DeleteColumns("Delete", [name]))

        @rule(name=st.sampled_from(["undo", "redo", "train"]))
        def command(self, name):
            getattr(window.commands, name).trigger()

        @rule()
        def cancel(self):
            window.status_bar.cancel()

        @rule(method=st.integers(0, 2), criterion=st.sampled_from(Criterion))
        def change_settings(self, method, criterion):
            window.toolbar.method.setCurrentIndex(method)
            document.set_settings(replace(document.settings, criterion=criterion))

        @has_tree
        @rule(node=anywhere, how=st.integers(0, 3), place=anywhere)
        def steer(self, node, how, place):
            node %= document.model.tree.node_count
            document.select_node(node)
            if how == 0:
                document.steer("Make leaf", lambda model, _: make_leaf(model, node))
            elif how == 1:
                document.steer("Grow", lambda model, progress: grow_from(model, node, progress))
            elif how == 2:
                document.resize(1 + place % 8)
            elif document.model.source and (offered := candidates(document.model.sample, node)):
                split = pick(offered, place).split
                document.steer("Split", lambda model, _: split_node(model, node, split))

        @rule(again=st.booleans())
        def step(self, again):
            document.start_steps() if again else document.step()

        @has_tree
        @rule(node=anywhere, row=anywhere, tab=st.integers(0, 3))
        def look(self, node, row, tab):
            document.select_node(node % document.model.tree.node_count)
            document.light_row(row % max(document.table.row_count, 1))
            space.tabs.setCurrentIndex(tab)

        @rule()
        def save_and_reopen(self):
            settle(document)
            path, table, model = tmp_path / "session.gainwood", document.table, document.model
            stale = document.stale
            chosen_files.append(path)
            window.commands.save_as.trigger()
            settle(document)
            assert not window.isWindowModified()
            self.undo_everything()
            window.files.open(path)
            settle(document)
            self.original = contents(document.table)
            assert self.original == contents(table)
            assert document.stale == stale
            if model is not None:
                assert list(document.model.tree.rows) == list(model.tree.rows)
                assert document.model.hand_edited == model.hand_edited

        @rule()
        def wait_and_compare_the_views(self):
            settle(document)
            window.repaint()
            model, node = document.model, document.selected_node
            if model is None:
                return
            if not document.stale:
                assert contents(model.table) == contents(document.table)
            canvas = space.canvas.view
            assert canvas.diagram.tree is model.tree
            if node is not None:
                assert canvas.highlights.selected == canvas.diagram.boxes.get(
                    node
                )  # None if folded
                explanation = space.node_panel.explanation
                assert (explanation.model, explanation.node) == (model, node)
                if explanation.candidates:  # or else their search was cancelled
                    asked = model.tree.question(node)
                    assert asked is (explanation.chosen and explanation.chosen.column)

        @invariant()
        def children_add_up(self):
            QApplication.processEvents()
            if document.model is not None:
                tree = document.model.tree
                below = np.bincount(tree.parent[1:], tree.rows[1:], tree.node_count)
                inner = tree.child_count > 0
                assert list(below[inner]) == list(tree.rows[inner])
            if document.row_filter is not None:
                assert (document.row_filter.rows < document.table.row_count).all()

        def undo_everything(self):
            for _ in range(len(document.history.done)):
                document.history.undo()
            settle(document)
            assert contents(document.table) == self.original

        def teardown(self):
            if hasattr(self, "original"):
                self.wait_and_compare_the_views()
                self.undo_everything()

    # Threads make a failure hard to replay, so it is reported as it happened, unshrunk.
    once = settings(max_examples=SESSIONS, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(Session, settings=once)
