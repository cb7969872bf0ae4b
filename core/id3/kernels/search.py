"""Scores columns at the open nodes. Growth, the panel and the JSON export all ask here."""

import math

import numpy as np

from core.id3.kernels import records
from core.id3.kernels.costs import clear_bin, node_cost, split_cost
from core.id3.kernels.number_cuts import best_cut, has_two_values
from core.id3.kernels.records import (
    CASE_MASK,
    CLEAR_LEAD,
    ENTROPY,
    GINI,
    NARROW,
    PER_VALUE,
    SORTED,
    SPLIT_SIZE,
    VARIANCE,
    Columns,
    Level,
    Node,
    Results,
    Scoring,
    Scratch,
)
from core.id3.kernels.value_groups import group_values, tally_values
from core.support.compiling import Kernel, borrowed, inlined
from core.tree.impurity import TIE, gain

# What a search leaves behind: scores; splits too; or, for each node's chosen column, a split
# and the branch of every case.
SCORE, REPORT, APPLY = range(3)

# Past this, a value with no rows at a node gets no branch there. It stops at the node, with the
# prediction that an empty leaf would have had, and the tree no longer grows with values × nodes.
MOST_VALUES_WITH_EMPTY_BRANCHES = 256

# The charge is the bits needed to say which split was meant: log₂ of the cuts tried, or this much
# for each unordered value past two, plus half a bit per class for each branch past two.
_BITS_PER_VALUE = 1.5


@Kernel
def search(
    task: int,
    first: int,
    end: int,
    searched: np.ndarray,
    tiles: np.ndarray,
    chosen: np.ndarray,
    columns: Columns,
    level: Level,
    scoring: Scoring,
    scratch: Scratch,
    results: Results,
) -> None:
    """Do the searches from `first` to `end`: each of `searched` in one tile, then the next."""
    columns, level, scoring, scratch, results = borrowed(
        (columns, level, scoring, scratch, results)
    )
    node_count = len(level.bounds) - 1
    parent_count = len(level.parent_scores) // len(columns.storage)
    may_be_perfect = scoring.impurity == ENTROPY and scoring.leftmost_wins  # at a cost of zero
    may_be_perfect &= not (scoring.charged or scoring.by_ratio or scoring.weighs_classes)
    for item in range(first, end):
        tile, column = item // len(searched), searched[item % len(searched)]
        offset, value_count = columns.offset[column], columns.value_count[column]
        storage, scale_length = columns.storage[column], columns.scale_length[column]
        for index in range(tiles[tile], tiles[tile + 1]):
            if task == APPLY and chosen[index] != column:
                continue
            place = index if task == APPLY else column * node_count + index
            if task == SCORE:
                # What is constant stays so, and a tie with a perfect split goes to the left.
                parent = column * parent_count + level.parents[index]
                if parent_count and level.parent_scores[parent] == -math.inf:
                    results.scores[place] = -math.inf
                    continue
                if 0 < results.perfect[index] <= column:
                    results.scores[place] = records.BARRED
                    continue
            start, stop = level.bounds[index], level.bounds[index + 1]
            node = _node(index, level, scoring)
            split = results.splits[place * SPLIT_SIZE :]

            if storage == SORTED:
                entries = columns.entries[offset + start : offset + stop]
                varies = has_two_values(entries)
                cut, known, below, tried = 0, 0, False, 0
                if varies:
                    cut, known, below, tried = best_cut(
                        entries, results.best[index], columns.residuals, node, scoring, scratch
                    )
                branches, allowed = 2, cut > 0
                bits = math.log2(tried) if scoring.charged and allowed else 0.0
                if task != SCORE and allowed:
                    _report_cut(entries, cut, known, below, split)
                    if task == APPLY:
                        _assign(entries[:cut], 0, results)
                        _assign(entries[cut:known], 1, results)
                        _assign(entries[known:], 0 if below else 1, results)
                scratch.bins[0], scratch.bins[1] = 0, 1
            else:
                cases = columns.entries[columns.cases_offset + start : columns.cases_offset + stop]
                narrow, wide = columns.narrow[offset:], columns.wide[offset:]
                weights = level.weights[start:stop]
                if storage == NARROW:
                    used = tally_values(
                        narrow,
                        value_count,
                        cases,
                        weights,
                        columns.residuals,
                        node,
                        scoring,
                        scratch,
                    )
                else:
                    used = tally_values(
                        wide, value_count, cases, weights, columns.residuals, node, scoring, scratch
                    )
                branches, varies, allowed = used, used > 1, False
                rival = results.best[index] if task == SCORE else -math.inf
                if _is_worth_grouping(rival, used, scale_length, node, scoring, scratch):
                    branches = _form_branches(
                        task, used, value_count, scale_length, node, scoring, scratch
                    )
                    allowed = _has_enough_rows(branches, scoring, scratch)
                bits = _bits_for_values(used, branches, scale_length, node, scoring)
                if task == APPLY:
                    _report_values(
                        used, branches, value_count, start, scoring, scratch, results, split
                    )
                    for entry in cases:
                        case = entry & CASE_MASK
                        branch = scratch.branch_of[
                            narrow[case] if storage == NARROW else wide[case]
                        ]
                        results.branch[case] = branch

            score = records.BARRED if varies else -math.inf
            if allowed:
                charge = bits * node.bit if scoring.charged else 0.0
                cost, information = split_cost(scoring.impurity, branches, node, scoring, scratch)
                divisor = max(information, TIE) if scoring.by_ratio else node.weight
                score = gain(node.cost, cost + charge, divisor)
                if may_be_perfect and cost == 0:
                    results.perfect[index] = column + 1
                if task == SCORE and score > results.best[index]:
                    results.best[index] = score
                if task != SCORE:
                    split[records.SPLIT_INFO] = information / node.weight
                    split[records.CHARGE] = charge / node.weight
                    _report_gains(branches, node, scoring, scratch, split)
            if task != APPLY:
                results.scores[place] = score
            for value in scratch.bins[:branches]:
                clear_bin(value, node, scoring, scratch)


