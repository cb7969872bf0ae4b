"""The rows that are held out, and the figure that comes of them."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from core.files.frames import table_from_frame
from core.model.copies import find_copies
from core.model.datasets import dataset_of
from core.model.metrics import student_95
from core.model.settings import Method, Pruning, Settings, Validation
from core.model.splitting import Splitter
from core.model.steering import grow_from, make_leaf, next_step, scored_on, start_steps
from core.model.training import resize, train
from core.table.column import Role
from tests.core import trap_tables
from tests.core.learning_tables import noisy_table, table_of
from tests.core.trap_tables import true_score

ASIDE = Settings(validation=Validation.SET_ASIDE)


def every_partition(table):
    splitter = Splitter(table, dataset_of(table), seed=0)
    outer = [*splitter.folds(5, splitter.everything), *splitter.hold_out(0.2)]
    inner = [
        each
        for learnt, _ in outer
        for each in (*splitter.trials(learnt), *splitter.hold_out_of(learnt, 1 / 3))
    ]
    assert len(outer) == 6 and len(inner) >= 18
    return outer + inner


def test_copies_stay_on_one_side():
    trap = trap_tables.copies(0)
    rows = trap.known.groupby([name for name in trap.known if name != "id"]).ngroup().to_numpy()
    for learnt, held in every_partition(trap.table):
        assert not np.isin(rows[held], rows[learnt]).any()


def test_held_out_rows_are_later_and_of_other_groups():
    trap = trap_tables.dated_visits(0)
    people, dates = trap.known.iloc[:, 0], trap.known.visit_date
    for learnt, held in every_partition(trap.table):
        assert not people[held].isin(people[learnt]).any()
        assert dates[learnt].max() < dates[held].min()


def test_the_parts_of_a_date_order_the_rows_together():
    dates = pd.Series(pd.date_range("2020-07-01", periods=700)).sample(frac=1, random_state=0)
    parts = {"day": dates.dt.day, "month": dates.dt.strftime("%b"), "year": dates.dt.year}
    table = table_from_frame(pd.DataFrame(parts).assign(y=list("ab") * 350))
    for learnt, held in every_partition(table):
        assert dates[learnt].max() < dates[held].min()


def test_groups_that_share_a_copy_are_held_out_together():
    x = np.tile(np.arange(100) / 7, 2)
    table = table_of(who=np.arange(200) // 2, x=x, y=x * 3).with_role("who", Role.GROUP)
    units = Splitter(table, dataset_of(table), seed=0).units
    assert units.tolist() == (np.arange(200) % 100 // 2).tolist()


@pytest.mark.parametrize(("columns", "values"), [(2, 2), (4, 3), (8, 2), (3, 12)])
def test_rows_of_a_few_categories_repeat_by_nature(columns, values):
    draws = np.random.default_rng(0).binomial(values - 1, 0.3, (columns, 2000))
    inputs = {f"x{n}": np.char.add("v", draw.astype(str)) for n, draw in enumerate(draws)}
    table = table_of(**inputs, y=np.where(draws[0] > draws[1], "a", "b"))
    assert find_copies(dataset_of(table)) is None


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize(
    ("kind", "words"),
    [
        (trap_tables.copies, "no copy of"),
        (trap_tables.visits, "it has not seen"),
        (trap_tables.drift, "on the latest"),
    ],
)
def test_the_figure_comes_true_and_signal_is_told_from_noise(kind, words, regression):
    for strength in 0, 2:
        trap = kind(2, strength, regression)
        model = train(trap.table)
        low, high = model.estimate.interval
        assert words in model.estimate.scope
        assert low <= true_score(model, trap.new) <= high
        assert model.estimate.beats_guessing == bool(strength)
        assert [feature.name for feature in model.tree.asked].count("signal") == bool(strength)


def test_reduced_error_pruning_is_not_fooled_by_groups():
    table = trap_tables.visits(1).table
    settings = Settings(Method.CUSTOM, pruning=Pruning.REDUCED_ERROR)
    people = table.columns[0].values
    learnt = np.isin(np.arange(len(people)), train(table, settings).fit.rows)
    assert 0.5 < learnt.mean() < 0.8 and not np.isin(people[learnt], people[~learnt]).any()


def test_a_series_that_does_not_drift_keeps_a_narrow_interval():
    frame = noisy_table(4000).to_frame().assign(date=pd.date_range("2010-01-01", periods=4000))
    estimate = train(table_from_frame(frame).with_target("y")).estimate
    assert estimate.scope == "on the latest 50%"
    assert np.ptp(estimate.interval) < 0.08


def test_independent_rows_get_the_textbook_intervals():
    estimate = train(noisy_table(400)).estimate
    wilson = stats.binomtest(round(estimate.score * 400), 400).proportion_ci(method="wilson")
    assert estimate.interval == pytest.approx(tuple(wilson))
    for freedom in 2, 5, 30:
        assert student_95(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.02)


@pytest.mark.parametrize(("groups", "words"), [(1, "too few to hold any out"), (3, "is rough")])
def test_too_few_groups_are_said_to_be(groups, words):
    frame = noisy_table(120).to_frame().assign(site=np.arange(120) % groups)
    model = train(table_from_frame(frame).with_target("y").with_role("site", Role.GROUP))
    assert words in model.notices[-1]
    assert (model.estimate is None) == (groups == 1)
    assert model.tree.leaf_count > 1


@pytest.mark.parametrize("filled", [lambda n: n * 1.5, lambda n: f"reason {n % 9}"])
@pytest.mark.parametrize("rows", [24, 60, 150])
def test_a_column_whose_blankness_gives_the_answer_away_is_named(rows, filled):
    y = ["left", "stayed", "stayed"] * (rows // 3)
    why = [filled(n) if each == "left" else None for n, each in enumerate(y)]
    table = table_of(x=np.random.default_rng(0).random(rows), why=why, y=y)
    assert "Whether “why” is blank" in train(table).notices[0]


def test_a_leak_is_named_in_a_small_table_but_a_trait_of_a_group_is_not():
    x = np.random.default_rng(0).random(40).round(3)
    assert "“x” alone predicts" in train(table_of(x=x, y=np.where(x > 0.5, "a", "b"))).notices[0]
    person = np.arange(200) // 5
    table = table_of(who=person, x=x[person], y=np.where(person % 2, "a", "b"))
    assert train(table.with_role("who", Role.GROUP), Settings(Method.ID3)).notices == ()


def test_rows_set_aside_score_every_change_and_are_never_learnt_from():
    table = noisy_table(500)
    model = train(table, ASIDE)
    held = model.held_out.rows
    assert (len(held), model.tree.rows[0]) == (100, 400)
    new = table.to_frame().iloc[held]
    bare, stepped = make_leaf(model, 0), next_step(start_steps(table, ASIDE))[0]
    for changed in model, resize(model, 2), make_leaf(model, 1), bare, grow_from(bare, 0), stepped:
        assert not np.isin(changed.rows_at(0), held).any()
        assert changed.estimate.score == pytest.approx(true_score(changed, new))
    assert model.estimate.beats_guessing and not bare.estimate.beats_guessing


def test_a_test_file_scores_a_tree_changed_before_or_after_it_was_chosen():
    table, test = noisy_table(300), noisy_table(200, seed=1)
    before = make_leaf(train(table, Settings(validation=Validation.TEST_FILE), test_table=test), 1)
    after = scored_on(make_leaf(train(table), 1), test)
    assert before.estimate == after.estimate
    assert after.estimate.score == pytest.approx(true_score(after, test.to_frame()))
    assert after.description == "Edited by hand"


def wages_with_one_fortune(rows, seed):
    random = np.random.default_rng(seed)
    years = random.uniform(8, 20, rows).round(3)
    wage = 60 * years + random.normal(0, 100, rows)
    wage[random.integers(rows)] = 30_000
    return table_from_frame(pd.DataFrame({"years": years, "wage": wage}))


@pytest.mark.parametrize("seed", range(6))
def test_guessing_is_scored_on_the_rows_that_the_tree_is(seed):
    model = train(wages_with_one_fortune(2000, seed), Settings(validation=Validation.HOLD_OUT))
    truth = model.held_out.truth
    guessing = np.sqrt(np.mean((truth - model.tree.prediction[0]) ** 2))
    assert model.baseline == pytest.approx(guessing)


def test_every_row_tests_a_regression_tree_of_twenty_thousand():
    model = train(wages_with_one_fortune(20_000, 0), Settings())
    assert model.estimate.method == "5-fold cross-validation"
    assert model.expected_score == pytest.approx(model.training_score, rel=0.05)
    assert model.expected_score < model.baseline
