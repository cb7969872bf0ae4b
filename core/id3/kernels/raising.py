"""The row loops of C4.5's pruning: see `core.id3.pessimistic`."""

import math
from typing import NamedTuple

import numpy as np

from core.support.compiling import Kernel, borrowed, inlined
from core.tree.routing import Layout, next_node

MARGIN = 0.1  # in errors: the simpler tree wins unless it is worse by more
_ROWS_PER_CALL = 500_000  # between calls, the user can cancel


class Rows(NamedTuple):
    block: np.ndarray  # their values, for `next_node`
    classes: np.ndarray
    weights: np.ndarray
    order: np.ndarray  # each node's rows lie together here
    spare: np.ndarray
    reached: np.ndarray  # by place in `order`


class Nodes(NamedTuple):
    """Arrays by node. No node moves: raising changes whose question and children it has."""

    first_child: np.ndarray
    child_count: np.ndarray
    is_useless: np.ndarray  # its subtree errs as often on the training rows as it does
    asks: np.ndarray
    is_question: np.ndarray
    start: np.ndarray  # of its rows in `order`
    end: np.ndarray
    leaves: np.ndarray
    stack: np.ndarray  # nodes that wait for their rows to be counted or, as ~node, for a decision
    weight: np.ndarray
    as_leaf: np.ndarray  # estimated errors, when its question was last judged
    as_subtree: np.ndarray
    errors: np.ndarray  # estimated, as it stands now
    counts: np.ndarray  # node × class
    added: np.ndarray  # the same, for rows that a raising would bring; zero when idle


@inlined
def upper_errors(rows: float, errors: float, confidence: float, z: float) -> float:
    """`z` is the normal deviate that is passed with a probability of `confidence`."""
    if rows <= 0:
        return 0.0
    counted = max(errors, 1.0)
    upper = max(rows, counted)
    if counted + 0.5 < rows:
        rate, spread = (counted + 0.5) / rows, z * z / rows
        reach = math.sqrt(spread * (rate * (1 - rate) + spread / 4))
        upper = rows * (rate + spread / 2 + reach) / (1 + spread)
    # Under one error, it lies on the line from the exact limit for none.
    share = min(errors, 1.0)
    return share * upper + (1 - share) * rows * (1 - confidence ** (1 / rows))


@Kernel
def prune_and_raise(
    waiting: int, tree: Layout, rows: Rows, nodes: Nodes, confidence: float, z: float
) -> int:
    """Work on the nodes that wait in the stack, for a while. Returns how many still wait."""
    tree, rows, nodes = borrowed((tree, rows, nodes))
    nodes.end[0], visited = len(rows.order), 0
    while waiting and visited < _ROWS_PER_CALL:
        waiting -= 1
        item = nodes.stack[waiting]
        node = item if item >= 0 else ~item
        visited += nodes.end[node] - nodes.start[node]
        first = nodes.first_child[nodes.asks[node]]
        end = first + nodes.child_count[nodes.asks[node]]
        if item >= 0:
            _count(node, rows, nodes)
            nodes.errors[node] = _leaf_errors(node, nodes, confidence, z)
            if nodes.is_question[node]:
                _divide(node, first, end, tree, rows, nodes)
                nodes.stack[waiting] = ~node
                for child in range(first, end):
                    nodes.stack[waiting + 1 + child - first] = child
                waiting += 1 + end - first
            continue

        as_leaf, as_subtree, leaves, largest = nodes.errors[node], 0.0, 0, first
        for child in range(first, end):
            as_subtree += nodes.errors[child]
            leaves += nodes.leaves[child] if nodes.is_question[child] else 1
            if nodes.weight[child] >= nodes.weight[largest] - 1e-6:
                largest = child
        nodes.as_leaf[node], nodes.as_subtree[node], nodes.leaves[node] = (
            as_leaf,
            as_subtree,
            leaves,
        )
        as_branch = math.inf
        if nodes.is_question[largest] and not nodes.is_useless[node]:
            as_branch = _errors_if_raised(node, largest, tree, rows, nodes, confidence, z)
        if nodes.is_useless[node] or as_leaf <= min(as_subtree, as_branch) + MARGIN:
            nodes.is_question[node] = False
        elif as_branch <= as_subtree + MARGIN:
            # The raised subtree has new rows, and so is pruned again.
            nodes.asks[node], nodes.stack[waiting] = nodes.asks[largest], node
            waiting += 1
        else:
            nodes.errors[node] = as_subtree
    return waiting


@inlined
def _count(node: int, rows: Rows, nodes: Nodes) -> None:
    width = len(nodes.counts) // len(nodes.asks)
    counts, total = nodes.counts[node * width : (node + 1) * width], 0.0
    for label in range(width):
        counts[label] = 0.0
    for row in rows.order[nodes.start[node] : nodes.end[node]]:
        counts[rows.classes[row]] += rows.weights[row]
        total += rows.weights[row]
    nodes.weight[node] = total


@inlined
def _leaf_errors(node: int, nodes: Nodes, confidence: float, z: float) -> float:
    """The estimated errors of a node as a leaf with its added rows, which are then taken back."""
    width = len(nodes.counts) // len(nodes.asks)
    total = most = 0.0
    for place in range(node * width, (node + 1) * width):
        count, nodes.added[place] = nodes.counts[place] + nodes.added[place], 0.0
        total, most = total + count, max(most, count)
    return upper_errors(total, total - most, confidence, z)


@inlined
def _divide(node: int, first: int, end: int, tree: Layout, rows: Rows, nodes: Nodes) -> None:
    """Sort a node's rows by the child that they go to."""
    for child in range(first, end):
        nodes.end[child] = 0
    for place in range(nodes.start[node], nodes.end[node]):
        row = rows.spare[place] = rows.order[place]
        rows.reached[place] = next_node(tree, nodes.asks[node], rows.block, len(rows.order), row)
        nodes.end[rows.reached[place]] += 1
    start = nodes.start[node]
    for child in range(first, end):
        nodes.start[child], nodes.end[child], start = start, start, start + nodes.end[child]
    for place in range(nodes.start[node], nodes.end[node]):
        child = rows.reached[place]
        rows.order[nodes.end[child]] = rows.spare[place]
        nodes.end[child] += 1


@inlined
def _errors_if_raised(
    node: int, branch: int, tree: Layout, rows: Rows, nodes: Nodes, confidence: float, z: float
) -> float:
    """The estimated errors of a child's subtree, given all of the node's rows.

    They are infinite if a row would meet a question with no branch for it, and so reach no leaf.
    """
    width = len(nodes.counts) // len(nodes.asks)
    errors, touched = nodes.errors[branch], 0
    start, skipped = nodes.start[node], nodes.end[branch] - nodes.start[branch]
    for place in range(start, nodes.end[node] - skipped):
        row, at = rows.order[place + skipped * (place >= nodes.start[branch])], branch
        while at >= 0 and nodes.is_question[at]:
            child = next_node(tree, nodes.asks[at], rows.block, len(rows.order), row)
            at = -1 if child == nodes.asks[at] else child
        if at < 0:
            errors = math.inf
            break
        if nodes.leaves[at] >= 0:  # the sign marks a leaf as listed
            nodes.leaves[at], rows.reached[touched] = ~nodes.leaves[at], at
            touched += 1
        nodes.added[at * width + rows.classes[row]] += rows.weights[row]
    for leaf in rows.reached[:touched]:
        errors += _leaf_errors(leaf, nodes, confidence, z) - nodes.errors[leaf]
        nodes.leaves[leaf] = ~nodes.leaves[leaf]
    return errors
