"""The numbers that the panel gives for pruning and for C4.5's choice must explain the tree."""

import re
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

from core.explanation.impurity_curve import impurity_curve
from core.explanation.node import explain
from core.explanation.pruning import worked_pruning
from core.files.frames import table_from_frame
from core.files.reading import read_table
from core.model.settings import Criterion, Method, Pruning, Settings, Validation
from core.model.training import resize, train
from core.table.column import Role
from core.tree.tree import Stop
from tests.core.test_explanation import formulas, half_a_digit, table_of, worked_by_hand

BOOK = {"pruning_rows": (3, 4, 7, 8, 10, 11, 12), "tie_order": ("navel",)}


def settings(method=Method.CUSTOM, **changes):
    return Settings(method=method, validation=Validation.NONE, **changes)


def noisy(target="class", weighted=False, rows=150):
    random = np.random.default_rng(3)
    size, kind = random.integers(20, size=rows), random.choice(list("abc"), rows)
    signal = size / 10 + (kind == "a") + random.normal(size=rows) * 0.7
    outcome = np.array(list("pqr"))[np.digitize(signal, [1, 2])]
    columns = {"size": size, "kind": kind, "coin": random.choice(list("ht"), rows)}
    if weighted:
        columns["weight"] = random.uniform(0.2, 3, rows)
    table = table_from_frame(
        pd.DataFrame(columns | {target: outcome if target == "class" else signal.round(2)})
    )
    return table.with_role("weight", Role.WEIGHT) if weighted else table


def prunings(model):
    found = {node: worked_pruning(model, node) for node in range(model.tree.node_count)}
    return {node: worked for node, worked in found.items() if worked}


def assert_reads_true(formula):
    *_, expression, result = re.split(" [=≈] |: ", formula.removesuffix(" errors"))
    error = worked_by_hand(expression.removeprefix("Explains")) - worked_by_hand(result)
    assert abs(error) <= half_a_digit(result), formula
    return worked_by_hand(result)


@pytest.mark.parametrize(
    ("pruning", "expected"),
    [
        (Pruning.REDUCED_ERROR, {"color = dark": ("3/7", "4/7"), "navel = sunken": ("4/7", "5/7")}),
        (
            Pruning.EARLY,
            {"navel = sunken": ("4/7", "5/7"), "navel = slightly sunken": ("5/7", "5/7")},
        ),
    ],
)
def test_the_watermelon_example_has_the_books_accuracies(pruning, expected):
    melons = read_table(files("resources") / "examples" / "watermelon.csv").table
    model = train(melons, settings(pruning=pruning, **BOOK))
    assert {
        explain(model, node).title: tuple(re.findall(r"\d/7", " ".join(formulas(worked.lines))))
        for node, worked in prunings(model).items()
        if worked.is_cut
    } == expected


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("target", "chosen"),
    [
        ("class", settings(Method.CART, alpha=1.3)),
        ("class", settings(pruning=Pruning.ERRORS, alpha=1.2)),
        ("class", settings(pruning=Pruning.ENTROPY, alpha=4.5)),
        ("class", settings(Method.AUTO)),
        ("amount", settings(Method.CART, alpha=1.7)),
    ],
)
def test_the_cheaper_side_of_cost_complexity_is_the_one_in_the_tree(target, chosen, weighted):
    model = train(noisy(target, weighted), chosen)
    worked = prunings(model)
    cut = [node for node, each in worked.items() if each.is_cut]
    assert cut == np.flatnonzero(model.tree.stop == Stop.PRUNED).tolist()
    assert 0 < len(cut) < len(worked)
    for each in worked.values():
        subtree, leaf = map(assert_reads_true, formulas(each.lines))
        assert (leaf <= subtree) == each.is_cut


def test_pessimistic_errors_are_written_out_leaf_by_leaf():
    votes = table_of(x=list("n" * 6 + "y" * 9 + "u"), party=list("d" * 15 + "r"))
    worked = worked_pruning(train(votes, settings(pruning=Pruning.PESSIMISTIC)), 0)
    subtree, leaf = formulas(worked.lines)
    assert subtree == "As 3 leaves: 6 × 0.206 + 9 × 0.143 + 1 × 0.750 = 3.273 errors"
    assert assert_reads_true(leaf) == 2.476
    assert worked.is_cut


def test_a_tree_cut_to_its_root_shows_the_least_alpha_that_does_that():
    worked = worked_pruning(resize(train(noisy(), settings(Method.CART)), 1), 0)
    subtree, leaf = map(assert_reads_true, formulas(worked.lines))
    assert subtree == leaf


def test_an_unpruned_tree_has_nothing_to_compare():
    assert prunings(train(noisy(rows=30), settings(Method.ID3))) == {}


def test_c45_says_why_the_highest_ratio_lost():
    table = table_of(
        rare=list("aaaaaa" + "b" * 14),
        five=list("ccccddddggggeeeeffff"),
        y=list("p" * 10 + "q" * 10),
    )
    found = explain(train(table, settings(Method.C45)), 0)
    rare, five = sorted(found.candidates, key=lambda candidate: candidate.gain)
    assert found.chosen is five
    assert found.remark(rare) == "low gain"
    average = re.search(r"average, (.*? = [\d.]+\d)", found.verdict)[1]
    assert assert_reads_true(f"Average = {average}") == round((rare.gain + five.gain) / 2, 3)
    assert found.verdict.startswith("“rare” has the highest ratio, but gains too little.")


@pytest.mark.parametrize("method", [Method.C45, Method.CART, Method.ID3])
def test_sums_of_fractional_weights_read_true(method):
    model = train(noisy(weighted=True, rows=60), settings(method))
    for node in np.flatnonzero(model.tree.column >= 0)[:6].tolist():
        found = explain(model, node)
        assert "“weight”" in found.weights_note
        assert sum(each.rows for each in found.classes) == pytest.approx(model.tree.rows[node])
        for formula in formulas(found.arithmetic.impurity_lines()):
            assert_reads_true(formula)
        for candidate in found.candidates:
            lines = formulas(found.arithmetic.score_lines(candidate, spelt_out=True))
            assert [*map(assert_reads_true, lines)][-1] == pytest.approx(candidate.score, abs=6e-4)


def test_classes_are_listed_and_summed_in_the_tables_order():
    found = explain(train(table_of(x=list("aabbbb"), y=list("pqqrrr")), settings()), 0)
    assert [each.label for each in found.classes] == ["p", "q", "r"]
    assert re.findall(r"(\d)/6 log", found.arithmetic.impurity_lines()[0].formula) == list("123")
    assert re.findall(r"(\d)/6 log", found.arithmetic.impurity_lines(2)[0].formula) == list("23")


@pytest.mark.parametrize("criterion", [Criterion.GAIN, Criterion.GINI])
def test_every_node_lies_between_the_curves_and_drops_by_its_gain(criterion):
    model = train(noisy(), settings(criterion=criterion, max_depth=3))
    for node in np.flatnonzero(model.tree.rows).tolist():
        found = explain(model, node)
        curve = impurity_curve(found, found.chosen)
        for share, impurity in curve.node, *curve.branches:
            low, high = (np.interp(share, curve.shares, y) for y in (curve.lowest, curve.highest))
            assert low - 0.02 <= impurity <= high + 0.02
        assert np.allclose(curve.lowest, curve.highest) == (curve.class_count == 2)
        if found.chosen:
            assert curve.node[1] - curve.after == pytest.approx(found.chosen.score)
