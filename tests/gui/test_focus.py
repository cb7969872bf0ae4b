"""The focus class in the window, on a table of 1,000 customers whose rates are known."""

import csv
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from core.drawing.palette import FOCUS_COLOUR
from core.files.reading import read_table
from core.model import training
from core.model.settings import Method, Settings, Validation
from core.project import load_project, save_project
from core.table.editing.edits import SetTarget
from core.table.table import Table
from gui.document.document import RowFilter
from gui.table.column_menu import ColumnCommands

# By plan: how many of every 100 rows have it, and how many of those left.
PLANS = {"yearly": (50, 1), "monthly": (30, 3), "trial": (20, 8)}


@pytest.fixture
def customers(tmp_path):
    hundred = [
        (plan, "left" if place < left else "stayed")
        for plan, (rows, left) in PLANS.items()
        for place in range(rows)
    ]
    order = np.random.default_rng(0).permutation(1000)
    lines = [f"C{row:04},{','.join(hundred[place % 100])}" for row, place in enumerate(order, 1)]
    path = tmp_path / "customers.csv"
    path.write_text("\n".join(["id,plan,status", *lines]))
    return path


@pytest.fixture
def views(window, document, customers, settle, monkeypatch):
    """The workspace, with one rule per plan. Training again fails the test."""
    reading = read_table(customers)
    document.load(reading.table, reading)
    document.set_settings(Settings(method=Method.ID3))
    document.train()
    settle(document)
    monkeypatch.setattr(training, "train", lambda *_: pytest.fail("it was trained again"))
    return window.workspace


@pytest.fixture
def show(views, document, settle):
    def show(tab, page=None):
        views.tabs.setCurrentWidget(tab)
        settle(document)
        if page:
            titles = [tab.views.item(row).text() for row in range(tab.views.count())]
            tab.views.setCurrentRow(titles.index(page))
        return tab

    return show


