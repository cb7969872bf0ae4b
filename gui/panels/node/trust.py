"""How far the selected node can be trusted: held-out rows, margin of error and stability."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from core.explanation.node import Explanation
from core.explanation.trust import held_out_result, likely_range
from core.id3.candidates import stability
from core.model.model import Model
from core.support.wording import percent
from gui.controls.widgets import plain_label, plain_tip
from gui.document.document import Document
from gui.panels.paragraph import Paragraph
from gui.panels.section import Section

_JOB = "node trust"
_WORKING = "…"
_FACTS = {
    "Held out": "Among rows that meet this node's conditions, how well they were predicted by a "
    "tree that had not seen them. With a focus class: how many have it.",
    "95% interval": "Where the true figure probably lies, given this many rows. The tree chose "
    "these rows for being alike, so new ones tend to be a little more mixed.",
    "Stability": "How often random resamples of this node's rows choose the same column.",
}


class NodeTrust(Section):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._waiting: tuple[Model, int] | None = None
        self.add(Paragraph("section")).say("HOW SURE")
        grid = QGridLayout(self.add(QWidget()))
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        grid.setHorizontalSpacing(12)
        self._names = {}
        for row, (name, about) in enumerate(_FACTS.items()):
            label, value = plain_label(name, "muted"), Paragraph(help=about)
            label.setToolTip(plain_tip(about))
            grid.addWidget(label, row, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(value, row, 1)
            self._names[value] = label
        self.held_out, self.interval, self.stability = self._names

    def stop(self) -> None:
        self._waiting = None
        self._document.jobs.cancel(_JOB)

    def show_node(self, explanation: Explanation) -> None:
        model, node = self._waiting = explanation.model, explanation.node
        self._say(self.held_out, "" if model.held_out is None else _WORKING)
        self._say(self.interval, likely_range(explanation))
        self._say(self.stability, "" if model.tree.is_leaf(node) else _WORKING)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Resampling a large node takes seconds, so it starts only once this is in view."""
        if self._waiting:
            QTimer.singleShot(0, self, self._check)

    def _check(self) -> None:
        if self._waiting is None:
            return
        (model, node), self._waiting = self._waiting, None
        jobs = self._document.jobs

        def show_stability(share: float | None) -> None:
            words = "" if share is None else f"same column in {percent(share)} of resamples"
            self._say(self.stability, words)

        def show_held_out(result: str) -> None:
            self._say(self.held_out, result)
            work = partial(stability, model.sample, node, model.settings.seed)
            jobs.start(_JOB, work, show_stability)

        if model.source is None:
            show_stability(None)
        else:
            jobs.start(_JOB, lambda _: held_out_result(model, node), show_held_out)

    def _say(self, value: Paragraph, text: str) -> None:
        value.say(text)
        self._names[value].setVisible(bool(text))
        self.setVisible(any(each.text() for each in self._names))
