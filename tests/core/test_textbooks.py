"""The books' own trees and figures, and Weka's."""

import json

import numpy as np
import pytest

from core.files.reading import read_table
from core.id3.candidates import candidates
from core.model.settings import Criterion, Method, Pruning, Settings, Validation
from core.model.training import train
from core.table.table import Table
from resources import EXAMPLES

TABLES = [
    "buys_computer", "contact_lenses", "loan_zh", "play_tennis", "play_tennis_numeric",
    "restaurant", "sales_zh", "watermelon2_en", "watermelon2_zh",
    "watermelon3_en", "watermelon3_zh",
]  # fmt: skip


@pytest.fixture
def expected(shared):
    return json.loads((shared / "textbook/expected.json").read_text("utf-8"))


def path_to(tree, node):
    """Names a node whatever the order of the branches, which follows an ordered column's."""
    conditions = map(tree.condition, tree.path(node)[1:])
    return [[condition.column.name, *condition.labels] for condition in conditions]


def leaves_of(tree):
    leaves = filter(tree.is_leaf, tree.preorder())
    return sorted((path_to(tree, leaf), tree.outcome(leaf), tree.rows[leaf]) for leaf in leaves)


def leaves_in(rules):
    return sorted((rule["if"], rule["then"], rule["n"]) for rule in rules)


@pytest.mark.parametrize(
    ("example", "entropy", "gains", "root", "rules"),
    [
        ("Play tennis", 0.940, [0.246, 0.029, 0.151, 0.048], 0, 5),
        ("Watermelon", 0.998, [0.109, 0.143, 0.141, 0.381, 0.289, 0.006], 3, 9),
        ("Sales", 0.998, [0.041, 0.139, 0.127], 1, 7),
        ("Loan", 0.971, [0.083, 0.324, 0.420, 0.363], 2, 3),
    ],
)
def test_the_examples_give_the_figures_in_their_books(example, entropy, gains, root, rules):
    """The books round as they go, so their last digit can be one off."""
    model = train(next(each for each in EXAMPLES if each.title == example).read())
    tree, found = model.tree, {c.column: c.gain for c in candidates(model.sample, 0)}
    assert tree.impurity[0] == pytest.approx(entropy, abs=0.001)
    assert [found[column] for column in tree.schema.inputs] == pytest.approx(gains, abs=0.001)
    assert (tree.column[0], tree.leaf_count) == (root, rules)


@pytest.mark.parametrize("name", TABLES)
def test_defaults_give_the_book_tree_and_gains(shared, expected, name):
    book = expected["files"][f"{name}.csv"]
    model = train(read_table(shared / f"textbook/{name}.csv").table)
    tree = model.tree
    assert tree.impurity[0] == pytest.approx(book["root_entropy"], abs=1e-9)
    assert [column.name for column in tree.schema.inputs] == list(book["attributes"])

    if "tree" in book:  # the tables with numbers give only their root
        assert leaves_of(tree) == leaves_in(book["tree"]["rules"])
        questions = [node for node in tree.preorder() if not tree.is_leaf(node)]
        questions.sort(key=lambda node: path_to(tree, node))
        splits = sorted(book["tree"]["splits"], key=lambda split: split["at"])
        for node, split in zip(questions, splits, strict=True):
            found = candidates(model.sample, node)
            gains = dict.fromkeys(split["gains"], 0) | {c.column.name: c.gain for c in found}
            assert gains == pytest.approx(split["gains"], abs=1e-9)
            assert [c.column.name for c in found if c.tied or c.chosen] == split["tied"]
            assert found[0].chosen

    for criterion in Criterion:
        model = train(model.table, Settings(criterion=criterion))
        for found in candidates(model.sample, 0):
            facts = book["attributes"][found.column.name]
            facts = facts.get(f"best_by_{criterion.replace('-', '_')}", facts)
            assert (found.gain, found.gain_ratio, found.gini, found.threshold) == pytest.approx(
                (
                    facts["gain"],
                    facts["gain_ratio"],
                    facts["weighted_gini"],
                    facts.get("threshold"),
                ),
                abs=1e-9,
            )


@pytest.mark.parametrize("name", ["car", "kr-vs-kp", "nursery", "splice"])
def test_textbook_id3_matches_weka(shared, name):
    weka = json.loads((shared / "suite-weka-id3.json").read_text())[name]
    table = read_table(shared / f"suite/{name}.csv").table
    tree = train(table, Settings(Method.ID3, validation=Validation.NONE)).tree
    assert (tree.question(0).name, tree.leaf_count) == (weka["root"], weka["leaves"])
    assert np.count_nonzero(tree.rows[tree.column < 0]) == weka["leaves_with_rows"]


@pytest.mark.parametrize("variant", ["book", "leftmost_column"])
@pytest.mark.parametrize("result", ["post_pruned", "post_pruned_also_on_ties"])
def test_reduced_error_pruning_matches_zhou(shared, expected, variant, result):
    example = expected["zhou_pruning"]
    book = example["variants"][variant]
    table = read_table(shared / "textbook" / example["file"]).table
    table = Table((*map(table.column, book["attribute_priority"]), table.target))
    held = tuple(number - 1 for number in example["validation_ids"])
    settings = Settings(
        Method.CUSTOM,
        pruning=Pruning.REDUCED_ERROR,
        pruning_rows=held,
        prune_on_ties=result.endswith("ties"),
    )
    model = train(table, settings)
    tree, data, held = model.tree, model.sample.data, np.array(held)
    assert leaves_of(tree) == leaves_in(book[result]["rules"])
    right = tree.prediction[data.route(tree, held)] == data.outcomes[held]
    assert right.sum() == book[result]["validation_correct"]
