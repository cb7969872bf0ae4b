"""Paints the table view's cells straight from the columns, without Qt's dozen look-ups for each."""

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from core.table.column import Role
from core.table.editing.finding import Matches
from gui.controls.item_views import Index
from gui.style.style_sheet import blend
from gui.style.theme import colours
from gui.table.column_words import is_flagged
from gui.table.model import Mark, TableModel
from gui.table.swatches import value_colour

PADDING = 8
SWATCH_ROOM = 15
MOST_SHOWN_CHARACTERS = 200
ONE_LINE = int(Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextSingleLine)
_SELECTED, _FOCUSED = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus
_ELIDE = Qt.TextElideMode.ElideRight


class CellDelegate(QStyledItemDelegate):
    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model
        self.matches: Matches | None = None

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        scheme, rect, state = colours(), option.rect, option.state
        place, position = index.row(), index.column()
        column, row = self._model.column_at(position), self._model.row_at(place)
        flagged = column is not None and row is not None and is_flagged(column, row)
        mark = self._model.mark_of(row)
        if self.matches and self.matches.holds(place, position):
            painter.fillRect(rect, blend(scheme.surface, scheme.accent, 0.3))
        elif state & _SELECTED:
            painter.fillRect(rect, scheme.accent_soft)
        elif flagged:
            painter.fillRect(rect, scheme.warning_soft)
        elif mark >= Mark.HELD_OUT:
            painter.fillRect(rect, blend(scheme.surface, scheme.text, 0.07))

        if column is not None and row is not None and (text := column.cell(row)):
            room = rect.adjusted(PADDING, 0, -PADDING // 2, 0)
            role = column.role
            if role is Role.TARGET and (
                colour := value_colour(self._model.document, column, column.values[row].item())
            ):
                painter.fillRect(room.left(), room.center().y() - 4, 9, 9, colour)
                room.adjust(SWATCH_ROOM, 0, 0, 0)
            quiet = scheme.muted if role is Role.IGNORED or mark is Mark.UNUSED else scheme.text
            painter.setPen(scheme.warning if flagged else quiet)
            text = one_line(text)
            painter.drawText(
                room, ONE_LINE, painter.fontMetrics().elidedText(text, _ELIDE, room.width())
            )
        if flagged or state & _FOCUSED:
            painter.save()
            if flagged:  # a corner mark, so that colour is not the only sign
                corner = rect.topRight() + QPoint(1, 0)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(scheme.warning)
                painter.drawPolygon([corner, corner - QPoint(7, 0), corner + QPoint(0, 7)])
            if state & _FOCUSED:
                painter.setPen(QPen(scheme.accent, 2, j=Qt.PenJoinStyle.MiterJoin))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(QRectF(rect).adjusted(1, 1, -1, -1))
            painter.restore()


def one_line(text: str) -> str:
    return text[:MOST_SHOWN_CHARACTERS].replace("\n", " ¶ ")
