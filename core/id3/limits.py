"""Reasons to stop growing that textbook ID3 does not have."""

import numpy as np

from core.id3.builder import OPEN
from core.id3.frontier import Frontier
from core.id3.kernels.records import BARRED, GAIN, USELESS
from core.id3.recipe import Recipe
from core.tree.impurity import TIE
from core.tree.shape import Stop


class Limits:
    def __init__(self, recipe: Recipe, nodes: Frontier) -> None:
        self._recipe, self._nodes = recipe, nodes
        self._negligible = recipe.negligible_share * nodes.errors[0]

    def reached(self, depth: int) -> np.ndarray:
        """For each node, the limit that makes it a leaf before any search, or OPEN."""
        recipe, sizes = self._recipe, self._nodes.sizes
        stops = np.zeros(len(sizes), np.uint8)
        stops[self._nodes.errors <= self._negligible] = Stop.NEGLIGIBLE
        stops[sizes < 2 * self._nodes.least_size] = Stop.MIN_ROWS
        if recipe.max_depth is not None and depth >= recipe.max_depth:
            stops[:] = Stop.MAX_DEPTH
        return stops

    def stop_splits(self, stops: np.ndarray, scores: np.ndarray, splits: np.ndarray) -> None:
        """Mark the nodes whose splits all leave too few rows, or whose best gains too little."""
        if self._recipe.min_leaf_rows > 1:
            stops[(stops != OPEN) & (scores == BARRED).any(axis=0)] = Stop.MIN_ROWS
        if self._recipe.follows_c45:
            stops[(stops != OPEN) & (scores == USELESS).any(axis=0)] = Stop.MIN_GAIN
        if self._recipe.min_gain > 0:
            variance = self._nodes.variance  # the unit of gain in regression
            gains = splits[:, GAIN] * (variance if len(variance) else 1)
            stops[(stops == OPEN) & (gains < self._recipe.min_gain - TIE)] = Stop.MIN_GAIN
