"""The Predict tab."""

from dataclasses import replace

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from core.files.reading import read_table
from core.model.steering import make_leaf
from core.table.column import Role
from core.table.editing.deriving import Derive
from core.table.table import Table
from core.tree.derivation import Derivation, Operation
from gui.panels.predict import case as predict_case
from gui.panels.predict.tab import PredictTab

ROWS = [["sun", "10", "no"], ["sun", "30", "yes"]] * 2 + [
    ["fog", "10", "stay"],
    ["fog", "30", "stay"],
]


@pytest.fixture
def tab(document, qtbot, settle):
    tab = PredictTab(document)
    qtbot.addWidget(tab)
    tab.resize(700, 300)
    tab.show()
    assert tab.empty.isVisible()
    document.load(Table.from_rows(["sky", "heat", "play"], ROWS))
    document.train()
    settle(document)
    return tab


@pytest.fixture
def fill(tab, document, qtbot, settle):
    def fill(name, text):
        qtbot.keyClicks(tab.case.form.fields[name].line, text)
        settle(document)

    return fill


@pytest.fixture
def press(document, qtbot, settle):
    def press(button):
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        settle(document)

    return press


@pytest.fixture
def new_rows(tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("heat,name,sky\n25,Ann,sun\n5,Bo,snow\n")
    return path


@pytest.fixture
def failures(document):
    messages = []
    document.failed.connect(messages.append)
    return messages


def test_the_path_lights_as_the_case_is_filled_in(tab, fill, press, document):
    card, tree = tab.case.card, document.model.tree
    assert document.lit_node is None
    fill("sky", "sun")
    assert tree.question(document.lit_node).name == "heat"
    assert card.caution.text() == "Stopped early: heat is blank."
    assert card.shares.text() == "no 50% · yes 50%"
    fill("heat", "25")
    assert tree.is_leaf(document.lit_node)
    assert (card.outcome.text(), card.rule.text()) == ("yes", "Rule 2: sky = sun AND heat > 20")
    assert not card.caution.isVisible()
    press(tab.clear)
    assert (document.lit_node, card.outcome.text()) == (None, "Try a case")


def test_text_that_is_no_number_is_named(tab, fill):
    fill("sky", "sun")
    fill("heat", "warm")
    assert tab.case.card.caution.text() == "Stopped early: heat is not a number."


def test_the_case_outlasts_the_tree_but_not_the_file(tab, fill, document, settle):
    fill("sky", "sun")
    fill("heat", "25")
    document.steer("Make leaf", lambda model, _: make_leaf(model, 1))
    settle(document)
    assert (list(tab.case.form.fields), tab.case.card.outcome.text()) == (["sky"], "no")
    document.history.undo()
    settle(document)
    assert tab.case.card.outcome.text() == "yes"
    document.load(document.table)
    assert tab.empty.isVisible()
    assert not any(tab.case.form.cells.values())


def test_leaving_the_tab_puts_the_path_out(tab, fill, document, settle):
    fill("sky", "fog")
    lit = document.lit_node
    tab.hide()
    assert document.lit_node is None
    tab.show()
    settle(document)
    assert document.lit_node == lit


def test_a_wide_tree_offers_further_fields_as_the_case_needs_them(tab, fill, monkeypatch):
    monkeypatch.setattr(predict_case, "_FIRST_FIELDS", 1)
    fill("sky", "su")
    assert list(tab.case.form.fields) == ["sky"]
    fill("sky", "n")
    assert list(tab.case.form.fields) == ["sky", "heat"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_file_is_predicted_shown_and_saved(suffix, tab, press, new_rows, chosen_files, document):
    chosen_files += [new_rows, new_rows.with_name(f"out{suffix}")]
    press(tab.choose)
    assert tab.headline.text() == "new.csv: 2 rows predicted"
    assert "1 row stopped early" in tab.file.notices.text()
    tab.file.view.selectRow(0)
    assert (
        document.model.tree.outcome(document.lit_node) == tab.file.rows.index(0, 0).data() == "yes"
    )
    press(tab.save)
    saved = read_table(new_rows.with_name(f"out{suffix}")).table
    assert [c.name for c in saved.columns[:-3]] == [
        "heat",
        "name",
        "sky",
        "prediction",
        "confidence",
        "rule",
        "note",
    ]
    assert saved.column("prediction").text.to_pylist() == ["yes", "no"]
    press(tab.back)
    assert tab.case.isVisible()


def test_the_rows_on_show_follow_the_tree(tab, new_rows, document, settle):
    tab.file.read(new_rows)
    settle(document)
    document.steer("Make leaf", lambda model, _: make_leaf(model, 1))
    settle(document)
    assert tab.file.rows.index(0, 0).data() == "no"


def test_missing_columns_are_named(tab, tmp_path, document, settle, failures):
    (tmp_path / "new.csv").write_text("sky,other\nsun,1\n")
    tab.file.read(tmp_path / "new.csv")
    settle(document)
    assert "“heat”" in failures[0]
    assert tab.case.isVisible()


def test_another_sheet_can_be_chosen_and_no_workbook_is_replaced_unasked(
    tab, press, tmp_path, document, settle, failures, chosen_files, answers
):
    book = openpyxl.Workbook()
    for sheet, header in ((book.active, ["a", "b"]), (book.create_sheet("New"), ["sky", "heat"])):
        for row in (header, ["sun", 30], ["fog", 5]):
            sheet.append(row)
    source, other = tmp_path / "source.xlsx", tmp_path / "other.xlsx"
    book.save(source)
    book.save(other)
    tab.file.read(source, "Sheet")
    settle(document)
    assert (len(failures), tab.save.isEnabled()) == (1, False)
    tab.sheet.textActivated.emit("New")
    settle(document)
    assert tab.file.rows.index(1, 0).data() == "stay"

    chosen_files += [source, other]
    answers.to_give = [None]
    press(tab.save)
    press(tab.save)
    assert "holds your rows" in failures[1]
    assert "2 sheets" in answers.asked[0]
    assert all(len(openpyxl.load_workbook(path).sheetnames) == 2 for path in (source, other))


def retrained(document, settle, names, rows):
    document.load(Table.from_rows(names, rows))
    document.train()
    settle(document)


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Tab])
@pytest.mark.parametrize("typed", ["A", "no", "ab"])
def test_a_typed_label_stays_as_it_was_typed(typed, key, tab, fill, document, settle, qtbot):
    retrained(document, settle, ["group", "y"], [["AB", "p"], ["none", "q"]] * 3)
    field = tab.case.form.fields["group"]
    field.editor.setFocus()
    fill("group", typed)
    qtbot.keyClick(QApplication.activePopupWidget() or field.editor, key)
    field.editor.clearFocus()
    assert field.line.text().lower() == tab.case.form.cells["group"].lower() == typed.lower()


