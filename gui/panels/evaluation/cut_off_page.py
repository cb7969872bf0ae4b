"""The Evaluation tab's page that sets when the focus is predicted, and says what follows."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QScrollArea, QWidget

from core.explanation.cut_off import Outcomes, consequences
from core.model.model import Model
from core.support.wording import amount
from gui.controls.layouts import Flow, hbox, scrolling, vbox
from gui.controls.widgets import plain_label, plain_tip
from gui.document.document import Document
from gui.panels.figure_list import FigureList, Heading, Row
from gui.panels.paragraph import Paragraph

_WAYS = "Where it is likeliest", "By the cost of mistakes", "A share of the rows"
_LIKELIEST, _COSTS, _SHARE = range(3)
_FIRST_SHARE = 0.2


class CutOffPage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.way = QComboBox()
        self.way.addItems(_WAYS)
        self.way.setAccessibleName("How to flag rows")
        self.way.setToolTip("Which rows are predicted as the focus. The tree is not trained again.")
        self.way.activated.connect(self._apply)
        self.miss = self._amount(
            "A miss costs", "The cost of not flagging a row that has the class."
        )
        self.false_alarm = self._amount("A false alarm", "The cost of flagging a row without it.")
        self.share = self._amount("Top", "The share of the rows that you can act on.")
        self.share.setMaximum(100)
        self.share.setSuffix("%")
        self.consequences = Paragraph()
        self.consequences.setAlignment(Qt.AlignmentFlag.AlignTop)
        words = scrolling(QScrollArea(), self.consequences)
        self.outcomes = FigureList("Outcomes of the cut-off", None, row_height=22)
        amounts = self.miss, self.false_alarm, self.share
        vbox(
            Flow(plain_label("Flag", "muted"), self.way, *amounts),
            (hbox((words, 1), (self.outcomes, 1), spacing=12), 1),
            parent=self,
            spacing=8,
        )

    def clear(self) -> None:
        self.outcomes.clear()

    def show_outcomes(self, model: Model, outcomes: Outcomes, colour: str) -> None:
        self._show_settings(model)
        self.consequences.say("\n\n".join(consequences(model, outcomes)))
        counts = (
            ("Caught", outcomes.caught, colour, "Flagged, and has the class."),
            ("Missed", outcomes.missed, colour, "Not flagged, but has the class."),
            ("False alarms", outcomes.false_alarms, "#8c8c8c", "Flagged, but has another class."),
            ("Rightly left alone", outcomes.cleared, "#8c8c8c", "Not flagged, and another class."),
        )
        rows = [Row(name, [amount(n)], swatch=c, detail=about) for name, n, c, about in counts]
        title = "ON HELD-OUT ROWS" if model.held_out else "ON TRAINING ROWS"
        self.outcomes.show_rows(title, [Heading("Rows", "")], len(rows), rows.__getitem__)

    def _amount(self, name: str, about: str) -> QDoubleSpinBox:
        box = _Amount(prefix=f"{name} ", minimum=0.01, maximum=1e9)
        box.setKeyboardTracking(False)  # or each digit typed would be a step to undo
        box.setAccessibleName(name)
        box.setToolTip(plain_tip(about))
        box.valueChanged.connect(self._apply)
        return box

    def _show_settings(self, model: Model) -> None:
        """Costs that are not in use start where a row is flagged if it is riskier than average."""
        settings, rate = model.settings, float(model.tree.rates[0]) or 0.5
        by_share = model.tree.focus and model.tree.focus.share
        way = _SHARE if by_share else _LIKELIEST if model.tree.cut_off is None else _COSTS
        self.way.setCurrentIndex(way)
        even_miss = 1 if way == _COSTS else max(round((1 - rate) / rate), 1)
        for box, value, its_way in (
            (self.miss, settings.miss_cost or even_miss, _COSTS),
            (self.false_alarm, settings.false_alarm_cost or 1, _COSTS),
            (self.share, 100 * (settings.act_share or _FIRST_SHARE), _SHARE),
        ):
            box.setVisible(way == its_way)
            if model is self._document.model and not self._document.training:
                with QSignalBlocker(box):
                    box.setValue(value)

    def _apply(self) -> None:
        if self.way.currentIndex() == _COSTS:
            self._document.set_cut_off(self.miss.value(), self.false_alarm.value())
        elif self.way.currentIndex() == _SHARE:
            self._document.set_cut_off(share=self.share.value() / 100)
        else:
            self._document.set_cut_off()


class _Amount(QDoubleSpinBox):
    def sizeHint(self) -> QSize:
        """For a usual amount, and not for the largest."""
        width = self.fontMetrics().horizontalAdvance(f"{self.prefix()}0000") + 40
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def textFromValue(self, value: float) -> str:
        """Without zeros after the decimal point."""
        return super().textFromValue(value).rstrip("0").rstrip(self.locale().decimalPoint())
