"""The canvas in a lecture: the textbook style, ghosts, two trees, and low or large views."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSizeF

import gainwood
from core.drawing.folding import Folding
from core.drawing.layout import Direction
from core.model.pruned import cuts_of
from core.model.settings import Criterion, Method, Pruning, Settings, Validation
from core.model.training import train
from gui.canvas.camera import LEAST_READABLE
from gui.canvas.card import Detail, Look
from gui.canvas.card_factory import CardFactory, CardOptions
from gui.canvas.diagram import arrange
from gui.canvas.edge_painter import EdgePainter
from gui.canvas.image_dialog import ImageDialog, clipboard_options
from gui.document.snapshots import Comparison
from main import main
from resources import EXAMPLES
from tests.gui import canvas_trees, test_canvas_pane
from tests.gui.test_canvas_cards import CASES, texts
from tests.gui.test_canvas_pane import click, in_sight, pixel

pane, show = test_canvas_pane.pane, test_canvas_pane.show
MELONS = next(each.path for each in EXAMPLES if each.path.name == "watermelon.csv")
AS_IN_THE_BOOK = Settings(
    method=Method.CUSTOM,
    validation=Validation.NONE,
    pruning=Pruning.REDUCED_ERROR,
    pruning_rows=(3, 4, 7, 8, 10, 11, 12),
    tie_order=("navel",),
)


def assert_apart(rects):
    assert not any(a.intersects(b) for a, b in combinations(rects, 2))


@pytest.mark.parametrize(
    ("criterion", "figures"),
    [
        (Criterion.GINI, ["17 rows · Gini 0.498", "decrease 0.221"]),
        (Criterion.GAIN_RATIO, ["17 rows · H 0.998", "gain ratio 0.263"]),
    ],
)
def test_cards_and_images_follow_the_criterion(
    pane, show, open_example, criterion, figures, tmp_path
):
    show(open_example("watermelon").table, Settings(method=Method.ID3, criterion=criterion))
    assert texts(pane.view.diagram.cards, 0)[2:] == figures
    gainwood.fit(MELONS, method="id3", criterion=criterion.value, ignore="ID").export(
        tmp_path / "tree.svg"
    )
    assert set(figures) <= svg_texts(tmp_path / "tree.svg")


def svg_texts(path):
    return {each.text for each in ElementTree.parse(path).iter() if each.tag.endswith("text")}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("direction", Direction)
@pytest.mark.parametrize("uncut", [False, True])
def test_no_label_on_an_edge_covers_another_or_a_card(case, direction, uncut):
    table, settings = CASES[case]
    cards = CardFactory(train(table(), settings).tree, CardOptions(None, uncut, Look.TEXTBOOK))
    diagram = arrange(cards, Folding.to_depth(cards.tree, 3), direction, QSizeF(100, 100))
    edges, rects = EdgePainter(diagram), [diagram.rect(box) for box in range(len(diagram.node))]
    for box in np.flatnonzero(diagram.is_card)[1:].tolist():
        _, width, height = cards.label(diagram.node.item(box))
        rects.append(
            QRectF(-width / 2, -height / 2, width, height).translated(edges.label_centre(box))
        )
    assert_apart(rects)
    assert all(map(diagram.bounds.contains, rects))


def test_the_textbook_style_reaches_every_way_to_an_image(pane, open_example, settle, tmp_path):
    document = open_example("watermelon")
    pane.commands.textbook.trigger()
    cards = pane.view.diagram.cards
    assert texts(cards, 1) == ["root?", "[7 yes, 2 no]"]
    assert [line.text for line in cards.label(1).lines] == ["clear"]
    dialog = ImageDialog(pane, document.model, "svg", pane.arranger)
    settle(document)
    assert dialog.options().textbook
    assert dialog.options().figures == []
    assert clipboard_options(pane, pane.arranger, document.model).textbook

    by_command, by_library = tmp_path / "command.svg", tmp_path / "library.svg"
    assert main(["train", str(MELONS), "-o", str(by_command), "--textbook-style"]) == 0
    gainwood.fit(MELONS, ignore="ID").export(by_library, textbook_style=True)
    for path in by_command, by_library:
        assert {"[8 yes, 9 no]", "[0 yes, 3 no]", "blurry"} <= svg_texts(path)


def test_ghosts_hang_from_the_pruned_leaves_and_select_them(
    pane, show, open_example, settle, qtbot
):
    document = open_example("watermelon")
    tree = show(document.table, AS_IN_THE_BOOK)
    assert not pane.view.diagram.ghosts
    pane.commands.pruned.trigger()
    pane.commands.overview.trigger()  # overtakes the layout with the ghosts
    settle(document)
    diagram = pane.view.diagram
    assert len(diagram.node) == cuts_of(document.model).unpruned.node_count
    assert pane.shown_nodes() == list(range(tree.node_count))
    assert_apart(map(diagram.rect, range(len(diagram.node))))
    box, ghost = next(iter(diagram.ghosts.items()))
    assert ghost.words == ("color = green", "yes")
    click(qtbot, pane, pane.view.to_pixel(diagram.rect(box).center()))
    assert tree.condition(document.selected_node).labels == ("sunken",)
    document.set_shows_pruned(False)
    settle(document)
    assert not pane.view.diagram.ghosts
    assert not pane.commands.pruned.isChecked()


def test_a_large_tree_has_few_ghosts():
    chosen = Settings(Method.CART, validation=Validation.NONE, alpha=1.0)
    model = train(canvas_trees.noisy(2000), chosen)
    cards = CardFactory(model.tree, CardOptions(unpruned=cuts_of(model).unpruned))
    diagram = arrange(cards, Folding.whole(model.tree), Direction.TOP_DOWN)
    assert cards.options.unpruned.node_count - model.tree.node_count > 400
    assert 0 < len(diagram.ghosts) <= 120


def test_two_trees_are_named_and_marked_where_they_part(pane, open_example, settle):
    document = open_example("watermelon")
    other = train(document.table, Settings(method=Method.ID3, criterion=Criterion.GAIN_RATIO))
    document.set_comparison(Comparison(other, "<b>Ratio", "Gain", ((1, 1),)))
    settle(document)
    beside = pane.compared
    assert (beside.first_name.text(), beside.name.text()) == (
        "Gain · 9 rules",
        "<b>Ratio · 9 rules",
    )
    assert beside.view.diagram.tree is other.tree
    for view in pane.view, beside.view:
        assert [view.diagram.node[box] for box in view.highlights.differing] == [1]
    pane.commands.textbook.trigger()
    assert beside.view.diagram.cards.look is Look.TEXTBOOK
    beside.next_difference.click()
    assert document.selected_node == 1
    beside.close_button.click()
    assert document.compared is None
    assert not (
        beside.isVisible() or beside.first_name.isVisible() or pane.view.highlights.differing
    )


def test_a_low_canvas_keeps_the_answers_readable(pane, open_example, qtbot):
    tree = open_example("watermelon").model.tree
    pane.resize(780, 280)
    qtbot.waitUntil(lambda: pane.view.diagram.cards.look is Look.SLIM)
    assert all(in_sight(pane, node) for node in range(tree.node_count))
    assert pane.view.zoom >= 0.7
    assert texts(pane.view.diagram.cards, 1, pane.view.detail) == ["clear", "root?"]
    pane.resize(780, 90)
    assert pane.view.zoom >= LEAST_READABLE
    assert in_sight(pane, 0)
    pane.resize(780, 620)
    qtbot.waitUntil(lambda: pane.view.diagram.cards.look is Look.FULL)


def test_a_presentation_draws_the_tree_larger(pane, show, document):
    show(canvas_trees.noisy())
    zoom = pane.view.zoom
    document.set_presenting(True)
    assert pane.view.zoom > 1.2 * zoom
    assert pane.view.detail is Detail.FULL
    document.set_presenting(False)
    assert pane.view.zoom == zoom


def test_the_pointer_is_shared_with_other_views(pane, open_example, qtbot):
    document = open_example("watermelon")
    qtbot.mouseMove(pane.view.viewport(), pixel(pane, 2).toPoint())
    assert document.hovered_node == 2
    document.hover_node(3)
    assert pane.view.highlights.echoed == pane.view.diagram.boxes[3]
