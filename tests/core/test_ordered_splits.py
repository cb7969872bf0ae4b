from dataclasses import replace

import numpy as np
import pytest

from core import id3
from core.id3 import Branching, Dataset, Feature, Recipe, Schema
from core.tree.values import BLANK, Kind

pytestmark = pytest.mark.usefixtures("engine")
TWO_WAY = Recipe(branching=Branching.TWO_WAY, blanks_apart=True)


def dataset(columns, outcomes, classes="nyz"):
    inputs = [Feature(f"x{n}", Kind.CATEGORY, tuple("abcdefg")) for n in range(len(columns))]
    inputs = tuple(replace(each, is_ordered=True) for each in inputs)
    schema = Schema(inputs, Feature("y", Kind.CATEGORY), tuple(classes))
    return Dataset(schema, [np.array(each, np.int32) for each in columns], np.array(outcomes))


def branches(tree, node=0):
    return ["".join(tree.condition(child).labels) for child in tree.children(node)]


@pytest.mark.parametrize("classes", ["", "ny", "nyz"])
def test_two_way_splits_are_those_of_the_labels_places_as_numbers(classes):
    for seed in range(25):
        random = np.random.default_rng(seed)
        columns = [random.integers(BLANK if seed % 2 else 0, 7, 50) for _ in range(3)]
        outcomes = random.integers(len(classes), size=50) if classes else random.normal(size=50)
        ordered = dataset(columns, outcomes, classes)
        inputs = tuple(Feature(each.name, Kind.NUMBER) for each in ordered.schema.inputs)
        numbers = [np.where(each == BLANK, np.nan, each) for each in columns]
        as_numbers = Dataset(replace(ordered.schema, inputs=inputs), numbers, outcomes)
        # Deeper down, a side for the blanks could tie with another cut.
        recipe = replace(TWO_WAY, max_depth=2 if seed % 2 else None)
        tree, expected = id3.fit(ordered, recipe), id3.fit(as_numbers, recipe)
        assert tree.column.tolist() == expected.column.tolist()
        new = random.integers(7, size=(3, 200))
        assert np.array_equal(tree.route(new, 200), expected.route(new, 200))


def test_a_label_that_a_node_lacks_goes_to_its_side_of_the_cut():
    tree = id3.fit(dataset([[1, 1, 5, 5]], [0, 0, 1, 1]), TWO_WAY)
    assert branches(tree) == ["abcd", "efg"]


def test_groups_are_runs_of_neighbours():
    codes = np.repeat(np.arange(7), 20)
    data = dataset([codes], np.isin(codes, [2, 3, 4]).astype(int))
    assert branches(id3.fit(data, Recipe(branching=Branching.GROUPED))) == ["ab", "cde", "fg"]


def test_the_textbook_lists_the_branches_in_order():
    assert branches(id3.fit(dataset([[6, 0, 3]], [0, 1, 2]))) == list("abcdefg")
