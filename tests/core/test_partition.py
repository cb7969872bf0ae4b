"""The partition's regions, against the tree's own predictions."""

from itertools import product

import numpy as np
import pytest

from core.explanation import partition as partitions
from core.explanation import regions
from core.explanation.axis import MOST_BANDS, axis_of
from core.explanation.partition import best_columns, partition
from core.model.settings import Branching, Method, Pruning, Settings, Task, Validation
from core.model.training import resize, train
from core.tree.schema import Feature
from core.tree.values import BLANK, Kind
from tests.core.learning_tables import noisy_table, random_columns, table_of

BOOK = Settings(Method.ID3, validation=Validation.NONE)
NO_THRESHOLDS = np.empty(0)


def two_columns(seed, regression):
    """A number with many values and blanks, beside a column of any kind."""
    columns, random = random_columns(seed, regression, 60), np.random.default_rng(seed)
    numbers = [None if random.random() < 0.1 else round(random.normal(), 2) for _ in columns["y"]]
    first = columns.get("x1", numbers) if seed % 3 == 0 else numbers
    return table_of(a=first, b=columns["x0"], y=columns["y"])


def possible_values(axis, tree, column, random):
    """Every band, every threshold and its neighbour, and some values between."""
    values = axis.values[: axis.band_count]
    if axis.scale:
        cuts = tree.threshold[tree.column == column]
        cuts = cuts[np.isfinite(cuts)]
        values = np.concatenate([values, cuts, cuts + 1e-9, random.uniform(*axis.scale, 8)])
    return values


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("branching", [Branching.PER_VALUE, Branching.TWO_WAY])
@pytest.mark.parametrize("seed", range(12))
def test_every_point_has_the_prediction_of_a_tree_of_two_columns(seed, branching, regression):
    settings = Settings(Method.CUSTOM, branching=branching, validation=Validation.NONE, focus="")
    model = train(two_columns(seed, regression), settings)
    model = resize(model, model.tree.leaf_count // (1 + seed % 2))
    tree, random = model.tree, np.random.default_rng(seed)
    shown = partition(model, *tree.schema.inputs)
    axes = shown.across, shown.up
    values = [possible_values(axis, tree, column, random) for column, axis in enumerate(axes)]
    x, y = np.array(list(product(*values))).T
    ends = tree.route([x, y], len(x))
    x, y = shown.across.places(x), shown.up.places(y)
    cells = shown.up.cells(y), shown.across.cells(x)
    if tree.schema.is_regression:
        assert shown.values[cells] == pytest.approx(tree.prediction[ends])
    else:
        assert np.array_equal(shown.classes[cells], tree.prediction[ends])
        assert shown.values[cells] == pytest.approx(tree.probabilities[ends].max(axis=1))
    assert [shown.at(*place)[0] for place in zip(x[::7], y[::7], strict=True)] == list(ends[::7])
    assert set(np.concatenate(shown.borders, axis=None)) <= {0, 1}
    assert not any("also asks" in note for note in shown.notes)


@pytest.mark.parametrize("seed", range(6))
def test_with_other_columns_a_patch_has_the_mean_prediction_for_its_rows(seed):
    model = train(noisy_table(150, seed, regression=True), BOOK)
    model = resize(model, 12)
    tree = model.tree
    shown = partition(model, tree.schema.inputs[1], tree.schema.inputs[3])
    dots, rectangles = shown.dots, shown.regions.rectangles
    cells = shown.up.cells(dots.y), shown.across.cells(dots.x)
    assert rectangles.total(rectangles.shares) == pytest.approx(1)
    for dot in range(len(dots.rows)):
        up, across = cells[0][dot], cells[1][dot]
        covering = rectangles.nodes[rectangles.across[:, across] & rectangles.up[:, up]]
        assert dots.ends[dot] in covering
        fellows = tree.prediction[
            dots.ends[rectangles.patches[cells] == rectangles.patches[up, across]]
        ]
        # The average over the branches counts as one row more.
        slack = np.ptp(tree.prediction) / (len(fellows) + 1)
        assert shown.values[up, across] == pytest.approx(fellows.mean(), abs=slack)
    assert "also asks about “size”" in shown.notes[0]


def test_the_average_over_the_other_columns_branches_counts_as_one_row():
    table = table_of(
        hidden=["a"] * 6 + ["b"] * 2,
        x=list("ppppqqpp"),
        y=list("uuuuvvuu"),
        amount=[10.5, 10.5, 10.5, 10.5, 12.5, 12.5, 100.5, 100.5],
    )
    model = train(table, Settings(Method.ID3, task=Task.NUMBER))
    shown = partition(model, *model.tree.schema.inputs[1:])
    prior = 0.75 * 12.5 + 0.25 * 100.5
    assert shown.values[0, 1] == pytest.approx((2 * 12.5 + prior) / 3)


def test_a_quantity_gets_its_step_function():
    x = np.arange(40.0)
    model = train(table_of(x=x, y=np.where(x < 10, 1.5, np.where(x < 30, 7.25, 3.5)) + x / 1e6))
    shown = partition(resize(model, 3), *best_columns(model))
    assert shown.is_step_function
    assert shown.across.values[:-1].tolist() == [9.5, 29.5]
    assert shown.values[0] == pytest.approx([1.5, 7.25, 3.5], abs=1e-3)


def test_a_lone_column_is_plotted_against_the_classes():
    model = train(table_of(x=np.arange(12.0), y=["low"] * 5 + ["high"] * 7))
    shown = partition(model, *best_columns(model))
    assert [text for _, text in shown.up.ticks(5)] == ["low", "high"]
    assert shown.classes.tolist() == [[0, 1], [0, 1]]


def test_a_focus_is_shaded_by_its_own_probability_even_where_it_loses():
    table = table_of(x=["a"] * 10 + ["b"] * 10, y=["no"] * 9 + ["yes"] * 5 + ["no"] * 6)
    model = train(table, Settings(Method.ID3, focus="yes"))
    assert partition(model, *best_columns(model)).values[0] == pytest.approx([0.1, 0.4])


def test_what_is_left_out_of_a_large_plot_is_said(monkeypatch):
    monkeypatch.setattr(partitions, "MOST_DOTS", 50)
    monkeypatch.setattr(regions, "MOST_NODES", 12)
    model = train(noisy_table(300), BOOK)
    shown = partition(model, *best_columns(model))
    rectangles = shown.regions.rectangles
    assert len(shown.dots.rows) == 50 and len(rectangles.nodes) <= 12
    assert rectangles.total(rectangles.shares) == pytest.approx(1)
    assert "The dots are a random 50 of 300 rows." in shown.notes
    assert "The borders between the smallest leaves are left out." in shown.notes


def test_held_out_rows_are_marked():
    settings = Settings(Method.CUSTOM, pruning=Pruning.REDUCED_ERROR, pruning_rows=(1, 4, 9))
    model = train(noisy_table(30), settings)
    dots = partition(model, *best_columns(model)).dots
    assert sorted(dots.rows[dots.is_held_out]) == [1, 4, 9]


def test_a_stray_value_does_not_squash_the_scale():
    values = np.append(np.linspace(0, 100, 300), 1e9)
    axis = axis_of(Feature("x", Kind.NUMBER), values, NO_THRESHOLDS)
    assert np.isnan(axis.places(values)).tolist() == [False] * 300 + [True]
    assert [text for _, text in axis.ticks(6)] == ["0", "20", "40", "60", "80", "100"]


def test_only_the_commonest_labels_get_a_band_and_blanks_get_the_first():
    labels = tuple(f"label {n}" for n in range(40))
    codes = np.concatenate([np.arange(40), np.arange(40 - MOST_BANDS, 40), [BLANK]])
    axis = axis_of(Feature("x", Kind.CATEGORY, labels), codes, NO_THRESHOLDS)
    assert [text for _, text in axis.ticks(5)] == ["blank", *labels[-MOST_BANDS:]]


@pytest.mark.parametrize(
    ("first", "last", "ticks"),
    [
        ("1960-06-01", "1963-06-01", ["1961", "1962", "1963"]),
        ("2024-01-20", "2024-04-10", ["2024-02", "2024-03", "2024-04"]),
        ("2024-01-20T09:30", "2024-01-20T11:40", ["2024-01-20 10:00", "2024-01-20 11:00"]),
    ],
)
def test_dates_are_marked_at_round_moments(first, last, ticks):
    ends = np.array([first, last], "datetime64[s]").astype(float)
    axis = axis_of(Feature("day", Kind.DATE), np.linspace(*ends, 30), NO_THRESHOLDS)
    assert [text for _, text in axis.ticks(5)] == ticks


@pytest.mark.parametrize(
    "values", [[1e308, -1e308, 0], [1e-300, 2e-300, 3e-300], [1e15, 1e15 + 1], [5.0], [np.nan]]
)
def test_extreme_values_still_give_an_axis(values):
    axis = axis_of(Feature("x", Kind.NUMBER), np.array(values), NO_THRESHOLDS)
    assert (axis.edges[0], axis.edges[-1]) == (0, 1)
    assert axis.ticks(5)
