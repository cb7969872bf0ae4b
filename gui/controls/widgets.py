"""Small widgets that every view uses. All of them show users' text as text, never as markup."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TypeVar

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QLabel, QToolTip, QWidget

from gui.controls.layouts import Stretch, vbox

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
_NO_ROWS = QColor(128, 138, 155, 70)  # translucent, so that it suits any background
_LONG_TIP = 70  # characters; Qt wraps rich text far too narrowly, so shorter tips are not wrapped


def with_role(widget: AnyWidget, role: str) -> AnyWidget:
    """Give a widget one of the style sheet's looks, at any time."""
    widget.setProperty("role", role)
    if not isinstance(widget, QAbstractButton | QFrame):  # which paint their own backgrounds
        widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget


def plain_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    label.setProperty("role", role)
    return label


def plain_tip(text: str) -> str:
    """A tooltip that shows `text` as it is."""
    if not text:
        return ""
    wrap = "pre-wrap" if max(map(len, text.split("\n"))) > _LONG_TIP else "pre"
    return f'<p style="white-space:{wrap}">{escape(text)}</p>'


def no_mnemonic(text: str) -> str:
    """Text for a button, tab or menu item, where `&` would otherwise mark a shortcut."""
    return text.replace("&", "&&")


class ElidedLabel(QLabel):
    """One line that is shortened to fit, and then whole in its tooltip."""

    def __init__(self, text: str = "", role: str = "", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(self.foregroundRole()))
            painter.drawText(self.contentsRect(), self.alignment(), self._shortened())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._shortened() != self.text():
            QToolTip.showText(event.globalPos(), plain_tip(self.text()) + self.toolTip(), self)
            return True
        return super().event(event)

    def _shortened(self) -> str:
        room = self.contentsRect().width() + 1  # the size hint rounds the text's width down
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room)


class EmptyState(QWidget):
    """Stands where there is nothing to show yet, and says what to do next."""

    def __init__(self, title: str, hint: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.title = plain_label(title, "title", wrap=True)
        self.hint = plain_label(hint, "muted", wrap=True)
        for label in (self.title, self.hint):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        vbox(Stretch(), self.title, self.hint, Stretch(), parent=self, margins=(24, 8, 24, 8))

    def set_text(self, title: str, hint: str) -> None:
        self.title.setText(title)
        self.hint.setText(hint)


class ClassBar(QWidget):
    """The classes' shares side by side. It is hidden while there are none."""

    def __init__(self, height: int, margin: int = 0) -> None:
        super().__init__()
        self.setFixedHeight(height + 2 * margin)
        self._margin = margin
        self._counts: Sequence[float] = ()
        self._colours: Sequence[str] = ()

    def show_counts(self, counts: Sequence[float], class_colours: Sequence[str]) -> None:
        self._counts, self._colours = counts, class_colours
        self.setVisible(any(counts))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.rect().adjusted(0, self._margin, 0, -self._margin)
        with QPainter(self) as painter:
            paint_class_bar(painter, area, self._counts, self._colours)


def paint_class_bar(
    painter: QPainter,
    rect: QRect | QRectF,
    counts: Iterable[float],
    colours: Sequence[str | QColor],
) -> None:
    """Fill `rect` with one stretch per class, as long as its share of `counts`."""
    area = QRectF(rect)
    sizes = [float(count) for count in counts]
    total = sum(sizes)
    if total <= 0:
        painter.fillRect(area, _NO_ROWS)
        return
    left = area.left()
    for size, colour in zip(sizes, colours, strict=False):
        if size:
            width = area.width() * size / total
            painter.fillRect(QRectF(left, area.top(), width, area.height()), QColor(colour))
            left += width
