"""Random sessions in the real window. GAINWOOD_SESSIONS=200 makes a long run of it."""

import os
from dataclasses import replace

import numpy as np
import pandas as pd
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
from PySide6.QtWidgets import QApplication, QInputDialog

from core.id3.candidates import candidates
from core.model.settings import Criterion, Method, Pruning, Requirement, Validation
from core.model.steering import grow_from, make_leaf, split_node
from core.project.project import ON_SHOW
from core.table.column import Kind, Role
from core.table.editing.cell_edits import SetCells
from core.table.editing.column_edits import (
    DeleteColumns,
    InsertBlankColumns,
    RenameColumn,
    SetStyles,
)
from core.table.editing.deriving import Derive
from core.table.editing.edits import SetRoles
from core.table.editing.row_edits import DeleteRows, InsertRows
from core.tree.derivation import Derivation, Operation
from core.tree.differences import first_differences
from gui.controls import questions
from gui.panels.compare.reload_report import ReloadReport
from gui.runtime import jobs
from resources import EXAMPLES
from tests.core.house_tables import houses
from tests.core.test_project_privacy import worded

SESSIONS = int(os.environ.get("GAINWOOD_SESSIONS", "6"))
examples = st.sampled_from([each for each in EXAMPLES if each.path.stat().st_size < 20_000])
anywhere = st.integers(0, 10_000)
texts = st.sampled_from(["", "yes", "No", "3", "-0.5", "1e9", "2024-02-29", "<b>&x", "=A1", "甜"])


def contents(table):
    return [(c.name, c.role, c.kind, c.text.to_pylist()) for c in table.columns]


def kept_trees(document):
    return [
        (kept.name, [rule[:2] for rule in worded(kept.model.tree)]) for kept in document.kept.trees
    ]


def write_source(path, rows, seed=0, lacks=None):
    """The same first rows whatever their number, unless the seed is another."""
    table = houses(np.random.default_rng(seed), "counts", rows=90)
    plain = [c for c in table.columns if not c.derivation and c.name != lacks]
    pd.DataFrame({c.name: c.text.to_pylist()[:rows] for c in plain}).to_csv(path, index=False)


