import gc
import itertools

import numpy as np
import pytest

from core.id3.candidates import candidates
from core.id3.encoding import Encoding
from core.id3.growth import grow
from core.id3.kernels.records import CASE_MASK, IS_BLANK
from core.id3.kernels.sorting import LEAST_ROWS_FOR_RADIX, sort_cases
from core.id3.recipe import Recipe
from core.id3.sample import Sample
from core.id3.thresholds import thresholds_between
from core.id3.warm_up import load_kernels
from core.model.datasets import dataset_of, route_table
from core.model.settings import Branching, Criterion, Method, Settings, Task, Validation, Weighting
from core.model.training import train
from core.support import compiling, threads
from core.support.errors import GainwoodError
from core.table.column import Kind
from core.table.table import Table
from core.tree.conditions import describe
from core.tree.tree import Stop
from tests.core import naive_id3
from tests.core.learning_tables import assert_counts_are_true, noisy_table, random_columns, table_of


def fitted(table, method=Method.CUSTOM, **settings):
    return train(table, Settings(method, validation=Validation.NONE, **settings))


def nested(sample, node=0):
    tree = sample.tree
    regression = tree.schema.is_regression
    prediction = round(float(tree.prediction[node]), 9) if regression else tree.outcome(node)
    column = None if tree.is_leaf(node) else int(tree.column[node])
    children = [nested(sample, child) for child in tree.children(node)]
    return sample.rows_at(node).tolist(), prediction, column, children


@pytest.mark.parametrize(
    ("criterion", "weighted"),
    [*itertools.product(["gain", "gain-ratio", "gini"], [False, True]), ("variance", False)],
)
def test_agrees_with_a_naive_id3(engine, criterion, weighted):
    for seed in range(120):
        columns = random_columns(seed, regression=criterion == "variance")
        *inputs, targets = columns.values()
        weights = {targets[0]: 2.5} if weighted else {}
        sample = fitted(
            table_of(**columns),
            criterion=Criterion("gain" if criterion == "variance" else criterion),
            task=Task.NUMBER,
            weighting=Weighting.BY_HAND if weighted else Weighting.NONE,
            class_weights=tuple(weights.items()),
        ).sample
        expected = naive_id3.grow(inputs, targets, criterion, weights, list(range(len(targets))))
        assert nested(sample) == expected, seed


@pytest.mark.parametrize("classes", [32, 33, 70])
def test_ties_and_classes_survive_leaving_rows_out(engine, classes):
    """Up to 32 classes travel inside the entries, and ties as flags that each split must mend."""
    random = np.random.default_rng(classes)
    inputs = [
        [None if number == 0 else int(number) for number in random.integers(most, size=150)]
        for most in (3, 12, 60)
    ] + [random.choice(list("abcd"), 150).tolist()]
    targets = [f"k{row % classes}" for row in range(150)]
    data = dataset_of(
        table_of(**dict(zip("abcd", inputs, strict=True)), y=targets).with_target("y")
    )
    included = np.append(np.ones(classes, bool), random.random(150 - classes) < 0.6)
    tree = grow(Encoding(data, data.rows), Recipe(), included)
    rows = np.flatnonzero(included).tolist()
    assert nested(Sample(tree, Recipe(), data, np.array(rows))) == naive_id3.grow(
        inputs, targets, "gain", {}, rows
    )


@pytest.mark.parametrize("branching", list(Branching))
def test_routing_conditions_and_growth_agree(engine, branching):
    for seed in range(60):
        model = fitted(table_of(**random_columns(seed)), branching=branching, charge=True)
        tree = model.tree
        assert_counts_are_true(model.sample)
        for node in range(tree.node_count):
            matching = np.ones(tree.rows[0], bool)
            for condition in tree.conditions(node):
                matching &= condition.matches(model.table.column(condition.column.name).values)
            assert np.array_equal(np.flatnonzero(matching), model.rows_at(node))
            if not tree.is_leaf(node):
                assert np.array_equal(tree.counts[tree.children(node)].sum(0), tree.counts[node])


@pytest.mark.parametrize("regression", [False, True])
def test_two_way_groups_are_the_best_of_all(engine, regression):
    for seed in range(30):
        random = np.random.default_rng(seed)
        cells = random.choice(list("abcdef"), 60).tolist()
        targets = (random.normal(size=60) if regression else random.choice(["n", "y"], 60)).tolist()
        tree = fitted(table_of(x=cells, y=targets), branching=Branching.TWO_WAY, max_depth=1).tree
        best = max(
            naive_id3.score(
                [[row for row in range(60) if (cells[row] in group) == side] for side in (0, 1)],
                targets,
                "variance" if regression else "gain",
                {},
            )
            for size in (1, 2, 3)
            for group in itertools.combinations(set(cells), size)
        )
        assert tree.gain[0] / (tree.impurity[0] if regression else 1) == pytest.approx(best)


