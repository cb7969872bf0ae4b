"""The Evaluation tab's pages about classes: the confusion matrix, each class's scores, and ROC."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from core.model.evaluation import ClassEvaluation
from core.model.model import Model
from core.support.wording import amount, percent
from gui.controls.layouts import Stretch, hbox, vbox
from gui.controls.widgets import ElidedLabel
from gui.document.document import Document
from gui.panels.chart import Chart
from gui.panels.evaluation.confusion_matrix import ConfusionMatrix
from gui.panels.figure_list import FigureList, Heading, Row
from gui.panels.summary_bar import AUC_HELP
from gui.style.theme import colours, follow_theme, scaled

_ROW_HEIGHT = 22
_LEAST_LIST_WIDTH = 210
_SCORE_HEADINGS = (
    Heading("Precision", "Of the rows predicted to be this class, the share that really are."),
    Heading("Recall", "Of the rows that really are this class, the share that were found."),
    Heading("F1", "The harmonic mean of precision and recall: high only if both are."),
    Heading("Rows", "The held-out rows that really are this class.", muted=True),
)
_MISTAKEN = Heading("Rows", "Held-out rows of the first class that were taken for the second.")
_AUC = Heading("AUC", AUC_HELP)
SHARE_TICKS = [(0.0, "0%"), (0.5, "50%"), (1.0, "100%")]


class ConfusionPage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: tuple[ClassEvaluation, Model] | None = None
        self._mistakes = np.empty((0, 2), int)
        self.matrix = ConfusionMatrix()
        self.matrix.picked.connect(self._filter_table)
        self.mistakes = FigureList("Commonest mistakes", None, True, _ROW_HEIGHT)
        self.mistakes.picked.connect(lambda place: self._filter_table(*self._mistakes[place]))
        self._caption = ElidedLabel("ACTUAL ↓   PREDICTED →", "section")
        matrix = vbox(self._caption, (self.matrix, 1), Stretch(), spacing=4)
        hbox(matrix, (self.mistakes, 1), Stretch(), parent=self, spacing=16)
        follow_theme(self._share_width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def clear(self) -> None:
        self._shown = None

    def show_evaluation(self, evaluation: ClassEvaluation, model: Model) -> None:
        self._shown = evaluation, model
        labels, confusion = evaluation.labels, evaluation.confusion
        self._mistakes = cells = evaluation.commonest_mistakes()

        def row(place: int) -> Row:
            true, predicted = cells[place]
            return Row(
                f"{labels[true]} → {labels[predicted]}", [amount(confusion[true, predicted])]
            )

        self.matrix.show_counts(labels, confusion)
        self._share_width()
        title = "COMMONEST MISTAKES" if len(cells) else "NO MISTAKES"
        self.mistakes.show_rows(title, [_MISTAKEN] if len(cells) else [], len(cells), row)

    def _share_width(self) -> None:
        """The matrix comes first, and the list of mistakes shows if there is room beside it."""
        self.matrix.fit(self.size() - QSize(0, self._caption.sizeHint().height() + 4))
        spare = self.width() - self.matrix.sizeHint().width()
        self.mistakes.setVisible(spare >= scaled(_LEAST_LIST_WIDTH))

    def _filter_table(self, true: int, predicted: int) -> None:
        if self._shown is None or self._shown[1] is not self._document.model:
            return
        evaluation = self._shown[0]
        if evaluation.held_out.from_test_file:
            self._document.told.emit("Those rows are in the test file, not in this table.")
            return
        title = f"{evaluation.labels[true]}, predicted {evaluation.labels[predicted]}"
        self._document.filter_trained_rows(title, np.sort(evaluation.rows_in(true, predicted)))


class ScoresPage(FigureList):
    def __init__(self) -> None:
        super().__init__("Scores of each class", None, row_height=_ROW_HEIGHT)

    def show_evaluation(self, evaluation: ClassEvaluation, class_colours: Sequence[str]) -> None:
        scores = evaluation.scores

        def row(place: int) -> Row:
            each = scores[place]
            shares = (_defined(share) for share in (each.precision, each.recall, each.f1))
            return Row(
                each.label,
                [*shares, amount(each.rows)],
                bar=0 if math.isnan(each.f1) else each.f1,
                swatch=class_colours[place],
            )

        self.show_rows("CLASS, WITH F1 AS A BAR", _SCORE_HEADINGS, len(scores), row)


class RocPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[ClassEvaluation, Sequence[str]] | None = None
        about = (
            "As a lower probability is accepted: the share of the class found (up), against the "
            "share of other rows mistaken for it (across). The dashed line is guessing."
        )
        self.chart = Chart(
            "ROC curve", about, across="False positive rate", up="True positive rate"
        )
        self.areas = FigureList("AUC of each class", None, True, _ROW_HEIGHT)
        self.areas.picked.connect(self._draw)
        hbox((self.chart, 1), (self.areas, 1), parent=self)

    def clear(self) -> None:
        self._shown = None

    def show_evaluation(
        self, evaluation: ClassEvaluation, class_colours: Sequence[str], first: int
    ) -> None:
        self._shown, scores = (evaluation, class_colours), evaluation.scores

        def row(place: int) -> Row:
            each = scores[place]
            return Row(
                each.label, [_defined(each.auc, as_share=False)], swatch=class_colours[place]
            )

        title = f"MEAN AUC {_defined(evaluation.auc, as_share=False)}"
        self.areas.show_rows(title, [_AUC], len(scores), row, current=first)
        self._draw(first)

    def _draw(self, place: int) -> None:
        if self._shown is None:
            return
        roc, colour = self._shown[0].scores[place].roc, self._shown[1][place]

        def draw(chart: Chart) -> None:
            chart.line(np.arange(2), np.arange(2), colours().edge, dashed=True)
            if roc is not None:
                chart.line(*roc, colour)
            chart.frame((0, 1), (0, 1), SHARE_TICKS, SHARE_TICKS)

        self.chart.draw(draw)


def _defined(value: float, as_share: bool = True) -> str:
    return "–" if math.isnan(value) else percent(value, 1) if as_share else f"{value:.3f}"
