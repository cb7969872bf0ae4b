"""Shows the document's selection on the canvas, and passes clicks and arrow keys back to it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Qt

from core.drawing.layout import Direction
from core.tree.tree import Tree
from gui.canvas.arranger import Arranger
from gui.canvas.compared_tree import differences
from gui.canvas.diagram import Diagram
from gui.canvas.search import SearchField
from gui.canvas.tree_colours import TreeColours
from gui.document.document import Document
from gui.style.theme import colours, theme

_UP, _DOWN, _LEFT, _RIGHT = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right
# The keys to the parent, the first child, and the neighbours before and after.
_WALKS = {
    Direction.TOP_DOWN: (_UP, _DOWN, _LEFT, _RIGHT),
    Direction.LEFT_TO_RIGHT: (_LEFT, _RIGHT, _UP, _DOWN),
}


class SelectionSync(QObject):
    def __init__(self, document: Document, arranger: Arranger, search: SearchField) -> None:
        super().__init__(arranger)
        self.document, self.arranger, self.search = document, arranger, search
        self.view = view = arranger.view
        self._selected, self._lit = document.selected_node, document.lit_node  # as last shown
        document.model_changed.connect(self._note_carried_nodes)
        document.selection_changed.connect(self._follow)
        document.lit_changed.connect(self._follow)
        document.highlight_changed.connect(self._highlight)
        document.colours_changed.connect(self._colour)
        theme().changed.connect(self._colour)
        arranger.arranged.connect(self._highlight)
        arranger.tree_arrived.connect(self._colour)
        arranger.tree_arrived.connect(self._follow)
        search.found_changed.connect(self._highlight)
        search.stepped_to.connect(self._go_to)
        view.node_clicked.connect(self.select_in_place)
        view.dismissed.connect(self._clear_highlights)
        view.walked.connect(self._walk)
        view.hovered.connect(self._hover)
        document.hover_changed.connect(self._echo)
        document.compared_changed.connect(self._highlight)
        self._colour()

    def select_in_place(self, node: int) -> None:
        """Select a node that the user is pointing at, so nothing should move."""
        if self.arranger.diagram is not None:
            self.document.light_node(None)
            self._selected = node
            self.document.select_node(node)

    def _hover(self, node: int | None) -> None:
        self.document.hover_node(node if self.arranger.diagram else None)

    def _echo(self) -> None:
        self.view.echo(self.document.hovered_node if self.arranger.diagram else None)

    def _clear_highlights(self) -> None:
        self.document.light_node(None)
        self.document.highlight_column(None)

    def _go_to(self, node: int) -> None:
        self.select_in_place(node)
        self.arranger.reveal(node)

    def _note_carried_nodes(self) -> None:
        """A selection that only moved over to a new tree is no reason to unfold or to move."""
        self._selected, self._lit = self.document.selected_node, self.document.lit_node

    def _follow(self) -> None:
        if self.arranger.diagram is None:
            return
        selected, lit = self.document.selected_node, self.document.lit_node
        before = self._selected, self._lit
        self._selected, self._lit = selected, lit
        if selected is not None and selected != before[0]:
            self.arranger.reveal(selected)
        elif lit is not None and lit != before[1]:
            self.arranger.reveal(lit, temporary=True)
        self._highlight()

    def _colour(self) -> None:
        # A tree that is about to be replaced keeps its colours, which may be of other classes.
        if self.arranger.diagram is not None or self.view.diagram is None:
            model, by_class = self.document.model, self.document.class_colours
            focus = model.tree.focus if model else None
            self.view.set_tree_colours(TreeColours(colours(), by_class, focus))

    def _highlight(self) -> None:
        diagram, document = self.arranger.diagram, self.document
        if diagram is None:
            return
        selected, found = document.selected_node, self._found(diagram.tree)
        cards, stubs = (None, None) if found is None else diagram.holding(found)
        self.view.set_highlights(
            replace(
                differences(diagram, self.arranger.differing),
                selected=None if selected is None else diagram.boxes.get(selected),
                selected_path=diagram.path(selected),
                lit_path=diagram.path(document.lit_node),
                found_cards=cards,
                found_stubs=stubs,
            )
        )
        spoken = "" if selected is None else diagram.cards.description(selected)
        self.view.setAccessibleDescription(spoken)

    def _found(self, tree: Tree) -> np.ndarray | None:
        name = self.document.highlighted_column
        if self.search.found is not None or name is None:
            return self.search.found
        names = [column.name for column in tree.schema.inputs]
        return tree.column == names.index(name) if name in names else None

    def _walk(self, key: int) -> None:
        diagram, node = self.arranger.diagram, self.document.selected_node
        if diagram is None:
            return
        if key == Qt.Key.Key_Home or node is None or node not in diagram.boxes:
            self._go_to(diagram.folding.root)
            return
        to_parent, to_child, to_previous, _ = _WALKS[diagram.direction]
        tree = diagram.tree
        if key == to_parent:
            self._go_to(max(tree.parent.item(node), 0))
        elif key == to_child:
            self._go_to((diagram.folding.shown_children(node) or tree.children(node) or [node])[0])
        else:
            self._go_to(_neighbour(diagram, node, -1 if key == to_previous else 1))


def _neighbour(diagram: Diagram, node: int, step: int) -> int:
    """The next sibling, even a hidden one; or else the next card on the same level."""
    tree = diagram.tree
    if node != diagram.folding.root and node + step in tree.children(tree.parent.item(node)):
        return node + step
    box = diagram.boxes[node] + step
    while 0 <= box < len(diagram.node) and not diagram.is_card[box]:
        box += step
    if 0 <= box < len(diagram.node) and tree.depth[diagram.node[box]] == tree.depth[node]:
        return diagram.node.item(box)
    return node
