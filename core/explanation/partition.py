"""How a tree divides the plane of two columns, and where the rows lie on it."""

from dataclasses import dataclass

import numpy as np

from core.explanation.axis import Axis, axis_of, scale_of
from core.explanation.regions import Regions, largest_questions, rectangles_of
from core.id3.candidates import gains_at_root
from core.id3.dataset import Dataset
from core.model.model import ROWS_ARE_GONE, Model
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion, silent
from core.support.wording import counted, listed, measurement, percent, shortened
from core.tree.conditions import describe
from core.tree.impurity import TIE
from core.tree.schema import Feature
from core.tree.tree import Tree
from core.tree.values import Kind

MOST_DOTS = 2000
_MOST_ROWS_TO_SHADE = 50_000
_MOST_LABELS_TO_PREFER = 10


@dataclass(frozen=True, eq=False)
class Dots:
    """The rows that are drawn."""

    rows: np.ndarray  # of the table
    x: np.ndarray
    y: np.ndarray
    outcomes: np.ndarray
    ends: np.ndarray  # the node where each ends
    weights: np.ndarray  # their mean is 1
    is_held_out: np.ndarray


@dataclass(frozen=True, eq=False)
class Partition:
    """Its grids have a line for each cell of `up`, and a column for each cell of `across`."""

    model: Model
    across: Axis
    up: Axis
    regions: Regions
    classes: np.ndarray  # the likeliest class, or the focus if there is one; 0 for a quantity
    values: np.ndarray  # the probability of that class, or the predicted quantity
    borders: tuple[np.ndarray, np.ndarray]  # see `Rectangles.borders`
    dots: Dots
    notes: tuple[str, ...]

    @property
    def is_step_function(self) -> bool:
        schema = self.model.tree.schema
        return schema.is_regression and self.up.feature is schema.target

    def extent(self, node: int) -> tuple[np.ndarray, np.ndarray]:
        """Which cells of each axis the questions above a node let through."""
        conditions = {each.column: each for each in self.model.tree.conditions(node)}
        across, up = (
            conditions[axis.feature].matches(axis.values)
            if axis.feature in conditions
            else np.ones(len(axis.values), bool)
            for axis in (self.across, self.up)
        )
        return across, up

    def at(self, x: float, y: float) -> tuple[int, str]:
        """The node that counts for most at a place, and what the tree says there."""
        tree = self.model.tree
        nodes, shares = self.regions.at(*self.across.cells(np.r_[x]), *self.up.cells(np.r_[y]))
        node = int(nodes[shares.argmax()])
        if tree.schema.is_regression:
            says = f"{tree.schema.target.name} {measurement(shares @ tree.prediction[nodes])}"
        else:
            chances = shares @ tree.probabilities[nodes]
            likely = [k for k in np.argsort(-chances, kind="stable")[:3] if chances[k] > 0]
            says = " · ".join(f"{tree.schema.classes[k]} {percent(chances[k])}" for k in likely)
        if len(nodes) == 1:
            return node, f"{says}\n{_rule(tree, node)}"
        mean = f"The mean of {len(nodes):,} rules. This one makes up {percent(shares.max())}:"
        return node, f"{says}\n{mean}\n{_rule(tree, node)}"

    def at_dot(self, dot: int) -> tuple[int, str]:
        """The node where a row ends, and the row in words."""
        tree, row, node = self.model.tree, int(self.dots.rows[dot]), int(self.dots.ends[dot])
        outcome, schema = self.dots.outcomes[dot], tree.schema
        truth = measurement(outcome) if schema.is_regression else schema.classes[outcome]
        cells = [
            f"{axis.feature.name} = {axis.text(_values(self.model, axis.feature)[row])}"
            for axis in (self.across, self.up)
            if axis.feature.name != schema.target.name
        ]
        title = f"Row {row + 1:,}{', held out' if self.dots.is_held_out[dot] else ''}"
        return node, "\n".join([f"{title}: {truth}, predicted {tree.outcome(node)}", *cells])


def partition(model: Model, across: Feature, up: Feature, progress: Progress = silent) -> Partition:
    """The plane of two inputs, or of an input and the target."""
    tree, data = model.tree, _data(model)
    random = np.random.default_rng(0)
    rows = random.choice(data.rows, min(len(data.rows), _MOST_ROWS_TO_SHADE), replace=False)
    questions = largest_questions(tree)
    axes = [_axis(model, feature, rows[:MOST_DOTS], questions) for feature in (across, up)]
    rectangles = rectangles_of(tree, axes[0], axes[1], questions, portion(progress, 0, 0.5))
    x, y = (
        axis.places(_values(model, axis.feature)[rows], random.uniform(0.18, 0.82, len(rows)))
        for axis in axes
    )
    on, sampled = ~np.isnan(x + y), min(len(rows), MOST_DOTS)
    x, y, rows, drawn = x[on], y[on], rows[on], np.count_nonzero(on[:sampled])
    weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
    ends, weights = data.route(tree, rows), weights * len(data.rows) / data.total_weight
    patches = rectangles.patches[axes[1].cells(y), axes[0].cells(x)]
    regions = Regions(rectangles, patches, ends, weights)
    is_held_out = np.isin(rows, model.held_out_rows, kind="table")
    dots = Dots(
        *(each[:drawn] for each in (rows, x, y, data.outcomes[rows], ends, weights, is_held_out))
    )
    classes, values = _shades(tree, regions, portion(progress, 0.5, 1))
    notes = _notes(model, (across, up), questions, dots, sampled)
    return Partition(
        model, axes[0], axes[1], regions, classes, values, rectangles.borders(), dots, notes
    )


