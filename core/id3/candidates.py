"""The questions that a node could ask, scored on demand by the search that grew the tree."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from core.id3.choice import best_columns, c45_scores, precedence
from core.id3.dataset import Dataset
from core.id3.encoding import Encoding
from core.id3.frontier import Frontier
from core.id3.kernels import records
from core.id3.kernels.records import BARRED
from core.id3.recipe import Criterion, Recipe
from core.id3.sample import Sample
from core.id3.splits import Branch, Branches, Split, measures, split_made, stump
from core.id3.thresholds import thresholds_among, thresholds_between, thresholds_of
from core.support.progress import Progress, portion, silent
from core.support.threads import THREADS
from core.tree.impurity import TIE, entropy, gain, gini
from core.tree.schema import Feature
from core.tree.tree import Tree
from core.tree.values import Kind

__all__ = ["Branch", "Candidate", "Split"]

_MOST_CURVE_POINTS = 400
_CELLS_PER_BATCH = 2_000_000
_RESAMPLES = 40
_CELLS_TO_RESAMPLE = 80_000_000  # a large node is resampled fewer times

_Report = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Candidate:
    """One column's best split of a node.

    `gain` is the information gain or, in regression, the variance reduction. Candidates are ranked
    by `score`: the gain, gain ratio or decrease in Gini index, after taking off the `charge`.
    """

    column: Feature
    gain: float
    split_info: float
    gini: float  # weighted, after the split
    charge: float
    score: float
    tied: bool  # with the best
    chosen: bool
    threshold: float | None
    locate: Callable[[], tuple[Tree, int]]  # a tree and a node that ask this question
    eligible: bool = True  # C4.5 passes over a column whose charged gain is under the average
    average_gain: float = math.nan  # that average

    @property
    def gain_ratio(self) -> float:
        return self.gain / self.split_info

    @cached_property
    def _asked(self) -> tuple[Tree, int]:
        return self.locate()

    @cached_property
    def split(self) -> Split:
        return split_made(*self._asked)

    @property
    def branches(self) -> Branches:
        return Branches(*self._asked)


@dataclass(frozen=True)
class CandidateTable:
    """One entry per node and input that could split it, by node and then by input."""

    node: np.ndarray
    column: np.ndarray
    gain: np.ndarray
    gain_ratio: np.ndarray
    gini: np.ndarray  # NaN in regression
    threshold: np.ndarray  # NaN for a category


NO_CANDIDATES = CandidateTable(*np.empty((2, 0), np.int64), *np.empty((4, 0)))


def candidates(sample: Sample, node: int, progress: Progress = silent) -> list[Candidate]:
    """Best first, with ties in the learner's order. The node's own split stands for its column."""
    tree, recipe = sample.tree, sample.recipe
    if tree.impurity[node] == 0 or not tree.schema.inputs:
        return [] if tree.is_leaf(node) else [_measured(tree, node, recipe, chosen=True)]
    rows, kept = sample.rows_at(node), sample.encoding
    if kept is not None and 8 * len(rows) >= len(kept.rows):  # quicker than sorting them again
        included = np.isin(kept.rows, rows, kind="table")
        report = _report(kept, recipe, sample.rows, progress, included)
    else:
        report = _report_in_batches(sample.data, rows, recipe, sample.rows, progress)
    scores, eligible, average = _final_scores(sample.data, recipe, report)
    _, splits, thresholds = report
    is_best = eligible & (scores >= scores[eligible].max(initial=-np.inf) - TIE)
    is_tied = is_best & (is_best.sum() > 1)
    unit = float(tree.impurity[node]) if tree.schema.is_regression else 1.0

    def locate(column: int) -> tuple[Tree, int]:
        if column == tree.column[node]:
            return tree, node
        # C4.5's threshold depends on rows outside the node.
        threshold = found[column].threshold if recipe.follows_c45 else None
        return stump(sample, node, Split(column, threshold)), 0

    found: dict[int, Candidate] = {}
    asked = tree.column.item(node)
    for column in np.flatnonzero(scores > BARRED).tolist():
        split, threshold = splits[column].tolist(), thresholds.item(column)
        found[column] = Candidate(
            tree.schema.inputs[column],
            split[records.GAIN] * unit,
            split[records.SPLIT_INFO],
            math.nan if tree.schema.is_regression else split[records.GINI_AFTER],
            split[records.CHARGE] * unit,
            scores.item(column) * unit,
            is_tied.item(column),
            column == asked,
            None if math.isnan(threshold) else threshold,
            partial(locate, column),
            eligible.item(column),
            average,
        )
    if asked >= 0:  # a hand may have chosen the question, or pruning raised it from below
        made, learnt = _measured(tree, node, recipe, chosen=True), found.get(asked)
        if learnt is None or _differ(made, learnt, tree.by_hand.item(node), unit):
            found[asked] = replace(made, average_gain=average)
    ranked = sorted(found.items(), key=lambda item: (not item[1].eligible, -item[1].score))
    # Scores within TIE of the one before share its rank.
    steps = np.diff([candidate.score for _, candidate in ranked], prepend=np.inf)
    ranks = np.argsort(precedence(np.arange(len(scores)), recipe.tie_order))
    keys = ranks[[column for column, _ in ranked]], np.cumsum(np.abs(steps) > TIE * unit)
    return [ranked[place][1] for place in np.lexsort(keys)]


def measure_split(sample: Sample, node: int, split: Split) -> Candidate:
    """What a split of the user's own would gain."""
    return _measured(stump(sample, node, split), 0, sample.recipe, chosen=False)


