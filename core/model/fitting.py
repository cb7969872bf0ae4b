"""One whole recipe, from rows to a pruned tree, in a form that validation can repeat."""

from dataclasses import replace

import numpy as np

from core.id3.encoding import Encoding
from core.id3.growth import grow
from core.id3.losses import Loss
from core.id3.pruning import UNPRUNED, PruningSequence, reduce_errors
from core.id3.recipe import Recipe
from core.id3.tuning import Trial, choose_pruning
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
        self.is_tuned = pruning in (Pruning.ERRORS, Pruning.ENTROPY) and (
            self._is_automatic or settings.alpha is None
        )

    def expect(self, partitions: list[Partition]) -> None:
        """Count in the fits to these partitions."""
        learnt = sum(int(np.count_nonzero(each.learnt)) for each in partitions)
        self.rows_to_grow = len(self._encoding.rows) + learnt
        if self.is_tuned:
            # Tuning adds ten trees on 3/5 of the rows to the six; with one fold, one to the two.
            self.rows_to_grow = int(self.rows_to_grow * (1.35 if self._splitter.is_large else 2.2))

    def fit(self, included: np.ndarray) -> Fit:
        if self._pruning is Pruning.REDUCED_ERROR:
            return self._reduced(included)
        tree, rows = self._grown(included), self._rows(included)
        loss = Loss.ENTROPY if self._pruning is Pruning.ENTROPY else Loss.ERRORS
        if self._pruning is Pruning.NONE or tree.node_count == 1:
            return Fit(PruningSequence(tree, loss), UNPRUNED, rows)
        if not self.is_tuned:
            return Fit(PruningSequence(tree, loss), self._settings.alpha or 0.0, rows)
        may_rank = self._is_automatic and not tree.schema.is_regression
        trials = [self._trial(*partition) for partition in self._splitter.trials(included)]
        asked = self._encoding.data.columns[tree.column[0]]
        values = len(np.unique(asked[rows[:: len(rows) // _MOST_ROWS_TO_COUNT + 1]]))
        if may_rank:
            tree = replace(tree, shrinkage=_SHRINKAGE)
        return Fit(*choose_pruning(tree, trials, loss, may_rank, values), rows)

    def _trial(self, learnt: np.ndarray, held: np.ndarray) -> Trial:
        tree, encoding = self._grown(learnt), self._encoding
        ends = encoding.data.route(tree, self._rows(held))
        return Trial(tree, ends, encoding.outcomes[held], self._splitter.clusterings(held))

    def _rows(self, mask: np.ndarray) -> np.ndarray:
        return self._encoding.rows if mask.all() else self._encoding.rows[mask]

    def _reduced(self, included: np.ndarray) -> Fit:
        rows, settings = self._encoding.rows, self._settings
        if settings.pruning_rows:
            held = np.isin(rows, settings.pruning_rows)
            if held.all() or not held.any():
                raise GainwoodError(
                    "The rows held out for pruning must be some of the table's rows, but not all."
                )
            partitions = usable([(~held, held)], included)
        else:
            partitions = self._splitter.hold_out_of(included, settings.pruning_share)
        if partitions:
            trial, included = self._trial(*partitions[0]), partitions[0].learnt
            tree = reduce_errors(trial.tree, trial.ends, trial.truth, settings.prune_on_ties)
        else:
            tree = self._grown(included)
        return Fit(PruningSequence(tree, Loss.ERRORS), UNPRUNED, self._rows(included))

    def _grown(self, included: np.ndarray) -> Tree:
        key = np.packbits(included).tobytes()
        if key not in self._trees:
            start = self._rows_grown
            self._rows_grown += int(np.count_nonzero(included))
            total = max(self.rows_to_grow, self._rows_grown)
            progress = portion(self._progress, start / total, self._rows_grown / total)
            cases = None if included.all() else included
            self._trees[key] = grow(self._encoding, self._recipe, cases, progress)
        return self._trees[key]
