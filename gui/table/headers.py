"""The headers paint themselves, since Qt's own ask every row whether it is selected."""

from weakref import WeakKeyDictionary

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from core.table.column import Column, Kind, Role
from core.table.editing.distribution import MOST_BARS, bars
from gui.style.style_sheet import blend
from gui.style.theme import colours, follow_theme, font, scaled, theme
from gui.table.cells import ONE_LINE, PADDING, one_line
from gui.table.column_words import kind_and_blanks
from gui.table.model import Mark, TableModel
from gui.table.swatches import value_colour

HEADER_HEIGHT, NAME_HEIGHT, ROW_HEIGHT = 40, 24, 24
_BARS_WIDTH, _BAR_STEP, _BARS_HEIGHT, _ARROW_ROOM, _GRIP = 30, 5, 12, 20, 4
_MARK_ROOM = 12
_MARK_STROKES = {
    Mark.HELD_OUT: [[(-4, 0), (0, -4), (4, 0), (0, 4), (-4, 0)]],
    Mark.RIGHT: [[(-4, 0), (-1, 3), (4, -3)]],
    Mark.WRONG: [[(-3, -3), (3, 3)], [(-3, 3), (3, -3)]],
}
_ELIDE = Qt.TextElideMode.ElideRight


class _Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, model: TableModel, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self._model = model
        self.setSectionsClickable(True)
        self.setHighlightSections(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def _restyle(self) -> None:
        self._small, self._bold = font(11), font(13, bold=True)

    def _is_touched(self, section: int) -> bool:
        """Whether a selected cell lies in the section."""
        across = self.orientation() is Qt.Orientation.Horizontal
        return any(
            part.left() <= section <= part.right()
            if across
            else part.top() <= section <= part.bottom()
            for part in self.selectionModel().selection().toList()
        )


class RowHeader(_Header):
    """Shows each row's number in the table, wherever a sort or a filter has put it."""

    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, model, parent)
        self.setAccessibleName("Row numbers")
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(ROW_HEIGHT)
        follow_theme(self._restyle)

    def _restyle(self) -> None:
        super()._restyle()
        self.setDefaultSectionSize(scaled(ROW_HEIGHT))

    def sizeHint(self) -> QSize:
        widest = f"{max(self._model.table.row_count, 99):,}"
        width = QFontMetrics(self._small).horizontalAdvance(widest) + 2 * PADDING
        return QSize(width + scaled(_MARK_ROOM) * (self._model.marks is not None), ROW_HEIGHT)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        scheme, row, touched = colours(), self._model.row_at(section), self._is_touched(section)
        painter.fillRect(rect, scheme.accent_soft if touched else scheme.window)
        painter.setFont(self._small)
        painter.setPen(scheme.accent if touched else scheme.muted)
        painter.drawText(
            rect.adjusted(0, 0, -PADDING, 0),
            ONE_LINE | int(Qt.AlignmentFlag.AlignRight),
            "+" if row is None else f"{row + 1:,}",
        )
        mark = self._model.mark_of(row)
        if strokes := _MARK_STROKES.get(mark):
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(rect.left() + scaled(11), rect.center().y() + 1)
            painter.scale(theme().scale, theme().scale)
            painter.setPen(QPen(scheme.danger if mark is Mark.WRONG else scheme.accent, 1.7))
            for stroke in strokes:
                painter.drawPolyline([QPointF(*point) for point in stroke])
            painter.restore()


