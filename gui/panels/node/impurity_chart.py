"""The entropy curve, or Gini's, with the selected node and its branches on it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QPaintEvent

from core.explanation.formulas import score
from core.explanation.impurity_curve import ImpurityCurve, impurity_curve
from core.explanation.node import Explanation
from core.id3.candidates import Candidate
from core.support.wording import percent, shortened
from gui.panels.chart import Chart
from gui.panels.paragraph import Paragraph
from gui.panels.section import Section
from gui.style.theme import colours, follow_theme, scaled

_SHARES = [(share, percent(share)) for share in (0, 0.5, 1)]


class ImpurityChart(Section):
    def __init__(self) -> None:
        super().__init__()
        self.shown: ImpurityCurve | None = None
        self._is_drawn = True
        self._title = self.add(Paragraph("section"))
        about = "How mixed a node is, against the share of one class among its rows."
        self.chart = self.add(Chart("Impurity by the share of a class", about))
        self.caption = self.add(Paragraph("muted"))
        follow_theme(self._restyle)

    def _restyle(self) -> None:
        self.chart.setFixedHeight(scaled(130))

    def show_node(self, explanation: Explanation | None, split: Candidate | None) -> None:
        curve = self.shown = impurity_curve(explanation, split) if explanation else None
        self.setVisible(curve is not None)
        if curve is None or explanation is None:
            return
        arithmetic, label = explanation.arithmetic, f"“{shortened(curve.label, 30)}”"
        self._title.say(f"{arithmetic.name.upper()} BY THE SHARE OF {label}")
        sentences = ["The large dot is this node."]
        if curve.after is not None:
            sentences.append(
                "The small ones are its branches, and the drop to their average is the "
                f"{arithmetic.gain_name.lower()}, {score(curve.node[1] - curve.after)}."
            )
        if curve.class_count > 2:
            sentences.append(
                f"With {curve.class_count:,} classes, a node lies between the curves: on the lower "
                "if its other rows are of one class, on the upper if they are evenly mixed."
            )
        self.caption.say(" ".join(sentences))
        self._is_drawn = False
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The chart is often below the fold, and is drawn only once it is in view."""
        if not self._is_drawn:
            self._is_drawn = True
            QTimer.singleShot(0, self, self._draw)

    def _draw(self) -> None:
        self.chart.draw(partial(_draw, self.shown) if self.shown else None)


def _draw(curve: ImpurityCurve, chart: Chart) -> None:
    scheme, (share, impurity) = colours(), curve.node
    chart.line(curve.shares, curve.lowest, scheme.edge)
    if curve.class_count > 2:
        chart.line(curve.shares, curve.highest, scheme.edge)
    if curve.after is not None:
        for x, y in curve.branches:
            chart.line(np.array([x, share]), np.array([y, curve.after]), scheme.muted, dashed=True)
        chart.line(np.array([share, share]), np.array([curve.after, impurity]), scheme.accent)
        chart.points(curve.branches[:, 0], curve.branches[:, 1], scheme.text, size=scaled(7))
    chart.points(np.array([share]), np.array([impurity]), scheme.accent, size=scaled(12))
    top = float(curve.highest.max())
    chart.frame((-0.03, 1.06), (0, top), _SHARES, [(0, "0"), (top, f"{top:.3g}")])
