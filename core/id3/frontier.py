"""The open nodes of one level, with each number column kept sorted within every node."""

from collections.abc import Callable

import numpy as np

from core.id3.encoding import Encoding
from core.id3.kernels import records
from core.id3.kernels.entries import Deal, partition_entries, tally_entries, unpack_entries
from core.id3.kernels.records import (
    CASE_MASK,
    FINDING_SIZE,
    Columns,
    Level,
    Results,
    Scoring,
    Scratch,
)
from core.id3.kernels.search import APPLY, REPORT, SCORE, search
from core.id3.recipe import Recipe
from core.id3.threads import share
from core.model.settings import Branching, Criterion
from core.support.threads import THREADS

_BRANCHINGS = {
    Branching.PER_VALUE: records.PER_VALUE,
    Branching.GROUPED: records.GROUPED,
    Branching.TWO_WAY: records.TWO_WAY,
}


class Frontier:
    """Starts as a root that holds the cases in `included` (a mask; all of them if None).

    `counts` and `variance` describe the open nodes, or the children of the last `tally`.
    Whoever calls `scores` at one level must use it, and not `report`, at those below.
    `heartbeat` is called between batches of work, which it can stop by raising.
    """

    def __init__(
        self,
        encoding: Encoding,
        recipe: Recipe,
        included: np.ndarray | None = None,
        heartbeat: Callable[[], None] = lambda: None,
    ) -> None:
        self._encoding, self._heartbeat = encoding, heartbeat
        self._is_regression = encoding.data.is_regression
        self._scratch: dict[int, Scratch] = {}
        total = len(encoding.rows)
        self._targets = np.array(encoding.outcomes if self._is_regression else [], np.float64)
        self._residuals = np.empty_like(self._targets)
        self.results = Results(
            scores=np.empty(0),
            findings=np.empty(0),
            perfect=np.empty(0, np.int32),
            branch=np.zeros(total, np.int32),
            member_value=np.empty(total, np.int32),
            member_branch=np.empty(total, np.int32),
        )
        self.ends = np.zeros(total, np.int32)
        """For each case, the latest node that it has reached."""

        labels = np.zeros(total, np.int16)
        if not self._is_regression:
            labels[:] = encoding.outcomes
        if included is not None:
            labels[~included] = -1
        self._scoring = _scoring(encoding, recipe, labels)
        size = total if included is None else int(np.count_nonzero(included))
        # One line per number column, one in case order, and a spare for each thread to fill.
        lines = len(encoding.numbers) + 1
        # A line's home is where it starts in the one array that holds them all.
        homes = np.arange(lines + THREADS) * (size + 1)
        self._homes, self._spares = homes[:lines], homes[lines:]
        self._entries = np.empty(len(homes) * (size + 1), np.int32)

        def unpack(_: int, first: int, end: int) -> None:
            heartbeat()
            for line in range(first, end):
                unpack_entries(
                    total // 4, encoding.order(line), labels, self._entries[self._homes[line] :]
                )

        share(unpack, lines, total)
        self.bounds = np.array([0, size])
        self.tally(np.ones(1, np.int64), 0)
        self._scores = np.empty(0)
        self._describe(np.ones(1, bool))

    def scores(self) -> np.ndarray:
        """Columns × nodes; at most BARRED where a column cannot split a node, or cannot win."""
        self._scores = self._search(SCORE).scores
        return self._scores.reshape(-1, len(self.bounds) - 1)

    def report(self) -> tuple[np.ndarray, np.ndarray]:
        """The scores, and the findings as columns × nodes × fields."""
        results, nodes = self._search(REPORT), len(self.bounds) - 1
        return results.scores.reshape(-1, nodes), results.findings.reshape(-1, nodes, FINDING_SIZE)

    def apply(self, chosen: np.ndarray) -> np.ndarray:
        """Give each case its branch under its node's chosen column (-1: none), with findings."""
        return self._search(APPLY, chosen).findings.reshape(-1, FINDING_SIZE)

    def cases(self) -> np.ndarray:
        """The cases of the open nodes, node after node."""
        return self._entries[self._homes[-1] :][: self.bounds[-1]] & CASE_MASK

    def tally(self, branches: np.ndarray, first_id: int) -> None:
        """Count the children that `results.branch` forms, numbering them from `first_id`."""
        self._firsts = _bounds(branches)
        children = int(self._firsts[-1])
        self.counts = np.zeros((children, self._scoring.class_count), np.int32)
        self.variance = np.zeros(children if self._is_regression else 0)
        tally_entries(
            int(self.bounds[-1]),
            self._entries[self._homes[-1] :],
            self.bounds,
            self._firsts,
            first_id,
            self._scoring.class_count,
            self._scoring.labels,
            self.results.branch,
            self._targets,
            self.counts.ravel(),
            np.zeros(len(self.variance)),
            self.variance,
            self._residuals,
            self.ends,
        )
        self.sizes = np.einsum("nk->n", self.counts, dtype=np.int64)

    def descend(self, stays_open: np.ndarray) -> None:
        """Make the open nodes those of the children just tallied that `stays_open` marks."""
        open_sizes, closed_sizes = self.sizes * stays_open, self.sizes * ~stays_open
        open_ends = open_sizes.cumsum()
        closed_ends = closed_sizes.cumsum() + open_ends[-1]
        starts = np.where(stays_open, open_ends, closed_ends) - self.sizes
        steps, branch = int(self.bounds[-1]), self.results.branch
        sides = np.packbits(branch.astype(np.uint8), bitorder="little")
        deal = Deal(self.bounds, self._firsts, starts, branch, sides)

        def partition(worker: int, first: int, end: int) -> None:
            self._heartbeat()
            partition_entries(
                steps * (end - first) // 4,
                self._entries,
                self._homes[first:end],
                self._spares[worker:],
                self._encoding.numbers[first:end],
                self._scores,
                deal,
                np.empty(len(starts), np.int32),
                np.empty(len(starts), np.int32),
            )

        share(partition, len(self._homes), steps)
        self.bounds = _bounds(self.sizes[stays_open])
        self._describe(stays_open)

    def _describe(self, is_open: np.ndarray) -> None:
        self.counts, self.sizes = self.counts.compress(is_open, axis=0), self.sizes[is_open]
        if self._is_regression:
            self.variance = self.variance[is_open]
        present = self.counts.ravel().nonzero()[0]
        nodes, classes = np.divmod(present, self._scoring.class_count)
        class_bounds = _bounds(np.bincount(nodes))
        totals = self.counts.ravel()[present]
        parents = self._firsts.searchsorted(is_open.nonzero()[0], "right") - 1
        self._level = Level(self.bounds, class_bounds, classes, totals, parents, self._scores)
        self._scores = np.empty(0)

    def _search(self, task: int, chosen: np.ndarray | None = None) -> Results:
        encoding, nodes = self._encoding, len(self.bounds) - 1
        count, steps = len(encoding.inputs), int(self.bounds[-1])
        offset = encoding.line * len(encoding.rows)
        offset[encoding.numbers] = self._homes[:-1]
        columns = Columns(
            encoding.storage,
            offset,
            encoding.value_count,
            self._entries,
            encoding.narrow.ravel(),
            encoding.wide.ravel(),
            int(self._homes[-1]),
            self._residuals,
        )
        findings = {SCORE: 0, REPORT: count * nodes, APPLY: nodes}[task]
        results = self.results._replace(
            scores=np.empty(0 if task == APPLY else count * nodes),
            findings=np.zeros(findings * FINDING_SIZE),
            perfect=np.zeros(nodes, np.int32),
        )
        if chosen is None:
            chosen = np.empty(0, np.int64)
        else:
            steps = 2 * steps // count + 1

        def work(worker: int, first: int, end: int) -> None:
            self._heartbeat()
            if worker not in self._scratch:
                self._scratch[worker] = _scratch(encoding, self._scoring.class_count)
            arguments = columns, self._level, self._scoring, self._scratch[worker], results
            search(steps * (end - first), task, first, end, chosen, *arguments)

        share(work, count, steps + 8 * nodes * (task != APPLY))
        return results


