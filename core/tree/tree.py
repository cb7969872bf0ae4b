"""A shape together with the rows that it was trained on, and what follows from the two."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from core.id3.kernels.costs import entropy, largest
from core.id3.kernels.records import TIE
from core.model.dataset import Dataset
from core.support.errors import GainwoodError
from core.support.wording import listed, measurement
from core.table.column import Column, Kind
from core.tree.conditions import Condition, Interval, NoneOf, OneOf, branch_label, narrowed
from core.tree.routing import Router
from core.tree.shape import Shape, Stop

if TYPE_CHECKING:
    from core.table.table import Table

__all__ = ["Stop", "Tree"]


class Tree:
    """Frozen. Arrays are indexed by node id; see `Shape` for those that it passes on.

    `sample` lists the table rows that it learnt from, and `ends` the leaf of each.
    """

    def __init__(
        self,
        data: Dataset,
        shape: Shape,
        sample: np.ndarray,
        ends: np.ndarray | None = None,
        class_weights: tuple[float, ...] | None = None,
    ) -> None:
        self.data, self.shape, self.sample, self.class_weights = data, shape, sample, class_weights
        self.schema = data
        self.parent, self.column, self.threshold = shape.parent, shape.column, shape.threshold
        self.stop, self.by_hand = shape.stop, shape.by_hand
        self.first_child, self.child_count = shape.first_child, shape.child_count
        self.node_count = len(shape)
        self.leaf_count = int(np.count_nonzero(shape.column < 0))
        self._children_by_label: dict[int, dict[str, int]] = {}
        self.ends = self.route_rows(sample) if ends is None else ends

    # Structure

    @property
    def depth(self) -> np.ndarray:
        return self.shape.depth

    @property
    def subtree_size(self) -> np.ndarray:
        return self.shape.subtree_size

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
        shape, ids = self.shape.pruned(leaves)
        return Tree(self.data, shape, self.sample, ids[self.ends], self.class_weights)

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

    def question(self, node: int) -> Column | None:
        return None if self.is_leaf(node) else self.data.inputs[self.column[node]]

    def outcome(self, node: int) -> str:
        """The prediction as text."""
        if self.data.is_regression:
            return measurement(float(self.prediction[node]))
        return self.data.classes[self.prediction[node]]

    def condition(self, node: int) -> Condition | None:
        """The branch into a node; None at the root."""
        if node == 0:
            return None
        parent, blank = self.parent.item(node), self.shape.takes_blank.item(node)
        column = self.data.inputs[self.column.item(parent)]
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
    def rows(self) -> np.ndarray:
        return self.count_rows(self.ends)

    @cached_property
    def counts(self) -> np.ndarray:
        """Nodes × classes."""
        if self.data.is_regression:
            return np.zeros((self.node_count, 0), np.int32)
        return self.count_classes(self.ends, self.data.outcomes[self.sample])

    @cached_property
    def weighted_counts(self) -> np.ndarray:
        return self.counts if self.class_weights is None else self.counts * self.class_weights

    @cached_property
    def mass(self) -> np.ndarray:
        """Rows, each counted at its class's weight."""
        return self.rows if self.class_weights is None else self.weighted_counts.sum(axis=1)

    def shares_at(self, nodes: np.ndarray | int) -> np.ndarray:
        """The class probabilities of these nodes. A node with no rows has its parent's."""
        speakers = self.informant[nodes]
        return self.weighted_counts[speakers] / self.mass[speakers, None]

    @cached_property
    def prediction(self) -> np.ndarray:
        """The majority class, the one seen first on a tie; in regression, the mean."""
        if self.data.is_regression:
            return self._moments[0][self.informant]
        counts = self.weighted_counts
        if self.class_weights is not None:
            counts = counts >= largest(counts)[:, None] * (1 - TIE)
        return counts.argmax(axis=1)[self.informant]

    @cached_property
    def impurity(self) -> np.ndarray:
        """Entropy in bits; in regression, variance."""
        if self.data.is_regression:
            return self._moments[1] / np.maximum(self.rows, 1)
        return self.of_mixed_nodes(entropy)

    @cached_property
    def gain(self) -> np.ndarray:
        """How much each question lowers `impurity`; 0 on a leaf."""
        after = self.sum_children(self.mass * self.impurity) / self.mass[self.informant]
        return np.where(self.column >= 0, np.maximum(self.impurity - after, 0), 0)

    @cached_property
    def informant(self) -> np.ndarray:
        """The node whose rows speak for each node: itself or, if it has none, an ancestor."""
        return self.shape.nearest(self.rows > 0)

    @cached_property
    def _moments(self) -> tuple[np.ndarray, np.ndarray]:
        """Means and squared errors, from deviations, which keeps large offsets harmless."""
        targets, rows = self.data.outcomes[self.sample], np.maximum(self.rows, 1)
        means = self.sum_values(self.ends, targets) / rows
        leaves = self.column < 0
        means += leaves * self.sum_values(self.ends, targets - means[self.ends]) / rows
        own = np.bincount(self.ends, (targets - means[self.ends]) ** 2, self.node_count)
        between = self.sum_children(self.rows * (means - means[self.parent]) ** 2)
        return means, self.shape.summed_up(own + between)

    def of_mixed_nodes(self, measure: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """An impurity of each node's classes. Most of a large tree's are pure, and so 0."""
        mixed, result = largest(self.counts) < self.rows, np.zeros(self.node_count)
        result[mixed] = measure(self.weighted_counts.compress(mixed, axis=0))
        return result

    def sum_children(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.parent[1:], values[1:], self.node_count).astype(np.float64)

    def count_rows(self, ends: np.ndarray) -> np.ndarray:
        """How many of the rows that end at these nodes pass through each node."""
        return self.shape.summed_up(np.bincount(ends, minlength=self.node_count).astype(np.int32))

    def count_classes(self, ends: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Like `count_rows`, class by class."""
        counts = np.zeros((self.node_count, len(self.data.classes)), np.int32)
        np.add.at(counts.reshape(-1), ends * np.int64(counts.shape[1]) + classes, np.int32(1))
        return self.shape.summed_up(counts)

    def sum_values(self, ends: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Like `count_rows`, adding up a value of each row."""
        return self.shape.summed_up(np.bincount(ends, values, self.node_count).astype(np.float64))

    # Rows

    def rows_at(self, node: int) -> np.ndarray:
        """The table rows that training sent through a node."""
        return self.sample if node == 0 else self.sample[self.shape.contains(node, self.ends)]

    @cached_property
    def _router(self) -> Router:
        return Router(self.shape)

    @property
    def used_inputs(self) -> tuple[int, ...]:
        return self._router.inputs

    def route(self, values: Mapping[int, np.ndarray], row_count: int) -> np.ndarray:
        """The node where each row ends, given encoded values for each of `used_inputs`."""
        return self._router.route(values, row_count)

    def route_rows(self, rows: np.ndarray) -> np.ndarray:
        """The node where each of these rows of the training table ends."""
        values = {index: self.data.inputs[index].values for index in self.used_inputs}
        return self._router.route(values, len(rows), rows)

    def route_table(self, table: Table) -> np.ndarray:
        """The node where each row of another table ends. Columns are matched by name."""
        columns = [self.data.inputs[index] for index in self.used_inputs]
        values = dict(zip(self.used_inputs, read_as_trained(columns, table), strict=True))
        return self.route(values, table.row_count)


def read_as_trained(columns: list[Column], table: Table) -> list[np.ndarray]:
    """Another table's cells, encoded as these columns are."""
    pairs = zip(columns, matching_columns(columns, table), strict=True)
    return [mine.read_like(theirs) for mine, theirs in pairs]


def matching_columns(columns: list[Column], table: Table) -> list[Column]:
    """Another table's columns with the same names, which may differ in case and spacing."""

    def loosely(name: str) -> str:
        return " ".join(name.casefold().split())

    exact = {column.name: column for column in table.columns}
    loose: dict[str, Column | None] = {}
    for column in table.columns:
        loose[loosely(column.name)] = None if loosely(column.name) in loose else column
    found = [exact.get(column.name, loose.get(loosely(column.name))) for column in columns]
    pairs = list(zip(columns, found, strict=True))
    if missing := [f"“{mine.name}”" for mine, theirs in pairs if theirs is None]:
        noun = "column" if len(missing) == 1 else "columns"
        raise GainwoodError(
            f"The table lacks the {noun} {listed(missing, most=20)}, which the tree needs."
        )
    return [theirs for theirs in found if theirs is not None]
