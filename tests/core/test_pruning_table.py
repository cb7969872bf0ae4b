from pathlib import Path

import numpy as np
import pytest

from core.explanation.pruning_table import pruning_table
from core.model.settings import NO_FOCUS, Method, Pruning, Settings
from core.model.steering import make_leaf
from core.model.training import resize, train
from resources import EXAMPLES
from tests.core.learning_tables import noisy_table


def example(title):
    return next(each for each in EXAMPLES if each.title == title).read()


def lines_of(table):
    return [table.line(place) for place in range(table.count)]


def number(text):
    return float(text.replace(",", ""))


def test_the_sum_has_this_trees_errors_and_leaves():
    model = resize(train(example("Iris"), Settings(Method.ID3)), 3)
    table = pruning_table(model)
    assert table.title == "Cost = errors + α × leaves"
    assert table.sums == (
        "This tree: 6 + 9.4 × 3 = 34.2",
        "All leaves: 0 + 9.4 × 9 = 84.6",
        "One leaf: 100 + 9.4 × 1 = 109.4",
    )
    lines = lines_of(table)
    assert [(line.leaves, *line.figures[:2]) for line in lines[:4]] == [
        (1, "50", "100"),
        (2, "44", "50"),
        (3, "2", "6"),
        (4, "1", "4"),
    ]
    assert lines[table.current].leaves == 3


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("method", [Method.AUTO, Method.CART])
def test_each_line_is_the_cheapest_from_its_alpha(method, regression):
    model = train(noisy_table(120, regression=regression), Settings(method))
    table = pruning_table(model)
    lines = lines_of(table)
    leaves = np.array([line.leaves for line in lines])
    alphas, losses = np.array([[number(text) for text in line.figures[:2]] for line in lines]).T
    for place, alpha in enumerate(alphas):
        costs = losses + alpha * leaves
        assert costs[place] == pytest.approx(costs.min(), rel=5e-3)
    assert lines[table.current].leaves == model.tree.leaf_count
    totals = [number(each.rpartition("= ")[2]) for each in table.sums]
    assert totals[0] == min(totals)


@pytest.mark.parametrize(
    ("pruning", "steps"),
    [
        (
            Pruning.EARLY,
            [
                ("navel?", "42.9%", "71.4%", "asked"),
                ("color? at sunken", "71.4%", "57.1%", "refused"),
                ("root? at slightly sunken", "71.4%", "71.4%", "refused"),
            ],
        ),
        (
            Pruning.REDUCED_ERROR,
            [
                ("texture? at dark", "42.9%", "57.1%", "cut"),
                ("color? at slightly curled", "57.1%", "57.1%", "kept"),
                ("color? at sunken", "57.1%", "71.4%", "cut"),
                ("root? at slightly sunken", "71.4%", "71.4%", "kept"),
                ("navel?", "71.4%", "42.9%", "kept"),
            ],
        ),
    ],
)
def test_the_watermelons_are_pruned_step_by_step_as_in_the_book(pruning, steps):
    held = (3, 4, 7, 8, 10, 11, 12)
    settings = Settings(Method.CUSTOM, pruning=pruning, pruning_rows=held, tie_order=("navel",))
    model = train(example("Watermelon"), settings)
    table = pruning_table(model)
    assert table.title == "Accuracy on 7 held-out rows"
    assert table.sums[0].startswith("Pruned: 71.4%")
    assert table.sums[1] == "Unpruned: 42.9%, 11 leaves"
    lines = lines_of(table)
    assert [(line.name, *line.figures, line.verdict) for line in lines] == steps
    for line in lines:
        assert model.tree.is_leaf(line.node) == (line.verdict in ("cut", "refused"))


def test_of_the_trees_that_tie_at_one_alpha_only_the_smallest_is_listed():
    model = train(noisy_table(300), Settings(Method.ID3))
    alphas = [line.figures[0] for line in lines_of(pruning_table(model))[:-1]]
    assert len(set(alphas)) == len(alphas) < len(model.sizes) - 1


def test_pessimistic_pruning_cuts_where_a_leaf_is_estimated_to_err_no_more():
    table = pruning_table(train(noisy_table(200), Settings(Method.C45)))
    assert table.title == "Estimated errors"
    lines = lines_of(table)
    assert {line.verdict for line in lines} == {"cut", "kept"}
    for line in lines:
        asked, as_leaf = map(number, line.figures)
        assert (as_leaf <= asked + 0.1) == (line.verdict == "cut")
    assert table.sums[0].startswith(f"Pruned: {lines[-1].figures[0]},")


def test_a_tree_changed_by_hand_has_no_table():
    assert pruning_table(make_leaf(train(example("Watermelon")), 1)) is None


def test_the_lecture_in_the_teaching_page_has_todays_figures():
    donors, page = example("Blood donors"), Path(__file__).parents[2] / "docs" / "teaching.md"
    text = " ".join(page.read_text("utf-8").split())
    model = train(donors, Settings(Method.ID3, focus=NO_FOCUS))
    assert (
        f"The {model.tree.leaf_count} rules are {model.training_score:.1%} right in training and "
        f"{model.expected_score:.1%} on new rows, and guessing gets {model.baseline:.1%}."
    ) in text
    lines = {line.leaves: line.figures for line in lines_of(pruning_table(model))}
    _, errors, validated = lines[6]
    assert f"{errors} errors in place of {lines[205][1]}, and is {validated} right" in text
