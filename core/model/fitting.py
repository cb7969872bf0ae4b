"""One whole recipe, from rows to a pruned tree, in a form that validation can repeat."""

from dataclasses import replace

import numpy as np

from core.id3.cuts import Cuts, early_cuts, reduced_error_cuts
from core.id3.encoding import Encoding
from core.id3.growth import grow
from core.id3.losses import Loss
from core.id3.pessimistic import pessimistic_cuts
from core.id3.pruning import UNPRUNED, PruningSequence
from core.id3.recipe import Recipe
from core.id3.trial import Trial
from core.id3.tuning import alpha_of_least_error, choose_pruning
from core.model.methods import COST_COMPLEXITY_LOSSES
from core.model.settings import Method, Pruning, Settings
from core.model.splitting import Partition, Splitter, usable
from core.model.validation import Fit
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion
from core.tree.tree import Tree

_SHRINKAGE = 1.0  # one row: the most that never overrules a leaf's majority
_MOST_ROWS_TO_COUNT = 20_000


class Fitter:
    """Fits a recipe to any part of the rows, given as a mask of cases.

    Tuning splits the rows into the same parts as validation does, so the two can share trees:
    five folds tuned on the other four need 16 trees, not 36. No tree is ever shared between
    different rows, so nothing leaks.
    """

    def __init__(
        self,
        encoding: Encoding,
        splitter: Splitter,
        recipe: Recipe,
        settings: Settings,
        pruning: Pruning,
        progress: Progress,
    ) -> None:
        self._encoding, self._recipe, self._settings = encoding, recipe, settings
        self._splitter, self._pruning, self._progress = splitter, pruning, progress
        self._is_automatic = settings.method is Method.AUTO
        self._trees: dict[bytes, Tree] = {}
        self._rows_grown = 0
        self.rows_to_grow = len(encoding.rows)
        """An estimate of the whole work, for progress."""
        self.is_tuned = pruning in COST_COMPLEXITY_LOSSES and (
            self._is_automatic or settings.alpha is None
        )

    def expect(self, partitions: list[Partition]) -> None:
        """Count in the fits to these partitions."""
        learnt = sum(len(self._splitter.part(each.learnt).rows) for each in partitions)
        self.rows_to_grow = len(self._encoding.rows) + learnt
        if self.is_tuned:
            # Tuning adds ten trees on 3/5 of the rows to the six; with one fold, one to the two.
            self.rows_to_grow = int(self.rows_to_grow * (1.35 if self._splitter.is_large else 2.2))

    def fit(self, included: np.ndarray) -> Fit:
        loss = COST_COMPLEXITY_LOSSES.get(self._pruning, Loss.ERRORS)
        partition = pruning_partition(self._splitter, self._settings, self._pruning, included)
        part = self._splitter.part(included if partition is None else partition.learnt)
        if (cuts := self.cuts(included)) is not None:
            return Fit(PruningSequence(cuts.tree, loss), UNPRUNED, *part)
        tree = self._grown(included)
        sequence = PruningSequence(tree, loss)
        if self._pruning not in COST_COMPLEXITY_LOSSES or tree.node_count == 1:
            return Fit(sequence, UNPRUNED, *part)
        if not self.is_tuned:
            return Fit(sequence, self._settings.alpha or 0.0, *part)
        trials = [self._trial(*partition) for partition in self._splitter.trials(included)]
        if self._pruning is Pruning.GINI:
            return Fit(sequence, alpha_of_least_error(sequence, trials), *part)
        may_rank = self._is_automatic and not tree.schema.is_regression
        data = self._encoding.data
        spaced = part.rows[:: len(part.rows) // _MOST_ROWS_TO_COUNT + 1]
        values = len(np.unique(data.columns[tree.column[0]][spaced]))
        weight = self._recipe.observation_weight
        if may_rank:
            tree = replace(tree, shrinkage=_SHRINKAGE * weight)
        return Fit(*choose_pruning(tree, trials, loss, may_rank, values, weight), *part)

    def cuts(self, included: np.ndarray) -> Cuts | None:
        """Where the kinds of pruning that have no alpha cut the tree; None for any other."""
        settings, splitter = self._settings, self._splitter
        if self._pruning is Pruning.PESSIMISTIC:
            tree, data, (rows, weights) = (
                self._grown(included),
                self._encoding.data,
                splitter.part(included),
            )
            weight, done = self._recipe.observation_weight, self._rows_grown / self.rows_to_grow
            pause = portion(self._progress, min(done, 1), min(done, 1))
            return pessimistic_cuts(tree, data, rows, weights, settings.confidence, weight, pause)
        if (partition := pruning_partition(splitter, settings, self._pruning, included)) is None:
            return None
        trial = self._trial(*partition)
        if self._pruning is Pruning.EARLY:
            cuts = early_cuts(trial)
        else:
            cuts = reduced_error_cuts(trial, settings.prune_on_ties)
        return replace(cuts, held_rows=splitter.part(partition.held).rows)

    def _trial(self, learnt: np.ndarray, held: np.ndarray) -> Trial:
        tree, data = self._grown(learnt), self._encoding.data
        rows, weights = self._splitter.part(held)
        weights = np.ones(len(rows), np.int32) if weights is None else weights
        clusterings = self._splitter.clusterings(held)
        return Trial(tree, data.route(tree, rows), data.outcomes[rows], weights, clusterings)

    def _grown(self, included: np.ndarray) -> Tree:
        key, encoding = np.packbits(included).tobytes(), self._encoding
        if key not in self._trees:
            mask, weights = included, None
            if self._splitter.is_divided:
                rows, counts = self._splitter.part(included)
                assert counts is not None
                weights = np.zeros(len(encoding.rows), np.int64)
                weights[encoding.rows.searchsorted(rows)] = counts
                mask = weights > 0
            start = self._rows_grown
            self._rows_grown += int(np.count_nonzero(mask))
            total = max(self.rows_to_grow, self._rows_grown)
            progress = portion(self._progress, start / total, self._rows_grown / total)
            cases = None if mask.all() else mask
            self._trees[key] = grow(encoding, self._recipe, cases, progress, weights)
        return self._trees[key]


def pruning_partition(
    splitter: Splitter, settings: Settings, pruning: Pruning, included: np.ndarray
) -> Partition | None:
    """The cases that grow the tree and those that prune it; None if none are held out for that."""
    if pruning not in (Pruning.REDUCED_ERROR, Pruning.EARLY):
        return None
    if not settings.pruning_rows:
        return next(iter(splitter.hold_out_of(included, settings.pruning_share)), None)
    held = splitter.cases_of(settings.pruning_rows)
    if held.all() or not held.any():
        raise GainwoodError(
            "The rows held out for pruning must be some of the table's rows, but not all."
        )
    return next(iter(usable([(~held, held)], included)), None)
