"""The rules: exactly one applies to any row, and it is the one that the tree takes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.id3.candidates import Split
from core.model.datasets import route_table
from core.model.settings import Branching, Method, Settings, Validation, Weighting
from core.model.steering import split_node
from core.model.training import train
from core.table.features import read_as
from core.tree.conditions import OneOf, narrowed
from core.tree.rules import RuleList, premise, rule_numbers
from tests.exports.export_cases import CASES, TEXTBOOK, drawn, model_of, table_of

CHOICES = {
    "a": ["p", "q", "r", "s", ""],
    "b": ["u", "v"],
    "x": ["1", "2", "3", "4", ""],
    "z": ["0.5", "1.5", "2.5"],
}
NEW = {"a": ["new"], "b": ["new", ""], "x": ["0", "2.5", "1.5", "9"], "z": ["1", "2", ""]}
ANY_ROWS = table_of(drawn({name: CHOICES[name] + NEW[name] for name in CHOICES}, 1500))


@st.composite
def trees(draw):
    targets = draw(st.sampled_from([["y", "n"], list("ynm"), [f"{n / 4}" for n in range(30)]]))
    cells = drawn(CHOICES | {"t": targets}, draw(st.integers(1, 50)), draw(st.integers(0, 999)))
    chosen = Settings(
        method=Method.CUSTOM,
        validation=Validation.NONE,
        branching=draw(st.sampled_from(Branching)),
        max_depth=draw(st.sampled_from([None, 1, 2, 3])),
        weighting=draw(st.sampled_from([Weighting.NONE, Weighting.BALANCED])),
    )
    return train(table_of(cells), chosen).tree


def applies(tree, rules):
    """Rules × rows."""
    values = {c: read_as(c, ANY_ROWS.column(c.name)) for c in tree.asked}
    every = np.ones(ANY_ROWS.row_count, bool)
    return np.array(
        [np.all([every, *(c.matches(values[c.column]) for c in r.conditions)], 0) for r in rules]
    )


@settings(max_examples=80)
@given(trees(), st.booleans())
def test_exactly_one_rule_applies_and_it_says_what_the_tree_says(tree, merge):
    listed = RuleList(tree, merge)
    rules = list(listed.each())
    matches = applies(tree, rules)
    assert (matches.sum(axis=0) == 1).all()
    ends, numbers = route_table(tree, ANY_ROWS), rule_numbers(tree)
    for node, index in set(zip(ends.tolist(), matches.argmax(axis=0).tolist(), strict=True)):
        assert numbers[node] in rules[index].numbers
        assert rules[index].outcome == tree.outcome(node)
        assert listed.index_of(node) == index
    assert sum(rule.rows for rule in rules) == tree.rows[0]


def test_exactly_one_rule_applies_after_a_column_is_asked_again_by_hand():
    model = train(table_of(drawn(CHOICES | {"t": ["y", "n"]}, 200)), TEXTBOOK)
    model = split_node(model, 0, Split(0, groups=((0, 1), (2, 3, -1))))
    model = split_node(model, 1, Split(0))
    assert (applies(model.tree, RuleList(model.tree).each()).sum(axis=0) == 1).all()


def worded(tree, **options):
    return [(r.label, premise(r.conditions), r.outcome) for r in RuleList(tree, **options).each()]


def test_conditions_on_one_column_merge():
    cells = {"Age": ["10", "26", "30", "50"], "t": list("nyyn")}
    assert worded(train(table_of(cells), TEXTBOOK).tree) == [
        ("1", "Age ≤ 18", "n"),
        ("2", "18 < Age ≤ 40", "y"),
        ("3", "Age > 40", "n"),
        ("4", "Age is blank", "n"),
    ]


def test_siblings_that_agree_become_one_rule_with_their_rows_pooled():
    cells = {"x": list("aaabbcd"), "t": list("yynyyny")}
    tree = train(table_of(cells), TEXTBOOK).tree
    merged = [("1–2, 4", "x is a, b or d", "y"), ("3", "x = c", "n")]
    assert worded(tree, merge_siblings=True, fallbacks=False) == merged
    rule = RuleList(tree, merge_siblings=True)[0]
    assert (rule.rows, rule.coverage) == (6, 6 / 7)
    assert (rule.confidence, rule.lift) == pytest.approx((5 / 6, (5 / 6) / (5 / 7)))


def test_a_subtree_that_predicts_one_class_throughout_merges_into_its_top():
    tree = train(table_of({"x": list("aaabb"), "t": list("yynyy")}), TEXTBOOK).tree
    assert tree.leaf_count == 2
    assert worded(tree, merge_siblings=True) == [("1–3", "any row", "y")]


def test_a_regression_rule_has_the_spread_of_its_rows():
    sample = model_of("regression").sample
    for rule in RuleList(sample.tree, fallbacks=False).each():
        assert rule.spread == pytest.approx(sample.data.outcomes[sample.rows_at(rule.node)].std())


@pytest.mark.parametrize("case", CASES)
def test_rules_are_numbered_without_gaps_and_none_is_impossible(case):
    tree = model_of(case).tree
    rules = list(RuleList(tree).each())
    assert [rule.number for rule in rules] == list(range(1, len(rules) + 1))

    def can_stop(node):
        fallback = tree.fallback(node)
        impossible = fallback and OneOf(fallback.column)
        return fallback is not None and impossible not in narrowed(tree.conditions(node), fallback)

    questions = [node for node in tree.preorder().tolist() if tree.depth[node] < 50]
    listed = {rule.node for rule in rules if rule.is_fallback}
    assert [node in listed for node in questions] == list(map(can_stop, questions))


@settings(max_examples=30)
@given(trees(), st.randoms())
def test_rules_are_the_same_in_any_order_with_no_paths_kept(tree, random):
    expected, forgetful = list(RuleList(tree).each()), RuleList(tree)
    forgetful._most_paths = 0
    for index in random.sample(range(len(expected)), len(expected)):
        assert forgetful[index].conditions == expected[index].conditions
