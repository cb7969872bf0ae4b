"""The Python export, executed."""

import json
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from core.model.prediction import predict_case
from core.model.training import train
from tests.exports.export_cases import CASES, TEXTBOOK, exported, model_of, probe_of, table_of


def model_of_days(texts):
    return train(table_of({"day": texts, "outcome": list("ab" * (len(texts) // 2))}), TEXTBOOK)


def function_of(model, folder):
    return runpy.run_path(str(exported(model, "python", folder)))["predict"]


@pytest.mark.parametrize("case", CASES)
def test_it_agrees_with_the_app(case, tmp_path):
    probe = probe_of(case)
    predict = function_of(probe.model, tmp_path)
    for typed in (False, True):
        assert list(map(predict, probe.rows(typed))) == probe.predictions


def test_the_cases_ask_about_every_column_and_reach_the_fallbacks():
    for case in ("two-way", "hostile", "decorated"):
        tree = model_of(case).tree
        assert len(tree.used_inputs) == len(tree.schema.inputs)
    assert max(probe_of("messy").rules) > model_of("messy").tree.leaf_count
    assert model_of("deep").tree.depth.max() > 1000
    assert np.isinf(model_of("blank or not").tree.threshold[0])


def test_it_needs_nothing_but_the_standard_library(tmp_path):
    probe = probe_of("two-way")
    path = exported(probe.model, "python", tmp_path)
    script = (
        "import json, runpy, sys; predict = runpy.run_path(sys.argv[1])['predict'];"
        "print(json.dumps([predict(row) for row in json.load(sys.stdin)]))"
    )
    command = [sys.executable, "-I", "-S", "-c", script, path]
    output = subprocess.check_output(command, input=json.dumps(probe.rows(False)).encode())
    assert json.loads(output) == probe.predictions


def test_spellings_that_training_never_saw_are_read_as_the_app_reads_them(tmp_path):
    labels = ["Dark Blue", "ΟΔΟΣ", "café", "other", "other"]
    model = train(table_of({"label": labels, "outcome": list("abcdd")}), TEXTBOOK)
    predict = function_of(model, tmp_path)
    for text in ["dark\xa0 BLUE\t", "οδοσ", "οδος", "CAFE\u0301", "\ufeffcafé", "cafe", "\u200b"]:
        assert predict({"label": text}) == model.tree.outcome(
            predict_case(model.tree, {"label": text}).node
        )


def test_the_blanks_of_pandas_are_blank(tmp_path):
    probe = probe_of("two-way")
    predict = function_of(probe.model, tmp_path)
    for blank in (np.nan, pd.NA, pd.NaT):
        rows = [{k: blank if v is None else v for k, v in row.items()} for row in probe.rows(True)]
        assert list(map(predict, rows)) == probe.predictions


def test_what_it_cannot_read_is_an_error_and_not_a_guess(tmp_path):
    predict = function_of(model_of("deep"), tmp_path)
    with pytest.raises(KeyError, match="size"):
        predict({"Size?": 3})
    with pytest.raises(ValueError, match="1 200 kg"):
        predict({"size": "1 200 kg"})
    predict = function_of(model_of_days(["2024-01-01", "2024-02-01"]), tmp_path)
    for text in ("2024 Okt 1", "1 Okt 2024", "10:30:00", "2024-02-30", "45000"):
        with pytest.raises(ValueError, match=r"not a date|range"):
            predict({"day": text})


def test_names_that_python_uses_are_safe_as_columns(tmp_path):
    names = ["row", "isnan", "class", "1st", "a b", "a-b", "ﬁ", "fi", "²", "_number", "coding: x"]
    cells = {name: ["1" if row == n else "0" for row in range(12)] for n, name in enumerate(names)}
    cells["coding: rot13"] = [f"class {row}" for row in range(12)]
    predict = function_of(train(table_of(cells), TEXTBOOK), tmp_path)
    rows = [{name: cells[name][row] for name in names} for row in range(12)]
    assert list(map(predict, rows)) == cells["coding: rot13"]


def test_names_may_differ_in_case_and_spacing_as_in_the_app(tmp_path):
    predict = function_of(train(table_of({"a b": list("xy"), "c": list("pq")}), TEXTBOOK), tmp_path)
    assert predict({" A\nb ": "y"}) == "q"
    with pytest.raises(KeyError, match="a b"):
        predict({"A b": "x", "a B": "y"})
