"""Grows a tree level by level."""

import numpy as np

from core.id3.encoding import Encoding
from core.id3.frontier import Frontier
from core.id3.kernels import records
from core.id3.kernels.costs import largest
from core.id3.kernels.records import BARRED, SORTED, TIE
from core.id3.recipe import Recipe
from core.id3.thresholds import thresholds_between
from core.model.dataset import BLANK
from core.support.progress import Progress, silent
from core.table.column import Kind
from core.tree.shape import Shape, Stop
from core.tree.tree import Tree

# NumPy takes several times longer over an enum, which tells in a tree of thousands of levels.
_OPEN = int(Stop.NONE)


def grow(
    encoding: Encoding,
    recipe: Recipe,
    included: np.ndarray | None = None,
    progress: Progress = silent,
) -> Tree:
    """The unpruned tree of the cases in the mask `included`, or of them all."""
    return _Growth(encoding, recipe, included, progress).run()


def best_columns(scores: np.ndarray) -> np.ndarray:
    """For each node, the leftmost column that ties with the best; -1 if none can split it."""
    if len(scores) == 0:
        return np.full(scores.shape[1], -1)
    best = scores.max(axis=0)
    return np.where(best > BARRED, (scores >= best - TIE).argmax(axis=0), -1)


def thresholds_of(encoding: Encoding, columns: np.ndarray, findings: np.ndarray) -> np.ndarray:
    """The threshold of each finding, made in the matching column; NaN for a category."""
    thresholds = np.full(len(columns), np.nan)
    low, high = np.empty((2, len(columns)))
    is_date = np.zeros(len(columns), bool)
    cuts = np.flatnonzero(encoding.storage[columns] == SORTED)
    cuts = cuts[np.argsort(columns[cuts], kind="stable")]
    rows = encoding.rows[findings[:, [records.LOW_CASE, records.HIGH_CASE]].astype(np.int64)]
    for same in np.split(cuts, np.flatnonzero(np.diff(columns[cuts])) + 1) if len(cuts) else ():
        source = encoding.data.inputs[encoding.inputs[columns[same[0]]]]
        low[same], high[same] = source.values[rows[same]].T
        is_date[same] = source.kind is Kind.DATE
    for kind, same in (Kind.NUMBER, cuts[~is_date[cuts]]), (Kind.DATE, cuts[is_date[cuts]]):
        if len(same):
            thresholds[same] = thresholds_between(kind, low[same], high[same])
    return thresholds


