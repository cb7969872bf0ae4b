"""A tree's leaves as rectangles of cells on two axes, and what the tree predicts in each cell.

At a question about either column a cell takes one branch, as a row does. So if the tree asks about
nothing else, the rectangles tile the plane, and each cell has its leaf's own prediction.

At a question about another column a cell takes every branch, and rectangles overlap. Their borders
cut the plane into patches, and a patch has the mean of the predictions for the rows in it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.explanation.axis import Axis
from core.support.progress import Progress, silent
from core.tree.tree import Tree

MOST_NODES = 3000  # more rectangles than this cannot be told apart on a screen


@dataclass(frozen=True, eq=False)
class Rectangles:
    """Grids have a line for each cell up, and a column for each cell across.

    A rectangle's share is the product, over the questions on other columns above it, of the share
    of the rows that took its branch. The shares that cover a cell add up to 1.
    """

    nodes: np.ndarray  # leaves, and questions that have no branch for some cells
    shares: np.ndarray
    across: np.ndarray  # rectangles × cells: whether it covers the cell
    up: np.ndarray

    def total(self, values: np.ndarray) -> np.ndarray:
        """In each cell, the sum of the values of the rectangles that cover it.

        >>> across, up = np.array([[1, 0], [0, 1], [0, 1]], bool), np.ones((3, 1), bool)
        >>> Rectangles(np.arange(3), np.array([1, 0.7, 0.3]), across, up).total(np.array([5, 2, 4]))
        array([[5., 6.]])
        """
        return _total(self.across, self.up, values)

    def borders(self) -> tuple[np.ndarray, np.ndarray]:
        """The share of each cell that starts at its left edge, and at its lower edge."""
        left, lower = (
            cells & ~np.hstack([cells[:, :1], cells[:, :-1]]) for cells in (self.across, self.up)
        )
        return _total(left, self.up, self.shares), _total(self.across, lower, self.shares)

    @cached_property
    def patches(self) -> np.ndarray:
        """A number for each cell, the same where the same rectangles cover it."""
        keys = np.random.default_rng(0).integers(2**40, size=len(self.nodes))  # sums stay exact
        sums = self.total(keys)
        return np.unique(sums, return_inverse=True)[1].reshape(sums.shape)


@dataclass(frozen=True, eq=False)
class Regions:
    """The rectangles, and the rows that lie in their patches.

    A patch's value is (Σ weight × value of each row's leaf + Σ share × value) / (Σ weight + 1).
    The second sum is the partial dependence of Friedman (2001). It counts as one row, and so
    decides where there are none.
    """

    rectangles: Rectangles
    row_patches: np.ndarray
    row_ends: np.ndarray
    row_weights: np.ndarray

    def mean(self, by_node: np.ndarray) -> np.ndarray:
        """A grid of the patches' values, given a value for each node of the tree."""
        rectangles, patches = self.rectangles, self.rectangles.patches
        sums, weights = (
            np.bincount(self.row_patches, each, patches.max() + 1)[patches]
            for each in (self.row_weights * by_node[self.row_ends], self.row_weights)
        )
        return (sums + rectangles.total(rectangles.shares * by_node[rectangles.nodes])) / (
            weights + 1
        )

    def at(self, across: int, up: int) -> tuple[np.ndarray, np.ndarray]:
        """The nodes that make up one cell's value, and their parts in it."""
        rectangles = self.rectangles
        covers = rectangles.across[:, across] & rectangles.up[:, up]
        inside = self.row_patches == rectangles.patches[up, across]
        every = np.append(rectangles.nodes[covers], self.row_ends[inside])
        nodes, places = np.unique(every, return_inverse=True)
        parts = np.bincount(places, np.append(rectangles.shares[covers], self.row_weights[inside]))
        return nodes, parts / parts.sum()


def largest_questions(tree: Tree) -> np.ndarray:
    """A mask of the questions to draw: all, or in a huge tree those with the most rows."""
    asking = np.flatnonzero(tree.column >= 0)
    order = asking[np.argsort(-tree.rows[asking], kind="stable")]  # parents before children
    mask = np.zeros(tree.node_count, bool)
    mask[order[np.cumsum(tree.child_count[order]) <= MOST_NODES]] = True
    return mask


def rectangles_of(
    tree: Tree, across: Axis, up: Axis, questions: np.ndarray, progress: Progress = silent
) -> Rectangles:
    """Every node that is not among `questions` is taken for a leaf."""
    sides = {across.feature: 0, up.feature: 1}
    found: list[tuple[int, float, np.ndarray, np.ndarray]] = []
    waiting = [(0, 1.0, [np.ones(len(axis.values), bool) for axis in (across, up)])]
    while waiting:
        progress(len(found) / MOST_NODES, "")
        node, share, cells = waiting.pop()
        feature = tree.question(node) if questions[node] else None
        if feature is None:
            found.append((node, share, cells[0], cells[1]))
        elif (side := sides.get(feature)) is None:
            for child in tree.children(node):
                if rows := tree.rows.item(child):
                    waiting.append((child, share * rows / tree.rows.item(node), cells))
        else:
            values, rest = (across, up)[side].values, list(cells)
            for child in tree.children(node):
                condition, inside = tree.condition(child), list(cells)
                assert condition is not None
                inside[side] = cells[side] & condition.matches(values)
                rest[side] = rest[side] & ~inside[side]
                if inside[side].any():
                    waiting.append((child, share, inside))
            if rest[side].any():
                found.append((node, share, rest[0], rest[1]))
    return Rectangles(*map(np.array, zip(*found, strict=True)))


def _total(across: np.ndarray, up: np.ndarray, values: np.ndarray) -> np.ndarray:
    counts = values != 0
    return (up[counts].T * values[counts].astype(float)) @ across[counts]