def test_leaping_over_hopeless_cuts_loses_none(engine):
    for seed in range(12):
        random = np.random.default_rng(seed)
        numbers = random.integers(random.choice([8, 150]), size=500)
        cells = [None if random.random() < seed % 2 / 8 else int(number) for number in numbers]
        targets = np.where(random.random(500) < 0.3 + numbers * seed / 4000, "y", "n").tolist()
        model = fitted(table_of(x=cells, y=targets), max_depth=1, charge=True)
        ways = list(naive_id3.ways_to_split(cells, range(500)))
        _, best = naive_id3.first_best([(naive_id3.score(w, targets, "gain", {}), w) for w in ways])
        assert model.rows_at(1).tolist() == sorted(best[0])
        tried = len(ways) if None in cells else len(ways) / 2
        assert candidates(model.sample, 0)[0].charge == pytest.approx(np.log2(tried) / 500)


def test_grouping_joins_only_similar_values(engine):
    cells = list("abcdef") * 30
    targets = [dict(zip("abcdef", "pqrpqr", strict=True))[cell] for cell in cells]
    tree = fitted(table_of(x=cells, y=targets), branching=Branching.GROUPED).tree
    conditions = [describe(tree.condition(child)) for child in tree.children(0)]
    assert conditions == ["x is a or d", "x is b or e", "x is c or f"]


def test_threads_and_sorting_afresh_do_not_change_the_tree(monkeypatch):
    table = noisy_table(30_000)
    monkeypatch.setattr(threads, "_STEPS_WORTH_A_THREAD", 1)
    together = fitted(table, Method.ID3).tree
    monkeypatch.setattr(threads, "THREADS", 1)
    monkeypatch.setattr("core.id3.encoding.MOST_CELLS_KEPT_SORTED", 0)
    alone = fitted(table, Method.ID3).tree
    assert np.array_equal(together.column, alone.column)
    assert np.array_equal(together.threshold, alone.threshold, equal_nan=True)


def test_a_mirrored_column_ties_in_a_large_table():
    random = np.random.default_rng(0)
    age = random.normal(size=200_000).round(5)
    y = np.where(age + random.normal(size=len(age)) > 0.5, "y", "n")
    model = fitted(table_of(age=age, born=-age, y=y), max_depth=3)
    assert set(model.tree.column.tolist()) == {0, -1}
    assert [candidate.tied for candidate in candidates(model.sample, 0)] == [True, True]


@pytest.mark.parametrize("rows", [50, LEAST_ROWS_FOR_RADIX])
@pytest.mark.parametrize("scale", [1e-300, 1.0, 1e299])
def test_sorting_is_exact(engine, rows, scale):
    random = np.random.default_rng(0)
    hairs = 1 + random.permutation(rows) * 2.0**-52
    spreads = random.normal(size=rows), hairs, hairs * random.choice([-1e8, 1, 1e8], rows)
    for values in spreads:
        values = np.where(random.random(rows) < 0.1, -np.nan, values * scale)
        order = np.empty(rows, np.int32)
        sort_cases(values, order)
        assert np.array_equal(values[order & CASE_MASK], np.sort(values), equal_nan=True)
        assert np.array_equal(order & IS_BLANK > 0, np.isnan(np.sort(values)))


def test_numbers_a_hair_apart_can_be_split():
    model = fitted(table_of(x=[1.0, 1.0000000000000002, 1.0], y=list("aba")))
    assert model.sample.ends.tolist() == [1, 2, 1]


def test_thresholds_are_short_and_between_their_neighbours():
    random = np.random.default_rng(0)
    low = random.normal(size=5000) * 10.0 ** random.integers(-6, 9, 5000)
    high = low + np.abs(low) * 10.0 ** random.uniform(-15, 1, 5000)
    for kind in Kind.NUMBER, Kind.DATE:
        thresholds = thresholds_between(kind, low, high)
        assert ((low <= thresholds) & (thresholds < high)).all()
    pairs = np.array([[0.1, 0.2], [0.103, 0.149], [80, 85], [-0.3, 0.3], [1.00001, 1.00002]])
    assert thresholds_between(Kind.NUMBER, *pairs.T).tolist() == [0.15, 0.126, 82.5, 0, 1.000015]


def test_dates_split_on_a_day():
    rows = [["2024-03-01", "a"], ["2024-03-04", "b"], ["2024-03-01", "a"], ["2024-03-09", "b"]]
    tree = fitted(Table.from_rows(["when", "y"], rows)).tree
    assert describe(tree.condition(1)) == "when ≤ 2024-03-02"


