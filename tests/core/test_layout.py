from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.drawing.layout import Direction, tidy_layout
from core.support import progress

SIBLING_GAP, SUBTREE_GAP, LEVEL_GAP = 7, 11, 23
NEARLY = 1e-6


@st.composite
def sized_trees(draw):
    count = draw(st.integers(1, 70))
    reach = draw(st.sampled_from([2, 6, 70]))  # from stringy to bushy
    graph = nx.DiGraph()
    graph.add_node(0)
    for node in range(1, count):
        graph.add_edge(draw(st.integers(max(0, node - reach), node - 1)), node)
    side = st.integers(1, 200)
    return graph, {node: (draw(side), draw(side)) for node in graph}


def lay_out(graph, sizes, direction=Direction.TOP_DOWN, root=0):
    return tidy_layout(graph, root, sizes, direction, SIBLING_GAP, SUBTREE_GAP, LEVEL_GAP)


def assert_tidy(graph, sizes, positions):
    levels = list(nx.bfs_layers(graph, 0))
    start = 0
    for level in levels:
        for a, b in pairwise(level):
            gap = SIBLING_GAP if graph.pred[a].keys() == graph.pred[b].keys() else SUBTREE_GAP
            room = positions[b][0] - positions[a][0] - (sizes[a][0] + sizes[b][0]) / 2
            assert room >= gap - NEARLY
        assert all(abs(positions[n][1] - sizes[n][1] / 2 - start) < NEARLY for n in level)
        start += max(sizes[node][1] for node in level) + LEVEL_GAP
    for node in graph:
        if children := list(graph[node]):
            middle = (positions[children[0]][0] + positions[children[-1]][0]) / 2
            assert abs(positions[node][0] - middle) < NEARLY
    assert abs(min(positions[node][0] - sizes[node][0] / 2 for node in graph)) < NEARLY


@settings(max_examples=150, deadline=None)
@given(sized_trees())
def test_nodes_keep_their_order_never_overlap_and_parents_are_centred(case):
    assert_tidy(*case, lay_out(*case))


@settings(max_examples=40, deadline=None)
@given(sized_trees())
def test_left_to_right_is_top_down_turned(case):
    graph, sizes = case
    turned = lay_out(graph, {n: size[::-1] for n, size in sizes.items()}, Direction.LEFT_TO_RIGHT)
    assert {node: place[::-1] for node, place in turned.items()} == lay_out(graph, sizes)


@settings(max_examples=40, deadline=None)
@given(sized_trees(), st.data())
def test_a_subtree_looks_the_same_wherever_it_stands(case, data):
    graph, sizes = case
    top = data.draw(st.sampled_from(list(graph)))
    whole, alone = lay_out(graph, sizes), lay_out(graph, sizes, root=top)
    for node in alone:
        assert whole[node][0] - whole[top][0] == pytest.approx(alone[node][0] - alone[top][0])


def test_small_subtrees_between_large_ones_are_spread_evenly():
    graph = nx.DiGraph([(0, child) for child in (1, 2, 3, 4)])
    graph.add_edges_from((parent, (parent, child)) for parent in (1, 4) for child in range(9))
    positions = lay_out(graph, dict.fromkeys(graph, (10, 10)))
    steps = [positions[node + 1][0] - positions[node][0] for node in (1, 2, 3)]
    assert steps == pytest.approx([steps[0]] * 3)


def test_a_chain_5000_deep_with_a_leaf_at_each_step():
    graph = nx.DiGraph()
    for step in range(0, 10_000, 2):
        graph.add_edges_from([(step, step + 1), (step, step + 2)])
    sizes = {node: (40 + node % 7, 20) for node in graph}
    assert_tidy(graph, sizes, lay_out(graph, sizes))


@pytest.mark.parametrize("edges", [[(0, 1), (0, 2), (1, 2)], [(0, 1), (1, 0)]])
def test_a_graph_that_is_not_a_tree_is_refused(edges):
    graph = nx.DiGraph(edges)
    with pytest.raises(ValueError, match="not a tree"):
        lay_out(graph, dict.fromkeys(graph, (1, 1)))


def test_every_stage_of_a_layout_reports_its_progress(monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_REPORTS", 0)
    graph, shares = nx.balanced_tree(2, 6, nx.DiGraph), []
    sizes = dict.fromkeys(graph, (2, 1))
    tidy_layout(graph, 0, sizes, progress=lambda share, _: shares.append(share))
    assert all(0 <= later - earlier < 0.06 for earlier, later in pairwise([0, *shares, 1]))
