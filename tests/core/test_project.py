import json
import os
import random
import subprocess
import sys
import zipfile
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from core.files.read_options import ReadOptions
from core.files.reading import read_table
from core.model.datasets import route_table
from core.model.settings import Method, Requirement, Settings, Validation, Weighting
from core.model.steering import make_leaf, next_step, start_steps
from core.model.training import resize, train
from core.project import Project, load_project, load_tree, save_project
from core.project import blocks as project_blocks
from core.project.keeping import compare_kept, keep, switch_to
from core.project.origin import Origin
from core.support.errors import GainwoodError
from core.support.progress import Cancelled
from core.table.column import Column, ColumnStyle, Kind, Role
from core.table.table import Table
from core.tree.conditions import describe
from core.tree.rules import rule_numbers
from resources import EXAMPLES
from tests.core.house_tables import houses

ROOT = Path(__file__).parents[2]
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 150))


@pytest.fixture(scope="module")
def penguins():
    return read_table(EXAMPLES[-1].path).table


@pytest.fixture(scope="module")
def melons():
    return read_table(EXAMPLES[1].path).table


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.gainwood"


@pytest.fixture
def saved(melons, path):
    model = train(melons, Settings(folds=2))
    save_project(Project(melons, model=model, colours={"yes": "#112233"}), path)
    return path


@pytest.fixture(params=["plain", "with everything"])
def varied(request, saved, tmp_path):
    """Also with weights, orders, derived columns, a filter, its file, and two kept trees."""
    if request.param != "plain":
        table = houses(np.random.default_rng(0), "counts", rows=25)
        settings = Settings(
            Method.CART, folds=2, where=(Requirement("area", above=25),), tie_order=("state",)
        )
        origin = Origin(tmp_path / "a.csv", ReadOptions(header_row=1), ((1, "area"), (2, None)))
        project = Project(table, settings, origin=origin)
        older, other = table.take(np.arange(20)), table.with_role("price", Role.IGNORED)
        project = keep(replace(project, model=train(older, Settings(Method.ID3, folds=2))), "old")
        project = keep(replace(project, model=train(other, settings)), "other")
        save_project(replace(project, model=train(table, settings)), saved)
    return saved


def reopened(project, path):
    save_project(project, path)
    return load_project(path)


def facts(table):
    return [
        (c.name, c.text.to_pylist(), c.style, c.kind, c.role, c.ignored_reason, c.labels)
        for c in table.columns
    ]


def entries(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, contents, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)


def change_manifest(path, change):
    contents = entries(path)
    manifest = json.loads(contents["project.json"])
    change(manifest)
    rewrite(path, contents | {"project.json": json.dumps(manifest)})


WEIGHED = Settings(Method.CUSTOM, weighting=Weighting.BY_HAND, class_weights=(("Gentoo", 3.0),))
TESTED = Settings(validation=Validation.TEST_FILE)
MODELS = {
    "automatic": train,
    "textbook": lambda table: train(table, Settings(Method.ID3, validation=Validation.NONE)),
    "weighed": lambda table: train(table, WEIGHED),
    "regression": lambda table: train(table.with_target("body_mass_g")),
    "test file": lambda table: train(
        table, Settings(validation=Validation.TEST_FILE), test_table=table.take(np.arange(99, 200))
    ),
    "resized": lambda table: resize(train(table), 3),
    "steered": lambda table: make_leaf(train(table), 1),
    "steered, with rows set aside": lambda table: make_leaf(
        train(table, Settings(validation=Validation.SET_ASIDE)), 1
    ),
    "steered, with a test file": lambda table: make_leaf(
        train(table, TESTED, test_table=table.take(np.arange(99, 200))), 1
    ),
    "by group and time": lambda table: train(
        table.with_role("flipper_length_mm", Role.GROUP).with_role("body_mass_g", Role.TIME)
    ),
    "stepping": lambda table: next_step(start_steps(table, Settings()))[0],
}


@pytest.mark.parametrize("name", MODELS)
def test_a_tree_comes_back_with_its_scores(penguins, path, name):
    model = MODELS[name](penguins)
    test_table = model.folds and model.folds.test_table
    project = reopened(Project(model.table, model.settings, model, test_table), path)
    again = project.model
    assert again.table is project.table
    assert project.settings == again.settings == model.settings
    for field in ("parent", "column", "threshold", "rows", "prediction", "stop", "by_hand"):
        np.testing.assert_array_equal(getattr(again.tree, field), getattr(model.tree, field))
    np.testing.assert_array_equal(rule_numbers(again.tree), rule_numbers(model.tree))
    np.testing.assert_array_equal(again.sizes, model.sizes)
    bare, outdated_by = load_tree(path)
    assert np.array_equal(route_table(bare.tree, penguins), route_table(model.tree, penguins))
    assert np.array_equal(bare.tree.prediction, model.tree.prediction) and not outdated_by
    assert (bare.description, bare.estimate) == (model.description, model.estimate)
    for field in ("description", "notices", "expected_score", "training_score", "baseline"):
        assert getattr(again, field) == getattr(model, field)


