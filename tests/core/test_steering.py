import json

import numpy as np
import pytest

from core import id3
from core.id3.candidates import Split, candidates, measure_split
from core.model.methods import plan_for
from core.model.settings import Branching, Criterion, Method, Settings, Validation
from core.model.steering import grow_from, make_leaf, next_step, split_node, start_steps
from core.model.training import resize, train
from core.project.model_record import load_training, store_training
from core.support.errors import GainwoodError
from core.support.progress import silent
from core.tree.conditions import describe
from core.tree.tree import Stop
from tests.core.learning_tables import assert_counts_are_true, noisy_table, random_columns, table_of


def outline(tree):
    return [
        ([describe(condition) for condition in tree.conditions(node)], tree.outcome(node))
        for node in range(tree.node_count)
    ]


def reopened(model):
    arrays = {}
    facts = json.loads(json.dumps(store_training(model, arrays)))
    return load_training(model.table, None, facts, arrays, silent)


@pytest.mark.parametrize(
    "settings",
    [
        *(Settings(method) for method in (Method.AUTO, Method.ID3, Method.C45, Method.CART)),
        Settings(Method.CUSTOM, Criterion.GINI, branching=Branching.TWO_WAY, max_depth=2),
    ],
)
def test_steps_end_in_the_tree_that_the_method_grows(settings):
    for seed in range(12):
        model = start_steps(table_of(**random_columns(seed)), settings)
        while step := next_step(model):
            model = step[0]
        assert model.recipe == plan_for(model.sample.data, settings).recipe
        whole = id3.fit(model.sample.data, model.recipe)
        assert outline(model.tree) == outline(whole)
        assert np.array_equal(model.tree.stop, whole.stop)
        assert not model.hand_edited


def test_random_steering_keeps_a_sound_tree():
    for seed in range(15):
        random = np.random.default_rng(seed)
        model = train(table_of(**random_columns(seed)))
        for _ in range(6):
            node = int(random.integers(model.tree.node_count))
            found, action = candidates(model.sample, node), random.integers(3)
            if action == 0 and found:
                model = split_node(model, node, found[-1].split)
                assert model.tree.gain[node] == pytest.approx(found[-1].gain, abs=1e-9)
            else:
                model = make_leaf(model, node) if action == 1 else grow_from(model, node)
            tree = model.tree
            assert_counts_are_true(model.sample)
            assert outline(reopened(model).tree) == outline(tree)


def test_a_split_of_ones_own_drops_the_validated_figure():
    model = train(noisy_table(300))
    edited = split_node(model, 0, Split(0, threshold=0.25))
    assert describe(edited.tree.condition(1)) == "size ≤ 0.25"
    assert edited.expected_score is None and edited.size_curve is None
    assert [c.threshold for c in candidates(edited.sample, 0) if c.chosen] == [0.25]
    assert measure_split(model.sample, 0, Split(0, threshold=0.25)).gain == edited.tree.gain[0]
    assert 2 < grow_from(edited, 1).tree.leaf_count < 12
    assert make_leaf(edited, 0).tree.stop.tolist() == [Stop.BY_HAND]


def test_values_left_out_of_ones_groups_share_a_branch():
    model = train(table_of(x=["a", "b", "c", None], y=list("nyny")))
    tree = split_node(model, 0, Split(0, groups=((0, 2),))).tree
    assert [describe(tree.condition(n)) for n in (1, 2)] == ["x is a or c", "x = b or blank"]
    with pytest.raises(GainwoodError, match="does not divide"):
        split_node(model, 0, Split(0, groups=((0, 1, 2, -1),)))


@pytest.mark.parametrize("validation", list(Validation))
@pytest.mark.parametrize("regression", [False, True])
def test_a_model_is_stored_whole(validation, regression):
    table, test = (noisy_table(200, seed, regression) for seed in (0, 1))
    model = resize(train(table, Settings(validation=validation), test_table=test), 5)
    again = reopened(model)
    assert outline(again.tree) == outline(model.tree)
    assert (again.settings, again.expected_score) == (model.settings, model.expected_score)
    assert np.array_equal(again.sizes, model.sizes)


def test_a_damaged_record_gives_a_model_or_is_refused():
    model, random, refused = train(noisy_table(120)), np.random.default_rng(0), 0
    facts = store_training(model, arrays := {})
    for name in [name for name in arrays if not name.startswith(("fold1", "fold2"))] * 3:
        damaged = arrays[name].copy()
        if len(damaged):
            damaged[random.integers(len(damaged))] = random.choice([-7, 0, 3, 10**6]).astype(
                damaged.dtype
            )
        try:
            tree = load_training(model.table, None, facts, {**arrays, name: damaged}, silent).tree
            assert tree.rows[tree.column < 0].sum() == tree.rows[0]
        except (ValueError, IndexError):
            refused += 1
    assert refused > 20


def test_splitting_on_a_candidate_keeps_its_blanks_where_the_minimum_put_them():
    table = table_of(x=[1, 2, 2, 2, None, None], y=list("abbbbb"))
    model = train(table, Settings(Method.CUSTOM, min_leaf_rows=3))
    (candidate,) = candidates(model.sample, 0)
    assert split_node(model, 0, candidate.split).tree.rows.tolist() == [6, 3, 3]


def test_growing_keeps_what_was_decided_by_hand():
    model = split_node(train(noisy_table(600)), 0, Split(2, threshold=0.25))
    grown = grow_from(make_leaf(grow_from(model, 1), 1), 0)
    assert (grown.tree.question(0).name, grown.tree.threshold[0]) == ("noise", 0.25)
    assert grown.tree.is_leaf(1) and not grown.tree.is_leaf(2)
    assert_counts_are_true(grown.sample)
