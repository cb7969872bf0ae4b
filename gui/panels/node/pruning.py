"""A pruned node before and after and, while ghosts are shown, why a question was kept."""

from functools import partial

from PySide6.QtWidgets import QWidget

from core.explanation.pruning import WorkedPruning, worked_pruning
from core.tree.tree import Stop
from gui.controls.buttons import push_button
from gui.controls.layouts import Stretch, hbox
from gui.document.document import Document
from gui.panels.node.formula_lines import FormulaLines
from gui.panels.paragraph import Paragraph
from gui.panels.section import Section

_JOB = "node pruning"


class NodePruning(Section):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._title = self.add(Paragraph("section"))
        self.about = self.add(Paragraph("muted"))
        self.sums = self.add(FormulaLines())
        self.verdict = self.add(Paragraph())
        show = partial(document.set_shows_pruned, True)
        self.show_ghosts = push_button("Show the cut branches", show, "link")
        hbox(self.show_ghosts, Stretch(), parent=self.add(QWidget()))
        document.selection_changed.connect(self._follow)
        document.shows_pruned_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        document = self._document
        model, node = document.model, document.selected_node
        self.hide()
        document.jobs.cancel(_JOB)
        if model is None or node is None:
            return
        is_kept = document.shows_pruned and not model.tree.is_leaf(node)
        if is_kept or model.tree.stop[node] == Stop.PRUNED:
            work = partial(worked_pruning, model, node)
            document.jobs.start(_JOB, work, self._show, "Working out the pruning")

    def _show(self, worked: WorkedPruning | None) -> None:
        if worked is not None:
            self._title.say("BEFORE AND AFTER PRUNING" if worked.is_cut else "KEPT BY PRUNING")
            self.about.say(worked.about)
            self.sums.show_lines(worked.lines)
            self.verdict.say(worked.verdict)
            self.show_ghosts.setHidden(self._document.shows_pruned)
            self.show()
