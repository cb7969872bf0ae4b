"""The column list's rows: what they hold and how they look."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from core.support.wording import percent
from core.table.column import EMPTY_REASON, Column, Kind, Role
from core.table.editing.column_edits import RenameColumn
from gui.controls.widgets import plain_tip
from gui.document.document import Document
from gui.style.style_sheet import blend
from gui.style.theme import colours, follow_theme, font, scaled
from gui.table.cells import ONE_LINE, one_line
from gui.table.column_words import column_summary
from gui.table.model import ROOT, Index

ROW_HEIGHT, TICK_ROOM, MARGIN = 28, 35, 14
_ROLE = Qt.ItemDataRole
_KIND_MARKS = {Kind.CATEGORY: "abc", Kind.NUMBER: "123", Kind.DATE: "date"}
_ELIDE_END = Qt.TextElideMode.ElideRight
_RIGHT = ONE_LINE | int(Qt.AlignmentFlag.AlignRight)


class ColumnRows(QAbstractListModel):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self.columns: tuple[Column, ...] = ()
        self.gains: dict[str, float] = {}
        self.best_gain = 0.0
        self._are_shares = False
        self.longest_input_name = ""

    def show(self, columns: tuple[Column, ...]) -> None:
        names = (column.name for column in columns if column.role is Role.INPUT)
        self.longest_input_name = one_line(max(names, key=len, default=""))
        if len(columns) == len(self.columns):
            self.columns = columns
            self.dataChanged.emit(self.index(0), self.index(len(columns) - 1))
        else:
            self.beginResetModel()
            self.columns = columns
            self.endResetModel()

    def set_gains(self, gains: dict[str, float], are_shares: bool) -> None:
        self.gains, self._are_shares = gains, are_shares
        self.best_gain = max(self.gains.values(), default=0.0)

    def remark(self, column: Column) -> str:
        """What stands at the right of a column's row."""
        if column.role is Role.TARGET:
            return "target"
        if column.role is Role.IGNORED:
            return column.ignored_reason or "ignored"
        if column.role is not Role.INPUT:
            return column.role
        if column.missing == len(column):
            return EMPTY_REASON
        gain = self.gains.get(column.name)
        if gain is None:
            return ""
        gain = max(0.0, gain)  # rounding can leave it a hair below zero
        if self._are_shares:
            return percent(gain, 1)
        return f"{gain:.3g}" if 0 < self.best_gain < 0.01 else f"{gain:.3f}"

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        column = self.columns[index.row()]
        if role in (_ROLE.DisplayRole, _ROLE.EditRole):
            return column.name
        if role == _ROLE.ToolTipRole:
            return plain_tip(column_summary(column))
        if role == _ROLE.AccessibleTextRole:
            remark = column.role_reason or self.remark(column)
            return f"{column.name}, {column.kind}, {column.role}, {remark}"
        return None

    def setData(self, index: Index, value: Any, role: int = _ROLE.EditRole) -> bool:
        table = self._document.table
        if table is None or not value.strip():
            return False
        position = table.columns.index(table.column(self.columns[index.row()].name))
        self._document.edit(RenameColumn(position, value.strip()))
        return True


