"""Entropy, or the Gini index, against the share of one class, with a node and its branches."""

from dataclasses import dataclass

import numpy as np

from core.explanation.node import Explanation
from core.id3.candidates import Candidate

_POINTS = 101
_MOST_BRANCHES = 60


@dataclass(frozen=True)
class ImpurityCurve:
    """With two classes, `lowest` and `highest` are one curve. With more, nodes lie between them.

    At a share p, the impurity is lowest if the other rows are of one class, and highest if they
    are spread evenly. The branches' shares average to the node's, so the impurity after a split
    lies straight below the node, by as much as the split gains.
    """

    label: str  # the class whose share runs along the curve
    class_count: int
    shares: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    node: tuple[float, float]  # share, impurity
    branches: np.ndarray  # branches × (share, impurity), by share
    after: float | None  # the impurity after the split


def impurity_curve(explanation: Explanation, split: Candidate | None) -> ImpurityCurve | None:
    """None in regression, for a node without rows, and for a table of one class."""
    tree, node, arithmetic = explanation.model.tree, explanation.node, explanation.arithmetic
    if tree.schema.is_regression or not tree.rows[node]:
        return None
    counts = tree.weighted_counts[node]
    # A pure node is shown among the classes that it was told apart from.
    mixed = node if np.count_nonzero(counts) > 1 else max(tree.parent.item(node), 0)
    present = np.flatnonzero(tree.counts[mixed])
    if len(present) < 2:
        return None
    index = present[0] if len(present) == 2 else counts.argmax()
    if tree.focus and tree.focus.index in present:
        index = tree.focus.index
    measure, others = arithmetic.measure, len(present) - 1

    def point(amounts: np.ndarray) -> tuple[float, float]:
        return float(amounts[index] / amounts.sum()), float(measure(amounts))

    shares = np.linspace(0, 1, _POINTS)
    branches = split.branches[:_MOST_BRANCHES] if split else []
    points = sorted(point(arithmetic.amounts(branch)) for branch in branches if branch.rows)
    return ImpurityCurve(
        tree.schema.classes[index],
        len(present),
        shares,
        measure(np.column_stack([shares, 1 - shares])),
        measure(np.column_stack([shares, *[(1 - shares) / others] * others])),
        point(counts),
        np.array(points).reshape(-1, 2),
        arithmetic.after(split) if split else None,
    )
