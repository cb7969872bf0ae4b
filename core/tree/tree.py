"""A decision tree: a schema, questions, and the counts at each node. It holds no rows."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.support.wording import measurement
from core.tree.conditions import Condition, Interval, NoneOf, OneOf, branch_label, narrowed
from core.tree.focus import Focus, cut_off_for_share
from core.tree.impurity import TIE, entropy, gain, largest
from core.tree.routing import Columns, Router
from core.tree.schema import Feature, Schema
from core.tree.shape import Shape, Stop
from core.tree.values import Kind

__all__ = ["Stop", "Tree"]


@dataclass(eq=False, repr=False)
class Tree:
    """Never changed once made. Arrays are indexed by node id; `Shape` describes its own."""

    schema: Schema
    shape: Shape
    rows: np.ndarray  # sums of the rows' weights: integers where those are whole
    counts: np.ndarray  # nodes × classes
    moments: np.ndarray  # in regression, nodes × (mean, squared error); or else nodes × 0
    class_weights: tuple[float, ...] | None = None
    shrinkage: float = 0.0  # in rows: see `probabilities`
    focus: Focus | None = None

    def __post_init__(self) -> None:
        shape = self.shape
        self.parent, self.column, self.threshold = shape.parent, shape.column, shape.threshold
        self.stop, self.by_hand = shape.stop, shape.by_hand
        self.first_child, self.child_count = shape.first_child, shape.child_count
        self.node_count = len(shape)
        self.leaf_count = int(np.count_nonzero(shape.column < 0))
        self._children_by_label: dict[int, dict[str, int]] = {}

    @classmethod
    def of_rows(
        cls,
        schema: Schema,
        shape: Shape,
        ends: np.ndarray,
        outcomes: np.ndarray,
        class_weights: tuple[float, ...] | None = None,
        weights: np.ndarray | None = None,
    ) -> Tree:
        """Count rows into a shape, given the leaf, the outcome and any weight of each."""
        nothing = np.zeros((len(shape), 0), np.int32)
        if schema.is_regression:
            rows = shape.count_rows(ends, weights)
            moments = _moments(shape, rows, ends, outcomes, 1 if weights is None else weights)
            return cls(schema, shape, rows, nothing, moments)
        counts = shape.count_classes(ends, outcomes, len(schema.classes), weights)
        return cls(schema, shape, np.einsum("nk->n", counts), counts, nothing, class_weights)

    # Structure

    @property
    def depth(self) -> np.ndarray:
        return self.shape.depth

    @property
    def subtree_size(self) -> np.ndarray:
        return self.shape.subtree_size

    @property
    def levels(self) -> list[slice]:
        """The nodes of each depth, from the root down."""
        bounds = np.searchsorted(self.depth, np.arange(self.depth[-1] + 2)).tolist()
        return list(map(slice, bounds, bounds[1:]))

    def is_leaf(self, node: int) -> bool:
        return self.column.item(node) < 0

    def children(self, node: int) -> range:
        first = self.first_child.item(node)
        return range(first, first + self.child_count.item(node))

    def path(self, node: int) -> list[int]:
        """From the root to the node."""
        nodes = [int(node)]
        while nodes[-1] > 0:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def preorder(self) -> np.ndarray:
        """The nodes in depth-first order."""
        nodes = np.empty(self.node_count, np.int64)
        nodes[self.shape.preorder_rank] = np.arange(self.node_count)
        return nodes

    def pruned(self, leaves: np.ndarray) -> Tree:
        """The tree with the nodes in the mask as leaves."""
        if not (leaves & (self.column >= 0)).any():
            return self
        shape, kept = self.shape.pruned(leaves)
        rows, counts, moments = (each.compress(kept, axis=0) for each in self._statistics)
        return replace(self, shape=shape, rows=rows, counts=counts, moments=moments)

    def grafted(self, node: int, subtree: Tree) -> Tree:
        """The tree with a subtree of the node's rows in place of all below the node."""
        cut = self.pruned(np.arange(self.node_count) == node)  # ids up to the node's own stay
        shape, order = cut.shape.grafted(node, subtree.shape)
        pairs = zip(cut._statistics, subtree._statistics, strict=True)
        rows, counts, moments = (np.concatenate([old, new[1:]])[order] for old, new in pairs)
        return replace(self, shape=shape, rows=rows, counts=counts, moments=moments)

    def focused(self, focus: Focus | None) -> Tree:
        return self if focus == self.focus else replace(self, focus=focus)

    def divided_by(self, weight: float) -> Tree:
        """The tree that rows would give if all their weights were divided by this one."""
        moments = self.moments / (1, weight) if self.schema.is_regression else self.moments
        rows, counts, shrinkage = self.rows / weight, self.counts / weight, self.shrinkage / weight
        return replace(self, rows=rows, counts=counts, moments=moments, shrinkage=shrinkage)

    @property
    def _statistics(self) -> tuple[np.ndarray, ...]:
        return self.rows, self.counts, self.moments

    def counterpart(self, other: Tree, node: int) -> int:
        """This tree's node for a node of another tree, or else its nearest ancestor here."""
        here = 0
        for step in other.path(node)[1:]:
            if (match := self.matching_child(here, other, step)) is None:
                break
            here = match
        return here

    def matching_child(self, node: int, other: Tree, child: int) -> int | None:
        """The child of a node that answers its question as another tree's `child` does."""
        mine, theirs = self.question(node), other.question(int(other.parent[child]))
        if mine is None or theirs is None or (mine.name, mine.kind) != (theirs.name, theirs.kind):
            return None
        children = self.children(node)
        if mine.kind is not Kind.CATEGORY:
            return children[child - int(other.first_child[other.parent[child]])]
        if node not in self._children_by_label:
            self._children_by_label[node] = {self._label(each): each for each in children}
        return self._children_by_label[node].get(other._label(child))

    # Meaning

    def question(self, node: int) -> Feature | None:
        return None if self.is_leaf(node) else self.schema.inputs[self.column[node]]

    def outcome(self, node: int) -> str:
        """The prediction as text."""
        if self.schema.is_regression:
            return measurement(float(self.prediction[node]))
        return self.schema.classes[self.prediction[node]]

    def condition(self, node: int) -> Condition | None:
        """The branch into a node; None at the root."""
        if node == 0:
            return None
        parent, blank = self.parent.item(node), self.shape.takes_blank.item(node)
        column = self.schema.inputs[self.column.item(parent)]
        if column.kind is Kind.CATEGORY:
            return OneOf(column, tuple(self.shape.codes(node, node + 1).tolist()), blank)
        threshold = self.threshold.item(parent)
        if node == self.first_child.item(parent):
            return Interval(column, at_most=threshold, blank=blank)
        if threshold == math.inf:
            return OneOf(column, (), blank)
        return Interval(column, above=threshold, blank=blank)

    def fallback(self, node: int) -> Condition | None:
        """The values that have no branch at a question and so stop there; None if all have one."""
        column, children = self.question(node), self.children(node)
        if column is None:
            return None
        blank = not any(self.shape.takes_blank.data[children.start : children.stop])
        if column.kind is not Kind.CATEGORY:
            return OneOf(column, (), True) if blank else None
        codes = self.shape.codes(children.start, children.stop)
        return NoneOf(column, tuple(sorted(codes.tolist())), blank)

    def conditions(self, node: int) -> tuple[Condition, ...]:
        """The path to a node, with one condition per column."""
        conditions: tuple[Condition, ...] = ()
        for step in self.path(node):
            if (condition := self.condition(step)) is not None:
                conditions = narrowed(conditions, condition)
        return conditions

    def _label(self, node: int) -> str:
        condition = self.condition(node)
        return "" if condition is None else branch_label(condition)

    # Statistics

    @cached_property
    def weighted_counts(self) -> np.ndarray:
        return self.counts if self.class_weights is None else self.counts * self.class_weights

    @cached_property
    def weighted_rows(self) -> np.ndarray:
        """Rows, each counted at its class's weight."""
        return self.rows if self.class_weights is None else self.weighted_counts.sum(axis=1)

    def shares_at(self, nodes: np.ndarray | int) -> np.ndarray:
        """The observed class shares of these nodes. A node with no rows has its parent's."""
        sources = self.nearest_with_rows[nodes]
        return self.counts[sources] / self.rows[sources, None]

    @cached_property
    def rates(self) -> np.ndarray:
        """The observed share of the focus at each node; NaN without a focus."""
        if self.focus is None:
            return np.full(self.node_count, np.nan)
        sources = self.nearest_with_rows
        return self.counts[sources, self.focus.index] / self.rows[sources]

    @cached_property
    def probabilities(self) -> np.ndarray:
        """Nodes × classes: (counts + m·parent's probabilities) / (rows + m), for shrinkage m.

        This is the m-estimate of Cestnik and Bratko (1991). The root has its observed shares.
        """
        result = self.shares_at(np.arange(self.node_count))
        if self.shrinkage:
            for level in self.levels[1:]:
                pooled = self.counts[level] + self.shrinkage * result[self.parent[level]]
                result[level] = pooled / (self.rows[level, None] + self.shrinkage)
        return result

    @cached_property
    def cut_off(self) -> float | None:
        """The least probability at which the focus is predicted; None for the likeliest class."""
        if self.focus is None or self.focus.share is None:
            return self.focus.cut_off if self.focus else None
        leaves = (self.column < 0) & (self.rows > 0)
        chances = self.probabilities[leaves, self.focus.index]
        return cut_off_for_share(self.focus.share, chances, self.rows[leaves])

    @cached_property
    def prediction(self) -> np.ndarray:
        """The likeliest class, the one seen first on a tie; in regression, the mean.

        Class weights multiply the probabilities. A cut-off alone decides on the focus.
        """
        if self.schema.is_regression:
            return self.moments[self.nearest_with_rows, 0]
        is_plain = self.class_weights is None and self.cut_off is None and not self.shrinkage
        if is_plain and self.counts.dtype.kind == "i":
            return self.counts.argmax(axis=1)[self.nearest_with_rows]  # exact, and the quickest
        scores = self.probabilities * np.array(self.class_weights or 1.0)
        if self.focus is not None and self.cut_off is not None:
            reaches = self.probabilities[:, self.focus.index] >= self.cut_off - TIE
            scores[:, self.focus.index] = np.where(reaches, np.inf, -1)
        return (scores >= largest(scores)[:, None] * (1 - TIE)).argmax(axis=1)

    @cached_property
    def impurity(self) -> np.ndarray:
        """Entropy in bits; in regression, variance."""
        if self.schema.is_regression:
            return self.moments[:, 1] / self.rows[self.nearest_with_rows]
        return self.of_mixed_nodes(entropy)

    @cached_property
    def gain(self) -> np.ndarray:
        """How much each question lowers `impurity`; 0 on a leaf."""
        before = self.weighted_rows * self.impurity
        gains = gain(
            before, self.shape.sum_children(before), self.weighted_rows[self.nearest_with_rows]
        )
        return np.where(self.column >= 0, np.maximum(gains, 0), 0)

    @cached_property
    def nearest_with_rows(self) -> np.ndarray:
        """For each node, itself or, if it has no rows, the ancestor that it predicts like."""
        return self.shape.nearest(self.rows > 0)

    def of_mixed_nodes(self, measure: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """An impurity of each node's classes. Most of a large tree's are pure, and so 0."""
        mixed, result = largest(self.counts) < self.rows, np.zeros(self.node_count)
        result[mixed] = measure(self.weighted_counts.compress(mixed, axis=0))
        return result

    # New rows

    @cached_property
    def _router(self) -> Router:
        return Router(self.shape)

    @property
    def used_inputs(self) -> tuple[int, ...]:
        """The inputs that some node asks about, ascending."""
        return self.shape.used_inputs

    @cached_property
    def asked(self) -> tuple[Feature, ...]:
        """The features of `used_inputs`."""
        return tuple(self.schema.inputs[index] for index in self.used_inputs)

    def route(self, values: Columns, row_count: int, rows: np.ndarray | None = None) -> np.ndarray:
        """The node where each row ends, or each of `rows`, given the values of `used_inputs`."""
        return self._router.route(values, row_count, rows)

    def errors(self, predicted: np.ndarray, truth: np.ndarray) -> np.ndarray:
        """Whether each prediction is wrong; in regression, its squared error."""
        return (predicted - truth) ** 2 if self.schema.is_regression else predicted != truth


def _moments(
    shape: Shape, rows: np.ndarray, ends: np.ndarray, targets: np.ndarray, weights: np.ndarray | int
) -> np.ndarray:
    """Each node's mean and squared error. Working on deviations keeps large offsets harmless."""

    def deviations(means: np.ndarray, power: int) -> np.ndarray:
        within = np.bincount(ends, weights * (targets - means[ends]) ** power, len(shape))
        between = shape.sum_children(rows * (means - means[shape.parent]) ** power)
        return shape.summed_up(within + between)

    divisors = np.where(rows > 0, rows, 1)
    means = shape.sum_values(ends, weights * targets) / divisors
    means += deviations(means, 1) / divisors  # takes back the sum's rounding
    return np.stack([means, deviations(means, 2)], axis=1)
