"""The questions that a node could ask, scored on demand by the search that grew the tree."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from core.id3.dataset import Dataset
from core.id3.encoding import Encoding
from core.id3.frontier import Frontier
from core.id3.growth import best_columns
from core.id3.kernels import records
from core.id3.kernels.records import BARRED
from core.id3.recipe import Recipe
from core.id3.sample import Sample
from core.id3.splits import Branch, Branches, Split, measures, split_made, stump
from core.id3.thresholds import thresholds_between, thresholds_of
from core.support.progress import Progress, portion, silent
from core.support.threads import THREADS
from core.tree.impurity import TIE, entropy, gain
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
    """Best first, and the leftmost first among ties. A hand-made split stands for its column."""
    tree, recipe = sample.tree, sample.recipe
    if tree.impurity[node] == 0 or not tree.schema.inputs:
        return [] if tree.is_leaf(node) else [_measured(tree, node, recipe, chosen=True)]
    rows, kept = sample.rows_at(node), sample.encoding
    if kept is not None and 8 * len(rows) >= len(kept.rows):  # quicker than sorting them again
        report = _report(kept, recipe, np.isin(kept.rows, rows, kind="table"), progress)
    else:
        report = _report_in_batches(sample.data, rows, recipe, progress)
    columns = np.flatnonzero(report[0] > BARRED)
    scores, splits, thresholds = (array[columns] for array in report)
    is_best = scores >= scores.max(initial=-np.inf) - TIE
    unit = float(tree.impurity[node]) if tree.schema.is_regression else 1.0

    def locate(column: int) -> tuple[Tree, int]:
        if column == tree.column[node]:
            return tree, node
        return stump(sample, node, Split(column)), 0

    found = {
        column: Candidate(
            tree.schema.inputs[column],
            split[records.GAIN] * unit,
            split[records.SPLIT_INFO],
            math.nan if tree.schema.is_regression else split[records.GINI_AFTER],
            split[records.CHARGE] * unit,
            score * unit,
            bool(best and is_best.sum() > 1),
            bool(column == tree.column[node]),
            None if math.isnan(threshold) else threshold,
            partial(locate, column),
        )
        for column, score, best, split, threshold in zip(
            *(array.tolist() for array in (columns, scores, is_best, splits, thresholds)),
            strict=True,
        )
    }
    if tree.by_hand[node] and not tree.is_leaf(node):
        made, learnt = _measured(tree, node, recipe, chosen=True), found.get(int(tree.column[node]))
        if learnt is None or _differ(made, learnt, TIE * unit):
            found[int(tree.column[node])] = made
    ranked = sorted(found.items(), key=lambda item: -item[1].score)
    # Scores within TIE of the one before share its rank.
    drops = np.diff([candidate.score for _, candidate in ranked], prepend=np.inf) < -TIE * unit
    order = np.lexsort(([column for column, _ in ranked], np.cumsum(drops)))
    return [ranked[place][1] for place in order]


def measure_split(sample: Sample, node: int, split: Split) -> Candidate:
    """What a split of the user's own would gain."""
    return _measured(stump(sample, node, split), 0, sample.recipe, chosen=False)


def gains_at_root(data: Dataset, recipe: Recipe, progress: Progress = silent) -> np.ndarray:
    if not data.schema.inputs:
        return np.empty(0)
    gains = _report_in_batches(data, data.rows, recipe, progress)[1][:, records.GAIN]
    return gains * data.outcomes[data.rows].var() if data.schema.is_regression else gains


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
        thresholds = thresholds_of(encoding, sample.recipe, columns, splits)
        levels.append((nodes[places], columns, gains, ratio, after, thresholds))

        # Follow the tree's own branches, which a hand may have chosen.
        branches = tree.child_count[nodes]
        first, cases = int(tree.first_child[nodes[0]]), frontier.cases()
        children = np.arange(first, first + branches.sum())
        if not has_choice[children].any():
            break
        reached = tree.shape.preorder_rank[children].searchsorted(leaf_ranks[cases], "right") - 1
        branch = first + reached - np.repeat(tree.first_child[nodes], frontier.sizes)
        frontier.results.branch[cases] = branch
        frontier.divide(branches)
        frontier.keep(has_choice[children])
        nodes = children[has_choice[children]]

    table = CandidateTable(*map(np.concatenate, zip(*levels, strict=True)))
    for node in np.flatnonzero(tree.by_hand & (tree.column >= 0)).tolist():
        made = _measured(tree, node, sample.recipe, chosen=True)
        entry = (table.node == node) & (table.column == tree.column[node])
        table.gain[entry], table.gain_ratio[entry] = made.gain, made.gain_ratio
        table.gini[entry], table.threshold[entry] = made.gini, tree.threshold[node]
    return table


