"""A weight for each class of the target, set by hand."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from core.model.datasets import classes_of
from core.model.settings import Task
from core.support.errors import GainwoodError
from gui.document.document import Document
from gui.style.theme import scaled

Weights = tuple[tuple[str, float], ...]


class ClassWeights(QTableWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(0, 2)
        self._table = document.table
        self._weights = dict(document.settings.class_weights)
        self._task: Task | None = None
        self.setAccessibleName("Class weights")
        self.setToolTip("How many rows each row of a class counts as.")
        self.setHorizontalHeaderLabels(["Class", "Weight"])
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(scaled(26))
        self.setFixedHeight(scaled(110))
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)

    def set_weights(self, weights: Weights) -> None:
        self._weights, self._task = dict(weights), None

    def list_classes(self, task: Task) -> None:
        if task is self._task:
            return
        self._task = task
        classes = self._classes(task)
        self.setRowCount(len(classes))
        for row, label in enumerate(classes):
            name = QTableWidgetItem(label)
            name.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.setItem(row, 0, name)
            self.setItem(row, 1, QTableWidgetItem(f"{self._weights.get(label, 1):.12g}"))

    def pairs(self) -> Weights:
        """The classes whose weight is not 1."""
        self.setCurrentCell(-1, -1)  # ends any typing
        pairs = []
        for row in range(self.rowCount()):
            label, text = (self.model().index(row, column).data() for column in (0, 1))
            weight, is_number = self.locale().c().toDouble(text.replace(",", "."))
            if not (is_number and 1e-6 <= weight <= 1e6):
                raise GainwoodError(
                    f"The weight of “{label}” must be a number from 0.000001 to 1000000."
                )
            if weight != 1:
                pairs.append((label, weight))
        return tuple(pairs)

    def _classes(self, task: Task) -> tuple[str, ...]:
        target = self._table.target if self._table else None
        try:
            return classes_of(target, task)[0] if target else ()
        except GainwoodError:  # training will say what is wrong with the target
            return ()
