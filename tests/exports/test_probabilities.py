"""Every way to score rows gives the tree's probabilities, and follows its cut-off."""

import runpy

import numpy as np
import pytest

from core.export.formats import Dialect
from core.model.prediction import predict_table, route_rows
from core.model.settings import Settings
from core.model.training import train
from tests.exports import engines
from tests.exports.export_cases import exported, table_of

CLASSES = "it's fine", 'a "risk"?'
NAMES = [f"probability({label})" for label in CLASSES]
CELLS = {"calls": [0, 3, 4, 9, None, 5], "plan": ["a", "b", "a", "b", "a", "new"]}


@pytest.fixture(scope="module")
def model():
    random = np.random.default_rng(0)
    calls, plan = random.poisson(3, 1500), random.choice(["a", "b"], 1500)
    is_risk = random.random(1500) < 0.02 + 0.25 * (calls > 3) + 0.12 * (plan == "b")
    is_risk[0] = False
    cells = {"calls": calls.astype(str), "plan": plan, "y": np.take(CLASSES, is_risk * 1)}
    return train(table_of({n: c.tolist() for n, c in cells.items()}), Settings(miss_cost=4))


@pytest.fixture
def new_rows():
    return table_of({n: ["" if c is None else str(c) for c in cells] for n, cells in CELLS.items()})


@pytest.fixture
def check(model, new_rows):
    tree = model.tree
    nodes = route_rows(tree, new_rows).nodes
    assert tree.shrinkage and 0 < np.mean(tree.prediction[nodes]) < 1 and tree.rates.max() < 0.5

    def check(results):
        assert [row[0] for row in results] == [tree.outcome(node) for node in nodes]
        chances = np.array([row[1:] for row in results], float)
        assert chances == pytest.approx(tree.probabilities[nodes], abs=1e-6)

    return check


def test_a_scored_table(model, new_rows, check):
    frame = predict_table(model, new_rows).table.to_frame()
    assert list(frame)[-3:] == ["note", *NAMES]
    check(frame[["prediction", *NAMES]].to_numpy())


def test_python(model, check, tmp_path):
    module = runpy.run_path(str(exported(model, "python", tmp_path)))
    predict, chances = module["predict"], module["predict_proba"]
    check([[predict(row), *map(chances(row).get, CLASSES)] for row in engines.rows_of(CELLS)])


@pytest.mark.parametrize("dialect", [d for d in Dialect if d is not Dialect.SQL_SERVER])
def test_sql(model, check, dialect, request, tmp_path):
    run = engines.database(request, dialect)
    names, rows = run(engines.query_of(model, dialect, tmp_path), CELLS)
    assert names == [*CELLS, *NAMES, "prediction"]
    check([(row[-1], *row[2:-1]) for row in rows])


def test_pmml(model, check, jpmml, tmp_path):
    check(engines.pmml_results(jpmml, model, CELLS, tmp_path)[["prediction", *NAMES]].to_numpy())


def test_the_workbook(model, check, tmp_path):
    check(engines.calculated(model, engines.rows_of(CELLS), tmp_path, 10, wanted=(1, 7, 8)))
