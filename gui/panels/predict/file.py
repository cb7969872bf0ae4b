"""Predicting a whole file or the open table: pick it, look at the result, save it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QItemSelection, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTableView, QWidget

from core.files.reading import READABLE_SUFFIXES, Reading, ReadOptions, read_table
from core.model.model import Model
from core.support.progress import Progress, portion
from core.table.contradictions import Contradiction, settled
from core.table.editing.edits import with_columns
from core.tree.schema import given_features
from gui.controls import file_dialogs
from gui.controls.item_views import LEFT, show_as_list
from gui.controls.layouts import vbox
from gui.controls.widgets import ElidedLabel
from gui.document.document import Document
from gui.panels.predict.reading_choice import ReadingChoice
from gui.panels.predict.rows import PredictedRows
from gui.panels.predict.saving import CALL_LIST, PREDICTIONS, own_rows, save_rows
from gui.panels.rules.cells import ROW_HEIGHT, CellPainter
from gui.style.theme import follow_theme, scaled

if TYPE_CHECKING:
    from core.model.prediction import Predictions

_JOB = "predict file"
_MEASURED_ROWS, _MEASURED_COLUMNS = 20, 12


class FilePage(QWidget):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._model: Model | None = None  # the one that the rows on show were scored by
        self.reading: Reading | None = None
        self.is_own = False  # whether the rows are the open table's
        self._wants_ranks, self._wants_filter = False, False
        self._changes = 0  # counted, to tell whether a result is out of date when it arrives
        self.rows = PredictedRows(document, self)
        self.notices = ElidedLabel(role="warning")
        self.notices.setContentsMargins(12, 0, 12, 4)
        self.choice = ReadingChoice()
        self.choice.setContentsMargins(12, 0, 12, 8)
        self.choice.chosen.connect(self._settle)
        self.view = view = QTableView()
        show_as_list(view, self.rows, "Predicted rows")
        self._painter = CellPainter()
        view.setItemDelegate(self._painter)
        header = view.horizontalHeader()
        header.setDefaultAlignment(LEFT)
        header.setResizeContentsPrecision(_MEASURED_ROWS)
        header.setMaximumSectionSize(320)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)  # selecting a column visits every row
        view.selectionModel().selectionChanged.connect(self._light)
        vbox(self.notices, self.choice, (view, 1), parent=self, spacing=0)
        document.opened.connect(self.close_file)
        document.model_changed.connect(self._refresh)
        document.table_changed.connect(self._table_changed)
        document.filter_changed.connect(self._filter_changed)
        document.settings_changed.connect(self._settings_changed)
        document.colours_changed.connect(view.viewport().update)
        follow_theme(self._fit_cells)

    @property
    def is_ranked(self) -> bool:
        return self._document.focus is not None and (self.is_own or self._wants_ranks)

    @property
    def shows_test_rows(self) -> bool:
        return self.reading is not None and self.reading.path is None and not self.is_own

    def choose(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in READABLE_SUFFIXES)
        filter = f"Tables ({patterns});;All files (*)"
        if path := file_dialogs.ask_open_path(self, "Predict a File", filter):
            self.read(path)

    def read(self, path: Path, sheet: str | None = None) -> None:
        model = self._document.model
        needed = tuple(column.name for column in given_features(model.tree.asked)) if model else ()

        def work(progress: Progress) -> Reading:
            return read_table(path, ReadOptions(sheet=sheet, needed_columns=needed), progress)

        self._document.jobs.start(
            _JOB, work, self._predict, f"Reading {path.name}", self.changed.emit
        )

    def show_own_rows(self) -> None:
        self._predict(own_rows(self._document), is_own=True)

    def show_test_rows(self) -> None:
        if (table := self._document.test_table) is not None:
            self._predict(Reading(table, ReadOptions()))

    def close_file(self) -> None:
        self._document.jobs.cancel(_JOB)
        self._show(None, None, None)

    def set_ranked(self, on: bool) -> None:
        self._wants_ranks = on
        self._refresh()

    def set_filtered(self, on: bool) -> None:
        self._wants_filter = on
        self._refresh()

    def save(self) -> None:
        if (predictions := self.rows.predictions) and self.reading:
            what = CALL_LIST if self.is_ranked else PREDICTIONS
            save_rows(self._document, self, what, self.reading, lambda _: predictions.table)

    def showEvent(self, event: QShowEvent) -> None:
        if self.reading and self._model is not self._document.model:
            self._refresh()

    def _settings_changed(self) -> None:
        reading = self.reading
        if self.shows_test_rows and reading and reading.table is not self._document.test_table:
            self.close_file()

    def _table_changed(self) -> None:
        if self.is_own:
            self._refresh()

    def _filter_changed(self) -> None:
        if self.is_own and self._wants_filter:
            self._refresh()

    def _settle(self, name: str, choice: str, value: str) -> None:
        if (reading := self.reading) is None:
            return

        def work(progress: Progress) -> Reading:
            column = settled(reading.table.column(name), choice, value)
            return replace(reading, table=with_columns(reading.table, [column]))

        done = partial(self._predict, is_own=self.is_own)
        self._document.jobs.start(_JOB, work, done, f"Reading {name}")

    def _refresh(self) -> None:
        """Take down rows that are out of date, and predict them again once they can be seen."""
        document, is_own = self._document, self.is_own
        self._changes += 1
        if document.model is None or (is_own and document.focus is None):
            self.close_file()
        elif self.reading:
            reading = own_rows(document) if is_own else self.reading
            self._show(reading, None, None, is_own)
            awaits_tree = is_own and document.stale and document.training
            if self.isVisible() and not awaits_tree:
                self._predict(reading, is_own)

    def _predict(self, reading: Reading, is_own: bool = False) -> None:
        model, row_filter = self._document.model, self._document.row_filter
        if model is None:
            return
        changes = self._changes
        is_ranked = model.tree.focus is not None and (is_own or self._wants_ranks)
        only = row_filter.rows if row_filter and is_own and self._wants_filter else None

        def work(progress: Progress) -> Predictions | Contradiction:
            from core.model.call_list import call_list
            from core.model.prediction import predict_reading

            try:
                scored = predict_reading(model, reading, portion(progress, 0, 0.7))
            except Contradiction as contradiction:
                return contradiction
            if not is_ranked:
                return scored
            return call_list(model.tree, scored, only, portion(progress, 0.7, 1))

        def done(result: Predictions | Contradiction) -> None:
            if changes != self._changes:
                self._show(reading, None, None, is_own)
                self._refresh()
            elif isinstance(result, Exception):
                self._show(reading, model, None, is_own)
                self.choice.offer(result)
                self.view.hide()
            else:
                self._show(reading, model, result, is_own)

        def stopped() -> None:
            # Another sheet may hold the rows, so a workbook stays open to choose from.
            self._show(reading if len(reading.sheets) > 1 else None, model, None)

        self._document.jobs.start(_JOB, work, done, "Predicting", stopped)

    def _show(
        self,
        reading: Reading | None,
        model: Model | None,
        predictions: Predictions | None,
        is_own: bool = False,
    ) -> None:
        self.reading, self._model, self.is_own = reading, model, is_own
        self.choice.offer(None)
        self.view.show()
        self.rows.show(predictions, model is not None and model.tree.schema.is_regression)
        notices = predictions.notices if predictions else ()
        self.notices.setText(" ".join(notices))
        self.notices.setVisible(bool(notices))
        self._fit_cells()
        self.changed.emit()

    def _fit_cells(self) -> None:
        self.view.verticalHeader().setDefaultSectionSize(scaled(ROW_HEIGHT))
        for column in range(min(self.rows.columnCount(), _MEASURED_COLUMNS)):
            self.view.resizeColumnToContents(column)

    def _light(self, selected: QItemSelection) -> None:
        if not selected.isEmpty() and self.rows.predictions:
            self._document.light_node(int(self.rows.predictions.nodes[selected.first().top()]))