def best_columns(model: Model, progress: Progress = silent) -> list[Feature]:
    """The two inputs that gain most in the tree or, if it asks about fewer, at its root.

    A column of many labels comes last, and a quantity to predict takes the second place. The tree
    is the one that was trained, so that the size slider leaves the axes alone.
    """
    tree, schema = model.fit.tree, model.tree.schema
    inputs = schema.inputs
    wanted = 1 if schema.is_regression else min(len(inputs), 2)
    asks = tree.column >= 0
    gains = np.bincount(tree.column[asks], (tree.gain * tree.weighted_rows)[asks], len(inputs))
    at_root = np.zeros(len(inputs))
    if len(tree.used_inputs) < wanted:
        at_root = gains_at_root(model.sample.data, model.recipe, progress)
    is_crowded = np.array([len(each.labels) > _MOST_LABELS_TO_PREFER for each in inputs])
    order = np.lexsort((-at_root, -gains, is_crowded, gains == 0))
    best = [inputs[index] for index in order[:wanted]]
    return [*best, schema.target][:2]


def _data(model: Model) -> Dataset:
    """All the rows at their whole weight, held out or not."""
    if model.source is None:
        raise GainwoodError(ROWS_ARE_GONE)
    return model.source.data


def _values(model: Model, feature: Feature) -> np.ndarray:
    data, inputs = _data(model), model.tree.schema.inputs
    return data.columns[inputs.index(feature)] if feature in inputs else data.outcomes


def _axis(model: Model, feature: Feature, rows: np.ndarray, questions: np.ndarray) -> Axis:
    tree, values = model.tree, _values(model, feature)[rows]
    if feature is tree.schema.target:
        as_classes = Feature(feature.name, Kind.CATEGORY, tree.schema.classes)
        if tree.schema.is_regression:
            return scale_of(feature, values, np.empty(0))
        return axis_of(as_classes, values, np.empty(0))
    asks = questions & (tree.column == tree.schema.inputs.index(feature))
    return axis_of(feature, values, tree.threshold[asks])


def _shades(tree: Tree, regions: Regions, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    if tree.schema.is_regression:
        means = regions.mean(tree.prediction)
        return np.zeros(means.shape, int), means
    rivals = [tree.focus.index] if tree.focus else range(len(tree.schema.classes))
    shape, weights = regions.rectangles.patches.shape, tree.class_weights
    classes, values, best = np.zeros(shape, int), np.zeros(shape), np.full(shape, -1.0)
    for done, index in enumerate(rivals):
        progress(done / len(rivals), "")
        mean = regions.mean(tree.probabilities[:, index])
        score = mean * (weights[index] if weights else 1)
        wins = score > best * (1 + TIE)
        classes[wins], values[wins], best[wins] = index, mean[wins], score[wins]
    return classes, values


def _rule(tree: Tree, node: int) -> str:
    return "\n".join(shortened(describe(each), 80) for each in tree.conditions(node)) or "All rows"


def _notes(
    model: Model, shown: tuple[Feature, Feature], questions: np.ndarray, dots: Dots, sampled: int
) -> tuple[str, ...]:
    """Whatever keeps the picture from being the whole tree and all of its rows."""
    tree, total, notes = model.tree, len(_data(model).rows), []
    if others := [f"“{shortened(each.name, 30)}”" for each in tree.asked if each not in shown]:
        so = "patch shows the mean prediction for its rows. A faint border holds for only some"
        if tree.schema.is_regression and tree.schema.target in shown:
            so = "step is the mean prediction for its rows"
        notes.append(f"The tree also asks about {listed(others, most=3)}, so each {so}.")
    if np.count_nonzero(questions) < tree.node_count - tree.leaf_count:
        notes.append("The borders between the smallest leaves are left out.")
    if sampled < total:
        notes.append(f"The dots are a random {sampled:,} of {total:,} rows.")
    if missing := sampled - len(dots.rows):
        notes.append(f"{counted(missing, 'dot lies', 'dots lie')} off the axes.")
    if dots.is_held_out.any():
        notes.append("Rings are held-out rows.")
    if dots.weights.size and np.ptp(dots.weights):
        notes.append("A larger dot weighs more.")
    return tuple(notes)