class ColumnHeader(_Header):
    """Shows each column's name, kind, blanks and distribution, and an arrow for its menu."""

    menu_wanted = Signal(int, QPoint)

    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, model, parent)
        self.setAccessibleName("Column headers")
        self.setMinimumSectionSize(40)
        self.setDefaultSectionSize(120)
        self.setMouseTracking(True)
        follow_theme(self._restyle)
        self._bars: WeakKeyDictionary[Column, list[float]] = WeakKeyDictionary()
        self._hovered = -1

    def sizeHint(self) -> QSize:
        return QSize(self.defaultSectionSize(), scaled(HEADER_HEIGHT))

    def width_for(self, column: Column) -> int:
        name = QFontMetrics(self._bold).horizontalAdvance(one_line(column.name))
        facts = QFontMetrics(self._small).horizontalAdvance(kind_and_blanks(column))
        return PADDING + max(name + _ARROW_ROOM + 2, facts + self._bars_width(column) + 6 + PADDING)

    def section_rect(self, section: int) -> QRect:
        left = self.sectionViewportPosition(section)
        return QRect(left, 0, self.sectionSize(section), scaled(HEADER_HEIGHT))

    def reveal(self, section: int) -> None:
        """Scroll sideways only."""
        view = self.parentWidget()
        assert isinstance(view, QTableView)
        for _ in range(2):  # scrolling fits the columns that come into sight, which moves it
            rect, bar = self.section_rect(section), view.horizontalScrollBar()
            bar.setValue(bar.value() + min(rect.left(), max(0, rect.right() + 1 - self.width())))

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        scheme, column = colours(), self._model.column_at(section)
        marked = column is not None and column.name == self._model.document.highlighted_column
        touched = marked or self._is_touched(section)
        painter.fillRect(rect, scheme.accent_soft if touched else scheme.window)
        painter.fillRect(rect.right(), rect.top(), 1, rect.height(), scheme.border)
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, scheme.border)
        if column is None:
            painter.setFont(self.font())
            painter.setPen(scheme.accent if section == self._hovered else scheme.muted)
            painter.drawText(rect, int(Qt.AlignmentFlag.AlignCenter), "+ Column")
            return
        ink = {Role.INPUT: scheme.text, Role.TARGET: scheme.accent}.get(column.role, scheme.muted)
        name = QRect(rect.left() + PADDING, 3, rect.width() - PADDING - _ARROW_ROOM, scaled(18))
        painter.setFont(self._bold)
        _draw_elided(painter, name, one_line(column.name), ink)
        facts = QRect(name.left(), scaled(21), rect.width() - 2 * PADDING, scaled(15))
        kind_width = QFontMetrics(self._small).horizontalAdvance(column.kind)
        if facts.width() > self._bars_width(column) + kind_width:
            facts.adjust(0, 0, -self._bars_width(column) - 2, 0)
            self._paint_bars(painter, column, facts.right() + 5, scaled(33))
        painter.setFont(self._small)
        facts_ink = scheme.warning if len(column.flagged) else scheme.muted
        _draw_elided(painter, facts, kind_and_blanks(column), facts_ink)
        self._paint_arrow(painter, QPointF(rect.right() - 11, scaled(13)), column, section)

    def _heights(self, column: Column) -> list[float]:
        if column not in self._bars:
            self._bars[column] = bars(column).tolist()
        return self._bars[column]

    def _bars_width(self, column: Column) -> int:
        count = len(self._heights(column))
        return count * min(_BAR_STEP, _BARS_WIDTH // max(1, count))

    def _paint_bars(self, painter: QPainter, column: Column, left: float, floor: float) -> None:
        heights, scheme = self._heights(column), colours()
        step = self._bars_width(column) // max(1, len(heights))
        is_label = column.kind is Kind.CATEGORY and column.label_count <= MOST_BARS
        plain = blend(scheme.window, scheme.muted, 0.3 if column.role is Role.IGNORED else 0.55)
        for code, share in enumerate(heights):
            height = max(1, round(share * _BARS_HEIGHT)) if share else 0
            colour = value_colour(self._model.document, column, code) if is_label else None
            bar = QRectF(left + code * step, floor - height, step - 1, height)
            painter.fillRect(bar, colour or plain)

    def _paint_arrow(self, painter: QPainter, at: QPointF, column: Column, section: int) -> None:
        sort = self._model.sorting
        is_sorted = sort is not None and sort.name == column.name
        if not is_sorted and section != self._hovered:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colours().accent if is_sorted else colours().muted, 1.5))
        down = -1 if sort and is_sorted and not sort.descending else 1
        tip = at + QPointF(0, down * (4.5 if is_sorted else 2))
        painter.drawPolyline(
            [tip + QPointF(-3.5, -3.5 * down), tip, tip + QPointF(3.5, -3.5 * down)]
        )
        if is_sorted:
            painter.drawLine(tip, tip - QPointF(0, 9 * down))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        section = self.logicalIndexAt(point)
        rect = self.section_rect(section)
        on_arrow = _GRIP < rect.right() - point.x() < _ARROW_ROOM and point.y() < scaled(
            NAME_HEIGHT
        )
        is_left = event.button() is Qt.MouseButton.LeftButton
        if is_left and on_arrow and self._model.column_at(section) is not None:
            self.menu_wanted.emit(section, self.mapToGlobal(rect.bottomLeft()))
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.logicalIndexAt(event.position().toPoint()))
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(-1)
        super().leaveEvent(event)

    def _hover(self, section: int) -> None:
        if section != self._hovered:
            self._hovered = section
            self.viewport().update()


def _draw_elided(painter: QPainter, rect: QRect, text: str, colour: QColor) -> None:
    painter.setPen(colour)
    painter.drawText(rect, ONE_LINE, painter.fontMetrics().elidedText(text, _ELIDE, rect.width()))