def test_cells_choices_colours_and_the_test_table_come_back(path, monkeypatch):
    monkeypatch.setattr(project_blocks, "BLOCK_ROWS", 2)
    twin = Column.from_text("zone", ["1", "2", "", "1", "3"], ColumnStyle(kind=Kind.CATEGORY))
    table = Table(
        (
            Column.from_text('a "b"\n纹', ["", " x ", "=1", "😀\0", "two\r\nlines"]),
            Column.from_text("price", ["1,234", "", "NA", "2", "3"], ColumnStyle(decimal=",")),
            twin.with_role(Role.TARGET),
            twin.with_name("twin").with_role(Role.IGNORED, "looks like an id"),
        )
    )
    test_table = table.take(np.array([4, 0]))
    project = reopened(Project(table, TESTED, None, test_table, colours={"1": "#abcdef"}), path)
    assert (facts(project.table), facts(project.test_table)) == (facts(table), facts(test_table))
    assert (project.model, project.colours) == (None, {"1": "#abcdef"})


@pytest.mark.parametrize("table", [Table(()), Table.from_rows(["a", "b"], [])])
def test_an_empty_table_comes_back(path, table):
    assert facts(reopened(Project(table), path).table) == facts(table)


def test_saving_what_was_loaded_gives_the_same_bytes(saved, tmp_path):
    save_project(load_project(saved), tmp_path / "again.gainwood")
    assert (tmp_path / "again.gainwood").read_bytes() == saved.read_bytes()


def test_a_version_1_file_still_opens():
    project = load_project(Path(__file__).with_name("version1.gainwood"))
    tree, table = project.model.tree, project.table
    assert [(describe(tree.condition(n)), tree.rows[n], tree.outcome(n)) for n in range(1, 6)] == [
        ("纹理 = clear", 4, "yes"),
        ("纹理 = blurry", 4, "no"),
        ("纹理 is blank", 2, "yes"),
        ("price ≤ 3.125", 2, "yes"),
        ("price > 3.125 or blank", 2, "no"),
    ]
    assert (project.model.table.columns[1].cell(0), table.columns[1].cell(0)) == (
        "clear",
        "=edited",
    )
    assert table.column("day").values[0] == datetime(2024, 1, 2, tzinfo=UTC).timestamp()
    assert [column.name for column in table.inputs] == ["纹理", "price"]
    assert (project.settings.folds, project.model.expected_score) == (2, 0.4)
    assert (project.test_table.row_count, project.colours) == (2, {"yes": "#009e73"})


def test_a_newer_format_is_refused_by_name(saved):
    change_manifest(saved, lambda manifest: manifest.update(version=3, texts="anything"))
    with pytest.raises(GainwoodError, match=r"work\.gainwood.*newer Gainwood.*Update"):
        load_project(saved)


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"PK\x05\x06" + bytes(18)])
def test_another_kind_of_file_is_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(GainwoodError, match="damaged, or is not a Gainwood project"):
        load_project(path)


def test_a_vanished_file_is_named(path):
    with pytest.raises(GainwoodError, match=r"work\.gainwood: there is no such file"):
        load_project(path)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda manifest: manifest["texts"][0].update(block_bytes=[1 << 40]), "8 GiB"),
        (lambda manifest: manifest["arrays"]["tree_parent"].update(bytes=1 << 40), "8 GiB"),
        (lambda manifest: [text.update(rows=10**9) for text in manifest["texts"]], "rows"),
        (lambda manifest: manifest["arrays"]["tree_parent"].update(type="|O"), "damaged"),
        (lambda manifest: manifest["colours"].update(yes='"><script>'), "damaged"),
        (lambda manifest: manifest["table"][0].update(role="target"), "damaged"),
    ],
)
def test_what_the_manifest_claims_is_checked(saved, change, words):
    change_manifest(saved, change)
    with pytest.raises(GainwoodError, match=words):
        load_project(saved)


