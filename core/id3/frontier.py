"""The open nodes of one level, with each number column kept sorted within every node."""

import math
from functools import partial

import numpy as np

from core.id3.choice import c45_scores
from core.id3.dataset import MOST_WHOLE_WEIGHT
from core.id3.encoding import Encoding
from core.id3.kernels import records
from core.id3.kernels.entries import Partition, partition_entries, tally_entries, unpack_entries
from core.id3.kernels.records import (
    CASE_MASK,
    SPLIT_SIZE,
    Columns,
    Level,
    Results,
    Scoring,
    Scratch,
)
from core.id3.kernels.search import APPLY, REPORT, SCORE, search
from core.id3.kernels.weighted_cuts import READ_AHEAD
from core.id3.recipe import Branching, Criterion, Recipe
from core.support.progress import Progress, silent
from core.support.threads import THREADS, in_parallel
from core.tree.impurity import TIE, largest

_CASES_PER_TILE = 1024
_BEYOND_ROUNDING = 1e-6  # in bits: far more than two ways of adding up one gain can differ by
_BRANCHINGS = {
    Branching.PER_VALUE: records.PER_VALUE,
    Branching.GROUPED: records.GROUPED,
    Branching.TWO_WAY: records.TWO_WAY,
}


class Frontier:
    """Starts as the root, with the cases in the mask `included`, or with all of them.

    `weights`, by case, replace those of the dataset.

    A round of growth is `keep`, `scores`, `splits_on` and `divide`. For each node it has `lengths`
    (cases), `sizes` (their weight), `counts` (by class), `errors` (squared in regression) and, in
    regression, `variance`. Weights are multiplied by `scale`, which makes them whole.
    """

    def __init__(
        self,
        encoding: Encoding,
        recipe: Recipe,
        included: np.ndarray | None = None,
        progress: Progress = silent,
        phrase: str = "Scoring the columns",
        weights: np.ndarray | None = None,
    ) -> None:
        self._encoding, self._progress, self._phrase = encoding, progress, phrase
        self._recipe = recipe
        self._is_regression = encoding.data.schema.is_regression
        self._done, self._depth, self._node_count = 0.0, -1, 0
        self._scratch: dict[int, Scratch] = {}
        total = len(encoding.rows)
        self._targets = np.array(encoding.outcomes if self._is_regression else [], np.float64)
        self._residuals = np.empty_like(self._targets)
        self.results = Results(
            scores=np.empty(0),
            splits=np.empty(0),
            perfect=np.empty(0, np.int32),
            best=np.empty(0),
            branch=np.zeros(total, np.int32),
            member_value=np.empty(total, np.int32),
            member_branch=np.empty(total, np.int32),
        )
        self.ends = np.zeros(len(self._targets), np.int32)
        """In regression, for each case, the latest node that it has reached."""

        labels = np.zeros(total, np.int16)
        if not self._is_regression:
            labels[:] = encoding.outcomes
        if included is not None:
            labels[~included] = -1
        self.weights = encoding.weights if weights is None else weights
        whole_weights, self.scale = _made_whole(self.weights)
        self._scoring = _scoring(encoding, recipe, labels, whole_weights, self.scale)
        self.least_size = self._scoring.min_rows
        size = total if included is None else int(np.count_nonzero(included))
        # One line per number column, one in case order, and a spare for each thread to fill.
        lines = len(encoding.numbers) + 1
        line_starts = np.arange(lines + THREADS) * (size + 1)
        self._line_starts, self._spares = line_starts[:lines], line_starts[lines:]
        self._entries = np.empty(len(line_starts) * (size + 1), np.int32)

        def unpack(_: int, first: int, end: int) -> None:
            self._heartbeat()
            for line in range(first, end):
                unpack_entries(
                    total // 4,
                    encoding.order(line),
                    labels,
                    self._entries[self._line_starts[line] :],
                )

        in_parallel(unpack, lines, total)
        self._open(np.array([size]))
        self._root_size = size
        self.divide(np.ones(1, np.int64))
        self._scores = np.empty(0)
        self._describe(np.ones(1, bool))

    def scores(self) -> np.ndarray:
        """Columns × nodes; at most BARRED where a column cannot split a node, or cannot win.

        Do not call `report` at a later level: `keep` now drops the entries of columns that are
        constant at a node, and only `scores` skips those.
        """
        if self._recipe.follows_c45:
            encoding, (gains, splits) = self._encoding, self.report()
            ratios, eligible, _ = c45_scores(encoding.data, encoding.inputs, gains, splits)
            return np.where(
                eligible, ratios, np.where(gains > records.BARRED, records.USELESS, gains)
            )
        self._scores = self._search(SCORE).scores
        return self._scores.reshape(-1, len(self.bounds) - 1)

    def report(self) -> tuple[np.ndarray, np.ndarray]:
        """The scores, and the splits as columns × nodes × fields."""
        results, nodes = self._search(REPORT), len(self.bounds) - 1
        return results.scores.reshape(-1, nodes), results.splits.reshape(-1, nodes, SPLIT_SIZE)

    def splits_on(self, chosen: np.ndarray) -> np.ndarray:
        """Each node's split on its chosen column (-1: none). Sets `results.branch` to match."""
        return self._search(APPLY, chosen).splits.reshape(-1, SPLIT_SIZE)

    def cases(self) -> np.ndarray:
        """The cases of the open nodes, node after node."""
        return self._entries[self._line_starts[-1] :][: self.bounds[-1]] & CASE_MASK

    def divide(self, branches: np.ndarray) -> None:
        """Replace each node by this many children, which take the cases by `results.branch`."""
        self._firsts = _bounds(branches)
        children = int(self._firsts[-1])
        self.counts = np.zeros((children, self._scoring.class_count), np.int64)
        self.lengths = np.zeros(0 if self.weights is None else children, np.int64)
        self.variance = np.zeros(children if self._is_regression else 0)
        means, rows = np.zeros(len(self.variance)), int(self.bounds[-1])

        def tally(_: int, first: int, end: int) -> None:
            tally_entries(
                rows,
                self._entries[self._line_starts[-1] :],
                self.bounds[first : end + 1],
                self._firsts[first : end + 1],
                self._node_count,
                self._scoring.class_count,
                self._scoring.labels,
                self._listed_weights,
                self.results.branch,
                self._targets,
                self.counts.ravel(),
                self.lengths,
                means,
                self.variance,
                self._residuals,
                self.ends,
            )

        # The counts of a few nodes share a cache line, which threads would fight over.
        in_parallel(tally, len(branches), rows // len(branches) * (len(branches) > 64))
        self.sizes = np.einsum("nk->n", self.counts)
        if self.weights is None:
            self.lengths = self.sizes
        self.errors = (
            self.variance * self.sizes if self._is_regression else self.sizes - largest(self.counts)
        )
        self._node_count += children
        self._depth += 1

    def keep(self, stays_open: np.ndarray) -> None:
        """Keep these of the new nodes, and bring each one's entries together in every line."""
        if self._depth == 0:
            return
        open_ends = (self.lengths * stays_open).cumsum()
        closed_ends = (self.lengths * ~stays_open).cumsum() + open_ends[-1]
        starts = np.where(stays_open, open_ends, closed_ends) - self.lengths
        steps, branch = int(self.bounds[-1]), self.results.branch
        sides = np.packbits(branch.astype(np.uint8), bitorder="little")
        partition = Partition(self.bounds, self._firsts, starts, branch, sides)

        def move(worker: int, first: int, end: int) -> None:
            self._heartbeat()
            partition_entries(
                steps * (end - first) // 4,
                self._entries,
                self._line_starts[first:end],
                self._spares[worker:],
                self._encoding.numbers[first:end],
                self._scores,
                partition,
                np.empty(len(starts), np.int32),
                np.empty(len(starts), np.int32),
            )

        in_parallel(move, len(self._line_starts), steps)
        self._open(self.lengths[stays_open])
        self._describe(stays_open)
        self._done = (1 - self.bounds[-1] / self._root_size + self._depth / (self._depth + 10)) / 2

    def release(self) -> np.ndarray:
        """Free the sorted lines, which are most of the memory in use, and return `ends`."""
        del self._entries, self.results, self._level, self._scores, self._listed_weights
        return self.ends

    def _heartbeat(self) -> None:
        self._progress(self._done, self._phrase)

    def _open(self, lengths: np.ndarray) -> None:
        """Mark off the nodes in the lines, and look up their weights once for all categories."""
        self.bounds, weights = _bounds(lengths), self._scoring.weights
        self._listed_weights = weights.take(self.cases()) if len(weights) else weights

    def _describe(self, is_open: np.ndarray) -> None:
        self.counts, self.lengths = self.counts.compress(is_open, axis=0), self.lengths[is_open]
        if self._is_regression:
            self.variance = self.variance[is_open]
        present = self.counts.ravel().nonzero()[0]
        nodes, classes = np.divmod(present, self._scoring.class_count)
        class_bounds = _bounds(np.bincount(nodes))
        totals = self.counts.ravel()[present]
        parents = self._firsts.searchsorted(is_open.nonzero()[0], "right") - 1
        self._level = Level(
            self.bounds, class_bounds, classes, totals, self._listed_weights, parents, self._scores
        )
        self._scores = np.empty(0)

    def _search(self, task: int, chosen: np.ndarray | None = None) -> Results:
        encoding, nodes = self._encoding, len(self.bounds) - 1
        count, steps = len(encoding.inputs), int(self.bounds[-1])
        offset = encoding.line * len(encoding.rows)
        offset[encoding.numbers] = self._line_starts[:-1]
        columns = Columns(
            encoding.storage,
            offset,
            encoding.value_count,
            encoding.scale_length,
            self._entries,
            encoding.narrow.ravel(),
            encoding.wide.ravel(),
            int(self._line_starts[-1]),
            self._residuals,
        )
        splits = {SCORE: 0, REPORT: count * nodes, APPLY: nodes}[task]
        results = self.results._replace(
            scores=np.empty(0 if task == APPLY else count * nodes),
            splits=np.zeros(splits * SPLIT_SIZE),
            perfect=np.zeros(nodes, np.int32),
            best=np.full(nodes, -np.inf),
        )
        if chosen is None:
            chosen = np.empty(0, np.int64)
        else:
            steps = 2 * steps // max(count, 1) + 1
            scoring = self._scoring
            if len(self._scores) and scoring.impurity == records.ENTROPY and not scoring.by_ratio:
                # Knowing the score to reach spares the search most of the cuts.
                known = self._scores[chosen * nodes + np.arange(nodes)]
                results.best[:] = known - _BEYOND_ROUNDING

        if self._recipe.branching is not Branching.PER_VALUE and count:
            # Grouping goes through every class of every value, in several orders.
            classes, values = self._scoring.class_count, nodes * int(encoding.value_count.mean())
            steps += min(values, steps) * classes * min(classes, 8)

        def work(
            searched: np.ndarray, tiles: np.ndarray, worker: int, first: int, end: int
        ) -> None:
            self._heartbeat()
            if worker not in self._scratch:
                self._scratch[worker] = _scratch(encoding, self._scoring.class_count)
            arguments = columns, self._level, self._scoring, self._scratch[worker], results
            size = steps * (end - first) // (len(tiles) - 1)
            search(size, task, first, end, searched, tiles, chosen, *arguments)

        for searched, tiles in self._passes():
            steps_each = (steps + 8 * nodes * (task != APPLY)) // (len(tiles) - 1) + 1
            in_parallel(
                partial(work, searched, tiles), len(searched) * (len(tiles) - 1), steps_each
            )
        return results

    def _passes(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Sets of columns, each with the bounds of its tiles: runs of nodes to search together.

        A number column reads its rows' weights in no order. Those of a small tile stay in the
        cache from one column to the next.
        """
        encoding, nodes = self._encoding, len(self.bounds) - 1
        if self.weights is None or self.bounds[-1] <= _CASES_PER_TILE:
            return [(np.arange(len(encoding.inputs)), np.array([0, nodes]))]
        marks = np.arange(0, self.bounds[-1], _CASES_PER_TILE)
        tiles = np.append(np.unique(self.bounds.searchsorted(marks, "right") - 1), nodes)
        categories = np.flatnonzero(encoding.storage != records.SORTED)
        return [(categories, np.array([0, nodes])), (encoding.numbers, tiles)]


def _bounds(lengths: np.ndarray) -> np.ndarray:
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=bounds[1:])
    return bounds


def _made_whole(weights: np.ndarray | None) -> tuple[np.ndarray, float]:
    """The weights times the largest power of ten that keeps their sums exact, and that power."""
    if weights is None or weights.dtype.kind == "i":
        return np.array([] if weights is None else weights, np.int64), 1.0
    scale = 10.0 ** min(math.floor(math.log10(MOST_WHOLE_WEIGHT) - math.log10(weights.sum())), 300)
    return np.maximum(np.rint(weights * scale), 1).astype(np.int64), scale


def _scoring(
    encoding: Encoding, recipe: Recipe, labels: np.ndarray, weights: np.ndarray, scale: float
) -> Scoring:
    observation = recipe.observation_weight * scale
    least = math.ceil(min(recipe.min_leaf_rows * observation * (1 - TIE), MOST_WHOLE_WEIGHT))
    class_count = max(len(encoding.data.schema.classes), 1)
    impurity = records.GINI if recipe.criterion is Criterion.GINI else records.ENTROPY
    return Scoring(
        records.VARIANCE if encoding.data.schema.is_regression else impurity,
        recipe.criterion is Criterion.GAIN_RATIO and not recipe.follows_c45,
        recipe.class_weights is not None,
        recipe.follows_c45,
        not recipe.tie_order,
        _BRANCHINGS[recipe.branching],
        recipe.charge or recipe.follows_c45,
        recipe.blanks_apart,
        least if recipe.min_leaf_rows > 1 else 1,
        observation,
        class_count,
        np.array(recipe.class_weights or [1] * class_count, np.float64),
        weights,
        encoding.n_log_n,
        labels if class_count > records.CLASS_MASK + 1 else labels[:0],
    )


def _scratch(encoding: Encoding, class_count: int) -> Scratch:
    # The padding also keeps two threads' tallies off one cache line.
    bins = int(encoding.value_count.max()) + 32
    sizes, in_use, best_order, branch_of, group_end = np.zeros((5, bins), np.int64)
    counts, (sums, keys) = np.zeros(bins * class_count, np.int64), np.zeros((2, bins))
    by_class = *np.zeros((2, class_count + 32), np.int64), *np.zeros((3, class_count + 32))
    by_bin = counts, sums, sizes, in_use, best_order, keys, branch_of, group_end
    return Scratch(*by_bin, np.zeros(READ_AHEAD + 32, np.int64), *by_class)
