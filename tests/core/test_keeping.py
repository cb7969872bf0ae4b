"""Kept trees: their names, their scores on shared rows, their differences, and saving them."""

from dataclasses import replace

import numpy as np
import pytest

from core.model.datasets import read_outcomes, route_table
from core.model.paired_test import differs_beyond_noise
from core.model.settings import Method, Requirement, Settings, Validation
from core.model.steering import make_leaf
from core.model.training import resize, train
from core.project import Project, load_project, load_tree, save_project
from core.project.keeping import compare_kept, delete_kept, keep, rename_kept, switch_to
from core.support.errors import GainwoodError
from core.table.column import Role
from core.table.editing.cell_edits import SetCells
from core.table.editing.deriving import Derive
from core.table.table import Table
from core.tree.derivation import Derivation, Operation
from core.tree.differences import describe_difference, first_differences
from resources import EXAMPLES
from tests.core.learning_tables import noisy_table, table_of
from tests.core.test_project_privacy import patients, unpacked, without, worded

ID3 = Settings(Method.ID3)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.gainwood"


def kept_of(table, **models):
    project = Project(table)
    for name, model in models.items():
        project = keep(replace(project, model=model, settings=model.settings), name)
    return project


def standings(project):
    return compare_kept(project).frame().set_index("tree")


def typed(table, row, name, text):
    place = table.columns.index(table.column(name))
    return SetCells("", {place: (np.array([row]), [text])}).apply(table)[0]


def accuracy(model, table):
    predicted = model.tree.prediction[route_table(model.tree, table)]
    return np.mean(predicted == read_outcomes(model.tree.schema, table))


def test_names_are_checked():
    table = noisy_table(60)
    project = kept_of(table, first=train(table), second=train(table, ID3))
    renamed = rename_kept(project, "first", " the  first ")
    assert [kept.name for kept in delete_kept(renamed, "second").kept] == ["the first"]
    for name, words in [("second", "already"), (" ", "needs a name"), ("Tree on show", "already")]:
        with pytest.raises(GainwoodError, match=words):
            rename_kept(project, "first", name)
    with pytest.raises(GainwoodError, match="has “first” and “second”"):
        switch_to(project, "third")


@pytest.mark.parametrize("regression", [False, True])
def test_trees_of_one_table_have_their_own_estimates_and_a_verdict(regression):
    table = noisy_table(400, regression=regression)
    blind = train(table.with_role("shade", Role.IGNORED).with_role("size", Role.IGNORED))
    good = train(table)
    found = standings(kept_of(table, blind=blind, again=train(table), good=good))
    scores = found["rmse" if regression else "accuracy"]
    assert scores.tolist() == pytest.approx([m.expected_score for m in (blind, good, good)])
    assert found.verdict.tolist()[:2] == ["worse", "the same"]
    assert found.rules.tolist()[-1] == good.tree.leaf_count


def test_a_tree_that_knows_its_rows_by_heart_is_scored_only_on_new_ones():
    later = noisy_table(400)
    old = train(later.take(np.arange(300)), replace(ID3, validation=Validation.NONE))
    assert "learnt from all" in standings(kept_of(old.table, old=old)).note["old"]
    shuffled = typed(later, 5, "noise", "9").take(np.random.default_rng(0).permutation(400))
    project = kept_of(shuffled, old=old, new=train(shuffled))
    assert "same 100 held-out rows" in compare_kept(project).summary
    assert standings(project).accuracy["old"] == accuracy(old, later.take(np.arange(300, 400)))


def test_a_new_row_of_a_group_that_the_tree_knows_does_not_score_it():
    plain = noisy_table(400)
    groups = table_of(customer=[f"c{n % 100 if n < 360 else n}" for n in range(400)]).columns[0]
    later = Table((groups.with_role(Role.GROUP), *plain.columns))
    old = train(later.take(np.arange(300)), replace(ID3, validation=Validation.NONE))
    assert "40 held-out rows" in compare_kept(kept_of(later, old=old)).summary


def test_a_filtered_tree_is_compared_on_the_rows_that_it_is_for():
    table = noisy_table(300)
    some = train(table, Settings(where=(Requirement("kind", ("p",)),)))
    summary = compare_kept(kept_of(table, some=some, all=train(table))).summary
    assert f"same {some.tree.rows[0]} held-out rows" in summary


def test_counts_compare_like_repeated_rows():
    cells = table_of(a=list("xxyy") * 2, b=list("pq") * 4, y=list("11112222"))
    counts = table_of(n=[40, 35, 5, 9, 6, 8, 50, 30]).columns[0].with_role(Role.WEIGHT)
    table = Table((counts, *cells.columns))
    good, blind = train(table), train(table.with_role("a", Role.IGNORED))
    project = kept_of(table, blind=blind, good=good)
    assert "183 held-out rows, weighted by “n”" in compare_kept(project).summary
    assert standings(project).accuracy["good"] == pytest.approx(good.expected_score)
    assert standings(project).verdict["blind"] == "worse"


def test_a_test_file_scores_every_tree():
    table, test_table = noisy_table(200), noisy_table(150, seed=1)
    by_hand = make_leaf(train(table), 1)
    project = kept_of(table, by_hand=by_hand, trained=train(table))
    assert "made by hand" in standings(project).note["by_hand"]
    tested = Settings(validation=Validation.TEST_FILE)
    found = standings(replace(project, settings=tested, test_table=test_table))
    assert found.accuracy["by_hand"] == pytest.approx(accuracy(by_hand, test_table))


def test_another_target_is_not_compared():
    table = noisy_table(100)
    found = standings(kept_of(table, other=train(table.with_target("kind")), y=train(table)))
    assert found.note["other"] == "Not comparable: it predicts “kind”, not “y”."
    assert np.isnan(found.accuracy["other"]) and found.accuracy["y"] > 0.5


