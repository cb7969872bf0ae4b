"""The field in which a cell or a column's name is typed."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from gui.style.theme import colours

_KEY = Qt.Key
_LEAVING_KEYS = {
    _KEY.Key_Return, _KEY.Key_Enter, _KEY.Key_Tab, _KEY.Key_Backtab, _KEY.Key_Up, _KEY.Key_Down,
}  # fmt: skip
_SIDEWAYS_KEYS = {_KEY.Key_Left, _KEY.Key_Right}
_LONGEST_TEXT = 2**24  # the default of 32,767 would silently cut a longer cell


class LineEditor(QLineEdit):
    """Offers to complete a label, and is left by the same keys as a spreadsheet's cell."""

    finished = Signal(object)  # with the key that leads on, or None
    cancelled = Signal()
    offered = Signal()

    def __init__(self, parent: QWidget, labels: Sequence[str] = ()) -> None:
        super().__init__(parent)
        self.setMaxLength(_LONGEST_TEXT)
        self.typed_over = False  # then Left and Right leave the cell, rather than move in it
        self._labels = labels
        self._completion: str | None = None
        self._is_over = False
        self.textEdited.connect(self._complete)

    def finish(self, key: QKeyEvent | None = None) -> None:
        if not self._is_over:
            self._is_over = True
            self.finished.emit(key)

    def event(self, event: QEvent) -> bool:
        # Not in `keyPressEvent`, which Tab never reaches.
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return super().event(event)
        key, modifiers = event.key(), event.modifiers()
        is_plain = not modifiers & ~Qt.KeyboardModifier.KeypadModifier
        if key == _KEY.Key_Escape:
            self._is_over = True
            self.cancelled.emit()
        elif key == _KEY.Key_F2:
            self.typed_over = False
            self.end(False)
        elif key == _KEY.Key_End and is_plain and (label := self._offer()):
            self.setText(label)
            self._completion = None
        elif key in _LEAVING_KEYS or (key in _SIDEWAYS_KEYS and self.typed_over and is_plain):
            self.finish(event)
        else:
            super().event(event)
        event.accept()
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.typed_over = False
        super().mousePressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        stays = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
        if event.reason() not in stays:
            self.finish()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if label := self._offer():
            with QPainter(self) as painter:
                painter.setPen(colours().muted)
                area = self.rect().adjusted(self.cursorRect().center().x() + 1, 0, -2, 0)
                rest = label[len(self.text()) :]
                painter.drawText(
                    area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, rest
                )

    def _offer(self) -> str | None:
        """The label that End would accept. It is only painted, and never part of the text."""
        return self._completion if self.cursorPosition() == _units(self.text()) else None

    def _complete(self, typed: str) -> None:
        self._completion = completion(typed, self._labels)
        if self._completion:
            self.offered.emit()


def completion(typed: str, labels: Sequence[str]) -> str | None:
    """The one label that begins so. A number is left alone: 3 is not the start of 3+."""
    if not typed.strip() or typed[-1].isdigit():
        return None
    start = typed.lower()
    fitting = [label for label in labels if label[: len(typed)].lower() == start]
    return fitting[0] if len(fitting) == 1 and len(fitting[0]) > len(typed) else None


def _units(text: str) -> int:
    """Qt counts text in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2
