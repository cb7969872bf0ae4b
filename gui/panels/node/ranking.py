"""A node's candidate questions in order of merit, or unranked until a class has guessed."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.explanation.node import Explanation
from core.tree.tree import Stop
from gui.controls.layouts import Stretch, hbox
from gui.document.document import Document
from gui.panels.figure_list import FigureList, Heading, Row
from gui.panels.node.tie_button import TieButton
from gui.panels.paragraph import Paragraph
from gui.panels.section import Section

_MOST_TO_GUESS_AMONG = 20  # columns listed at first
_INVITATION = "Which column is best to ask about? Click the guess, then reveal it with F8."


class Ranking(Section):
    picked = Signal(int)  # a place among the explanation's candidates

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._explanation: Explanation | None = None
        self._names: list[str] = []  # of the columns to guess among, in the table's order
        self._guess: tuple[tuple[str, ...], str] | None = None  # the node's path, and a column
        self.candidates = self.add(FigureList("Candidate questions", 6, selectable=True))
        self.guess = self.add(Paragraph())
        self.verdict = self.add(Paragraph("muted"))
        self.ties = TieButton(document)
        self._tie_row = self.add(QWidget())
        hbox(self.ties, Stretch(), parent=self._tie_row)
        self.candidates.picked.connect(self._pick)

    @property
    def is_asking(self) -> bool:
        """Whether the winner is kept back: in a presentation, until its step is taken."""
        shown = self._explanation
        if shown is None or not self._document.presenting:
            return False
        return bool(shown.model.tree.stop[shown.node] == Stop.PENDING)

    def clear(self) -> None:
        self._explanation = self._guess = None
        self.candidates.clear()
        self.ties.offer(None)

    def show_node(self, explanation: Explanation) -> None:
        self._explanation, ranked = explanation, explanation.candidates
        if self.is_asking or (self._guess and self._guess[0] != explanation.path):
            self._guess = None
        if self.is_asking:
            self._show_names(explanation)
        else:
            self._show_ranked(explanation)
        self.candidates.setVisible(bool(ranked))
        self.guess.say(self._outcome_of_guess(explanation))
        self.verdict.say(_INVITATION if self.is_asking and ranked else explanation.verdict)
        self.ties.offer(None if self.is_asking else explanation)
        self._tie_row.setVisible(not self.ties.isHidden())

    def _show_names(self, explanation: Explanation) -> None:
        offered = {candidate.column.name for candidate in explanation.candidates}
        inputs = explanation.model.tree.schema.inputs
        names = self._names = [each.name for each in inputs if each.name in offered]
        first = range(min(len(names), _MOST_TO_GUESS_AMONG))
        self.candidates.show_rows(
            "WHICH QUESTION NEXT?", (), len(names), lambda place: Row(names[place], ()), first=first
        )

    def _show_ranked(self, explanation: Explanation) -> None:
        ranked, figures, chosen = explanation.candidates, explanation.figures, explanation.chosen
        write = explanation.arithmetic.gain_text
        best = max((candidate.score for candidate in ranked), default=0)

        def row(place: int) -> Row:
            candidate = ranked[place]
            return Row(
                candidate.column.name,
                [figure.text(candidate) for figure in figures],
                bar=max(candidate.score / best, 0) if best > 0 else 0,
                remark=explanation.remark(candidate),
                strong=candidate.chosen,
                detail=f"Charged {write(candidate.charge)}" if candidate.charge else "",
            )

        self.candidates.show_rows(
            "IF SPLIT" if not chosen else "QUESTION" if len(figures) > 3 else "WHICH QUESTION NEXT",
            [Heading(figure.heading, figure.help, not figure.decides) for figure in figures],
            len(ranked),
            row,
            next((place for place, each in enumerate(ranked) if each is chosen), 0),
        )

    def _outcome_of_guess(self, explanation: Explanation) -> str:
        ranked, name = explanation.candidates, self._guess[1] if self._guess else None
        for place, candidate in enumerate(ranked):
            if candidate.column.name == name:
                if place == 0 or candidate.tied:
                    return f"The guess, “{name}”, is {'right' if place == 0 else 'just as good'}."
                return f"The guess, “{name}”, is number {place + 1} of {len(ranked)}."
        return ""

    def _pick(self, place: int) -> None:
        if self._explanation and self.is_asking:
            self._guess = self._explanation.path, self._names[place]
        else:
            self.picked.emit(place)
