import re

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QLabel

from core.model.settings import Settings, Task, Validation
from core.table.table import Table
from gui.panels.evaluation.tab import EvaluationTab
from gui.panels.node.group_dialog import GroupDialog
from gui.panels.node.panel import NodePanel
from gui.panels.summary_bar import SummaryBar

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def panel(document, qtbot):
    panel = NodePanel(document)
    panel.addActions([action for action in panel.menu_actions if action])
    qtbot.addWidget(panel)
    panel.resize(356, 1100)
    panel.show()
    panel.activateWindow()
    qtbot.waitUntil(panel.isActiveWindow)
    return panel


@pytest.fixture
def learn(document, settle):
    def learn(names, rows, **settings):
        document.load(Table.from_rows(names, [[str(cell) for cell in row] for row in rows]))
        document.set_settings(Settings(**settings))
        document.train()
        settle(document)

    return learn


@pytest.fixture
def user(panel, document, settle, qtbot):
    class User:
        def select(self, node):
            document.select_node(node)
            settle(document)

        def pick(self, name):
            view, names = panel.candidates.view, [row.name for row in rows(panel.candidates)]
            middle = view.visualRect(view.model().index(names.index(name), 0)).center()
            qtbot.mouseClick(view.viewport(), LEFT, pos=middle)
            settle(document)

        def click(self, text):
            qtbot.mouseClick(button(panel, text), LEFT)
            settle(document)

        def type_threshold(self, text):
            panel.worked.threshold.selectAll()
            qtbot.keyClicks(panel.worked.threshold, text)
            qtbot.keyClick(panel.worked.threshold, Qt.Key.Key_Return)
            settle(document)

    return User()


def rows(figure_list):
    return [figure_list.row(place) for place in range(figure_list.count)]


def button(panel, text):
    return next(each for each in panel.findChildren(QAbstractButton) if each.text() == text)


def words(widget):
    shown = (label.text() for label in widget.findChildren(QLabel) if label.isVisible())
    return "\n".join(shown).replace("\N{NO-BREAK SPACE}", " ")


AGES = [(age + 0.5, "young" if age < 4 else "old") for age in range(10)]


def test_without_a_tree_it_says_what_to_do(panel, open_example):
    open_example("watermelon", train=False)
    assert "Click Train" in words(panel)
    assert [a.text() for a in panel.menu_actions if a and a.isEnabled()] == ["Step &by Step"]


def test_the_selected_node_is_worked_out(panel, open_example, user):
    open_example("watermelon")
    user.select(1)
    ranked = [(row.name, row.figures[0], row.remark) for row in rows(panel.candidates)]
    assert ranked[:4] == [
        *[(name, "0.458", "tied") for name in ("root", "navel", "touch")],
        ("sound", "0.331", ""),
    ]
    assert [row.figures for row in rows(panel.summary.classes)] == [
        ("7", "78%", "1.65×"),
        ("2", "22%", "0.42×"),
    ]
    for expected in (
        "texture = clear",
        "H = −7/9 log₂ 7/9 − 2/9 log₂ 2/9 = 0.764 bits",
        "Gain = 0.764 − 0.306 = 0.458 bits",
        "45% to 94% yes",
        " of 9 right",
        "of resamples",
    ):
        assert expected in words(panel)


def test_a_clicked_candidate_is_worked_out_and_arrows_move_on(panel, open_example, user, qtbot):
    open_example("watermelon")
    user.select(1)
    user.pick("sound")
    assert "Gain = 0.764 − 0.433 = 0.331 bits" in words(panel)
    qtbot.keyClick(panel.candidates.view, Qt.Key.Key_Down)
    qtbot.waitUntil(lambda: "WORKED OUT: color" in words(panel))


def test_a_leaf_says_why_and_offers_nothing_pointless(panel, open_example, user):
    open_example("watermelon")
    user.select(3)
    assert "All of its rows are no" in words(panel)
    assert not any(button(panel, t).isEnabled() for t in ("Split on this", "Make leaf", "Grow"))


def test_only_the_last_of_quick_selections_is_shown_or_steered(panel, open_example, settle):
    document = open_example("watermelon")
    document.select_node(1)
    document.select_node(2)
    panel.steering.make_leaf.trigger()  # the panel still shows the root
    settle(document)
    assert panel.explanation.node == 2
    assert not document.model.hand_edited


def test_split_leaf_and_grow_can_each_be_undone(panel, open_example, user, settle):
    document = open_example("watermelon")
    trained = document.model
    user.pick("navel")
    user.click("Split on this")
    assert document.model.tree.question(0).name == "navel"
    assert "chosen by hand" in words(panel)
    assert "Held out" not in words(panel)
    user.select(1)
    user.click("Grow")
    assert not document.model.tree.is_leaf(1)
    user.click("Make leaf")
    assert document.model.tree.node_count == 4
    for _ in range(3):
        document.history.undo()
    settle(document)
    assert panel.explanation.model is document.model is trained


def test_a_typed_threshold_is_previewed_and_then_used(panel, document, learn, user):
    learn(["age", "group"], AGES)
    user.type_threshold("7.25")
    assert [row.name for row in rows(panel.worked.branches)] == ["≤ 7.25", "> 7.25"]
    assert document.model.tree.threshold[0] == 4
    user.click("Split on this")
    assert document.model.tree.threshold[0] == 7.25


