import doctest
import os
import pickle
import re
import shlex
import sqlite3
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import gainwood
import main
from core.commands import options
from core.project import Project, load_project, save_project
from gainwood import GainwoodError, GainwoodWarning

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.filterwarnings("ignore::gainwood.GainwoodWarning")


@pytest.fixture
def noise():
    """A tree of some hundred nodes."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((900, 2))).assign(y=random.integers(0, 2, 900))
    return gainwood.fit(frame, "y", method="id3", folds=0)


def test_the_books_gains_and_tree(tennis):
    model = gainwood.fit(tennis, target="Play tennis", method="id3", folds=0)
    gains = {"Outlook": 0.246, "Humidity": 0.151, "Wind": 0.048, "Temperature": 0.029}
    assert model.candidates()["gain"].to_dict() == pytest.approx(gains, abs=0.001)
    assert model.candidates(1)["chosen"].idxmax() == "Humidity"
    graph, rules = model.to_networkx(), model.rules()
    assert nx.is_arborescence(graph)
    assert (len(graph), len(rules), rules["rows"].sum()) == (8, 5, 14)
    assert [graph.nodes[node]["prediction"] for node in rules["node"]] == [*rules["prediction"]]
    assert model.apply(tennis).value_counts().to_dict() == rules["rows"].to_dict()
    assert model.scores()[["training", "baseline"]].tolist() == pytest.approx([1, 9 / 14])
    assert np.isnan(model.scores()["expected"])


def test_the_graph_has_the_targets_own_values(tennis):
    model = gainwood.fit(tennis.assign(**{"Play tennis": tennis["Play tennis"] == "yes"}))
    root = model.to_networkx().nodes[0]
    assert (root["prediction"], root["counts"]) == (True, {True: 9, False: 5})


@pytest.mark.parametrize(
    ("line", "keywords"),
    [
        ("", {}),
        ("--max-rules 3 --seed 4 --folds 3", {"max_rules": np.int64(3), "seed": 4, "folds": 3}),
        ("--target sex --weight male=3", {"target": "sex", "weight": {"male": 3}}),
        ("--ignore island --ignore sex --charge", {"ignore": ("island", "sex"), "charge": True}),
        ("--pruning-rows 1,2,200", {"pruning_rows": [1, 2, 200], "balanced": False}),
        ("--target body_mass_g --hold-out 0.3", {"target": "body_mass_g", "hold_out": 0.3}),
        ("--test-file penguins.csv", {"test_file": "penguins.csv"}),
    ],
)
def test_keywords_mean_what_the_options_do(capsys, line, keywords):
    assert main.main(["train", "penguins.csv", "-o", "a.txt", *shlex.split(line)]) == 0
    printed = capsys.readouterr().out
    for data in (pd.read_csv("penguins.csv"), "penguins.csv"):
        model = gainwood.fit(data, **keywords)
        model.export("b.txt")
        assert Path("b.txt").read_bytes() == Path("a.txt").read_bytes()
        assert printed.startswith(repr(model))


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"max_dept": 2}, TypeError, "Did you mean max_depth"),
        ({"sheet": "a"}, TypeError, "no keyword sheet"),
        ({"method": "forest"}, GainwoodError, "method: “forest” is not auto"),
        ({"max_depth": 2.5}, GainwoodError, "max_depth: “2.5” is not a whole number"),
        ({"balanced": "no"}, GainwoodError, "not True or False"),
        ({"weight": 3}, GainwoodError, "not a dict"),
        ({"folds": 3, "hold_out": 0.2}, GainwoodError, "either folds or hold_out"),
        ({"folds": 0, "test_file": pd.DataFrame()}, GainwoodError, "either folds or test_file"),
        ({"method": "auto", "min_gain": 2}, GainwoodError, 'method="auto" .* with max_rules'),
        ({"pruning": "none", "alpha": 1}, GainwoodError, 'alpha goes with pruning="errors"'),
        ({"target": pd.Series([1])}, TypeError, "the label of a column"),
        ({"target": "Snow"}, GainwoodError, "no column “Snow”"),
    ],
)
def test_a_mistake_is_told_in_terms_of_keywords(tennis, keywords, error, words):
    with pytest.raises(error, match=words) as caught:
        gainwood.fit(tennis, **keywords)
    assert "--" not in str(caught.value)


def test_scores_on_a_test_frame_are_those_of_its_predictions(penguins):
    train, test = penguins[::2], penguins[1::2]
    model = gainwood.fit(train[::-1], "species", test_file=test)
    predicted = model.predict(test)
    assert model.scores()["expected"] == pytest.approx((predicted == test.species).mean())
    counts = pd.crosstab(test.species, predicted)
    assert model.confusion_matrix().to_numpy().tolist() == counts.to_numpy().tolist()


def test_a_quantity(penguins):
    penguins = penguins.dropna()
    model = gainwood.fit(penguins, "body_mass_g")
    errors = model.predict(penguins) - penguins.body_mass_g
    assert model.scores()["training"] == pytest.approx(np.sqrt((errors**2).mean()))
    assert model.columns()["importance"].sum() == pytest.approx(1)
    with pytest.raises(GainwoodError, match='task="classes"'):
        model.predict_proba(penguins)


def test_a_file_is_read_with_options():
    Path("t.csv").write_text("note\nday;y\n01/02/2024;1\n02/01/2024;0\n")
    model = gainwood.fit(Path("t.csv"), header_row=2, date_order="mdy", folds=0)
    assert model.predict(pd.DataFrame({"day": [pd.Timestamp("2024-01-02")]})).tolist() == [1]
    assert model.predict("t.csv").tolist() == [1, 0]
    with pytest.raises(GainwoodError, match="would replace the input"):
        model.export("t.csv")


def test_exported_sql_agrees(penguins):
    model = gainwood.fit(penguins, "species")
    model.export("rules.sql", dialect="sqlite")
    query, database = Path("rules.sql").read_text("utf-8"), sqlite3.connect(":memory:")
    penguins.to_sql("data", database)
    assert pd.read_sql(query, database)["prediction"].tolist() == [*model.predict(penguins)]
    database.close()


def test_export_spares_a_workbook_with_more_in_it(tennis):
    workbook, model = openpyxl.Workbook(), gainwood.fit(tennis)
    workbook.create_sheet("Budget")
    workbook.save("out.xlsx")
    with pytest.raises(GainwoodError, match=r"2 sheets.*force=True"):
        model.export("out.xlsx")
    model.export("out.xlsx", force=True)
    assert openpyxl.load_workbook("out.xlsx").sheetnames == ["Rules", "Fallbacks"]


def test_a_model_survives_a_project_and_a_pickle(penguins):
    model = gainwood.fit(penguins, "species")
    model.save("tree.gainwood")
    for copy in (gainwood.load("tree.gainwood"), pickle.loads(pickle.dumps(model))):
        assert_frame_equal(copy.predict_proba(penguins), model.predict_proba(penguins))
        assert_frame_equal(copy.candidates(1), model.candidates(1))
        assert_series_equal(copy.scores(), model.scores())
    with pytest.raises(GainwoodError, match=r"ends with \.gainwood"):
        model.save("tree.txt")


def test_a_tree_that_outlived_its_table(tennis, qapp):
    model = gainwood.fit(tennis)
    model.save("tree.gainwood")
    project = load_project(Path("tree.gainwood"))
    save_project(replace(project, table=project.table.take(np.arange(3))), Path("old.gainwood"))
    with pytest.warns(GainwoodWarning, match="older than its table"):
        old = gainwood.load("old.gainwood")
    assert (str(old), old._repr_svg_()) == (str(model), model._repr_svg_())
    assert old.predict(tennis).tolist() == tennis["Play tennis"].tolist()
    assert old.scores()["expected"] == model.scores()["expected"]
    assert old.columns()["importance"].idxmax() in ("Humidity", "Wind")
    assert "5 rules" in repr(old)
    old.save("old.gainwood")
    with pytest.raises(GainwoodError, match="without the rows"):
        old.candidates()
    save_project(Project(project.table), Path("none.gainwood"))
    with pytest.raises(GainwoodError, match="no tree yet"):
        gainwood.load("none.gainwood")


def test_a_large_tree_prints_its_top_and_counts_the_rest(noise):
    nodes, lines = len(noise.to_networkx()), str(noise).splitlines()
    assert len(lines) <= 200 < nodes == len(noise.to_text().splitlines())
    assert len(lines) + sum(map(int, re.findall(r"(\d+) more node", str(noise)))) == nodes
    assert str(noise).isascii()


def test_a_notebook_shows_the_top_of_a_large_tree(noise, qapp):
    picture = ElementTree.fromstring(noise._repr_svg_())
    assert max(float(picture.get(side)) for side in ("width", "height")) < 3000
    assert "900 rows" in "".join(picture.itertext())


LAZINESS = """
import sys, gainwood
model = gainwood.fit("loan.csv")
str(model), repr(model), model.rules(), model.export("rules.sql"), model.save("loan.gainwood")
assert not {"PySide6", "gui", "sklearn", "numba"} & set(sys.modules)
sys.modules["sklearn"] = sys.modules["PySide6"] = None
assert model._repr_svg_() is None
from gainwood import *
from gainwood import TreeClassifier
"""


def test_qt_and_scikit_learn_load_only_when_asked_for():
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", LAZINESS]
    errors = subprocess.run(command, env=environment, capture_output=True, text=True).stderr
    assert errors.splitlines()[-1].startswith("ImportError: gainwood.TreeClassifier needs scikit")


def test_the_manuals_examples_run(qapp):
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", manual, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert (failed, attempted > 15) == (0, True)


def test_the_manual_names_every_keyword_and_method():
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    groups = [group for group in vars(options).values() if type(group) is tuple]
    names = {option.name for group in groups for option in group}
    names |= {name for name in vars(gainwood.Model) if not name.startswith("_")}
    assert names - set(re.findall(r"`(?:model\.)?(\w+)", manual)) == set()


def test_a_contradiction_names_the_keyword_that_settles_it():
    Path("t.csv").write_text("share,y\n10%,low\n90%,high\n")
    model, new = gainwood.fit("t.csv"), pd.DataFrame({"share": [20, 80]})
    with pytest.raises(GainwoodError, match='Add percent="whole" if'):
        model.predict(new)
    assert model.predict(new, percent="whole").tolist() == ["low", "high"]
