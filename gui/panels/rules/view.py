"""The table of rules, whose rows grow to show long conditions whole."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from gui.controls.item_views import show_as_list
from gui.panels.rules.cells import PADDING, CellPainter
from gui.panels.rules.model import COVERAGE, NUMBER, OUTCOME, PREMISE, RulesModel
from gui.style.theme import TEXT_PIXELS, font

_ROW_HEIGHT = 26
_ROW_PADDING = 9
_SORT_ARROW = 12
_MOST_WIDTHS = {NUMBER: 90, OUTCOME: 170}
_MEASURED_ROWS = 40


class RulesView(QTableView):
    def __init__(self, rules: RulesModel) -> None:
        super().__init__()
        show_as_list(self, rules, "Rules")
        self._painter = CellPainter(PREMISE)
        self.setItemDelegate(self._painter)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(_MEASURED_ROWS)
        header.setSortIndicator(NUMBER, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        header.sortIndicatorChanged.connect(self._largest_first)
        self._sorted_by = NUMBER

        self._fitting = QTimer(self, singleShot=True, interval=0)
        self._fitting.timeout.connect(self._fit_rows_in_view)
        rules.modelReset.connect(self._fit_columns)
        self.verticalScrollBar().valueChanged.connect(self._fit_rows_in_view)
        header.sectionResized.connect(lambda: self._fitting.start())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fitting.start()

    def _largest_first(self, column: int, order: Qt.SortOrder) -> None:
        """The first click on a statistic brings the best rules to the top."""
        is_new, self._sorted_by = column != self._sorted_by, column
        if is_new and column >= COVERAGE and order is Qt.SortOrder.AscendingOrder:
            self.sortByColumn(column, Qt.SortOrder.DescendingOrder)

    def _fit_columns(self) -> None:
        header, bold = self.horizontalHeader(), QFontMetrics(font(TEXT_PIXELS, bold=True))
        for column in range(header.count()):
            if column == PREMISE:
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
                continue
            heading = bold.horizontalAdvance(self.model().headerData(column, header.orientation()))
            width = max(self.sizeHintForColumn(column), heading + 2 * PADDING + _SORT_ARROW)
            header.resizeSection(column, min(width, _MOST_WIDTHS.get(column, width)))
        self._fitting.start()

    def _fit_rows_in_view(self) -> None:
        """Only those: measuring every row of a large tree would take seconds."""
        row, model = max(self.rowAt(0), 0), self.model()
        width = self.columnWidth(PREMISE) - 2 * PADDING
        while row < model.rowCount() and self.rowViewportPosition(row) < self.viewport().height():
            text = model.index(row, PREMISE).data()
            room = self.fontMetrics().boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text)
            self.setRowHeight(row, max(room.height() + _ROW_PADDING, _ROW_HEIGHT))
            row += 1
