"""Small workbooks that would take gigabytes, xls files, Cancel, and scripts without a guard."""

import subprocess
import sys
import zipfile
from datetime import date, datetime, time
from pathlib import Path
from threading import Event

import pytest
import xlwt

from core.files.readers import sheet_survey
from core.files.readers.library_calls import awaited
from core.files.reading import read_table
from core.support.errors import GainwoodError
from core.support.progress import Cancelled
from tests.core.reading_checks import contents, told
from tests.core.test_reading_formats import CLEAN, ROWS, ods, ods_cell, ods_row, workbook


def xls(folder, rows, finish=lambda sheet: None):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    finish(sheet)
    book.save(folder / "book.xls")
    return folder / "book.xls"


def test_typed_and_merged_cells_of_xls(tmp_path):
    cells = [
        (1.5, "0%", 1.5),
        (True, "General", "TRUE"),
        (date(2024, 2, 1), "d/m/yy", "2024-02-01"),
        (datetime(2024, 2, 1, 9, 30), "d/m/yy h:mm", "2024-02-01T09:30:00"),
        (time(9, 30), "h:mm", "09:30:00"),
        (1.5, "[h]:mm", "36:00:00"),
    ]

    def finish(sheet):
        for column, (value, shown, _) in enumerate(cells):
            sheet.write(1, column, value, xlwt.easyxf(num_format_str=shown))
        sheet.row(1).set_cell_error(6, "#DIV/0!")
        sheet.write_merge(1, 2, 7, 7, "both")
        sheet.write(2, 0, 2)
        sheet.write(60_000, 250, None, xlwt.easyxf("font: bold on"))

    reading = read_table(xls(tmp_path, [list("abcdefgh")], finish))
    *firsts, error, merged = contents(reading).values()
    assert [column[0] for column in firsts] == [read for _, _, read in cells]
    assert (error, merged) == ([None, None], ["both", "both"])
    assert "#DIV/0!" in told(reading) and reading.skipped == ("1 cell with an error",)


def test_a_far_value_in_xls_is_refused(tmp_path):
    with pytest.raises(GainwoodError, match=r"too large.*row 60,001"):
        read_table(xls(tmp_path, ROWS, lambda sheet: sheet.write(60_000, 250, 1)))


@pytest.mark.parametrize(
    "make",
    [
        lambda folder, text: xls(folder, [["a"], *[[text]] * 7000]),
        lambda folder, text: workbook(folder, {"S": [["a"], *[[text]] * 7000]}),
        lambda folder, text: ods(
            folder, ods_row(ods_cell(text), attributes='table:number-rows-repeated="7000"')
        ),
        lambda folder, text: ods(folder, ods_row(ods_cell('<text:s text:c="9000000000"/>'))),
    ],
    ids=["xls", "xlsx", "ods", "spaces in ods"],
)
def test_long_text_in_many_cells_is_refused_before_it_is_unpacked(tmp_path, make):
    with pytest.raises(GainwoodError, match="repeats long text"):
        read_table(make(tmp_path, "word " * 6000))


def test_one_long_text_is_read(tmp_path):
    path = workbook(tmp_path, {"S": [["a"], ["word " * 6000], *[["b"]] * 7000]})
    assert read_table(path).table.row_count == 7001


def test_a_false_count_of_strings_is_damage(tmp_path):
    with zipfile.ZipFile(workbook(tmp_path, {"S": ROWS})) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml.replace(b'uniqueCount="', b'uniqueCount="99999999999'))
    with pytest.raises(GainwoodError, match="damaged"):
        read_table(tmp_path / "book.xlsx")


def test_lack_of_memory_is_not_called_damage(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet_survey, "_LOADER_BYTES_PER_CELL", 1 << 56)
    with pytest.raises(GainwoodError, match="not enough memory"):
        read_table(workbook(tmp_path, {"S": ROWS}))


def test_cancel_does_not_wait_for_a_call_that_never_reports():
    started, released = Event(), Event()

    def cancel(share, phrase):
        if started.is_set():
            raise Cancelled

    with pytest.raises(Cancelled):
        awaited(lambda: started.set() or released.wait(), cancel, "Waiting")
    released.set()


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    path, script = workbook(tmp_path, {"S": ROWS}), tmp_path / "script.py"
    script.write_text(
        f"import pathlib, sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})\n"
        "from core.files.reading import read_table\n"
        "print(read_table(pathlib.Path(sys.argv[1])).table.row_count)\n"
    )
    output = subprocess.run([sys.executable, script, path], capture_output=True, check=True)
    assert output.stdout.split() == [str(len(CLEAN["ph"])).encode()]
