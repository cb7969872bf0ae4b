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
    RANKING = "ranking"


def training_losses(tree: Tree, loss: Loss) -> np.ndarray:
    if loss is Loss.RANKING:
        return _ranking_losses(tree)
    if tree.schema.is_regression or loss is Loss.ENTROPY:
        return tree.weighted_rows * tree.impurity
    brier = tree.weighted_rows * tree.of_mixed_nodes(gini) / 2
    return (tree.weighted_rows - largest(tree.weighted_counts)) * (
        1 - _TIE_BREAKER
    ) + brier * _TIE_BREAKER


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
    return (1 - 2 * right + _squared_shares(tree)[nodes]) * _weights(tree)[truth]


def held_out_errors(
    tree: Tree, ends: np.ndarray, truth: np.ndarray, weighted: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Each node's errors (or squared error) on the rows that pass it, and that end there."""
    if tree.schema.is_regression:
        return held_out_losses(tree, ends, truth)
    known = truth >= 0
    weights = _weights(tree) if weighted else np.ones(len(tree.schema.classes))
    amounts = np.where(known, weights[truth * known], 1.0)
    counts = tree.shape.count_classes(ends[known], truth[known], len(weights))
    right = counts[np.arange(tree.node_count), tree.prediction] * weights[tree.prediction]
    own = np.bincount(ends, amounts * (tree.prediction[ends] != truth), tree.node_count)
    return tree.shape.sum_values(ends, amounts) - right, own


def held_out_losses(
    tree: Tree, ends: np.ndarray, truth: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Like `held_out_errors`, for the losses of `row_losses`."""
    own = np.bincount(ends, row_losses(tree, ends, truth), tree.node_count)
    if tree.schema.is_regression:
        targets, means = truth - tree.prediction[0], tree.prediction - tree.prediction[0]
        sums, squares = (
            tree.shape.sum_values(ends, targets),
            tree.shape.sum_values(ends, targets**2),
        )
        return squares - 2 * means * sums + means**2 * tree.shape.count_rows(ends), own
    weights = _weights(tree)
    counts = tree.shape.count_classes(ends, truth, len(weights))
    right = np.einsum("nk,nk,k->n", counts, tree.weighted_counts[tree.nearest_with_rows], weights)
    mass = tree.shape.sum_values(ends, weights[truth])
    return mass * (1 + _squared_shares(tree)) - 2 * right / tree.weighted_rows[
        tree.nearest_with_rows
    ], own


def _squared_shares(tree: Tree) -> np.ndarray:
    """Σ p² at each node."""
    counts = tree.weighted_counts
    squares = np.einsum("nk,nk->n", counts, counts, dtype=np.float64)
    return (
        squares[tree.nearest_with_rows]
        / tree.weighted_rows[tree.nearest_with_rows].astype(np.float64) ** 2
    )


def _weights(tree: Tree) -> np.ndarray:
    return np.array(tree.class_weights or [1.0] * len(tree.schema.classes))
