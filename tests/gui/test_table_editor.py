import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMenu

from core.table.column import Kind, Role
from core.table.editing.edits import blank_table
from core.table.table import Table
from gui.document.document import RowFilter
from gui.table.editor import TableEditor
from gui.table.filter_chip import FilterChip
from gui.table.model import Sort

ROWS = [
    ["sunny", "30", "no"],
    ["rain", "18", "yes"],
    ["overcast", "25", "yes"],
    ["sunny", "21", "no"],
]


@pytest.fixture
def editor(document, qtbot):
    document.load(Table.from_rows(["sky", "heat", "play"], ROWS))
    editor = TableEditor(document)
    qtbot.addWidget(editor)
    editor.resize(700, 400)
    editor.show()
    editor.activateWindow()
    qtbot.waitUntil(editor.isActiveWindow)
    editor.setFocus()
    editor.view.go_to(0, 0)
    return editor


def focused():
    widget = QApplication.focusWidget()
    assert widget is not None  # a key sent to no widget would abort the process
    return widget


def press(*keys):
    for key in keys:
        combination = QKeySequence(key)[0]
        QTest.keyClick(focused(), combination.key(), combination.keyboardModifiers())


def write(text):
    for character in text:
        if character in "\t\n":
            press("Tab" if character == "\t" else "Return")
        else:
            QTest.keyClicks(focused(), character)


def cells(document):
    table = document.table
    return [[column.cell(row) for column in table.columns] for row in range(table.row_count)]


def names(document):
    return [column.name for column in document.table.columns]


def current(editor):
    index = editor.view.currentIndex()
    return index.row(), index.column()


def choose(editor, text):
    press("Alt+Down")
    menu = QApplication.activePopupWidget()
    actions = (a for each in (menu, *menu.findChildren(QMenu)) for a in each.actions())
    next(a for a in actions if a.text().replace("&", "") == text).trigger()
    menu.close()
    return next((d for d in editor.findChildren(QDialog) if d.isVisible()), None)


def test_a_textbook_table_is_typed_into_a_new_table_and_trains(editor, document, settle):
    document.load(blank_table())
    header = editor.view.column_header
    QTest.mouseDClick(header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(30, 10))
    write("Outlook\tWind\tPlay\n")
    write("sunny\tweak\tno\nrain\tstrong\tyes\n")
    for start in "ssn":
        write(start)
        press("End", "Tab")
    assert names(document)[:3] == ["Outlook", "Wind", "Play"]
    assert [row[:3] for row in cells(document)] == [
        ["sunny", "weak", "no"],
        ["rain", "strong", "yes"],
        ["sunny", "strong", "no"],
    ]
    document.train()
    settle(document)
    assert document.model.tree.schema.target.name == "Play"
    assert document.model.tree.question(0).name == "Outlook"


def test_naming_more_columns_than_a_new_table_has_adds_them(editor, document):
    document.load(blank_table())
    press("Up")
    write("a\tb\tc\td\te\tf\t\t1")
    press("Return")
    assert (names(document), document.table.target.name) == (list("abcdef"), "f")
    assert cells(document) == [["1", "", "", "", "", ""]]


def test_a_table_pasted_into_a_new_table_brings_its_names_and_roles(editor, document):
    document.load(blank_table())
    QGuiApplication.clipboard().setText("ID\tsky\tplay\n1\tsun\tno\n2\train\tyes\n3\tsun\tno\n")
    press("Ctrl+V")
    assert names(document) == ["ID", "sky", "play"]
    assert [c.role for c in document.table.columns] == [Role.IGNORED, Role.INPUT, Role.TARGET]
    document.history.undo()
    assert document.table.row_count == 0


