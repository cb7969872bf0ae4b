"""A tree's questions and branches, apart from any rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from core.support.compiling import Kernel
from core.tree.values import BLANK


class Stop(IntEnum):
    """Why a node is a leaf. Projects store these numbers."""

    NONE = 0
    PURE = 1
    NO_COLUMN_VARIES = 2
    NO_ROWS = 3
    MAX_DEPTH = 4
    MIN_ROWS = 5
    MIN_GAIN = 6
    PRUNED = 7
    BY_HAND = 8
    PENDING = 9
    NEGLIGIBLE = 10


_NODE_FIELDS = ("column", "threshold", "takes_blank", "stop", "by_hand")


@dataclass(frozen=True, eq=False)
class Shape:
    """Arrays by node id. Ids run breadth first, so a node's children are consecutive."""

    parent: np.ndarray
    column: np.ndarray  # the input that the node asks about; -1 on a leaf
    threshold: np.ndarray  # NaN unless it asks about a number or date
    takes_blank: np.ndarray  # whether a blank follows the branch into this node
    stop: np.ndarray
    by_hand: np.ndarray
    member_node: np.ndarray  # ascending: label `member_code[i]` follows the branch into this node
    member_code: np.ndarray

    @classmethod
    def of_leaves(cls, parent: np.ndarray, stop: np.ndarray) -> Shape:
        """Nodes that ask nothing yet, for their maker to fill in."""
        count, none = len(parent), np.empty(0, np.int32)
        return cls(
            parent.astype(np.int32),
            np.full(count, -1, np.int32),
            np.full(count, np.nan),
            np.zeros(count, bool),
            stop.astype(np.uint8),
            np.zeros(count, bool),
            none,
            none,
        )

    def with_members(self, nodes: np.ndarray, codes: np.ndarray) -> Shape:
        """The shape in which each of these labels, or BLANK, follows the branch into its node."""
        takes_blank, is_label = self.takes_blank.copy(), codes != BLANK
        takes_blank[nodes[~is_label]] = True
        pairs = np.sort(nodes[is_label].astype(np.int64) << 32 | codes[is_label], kind="stable")
        nodes, codes = (pairs >> 32).astype(np.int32), pairs.astype(np.int32)
        return replace(self, takes_blank=takes_blank, member_node=nodes, member_code=codes)

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def used_inputs(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(np.bincount(self.column + 1)[1:]).tolist())

    @cached_property
    def child_count(self) -> np.ndarray:
        return np.bincount(self.parent[1:], minlength=len(self))

    @cached_property
    def first_child(self) -> np.ndarray:
        return np.cumsum(self.child_count) - self.child_count + 1

    @cached_property
    def depth(self) -> np.ndarray:
        return self.summed_down(np.ones(len(self), np.int32)) - 1

    @cached_property
    def subtree_size(self) -> np.ndarray:
        return self.summed_up(np.ones(len(self), np.int32))

    @cached_property
    def preorder_rank(self) -> np.ndarray:
        """Each node's place in depth-first order, where a subtree is one run."""
        before = np.cumsum(self.subtree_size, dtype=np.int64) - self.subtree_size
        steps = 1 + before - before[self.first_child[self.parent] % len(self)]
        steps[0] = 0
        return self.summed_down(steps.astype(np.int32))

    def codes(self, first: int, end: int) -> np.ndarray:
        """The labels that follow the branches into the nodes from `first` to `end`."""
        return self.member_code[self._member_starts.item(first) : self._member_starts.item(end)]

    @cached_property
    def _member_starts(self) -> np.ndarray:
        return np.bincount(self.member_node + 1, minlength=len(self) + 1).cumsum()

    def contains(self, top: int, nodes: np.ndarray) -> np.ndarray:
        """Which of the nodes lie in the subtree of `top`."""
        steps = self.preorder_rank - self.preorder_rank[top]
        return ((steps >= 0) & (steps < self.subtree_size[top]))[nodes]

    def sum_children(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.parent[1:], values[1:], len(self)).astype(np.float64)

    def count_rows(self, ends: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """How many of the rows that end at these nodes pass through each node, by weight."""
        if weights is not None:
            return self.sum_values(ends, weights).astype(weights.dtype, copy=False)
        return self.summed_up(np.bincount(ends, minlength=len(self)).astype(np.int32))

    def count_classes(
        self, ends: np.ndarray, classes: np.ndarray, width: int, weights: np.ndarray | None = None
    ) -> np.ndarray:
        """Like `count_rows`, for each of `width` classes."""
        cells = ends * np.int64(width) + classes
        if weights is not None:
            sums = np.bincount(cells, weights, len(self) * width).astype(np.float64, copy=False)
            return self.summed_up(sums.reshape(-1, width)).astype(weights.dtype, copy=False)
        counts = np.zeros((len(self), width), np.int32)
        np.add.at(counts.reshape(-1), cells, np.int32(1))
        return self.summed_up(counts)

    def sum_values(self, ends: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Like `count_rows`, adding up a value of each row."""
        return self.summed_up(np.bincount(ends, values, len(self)).astype(np.float64))

    def summed_up(self, values: np.ndarray) -> np.ndarray:
        """Add to each node's values (int32 or float64), in place, those of its descendants."""
        _sum_up(values.size // 8, self.parent, values.size // len(self), values.reshape(-1))
        return values

    def summed_down(self, values: np.ndarray) -> np.ndarray:
        """Add to each node's value (int32), in place, those of its ancestors."""
        _sum_down(len(self) // 8, self.parent, values)
        return values

    def nearest(self, marked: np.ndarray) -> np.ndarray:
        """For each node, itself if it is marked, or else its nearest marked ancestor."""
        found = np.where(marked, np.arange(len(self), dtype=np.int32), self.parent)
        found[0] = 0
        while not np.array_equal(further := found[found], found):
            found = further
        return found

    def kept_by(self, leaves: np.ndarray) -> np.ndarray:
        """Which nodes are left once the marked ones are leaves."""
        return self.summed_down(leaves.astype(np.int32)) == leaves

    def pruned(self, leaves: np.ndarray) -> tuple[Shape, np.ndarray]:
        """The shape with the marked nodes as leaves, and a mask of the nodes that it keeps."""
        cut = leaves & (self.column >= 0)
        kept = self.kept_by(cut)
        ids = np.cumsum(kept, dtype=np.int32) - 1
        parent = ids[self.parent[kept]]
        parent[0] = -1
        members = kept[self.member_node]
        shape = Shape(
            parent,
            **{name: getattr(self, name)[kept] for name in _NODE_FIELDS},
            member_node=ids[self.member_node[members]],
            member_code=self.member_code[members],
        )
        cut = cut[kept]
        shape.column[cut], shape.threshold[cut] = -1, np.nan
        shape.stop[cut], shape.by_hand[cut] = Stop.PRUNED, False
        return shape, kept

    def raised(self, asks: np.ndarray) -> tuple[Shape, np.ndarray]:
        """The shape in which each node has the question and children of a node at or below it.

        `asks` names that node. Also returns the old id of each node that is left.
        """
        levels, parents, count = [np.zeros(1, np.int64)], [np.array([-1])], 0
        while len(level := levels[-1]):
            owners, steps = runs(self.child_count[asks[level]])
            levels.append(self.first_child[asks[level]][owners] + steps)
            parents.append(count + owners)
            count += len(level)
        old, ids = np.concatenate(levels), np.full(len(self), -1)
        ids[old] = np.arange(len(old))
        fields = {name: getattr(self, name)[asks[old]] for name in _NODE_FIELDS}
        fields["takes_blank"] = self.takes_blank[old]
        shape = replace(self, parent=np.concatenate(parents).astype(np.int32), **fields)
        members = ids[self.member_node] >= 0
        return shape.with_members(ids[self.member_node[members]], self.member_code[members]), old

    def grafted(self, leaf: int, subtree: Shape) -> tuple[Shape, np.ndarray]:
        """The shape with `subtree` in a leaf's place, and where each of its nodes came from.

        That is a place among this shape's nodes followed by the subtree's, less its root.
        """
        joined = np.concatenate([[leaf], np.arange(1, len(subtree)) + len(self) - 1])
        depth = np.concatenate([self.depth, subtree.depth[1:] + self.depth[leaf]])
        across = np.concatenate(
            [self.preorder_rank, np.full(len(subtree) - 1, self.preorder_rank[leaf])]
        )
        order = np.lexsort((across, depth))
        ids = np.empty(len(order), np.int32)
        ids[order] = np.arange(len(order))
        parent = ids[np.concatenate([self.parent, joined[subtree.parent[1:]]])[order]]
        parent[0] = -1
        fields = {}
        for name in _NODE_FIELDS:
            values = np.concatenate([getattr(self, name), getattr(subtree, name)[1:]])
            if name != "takes_blank":
                values[leaf] = getattr(subtree, name)[0]
            fields[name] = values[order]
        shape = replace(self, parent=parent, **fields).with_members(
            ids[np.concatenate([self.member_node, joined[subtree.member_node]])],
            np.concatenate([self.member_code, subtree.member_code]),
        )
        return shape, order


def runs(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs of these lengths laid end to end: each item's run, and its place in the run.

    >>> [each.tolist() for each in runs(np.array([2, 0, 1]))]
    [[0, 0, 2], [0, 1, 0]]
    """
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) - (np.cumsum(lengths) - lengths)[owners]


@Kernel
def _sum_up(parent: np.ndarray, width: int, values: np.ndarray) -> None:
    for node in range(len(parent) - 1, 0, -1):
        above = parent[node] * width
        for place in range(width):
            values[above + place] += values[node * width + place]


@Kernel
def _sum_down(parent: np.ndarray, values: np.ndarray) -> None:
    for node in range(1, len(parent)):
        values[node] += values[parent[node]]
