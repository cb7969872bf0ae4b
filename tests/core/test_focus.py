from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from core.id3.candidates import candidates
from core.model.evaluation import evaluate
from core.model.methods import as_custom
from core.model.ranking import ranking_of
from core.model.settings import NO_FOCUS, Branching, Method, Settings, Weighting
from core.model.steering import grow_from, make_leaf
from core.model.training import refocus, resize, train
from core.project import Project, load_project, load_tree, save_project
from core.support.errors import GainwoodError
from core.tree.rules import RuleList
from tests.core.learning_tables import noisy_table, table_of


@cache
def claims(rows=3000, seed=0):
    """About one row in nine is bad, and no leaf has a majority of them."""
    random = np.random.default_rng(seed)
    calls, load = random.poisson(2, rows), random.normal(size=rows).round(2)
    chance = 0.02 + 0.2 * (calls > 3) + 0.16 * (load > 0.3)
    y = np.where(random.random(rows) < chance, "bad", "good")
    return table_of(calls=calls, load=load, kind=random.choice(list("pqr"), rows), y=y)


@pytest.fixture(scope="module")
def model():
    return train(claims())


def test_the_default_focus_is_a_clear_minority_of_enough_rows(model):
    def focus(bad, good, method=Method.AUTO):
        table = table_of(x=np.arange(bad + good) % 7, y=["bad"] * bad + ["good"] * good)
        return train(table, Settings(method)).tree.focus

    assert model.tree.focus.label == focus(15, 45, Method.ID3).label == "bad"
    assert focus(27, 33) is focus(5, 40) is focus(5, 40, Method.ID3) is None
    assert refocus(model, Settings(focus=NO_FOCUS)).estimate.ranking is None
    assert train(noisy_table(100, regression=True)).tree.focus is None


def test_automatic_keeps_questions_that_only_change_the_risk(model):
    tree, ranking = model.tree, model.estimate.ranking
    assert {"calls", "load"} <= {feature.name for feature in tree.asked}
    assert tree.leaf_count <= 10 and "still rank the rows by “bad”" in model.notices[0]
    assert ranking.auc > 0.72 and ranking.brier_skill > 0.05 and ranking.beats_guessing
    assert model.estimate.verdict == "No better than guessing, but the ranking is of use"
    assert ranking.auc == pytest.approx(evaluate(model).scores[tree.focus.index].auc)


def test_noise_with_a_minority_is_no_better_than_guessing():
    random = np.random.default_rng(1)
    for _ in range(4):
        a, b = random.normal(size=(2, 1500)).round(2)
        found = train(table_of(a=a, b=b, y=np.where(random.random(1500) < 0.2, "p", "q")))
        assert found.tree.leaf_count == 1 and found.estimate.verdict == "No better than guessing"


def test_probabilities_are_shrunk_toward_the_parent_and_rates_are_not(model):
    tree = model.tree
    pooled = tree.counts[1:] + tree.shrinkage * tree.probabilities[tree.parent[1:]]
    assert tree.shrinkage > 0 and tree.probabilities.max() < 1
    assert tree.probabilities[1:] == pytest.approx(pooled / pooled.sum(axis=1, keepdims=True))
    assert tree.rates == pytest.approx(tree.counts[:, tree.focus.index] / tree.rows)


def test_costs_move_predictions_and_the_confusion_matrix_but_not_the_tree(model):
    costly = refocus(model, Settings(miss_cost=9))
    tree, bad = costly.tree, costly.tree.focus.index
    assert tree.shape is model.tree.shape and tree.cut_off == 0.1
    assert ((tree.prediction == bad) == (tree.probabilities[:, bad] >= 0.1)).all()
    before, after = evaluate(model).confusion, evaluate(costly).confusion
    assert after[:, bad].sum() == (costly.held_out.probabilities(bad) >= 0.1).sum() > 500
    assert 9 * after[bad, 1 - bad] + after[1 - bad, bad] < 9 * before[bad, 1 - bad]
    assert costly.estimate == train(claims(), Settings(miss_cost=9)).estimate


@pytest.mark.parametrize("share", [0.01, 0.15, 0.5, 1])
def test_a_share_takes_the_nearest_whole_rules_at_every_size(model, share):
    for each in model, resize(model, 3), make_leaf(model, 2):
        tree = refocus(each, Settings(act_share=share)).tree
        leaves = np.flatnonzero(tree.column < 0)
        leaves = leaves[np.argsort(-tree.probabilities[leaves, tree.focus.index])]
        taken = np.abs(np.cumsum(tree.rows[leaves]) / tree.rows[0] - share).argmin()
        flagged = tree.prediction[leaves] == tree.focus.index
        assert flagged.tolist() == [place <= taken for place in range(len(leaves))]


def test_costs_do_not_outlive_their_class():
    tree = train(claims(300), Settings(focus="left", miss_cost=9)).tree
    assert (tree.focus.label, tree.cut_off) == ("bad", None)


def test_under_the_cut_off_the_likeliest_other_class_is_predicted():
    table = table_of(x=list("ppppppqqqq"), y=list("aaabbcaaaa"))
    tree = train(table, Settings(Method.ID3, focus="a", false_alarm_cost=3)).tree
    assert [tree.outcome(node) for node in (1, 2)] == ["b", "a"]


@pytest.mark.parametrize(
    "wrong",
    [{"focus": "Bad"}, {"miss_cost": 0}, {"act_share": 20}, {"act_share": 0.2, "miss_cost": 2}],
)
def test_a_wrong_focus_or_cut_off_is_refused(model, wrong):
    with pytest.raises(GainwoodError):
        refocus(model, Settings(**wrong))