@pytest.mark.parametrize(
    ("typed", "keys", "expected"),
    [
        ("O", ["End", "Return"], "overcast"),
        *(("Over", [key], "Over") for key in ("Return", "Tab", "Right", "Down")),
        ("over", ["Left", "End", "Return"], "over"),
        ("ovation", ["Right"], "ovation"),
        ("fog", ["Esc"], "sunny"),
        ("", ["F2", "Backspace", "Left", "Backspace", "Return"], "sun"),
    ],
)
def test_typing_in_a_cell(editor, document, typed, keys, expected):
    write(typed)
    press(*keys)
    assert cells(document)[0][0] == expected
    assert editor.view.hasFocus()


def test_one_column_pasted_into_a_new_table_goes_where_the_cursor_is(editor, document):
    document.load(blank_table())
    editor.view.go_to(0, 2)
    QGuiApplication.clipboard().setText("sun\nrain\n")
    press("Ctrl+V")
    assert cells(document) == [["", "", word, "", ""] for word in ("sun", "rain")]


@pytest.mark.parametrize("text", ["two\r\nlines\t\x07", "x" * 40_000, " 007 "], ids=len)
def test_opening_a_cell_and_leaving_it_never_alters_it(editor, document, text):
    document.load(Table.from_rows(["a"], [[text]]))
    editor.view.go_to(0, 0)
    press("F2", "Return")
    assert (cells(document), len(document.history.done)) == ([[text]], 0)


def test_a_half_typed_cell_is_in_the_table_that_is_trained(editor, document, settle):
    write("fog")
    document.train()
    settle(document)
    assert document.model.table.column("sky").cell(0) == "fog"


def test_opening_another_table_drops_a_half_typed_cell(editor, document):
    write("fog")
    document.load(Table.from_rows(["a"], [["b"]]))
    editor.view.inline_editor.finish()
    assert cells(document) == [["b"]]


def test_cut_and_paste_move_a_range_and_undo_puts_it_back(editor, document):
    press("Shift+Down", "Shift+Right", "Ctrl+X")
    assert QGuiApplication.clipboard().text() == "sunny\t30\nrain\t18\n"
    editor.view.go_to(3, 0)
    press("Ctrl+V")
    assert [row[0] for row in cells(document)] == ["", "", "overcast", "sunny", "rain"]
    while document.history.done:
        document.history.undo()
    assert cells(document) == ROWS


def test_select_all_leaves_out_the_spare_row_and_column(editor, document):
    press("Ctrl+A", "Ctrl+C", "Del")
    assert QGuiApplication.clipboard().text() == "".join("\t".join(row) + "\n" for row in ROWS)
    assert cells(document) == [[""] * 3] * 4


def test_fill_down_to_the_end_and_from_the_row_above(editor, document):
    press("Ctrl+Shift+Down", "Ctrl+D")
    editor.view.go_to(2, 1)
    press("Ctrl+D")
    assert [row[:2] for row in cells(document)] == [["sunny", n] for n in ("30", "18", "18", "21")]


def test_rows_are_inserted_and_deleted(editor, document):
    press("Down", "Ctrl+I")
    assert cells(document) == [ROWS[0], [""] * 3, *ROWS[1:]]
    press("Shift+Down", "Ctrl+Del")
    assert cells(document) == [ROWS[0], *ROWS[2:]]
    assert current(editor) == (1, 0)


def test_a_sorted_view_edits_the_right_rows_and_never_reorders_the_table(editor, document):
    press("Right")
    choose(editor, "Sort Ascending")
    assert editor.model.shown.tolist() == [1, 3, 2, 0]
    assert cells(document) == ROWS
    editor.view.go_to(4, 0)
    editor.view.setFocus()
    write("fog\t1\tno\n")
    editor.view.go_to(1, 1)
    write("99\n")
    assert cells(document)[3:] == [["sunny", "99", "no"], ["fog", "1", "no"]]
    assert editor.model.shown.tolist() == [1, 3, 2, 0, 4]
    press("Ctrl+Del")
    assert [row[0] for row in cells(document)] == ["sunny", "rain", "sunny", "fog"]
    assert editor.model.shown.tolist() == [3, 1, 0, 2]


