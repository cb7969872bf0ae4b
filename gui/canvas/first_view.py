"""What is shown of a tree before anyone folds or unfolds it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSizeF

from core.drawing.folding import Folding, top_part
from core.drawing.layout import Direction
from core.tree.tree import Stop, Tree
from gui.canvas.camera import LEAST_READABLE, fitting_zoom
from gui.canvas.card import Detail
from gui.canvas.card_factory import CardFactory
from gui.canvas.diagram import Diagram, arrange

_READABLE = Detail.FULL / 100 + 0.08  # with its figures
_FROM_A_BOOK = 18  # nodes: such a tree is shown whole even if it cannot be magnified
_NEVER_WHOLE = 300
_MOST_MARKED = 20
_LOW = 300  # pixels: a lower room has too few levels of full cards
_FULL_LEVEL = 110  # the height of a full card and the least gap below it


def is_best_seen_whole(diagram: Diagram, room: QSizeF, magnification: float = 1) -> bool:
    """Whether it is better to see all of a diagram than a part of it more closely."""
    is_small = diagram.tree.subtree_size[diagram.folding.root] <= _FROM_A_BOOK
    least = Detail.FULL / 100 if diagram.cards.is_tight else LEAST_READABLE
    return fitting_zoom(diagram.bounds, room) >= least * (1 if is_small else magnification)


def needs_slim_cards(tree: Tree, direction: Direction, room: QSizeF) -> bool:
    """Whether the room is so low that full cards could not be read, or few of them."""
    needed = (int(tree.depth[-1]) + 1) * _FULL_LEVEL * Detail.FULL / 100
    return direction is Direction.TOP_DOWN and room.height() < min(needed, _LOW)


def first_view(
    cards: CardFactory,
    direction: Direction,
    room: QSizeF,
    root: int = 0,
    magnification: float = 1,
    marked: Sequence[int] = (),
) -> Diagram:
    """All of the tree if it fits the room, or else the most that can be read of its top.

    The ways to the `marked` nodes unfold first, or else the way to some ghosts.
    """

    def laid_out(folding: Folding) -> Diagram:
        return arrange(cards, folding, direction, room / magnification)

    def fits(folding: Folding) -> bool:
        return fitting_zoom(laid_out(folding).bounds, room) >= _READABLE * magnification

    if cards.tree.subtree_size[root] <= _NEVER_WHOLE:
        whole = laid_out(Folding.whole(cards.tree, root))
        if is_best_seen_whole(whole, room, magnification):
            return whole
    if cards.options.unpruned is not None and not marked:
        marked = np.flatnonzero(cards.tree.stop == Stop.PRUNED)[:1].tolist()
    worth = cards.tree.rows.astype(float)
    for node in marked[:_MOST_MARKED]:
        worth[cards.tree.path(node)] += cards.tree.rows[0]
    return laid_out(top_part(cards.tree, fits, root, worth))
