"""The Rules tab: the tree as if-then rules, to sort, filter and pick from."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeySequence, QShowEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QMenu, QWidget, QWidgetAction

from core.model.model import Model
from core.support.progress import Progress
from core.support.wording import counted, shortened
from core.tree.rules import RuleList, premise
from gui.controls.action import fill_menu, make_action
from gui.controls.buttons import tool_button
from gui.controls.item_views import RIGHT
from gui.controls.layouts import hbox, stacked, vbox
from gui.controls.widgets import ElidedLabel, EmptyState, with_role
from gui.document.document import Document
from gui.panels.rules.model import (
    CONFIDENCE,
    COVERAGE,
    LIFT,
    NUMBER,
    OUTCOME,
    RATE,
    RuleFilter,
    RulesModel,
)
from gui.panels.rules.view import RulesView

_JOB = "rules"
_LESS_RIGHT = "that are right less often"
_LIMITS_TIP = "Hide the rules that cover few rows, or say little."
_ORDERS = {"Number": NUMBER, "Prediction": OUTCOME, "Coverage": COVERAGE}
_ORDERS_OF_CLASSES = {"Confidence": CONFIDENCE, "Lift": LIFT}


class RulesTab(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self._listed: Model | None = None
        self._classes: tuple[str, ...] = ()
        self._focus: str | None = None
        self._following = False
        self.rules = RulesModel(self)
        self.view = RulesView(self.rules)
        self.empty = EmptyState("", "")
        self._stack = stacked(self.empty, self.view, parent=self)
        self._bar = self._make_bar()
        vbox(self._bar, (self._stack, 1), parent=self, spacing=0)

        copy = QKeySequence.StandardKey.Copy
        make_action(self.view, "Copy Rule", self._copy, copy, local=True)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.view.selectionModel().selectionChanged.connect(self._pick)
        self.rules.modelReset.connect(self._show_state)
        document.opened.connect(self._clear_filters)
        document.model_changed.connect(self._list_afresh)
        document.selection_changed.connect(self._follow_selection)
        document.colours_changed.connect(self._show_colours)
        document.stale_changed.connect(self._show_state)
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        if self._listed is not self._document.model:
            self._list_rules()
        self._follow_selection()

    def _make_bar(self) -> QWidget:
        self.predicted = QComboBox()
        self.predicted.setAccessibleName("Predicted class")
        self.predicted.setToolTip("Show only the rules that predict this class.")
        self.predicted.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.predicted.setMinimumContentsLength(9)
        self.predicted.setIconSize(QSize(10, 10))
        self.predicted.currentIndexChanged.connect(self._filter)
        self.coverage = self._least("Coverage", "%", 100, 1, "that apply to fewer of the rows")
        self.confidence = self._least("Confidence", "%", 100, 5, _LESS_RIGHT)
        self.lift = self._least("Lift", "", 99, 0.5, "that single out their class less well")
        self.count = ElidedLabel(role="muted")
        self.count.setAlignment(RIGHT)
        options = tool_button("Show", self._make_menu(), "menu")
        self.limits = tool_button("Limits", self._make_limits_menu(), "menu", _LIMITS_TIP)
        bar, controls = QWidget(), (self.predicted, self.limits, (self.count, 1), options)
        hbox(*controls, parent=bar, margins=(12, 4, 12, 6))
        return bar

    def _make_limits_menu(self) -> QMenu:
        menu, boxes = QMenu(self), QWidget()
        vbox(self.coverage, self.confidence, self.lift, parent=boxes, margins=(8, 8, 8, 8))
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(boxes)
        menu.addAction(holder)
        return menu

    def _least(self, name: str, unit: str, most: int, step: float, hidden: str) -> QDoubleSpinBox:
        box = QDoubleSpinBox(prefix=f"{name} ≥ ", suffix=unit)
        box.setAccessibleName(f"Least {name.lower()}")
        box.setDecimals(0 if step > 1 else 1)
        box.setRange(0, most)
        box.setSingleStep(step)
        box.setToolTip(f"Hide the rules {hidden}.")
        box.valueChanged.connect(self._filter)
        return box

    def _make_menu(self) -> QMenu:
        self.merge = make_action(
            self,
            "Merge Sibling Rules That Agree",
            lambda _: self._list_afresh(),
            tip="List and export the leaves of one question that predict the same as one rule",
            checked=False,
        )
        self.fallbacks = make_action(
            self,
            "Rules for Blank or New Values",
            lambda _: self._list_rules(),
            tip="A value with no branch stops at that question and takes the prediction there",
            checked=False,
        )
        self._orders = {
            name: make_action(self, f"Sort by {name}", partial(self._sort, column))
            for name, column in (_ORDERS | _ORDERS_OF_CLASSES).items()
        }
        menu = fill_menu(QMenu(self), [self.merge, self.fallbacks, None, *self._orders.values()])
        menu.setToolTipsVisible(True)
        return menu

    def _list_afresh(self) -> None:
        self._document.jobs.cancel(_JOB)
        is_wanted = self.isVisible() or self.rules.filter != RuleFilter()  # exports can follow it
        if is_wanted and self._document.model is not None:
            self._list_rules()
        else:
            self._show(None, None)

    def _list_rules(self) -> None:
        model = self._document.model
        if model is None:
            return
        merge, fallbacks = self.merge.isChecked(), self.fallbacks.isChecked()

        def work(progress: Progress) -> RuleList:
            return RuleList(model.tree, merge, fallbacks, progress)

        cleared = partial(self._show, None, None)
        self._document.jobs.start(_JOB, work, partial(self._show, model), "Listing rules", cleared)
        self._show_state()

    def _show(self, model: Model | None, rules: RuleList | None) -> None:
        self._listed = model
        self.rules.set_rules(None, None)
        if model is not None:
            self._offer_classes(model.tree.schema.classes)
            self._show_colours()
            self._filter()
            self.rules.set_rules(model, rules)
            self._follow_focus(model.tree.focus.label if model.tree.focus else None)

    def _follow_focus(self, focus: str | None) -> None:
        """Rank the rules by a new focus, and name the controls after what they then act on."""
        if focus == self._focus:
            return
        self._focus, name = focus, "Rate" if focus else "Confidence"
        hidden = "in which the focus is rarer" if focus else _LESS_RIGHT
        self.confidence.setPrefix(f"{name} ≥ ")
        self.confidence.setAccessibleName(f"Least {name.lower()}")
        self.confidence.setToolTip(f"Hide the rules {hidden}.")
        self._orders["Confidence"].setText(f"Sort by {name}")
        self._sort(RATE if focus else NUMBER)

    def _offer_classes(self, classes: tuple[str, ...]) -> None:
        for control in (self.predicted, self.confidence, self.lift):
            control.setVisible(bool(classes))
        for name in _ORDERS_OF_CLASSES:
            self._orders[name].setVisible(bool(classes))
        if classes != self._classes:
            self._classes = classes
            with QSignalBlocker(self.predicted):
                self.predicted.clear()
                self.predicted.addItems(["All classes", *(shortened(c, 60) for c in classes)])

    def _show_colours(self) -> None:
        if self._listed is self._document.model:
            self.rules.set_colours(self._document.class_colours)
            for place, colour in enumerate(self._document.class_colours, 1):
                self.predicted.setItemData(place, QColor(colour), Qt.ItemDataRole.DecorationRole)

    def _filter(self) -> None:
        predicted = self.predicted.currentIndex() - 1
        shares = self.coverage.value() / 100, self.confidence.value() / 100
        wanted = RuleFilter(predicted if predicted >= 0 else None, *shares, self.lift.value())
        self.rules.set_filter(wanted)

    def _clear_filters(self) -> None:
        self.predicted.setCurrentIndex(0)
        for box in (self.coverage, self.confidence, self.lift):
            box.setValue(0)

    def _sort(self, column: int) -> None:
        descending = column >= COVERAGE
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.view.sortByColumn(column, order)

    def _show_state(self) -> None:
        rules, shown, stale = self.rules.rules, self.rules.rowCount(), self._document.stale
        is_current = self._listed is self._document.model
        self._document.shown_rules = self.rules.filtered if is_current else None
        self._bar.setVisible(self._document.model is not None)
        if self._document.model is None:
            self.empty.set_text("No rules yet", "Click Train, and the tree's rules appear here.")
        elif rules is not None:
            self.empty.set_text("No rule fits", "Lower the limits, or choose all classes.")
        elif self._document.jobs.running(_JOB):
            self.empty.set_text("", "Listing the rules…")
        else:
            self.empty.set_text("", "The rules are not listed. Open this tab again to list them.")
        self._stack.setCurrentWidget(self.view if shown else self.empty)
        count = counted(shown, "rule") if rules is not None else ""
        if rules is not None and shown < len(rules):
            count = f"{shown:,} of {len(rules):,}: {self.rules.filter.title(rules.tree)}"
        self.count.setText("Out of date" if stale else count)
        with_role(self.count, "warning" if stale else "muted")
        self._follow_selection()

    def _pick(self) -> None:
        rows = self.view.selectionModel().selectedRows()
        if rows and not self._following and self._listed is self._document.model:
            self._following = True  # or following the selection would move the row's focus
            self._document.select_node(self.rules.rule(rows[0].row()).node)
            self._following = False

    def _follow_selection(self) -> None:
        if self._following or not self.isVisible():
            return
        node, is_current = self._document.selected_node, self._listed is self._document.model
        row = self.rules.row_of(node) if node is not None and is_current else None
        self._following = True
        if row is None:
            self.view.clearSelection()
        else:
            self.view.selectRow(row)
        self._following = False

    def _copy(self) -> None:
        if self._listed and (index := self.view.currentIndex()).isValid():
            rule, target = self.rules.rule(index.row()), self._listed.tree.schema.target.name
            text = f"IF {premise(rule.conditions)} THEN {target} = {rule.outcome}"
            QGuiApplication.clipboard().setText(text)