def threshold_curve(sample: Sample, node: int, column: int) -> tuple[np.ndarray, np.ndarray]:
    """Thresholds of a number input, thinned out if there are many, and the plain gain at each."""
    tree, data = sample.tree, sample.data
    rows = sample.rows_at(node)
    values, outcomes = data.columns[column][rows], data.outcomes[rows]
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < 2:
        return np.empty(0), np.empty(0)
    cuts = np.linspace(0, len(distinct) - 2, _MOST_CURVE_POINTS).astype(int)
    recipe = Recipe(class_weights=sample.recipe.class_weights)
    best = Frontier(Encoding(data, rows, np.array([column])), recipe).report()[1][0, 0]
    cuts = np.union1d(cuts, distinct[:-1].searchsorted([values[int(best[records.LOW_CASE])]]))
    cuts = cuts[cuts < len(distinct) - 1]
    bins = np.where(np.isnan(values), len(cuts) + 1, distinct[cuts].searchsorted(values))

    if data.schema.is_regression:
        residuals = outcomes - tree.prediction[node]
        tallies = np.stack(
            [np.bincount(bins, part, len(cuts) + 2) for part in (None, residuals)], 1
        )
    else:
        width = len(data.schema.classes)
        tallies = np.bincount(bins * width + outcomes, minlength=(len(cuts) + 2) * width)
        tallies = tallies.reshape(-1, width) * np.array(recipe.class_weights or 1)

    def loss(side: np.ndarray) -> np.ndarray:
        if data.schema.is_regression:
            return -(side[..., 1] ** 2) / side[..., 0]
        return side.sum(axis=-1) * entropy(side)

    total, below = tallies.sum(axis=0), np.cumsum(tallies[:-2], axis=0)
    after = np.minimum(*(loss(low) + loss(total - low) for low in (below, below + tallies[-1])))
    thresholds = thresholds_between(
        data.schema.inputs[column].kind, distinct[cuts], distinct[cuts + 1]
    )
    if sample.recipe.whole_thresholds and data.has_whole_numbers(column):
        thresholds = np.floor(thresholds)
    return thresholds, np.maximum(gain(loss(total), after, tree.weighted_rows[node]), 0)


def stability(sample: Sample, node: int, seed: int, progress: Progress = silent) -> float | None:
    """The share of bootstrap resamples of a question's rows that choose the same column."""
    tree = sample.tree
    if tree.is_leaf(node):
        return None
    rows, random = sample.rows_at(node), np.random.default_rng(seed)
    cells = len(rows) * len(tree.schema.inputs)
    count = min(_RESAMPLES, max(10, _CELLS_TO_RESAMPLE // cells))
    chosen = []
    for done in range(count):
        report = portion(progress, done / count, (done + 1) / count)
        resample = np.sort(random.choice(rows, len(rows)))
        if np.ptp(sample.data.outcomes[resample]) > 0:
            scores = _report_in_batches(sample.data, resample, sample.recipe, report)[0]
            chosen.append(best_columns(scores[:, None])[0])
    return float(np.mean(np.array(chosen) == tree.column[node])) if chosen else None


def _report(
    encoding: Encoding, recipe: Recipe, included: np.ndarray | None, progress: Progress
) -> _Report:
    """The score, the split and the threshold of each column, for one set of rows."""
    frontier = Frontier(encoding, recipe, included, portion(progress, 1, 1))
    scores, splits = (array[:, 0] for array in frontier.report())
    return scores, splits, thresholds_of(encoding, recipe, np.arange(len(scores)), splits)


def _report_in_batches(
    data: Dataset, rows: np.ndarray, recipe: Recipe, progress: Progress
) -> _Report:
    """A few columns at a time, so that little memory is needed beside a training run."""
    count, reports = len(data.schema.inputs), []
    size = max(min(THREADS, 3), _CELLS_PER_BATCH // len(rows))
    for first in range(0, count, size):
        inputs = np.arange(first, min(first + size, count))
        step = portion(progress, first / count, (inputs[-1] + 1) / count)
        reports.append(_report(Encoding(data, rows, inputs, step), recipe, None, step))
    scores, splits, thresholds = map(np.concatenate, zip(*reports, strict=True))
    return scores, splits, thresholds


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


def _differ(a: Candidate, b: Candidate, tolerance: float) -> bool:
    same_shares = abs(a.split_info - b.split_info) <= TIE
    return a.threshold != b.threshold or abs(a.gain - b.gain) > tolerance or not same_shares