def gains_at_root(data: Dataset, recipe: Recipe, progress: Progress = silent) -> np.ndarray:
    """Each input's best split of all rows, by the criterion in use and without any charge.

    In regression, that is the share of the variance that it removes.
    """
    if not data.schema.inputs:
        return np.empty(0)
    scores, splits, _ = _report_in_batches(data, data.rows, recipe, data.rows, progress)
    gains, is_open = splits[:, records.GAIN], scores > BARRED
    if recipe.criterion is Criterion.GINI:
        return np.where(is_open, np.maximum(scores + splits[:, records.CHARGE], 0), 0)
    if recipe.criterion is Criterion.GAIN_RATIO:
        return gains / np.where(is_open, splits[:, records.SPLIT_INFO], 1)
    return gains


def candidate_table(sample: Sample, progress: Progress = silent) -> CandidateTable:
    """The candidates of every question and every mixed leaf, a level at a time."""
    tree, data = sample.tree, sample.data
    has_choice = (tree.impurity > 0) | (tree.column >= 0)
    if not data.schema.inputs or not has_choice[0]:
        return NO_CANDIDATES
    encoding = Encoding(data, sample.rows, progress=progress)
    frontier = Frontier(encoding, sample.recipe)
    leaf_ranks = tree.shape.preorder_rank[sample.ends]
    nodes, levels = np.zeros(1, np.int64), []
    while len(nodes):
        progress(nodes[0] / tree.node_count, "Scoring every node's candidates")
        scores, splits = frontier.report()
        places, columns = np.nonzero(scores.transpose() > BARRED)
        splits = splits[columns, places]
        gains = splits[:, records.GAIN] * (
            tree.impurity[nodes[places]] if data.schema.is_regression else 1
        )
        after = splits[:, records.GINI_AFTER] * (math.nan if data.schema.is_regression else 1)
        ratio = gains / splits[:, records.SPLIT_INFO]
        thresholds = thresholds_of(encoding, sample.recipe, columns, splits, sample.rows)
        levels.append((nodes[places], columns, gains, ratio, after, thresholds))

        # Follow the tree's own branches, which a hand may have chosen.
        branches = tree.child_count[nodes]
        first, cases = int(tree.first_child[nodes[0]]), frontier.cases()
        children = np.arange(first, first + branches.sum())
        if not has_choice[children].any():
            break
        reached = tree.shape.preorder_rank[children].searchsorted(leaf_ranks[cases], "right") - 1
        branch = first + reached - np.repeat(tree.first_child[nodes], frontier.lengths)
        frontier.results.branch[cases] = branch
        frontier.divide(branches)
        frontier.keep(has_choice[children])
        nodes = children[has_choice[children]]

    table = CandidateTable(*map(np.concatenate, zip(*levels, strict=True)))
    # A question that a hand chose, or that pruning raised, need not be its column's best.
    own = np.flatnonzero(table.column == tree.column[table.node])
    is_other = ~np.isclose(table.gain[own], tree.gain[table.node[own]], rtol=1e-6)
    for entry in own[is_other | tree.by_hand[table.node[own]]].tolist():
        node = table.node.item(entry)
        made = _measured(tree, node, sample.recipe, chosen=True)
        table.gain[entry], table.gain_ratio[entry] = made.gain, made.gain_ratio
        table.gini[entry], table.threshold[entry] = made.gini, tree.threshold[node]
    return table


