import numpy as np
import pytest

from core.id3.candidates import candidate_table, candidates, stability, threshold_curve
from core.model import fitting
from core.model.column_gains import column_gains
from core.model.datasets import route_table
from core.model.settings import Method, Settings, Task, Validation, Weighting
from core.model.training import train
from core.support.errors import GainwoodError
from core.support.progress import Cancelled
from core.table.table import Table
from tests.core.learning_tables import noisy_table, random_columns, table_of


def with_chance(rows, seed, chance):
    random = np.random.default_rng(seed)
    a, b, c = random.normal(size=(3, rows)).round(2)
    kind = random.choice(list("pqrst"), rows)
    return table_of(a=a, b=b, c=c, kind=kind, y=np.where(random.random(rows) < chance(a), "y", "n"))


def test_automatic_finds_a_small_tree_on_the_columns_that_matter():
    model = train(noisy_table(1500))
    gained = model.tree.gain * model.tree.rows
    assert gained[model.tree.column > 1].sum() < 0.03 * gained.sum()
    assert model.tree.leaf_count <= 12
    fresh = noisy_table(5000, seed=1)
    predicted = np.array(model.tree.schema.classes)[
        model.tree.prediction[route_table(model.tree, fresh)]
    ]
    accuracy = np.mean(predicted == np.array(fresh.target.labels)[fresh.target.values])
    assert model.expected_score == pytest.approx(accuracy, abs=0.025)


def test_automatic_is_the_textbook_under_fifty_rows():
    assert "49 rows are too few" in train(noisy_table(49)).description
    assert train(noisy_table(50)).description.startswith("Automatic")


def test_noise_gives_a_bare_root_and_an_honest_estimate():
    models = [train(with_chance(300, seed, lambda _: 0.5)) for seed in range(12)]
    bare = [model for model in models if model.tree.leaf_count == 1]
    assert len(bare) >= 11
    assert all("Nothing in this table predicts “y”" in model.notices[0] for model in bare)
    assert np.mean([model.expected_score for model in models]) == pytest.approx(0.5, abs=0.025)


def test_a_rare_class_with_signal_keeps_its_question():
    for seed in range(5):
        model = train(with_chance(2000, seed, lambda a: np.where(a > 1.2, 0.2, 0.03)))
        assert model.tree.question(0).name == "a"
        assert model.tree.leaf_count <= 8
        assert "Every rule predicts “n”" in model.notices[0] or np.ptp(model.tree.prediction)


def test_no_tree_that_scores_a_row_or_tunes_for_it_has_seen_it(monkeypatch):
    calls, choose = [], fitting.choose_pruning
    monkeypatch.setattr(fitting, "choose_pruning", lambda *a: calls.append(a) or choose(*a))
    rows_of, grow = {}, fitting.grow

    def noted(encoding, recipe, mask, *others):
        tree = grow(encoding, recipe, mask, *others)
        rows_of[tree.shape] = encoding.rows if mask is None else encoding.rows[mask]
        return tree

    monkeypatch.setattr(fitting, "grow", noted)
    folds = train(noisy_table(200)).folds.folds
    assert sorted(np.concatenate([fold.rows for fold in folds])) == list(range(200))
    for fold, (tree, trials, *_) in zip(folds, calls[1:], strict=True):
        for seen in tree, *(trial.tree for trial in trials):
            assert not np.isin(fold.rows, rows_of[seen.shape]).any()
        assert sum(len(trial.truth) for trial in trials) == tree.rows[0]


def test_a_column_that_gives_the_answer_away_is_named():
    table = with_chance(400, 0, lambda a: a > 0.3)
    assert "“a” alone predicts" in train(table).notices[0]
    assert train(noisy_table(400)).notices == ()


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"x": [1, 2, 3], "y": list("aaa")}, "same in every row"),
        ({"y": list("aba")}, "No column is an input"),
        ({"y": list("ab") * 100}, "No column is an input"),
        ({"x": [1, 1, 1], "y": list("aba")}, "No input varies"),
        ({"x": [1, 2], "y": ["a", None]}, "1 row with a blank “y” was left out"),
    ],
)
def test_degenerate_tables_give_one_leaf_and_say_why(columns, words):
    model = train(table_of(**columns))
    assert model.tree.node_count == 1
    assert words in model.notices[0]
    assert candidates(model.sample, 0) == []
    assert model.size_curve.rules.tolist() == [1]


def test_what_cannot_be_learnt_gets_a_plain_message():
    with pytest.raises(GainwoodError, match="no rows"):
        train(Table.from_rows(["x", "y"], []))
    with pytest.raises(GainwoodError, match="blank in every row"):
        train(table_of(x=[1], y=[None]))
    with pytest.raises(GainwoodError, match="at least 2 folds"):
        train(noisy_table(20), Settings(folds=1))


