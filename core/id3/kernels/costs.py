"""Entropy, Gini index and variance, in the form that a scan can update one row at a time.

A group's *cost* is its weighted rows times its impurity, less a part that is the same before and
after any split. With class counts c that add up to n:

    entropy   n·log₂n − Σ c·log₂c
    Gini      −Σ c² / n
    variance  −(Σ residuals)² / n
"""

import math
from functools import reduce

import numpy as np

from core.id3.kernels.records import ENTROPY, GINI, VARIANCE, Node, Scoring, Scratch
from core.support.compiling import inlined


def entropy(counts: np.ndarray) -> np.ndarray:
    """−Σ p·log₂p along the last axis, in bits; 0 for no rows."""
    shares = _shares(counts)
    logs = np.log2(shares, out=np.zeros_like(shares), where=shares > 0)
    return np.abs(np.einsum("...k,...k->...", shares, logs))


def gini(counts: np.ndarray) -> np.ndarray:
    """Σ p·(1 − p) along the last axis; 0 for no rows."""
    shares = _shares(counts)
    return np.einsum("...k,...k->...", shares, 1 - shares)


def largest(counts: np.ndarray) -> np.ndarray:
    """The maximum of each row. NumPy reduces along a short last axis slowly."""
    return reduce(np.maximum, counts.T) if counts.shape[1] <= 8 else counts.max(axis=1)


def _shares(counts: np.ndarray) -> np.ndarray:
    totals = np.einsum("...k->...", counts)[..., None]
    return counts / np.where(totals > 0, totals, 1)


@inlined
def class_term(impurity: int, weight: float, count: int, n_log_n: np.ndarray) -> float:
    if impurity == ENTROPY:
        return weight * n_log_n[count]
    return (weight * count) * (weight * count)


@inlined
def spread(weighted: bool, rows: int, mass: float, n_log_n: np.ndarray) -> float:
    """n·log₂n of a group."""
    if weighted:
        return mass * math.log2(mass) if mass > 0 else 0.0
    return n_log_n[rows]


@inlined
def group_cost(impurity: int, group_spread: float, mass: float, terms: float) -> float:
    if impurity == ENTROPY:
        return group_spread - terms
    if mass <= 0:
        return 0.0
    return -terms / mass if impurity == GINI else -terms * terms / mass


@inlined
def bin_cost(
    impurity: int, place: int, classes: np.ndarray, scoring: Scoring, scratch: Scratch
) -> tuple[float, float]:
    """The cost and the spread of one bin."""
    mass = terms = 0.0
    for label in classes:
        count = scratch.counts[place * scoring.class_count + label]
        mass += scoring.weights[label] * count
        terms += class_term(impurity, scoring.weights[label], count, scoring.n_log_n)
    if impurity == VARIANCE:
        terms = scratch.sums[place]
    bin_spread = spread(scoring.weighted, scratch.sizes[place], mass, scoring.n_log_n)
    return group_cost(impurity, bin_spread, mass, terms), bin_spread


@inlined
def node_cost(
    impurity: int, rows: int, classes: np.ndarray, totals: np.ndarray, scoring: Scoring
) -> tuple[float, float]:
    """The cost and the mass of a node, whose residuals add up to zero."""
    mass = terms = 0.0
    for place in range(len(classes)):
        weight = scoring.weights[classes[place]]
        mass += weight * totals[place]
        if impurity != VARIANCE:
            terms += class_term(impurity, weight, totals[place], scoring.n_log_n)
    node_spread = spread(scoring.weighted, rows, mass, scoring.n_log_n)
    return group_cost(impurity, node_spread, mass, terms), mass


@inlined
def split_cost(
    impurity: int, branches: int, node: Node, scoring: Scoring, scratch: Scratch
) -> tuple[float, float]:
    """The cost of the first bins in use together, and their split information times the mass."""
    total = 0.0
    information = spread(scoring.weighted, node.rows, node.mass, scoring.n_log_n)
    for branch in range(branches):
        cost, bin_spread = bin_cost(impurity, scratch.bins[branch], node.classes, scoring, scratch)
        total += cost
        information -= bin_spread
    return total, information


@inlined
def pour(
    source: int, target: int, sign: int, node: Node, scoring: Scoring, scratch: Scratch
) -> None:
    """Add one bin to another, or with a sign of -1 take it away."""
    width = scoring.class_count
    for label in node.classes:
        scratch.counts[target * width + label] += sign * scratch.counts[source * width + label]
    scratch.sums[target] += sign * scratch.sums[source]
    scratch.sizes[target] += sign * scratch.sizes[source]


@inlined
def empty(place: int, node: Node, scoring: Scoring, scratch: Scratch) -> None:
    for label in node.classes:
        scratch.counts[place * scoring.class_count + label] = 0
    scratch.sums[place] = 0.0
    scratch.sizes[place] = 0