@pytest.mark.parametrize("kind", ["rows", "groups", "survey", "squared errors"])
def test_equal_trees_are_seldom_called_different(kind):
    random, alarms = np.random.default_rng(0), 0
    for _ in range(600):
        groups, weights = np.arange(300) // 10, random.lognormal(size=300)
        wrong = (random.random((2, 300)) < 0.2).astype(float)
        if kind == "groups":
            wrong = (random.random((2, 300)) < random.beta(1, 3, (2, 30))[:, groups]).astype(float)
        elif kind == "squared errors":
            wrong = random.standard_t(3, (2, 300)) ** 2
        alarms += differs_beyond_noise(
            wrong[0] - wrong[1],
            weights if kind == "survey" else None,
            [groups] if kind == "groups" else [],
            is_survey=kind == "survey",
        )
    assert 0.01 < alarms / 600 < 0.07


def test_one_changed_cell_changes_the_first_question():
    table = EXAMPLES[0].read()
    tree = train(table).tree
    assert first_differences(tree, train(table.take(np.arange(14)[::-1])).tree) == ()
    other = train(typed(table, 2, table.target.name, "No")).tree
    (pair,) = first_differences(tree, other)
    assert describe_difference(tree, other, pair) == (
        "At the root, one asks “Outlook” and the other asks “Humidity”"
    )
    stump = make_leaf(train(table), 1).tree
    assert first_differences(tree, stump) == ((1, 1),)
    assert "Where Outlook = sunny" in describe_difference(tree, stump, (1, 1))


def test_another_threshold_is_a_difference():
    low, high = (train(table_of(x=[1, cut, 9], y=list("aab"))).tree for cut in (3, 5))
    assert "(≤ 6 | > 6)" in describe_difference(low, high, first_differences(low, high)[0])


def test_switching_brings_back_roles_and_settings_and_no_cell(path):
    table = noisy_table(120)
    blind = train(table.with_role("size", Role.IGNORED), ID3)
    wider = Derive("sum", Derivation(Operation.SUM, ("size", "noise"))).apply(table)[0]
    project = kept_of(wider, blind=blind, wide=train(wider))
    save_project(project, path)
    for each in (project, load_project(path)):
        shown = switch_to(each, "blind")
        assert [c.name for c in shown.table.inputs] == ["shade", "noise", "kind"]
        assert (shown.settings, shown.outdated_by, shown.shown_name) == (ID3, [], "blind")
        assert worded(shown.model.tree) == worded(blind.tree)
        assert len(switch_to(shown, "wide").table.inputs) == 5
    edited = switch_to(replace(project, table=typed(wider, 0, "kind", "z")), "blind")
    assert edited.table.column("kind").cell(0) == "z" and edited.outdated_by == ["table"]
    assert worded(load_tree(path, name="blind")[0].tree) == worded(blind.tree)


def test_the_scores_come_back_even_after_an_edit(path):
    table = noisy_table(200)
    edited = typed(table, 3, "y", "no" if table.target.cell(3) == "yes" else "yes")
    project = kept_of(edited, before=train(table, ID3), small=resize(train(edited), 2))
    save_project(project, path)
    again = load_project(path)
    assert again.shown_name == "small" and again.kept[0].model.source is None
    assert "same 199 held-out rows" in compare_kept(again).summary
    assert standings(again).equals(standings(project))
    save_project(again, path)
    assert standings(load_project(path)).equals(standings(project))


def test_kept_trees_hold_no_deleted_value(path):
    table = patients()
    groups = (("Secretward", "other"), ("south", "other"))
    table = Derive("wing", Derivation(Operation.GROUPS, ("ward",), groups=groups)).apply(table)[0]
    by_wing = train(table.with_role("age", Role.IGNORED), replace(ID3, tie_order=("full name",)))
    assert by_wing.tree.question(0).name == "wing"
    edited = without(table, "full name", [40, 41])
    save_project(kept_of(edited, wing=by_wing, age=train(table)), path)
    secrets = [b"Patient", b"full name", b"Secretward", b"Quill", b"Zed"]
    assert not [secret for secret in secrets if secret in unpacked(path)]
    tree = load_project(path).kept[0].model.tree
    assert np.array_equal(route_table(tree, edited), route_table(by_wing.tree, edited))


@pytest.mark.parametrize(("regression", "name", "rows"), [(False, "size", []), (True, "", [0])])
def test_no_loss_is_saved_that_could_tell_a_deleted_cell(path, regression, name, rows):
    table = noisy_table(100, regression=regression)
    save_project(kept_of(without(table, name, rows), old=train(table, ID3)), path)
    project = load_project(path)
    seen = project.kept[0].model.saved_rows
    assert seen.seen.all() and not (seen.losses.any() or seen.briers.any())
    assert "changed or are gone" in standings(project).note["old"]


def test_a_long_filter_loses_the_labels_that_are_gone(path):
    table = patients()
    names = Requirement("full name", (*table.columns[0].labels[:30], "Zed"))
    model = train(table, Settings(where=(names,)))
    save_project(kept_of(without(table, "", [41]), some=model), path)
    assert b"Zed" not in unpacked(path)
    assert load_project(path).settings.where[0].labels == names.labels[:30]


def test_the_list_says_when_a_branch_names_a_deleted_label():
    table = patients().with_role("age", Role.IGNORED)
    project = kept_of(without(table, "", [41]), wards=train(table, ID3))
    assert "no longer in the table" in standings(project).note["wards"]
    assert not standings(replace(project, table=table)).note["wards"]
