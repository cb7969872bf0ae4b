"""What each node would lose as a leaf, on its own rows or on rows that it never saw."""

from enum import StrEnum

import numpy as np

from core.id3.kernels.costs import gini, largest
from core.tree.tree import Tree

# Error counts tie often. A little of a smoother loss orders the ties, for finer steps in size.
_TIE_BREAKER = 1e-3


class Loss(StrEnum):
    """What cost-complexity pruning weighs against size. Regression always uses squared error."""

    ERRORS = "errors"
    ENTROPY = "entropy"


def training_losses(tree: Tree, loss: Loss) -> np.ndarray:
    if tree.schema.is_regression or loss is Loss.ENTROPY:
        return tree.mass * tree.impurity
    brier = tree.mass * tree.of_mixed_nodes(gini) / 2
    return (tree.mass - largest(tree.weighted_counts)) * (1 - _TIE_BREAKER) + brier * _TIE_BREAKER


def row_losses(tree: Tree, nodes: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The Brier score, or the squared error, of each row when these nodes predict them."""
    if tree.schema.is_regression:
        return (tree.prediction[nodes] - truth) ** 2
    speakers = tree.informant[nodes]
    right = tree.weighted_counts[speakers, truth] / tree.mass[speakers]
    return (1 - 2 * right + _sureness(tree)[nodes]) * _weights(tree)[truth]


def held_out_errors(
    tree: Tree, ends: np.ndarray, truth: np.ndarray, weighted: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Each node's errors (or squared error) on the rows that pass it, and that end there."""
    if tree.schema.is_regression:
        return held_out_losses(tree, ends, truth)
    known = truth >= 0
    weights = _weights(tree) if weighted else np.ones(len(tree.schema.classes))
    amounts = np.where(known, weights[truth * known], 1.0)
    counts = tree.count_classes(ends[known], truth[known])
    right = counts[np.arange(tree.node_count), tree.prediction] * weights[tree.prediction]
    own = np.bincount(ends, amounts * (tree.prediction[ends] != truth), tree.node_count)
    return tree.sum_values(ends, amounts) - right, own


def held_out_losses(
    tree: Tree, ends: np.ndarray, truth: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Like `held_out_errors`, for the losses of `row_losses`."""
    own = np.bincount(ends, row_losses(tree, ends, truth), tree.node_count)
    if tree.schema.is_regression:
        targets, means = truth - tree.prediction[0], tree.prediction - tree.prediction[0]
        sums, squares = tree.sum_values(ends, targets), tree.sum_values(ends, targets**2)
        return squares - 2 * means * sums + means**2 * tree.count_rows(ends), own
    counts, weights = tree.count_classes(ends, truth), _weights(tree)
    right = np.einsum("nk,nk,k->n", counts, tree.weighted_counts[tree.informant], weights)
    mass = tree.sum_values(ends, weights[truth])
    return mass * (1 + _sureness(tree)) - 2 * right / tree.mass[tree.informant], own


def _sureness(tree: Tree) -> np.ndarray:
    """Σ p² at each node."""
    counts = tree.weighted_counts
    squares = np.einsum("nk,nk->n", counts, counts, dtype=np.float64)
    return squares[tree.informant] / tree.mass[tree.informant].astype(np.float64) ** 2


def _weights(tree: Tree) -> np.ndarray:
    return np.array(tree.class_weights or [1.0] * len(tree.schema.classes))