class _Growth:
    def __init__(
        self, encoding: Encoding, recipe: Recipe, included: np.ndarray | None, progress: Progress
    ) -> None:
        self.encoding, self.recipe, self.included = encoding, recipe, included
        self.done = 0.0
        self.frontier = Frontier(
            encoding, recipe, included, lambda: progress(self.done, "Growing the tree")
        )
        self.negligible = recipe.negligible_share * self._losses()[0]
        self.node_count = 1
        self.parents = [np.array([-1])]
        self.stops = [self._stops(0)]
        self.splits: list[tuple[np.ndarray, ...]] = []  # node, column, first child, finding
        self.members: list[tuple[np.ndarray, ...]] = []  # child, column, value

    def run(self) -> Tree:
        frontier, total = self.frontier, int(self.frontier.bounds[-1])
        is_open = self.stops[-1] == _OPEN
        while len(places := is_open.nonzero()[0]):
            nodes = places + (self.node_count - len(is_open))
            chosen, reasons, findings = self._choose()
            self.stops[-1][places] = reasons
            if not len(findings):
                break
            branches = np.where(chosen < 0, 0, findings[:, records.BRANCHES].astype(np.int64))
            self._record(nodes, chosen, branches, findings)
            frontier.tally(branches, self.node_count)
            self.node_count += len(frontier.sizes)
            self.parents.append(nodes.repeat(branches))
            self.stops.append(self._stops(len(self.stops)))
            is_open = self.stops[-1] == _OPEN
            if np.count_nonzero(is_open):
                frontier.descend(is_open)
            depth = len(self.stops)
            self.done = (1 - frontier.bounds[-1] / total + depth / (depth + 10)) / 2
        cases = slice(None) if self.included is None else self.included
        rows, ends = self.encoding.rows[cases], frontier.ends[cases]
        del frontier, self.frontier  # its memory is needed no longer
        return Tree(self.encoding.data, self._shape(), rows, ends, self.recipe.class_weights)

    def _choose(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each open node's column, or else why it stops, and the findings if any node splits."""
        scores = self.frontier.scores()
        chosen, reasons = best_columns(scores), np.zeros(scores.shape[1], np.uint8)
        if len(stuck := (chosen < 0).nonzero()[0]):
            is_barred = (scores[:, stuck] == BARRED).any(axis=0)
            reasons[stuck] = np.where(is_barred, Stop.MIN_ROWS, Stop.NO_COLUMN_VARIES)
        if len(stuck) == len(chosen):
            return chosen, reasons, np.empty(0)
        findings = self.frontier.apply(chosen)
        if self.recipe.min_gain > 0:
            weak = (chosen >= 0) & (self._gains(findings) < self.recipe.min_gain - TIE)
            chosen[weak], reasons[weak] = -1, Stop.MIN_GAIN
            findings = findings[:0] if (chosen < 0).all() else findings
        return chosen, reasons, findings

    def _gains(self, findings: np.ndarray) -> np.ndarray:
        """The plain gain as the cards show it, whatever the criterion."""
        is_regression = self.encoding.data.is_regression
        return findings[:, records.GAIN] * (self.frontier.variance if is_regression else 1)

    def _losses(self) -> np.ndarray:
        """The errors of each node just tallied; in regression, its squared error."""
        frontier = self.frontier
        if self.encoding.data.is_regression:
            return frontier.variance * frontier.sizes
        return frontier.sizes - largest(frontier.counts)

    def _stops(self, depth: int) -> np.ndarray:
        sizes, losses = self.frontier.sizes, self._losses()
        stops = np.zeros(len(sizes), np.uint8)
        stops[losses <= self.negligible] = Stop.NEGLIGIBLE
        stops[sizes < 2 * self.recipe.min_leaf_rows] = Stop.MIN_ROWS
        if self.recipe.max_depth is not None and depth >= self.recipe.max_depth:
            stops[:] = Stop.MAX_DEPTH
        stops[losses == 0] = Stop.PURE
        stops[sizes == 0] = Stop.NO_ROWS
        return stops

    def _record(
        self, nodes: np.ndarray, chosen: np.ndarray, branches: np.ndarray, findings: np.ndarray
    ) -> None:
        split = (chosen >= 0).nonzero()[0]
        firsts = self.node_count + branches.cumsum() - branches
        self.splits.append((nodes[split], chosen[split], firsts[split], findings[split]))
        listed = findings[:, records.VALUES].astype(np.int64) * (chosen >= 0)
        if np.count_nonzero(listed):
            owners, steps = _runs(listed)
            places, results = self.frontier.bounds[owners] + steps, self.frontier.results
            children = firsts[owners] + results.member_branch[places]
            self.members.append((children, chosen[owners], results.member_value[places]))

    def _shape(self) -> Shape:
        shape = Shape.of_leaves(np.concatenate(self.parents), np.concatenate(self.stops))
        if not self.splits:
            return shape
        encoding = self.encoding
        nodes, columns, firsts, findings = map(np.concatenate, zip(*self.splits, strict=True))
        shape.column[nodes] = encoding.inputs[columns]
        shape.threshold[nodes] = thresholds_of(encoding, columns, findings)
        blank_branch = findings[:, records.BLANK_BRANCH].astype(np.int64)
        shape.takes_blank[(firsts + blank_branch)[blank_branch >= 0]] = True

        unlisted = (encoding.storage[columns] != SORTED) & (findings[:, records.VALUES] == 0)
        owners, steps = _runs(encoding.value_count[columns] * unlisted)
        members = [*self.members, (firsts[owners] + steps, columns[owners], steps)]
        children, columns, values = map(np.concatenate, zip(*members, strict=True))
        all_codes = np.concatenate([encoding.data.codes_in_use[i] for i in encoding.inputs])
        codes = all_codes[
            (np.cumsum(encoding.value_count) - encoding.value_count)[columns] + values
        ]
        shape.takes_blank[children[codes == BLANK]] = True
        return shape.with_members(children[codes != BLANK], codes[codes != BLANK])


def _runs(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs of these lengths laid end to end: each item's run, and its place in the run."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) - (np.cumsum(lengths) - lengths)[owners]
