"""What is shown of a tree before anyone folds or unfolds it."""

from PySide6.QtCore import QSizeF

from core.drawing.folding import Folding, top_part
from core.drawing.layout import Direction
from gui.canvas.camera import fitting_zoom
from gui.canvas.card import Detail
from gui.canvas.card_factory import CardFactory
from gui.canvas.diagram import Diagram, arrange

_LEGIBLE = 0.6  # the zoom down to which showing the whole tree beats showing its figures
_READABLE = Detail.FULL / 100 + 0.08
_ALWAYS_WHOLE = 18  # nodes: a tree from a textbook
_NEVER_WHOLE = 300


def is_best_seen_whole(diagram: Diagram, room: QSizeF) -> bool:
    """Whether it is better to see all of a diagram than a part of it more closely."""
    small = diagram.tree.subtree_size[diagram.folding.root] <= _ALWAYS_WHOLE
    zoom = fitting_zoom(diagram.bounds, room)
    if diagram.tree.focus:  # it is read for its rates, and not for its shape
        small &= zoom >= Detail.BRIEF / 100
    return bool(small) or zoom >= _LEGIBLE


def first_view(cards: CardFactory, direction: Direction, room: QSizeF, root: int = 0) -> Diagram:
    """All of the tree if it fits the room, or else the most that can be read of its top."""

    def laid_out(folding: Folding) -> Diagram:
        return arrange(cards, folding, direction, room)

    def fits(folding: Folding) -> bool:
        return fitting_zoom(laid_out(folding).bounds, room) >= _READABLE

    if cards.tree.subtree_size[root] <= _NEVER_WHOLE:
        whole = laid_out(Folding.whole(cards.tree, root))
        if is_best_seen_whole(whole, room):
            return whole
    return laid_out(top_part(cards.tree, fits, root))