def test_a_label_keeps_its_case_where_that_matters(tab, fill, document, settle, qtbot):
    retrained(document, settle, ["gene", "y"], [["AA", "p"], ["aa", "q"]] * 3)
    fill("gene", "aa")
    field = tab.case.form.fields["gene"]
    qtbot.keyClick(QApplication.activePopupWidget() or field.editor, Qt.Key.Key_Return)
    settle(document)
    assert (field.line.text(), tab.case.card.outcome.text()) == ("aa", "q")


def test_a_case_that_contradicts_training_offers_each_reading(tab, fill, press, document, settle):
    retrained(document, settle, ["rate", "y"], [["5%", "low"], ["75%", "high"]] * 3)
    card = tab.case.card
    assert tab.case.form.fields["rate"].line.placeholderText() == "e.g. 40%"
    fill("rate", "10")
    assert "“10” is a plain number" in card.choice.problem.text()
    assert document.lit_node is None
    press(card.choice.buttons[0])
    assert (card.outcome.text(), card.choice.isVisible()) == ("low", False)
    fill("rate", "0")
    assert card.outcome.text() == "high"


@pytest.mark.parametrize(("button", "expected"), [(0, "late"), (1, "early")])
def test_a_file_that_contradicts_training_offers_each_reading(
    button, expected, tab, press, document, settle, tmp_path
):
    retrained(document, settle, ["day", "y"], [["1/20/2024", "early"], ["9/20/2024", "late"]] * 3)
    (tmp_path / "new.csv").write_text("day,name\n2/11/2024,a\n14/3/2024,b\n")
    tab.file.read(tmp_path / "new.csv")
    settle(document)
    assert "row 2 of “day”, “14/3/2024”" in tab.file.choice.problem.text()
    assert not tab.save.isEnabled()
    press(tab.file.choice.buttons[button])
    assert (tab.file.rows.index(0, 0).data(), tab.file.choice.isVisible()) == (expected, False)


def test_the_projects_test_rows_can_be_seen(tab, press, document, settle):
    assert not tab.test_rows.isVisible()
    document.set_test_table(Table.from_rows(["sky", "heat", "play"], [["fog", "7", "no"]]))
    settle(document)
    press(tab.test_rows)
    assert tab.headline.text().endswith("The test file: 1 row predicted")
    cells = [tab.file.rows.index(0, place).data() for place in range(9)]
    assert cells == ["stay", "100.0%", "3", "0.0%", "0.0%", "100.0%", "fog", "7", "no"]
    document.set_test_table(None)
    assert tab.case.isVisible()


def test_it_says_when_the_tree_is_out_of_date(tab, document):
    document.set_settings(replace(document.settings, folds=3))
    assert tab.headline.text().startswith("The tree is out of date.")


def test_the_form_asks_for_sources_and_lists_a_scale_in_order(tab, document, settle, fill):
    rows = [["high", "9", "1", "a"], ["high", "2", "4", "b"], ["high", "3", "1", "a"]]
    rows += [["medium", "9", "1", "c"], ["low", "2", "4", "d"]]
    table = Table.from_rows(["risk", "paid", "due", "y"], rows).with_target("y")
    table = Derive("cover", Derivation(Operation.RATIO, ("paid", "due"))).apply(table)[0]
    document.load(table.with_role("paid", Role.IGNORED).with_role("due", Role.IGNORED))
    document.train()
    settle(document)
    fields = tab.case.form.fields
    assert list(fields) == ["risk", "paid", "due"]
    assert fields["risk"].editor.model().stringList() == ["low", "medium", "high"]
    for name, text in ("risk", "high"), ("paid", "1"), ("due", "0"):
        fill(name, text)
    assert "cover is blank" in tab.case.card.caution.text()
    fill("due", "8")
    assert tab.case.card.outcome.text() == "b"
