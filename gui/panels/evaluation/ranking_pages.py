"""The Evaluation tab's pages on how well the tree ranks held-out rows by the focus."""

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from core.model.ranking import Ranking
from core.support.wording import amount, counted, percent
from gui.controls.layouts import hbox
from gui.panels.chart import Chart
from gui.panels.evaluation.class_pages import SHARE_TICKS
from gui.panels.figure_list import FigureList, Heading, Row
from gui.style.theme import colours, scaled

_ROW_HEIGHT = 19  # so that ten rows fit a laptop's screen
_ROOM_FOR_LIFT = 680
_AXIS_ENDS = 0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8
_DIAGONAL = np.arange(2)
_BAND_HEADINGS = (
    Heading("Rate", "The share of this tenth's rows that have the class."),
    Heading("Lift", "That rate ÷ the rate among all held-out rows."),
    Heading("Captured", "The share of the class's rows that are in this tenth or above it."),
)
_BIN_HEADINGS = (
    Heading("Observed", "The share of these held-out rows that had the class."),
    Heading("Rows", "The held-out rows that were given about this probability.", muted=True),
)


class GainsPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.gains = Chart(
            "Gains chart",
            "Going down the ranked rows (across): the share of the class captured so far (up). "
            "The dashed line is taking rows at random.",
            across="Top rows",
            up="Captured",
        )
        self.lift = Chart(
            "Lift chart",
            "For each tenth of the ranked rows: how many times commoner the class is there than "
            "among all rows.",
            across="Top rows",
            up="Lift",
        )
        self.bands = FigureList("Gains table", None, row_height=_ROW_HEIGHT)
        hbox((self.gains, 5), (self.lift, 4), (self.bands, 6), parent=self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.lift.setVisible(self.width() >= scaled(_ROOM_FOR_LIFT))  # the table has it too

    def clear(self) -> None:
        self.bands.clear()

    def show_ranking(self, ranking: Ranking, colour: str) -> None:
        bands = ranking.gains_table()
        edges, lifts = np.linspace(0, 1, len(bands) + 1), np.array([band.lift for band in bands])

        def row(place: int) -> Row:
            band = bands[place]
            return Row(
                f"{100 * edges[place]:.0f}–{band.share:.0%}",
                [percent(band.rate, 1), f"{band.lift:.1f}×", percent(band.capture)],
                detail=f"{counted(band.rows, 'row')}. The top {band.share:.0%} together have "
                f"a lift of {band.cumulative_lift:.1f}×.",
            )

        def draw_gains(chart: Chart) -> None:
            captured, share = np.array(ranking.captured), ranking.share
            chart.line(_DIAGONAL, _DIAGONAL, colours().muted, dashed=True)
            chart.line(np.linspace(0, 1, len(captured)), captured, colour)
            chart.points(np.array([share]), np.array([ranking.capture(share)]), colour)
            chart.frame((0, 1), (0, 1), SHARE_TICKS, SHARE_TICKS)

        def draw_lift(chart: Chart) -> None:
            chart.bars(edges, np.zeros(len(lifts)), lifts, colour)
            chart.line(_DIAGONAL, np.ones(2), colours().muted, dashed=True)
            chart.frame((0, 1), (0, max(lifts.max(), 2)), SHARE_TICKS)

        self.bands.show_rows("TOP ROWS", _BAND_HEADINGS, len(bands), row)
        self.gains.draw(draw_gains)
        self.lift.draw(draw_lift)


class CalibrationPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart = Chart(
            "Calibration chart",
            "Each dot is a group of held-out rows. On the dashed line, the class came about as "
            "often as the tree said that it would.",
            across="Predicted",
            up="Observed",
        )
        self.bins = FigureList("Calibration table", None, row_height=_ROW_HEIGHT)
        hbox((self.chart, 1), (self.bins, 1), parent=self)

    def clear(self) -> None:
        self.bins.clear()

    def show_ranking(self, ranking: Ranking, colour: str) -> None:
        bins = ranking.calibration[::-1]
        predicted, observed = np.array([(each.predicted, each.observed) for each in bins]).T

        def row(place: int) -> Row:
            each = bins[place]
            return Row(percent(each.predicted, 1), [percent(each.observed, 1), amount(each.rows)])

        def draw(chart: Chart) -> None:
            most = max(predicted.max(), observed.max())
            top = next((end for end in _AXIS_ENDS if end >= most), 1.0)
            ticks = [(share, percent(share)) for share in (0, top / 2, top)]
            chart.line(_DIAGONAL * top, _DIAGONAL * top, colours().muted, dashed=True)
            chart.points(predicted, observed, colour, size=8)
            chart.frame((0, top), (0, top), ticks, ticks)

        self.bins.show_rows("PREDICTED", _BIN_HEADINGS, len(bins), row)
        self.chart.draw(draw)