def test_a_sort_outlives_a_rename_but_not_its_column(editor, document):
    editor.model.sort_by(Sort("heat", True))
    editor.view.inline_editor.edit_name(1)
    write("warmth\n")
    assert editor.model.sorting == Sort("warmth", True)
    editor.view.go_to(0, 1)
    choose(editor, "Delete Column")
    assert (editor.model.sorting, editor.model.shown.tolist()) == (None, [0, 1, 2, 3])


def test_a_node_filters_the_rows_and_the_chip_ends_that(editor, document, settle, qtbot):
    chip = FilterChip(document)
    qtbot.addWidget(chip)
    document.train()
    settle(document)
    document.select_node(1)
    assert editor.model.shown.tolist() == [0, 3]
    assert "sky = sunny · 2 of 4 rows" in chip.button.text()
    press("Ctrl+A", "Del")
    assert cells(document) == [[""] * 3, ROWS[1], ROWS[2], [""] * 3]
    chip.button.click()
    assert len(editor.model.shown) == 4


def test_the_current_row_lights_its_path(editor, document, settle):
    document.train()
    settle(document)
    press("Down")
    assert document.model.rows_at(document.lit_node).tolist() == [1]
    press("Esc")
    assert document.lit_node is None


def test_rows_stay_put_under_a_cell_that_is_being_typed_in(editor, document):
    press("Down")
    write("fo")
    document.set_row_filter(RowFilter("some", np.array([0, 2, 3])))
    write("g\n")
    assert cells(document)[1][0] == "fog"
    assert (editor.model.shown.tolist(), current(editor)) == ([0, 2, 3], (1, 0))


def test_filters_by_label_and_by_range_narrow_each_other(editor, document):
    dialog = choose(editor, "Filter…")
    dialog.accept()
    assert "Tick" in dialog.problem.text()
    dialog.choice.labels.item(2).setCheckState(Qt.CheckState.Checked)
    dialog.accept()
    assert editor.model.shown.tolist() == [0, 3]
    editor.activateWindow()
    QTest.qWaitForWindowActive(editor)
    editor.view.go_to(0, 1)
    dialog = choose(editor, "Filter…")
    dialog.choice.above.setText("warm")
    dialog.accept()
    assert dialog.problem.text() == "“warm” is not a number."
    dialog.choice.above.setText("21")
    dialog.accept()
    assert document.row_filter.title == "sky = sunny, heat > 21"
    assert editor.model.shown.tolist() == [0]


def test_searching_very_many_labels_filters_to_all_that_were_found(editor, document):
    document.load(Table.from_rows(["code"], [[f"{'ab'[n % 2]}{n}"] for n in range(1400)]))
    editor.view.go_to(0, 0)
    dialog = choose(editor, "Filter…")
    dialog.choice.search.setText("B")
    dialog.accept()
    assert document.row_filter.title == "code: 700 labels"
    assert editor.model.shown.tolist() == list(range(1, 1400, 2))


def test_filter_to_this_value(editor):
    editor.view.go_to(1, 2)
    editor.findChild(QAction, "filter_to_cell").trigger()
    assert editor.model.shown.tolist() == [1, 2]


def test_find_walks_the_matches_and_replace_changes_them(editor, document):
    press("Ctrl+Right", "Ctrl+H")
    write("YES")
    assert (current(editor), editor.find_bar.count.text()) == ((1, 2), "2 cells")
    write("\n\tja\n")
    assert [row[2] for row in cells(document)] == ["no", "yes", "ja", "no"]
    editor.find_bar.text.setText("n")
    editor.find_bar.one_column.click()
    editor.find_bar.replacement.setText("N")
    editor.find_bar.replace_all.click()
    assert cells(document)[0] == ["sunny", "30", "No"]
    press("Esc")
    assert editor.view.hasFocus()
    assert editor.view.cell_delegate.matches is None


