"""The sweep of a number column whose rows have weights.

Sums of weights are too many for a table of n·log₂n, and logarithms are slow. So a cut's entropy
is worked out only if Pearson's χ², which needs none, leaves it a chance: the rows times the gain
is at most χ² / ln 2, since ln x ≤ x − 1.
"""

import math

import numpy as np

from core.id3.kernels.costs import class_term, group_cost, size_term
from core.id3.kernels.records import (
    CASE_MASK,
    ENTROPY,
    NEW_SHIFT,
    VARIANCE,
    Node,
    Scoring,
    Scratch,
    class_of,
)
from core.support.compiling import inlined
from core.tree.impurity import TIE


@inlined
def weighted_sweep(
    to_beat: float,
    tie: float,
    entries: np.ndarray,
    least: int,
    residuals: np.ndarray,
    node: Node,
    scoring: Scoring,
    scratch: Scratch,
) -> tuple[float, int, int]:
    """Move all entries but the last below the cut: the best merit, its place, the cuts tried."""
    impurity, table, whole = scoring.impurity, scoring.n_log_n, node.weight
    low, high, moved = scratch.counts, scratch.counts[scoring.class_count :], scratch.moved
    low_weight = low_terms = high_terms = squares = 0.0
    for label in node.classes:
        factor = scoring.class_weights[label]
        scratch.rarity[label], moved[label] = factor / (low[label] + high[label]), 0
        squares += scratch.rarity[label] * low[label] * low[label]
        low_weight += factor * low[label]
        low_terms += class_term(impurity, factor, low[label], table)
        high_terms += class_term(impurity, factor, high[label], table)
    if impurity == VARIANCE:
        low_terms = scratch.sums[0]

    is_bounded = impurity == ENTROPY and not scoring.by_ratio
    low_rows, cut, tried, waiting = scratch.sizes[0], 0, 0, 0
    for step in range(len(entries) - 1):
        case, label = entries[step] & CASE_MASK, class_of(entries[step], scoring.labels)
        weight = scoring.weights[case]
        low_rows += weight
        low_weight += scoring.class_weights[label] * weight
        if impurity == VARIANCE:
            low_terms += residuals[case]
        else:
            squares += scratch.rarity[label] * weight * (2 * (low[label] + moved[label]) + weight)
            scratch.moved_classes[waiting & CASE_MASK] = label
            waiting += moved[label] == 0
            moved[label] += weight
        if low_rows < least or node.rows - low_rows < least:
            continue
        is_cut, high_weight = entries[step + 1] >> NEW_SHIFT & 1, whole - low_weight
        tried += is_cut
        # χ² = n·(n·Σ low² / total − n_low²) / (n_low·n_high), summed over the classes.
        spread = whole * (whole * squares - low_weight * low_weight)
        if (is_bounded and spread < to_beat * math.log(2) * low_weight * high_weight) or not is_cut:
            continue

        for label in scratch.moved_classes[:waiting]:
            factor = scoring.class_weights[label]
            low_terms -= class_term(impurity, factor, low[label], table)
            high_terms -= class_term(impurity, factor, high[label], table)
            low[label], high[label] = low[label] + moved[label], high[label] - moved[label]
            low_terms += class_term(impurity, factor, low[label], table)
            high_terms += class_term(impurity, factor, high[label], table)
            moved[label] = 0
        waiting = 0
        if impurity == VARIANCE:
            high_terms = -low_terms
        low_size_term = high_size_term = 0.0
        if impurity == ENTROPY:
            low_size_term = size_term(scoring.weighs_classes, low_rows, low_weight, table)
            high_size_term = size_term(
                scoring.weighs_classes, node.rows - low_rows, high_weight, table
            )
        merit = node.cost - (
            group_cost(impurity, low_size_term, low_weight, low_terms)
            + group_cost(impurity, high_size_term, high_weight, high_terms)
        )
        if scoring.by_ratio:
            node_size_term = size_term(scoring.weighs_classes, node.rows, whole, table)
            merit /= max(node_size_term - low_size_term - high_size_term, TIE)
        if merit > to_beat:
            to_beat, cut = merit + tie, step + 1
    return to_beat - tie, cut, tried