def choose(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def cells(model):
    columns = range(model.columnCount())
    return [[model.index(row, each).data() for each in columns] for row in range(model.rowCount())]


def figures(figure_list):
    return {row.name: row.figures for row in map(figure_list.row, range(figure_list.count))}


def saved_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_headline_gives_capture_and_auc_in_place_of_accuracy(views, document):
    bar, ranking = views.summary_bar, document.model.estimate.ranking
    assert bar.expected.value.text() == ranking.headline
    assert ranking.capture(0.2) == pytest.approx(80 / 120, abs=0.05)
    assert bar.expected.caption.text() == "on new rows" and "5-fold" in bar.expected.toolTip()
    assert bar.training.accessibleName() == f"{ranking.auc:.2f} AUC"
    assert not bar.baseline.isVisible() and not bar.verdict.isVisible()


def test_a_tree_of_noise_is_called_no_better_than_guessing(window, document, settle):
    rows = [["ab"[row % 2], "rare" if row % 20 < 2 else "usual"] for row in range(400)]
    document.load(Table.from_rows(["coin", "class"], rows))
    document.train()
    settle(document)
    assert document.focus == "rare" and window.workspace.summary_bar.verdict.isVisible()


def test_the_focus_changes_at_once_and_is_undone_and_saved(views, show, document, settle, tmp_path):
    tab, staleness = show(views.evaluation_tab), []
    document.stale_changed.connect(lambda: staleness.append(document.stale))
    assert document.colour_of("left") == FOCUS_COLOUR
    choose(tab.focus.box, "stayed")
    settle(document)
    assert document.focus == "stayed" and document.colour_of("stayed") == FOCUS_COLOUR
    save_project(document.as_project(), tmp_path / "p.gainwood")
    choose(tab.focus.box, "None")
    settle(document)
    assert views.summary_bar.expected.value.text() == "88.0%" and tab.confusion.isVisible()
    document.history.undo()
    document.history.undo()
    settle(document)
    assert document.focus == tab.focus.box.currentText() == "left" and not staleness
    document.load_project(load_project(tmp_path / "p.gainwood"))
    assert document.focus == "stayed" and not document.stale


def test_a_cut_off_can_be_set_after_the_target_has_changed(document, customers, settle):
    document.load(read_table(customers).table)
    document.edit(SetTarget("plan"))
    document.train()
    document.set_focus("trial")
    document.set_cut_off(miss=4, false_alarm=1)
    settle(document)
    document.edit(SetTarget("status"))
    document.train()
    settle(document)
    assert (document.focus, document.model.tree.cut_off) == ("left", None)
    document.set_cut_off(miss=4, false_alarm=1)
    settle(document)
    assert (document.focus, document.model.tree.cut_off) == ("left", 0.2)


def test_a_chosen_colour_outranks_that_of_the_focus(views, document):
    document.set_class_colour("left", "#123456")
    assert document.colour_of("left") == "#123456"


def test_an_out_of_date_tree_takes_a_focus_and_stays_out_of_date(views, document, settle):
    document.set_retrain_on_edit(False)
    document.set_settings(replace(document.settings, seed=4))
    document.set_focus("stayed")
    settle(document)
    assert document.focus == "stayed" and document.stale
    assert not views.summary_bar.call_list.isVisible()
    document.set_settings(replace(document.settings, seed=0))
    assert not document.stale


def test_a_focus_chosen_during_training_waits_for_the_tree(document, customers, settle):
    document.load(read_table(customers).table)
    document.train()
    document.set_focus("stayed")
    document.set_cut_off(share=0.5)
    settle(document)
    assert (document.focus, document.model.tree.focus.share) == ("stayed", 0.5)
    assert not document.stale


@pytest.mark.parametrize("trained", [False, True])
def test_the_targets_menu_offers_each_class(window, open_example, settle, trained):
    document, menu = open_example("penguins", train=trained), QMenu(window)
    ColumnCommands(document, [document.table.target], menu, window).add_roles_and_kinds()
    choices = {action.text(): action for action in menu.findChild(QMenu).actions()}
    assert set(choices) == {"Adelie", "Chinstrap", "Gentoo", "", "No Class"}
    choices["Chinstrap"].trigger()
    settle(document)
    if not trained:
        document.train()
        settle(document)
    assert document.model.tree.focus.label == "Chinstrap"


def test_a_books_table_shows_nothing_of_the_focus(window, open_example, settle):
    views, document = window.workspace, open_example("watermelon")
    for tab in views.evaluation_tab, views.predict_tab:
        views.tabs.setCurrentWidget(tab)
        settle(document)
        parts = views.evaluation_tab.focus, views.evaluation_tab.gains, views.predict_tab.own_rows
        assert not any(part.isVisible() for part in (*parts, views.summary_bar.call_list))


def test_rules_are_ranked_with_observed_rates_and_share_their_filter(views, show, document):
    tab = show(views.rules_tab)
    assert [row[3:] for row in cells(tab.rules)] == [
        ["200 · 20%", "80 · 40.0%", "3.3×", "67% in 20%"],
        ["300 · 30%", "30 · 10.0%", "0.8×", "92% in 50%"],
        ["500 · 50%", "10 · 2.0%", "0.2×", "100% in 100%"],
    ]
    assert document.shown_rules is None
    tab.confidence.setValue(10)
    shown = document.shown_rules
    assert shown.title == "rate ≥ 10%" and shown.rules.rows[shown.indices].tolist() == [200, 300]
    show(views.editor)
    document.set_cut_off(share=0.2)
    show(views.editor)
    assert document.shown_rules.rules.tree is document.model.tree
    assert document.shown_rules.title == "rate ≥ 10%"


def test_gains_and_calibration_show_the_held_out_rows(views, show):
    bands = figures(show(views.evaluation_tab).gains.bands)
    assert views.evaluation_tab.gains.isVisible() and len(bands) == 10
    assert bands["40–50%"][2] in ("91%", "92%") and bands["90–100%"][2] == "100%"
    bins = show(views.evaluation_tab, "Calibration").calibration.bins
    assert sum(int(bins.row(place).figures[1]) for place in range(bins.count)) == 1000


def test_costs_set_the_cut_off_and_everything_follows(views, show, document, settle):
    views.summary_bar.notices.cut_off.click()
    settle(document)
    page = views.evaluation_tab.cut_off
    assert page.isVisible() and "every “left” is missed" in page.consequences.text()
    choose(page.way, "By the cost of mistakes")
    page.miss.setValue(4)
    settle(document)
    assert document.model.tree.cut_off == 0.2 and not document.stale
    assert list(figures(page.outcomes).values()) == [["80"], ["40"], ["120"], ["760"]]
    words = page.consequences.text()
    assert "20.0% or more: in 1 of 3 rules" in words
    assert "20% of the held-out rows and catch 67%" in words
    assert "cost 28 per 100 rows, against 48 if you flag none and 88 if you flag all" in words
    mistakes = show(views.evaluation_tab, "Confusion").confusion.mistakes
    assert figures(mistakes) == {"stayed → left": ["120"], "left → stayed": ["40"]}
    rules = show(views.rules_tab).rules
    assert [row[2] for row in cells(rules)] == ["left", "stayed", "stayed"]
    document.select_node(rules.rule(0).node)
    settle(document)
    summary = views.node_panel.summary
    assert "40.0%, reaches the cut-off of 20.0%" in summary.stop_reason.text()
    assert summary.classes.row(1).figures == ("80", "40.0%", "3.33×")
    case = show(views.predict_tab).case
    case.form.fields["plan"].line.setText("trial")
    settle(document)
    assert case.card.outcome.text() == "left"
    assert case.card.shares.text() == "stayed 60% · left 40% (the cut-off is 20.0%)"


def test_a_share_sets_the_cut_off_also_without_held_out_rows(window, document, customers, settle):
    document.load(read_table(customers).table)
    document.set_settings(Settings(method=Method.ID3, validation=Validation.NONE))
    document.train()
    settle(document)
    window.workspace.summary_bar.notices.cut_off.click()
    settle(document)
    page = window.workspace.evaluation_tab.cut_off
    choose(page.way, "A share of the rows")
    page.share.setValue(45)
    settle(document)
    assert "taken whole, so they hold 50%" in page.consequences.text()
    assert "TRAINING" in page.outcomes.title.text() and figures(page.outcomes)["Caught"] == ["110"]


def test_the_call_list_follows_the_filter_if_asked(views, show, document, settle, chosen_files):
    tab, path = show(views.predict_tab), document.reading.path.with_name("out.csv")
    tab.own_rows.click()
    document.set_row_filter(RowFilter("the last", np.arange(900, 1000)))
    settle(document)
    assert tab.headline.text() == "1,000 rows ranked by “left”"
    assert tab.file.rows.index(0, 1).data() == "40.0%"
    tab.filtered.click()
    document.set_cut_off(share=0.2)
    settle(document)
    chosen_files.append(path)
    tab.save.click()
    settle(document)
    rows = saved_rows(path)
    assert sorted(int(row["row"]) for row in rows) == list(range(901, 1001))
    assert all((row["prediction"] == "left") == (row["plan"] == "trial") for row in rows)


def test_a_file_is_ranked_or_kept_in_order(views, show, document, settle, chosen_files, tmp_path):
    tab, path = show(views.predict_tab), tmp_path / "new.csv"
    path.write_text("rank,plan\n007,yearly\n=1+1,weekly\nc,trial\n")
    chosen_files += [path, tmp_path / "out.xlsx"]
    tab.choose.click()
    settle(document)
    assert [row[-1] for row in cells(tab.file.rows)] == ["yearly", "weekly", "trial"]
    tab.ranked.click()
    settle(document)
    tab.save.click()
    settle(document)
    saved = read_table(tmp_path / "out.xlsx").table
    names = "rank (2), probability(left), prediction, row, rank, plan, rule, note, reason"
    assert ", ".join(column.name for column in saved.columns) == names
    assert [saved.column("rank").cell(row) for row in range(3)] == ["c", "=1+1", "007"]


def eight_actions(window, document, settle, chosen_files, source, folder):
    """Open, the file, Train, Save Call List, Save, Export, the slide, Save."""
    chosen_files += [source, folder / "calls.csv", folder / "slide.pptx"]
    for act in (
        window.commands.open.trigger,
        window.commands.train.trigger,
        window.workspace.summary_bar.call_list.click,
        window.findChild(QAction, "export-slide").trigger,
    ):
        act()
        settle(document, timeout=300)  # a table of this size may be the first to compile kernels
    assert window.workspace.summary_bar.call_list.isVisible()
    with zipfile.ZipFile(folder / "slide.pptx") as slides:
        slide = slides.read("ppt/slides/slide1.xml").decode()
    assert document.model.estimate.ranking.headline in slide
    rows = saved_rows(folder / "calls.csv")
    probabilities = [float(row[f"probability({document.focus})"]) for row in rows]
    assert probabilities == sorted(probabilities, reverse=True)
    assert [int(row["rank"]) for row in rows] == list(range(1, document.table.row_count + 1))
    return rows


def test_a_call_list_and_a_slide_take_eight_actions(
    window, document, settle, chosen_files, customers, tmp_path
):
    rows = eight_actions(window, document, settle, chosen_files, customers, tmp_path)
    assert all(row["id"] == f"C{int(row['row']):04}" for row in rows)
    assert {(row["plan"], row["reason"]) for row in rows[:200]} == {("trial", "plan = trial")}


def test_eight_actions_on_real_loans(window, document, settle, chosen_files, shared, tmp_path):
    loans = shared / "risk" / "lending_club.csv"
    rows = eight_actions(window, document, settle, chosen_files, loans, tmp_path)
    is_bad = np.array([row["Class"] == "bad" for row in rows])
    assert is_bad[: len(rows) // 5].mean() > 1.5 * is_bad.mean()
