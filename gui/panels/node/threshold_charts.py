"""For a number or date candidate: its histogram with the threshold, and gain at each threshold."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal

from core.explanation.histogram import Histogram, histogram
from core.explanation.node import Explanation
from core.id3.candidates import Candidate, threshold_curve
from core.support.progress import Progress
from core.support.wording import amount
from core.table.column import Kind, format_value
from gui.document.document import Document
from gui.panels.chart import Chart, Ticks
from gui.panels.paragraph import Paragraph
from gui.panels.section import Section
from gui.style.theme import colours, follow_theme, scaled

Curve = tuple[np.ndarray, np.ndarray]
_JOB = "threshold charts"
_MOST_COLOURED_CLASSES = 20
_DAY = 86400


class ThresholdCharts(Section):
    picked = Signal(float)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._subject: tuple[Explanation, int] | None = None
        self._curve: Curve | None = None
        self.add(Paragraph("section"), gap=6).say("ROWS BY VALUE")
        about = "How the node's rows spread over the column. Drag the line to try a threshold."
        self.histogram = self.add(Chart("Histogram of the column", about, pickable=True))
        self._gain_title = self.add(Paragraph("section"), gap=2)
        about = "The plain gain of each threshold. Drag the line to try one."
        self.gains = self.add(Chart("Gain at each threshold", about, pickable=True))
        for chart in self.histogram, self.gains:
            chart.picked.connect(self._pick_nearest)
        follow_theme(self._restyle)

    def _restyle(self) -> None:
        self.histogram.setFixedHeight(scaled(108))
        self.gains.setFixedHeight(scaled(92))

    def stop(self) -> None:
        self._document.jobs.cancel(_JOB)

    def clear(self) -> None:
        self.stop()
        self._subject = self._curve = None
        self.histogram.draw(None)
        self.gains.draw(None)

    def show_split(self, explanation: Explanation, candidate: Candidate) -> None:
        model, node, column = explanation.model, explanation.node, candidate.split.column
        self._gain_title.say(f"{explanation.arithmetic.gain_name.upper()} BY THRESHOLD")
        threshold = math.inf if candidate.threshold is None else candidate.threshold
        if not (self._subject and self._subject[0] is explanation and self._subject[1] == column):
            self.clear()
        self._subject, known = (explanation, column), self._curve

        def work(progress: Progress) -> tuple[Histogram | None, Curve]:
            spread = histogram(model.sample, node, column, threshold)
            progress(0.3, "")
            return spread, known or threshold_curve(model.sample, node, column)

        def done(result: tuple[Histogram | None, Curve]) -> None:
            spread, self._curve = result
            if spread is None:
                self.hide()
                return
            span = float(spread.edges[0]), float(spread.edges[-1])
            ticks = _date_ticks(*span) if candidate.column.kind is Kind.DATE else None
            class_colours, number = self._document.class_colours, explanation.arithmetic.gain_text
            self.histogram.draw(partial(_draw_bars, spread, class_colours, threshold, ticks))
            self.gains.draw(partial(_draw_gains, self._curve, number, span, threshold, ticks))

        self._document.jobs.start(_JOB, work, done, "Charting the column")

    def _pick_nearest(self, x: float) -> None:
        if self._curve is not None and len(thresholds := self._curve[0]):
            self.picked.emit(float(thresholds[np.abs(thresholds - x).argmin()]))


def _draw_bars(
    spread: Histogram,
    class_colours: Sequence[str],
    threshold: float,
    ticks: Ticks | None,
    chart: Chart,
) -> None:
    totals, stacked = spread.counts.sum(axis=1), np.zeros(spread.counts.shape[1])
    commonest = np.argsort(-totals, kind="stable")[:_MOST_COLOURED_CLASSES]
    for index in np.sort(commonest[totals[commonest] > 0]):
        colour = class_colours[index] if class_colours else colours().accent.name()
        chart.bars(spread.edges, stacked, stacked + spread.counts[index], colour)
        stacked = stacked + spread.counts[index]
    heights = spread.counts.sum(axis=0)
    if (heights > stacked).any():
        chart.bars(spread.edges, stacked, heights, colours().edge.name())
    if math.isfinite(threshold):
        chart.mark(threshold)
    top = heights.max().item()
    chart.frame(
        (spread.edges[0], spread.edges[-1]), (0, top), ticks, [(0, "0"), (top, amount(top))]
    )


def _draw_gains(
    curve: Curve,
    number: Callable[[float], str],
    span: tuple[float, float],
    threshold: float,
    ticks: Ticks | None,
    chart: Chart,
) -> None:
    thresholds, gains = curve
    top = float(gains.max(initial=0)) or 1.0
    if len(gains):
        chart.line(thresholds, gains, colours().accent)
    if math.isfinite(threshold):
        chart.mark(threshold)
    chart.frame(span, (0, top), ticks, [(0, "0"), (top, number(top))])


def _date_ticks(first: float, last: float) -> Ticks:
    step = _DAY if last - first > 4 * _DAY else 1
    moments = [(first + (last - first) * share) // step * step for share in (0.25, 0.75)]
    return [(moment, format_value(Kind.DATE, moment)) for moment in moments]
