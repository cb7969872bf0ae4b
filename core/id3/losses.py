"""What each node would lose as a leaf, on its own rows or on rows that it never saw."""

from enum import StrEnum

import numpy as np

from core.tree.impurity import TIE, gini, largest
from core.tree.tree import Tree

# Error counts tie often. A little of a smoother loss orders the ties, for finer steps in size.
_TIE_BREAKER = 1e-3


class Loss(StrEnum):
    """What cost-complexity pruning weighs against size. Regression always uses squared error."""

    ERRORS = "errors"
    ENTROPY = "entropy"
    GINI = "gini"
    RANKING = "ranking"


def training_losses(tree: Tree, loss: Loss) -> np.ndarray:
    """Each node's errors on its own rows, or its rows times their impurity."""
    if loss is Loss.RANKING:
        return _ranking_losses(tree)
    if tree.schema.is_regression or loss is Loss.ENTROPY:
        return tree.weighted_rows * tree.impurity
    mixture = tree.weighted_rows * tree.of_mixed_nodes(gini)
    if loss is Loss.GINI:
        return mixture
    errors = tree.weighted_rows - largest(tree.weighted_counts)
    return errors * (1 - _TIE_BREAKER) + mixture / 2 * _TIE_BREAKER


def _ranking_losses(tree: Tree) -> np.ndarray:
    """The bits that the questions at and below each node save, each times √(its share of the rows).

    A question that sorts few rows does little for the ranking of all. The bits are
    −Σ count·log₂(probability), so shrinkage also discounts what few rows claim.
    """
    bits = np.einsum("nk,nk->n", tree.counts, surprise(tree))
    saved = np.where(tree.column >= 0, bits - tree.shape.sum_children(bits), 0)
    return tree.shape.summed_up(saved * np.sqrt(tree.rows / tree.rows[0]))


def surprise(tree: Tree) -> np.ndarray:
    """Nodes × classes: −log₂(probability), the log loss of a row of that class."""
    return -np.log2(np.maximum(tree.probabilities, TIE))


def row_losses(tree: Tree, nodes: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The Brier score, or the squared error, of each row when these nodes predict them."""
    if tree.schema.is_regression:
        return (tree.prediction[nodes] - truth) ** 2
    sources = tree.nearest_with_rows[nodes]
    right = tree.weighted_counts[sources, truth] / tree.weighted_rows[sources]
    return (1 - 2 * right + _squared_shares(tree)[nodes]) * _class_weights(tree)[truth]


def held_out_errors(
    tree: Tree, ends: np.ndarray, truth: np.ndarray, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each node's errors (or squared error) on the rows that pass it, and that end there."""
    if tree.schema.is_regression:
        return held_out_losses(tree, ends, truth, weights)
    width = len(tree.schema.classes)
    # A class that the tree does not know is counted apart, where no prediction is right.
    counts = tree.shape.count_classes(ends, np.where(truth < 0, width, truth), width + 1, weights)
    wrong = np.einsum("nk->n", counts) - counts[np.arange(tree.node_count), tree.prediction]
    own = (tree.prediction[ends] != truth) * (1 if weights is None else weights)
    return wrong.astype(np.float64), np.bincount(ends, own, tree.node_count)


def held_out_losses(
    tree: Tree, ends: np.ndarray, truth: np.ndarray, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Like `held_out_errors`, for the losses of `row_losses`."""
    shape, amounts = tree.shape, 1 if weights is None else weights
    own = np.bincount(ends, amounts * row_losses(tree, ends, truth), tree.node_count)
    if tree.schema.is_regression:
        targets, means = truth - tree.prediction[0], tree.prediction - tree.prediction[0]
        sums, squares = (shape.sum_values(ends, amounts * targets**power) for power in (1, 2))
        return squares - 2 * means * sums + means**2 * shape.count_rows(ends, weights), own
    class_weights, sources = _class_weights(tree), tree.nearest_with_rows
    counts = shape.count_classes(ends, truth, len(class_weights), weights)
    right = np.einsum("nk,nk,k->n", counts, tree.weighted_counts[sources], class_weights)
    mass = shape.sum_values(ends, amounts * class_weights[truth])
    return mass * (1 + _squared_shares(tree)) - 2 * right / tree.weighted_rows[sources], own


def _squared_shares(tree: Tree) -> np.ndarray:
    """Σ p² at each node."""
    counts, sources = tree.weighted_counts, tree.nearest_with_rows
    squares = np.einsum("nk,nk->n", counts, counts, dtype=np.float64)
    return squares[sources] / tree.weighted_rows[sources].astype(np.float64) ** 2


def _class_weights(tree: Tree) -> np.ndarray:
    return np.array(tree.class_weights or [1.0] * len(tree.schema.classes))
