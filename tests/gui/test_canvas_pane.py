"""The canvas as a user drives it."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QHelpEvent, QTextDocument, QWheelEvent
from PySide6.QtWidgets import QApplication, QColorDialog, QGraphicsView, QMenu, QToolTip

from core.model.settings import Settings
from gui.canvas.card import Detail
from gui.canvas.pane import CanvasPane
from gui.style.theme import DARK, theme
from tests.gui import canvas_trees

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


@pytest.fixture
def pane(document, qtbot):
    pane = CanvasPane(document)
    qtbot.addWidget(pane)
    pane.resize(860, 500)
    pane.show()
    pane.activateWindow()
    qtbot.waitActive(pane)
    return pane


@pytest.fixture
def show(pane, document, settle):
    def show(table, settings=canvas_trees.UNPRUNED):
        document.load(table)
        document.set_settings(settings)
        document.train()
        settle(document)
        pane.view.setFocus()
        return document.model.tree

    return show


def pixel(pane, node):
    diagram = pane.view.diagram
    return pane.view.to_pixel(diagram.rect(diagram.boxes[node]).center())


def in_sight(pane, node):
    diagram = pane.view.diagram
    return node in diagram.boxes and pane.view.in_sight().contains(
        diagram.rect(diagram.boxes[node])
    )


def click(qtbot, pane, place):
    qtbot.mouseClick(pane.view.viewport(), LEFT, pos=place.toPoint())


def click_handle(qtbot, pane, node):
    diagram = pane.view.diagram
    click(qtbot, pane, pane.view.to_pixel(diagram.handle(diagram.boxes[node]).center()))


def folded_node(pane):
    diagram = pane.view.diagram
    return next(n for n in diagram.shown_nodes() if diagram.is_folded(diagram.boxes[n]))


def near(a, b):
    return (a - b).manhattanLength() <= 2


def pixels_of(pane, colour):
    pane.view.animation.stop()
    image = pane.view.viewport().grab().toImage()
    return int((np.frombuffer(image.constBits(), np.uint32) == QColor(colour).rgba()).sum())


def menu_on(pane, node):
    place = pixel(pane, node).toPoint()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place)
    QApplication.sendEvent(pane.view.viewport(), event)
    menu = next(menu for menu in pane.view.findChildren(QMenu) if menu.isVisible())
    actions = {action.iconText(): action for action in menu.actions()}
    menu.close()
    return actions


def test_it_says_what_to_do_until_there_is_a_tree_and_again_after(pane, document, open_example):
    assert pane.findChild(QGraphicsView, "canvas") is pane.view
    assert pane.empty.isVisible()
    assert not any(action.isEnabled() for action in pane.menu_actions if action)
    open_example("watermelon")
    assert not pane.empty.isVisible()
    assert all(in_sight(pane, node) for node in range(14))
    assert not pane.minimap.isVisible()
    open_example("tennis", train=False)
    assert pane.empty.isVisible()
    assert "Train" in pane.empty.hint.text()
    assert not pane.view.scene().items()


def test_a_big_tree_opens_readable_with_the_rest_counted_in_stubs(pane, show):
    tree = show(canvas_trees.noisy())
    diagram, shown = pane.view.diagram, pane.shown_nodes()
    assert pane.view.detail is Detail.FULL
    assert set(tree.children(0)) < set(shown)
    assert all(in_sight(pane, node) for node in shown)
    stubs = [diagram.stub_text(box) for box in range(len(shown)) if diagram.is_folded(box)]
    assert len(shown) + sum(int(stub.split()[0]) for stub in stubs) == tree.node_count


def test_a_larger_window_shows_more_until_the_user_takes_over(pane, show, qtbot):
    show(canvas_trees.noisy())
    before = len(pane.shown_nodes())
    pane.resize(1500, 900)
    qtbot.waitUntil(lambda: len(pane.shown_nodes()) > before)
    pane.commands.depths[0].trigger()
    pane.resize(860, 500)
    qtbot.wait(200)
    assert len(pane.shown_nodes()) == 4


def test_clicking_a_node_selects_it_and_filters_the_table(pane, document, open_example, qtbot):
    open_example("watermelon")
    click(qtbot, pane, pixel(pane, 1))
    assert document.selected_node == 1
    assert len(document.row_filter.rows) == 9
    assert "texture = clear" in pane.view.accessibleDescription()


@pytest.mark.parametrize("sideways", [False, True])
def test_the_node_under_the_pointer_stays_put_as_it_unfolds_and_folds(pane, show, qtbot, sideways):
    tree = show(canvas_trees.noisy())
    if sideways:
        pane.commands.left_to_right.trigger()
    node, before = folded_node(pane), pane.shown_nodes()
    place = pixel(pane, node)
    click_handle(qtbot, pane, node)
    assert set(tree.children(node)) < set(pane.shown_nodes())
    assert near(pixel(pane, node), place)
    click_handle(qtbot, pane, node)
    assert pane.shown_nodes() == before
    assert near(pixel(pane, node), place)


def test_unfolding_all_holds_the_node_under_the_pointer(pane, show, document, qtbot, settle):
    tree = show(canvas_trees.noisy(1200))
    place = pixel(pane, 2)
    qtbot.mouseMove(pane.view.viewport(), place.toPoint())
    pane.commands.unfold_all.trigger()
    assert document.jobs.titled  # too many nodes for the interface thread
    settle(document)
    assert len(pane.shown_nodes()) == tree.node_count
    assert near(pixel(pane, 2), place)
    assert pane.minimap.isVisible()


def test_far_out_a_wide_tree_keeps_its_depth_and_can_be_clicked(
    pane, show, document, qtbot, settle
):
    tree = show(canvas_trees.noisy(1200))
    pane.commands.unfold_all.trigger()
    settle(document)
    drawn = pane.view.transform().mapRect(pane.view.bounds)
    assert pane.view.detail is Detail.BLOCK
    assert drawn.width() <= pane.view.width()
    assert drawn.height() > 0.8 * pane.view.height()
    assert all(pixels_of(pane, colour) > 500 for colour in document.class_colours)
    click(qtbot, pane, pixel(pane, tree.children(0)[1]))
    assert document.selected_node == tree.children(0)[1]


def test_the_wheel_zooms_at_the_pointer_and_a_drag_pans(pane, document, open_example, qtbot):
    open_example("watermelon")
    view, place, zoom = pane.view, pixel(pane, 2), pane.view.zoom
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    turn = QWheelEvent(
        place, place, QPoint(), QPoint(0, 360), *none, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(view.viewport(), turn)
    assert view.zoom > 1.5 * zoom
    assert near(pixel(pane, 2), place)
    assert near(QPointF(view.mapFromScene(view.to_scene(place))), place)
    qtbot.mousePress(view.viewport(), LEFT, pos=place.toPoint())
    qtbot.mouseMove(view.viewport(), place.toPoint() + QPoint(-90, 40))
    qtbot.mouseRelease(view.viewport(), LEFT, pos=place.toPoint() + QPoint(-90, 40))
    assert near(pixel(pane, 2), place + QPointF(-90, 40))
    assert document.selected_node == 0
    view.pan(QPointF(1e6, 1e6))
    assert view.in_sight().intersects(view.bounds)
    pane.commands.fit.trigger()
    assert view.zoom == zoom


def test_the_minimap_moves_the_view(pane, open_example, qtbot):
    open_example("watermelon")
    pane.view.zoom_to(3)
    qtbot.mouseClick(pane.minimap, LEFT, pos=QPoint(30, 20))
    corner = pane.view.in_sight().center()
    qtbot.mouseClick(pane.minimap, LEFT, pos=pane.minimap.rect().center())
    assert corner.x() < pane.view.bounds.width() / 4
    assert (pane.view.in_sight().center() - pane.view.bounds.center()).manhattanLength() < 20


def test_arrow_keys_walk_the_tree_in_either_direction(pane, document, open_example, qtbot):
    open_example("watermelon")

    def walk(*keys):
        visited = []
        for key in keys:
            qtbot.keyClick(pane.view, key)
            visited.append(document.selected_node)
        return visited

    up, down, left, right = Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right
    assert walk(up, left, down, right, down, left, up, Key.Key_Home) == [0, 0, 1, 2, 7, 6, 1, 0]
    pane.commands.left_to_right.trigger()
    assert walk(right, down, down, down, left) == [1, 2, 3, 3, 0]
    assert pixel(pane, 1).x() > pixel(pane, 0).x()


def test_keys_fold_unfold_and_reach_hidden_branches(pane, show, document, qtbot):
    tree = show(canvas_trees.wide())
    qtbot.keyClick(pane.view, Key.Key_Return)
    assert pane.shown_nodes() == [0]
    qtbot.keyClick(pane.view, Key.Key_Down)
    for _ in range(39):
        qtbot.keyClick(pane.view, Key.Key_Right)
    assert document.selected_node == tree.children(0)[-1]
    assert in_sight(pane, document.selected_node)


def test_a_node_selected_elsewhere_is_unfolded_and_brought_into_sight(pane, show, document):
    deepest = show(canvas_trees.noisy()).node_count - 1
    document.select_node(deepest)
    assert in_sight(pane, deepest)
    assert pane.view.highlights.selected == pane.view.diagram.boxes[deepest]


def test_a_row_lights_its_path_and_browsing_rows_leaves_no_litter(pane, show, document, qtbot):
    tree = show(canvas_trees.noisy())
    opened, lit = set(pane.shown_nodes()), pane.view.tree_colours.lit
    assert pixels_of(pane, lit) == 0
    rows = [
        int(document.model.rows_at(leaf)[0]) for leaf in np.flatnonzero(tree.rows == 1)[[-1, 0]]
    ]
    for row in rows:
        document.light_row(row)
        path = tree.path(int(document.model.sample.ends[row]))
        assert pane.view.diagram.node[pane.view.highlights.lit_path].tolist() == path
        assert in_sight(pane, path[-1])
    assert all(tree.parent[node] in path for node in set(pane.shown_nodes()) - opened)
    assert pixels_of(pane, lit) > 100
    qtbot.keyClick(pane.view, Key.Key_Escape)
    assert pixels_of(pane, lit) == 0


def test_clicking_a_node_puts_out_the_lit_path_and_moves_nothing(pane, show, document, qtbot):
    deepest = show(canvas_trees.noisy()).node_count - 1
    document.select_node(deepest)
    document.light_node(1)
    pane.commands.depths[0].trigger()
    place = pixel(pane, 2)
    click(qtbot, pane, place)
    assert (document.selected_node, document.lit_node) == (2, None)
    assert pane.shown_nodes() == [0, 1, 2, 3]
    assert near(pixel(pane, 2), place)


def test_a_column_highlights_its_questions_and_the_stubs_that_hide_some(
    pane, open_example, document
):
    tree = open_example("watermelon").model.tree
    pane.commands.depths[1].trigger()
    document.highlight_column("touch")
    highlights, diagram = pane.view.highlights, pane.view.diagram
    assert [tree.question(node).name for node in diagram.node[highlights.found_cards]] == ["touch"]
    assert [tree.question(node).name for node in diagram.node[highlights.found_stubs]] == ["color"]
    assert pixels_of(pane, pane.view.tree_colours.found) > 500


def test_search_steps_through_its_matches_largest_first(pane, show, document, qtbot, settle):
    tree = show(canvas_trees.noisy())
    asking = np.flatnonzero(tree.column == 2)
    pane.commands.search.trigger()
    qtbot.keyClicks(pane.search, "age")
    qtbot.keyClick(pane.search, Key.Key_Return)  # before the search has finished
    settle(document)
    assert tree.rows[document.selected_node] == tree.rows[asking].max()
    qtbot.keyClick(pane.search, Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert tree.rows[document.selected_node] == tree.rows[asking].min()
    assert in_sight(pane, document.selected_node)
    assert pane.tally.text() == f"{len(asking)} of {len(asking)}"
    qtbot.keyClicks(pane.search, "zz")
    settle(document)
    assert pane.tally.text() == "No match"


def test_focus_shows_one_subtree_and_says_which(pane, document, open_example):
    open_example("watermelon")
    menu_on(pane, 2)["Isolate This Subtree"].trigger()
    assert pane.shown_nodes() == [2, 7, 8]
    assert pane.subtree_bar.isVisible()
    assert pane.subtree_label.text().startswith("texture = slightly")
    pane.commands.show_whole.trigger()
    assert len(pane.shown_nodes()) == 14
    assert not pane.subtree_bar.isVisible()


def test_the_context_menu_steers_and_undo_takes_it_back(pane, document, open_example, settle):
    open_example("watermelon")
    assert not menu_on(pane, 3)["Make Leaf"].isEnabled()
    menu_on(pane, 1)["Make Leaf"].trigger()
    settle(document)
    assert len(pane.shown_nodes()) == document.model.tree.node_count == 6
    menu_on(pane, 1)["Grow from Here"].trigger()
    settle(document)
    assert len(pane.shown_nodes()) == 14
    document.history.undo()
    settle(document)
    assert len(pane.shown_nodes()) == 6


def test_each_step_of_step_by_step_is_in_sight(pane, document, open_example, settle):
    open_example("watermelon")
    document.start_steps()
    settle(document)
    while document.model.stepping:
        document.step()
        settle(document)
        assert all(in_sight(pane, node) for node in range(document.model.tree.node_count))
    assert len(pane.shown_nodes()) == 14


@pytest.mark.parametrize("change", ["retrain", "slider", "steer"])
def test_folds_and_viewpoint_survive_a_new_tree(pane, show, document, settle, qtbot, change):
    show(canvas_trees.noisy())
    pane.commands.depths[2].trigger()
    click_handle(qtbot, pane, 1)
    document.select_node(2)
    pane.view.zoom_to(1.5, pixel(pane, 2))
    old, place = document.model, pixel(pane, 2)
    if change == "retrain":
        document.train()
    elif change == "slider":
        document.resize(int(old.sizes[-2]))
    else:
        menu_on(pane, old.tree.children(2)[0])["Make Leaf"].trigger()
    settle(document)
    assert pane.view.diagram.tree is document.model.tree is not old.tree
    assert pane.view.diagram.folding.is_folded(1)
    assert document.model.tree.depth[pane.shown_nodes()].max() <= 3
    assert pane.view.zoom == 1.5
    assert abs(pixel(pane, 2).y() - place.y()) < 25
    assert change == "steer" or near(pixel(pane, 2), place)


def test_cancelling_never_leaves_an_old_tree_on_show(pane, show, document, settle):
    show(canvas_trees.noisy())
    document.model_changed.connect(document.jobs.cancel)
    document.resize(4)
    settle(document)
    assert pane.view.diagram.tree is document.model.tree


def test_an_out_of_date_tree_says_so(pane, document, open_example, settle):
    open_example("watermelon")
    document.set_retrain_on_edit(False)
    assert not pane.stale_notice.isVisible()
    document.set_settings(Settings(seed=5))
    assert pane.stale_notice.isVisible()
    document.train()
    settle(document)
    assert not pane.stale_notice.isVisible()


def test_the_legend_changes_a_class_colour(pane, document, open_example, qtbot, monkeypatch):
    open_example("watermelon")
    old = document.colour_of("no")
    monkeypatch.setattr(QColorDialog, "getColor", lambda *_: QColor("#aa00cc"))
    qtbot.mouseClick(pane.legend.buttons[1], LEFT)
    assert document.colour_of("no") == "#aa00cc"
    assert pixels_of(pane, "#aa00cc") > 500
    assert pixels_of(pane, old) == 0


def test_classes_that_do_not_fit_the_legend_are_in_its_menu(pane, show):
    tree = show(canvas_trees.wide())
    buttons = [button for button in pane.legend.buttons if button.isVisible()]
    assert all(
        pane.legend.rect().contains(each.geometry()) for each in (*buttons, pane.legend.more)
    )
    menu = pane.legend.more.menu()
    menu.aboutToShow.emit()
    assert tuple(each.text() for each in (*buttons, *menu.actions())) == tree.schema.classes


def test_it_follows_the_theme(pane, open_example):
    open_example("watermelon")
    theme().set_mode("dark")
    assert pixels_of(pane, DARK.canvas) > pane.view.width() * pane.view.height() / 2


def test_a_tooltip_shows_markup_as_text(pane, show):
    show(canvas_trees.hostile())
    place = pixel(pane, 1).toPoint()
    QApplication.sendEvent(pane.view.viewport(), QHelpEvent(QEvent.Type.ToolTip, place, place))
    tip = QTextDocument()
    tip.setHtml(QToolTip.text())
    QToolTip.hideText()
    assert tip.toPlainText().startswith("x<a and y>b & c = <b>bold</b> & co")


def test_a_glide_goes_from_the_old_places_to_the_new(pane, open_example):
    open_example("watermelon")
    view, before = pane.view, pixel(pane, 3)
    pane.arranger.refold(lambda folding: folding.fold(1), 1)
    box = view.diagram.boxes[3]

    def painted_at(milliseconds):
        view.animation.setCurrentTime(milliseconds)
        return view.to_pixel(
            view.animation.frame(view.diagram, view.transform()).rect(box).center()
        )

    assert not near(pixel(pane, 3), before)
    assert near(painted_at(0), before)
    assert near(painted_at(view.animation.duration()), pixel(pane, 3))
