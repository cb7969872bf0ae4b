"""New text is read as in training, or stops with a choice."""

import pickle

import pyarrow as pa
import pytest

from core.files.reading import read_table
from core.model.datasets import read_outcomes, with_choices
from core.model.prediction import predict_case, predict_table
from core.model.training import train
from core.support.errors import GainwoodError
from core.table.column import Column, ColumnStyle
from core.table.contradictions import Contradiction
from core.table.table import Table
from main import main
from tests.exports.export_cases import TEXTBOOK, table_of


def model_of(cells):
    return train(table_of({"x": cells, "y": list("abcdefghij")[: len(cells)]}), TEXTBOOK)


def scored(model, table, **choices):
    if isinstance(table, list):
        table = Table.from_rows(["x"], [[cell] for cell in table])
    table = with_choices(table, model.tree.asked, choices)
    return "".join(predict_table(model, table).table.column("prediction").text.to_pylist())


def file_of(text, folder):
    (folder / "new.csv").write_text(text)
    return read_table(folder / "new.csv").table


@pytest.mark.parametrize(
    ("trained", "new", "choice", "results"),
    [
        (["2/20/2023", "9/20/2023"], ["3/10/2023", "25/2/2023"], "date_order", ("ba", "aa")),
        (["20.02.2023", "20.09.2023"], ["03.10.2023", "02.25.2023"], "date_order", ("ba", "aa")),
        (["2.5", "900.5"], ["1.400", "3,5"], "decimal", ("aa", "ba")),
        (["2,5", "900,5"], ["1,400", "3.5"], "decimal", ("ba", "aa")),
        (["7%", "61%"], ["60%", "20"], "percent", ("ba", "bb")),
        (["7", "61"], ["60", "50%"], "percent", ("bb", "ba")),
    ],
)
def test_a_contradiction_names_its_cell_and_a_choice_settles_the_column(
    trained, new, choice, results
):
    model = model_of(trained)
    with pytest.raises(Contradiction, match=f"row 2 of “x”, “{new[1]}”.* {choice}=") as caught:
        scored(model, new)
    error = pickle.loads(pickle.dumps(caught.value))  # as a parallel grid search would
    assert tuple(scored(model, new, **{choice: value}) for value in error.readings) == results
    with pytest.raises(Contradiction):
        predict_case(model.tree, {"x": new[1]})


@pytest.mark.parametrize(
    ("trained", "new", "expected"),
    [
        (["2/20/2023", "9/20/2023"], ["3/10/2023", "2023-10-03"], "ab"),
        (["2,5", "900,5"], ["1.400", "1,400"], "ba"),
        (["2", "900"], ["1.400", "3,5"], "ba"),
        (["7%", "61%"], ["0", "50%"], "ab"),
        (["7%", "0.6"], ["0.1", "50%"], "ab"),
        (["1.5", "2.5", "3,5"], ["3,5", "1.400"], "ca"),
        (["01067", "90210", "7", "007"], ["1067", "90210.0", "7", "7.0"], "abca"),
        (["0", "1", "3+"], ["1.0", "-0", "+1"], "bab"),
        (["no", "yes"], ["TRUE", "0", "1.0"], "bab"),
        ([f"{n}K" for n in range(1, 10)], ["3000", "5K"], "ce"),
    ],
)
def test_text_that_does_not_contradict_is_read_as_in_training(trained, new, expected):
    assert scored(model_of(trained), new) == expected


def test_a_choice_leaves_alone_a_column_that_proves_to_agree():
    assert scored(model_of(["2.5", "900.5"]), ["1.400", "3.5"], decimal="comma") == "aa"


def test_the_rest_of_a_file_counts_as_evidence(tmp_path):
    table = file_of("x;weight\n1.400;2,5\n", tmp_path)
    assert scored(model_of(["2", "900"]), table) == "b"
    with pytest.raises(Contradiction, match="other columns have a decimal comma"):
        scored(model_of(["2.5", "900.5"]), table)
    assert scored(model_of(["2.5", "900.5"]), table, decimal="comma") == "b"


def test_coded_text_keeps_its_notation():
    cells = pa.array(["2,5", "900,5"]).dictionary_encode()
    column = Column.from_cells("x", cells, ColumnStyle())  # as a Parquet file's strings are held
    model = train(Table((column, Column.from_text("y", ["a", "b"]))).with_target("y"), TEXTBOOK)
    assert scored(model, ["1.400"]) == "b"


def test_a_mark_that_was_blank_in_training_is_blank():
    model = model_of(["red", "blue", "?"])
    assert scored(model, ["?", " ? ", ""]) == "ccc"


@pytest.mark.parametrize("classes", [["good", "poor"], ["1", "2"]])
def test_a_test_file_with_other_classes_is_refused(classes):
    schema = train(table_of({"x": ["p", "q"], "y": classes}), TEXTBOOK).tree.schema
    assert read_outcomes(schema, table_of({"y": [classes[1], ""]})).tolist() == [1, -1]
    with pytest.raises(GainwoodError, match=r"3 rows of a class .*: “7” and “8”"):
        read_outcomes(schema, table_of({"y": [classes[0], "7", "8", "7"]}))


def test_the_command_line_names_the_option_that_settles_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.csv").write_text("day,y\n" + "2/20/2023,a\n9/20/2023,b\n" * 3)
    (tmp_path / "new.csv").write_text("day;price\n3/10/2023;1.799\n25/2/2023;2.100\n")
    assert main(["train", "old.csv", "-o", "p.gainwood"]) == 0
    command = ["predict", "p.gainwood", "new.csv", "-o", "out.csv"]
    assert main(command) != 0
    assert "--date-order dmy if" in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()
    assert main([*command, "--date-order", "dmy"]) == 0
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith("3/10/2023;1.799;b;1;2")
