"""A cell that contradicts training, with a button for each way to read its column."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from gui.panels.paragraph import Paragraph

if TYPE_CHECKING:
    from core.table.contradictions import Contradiction


class ReadingChoice(QWidget):
    chosen = Signal(str, str, str)  # the column's name, the choice and its value

    def __init__(self) -> None:
        super().__init__()
        self._contradiction: Contradiction | None = None
        self.problem = Paragraph("warning")
        self.buttons = QPushButton(), QPushButton()
        row = QHBoxLayout()
        for place, button in enumerate(self.buttons):
            button.clicked.connect(partial(self._choose, place))
            row.addWidget(button)
        row.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.problem)
        layout.addLayout(row)
        self.hide()

    def offer(self, contradiction: Contradiction | None) -> None:
        self._contradiction = contradiction
        self.setVisible(contradiction is not None)
        if contradiction:
            self.problem.say(f"{contradiction.problem} How is the column meant?")
            for button, meaning in zip(self.buttons, contradiction.readings.values(), strict=True):
                button.setText(meaning)

    def _choose(self, place: int) -> None:
        if found := self._contradiction:
            self.chosen.emit(found.column, found.choice, list(found.readings)[place])