def test_random_sessions(window, settle, chosen_files, tmp_path, monkeypatch, qtbot):
    document, space = window.document, window.workspace
    has_tree = precondition(lambda self: document.model is not None)
    # The user agrees to everything but saving, which has a rule of its own.
    monkeypatch.setattr(questions, "ask", lambda parent, text, detail, answers, *_: answers[-1])
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, text: (text, True))
    source, compare = tmp_path / "houses.csv", space.compare_tab
    has_kept = precondition(lambda self: document.kept.trees)

    def pick(items, place):
        return items[place % len(items)]

    class Session(RuleBasedStateMachine):
        """No rule waits for its work, so the next one lands in the middle of it."""

        @initialize(example=examples | st.none(), on_worker=st.booleans(), live=st.booleans())
        def open(self, example, on_worker, live):
            monkeypatch.setattr(jobs, "INSTANT_CELLS", 0 if on_worker else 50_000)
            write_source(source, 60)
            window.files.open_example(example) if example else window.files.open(source)
            settle(document)
            document.train()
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

        @rule(
            column=anywhere, role=st.sampled_from([Role.WEIGHT, Role.GROUP, Role.TIME, Role.INPUT])
        )
        def give_a_role(self, column, role):
            table = document.table
            changed = table.with_role(pick(table.columns, column).name, role)
            document.edit(SetRoles("Role", {c.name: c.given_role for c in changed.columns}))

        @rule(column=anywhere, kind=st.sampled_from([None, *Kind]))
        def order_or_change_the_kind(self, column, kind):
            column = pick(document.table.columns, column)
            changes = {"kind": kind} if kind else {"order": column.labels[::-1]}
            document.edit(SetStyles("Style", {column.name: replace(column.style, **changes)}))

        @rule(operation=st.sampled_from(Operation), places=st.tuples(anywhere, anywhere))
        def derive(self, operation, places):
            fitting = [
                [c for c in document.table.columns if c.kind is kind]
                for kind in operation.source_kinds
            ]
            if all(fitting):
                sources = list(map(pick, fitting, places))
                details = {
                    Operation.RANGES: {"cuts": (3, 50), "labels": ("low", "middle", "high")},
                    Operation.GROUPS: {"groups": tuple((n, "some") for n in sources[0].labels[:2])},
                }.get(operation, {})
                derivation = Derivation(operation, tuple(c.name for c in sources), **details)
                document.edit(Derive(derivation.words, derivation))

        @rule(column=anywhere, label=anywhere, excludes=st.booleans())
        def train_on_some_rows(self, column, label, excludes):
            column, where = pick(document.table.columns, column), ()
            if column.labels:
                where = (Requirement(column.name, (pick(column.labels, label),), excludes),)
            document.set_settings(replace(document.settings, where=where), "Filter")

        @rule(
            pruning=st.sampled_from(Pruning), validation=st.sampled_from(Validation), tie=anywhere
        )
        def prune_otherwise(self, pruning, validation, tie):
            changes = {
                "tie_order": (pick(document.table.columns, tie).name,),
                "pruning_rows": (1, 4, 7) * (tie % 2),
                "validation": validation,
            }
            custom = document.with_method(document.settings, Method.CUSTOM)
            document.set_settings(replace(custom, pruning=pruning, **changes))

        @has_tree
        @rule()
        def keep(self):
            compare.keep_action.trigger()

        @has_kept
        @rule(tree=anywhere, button=st.sampled_from(["switch", "beside", "beside", "delete"]))
        def use_a_kept_tree(self, tree, button):
            space.tabs.setCurrentWidget(compare)
            compare.select(pick(document.kept.trees, tree).name)
            getattr(compare, button).click()

        @precondition(lambda self: document.origin)
        @rule(
            rows=st.sampled_from([1, 60, 90]),
            seed=st.integers(0, 1),
            lacks=st.sampled_from([None, None, "area", "y", "n"]),
            button=st.sampled_from(["close", "train", "keep_and_train", None]),
        )
        def reload(self, rows, seed, lacks, button):
            write_source(source, rows, seed, lacks)
            window.files.reloading.reload()
            if button:
                settle(document)
            for report in window.findChildren(ReloadReport):
                report.close() if button in ("close", None) else getattr(report, button).click()

        @rule(presenting=st.booleans(), ghosts=st.booleans())
        def present(self, presenting, ghosts):
            document.set_presenting(presenting)
            document.set_shows_pruned(ghosts)

        @rule(name=st.sampled_from(["undo", "redo", "train"]))
        def command(self, name):
            getattr(window.commands, name).trigger()

        @rule()
        def cancel(self):
            window.status_bar.cancel()

        @rule(method=st.integers(0, len(Method) - 2), criterion=st.sampled_from(Criterion))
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
        @rule(node=anywhere, row=anywhere, tab=anywhere, page=anywhere)
        def look(self, node, row, tab, page):
            document.select_node(node % document.model.tree.node_count)
            document.light_row(row % max(document.table.row_count, 1))
            space.tabs.setCurrentIndex(tab % space.tabs.count())
            views = space.evaluation_tab.views
            if not views.isRowHidden(page := page % views.count()):
                views.setCurrentRow(page)

        @rule()
        def save_and_reopen(self):
            settle(document)
            path, table, model = tmp_path / "session.gainwood", document.table, document.model
            stale, kept, origin = document.stale, kept_trees(document), document.origin
            chosen_files.append(path)
            window.commands.save_as.trigger()
            settle(document)
            assert not window.isWindowModified()
            self.undo_everything()
            window.files.open(path)
            settle(document)
            self.original = contents(document.table)
            assert self.original == contents(table)
            # A kept tree that is on show may turn out to fit the table after all.
            assert document.stale == stale or (stale and document.kept.shown_name != ON_SHOW)
            assert (kept_trees(document), document.origin) == (kept, origin)
            if model is not None:
                assert np.allclose(document.model.tree.rows, model.tree.rows)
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
                assert np.allclose(below[inner], tree.rows[inner])
            if comparison := document.comparison:
                assert any(kept.model is comparison.model for kept in document.kept.trees)
                if comparison.is_marked:
                    differences = first_differences(document.model.tree, comparison.model.tree)
                    assert comparison.differences == differences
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
                document.set_presenting(False)

    # Threads make a failure hard to replay, so it is reported as it happened, unshrunk.
    once = settings(max_examples=SESSIONS, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(Session, settings=once)
