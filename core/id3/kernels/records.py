"""The plain records that kernels pass around. Every array is flat.

A *case* is a row's position among the rows being learnt from. An *entry* packs a case into 32 bits
with its class and two flags about one number column, so that a scan reads memory in order. A *line*
is one column's entries, and a *split* is the record of one column's best split of one node.

Rows' weights are whole numbers here, so that sums are exact in any order. All counts and sizes
are sums of them.
"""

from typing import NamedTuple

import numpy as np

from core.support.compiling import inlined

BARRED = -1e300  # the score of a column whose splits leave too few rows; -inf if it is constant
USELESS = 2 * BARRED  # the score of a column that gains too little for C4.5
CLEAR_LEAD = 1e-9  # a column that cannot come this near to the best score need not be scored

CASE_MASK = (1 << 24) - 1
NEW_SHIFT = 24
NEW_VALUE = 1 << NEW_SHIFT  # its number differs from that of the entry before it in the node
IS_BLANK = 1 << 25
CLASS_SHIFT = 26
CLASS_MASK = (1 << 5) - 1  # the sign bit stays clear

ENTROPY, GINI, VARIANCE = range(3)
PER_VALUE, GROUPED, TWO_WAY = range(3)
SORTED, NARROW, WIDE = range(3)  # how a column is stored: numbers, byte codes, wider codes

# The fields of one split. The blank branch is -1 where the node has no blank number.
GAIN, SPLIT_INFO, GINI_AFTER, CHARGE, BRANCHES, VALUES, LOW_CASE, HIGH_CASE, BLANK_BRANCH = range(9)
SPLIT_SIZE = 9


class Scoring(NamedTuple):
    impurity: int
    by_ratio: bool
    weighs_classes: bool
    follows_c45: bool
    leftmost_wins: bool  # a tie between columns
    branching: int
    charged: bool
    blanks_apart: bool
    min_rows: int
    observation: float  # the weight that counts as one row
    class_count: int  # 1 in regression
    class_weights: np.ndarray
    weights: np.ndarray  # by case; empty if each weighs 1
    n_log_n: np.ndarray
    labels: np.ndarray  # by case; empty if the classes fit in the entries


class Columns(NamedTuple):
    storage: np.ndarray
    offset: np.ndarray  # where each column starts in the array that `storage` names
    value_count: np.ndarray
    scale_length: np.ndarray  # an ordered category's values that are not blank; 0 for any other
    entries: np.ndarray
    narrow: np.ndarray
    wide: np.ndarray
    cases_offset: int  # where the entries in case order start
    residuals: np.ndarray  # by case: the target, standardised within its node, times its weight


class Level(NamedTuple):
    """The open nodes. Node i owns `bounds[i]:bounds[i + 1]` of each column's entries."""

    bounds: np.ndarray
    class_bounds: np.ndarray  # likewise for the classes that occur in the node, and their counts
    classes: np.ndarray
    totals: np.ndarray
    weights: np.ndarray  # of the entries in case order; empty if each weighs 1
    parents: np.ndarray  # by node: its parent's place among the open nodes of the level above
    parent_scores: np.ndarray  # column × those nodes; empty if unknown


class Node(NamedTuple):
    rows: int
    weight: float  # its rows, each at its class's weight
    classes: np.ndarray
    totals: np.ndarray
    cost: float
    bit: float  # one bit of charge, in the units of `cost`


class Scratch(NamedTuple):
    """One thread's tallies. A *bin* holds a value's or a branch's rows, and is zero when idle."""

    counts: np.ndarray  # bin × class
    sums: np.ndarray  # bin: residuals
    sizes: np.ndarray  # bin: rows
    bins: np.ndarray  # the bins in use
    best_order: np.ndarray
    keys: np.ndarray
    branch_of: np.ndarray  # by bin
    group_end: np.ndarray  # by position in `bins`
    fetched: np.ndarray  # the weights of the next entries
    in_block: np.ndarray  # by class: its weight in one block of them
    scored: np.ndarray  # by class: its count below the last cut that was scored
    low_term: np.ndarray  # by class: its term of the cost below that cut
    high_term: np.ndarray
    rarity: np.ndarray  # by class: its class weight over its count at the node


class Results(NamedTuple):
    scores: np.ndarray  # column × node
    splits: np.ndarray
    perfect: np.ndarray  # by node: 1 + a column already found to leave every branch pure, or 0
    best: np.ndarray  # by node: a score that some column has already reached
    branch: np.ndarray  # by case
    member_value: np.ndarray  # from each node's first position: its values and their branches
    member_branch: np.ndarray


@inlined
def weight_at(place: int, weights: np.ndarray) -> int:
    return weights[place & CASE_MASK] if len(weights) else 1


@inlined
def class_of(entry: int, labels: np.ndarray) -> int:
    if len(labels):
        return labels[entry & CASE_MASK] & CASE_MASK
    return entry >> CLASS_SHIFT & CLASS_MASK
