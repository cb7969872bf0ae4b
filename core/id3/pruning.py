"""Cost-complexity pruning, as one sequence of nested trees."""

from functools import cached_property

import numpy as np

from core.id3.losses import Loss, training_losses
from core.support.compiling import Kernel, inlined
from core.tree.tree import Tree

UNPRUNED = -1.0


class PruningSequence:
    """For every alpha, the smallest subtree that minimises loss + alpha × leaves.

    This is the weakest-link sequence of Breiman and others, Classification and Regression Trees
    (1984), chapter 3. An alpha of UNPRUNED stands for the whole tree.
    """

    def __init__(self, tree: Tree, loss: Loss) -> None:
        self.tree, self.loss = tree, loss

    @cached_property
    def collapse(self) -> np.ndarray:
        """The alpha from which each node is a leaf, or gone."""
        tree, count = self.tree, self.tree.node_count
        losses = training_losses(tree, self.loss)
        saved = losses - tree.shape.sum_children(losses)
        alphas = np.full(count, UNPRUNED)
        heaps = np.full(3 * count, -1, np.int32)
        _weakest_links(2 * count, tree.parent, saved, tree.child_count - 1.0, heaps, alphas)
        # Links that tie but for rounding go together.
        return alphas.astype(np.float32).astype(np.float64) if losses[0] < 1e30 else alphas

    @cached_property
    def alphas(self) -> np.ndarray:
        """Where each tree of the sequence starts, from the bare root to the unpruned tree."""
        return np.unique(self.collapse)[::-1]

    @cached_property
    def sizes(self) -> np.ndarray:
        """The leaves of each tree of the sequence."""
        return self.sizes_at(self.alphas)

    @cached_property
    def typical_alphas(self) -> np.ndarray:
        """An alpha well inside each tree's range, at which to prune other trees alike."""
        inside = np.sqrt(self.alphas[:-1]) * np.sqrt(np.maximum(self.alphas[1:], 0))
        inside = np.maximum(inside, np.where(self.alphas[1:] < 0, UNPRUNED, self.alphas[1:]))
        if len(inside):
            inside[-1] = UNPRUNED
        return np.concatenate([[np.inf], inside])

    def sizes_at(self, alphas: np.ndarray) -> np.ndarray:
        return self._totals(1, self.tree.child_count - 1, alphas)

    def curve(self, passing: np.ndarray, ending: np.ndarray, alphas: np.ndarray) -> np.ndarray:
        """The loss at each alpha, from each node's on the rows that pass it and that end there."""
        change = self.tree.shape.sum_children(passing) + ending - passing
        return np.maximum(self._totals(passing[0], change, alphas), 0)

    def kept(self, alpha: float) -> np.ndarray:
        """Which nodes the tree has at this alpha."""
        kept = self.collapse[self.tree.parent] > alpha
        kept[0] = True
        return kept

    def stops(self, ends: np.ndarray, alpha: float) -> np.ndarray:
        """Where rows that end at these nodes of the unpruned tree stop at this alpha."""
        return ends if alpha < 0 else self.tree.shape.nearest(self.kept(alpha))[ends]

    def at(self, alpha: float) -> Tree:
        return self.tree if alpha < 0 else self.tree.pruned(self.collapse <= alpha)

    @cached_property
    def _strongest_first(self) -> np.ndarray:
        inner = np.flatnonzero(self.tree.column >= 0)
        return inner[np.argsort(-self.collapse[inner])]

    def _totals(self, at_root: float, changes: np.ndarray, alphas: np.ndarray) -> np.ndarray:
        order = self._strongest_first
        totals = np.cumsum(np.concatenate([[at_root], changes[order]]))
        return totals[np.searchsorted(-self.collapse[order], -alphas)]


@Kernel
def _weakest_links(
    parent: np.ndarray, saved: np.ndarray, leaves: np.ndarray, heaps: np.ndarray, alphas: np.ndarray
) -> None:
    """Each question's alpha, from the loss that it saves and the leaves that it adds.

    A question falls together with those below it that are worth more per leaf than it is. Each
    subtree keeps its questions in a skew heap, so the whole takes n·log n however deep the tree.
    """
    count = len(parent)
    left, right, below = heaps[:count], heaps[count : 2 * count], heaps[2 * count :]
    for node in range(count - 1, -1, -1):
        if leaves[node] < 0:
            continue
        top = below[node]
        while top >= 0 and alphas[top] * leaves[node] >= saved[node]:
            saved[node] += saved[top]
            leaves[node] += leaves[top]
            alphas[top] = np.inf
            top = _merge(left[top], right[top], left, right, alphas)
        alphas[node] = max(saved[node] / leaves[node], 0.0)
        left[node] = top
        if node > 0:
            below[parent[node]] = _merge(below[parent[node]], node, left, right, alphas)
    for node in range(1, count):
        alphas[node] = min(alphas[node], alphas[parent[node]])


@inlined
def _merge(a: int, b: int, left: np.ndarray, right: np.ndarray, keys: np.ndarray) -> int:
    """Join two skew heaps, largest key on top; -1 is the empty heap."""
    if a < 0 or b < 0:
        return max(a, b)
    if keys[a] < keys[b]:
        a, b = b, a
    top = a
    while b >= 0:
        rest = right[a]
        if rest < 0 or keys[rest] < keys[b]:
            rest, b = b, rest
        right[a], left[a] = left[a], rest
        a = rest
    return top