def test_binning_with_own_cuts_and_labels(editor, document):
    press("Right")
    dialog = choose(editor, "Bin into Ranges…")
    assert dialog.cuts.text() == "22, 26"
    dialog.cuts.setText("x")
    dialog.accept()
    assert dialog.isVisible() and "“x” is not a number" in dialog.problem.text()
    dialog.cuts.setText("21")
    dialog.preview.item(0, 2).setText("cool")
    dialog.accept()
    assert document.table.column("heat range").text.to_pylist() == ["> 21", "cool", "> 21", "cool"]


def test_the_column_menu_changes_kind_role_case_and_order(editor, document):
    write("RAIN")
    press("Return")
    assert document.table.column("sky").label_count == 3
    choose(editor, "Ignore Case and Spacing")
    assert document.table.column("sky").label_count == 4
    choose(editor, "Target")
    choose(editor, "Move Right")
    choose(editor, "Category")
    assert (names(document), document.table.target.name) == (["heat", "sky", "play"], "sky")
    assert document.table.column("heat").kind is Kind.CATEGORY


def test_tips_explain_a_flagged_cell_and_never_hold_markup(editor, document):
    rows = [[str(number * 1.5), "a"] for number in range(30)] + [["<b>x", "b"]]
    document.load(Table.from_rows(["<i>n", "y"], rows))
    tip = Qt.ItemDataRole.ToolTipRole
    assert "“&lt;b&gt;x” is not a number" in editor.model.index(30, 0).data(tip)
    assert "&lt;i&gt;n" in editor.model.headerData(0, Qt.Orientation.Horizontal, tip)
    editor.view.go_to(0, 0)
    choose(editor, "Show Flagged Cells")
    assert editor.model.shown.tolist() == [30]


def test_the_target_cells_carry_their_class_colours(editor, document, settle):
    document.train()
    settle(document)
    document.set_class_colour("yes", "#123456")
    cell = editor.view.visualRect(editor.model.index(1, 2))
    picture = editor.view.viewport().grab().toImage()
    assert picture.pixelColor(cell.left() + 12, cell.center().y()).name() == "#123456"


def test_a_large_table_is_sorted_searched_and_edited_on_workers(editor, document, settle):
    rows = [[str(-number), "ab"[number % 2]] for number in range(60_000)]
    document.load(Table.from_rows(["n", "y"], rows))
    editor.model.sort_by(Sort("n", False))
    settle(document)
    press("Ctrl+F")
    write("-59998")
    settle(document)
    assert current(editor) == (1, 0)
    press("Esc", "Right")
    write("c\n")
    settle(document)
    assert document.table.column("y").cell(59_998) == "c"


def test_the_header_opens_its_menu_keeps_a_dragged_width_and_adds_a_column(editor, document):
    header, left = editor.view.column_header, Qt.MouseButton.LeftButton
    edge = QPoint(header.section_rect(0).right(), 10)
    window, start = editor.windowHandle(), header.mapTo(editor, edge)
    QTest.mousePress(window, left, pos=start)
    QTest.mouseMove(window, start + QPoint(50, 0))
    QTest.mouseRelease(window, left, pos=start + QPoint(50, 0))
    QTest.mouseClick(header.viewport(), left, pos=header.section_rect(1).center())
    assert document.highlighted_column == "heat"
    QTest.mouseClick(header.viewport(), left, pos=header.section_rect(3).center())
    write("wind\n")
    assert (names(document)[3], header.section_rect(0).right()) == ("wind", edge.x() + 50)
    QTest.mouseClick(header.viewport(), left, pos=edge + QPoint(40, 0))
    assert QApplication.activePopupWidget().close()


def test_tab_leaves_the_grid_after_escape(editor):
    editor.find_bar.show()
    press("Tab")
    assert editor.view.hasFocus()
    press("Esc", "Tab")
    assert not editor.view.hasFocus()


def test_no_two_commands_of_the_window_share_a_key_in_the_grid(window):
    grid = window.workspace.editor.view
    keys = [
        key.toString()
        for action in window.findChildren(QAction)
        for key in action.shortcuts()
        if action.shortcutContext() is Qt.ShortcutContext.WindowShortcut
        or action.parent().isAncestorOf(grid)
    ]
    assert len(keys) == len(set(keys))