@pytest.mark.parametrize("packed_by", ["zstd", "zip"])
def test_a_block_cannot_unpack_to_more_than_it_declares(saved, packed_by):
    bomb = bytes(1 << 24)
    block = pa.compress(bomb, "zstd", asbytes=True) if packed_by == "zstd" else bomb
    rewrite(saved, entries(saved) | {"texts/0/0.zst": block}, zipfile.ZIP_DEFLATED)
    with pytest.raises(GainwoodError, match="damaged"):
        load_project(saved)


def test_damaged_bytes_are_refused_or_change_nothing(saved, tmp_path):
    whole, chance, refused = saved.read_bytes(), random.Random(0), 0
    for _ in range(ROUNDS):
        damaged = bytearray(
            whole[: chance.choice([len(whole)] * 9 + [chance.randrange(999, 5000)])]
        )
        damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
        saved.write_bytes(damaged)
        try:
            save_project(load_project(saved), tmp_path / "again.gainwood")
        except GainwoodError:
            refused += 1
        else:
            assert (tmp_path / "again.gainwood").read_bytes() == whole
    assert refused > ROUNDS / 3


def test_any_value_in_the_manifest_gives_a_project_or_a_message(varied):
    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    def change(manifest):
        node, key = chance.choice(list(places(manifest)))
        node[key] = chance.choice(values)

    values = [None, True, -1, 0, 1, 7, 2**63, 0.5, float("nan"), "", "x", "\ud800", [], [0], {}]
    whole, chance = varied.read_bytes(), random.Random(1)
    outcomes = set()
    for _ in range(ROUNDS // 2):
        varied.write_bytes(whole)
        change_manifest(varied, change)
        outcomes.add(_outcome_of_using(varied))
    assert outcomes == {"used", "refused"}


def test_any_number_in_a_block_gives_a_project_or_a_message(varied):
    whole, chance = entries(varied), random.Random(2)
    outcomes = set()
    for _ in range(ROUNDS // 2):
        name = chance.choice([name for name in whole if name.endswith(".zst")])
        block = bytearray(pa.input_stream(pa.py_buffer(whole[name]), "zstd").read())
        if block:
            block[chance.randrange(len(block))] = chance.choice([0, 1, 2, 3, 9, 127, 128, 255])
        rewrite(varied, whole | {name: pa.compress(block, "zstd", asbytes=True)})
        outcomes.add(_outcome_of_using(varied))
    assert outcomes == {"used", "refused"}


def _outcome_of_using(path):
    try:
        project, (bare, _) = load_project(path), load_tree(path)
        if bare:
            assert all(map(bare.tree.outcome, route_table(bare.tree, project.table).tolist()))
        for kept in project.kept:
            compare_kept(switch_to(project, kept.name))
    except GainwoodError:
        return "refused"
    if project.model:
        tree = project.model.tree
        ends = route_table(tree, project.model.table or project.table)
        assert all(tree.outcome(node) for node in ends.tolist())
        assert rule_numbers(tree)[ends].min() >= 1
    save_project(project, path)
    return "used"


def test_cancelling_a_save_keeps_the_old_file(saved, penguins):
    def cancel_halfway(share, phrase):
        if share >= 0.5:
            raise Cancelled

    before = saved.read_bytes()
    with pytest.raises(Cancelled):
        save_project(Project(penguins), saved, cancel_halfway)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_kill_in_the_middle_of_a_save_keeps_the_old_file(saved):
    code = """if True:
        import pathlib, sys
        from core.project import load_project, save_project
        def wait_halfway(share, phrase):
            if share >= 0.5:
                input("halfway\\n")
        path = pathlib.Path(sys.argv[1])
        save_project(load_project(path), path, wait_halfway)
    """
    before, pipe = saved.read_bytes(), subprocess.PIPE
    command = [sys.executable, "-c", code, saved]
    with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True) as saver:
        assert saver.stdout.readline() == "halfway\n"
        saver.kill()
    assert saved.read_bytes() == before


def test_a_project_too_large_to_open_again_is_not_saved(saved, monkeypatch):
    project, before = load_project(saved), saved.read_bytes()
    monkeypatch.setattr(project_blocks, "MOST_UNPACKED_BYTES", 100)
    with pytest.raises(GainwoodError, match="may hold"):
        save_project(replace(project, colours={}), saved)
    assert saved.read_bytes() == before


def test_loading_can_be_cancelled_between_the_folds(saved):
    def cancel(share, phrase):
        if phrase == "Rebuilding the validation":
            raise Cancelled

    with pytest.raises(Cancelled):
        load_project(saved, cancel)