def test_numbers_are_classes_or_a_quantity_as_the_user_says():
    table = table_of(x=[1, 2, 3, 4], y=[1, 1, 0, 0.5])
    assert train(table, Settings(task=Task.CLASSES)).tree.schema.classes == ("1", "0", "0.5")
    assert train(table, Settings(task=Task.NUMBER)).tree.prediction[0] == 0.625


def test_a_large_offset_does_not_blur_a_regression():
    y = [1e12 + step for step in (0, 0, 1, 1)]
    tree = train(table_of(x=[1, 2, 3, 4], y=y), Settings(task=Task.NUMBER)).tree
    assert (tree.impurity.tolist(), tree.gain[0]) == ([0.25, 0, 0], 0.25)


def test_balanced_weights_even_the_root():
    table = with_chance(300, 0, lambda a: 0.1)
    tree = train(table, Settings(Method.CUSTOM, weighting=Weighting.BALANCED)).tree
    assert tree.weighted_counts[0] == pytest.approx([150, 150])
    assert tree.shares_at(0) == pytest.approx(tree.counts[0] / 300)


def test_a_test_file_is_scored_by_the_tree_itself():
    test = table_of(x=["p", "q", "q", "q", "p"], y=["a", "b", "a", "a", None])
    settings = Settings(validation=Validation.TEST_FILE)
    model = train(table_of(x=list("ppq"), y=list("aab")), settings, test_table=test)
    assert model.expected_score == 0.5
    assert model.held_out.within(model.sample, 2).tolist() == [False, True, True, True]


def test_a_hold_out_takes_its_share_of_every_class():
    table = with_chance(1000, 0, lambda a: 0.1)
    model = train(table, Settings(validation=Validation.HOLD_OUT, hold_out=0.3))
    assert np.bincount(model.held_out.truth) == pytest.approx(model.tree.counts[0] * 0.3, abs=1)


def test_training_is_repeatable_and_can_be_cancelled():
    table, shares = noisy_table(400), []
    first, again = train(table, progress=lambda share, _: shares.append(share)), train(table)
    assert np.array_equal(first.held_out.predicted, again.held_out.predicted)
    assert shares[-1] == max(shares) == 1

    def cancel(share, _):
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        train(table, progress=cancel)


@pytest.mark.parametrize("regression", [False, True])
def test_the_panel_the_export_and_the_tree_agree(regression):
    tables = [table_of(**random_columns(seed, regression)) for seed in range(25)]
    for table in [*tables, noisy_table(300, regression=regression)]:
        model = train(table, Settings(task=Task.NUMBER))
        tree, everything = model.tree, candidate_table(model.sample)
        for node in range(tree.node_count):
            found = candidates(model.sample, node)
            here = everything.node == node
            names = [tree.schema.inputs[column].name for column in everything.column[here]]
            gains = dict(zip(names, everything.gain[here], strict=True))
            assert gains == pytest.approx({c.column.name: c.gain for c in found})
            if node == 0:
                listed, _ = column_gains(table, model.settings)
                scale = tree.impurity[0] if tree.schema.is_regression else 1
                listed = {name: gain * scale for name, gain in listed.items()}
                assert listed == pytest.approx(dict.fromkeys(listed, 0) | gains)
            if not tree.is_leaf(node):
                assert found[0].chosen
                assert found[0].gain == pytest.approx(tree.gain[node], abs=1e-9)
            for candidate in found[:3]:
                after = sum(b.rows * b.impurity for b in candidate.branches) / tree.rows[node]
                assert tree.impurity[node] - after == pytest.approx(candidate.gain, abs=1e-9)


@pytest.mark.parametrize("regression", [False, True])
def test_the_gain_curve_peaks_at_the_candidate(regression):
    model = train(noisy_table(3000, regression=regression))
    size = next(c for c in candidates(model.sample, 0) if c.column.name == "size")
    thresholds, gains = threshold_curve(model.sample, 0, 0)
    assert (thresholds[gains.argmax()], gains.max()) == pytest.approx((size.threshold, size.gain))


def test_stability_tells_a_clear_choice_from_a_lucky_one():
    assert (
        stability(train(with_chance(300, 0, lambda a: 0.1 + 0.8 * (a > 0))).sample, 0, seed=0) == 1
    )
    assert (
        stability(train(with_chance(300, 0, lambda a: 0.5), Settings(Method.ID3)).sample, 0, seed=0)
        < 0.8
    )
