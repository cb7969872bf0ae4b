"""As much of a tree as can be read on a page."""

from dataclasses import replace

from PySide6.QtCore import QSizeF

from core.drawing.folding import Folding, top_part
from core.drawing.layout import Direction
from core.support.progress import Progress
from core.tree.tree import Tree
from gui.canvas.picture import ImageOptions, Picture

_MOST_NODES = 60  # more never fit
_TIE_BREAK = 1e-6
_TIGHT = 0.6  # the share of the room that layouts aim for, so that their levels close up


def fitted_options(
    tree: Tree, options: ImageOptions, room: QSizeF, progress: Progress
) -> ImageOptions:
    """With the folding and the direction that show the most nodes in a room of so many pixels."""
    # The subtrees that explain the most unfold first. Among leaves, the largest show first.
    size = tree.counts[:, tree.focus.index] if tree.focus else tree.rows
    worth = tree.shape.summed_up(tree.gain * tree.rows)
    worth = worth / (worth[0] or 1) + _TIE_BREAK * size / tree.rows[0]

    def largest(direction: Direction) -> Picture:
        def picture(folding: Folding) -> Picture:
            progress(0.1, "Fitting the tree to the page")
            chosen = replace(options, folding=folding, direction=direction, room=tight)
            return Picture(tree, chosen)

        def fits(folding: Folding) -> bool:
            return folding.at_most_shown <= _MOST_NODES and picture(folding).scale_in(room) >= 1

        whole = Folding.whole(tree)
        return picture(whole if fits(whole) else top_part(tree, fits, worth=worth))

    def merit(picture: Picture) -> tuple[float, int]:
        return min(picture.scale_in(room), 1), len(picture.diagram.shown_nodes())

    tight = room * _TIGHT
    return max(map(largest, Direction), key=merit).options
