"""Tallies a category column's values at a node, and gathers similar ones into branches."""

import math

import numpy as np

from core.id3.kernels.costs import add_bin, bin_cost, clear_bin
from core.id3.kernels.records import (
    CASE_MASK,
    TWO_WAY,
    VARIANCE,
    Node,
    Scoring,
    Scratch,
    class_of,
    weight_at,
)
from core.support.compiling import inlined
from core.tree.impurity import TIE

_MOST_ORDERS = 8
_MOST_MOVES = 3


@inlined
def tally_values(
    codes: np.ndarray,
    value_count: int,
    cases: np.ndarray,
    weights: np.ndarray,
    residuals: np.ndarray,
    node: Node,
    scoring: Scoring,
    scratch: Scratch,
) -> int:
    """Fill one bin per value, list the bins in use in order, and return their number."""
    width = scoring.class_count & CASE_MASK
    if len(weights):  # asked once, since this is the innermost loop
        for place in range(len(cases)):
            case, label = cases[place] & CASE_MASK, class_of(cases[place], scoring.labels)
            scratch.counts[(codes[case] & CASE_MASK) * width + label] += weights[place]
    else:
        for place in range(len(cases)):
            case, label = cases[place] & CASE_MASK, class_of(cases[place], scoring.labels)
            scratch.counts[(codes[case] & CASE_MASK) * width + label] += 1
    if scoring.impurity == VARIANCE:
        for entry in cases:
            scratch.sums[codes[entry & CASE_MASK]] += residuals[entry & CASE_MASK]

    used = 0
    if value_count * len(node.classes) <= 4 * len(cases) + 16:
        for value in range(value_count):
            size = 0
            for label in node.classes:
                size += scratch.counts[value * width + label]
            scratch.sizes[value], scratch.bins[used] = size, value
            used += size > 0
        return used
    for place in range(len(cases)):
        value = codes[cases[place] & CASE_MASK]
        scratch.bins[used], scratch.keys[value] = value, 0.0
        used += scratch.sizes[value] == 0
        scratch.sizes[value] += weight_at(place, weights)
    _sort(scratch.bins[:used], scratch.keys)
    return used


@inlined
def group_values(
    used: int, spare: int, scale_length: int, node: Node, scoring: Scoring, scratch: Scratch
) -> int:
    """Group the bins in use, and return the number of groups (1 if no split is allowed).

    The values are cut in two. Unless the split is two-way, each part is cut again while that
    gains more than chance would. `best_order` is left listing the values, `branch_of` their
    groups, and the first `bins` the groups' tallies. Two bins from `spare` on are free.
    """
    scratch.group_end[0] = used
    groups, first = 1, 0
    while first < used:
        end = scratch.group_end[first]
        size = 0
        if end - first > 1 and (groups == 1 or scoring.branching != TWO_WAY):
            values = scratch.bins[first:end]
            size, gain = _bisect(values, spare, scale_length, node, scoring, scratch)
            chance = math.log2(len(values) - 1) if scale_length else len(values) - 1.0
            chance += 0.5 * math.log2(max(node.rows / scoring.observation, 1.0))
            if groups > 1 and gain <= chance * node.bit:
                size = 0
        if size > 0:
            scratch.group_end[first], scratch.group_end[first + size] = first + size, end
            groups += 1
        else:
            first = end

    first = 0
    for group in range(groups):
        end, leader = scratch.group_end[first], scratch.bins[first]
        for place in range(first, end):
            value = scratch.bins[place]
            scratch.best_order[place], scratch.branch_of[value] = value, leader
            if value != leader:
                add_bin(value, leader, 1, node, scoring, scratch)
                clear_bin(value, node, scoring, scratch)
        scratch.bins[group], scratch.keys[leader] = leader, float(leader)
        for place in range(first, end):
            scratch.keys[leader] = min(scratch.keys[leader], float(scratch.best_order[place]))
        first = end

    # Branches stand in the order of their values: that of the table, or of the scale.
    _sort(scratch.bins[:groups], scratch.keys)
    for group in range(groups):
        scratch.keys[scratch.bins[group]] = float(group)
    for value in scratch.best_order[:used]:
        scratch.branch_of[value] = int(scratch.keys[scratch.branch_of[value]])
    return groups


