"""A cell that contradicts training, with a button for each way to read its column."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.table.contradictions import Contradiction
from gui.controls.buttons import push_button
from gui.controls.layouts import Flow, Stretch, vbox
from gui.panels.paragraph import Paragraph


class ReadingChoice(QWidget):
    chosen = Signal(str, str, str)  # the column's name, the choice and its value

    def __init__(self) -> None:
        super().__init__()
        self._contradiction: Contradiction | None = None
        self.problem = Paragraph("warning")
        self.buttons = [push_button("", partial(self._choose, place)) for place in (0, 1)]
        vbox(self.problem, Flow(*self.buttons), Stretch(), parent=self)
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
