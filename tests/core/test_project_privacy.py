"""A saved project holds only what its owner can see."""

import io
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from PIL import Image

from core.explanation.node import explain
from core.export.formats import FORMATS, ExportOptions, export
from core.model.datasets import route_table
from core.model.settings import Method, Settings, Validation
from core.model.steering import grow_from, make_leaf
from core.model.training import resize, train
from core.project import Project, load_project, load_tree, save_project
from core.support.errors import GainwoodError
from core.table.column import Role
from core.table.table import Table
from core.tree.rules import RuleList, premise
from tests.core.learning_tables import random_columns, table_of

TESTED = Settings(validation=Validation.TEST_FILE)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.gainwood"


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(
            pa.input_stream(pa.py_buffer(archive.read(name)), "zstd").read()
            if name.endswith(".zst")
            else archive.read(name)
            for name in archive.namelist()
        )


def patients(prefix="Patient"):
    """Age decides. The last row has a ward, a spelling and an age that no other row has."""
    rows = [
        [f"{prefix}{n}x", ["north", "south"][n % 2], str(20 + n), "ill" if n > 19 else "well"]
        for n in range(40)
    ]
    rows += [[f"{prefix}40x", "SOUTH", "ask Dr Quill", "ill"], ["Zed", "Secretward", "70", "ill"]]
    return Table.from_rows(["full name", "ward", "age", "state"], rows).with_target("state")


def without(table, name, rows):
    kept = np.setdiff1d(np.arange(table.row_count), rows)
    return Table(tuple(column for column in table.take(kept).columns if column.name != name))


def worded(tree):
    return [(premise(r.conditions), r.outcome, r.rows, r.number) for r in RuleList(tree).each()]


def test_deleted_columns_and_rows_leave_no_trace(path):
    table = patients()
    model, edited = train(table), without(table, "full name", [40, 41])
    secrets = [b"Patient", b"full name", b"Secretward", b"Quill", b"Zed"]
    save_project(Project(table, model=model), path)
    assert all(secret in unpacked(path) for secret in secrets)

    weights = Settings(class_weights=(("Secretward", 2.0), ("ill", 3.0)))
    save_project(
        Project(edited, weights, model, colours={"Zed": "#000000", "ill": "#111111"}), path
    )
    assert not [secret for secret in secrets if secret in unpacked(path)]
    project = load_project(path)
    assert (project.settings.class_weights, project.colours) == (
        (("ill", 3.0),),
        {"ill": "#111111"},
    )
    assert [column.name for column in project.model.tree.schema.inputs] == ["age"]
    assert worded(project.model.tree) == worded(model.tree)
    assert project.model.estimate == model.estimate
    assert load_tree(path)[1] == ["table", "settings"]


def test_questions_that_were_pruned_away_leave_no_trace(path):
    table = patients().with_role("full name", Role.INPUT)
    table = Table(tuple(column for column in table.columns if column.name != "age"))
    model = train(table, Settings(Method.ID3))
    assert model.tree.question(0).name == "full name"
    save_project(Project(without(table, "full name", []), model.settings, resize(model, 1)), path)
    assert b"Patient" not in unpacked(path)


def test_a_test_file_is_kept_only_while_and_as_far_as_it_is_used(path):
    table, test_table = patients(), patients("Tested")
    project = Project(table, TESTED, train(table, TESTED, test_table=test_table), test_table)
    save_project(project, path)
    assert b"Tested" in unpacked(path)
    save_project(replace(project, table=without(table, "full name", [])), path)
    assert b"Tested" not in unpacked(path) and load_project(path).test_table.row_count == 42
    save_project(replace(project, settings=Settings()), path)
    assert b"Tested" not in unpacked(path) and b"held_truth" not in unpacked(path)


def test_a_version_1_file_loses_its_earlier_table_when_saved_again(path):
    old = load_project(Path(__file__).with_name("version1.gainwood"))
    assert old.model.table is not None and old.outdated_by[0] == "table"
    save_project(old, path)
    again = load_project(path).model
    assert again.table is None and worded(again.tree) == worded(old.model.tree)


@pytest.mark.parametrize("regression", [False, True])
def test_a_tree_without_its_table_predicts_as_before(path, regression):
    for seed in range(25):
        table = table_of(**random_columns(seed, regression))
        model = resize(train(table), 1 + seed % 7)
        save_project(Project(table.take(np.arange(1)), model=model), path)
        tree = load_project(path).model.tree
        assert worded(tree) == worded(model.tree)
        assert np.array_equal(route_table(tree, table), model.sample.ends)


def test_a_tree_without_its_table_is_explained_and_exported(path, tmp_path):
    table = patients()
    save_project(Project(without(table, "ward", [0]), model=train(table)), path)
    model = load_project(path).model
    assert "It asks “age”, which gains 0.998." in explain(model, 0).verdict
    assert make_leaf(model, 0).tree.node_count == 1
    with pytest.raises(GainwoodError, match="Train again"):
        grow_from(model, 0)
    Image.new("1", (1, 1)).save(png := io.BytesIO(), "png")
    options = ExportOptions(
        draw=lambda kind, **_: png.getvalue() * (kind == "png") + b"<svg>age</svg>"
    )
    for format in FORMATS:
        export(model, out := tmp_path / f"out{format.suffix}", options, format=format)
        assert b"age" in (unpacked(out) if zipfile.is_zipfile(out) else out.read_bytes())
