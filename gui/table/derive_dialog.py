"""What the dialogs for derived columns share, and the one for arithmetic and dates."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QTreeWidgetItem, QWidget

from core.support.errors import GainwoodError
from core.table.column import Column, Kind, format_value
from core.table.editing.column_edits import check_name
from core.table.editing.deriving import Derive, with_decimals
from core.table.names import distinct_names
from core.table.table import Table
from core.tree.derivation import Derivation, Operation
from gui.controls.buttons import DialogButtons
from gui.controls.layouts import Item, vbox
from gui.controls.widgets import plain_label
from gui.style.theme import scaled
from gui.table.cells import one_line
from gui.table.plain_list import plain_list

OPERATION_TITLES = {
    Operation.RATIO: "Ratio",
    Operation.DIFFERENCE: "Difference",
    Operation.SUM: "Sum",
    Operation.PRODUCT: "Product",
    Operation.DAYS: "Days Between",
    Operation.YEAR: "Year",
    Operation.MONTH: "Month",
    Operation.WEEKDAY: "Weekday",
    Operation.HOUR: "Hour",
}
_SOURCE_TITLES = {
    Operation.RATIO: ("&Divide", "&By"),
    Operation.DIFFERENCE: ("&From", "&Subtract"),
    Operation.SUM: ("&Add", "&To"),
    Operation.PRODUCT: ("&Multiply", "&By"),
    Operation.DAYS: ("&From", "&To"),
}
_PREVIEW_ROWS = 5


def free_name(derivation: Derivation, others: Sequence[Column]) -> str:
    return distinct_names([derivation.words], [column.name for column in others])[0]


class DeriveDialog(QDialog):
    """Makes a new derived column, or changes the `former` one. `edit()` is what was chosen."""

    def __init__(self, title: str, table: Table, former: Column | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._former = former
        self._others = [column for column in table.columns if column is not former]
        self.name = QLineEdit()
        self.form = QFormLayout()
        self.form.addRow("&Name", self.name)
        self.problem = plain_label(role="danger", wrap=True)
        self.buttons = DialogButtons(self, "Change" if former else "Add Column")
        self.buttons.confirm.setDefault(True)
        if former and former.derivation and former.name != former.derivation.words:
            self.name.setText(former.name)

    def derivation(self) -> Derivation:
        """Raises GainwoodError while the choices describe none."""
        raise NotImplementedError

    def edit(self) -> Derive:
        derivation = self.derivation()
        name = self.name.text().strip() or free_name(derivation, self._others)
        check_name(name, self._others)
        return Derive(name, derivation, self._former.name if self._former else None)

    def accept(self) -> None:
        try:
            self.edit()
        except GainwoodError as error:
            self.show_problem(str(error))
        else:
            super().accept()

    def arrange(self, *parts: Item, height: int) -> None:
        vbox(self.form, *parts, self.problem, self.buttons, parent=self, margins=None, spacing=8)
        self.problem.hide()
        self.resize(scaled(460), height)

    def checked_derivation(self) -> Derivation | None:
        """Shows the name that it suggests, or else what is wrong."""
        try:
            derivation = self.derivation()
        except GainwoodError as error:
            self.show_problem(str(error))
            return None
        self.show_problem("")
        self.name.setPlaceholderText(free_name(derivation, self._others))
        return derivation

    def show_problem(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))


class FormulaDialog(DeriveDialog):
    """Arithmetic on two columns, the days between two, or a part of a date."""

    def __init__(
        self, table: Table, start: Derivation, former: Column | None, parent: QWidget
    ) -> None:
        super().__init__("Derived Column", table, former, parent)
        self.operation = QComboBox()
        for operation, title in OPERATION_TITLES.items():
            self.operation.addItem(title, operation.value)
        self.operation.setCurrentIndex(self.operation.findData(start.operation.value))
        self.form.addRow("&Compute", self.operation)
        self.sources = QComboBox(), QComboBox()
        self._titles = plain_label(), plain_label()
        for title_label, box in zip(self._titles, self.sources, strict=True):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            title_label.setBuddy(box)
            self.form.addRow(title_label, box)
            box.currentIndexChanged.connect(self._show_first_rows)
        self.preview = plain_list("The first rows")
        self.arrange(self.preview, height=390)
        self._list_sources(start.sources)
        self.sources[len(start.sources) - 1].setFocus()
        self.operation.currentIndexChanged.connect(
            lambda: self._list_sources([box.currentText() for box in self.sources])
        )

    def derivation(self) -> Derivation:
        operation = Operation(self.operation.currentData())
        kinds = operation.source_kinds
        if not self.sources[0].count():
            raise GainwoodError(f"The table has no {kinds[0]} column for this.")
        return Derivation(operation, tuple(box.currentText() for box in self.sources[: len(kinds)]))

    def _list_sources(self, wanted: Sequence[str]) -> None:
        operation = Operation(self.operation.currentData())
        kind, titles = operation.source_kinds[0], _SOURCE_TITLES.get(operation, ("&Of", ""))
        names = [c.name for c in self._others if c.kind is kind and not self._needs_former(c)]
        chosen = [name for name in wanted if name in names]
        chosen += [name for name in names if name not in chosen] + names
        for place, box in enumerate(self.sources):
            box.blockSignals(True)
            box.clear()
            box.addItems(names)
            box.setCurrentIndex(names.index(chosen[place]) if names else -1)
            box.blockSignals(False)
            self._titles[place].setText(titles[place])
            self.form.setRowVisible(box, bool(titles[place]))
        self._show_first_rows()

    def _needs_former(self, column: Column) -> bool:
        return column is self._former or any(map(self._needs_former, column.sources))

    def _show_first_rows(self) -> None:
        self.preview.clear()
        if (derivation := self.checked_derivation()) is None:
            return
        by_name = {column.name: column for column in self._others}
        sources = [by_name[name] for name in derivation.sources]
        derivation = with_decimals(derivation, sources)
        results = derivation.compute([source.values[:_PREVIEW_ROWS] for source in sources])
        self.preview.setColumnCount(len(sources) + 1)
        self.preview.setHeaderLabels([*map(one_line, derivation.sources), "Result"])
        for row, value in enumerate(results):
            if derivation.order:
                result = (*derivation.order, "")[value]
            else:
                result = "" if np.isnan(value) else format_value(Kind.NUMBER, value)
            cells = [one_line(source.cell(row)) for source in sources]
            self.preview.addTopLevelItem(QTreeWidgetItem([*cells, result]))
