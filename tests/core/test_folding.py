import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.drawing.folding import MOST_BRANCHES, Folding, top_part
from core.id3.candidates import candidates
from core.model.settings import Method, Settings, Validation
from core.model.steering import make_leaf, split_node
from core.model.training import train
from core.table.table import Table

UNPRUNED = Settings(method=Method.ID3, validation=Validation.NONE)


def trained(names, rows):
    return train(Table.from_rows(names, [list(map(str, row)) for row in rows]), UNPRUNED)


@pytest.fixture(scope="module")
def model():
    random = np.random.default_rng(0)
    rows = [
        [*random.choice(list("pqr"), 2), *random.integers(9, size=2), random.choice(["y", "n"])]
        for _ in range(150)
    ]
    return trained(["a", "b", "c", "d", "target"], rows)


@pytest.fixture(scope="module")
def wide():
    rows = [[f"v{value}", "yn"[value % 2]] for value in range(70) for _ in range(3 + value // 10)]
    return trained(["shop", "target"], rows).tree


def shown(folding):
    nodes = [folding.root]
    for node in nodes:
        nodes += folding.shown_children(node)
    return set(nodes)


def below(tree, top):
    return {node for node in range(tree.node_count) if top in tree.path(node)}


def test_a_fold_hides_its_subtree_and_remembers_the_folds_inside(model):
    tree = model.tree
    child = tree.children(0)[0]
    folded = Folding.whole(tree).fold(child)
    assert shown(folded) == set(range(tree.node_count)) - below(tree, child) | {child}
    assert shown(folded.fold(0)) == {0}
    assert shown(folded.fold(0).unfold(0)) == shown(folded)


def test_unfolding_opens_one_level_of_a_large_subtree_and_all_of_a_small_one(model):
    tree = model.tree
    assert shown(Folding.to_depth(tree, 0).unfold(0)) == {0, *tree.children(0)}
    small = int(np.flatnonzero(tree.subtree_size == 7)[0])
    assert shown(Folding.to_depth(tree, 0, small).unfold(small)) == below(tree, small)


def test_depth_counts_from_the_subtree_in_focus(model):
    tree = model.tree
    assert shown(Folding.to_depth(tree, 2, 1)) == {n for n in below(tree, 1) if tree.depth[n] <= 3}


@settings(max_examples=30)
@given(st.data())
def test_unfolding_below_a_node_shows_its_subtree_and_nothing_else(model, data):
    tree = model.tree
    node = data.draw(st.integers(0, tree.node_count - 1))
    revealed = Folding.to_depth(tree, 0).reveal(node)
    assert set(tree.path(node)) <= shown(revealed)
    assert revealed.reveal(node) is revealed
    assert shown(revealed.unfold_below(node)) == shown(revealed) | below(tree, node)


def test_revealing_a_node_outside_the_focus_ends_the_focus(model):
    folding = Folding.to_depth(model.tree, 1, root=1).reveal(2)
    assert folding.root == 0
    assert {1, 2} <= shown(folding)


def test_a_wide_split_unfolds_its_largest_branches_first(wide):
    once = Folding.to_depth(wide, 0).unfold(0)
    visible = once.shown_children(0)
    hidden = [child for child in wide.children(0) if child not in visible]
    assert len(visible) == MOST_BRANCHES
    assert wide.rows[visible].min() > wide.rows[hidden].max()
    assert not once.unfold(0).is_folded(0)


@pytest.mark.parametrize("room", [6, 11, 25])
def test_the_top_part_fills_the_room_with_the_largest_nodes(model, room):
    tree = model.tree
    folding = top_part(tree, lambda folding: len(shown(folding)) <= room)
    assert room - 2 <= len(shown(folding)) <= room
    assert not folding.is_folded(0)
    assert not folding.is_folded(max(tree.children(0), key=lambda child: tree.rows[child]))


def test_the_top_part_has_some_of_the_root_s_branches_however_little_room_there_is(wide):
    assert len(shown(top_part(wide, lambda folding: False))) == 4
    assert len(shown(top_part(wide, lambda folding: len(shown(folding)) <= 9))) == 9


def test_folds_follow_their_nodes_when_the_numbers_change(model):
    tree = model.tree
    folding = Folding.to_depth(tree, 4).fold(2)
    steered = make_leaf(model, 1).tree
    expected = {steered.counterpart(tree, node) for node in shown(folding)}
    assert shown(folding.carried_to(steered)) == expected
    assert folding.carried_to(steered).is_folded(2)


def test_what_has_just_grown_is_unfolded_but_only_a_little(model):
    cut = make_leaf(model, 1)
    carried = Folding.to_depth(cut.tree, 1).carried_to(model.tree)
    assert not carried.is_folded(1)
    assert carried.is_folded(2)
    assert len(shown(carried)) < 25 < model.tree.subtree_size[1]


def test_a_folded_node_opens_when_it_is_given_another_question(model):
    steered = split_node(model, 1, candidates(model.sample, 1)[1].split).tree
    assert not Folding.to_depth(model.tree, 1).carried_to(steered).is_folded(1)


def test_a_focus_that_was_pruned_away_moves_to_what_is_left(model):
    deep = model.tree.children(1)[0]
    assert Folding.whole(model.tree, deep).carried_to(make_leaf(model, 1).tree).root == 1
