"""Sends rows down a tree."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.support.compiling import INDEX_MASK, Kernel, inlined, prepare
from core.support.threads import in_parallel
from core.tree.shape import Shape
from core.tree.values import BLANK

Columns = Mapping[int, np.ndarray] | Sequence[np.ndarray]
"""Values by the index of their input."""

_ROWS_PER_BLOCK = 8192  # their values stay in cache while they walk down together
_LINE, _FIRST, _BLANK_CHILD, _END = range(4)  # the links of a node


class Layout(NamedTuple):
    links: np.ndarray
    threshold: np.ndarray
    codes: np.ndarray  # each category question's labels, ascending, and the children they reach
    children: np.ndarray


class Router:
    """A shape, laid out for walking."""

    def __init__(self, shape: Shape) -> None:
        inner = shape.column >= 0
        self.inputs = shape.used_inputs
        listed, codes, children = _label_lists(shape)
        links = np.empty((len(shape), 4), np.int32)
        links[:, _LINE] = np.where(inner, np.searchsorted(self.inputs, shape.column), -1)
        links[:, _END] = np.cumsum(listed)
        is_cut = ~np.isnan(shape.threshold)
        links[:, _FIRST] = np.where(is_cut, shape.first_child, links[:, _END] - listed)
        links[:, _BLANK_CHILD] = np.arange(len(shape))
        takers = np.flatnonzero(shape.takes_blank)
        links[shape.parent[takers], _BLANK_CHILD] = takers
        self._steps_per_row = 1 + int(shape.depth[~inner].mean())
        self.layout = Layout(links.ravel(), shape.threshold, codes, children)

    def route(self, values: Columns, row_count: int, rows: np.ndarray | None = None) -> np.ndarray:
        """The node where each row ends: a leaf, or a question with no branch for its value."""
        ends = np.zeros(row_count, np.int32)

        def walk(_: int, first: int, end: int) -> None:
            for start in range(first, end, _ROWS_PER_BLOCK):
                part = slice(start, min(start + _ROWS_PER_BLOCK, end))
                block = self.block(values, part if rows is None else rows[part])
                walking = np.arange(part.stop - start)
                _walk(self._steps_per_row * len(walking), self.layout, block, walking, ends[part])

        if self.inputs:
            prepare(self._steps_per_row * row_count)  # each block alone might seem small enough
            in_parallel(walk, row_count, 10)
        return ends

    def block(self, values: Columns, rows: np.ndarray | slice) -> np.ndarray:
        """The rows' values as `next_node` reads them: one of `inputs` after another."""
        return np.concatenate([values[column][rows] for column in self.inputs], dtype=np.float64)


def _label_lists(shape: Shape) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How many labels each node lists, then the labels and the nodes that they lead to.

    Where it costs little, a list has no gaps, so that a label is found without a search. A label
    with no branch then leads back to its question.
    """
    owners = shape.parent[shape.member_node]
    order = np.argsort(owners.astype(np.int64) << 32 | shape.member_code, kind="stable")
    owners, codes = owners[order], shape.member_code[order]
    counts = np.bincount(owners, minlength=len(shape))
    spans = np.zeros(len(shape), np.int32)
    np.maximum.at(spans, owners, codes + 1)
    gapless = spans <= 2 * counts + 32
    listed = np.where(gapless, spans, counts)
    starts = np.cumsum(listed) - listed
    children = np.repeat(np.arange(len(shape), dtype=np.int32), listed)
    all_codes = (np.arange(len(children)) - starts[children]).astype(np.int32)
    ranks = np.arange(len(codes)) - (np.cumsum(counts) - counts)[owners]
    places = starts[owners] + np.where(gapless[owners], codes, ranks)
    all_codes[places], children[places] = codes, shape.member_node[order]
    return listed, all_codes, children


@Kernel
def _walk(tree: Layout, block: np.ndarray, walking: np.ndarray, ends: np.ndarray) -> None:
    # All rows take one step at a time, so that their waits for memory overlap.
    count = size = len(walking)
    while count > 0:
        left = 0
        for place in range(count):
            row = walking[place] & INDEX_MASK
            node = ends[row] & INDEX_MASK
            child = next_node(tree, node, block, size, row)
            ends[row], walking[left & INDEX_MASK] = child, row
            left += (child != node) & (tree.links[4 * (child & INDEX_MASK) + _LINE] >= 0)
        count = left


@inlined
def next_node(tree: Layout, node: int, block: np.ndarray, size: int, row: int) -> int:
    """The child that one of a block's `size` rows goes to, or the node if it has no branch."""
    value = block[(tree.links[4 * node + _LINE] * size + row) & INDEX_MASK]
    threshold = tree.threshold[node]
    if threshold != threshold:
        return _child_of_label(tree, node, int(value))
    if value != value:
        return tree.links[4 * node + _BLANK_CHILD]
    return tree.links[4 * node + _FIRST] + (value > threshold)


@inlined
def _child_of_label(tree: Layout, node: int, code: int) -> int:
    if code == BLANK:
        return tree.links[4 * node + _BLANK_CHILD]
    low, end = tree.links[4 * node + _FIRST], tree.links[4 * node + _END]
    if 0 <= code < end - low and tree.codes[low + code] == code:
        return tree.children[low + code]
    high = end
    while low < high:
        middle = (low + high) // 2
        if tree.codes[middle] < code:
            low = middle + 1
        else:
            high = middle
    return tree.children[low] if low < end and tree.codes[low] == code else node
