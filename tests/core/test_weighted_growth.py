"""Whole weights give the tree of the repeated rows. Of survey weights, only the ratios count."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from core.id3.candidates import candidate_table, candidates, stability, threshold_curve
from core.model.pruned import cuts_of
from core.model.settings import (
    Branching,
    Criterion,
    Method,
    Pruning,
    Settings,
    Task,
    Validation,
    Weighting,
)
from core.model.steering import grow_from, make_leaf, next_step, split_node, start_steps
from core.model.training import train
from core.table.column import Column, Role
from core.table.table import Table
from tests.core.learning_tables import (
    assert_counts_are_true,
    noisy_table,
    random_columns,
    table_of,
)

PLAIN = Settings(validation=Validation.NONE, task=Task.NUMBER)


def weighted(table, weights):
    column = Column.from_text("w", [str(weight) for weight in weights.tolist()], role=Role.WEIGHT)
    return Table((*table.columns, column))


def both_ways(table, seed, most=6):
    counts = np.random.default_rng(seed).integers(1, most, table.row_count)
    return weighted(table, counts), table.take(np.repeat(np.arange(table.row_count), counts))


def assert_same_tree(tree, other, scale=1):
    for name in (
        "parent",
        "column",
        "threshold",
        "takes_blank",
        "stop",
        "member_node",
        "member_code",
    ):
        np.testing.assert_array_equal(getattr(tree.shape, name), getattr(other.shape, name), name)
    np.testing.assert_allclose(tree.rows, other.rows * scale, rtol=1e-8)
    np.testing.assert_allclose(tree.counts, other.counts * scale, rtol=1e-8)
    np.testing.assert_allclose(tree.gain, other.gain, atol=1e-8)
    np.testing.assert_allclose(tree.prediction, other.prediction, atol=1e-8)


def random_settings(seed, criterion, branching):
    random = np.random.default_rng(seed)
    return replace(
        PLAIN,
        method=Method.CUSTOM,
        criterion=criterion or Criterion.GAIN,
        branching=branching,
        charge=random.random() < 0.5,
        min_leaf_rows=int(random.choice([1, 1, 3, 7])),
        min_gain=random.choice([0, 0, 0.1]),
        weighting=Weighting.BALANCED if random.random() < 0.3 else Weighting.NONE,
        pruning=[Pruning.NONE, Pruning.ERRORS, Pruning.GINI, Pruning.PESSIMISTIC][
            random.integers(4 if criterion else 3)
        ],
        alpha=0.77,
    )


@pytest.mark.usefixtures("engine")
@pytest.mark.parametrize(
    ("criterion", "branching"), list(itertools.product([*Criterion, None], Branching))
)
def test_whole_weights_grow_the_tree_of_the_repeated_rows(criterion, branching):
    for seed in range(20):
        tables = both_ways(table_of(**random_columns(seed, regression=criterion is None)), seed)
        settings = random_settings(seed, criterion, branching)
        counted, repeated = (train(table, settings).tree for table in tables)
        assert_same_tree(counted, repeated)
        assert counted.rows.dtype.kind == "i"


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize(
    "settings",
    [
        *(replace(PLAIN, method=method) for method in Method),
        *(replace(PLAIN, method=Method.CUSTOM, pruning=pruning) for pruning in Pruning),
    ],
    ids=lambda settings: f"{settings.method}-{settings.pruning}",
)
def test_whole_weights_are_tuned_and_pruned_as_repeated_rows(settings, regression):
    if regression and (settings.method is Method.C45 or settings.pruning is Pruning.PESSIMISTIC):
        settings = replace(PLAIN, max_depth=3)  # those are for classes alone
    for seed in range(3):
        for table in (
            noisy_table(90, seed, regression),
            table_of(**random_columns(seed, regression)),
        ):
            assert_same_tree(*(train(each, settings).tree for each in both_ways(table, seed)))


def test_a_few_rows_of_large_counts_are_tuned_as_the_people_they_count():
    cells = np.array(list(itertools.product("abcd", "pq", "rs", "ny")))
    is_likely = (cells[:, 3] == "y") == ((cells[:, 0] < "c") & (cells[:, 1] == "p"))
    counts = np.random.default_rng(0).poisson(np.where(is_likely, 110, 28))
    table = table_of(**dict(zip(["deck", "sex", "age", "y"], cells.T, strict=True)))
    model = train(weighted(table, counts))
    assert model.method.startswith("Automatic") and model.tree.leaf_count == 3
    assert_same_tree(model.tree, train(table.take(np.repeat(np.arange(32), counts))).tree)


@pytest.mark.parametrize("regression", [False, True])
def test_the_panel_and_steering_count_as_the_repeated_rows_do(regression):
    settings = replace(PLAIN, method=Method.CUSTOM, charge=True, min_leaf_rows=4)
    tables = both_ways(noisy_table(60, regression=regression), 0)

    def figures(table):
        model = train(table, settings)
        found, everything = candidates(model.sample, 1), candidate_table(model.sample)
        edited = grow_from(split_node(make_leaf(model, 2), 1, found[-1].split), 1)
        assert_counts_are_true(edited.sample)
        return [
            [(each.gain, each.charge, each.split_info, each.branches[0].rows) for each in found],
            everything.gain,
            threshold_curve(model.sample, 0, 0),
            edited.tree.rows,
            next_step(start_steps(table, settings))[0].tree.rows,
        ]

    for mine, theirs in zip(*map(figures, tables), strict=True):
        np.testing.assert_allclose(mine, theirs, atol=1e-9)


def test_a_question_about_many_counted_people_is_stable():
    table = table_of(a=list("ppqq"), b=list("rsrs"), y=list("nyyy"))
    model = train(weighted(table, np.array([500, 100, 400, 500])), Settings(Method.ID3))
    assert stability(model.sample, 0, seed=0) == 1


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("method", [Method.AUTO, Method.ID3, Method.C45, Method.CART])
def test_only_the_ratios_of_survey_weights_matter(method, regression):
    table = noisy_table(300, regression=regression and method is not Method.C45)
    weights = np.random.default_rng(0).lognormal(0, 0.6, 300).round(3)
    settings = replace(PLAIN, method=method)
    tree = train(weighted(table, weights), settings).tree
    assert tree.rows[0] == pytest.approx(weights.sum())
    for scale in 1e-4, 777.7:
        model = train(weighted(table, weights * scale), settings)
        assert_same_tree(model.tree, tree, scale)
        assert method is Method.ID3 or cuts_of(model).tree.node_count == tree.node_count
    if method is Method.AUTO:  # these are whole, and yet no counts
        assert_same_tree(train(weighted(table, np.rint(weights * 1000)), settings).tree, tree, 1000)


def test_fractions_that_add_up_alike_tie():
    table = table_of(x=list("aaa"), y=list("nyy"))
    tree = train(weighted(table, np.array([0.3, 0.1, 0.2])), Settings(Method.ID3)).tree
    assert (tree.counts[0].tolist(), tree.outcome(0)) == ([0.3, 0.3], "n")


@pytest.mark.usefixtures("engine")
@pytest.mark.parametrize("criterion", [Criterion.GAIN, Criterion.GINI])
def test_passing_over_hopeless_cuts_loses_none(criterion):
    for seed in range(4):
        random = np.random.default_rng(seed)
        a, b = random.integers(4000, size=(2, 2100))
        classes = (random.random(2100) * (2 + seed % 3) + a * b / 16e6).astype(int) % (2 + seed % 3)
        blanks = [None if seed % 2 and number < 200 else int(number) for number in b]
        table = table_of(a=a, b=blanks, y=classes.astype(str))
        settings = replace(random_settings(seed, criterion, Branching.TWO_WAY), max_depth=5)
        settings = replace(settings, pruning=Pruning.NONE, min_gain=0)
        assert_same_tree(*(train(each, settings).tree for each in both_ways(table, seed, 4)))


@pytest.mark.parametrize("regression", [False, True])
def test_weights_of_wildly_different_sizes_give_a_sound_tree(regression):
    for seed in range(30):
        table = table_of(**random_columns(seed, regression, most_rows=120))
        weights = np.random.default_rng(seed).lognormal(0, 8, table.row_count)
        sample = train(weighted(table, weights), replace(PLAIN, method=Method.ID3)).sample
        assert (sample.tree.column[sample.ends] < 0).all()
        assert sample.tree.rows[0] == pytest.approx(weights.sum())
        assert np.array_equal(sample.tree.rows > 0, sample.tree.shape.count_rows(sample.ends) > 0)