def threshold_curve(sample: Sample, node: int, column: int) -> tuple[np.ndarray, np.ndarray]:
    """Thresholds of a number input, thinned out if there are many, and the score at each.

    That is the criterion in use, without any charge. C4.5 places its thresholds by gain.
    """
    tree, data, recipe = sample.tree, sample.data, sample.recipe
    criterion = Criterion.GAIN if recipe.follows_c45 else recipe.criterion
    rows = sample.rows_at(node)
    values, outcomes = data.columns[column][rows], data.outcomes[rows]
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < 2:
        return np.empty(0), np.empty(0)
    cuts = np.linspace(0, len(distinct) - 2, _MOST_CURVE_POINTS).astype(int)
    best = Frontier(Encoding(data, rows, np.array([column])), recipe).report()[1][0, 0]
    cuts = np.union1d(cuts, distinct[:-1].searchsorted([values[int(best[records.LOW_CASE])]]))
    cuts = cuts[cuts < len(distinct) - 1]
    bins = np.where(np.isnan(values), len(cuts) + 1, distinct[cuts].searchsorted(values))

    weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
    if data.schema.is_regression:
        parts = weights, weights * (outcomes - tree.prediction[node])
        tallies = np.stack([np.bincount(bins, part, len(cuts) + 2) for part in parts], 1)
    else:
        width = len(data.schema.classes)
        tallies = np.bincount(bins * width + outcomes, weights, (len(cuts) + 2) * width)
        tallies = tallies.reshape(-1, width) * np.array(recipe.class_weights or 1)

    def loss(side: np.ndarray) -> np.ndarray:
        if data.schema.is_regression:
            return -(side[..., 1] ** 2) / side[..., 0]
        return side.sum(axis=-1) * (gini if criterion is Criterion.GINI else entropy)(side)

    def score(low: np.ndarray) -> np.ndarray:
        gains = gain(loss(total), loss(low) + loss(total - low), tree.weighted_rows[node])
        if criterion is Criterion.GAIN_RATIO:
            return gains / entropy(np.stack([low, total - low], 1).sum(axis=2))
        return gains

    total, below = tallies.sum(axis=0), np.cumsum(tallies[:-2], axis=0)
    low, high = distinct[cuts], distinct[cuts + 1]
    thresholds = thresholds_between(data.schema.inputs[column].kind, low, high)
    if recipe.follows_c45:
        thresholds = thresholds_among(data.columns[column][sample.rows], low, high)
    elif recipe.whole_thresholds and data.has_whole_numbers(column):
        thresholds = np.floor(thresholds)
    return thresholds, np.maximum(np.maximum(score(below), score(below + tallies[-1])), 0)


