"""Predicting one case and whole files."""

import pytest

from core.files.reading import read_table
from core.model.prediction import predict_case, predict_reading, predict_table
from core.model.training import train
from core.support.errors import GainwoodError
from core.table.table import Table
from core.tree.rules import premise
from tests.exports.export_cases import TEXTBOOK, model_of, probe_of, table_of


@pytest.fixture(scope="module")
def model():
    cells = {
        "sky": ["sun", "sun", "sun", "rain", "rain", "rain", "rain"],
        "heat": ["10", "30", "30", "10", "30", "30", "30"],
        "unused": ["a"] * 7,
        "play": ["no", "yes", "yes", "no", "no", "no", "yes"],
    }
    return train(table_of(cells), TEXTBOOK)


def cells_of(predictions):
    return {column.name: column.text.to_pylist() for column in predictions.table.columns}


def from_file(model, text, folder):
    path = folder / "new.csv"
    path.write_text(text, "utf-8")
    return predict_reading(model, read_table(path))


def test_a_file_keeps_its_own_rows_and_gains_columns(model, tmp_path):
    result = from_file(model, "id,SKY,heat\n007,Sun,31.50\n008,rain,25\n009,rain,3\n", tmp_path)
    assert cells_of(result) == {
        "id": ["007", "008", "009"],
        "SKY": ["Sun", "rain", "rain"],
        "heat": ["31.50", "25", "3"],
        "prediction": ["yes", "no", "no"],
        "confidence": ["1", "0.666667", "1"],
        "rule": ["2", "3", "1"],
        "probability(no)": ["0", "0.666667", "1"],
        "probability(yes)": ["1", "0.333333", "0"],
    }
    assert (result.stopped_early, result.notices) == (0, ())


def test_rows_that_stop_early_are_counted_and_marked(model):
    rows = [["30", "fog"], ["", "sun"], ["30", ""], ["hot", "sun"], ["5", "fog"]]
    result = predict_table(model, Table.from_rows(["heat", "sky"], rows))
    assert cells_of(result)["note"] == [
        "stopped early: sky has a value that was not seen here",
        "stopped early: heat is blank",
        "stopped early: sky is blank",
        "stopped early: heat is not a number",
        "",
    ]
    assert cells_of(result)["prediction"] == ["yes", "no", "yes", "no", "no"]
    assert result.stopped_early == 4
    assert result.notices[0].startswith("4 rows stopped early")
    assert "“sky” (2) and “heat” (2)" in result.notices[0]
    assert "1 cell that cannot be read as a number, such as “hot”" in result.notices[1]


def test_missing_columns_are_named(model):
    with pytest.raises(GainwoodError, match="“sky” and “heat”"):
        predict_table(model, Table.from_rows(["unused"], [["a"]]))


def test_the_users_own_prediction_column_is_kept(model):
    table = Table.from_rows(["sky", "heat", "Prediction"], [["sun", "30", "mine"]])
    cells = cells_of(predict_table(model, table))
    assert (cells["Prediction"], cells["prediction (2)"]) == (["mine"], ["yes"])


def test_columns_are_read_as_they_were_in_training(tmp_path):
    cells = {"day": ["01/20/2024", "03/20/2024"] * 2, "grade": list("1122"), "t": list("abcd")}
    result = from_file(train(table_of(cells), TEXTBOOK), "grade,day\n2,04/01/2024\n", tmp_path)
    assert cells_of(result)["prediction"] == ["d"]


def test_a_table_without_rows_and_a_tree_without_questions(model):
    empty = predict_table(model, Table.from_rows(["sky", "heat"], []))
    assert cells_of(empty)["prediction"] == []
    anything = Table.from_rows(["other"], [["1"], ["2"]])
    assert cells_of(predict_table(model_of("one leaf"), anything))["prediction"] == ["a", "a"]


@pytest.mark.parametrize("case", ["two-way", "regression", "decorated"])
def test_a_typed_case_gets_the_rule_that_its_row_in_a_file_gets(case):
    probe = probe_of(case, most_rows=60)
    assert [predict_case(probe.model.tree, row).rule for row in probe.rows(False)] == probe.rules


def test_a_case_says_where_and_why_it_stopped(model):
    answer = predict_case(model.tree, {"heat": "30"})
    assert (answer.stopped_at.name, answer.why) == ("sky", "sky is blank")
    assert premise(answer.conditions).startswith("heat > 20 AND sky is anything but sun or rain")
    assert [column.name for column in predict_case(model.tree, {"heat": "3o"}).unreadable] == [
        "heat"
    ]


def test_the_note_names_the_right_column_however_many_the_tree_asks_about():
    cells = {f"x{n}": ["1" if row == n else "0" for row in range(200)] for n in range(100)}
    model = train(table_of(cells | {"t": ["a"] * 100 + ["b"] * 100}), TEXTBOOK)
    result = predict_table(model, Table.from_rows(list(cells), [["0"] * 99 + [""]]))
    assert cells_of(result)["note"] == ["stopped early: x99 is blank"]
