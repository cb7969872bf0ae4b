"""The exact search for a number column's best cut. Its entries are sorted, with blanks last."""

import math

import numpy as np

from core.id3.kernels.costs import class_term, group_cost, size_term
from core.id3.kernels.records import (
    CASE_MASK,
    CLEAR_LEAD,
    ENTROPY,
    IS_BLANK,
    NEW_SHIFT,
    NEW_VALUE,
    VARIANCE,
    Node,
    Scoring,
    Scratch,
    class_of,
)
from core.id3.kernels.weighted_cuts import weighted_sweep
from core.support.compiling import inlined
from core.tree.impurity import TIE

_LEAST_ROWS_TO_SKIP = 200
# C4.5 leaves on each side of a cut this share of the node's rows per class, up to so many rows.
_SHARE_BESIDE_CUT, _MOST_ROWS_BESIDE_CUT = 0.1, 25


@inlined
def has_two_values(entries: np.ndarray) -> bool:
    """Whether the numbers vary, where blank counts as one more."""
    if len(entries) == 0 or entries[0] & IS_BLANK:
        return False
    place = 1
    while place < len(entries) and not entries[place] & NEW_VALUE:
        place += 1
    return place < len(entries)


@inlined
def best_cut(
    entries: np.ndarray,
    rival: float,
    residuals: np.ndarray,
    node: Node,
    scoring: Scoring,
    scratch: Scratch,
) -> tuple[int, int, bool, int]:
    """The entries below the cut (0 if there is none), those that are not blank, whether blanks
    go below, and the cuts tried. Leaves the two sides in bins 0 and 1.

    There must be two different values. Ties go to the lowest cut, and then to blanks below it.
    Cuts that score clearly less than `rival` are passed over, which saves scoring most of them.
    """
    known = _first_blank(entries) if entries[len(entries) - 1] & IS_BLANK else len(entries)
    one_number = known < len(entries) and not has_two_values(entries[:known])
    tie = TIE if scoring.by_ratio else TIE * node.weight
    bar = (rival - CLEAR_LEAD) * (1.0 if scoring.by_ratio else node.weight)
    least = scoring.min_rows
    if scoring.follows_c45:
        share = _SHARE_BESIDE_CUT * node.rows / scoring.class_count
        least = max(
            least, math.ceil(min(share, _MOST_ROWS_BESIDE_CUT * scoring.observation) - 1e-6)
        )

    best, cut, blanks_below, tried = -math.inf, 0, False, 0
    for attempt in range(2 if known < len(entries) else 1):
        below = attempt == 1
        # One step further puts the blanks alone above the cut.
        apart = known < len(entries) and not below and (scoring.blanks_apart or one_number)
        steps = known if apart else known - 1
        _set_sides(entries[: known if below else 0], int(below), residuals, node, scoring, scratch)
        if len(scoring.weights):
            merit, place, count = weighted_sweep(
                bar, tie, entries[: steps + 1], least, residuals, node, scoring, scratch
            )
        elif scoring.impurity == ENTROPY and not scoring.weighs_classes and not scoring.by_ratio:
            # Constants let the compiler strip the default criterion's loop bare.
            merit, place, count = _sweep(
                ENTROPY, False, False,
                bar, tie, entries, steps, least, residuals, node, scoring, scratch
            )  # fmt: skip
        else:
            merit, place, count = _sweep(
                scoring.impurity, scoring.weighs_classes, scoring.by_ratio,
                bar, tie, entries, steps, least, residuals, node, scoring, scratch,
            )  # fmt: skip
        tried += count
        if place > 0 and (merit > best + tie or (merit >= best - tie and place <= cut)):
            best, cut, blanks_below = merit, place, below

    # Counting afresh spares the score the rounding that a long sweep gathers.
    if blanks_below or (known == len(entries) and 2 * cut > known):
        _set_sides(entries[cut:known], 1, residuals, node, scoring, scratch)
    else:
        _set_sides(entries[:cut], 0, residuals, node, scoring, scratch)
    return cut, known, blanks_below, tried


