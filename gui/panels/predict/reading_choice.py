"""A cell that contradicts training, with a button for each way to read its column."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gui.controls.buttons import push_button
from gui.controls.layouts import hbox, vbox
from gui.panels.paragraph import Paragraph

if TYPE_CHECKING:
    from core.table.contradictions import Contradiction


class ReadingChoice(QWidget):
    chosen = Signal(str, str, str)  # the column's name, the choice and its value

    def __init__(self) -> None:
        super().__init__()
        self._contradiction: Contradiction | None = None
        self.problem = Paragraph("warning")
        self.buttons = [push_button("", partial(self._choose, place)) for place in (0, 1)]
        row = hbox(*self.buttons)
        row.addStretch()
        vbox(self.problem, row, parent=self).addStretch()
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