def _bounds(lengths: np.ndarray) -> np.ndarray:
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=bounds[1:])
    return bounds


def _scoring(encoding: Encoding, recipe: Recipe, labels: np.ndarray) -> Scoring:
    class_count = max(len(encoding.data.classes), 1)
    impurity = records.GINI if recipe.criterion is Criterion.GINI else records.ENTROPY
    return Scoring(
        records.VARIANCE if encoding.data.is_regression else impurity,
        recipe.criterion is Criterion.GAIN_RATIO,
        recipe.class_weights is not None,
        _BRANCHINGS[recipe.branching],
        recipe.charge,
        recipe.blanks_apart,
        recipe.min_leaf_rows,
        class_count,
        np.array(recipe.class_weights or [1] * class_count, np.float64),
        encoding.n_log_n,
        labels if class_count > records.CLASS_MASK + 1 else labels[:0],
    )


def _scratch(encoding: Encoding, class_count: int) -> Scratch:
    # The padding also keeps two threads' tallies off one cache line.
    bins = int(encoding.value_count.max()) + 32
    sizes, in_use, best_order, branch_of, group_end = np.zeros((5, bins), np.int64)
    counts, (sums, keys) = np.zeros(bins * class_count, np.int32), np.zeros((2, bins))
    return Scratch(counts, sums, sizes, in_use, best_order, keys, branch_of, group_end)
