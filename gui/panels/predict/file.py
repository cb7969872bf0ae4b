"""Predicting a whole file: pick it, look at the result, save it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QItemSelection, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTableView, QWidget

from core.files.reading import READABLE_SUFFIXES, Reading, ReadOptions, read_table
from core.files.writing import write_table
from core.model.model import Model
from core.support.progress import Progress
from core.support.wording import counted
from core.table.contradictions import Contradiction, settled
from core.table.editing.edits import with_columns
from gui.controls import file_dialogs
from gui.controls.item_views import LEFT, show_as_list
from gui.controls.layouts import vbox
from gui.controls.widgets import ElidedLabel
from gui.document.document import Document
from gui.document.overwriting import write_unless_it_loses
from gui.panels.predict.reading_choice import ReadingChoice
from gui.panels.predict.rows import PredictedRows
from gui.panels.rules.cells import CellPainter
from gui.runtime.jobs import EXPORT_JOB

if TYPE_CHECKING:
    from core.model.prediction import Predictions

_JOB = "predict file"
_SAVE_FILTER = "CSV (*.csv);;Excel workbook (*.xlsx)"
_MEASURED_ROWS, _MEASURED_COLUMNS = 20, 12


class FilePage(QWidget):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._model: Model | None = None  # the one that the rows on show were scored by
        self.reading: Reading | None = None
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
        view.verticalHeader().setDefaultSectionSize(26)
        header = view.horizontalHeader()
        header.setDefaultAlignment(LEFT)
        header.setResizeContentsPrecision(_MEASURED_ROWS)
        header.setMaximumSectionSize(320)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)  # selecting a column visits every row
        view.selectionModel().selectionChanged.connect(self._light)
        vbox(self.notices, self.choice, (view, 1), parent=self, spacing=0)
        document.opened.connect(self.close_file)
        document.model_changed.connect(self._model_changed)
        document.settings_changed.connect(self._settings_changed)
        document.colours_changed.connect(view.viewport().update)

    def choose(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in READABLE_SUFFIXES)
        filter = f"Tables ({patterns});;All files (*)"
        if path := file_dialogs.ask_open_path(self, "Predict a File", filter):
            self.read(path)

    def read(self, path: Path, sheet: str | None = None) -> None:
        model = self._document.model
        needed = tuple(column.name for column in model.tree.asked) if model else ()

        def work(progress: Progress) -> Reading:
            return read_table(path, ReadOptions(sheet=sheet, needed_columns=needed), progress)

        self._document.jobs.start(
            _JOB, work, self._predict, f"Reading {path.name}", self.changed.emit
        )

    def show_test_rows(self) -> None:
        if (table := self._document.test_table) is not None:
            self._predict(Reading(table, ReadOptions()))

    def close_file(self) -> None:
        self._document.jobs.cancel(_JOB)
        self._show(None, None, None)

    def save(self) -> None:
        predictions, reading, document = self.rows.predictions, self.reading, self._document
        if predictions is None or reading is None:
            return
        source = reading.path or Path("test rows")
        name = f"{source.stem} predictions{'.xlsx' if source.suffix == '.xlsx' else '.csv'}"
        path = file_dialogs.ask_save_path(self, "Save Predictions", name, _SAVE_FILTER)
        if path is None:
            return
        inputs = (reading.path, document.reading.path if document.reading else None)
        if any(each and each.resolve() == path.resolve() for each in inputs):
            document.failed.emit(f"“{path.name}” holds your rows. Save under another name.")
            return
        write = partial(self._write, predictions, reading, path)
        write_unless_it_loses(document, self, EXPORT_JOB, path, write, self.save)

    def showEvent(self, event: QShowEvent) -> None:
        if self.reading and self._model is not self._document.model:
            self._predict(self.reading)

    def _settings_changed(self) -> None:
        if self.reading and self.reading.path is None:  # the test rows, which may have gone
            self.close_file()

    def _settle(self, name: str, choice: str, value: str) -> None:
        if (reading := self.reading) is None:
            return

        def work(progress: Progress) -> Reading:
            column = settled(reading.table.column(name), choice, value)
            return replace(reading, table=with_columns(reading.table, [column]))

        self._document.jobs.start(_JOB, work, self._predict, f"Reading {name}")

    def _model_changed(self) -> None:
        if self._document.model is None:
            self.close_file()
        elif self.reading:
            self._show(self.reading, None, None)
            if self.isVisible():
                self._predict(self.reading)

    def _predict(self, reading: Reading) -> None:
        model = self._document.model
        if model is None:
            return

        def work(progress: Progress) -> Predictions | Contradiction:
            from core.model.prediction import predict_reading

            try:
                return predict_reading(model, reading, progress)
            except Contradiction as contradiction:
                return contradiction

        def done(result: Predictions | Contradiction) -> None:
            if model is not self._document.model:
                self._predict(reading)
            elif isinstance(result, Exception):
                self._show(reading, model, None)
                self.choice.offer(result)
                self.view.hide()
            else:
                self._show(reading, model, result)

        def stopped() -> None:
            # Another sheet may hold the rows, so a workbook stays open to choose from.
            self._show(reading if len(reading.sheets) > 1 else None, model, None)

        self._document.jobs.start(_JOB, work, done, "Predicting", stopped)

    def _show(
        self, reading: Reading | None, model: Model | None, predictions: Predictions | None
    ) -> None:
        self.reading, self._model = reading, model
        self.choice.offer(None)
        self.view.show()
        self.rows.show(predictions, model is not None and model.tree.schema.is_regression)
        notices = predictions.notices if predictions else ()
        self.notices.setText(" ".join(notices))
        self.notices.setVisible(bool(notices))
        for column in range(min(self.rows.columnCount(), _MEASURED_COLUMNS)):
            self.view.resizeColumnToContents(column)
        self.changed.emit()

    def _light(self, selected: QItemSelection) -> None:
        if not selected.isEmpty() and self.rows.predictions:
            self._document.light_node(int(self.rows.predictions.nodes[selected.first().top()]))

    def _write(self, predictions: Predictions, reading: Reading, path: Path) -> None:
        def work(progress: Progress) -> str:
            write_table(predictions.table, path, progress, reading=reading)
            return f"Saved {counted(predictions.table.row_count, 'prediction')} to {path}"

        jobs, told = self._document.jobs, self._document.told.emit
        # After any earlier export, which a job with the same key would cancel.
        jobs.after(EXPORT_JOB, lambda: jobs.start(EXPORT_JOB, work, told, f"Saving {path.name}"))
