"""Chooses the class of interest."""

from PySide6.QtWidgets import QComboBox, QWidget

from core.model.methods import LEAST_ROWS_TO_TUNE
from core.support.wording import shortened
from gui.controls.layouts import hbox
from gui.controls.widgets import plain_label, plain_tip
from gui.document.document import FOCUS_HELP, Document


class FocusChooser(QWidget):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self._choices: tuple[str | None, ...] = ()
        self.box = QComboBox(minimumContentsLength=4)
        self.box.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.box.setAccessibleName("Focus class")
        self.box.setToolTip(plain_tip(FOCUS_HELP))
        self.box.activated.connect(lambda place: document.set_focus(self._choices[place]))
        hbox(plain_label("Focus", "muted"), self.box, parent=self)
        document.model_changed.connect(self._show_focus)
        self._show_focus()

    @property
    def is_of_use(self) -> bool:
        """A book's table is too small for rates. The target's menu still offers it a focus."""
        model = self._document.model
        if model is None or model.tree.schema.is_regression:
            return False
        is_large = bool(model.tree.rows[0] >= LEAST_ROWS_TO_TUNE)
        return is_large or self._document.settings.focus is not None

    def _show_focus(self) -> None:
        model = self._document.model
        classes = model.tree.schema.classes if model else ()
        if self._choices != (None, *classes):
            self._choices = (None, *classes)
            self.box.clear()
            self.box.addItems(["None", *(shortened(label, 60) for label in classes)])
            self.box.view().setMinimumWidth(self.box.view().sizeHintForColumn(0) + 30)
        focus = model.tree.focus if model else None
        self.box.setCurrentIndex(focus.index + 1 if focus else 0)
