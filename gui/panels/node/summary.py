"""The top of the node panel: which rows these are, how mixed they are, and why a leaf is one."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.drawing.textbook import largest_in_order
from core.explanation.node import Explanation
from core.support.wording import amount, percent, shortened
from gui.controls.layouts import hbox
from gui.controls.widgets import ClassBar
from gui.panels.figure_list import FigureList, Heading, Row
from gui.panels.node.formula_lines import FormulaLines
from gui.panels.paragraph import Paragraph
from gui.panels.section import Section

_MOST_TITLE_LETTERS = 70
_MOST_CLASSES, _MOST_TERMS = 3, 6
_ROWS = Heading("Rows", "The training rows of this class that reach the node.")
_SHARE = Heading("Share", "This class's share of the node's rows.")
_LIFT = Heading("Lift", "How many times commoner the class is here than at the root.", muted=True)


class NodeSummary(Section):
    def __init__(self, beside_title: QWidget) -> None:
        super().__init__()
        self.title = Paragraph("title")
        hbox((self.title, 1), (beside_title, Qt.AlignmentFlag.AlignTop), parent=self.add(QWidget()))
        self.path = self.add(Paragraph("", "The conditions that a row meets on its way here."))
        self.summary = self.add(Paragraph("muted"))
        self._bar = self.add(ClassBar(12, margin=2))
        self.classes = self.add(
            FigureList("Classes at this node", _MOST_CLASSES, row_height=21), gap=2
        )
        self._impurity_title = self.add(Paragraph("section"), gap=10)
        self.impurity = self.add(FormulaLines())
        self._weights = self.add(Paragraph("muted"))
        self._stop_title = self.add(Paragraph("section"), gap=10)
        self.stop_reason = self.add(Paragraph())

    def show_node(
        self, explanation: Explanation, class_colours: Sequence[str], brief: bool
    ) -> None:
        """`brief` leaves out why it is a leaf, to make room for a question to the class."""
        tree, node, classes = explanation.model.tree, explanation.node, explanation.classes
        title, focus = shortened(explanation.title, _MOST_TITLE_LETTERS), tree.focus
        self.title.say(title)
        self.path.say("" if explanation.path == (title,) else "; ".join(explanation.path))
        self.summary.say(explanation.summary)
        self._bar.show_counts(tree.counts[node].tolist(), class_colours)

        def class_row(place: int) -> Row:
            each = classes[place]
            figures = (
                amount(each.rows),
                percent(each.share, 1 if focus else 0),
                f"{each.lift:.2f}×",
            )
            low, high = map(percent, each.interval)
            return Row(
                each.label,
                figures[: len(headings)],
                swatch=class_colours[each.index],
                strong=focus is not None and each.index == focus.index,
                detail=f"95% interval of the share: {low} to {high}",
            )

        headings = (_ROWS, _SHARE, _LIFT) if node else (_ROWS, _SHARE)
        sizes = [math.inf if focus and each.index == focus.index else each.rows for each in classes]
        first = largest_in_order(np.array(sizes), _MOST_CLASSES)
        self.classes.show_rows("CLASS", headings, len(classes), class_row, first=first)
        self.classes.setVisible(bool(classes))
        lines = explanation.arithmetic.impurity_lines(_MOST_TERMS)
        name = explanation.arithmetic.name.replace("Gini", "Gini index and entropy")
        self._impurity_title.say(name.upper() if lines else "")
        self.impurity.show_lines(lines)
        self._weights.say(explanation.weights_note)
        reason = "" if brief else explanation.stop_reason
        self._stop_title.say(reason and "WHY IT IS A LEAF")
        self.stop_reason.say(reason)
