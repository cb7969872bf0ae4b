"""Asks how to cut a number column into ranges, and what to call them."""

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QSpinBox,
    QStyledItemDelegate,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from core.support.errors import GainwoodError
from core.table.column import Column, Kind, format_value
from core.table.editing import binning
from gui.controls.buttons import DialogButtons
from gui.controls.item_views import LEFT
from gui.controls.layouts import vbox
from gui.controls.widgets import ElidedLabel, plain_label

_METHODS = {
    "Equal widths": binning.equal_width_cuts,
    "Equal numbers of rows": binning.equal_count_cuts,
    "My own cuts": None,
}
_RANGE, _ROWS, _LABEL = range(3)


class _IndentedCells(QStyledItemDelegate):
    """Lines the cells' text up with their header's."""

    def displayText(self, value: str, locale: QLocale | QLocale.Language) -> str:
        return f" {value} "


class BinDialog(QDialog):
    """For a number column that holds at least one number. `edit()` is what was chosen."""

    def __init__(self, column: Column, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Bin into Ranges")
        self._column = column
        self._values = binning.ascending_values(column)
        self._cuts: list[float] = []

        self.method = QComboBox()
        self.method.addItems(list(_METHODS))
        self.method.setToolTip("How the cuts are placed. Typing in the cuts makes them your own.")
        self.ranges = QSpinBox(minimum=2, maximum=binning.MOST_RANGES, value=3)
        self.ranges.setToolTip("How many ranges to make.")
        self.cuts = QLineEdit()
        self.cuts.setToolTip("Numbers with commas between them. A cut belongs to the range below.")
        self.preview = QTableWidget(0, 3)
        self._dress_preview()
        self.keep = QCheckBox("&Keep the numbers, as an ignored column")
        self.keep.setChecked(True)
        self.keep.setToolTip("Otherwise the ranges take the place and the name of the numbers.")
        self.problem = plain_label(role="danger", wrap=True)
        buttons = DialogButtons(self, "Bin")
        self.bin_button = buttons.confirm
        self.bin_button.setDefault(True)

        lowest, highest = (format_value(Kind.NUMBER, self._values[end]) for end in (0, -1))
        title = ElidedLabel(column.name, "title")
        title.setMaximumWidth(480)
        form = QFormLayout()
        form.addRow("&Method", self.method)
        form.addRow("&Ranges", self.ranges)
        form.addRow("&Cut at", self.cuts)
        extent = plain_label(f"Its numbers run from {lowest} to {highest}.", "muted", wrap=True)
        parts = title, extent, form, self.preview, self.keep, self.problem, buttons
        vbox(*parts, parent=self, margins=None, spacing=10)
        self.resize(460, 440)

        self.method.currentIndexChanged.connect(self._suggest_cuts)
        self.ranges.valueChanged.connect(self._suggest_cuts)
        self.cuts.textEdited.connect(lambda: self.method.setCurrentIndex(len(_METHODS) - 1))
        self.cuts.textChanged.connect(self._show_ranges)
        self._suggest_cuts()
        self._show_ranges()

    def edit(self) -> binning.Bin:
        labels = [
            self._text(row, _LABEL).strip() or self._text(row, _RANGE)
            for row in range(self.preview.rowCount())
        ]
        return binning.Bin(self._column.name, self._cuts, labels, self.keep.isChecked())

    def _dress_preview(self) -> None:
        self.preview.setAccessibleName("Ranges and their labels")
        self.preview.setHorizontalHeaderLabels(["Range", "Rows", "Label (type to rename)"])
        self.preview.setTabKeyNavigation(False)
        self.preview.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.preview.verticalHeader().hide()
        self.preview.setItemDelegate(_IndentedCells(self))
        header = self.preview.horizontalHeader()
        header.setDefaultAlignment(LEFT)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(_ROWS, QHeaderView.ResizeMode.ResizeToContents)

    def _text(self, row: int, column: int) -> str:
        item = self.preview.item(row, column)
        return item.text() if item else ""

    def _suggest_cuts(self) -> None:
        method = _METHODS[self.method.currentText()]
        self.ranges.setEnabled(method is not None)
        if method is not None:
            cuts = method(self._values, self.ranges.value())
            self.cuts.setText(", ".join(format_value(Kind.NUMBER, cut) for cut in cuts))

    def _show_ranges(self) -> None:
        try:
            self._cuts, problem = binning.parse_cuts(self.cuts.text()), ""
        except GainwoodError as error:
            problem = str(error)
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.bin_button.setEnabled(not problem)
        if problem:
            return
        own_labels = {
            row: self._text(row, _LABEL)
            for row in range(self.preview.rowCount())
            if self._text(row, _LABEL) != self._text(row, _RANGE)
        }
        ranges = binning.range_labels(self._column, self._cuts)
        sizes = binning.range_sizes(self._values, self._cuts)
        self.preview.setRowCount(len(ranges))
        for row, (words, size) in enumerate(zip(ranges, sizes, strict=True)):
            for column, text in enumerate((words, f"{size:,}", own_labels.get(row, words))):
                item = QTableWidgetItem(text)
                if column != _LABEL:
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self.preview.setItem(row, column, item)
