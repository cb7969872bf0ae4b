"""The sweep of a number column whose rows have weights.

Sums of weights are too many for a table of n·log₂n, and logarithms are slow. So a cut's entropy
is worked out only if Pearson's χ², which needs none, leaves it a chance: the rows times the gain
is at most χ² / ln 2, since ln x ≤ x − 1. The fall in the Gini index is bounded likewise, by χ²
times the largest class share.

Where no count falls short of what is expected by more than a share s of it, the gain's bound
shrinks by (1 + s) / 2, since (1 + d)·ln(1 + d) − d ≤ d²·(1 + s) / 2 for all d ≥ −s.
"""

import math

import numpy as np

from core.id3.kernels.costs import class_term, group_cost, size_term
from core.id3.kernels.records import (
    CASE_MASK,
    ENTROPY,
    NEW_SHIFT,
    NEW_VALUE,
    VARIANCE,
    Node,
    Scoring,
    Scratch,
    class_of,
)
from core.support.compiling import inlined
from core.tree.impurity import TIE

READ_AHEAD = 1024  # entries
_LONGEST_BLOCK = 256
_LEAST_ROWS_TO_SKIP = 40  # per class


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
    low, high, scored = scratch.counts, scratch.counts[scoring.class_count :], scratch.scored
    low_weight = low_terms = high_terms = squares = commonest = 0.0
    for label in node.classes:
        factor, total = scoring.class_weights[label], low[label] + high[label]
        scratch.rarity[label], scored[label] = factor / total, low[label]
        squares += scratch.rarity[label] * low[label] * low[label]
        low_weight += factor * low[label]
        scratch.low_term[label] = class_term(impurity, factor, low[label], table)
        scratch.high_term[label] = class_term(impurity, factor, high[label], table)
        low_terms += scratch.low_term[label]
        high_terms += scratch.high_term[label]
        commonest = max(commonest, factor * total)
    # The least χ² that a cut needs for each unit of merit. In regression, the two are one.
    needed = math.log(2) if impurity == ENTROPY else whole / commonest
    residual, low_rows, most = scratch.sums[0], scratch.sizes[0], node.rows - least
    cut = tried = 0

    is_convex = impurity != VARIANCE and not scoring.by_ratio  # in the class counts
    may_skip = is_convex and len(entries) >= _LEAST_ROWS_TO_SKIP * len(node.classes)
    stride = min(4 + int(math.sqrt(len(entries))), _LONGEST_BLOCK) if may_skip else READ_AHEAD
    weights = scratch.fetched[:0]
    for start in range(0, len(entries) - 1, stride):
        weights = weights[stride:]
        if len(weights) == 0:
            ahead = entries[start : start + READ_AHEAD // stride * stride]
            weights = _fetch(ahead, scoring.weights, scratch.fetched)
        block = entries[start : start + stride + 1]
        highest, rows, cuts = math.inf, 0, 0
        if may_skip:
            rows, cuts = _tally_block(block, weights, node, scoring, scratch)
            highest, shortfall = _block_limits(low_weight, node, scoring, scratch)
            if impurity == ENTROPY:
                needed = 2 * math.log(2) / (1 + shortfall)
        if highest < to_beat * needed and least <= low_rows and low_rows + rows <= most:
            low_rows += rows
            tried += cuts
            squares = 0.0
            for label in node.classes:
                low[label] += scratch.in_block[label]
                low_weight += scoring.class_weights[label] * scratch.in_block[label]
                squares += scratch.rarity[label] * low[label] * low[label]
            continue

        step = 0
        while step < len(block) - 1:
            bar = -math.inf if scoring.by_ratio else to_beat * needed
            has_chance = False
            while step < len(block) - 1 and not has_chance:
                entry, weight = block[step & CASE_MASK], weights[step & CASE_MASK]
                step += 1
                low_rows += weight
                if impurity == VARIANCE:
                    low_weight += weight
                    residual += residuals[entry & CASE_MASK]
                    spread = residual * residual
                else:
                    label = class_of(entry, scoring.labels)
                    low_weight += scoring.class_weights[label] * weight
                    squares += scratch.rarity[label] * weight * (2 * low[label] + weight)
                    low[label] += weight
                    spread = whole * squares - low_weight * low_weight
                is_cut = block[step & CASE_MASK] >> NEW_SHIFT & 1
                is_cut &= (least <= low_rows) & (low_rows <= most)
                tried += is_cut
                # χ² = n·(n·Σ low² / total − n_low²) / (n_low·n_high), summed over the classes.
                is_near = whole * spread >= bar * low_weight * (whole - low_weight)
                has_chance = is_near & (is_cut > 0)
            if not has_chance:
                break
            if is_convex and _is_inside_run(
                entries, start + step, low_rows - least, most - low_rows, scoring
            ):
                continue

            for label in node.classes:
                moved = low[label] - scored[label]
                if moved > 0:
                    factor = scoring.class_weights[label]
                    low_terms -= scratch.low_term[label]
                    high_terms -= scratch.high_term[label]
                    scored[label], high[label] = low[label], high[label] - moved
                    scratch.low_term[label] = class_term(impurity, factor, low[label], table)
                    scratch.high_term[label] = class_term(impurity, factor, high[label], table)
                    low_terms += scratch.low_term[label]
                    high_terms += scratch.high_term[label]
            if impurity == VARIANCE:
                low_terms, high_terms = residual, -residual
            merit = _merit(low_rows, low_weight, low_terms, high_terms, node, scoring)
            if merit > to_beat:
                to_beat, cut = merit + tie, start + step
    return to_beat - tie, cut, tried


@inlined
def _fetch(entries: np.ndarray, weights: np.ndarray, out: np.ndarray) -> np.ndarray:
    """The entries' weights. In a loop that does nothing else, their waits for memory overlap."""
    for place in range(len(entries)):
        out[place] = weights[entries[place] & CASE_MASK]
    return out[: len(entries)]


@inlined
def _tally_block(
    block: np.ndarray, weights: np.ndarray, node: Node, scoring: Scoring, scratch: Scratch
) -> tuple[int, int]:
    """Add up all entries but the last by class: their whole weight, and the cuts among them."""
    rows = cuts = firsts = 0
    first = node.classes[0]
    for place in range(len(block) - 1):
        rows += weights[place]
        firsts += weights[place] * (class_of(block[place], scoring.labels) == first)
        cuts += block[place + 1] >> NEW_SHIFT & 1
    if len(node.classes) == 2:  # which need no second pass
        scratch.in_block[first], scratch.in_block[node.classes[1]] = firsts, rows - firsts
    else:
        for label in node.classes:
            scratch.in_block[label] = 0
        for place in range(len(block) - 1):
            scratch.in_block[class_of(block[place], scoring.labels)] += weights[place]
    return rows, cuts


@inlined
def _block_limits(
    low_weight: float, node: Node, scoring: Scoring, scratch: Scratch
) -> tuple[float, float]:
    """The most that χ² and the shortfall s can be at a cut of the block, in any order of its rows.

    χ² = n²·Σ (low − expected)² / total / (n_low·n_high). A class strays furthest from what is
    expected if all its rows in the block come first, or all last.
    """
    whole, added, spread = node.weight, 0.0, 0.0
    for label in node.classes:
        added += scoring.class_weights[label] * scratch.in_block[label]
    end = low_weight + added
    if low_weight <= 0 or end >= whole:
        return math.inf, 1.0
    inverse, short_below, short_above = 1 / whole, 0.0, 0.0
    for place in range(len(node.classes)):
        label = node.classes[place]
        own = scoring.class_weights[label] * scratch.in_block[label]
        share = node.totals[place] * inverse
        excess = scratch.counts[label] - low_weight * share
        first = excess + scratch.in_block[label] - own * share
        last = excess - (added - own) * share
        spread += scratch.rarity[label] * max(first * first, last * last)
        short_below, short_above = max(short_below, -last / share), max(short_above, first / share)
    narrowest = min(low_weight * (whole - low_weight), end * (whole - end))
    shortfall = max(short_below / low_weight, short_above / (whole - end))
    return whole * whole * spread / narrowest, min(shortfall, 1.0)


@inlined
def _is_inside_run(
    entries: np.ndarray, cut: int, room_below: int, room_above: int, scoring: Scoring
) -> bool:
    """Whether a cut lies between two rows of one class, with an allowed cut beyond each.

    One of those is then at least as good (Fayyad and Irani, 1992).
    """
    if cut < 2 or cut + 1 >= len(entries):
        return False
    below, above = entries[cut - 1], entries[cut]
    return (
        class_of(below, scoring.labels) == class_of(above, scoring.labels)
        and below & entries[cut + 1] & NEW_VALUE > 0
        and scoring.weights[below & CASE_MASK] <= room_below
        and scoring.weights[above & CASE_MASK] <= room_above
    )


@inlined
def _merit(
    low_rows: int,
    low_weight: float,
    low_terms: float,
    high_terms: float,
    node: Node,
    scoring: Scoring,
) -> float:
    impurity, table, weighs_classes = scoring.impurity, scoring.n_log_n, scoring.weighs_classes
    high_weight, low_size_term, high_size_term = node.weight - low_weight, 0.0, 0.0
    if impurity == ENTROPY:
        low_size_term = size_term(weighs_classes, low_rows, low_weight, table)
        high_size_term = size_term(weighs_classes, node.rows - low_rows, high_weight, table)
    merit = node.cost - (
        group_cost(impurity, low_size_term, low_weight, low_terms)
        + group_cost(impurity, high_size_term, high_weight, high_terms)
    )
    if scoring.by_ratio:
        node_size_term = size_term(weighs_classes, node.rows, node.weight, table)
        merit /= max(node_size_term - low_size_term - high_size_term, TIE)
    return merit
