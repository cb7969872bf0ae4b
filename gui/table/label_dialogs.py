"""The dialogs that put a category's labels in order, and into groups."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from core.support.errors import GainwoodError
from core.table.column import Column
from core.table.editing.distribution import label_counts
from core.table.editing.ordering import listed_codes
from core.table.table import Table
from core.tree.derivation import Derivation, Operation
from gui.controls.buttons import DialogButtons, push_button
from gui.controls.layouts import Stretch, hbox, vbox
from gui.controls.widgets import ElidedLabel, plain_label
from gui.style.theme import scaled
from gui.table.cells import one_line
from gui.table.derive_dialog import DeriveDialog
from gui.table.plain_list import plain_list

MOST_LABELS = 5000
_LABEL_ROLE = Qt.ItemDataRole.UserRole
_LABEL, _ROWS, _GROUP = range(3)


class OrderDialog(QDialog):
    """When it is accepted, `order()` is the labels from lowest to highest, or none."""

    def __init__(self, column: Column, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Order the Labels")
        self.labels = QListWidget()
        self.labels.setAccessibleName("Labels, lowest first")
        self.labels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.labels.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.labels.setUniformItemSizes(True)
        counts = label_counts(column)
        for code in listed_codes(column).tolist():
            item = QListWidgetItem(f"{one_line(column.labels[code])}   ({counts[code]:,})")
            item.setData(_LABEL_ROLE, column.labels[code])
            item.setSizeHint(QSize(0, scaled(26)))
            self.labels.addItem(item)
        self.labels.setCurrentRow(0)

        moves = []
        for text, keys, step in ("Move Up", "Alt+Up", -1), ("Move Down", "Alt+Down", 1):
            moves.append(push_button(text, partial(self._move, step), tip=keys))
            moves[-1].setShortcut(keys)
        moves.append(push_button("&Reverse", self._reverse))
        buttons = DialogButtons(self, "Set Order")
        self.no_order = push_button(
            "&No Order", self._drop_order, tip="Any labels may go together."
        )
        buttons.addButton(self.no_order, QDialogButtonBox.ButtonRole.ResetRole)
        for button in (*moves, self.no_order):
            button.setAutoDefault(False)
        buttons.confirm.setDefault(True)
        title = ElidedLabel(column.name, "title")
        title.setMaximumWidth(480)
        hint = "Drag the labels into order, lowest first. A split in two keeps neighbours together."
        middle = hbox((self.labels, 1), vbox(*moves, Stretch(), spacing=6), spacing=10)
        parts = title, plain_label(hint, "muted", wrap=True), middle, buttons
        vbox(*parts, parent=self, margins=None, spacing=8)
        self.resize(scaled(420), 400)

    def order(self) -> tuple[str, ...]:
        return tuple(self.labels.item(row).data(_LABEL_ROLE) for row in range(self.labels.count()))

    def _move(self, step: int) -> None:
        row = self.labels.currentRow()
        if row >= 0 and 0 <= row + step < self.labels.count():
            self.labels.insertItem(row + step, self.labels.takeItem(row))
            self.labels.setCurrentRow(row + step)

    def _reverse(self) -> None:
        for row in range(self.labels.count()):
            self.labels.insertItem(row, self.labels.takeItem(self.labels.count() - 1))

    def _drop_order(self) -> None:
        self.labels.clear()
        self.accept()


class GroupDialog(DeriveDialog):
    """Gives some of a category's labels a shared name."""

    def __init__(
        self, table: Table, source: Column, former: Column | None, parent: QWidget
    ) -> None:
        super().__init__("Group the Labels", table, former, parent)
        self._source = source
        self._groups = dict(former.derivation.groups if former and former.derivation else ())
        self.labels = plain_list("Labels and their groups", ["Label", "Rows", "Group"])
        self.labels.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        counts = label_counts(source)
        for code in listed_codes(source).tolist():
            label = source.labels[code]
            item = QTreeWidgetItem([one_line(label), "", self._groups.get(label, "")])
            item.setData(_LABEL, _LABEL_ROLE, label)
            item.setData(_ROWS, Qt.ItemDataRole.DisplayRole, int(counts[code]))  # sorts as a number
            self.labels.addTopLevelItem(item)
        self.labels.header().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.labels.setSortingEnabled(True)
        self.group = QLineEdit(placeholderText="Select labels, then type a name for them")
        title = plain_label("&Group")
        title.setBuddy(self.group)
        hint = plain_label("A label without a group stays as it is.", "muted", wrap=True)
        self.arrange(self.labels, hbox(title, self.group, spacing=10), hint, height=420)
        self.name.setPlaceholderText(Derivation(Operation.GROUPS, (source.name,)).words)
        self.labels.itemSelectionChanged.connect(self._show_group)
        self.group.textEdited.connect(self._name_selected)
        self._show_group()
        self.labels.setFocus()

    def derivation(self) -> Derivation:
        groups = tuple(pair for pair in self._groups.items() if pair[1])
        if not groups:
            raise GainwoodError("Select some labels, and type a name for their group.")
        return Derivation(Operation.GROUPS, (self._source.name,), groups=groups)

    def _show_group(self) -> None:
        groups = {item.text(_GROUP) for item in self.labels.selectedItems()}
        self.group.setEnabled(bool(groups))
        self.group.setText(groups.pop() if len(groups) == 1 else "")

    def _name_selected(self, text: str) -> None:
        for item in self.labels.selectedItems():
            self._groups[item.data(_LABEL, _LABEL_ROLE)] = text.strip()
            item.setText(_GROUP, text.strip())
        self.checked_derivation()