def test_xor_is_learnt_and_leaves_say_why_they_stop():
    tree = fitted(table_of(a=list("0011"), b=list("0101"), y=list("nyyn"))).tree
    assert tree.gain[0] == 0
    assert tree.stop[tree.column < 0].tolist() == [Stop.PURE] * 4
    tree = fitted(table_of(a=list("pppqq"), b=list("rrstt"), y=list("nyynn"))).tree
    assert Stop.NO_COLUMN_VARIES in tree.stop


def test_a_value_without_a_branch_stops_at_its_question():
    tree = fitted(table_of(a=list("ppqq"), b=[1, 2, 1, 1], y=list("nyzz"))).tree
    ends = route_table(tree, table_of(b=[1, 1, None, 2], a=["new", None, "p", "p"], y=[1] * 4))
    assert ends.tolist() == [0, 0, 1, 4]
    assert describe(tree.fallback(1)) == "b is blank"
    with pytest.raises(GainwoodError, match="“b”"):
        route_table(tree, table_of(a=["p"], y=[1]))


def test_limits_hold():
    table = noisy_table(400)
    assert fitted(table, max_depth=2).tree.depth.max() == 2
    for branching in Branching:
        tree = fitted(table, min_leaf_rows=15, branching=branching).tree
        assert tree.leaf_count > 3
        assert tree.rows[tree.rows > 0].min() >= 15
    tree = fitted(table, min_gain=0.2).tree
    assert tree.gain[tree.column >= 0].min() >= 0.2
    assert Stop.MIN_GAIN in tree.stop


def test_the_minimum_leaf_is_blamed_only_where_a_column_varies():
    for cells in [1, 1, 1, 1], list("aaaa"), [1, 1, 1, 2], list("aaab"):
        tree = fitted(table_of(x=cells, y=list("nyny")), min_leaf_rows=2).tree
        assert tree.stop[0] == (Stop.MIN_ROWS if len(set(cells)) > 1 else Stop.NO_COLUMN_VARIES)


def test_kernels_compile_without_a_writable_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(compiling, "_cache_folder", lambda: tmp_path / "file" / "kernels")
    kernel = compiling.Kernel(lambda number: number + 1)
    assert kernel(10**9, 1) == 2
    assert kernel.compiled.stats.cache_path is None


def test_many_values_do_not_multiply_empty_leaves():
    random = np.random.default_rng(0)
    a, b = (random.integers(600, size=3000).astype(str) for _ in range(2))
    model = fitted(table_of(a=a, b=b, y=random.choice(["n", "y"], 3000)))
    assert model.tree.rows.min() > 0
    assert_counts_are_true(model.sample)


def test_a_very_deep_tree_needs_no_recursion():
    data = dataset_of(table_of(x=[i + 0.5 for i in range(1500)], y=list("ny") * 750))
    tree = grow(Encoding(data, data.rows), Recipe())
    assert tree.depth.max() == 1499
    assert len(tree.conditions(tree.node_count - 1)) == 1


def test_warming_up_compiles_every_kernel_in_every_form_needed(monkeypatch):
    gc.collect()
    kernels = [item for item in gc.get_objects() if type(item) is compiling.Kernel]
    for kernel in kernels:  # other tests add forms, as for a tree mapped read-only from disk
        monkeypatch.setattr(kernel, "compiled", None)
    load_kernels()
    warmed = [len(kernel.compiled.signatures) for kernel in kernels]
    for regression in False, True:
        model = train(noisy_table(300, regression=regression))
        assert candidates(model.sample, 0) and model.size_curve
    assert [len(kernel.compiled.signatures) for kernel in kernels] == warmed
    assert sum(warmed) == len(kernels) + 1  # sums of counts and of floats


def test_a_group_of_phrases_shows_where_each_one_ends():
    cells = ["paid or late", "all paid", "blank", None] * 3
    tree = fitted(table_of(x=cells, y=list("nnyy") * 3), branching=Branching.TWO_WAY).tree
    assert describe(tree.condition(1)) == "x is “paid or late” or “all paid”"
    assert describe(tree.condition(2)) == "x = “blank” or blank"


def test_routing_down_a_deep_tree_counts_as_large_work(monkeypatch):
    """Judged by its rows alone, it would run uncompiled for many seconds."""
    model = fitted(table_of(x=[row * 1.5 for row in range(200)], y=list("ab") * 100))
    asked = []
    monkeypatch.setattr(compiling, "prepare", lambda steps: asked.append(steps))
    ends = model.sample.ends
    assert max(asked) >= model.tree.depth[ends].sum() > 10_000
