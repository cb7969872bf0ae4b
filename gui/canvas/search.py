"""The search field above the canvas."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from core.support.progress import Progress
from core.support.wording import counted
from gui.canvas.matching import matching_nodes
from gui.document.document import Document
from gui.style.theme import follow_theme, scaled

_JOB = "canvas search"


class SearchField(QLineEdit):
    found_changed = Signal()
    stepped_to = Signal(int)
    left = Signal()

    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.found: np.ndarray | None = None  # a mask over the document's tree
        self._order: list[int] = []
        self._place: int | None = None
        self._step_when_found = False
        self.setObjectName("tree_search")
        self.setAccessibleName("Search the tree")
        self.setPlaceholderText("Find")
        self.setToolTip("Find a column, a value or a class. Enter goes to the next match.")
        self.setClearButtonEnabled(True)
        self.textChanged.connect(self._search)
        document.model_changed.connect(self._search)
        document.opened.connect(self.clear)
        document.presenting_changed.connect(self._make_room)
        follow_theme(self._restyle)

    def _make_room(self) -> None:
        """In a presentation the legend needs the room, until a search is asked for."""
        self.setHidden(self.document.presenting and not self.text())

    def _restyle(self) -> None:
        self.setFixedHeight(scaled(26))
        self.setMinimumWidth(scaled(56))
        self.setMaximumWidth(scaled(150))

    def tally(self) -> str:
        if self.found is None:
            return ""
        if self._place is not None:
            return f"{self._place + 1:,} of {len(self._order):,}"
        return counted(len(self._order), "match", "matches") if self._order else "No match"

    def _search(self) -> None:
        model, query, was_found = self.document.model, self.text().strip(), self.found
        self.found, self._order, self._place, self._step_when_found = None, [], None, False
        if was_found is not None:
            self.found_changed.emit()
        if model is None or not query:
            self.document.jobs.cancel(_JOB)
            return

        def work(progress: Progress) -> tuple[np.ndarray, list[int]]:
            found = matching_nodes(model.tree, query, progress)
            nodes = np.flatnonzero(found)
            return found, nodes[np.argsort(-model.tree.rows[nodes], kind="stable")].tolist()

        self.document.jobs.start(_JOB, work, self._show, "Searching the tree")

    def _show(self, result: tuple[np.ndarray, list[int]]) -> None:
        self.found, self._order = result
        self.found_changed.emit()
        if self._step_when_found:
            self._step(1)

    def _step(self, by: int) -> None:
        """Go to another match. Those with the most rows come first."""
        self._step_when_found = self.found is None
        if self._order:
            start = min(by, 0) if self._place is None else self._place + by
            self._place = start % len(self._order)
            self.found_changed.emit()
            self.stepped_to.emit(self._order[self._place])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif event.key() == Qt.Key.Key_Escape:
            self.clear()
            self.left.emit()
        else:
            super().keyPressEvent(event)
