"""What the tree says about the case in the form: the prediction, how sure it is, and why."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QScrollArea, QWidget

from core.support.wording import counted, listed, measurement, percent
from core.tree.rules import premise
from gui.controls.item_views import RIGHT
from gui.controls.layouts import Stretch, hbox, scrolling, vbox
from gui.controls.widgets import ClassBar, ElidedLabel
from gui.panels.paragraph import Paragraph
from gui.panels.predict.reading_choice import ReadingChoice

if TYPE_CHECKING:
    from core.model.prediction import Answer
    from core.tree.tree import Tree

_MOST_CLASSES = 5


class AnswerCard(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Prediction")
        self.outcome = ElidedLabel(role="title")
        self.basis = ElidedLabel(role="muted")
        self.basis.setAlignment(RIGHT)
        self._bar = ClassBar(10)
        self.shares = Paragraph(
            help="Each class's probability: its share of the training rows that end at the same "
            "place. Automatic draws a share of few rows toward that of the question above."
        )
        self.caution = Paragraph("warning")
        self.rule = Paragraph("muted", "The one rule that applies to this case.")
        self.choice = ReadingChoice()
        page, heading = QWidget(), hbox(self.outcome, (self.basis, 1))
        parts = self._bar, self.shares, self.caution, self.choice, self.rule
        vbox(heading, *parts, Stretch(), parent=page, margins=(0, 0, 4, 0), spacing=4)
        scrolling(self, page)

    def show_hint(self, title: str, hint: str) -> None:
        self.outcome.setText(title)
        self.basis.setText("")
        self._bar.hide()
        self.shares.say("")
        self.caution.say("")
        self.choice.offer(None)
        self.rule.say(hint)

    def show_answer(self, tree: Tree, answer: Answer, colours: Sequence[str]) -> None:
        self.choice.offer(None)
        node = answer.node
        source = int(tree.nearest_with_rows[node])
        self.outcome.setText(tree.outcome(node))
        self.basis.setText(f"from {counted(tree.rows[source], 'training row')}")
        self._bar.setVisible(not tree.schema.is_regression)
        if tree.schema.is_regression:
            spread = measurement(float(tree.impurity[source]) ** 0.5)
            self.shares.say(f"Their mean, with a standard deviation of {spread}")
        else:
            shares = tree.probabilities[node].tolist()
            self._bar.show_counts(shares, colours)
            pairs = sorted(zip(shares, tree.schema.classes, strict=True), key=lambda pair: -pair[0])
            words = [
                f"{label} {percent(share)}" for share, label in pairs if share or len(pairs) == 2
            ]
            text = " · ".join(words[:_MOST_CLASSES]) + " …" * (len(words) > _MOST_CLASSES)
            if tree.cut_off is not None:
                text += f" (the cut-off is {percent(tree.cut_off, 1)})"
            elif shares[tree.prediction[node]] < max(shares) and tree.class_weights:
                text += " (the class weights decide)"
            self.shares.say(text)
        cautions = [f"Stopped early: {answer.why}."] if answer.why else []
        stopped_at = answer.stopped_at and answer.stopped_at.name
        if others := [c.name for c in answer.unreadable if c.name != stopped_at]:
            cautions.append(f"Not readable, so counted as blank: {listed(others)}.")
        self.caution.say(" ".join(cautions))
        self.rule.say(f"Rule {answer.rule}: {premise(answer.conditions)}")
