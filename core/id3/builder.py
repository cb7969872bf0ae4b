"""Gathers the nodes and splits of each level, and makes a Tree of them."""

import numpy as np

from core.id3.encoding import Encoding
from core.id3.frontier import Frontier
from core.id3.kernels import records
from core.id3.recipe import Branching, Recipe
from core.id3.thresholds import thresholds_of
from core.tree.schema import Schema
from core.tree.shape import Shape, Stop, runs
from core.tree.tree import Tree

# NumPy takes several times longer over an enum, which tells in a tree of thousands of levels.
OPEN = int(Stop.NONE)


class TreeBuilder:
    def __init__(self, encoding: Encoding, recipe: Recipe) -> None:
        self._encoding, self._recipe = encoding, recipe
        self._node_count = 0
        self._parents = [np.array([-1])]
        self._stops: list[np.ndarray] = []
        self._counts: list[np.ndarray] = []
        self._splits: list[tuple[np.ndarray, ...]] = []  # node, column, first child, record
        self._members: list[tuple[np.ndarray, ...]] = []  # child, column, value

    def add_nodes(self, stops: np.ndarray, counts: np.ndarray) -> None:
        """Add a level, with the reason why each of its nodes is a leaf, or OPEN."""
        self._stops.append(stops)
        self._counts.append(counts)
        self._node_count += len(stops)

    def add_splits(
        self, stops: np.ndarray, columns: np.ndarray, splits: np.ndarray, frontier: Frontier
    ) -> np.ndarray:
        """Settle the last level's open nodes, and return each one's number of branches."""
        level = self._stops[-1]
        places = (level == OPEN).nonzero()[0]
        level[places] = stops
        nodes, asks = places + (self._node_count - len(level)), stops == OPEN
        branches = splits[:, records.BRANCHES].astype(np.int64) * asks
        firsts = self._node_count + branches.cumsum() - branches
        self._parents.append(nodes.repeat(branches))
        self._splits.append((nodes[asks], columns[asks], firsts[asks], splits[asks]))
        listed = splits[:, records.VALUES].astype(np.int64) * asks
        if np.count_nonzero(listed):
            owners, steps = runs(listed)
            places, results = frontier.bounds[owners] + steps, frontier.results
            children = firsts[owners] + results.member_branch[places]
            self._members.append((children, columns[owners], results.member_value[places]))
        return branches

    def finish(self, frontier: Frontier, mask: np.ndarray | None) -> Tree:
        """The tree. Regression takes its means from the rows, and so needs the leaf of each."""
        encoding, ends, weights = self._encoding, frontier.release(), frontier.weights
        schema = encoding.data.schema
        shape = self._shape(encoding.data.rows if mask is None else encoding.rows[mask])
        if self._recipe.branching is not Branching.PER_VALUE and encoding.scale_length.any():
            shape = _with_whole_scales(shape, schema)
        if schema.is_regression:
            learnt = slice(None) if mask is None else mask
            weights = None if weights is None else weights[learnt]
            outcomes = encoding.outcomes[learnt]
            return Tree.of_rows(schema, shape, ends[learnt], outcomes, weights=weights)
        dtype = np.int32 if weights is None else np.int64
        counts: np.ndarray = np.concatenate(self._counts, dtype=dtype)
        rows, no_moments = np.einsum("nk->n", counts), np.zeros((len(shape), 0))
        if weights is not None and weights.dtype.kind == "f":
            rows, counts = rows / frontier.scale, counts / frontier.scale
        return Tree(schema, shape, rows, counts, no_moments, self._recipe.class_weights)

    def _shape(self, learnt: np.ndarray) -> Shape:
        shape = Shape.of_leaves(np.concatenate(self._parents), np.concatenate(self._stops))
        if len(shape) == 1:
            return shape
        encoding = self._encoding
        nodes, columns, firsts, splits = map(np.concatenate, zip(*self._splits, strict=True))
        shape.column[nodes] = encoding.inputs[columns]
        shape.threshold[nodes] = thresholds_of(encoding, self._recipe, columns, splits, learnt)
        blank_branch = splits[:, records.BLANK_BRANCH].astype(np.int64)
        shape.takes_blank[(firsts + blank_branch)[blank_branch >= 0]] = True

        # A category split that lists no values has a branch for each, in order.
        unlisted = (encoding.storage[columns] != records.SORTED) & (splits[:, records.VALUES] == 0)
        owners, steps = runs(encoding.value_count[columns] * unlisted)
        members = [*self._members, (firsts[owners] + steps, columns[owners], steps)]
        children, columns, values = map(np.concatenate, zip(*members, strict=True))
        all_codes = np.concatenate([encoding.data.codes_in_use[i] for i in encoding.inputs])
        starts = np.cumsum(encoding.value_count) - encoding.value_count
        return shape.with_members(children, all_codes[starts[columns] + values])


def _with_whole_scales(shape: Shape, schema: Schema) -> Shape:
    """Each label of an ordered category that a node lacks follows the nearest one that it has.

    Midway between two it follows the lower, as a number does at its threshold.
    """
    parents = shape.parent[shape.member_node]
    order = np.lexsort((shape.member_code, parents))
    parents, nodes, codes = parents[order], shape.member_node[order], shape.member_code[order]
    lengths = np.array([len(each.labels) * each.is_ordered for each in schema.inputs])
    length = lengths[shape.column[parents]]
    is_last = parents != np.append(parents[1:], -1)
    ends = np.where(is_last, length, (codes + np.roll(codes, -1)) // 2 + 1)
    firsts = np.where(length > 0, np.roll(ends * ~is_last, 1), codes)
    owners, steps = runs(np.where(length > 0, ends - firsts, 1))
    return shape.with_members(nodes[owners], firsts[owners] + steps)
