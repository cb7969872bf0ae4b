"""The Predict tab: one typed case, a whole file, or a call list."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from core.support.wording import counted
from gui.controls.buttons import push_button
from gui.controls.layouts import Flow, hbox, stacked, vbox
from gui.controls.widgets import ElidedLabel, EmptyState, with_role
from gui.document.document import Document
from gui.panels.predict.case import CasePage
from gui.panels.predict.file import FilePage


class PredictTab(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self.setMinimumHeight(120)  # its pages scroll
        self.empty = EmptyState("Nothing to predict with yet", "Click Train, then try a case here.")
        self.case, self.file = CasePage(document), FilePage(document)
        self._stack = stacked(self.empty, self.case, self.file, parent=self)

        self.headline = ElidedLabel()
        self.sheet = QComboBox()
        self.sheet.setAccessibleName("Sheet")
        self.sheet.setToolTip("The sheet that holds the rows.")
        self.sheet.setMaximumWidth(160)
        self.sheet.textActivated.connect(self._read_sheet)
        self.clear = push_button("Clear", self.case.form.clear, "link", "Empty every field.")
        tip = "Close the file, and type a single case."
        self.back = push_button("One Case", self.file.close_file, "link", tip)
        tip = "Show the test file's rows, predicted."
        self.test_rows = push_button("Test Rows", self.file.show_test_rows, "link", tip)
        tip = "Rank the rows of the open table, those likeliest to have the focus class first."
        self.own_rows = push_button("Rank This Table", self.file.show_own_rows, tip=tip)
        self.ranked = QCheckBox("Ranked")
        self.ranked.setToolTip("Put the rows likeliest to have the focus class first.")
        self.ranked.toggled.connect(self.file.set_ranked)
        self.filtered = QCheckBox("Filtered rows only")
        self.filtered.setToolTip("List only the rows that the Data tab shows.")
        self.filtered.toggled.connect(self.file.set_filtered)
        tip = "Add a prediction to every row of a file."
        self.choose = push_button("Predict a File…", self.file.choose, tip=tip)
        tip = "Save the rows with their predictions."
        self.save = push_button("Save As…", self.file.save, "primary", tip)
        self._bar = QWidget()
        sources = self.back, self.test_rows, self.own_rows, self.choose
        controls = self.sheet, self.ranked, self.filtered, self.clear, *sources, self.save
        hbox((self.headline, 1), Flow(*controls), parent=self._bar, margins=(12, 4, 12, 4))
        vbox(self._bar, (self._stack, 1), parent=self, spacing=0)
        self.setFocusProxy(self.choose)
        self.case.form.comes_after = self.choose

        for signal in (document.model_changed, document.stale_changed, document.settings_changed):
            signal.connect(self._refresh)
        document.filter_changed.connect(self._refresh)
        self.file.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        model, reading = self._document.model, self.file.reading
        self._bar.setVisible(model is not None)
        if model is None:
            self._stack.setCurrentWidget(self.empty)
            return
        self._stack.setCurrentWidget(self.file if reading else self.case)
        predictions = self.file.rows.predictions
        self.clear.setVisible(reading is None)
        self.back.setVisible(reading is not None)
        focus, is_own = self._document.focus, self.file.is_own
        self.own_rows.setVisible(focus is not None and not is_own)
        self.ranked.setVisible(focus is not None and reading is not None and not is_own)
        self.filtered.setVisible(is_own and self._document.row_filter is not None)
        self.save.setText("Save Call List…" if self.file.is_ranked else "Save As…")
        shows_test_rows = self.file.shows_test_rows
        self.test_rows.setVisible(self._document.test_table is not None and not shows_test_rows)
        self.save.setVisible(reading is not None)
        self.save.setEnabled(predictions is not None)
        self.sheet.setVisible(reading is not None and len(reading.sheets) > 1)
        headline = f"Predict {model.tree.schema.target.name} for one case"
        if reading is not None:
            self.sheet.clear()
            self.sheet.addItems(reading.sheets)
            self.sheet.setCurrentText(reading.options.sheet or "")
            rows = counted(reading.table.row_count, "row")
            name = (
                "This table" if is_own else reading.path.name if reading.path else "The test file"
            )
            headline = f"{name}: {rows} {'' if predictions else 'not '}predicted"
            if predictions and self.file.is_ranked:
                ranked = f"{counted(len(predictions.nodes), 'row')} ranked by “{focus}”"
                headline = ranked if is_own else f"{name}: {ranked}"
        stale = self._document.stale
        self.headline.setText(f"The tree is out of date. {headline}" if stale else headline)
        with_role(self.headline, "warning" if stale else "strong")

    def _read_sheet(self, sheet: str) -> None:
        if self.file.reading and self.file.reading.path:
            self.file.read(self.file.reading.path, sheet)