@inlined
def _node(index: int, level: Level, scoring: Scoring) -> Node:
    first, end = level.class_bounds[index], level.class_bounds[index + 1]
    classes, totals = level.classes[first:end], level.totals[first:end]
    rows = 0
    for total in totals:
        rows += total
    cost, group_weight = node_cost(scoring.impurity, rows, classes, totals, scoring)
    # A bit of log-likelihood is 2·ln 2 of chi-square, to which the other criteria convert.
    bit = group_weight / rows
    if scoring.impurity == VARIANCE:
        bit = 2 * math.log(2)
    elif scoring.impurity == GINI:
        bit *= 2 * math.log(2) * (1 + cost / group_weight) / max(len(classes) - 1, 1)
    return Node(rows, group_weight, classes, totals, cost, bit * scoring.observation)


@inlined
def _is_worth_grouping(
    rival: float, used: int, scale_length: int, node: Node, scoring: Scoring, scratch: Scratch
) -> bool:
    """False if even a branch for each value, which no grouping beats, loses to the rival."""
    if used <= 2 or scoring.branching == PER_VALUE or scoring.by_ratio:
        return True
    cost, _ = split_cost(scoring.impurity, used, node, scoring, scratch)
    if scoring.charged:
        cost += _bits_for_values(used, 2, scale_length, node, scoring) * node.bit
    return gain(node.cost, cost, node.weight) >= rival - CLEAR_LEAD


@inlined
def _form_branches(
    task: int,
    used: int,
    value_count: int,
    scale_length: int,
    node: Node,
    scoring: Scoring,
    scratch: Scratch,
) -> int:
    """The number of branches with rows, whose tallies are the first bins in use."""
    if scoring.branching != PER_VALUE and used > 2:
        return group_values(used, value_count, scale_length, node, scoring, scratch)
    if task == APPLY:
        every_value = _branches_for_all(value_count, scoring)
        for place in range(used):
            value = scratch.bins[place]
            scratch.best_order[place] = value
            scratch.branch_of[value] = value if every_value else place
    return used


@inlined
def _has_enough_rows(branches: int, scoring: Scoring, scratch: Scratch) -> bool:
    """Whether every branch with rows has the minimum. For C4.5, two of them will do."""
    enough = 0
    for value in scratch.bins[:branches]:
        enough += scratch.sizes[value] >= scoring.min_rows
    return enough > 1 and (enough == branches or scoring.follows_c45)


@inlined
def _bits_for_values(
    used: int, branches: int, scale_length: int, node: Node, scoring: Scoring
) -> float:
    if scoring.follows_c45:  # which charges for thresholds alone
        return 0.0
    bits = _BITS_PER_VALUE * (used - 2)
    if scale_length and scoring.branching != PER_VALUE:
        bits = (branches - 1) * math.log2(max(used - 1, 1))
    return bits + 0.5 * (branches - 2) * len(node.classes)


@inlined
def _branches_for_all(value_count: int, scoring: Scoring) -> bool:
    return scoring.branching == PER_VALUE and value_count <= MOST_VALUES_WITH_EMPTY_BRANCHES


@inlined
def _assign(entries: np.ndarray, branch: int, results: Results) -> None:
    for entry in entries:
        results.branch[entry & CASE_MASK] = branch


@inlined
def _report_cut(entries: np.ndarray, cut: int, known: int, below: bool, split: np.ndarray) -> None:
    split[records.BRANCHES] = 2.0
    split[records.LOW_CASE] = float(entries[cut - 1] & CASE_MASK)
    split[records.HIGH_CASE] = float(entries[cut] & CASE_MASK)
    split[records.BLANK_BRANCH] = -1.0 if known == len(entries) else 0.0 if below else 1.0


@inlined
def _report_values(
    used: int,
    branches: int,
    value_count: int,
    start: int,
    scoring: Scoring,
    scratch: Scratch,
    results: Results,
    split: np.ndarray,
) -> None:
    """List the values' branches, unless each value of the column simply has its own."""
    if _branches_for_all(value_count, scoring):
        used, branches = 0, value_count
    split[records.BRANCHES], split[records.VALUES] = float(branches), float(used)
    split[records.BLANK_BRANCH] = -1.0
    for place in range(used):
        results.member_value[start + place] = scratch.best_order[place]
        results.member_branch[start + place] = scratch.branch_of[scratch.best_order[place]]


@inlined
def _report_gains(
    branches: int, node: Node, scoring: Scoring, scratch: Scratch, split: np.ndarray
) -> None:
    """The plain gain and the Gini index, whichever criterion is in use."""
    impurity = VARIANCE if scoring.impurity == VARIANCE else ENTROPY
    before, _ = node_cost(impurity, node.rows, node.classes, node.totals, scoring)
    after, _ = split_cost(impurity, branches, node, scoring, scratch)
    split[records.GAIN] = max(gain(before, after, node.weight), 0.0)
    after, _ = split_cost(GINI, branches, node, scoring, scratch)
    split[records.GINI_AFTER] = max(1 + after / node.weight, 0.0)
