"""A tidy tree layout in the style of networkx's: from a graph to the positions of its nodes."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, TypeVar

from core.support.progress import Progress, paced, portion, silent

if TYPE_CHECKING:
    import networkx as nx

Node = TypeVar("Node", bound=Hashable)

_NONE = -1
_PHRASE = "Arranging the cards"


class Direction(StrEnum):
    TOP_DOWN = "top-down"
    LEFT_TO_RIGHT = "left-to-right"


def tidy_layout(
    graph: nx.DiGraph[Node],
    root: Node,
    sizes: Mapping[Node, tuple[float, float]],
    direction: Direction = Direction.TOP_DOWN,
    sibling_gap: float = 12,
    subtree_gap: float = 20,
    level_gap: float = 40,
    progress: Progress = silent,
) -> dict[Node, tuple[float, float]]:
    """The centre of each node of the tree below `root`, given each node's (width, height).

    Nodes of one depth start on one line and never overlap. Children keep the order in which they
    were added, and a parent stands midway between its first and last. The drawing starts at
    (0, 0), and y grows downward.

    This is Walker's algorithm in the linear-time form of Buchheim, Jünger and Leipert, with loops
    in place of recursion. Two neighbours of breadths a and b have their centres at least
    (a + b) / 2 + gap apart.

    >>> import networkx as nx
    >>> graph = nx.DiGraph([("root", "left"), ("root", "right")])
    >>> tidy_layout(graph, "root", dict.fromkeys(graph, (20, 10)), sibling_gap=10, level_gap=30)
    {'root': (25.0, 5.0), 'left': (10.0, 45.0), 'right': (40.0, 45.0)}
    """
    nodes, parent, first_child, last_child = _breadth_first(graph, root, portion(progress, 0, 0.3))
    across, along = (0, 1) if direction is Direction.TOP_DOWN else (1, 0)
    breadths, lengths = ([sizes[node][axis] for node in nodes] for axis in (across, along))
    placer = _Placer(parent, first_child, last_child, breadths, sibling_gap, subtree_gap)
    axes = placer.centres(portion(progress, 0.3, 1)), _level_centres(parent, lengths, level_gap)
    return dict(zip(nodes, zip(axes[across], axes[along], strict=True), strict=True))


def _breadth_first(
    graph: nx.DiGraph[Node], root: Node, progress: Progress
) -> tuple[list[Node], list[int], list[int], list[int]]:
    """The nodes in an order that makes siblings neighbours, and their links by position in it."""
    nodes, parent, first_child, last_child = [root], [_NONE], [], []
    for index, node in enumerate(paced(nodes, len(graph), progress, _PHRASE)):
        first = len(nodes)
        nodes.extend(graph.successors(node))
        if len(nodes) > len(graph):  # some node was reached twice
            raise ValueError("The graph is not a tree.")
        first_child.append(first if len(nodes) > first else _NONE)
        last_child.append(len(nodes) - 1 if len(nodes) > first else _NONE)
        parent.extend([index] * (len(nodes) - first))
    return nodes, parent, first_child, last_child


def _level_centres(parent: list[int], lengths: list[float], gap: float) -> list[float]:
    starts = [0.0] * len(parent)
    level_start, level_first, level_length = 0.0, 0, lengths[0]
    for node in range(1, len(parent)):
        if parent[node] >= level_first:
            level_start, level_first, level_length = level_start + level_length + gap, node, 0
        starts[node] = level_start
        level_length = max(level_length, lengths[node])
    return [start + length / 2 for start, length in zip(starts, lengths, strict=True)]


class _Placer:
    """Places nodes across their levels. Nodes are numbered breadth-first."""

    def __init__(
        self,
        parent: list[int],
        first_child: list[int],
        last_child: list[int],
        breadths: list[float],
        sibling_gap: float,
        subtree_gap: float,
    ) -> None:
        count = len(parent)
        self.parent, self.first_child, self.last_child = parent, first_child, last_child
        self.half = [breadth / 2 for breadth in breadths]
        self.sibling_gap, self.subtree_gap = sibling_gap, subtree_gap
        self.place = [0.0] * count  # among its siblings
        self.offset = [0.0] * count  # still to be added to everything below it
        # The next node down a subtree's outline: a child, or else a thread into a deeper neighbour.
        self.next_left, self.next_right = first_child.copy(), last_child.copy()
        self.owner = list(range(count))  # the sibling whose right outline a node lies on
        # Small subtrees between two that collide are spread evenly, in one sweep per parent.
        self.shift, self.shift_change = [0.0] * count, [0.0] * count

    def centres(self, progress: Progress) -> list[float]:
        parent, place, offset = self.parent, self.place, self.offset
        for node in paced(reversed(range(len(parent))), len(parent), progress, _PHRASE):
            if self.first_child[node] != _NONE:
                self._place_children(node)
        for node in range(1, len(parent)):
            place[node] += offset[parent[node]]
            offset[node] += offset[parent[node]]
        start = min(centre - half for centre, half in zip(place, self.half, strict=True))
        return [centre - start for centre in place]

    def _place_children(self, node: int) -> None:
        place, offset, half = self.place, self.offset, self.half
        first, last = self.first_child[node], self.last_child[node]
        deepest = first
        for child in range(first + 1, last + 1):
            beside = place[child - 1] + half[child - 1] + self.sibling_gap + half[child]
            offset[child] = beside - place[child]
            place[child] = beside
            deepest = self._clear_left_siblings(child, first, deepest)
        shift = change = 0.0
        for child in range(last, first, -1):
            place[child] += shift
            offset[child] += shift
            change += self.shift_change[child]
            shift += self.shift[child] + change
        place[node] = (place[first] + place[last]) / 2

    def _clear_left_siblings(self, node: int, first: int, deepest: int) -> int:
        """Push `node`'s subtree right until it is clear of its left siblings' on every level.

        Returns the sibling, `node` included, whose subtree reaches deepest so far.
        """
        place, offset, half = self.place, self.offset, self.half
        next_left, next_right = self.next_left, self.next_right
        # Four outlines are walked down together: both sides of the siblings, and of the node.
        far_left, left, right, far_right = first, node - 1, node, node
        far_left_sum, left_sum = offset[far_left], offset[left]
        right_sum = far_right_sum = offset[node]
        while next_right[left] != _NONE and next_left[right] != _NONE:
            far_left, left = next_left[far_left], next_right[left]
            right, far_right = next_left[right], next_right[far_right]
            self.owner[far_right] = node
            needed = half[left] + self.subtree_gap + half[right]
            overlap = place[left] + left_sum + needed - place[right] - right_sum
            if overlap > 0:
                owner = self.owner[left]
                self._push(node, owner if first <= owner < node else deepest, overlap)
                right_sum += overlap
                far_right_sum += overlap
            far_left_sum += offset[far_left]
            left_sum += offset[left]
            right_sum += offset[right]
            far_right_sum += offset[far_right]
        if next_right[left] != _NONE:
            next_left[far_right] = next_right[far_right] = next_right[left]
            offset[far_right] += left_sum - far_right_sum
        elif next_left[right] != _NONE:
            next_left[far_left] = next_right[far_left] = next_left[right]
            offset[far_left] += right_sum - far_left_sum
            return node
        return deepest

    def _push(self, node: int, obstacle: int, distance: float) -> None:
        step = distance / (node - obstacle)
        self.shift_change[node] -= step
        self.shift_change[obstacle] += step
        self.shift[node] += distance
        self.place[node] += distance
        self.offset[node] += distance
