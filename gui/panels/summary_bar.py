"""The lines above the canvas: how large the tree is, how good, and how it came about."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from core.model.settings import Validation
from core.support.wording import counted, measurement, percent
from gui.controls.widgets import ElidedLabel, plain_label, plain_tip, with_role
from gui.document.document import Document
from gui.panels.paragraph import Paragraph
from gui.panels.size_slider import SizeSlider

if TYPE_CHECKING:
    from core.model.model import Model

_RMSE = "The typical size of a miss (root mean squared error)"


class SummaryBar(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        with_role(self, "backdrop")
        self.setAccessibleName("Summary of the tree")
        self.rules = plain_label(role="strong")
        self.rules.setToolTip("One rule for each leaf.")
        self.expected, self.training, self.baseline = _Statistic(), _Statistic(), _Statistic()
        self.description = ElidedLabel(role="muted")
        self.slider = SizeSlider(document)
        self.notices = _Notices()

        figures = QHBoxLayout()
        figures.setSpacing(18)
        for widget in self.rules, self.expected, self.training, self.baseline:
            figures.addWidget(widget)
        figures.addStretch()
        origin = QHBoxLayout()
        origin.setSpacing(12)
        origin.addWidget(self.description, 1)
        origin.addWidget(self.slider)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 6, 12, 0)
        layout.setSpacing(1)
        layout.addLayout(figures)
        layout.addLayout(origin)
        layout.addWidget(self.notices)
        document.model_changed.connect(self._show_model)
        self._show_model()

    def _show_model(self) -> None:
        model = self._document.model
        self.setHidden(model is None)
        if model is None:
            return
        self.rules.setText(counted(model.tree.leaf_count, "rule"))
        self.description.setText(model.description)
        self.notices.show_notices(model.notices)
        if model.tree.schema.is_regression:
            self._show_errors(model)
        else:
            self._show_accuracies(model)

    def _show_accuracies(self, model: Model) -> None:
        tree = model.tree
        if model.estimate is None:
            self.expected.say("Not tested", "on new rows", why_not_validated(model))
        else:
            self.expected.say(
                percent(model.estimate.score, 1),
                "right on new rows",
                f"The accuracy to expect on new rows, measured by {model.estimate.method}.",
            )
        self.training.say(
            percent(model.training_score, 1),
            "in training",
            "The accuracy on the rows that the tree learnt from, which flatters it.",
        )
        commonest = tree.schema.classes[tree.counts[0].argmax()]
        self.baseline.say(
            percent(model.baseline, 1),
            "by guessing",
            f"The accuracy of always guessing the commonest class, “{commonest}”.",
        )

    def _show_errors(self, model: Model) -> None:
        if model.estimate is None:
            self.expected.say("Not tested", "on new rows", why_not_validated(model))
        else:
            self.expected.say(
                measurement(model.estimate.score),
                "RMSE on new rows",
                f"{_RMSE} to expect on new rows, measured by {model.estimate.method}.",
            )
        self.training.say(
            measurement(model.training_score),
            "RMSE in training" if model.expected_score is None else "in training",
            f"{_RMSE} on the rows that the tree learnt from, which flatters it.",
        )
        self.baseline.say(
            measurement(model.baseline), "by guessing", f"{_RMSE} of always guessing the mean."
        )


def why_not_validated(model: Model) -> str:
    from core.model.model import ROWS_ARE_GONE

    if model.source is None:
        return ROWS_ARE_GONE
    if model.hand_edited:
        return "No held-out rows describe a tree that was changed by hand. Undo, or train again."
    if model.settings.validation is Validation.NONE:
        return "Validation is off. Choose a kind in the Evaluation tab."
    if model.tree.rows[0] < 2:
        return "There are too few rows to hold any out."
    return "Click Train to test the tree on held-out rows."


class _Statistic(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.value, self.caption = plain_label(role="strong"), ElidedLabel(role="muted")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.value)
        layout.addWidget(self.caption)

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
        self.dismiss = with_role(QPushButton("Hide"), "link")
        self.dismiss.setAccessibleName("Hide the notices")
        self.dismiss.clicked.connect(self._put_away)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 3, 0, 2)
        layout.addWidget(self.text, 1)
        layout.addWidget(self.dismiss)

    def show_notices(self, notices: tuple[str, ...]) -> None:
        if notices != self._dismissed:
            self._dismissed = ()
        self._notices = notices
        self.text.say(" ".join(notices))
        self.setVisible(notices != self._dismissed)

    def _put_away(self) -> None:
        self._dismissed = self._notices
        self.hide()
