"""Whatever a table and settings may hold, a project comes back as it was saved."""

import json
from dataclasses import replace

import numpy as np
import pytest

from core.model.datasets import route_table
from core.model.settings import Method, Pruning, Requirement, Settings, Validation
from core.model.training import train
from core.project import Project, load_project, load_tree, save_project
from core.project.keeping import compare_kept, keep
from core.table.column import Kind, Role
from core.table.table import Table
from tests.core.house_tables import WEIGHTS, houses
from tests.core.test_project import change_manifest, entries
from tests.core.test_project_privacy import worded


def pick(random, items):
    return items[random.integers(len(items))]


def random_settings(random, regression):
    for_classes = (Method.C45, Pruning.PESSIMISTIC) if regression else ()
    filters = [(), (Requirement("town", ("Perth",), True),), (Requirement("area", above=30),)]
    return Settings(
        pick(random, [each for each in (*Method, Method.CUSTOM) if each not in for_classes]),
        validation=pick(random, list(Validation)),
        folds=2,
        where=pick(random, filters),
        tie_order=pick(random, [(), ("state", "price")]),
        pruning=pick(random, [each for each in Pruning if each not in for_classes]),
        confidence=0.1,
    )


def facts(table):
    return [
        (c.name, c.role, c.kind, c.labels, c.is_ordered, c.derivation, c.values.tobytes())
        for c in table.columns
    ]


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("seed", range(6))
def test_a_project_comes_back(tmp_path, weights, seed):
    random, path = np.random.default_rng([seed, len(weights)]), tmp_path / "work.gainwood"
    regression = seed % 3 == 0
    table, test_table = (houses(random, weights, regression) for _ in range(2))
    project = Project(table, test_table=test_table)
    for name in "ab":
        settings = random_settings(random, regression)
        model = train(table, settings, test_table=test_table)
        project = replace(project, settings=settings, model=model)
        project = keep(project, name) if name == "a" or seed % 2 else project
    save_project(project, path)
    again = load_project(path)
    assert facts(again.table) == facts(table) and again.settings == project.settings
    assert not again.outdated_by and again.shown_name == project.shown_name
    assert (again.model.recipe, again.model.notices) == (model.recipe, model.notices)
    for each in (again.model, load_tree(path)[0]):
        assert [r[:2] for r in worded(each.tree)] == [r[:2] for r in worded(model.tree)]
        assert each.tree.rows == pytest.approx(model.tree.rows)
        assert np.array_equal(
            route_table(each.tree, test_table), route_table(model.tree, test_table)
        )
        assert each.expected_score == pytest.approx(model.expected_score)
        schemas = each.tree.schema, model.tree.schema
        assert len({(schema.weight, schema.trained_on) for schema in schemas}) == 1
    found, expected = compare_kept(again), compare_kept(project)
    assert [found.cells(n) for n in range(len(found))] == [
        expected.cells(n) for n in range(len(expected))
    ]


def test_version_1_gains_neither_an_order_nor_a_weight(tmp_path):
    rows = [
        [risk, str(count), y] for count, y in enumerate("ab") for risk in ("high", "low", "medium")
    ]
    table = Table.from_rows(["risk", "count", "y"], rows).with_role("count", Role.INPUT)
    assert table.column("risk").is_ordered
    save_project(Project(table), path := tmp_path / "old.gainwood")

    def as_version_1(manifest):
        del manifest["origin"], manifest["kept"]
        manifest["version"] = 1
        for column in manifest["table"]:
            del column["version"], column["style"]["order"]

    change_manifest(path, as_version_1)
    for _ in range(2):  # and not on being saved again either
        project = load_project(path)
        risk = project.table.column("risk")
        assert (risk.labels, risk.is_ordered) == (("high", "low", "medium"), False)
        assert project.table.weight is None and project.table.column("count").kind is Kind.NUMBER
        save_project(project, path)
    assert json.loads(entries(path)["project.json"])["version"] == 2