@inlined
def _sweep(
    impurity: int,
    weighs_classes: bool,
    by_ratio: bool,
    to_beat: float,
    tie: float,
    entries: np.ndarray,
    steps: int,
    least: int,
    residuals: np.ndarray,
    node: Node,
    scoring: Scoring,
    scratch: Scratch,
) -> tuple[float, int, int]:
    """Move rows one by one below the cut: the best merit, its place, and the cuts tried."""
    table = scoring.n_log_n
    low, high = scratch.counts, scratch.counts[scoring.class_count :]
    low_weight = low_terms = high_terms = 0.0
    for label in node.classes:
        weight = scoring.class_weights[label]
        low_weight += weight * low[label]
        low_terms += class_term(impurity, weight, low[label], table, True)
        high_terms += class_term(impurity, weight, high[label], table, True)
    if impurity == VARIANCE:
        low_terms, high_terms = scratch.sums[0], scratch.sums[1]
    node_size_term = size_term(weighs_classes, node.rows, node.weight, table, True)

    cut, tried, blanks = 0, 0, scratch.sizes[0]
    first, last = least - blanks - 1, node.rows - least - blanks
    done, steps = 0, min(steps, last)
    may_skip = (
        impurity == ENTROPY and not weighs_classes and not by_ratio and len(node.classes) == 2
    )
    may_skip = may_skip and steps >= _LEAST_ROWS_TO_SKIP
    stride = 8 + int(math.sqrt(steps)) // 3 if may_skip else steps
    while done < steps:
        start, done = done, min(done + stride, steps)
        if may_skip and start >= first:
            cuts = _skip_block(
                entries[start : done + 1], node.cost - to_beat + tie, node, scoring, scratch
            )
            if cuts >= 0:
                tried += cuts
                low_terms = table[low[node.classes[0]]] + table[low[node.classes[1]]]
                high_terms = table[high[node.classes[0]]] + table[high[node.classes[1]]]
                continue
        for step in range(start, done):
            entry = entries[step]
            weight = 1.0
            if impurity == VARIANCE:
                low_terms += residuals[entry & CASE_MASK]
                high_terms = -low_terms
            else:
                label = class_of(entry, scoring.labels)
                if weighs_classes:
                    weight = scoring.class_weights[label]
                # The masks change nothing, but tell the compiler that no index is negative.
                was_low, now_high = low[label] & CASE_MASK, (high[label] - 1) & CASE_MASK
                low[label], high[label] = was_low + 1, now_high
                low_terms += class_term(impurity, weight, was_low + 1, table, True) - class_term(
                    impurity, weight, was_low, table, True
                )
                high_terms += class_term(impurity, weight, now_high, table, True) - class_term(
                    impurity, weight, now_high + 1, table, True
                )
            low_weight += weight
            if not entries[step + 1] & NEW_VALUE or step < first:
                continue
            tried += 1
            low_rows = (blanks + step + 1) & CASE_MASK
            high_weight = node.weight - low_weight
            low_size_term = size_term(weighs_classes, low_rows, low_weight, table, True)
            high_size_term = size_term(
                weighs_classes, (node.rows - low_rows) & CASE_MASK, high_weight, table, True
            )
            merit = node.cost - (
                group_cost(impurity, low_size_term, low_weight, low_terms)
                + group_cost(impurity, high_size_term, high_weight, high_terms)
            )
            if by_ratio:
                merit /= max(node_size_term - low_size_term - high_size_term, TIE)
            if merit > to_beat:
                to_beat, cut = merit + tie, step + 1
    return to_beat - tie, cut, tried


@inlined
def _skip_block(
    entries: np.ndarray, bar: float, node: Node, scoring: Scoring, scratch: Scratch
) -> int:
    """Move all but the last of these rows at once, unless a cut among them could cost under `bar`.

    Returns the cuts passed, or -1. With two classes, the counts below any of those cuts lie in a
    box, and since entropy is concave, no point of the box costs less than its best corner.
    """
    one, other = node.classes[0], node.classes[1]
    ones = cuts = 0
    for place in range(len(entries) - 1):
        ones += class_of(entries[place], scoring.labels) == one
        cuts += entries[place + 1] >> NEW_SHIFT & 1
    others = len(entries) - 1 - ones
    low, high, table = scratch.counts, scratch.counts[scoring.class_count :], scoring.n_log_n
    for corner in range(4 if cuts > 0 else 0):
        a, b = ones * (corner & 1), others * (corner >> 1)
        below = table[low[one] + a + low[other] + b] - table[low[one] + a] - table[low[other] + b]
        above = (
            table[high[one] - a + high[other] - b] - table[high[one] - a] - table[high[other] - b]
        )
        if below + above < bar:
            return -1
    low[one], high[one] = low[one] + ones, high[one] - ones
    low[other], high[other] = low[other] + others, high[other] - others
    return cuts


@inlined
def _first_blank(entries: np.ndarray) -> int:
    low, high = 0, len(entries)
    while low < high:
        middle = (low + high) // 2
        if entries[middle] & IS_BLANK:
            high = middle
        else:
            low = middle + 1
    return low


@inlined
def _set_sides(
    entries: np.ndarray,
    side: int,
    residuals: np.ndarray,
    node: Node,
    scoring: Scoring,
    scratch: Scratch,
) -> None:
    """Put these entries on one side of the cut, and the node's other rows on the other."""
    mine = scratch.counts[side * scoring.class_count :]
    others = scratch.counts[(1 - side) * scoring.class_count :]
    for label in node.classes:
        mine[label] = 0
    total, size = 0.0, 0
    if len(scoring.weights):
        for entry in entries:
            mine[class_of(entry, scoring.labels)] += scoring.weights[entry & CASE_MASK]
    else:
        for entry in entries:
            mine[class_of(entry, scoring.labels)] += 1
    if scoring.impurity == VARIANCE:
        for entry in entries:
            total += residuals[entry & CASE_MASK]
    for place in range(len(node.classes)):
        size += mine[node.classes[place]]
        others[node.classes[place]] = node.totals[place] - mine[node.classes[place]]
    scratch.sums[side], scratch.sums[1 - side] = total, -total
    scratch.sizes[side], scratch.sizes[1 - side] = size, node.rows - size
