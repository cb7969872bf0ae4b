"""Lets the user say which values of a category share a branch."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QHeaderView, QTableView, QWidget

from core.explanation.node import Explanation
from core.id3.candidates import Candidate, Split
from core.id3.splits import stump
from core.support.wording import amount, counted, percent
from core.tree.tree import Tree
from core.tree.values import BLANK
from gui.controls.buttons import DialogButtons, push_button
from gui.controls.item_views import Index, show_as_list
from gui.controls.layouts import Stretch, hbox, vbox
from gui.controls.widgets import plain_label
from gui.style.theme import scaled

_HEADINGS = ("Value", "Rows", "Predicts", "Branch")
_BRANCH = 3
_Role = Qt.ItemDataRole


def each_value_alone(explanation: Explanation, candidate: Candidate) -> Tree:
    """The node split with a branch for each of the candidate's values, in its groups' order."""
    model, split = explanation.model, candidate.split
    groups = tuple((code,) for group in split.groups or () for code in group)
    return stump(model.sample, explanation.node, Split(split.column, groups=groups))


class GroupDialog(QDialog):
    def __init__(
        self, candidate: Candidate, alone: Tree, class_colours: Sequence[str], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Group the Values of {candidate.column.name}")
        self.values = _Values(candidate, alone, class_colours)
        self.view = view = QTableView()
        show_as_list(view, self.values, "Values and their branches")
        view.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        view.setWordWrap(False)
        view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        view.horizontalHeader().setDefaultSectionSize(scaled(70))
        for column in 0, 2:
            view.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

        self.together = push_button("&Group together", partial(self._regroup, together=True))
        self.apart = push_button("&Separate", partial(self._regroup, together=False))
        for button in self.together, self.apart:
            button.setAutoDefault(False)
        self._count = plain_label(role="muted")
        tools = hbox(self.together, self.apart, Stretch(), self._count)
        buttons = DialogButtons(self, "Work It Out")
        self.confirm = buttons.confirm
        hint = "Select the values that should share a branch, or type their branch numbers."
        vbox(plain_label(hint, "muted", wrap=True), view, tools, buttons, parent=self, margins=None)
        self.resize(520, 400)
        self.values.dataChanged.connect(self._count_branches)
        self._count_branches()

    def groups(self) -> tuple[tuple[int, ...], ...]:
        groups: dict[int, list[int]] = {}
        for code, branch in zip(self.values.codes, self.values.branch.tolist(), strict=True):
            groups.setdefault(branch, []).append(code)
        return tuple(tuple(groups[branch]) for branch in sorted(groups))

    def _regroup(self, together: bool) -> None:
        chosen = np.zeros(len(self.values.codes), bool)
        for span in self.view.selectionModel().selection().toList():
            chosen[span.top() : span.bottom() + 1] = True
        self.values.regroup(chosen, together)

    def _count_branches(self) -> None:
        count = len(np.unique(self.values.branch))
        self._count.setText(counted(count, "branch", "branches"))
        self.confirm.setEnabled(count > 1)


class _Values(QAbstractTableModel):
    """The values that have a branch under the candidate, and how each would fare alone."""

    def __init__(self, candidate: Candidate, alone: Tree, class_colours: Sequence[str]) -> None:
        super().__init__()
        groups = candidate.split.groups or ()
        self.codes = [code for group in groups for code in group]
        self.branch = np.repeat(np.arange(len(groups)) + 1, [len(group) for group in groups])
        self._alone, self._labels, self._colours = alone, candidate.column.labels, class_colours

    def regroup(self, chosen: np.ndarray, together: bool) -> None:
        fresh = self.branch.max() + 1
        self.branch[chosen] = fresh if together else fresh + np.arange(np.count_nonzero(chosen))
        _, firsts, groups = np.unique(self.branch, return_index=True, return_inverse=True)
        self.branch = firsts.argsort().argsort()[groups] + 1  # numbered from the top
        self.dataChanged.emit(self.index(0, _BRANCH), self.index(len(self.codes) - 1, _BRANCH))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.codes)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return _HEADINGS[section] if across and role == _Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == _BRANCH else flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        tree, child, code = self._alone, index.row() + 1, self.codes[index.row()]
        has_class = tree.rows[child] > 0 and not tree.schema.is_regression
        if role == _Role.DecorationRole and index.column() == 2 and has_class:
            return QColor(self._colours[tree.prediction[child]])
        if role not in (_Role.DisplayRole, _Role.EditRole):
            return None
        outcome = tree.outcome(child) if tree.rows[child] else ""
        if has_class:
            share = tree.counts[child, tree.prediction[child]] / tree.rows[child]
            outcome += f" ({percent(share)})"
        label = "(blank)" if code == BLANK else self._labels[code]
        cells = label, amount(tree.rows[child]), outcome, int(self.branch[index.row()])
        return cells[index.column()]

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.branch[index.row()] = max(int(value), 1)
        self.dataChanged.emit(index, index)
        return True