@inlined
def _bisect(
    values: np.ndarray,
    spare: int,
    scale_length: int,
    node: Node,
    scoring: Scoring,
    scratch: Scratch,
) -> tuple[int, float]:
    """Reorder the values so that the best cut's one side comes first: its length and its gain.

    Sorting by a class's share finds the best of all cuts for two classes, as does sorting by the
    mean in regression. With more classes, the commoner ones each suggest an order, and single
    values then change sides while that helps. Cutting one of many classes off gains less than
    the charge, so a last order puts each class's values together, and a cut can halve the classes.
    An ordered category keeps its own order, with the blank first and then last.
    """
    low, high = spare, spare + 1
    for value in values:
        add_bin(value, high, 1, node, scoring, scratch)
    whole, _ = bin_cost(scoring.impurity, high, node.classes, scoring, scratch)
    rows, class_count, tie = scratch.sizes[high], len(node.classes), TIE * node.weight
    best, size, orders = math.inf, 0, 0
    for turn in range(2 if scale_length else class_count + (class_count > 3 and scoring.charged)):
        if scale_length:
            for value in values:
                scratch.keys[value] = -1.0 if turn == 0 and value == scale_length else float(value)
        elif turn == class_count:
            for value in values:
                scratch.keys[value] = float(_commonest_class(value, node, scoring, scratch))
        else:
            label = node.classes[turn]
            common = 2 * class_count * scratch.counts[high * scoring.class_count + label] >= rows
            if not common or orders == (1 if class_count <= 2 else _MOST_ORDERS):
                continue
            orders += 1
            for value in values:
                amount = scratch.sums[value]
                if scoring.impurity != VARIANCE:
                    amount = scratch.counts[value * scoring.class_count + label]
                # Equal means must tie, in whatever order their rows were added up.
                scratch.keys[value] = math.floor(amount / scratch.sizes[value] * 1e9 + 0.5) + 0.0
        _sort(values, scratch.keys)
        improved = False
        for place in range(len(values) - 1):
            cost = _shift(values[place], high, low, node, scoring, scratch)
            if cost < best - tie:
                best, size, improved = cost, place + 1, True
        add_bin(low, high, 1, node, scoring, scratch)
        clear_bin(low, node, scoring, scratch)
        if improved:
            for place in range(len(values)):
                scratch.best_order[place] = values[place]

    if size > 0:
        for place in range(len(values)):
            values[place] = scratch.best_order[place]
    if size > 0 and class_count > 2 and len(values) > 3 and not scale_length:
        size, best = _improve(values, size, best, spare, node, scoring, scratch)
    clear_bin(low, node, scoring, scratch)
    clear_bin(high, node, scoring, scratch)
    return size, whole - best


@inlined
def _commonest_class(value: int, node: Node, scoring: Scoring, scratch: Scratch) -> int:
    counts, best = scratch.counts[value * scoring.class_count :], node.classes[0]
    for label in node.classes:
        if counts[label] > counts[best]:
            best = label
    return best


@inlined
def _improve(
    values: np.ndarray,
    size: int,
    best: float,
    spare: int,
    node: Node,
    scoring: Scoring,
    scratch: Scratch,
) -> tuple[int, float]:
    """Let single values change sides while that lowers the cost."""
    for place in range(len(values)):
        scratch.keys[values[place]] = 0.0 if place < size else 1.0
        if place < size:
            add_bin(values[place], spare + 1, -1, node, scoring, scratch)
            add_bin(values[place], spare, 1, node, scoring, scratch)
    for _ in range(_MOST_MOVES):
        before = best
        for value in values:
            side = int(scratch.keys[value])
            cost = _shift(value, spare + side, spare + 1 - side, node, scoring, scratch)
            if cost < best - TIE * node.weight:
                best, scratch.keys[value] = cost, 1.0 - side
                size += 2 * side - 1
            else:
                add_bin(value, spare + 1 - side, -1, node, scoring, scratch)
                add_bin(value, spare + side, 1, node, scoring, scratch)
        if best == before:
            break
    _sort(values, scratch.keys)
    return size, best


@inlined
def _shift(
    value: int, source: int, target: int, node: Node, scoring: Scoring, scratch: Scratch
) -> float:
    """Move a value to the other side, and return the cost of both (infinite if one is small)."""
    add_bin(value, source, -1, node, scoring, scratch)
    add_bin(value, target, 1, node, scoring, scratch)
    if min(scratch.sizes[source], scratch.sizes[target]) < scoring.min_rows:
        return math.inf
    return (
        bin_cost(scoring.impurity, source, node.classes, scoring, scratch)[0]
        + bin_cost(scoring.impurity, target, node.classes, scoring, scratch)[0]
    )


@inlined
def _sort(values: np.ndarray, keys: np.ndarray) -> None:
    """Shell sort by key and then by value: it needs no memory, and the lists are mostly short."""
    gap = 1
    while gap < len(values) // 3:
        gap = 3 * gap + 1
    while gap > 0:
        for place in range(gap, len(values)):
            value, hole = values[place], place
            while hole >= gap:
                other = values[hole - gap]
                if keys[other] < keys[value] or (keys[other] == keys[value] and other < value):
                    break
                values[hole] = other
                hole -= gap
            values[hole] = value
        gap //= 3
