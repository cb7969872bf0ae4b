"""C4.5 and CART, beside Weka's J48 and scikit-learn."""

import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from core.id3.candidates import candidate_table, candidates
from core.id3.kernels import raising
from core.model.methods import as_custom
from core.model.pruned import cuts_of
from core.model.settings import Method, Settings, Validation
from core.model.steering import split_node
from core.model.training import train
from core.support.errors import GainwoodError
from core.table.column import Column, Role
from core.table.table import Table
from tests.core.learning_tables import (
    assert_counts_are_true,
    noisy_table,
    random_columns,
    table_of,
)

C45, CART = (Settings(method, validation=Validation.NONE) for method in (Method.C45, Method.CART))
WEKA = Path("/usr/share/java/weka.jar")


def mixed_columns(seed, rows=400):
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, rows)).round(2)
    c, d = random.integers(4, size=rows), random.integers(3, size=rows)
    signal = a * b + (c == 1) - (d == 2) * a + random.normal(size=rows) * 0.7
    classes = np.digitize(signal, [0] if seed % 2 else [-0.5, 0.7])
    labels = {
        name: [f"{name}{code}" for code in codes]
        for name, codes in zip("cdy", (c, d, classes), strict=True)
    }
    return {"a": a.tolist(), "b": b.tolist(), **labels}


def as_weka_prints_it(tree):
    """Each branch's depth, column and answer, and each leaf's rows."""
    for node in tree.preorder()[1:].tolist():
        parent = tree.parent[node]
        is_label = np.isnan(tree.threshold[parent])
        answer = tree.condition(node).labels[0] if is_label else tree.threshold[parent]
        rows = tree.rows[node] if tree.is_leaf(node) else None
        yield tree.depth[node], tree.question(parent).name, answer, rows


@pytest.mark.skipif(not (WEKA.exists() and shutil.which("java")), reason="needs Weka and Java")
@pytest.mark.parametrize(("seed", "confidence"), [(0, 0.25), (2, 0.1), (3, 0.5)])
def test_c45_gives_the_tree_of_j48(tmp_path, seed, confidence):
    columns, path = mixed_columns(seed), tmp_path / "table.csv"
    rows = [columns, *zip(*columns.values(), strict=True)]
    path.write_text("\n".join(",".join(map(str, row)) for row in rows))
    command = [
        "java",
        "-Djava.awt.headless=true",
        "-cp",
        WEKA,
        "weka.classifiers.trees.J48",
        "-C",
        str(confidence),
        "-no-cv",
    ]
    printed = subprocess.run([*command, "-t", path], capture_output=True, text=True).stdout
    lines = re.findall(r"^([| ]*)(\w) (=|<=|>) ([^:\s]+)(?:: \w+ \(([\d.]+))?", printed, re.M)
    expected = [
        (bars.count("|") + 1, name, text if sign == "=" else float(text), float(n) if n else None)
        for bars, name, sign, text, n in lines
    ]
    tree = train(table_of(**columns), Settings(Method.C45, confidence=confidence)).tree
    assert tree.leaf_count > 10
    assert list(as_weka_prints_it(tree)) == expected


@pytest.mark.usefixtures("engine")
def test_raising_a_subtree_keeps_every_row_in_a_leaf_and_the_panel_true():
    raised = 0
    for seed in range(6):
        columns = mixed_columns(seed, 200)
        columns["a"][:: 40 + seed] = [None] * len(columns["a"][:: 40 + seed])
        model = train(table_of(**columns), C45)
        tree, cuts, table = model.tree, cuts_of(model), candidate_table(model.sample)
        assert_counts_are_true(model.sample)
        assert (tree.column[model.sample.ends] < 0).all()
        for node in np.flatnonzero(cuts.replaced[cuts.kept] >= 0).tolist():
            if not tree.is_leaf(node):
                raised += 1
                (chosen,) = (each for each in candidates(model.sample, node) if each.chosen)
                own = (table.node == node) & (table.column == tree.column[node])
                assert [chosen.gain, *table.gain[own]] == pytest.approx([tree.gain[node]] * 2)
    assert raised > 0


