"""Entropy, Gini index and variance, in the form that a scan can update one row at a time.

A group's *cost* is its weighted rows times its impurity, less a part that is the same before and
after any split. With class counts c that add up to n:

    entropy   n·log₂n − Σ c·log₂c
    Gini      −Σ c² / n
    variance  −(Σ residuals)² / n
"""

import math

import numpy as np

from core.id3.kernels.records import ENTROPY, GINI, VARIANCE, Node, Scoring, Scratch
from core.support.compiling import INDEX_MASK, inlined


@inlined
def _n_log_n(count: int, table: np.ndarray, is_listed: bool) -> float:
    """The table has every count of rows, but not every sum of weights."""
    if is_listed or count < len(table):
        return table[count & INDEX_MASK]
    return count * math.log2(count)


@inlined
def class_term(
    impurity: int, weight: float, count: int, n_log_n: np.ndarray, is_listed: bool = False
) -> float:
    if impurity == ENTROPY:
        return weight * _n_log_n(count, n_log_n, is_listed)
    return (weight * count) * (weight * count)


@inlined
def size_term(
    weighs_classes: bool,
    rows: int,
    group_weight: float,
    n_log_n: np.ndarray,
    is_listed: bool = False,
) -> float:
    """n·log₂n of a group, whose n is its weight if classes are weighted."""
    if weighs_classes:
        return group_weight * math.log2(group_weight) if group_weight > 0 else 0.0
    return _n_log_n(rows, n_log_n, is_listed)


@inlined
def group_cost(impurity: int, group_size_term: float, group_weight: float, terms: float) -> float:
    if impurity == ENTROPY:
        return group_size_term - terms
    if group_weight <= 0:
        return 0.0
    return -terms / group_weight if impurity == GINI else -terms * terms / group_weight


@inlined
def bin_cost(
    impurity: int, place: int, classes: np.ndarray, scoring: Scoring, scratch: Scratch
) -> tuple[float, float]:
    """The cost and the size term of one bin."""
    group_weight = terms = 0.0
    for label in classes:
        count = scratch.counts[place * scoring.class_count + label]
        group_weight += scoring.class_weights[label] * count
        terms += class_term(impurity, scoring.class_weights[label], count, scoring.n_log_n)
    if impurity == VARIANCE:
        terms = scratch.sums[place]
    bin_size_term = size_term(
        scoring.weighs_classes, scratch.sizes[place], group_weight, scoring.n_log_n
    )
    return group_cost(impurity, bin_size_term, group_weight, terms), bin_size_term


@inlined
def node_cost(
    impurity: int, rows: int, classes: np.ndarray, totals: np.ndarray, scoring: Scoring
) -> tuple[float, float]:
    """The cost and the weight of a node, whose residuals add up to zero."""
    group_weight = terms = 0.0
    for place in range(len(classes)):
        weight = scoring.class_weights[classes[place]]
        group_weight += weight * totals[place]
        if impurity != VARIANCE:
            terms += class_term(impurity, weight, totals[place], scoring.n_log_n)
    node_size_term = size_term(scoring.weighs_classes, rows, group_weight, scoring.n_log_n)
    return group_cost(impurity, node_size_term, group_weight, terms), group_weight


@inlined
def split_cost(
    impurity: int, branches: int, node: Node, scoring: Scoring, scratch: Scratch
) -> tuple[float, float]:
    """The cost of the first bins in use together, and their split information times the weight."""
    total = 0.0
    information = size_term(scoring.weighs_classes, node.rows, node.weight, scoring.n_log_n)
    for branch in range(branches):
        cost, bin_size_term = bin_cost(
            impurity, scratch.bins[branch], node.classes, scoring, scratch
        )
        total += cost
        information -= bin_size_term
    return total, information


@inlined
def add_bin(
    source: int, target: int, sign: int, node: Node, scoring: Scoring, scratch: Scratch
) -> None:
    """Add one bin to another, or with a sign of -1 take it away."""
    width = scoring.class_count
    for label in node.classes:
        scratch.counts[target * width + label] += sign * scratch.counts[source * width + label]
    scratch.sums[target] += sign * scratch.sums[source]
    scratch.sizes[target] += sign * scratch.sizes[source]


@inlined
def clear_bin(place: int, node: Node, scoring: Scoring, scratch: Scratch) -> None:
    for label in node.classes:
        scratch.counts[place * scoring.class_count + label] = 0
    scratch.sums[place] = 0.0
    scratch.sizes[place] = 0
