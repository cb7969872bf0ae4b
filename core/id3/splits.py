"""One question on its own: how to name it, and the one-level tree that it makes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import overload

import numpy as np

from core.id3.growth import fit
from core.id3.recipe import Criterion, Recipe
from core.id3.sample import Sample
from core.support.errors import GainwoodError
from core.tree.conditions import Condition
from core.tree.impurity import TIE, entropy, gain, gini
from core.tree.shape import Shape, Stop
from core.tree.tree import Tree
from core.tree.values import BLANK, Kind


@dataclass(frozen=True)
class Split:
    """A question about an input. Without a threshold or groups, the learner finds the best."""

    column: int
    threshold: float | None = None
    groups: tuple[tuple[int, ...], ...] | None = None  # of label codes, and BLANK


@dataclass(frozen=True)
class Branch:
    condition: Condition
    rows: float
    counts: np.ndarray
    mean: float  # NaN unless the target is a quantity
    impurity: float


class Branches(Sequence[Branch]):
    """The children of a node, made as they are asked for: there can be thousands."""

    def __init__(self, tree: Tree, node: int) -> None:
        self._tree, self._children = tree, tree.children(node)

    def __len__(self) -> int:
        return len(self._children)

    @overload
    def __getitem__(self, place: int) -> Branch: ...
    @overload
    def __getitem__(self, place: slice) -> list[Branch]: ...
    def __getitem__(self, place: int | slice) -> Branch | list[Branch]:
        if isinstance(place, slice):
            return [self[index] for index in range(len(self))[place]]
        tree, child = self._tree, self._children[place]
        condition = tree.condition(child)
        assert condition is not None
        mean = float(tree.prediction[child]) if tree.schema.is_regression else math.nan
        rows, impurity = tree.rows.item(child), float(tree.impurity[child])
        return Branch(condition, rows, tree.counts[child], mean, impurity)


def split_made(tree: Tree, node: int) -> Split:
    """The question that an inner node asks."""
    column, shape = int(tree.column[node]), tree.shape
    if not math.isnan(tree.threshold[node]):
        return Split(column, threshold=float(tree.threshold[node]))
    children = tree.children(node)
    members = slice(*shape.member_node.searchsorted([children.start, children.stop]))
    groups: list[list[int]] = [[] for _ in children]
    pairs = zip(
        shape.member_node[members].tolist(), shape.member_code[members].tolist(), strict=True
    )
    for child, code in pairs:
        groups[child - children.start].append(code)
    for place in np.flatnonzero(shape.takes_blank[children.start : children.stop]):
        groups[place].append(BLANK)
    return Split(column, groups=tuple(map(tuple, groups)))


def stump(sample: Sample, node: int, split: Split) -> Tree:
    """A node's rows, split once."""
    data, recipe, rows = sample.data, sample.recipe, sample.rows_at(node)
    source, values = data.schema.inputs[split.column], data.columns[split.column][rows]
    if split.threshold is not None and source.kind is not Kind.CATEGORY:
        shape = _bare_question(split.column, 2)
        shape.threshold[0] = split.threshold
        shapes = [shape]
        if np.isnan(values).any():
            shapes = [replace(shape, takes_blank=np.arange(3) == side) for side in (1, 2)]
    elif split.groups is not None and source.kind is Kind.CATEGORY:
        shapes = [_grouped(split.column, split.groups, values)]
    else:
        free = replace(recipe, max_depth=1, min_gain=0.0, negligible_share=0.0)
        shapes = [fit(data, free, rows, np.array([split.column])).shape] if len(rows) else []
        if recipe.follows_c45 and shapes and len(shapes[0]) == 1:  # C4.5 sees no gain in it
            free = Recipe(class_weights=recipe.class_weights, max_depth=1)
            shapes = [fit(data, free, rows, np.array([split.column])).shape]

    stumps = [data.tree_of(shape, rows, recipe.class_weights) for shape in shapes]
    stumps = [made for made in stumps if len(rows) and np.count_nonzero(made.rows[1:]) > 1]
    if not stumps:
        raise GainwoodError(f"This split of “{source.name}” does not divide the node's rows.")

    def merit(made: Tree) -> tuple[bool, float]:
        """Blanks join the side that the search would have chosen."""
        least = recipe.min_leaf_rows * recipe.observation_weight * (1 - TIE)
        allowed = recipe.min_leaf_rows == 1 or made.rows[1:].min() >= least
        plain, _, _, score = measures(made, 0, recipe)
        return allowed, round(plain if recipe.follows_c45 else score, 12)

    return max(stumps, key=merit)


def _bare_question(column: int, branches: int) -> Shape:
    stops = np.array([Stop.NONE] + [Stop.PENDING] * branches)
    shape = Shape.of_leaves(np.array([-1] + [0] * branches), stops)
    shape.column[0] = column
    return shape


def _grouped(column: int, groups: tuple[tuple[int, ...], ...], values: np.ndarray) -> Shape:
    """Values that occur at the node but in no group share one more branch."""
    named = [code for group in groups for code in group]
    if len(set(named)) < len(named):
        raise GainwoodError("A value can be in only one group.")
    groups = tuple(group for group in (*groups, tuple(np.setdiff1d(values, named))) if group)
    shape = _bare_question(column, len(groups))
    codes = np.array([code for group in groups for code in group], np.int64)
    children = np.repeat(np.arange(1, len(groups) + 1), [len(group) for group in groups])
    return shape.with_members(children, codes)


def measures(tree: Tree, node: int, recipe: Recipe) -> tuple[float, float, float, float]:
    """The gain, split information and Gini index of a node's question, and its uncharged score."""
    children = slice(tree.children(node).start, tree.children(node).stop)
    plain, information = float(tree.gain[node]), float(entropy(tree.weighted_rows[children]))
    if tree.schema.is_regression:
        return plain, information, math.nan, plain
    rows = float(tree.weighted_rows[node])
    after = float(gini(tree.weighted_counts[children]) @ tree.weighted_rows[children])
    scores = {
        Criterion.GAIN: plain,
        Criterion.GAIN_RATIO: plain / information,
        Criterion.GINI: gain(rows * float(gini(tree.weighted_counts[node])), after, rows),
    }
    return plain, information, after / rows, scores[recipe.criterion]