class ColumnRowPainter(QStyledItemDelegate):
    def __init__(self, rows: ColumnRows, parent: QWidget) -> None:
        super().__init__(parent)
        self._rows = rows
        follow_theme(self._restyle)

    def _restyle(self) -> None:
        self._plain, self._bold = font(13), font(13, bold=True)
        self._small, self._small_bold, self._tiny = font(12), font(12, bold=True), font(10)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, scaled(ROW_HEIGHT))

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        editor.setGeometry(option.rect.adjusted(TICK_ROOM - 7, 1, -6, -1))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        scheme, rect, column = colours(), option.rect, self._rows.columns[index.row()]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_background(painter, option)
        _paint_role(painter, QPointF(MARGIN + 6.5, rect.center().y() + 0.5), column.role)
        room = rect.adjusted(TICK_ROOM, 0, -MARGIN, 0)

        is_target, remark = column.role is Role.TARGET, self._rows.remark(column)
        painter.setFont(self._small_bold if is_target else self._small)
        painter.setPen(scheme.accent if is_target else scheme.muted)
        metrics = painter.fontMetrics()
        name_width = min(
            room.width() * 2 // 5, option.fontMetrics.horizontalAdvance(column.name[:40])
        )
        remark = metrics.elidedText(remark, _ELIDE_END, room.width() - name_width - 8)
        painter.drawText(room, _RIGHT, remark)
        gain = self._rows.gains.get(column.name) if column.role is Role.INPUT else None
        if gain is None or remark == EMPTY_REASON:
            room.adjust(0, 0, -metrics.horizontalAdvance(remark) - 6, 0)
        else:
            room.adjust(0, 0, -max(scaled(38), metrics.horizontalAdvance(remark) + 4), 0)
            longest_name = option.fontMetrics.horizontalAdvance(self._rows.longest_input_name)
            room = _paint_gain(painter, room, gain / (self._rows.best_gain or 1), longest_name)
        if column.role in (Role.GROUP, Role.TIME, Role.WEIGHT) and column.role_reason:
            painter.setFont(self._tiny)
            below = rect.adjusted(TICK_ROOM, scaled(14), -MARGIN, 0)
            painter.drawText(below, ONE_LINE, column.role_reason)
            room.adjust(0, 0, 0, -scaled(11))
        self._paint_name(painter, room, column)
        painter.restore()

    def _paint_name(self, painter: QPainter, room: QRect, column: Column) -> None:
        """The name, and then the kind if there is room left."""
        scheme = colours()
        painter.setFont(self._bold if column.role is Role.TARGET else self._plain)
        painter.setPen(scheme.text if column.role in (Role.INPUT, Role.TARGET) else scheme.muted)
        metrics = painter.fontMetrics()
        name = metrics.elidedText(one_line(column.name), Qt.TextElideMode.ElideMiddle, room.width())
        painter.drawText(room, ONE_LINE, name)
        room = room.adjusted(metrics.horizontalAdvance(name) + 5, 2, 0, 0)
        painter.setFont(self._tiny)
        mark = "= " * bool(column.derivation) + (
            "a<b" if column.is_ordered else _KIND_MARKS[column.kind]
        )
        if (
            column.missing < len(column)
            and painter.fontMetrics().horizontalAdvance(mark) <= room.width()
        ):
            painter.setPen(blend(scheme.surface, scheme.muted, 0.8))
            painter.drawText(room, ONE_LINE, mark)


def _paint_gain(painter: QPainter, room: QRect, share: float, longest_name: int) -> QRect:
    """Bars stand beside the names if all of these fit, or under them. Returns the room left."""
    scheme = colours()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(blend(scheme.surface, scheme.accent, 0.48))
    full = min(70, max(34, room.width() // 4))
    if longest_name + full + 6 > room.width():
        length = max(1.0, (room.width() - 6) * share)
        painter.drawRoundedRect(QRectF(room.left(), room.bottom() - 5, length, 3), 1.5, 1.5)
        return room.adjusted(0, -4, 0, 0)
    bar = QRectF(room.right() - full, room.center().y() - 3, max(1.0, full * share), 8)
    painter.drawRoundedRect(bar, 2, 2)
    return room.adjusted(0, 0, -full - 6, 0)


def _paint_background(painter: QPainter, option: QStyleOptionViewItem) -> None:
    scheme, state = colours(), QStyle.StateFlag
    fill = QColor(Qt.GlobalColor.transparent)
    if option.state & state.State_Selected:
        fill = scheme.accent_soft
    elif option.state & state.State_MouseOver:
        fill = blend(scheme.surface, scheme.text, 0.05)
    by_keyboard = (
        option.state & state.State_HasFocus and option.state & state.State_KeyboardFocusChange
    )
    painter.setPen(QPen(scheme.accent) if by_keyboard else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(fill)
    painter.drawRoundedRect(QRectF(option.rect).adjusted(6.5, 1.5, -6.5, -1.5), 5, 5)


def _paint_role(painter: QPainter, centre: QPointF, role: Role) -> None:
    scheme = colours()
    box = QRectF(centre - QPointF(6.5, 6.5), centre + QPointF(6.5, 6.5))
    painter.setBrush(scheme.accent if role is Role.INPUT else scheme.surface)
    if role is Role.TARGET:
        painter.setPen(QPen(scheme.accent, 1.5))
        painter.drawEllipse(centre, 6.2, 6.2)
        painter.setBrush(scheme.accent)
        painter.drawEllipse(centre, 2, 2)
        return
    painter.setPen(
        scheme.accent if role is Role.INPUT else blend(scheme.surface, scheme.muted, 0.62)
    )
    painter.drawRoundedRect(box, 3, 3)
    if role is Role.INPUT:
        painter.setPen(QPen(scheme.on_accent, 1.7, c=Qt.PenCapStyle.RoundCap))
        tick = [QPointF(-3.2, 0.2), QPointF(-1, 2.5), QPointF(3.3, -2.4)]
        painter.drawPolyline([centre + point for point in tick])
