"""Random sessions in the real window. GAINWOOD_SESSIONS=200 makes a long run of it."""

import os
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication, QInputDialog

from core.id3.candidates import candidates
from core.model.settings import Criterion, Method, Pruning, Requirement, Validation
from core.model.steering import split_node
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
from gui.shell.panes import Pane
from resources import EXAMPLES
from tests.core.house_tables import houses
from tests.core.test_project_privacy import worded

SESSIONS = int(os.environ.get("GAINWOOD_SESSIONS", "4"))
STEPS = 40
TEXTS = ["", "yes", "No", "3", "-0.5", "1e9", "2024-02-29", "<b>&x", "=A1", "甜"]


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


class Session:
    """Each `do_` method is a step. Few wait for their work, so the next lands in its midst."""

    def __init__(self, window, settle, chosen_files, folder, seed):
        self.window, self.document, self.space = window, window.document, window.workspace
        self.settle, self.chosen_files = lambda: settle(window.document), chosen_files
        self.source, self.path = folder / "houses.csv", folder / "session.gainwood"
        self.random = random.Random(seed)
        self.pick = self.random.choice
        write_source(self.source, 60)
        if seed % 2:
            window.files.open_example(
                self.pick([e for e in EXAMPLES if e.path.stat().st_size < 20_000])
            )
        else:
            window.files.open(self.source)
        self.settle()
        self.document.train()
        self.settle()
        self.document.set_retrain_on_edit(self.either())
        self.original = contents(self.document.table)

    def either(self):
        return self.pick([True, False])

    def column(self):
        return self.pick(self.document.table.columns)

    def place(self):
        return self.random.randrange(len(self.document.table.columns))

    def node(self):
        return self.random.randrange(self.document.model.tree.node_count)

    def change_settings(self, **changes):
        self.document.set_settings(replace(self.document.settings, **changes))

    def do_type(self):
        if count := self.document.table.row_count:
            cell = np.array([self.random.randrange(count)]), [self.pick(TEXTS)]
            self.document.edit(SetCells("Type", {self.place(): cell}))

    def do_insert_or_delete_rows(self):
        rows = self.document.table.row_count
        row = self.random.randint(0, rows)
        if count := self.pick([0, 1, 5, 400]):
            self.document.edit(DeleteRows("Delete", np.arange(row, min(row + count, rows))))
        else:
            self.document.edit(InsertRows("Insert", np.array([row])))

    def do_change_a_column(self):
        column = self.column()
        styles = {"kind": self.pick(list(Kind))}, {"order": column.labels[::-1]}
        edits = [
            RenameColumn(self.place(), self.pick(TEXTS)),
            InsertBlankColumns("Insert", self.place()),
            DeleteColumns("Delete", [column.name]),
            *(SetStyles("Style", {column.name: replace(column.style, **each)}) for each in styles),
        ]
        self.document.edit(self.pick(edits))

    def do_give_a_role(self):
        if (role := self.pick(list(Role))) is Role.TARGET:
            self.window.toolbar.target.setCurrentIndex(self.place())
        else:
            changed = self.document.table.with_role(self.column().name, role)
            self.document.edit(SetRoles("Role", {c.name: c.given_role for c in changed.columns}))

    def do_derive(self):
        operation, columns = self.pick(list(Operation)), self.document.table.columns
        fitting = [[c for c in columns if c.kind is kind] for kind in operation.source_kinds]
        if all(fitting):
            sources = list(map(self.pick, fitting))
            details = {
                Operation.RANGES: {"cuts": (3, 50), "labels": ("low", "middle", "high")},
                Operation.GROUPS: {"groups": tuple((n, "some") for n in sources[0].labels[:2])},
            }.get(operation, {})
            derivation = Derivation(operation, tuple(c.name for c in sources), **details)
            self.document.edit(Derive(derivation.words, derivation))

    def do_train_on_some_rows(self):
        column, where = self.column(), ()
        if column.labels:
            where = (Requirement(column.name, (self.pick(column.labels),), self.either()),)
        self.change_settings(where=where)

    def do_choose_a_method(self):
        self.window.toolbar.method.setCurrentIndex(self.random.randrange(len(Method) - 1))
        self.change_settings(criterion=self.pick(list(Criterion)))

    def do_prune_otherwise(self):
        self.document.set_settings(self.document.with_method(self.document.settings, Method.CUSTOM))
        self.change_settings(
            pruning=self.pick(list(Pruning)),
            validation=self.pick([each for each in Validation if each is not Validation.TEST_FILE]),
            tie_order=(self.column().name,),
            pruning_rows=(1, 4, 7) * self.either(),
        )

    def do_undo_or_redo(self):
        self.pick([self.window.commands.undo, self.window.commands.redo]).trigger()

    def do_train(self):
        self.window.commands.train.trigger()

    def do_cancel(self):
        self.window.status_bar.cancel()

    def do_steer(self):
        document, node, how = self.document, self.node(), self.random.randrange(4)
        document.select_node(node)
        if how == 0:
            document.make_leaf()
        elif how == 1:
            document.grow_from_here()
        elif how == 2:
            document.resize(self.random.randint(1, 8))
        elif document.model.source and (offered := candidates(document.model.sample, node)):
            split = self.pick(offered).split
            document.steer("Split", lambda model, _: split_node(model, node, split))

    def do_step(self):
        self.pick([self.document.start_steps, self.document.step, self.document.step])()

    def do_look(self):
        self.document.select_node(self.node())
        self.document.light_row(self.random.randrange(self.document.table.row_count + 1))
        self.space.tabs.setCurrentIndex(self.random.randrange(self.space.tabs.count()))
        self.space.panes.bring_out(Pane.TABS)
        views = self.space.evaluation_tab.views
        views.setCurrentRow(
            self.pick([n for n in range(views.count()) if not views.isRowHidden(n)])
        )

    def do_present(self):
        self.document.set_presenting(self.either())
        self.document.set_shows_pruned(self.either())

    def do_keep(self):
        self.space.compare_tab.keep_action.trigger()

    def do_use_a_kept_tree(self):
        if trees := self.document.kept.trees:
            self.space.tabs.setCurrentWidget(tab := self.space.compare_tab)
            self.space.panes.bring_out(Pane.TABS)
            tab.select(self.pick(trees).name)
            self.pick([tab.switch, tab.switch, tab.beside, tab.beside, tab.delete]).click()

    def do_reload(self):
        lacks = self.pick([None, None, None, "area", "y", "n"])
        write_source(self.source, self.pick([1, 60, 90, 90]), self.pick([0, 0, 1]), lacks)
        self.window.files.reloading.reload()
        if self.either():
            self.settle()
        for report in filter(ReloadReport.isVisible, self.window.findChildren(ReloadReport)):
            self.pick([report.close, report.train.click, report.keep_and_train.click])()

    def do_save_and_reopen(self):
        self.settle()
        document = self.document
        table, model, stale = document.table, document.model, document.stale
        kept, origin = kept_trees(document), document.origin
        self.chosen_files.append(self.path)
        self.window.commands.save_as.trigger()
        self.settle()
        assert not self.window.isWindowModified()
        self.undo_everything()
        self.window.files.open(self.path)
        self.settle()
        self.original = contents(document.table)
        assert self.original == contents(table)
        # A kept tree that is on show may turn out to fit the table after all.
        assert document.stale == stale or (stale and document.kept.shown_name != ON_SHOW)
        assert (kept_trees(document), document.origin) == (kept, origin)
        assert np.allclose(document.model.tree.rows, model.tree.rows)
        assert document.model.hand_edited == model.hand_edited

    def do_wait_and_compare_the_views(self):
        self.settle()
        self.window.repaint()
        document, canvas = self.document, self.space.canvas.view
        model, node = document.model, document.selected_node
        if not document.stale:
            assert contents(model.table) == contents(document.table)
        if canvas.isVisible() and not document.shows_pruned:
            assert canvas.diagram.tree is model.tree
            assert canvas.highlights.selected == canvas.diagram.boxes.get(node)  # None if folded
        if self.space.node_panel.isVisible() and node is not None:
            explanation = self.space.node_panel.explanation
            assert (explanation.model, explanation.node) == (model, node)
            if explanation.candidates:  # or else their search was cancelled
                asked = model.tree.question(node)
                assert asked is (explanation.chosen and explanation.chosen.column)

    def check(self):
        document, tree = self.document, self.document.model.tree
        below = np.bincount(tree.parent[1:], tree.rows[1:], tree.node_count)
        assert np.allclose(below[tree.child_count > 0], tree.rows[tree.child_count > 0])
        if comparison := document.comparison:
            assert any(kept.model is comparison.model for kept in document.kept.trees)
            if comparison.is_marked:
                assert comparison.differences == first_differences(tree, comparison.model.tree)
        if document.row_filter is not None:
            assert (document.row_filter.rows < document.table.row_count).all()

    def undo_everything(self):
        for _ in range(len(self.document.history.done)):
            self.document.history.undo()
        self.settle()
        assert contents(self.document.table) == self.original


@pytest.mark.parametrize("seed", range(SESSIONS))
def test_a_random_session(window, settle, chosen_files, tmp_path, monkeypatch, problems, seed):
    # The user agrees to everything but saving, which is a step of its own.
    monkeypatch.setattr(questions, "ask", lambda parent, text, detail, answers, *_: answers[-1])
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, text: (text, True))
    if seed % 4 > 1:
        monkeypatch.setattr(jobs, "INSTANT_CELLS", 0)  # even the smallest edit goes to a worker
    session = Session(window, settle, chosen_files, tmp_path, seed)
    names = [name for name in vars(Session) if name.startswith("do_")]
    try:
        for name in session.random.choices(names, k=STEPS):
            print(name)  # shown if the test fails
            getattr(session, name)()
            QApplication.processEvents()
            session.check()
        session.do_wait_and_compare_the_views()
        session.undo_everything()
    finally:
        window.document.set_presenting(False)
    assert not [problem for problem in problems if "damaged" in problem]
