"""The Evaluation tab's page on how the tree was pruned."""

from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from core.explanation.pruning_table import PruningTable
from core.model.model import Model
from gui.controls.layouts import Gap, Stretch, hbox, scrolling, vbox
from gui.document.document import Document
from gui.panels.figure_list import FigureList, Heading, Row
from gui.panels.paragraph import Paragraph


class PruningPage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: tuple[PruningTable, Model] | None = None
        self.title, self.sums, self.words = Paragraph("strong"), Paragraph(), Paragraph("muted")
        self.ghosts = QCheckBox("Pruned branches")  # for the tab to place, above the page
        self.ghosts.setToolTip("Draw what was cut, faintly, below the tree's leaves.")
        self.ghosts.clicked.connect(document.set_shows_pruned)
        self.lines = FigureList("Steps of pruning", None, True, row_height=22)
        self.lines.picked.connect(self._pick)
        side = QWidget()
        parts = self.title, self.sums, Gap(2), self.words, Stretch()
        vbox(*parts, parent=side, spacing=3)
        hbox((scrolling(QScrollArea(), side), 5), (self.lines, 6), parent=self, spacing=8)
        document.shows_pruned_changed.connect(self._follow_ghosts)
        self._follow_ghosts()

    def clear(self) -> None:
        self._shown = None

    def show_table(self, table: PruningTable, model: Model) -> None:
        def row(place: int) -> Row:
            line = table.line(place)
            is_current = place == table.current
            return Row(
                line.name, line.figures, remark=line.verdict, strong=is_current, detail=line.detail
            )

        self._shown = table, model
        self.title.say(table.title)
        self.sums.say("\n".join(table.sums))
        self.words.say(table.words)
        view = self.lines.view
        scrolled, headings = view.verticalScrollBar().value(), [Heading(*h) for h in table.headings]
        # An unpruned tree is the last line, and it is the first lines that matter.
        current = table.current if model.alpha >= 0 else None
        self.lines.show_rows(table.subject.upper(), headings, table.count, row, current)
        view.verticalScrollBar().setValue(scrolled)  # a clicked line stays under the pointer
        view.scrollTo(view.currentIndex())

    def _follow_ghosts(self) -> None:
        self.ghosts.setChecked(self._document.shows_pruned)

    def _pick(self, place: int) -> None:
        if self._shown is None:
            return
        line = self._shown[0].line(place)
        if line.leaves is not None:
            self._document.resize(line.leaves)
        elif self._shown[1] is self._document.model:
            self._document.select_node(line.node)
