import pytest
import xlsxwriter
from PySide6.QtWidgets import QApplication, QPushButton

from core.files.reading import read_table
from core.table.column import format_value
from core.table.editing.edits import blank_table
from core.table.table import Table
from gui.table.reading_bar import ReadingBar


@pytest.fixture
def bar(document, qtbot):
    bar = ReadingBar(document)
    qtbot.addWidget(bar)
    bar.resize(1280, 32)
    bar.show()
    return bar


@pytest.fixture
def load(document, tmp_path):
    def load(content, name="table.csv"):
        if content:
            (tmp_path / name).write_bytes(content)
        reading = read_table(tmp_path / name)
        document.load(reading.table, reading)

    return load


def shown(bar):
    return [button.text() for button in bar.buttons.values() if button.isVisible()]


def choose(bar, option, words):
    menu = bar.buttons[option].menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if words in action.text()).trigger()


def names(document):
    return [column.name for column in document.table.columns]


def test_it_takes_no_room_with_nothing_to_say(bar, document):
    document.load(blank_table())
    assert bar.height() == 0


def test_header_separator_and_encoding_can_be_changed(bar, document, load, settle):
    load("größe;b\n1;x\n2;y\n3;x\n".encode())
    assert shown(bar) == ["Header: Row 1", "Separator: Semicolon", "Encoding: UTF-8"]
    choose(bar, "encoding", "1252")
    settle(document)
    assert names(document)[0] == "größe".encode().decode("cp1252")
    choose(bar, "header_row", "None")
    settle(document)
    assert (document.table.row_count, shown(bar)[0]) == (4, "Header: None")
    choose(bar, "separator", "Comma")
    settle(document)
    assert len(names(document)) == 1


def test_another_sheet_is_read_with_its_own_header(bar, document, load, settle, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "two.xlsx") as workbook:
        for name, top in (("First", 0), ("R&D", 3)):
            sheet = workbook.add_worksheet(name)
            for row, cells in enumerate([[name, "y"], [1.5, "a"], [2, "b"], [7, "a"]], top):
                sheet.write_row(row, 0, cells)
    load(None, "two.xlsx")
    choose(bar, "sheet", "R&&D")
    settle(document)
    assert (shown(bar), names(document)) == (["Sheet: R&&D", "Header: Row 4"], ["R&D", "y"])


def test_a_notice_is_settled_in_one_click_which_can_be_undone(bar, document, load):
    load(b"day,y\n01/02/2024,a\n03/04/2024,b\n05/06/2024,a\n")
    assert "ambiguous" in bar.notice.text()
    next(b for b in bar.findChildren(QPushButton) if "Month first" in b.text()).click()
    day = document.table.column("day")
    assert (format_value(day.kind, day.values[0]), bar.notices) == ("2024-01-02", [])
    document.history.undo()
    assert len(bar.notices) == 1


def test_the_list_offers_the_choices_of_later_notices(bar, document, load):
    load(b"day,y\n01/02/2024,Yes\n03/04/2024,yes\n05/06/2024,no\n")
    assert bar.all_notices.text() == "Notices (2)"
    bar.all_notices.click()
    QApplication.activePopupWidget().findChildren(QPushButton)[-1].click()
    assert document.table.column("y").labels == ("Yes", "yes", "no")
    assert QApplication.activePopupWidget() is None


def test_one_click_settles_a_notice_about_several_columns(document, settle, bar):
    rows = [[str(n % 3), str(n % 4), "yn"[n % 2]] for n in range(12)]
    document.load(Table.from_rows(["sky", "air", "go"], rows))
    settle(document)
    (button,) = bar.findChildren(QPushButton)
    button.click()
    settle(document)
    assert [column.kind for column in document.table.inputs] == ["category", "category"]
    assert not bar.notices
