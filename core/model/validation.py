"""Predictions for rows that the predicting tree never saw."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.id3.dataset import Dataset
from core.id3.losses import held_out_errors
from core.id3.pruning import PruningSequence
from core.id3.sample import Sample
from core.model.evidence import Evidence
from core.model.ranking import Ranking, ranking_of
from core.table.table import Table
from core.tree.focus import Focus
from core.tree.tree import Tree

NEW_ROWS = "on new rows"
PERIODS = 10  # the history is cut into tenths, to see how much it varies


@dataclass(frozen=True, eq=False)
class Fit:
    """A grown tree, and how hard to prune it."""

    sequence: PruningSequence
    alpha: float
    rows: np.ndarray  # those that the tree was grown on
    weights: np.ndarray | None = None  # of each: all its weight, or a count less what was held out

    @cached_property
    def tree(self) -> Tree:
        return self.sequence.at(self.alpha)


@dataclass(frozen=True)
class Fold:
    """A fit, and the rows kept from it: where they end in its unpruned tree, and the truth."""

    fit: Fit
    rows: np.ndarray
    ends: np.ndarray
    truth: np.ndarray
    weights: np.ndarray | None = None  # as in a Fit

    @classmethod
    def of_rows(
        cls, fit: Fit, data: Dataset, rows: np.ndarray, weights: np.ndarray | None = None
    ) -> Fold:
        """For rows of the training table."""
        return cls(fit, rows, data.route(fit.sequence.tree, rows), data.outcomes[rows], weights)

    def pruned(self, alpha: float | None) -> tuple[Tree, np.ndarray]:
        """The tree at this alpha, or else at the fit's own, and where the rows end in it."""
        sequence, alpha = self.fit.sequence, self.fit.alpha if alpha is None else alpha
        if alpha < 0:
            return sequence.tree, self.ends
        ids = np.cumsum(sequence.kept(alpha)) - 1
        return sequence.at(alpha), ids[sequence.stops(self.ends, alpha)]


@dataclass(frozen=True)
class Folds:
    folds: tuple[Fold, ...]
    method: str  # "5-fold cross-validation"
    test_table: Table | None = None  # where the held-out rows are, if not in the training table
    scope: str = NEW_ROWS  # "on customers it has not seen"
    units: np.ndarray | None = None  # of each held-out row: its group, or its set of copies
    periods: np.ndarray | None = None  # of each held-out row: its tenth of the history
    past_drift: float = 0.0  # of the tree's loss over the whole history: see `estimate.drift_of`

    @cached_property
    def weights(self) -> np.ndarray | None:
        """Of each held-out row, fold after fold."""
        weights = [fold.weights for fold in self.folds if fold.weights is not None]
        return np.concatenate(weights) if weights else None

    @property
    def total_weight(self) -> float:
        """The number of held-out rows, each counted at its weight."""
        if self.weights is None:
            return sum(len(fold.rows) for fold in self.folds)
        return self.weights.sum().item()

    def scores_own(self, fit: Fit) -> bool:
        """Whether the rows test this very fit, and not others made by the same recipe."""
        return self.folds[0].fit is fit

    def curve(self, alphas: np.ndarray, focus: Focus | None) -> np.ndarray:
        """Errors per row (or mean squared error) with every fold's tree pruned at each alpha."""
        total = np.zeros(len(alphas))
        for fold in self.folds:
            sequence = fold.fit.sequence
            tree = sequence.tree.focused(focus)
            errors = held_out_errors(tree, fold.ends, fold.truth, fold.weights)
            total += sequence.curve(*errors, alphas)
        return total / self.total_weight


class HeldOut:
    """The folds' predictions, each fold pruned as it chose for itself unless `alpha` is given.

    `truth` and `predicted` are class indices (NEW for a class never trained on) or numbers.
    `rows` are rows of the training table or, if `from_test_file`, of the test table. A row that
    is a count of several may be in several folds, with a part of its weight in each.
    """

    def __init__(
        self, source: Folds, alpha: float | None, focus: Focus | None, is_survey: bool = False
    ) -> None:
        self.method, self.from_test_file = source.method, source.test_table is not None
        self.weights, self.total_weight = source.weights, source.total_weight
        self.evidence = Evidence.of(self.weights, source.units, source.periods, is_survey)
        self._focus = focus
        pruned = (fold.pruned(alpha) for fold in source.folds)
        self._ends = [(tree.focused(focus), ends) for tree, ends in pruned]
        self.fold_sizes = [len(fold.rows) for fold in source.folds]
        self.rows = np.concatenate([fold.rows for fold in source.folds])
        self.truth = np.concatenate([fold.truth for fold in source.folds])
        self.predicted = np.concatenate([tree.prediction[ends] for tree, ends in self._ends])

    def probabilities(self, index: int) -> np.ndarray:
        """Each row's probability of one class."""
        return np.concatenate([tree.probabilities[ends, index] for tree, ends in self._ends])

    def ranking(self) -> Ranking | None:
        if (focus := self._focus) is None:
            return None
        positive, chances = self.truth == focus.index, self.probabilities(focus.index)
        names = focus.label, self._ends[0][0].schema.target.name
        independent = self.evidence.independent_rows(positive)
        return ranking_of(
            *names, positive, chances, self.fold_sizes, self.weights, independent, focus.share
        )

    def within(self, sample: Sample, node: int) -> np.ndarray:
        """Which of the rows reach a node of the model's tree."""
        tree = sample.tree
        if self.from_test_file:
            return tree.shape.contains(node, self._ends[0][1])
        return tree.shape.contains(node, sample.data.route(tree, self.rows))
