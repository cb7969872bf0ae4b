"""The rules as a table that sorts and filters on arrays, and words only the rules in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt

from core.export.options import ShownRules
from core.model.model import Model
from core.support.wording import amount, measurement, percent, shortened
from core.tree.rules import Rule, RuleList, premise
from core.tree.tree import Tree
from gui.controls.item_views import LEFT, RIGHT, Index
from gui.controls.widgets import plain_tip
from gui.panels.rules.cells import SWATCH_ROLE
from gui.style.theme import colours

NUMBER, PREMISE, OUTCOME, COVERAGE, CONFIDENCE, LIFT, CAPTURE = range(7)
RATE = CONFIDENCE  # with a focus, its rate and its lift stand in for those of the predicted class
UNBROKEN_LETTERS = 28  # a condition up to this long stays on one line
_ROLE = Qt.ItemDataRole
_MOST_LETTERS = {_ROLE.DisplayRole: 400, _ROLE.ToolTipRole: 2000}
_ROUNDING = 1e-12


@dataclass(frozen=True)
class RuleFilter:
    predicted: int | None = None  # a class index
    coverage: float = 0.0
    confidence: float = 0.0
    lift: float = 0.0

    def title(self, tree: Tree) -> str:
        """Such as "predicts bad, lift ≥ 2"."""
        share = "rate" if tree.focus else "confidence"
        parts = (
            self.predicted is not None and f"predicts {tree.schema.classes[self.predicted]}",
            self.coverage and f"coverage ≥ {100 * self.coverage:g}%",
            self.confidence and tree.schema.classes and f"{share} ≥ {self.confidence:.0%}",
            self.lift and tree.schema.classes and f"lift ≥ {self.lift:g}",
        )
        return ", ".join(str(part) for part in parts if part)


class RulesModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rules: RuleList | None = None
        self._shown = np.arange(0)
        self._headings: list[tuple[str, str]] = []
        self.filter = RuleFilter()
        self._sorting = NUMBER, Qt.SortOrder.AscendingOrder
        self._colours: Sequence[str] = ()
        self._worded: Callable[[int], tuple[Rule, list[str]]] = self._word

    def set_rules(self, model: Model | None, rules: RuleList | None) -> None:
        self.beginResetModel()
        self.rules, self._worded = rules, lru_cache(512)(self._word)
        self._headings = [] if model is None else _headings(model)
        self._arrange()
        self.endResetModel()

    def set_filter(self, rule_filter: RuleFilter) -> None:
        self.filter = rule_filter
        self._rearrange()

    def set_colours(self, class_colours: Sequence[str]) -> None:
        self._colours = class_colours
        if last := self.rowCount():
            self.dataChanged.emit(self.index(0, OUTCOME), self.index(last - 1, OUTCOME))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self._rearrange()

    @property
    def filtered(self) -> ShownRules | None:
        """The rules on show, if the filter hides any."""
        if self.rules is None or len(self._shown) == len(self.rules):
            return None
        return ShownRules(self.filter.title(self.rules.tree), self.rules, self._shown)

    def rule(self, row: int) -> Rule:
        return self._worded(int(self._shown[row]))[0]

    def row_of(self, node: int) -> int | None:
        """The row of the rule for a node, if the node has one and it is on show."""
        index = self.rules.index_of(node) if self.rules else None
        if index is None:
            return None
        (rows,) = (self._shown == index).nonzero()
        return int(rows[0]) if len(rows) else None

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self._shown)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headings)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> Any:
        if orientation is Qt.Orientation.Vertical or section >= len(self._headings):
            return None
        heading, meaning = self._headings[section]
        answers: dict[int, Any] = {
            _ROLE.DisplayRole: heading,
            _ROLE.ToolTipRole: plain_tip(meaning),
            _ROLE.TextAlignmentRole: _alignment(section),
        }
        return answers.get(role)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        column = index.column()
        if role == _ROLE.DisplayRole:
            text = self._worded(int(self._shown[index.row()]))[1][column]
            return shortened(text, _MOST_LETTERS[_ROLE.DisplayRole])
        if role == _ROLE.ToolTipRole and column <= OUTCOME:
            text = self._worded(int(self._shown[index.row()]))[1][column]
            return plain_tip(shortened(text, _MOST_LETTERS[_ROLE.ToolTipRole]))
        if role == _ROLE.TextAlignmentRole:
            return _alignment(column)
        if role == _ROLE.ForegroundRole and (column == NUMBER or not self.rule(index.row()).rows):
            return colours().muted
        if role == SWATCH_ROLE and column == OUTCOME and self.rules and self._colours:
            predicted = self.rules.prediction[self._shown[index.row()]]
            return self._colours[predicted]
        return None

    def _word(self, index: int) -> tuple[Rule, list[str]]:
        from core.export.readable import one_line

        assert self.rules is not None
        rule = self.rules[index]
        words = [rule.label, one_line(premise(rule.conditions, _unbroken)), one_line(rule.outcome)]
        words.append("–" if rule.is_fallback else f"{amount(rule.rows)} · {percent(rule.coverage)}")
        if self.rules.tree.schema.is_regression:
            return rule, [*words, measurement(rule.spread)]
        if self.rules.tree.focus is None:
            return rule, [*words, percent(rule.confidence), f"{rule.lift:.2f}"]
        rate, lift = percent(rule.rate, 1), f"{rule.focus_lift:.1f}×"
        if not rule.rows:
            return rule, [*words, rate, lift, "–"]
        so_far = f"{percent(rule.cumulative_capture)} in {percent(rule.cumulative_coverage)}"
        return rule, [*words, f"{amount(rule.focus_rows)} · {rate}", lift, so_far]

    def _rearrange(self) -> None:
        self.beginResetModel()
        self._arrange()
        self.endResetModel()

    def _arrange(self) -> None:
        rules, wanted = self.rules, self.filter
        if rules is None:
            self._shown = np.arange(0)
            return
        regression = rules.tree.schema.is_regression
        shares, lifts = rules.confidence, rules.lift
        if rules.tree.focus is not None:
            shares, lifts = rules.rate, rules.focus_lift
        fits = rules.coverage >= wanted.coverage - _ROUNDING
        if not regression:
            fits &= shares >= wanted.confidence - _ROUNDING
            fits &= lifts >= wanted.lift - _ROUNDING
            if wanted.predicted is not None:
                fits &= rules.prediction == wanted.predicted
        (shown,) = fits.nonzero()
        column, order = self._sorting
        keys = {
            OUTCOME: rules.prediction,
            COVERAGE: rules.rows,
            CONFIDENCE: rules.spread if regression else rules.confidence,
            LIFT: rules.lift,
        }
        if rules.tree.focus is not None:
            keys |= dict.fromkeys((RATE, LIFT, CAPTURE), -rules.ranked.argsort())
        key = keys[column][shown] if column in keys else shown
        descending = order is Qt.SortOrder.DescendingOrder
        self._shown = shown[(-key if descending else key).argsort(kind="stable")]


def _unbroken(condition: str) -> str:
    """So that a long rule wraps between its conditions rather than inside a short one."""
    is_short = len(condition) <= UNBROKEN_LETTERS
    return condition.replace(" ", "\N{NO-BREAK SPACE}") if is_short else condition


def _alignment(column: int) -> Qt.AlignmentFlag:
    return LEFT if column <= OUTCOME else RIGHT


def _headings(model: Model) -> list[tuple[str, str]]:
    from core.export.readable import prediction_statistics  # launch must not wait for pandas

    statistics = [(each.name, each.meaning) for each in prediction_statistics(model)[2:]]
    if focus := model.tree.focus:
        name = f"“{focus.label}”"
        statistics = [
            (
                f"{shortened(name, 14)} ",
                f"The rule's rows that are {name}, and their share: its rate.",
            ),
            ("Lift", f"How many times commoner {name} is under the rule than in the whole table."),
            (
                "Captured",
                f"This rule and those ranked above it hold this share of all {name}, in this share "
                "of the training rows.",
            ),
        ]
    return [
        ("#", "The rule's number, as in exports and predictions."),
        ("If", "All of these conditions hold."),
        ("Then", f"The prediction for {model.tree.schema.target.name}."),
        ("Coverage", "The training rows that the rule applies to, and their share of them all."),
        *statistics,
    ]
