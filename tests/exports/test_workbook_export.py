"""The live workbook, calculated by IronCalc."""

import re
import zipfile
from functools import partial

import openpyxl
import pytest

from core.export import workbook, workbook_formulas
from core.model.training import train
from core.support.errors import GainwoodError
from tests.exports import engines
from tests.exports.export_cases import (
    CASES,
    HOSTILE,
    TEXTBOOK,
    exported,
    model_of,
    probe_of,
    table_of,
)

ROWS = 5
calculated = partial(engines.calculated, ready_rows=ROWS)


@pytest.fixture(autouse=True)
def few_ready_rows(monkeypatch):
    monkeypatch.setattr(workbook, "_MOST_READY_ROWS", ROWS)


@pytest.mark.parametrize("case", CASES)
def test_it_agrees_with_the_app(case, tmp_path):
    probe = probe_of(case, gap=1e-12, most_rows=100 if case == "deep" else 1000)
    results = calculated(probe.model, probe.rows(True), tmp_path)
    expected = probe.predictions
    if probe.model.tree.schema.is_regression:
        expected = pytest.approx(expected, rel=1e-14)
    assert [result[0] for result in results] == expected
    assert [result[2] for result in results] == probe.rules


def test_an_empty_row_gets_no_prediction(tmp_path):
    rows = [{"outcome": None}, {"outcome": "anything"}]
    assert calculated(model_of("blank or not"), rows, tmp_path) == [["", "", ""], ["b", 1, 2]]


def test_numbers_and_dates_typed_as_text_are_read(tmp_path):
    cells = {"size": ["1", "9", "9"], "day": ["2024-01-01"] * 2 + ["2024-03-01"], "y": list("abc")}
    rows = [
        {"size": " 2 ", "day": "2024-01-05"},
        {"size": "8", "day": "2024-01-05"},
        {"size": "8", "day": "2024-02-25"},
    ]
    results = calculated(train(table_of(cells), TEXTBOOK), rows, tmp_path)
    assert [result[:2] for result in results] == [["a", 1], ["b", 1], ["c", 1]]


def test_a_boolean_is_read_whether_the_spreadsheet_gives_a_word_or_a_digit(tmp_path):
    model = train(table_of({"flag": ["TRUE", "FALSE", "maybe"], "y": list("cba")}), TEXTBOOK)
    results = calculated(model, [{"flag": value} for value in (True, False, 1, 0)], tmp_path)
    assert [result[0] for result in results] == list("cbcb")


def test_a_group_too_long_for_one_cell_is_spread_over_several(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_formulas, "MOST_CELL_CHARACTERS", 40)
    probe = probe_of("hostile", gap=1e-12, most_rows=100)
    results = calculated(probe.model, probe.rows(True), tmp_path)
    assert [result[2] for result in results] == probe.rules


@pytest.mark.parametrize("case", ["two-way", "deep", "decorated"])
def test_formulas_keep_to_the_limits_that_only_excel_enforces(case, tmp_path):
    sheet = openpyxl.load_workbook(exported(model_of(case), "workbook", tmp_path), read_only=True)[
        "Predict"
    ]
    formulas = [cell for cell in next(sheet.iter_rows(2, 2, values_only=True)) if cell]
    assert len(formulas) > 4
    for formula in formulas:
        assert len(formula) <= 8192
        assert all(len(literal) <= 255 for literal in re.findall('"([^"]*)"', formula))
        depth = 0
        for sign in re.findall("[()]", formula):
            depth += 1 if sign == "(" else -1
            assert depth <= 64


def test_names_and_labels_stay_text(tmp_path):
    path = exported(model_of("hostile"), "workbook", tmp_path)
    book = openpyxl.load_workbook(path)
    assert [(cell.value, cell.data_type) for cell in book["Predict"][1][3:15]] == [
        (n, "s") for n in HOSTILE
    ]
    assert {cell.value for cell in book["Rules"]["C"][1:]} == set(HOSTILE)
    with zipfile.ZipFile(path) as parts:
        assert not any(b"<f>" in parts.read(f"xl/worksheets/sheet{n}.xml") for n in (2, 3, 4))


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (["1850-01-01", "1870-01-01"], "dates begin in March 1900"),
        (["1.0000000000000002", "1.0000000000000009"], "only 15 digits"),
    ],
)
def test_a_threshold_that_excel_cannot_compare_is_refused(cells, reason, tmp_path):
    model = train(table_of({"x": cells, "outcome": ["a", "b"]}), TEXTBOOK)
    with pytest.raises(GainwoodError, match=reason):
        exported(model, "workbook", tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_rule_too_long_for_a_formula_is_refused(tmp_path):
    cells = {f"x{n}": ["1" if row == n else "0" for row in range(270)] for n in range(135)}
    model = train(table_of(cells | {"y": ["a"] * 135 + ["b"] * 135}), TEXTBOOK)
    with pytest.raises(GainwoodError, match="more than an Excel formula can hold"):
        exported(model, "workbook", tmp_path)


def test_a_tree_too_large_to_work_with_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "_MOST_ROW_CHARACTERS", 10_000)
    with pytest.raises(GainwoodError, match=r"1,100 rules .* SQL or Python"):
        exported(model_of("deep"), "workbook", tmp_path)
