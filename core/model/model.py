"""The result of training: the tree on show, how it came about, and how good it is."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.id3.encoding import Encoding
from core.id3.fitting import Fit
from core.id3.losses import held_out_errors
from core.id3.recipe import Recipe
from core.model.settings import Settings
from core.model.validation import Folds, HeldOut
from core.table.table import Table
from core.tree.shape import Stop
from core.tree.tree import Tree

_MOST_CURVE_POINTS = 200


@dataclass(frozen=True)
class SizeCurve:
    """Accuracy, or RMSE in regression, along the pruning sequence."""

    rules: np.ndarray
    training: np.ndarray
    validated: np.ndarray | None


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    recipe: Recipe
    fit: Fit
    method: str  # how training arrived at its tree, in words
    training_notices: tuple[str, ...] = ()
    folds: Folds | None = None
    chosen_alpha: float | None = None  # set by the size slider, in place of the fit's own
    alpha_before_edits: float | None = None  # set once a hand has changed the tree
    encoding: Encoding | None = None  # kept if small, so that the node panel need not sort again

    @cached_property
    def tree(self) -> Tree:
        return self.fit.tree if self.chosen_alpha is None else self.fit.sequence.at(self.alpha)

    @property
    def table(self) -> Table:
        return self.tree.data.table

    def rows_at(self, node: int) -> np.ndarray:
        return self.tree.rows_at(node)

    @property
    def alpha(self) -> float:
        return self.fit.alpha if self.chosen_alpha is None else self.chosen_alpha

    @property
    def hand_edited(self) -> bool:
        return self.alpha_before_edits is not None

    @property
    def description(self) -> str:
        if self.stepping:
            return "Step by step: the tree is not finished"
        if self.hand_edited:
            return "Edited by hand, so not validated"
        return self.method if self.chosen_alpha is None else "Pruned to the size that you chose"

    @cached_property
    def notices(self) -> tuple[str, ...]:
        tree = self.tree
        is_pruned = self.alpha >= 0 and tree.node_count > 1
        if tree.schema.is_regression or not is_pruned or np.ptp(tree.prediction) > 0:
            return self.training_notices
        return (
            *self.training_notices,
            f"Every rule predicts “{tree.outcome(0)}”, since no other class wins a leaf. The rules "
            "still show where the others are likelier. To predict those, choose Custom with "
            "balanced class weights.",
        )

    @cached_property
    def stepping(self) -> bool:
        return bool((self.tree.stop == Stop.PENDING).any())

    @property
    def sizes(self) -> np.ndarray:
        """The numbers of rules that the size slider offers, ascending."""
        if self.hand_edited or self.stepping:
            return np.array([self.tree.leaf_count])
        return self.fit.sequence.sizes

    @cached_property
    def held_out(self) -> HeldOut | None:
        return None if self.folds is None else HeldOut(self.folds, self.chosen_alpha)

    @cached_property
    def training_score(self) -> float:
        """Accuracy, or RMSE in regression; so are the other scores."""
        tree = self.tree
        return self._score_of(tree.prediction[tree.ends], tree.data.outcomes[tree.sample])

    @cached_property
    def expected_score(self) -> float | None:
        held_out = self.held_out
        return None if held_out is None else self._score_of(held_out.predicted, held_out.truth)

    @cached_property
    def baseline(self) -> float:
        """The score of always guessing the commonest class, or the mean."""
        tree = self.tree
        guess = tree.prediction[0] if tree.schema.is_regression else tree.counts[0].argmax()
        if self.held_out is not None and self.held_out.from_test_file:
            return self._score_of(guess, self.held_out.truth)
        return self._score_of(guess, tree.data.outcomes[tree.sample])

    @cached_property
    def size_curve(self) -> SizeCurve | None:
        if self.hand_edited or self.stepping:
            return None
        sequence, full = self.fit.sequence, self.fit.sequence.tree
        spread = np.geomspace(1, len(sequence.sizes), _MOST_CURVE_POINTS).round().astype(int) - 1
        steps = np.union1d(spread, np.searchsorted(sequence.sizes, [self.tree.leaf_count]))
        alphas = sequence.typical_alphas[steps]
        errors = held_out_errors(full, full.ends, full.data.outcomes[full.sample])
        return SizeCurve(
            sequence.sizes[steps],
            self._score(sequence.curve(*errors, alphas) / len(full.sample)),
            None if self.folds is None else self._score(self.folds.curve(alphas)),
        )

    def ready(self) -> Model:
        """Work out now, on the worker, what the window will ask for first."""
        tree = self.tree
        _ = tree.gain, tree.depth, tree.shape.preorder_rank, tree.used_inputs, self.sizes
        _ = self.training_score, self.expected_score, self.baseline
        return self

    def _score_of(self, predicted: np.ndarray, truth: np.ndarray) -> float:
        return float(self._score(self.tree.data.errors(predicted, truth).mean()))

    def _score(self, mean_loss: np.ndarray) -> np.ndarray:
        return np.sqrt(mean_loss) if self.tree.schema.is_regression else 1 - mean_loss
