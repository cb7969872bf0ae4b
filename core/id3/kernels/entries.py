"""The row loops that carry entries from one level of the tree to the next."""

import math
from typing import NamedTuple

import numpy as np

from core.id3.kernels.records import (
    CASE_MASK,
    CLASS_MASK,
    CLASS_SHIFT,
    INDEX_MASK,
    NEW_SHIFT,
    NEW_VALUE,
    class_of,
)
from core.support.compiling import Kernel, inlined


class Deal(NamedTuple):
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
    branch: np.ndarray,
    targets: np.ndarray,
    counts: np.ndarray,
    means: np.ndarray,
    variance: np.ndarray,
    residuals: np.ndarray,
    ends: np.ndarray,
) -> None:
    """Count each child's classes; in regression, standardise its targets as well."""
    for node in range(len(bounds) - 1):
        first = firsts[node]
        if first == firsts[node + 1]:
            continue
        entries = cases[bounds[node] : bounds[node + 1]]
        for entry in entries:
            case = entry & CASE_MASK
            child = first + branch[case]
            ends[case] = first_id + child
            counts[child * class_count + class_of(entry, labels)] += 1
            if len(targets):
                # Welford's update, which leaves equal numbers a variance of exactly zero.
                step = targets[case] - means[child]
                means[child] += step / counts[child]
                variance[child] += step * (targets[case] - means[child])
        if len(targets):
            for child in range(first, firsts[node + 1]):
                variance[child] /= max(counts[child], 1)
            for entry in entries:
                case = entry & CASE_MASK
                child = first + branch[case]
                scale = variance[child] ** 0.5
                residuals[case] = (targets[case] - means[child]) / scale if scale > 0 else 0.0


@Kernel
def partition_entries(
    entries: np.ndarray,
    homes: np.ndarray,
    spare: np.ndarray,
    columns: np.ndarray,
    scores: np.ndarray,
    deal: Deal,
    cursors: np.ndarray,
    last_ranks: np.ndarray,
) -> None:
    """Deal each line's entries out to the children, in order, into the spare; then swap the two.

    `columns` names the lines' columns. Where `scores` shows one to be constant at a node, its
    entries are left behind, since the search will never look at them again.
    """
    node_count = len(deal.bounds) - 1
    for line in range(len(homes)):
        source, target = entries[homes[line] :], entries[spare[0] :]
        is_scored = len(scores) > 0 and line < len(columns)
        for node in range(node_count):
            if is_scored and scores[columns[line] * node_count + node] == -math.inf:
                continue
            first, end = deal.firsts[node], deal.firsts[node + 1]
            mine = source[deal.bounds[node] : deal.bounds[node + 1]]
            if end - first == 2:
                _deal_two_ways(mine, target, deal.starts[first], deal.starts[first + 1], deal.sides)
            elif end > first:
                rank = 0
                for child in range(first, end):
                    cursors[child], last_ranks[child] = deal.starts[child], 0
                for entry in mine:
                    child = (first + deal.branch[entry & CASE_MASK]) & INDEX_MASK
                    rank += entry >> NEW_SHIFT & 1
                    is_new = last_ranks[child] != rank
                    target[cursors[child] & CASE_MASK] = entry | NEW_VALUE * is_new
                    cursors[child] += 1
                    last_ranks[child] = rank
        homes[line], spare[0] = spare[0], homes[line]


@inlined
def _deal_two_ways(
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
