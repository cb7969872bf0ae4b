"""The Evaluation tab's pages on regression errors, tree size and column importance."""

import math

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QScrollArea, QWidget

from core.explanation.formulas import quantity, score
from core.model.evaluation import NumberEvaluation
from core.model.model import Model, SizeCurve
from core.support.wording import counted, percent
from gui.controls.layouts import hbox, scrolling
from gui.document.document import Document
from gui.panels.chart import Chart, Ticks
from gui.panels.figure_list import FigureList, Heading, Row
from gui.panels.paragraph import Paragraph
from gui.panels.section import Section
from gui.style.theme import colours, theme

_MOST_DOTS = 1000
_SIZE_LINES = {
    "Training": "The score on the rows that the tree learnt from.",
    "Validated": "The score on held-out rows. The best point of this line is a little lucky, so "
    "the figure above the canvas is not read from it.",
}


class ErrorsPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        about = "Each dot is a held-out row. A perfect prediction lies on the dashed line."
        self.chart = Chart(
            "Predicted against actual values", about, across="Actual", up="Predicted"
        )
        self.measures = FigureList("Errors on held-out rows", None)
        hbox((self.chart, 3), (self.measures, 2), parent=self)

    def clear(self) -> None:
        self.chart.draw(None)

    def show_evaluation(self, evaluation: NumberEvaluation) -> None:
        r2 = "–" if math.isnan(evaluation.r2) else score(evaluation.r2)
        rows = [
            Row(name, [value], detail=about)
            for name, value, about in (
                ("RMSE", quantity(evaluation.rmse), "The typical miss. Large misses count more."),
                ("MAE", quantity(evaluation.mae), "The average size of a miss."),
                ("R²", r2, "The share of the variance explained: 0 is guessing, 1 is perfect."),
            )
        ]
        self.measures.show_rows("HELD-OUT ROWS", [Heading("", "")], len(rows), rows.__getitem__)
        step = len(evaluation.held_out.truth) // _MOST_DOTS + 1
        truth = evaluation.held_out.truth[::step].copy()
        predicted = evaluation.held_out.predicted[::step].copy()

        def draw(chart: Chart) -> None:
            ends = np.array([min(truth.min(), predicted.min()), max(truth.max(), predicted.max())])
            colour = QColor(colours().accent)
            colour.setAlphaF(0.4)
            chart.line(ends, ends, colours().muted, dashed=True)
            chart.points(truth, predicted, colour, size=5)
            chart.frame(tuple(ends), tuple(ends))

        self.chart.draw(draw)


class SizePage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: tuple[SizeCurve, Model] | None = None
        about = "The score of the best tree of each size. Click to prune the tree to that size."
        self.chart = Chart("Score against tree size", about, pickable=True, across="Rules")
        self.chart.picked.connect(self._resize_tree)
        side = Section()
        self.legend = side.add(FigureList("Lines of the chart", 2, row_height=22))
        side.add(Paragraph("muted")).say(
            "At the left it is too simple; where the lines part, it memorises."
        )
        side.add_stretch()
        hbox((self.chart, 2), (scrolling(QScrollArea(), side), 1), parent=self)
        theme().changed.connect(self._show_legend)

    def clear(self) -> None:
        self._shown = None

    def show_curve(self, curve: SizeCurve, model: Model) -> None:
        self._shown = curve, model
        numbers, rules = model.tree.schema.is_regression, model.tree.leaf_count
        self.chart.up = "RMSE" if numbers else "% right"
        scale = 1 if numbers else 100
        lines = [line * scale for line in (curve.training, curve.validated) if line is not None]
        low, high = float(np.min(lines)), float(np.max(lines))

        def draw(chart: Chart) -> None:
            x = np.log10(curve.rules)
            for line, colour in zip(lines, _line_colours(), strict=False):
                chart.line(x, line, colour)
            chart.mark(math.log10(rules))
            chart.frame((0, max(x[-1], 0.3) * 1.04), (low, high), _log_ticks(x[-1]))

        self.chart.draw(draw)
        self._show_legend()

    def _show_legend(self) -> None:
        if self._shown is None:
            return
        curve, model = self._shown
        named = list(zip(_SIZE_LINES.items(), _line_colours(), strict=True))
        rows = [
            Row(name, (), swatch=colour.name(), detail=about)
            for (name, about), colour in named[: 1 if curve.validated is None else 2]
        ]
        title = f"NOW: {counted(model.tree.leaf_count, 'rule').upper()}"
        self.legend.show_rows(title, (), len(rows), rows.__getitem__)

    def _resize_tree(self, x: float) -> None:
        if self._shown and self._shown[1] is self._document.model:
            rules = self._shown[0].rules
            self._document.resize(int(rules[np.abs(np.log10(rules) - x).argmin()]))


class ImportancePage(FigureList):
    def __init__(self, document: Document) -> None:
        super().__init__("Importance of each column", None, True, row_height=22)
        self.picked.connect(lambda place: document.highlight_column(self.row(place).name))

    def show_importance(self, shares: list[tuple[str, float]]) -> None:
        def row(place: int) -> Row:
            name, share = shares[place]
            return Row(name, [percent(share, 1)], bar=share / (shares[0][1] or 1))

        about = "This column's share of all the gain in the tree, each split weighed by its rows."
        self.show_rows("COLUMN", [Heading("Share of the gain", about)], len(shares), row)


def _line_colours() -> tuple[QColor, QColor]:
    return colours().muted, colours().accent


def _log_ticks(last: float) -> Ticks:
    steps = (1, 2, 5) if last < 3 else (1,)
    values = [step * 10**power for power in range(int(last) + 1) for step in steps]
    return [(math.log10(value), f"{value:,}") for value in values]
