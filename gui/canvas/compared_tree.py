"""A second tree beside the first, with the questions at which the two first differ marked."""

import numpy as np
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from core.drawing.palette import colours_of_classes
from core.model.model import Model
from core.support.wording import counted
from gui.canvas.arranger import Arranger
from gui.canvas.diagram import Diagram
from gui.canvas.highlights import Highlights
from gui.canvas.minimap import Minimap
from gui.canvas.tree_colours import TreeColours
from gui.canvas.view import TreeView
from gui.controls.buttons import tool_button
from gui.controls.layouts import hbox, vbox
from gui.controls.widgets import ElidedLabel, with_role
from gui.style.theme import colours, theme


class ComparedTree(QWidget):
    """It pans, zooms and folds by itself, and is drawn in the first tree's style."""

    def __init__(self, first: Arranger) -> None:
        super().__init__()
        self._first, self._document = first, (document := first.document)
        self.view = TreeView()
        self.view.setAccessibleName("The tree to compare with")
        self.arranger = Arranger(document, self.view, of_compared=True)
        Minimap(self.view)
        self.first_name, self.name = ElidedLabel(role="section"), ElidedLabel(role="section")
        self.next_difference = tool_button(
            "", self._show_next, "link", "Show the next place where the two trees part ways"
        )
        self.close_button = tool_button(
            "Close", lambda: document.set_comparison(None), "link", "Show one tree again"
        )
        self._looked_at = -1
        for label in self.first_name, self.name:
            label.setContentsMargins(14, 0, 0, 0)
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        line = with_role(QFrame(), "line")
        line.setFixedWidth(1)
        heading = hbox((self.name, 1), self.next_difference, self.close_button, spacing=0)
        hbox(line, vbox(heading, (self.view, 1), spacing=0), parent=self, spacing=0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

        document.compared_changed.connect(self._follow)
        first.arranged.connect(self._follow_style)
        self.arranger.arranged.connect(self._mark)
        document.colours_changed.connect(self._mark)
        theme().changed.connect(self._mark)
        self._follow()

    def _follow(self) -> None:
        comparison, self._looked_at = self._document.comparison, -1
        for widget in self, self.first_name:
            widget.setVisible(comparison is not None)
        if comparison is None:
            return
        if (shown := self._first.model) is not None:
            self.first_name.setText(_title(comparison.shown_name, shown))
        self.name.setText(_title(comparison.name, comparison.model))
        count = len(comparison.differences)
        none = "No difference" if comparison.is_marked else "Comparing…"
        self.next_difference.setText(f"≠ {counted(count, 'place')}" if count else none)
        self.next_difference.setEnabled(count > 0)
        self.first_name.setFixedHeight(self.close_button.sizeHint().height())

    def _follow_style(self) -> None:
        self.arranger.set_style(self._first.direction, self._first.textbook)

    def _mark(self) -> None:
        if (diagram := self.arranger.diagram) is not None:
            by_class = colours_of_classes(diagram.tree, self._document.colour_by_label)
            self.view.set_tree_colours(TreeColours(colours(), by_class, diagram.tree.focus))
            self.view.set_highlights(differences(diagram, self.arranger.differing))

    def _show_next(self) -> None:
        comparison = self._document.comparison
        if comparison is not None and comparison.differences:
            self._looked_at = (self._looked_at + 1) % len(comparison.differences)
            own, other = comparison.differences[self._looked_at]
            self._document.select_node(own)
            self._first.reveal(own)
            self.arranger.reveal(other)


def _title(name: str, model: Model) -> str:
    return f"{name} · {counted(model.tree.leaf_count, 'rule')}"


def differences(diagram: Diagram, nodes: list[int]) -> Highlights:
    """Marks on the cards of these nodes, and on the stubs that hide any."""
    if not nodes:
        return Highlights()
    differs = np.isin(np.arange(diagram.tree.node_count), nodes)
    cards, stubs = (set(np.flatnonzero(mask).tolist()) for mask in diagram.holding(differs))
    return Highlights(differing=cards, hiding_differences=stubs)
