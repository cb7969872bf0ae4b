"""The side panel: why the selected node is as it is, and the means to change it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from core.explanation.node import Explanation, explain, outline
from core.model.model import Model
from core.support.progress import Progress
from gui.controls.layouts import scrolling, stacked, vbox
from gui.controls.widgets import EmptyState
from gui.document.document import Document
from gui.panels.node.copy_button import CopyButton
from gui.panels.node.impurity_chart import ImpurityChart
from gui.panels.node.pruning import NodePruning
from gui.panels.node.ranking import Ranking
from gui.panels.node.steering_bar import SteeringBar
from gui.panels.node.summary import NodeSummary
from gui.panels.node.trust import NodeTrust
from gui.panels.node.worked_split import Worked, WorkedSplit, work_out
from gui.panels.section import Section

Answer = tuple[Explanation, Worked | None]

_JOB = "node panel"
_PATIENCE_MS = 40  # the last node stays up this long, so that a quick answer causes no flicker


class NodePanel(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self._wanted: tuple[Model, int] | None = None
        self.explanation: Explanation | None = None
        self.setAccessibleName("Selected node")

        body = Section()
        body.setContentsMargins(8, 8, 8, 12)
        self.copy = CopyButton(document)
        self.summary = body.add(NodeSummary(self.copy))
        self.pruning = body.add(NodePruning(document), gap=10)
        self.ranking = body.add(Ranking(document), gap=10)
        self.candidates, self.verdict = self.ranking.candidates, self.ranking.verdict
        self.worked = body.add(WorkedSplit(document), gap=10)
        self.curve = body.add(ImpurityChart(), gap=10)
        self.trust = body.add(NodeTrust(document), gap=10)
        body.add_stretch()
        self._scroll = scrolling(QScrollArea(), body)
        self._scroll.setAccessibleName("The node worked out")
        self._empty = EmptyState("", "")
        self._pages = stacked(self._empty, self._scroll, parent=self)
        self.steering = SteeringBar(document)
        copying = self.copy.as_text, self.copy.as_latex
        self.menu_actions = [*self.steering.menu_actions, None, *copying]
        vbox((self._pages, 1), self.steering, parent=self, spacing=0)

        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._show_outline)
        self.ranking.picked.connect(self._pick)
        self.worked.changed.connect(self._follow_worked_split)
        document.model_changed.connect(self._follow_selection)
        document.selection_changed.connect(self._follow_selection)
        document.presenting_changed.connect(self._start_over)
        document.opened.connect(self._scroll_to_top)
        document.colours_changed.connect(self._recolour)
        self._follow_selection()

    def _start_over(self) -> None:
        self._wanted = None
        self._follow_selection()

    def _follow_selection(self) -> None:
        model, node = self._document.model, self._document.selected_node
        if self._wanted and self._wanted[0] is model and self._wanted[1] == node:
            return
        self._wanted = None
        self.worked.stop()
        self.trust.stop()
        self._document.jobs.cancel(_JOB)
        if model is None or node is None:
            self._show_nothing(has_tree=model is not None)
            return
        self._wanted = model, node

        def work(progress: Progress) -> Answer:
            found = explain(model, node, progress)
            first = found.chosen or next(iter(found.candidates), None)
            return found, work_out(found, first) if first else None

        self._patience.start()
        self._document.jobs.start(_JOB, work, self._show, "Scoring the columns", self._show_outline)

    def _show_nothing(self, has_tree: bool) -> None:
        self._patience.stop()
        if has_tree:
            self._empty.set_text("No node selected", "Click a node to see how it was worked out.")
        else:
            hint = "Click Train or Step by step, and each node's arithmetic appears here."
            self._empty.set_text("", hint)
        self._pages.setCurrentWidget(self._empty)
        self.explanation = None
        # Let go of the last tree, and with it of its table.
        self.ranking.clear()
        self.worked.show_split(None)

    def _show_outline(self) -> None:
        if self._wanted is None:
            return
        self._fill(outline(*self._wanted), None)
        self.trust.hide()
        if self._document.jobs.running(_JOB):
            self.verdict.say("Scoring the columns…")

    def _show(self, answer: Answer) -> None:
        explanation, worked = answer
        self._fill(explanation, worked)
        self.trust.show_node(explanation)

    def _fill(self, explanation: Explanation, worked: Worked | None) -> None:
        self._patience.stop()
        self.explanation = explanation
        self._pages.setCurrentWidget(self._scroll)
        self.ranking.show_node(explanation)
        self.summary.show_node(explanation, self._document.class_colours, self.ranking.is_asking)
        self.worked.show_split(None if self.ranking.is_asking else worked)
        if self._document.presenting:
            QTimer.singleShot(0, self, self._show_ranking)  # once the page is laid out

    def _show_ranking(self) -> None:
        """An audience sees each node from its title down, or in a step at least its candidates."""
        self._scroll_to_top()
        if self.explanation and self.explanation.model.stepping:
            self._scroll.ensureWidgetVisible(self.candidates, 0, 0)

    def _scroll_to_top(self) -> None:
        self._scroll.verticalScrollBar().setValue(0)

    @property
    def _is_current(self) -> bool:
        """False in the moment between a click on another node and its answer."""
        return bool(self.explanation and self._wanted and self.explanation.is_about(*self._wanted))

    def _pick(self, place: int) -> None:
        if self.explanation and self._is_current:
            self.worked.pick(self.explanation, self.explanation.candidates[place])

    def _recolour(self) -> None:
        if self.explanation and self._is_current:
            colours = self._document.class_colours
            self.summary.show_node(self.explanation, colours, self.ranking.is_asking)
            self.worked.show_split(self.worked.shown)

    def _follow_worked_split(self) -> None:
        candidate = self.worked.shown.candidate if self.worked.shown else None
        self.curve.show_node(self.explanation, candidate)
        for commands in self.steering, self.copy:
            commands.offer(self.explanation, candidate)
