"""Lines of worked arithmetic, each with its own help."""

import re
from collections.abc import Sequence

from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from core.explanation.arithmetic import Line
from gui.controls.layouts import vbox
from gui.controls.widgets import plain_label, plain_tip
from gui.style.theme import follow_theme, font

_SPACE_INSIDE_A_TERM = re.compile(r"(?<![:,]) (?![−+=≈÷] )")


class FormulaLines(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._labels: list[QLabel] = []
        self._layout = vbox(parent=self, spacing=5)
        self._lines: Sequence[Line] = ()
        follow_theme(self._restyle)

    def _restyle(self) -> None:
        for label, line in zip(self._labels, self._lines, strict=False):
            label.setFont(font(13, bold=line.is_result))

    def show_lines(self, lines: Sequence[Line]) -> None:
        while len(self._labels) < len(lines):
            label = plain_label(wrap=True)
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self._labels.append(label)
            self._layout.addWidget(label)
        for label, line in zip(self._labels, lines, strict=False):
            label.setText(_SPACE_INSIDE_A_TERM.sub("\N{NO-BREAK SPACE}", line.formula))
            label.setToolTip(plain_tip(line.help))
        self._lines = lines
        self._restyle()
        for place, label in enumerate(self._labels):
            label.setVisible(place < len(lines))
        self.setVisible(bool(lines))
