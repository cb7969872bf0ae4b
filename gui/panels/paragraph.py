"""A label for running text in a narrow panel."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy

from core.support.wording import shortened
from gui.controls.widgets import plain_tip

_LONG_WORD = re.compile(r"[^\s-]{24}(?=\S)")
_MAY_BREAK = "\N{ZERO WIDTH SPACE}"
_MOST_LETTERS = 1500  # a group of thousands of values would take seconds to lay out


class Paragraph(QLabel):
    """Wraps even inside long words, never widens its panel, and takes no room when empty."""

    def __init__(self, role: str = "", help: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setToolTip(plain_tip(help))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setWordWrap(True)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(_LONG_WORD.sub(rf"\g<0>{_MAY_BREAK}", shortened(text, _MOST_LETTERS)))
        self.setVisible(bool(text))
