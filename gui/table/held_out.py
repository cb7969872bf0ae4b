"""The rows that the tree did not learn from: marking them, scoring it on them, choosing them."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from core.model.model import Model
from core.model.settings import Method, Pruning
from core.support.wording import amount, counted, measurement, percent
from gui.controls.buttons import push_button
from gui.controls.layouts import hbox
from gui.controls.widgets import ElidedLabel, with_role
from gui.document.document import Document
from gui.table.model import Mark, TableModel

_JOB = "row marks"
_ON_HELD_OUT_ROWS = (Pruning.REDUCED_ERROR, Pruning.EARLY)


def hold_out_for_pruning(document: Document, rows: np.ndarray) -> None:
    """Prune the tree on exactly these rows, as the books do. With none, stop pruning on any."""

    def configure() -> None:
        settings = document.with_method(document.settings, Method.CUSTOM)
        pruning = (
            settings.pruning if settings.pruning in _ON_HELD_OUT_ROWS else _ON_HELD_OUT_ROWS[0]
        )
        settings = replace(
            settings,
            pruning=pruning if len(rows) else Pruning.NONE,
            pruning_rows=tuple(np.sort(rows).tolist()),
        )
        document.set_settings(settings, "Hold out rows" if len(rows) else "Learn from all rows")
        document.train()

    if document.model is None and document.settings.method is Method.AUTO:
        document.train()  # Custom starts from what Automatic chose for this table
    document.when_trained(configure)


class HeldOutBar(QWidget):
    """A line under the table, while rows are held out. It also gives the table its rows' marks."""

    def __init__(self, table_model: TableModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._table_model, self._document = table_model, table_model.document
        self._model: Model | None = None
        self.label = ElidedLabel()
        self.show_them = push_button("Show them", self._filter, "link")
        tip = "Stop pruning on these rows."
        self.release = push_button("Learn from them", self._release, "link", tip)
        with_role(self, "bar")
        parts = (self.label, 1), self.show_them, self.release
        hbox(*parts, parent=self, margins=(10, 1, 6, 1), spacing=4)
        self._document.model_changed.connect(self.refresh)
        self._document.table_changed.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        """Does no work while the table is out of sight."""
        document, editor = self._document, self.parentWidget()
        model = document.model if document.rows_are_trained else None
        if model is not None and not (model.source and editor and editor.isVisible()):
            model = None
        if model is self._model:
            return
        self._model = model
        document.jobs.cancel(_JOB)
        if model is None or not (model.settings.where or len(model.held_out_rows)):
            self._show(None, "")
        else:
            size = self._table_model.table.row_count
            document.jobs.run_by_size(
                _JOB, size, lambda _: _judged(model), lambda r: self._show(*r)
            )

    def _show(self, marks: np.ndarray | None, words: str) -> None:
        self._table_model.set_marks(marks)
        self.label.setText(words)
        self.release.setVisible(self._model is not None and _prunes_on_chosen_rows(self._model))
        self.setVisible(bool(words))

    def _filter(self) -> None:
        if self._model is not None:
            self._document.filter_trained_rows("held out", self._model.held_out_rows)

    def _release(self) -> None:
        hold_out_for_pruning(self._document, np.zeros(0, int))


def _prunes_on_chosen_rows(model: Model) -> bool:
    settings = model.settings
    is_pruned = settings.method is Method.CUSTOM and settings.pruning in _ON_HELD_OUT_ROWS
    return is_pruned and bool(settings.pruning_rows)


def _judged(model: Model) -> tuple[np.ndarray, str]:
    """A Mark for each row of the table, and how the tree does on the held-out ones."""
    tree, data, held = model.tree, model.sample.data, model.held_out_rows
    marks = np.full(len(data.outcomes), Mark.UNUSED, np.uint8)
    marks[data.rows] = Mark.LEARNT
    if not len(held):
        return marks, ""
    predicted, truth = tree.prediction[data.route(tree, held)], data.outcomes[held]
    weights = data.weights_of(held)
    start = f"{counted(len(held), 'row')} held out"
    if tree.schema.is_regression:
        marks[held] = Mark.HELD_OUT
        error = np.average((predicted - truth) ** 2, weights=weights) ** 0.5
        return marks, f"{start}: RMSE {measurement(error)}"
    are_right = predicted == truth
    marks[held] = np.where(are_right, Mark.RIGHT, Mark.WRONG)
    share = percent(float(np.average(are_right, weights=weights)), 1)
    if weights is not None:
        return marks, f"{start}: {share} right, by weight"
    return marks, f"{start}: {amount(int(are_right.sum()))} right ({share})"
