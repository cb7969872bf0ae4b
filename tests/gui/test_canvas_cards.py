"""What the cards say, and that nothing overlaps."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSizeF

from core.drawing.folding import Folding
from core.drawing.layout import Direction
from core.files.reading import read_table
from core.model.settings import Branching, Method, Settings, Validation
from core.model.steering import make_leaf, next_step, start_steps
from core.model.training import train
from core.tree.graph import to_networkx
from gui.canvas.card import CardStyle, Detail
from gui.canvas.card_factory import CardFactory
from gui.canvas.diagram import arrange
from gui.canvas.edge_painter import EdgePainter
from gui.canvas.first_view import first_view
from gui.canvas.matching import matching_nodes
from gui.canvas.text_metrics import text_width
from tests.gui import canvas_trees
from tests.gui.canvas_trees import UNPRUNED

ROOM = QSizeF(700, 330)
GROUPED = Settings(method=Method.CUSTOM, branching=Branching.TWO_WAY, validation=Validation.NONE)
CASES = {
    "noisy": (canvas_trees.noisy, UNPRUNED),
    "40 branches": (canvas_trees.wide, UNPRUNED),
    "long groups": (lambda: canvas_trees.wide(classes=2), GROUPED),
    "hostile": (canvas_trees.hostile, UNPRUNED),
    "regression": (canvas_trees.prices, UNPRUNED),
    "one leaf": (canvas_trees.one_leaf, UNPRUNED),
}


def deck_of(case):
    table, settings = CASES[case]
    return CardFactory(train(table(), settings).tree)


def card(cards, node, detail=Detail.FULL):
    graph = to_networkx(cards.tree)
    return cards.card(node, cards.add(graph, node)[0], detail)


def texts(cards, node, detail=Detail.FULL):
    return [line.text for line in card(cards, node, detail).lines]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("direction", Direction)
def test_no_card_or_stub_overlaps_another_and_all_text_is_inside_its_card(case, direction):
    cards = deck_of(case)
    diagrams = (
        first_view(cards, direction, ROOM),
        arrange(cards, Folding.to_depth(cards.tree, 4), direction),
    )
    for diagram in diagrams:
        shapes = [(box, diagram.rect(box)) for box in range(len(diagram.node))]
        shapes += [(box, diagram.handle(box)) for box, _ in shapes if diagram.is_folded(box)]
        assert all(diagram.bounds.contains(rect) for _, rect in shapes)
        assert not any(a != b and r.intersects(s) for (a, r), (b, s) in combinations(shapes, 2))
        for node in diagram.shown_nodes():
            rect = diagram.rect(diagram.boxes[node])
            for detail in (Detail.FULL, Detail.BRIEF, Detail.TITLE):
                top = 0
                for line in cards.card(node, rect.width(), detail).lines:
                    assert text_width(line.text, line.face) <= rect.width() - 12
                    assert line.baseline - 0.8 * line.face.pixels >= top
                    top = line.baseline + 0.2 * line.face.pixels
                assert top <= rect.height()


@pytest.mark.parametrize("case", ["noisy", "regression"])
def test_figures_and_thresholds_are_never_shortened(case):
    cards = deck_of(case)
    assert not any(
        "…" in text for node in range(cards.tree.node_count) for text in texts(cards, node)
    )


def test_the_watermelon_cards_read_as_in_the_book(open_example):
    cards = CardFactory(open_example("watermelon").model.tree)
    assert texts(cards, 0) == ["all rows", "texture?", "17 rows · H 0.998", "gain 0.381"]
    assert texts(cards, 1) == ["clear", "root?", "9 rows · H 0.764", "gain 0.458"]
    assert texts(cards, 3) == ["blurry", "no", "3 rows · H 0.000"]
    assert texts(cards, 1, Detail.BRIEF) == ["clear", "root?", "gain 0.458"]
    yes, no = card(cards, 1).segments
    assert yes.width / no.width == pytest.approx(7 / 2)
    looks = {
        int(cards.tree.rows[n]): card(cards, n).style for n in np.flatnonzero(~cards.is_question)
    }
    assert (looks[0], looks[1], looks[5]) == (CardStyle.EMPTY, CardStyle.UNSURE, CardStyle.LEAF)


def test_regression_cards_show_means_and_take_their_colour_from_them():
    cards = deck_of("regression")
    tree = cards.tree
    assert texts(cards, 0)[2] == f"120 rows · mean {tree.prediction[0]:,.0f}"
    assert texts(cards, 0)[3] == f"explains {tree.gain[0] / tree.impurity[0]:.0%}"
    tones = cards.tones[np.argsort(tree.prediction)]
    assert (np.diff(tones) >= 0).all()
    assert (tones[0], tones[-1]) == (0, 24)


def test_steered_and_pending_nodes_can_be_told_apart(open_example):
    model = open_example("watermelon").model
    by_hand = CardFactory(make_leaf(model, 1).tree)
    assert [card(by_hand, node).by_hand for node in (1, 2)] == [True, False]
    stepped = CardFactory(next_step(start_steps(model.table, model.settings))[0].tree)
    assert [card(stepped, n).style for n in (1, 2, 3)] == [
        CardStyle.PENDING,
        CardStyle.PENDING,
        CardStyle.LEAF,
    ]


def test_long_text_is_shortened_on_the_card_and_whole_in_its_description():
    cards = deck_of("long groups")
    labels = cards.tree.condition(1).labels
    assert texts(cards, 1)[0].endswith(f" +{len(labels) - 1} more")
    assert all(label in cards.description(1) for label in labels)
    wide = deck_of("40 branches")
    assert len({texts(wide, node)[0] for node in wide.tree.children(0)}) == 40


def test_a_wide_split_opens_with_its_largest_branches_and_a_count_of_the_rest():
    diagram = first_view(deck_of("40 branches"), Direction.TOP_DOWN, ROOM)
    shown = diagram.shown_nodes()[1:]
    assert set(diagram.tree.rows[shown]) == {10}
    assert diagram.stub_text(len(diagram.node) - 1) == f"+{40 - len(shown)} branches"
    assert diagram.share[1:].sum() == pytest.approx(1)


def test_only_the_edges_in_sight_are_drawn_of_a_wide_split():
    cards = deck_of("40 branches")
    diagram = arrange(cards, Folding.whole(cards.tree), Direction.TOP_DOWN)
    area = QRectF(diagram.bounds.center().x() - 300, 0, 600, 400)
    edges = EdgePainter(diagram)
    ends = edges.end_across[edges.crossing(area)]
    assert len(ends) <= 6
    assert ends.min() < area.left() < area.right() < ends.max()


def test_every_textbook_tree_opens_whole(shared):
    for path in sorted((shared / "textbook").glob("*.csv")):
        tree = train(read_table(path).table, UNPRUNED).tree
        diagram = first_view(CardFactory(tree), Direction.TOP_DOWN, ROOM)
        assert len(diagram.shown_nodes()) == tree.node_count, path.name


def test_search_finds_columns_values_classes_and_thresholds():
    tree = deck_of("noisy").tree
    nodes = range(tree.node_count)

    def found(query):
        return np.flatnonzero(matching_nodes(tree, query)).tolist()

    assert found("SIZE") == [n for n in nodes if tree.column[n] == 1]
    assert found("gree") == [
        n for n in nodes if getattr(tree.condition(n), "labels", 0) == ("green",)
    ]
    assert found("yes") == [n for n in nodes if tree.is_leaf(n) and tree.outcome(n) == "yes"]
    asks = int(np.flatnonzero(tree.column == 2)[0])
    assert set(tree.children(asks)) <= set(found(f"{tree.threshold[asks]:g}"))
    assert found(".*") == []
