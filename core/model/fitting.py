"""One whole recipe, from rows to a pruned tree, in a form that validation can repeat."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.id3.encoding import Encoding
from core.id3.growth import grow
from core.id3.losses import Loss
from core.id3.pruning import UNPRUNED, PruningSequence, reduce_errors
from core.id3.recipe import Recipe
from core.id3.tuning import Trial, choose_pruning
from core.model.settings import Method, Pruning, Settings
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion
from core.tree.tree import Tree

TUNING_FOLDS = 5
ROWS_FOR_ONE_FOLD = 20_000  # from here on, one held-out part measures well enough


@dataclass(frozen=True, eq=False)
class Fit:
    """A grown tree, and how hard to prune it."""

    sequence: PruningSequence
    alpha: float
    rows: np.ndarray  # those that the tree was grown on

    @cached_property
    def tree(self) -> Tree:
        return self.sequence.at(self.alpha)


class Fitter:
    """Fits a recipe to any part of the rows, given as a mask of cases.

    Tuning splits the rows into the same parts as validation does, so the two can share trees:
    five folds tuned on the other four need 16 trees, not 36. No tree is ever shared between
    different rows, so nothing leaks.
    """

    def __init__(
        self,
        encoding: Encoding,
        recipe: Recipe,
        settings: Settings,
        pruning: Pruning,
        progress: Progress,
    ) -> None:
        self._encoding, self._recipe, self._settings = encoding, recipe, settings
        self._pruning, self._progress = pruning, progress
        self._is_automatic = settings.method is Method.AUTO
        self._trees: dict[bytes, Tree] = {}
        self._rows_grown = 0
        self.rows_to_grow = len(encoding.rows)
        """An estimate of the whole work, for progress."""
        self.is_tuned = pruning in (Pruning.ERRORS, Pruning.ENTROPY) and (
            self._is_automatic or settings.alpha is None
        )
        self._shuffled: np.ndarray | None = None

    def expect(self, held_out: list[np.ndarray]) -> None:
        """Count in the fits that will leave these cases out."""
        rows = len(self._encoding.rows)
        self.rows_to_grow = rows + sum(rows - int(np.count_nonzero(held)) for held in held_out)
        if self.is_tuned:
            # Tuning adds ten trees on 3/5 of the rows to the six; with one fold, one to the two.
            self.rows_to_grow = int(self.rows_to_grow * (2.2 if rows < ROWS_FOR_ONE_FOLD else 1.35))

    def parts(self, count: int) -> np.ndarray:
        """Each case's part, from 0 to `count`: random, but with every class spread evenly."""
        return self._places() % count

    def share_of(self, share: float) -> np.ndarray:
        """A mask of this share of the cases, spread like `parts`."""
        places = self._places()
        return np.ceil((places + 1) * share - 1e-9) > np.ceil(places * share - 1e-9)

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
        return Fit(*choose_pruning(tree, self._trials(included), loss, may_rank), rows)

    def _places(self) -> np.ndarray:
        """Each case's place in a shuffled list of the cases, sorted by stratum."""
        if self._shuffled is None:
            outcomes = self._encoding.outcomes
            random = np.random.default_rng(self._settings.seed)
            order = random.permutation(len(outcomes))
            if not self._encoding.data.schema.is_regression:
                order = order[np.argsort(_strata(outcomes)[order], kind="stable")]
            self._shuffled = np.empty(len(order), np.int32)
            self._shuffled[order] = np.arange(len(order))
        return self._shuffled

    def _trials(self, included: np.ndarray) -> list[Trial]:
        parts, trials = self.parts(TUNING_FOLDS), []
        for part in range(TUNING_FOLDS):
            held = included & (parts == part)
            if held.any() and (rest := included & ~held).any():
                trials.append(self._trial(rest, held))
                if len(included) >= ROWS_FOR_ONE_FOLD:
                    break
        return trials

    def _trial(self, learnt: np.ndarray, held: np.ndarray) -> Trial:
        tree, encoding = self._grown(learnt), self._encoding
        return Trial(tree, encoding.data.route(tree, self._rows(held)), encoding.outcomes[held])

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
        else:
            # Chosen apart from the folds, or a validation fold could take exactly these rows away.
            held = np.zeros(len(rows), bool)
            cases = np.flatnonzero(included)[np.argsort(self._places()[included])]
            count = round(len(cases) * settings.pruning_share)
            held[cases[np.linspace(0, len(cases), count, endpoint=False).astype(int)]] = True
        if (included & ~held).any() and (included & held).any():
            trial, included = self._trial(included & ~held, included & held), included & ~held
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


def _strata(classes: np.ndarray) -> np.ndarray:
    """A stratum per class, but one for all the classes that could be the commonest by chance.

    Spreading those evenly would tell each fold's tree which of them leads in its held-out rows:
    on 100 coin flips, always guessing the commonest would be expected to score 54%.
    """
    counts = np.bincount(classes)
    rivals = counts.max() - counts < 3 * np.sqrt(counts.max() + counts)
    return np.where(rivals, -1, np.arange(len(counts))).astype(np.int16)[classes]
