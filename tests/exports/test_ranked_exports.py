"""Lists of rules with a focus, and with a filter."""

import csv

import numpy as np
import openpyxl
import pytest

from core.export.options import ShownRules
from core.files.writing import what_overwriting_loses
from core.model.settings import Method, Settings
from core.model.training import train
from core.tree.rules import RuleList
from tests.exports.export_cases import exported, table_of
from tests.exports.test_readable_exports import Page, sketch

LOST_AND_KEPT = {"gold": (2, 98), "trial": (20, 20), "basic": (6, 54)}


@pytest.fixture(scope="module")
def model():
    rows = [
        (plan, fate)
        for plan, counts in LOST_AND_KEPT.items()
        for fate in np.repeat(["Lost", "kept"], counts).tolist()
    ]
    plans, fates = map(list, zip(*rows, strict=True))
    return train(table_of({"plan": plans, "fate": fates}), Settings(method=Method.ID3))


def csv_rows(model, folder, **options):
    text = exported(model, "csv", folder, **options).read_text("utf-8-sig")
    return list(csv.DictReader(text.splitlines()))


def test_the_csv_is_ranked_and_keeps_its_first_columns(model, tmp_path):
    *leaves, fallback = csv_rows(model, tmp_path)
    first = "rule conditions prediction rows coverage confidence lift kind"
    assert list(fallback)[:8] == first.split()
    assert [row["conditions"] for row in leaves] == ["plan = trial", "plan = basic", "plan = gold"]
    assert [(row["focus_rows"], row["rate"]) for row in leaves] == [
        ("20", "0.5"),
        ("6", "0.1"),
        ("2", "0.02"),
    ]
    captured = [float(row["cumulative_capture"]) for row in leaves]
    assert captured == pytest.approx([20 / 28, 26 / 28, 1], 1e-5)


@pytest.mark.parametrize("key", ["text", "markdown", "report"])
def test_lists_give_the_rate_the_counts_and_the_capture(model, key, tmp_path):
    text = exported(model, key, tmp_path, draw=sketch).read_text("utf-8")
    assert text.index("plan = trial") < text.index("plan = basic") < text.index("plan = gold")
    for words in "ows of “Lost”", "50.0%", "3.57", "92.9%", model.estimate.ranking.headline:
        assert words in text


def test_the_report_has_the_gains_table(model, tmp_path):
    cells = Page(exported(model, "report", tmp_path, draw=sketch).read_text("utf-8")).cells
    band = model.estimate.ranking.gains_table()[1]
    assert cells[cells.index("20%") :][:3] == ["20%", "20", f"{band.rate:.1%}"]


def test_the_workbook_has_percentages_counts_a_filter_row_and_fallbacks_apart(model, tmp_path):
    path = exported(model, "xlsx", tmp_path)
    workbook = openpyxl.load_workbook(path)
    rules, fallbacks = workbook["Rules"], workbook["Fallbacks"]
    assert (rules.max_row, fallbacks.max_row, rules.auto_filter.ref) == (4, 2, "A1:N4")
    basic = {name.value: cell for name, cell in zip(rules[1], rules[3], strict=True)}
    assert (basic["rate"].value, basic["rate"].number_format) == (0.1, "0.0%")
    assert [basic[name].value for name in ("rows", "focus_rows", "correct_rows")] == [60, 6, 54]

    assert what_overwriting_loses(path) is None
    workbook.create_sheet("My notes")
    workbook.save(path)
    assert "3 sheets" in what_overwriting_loses(path)


@pytest.mark.parametrize("key", ["text", "markdown", "csv", "xlsx"])
@pytest.mark.parametrize("least", [0.1, 0.9])
def test_a_filter_keeps_only_its_rules(model, key, least, tmp_path):
    rules = RuleList(model.tree, fallbacks=False)
    only = ShownRules("high rates", rules, np.flatnonzero(rules.rate >= least))
    path = exported(model, key, tmp_path, only=only)
    if key == "xlsx":
        text = str([list(sheet.values) for sheet in openpyxl.load_workbook(path)])
    else:
        text = path.read_text("utf-8")
    found = {plan for plan in LOST_AND_KEPT if plan in text}
    assert found == ({"trial", "basic"} if least == 0.1 else set())
    assert ("high rates" in text) == (key in ("text", "markdown"))
