from dataclasses import replace

import pytest

from core.id3.losses import Loss, held_out_errors, held_out_losses, row_losses, training_losses
from core.id3.pruning import PruningSequence
from core.model.settings import Method, Pruning, Settings, Validation, Weighting
from core.model.training import resize, train
from core.support.errors import GainwoodError
from tests.core.learning_tables import assert_counts_are_true, noisy_table

FULL = Settings(Method.CUSTOM, validation=Validation.NONE)


def least_cost(tree, losses, alpha, node=0):
    below = sum(least_cost(tree, losses, alpha, child) for child in tree.children(node))
    return losses[node] + alpha if tree.is_leaf(node) else min(losses[node] + alpha, below)


@pytest.mark.parametrize(
    ("loss", "regression"), [*((loss, False) for loss in Loss), (Loss.ERRORS, True)]
)
def test_every_tree_of_the_sequence_has_the_least_cost(loss, regression):
    for seed in range(4):
        model = train(noisy_table(120, seed, regression), FULL)
        tree = model.tree
        sequence = PruningSequence(tree, loss)
        assert (sequence.sizes[0], sequence.sizes[-1]) == (1, tree.leaf_count)
        assert [sequence.at(a).leaf_count for a in sequence.typical_alphas] == list(sequence.sizes)
        for alpha in 0.01, 0.3, 0.9, 2.5, 40:
            pruned = sequence.at(alpha)
            losses = training_losses(tree, loss)
            cost = (losses[sequence.kept(alpha)][pruned.column < 0] + alpha).sum()
            assert cost == pytest.approx(least_cost(tree, losses, alpha))
            assert_counts_are_true(replace(model.sample, tree=pruned))


@pytest.mark.parametrize("regression", [False, True])
def test_curves_equal_pruning_and_predicting(regression):
    settings = Settings(Method.CUSTOM, weighting=Weighting.BALANCED)
    model = train(noisy_table(150, regression=regression), settings)
    fold = model.folds.folds[0]
    sequence, alphas = fold.fit.sequence, fold.fit.sequence.typical_alphas
    errors = sequence.curve(*held_out_errors(sequence.tree, fold.ends, fold.truth), alphas)
    briers = sequence.curve(*held_out_losses(sequence.tree, fold.ends, fold.truth), alphas)
    for alpha, error, brier in zip(alphas, errors, briers, strict=True):
        tree = sequence.at(alpha)
        ends = model.sample.data.route(tree, fold.rows)
        misses = tree.prediction[ends] - fold.truth
        assert error == pytest.approx((misses**2 if regression else misses != 0).sum())
        assert brier == pytest.approx(row_losses(tree, ends, fold.truth).sum())


def test_the_slider_moves_the_tree_and_its_figures_and_comes_back():
    model = train(noisy_table(600))
    for most in 1, 2, 8, 10_000:
        assert resize(model, most).tree.leaf_count == max(model.sizes[model.sizes <= most])
    root = resize(model, 1)
    assert root.expected_score == pytest.approx(root.baseline, abs=0.05)
    assert resize(root, model.tree.leaf_count).expected_score == model.expected_score
    curve = model.size_curve
    assert curve.training[curve.rules == model.tree.leaf_count] == pytest.approx(
        model.training_score
    )
    assert curve.validated.max() > curve.validated[-1]


@pytest.mark.parametrize("pruning", list(Pruning)[1:])
@pytest.mark.parametrize("regression", [False, True])
def test_each_pruning_shrinks_a_noisy_tree(pruning, regression):
    table = noisy_table(500, regression=regression)
    if regression and pruning is Pruning.PESSIMISTIC:
        with pytest.raises(GainwoodError, match="is for classes"):
            train(table, Settings(Method.CUSTOM, pruning=pruning))
        return
    model = train(table, Settings(Method.CUSTOM, pruning=pruning))
    assert 1 < model.tree.leaf_count < train(table, FULL).tree.leaf_count * 0.7
    assert (model.expected_score < model.baseline) == regression
    assert model.held_out.within(model.sample, 0).all()