def test_c45_passes_over_a_high_ratio_with_a_low_gain():
    table = table_of(rare=list("ppqqqqqqqqqq"), wide=list("aabbccddeeff"), y=list("yyyynynynnnn"))
    table = table.take(np.tile(np.arange(12), 3))
    model = train(table, C45)
    wide, rare = candidates(model.sample, 0)
    assert rare.score > wide.score and rare.gain < rare.average_gain < wide.gain
    assert (wide.chosen, wide.eligible, rare.eligible) == (True, True, False)


def test_any_candidate_of_c45_can_be_asked_by_hand():
    for seed in range(25):
        model = train(table_of(**random_columns(seed)), C45)
        for candidate in candidates(model.sample, 0):
            asked = split_node(model, 0, candidate.split).tree
            assert asked.gain[0] == pytest.approx(candidate.gain, abs=1e-9)


def test_c45_says_that_blanks_keep_one_path_and_refuses_a_quantity():
    for cell, has_blanks in (None, True), (5, False):
        notices = train(table_of(x=[1, 2, 3, 4, cell], y=list("nnyyy")), C45).notices
        assert any("one path" in notice for notice in notices) == has_blanks
    with pytest.raises(GainwoodError, match="“y” is a quantity"):
        train(noisy_table(60, regression=True), C45)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("regression", [False, True])
def test_cart_gives_the_tree_and_the_pruning_path_of_scikit_learn(regression, weighted):
    for seed in range(5):
        random = np.random.default_rng(seed)
        inputs = random.normal(size=(600, 4)).round(4)
        signal = inputs[:, 0] * inputs[:, 1] + inputs[:, 2] + random.normal(size=600)
        target = signal.round(3) if regression else np.digitize(signal, [-1, 1]).astype(str)
        table = table_of(**dict(zip("abcd", inputs.T, strict=True)), y=target)
        weights = random.uniform(0.5, 2, 600).round(5) if weighted else None
        if weighted:
            column = Column.from_text("w", weights.astype(str).tolist(), role=Role.WEIGHT)
            table = Table((*table.columns, column))
        # The limits make ties rare. scikit-learn breaks them at random.
        depth, least = (4, 1) if weighted else (8, 20)
        model = train(table, replace(CART, max_depth=depth, min_leaf_rows=least))
        learner = DecisionTreeRegressor() if regression else DecisionTreeClassifier()
        learner.set_params(max_depth=depth, min_samples_leaf=least, random_state=0)
        path = learner.cost_complexity_pruning_path(inputs, target, weights).ccp_alphas
        sequence, total = model.fit.sequence, model.tree.rows[0]
        np.testing.assert_allclose(sequence.alphas[-2::-1] / total, path[1:], rtol=1e-6)
        for alpha in 0, model.alpha:
            learner.set_params(ccp_alpha=max(alpha, 0) / total).fit(inputs, target, weights)
            ends = model.sample.data.route(sequence.at(alpha), model.sample.rows)
            theirs = learner.apply(inputs)
            sizes = [sorted(np.unique(each, return_counts=True)[1]) for each in (ends, theirs)]
            assert sizes[0] == sizes[1]
            if weighted or regression:  # or else two columns may still cut off the same counts
                assert len(set(zip(ends, theirs, strict=True))) == learner.get_n_leaves()


def test_cart_takes_the_size_with_the_least_cross_validated_error():
    model = train(noisy_table(400), Settings(Method.CART))
    curve = model.size_curve
    assert curve.rules[curve.validated.argmax()] == model.tree.leaf_count
    assert set(model.tree.child_count.tolist()) == {0, 2}
    custom = train(model.table, as_custom(model.settings, model))
    assert np.array_equal(custom.tree.column, model.tree.column)


def test_pessimistic_pruning_pauses_for_cancel_and_gives_the_same_tree(monkeypatch):
    table, phrases = table_of(**mixed_columns(1)), []
    whole = train(table, C45).tree
    monkeypatch.setattr(raising, "_ROWS_PER_CALL", 1)
    monkeypatch.setattr(raising.prune_and_raise, "compiled", raising.prune_and_raise.source)
    paused = train(table, C45, lambda share, phrase: phrases.append(phrase)).tree
    assert phrases.count("Pruning") > whole.node_count
    assert list(as_weka_prints_it(paused)) == list(as_weka_prints_it(whole))
