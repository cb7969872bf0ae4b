"""How the cells of the rules and of predicted rows are painted."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from gui.controls.item_views import LEFT, Index
from gui.style.theme import colours

PADDING = 8  # as the header's
ROW_HEIGHT = 26
SWATCH_ROLE = Qt.ItemDataRole.UserRole  # a class colour, as hex
_SWATCH, _SWATCH_ROOM = 10, 16
_ROLE = Qt.ItemDataRole


class CellPainter(QStyledItemDelegate):
    """Text in line with its heading, after a class colour that selection does not tint."""

    def __init__(self, wrapping_column: int | None = None) -> None:
        super().__init__()
        self.wrapping_column = wrapping_column

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        scheme, area = colours(), option.rect.adjusted(PADDING, 0, -PADDING, 0)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, scheme.accent_soft)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(
                QRect(option.rect.bottomLeft(), option.rect.bottomRight()), scheme.accent
            )
        if colour := index.data(SWATCH_ROLE):
            painter.fillRect(area.left(), area.center().y() - 4, _SWATCH, _SWATCH, QColor(colour))
            area.setLeft(area.left() + _SWATCH_ROOM)
        painter.setFont(index.data(_ROLE.FontRole) or option.font)
        painter.setPen(index.data(_ROLE.ForegroundRole) or scheme.text)
        text, flags = index.data(), int(index.data(_ROLE.TextAlignmentRole) or LEFT)
        if index.column() == self.wrapping_column:
            flags |= Qt.TextFlag.TextWordWrap
        else:
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, flags, text)
        painter.restore()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        metrics = QFontMetrics(index.data(_ROLE.FontRole) or option.font)
        swatch = _SWATCH_ROOM if index.data(SWATCH_ROLE) else 0
        return QSize(
            metrics.horizontalAdvance(index.data()) + swatch + 2 * PADDING + 1, metrics.height()
        )
