"""Asks how to cut a number column into ranges, and what to call them."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLineEdit,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from core.table.column import Column, Kind, format_value
from core.table.editing import binning
from core.table.table import Table
from core.tree.derivation import Derivation, Operation
from gui.controls.item_views import LEFT
from gui.controls.widgets import ElidedLabel
from gui.table.derive_dialog import DeriveDialog
from gui.table.plain_list import IndentedCells

_METHODS = {
    "Equal widths": binning.equal_width_cuts,
    "Equal numbers of rows": binning.equal_count_cuts,
    "My own cuts": None,
}
_RANGE, _ROWS, _LABEL = range(3)


class BinDialog(DeriveDialog):
    """For a number column that holds at least one number."""

    def __init__(
        self, table: Table, column: Column, former: Column | None, parent: QWidget
    ) -> None:
        super().__init__("Bin into Ranges", table, former, parent)
        self._column = column
        self._values = binning.ascending_values(column)

        self.method = QComboBox()
        self.method.addItems(list(_METHODS))
        self.method.setToolTip("How the cuts are placed. Typing in the cuts makes them your own.")
        self.ranges = QSpinBox(minimum=2, maximum=binning.MOST_RANGES, value=3)
        self.ranges.setToolTip("How many ranges to make.")
        self.cuts = QLineEdit()
        self.cuts.setToolTip("Numbers with commas between them. A cut belongs to the range below.")
        self.preview = QTableWidget(0, 3)
        self._dress_preview()

        lowest, highest = (format_value(Kind.NUMBER, self._values[end]) for end in (0, -1))
        self.form.addRow("&Method", self.method)
        self.form.addRow("&Ranges", self.ranges)
        self.form.addRow("&Cut at", self.cuts)
        extent = ElidedLabel(f"{column.name} runs from {lowest} to {highest}.", "muted")
        self.arrange(extent, self.preview, height=400)
        self.method.setFocus()

        self.method.currentIndexChanged.connect(self._suggest_cuts)
        self.ranges.valueChanged.connect(self._suggest_cuts)
        self.cuts.textEdited.connect(lambda: self.method.setCurrentIndex(len(_METHODS) - 1))
        self.cuts.textChanged.connect(self._show_ranges)
        if former and former.derivation:
            self.method.setCurrentIndex(len(_METHODS) - 1)
            self._show_cuts(former.derivation.cuts)
            for row, label in enumerate(former.derivation.labels):
                self.preview.setItem(row, _LABEL, QTableWidgetItem(label))
        else:
            self._suggest_cuts()
            self._show_ranges()

    def derivation(self) -> Derivation:
        cuts = binning.parse_cuts(self.cuts.text())
        ranges = enumerate(binning.range_labels(self._column, cuts))
        labels = tuple(self._own_label(row) or words for row, words in ranges)
        return Derivation(Operation.RANGES, (self._column.name,), cuts=tuple(cuts), labels=labels)

    def _dress_preview(self) -> None:
        self.preview.setAccessibleName("Ranges and their labels")
        self.preview.setHorizontalHeaderLabels(["Range", "Rows", "Label (type to rename)"])
        self.preview.setTabKeyNavigation(False)
        self.preview.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.preview.verticalHeader().hide()
        self.preview.setItemDelegate(IndentedCells(self))
        header = self.preview.horizontalHeader()
        header.setDefaultAlignment(LEFT)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(_ROWS, QHeaderView.ResizeMode.ResizeToContents)

    def _own_label(self, row: int) -> str:
        words, label = (self.preview.item(row, column) for column in (_RANGE, _LABEL))
        return label.text().strip() if words and label and label.text() != words.text() else ""

    def _suggest_cuts(self) -> None:
        method = _METHODS[self.method.currentText()]
        self.ranges.setEnabled(method is not None)
        if method is not None:
            self._show_cuts(method(self._values, self.ranges.value()))

    def _show_cuts(self, cuts: Sequence[float]) -> None:
        self.cuts.setText(", ".join(format_value(Kind.NUMBER, cut) for cut in cuts))

    def _show_ranges(self) -> None:
        if (derivation := self.checked_derivation()) is None:
            return
        ranges = binning.range_labels(self._column, derivation.cuts)
        sizes = binning.range_sizes(self._values, derivation.cuts)
        self.preview.setRowCount(len(ranges))
        for row, (words, size) in enumerate(zip(ranges, sizes, strict=True)):
            for column, text in enumerate((words, f"{size:,}", derivation.labels[row])):
                item = QTableWidgetItem(text)
                if column != _LABEL:
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self.preview.setItem(row, column, item)