@pytest.mark.parametrize("merged", [False, True])
def test_rules_are_ranked_by_their_observed_rate_whatever_the_weights(merged):
    tree = train(claims(), Settings(weighting=Weighting.BALANCED)).tree
    listed = RuleList(tree, merged, fallbacks=False)
    rules, total = list(listed.each(only=listed.ranked)), tree.counts[0, tree.focus.index]
    assert 2 <= len(rules) <= 10 and (rules[0].outcome, rules[-1].outcome) == ("bad", "good")
    assert rules[0].confidence == pytest.approx(rules[0].focus_rows / rules[0].rows)
    assert (np.diff([rule.rate for rule in rules]) <= 0).all()
    captured = np.cumsum([rule.focus_rows for rule in rules]) / total
    assert [rule.cumulative_capture for rule in rules] == pytest.approx(captured)
    assert captured[-1] == rules[-1].cumulative_coverage == 1


def test_tied_rows_count_in_proportion_in_any_order():
    random = np.random.default_rng(0)
    scores = random.choice([0.1, 0.3, 0.6], 1000, p=[0.6, 0.3, 0.1])
    positive = random.random(1000) < scores
    ranking, order = ranking_of("a", "y", positive, scores, [1000]), np.argsort(positive)
    assert ranking.captured == ranking_of("a", "y", positive[order], scores[order], [1000]).captured
    assert ranking.auc == pytest.approx(roc_auc_score(positive, scores))
    top, middle = scores == 0.6, scores == 0.3
    expected = positive[top].sum() + (200 - top.sum()) * positive[middle].mean()
    assert ranking.capture(0.2) == pytest.approx(expected / positive.sum())
    bands = ranking.gains_table()
    assert sum(band.rows * band.rate for band in bands) == pytest.approx(positive.sum())
    assert [each.observed for each in ranking.calibration][1:] == pytest.approx(
        [positive[middle].mean(), positive[top].mean()]
    )


def test_a_perfect_ranking_stays_perfect_over_unlike_folds():
    positive = np.concatenate([np.arange(50) < 2, np.arange(50) < 18])
    ranking = ranking_of("yes", "left", positive, positive * 0.9, [50, 50])
    assert ranking.auc == 1
    assert ranking.headline == "The riskiest 20% of rows hold 100% of “left = yes”"


def test_a_project_keeps_the_cut_off_and_the_ranking_even_when_out_of_date(model, tmp_path):
    model, path = refocus(model, Settings(act_share=0.3)), tmp_path / "p.gainwood"
    for table in model.table, claims(100):
        save_project(Project(table, model.settings, model), path)
        for loaded in load_project(path).model, load_tree(path)[0]:
            assert loaded.estimate == model.estimate
            assert (loaded.tree.probabilities == model.tree.probabilities).all()
            assert (loaded.tree.prediction == model.tree.prediction).all()
    assert refocus(loaded, Settings(act_share=0.5)).estimate is None


def test_a_version_1_project_has_no_focus_or_shrinkage():
    tree = load_project(Path(__file__).with_name("version1.gainwood")).model.tree
    assert (tree.focus, tree.shrinkage) == (None, 0)


def test_regrowing_a_node_gives_about_what_training_did(model):
    node = int(model.tree.subtree_size[1:].argmax()) + 1
    regrown = grow_from(make_leaf(model, node), node).tree
    assert abs(regrown.leaf_count - model.tree.leaf_count) <= 1
    assert (regrown.focus, regrown.shrinkage) == (model.tree.focus, model.tree.shrinkage)


def test_limits_apply_within_automatic():
    found = train(noisy_table(1500), Settings(max_depth=2, min_leaf_rows=120))
    assert found.description.startswith("Automatic")
    assert 1 <= found.tree.depth.max() <= 2 and found.tree.rows.min() >= 120


def test_custom_starts_from_the_method_in_use(model):
    custom = as_custom(model.settings, model)
    grown = train(claims(), custom).fit.sequence.tree
    assert (custom.method, custom.branching) == (Method.CUSTOM, Branching.TWO_WAY)
    assert grown.rows[:7].tolist() == model.fit.sequence.tree.rows[:7].tolist()
    assert as_custom(replace(custom, method=Method.ID3), None) == Settings(Method.CUSTOM)


def test_whole_numbers_get_whole_thresholds_in_automatic_only(model):
    def thresholds(found):
        return {each.column.name: each.threshold for each in candidates(found.sample, 0)}

    tree = model.tree
    assert set(tree.threshold[tree.column == 0] % 1) == {0} and thresholds(model)["calls"] == 3
    assert thresholds(model)["load"] % 1
    assert thresholds(train(claims(), Settings(Method.CUSTOM, max_depth=1)))["calls"] == 3.5


def test_a_small_table_may_ask_blank_or_not():
    table = table_of(x=[3, 1, 4, 9, 5, None, None], y=list("aaaaabb"))
    assert train(table).tree.threshold[0] == np.inf


def test_many_classes_that_one_category_decides_are_all_learnt():
    codes = np.random.default_rng(0).integers(500, size=1200)
    labels = np.char.add("v", codes.astype(str))
    table = table_of(
        kind=labels, x=np.arange(1200) * 7 % 101, y=np.char.add("c", (codes % 40).astype(str))
    )
    automatic, textbook = (train(table, Settings(method)) for method in (Method.AUTO, Method.ID3))
    assert automatic.tree.leaf_count == 40
    assert automatic.expected_score >= textbook.expected_score - 0.01 > 0.7