def stability(sample: Sample, node: int, seed: int, progress: Progress = silent) -> float | None:
    """The share of bootstrap resamples of a question's rows that choose the same column."""
    tree, data, recipe = sample.tree, sample.data, sample.recipe
    if tree.is_leaf(node):
        return None
    rows, random = sample.rows_at(node), np.random.default_rng(seed)
    order = precedence(np.arange(len(data.columns)), recipe.tie_order)
    count = min(_RESAMPLES, max(10, _CELLS_TO_RESAMPLE // (len(rows) * len(order))))
    chosen = []
    for done in range(count):
        step = portion(progress, done / count, (done + 1) / count)
        if data.weights is None or data.has_sampling_weights:
            resample, counts = np.sort(random.choice(rows, len(rows))), None
        else:  # those who are counted are drawn, not the rows that count them
            counts = random.multinomial(tree.rows[node], data.weights[rows] / tree.rows[node])
            resample, counts = rows[counts > 0], counts[counts > 0]
        if np.ptp(data.outcomes[resample]) > 0:
            report = _report_in_batches(data, resample, recipe, resample, step, counts)
            scores, eligible, _ = _final_scores(data, recipe, report)
            chosen.append(best_columns(np.where(eligible, scores, BARRED)[:, None], order)[0])
    return float(np.mean(np.array(chosen) == tree.column[node])) if chosen else None


def _report(
    encoding: Encoding,
    recipe: Recipe,
    learnt: np.ndarray,
    progress: Progress,
    included: np.ndarray | None = None,
    weights: np.ndarray | None = None,
) -> _Report:
    """The score, the split and the threshold of each column, for one set of rows."""
    frontier = Frontier(encoding, recipe, included, portion(progress, 1, 1), weights=weights)
    scores, splits = (array[:, 0] for array in frontier.report())
    return scores, splits, thresholds_of(encoding, recipe, np.arange(len(scores)), splits, learnt)


def _report_in_batches(
    data: Dataset,
    rows: np.ndarray,
    recipe: Recipe,
    learnt: np.ndarray,
    progress: Progress,
    weights: np.ndarray | None = None,
) -> _Report:
    """A few columns at a time, so that little memory is needed beside a training run."""
    count, reports = len(data.schema.inputs), []
    size = max(min(THREADS, 3), _CELLS_PER_BATCH // len(rows))
    for first in range(0, count, size):
        inputs = np.arange(first, min(first + size, count))
        step = portion(progress, first / count, (inputs[-1] + 1) / count)
        encoding = Encoding(data, rows, inputs, step)
        reports.append(_report(encoding, recipe, learnt, step, weights=weights))
    scores, splits, thresholds = map(np.concatenate, zip(*reports, strict=True))
    return scores, splits, thresholds


def _final_scores(
    data: Dataset, recipe: Recipe, report: _Report
) -> tuple[np.ndarray, np.ndarray, float]:
    """The scores that rank the columns, which of them compete, and C4.5's average gain."""
    scores, splits, _ = report
    if not recipe.follows_c45:
        return scores, scores > BARRED, math.nan
    inputs = np.arange(len(scores))
    ratios, eligible, average = c45_scores(data, inputs, scores[:, None], splits[:, None])
    return ratios[:, 0], eligible[:, 0], average.item()


def _measured(tree: Tree, node: int, recipe: Recipe, chosen: bool) -> Candidate:
    plain, information, after, score = measures(tree, node, recipe)
    column = tree.schema.inputs[tree.column[node]]
    threshold = None if column.kind is Kind.CATEGORY else float(tree.threshold[node])
    return Candidate(
        column,
        plain,
        information,
        after,
        0.0,
        score,
        False,
        chosen,
        threshold,
        lambda: (tree, node),
    )


def _differ(made: Candidate, best: Candidate, by_hand: bool, unit: float) -> bool:
    """Whether a node's question is not its column's best split."""
    tolerance = 1e-7  # a tree counts fractional weights to some nine digits
    return (
        (by_hand and made.threshold != best.threshold)
        or abs(made.gain - best.gain) > tolerance * unit
        or abs(made.split_info - best.split_info) > tolerance
    )
