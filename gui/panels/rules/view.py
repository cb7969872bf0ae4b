"""The table of rules, whose rows grow to show long conditions whole."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QTableView

from gui.controls.item_views import show_as_list
from gui.panels.rules.cells import PADDING, ROW_HEIGHT, CellPainter
from gui.panels.rules.model import COVERAGE, NUMBER, OUTCOME, PREMISE, UNBROKEN_LETTERS, RulesModel
from gui.style.theme import TEXT_PIXELS, follow_theme, font, scaled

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
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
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
        follow_theme(self._fit_columns)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_premises()

    def _largest_first(self, column: int, order: Qt.SortOrder) -> None:
        """The first click on a statistic brings the best rules to the top."""
        is_new, self._sorted_by = column != self._sorted_by, column
        if is_new and column >= COVERAGE and order is Qt.SortOrder.AscendingOrder:
            self.sortByColumn(column, Qt.SortOrder.DescendingOrder)

    def _fit_columns(self) -> None:
        header, bold = self.horizontalHeader(), QFontMetrics(font(TEXT_PIXELS, bold=True))
        self.verticalHeader().setDefaultSectionSize(scaled(ROW_HEIGHT))
        for column in range(header.count()):
            heading = bold.horizontalAdvance(self.model().headerData(column, header.orientation()))
            width = max(self.sizeHintForColumn(column), heading + 2 * PADDING + _SORT_ARROW)
            header.resizeSection(column, min(width, scaled(_MOST_WIDTHS.get(column, width))))
        self._fit_premises()

    def _fit_premises(self) -> None:
        """They take the room that is left. Where that is too little, the table scrolls."""
        others = self.horizontalHeader().length() - self.columnWidth(PREMISE)
        least = QFontMetrics(font(TEXT_PIXELS)).horizontalAdvance("n" * UNBROKEN_LETTERS)
        self.setColumnWidth(PREMISE, max(self.viewport().width() - others, least + 2 * PADDING))
        self._fitting.start()

    def _fit_rows_in_view(self) -> None:
        """Only those: measuring every row of a large tree would take seconds."""
        row, model = max(self.rowAt(0), 0), self.model()
        width = self.columnWidth(PREMISE) - 2 * PADDING
        while row < model.rowCount() and self.rowViewportPosition(row) < self.viewport().height():
            text = model.index(row, PREMISE).data()
            room = self.fontMetrics().boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text)
            self.setRowHeight(row, max(room.height() + _ROW_PADDING, scaled(ROW_HEIGHT)))
            row += 1