@pytest.mark.parametrize(("text", "complaint"), [("soon", "a number"), ("99", "does not divide")])
def test_a_bad_threshold_is_refused_in_place(panel, learn, user, text, complaint):
    learn(["age", "group"], AGES)
    user.type_threshold(text)
    assert complaint in panel.worked.complaint.text()
    assert not button(panel, "Split on this").isEnabled()


def test_a_date_threshold(panel, learn, user):
    learn(["day", "sold"], [(f"2024-03-{day:02}", day > 4) for day in [*range(1, 10)] * 2])
    user.type_threshold("2024-03-07")
    assert [row.name for row in rows(panel.worked.branches)] == ["≤ 2024-03-07", "> 2024-03-07"]


def test_a_click_in_a_chart_tries_the_nearest_threshold(panel, document, learn, settle, qtbot):
    learn(["age", "group"], AGES)
    plot = panel.worked.charts.histogram.plot
    place = plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(7.1, 0.5)))
    qtbot.mouseClick(plot.viewport(), LEFT, pos=QPoint(place))
    settle(document)
    assert panel.worked.threshold.text() == "7"


def test_own_groups(panel, open_example, user, settle):
    document = open_example("watermelon")
    user.click("Group values…")
    dialog = panel.findChild(GroupDialog)
    dialog.view.selectAll()
    dialog.together.click()
    assert not dialog.confirm.isEnabled()
    dialog.view.selectRow(0)
    dialog.apart.click()
    dialog.confirm.click()
    settle(document)
    user.click("Split on this")
    assert document.model.tree.rows.tolist() == [17, 9, 8]


def test_one_key_press_per_step_ends_in_the_textbook_tree(panel, open_example, user, settle, qtbot):
    document = open_example("watermelon")
    textbook = document.model.tree
    user.click("Step by step")
    assert document.model.tree.node_count == 1
    assert rows(panel.candidates)[0].name == "texture"
    asked = []
    for key in Qt.Key.Key_Space, *[Qt.Key.Key_F8] * 4:
        qtbot.keyClick(panel.focusWidget(), key)
        settle(document)
        asked.append(panel.explanation.chosen.column.name)
    assert asked == ["texture", "root", "color", "touch", "touch"]
    assert document.model.tree.column.tolist() == textbook.column.tolist()
    assert not button(panel, "Next split").isVisible()


def test_copy_as_text_and_latex(panel, open_example, settle):
    document = open_example("watermelon")
    for action, expected in (
        (panel.copy.as_text, "H = −8/17 log₂ 8/17"),
        (panel.copy.as_latex, r"H = -\tfrac{8}{17} \log_2"),
    ):
        action.trigger()
        settle(document)
        assert expected in QGuiApplication.clipboard().text()


def test_a_chosen_colour_reaches_the_lists(panel, open_example):
    open_example("watermelon").set_class_colour("no", "#123456")
    assert rows(panel.summary.classes)[1].swatch == "#123456"
    assert "#123456" in rows(panel.worked.branches)[0].part_colours


def test_regression(panel, learn):
    learn(["x", "y"], [("a", 1), ("a", 3), ("b", 5), ("b", 7)], task=Task.NUMBER)
    assert "Gain = 5 − 1 = 4" in words(panel)
    assert [row.figures for row in rows(panel.worked.branches)] == [
        ["2/4 × 1", "2"],
        ["2/4 × 1", "6"],
    ]


def test_long_and_marked_up_labels_stay_text_inside_the_panel(panel, learn, user):
    label = "<b>" + "W" * 300
    learn(["x", "y"], [(label, "<i>p"), ("b", "q")] * 2, validation=Validation.NONE)
    view = panel.worked.branches.view
    assert "&lt;b&gt;" in view.model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    user.select(1)
    assert label in panel.summary.path.text().replace("\N{ZERO WIDTH SPACE}", "")
    assert panel.summary.width() <= panel.width() == 356
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in panel.findChildren(QLabel))


ODD_TABLES = {
    "one row": [("a", "p")],
    "one class": [("a", "p"), ("b", "p")],
    "nothing varies": [("a", "p"), ("a", "q")],
    "a number or a blank": [(1.5, "p"), ("", "q")] * 2,
    "huge numbers": [(-1.7e308, "p"), (1.7e308, "q")] * 2,
    "neighbouring numbers": [(1.0, "p"), (1.0000000000000002, "q")] * 2,
    "tiny numbers": [(5e-324, "p"), (1e-323, "q")] * 2,
    "the last dates": [("9999-12-30", "p"), ("9999-12-31", "q"), ("1000-01-01", "q")] * 2,
    "a constant quantity": [("a", 2.5), ("b", 2.5)] * 2,
    "far-off quantities": [(n % 3 + 0.5, 1e15 + n % 3) for n in range(6)],
}


@pytest.mark.parametrize("name", ODD_TABLES)
def test_every_view_copes_with_an_odd_table(panel, document, learn, user, qtbot, name):
    tab, bar = EvaluationTab(document), SummaryBar(document)
    for widget in tab, bar:
        qtbot.addWidget(widget)
    tab.show()
    learn(["x", "y"], ODD_TABLES[name], task=Task.NUMBER)
    tree = document.model.tree
    for node in range(tree.node_count):
        user.select(node)
        panel.grab()
        assert f"predicts {tree.outcome(node)}" in words(panel)
        assert not re.search(r"\b(nan|inf)\b", words(panel) + words(bar))
    for view in range(tab.views.count()):
        if not tab.views.isRowHidden(view):
            tab.views.setCurrentRow(view)
            tab.grab()
