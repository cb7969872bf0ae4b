"""The row loops that carry entries from one level of the tree to the next."""

import math
from typing import NamedTuple

import numpy as np

from core.id3.kernels.records import (
    CASE_MASK,
    CLASS_MASK,
    CLASS_SHIFT,
    NEW_SHIFT,
    NEW_VALUE,
    class_of,
    weight_at,
)
from core.support.compiling import INDEX_MASK, Kernel, inlined


class Partition(NamedTuple):
    """Where the open nodes' cases go."""

    bounds: np.ndarray
    firsts: np.ndarray  # by node: its first child
    starts: np.ndarray  # by child: its first position in a line
    branch: np.ndarray  # by case
    sides: np.ndarray  # the same as bits, which stay in the cache, for two-way splits


@Kernel
def unpack_entries(order: np.ndarray, labels: np.ndarray, out: np.ndarray) -> None:
    """Write a sorted order as entries, leaving out the cases labelled -1."""
    passed = place = 0
    for item in order:
        label = int(labels[item & CASE_MASK])
        passed |= item & NEW_VALUE
        out[place & CASE_MASK] = (label & CLASS_MASK) << CLASS_SHIFT | item | passed
        place += label >= 0
        passed *= label < 0


@Kernel
def tally_entries(
    cases: np.ndarray,
    bounds: np.ndarray,
    firsts: np.ndarray,
    first_id: int,
    class_count: int,
    labels: np.ndarray,
    weights: np.ndarray,
    branch: np.ndarray,
    targets: np.ndarray,
    counts: np.ndarray,
    lengths: np.ndarray,
    means: np.ndarray,
    variance: np.ndarray,
    residuals: np.ndarray,
    ends: np.ndarray,
) -> None:
    """Count each child's classes; in regression, note its cases and standardise its targets.

    `weights` are in the order of `cases`. If there are any, `lengths` counts the cases too.
    """
    for node in range(len(bounds) - 1):
        first = firsts[node]
        if first == firsts[node + 1]:
            continue
        for place in range(bounds[node], bounds[node + 1]):
            entry = cases[place & CASE_MASK]
            case = entry & CASE_MASK
            child = first + branch[case]
            weight = weight_at(place, weights)
            counts[child * class_count + class_of(entry, labels)] += weight
            if len(weights):
                lengths[child] += 1
            if len(targets):
                ends[case] = first_id + child
                # Welford's update, which leaves equal numbers a variance of exactly zero.
                step = targets[case] - means[child]
                means[child] += step / (counts[child] / weight)
                variance[child] += weight * step * (targets[case] - means[child])
        if len(targets):
            for child in range(first, firsts[node + 1]):
                variance[child] /= max(counts[child], 1)
            for place in range(bounds[node], bounds[node + 1]):
                case = cases[place & CASE_MASK] & CASE_MASK
                child = first + branch[case]
                scale = variance[child] ** 0.5 / weight_at(place, weights)
                residuals[case] = (targets[case] - means[child]) / scale if scale > 0 else 0.0


@Kernel
def partition_entries(
    entries: np.ndarray,
    line_starts: np.ndarray,
    spare: np.ndarray,
    columns: np.ndarray,
    scores: np.ndarray,
    partition: Partition,
    cursors: np.ndarray,
    last_ranks: np.ndarray,
) -> None:
    """Copy each line's entries to their children, in order, into the spare; then swap the two.

    `columns` names the lines' columns. Where `scores` shows one to be constant at a node, its
    entries are left behind, since the search will never look at them again.
    """
    node_count = len(partition.bounds) - 1
    for line in range(len(line_starts)):
        source, target = entries[line_starts[line] :], entries[spare[0] :]
        is_scored = len(scores) > 0 and line < len(columns)
        for node in range(node_count):
            if is_scored and scores[columns[line] * node_count + node] == -math.inf:
                continue
            first, end = partition.firsts[node], partition.firsts[node + 1]
            mine = source[partition.bounds[node] : partition.bounds[node + 1]]
            if end - first == 2:
                _partition_in_two(
                    mine,
                    target,
                    partition.starts[first],
                    partition.starts[first + 1],
                    partition.sides,
                )
            elif end > first:
                rank = 0
                for child in range(first, end):
                    cursors[child], last_ranks[child] = partition.starts[child], 0
                for entry in mine:
                    child = (first + partition.branch[entry & CASE_MASK]) & INDEX_MASK
                    rank += entry >> NEW_SHIFT & 1
                    is_new = last_ranks[child] != rank
                    target[cursors[child] & CASE_MASK] = entry | NEW_VALUE * is_new
                    cursors[child] += 1
                    last_ranks[child] = rank
        line_starts[line], spare[0] = spare[0], line_starts[line]


@inlined
def _partition_in_two(
    entries: np.ndarray, target: np.ndarray, low: int, high: int, sides: np.ndarray
) -> None:
    low_missed = high_missed = 0  # the flags that have come since each side's last entry
    for entry in entries:
        goes_high = sides[(entry & CASE_MASK) >> 3] >> (entry & 7) & 1
        low_missed |= entry
        high_missed |= entry
        flag = (high_missed if goes_high else low_missed) & NEW_VALUE
        target[(high if goes_high else low) & CASE_MASK] = entry | flag
        low_missed = low_missed if goes_high else 0
        high_missed = 0 if goes_high else high_missed
        low += 1 - goes_high
        high += goes_high
