"""What the canvas points out on a diagram. Images have none of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from gui.canvas.tree_colours import TreeColours


@dataclass(frozen=True, eq=False)
class Highlights:
    """The numbers are those of the diagram's boxes, not of the tree's nodes."""

    selected: int | None = None
    hovered: int | None = None
    echoed: int | None = None  # what the pointer is over in another view
    selected_path: Sequence[int] = ()
    lit_path: Sequence[int] = ()  # the way of one row
    found_cards: np.ndarray | None = None  # masks: by the search, or the highlighted column
    found_stubs: np.ndarray | None = None
    differing: Collection[int] = ()  # cards at which the tree parts from the one beside it
    hiding_differences: Collection[int] = ()  # stubs

    def paths(self, colours: TreeColours) -> list[tuple[np.ndarray, QColor]]:
        both = (self.selected_path, colours.scheme.accent), (self.lit_path, colours.lit)
        return [(np.array(path), colour) for path, colour in both if path]
