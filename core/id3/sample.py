"""A tree beside the rows that it learnt from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.id3.dataset import Dataset
from core.id3.encoding import Encoding
from core.id3.recipe import Recipe
from core.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Sample:
    """What it takes to say which other questions a node could have asked."""

    tree: Tree
    recipe: Recipe
    data: Dataset
    rows: np.ndarray
    encoding: Encoding | None = None  # kept if small, so that the columns need no second sort

    @cached_property
    def ends(self) -> np.ndarray:
        """The leaf of each of `rows`."""
        return self.data.route(self.tree, self.rows)

    def rows_at(self, node: int) -> np.ndarray:
        """The rows that pass through a node."""
        return self.rows if node == 0 else self.rows[self.tree.shape.contains(node, self.ends)]
