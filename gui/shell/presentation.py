"""Presentation mode: the whole screen, and text that the back row can read."""

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtWidgets import QWidget

from gui.document.document import Document
from gui.style.theme import theme

_ROOM = QSize(760, 570)  # what the views need, with text of the usual size
_LEAST_SCALE, _MOST_SCALE = 1.15, 2.0


def text_scale(screen: QSize) -> float:
    """Text grows as far as the screen allows.

    >>> text_scale(QSize(1024, 768)), text_scale(QSize(1920, 1080))
    (1.35, 1.89)
    """
    fitting = min(screen.width() / _ROOM.width(), screen.height() / _ROOM.height())
    return round(min(max(fitting, _LEAST_SCALE), _MOST_SCALE), 2)


class Presentation(QObject):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        document.presenting_changed.connect(self._follow)

    def _follow(self) -> None:
        window, on = self._window, self._document.presenting
        state, full = window.windowState(), Qt.WindowState.WindowFullScreen
        window.setWindowState(state | full if on else state & ~full)
        theme().set_scale(text_scale(window.screen().size()) if on else 1)
