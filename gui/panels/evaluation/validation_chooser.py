"""Chooses the rows that test the tree: folds, a hold-out share or a separate file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from core.files.reading import READABLE_SUFFIXES, ReadOptions, read_table
from core.model.settings import Validation
from core.support.progress import Progress
from core.support.wording import counted
from core.table.contradictions import Contradiction, settled
from core.table.editing.edits import with_columns
from core.table.table import Table
from core.tree.schema import given_features
from gui.controls import file_dialogs, questions
from gui.controls.buttons import push_button
from gui.controls.layouts import hbox
from gui.controls.widgets import plain_label, plain_tip
from gui.document.document import Document

_CHOICES = {
    Validation.AUTO: "Automatic",
    Validation.FOLDS: "Cross-validation",
    Validation.HOLD_OUT: "Hold-out",
    Validation.SET_ASIDE: "Rows set aside",
    Validation.TEST_FILE: "Test file",
    Validation.NONE: "None",
}
_HELP = (
    "Which rows test the tree. Automatic uses cross-validation, or a hold-out share once the "
    "table is large. Rows set aside are kept from the tree itself, so they also score the changes "
    "that you make by hand."
)


class ValidationChooser(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.kind = QComboBox()
        self.kind.addItems(list(_CHOICES.values()))
        self.folds = QSpinBox(minimum=2, maximum=100, suffix=" folds")
        self.share = QSpinBox(minimum=1, maximum=90, suffix="% of rows")
        self.share.setSingleStep(5)
        for box in self.folds, self.share:
            box.setKeyboardTracking(False)  # or each digit typed would train
        self.file = push_button("", self._choose_file)
        layout = hbox(plain_label("Validation", "muted"), parent=self)
        for widget, name, about in (
            (self.kind, "Validation", _HELP),
            (self.folds, "Folds", "Each part of the rows is tested once, by a tree of the rest."),
            (self.share, "Hold-out share", "These rows are tested by a tree of the rest."),
            (self.file, "Test file", "Choose a file with the same columns, the target included."),
        ):
            widget.setAccessibleName(name)
            widget.setToolTip(plain_tip(about))
            layout.addWidget(widget)
        self.kind.activated.connect(self._choose_kind)
        self.folds.valueChanged.connect(lambda folds: self._change(folds=folds))
        self.share.valueChanged.connect(lambda share: self._change(hold_out=share / 100))
        document.settings_changed.connect(self._show_settings)
        self._show_settings()

    def _show_settings(self) -> None:
        settings, test_table = self._document.settings, self._document.test_table
        with QSignalBlocker(self.folds), QSignalBlocker(self.share):
            self.folds.setValue(settings.folds)
            self.share.setValue(round(settings.hold_out * 100))
        self.kind.setCurrentText(_CHOICES[settings.validation])
        self.folds.setVisible(settings.validation is Validation.FOLDS)
        self.share.setVisible(settings.validation in (Validation.HOLD_OUT, Validation.SET_ASIDE))
        self.file.setVisible(settings.validation is Validation.TEST_FILE)
        chosen = "" if test_table is None else f"{counted(test_table.row_count, 'row')} · "
        self.file.setText(f"{chosen}Choose…")

    def _choose_kind(self, place: int) -> None:
        validation = list(_CHOICES)[place]
        if validation is Validation.TEST_FILE and self._document.test_table is None:
            self._choose_file()
        else:
            self._change(validation=validation)

    def _choose_file(self) -> None:
        self._show_settings()  # the choice stands only once the file has been read
        patterns = " ".join(f"*{suffix}" for suffix in READABLE_SUFFIXES)
        path = file_dialogs.ask_open_path(self, "Choose a Test File", f"Tables ({patterns})")
        if path is None:
            return
        model = self._document.model
        needed = given_features((*model.tree.asked, model.tree.schema.target)) if model else ()
        options = ReadOptions(needed_columns=tuple(feature.name for feature in needed))
        self._use(lambda progress: read_table(path, options, progress).table, path.name)

    def _use(self, read: Callable[[Progress], Table], name: str) -> None:
        """Take a table for the test file, unless the tree cannot be scored on it."""
        table, model = self._document.table, self._document.model

        def work(progress: Progress) -> tuple[Table, Contradiction | None]:
            from core.model.scheme import folds_of_test_file

            test_table = read(progress)
            try:
                if model is not None and (trained_on := model.table or table):
                    folds_of_test_file(model.fit, trained_on, test_table, model.settings.where)
            except Contradiction as contradiction:
                return test_table, contradiction
            return test_table, None

        def done(outcome: tuple[Table, Contradiction | None]) -> None:
            test_table, doubt = outcome
            if self._document.table is not table:
                return
            if doubt is None:
                self._document.set_test_table(test_table)
                self._change(validation=Validation.TEST_FILE)
                return
            values = {meaning: value for value, meaning in doubt.readings.items()}
            if meaning := questions.ask(self, doubt.problem, "Which is meant?", list(values)):
                settle = partial(settled, test_table.column(doubt.column), doubt.choice)
                self._use(lambda _: with_columns(test_table, [settle(values[meaning])]), name)

        self._document.jobs.start("test file", work, done, f"Reading {name}")

    def _change(self, **changes: Any) -> None:
        document = self._document
        document.set_settings(replace(document.settings, **changes))
        model = document.model
        by_hand = model is not None and (model.hand_edited or model.stepping)
        if document.stale and not by_hand and not document.retrain_on_edit:
            document.train()
