"""The lines above the canvas: how large the tree is, how good, and how it came about."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from core.model.estimate import NO_BETTER, Estimate
from core.model.model import ROWS_ARE_GONE, Model
from core.model.ranking import Ranking
from core.model.settings import Validation
from core.support.progress import Progress
from core.support.wording import amount, counted, measurement, percent, shortened
from gui.controls.buttons import push_button
from gui.controls.layouts import Flow, hbox, vbox
from gui.controls.widgets import ElidedLabel, plain_label, plain_tip, with_role
from gui.document.document import Document
from gui.panels.paragraph import Paragraph
from gui.panels.predict.saving import save_call_list
from gui.panels.size_slider import SizeSlider

_RMSE = "The typical size of a miss (root mean squared error)"
_LONGEST_NAME = 28
AUC_HELP = (
    "The area under the ROC curve: the chance that a row of the class is ranked above a row of "
    "another. 0.5 is guessing, 1 is perfect."
)


class SummaryBar(QWidget):
    cut_off_wanted = Signal()

    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        with_role(self, "backdrop")
        self.setAccessibleName("Summary of the tree")
        self.rules = plain_label(role="strong")
        self.rules.setToolTip("One rule for each leaf.")
        self.expected, self.training, self.baseline = _Statistic(), _Statistic(), _Statistic()
        self.held_out, self.weight, self.filter = _Statistic(), _Statistic(), _Statistic()
        self.description = ElidedLabel(role="muted")
        self.slider = SizeSlider(document)
        self.verdict = plain_label(NO_BETTER, "warning")
        self.verdict.setToolTip(
            plain_tip("On held-out rows, its lead over always guessing the same is nil, or luck.")
        )
        self.set_aside = push_button(
            "Set rows aside and start again",
            self._set_rows_aside,
            "link",
            plain_tip(
                "Train again without some rows, which then score every change that you make. "
                "Undo brings back this tree."
            ),
        )
        self.call_list = push_button(
            "Save Call List…",
            lambda: save_call_list(document, self),
            "link",
            "Save the table's rows, those likeliest to have the focus class first.",
        )
        self.notices = _Notices()
        self.notices.cut_off.clicked.connect(self.cut_off_wanted)
        scores = self.expected, self.verdict, self.held_out, self.training, self.baseline
        vbox(
            Flow(self.rules, *scores, self.weight, self.filter, across=16, down=1),
            hbox((self.description, 1), self.call_list, self.slider, self.set_aside, spacing=12),
            self.notices,
            parent=self,
            margins=(16, 6, 12, 0),
            spacing=1,
        )
        document.model_changed.connect(self._show_model)
        document.stale_changed.connect(self._offer_call_list)
        document.presenting_changed.connect(self._offer_call_list)
        self._show_model()

    def _show_model(self) -> None:
        model = self._document.model
        self.setHidden(model is None)
        if model is None:
            return
        self.rules.setText(counted(model.tree.leaf_count, "rule"))
        self.description.setText(model.description)
        self.notices.show_notices(model.notices)
        tree = model.tree
        self.notices.cut_off.setVisible(bool(tree.focus) and not np.ptp(tree.prediction))
        estimate = model.estimate
        ranking = estimate.ranking if estimate else None
        shown = ranking or estimate
        self.verdict.setVisible(shown is not None and not shown.beats_guessing)
        offers = model.hand_edited and estimate is None and model.source is not None
        self.set_aside.setVisible(offers)
        self.slider.setVisible(not offers)
        self.baseline.setVisible(ranking is None)
        if estimate and ranking:
            self._show_ranking(estimate, ranking)
        else:
            self._show_scores(model)
        self._show_pruning_check(model)
        self._show_rows_used(model)
        self._offer_call_list()

    def _show_pruning_check(self, model: Model) -> None:
        check, numbers = model.pruning_check, model.tree.schema.is_regression
        self.held_out.setVisible(check is not None)
        if check is not None:
            self.held_out.say(
                _figure(check.score, numbers),
                f"on {counted(check.rows, 'held-out row')}",
                f"{_RMSE if numbers else 'The accuracy'} on the rows held out for pruning. They "
                "chose what was cut, so it flatters the tree a little.",
            )

    def _show_rows_used(self, model: Model) -> None:
        schema, rows = model.tree.schema, amount(model.tree.rows[0])
        self.weight.setVisible(schema.weight is not None)
        self.weight.say(
            "Weighted",
            f"by {shortened(schema.weight or '', _LONGEST_NAME)}",
            f"Each row counts as many times as “{schema.weight}” says: {rows} in all.",
        )
        self.filter.setVisible(bool(schema.trained_on))
        self.filter.say(
            "Only rows",
            f"where {shortened(schema.trained_on, 2 * _LONGEST_NAME)}",
            f"The tree was trained and tested only on the rows where {schema.trained_on}. "
            "To use all rows again, see Settings.",
        )

    def _offer_call_list(self) -> None:
        document = self._document
        has_list = bool(document.model and document.focus) and not document.stale
        self.call_list.setVisible(has_list and not document.presenting)

    def _show_ranking(self, estimate: Estimate, ranking: Ranking) -> None:
        """In place of accuracy, which says little about a rare class."""
        self.expected.say(
            replace(ranking, label=shortened(ranking.label, _LONGEST_NAME)).headline,
            estimate.scope,
            f"Measured by {estimate.method}. Rows taken at random would hold "
            f"{percent(ranking.share)}. The predictions are {estimate_in_words(estimate, False)}, "
            f"against {percent(estimate.baseline, 1)} by guessing.",
        )
        self.training.say(f"{ranking.auc:.2f}", "AUC", AUC_HELP)

    def _show_scores(self, model: Model) -> None:
        tree, estimate = model.tree, model.estimate
        numbers = tree.schema.is_regression
        measure, unit = (_RMSE, "RMSE") if numbers else ("The accuracy", "right")
        if estimate is None:
            self.expected.say("Not tested", "on new rows", why_not_validated(model))
        else:
            likely = f" Its 95% interval is {span}." if (span := _span(estimate, numbers)) else ""
            self.expected.say(
                _figure(estimate.score, numbers),
                f"{unit} {estimate.scope}",
                f"{measure} to expect on new rows, measured by {estimate.method}.{likely}",
            )
        self.training.say(
            _figure(model.training_score, numbers),
            "RMSE in training" if numbers and estimate is None else "in training",
            f"{measure} on the rows that the tree learnt from, which flatters it.",
        )
        guess = "the mean" if numbers else "the commonest class"
        self.baseline.say(
            _figure(model.baseline, numbers),
            "by guessing",
            f"{measure} of always guessing {guess}.",
        )

    def _set_rows_aside(self) -> None:
        settings = replace(self._document.settings, validation=Validation.SET_ASIDE)

        def start_again(model: Model, progress: Progress) -> Model:
            from core.model.training import train

            return train(model.table, settings, progress).ready() if model.table else model

        self._document.steer("Set rows aside", start_again)


def estimate_in_words(estimate: Estimate, is_regression: bool) -> str:
    """Such as "84.2% right (80% to 88%)"."""
    score = _figure(estimate.score, is_regression)
    words = f"RMSE {score}" if is_regression else f"{score} right"
    return f"{words} ({span})" if (span := _span(estimate, is_regression)) else words


def _figure(score: float, is_regression: bool, decimals: int = 1) -> str:
    return measurement(score) if is_regression else percent(score, decimals)


def _span(estimate: Estimate, is_regression: bool) -> str:
    return " to ".join(_figure(end, is_regression, 0) for end in estimate.interval or ())


def why_not_validated(model: Model) -> str:
    if model.source is None:
        return ROWS_ARE_GONE
    if model.hand_edited:
        return (
            "A tree that was changed by hand is scored on rows set aside before the changes, or "
            "on a test file that has every column that it asks about."
        )
    if model.settings.validation is Validation.NONE:
        return "Validation is off. Choose a kind in the Evaluation tab."
    if model.tree.rows[0] < 2:
        return "There are too few rows to hold any out."
    return "No held-out rows have tested this tree. Click Train, and see any notice above it."


class _Statistic(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.value, self.caption = ElidedLabel(role="strong"), ElidedLabel(role="muted")
        hbox(self.value, self.caption, parent=self, spacing=4)

    def say(self, value: str, caption: str, help: str) -> None:
        self.value.setText(value)
        self.caption.setText(caption)
        self.setToolTip(plain_tip(help))
        self.setAccessibleName(f"{value} {caption}")


class _Notices(QWidget):
    """Each notice whole, until the user has read them and puts them away."""

    def __init__(self) -> None:
        super().__init__()
        self._dismissed: tuple[str, ...] = ()
        self._notices: tuple[str, ...] = ()
        self.text = Paragraph("notice")
        self.dismiss = push_button("Hide", self._put_away, "link")
        self.dismiss.setAccessibleName("Hide the notices")
        self.cut_off = with_role(QPushButton("Set Cut-off"), "link")
        hbox((self.text, 1), self.cut_off, self.dismiss, parent=self, margins=(0, 3, 0, 2))

    def show_notices(self, notices: tuple[str, ...]) -> None:
        if notices != self._dismissed:
            self._dismissed = ()
        self._notices = notices
        self.text.say(" ".join(notices))
        self.setVisible(notices != self._dismissed)

    def _put_away(self) -> None:
        self._dismissed = self._notices
        self.hide()
