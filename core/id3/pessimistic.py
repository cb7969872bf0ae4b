"""C4.5's pruning, which needs no held-out rows. See Quinlan, C4.5 (1993), chapter 4.

From the bottom up, each question is compared with a leaf, and with its own largest branch raised
into its place. The simplest wins unless another is expected to make clearly fewer errors.
"""

from collections import Counter
from statistics import NormalDist

import numpy as np

from core.id3.cuts import Basis, Cuts
from core.id3.dataset import Dataset
from core.id3.kernels.raising import MARGIN, Nodes, Rows, prune_and_raise, upper_errors
from core.support.progress import Progress, silent
from core.tree.impurity import largest
from core.tree.routing import Router
from core.tree.tree import Stop, Tree

_LEAST_ERRORS_SAVED = 1e-3  # a subtree that saves fewer on its own rows is cut in any case


def estimated_errors(rows: float, errors: float, confidence: float) -> float:
    """N·U, where U is the upper confidence limit of the error rate of a leaf with N rows.

    With no errors, U = 1 − confidence^(1/N). From one error on it is Wilson's upper limit, with
    half an error added for continuity.

    >>> round(estimated_errors(6, 0, 0.25), 3), round(estimated_errors(16, 1, 0.25), 3)
    (1.238, 2.476)
    """
    return upper_errors(rows, errors, confidence, NormalDist().inv_cdf(1 - confidence))


def pessimistic_cuts(
    tree: Tree,
    data: Dataset,
    rows: np.ndarray,
    weights: np.ndarray | None,
    confidence: float,
    observation_weight: float = 1.0,
    progress: Progress = silent,
) -> Cuts:
    """Prune a tree of classes, given the rows and the weights that it was grown on."""
    count, width, outcomes = tree.node_count, len(tree.schema.classes), data.outcomes[rows]
    errors = (tree.weighted_rows - largest(tree.weighted_counts)) / observation_weight
    saved = errors - tree.shape.summed_up(errors * (tree.column < 0))
    stakes = np.array(tree.class_weights or [1.0] * width)[outcomes] / observation_weight
    router = Router(tree.shape)
    cases = Rows(
        router.block(data.columns, rows) if router.inputs else np.empty(0),
        outcomes.astype(np.int64),
        stakes if weights is None else stakes * weights,
        np.arange(len(rows)),
        *np.empty((2, len(rows)), np.int64),
    )
    nodes = Nodes(
        tree.first_child.astype(np.int64),
        tree.child_count.astype(np.int64),
        saved <= _LEAST_ERRORS_SAVED,
        np.arange(count),
        tree.column >= 0,
        *np.zeros((4, count), np.int64),
        *np.zeros((4, count)),
        *np.zeros((2, count * width)),
    )
    z, steps = NormalDist().inv_cdf(1 - confidence), 4 * len(rows) * int(tree.depth.mean() + 1)
    waiting = 1  # the root
    while waiting:
        progress(0.0, "Pruning")
        waiting = prune_and_raise(steps, waiting, router.layout, cases, nodes, float(confidence), z)

    shape, old = tree.shape.raised(nodes.asks)
    ends = Router(shape).route(data.columns, len(rows), rows)
    raised = Tree.of_rows(tree.schema, shape, ends, outcomes, tree.class_weights, weights)
    has_more_rows = (shape.column < 0) & ~np.isclose(raised.rows, tree.rows[old], 1e-6, 0)
    shape.stop[has_more_rows] = np.where(raised.impurity > 0, Stop.PRUNED, Stop.PURE)[has_more_rows]
    is_leaf = tree.column < 0
    sizes, wrong = tree.weighted_rows[is_leaf] / observation_weight, errors[is_leaf]
    alike = Counter(zip(sizes.tolist(), wrong.tolist(), strict=True))  # most leaves are tiny
    grown_loss = sum(times * upper_errors(*leaf, confidence, z) for leaf, times in alike.items())
    return Cuts(
        Basis.PESSIMISTIC,
        raised,
        (shape.column >= 0) & ~nodes.is_question[old],
        nodes.as_leaf[old] * observation_weight,
        nodes.as_subtree[old] * observation_weight,
        nodes.leaves[old],
        tree.leaf_count,
        grown_loss * observation_weight,
        margin=MARGIN * observation_weight,
        replaced=np.where(nodes.asks[old] != old, tree.column[old], -1),
    )
