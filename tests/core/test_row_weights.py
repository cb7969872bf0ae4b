"""Row weights above the learner: reading them, dividing them among folds, and scoring by them."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference

from core.files.reading import read_table
from core.model import splitting
from core.model.datasets import dataset_of
from core.model.evaluation import evaluate
from core.model.settings import Method, Pruning, Settings, Validation
from core.model.training import train
from core.support.errors import GainwoodError
from core.table.column import Role
from core.tree.rules import RuleList, premise
from tests.core.learning_tables import table_of
from tests.core.trap_tables import true_score
from tests.core.weighted_tables import population, repeated, survey, weighted

WAYS = [
    Settings(),
    Settings(validation=Validation.HOLD_OUT),
    Settings(validation=Validation.SET_ASIDE),
    Settings(Method.CART, folds=3),
    Settings(Method.CUSTOM, pruning=Pruning.REDUCED_ERROR),
]


def rules_of(model):
    tree = model.tree
    return {
        (premise(rule.conditions), tree.outcome(rule.node), tree.rows[rule.node].item())
        for rule in RuleList(tree).each()
    }


@pytest.mark.parametrize("seed", range(20))
def test_whole_weights_give_the_tree_and_the_figures_of_repeated_rows(seed):
    random = np.random.default_rng(seed)
    regression, settings = seed % 4 == 3, WAYS[seed % len(WAYS)]
    frame = population(random, 120, 1.5, has_numbers=seed % 2, regression=regression)
    frame["w"] = random.integers(1, 5, len(frame))
    frame = frame.groupby(list(frame)[:-1], sort=False, as_index=False).w.sum()
    tables = weighted(frame), repeated(frame)
    if seed % 3 == 0:
        frame["t"] = np.arange(len(frame)) // 3
        tables = [each.with_role("t", Role.TIME) for each in (weighted(frame), repeated(frame))]
    ours, theirs = (train(table, settings) for table in tables)

    def figures(model):
        estimate, found = model.estimate, evaluate(model)
        details = (found.mae, found.r2) if regression else (found.auc, *found.confusion.ravel())
        check = model.pruning_check and model.pruning_check.score
        return [estimate.score, estimate.baseline, *estimate.interval, check or 0, *details]

    assert rules_of(ours) == rules_of(theirs)
    assert figures(ours) == pytest.approx(figures(theirs), nan_ok=True)
    assert ours.size_curve.validated == pytest.approx(theirs.size_curve.validated)
    assert (ours.estimate.method, ours.focus) == (theirs.estimate.method, theirs.focus)


@pytest.mark.parametrize("seed", range(4))
def test_small_whole_weights_of_equal_rows_give_that_tree_but_a_surveys_figure(seed):
    frame, new = survey(seed, 0.7, scale=5, is_whole=True, has_numbers=False)
    ours, theirs = (train(make(frame[:150])) for make in (weighted, repeated))
    (low, high), (their_low, their_high) = ours.estimate.interval, theirs.estimate.interval
    assert rules_of(ours) == rules_of(theirs)
    assert low <= true_score(ours, new) <= high and high - low > 2 * (their_high - their_low)


def test_the_ranking_is_that_of_repeated_rows():
    people = population(np.random.default_rng(0), 600, 1.5, has_numbers=False)
    frame = people.value_counts(sort=False).reset_index(name="w")
    ours, theirs = (
        train(table, Settings(focus="yes")).estimate.ranking
        for table in (weighted(frame), repeated(frame))
    )
    assert ours.rows == 600
    for name in "rate", "auc", "brier_skill", "captured":
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name))
    assert [each.rows for each in ours.calibration] == [each.rows for each in theirs.calibration]


def test_the_scale_of_survey_weights_changes_nothing():
    frame, _ = survey(1, 1.5)
    small, large = (train(weighted(frame.assign(w=frame.w * scale))) for scale in (2**-20, 2**20))
    assert small.tree.leaf_count == large.tree.leaf_count > 1
    assert small.estimate.interval == pytest.approx(large.estimate.interval)


@pytest.mark.parametrize("scale", [1, 5, 1000])
def test_a_survey_of_noise_is_no_better_than_guessing(scale):
    frame, new = survey(2, 0, scale=scale, is_whole=scale > 1)
    model = train(weighted(frame), Settings(Method.ID3))
    low, high = model.estimate.interval
    assert model.training_score == 1 and not model.estimate.beats_guessing
    assert low <= true_score(model, new) <= high


def test_a_few_rows_weighed_by_population_are_held_out_whole():
    random = np.random.default_rng(0)
    sizes = random.integers(10**5, 10**7, 40)
    frame = pd.DataFrame({"x": random.normal(size=40), "y": random.choice([*"ab"], 40), "w": sizes})
    assert not train(weighted(frame)).estimate.beats_guessing


def test_large_counts_are_known_by_their_name():
    frame = population(np.random.default_rng(0), 200, 1, has_numbers=False).assign(w=100)
    named = weighted(frame.rename(columns={"w": "count"})).with_role("count", Role.WEIGHT)
    assert dataset_of(weighted(frame)).has_sampling_weights
    assert not dataset_of(named).has_sampling_weights


def test_large_counts_stay_counts_when_one_of_their_categories_is_ignored():
    people = population(np.random.default_rng(0), 9000, 1, has_numbers=False)
    table = weighted(people.value_counts().reset_index(name="w")).with_role("r", Role.IGNORED)
    assert not dataset_of(table).has_sampling_weights


def test_a_test_files_rows_count_by_their_own_weights():
    (known, _), (new, _) = survey(3, 1.5), survey(4, 1.5)
    settings = Settings(validation=Validation.TEST_FILE)
    model = train(weighted(known), settings, test_table=weighted(new))
    held, found = model.held_out, evaluate(model)
    assert found.accuracy == pytest.approx(
        reference.accuracy_score(held.truth, held.predicted, sample_weight=new.w)
    )
    assert found.scores[0].auc == pytest.approx(
        reference.roc_auc_score(held.truth == 0, held.probabilities(0), sample_weight=new.w)
    )
    plain = train(weighted(known), settings, test_table=weighted(new.drop(columns="w")))
    assert plain.expected_score == pytest.approx(np.mean(held.truth == held.predicted))


def test_huge_counts_are_divided_in_bundles_and_none_is_lost(monkeypatch):
    monkeypatch.setattr(splitting, "_MOST_CASES", 1000)
    frame = pd.DataFrame({"x": [*"aabb"], "y": [*"pqpq"], "w": [9 * 10**9, 10**9, 7, 3 * 10**9]})
    model = train(weighted(frame), Settings(validation=Validation.FOLDS))
    assert evaluate(model).confusion.sum() == model.tree.rows[0] == frame.w.sum()
    assert model.expected_score == pytest.approx(12 / 13)


def with_weights(cells):
    return table_of(x=[*"abab"], w=cells, y=[*"pqpr"]).with_role("w", Role.WEIGHT)


def test_a_blank_weight_leaves_its_row_out_and_says_so():
    model = train(with_weights([2, 3, None, 0]))
    assert (model.tree.rows[0], model.tree.schema.classes) == (5, ("p", "q"))
    assert model.notices == ("1 row with a blank “w” was left out.",)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([1, -2, 1, -1], "row 2 of “w”, the weight “-2” is negative, as in 1 other row"),
        (["1", "2", "many", "1"], "row 3 of “w”, the weight “many” is not a number"),
        ([1, 1, 1, 1e200], "too extreme"),
        ([0, None, 0, 0], "all zero or blank"),
    ],
)
def test_a_bad_weight_is_named(cells, words):
    with pytest.raises(GainwoodError, match=words):
        dataset_of(with_weights(cells))


def test_a_table_of_counts_opens_as_one(shared):
    model = train(read_table(shared / "faults" / "counts.csv").table)
    assert (model.tree.schema.target.name, model.tree.rows[0]) == ("Survived", 2201)
    assert model.tree.question(0).name == "Sex" and model.expected_score > 0.77
