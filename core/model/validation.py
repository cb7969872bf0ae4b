"""Predictions for rows that the predicting tree never saw."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.id3.dataset import Dataset
from core.id3.losses import held_out_errors
from core.id3.pruning import PruningSequence
from core.id3.sample import Sample
from core.table.table import Table
from core.tree.tree import Tree

NEW_ROWS = "on new rows"
PERIODS = 10  # the history is cut into tenths, to see how much it varies


@dataclass(frozen=True, eq=False)
class Fit:
    """A grown tree, and how hard to prune it."""

    sequence: PruningSequence
    alpha: float
    rows: np.ndarray  # those that the tree was grown on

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

    @classmethod
    def of_rows(cls, fit: Fit, data: Dataset, rows: np.ndarray) -> Fold:
        """For rows of the training table."""
        return cls(fit, rows, data.route(fit.sequence.tree, rows), data.outcomes[rows])


@dataclass(frozen=True)
class Folds:
    folds: tuple[Fold, ...]
    method: str  # "5-fold cross-validation"
    test_table: Table | None = None  # where the held-out rows are, if not in the training table
    scope: str = NEW_ROWS  # "on customers it has not seen"
    units: np.ndarray | None = None  # of each held-out row: its group, or its set of copies
    periods: np.ndarray | None = None  # of each held-out row: its tenth of the history
    past_drift: float = 0.0  # of the tree's loss over the whole history: see `estimate.drift_of`

    def scores_own(self, fit: Fit) -> bool:
        """Whether the rows test this very fit, and not others made by the same recipe."""
        return self.folds[0].fit is fit

    def curve(self, alphas: np.ndarray) -> np.ndarray:
        """Errors per row (or mean squared error) with every fold's tree pruned at each alpha."""
        total = np.zeros(len(alphas))
        for fold in self.folds:
            sequence = fold.fit.sequence
            total += sequence.curve(*held_out_errors(sequence.tree, fold.ends, fold.truth), alphas)
        return total / sum(len(fold.rows) for fold in self.folds)


class HeldOut:
    """The folds' predictions, each fold pruned as it chose for itself unless `alpha` is given.

    `truth` and `predicted` are class indices (NEW for a class never trained on) or numbers.
    `rows` are rows of the training table or, if `from_test_file`, of the test table.
    """

    def __init__(self, source: Folds, alpha: float | None) -> None:
        self.method, self.from_test_file = source.method, source.test_table is not None
        self._folds, self._alpha = source.folds, alpha
        self._stops = [
            (fold.fit.sequence.tree, fold.fit.sequence.stops(fold.ends, self._alpha_of(fold)))
            for fold in source.folds
        ]
        self.rows = np.concatenate([fold.rows for fold in source.folds])
        self.truth = np.concatenate([fold.truth for fold in source.folds])
        self.predicted = np.concatenate([tree.prediction[stops] for tree, stops in self._stops])

    @cached_property
    def probabilities(self) -> np.ndarray:
        """Rows × classes."""
        return np.concatenate([tree.shares_at(stops) for tree, stops in self._stops])

    def within(self, sample: Sample, node: int) -> np.ndarray:
        """Which of the rows reach a node of the model's tree."""
        tree = sample.tree
        if self.from_test_file:
            (fold,) = self._folds
            ids = np.cumsum(fold.fit.sequence.kept(self._alpha_of(fold))) - 1
            return tree.shape.contains(node, ids[self._stops[0][1]])
        if len(sample.rows) < len(sample.data.rows):  # some rows served only to prune
            return tree.shape.contains(node, sample.data.route(tree, self.rows))
        return np.isin(self.rows, sample.rows_at(node), kind="table")

    def _alpha_of(self, fold: Fold) -> float:
        return fold.fit.alpha if self._alpha is None else self._alpha
