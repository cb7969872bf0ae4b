"""The result of training: the tree on show, how it came about, and how good it is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.id3.dataset import Dataset
from core.id3.encoding import Encoding
from core.id3.recipe import Recipe
from core.id3.sample import Sample
from core.model.estimate import Estimate, estimate_of, score_of
from core.model.focusing import focus_of
from core.model.seen_rows import SeenRows
from core.model.settings import Settings
from core.model.validation import Fit, Fold, Folds, HeldOut
from core.model.weights import reweighed
from core.support.errors import GainwoodError
from core.support.wording import percent
from core.table.table import Table
from core.tree.focus import Focus
from core.tree.schema import Feature
from core.tree.tree import Stop, Tree

ROWS_ARE_GONE = "This tree was saved without the rows that it learnt from. Train again."
_MOST_CURVE_POINTS = 200


@dataclass(frozen=True)
class SizeCurve:
    """Accuracy, or RMSE in regression, along the pruning sequence."""

    rules: np.ndarray
    training: np.ndarray
    validated: np.ndarray | None


@dataclass(frozen=True)
class HeldOutScore:
    score: float  # accuracy, or RMSE in regression
    rows: float


@dataclass(frozen=True, eq=False)
class Source:
    """The table that a model was trained on, and the same as the learner reads it."""

    table: Table
    data: Dataset
    encoding: Encoding | None = None


@dataclass(frozen=True, eq=False)
class Model:
    source: Source | None  # None in a tree that has outlived its table
    settings: Settings
    recipe: Recipe
    fit: Fit
    method: str  # how training arrived at its tree, in words
    training_notices: tuple[str, ...] = ()
    folds: Folds | None = None
    chosen_alpha: float | None = None  # set by the size slider, in place of the fit's own
    alpha_before_edits: float | None = None  # set once a hand has changed the tree
    saved_estimate: Estimate | None = None  # stands in for the folds once the source is gone
    default_focus: int | None = None  # the class that is the focus unless the settings say
    saved_rows: SeenRows | None = None  # which rows it had met, once the source is gone

    @property
    def focus(self) -> Focus | None:
        return focus_of(self.settings, self.fit.sequence.tree.schema.classes, self.default_focus)

    @cached_property
    def tree(self) -> Tree:
        tree = self.fit.tree if self.chosen_alpha is None else self.fit.sequence.at(self.alpha)
        return tree.focused(self.focus)

    @property
    def table(self) -> Table | None:
        return self.source.table if self.source else None

    @property
    def columns(self) -> tuple[Feature, ...]:
        """Every column of the table in order, ignored ones too; without a table, the schema's."""
        schema = self.tree.schema
        known = {feature.name: feature for feature in (*schema.inputs, schema.target)}
        if self.table is None:
            return tuple(known.values())
        return tuple(known.get(c.name) or Feature(c.name, c.kind) for c in self.table.columns)

    @cached_property
    def sample(self) -> Sample:
        if self.source is None:
            raise GainwoodError(ROWS_ARE_GONE)
        data = reweighed(self.source.data, self.fit.rows, self.fit.weights)
        encoding = self.source.encoding if data is self.source.data else None
        return Sample(self.tree, self.recipe, data, self.fit.rows, encoding)

    def rows_at(self, node: int) -> np.ndarray:
        return self.sample.rows_at(node)

    @cached_property
    def held_out_rows(self) -> np.ndarray:
        """The table rows that were set aside or held out for pruning, and so not learnt from."""
        rows = self.source.data.rows if self.source else self.fit.rows
        if len(rows) == len(self.fit.rows):
            return rows[:0]
        return rows[np.isin(rows, self.fit.rows, invert=True, kind="table")]

    @cached_property
    def pruning_check(self) -> HeldOutScore | None:
        """How the tree on show does on the rows that were held out to prune it, if any were."""
        fit, folds, tree = self.fit, self.folds, self.tree
        if self.source is None or (data := self.source.data).total_weight == tree.rows[0]:
            return None
        left = np.zeros(len(data.outcomes))
        left[data.rows] = 1 if data.weights is None else data.weights[data.rows]
        parts: list[Fit | Fold] = [fit]
        if folds is not None and folds.scores_own(fit) and folds.test_table is None:
            parts += folds.folds  # those set aside
        for part in parts:
            left[part.rows] -= 1 if part.weights is None else part.weights
        if len(rows := np.flatnonzero(left)) == 0:
            return None
        losses = tree.errors(tree.prediction[data.route(tree, rows)], data.outcomes[rows])
        score = self._score(np.asarray(np.average(losses, weights=left[rows])))
        return HeldOutScore(float(score), float(left.sum()))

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
            return "Edited by hand" if self.estimate else "Edited by hand, so not validated"
        return self.method if self.chosen_alpha is None else "Pruned to the size that you chose"

    @cached_property
    def notices(self) -> tuple[str, ...]:
        tree = self.tree
        is_pruned = self.alpha >= 0 and tree.node_count > 1
        if tree.schema.is_regression or not is_pruned or np.ptp(tree.prediction) > 0:
            return self.training_notices
        if tree.cut_off is not None:
            advice = f"the cut-off of {percent(tree.cut_off, 1)} lies outside their probabilities."
        elif tree.focus is None:
            advice = "no other class wins a leaf. To rank them by another, make that the focus."
        else:
            advice = (
                f"no other class wins a leaf. They still rank the rows by “{tree.focus.label}”. "
                "To flag the riskiest, set the cost of a miss or a share of rows to act on."
            )
        return (*self.training_notices, f"Every rule predicts “{tree.outcome(0)}”, since {advice}")

    @cached_property
    def stepping(self) -> bool:
        return bool((self.tree.stop == Stop.PENDING).any())

    @property
    def is_resizable(self) -> bool:
        return self.source is not None and not (self.hand_edited or self.stepping)

    @property
    def sizes(self) -> np.ndarray:
        """The numbers of rules that the size slider offers, ascending."""
        if not self.is_resizable:
            return np.array([self.tree.leaf_count])
        return self.fit.sequence.sizes

    @cached_property
    def held_out(self) -> HeldOut | None:
        if self.folds is None:
            return None
        is_survey = self.source is not None and self.source.data.has_sampling_weights
        return HeldOut(self.folds, self.chosen_alpha, self.focus, is_survey)

    @cached_property
    def training_score(self) -> float:
        """Accuracy, or RMSE in regression; so are the other scores."""
        tree = self.tree
        return float(self._score(_training_errors(tree)[tree.column < 0].sum() / tree.rows[0]))

    @cached_property
    def estimate(self) -> Estimate | None:
        folds, held_out, tree = self.folds, self.held_out, self.tree
        if folds is None or held_out is None:
            return self.saved_estimate
        guesses = _guess(tree)
        if folds.periods is not None:  # a guess may not look ahead either
            guesses = np.concatenate(
                [np.full(len(fold.rows), _guess(fold.fit.sequence.tree)) for fold in folds.folds]
            )
        losses, guess_losses = (
            tree.errors(predicted, held_out.truth).astype(float)
            for predicted in (held_out.predicted, guesses)
        )
        is_regression = tree.schema.is_regression
        estimate = estimate_of(folds, held_out.evidence, losses, guess_losses, is_regression)
        is_constant = not is_regression and np.ptp(tree.prediction) == 0
        if tree.node_count == 1 or (is_constant and tree.prediction[0] == _guess(tree)):
            estimate = replace(estimate, beats_guessing=False)
        ranking = held_out.ranking()
        if ranking and tree.node_count == 1:
            ranking = replace(ranking, beats_guessing=False)
        return replace(estimate, ranking=ranking)

    @property
    def expected_score(self) -> float | None:
        return self.estimate.score if self.estimate else None

    @property
    def baseline(self) -> float:
        """The score of always guessing the commonest class or the mean, on the estimate's rows."""
        if self.estimate:
            return self.estimate.baseline
        tree = self.tree
        if tree.schema.is_regression:
            return float(self._score(tree.impurity[0]))
        return float(self._score((tree.rows[0] - tree.counts[0].max()) / tree.rows[0]))

    @cached_property
    def size_curve(self) -> SizeCurve | None:
        if not self.is_resizable:
            return None
        focus = self.focus and replace(self.focus, cut_off=self.tree.cut_off, share=None)
        sequence, full = self.fit.sequence, self.fit.sequence.tree.focused(focus)
        spread = np.geomspace(1, len(sequence.sizes), _MOST_CURVE_POINTS).round().astype(int) - 1
        steps = np.union1d(spread, np.searchsorted(sequence.sizes, [self.tree.leaf_count]))
        alphas = sequence.typical_alphas[steps]
        errors = _training_errors(full), _training_errors(full) * (full.column < 0)
        return SizeCurve(
            sequence.sizes[steps],
            self._score(sequence.curve(*errors, alphas) / full.rows[0]),
            None if self.folds is None else self._score(self.folds.curve(alphas, focus)),
        )

    def ready(self) -> Model:
        """Work out now, on the worker, what the window will ask for first."""
        tree = self.tree
        _ = tree.gain, tree.depth, tree.shape.preorder_rank, tree.used_inputs, self.sizes
        _ = self.training_score, self.estimate, self.pruning_check, self.source and self.sample.ends
        return self

    def _score(self, mean_loss: np.ndarray) -> np.ndarray:
        return score_of(mean_loss, self.tree.schema.is_regression)


def _guess(tree: Tree) -> np.ndarray:
    """The commonest class, or the mean."""
    return tree.prediction[0] if tree.schema.is_regression else tree.counts[0].argmax()


def _training_errors(tree: Tree) -> np.ndarray:
    """Each node's errors (or squared error) on its own rows, were it a leaf."""
    if tree.schema.is_regression:
        return tree.moments[:, 1]
    return tree.rows - tree.counts[np.arange(tree.node_count), tree.prediction]
