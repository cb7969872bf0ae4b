"""The PMML export, scored by JPMML."""

from xml.etree import ElementTree

import pytest

from core.model.training import train
from core.support.errors import GainwoodError
from tests.exports.engines import pmml_results
from tests.exports.export_cases import CASES, TEXTBOOK, exported, model_of, probe_of, table_of


@pytest.mark.parametrize(
    ("case", "typed"),
    [(case, False) for case in CASES] + [(case, True) for case in CASES if case != "decorated"],
)
def test_it_agrees_with_the_app(case, typed, jpmml, tmp_path):
    probe = probe_of(case)
    results = pmml_results(jpmml, probe.model, probe.typed if typed else probe.texts, tmp_path)
    assert results["prediction"].tolist() == probe.predictions
    assert list(map(int, results["rule"])) == probe.rules


def test_it_gives_the_probabilities(jpmml, tmp_path):
    model = train(table_of({"x": list("aaab"), "outcome": list("yynn")}), TEXTBOOK)
    results = pmml_results(jpmml, model, {"x": ["a", "new", "b"]}, tmp_path)
    assert results["probability(y)"].tolist() == pytest.approx([2 / 3, 1 / 2, 0])


def test_a_tree_of_ordinary_depth_keeps_its_shape(tmp_path):
    model = model_of("two-way")
    root = ElementTree.parse(exported(model, "pmml", tmp_path)).find("{*}TreeModel/{*}Node")
    assert len(root.findall("{*}Node")) == 2
    assert len(root.findall(".//{*}Node")) == model.tree.node_count - 1


def test_a_label_that_xml_cannot_hold_is_refused(tmp_path):
    model = train(table_of({"x": ["a\x07", "b"], "outcome": ["y", "n"]}), TEXTBOOK)
    with pytest.raises(GainwoodError, match="control character in “a␇”"):
        exported(model, "pmml", tmp_path)
    assert not list(tmp_path.iterdir())
